"""A field in one call: wells from files and folders, with their tops, zones and core."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning, MissingCurve
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.tables import preview_table
from lithoscope.engine.formats.well_files import find_files, read_wells
from lithoscope.engine.logs.merging import merge_wells
from lithoscope.engine.wells.core_curves import with_core_curve
from lithoscope.engine.wells.well import Well


def open_wells(
    *paths: StrPath,
    tops: StrPath | None = None,
    zones: StrPath | None = None,
    core: StrPath | None = None,
    label: str | None = None,
    locations: StrPath | None = None,
) -> list[Well]:
    """Wells from LAS files, folders and tables of logs. `label` names a curve that holds core facies.

    What the LAS reader repaired is in each well's `notes`; remarks on the tables come as warnings.
    """
    wells = merge_wells([], list(read_each(paths)))
    for kind, table in {"tops": tops, "zones": zones, "core": core, "locations": locations}.items():
        if table is not None:
            wells = with_table(wells, table, kind)
    return _labelled(wells, label) if label else wells


def read_each(paths: Iterable[StrPath], problems: list[str] | None = None) -> Iterator[Well]:
    """Given a list of `problems`, a file that cannot be read goes in it and stops no other."""
    for path in steps(find_files(paths), lambda path: f"Reading {path.name}"):
        try:
            yield from read_wells(path)
        except LithoscopeError as error:
            if problems is None:
                raise
            problems.append(str(error))


def with_table(wells: Sequence[Well], path: StrPath, kind: str) -> list[Well]:
    """All the wells, with a table of tops, zones, core or locations applied."""
    preview = preview_table(path, kind, wells)
    changed = {well.key: well for well in preview.apply()}
    for note in preview.notes:
        warnings.warn(f"{Path(path).name}: {note}", LithoscopeWarning, stacklevel=3)
    return [changed.get(well.key, well) for well in wells]


def _labelled(wells: Sequence[Well], curve: str) -> list[Well]:
    labelled, absences = [], []
    for well in wells:
        try:
            labelled.append(with_core_curve(well, curve))
        except MissingCurve as error:
            labelled.append(replace(well, notes=(*well.notes, f"It has no {curve}.")))
            absences.append(error)
    if len(absences) == len(wells):
        raise absences[0]
    return labelled
