"""An export's header: every item and comment that the well came with, and its present place and tops."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.formats.las.header import DEPTH_ITEMS, Header, Item, Section, curve_of, escape_text
from lithoscope.engine.formats.las.read import identity, location_of, tops_of
from lithoscope.engine.formats.las.rows import LINE_END, plain_number
from lithoscope.engine.formats.las.stamp import OPENING, Stamp
from lithoscope.engine.formats.well_header import PLACE_ITEMS, elevation_items, elevation_of
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import METRES, TOLERANCE
from lithoscope.engine.wells.well import Location, Well

DEPTH_UNITS = {"m": "M", "ft": "FT"}
"""Those that LAS 2.0 allows, as it spells them."""
_CONVERTED_DECIMALS = 6
_UTF8_NOTICE = "# The text of this file is in UTF-8."
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")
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


def header_text(
    well: Well,
    depth: Floats,
    source: Header,
    curves: Sequence[Heading],
    null: str,
    parameters: Sequence[str],
    remarks: Sequence[str],
    stamp: Stamp | None,
) -> bytes:
    """All that comes before the data. The first curve is depth. Parameters and remarks are whole lines."""
    unit = curves[0].unit
    elevation = None if well.elevation is None else export_depths(well, np.array([well.elevation])).item()
    depth_unit = well.depth_unit if well.depth_unit in DEPTH_UNITS else "ft"
    source = _with_position(source, well.location, elevation, depth_unit, unit)
    lines = [
        *(_comment(line) for line in source.sections[0].lines if line != _UTF8_NOTICE),
        *_item_lines(source, "V", "~Version", _version_items(source)),
        *_item_lines(source, "W", "~Well", _well_items(well, source, depth, unit, null)),
        *_curve_lines(source, curves),
        *_item_lines(source, "P", "~Parameter", []),
        *parameters,
        *_other_lines(well, source, unit, remarks, stamp),
        "~ASCII",
    ]
    return _encode_header(lines)


def export_depths(well: Well, depths: Floats) -> Floats:
    """Tenths of an inch become feet."""
    if well.depth_unit in DEPTH_UNITS:
        return depths
    return (depths * (well.metres / METRES["ft"])).round(_CONVERTED_DECIMALS)


def _with_position(
    header: Header, location: Location | None, elevation: float | None, depth_unit: str, spelled: str
) -> Header:
    """The header with these stated. Items that contradict them become comments.

    The elevation is in `depth_unit`, which the export spells as `spelled`.
    """
    items: list[Item] = []
    stale: list[str] = []
    if location and location != location_of(header):
        names, unit = (("LONG", "LATI"), "DEG") if location.geographic else (("X", "Y"), "M")
        places = zip(names, location[:2], strict=True)
        items += [Item(name, unit, plain_number(value), "Location") for name, value in places]
        stale += PLACE_ITEMS
    if elevation is not None:
        stated = elevation_of(header.items("WP"), depth_unit)
        if stated is None or abs(stated - elevation) > TOLERANCE:
            name, contradicting = elevation_items(header.items("WP"))
            value = plain_number(round(elevation, 6))
            items.append(Item(name, spelled, value, "Elevation of the depth reference above sea level"))
            if not elevation:  # a zero alone stands for an unknown height
                items.append(Item("LMF", "", "MSL", "Log measured from"))
            stale += contradicting
    return _with_items(header, items, stale) if items else header


def _with_items(header: Header, items: Sequence[Item], stale: Sequence[str]) -> Header:
    """Each item takes the place of its namesake, or else joins ~Well."""
    left = {item.mnemonic: item for item in items}
    names = {*left, *stale}

    def line_of(item: Item, kind: str) -> str:
        if kind == "W" and header.values_last:
            return item._replace(value=item.description, description=item.value).line
        return item.line

    lines: list[str] = []
    for section in header.sections:
        lines += filter(None, [section.title])
        for line in section.lines:
            old = header.item_of(line, section.kind) if section.kind in ("V", "W", "P", "O") else None
            if old and section.kind in ("W", "P") and (new := left.pop(old.mnemonic.upper(), None)):
                line = line_of(new, section.kind)
            elif old and old.value and old.mnemonic.upper() in names:
                line = f"# {line}"
            lines.append(line)
    # The items that must open the section keep their places there, to be filled in later.
    present = {item.mnemonic.upper() for item in header.items("W")}
    opening = [Item(name) for name in DEPTH_ITEMS if name not in present]
    lines += ["~Well", *(line_of(item, "W") for item in [*opening, *left.values()]), ""]
    return Header(["\n".join(lines).encode()])


def _encode_header(lines: Iterable[str]) -> bytes:
    """ASCII if it can be. Otherwise UTF-8, with the byte order mark by which other programs know it."""
    text = _CONTROL_CHARACTERS.sub(" ", "\n".join(filter(str.strip, lines)) + "\n")
    # The mark stands before a comment, so that a reader which ignores it still finds ~Version.
    encoded = text.encode() if text.isascii() else f"{_UTF8_NOTICE}\n{text}".encode("utf-8-sig")
    return encoded.replace(b"\n", LINE_END)


def _regular_step(depth: Floats) -> float:
    """The step that gives every depth, but for rounding, or 0."""
    mean = float(depth[-1] - depth[0]) / max(len(depth) - 1, 1)
    rows = np.arange(len(depth))
    choices = (round(mean, decimals) for decimals in (4, 6, 10))
    return next((step for step in choices if np.abs(depth - depth[0] - rows * step).max() < step / 200), 0.0)


def _version_items(header: Header) -> list[Item]:
    items = [
        Item("VERS", "", "2.0", "CWLS Log ASCII Standard, version 2.0"),
        Item("WRAP", "", "NO", "One line per depth"),
    ]
    return [*items, Item("DLM", "", "SPACE", "Delimiter")] if header["DLM"].value else items


def _well_items(well: Well, header: Header, depth: Floats, unit: str, null: str) -> list[Item]:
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
    have = {item.mnemonic.upper() for item in [*items, *header.items("W")]}
    for names, what in _REQUIRED.items():
        if have.isdisjoint(names.split()):
            items.append(Item(names.split()[0], "", "", what))
    return items


def _item_lines(header: Header, kind: str, title: str, items: Sequence[Item]) -> list[str]:
    """The source's sections of a kind as one, with these items in place of their namesakes."""
    wanted = {item.mnemonic: item for item in items}
    lines, left = [title], dict(wanted)
    for line in header.lines(kind):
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
    for line in header.lines("C"):
        if (curve := curve_of(line)) and re.match(r"[^.:]+\..*:", line):
            written.setdefault(curve, []).append([*comments, line])
            comments = []
        else:
            comments.append(_comment(line))
    lines = ["~Curve"]
    for curve in curves:
        found = written.get(curve._replace(legend="", lineage=()))
        lines += found.pop(0) if found else [Item(curve.mnemonic, curve.unit, "", curve.description).line]
    unused = (line for groups in written.values() for group in groups for line in group)
    return [*lines, *comments, *map(_comment, unused)]


def _other_lines(
    well: Well, header: Header, unit: str, new_remarks: Sequence[str], stamp: Stamp | None
) -> list[str]:
    """Sections that LAS 2.0 has no place for become comments. The tops are the well's present ones."""
    remarks = [line for line in header.lines("O") if not line.startswith(OPENING)]
    remarks += map(_comment, header.lines("A"))
    remarks += [line for line in new_remarks if line not in remarks]
    extra: list[str] = []
    are_tops_unchanged = well.depth_unit in DEPTH_UNITS and well.tops == tops_of(header, well.depth_unit)
    has_tops_section = False
    for section in header.sections[1:]:
        if section.kind not in ("", "T") or (section.kind == "T" and not are_tops_unchanged):
            continue
        if _is_harmless(section):
            extra += [section.title, *section.lines]
            has_tops_section |= section.kind == "T"
        else:
            remarks += map(_comment, [section.title, *section.lines])
    if well.tops and not has_tops_section:
        extra.append("~Tops")
        depths = export_depths(well, np.array([top.depth for top in well.tops], float))
        for number, (top, depth) in enumerate(zip(well.tops, depths.tolist(), strict=True), 1):
            extra.append(Item(f"TOP{number}", unit, plain_number(depth), escape_text(top.name)).line)
    if stamp:
        remarks.append(stamp.line)
    return [*extra, *(["~Other", *remarks] if remarks else [])]


def _is_harmless(section: Section) -> bool:
    """Whether a LAS 2.0 reader, which goes by a title's first letter and wants items, will get past it."""
    lines = (line for line in map(str.strip, section.lines) if line and not line.startswith("#"))
    return bool(re.fullmatch(r"[^\W_vwcpoa][^\W_]*", section.name)) and all(
        "." in line and ":" in line for line in lines
    )


def _comment(line: str) -> str:
    return line if line.lstrip()[:1] in ("#", "") else f"# {line}"
