"""The tops that come in a LAS file with the logs. A LAS 3.0 table is read as any table of tops is."""

import re
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.formats.cells import parse_number
from lithoscope.engine.formats.depth_marks import UNUSABLE, marks_in
from lithoscope.engine.formats.las.header import Header, Section
from lithoscope.engine.formats.las.read import table_of, tops_of
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.table import TableChoices
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE


def with_own_tops(well: Well, path: Path, header: Header, is_index_vertical: bool, encoding: str) -> Well:
    """The well, which has the items of any ~Tops section, with all its file's tops or a note of why not."""
    if is_index_vertical and not marks_in(_stated_tops_reference(header)).reference:
        return _with_note(
            replace(well, tops=()),
            "The tops in the file were not read, since they may be vertical depths as its index is.",
        )
    stated = next((item.value for item in header.items("T") if item.mnemonic.upper() == "TOPDR"), "")
    if well.tops and marks_in(stated).reference not in ("", "MD"):
        note = f"The tops in ~Tops were not read, since their depths are {stated}. Import them as a table."
        well = _with_note(replace(well, tops=()), note)
    if not table_of(header, "top")[1]:
        return well
    try:
        preview = preview_table(path, "tops", [well], TableChoices(encoding=encoding, existing="add"), well)
        (new,) = preview.apply() or [well]
    except LithoscopeError as error:
        return _with_note(well, f"The tops in the file were not read. {error} Then import the file as tops.")
    well = replace(well, tops=new.tops, levels=new.levels, level=new.level, tops_faults=new.tops_faults)
    return _with_note(well, *preview.doubts)


def _with_note(well: Well, *notes: str) -> Well:
    return replace(well, notes=(*well.notes, *notes))


def has_tops_of_header(well: Well) -> bool:
    """Whether its tops only repeat the ~Tops section or LAS 3.0 table that it keeps from its file."""
    header = Header([well.samples.header.encode()])
    listed = set(tops_of(header, well.depth_unit))
    for row in table_of(header, "top")[1]:
        listed |= {Top(name, depth) for name in row for depth in map(parse_number, row)}
    return all(top in listed or top.name == BASE for top in well.tops)


def _stated_tops_reference(header: Header, data: Section | None = None) -> str:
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


def reference_cell(path: Path, header: Header, data: Section, curves: list[Heading], row: list[str]) -> str:
    """How a row of tops is measured, by its own TOPDR, its section's, or the description of TOPT."""
    mnemonics = [curve.mnemonic.upper() for curve in curves]
    stated = row[mnemonics.index("TOPDR")] if "TOPDR" in mnemonics else ""
    stated = stated or _stated_tops_reference(header, data)
    reference = marks_in(stated).reference
    if not reference and "TOPT" in mnemonics:
        reference = marks_in(curves[mnemonics.index("TOPT")].description).reference
    if reference == UNUSABLE:
        raise BadFile(
            f"{path.name} has tops that are not measured from the rig floor or, vertically, from sea level. "
            "Give measured depths."
        )
    return "asl" if reference == "elevation" else reference
