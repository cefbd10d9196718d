"""A well as LAS 2.0, with every item and comment of the header that it came with."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.formats.atomic import StrPath, atomic_write, cannot_write
from lithoscope.engine.formats.columns import by_name
from lithoscope.engine.formats.las.header import Header, Item, Section, curve_of, escape_text
from lithoscope.engine.formats.las.legend import encode_text_curve, legend_lines
from lithoscope.engine.formats.las.mnemonics import distinct_when_cut, number_if_taken, rename_curve
from lithoscope.engine.formats.las.read import identity, location_of, tops_of
from lithoscope.engine.formats.las.rows import LINE_END, data_lines, has_exponents, plain_number
from lithoscope.engine.formats.las.stamp import OPENING, Stamp, write_with_checksum
from lithoscope.engine.logs.joining import joined_curves
from lithoscope.engine.logs.units import depth_unit_spelled
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.well import Well

_NULL = "-999.25"
_INDEX_NAMES = "DEPT", "DEPTH"
_DEPTH_UNITS = {"m": "M", "ft": "FT"}
_CONVERTED_DECIMALS = 6
_UTF8_NOTICE = "# The text of this file is in UTF-8."
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")
_TOPS_TABLE = re.compile(r"top\w*_(data|definition|parameter)")
SURVEY_TVD = Heading("TVD", "", "True vertical depth, from the survey")
"""As an added curve, it keeps its name, and takes the unit of the export's depths."""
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
    remarks: Sequence[str] = ()
    """Lines for ~Other."""

    def curves(self) -> list[tuple[Heading, np.ndarray]]:
        """Without depth. An added curve is numbered if the well has one of its name."""
        well = self.well
        own = (
            joined_curves(well)
            if self.own is None
            else [(well.headings[n], well.values(n)) for n in self.own]
        )
        taken = {well.index.mnemonic.upper(), *_INDEX_NAMES, *(curve.mnemonic.upper() for curve, _ in own)}
        if SURVEY_TVD in self.added:
            for at, (heading, values) in enumerate(own):
                if heading.mnemonic.upper() == SURVEY_TVD.mnemonic:
                    name = number_if_taken("TVD_ORIG", taken)
                    taken.add(name)
                    own[at] = rename_curve(heading, name), values
            taken.add(SURVEY_TVD.mnemonic)
        added = []
        for heading, values in self.added.items():
            if heading != SURVEY_TVD:
                heading = heading._replace(mnemonic=number_if_taken(heading.mnemonic, taken))
                taken.add(heading.mnemonic.upper())
            added.append((heading, values))
        return own + added

    def named_columns(self) -> dict[str, np.ndarray]:
        headings, columns = zip(*self.curves(), strict=True) if self.well.headings or self.added else ((), ())
        return dict(zip(by_name(headings), columns, strict=True))


def write_las(contents: LasContents, path: StrPath) -> list[str]:
    """Write the file whole or not at all. Returns notes for the user."""
    with atomic_write(path, contents.well.files_read, durable=False) as file:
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
    index, depth = _index_of(well), _export_depths(well, samples.depth)
    notes, parameters, curves, columns = _depth_notes(well), [], [index], [depth]
    for position, (heading, values) in enumerate(contents.curves(), 1):
        if heading == SURVEY_TVD:
            heading, values = heading._replace(unit=index.unit), _export_depths(well, values)
        if values.dtype.kind != "f":
            values, table = encode_text_curve(position, values)
            parameters += table
            notes.append(f"{heading.mnemonic} holds text, so it is written as codes, which ~Parameter names.")
        curves.append(heading)
        columns.append(values)
    curves = _make_names_distinct(curves, contents, notes)
    parameters += [line for curve in curves for line in legend_lines(curve)]

    added = columns[len(columns) - len(contents.added) :]
    keeps_rows = contents.own is None and well.depth_unit in _DEPTH_UNITS and not has_exponents(samples.rows)
    source = samples.rows if keeps_rows else b""
    # A NULL such as 0 would swallow facies codes and flags, and one such as **** is no number.
    own_null = header["NULL"].number
    keeps_null = 999 <= abs(own_null) < np.inf and not any(
        (values == own_null).any() for values in (added if source else columns)
    )
    null = header["NULL"].value.split()[0].replace(",", ".") if keeps_null else _NULL
    if has_exponents(null.encode()):
        null = plain_number(own_null)
    source = source if keeps_null else b""
    lines = [
        *(_comment(line) for line in header.sections[0].lines if line != _UTF8_NOTICE),
        *_item_lines(header, "V", "~Version", _version_items(header)),
        *_item_lines(header, "W", "~Well", _well_items(well, header, depth, index.unit, null)),
        *_curve_lines(header, curves),
        *_item_lines(header, "P", "~Parameter", {}),
        *parameters,
        *_other_lines(contents, header, index.unit),
        "~ASCII",
    ]
    blocks = data_lines(added if source else columns, null, source)
    write_with_checksum(file, _encode_header(lines), blocks)
    return notes


def _encode_header(lines: Iterable[str]) -> bytes:
    """ASCII if it can be. Otherwise UTF-8, with the byte order mark by which other programs know it."""
    text = _CONTROL_CHARACTERS.sub(" ", "\n".join(filter(str.strip, lines)) + "\n")
    # The mark stands before a comment, so that a reader which ignores it still finds ~Version.
    encoded = text.encode() if text.isascii() else f"{_UTF8_NOTICE}\n{text}".encode("utf-8-sig")
    return encoded.replace(b"\n", LINE_END)


def _index_of(well: Well) -> Heading:
    """DEPT or DEPTH, in M, F or FT. A unit that is only a guess is left out."""
    name, unit = well.index.mnemonic.upper(), well.index.unit.upper()
    if well.depth_unit_guessed:
        unit = ""
    elif unit not in ("M", "F", "FT") or depth_unit_spelled(unit) != well.depth_unit:
        unit = _DEPTH_UNITS.get(well.depth_unit, "FT")
    return Heading(name if name in _INDEX_NAMES else "DEPT", unit, well.index.description)


def _export_depths(well: Well, depths: Floats) -> Floats:
    """Tenths of an inch become feet."""
    if well.depth_unit in _DEPTH_UNITS:
        return depths
    return (depths * (well.metres / METRES["ft"])).round(_CONVERTED_DECIMALS)


def _depth_notes(well: Well) -> list[str]:
    if well.depth_unit_guessed:
        return [
            f"The depth unit of {well.name} was only guessed, so the export states none. "
            "State it with --depth-unit, or when importing."
        ]
    if well.depth_unit not in _DEPTH_UNITS:
        return [f"The depths of {well.name} are written in feet, as LAS 2.0 has no {well.depth_unit}."]
    return []


def _make_names_distinct(curves: Sequence[Heading], contents: LasContents, notes: list[str]) -> list[Heading]:
    """No curve shares the index's name, nor with short names the start of another's."""
    index, distinct = curves[0], [curves[0]]
    taken = {curve.mnemonic.upper() for curve in curves}
    for curve in curves[1:]:
        if curve.mnemonic.upper() == index.mnemonic:
            curve = rename_curve(curve, number_if_taken(curve.mnemonic, taken))
            taken.add(curve.mnemonic.upper())
        distinct.append(curve)
    if contents.short_names:
        # Added curves have the first choice, since their names tie a facies log together.
        added_count = len(contents.added)
        first_added = len(curves) - added_count
        cut = distinct_when_cut([index, *distinct[first_added:], *distinct[1:first_added]])
        distinct = [index, *cut[1 + added_count :], *cut[1 : 1 + added_count]]
    pairs = zip(curves, distinct, strict=True)
    if renamed := ", ".join(f"{old.mnemonic} is {new.mnemonic}" for old, new in pairs if old != new):
        notes.append(f"To keep the mnemonics of {contents.well.name} distinct, {renamed}.")
    return distinct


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
    if header["DLM"].value:
        items.append(Item("DLM", "", "SPACE", "Delimiter"))
    return {item.mnemonic: item for item in items}


def _well_items(well: Well, header: Header, depth: Floats, unit: str, null: str) -> dict[str, Item]:
    """Items that must be there, and those that must be true to the data."""
    items = [
        Item("STRT", unit, plain_number(depth[0]), "First depth"),
        Item("STOP", unit, plain_number(depth[-1]), "Last depth"),
        Item("STEP", unit, plain_number(_regular_step(depth)), "Step"),
        Item("NULL", "", null, "Missing value"),
    ]
    name, uwi = identity(header)
    if well.name != (name or uwi):
        items.append(Item("WELL", "", well.name, "Well"))
    if well.uwi != uwi:
        items.append(Item("UWI", "", well.uwi, "Unique well identifier"))
    if well.location and not location_of(header):
        names, place_unit = (("LONG", "LATI"), "DEG") if well.location.geographic else (("X", "Y"), "M")
        items += [
            Item(name, place_unit, plain_number(value), "Location")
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


def _other_lines(contents: LasContents, header: Header, unit: str) -> list[str]:
    """Sections that LAS 2.0 has no place for become comments. The tops are the well's present ones."""
    remarks = [
        line for section in header.of_kind("O") for line in section.lines if not line.startswith(OPENING)
    ]
    remarks += _comments(line for section in header.of_kind("A") for line in section.lines)
    remarks += [line for line in contents.remarks if line not in remarks]
    well, extra = contents.well, list[str]()
    are_tops_unchanged = well.depth_unit in _DEPTH_UNITS and well.tops == tops_of(header, well.depth_unit)
    has_tops_section = False
    for section in header.sections[1:]:
        holds_tops = section.kind == "T" or _TOPS_TABLE.match(section.name)
        if section.kind not in ("", "T") or (holds_tops and not are_tops_unchanged):
            continue
        if _is_harmless(section):
            extra += [section.title, *section.lines]
            has_tops_section |= section.kind == "T"
        else:
            remarks += _comments([section.title, *section.lines])
    if well.tops and not has_tops_section:
        extra.append("~Tops")
        depths = _export_depths(well, np.array([top.depth for top in well.tops], float))
        for number, (top, depth) in enumerate(zip(well.tops, depths.tolist(), strict=True), 1):
            extra.append(Item(f"TOP{number}", unit, plain_number(depth), escape_text(top.name)).line)
    if contents.stamp:
        remarks.append(contents.stamp.line)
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
