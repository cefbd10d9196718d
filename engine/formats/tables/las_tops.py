"""The tops that come in a LAS file with the logs. A LAS 3.0 table is read as any table of tops is."""

from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.depth_marks import marks_in
from lithoscope.engine.formats.las.header import Header
from lithoscope.engine.formats.las.read import table_of
from lithoscope.engine.formats.tables.las_sections import stated_tops_reference
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.table import TableChoices
from lithoscope.engine.wells.well import Well


def with_own_tops(well: Well, path: Path, header: Header, is_index_vertical: bool, encoding: str) -> Well:
    """The well, which has the items of any ~Tops section, with all its file's tops or a note of why not."""
    if is_index_vertical and not marks_in(stated_tops_reference(header)).reference:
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
