"""What a file holds, for one dropped on the window."""

import re
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.las.read import log_sections, read_header, table_of
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.guess import headed_columns, melt_wide_tops
from lithoscope.engine.formats.tables.headings import is_known, is_vertical
from lithoscope.engine.formats.tables.las_sections import LAS_SECTIONS
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.logs import curve_headed
from lithoscope.engine.formats.text import MEGABYTE
from lithoscope.engine.logs.roles.recognition import role_of

_POSITIONS = {"", "X", "Y", "TVD", "TVDSS"}
_LABORATORY = re.compile(
    r"(?i)(?<![a-z])(c?por(o\w*)?v?|c?perm\w*|c?k[hvgl]{1,2}|kair|kmax|k90|c?phi|cgdv?|gr(ain)?\W*dens\w*"
    r"|korreldichtheid|пористость|проницаемость)(?![a-z])"
)


def guess_kind(path: StrPath) -> str | None:
    """A key of `FIELDS`, or "logs" or "scheme". None if the file is not recognised."""
    path = Path(path)
    try:
        if is_table(path):
            return next(filter(None, map(_table_kind, layouts(path))), None)
        if path.suffix.lower() not in (".las", ".txt", ".asc", ""):
            return None
        if path.stat().st_size < MEGABYTE and not log_sections(header := read_header(path)):
            subjects = {"core": "lith|facies", "tops": "top", "survey": LAS_SECTIONS["survey"]}
            return next((kind for kind, subject in subjects.items() if table_of(header, subject)[1]), "logs")
    except (BadFile, OSError):
        return "logs" if path.suffix.lower() == ".las" else None  # opening it will say what is wrong
    return "logs"


def holds_plugs(layout: Layout) -> bool:
    """Whether a table has a laboratory's measurements by depth, and neither logs nor intervals."""
    measured = [
        at for at, text in enumerate(layout.headings) if _LABORATORY.search(text) and layout.column(at)
    ]
    names_intervals = _has(layout, "top", "base", "zone") or _has(layout, "top", "base", "facies")
    if not measured or names_intervals:
        return False
    has_samples = any(re.search("(?i)sample|plug", heading) for heading in layout.headings)
    return has_samples or _has(layout, "core_number") or not _log_roles(layout, measured)


def _has(layout: Layout, *fields: str) -> bool:
    return None not in headed_columns(layout, fields).values()


def _log_roles(layout: Layout, passed_over: list[int]) -> set[str]:
    numeric = [at for at in range(len(layout.headings)) if layout.is_numeric(at) and at not in passed_over]
    return {role_of(curve_headed(layout.headings[at])) for at in numeric} - _POSITIONS


def _table_kind(layout: Layout) -> str | None:
    if holds_plugs(layout):
        return "plugs"
    has_logs = bool(_log_roles(layout, []))
    has_names = _has(layout, "top", "zone") or _has(layout, "facies")
    is_path = _has(layout, "md", "inclination") or _has(layout, "md", "tvd") or _has(layout, "md", "tvdss")
    if is_path and not has_logs and (not has_names or _has(layout, "inclination", "azimuth")):
        return "survey"
    if _has(layout, "top", "zone") or (_has(layout, "top") and not _is_list_of_wells(layout)):
        return "logs" if has_logs and not _has(layout, "base") else _kind_by_depth(layout)
    if any(map(is_vertical, layout.headings)) and _has(layout, "zone") and not _is_list_of_wells(layout):
        return "tops"
    if _has(layout, "zone", "environment") and not _has(layout, "colour"):
        return "zones"
    if _has(layout, "x", "y") or _has(layout, "longitude", "latitude"):
        return "locations"
    if _has(layout, "code", "name") or _has(layout, "name", "colour"):
        return "scheme"
    if melt_wide_tops(layout) is not layout:
        return "tops"
    if _has(layout, "elevation"):
        return "elevations"
    return None if any(map(is_known, layout.headings)) else _headless_kind(layout)


def _is_list_of_wells(layout: Layout) -> bool:
    """Whether its only depth is an elevation, as in a table of well heads."""
    top = headed_columns(layout, ("top",))["top"]
    is_located = _has(layout, "x", "y") or _has(layout, "longitude", "latitude")
    return is_located and (top is None or layout.reference(top) == "elevation")


def _kind_by_depth(layout: Layout) -> str | None:
    """For a table by depth that has no log with a role."""
    has_zones = _has(layout, "top", "zone")
    if _has(layout, "facies") and (not has_zones or "facies" in " ".join(layout.headings).casefold()):
        return "core"
    if has_zones:
        return "tops"
    if _has(layout, "base", "description"):
        return "core"
    named = headed_columns(layout, ("well", "uwi", "sample")).values()
    has_text = any(
        layout.column(at) and not layout.is_numeric(at) and at not in named
        for at in range(len(layout.headings))
    )
    return "tops" if has_text or _has(layout, "base") else "logs"


def _headless_kind(layout: Layout) -> str | None:
    numeric = [at for at in range(len(layout.headings)) if layout.is_numeric(at)]
    if not numeric and any("marine" in cell.casefold() for row in layout.sample for cell in row):
        return "zones"
    return "tops" if len(numeric) == 1 and len(layout.headings) <= 3 else None
