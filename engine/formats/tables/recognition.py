"""Which kind of table a file holds, for one dropped on the window."""

from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.las.read import log_sections, read_header, table_of
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.registry import KINDS, all_kinds, kinds_as_applied
from lithoscope.engine.formats.text import MEGABYTE


def guess_kind(path: StrPath) -> str | None:
    """A key of `KINDS`, or None if the file is not recognised."""
    path = Path(path)
    try:
        if is_table(path):
            return next(filter(None, map(_kind_of_sheet, layouts(path))), None)
        if path.suffix.lower() not in (".las", ".txt", ".asc", ""):
            return None
        if path.stat().st_size < MEGABYTE and not log_sections(header := read_header(path)):
            # Of several sections, one that is applied early, as a survey is, may only serve a later one.
            for kind in reversed(kinds_as_applied()):
                if kind.las_sign and table_of(header, kind.las_sign)[1]:
                    return kind.name
    except (BadFile, OSError):
        return "logs" if path.suffix.lower() == ".las" else None  # opening it will say what is wrong
    return "logs"


def _kind_of_sheet(layout: Layout) -> str | None:
    kinds = sorted(all_kinds(), key=lambda kind: KINDS[kind.name].tried)
    recognised = next((kind.name for kind in kinds if kind.recognises(layout)), None)
    return recognised or next((kind.name for kind in kinds if kind.may_be(layout)), None)
