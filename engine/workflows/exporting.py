"""A project's results as files, and the names that exports may take."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.formats.export import export_intervals, export_las
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.paint import painted_on
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well

_MARK = b"classified by Lithoscope"
_HEADER_BYTES = 1 << 17


class ExportNames:
    """One path in a folder for each export. Only an earlier export that is no source is ever replaced."""

    def __init__(self, folder: StrPath, sources: Iterable[StrPath]) -> None:
        self._folder = Path(folder)
        resolved = self._folder.resolve()
        self._taken = {path.name.casefold() for path in map(Path, sources) if path.parent == resolved}
        self.notes: list[str] = []

    def for_well(self, well: Well) -> Path:
        """As its source if that is a LAS file, or else as the well."""
        source = Path(well.sources[0] if well.sources else "")
        if source.suffix.lower() == ".las":
            return self.for_file(source)
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", well.name)[:120].strip(" .") or "well"
        reserved = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem)  # Windows keeps these for devices
        return self.for_file(Path(f"{stem}{'_' if reserved else ''}.las"))

    def for_file(self, source: Path) -> Path:
        first = source.name if source.suffix.lower() == ".las" else f"{source.name}.las"
        others = (f"{source.stem}_facies{f'_{n}' if n > 1 else ''}.las" for n in itertools.count(1))
        name = next(name for name in itertools.chain([first], others) if self._is_free(name))
        self._taken.add(name.casefold())
        if name != first:
            self.notes.append(f"{first} is taken by another file, so the export is {name}.")
        return self._folder / name

    def _is_free(self, name: str) -> bool:
        if name.casefold() in self._taken:
            return False
        try:
            with (self._folder / name).open("rb") as file:
                return _MARK in file.read(_HEADER_BYTES)
        except OSError:  # there is nothing to lose, or the write itself will say what is wrong
            return not (self._folder / name).is_file()


def stale_wells(project: Project, run_key: str, wells: Sequence[Well]) -> list[Well]:
    return [well for well in steps(wells) if project.is_stale(run_key, well.key)]


def export_wells(
    project: Project,
    run_key: str,
    wells: Sequence[Well],
    folder: StrPath,
    probabilities: bool = False,
    facies_only: bool = False,
) -> list[str]:
    """One LAS a well. Returns notes for the user."""
    names, notes = ExportNames(folder, project.sources), list[str]()
    for well, log in _current_logs(project, run_key, wells, notes):
        notes += export_las(well, log, names.for_well(well), probabilities, facies_only)
    return notes + names.notes


def export_beds(project: Project, run_key: str, wells: Sequence[Well], path: StrPath) -> list[str]:
    """The wells' facies intervals as one table. Returns notes for the user."""
    notes: list[str] = []
    refuse_source(path, project.sources)
    export_intervals(_current_logs(project, run_key, wells, notes), path)
    return notes


def _current_logs(
    project: Project, run_key: str, wells: Sequence[Well], notes: list[str]
) -> Iterator[tuple[Well, FaciesLog]]:
    if stale := [well.name for well in wells if project.is_stale(run_key, well.key)]:
        raise LithoscopeError(
            f"The inputs of {', '.join(stale[:5])} have changed. Classify again, then export."
        )
    for well in steps([project.wells[well.key] for well in wells], "Exporting"):
        if not (log := project.facies_log(run_key, well.key)):
            result = project.result(run_key, well.key)
            notes.append(
                f"{well.name} was not exported. {result.review.problem if result else 'Classify it.'}"
            )
            continue
        if unknown := log.scheme.unknown(painted_on(well.paint, log.model_id).labels):
            notes.append(
                f"{well.name} is painted with {', '.join(unknown)}, which this run lacks; that is left out."
            )
        yield well, log
