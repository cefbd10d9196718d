"""A well as LAS 2.0, with every item and comment of the header that it came with."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.formats.atomic import StrPath, atomic_write, cannot_write
from lithoscope.engine.formats.columns import by_name
from lithoscope.engine.formats.las.header import Header, Item, Section, curve_of, escape_text
from lithoscope.engine.formats.las.legend import encode_text_curve, legend_lines
from lithoscope.engine.formats.las.read import identity, location_of, tops_of
from lithoscope.engine.formats.las.rows import data_lines
from lithoscope.engine.formats.las.stamp import OPENING, Stamp, write_with_checksum
from lithoscope.engine.logs.joining import joined_curves
from lithoscope.engine.logs.units import depth_unit_spelled
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Well

_NULL = "-999.25"
_DEPTH_UNITS = {"m": "M", "ft": "FT", "0.1in": ".1IN"}
_REQUIRED = {
    "COMP": "Company",
    "WELL": "Well",
    "FLD": "Field",
    "LOC": "Location",
    "CTRY PROV CNTY STAT": "Country",
    "SRVC": "Service company",
    "DATE": "Log date",
    "UWI API": "Unique well identifier",
}


class LasContents(NamedTuple):
    """What a LAS file is to hold."""

    well: Well
    added: Mapping[Heading, np.ndarray]
    """Curves that follow the well's own."""
    own: Sequence[str] | None = None
    """Which of the well's own curves to write, or None for all."""
    stamp: Stamp | None = None
    short_names: bool = False

    def curves(self) -> list[tuple[Heading, np.ndarray]]:
        """Without depth. An added curve is numbered if the well has one of its name."""
        well = self.well
        own = (
            joined_curves(well)
            if self.own is None
            else [(well.headings[n], well.values(n)) for n in self.own]
        )
        taken = {well.index.mnemonic.upper(), *(heading.mnemonic.upper() for heading, _ in own)}
        added = []
        for heading, values in self.added.items():
            numbered = (f"{heading.mnemonic}_{number}" for number in count(2))
            name = next(name for name in chain([heading.mnemonic], numbered) if name.upper() not in taken)
            taken.add(name.upper())
            added.append((heading._replace(mnemonic=name), values))
        return own + added

    def named_columns(self) -> dict[str, np.ndarray]:
        headings, columns = zip(*self.curves(), strict=True) if self.well.headings or self.added else ((), ())
        return dict(zip(by_name(headings), columns, strict=True))


def write_las(contents: LasContents, path: StrPath) -> list[str]:
    """Write the file whole or not at all. Returns notes for the user."""
    with atomic_write(path, contents.well.sources, durable=False) as file:
        return write_las_to(file, contents)


def write_las_draft(contents: LasContents, draft: Path) -> list[str]:
    """Write to a hidden name, which the caller will change."""
    try:
        with draft.open("wb") as file:
            return write_las_to(file, contents)
    except OSError as error:
        raise cannot_write(draft.parent, error) from error


def write_las_to(file: BinaryIO, contents: LasContents) -> list[str]:
    well, samples = contents.well, contents.well.samples
    header = Header([samples.header.encode()])
    index = well.index
    if depth_unit_spelled(index.unit) != well.depth_unit:
        index = Heading(
            index.mnemonic if samples.header else "DEPT", _DEPTH_UNITS[well.depth_unit], index.description
        )
    notes, parameters, curves, columns = [], [], [index], [samples.depth]
    for position, (heading, values) in enumerate(contents.curves(), 1):
        if values.dtype.kind != "f":
            values, table = encode_text_curve(position, values)
            parameters += table
            notes.append(f"{heading.mnemonic} holds text, so it is written as codes, which ~Parameter names.")
        curves.append(heading)
        columns.append(values)
    parameters += [line for curve in curves for line in legend_lines(curve)]

    added = columns[len(columns) - len(contents.added) :]
    source = samples.rows if contents.own is None else b""
    # A NULL such as 0 would swallow facies codes and flags, and one such as **** is no number.
    keeps_null = 999 <= abs(header["NULL"].number) < np.inf and not any(
        (values == header["NULL"].number).any() for values in (added if source else columns)
    )
    null = header["NULL"].value.split()[0].replace(",", ".") if keeps_null else _NULL
    source = source if keeps_null else b""
    lines = [
        *map(_comment, header.sections[0].lines),
        *_item_lines(header, "V", "~Version", _version_items(header)),
        *_item_lines(header, "W", "~Well", _well_items(well, header, index.unit, null)),
        *_curve_lines(header, curves),
        *_item_lines(header, "P", "~Parameter", {}),
        *parameters,
        *_other_lines(well, header, contents.stamp),
        "~ASCII",
    ]
    text = "".join(f"{line}\n" for line in lines if line.strip()).encode()
    write_with_checksum(file, text, data_lines(added if source else columns, null, source))
    return notes


def _regular_step(depth: Floats) -> float:
    """The step that gives every depth, but for rounding, or 0."""
    mean = float(depth[-1] - depth[0]) / max(len(depth) - 1, 1)
    rows = np.arange(len(depth))
    choices = (round(mean, decimals) for decimals in (4, 6, 10))
    return next((step for step in choices if np.abs(depth - depth[0] - rows * step).max() < step / 200), 0.0)


def _version_items(header: Header) -> dict[str, Item]:
    items = [
        Item("VERS", "", "2.0", "CWLS Log ASCII Standard, version 2.0"),
        Item("WRAP", "", "NO", "One line per depth"),
    ]
    items += [Item("DLM", "", "SPACE", "Delimiter")] * bool(header["DLM"].value)
    return {item.mnemonic: item for item in items}


def _well_items(well: Well, header: Header, unit: str, null: str) -> dict[str, Item]:
    """Items that must be there, and those that must be true to the data."""
    depth = well.depth
    items = [
        Item("STRT", unit, repr(float(depth[0])), "First depth"),
        Item("STOP", unit, repr(float(depth[-1])), "Last depth"),
        Item("STEP", unit, repr(_regular_step(depth)), "Step"),
        Item("NULL", "", null, "Missing value"),
    ]
    name, uwi = identity(header)
    items += [Item("WELL", "", well.name, "Well")] * (well.name != (name or uwi))
    items += [Item("UWI", "", well.uwi, "Unique well identifier")] * (well.uwi != uwi)
    if well.location and not location_of(header):
        names, place_unit = (("LONG", "LATI"), "DEG") if well.location.geographic else (("X", "Y"), "M")
        items += [
            Item(name, place_unit, repr(float(value)), "Location")
            for name, value in zip(names, well.location[:2], strict=True)
            if not header[name].value
        ]
    have = {item.mnemonic.upper() for item in [*items, *header.items("W")]}
    absent = (
        Item(names.split()[0], "", "", what)
        for names, what in _REQUIRED.items()
        if have.isdisjoint(names.split())
    )
    return {item.mnemonic: item for item in [*items, *absent]}


def _item_lines(header: Header, kind: str, title: str, wanted: Mapping[str, Item]) -> list[str]:
    """The source's sections of a kind as one, with the wanted items in place of their namesakes."""
    lines, left = [title], dict(wanted)
    for line in (line for section in header.of_kind(kind) for line in section.lines):
        item = header.item_of(line, kind)
        if item is None or (item.mnemonic.upper() in wanted and item.mnemonic.upper() not in left):
            lines.append(_comment(line))
            continue
        new = left.pop(item.mnemonic.upper(), item)
        same = new.value == item.value or (
            new.number == item.number
            and re.fullmatch(r"[-+\d.]+", item.value)
            and kind + new.mnemonic not in ("WWELL", "WUWI")
        )
        if not same or new.unit != item.unit:
            description = new.description if kind == "V" else item.description or new.description
            lines.append(new._replace(mnemonic=item.mnemonic, description=description).line)
        else:
            standard = re.match(r"[^.:]+\.[^\t]*:", line) and not (kind == "W" and header.values_last)
            lines.append(line if standard else item.line)
    return [*lines, *(item.line for item in left.values())]


def _curve_lines(header: Header, curves: Sequence[Heading]) -> list[str]:
    """Each curve's own line, under the comments that stood over it."""
    written: dict[Heading, list[list[str]]] = {}
    comments: list[str] = []
    for line in (line for section in header.of_kind("C") for line in section.lines):
        if (curve := curve_of(line)) and re.match(r"[^.:]+\..*:", line):
            written.setdefault(curve, []).append([*comments, line])
            comments = []
        else:
            comments.append(_comment(line))
    lines = ["~Curve"]
    for curve in curves:
        found = written.get(curve._replace(legend=""))
        lines += found.pop(0) if found else [Item(curve.mnemonic, curve.unit, "", curve.description).line]
    unused = (line for groups in written.values() for group in groups for line in group)
    return [*lines, *comments, *map(_comment, unused)]


def _other_lines(well: Well, header: Header, stamp: Stamp | None) -> list[str]:
    """Sections that LAS 2.0 has no place for are kept as comments, and their tops in its own form."""
    remarks = [
        line for section in header.of_kind("O") for line in section.lines if not line.startswith(OPENING)
    ]
    remarks += _comments(line for section in header.of_kind("A") for line in section.lines)
    extra: list[str] = []
    for section in header.sections[1:]:
        if section.kind in ("", "T") and _is_harmless(section):
            extra += [section.title, *section.lines]
        elif section.kind in ("", "T"):
            remarks += _comments([section.title, *section.lines])
    if not extra or not header.of_kind("T"):
        unit, tops = _DEPTH_UNITS[well.depth_unit], tops_of(header, well.depth_unit)
        items = [
            Item(f"TOP{at}", unit, repr(top.depth), escape_text(top.name)) for at, top in enumerate(tops, 1)
        ]
        extra += ["~Tops", *(item.line for item in items)] if items else []
    if stamp:
        remarks.append(stamp.line)
    return [*extra, *(["~Other", *remarks] if remarks else [])]


def _is_harmless(section: Section) -> bool:
    """Whether a LAS 2.0 reader, which goes by a title's first letter and wants items, will get past it."""
    lines = (line for line in map(str.strip, section.lines) if line and not line.startswith("#"))
    return bool(re.fullmatch(r"[^\W_vwcpoa][^\W_]*", section.name)) and all(
        "." in line and ":" in line for line in lines
    )


def _comments(lines: Iterable[str]) -> list[str]:
    return list(map(_comment, lines))


def _comment(line: str) -> str:
    return line if line.lstrip()[:1] in ("#", "") else f"# {line}"
