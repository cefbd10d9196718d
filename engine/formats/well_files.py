"""Files and folders as wells."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.coordinates import projected_location
from lithoscope.engine.formats.las.read import read_las
from lithoscope.engine.formats.options import DEFAULT_OPTIONS, ReadingOptions
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.logs import read_log_table
from lithoscope.engine.logs.roles import has_role, role_values
from lithoscope.engine.wells.well import Well

LOG_SUFFIXES = (".las", ".dlis", ".lis")


def is_dlis_or_lis(path: Path) -> bool:
    return path.suffix.lower() in LOG_SUFFIXES[1:]


def find_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and the LAS files in and below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a folder that is closed to us)
            raise BadFile(f"There is no file or folder called {path}. Check the name.")
        files = sorted(_las_files(path)) if path.is_dir() else [path]
        if not files:
            raise BadFile(f"There are no LAS files in {path}. Choose another folder, or name the files.")
        for file in files:
            found.setdefault(file.resolve(), file)
    return sorted(found.values())


def read_wells(path: StrPath, options: ReadingOptions = DEFAULT_OPTIONS) -> list[Well]:
    """The well in a LAS file, or the wells in a table of logs."""
    path = Path(path)
    return [
        _located(well) for well in (read_log_table(path) if is_table(path) else [read_las(path, options)])
    ]


def _las_files(folder: Path) -> Iterable[Path]:
    def refuse(error: OSError) -> None:
        raise BadFile(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, _, names in os.walk(folder, onerror=refuse):
        checkpoint()
        # macOS leaves a ._ file of its own beside each one that it copies.
        yield from (Path(parent, n) for n in names if n.lower().endswith(".las") and not n.startswith("._"))


def _located(well: Well) -> Well:
    """Where the header gives no place, the top of the well's path does."""
    if well.location or not (has_role(well, "X") and has_role(well, "Y")):
        return well
    x, y = role_values(well, "X"), role_values(well, "Y")
    top = np.isnan(x + y).argmin()
    return replace(well, location=projected_location(float(x[top]), float(y[top])))
