"""What a file holds, for one dropped on the window."""

from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.las.read import log_sections, read_header, table_of
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.guess import headed_columns, melt_wide_tops
from lithoscope.engine.formats.tables.headings import is_known, is_vertical
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.logs import curve_headed
from lithoscope.engine.formats.text import MEGABYTE
from lithoscope.engine.logs.recognition import role_of


def guess_kind(path: StrPath) -> str | None:
    """One of "tops", "zones", "core", "locations", "logs" and "scheme", or None."""
    path = Path(path)
    try:
        if is_table(path):
            return next(filter(None, map(_table_kind, layouts(path))), None)
        if path.suffix.lower() not in (".las", ".txt"):
            return None
        if path.stat().st_size < MEGABYTE and not log_sections(header := read_header(path)):
            return (
                "core"
                if table_of(header, "lith|facies")[1]
                else "tops"
                if table_of(header, "top")[1]
                else "logs"
            )
    except (BadFile, OSError):
        return "logs" if path.suffix.lower() == ".las" else None  # opening it will say what is wrong
    return "logs"


def _table_kind(layout: Layout) -> str | None:
    def has(*fields: str) -> bool:
        return None not in headed_columns(layout, fields).values()

    numeric = [at for at in range(len(layout.headings)) if layout.is_numeric(at)]
    roles = {role_of(curve_headed(layout.headings[at])) for at in numeric} - {"", "X", "Y", "TVDSS"}
    if has("top") or (any(map(is_vertical, layout.headings)) and has("zone")):
        if roles and not has("base"):
            return "logs"
        if has("facies") and (not has("top", "zone") or "facies" in " ".join(layout.headings).casefold()):
            return "core"
        return "core" if has("base", "description") and not has("top", "zone") else "tops"
    if has("zone", "environment") and not has("colour"):
        return "zones"
    if has("x", "y") or has("longitude", "latitude"):
        return "locations"
    if has("code", "name") or has("name", "colour"):
        return "scheme"
    if not any(map(is_known, layout.headings)):
        if any("marine" in cell.casefold() for row in layout.sample for cell in row) and not numeric:
            return "zones"
        return "tops" if len(numeric) == 1 and numeric[0] > 0 and len(layout.headings) <= 3 else None
    return "tops" if melt_wide_tops(layout) is not layout else None
