"""The sections of a LAS 3.0 file as tables."""

import re
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.cells import parse_number
from lithoscope.engine.formats.depth_marks import UNUSABLE, marks_in
from lithoscope.engine.formats.las.header import Header, Section
from lithoscope.engine.formats.las.read import identity, read_header, rows_by_section, table_of, tops_of
from lithoscope.engine.formats.tables.grid import Sheet
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE

LAS_SECTIONS = {"tops": "top", "core": "lith|facies|core", "plugs": "core", "survey": "inclin|survey|deviat"}


def las_sheet(path: Path, kind: str, encoding: str = "") -> Sheet:
    """The sections that suit a kind of table, with columns for what the header says of their rows."""
    header = read_header(path, encoding)
    tables = (
        rows_by_section(header, subject) for subject in LAS_SECTIONS.get(kind, "").split("|") if subject
    )
    curves, sections = next((table for table in tables if any(table[1].values())), ([], {}))
    headings = [f"{curve.mnemonic} ({curve.unit})" if curve.unit else curve.mnemonic for curve in curves]
    name, uwi = identity(header)
    names = {"Well": name, "UWI": uwi} if name or uwi else {}
    table = [[*headings, *names, *(["Depth reference"] if kind == "tops" else [])]]
    for section, rows in sections.items():
        for row in rows:
            cells = [*row, *[""] * (len(curves) - len(row))]
            reference = [_reference_cell(path, header, section, curves, cells)] if kind == "tops" else []
            table.append([*cells, *names.values(), *reference])
    return Sheet("", iter(enumerate(table if sections else [])), ",")


def has_tops_of_header(well: Well) -> bool:
    """Whether its tops only repeat the ~Tops section or LAS 3.0 table that it keeps from its file."""
    header = Header([well.samples.header.encode()])
    listed = set(tops_of(header, well.depth_unit))
    for row in table_of(header, "top")[1]:
        listed |= {Top(name, depth) for name in row for depth in map(parse_number, row)}
    return all(top in listed or top.name == BASE for top in well.tops)


def stated_tops_reference(header: Header, data: Section | None = None) -> str:
    """The value of TOPDR. For Tops_Data[2], that of Tops_Parameter[2] comes first."""

    def number_of(section: Section) -> str:
        return section.name.partition("[")[2]

    wanted = number_of(data) if data else ""
    suited = [s for s in header.sections if number_of(s) in (wanted, "") and _holds_parameters(s)]
    for section in sorted(suited, key=lambda section: number_of(section) != wanted):
        for line in section.lines:
            if line.lstrip().upper().startswith("TOPDR") and (item := header.item_of(line, "P")):
                return f"{item.unit} {item.value}".strip()
    return ""


def _holds_parameters(section: Section) -> bool:
    return section.kind in ("W", "P", "T") or bool(re.match(r"top\w*_param", section.name))


def _reference_cell(path: Path, header: Header, data: Section, curves: list[Heading], row: list[str]) -> str:
    """How a row of tops is measured, by its own TOPDR, its section's, or the description of TOPT."""
    mnemonics = [curve.mnemonic.upper() for curve in curves]
    stated = row[mnemonics.index("TOPDR")] if "TOPDR" in mnemonics else ""
    stated = stated or stated_tops_reference(header, data)
    reference = marks_in(stated).reference
    if not reference and "TOPT" in mnemonics:
        reference = marks_in(curves[mnemonics.index("TOPT")].description).reference
    if reference == UNUSABLE:
        raise BadFile(
            f"{path.name} has tops that are not measured from the rig floor or, vertically, from sea level. "
            "Give measured depths."
        )
    return "asl" if reference == "elevation" else reference
