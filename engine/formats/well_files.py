"""Files and folders as wells, and which kind of table a file holds."""

import glob
import os
from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint, steps
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.las.read import log_sections, read_header, read_las, table_of
from lithoscope.engine.formats.options import DEFAULT_OPTIONS, ReadingOptions
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.kinds.logs import read_log_table
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.registry import KINDS, all_kinds, kinds_as_applied, table_kind
from lithoscope.engine.formats.text import MEGABYTE
from lithoscope.engine.formats.well_header import projected_location
from lithoscope.engine.logs.roles.values import has_role, role_values
from lithoscope.engine.wells.well import Well

_DLISIO_SUFFIXES = (".dlis", ".lis")
LOG_SUFFIXES = (".las", *_DLISIO_SUFFIXES)


def is_dlis_or_lis(path: Path) -> bool:
    return path.suffix.lower() in _DLISIO_SUFFIXES


def find_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files named or matched by wildcards, and the logs in and below the folders named, each once."""
    return list(find_real_files(paths))


def find_real_files(paths: Iterable[StrPath]) -> dict[Path, Path]:
    """As `find_files`, each with its absolute path, in which links have been followed."""
    found: dict[str, Path] = {}
    for path in (match for given in paths for match in _expand_wildcards(Path(given))):
        files = _files_of_logs(path) if path.is_dir() else [path]
        if not files:
            raise BadFile(
                f"There are no LAS files in {path}, nor DLIS, LIS or tables of logs. "
                "Choose another folder, or name the files."
            )
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return {file: Path(real) for real, file in sorted(found.items(), key=itemgetter(1))}


def read_wells(path: StrPath, options: ReadingOptions = DEFAULT_OPTIONS) -> list[Well]:
    """The wells in a LAS, DLIS or LIS file, or in a table of logs."""
    path = Path(path)
    if is_dlis_or_lis(path):
        from lithoscope.engine.formats.dlis.read import read_dlis

        wells = read_dlis(path, options)
    elif is_table(path):
        wells = read_log_table(path, options)
    else:
        wells = [read_las(path, options)]
    return [_with_location_from_path(well) for well in wells]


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


def _expand_wildcards(path: Path) -> list[Path]:
    """Windows shells leave that to the program. A name that exists is never a pattern."""
    if os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a folder that is closed to us)
        return [path]
    if not {"*", "?"} & set(str(path)):
        raise BadFile(f"There is no file or folder called {path}. Check the name.")
    pattern = str(path).replace("[", "[[]")  # brackets are common in names, and no wildcard on Windows
    if not (matches := glob.glob(pattern, recursive=True)):  # noqa: PTH207 (the pattern may be absolute)
        raise BadFile(f"No file matches {path}. Check the pattern.")
    return sorted(map(Path, matches))


def _files_of_logs(folder: Path) -> list[Path]:
    """Its LAS, DLIS and LIS files. A folder that has none gives its tables of logs."""
    files = sorted(_files_below(folder))
    if logs := [file for file in files if file.suffix.lower() in LOG_SUFFIXES]:
        return logs
    tables = [file for file in files if file.suffix.lower() in (".csv", ".xlsx", ".xls")]
    return [file for file in steps(tables) if (kind := guess_kind(file)) and table_kind(kind).holds_wells]


def _files_below(folder: Path) -> Iterable[Path]:
    def refuse(error: OSError) -> None:
        raise BadFile(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, _, names in os.walk(folder, onerror=refuse):
        checkpoint()
        # macOS leaves a ._ file of its own beside each one that it copies.
        yield from (Path(parent, name) for name in names if not name.startswith("._"))


def _with_location_from_path(well: Well) -> Well:
    """Where the header gives no place, the top of the well's path does."""
    if well.location or not (has_role(well, "X") and has_role(well, "Y")):
        return well
    x, y = role_values(well, "X"), role_values(well, "Y")
    top = np.isnan(x + y).argmin()
    return replace(well, location=projected_location(float(x[top]), float(y[top])))
