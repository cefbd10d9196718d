"""Folders of wells from LAS to LAS, a file at a time, so that memory does not grow with their number."""

import uuid
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from lithoscope.engine.base.errors import BadFile, LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.base.tables import cell_text
from lithoscope.engine.evaluation.review import Review, classify_and_review, review_rows
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.export import export_las
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.formats.tables import TablePreview, preview_table
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.well_files import find_files, read_wells
from lithoscope.engine.learning.model import Model
from lithoscope.engine.logs.merging import merge_wells
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.exporting import ExportNames

SUMMARY = "summary.csv"


class _Task(NamedTuple):
    source: Path | Well
    """A LAS file to read, or a well from a table."""
    target: Path


class _Outcome(NamedTuple):
    review: Review
    identity: tuple[object, ...] = ()
    digest: str = ""


def classify_files(
    model: Model,
    paths: Iterable[StrPath],
    folder: StrPath,
    tops: StrPath | None = None,
    probabilities: bool = False,
    facies_only: bool = False,
    jobs: int | None = None,
) -> list[Review]:
    """Write one LAS a well and a summary table to `folder`. A bad well is reported, and stops no other."""
    files = _sources(list(map(Path, paths)), Path(folder).resolve())
    names = ExportNames(folder, files)
    tasks, reviews = list[_Task](), list[Review]()
    for path in files:
        try:
            tasks += (
                [_Task(well, names.for_well(well)) for well in read_wells(path)]
                if is_table(path)
                else [_Task(path, names.for_file(path))]
            )
        except LithoscopeError as error:
            reviews.append(Review(path.name, str(error)))
    worker = _Worker(model, _Tops.checked(tops, tasks) if tops else None, probabilities, facies_only)
    outcomes = list(in_parallel(worker.one, tasks, "Classifying", jobs))
    found = {number: outcome.review for number, outcome in enumerate(outcomes)}
    for group in _namesakes(outcomes):
        merged = worker.together([tasks[number] for number in group])
        for number in group:
            del found[number]
        found |= dict(zip(group, merged, strict=False))
    reviews += (found[number] for number in sorted(found))
    for note in names.notes:
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    headings, rows = review_rows(reviews, files=True)
    texts = ([cell_text(cell) if isinstance(cell, float) else cell for cell in row] for row in rows)
    write_table(Path(folder) / SUMMARY, headings, texts, [*files, *filter(None, [tops])])
    return reviews


def _sources(paths: Sequence[Path], folder: Path) -> list[Path]:
    """Earlier results in a subfolder of the wells' own are not wells."""
    if folder.is_file():
        raise BadFile(f"{folder} is a file. Name a folder for the results.")
    if (summary := folder / SUMMARY).is_file() and b"Well,Outcome," not in summary.read_bytes()[:20]:
        raise BadFile(
            f"{summary} is not from an earlier batch, and would be replaced. Choose another folder."
        )
    inside = any(path.is_dir() and path.resolve() in folder.parents for path in paths)
    files = [path.resolve() for path in find_files(paths)]
    files = [path for path in files if not (inside and path.parent == folder)]
    if not files or any(path.parent == folder and not is_table(path) for path in files):
        raise BadFile(f"{folder} holds the source files, which are never overwritten. Choose another folder.")
    return files


def _namesakes(outcomes: Sequence[_Outcome]) -> list[list[int]]:
    """Groups of files that may be one well, or that a table cannot tell apart. Mere copies are neither."""
    groups: dict[object, list[int]] = defaultdict(list)
    leader: dict[object, object] = {}
    for number, outcome in enumerate(outcomes):
        if outcome.identity:
            first = next((leader[key] for key in outcome.identity if key in leader), outcome.identity[0])
            leader |= dict.fromkeys(outcome.identity, first)
            groups[first].append(number)
    return [group for group in groups.values() if len({outcomes[number].digest for number in group}) > 1]


@dataclass(frozen=True)
class _Tops:
    """A table of tops, which each process reads once."""

    path: StrPath
    columns: tuple[tuple[str, int | None], ...]
    alone: bool
    batch: uuid.UUID = field(default_factory=uuid.uuid4)
    """Tells this reading from an earlier batch's, as the file may have changed between them."""

    @classmethod
    def checked(cls, path: StrPath, tasks: Sequence[_Task]) -> Self:
        """Its columns are guessed with the first few wells, and a fault in them stops the whole batch."""
        wells = []
        for task in tasks[:3]:
            with suppress(LithoscopeError):
                wells.append(_well_of(task))
        table = preview_table(path, "tops", wells)
        table.apply_to([], alone=False)
        tops = cls(path, tuple(table.columns.items()), len(tasks) == 1)
        _TABLES.clear()
        _TABLES[tops] = table
        return tops

    def on(self, wells: Sequence[Well]) -> tuple[list[Well], list[str]]:
        """The wells with their tops, and what was amiss in their rows."""
        if self not in _TABLES:
            _TABLES.clear()
            _TABLES[self] = preview_table(self.path, "tops", [], dict(self.columns))
        table = _TABLES[self]
        return table.apply_to(wells, self.alone), [f"its tops: {note.rstrip('.')}" for note in table.notes]


_TABLES: dict[_Tops, TablePreview] = {}


@dataclass(frozen=True)
class _Worker:
    model: Model
    tops: _Tops | None
    probabilities: bool
    facies_only: bool

    def one(self, task: _Task) -> _Outcome:
        try:
            well = _well_of(task)
        except LithoscopeError as error:
            return _Outcome(_failure(task.target.stem, error, task.target))
        identity = (well_key(well.name), *([uwi_key(well.uwi)] if well.uwi else []))
        return _Outcome(self._written([well], [task.target])[0], identity, well.digest)

    def together(self, tasks: Sequence[_Task]) -> list[Review]:
        """Do files again as the wells that they merge into, in place of what each gave alone."""
        read = list(map(_well_of, tasks))
        targets = {well.key: task.target for well, task in zip(read, tasks, strict=True)}
        for target in targets.values():
            target.unlink(missing_ok=True)
        wells = merge_wells([], read)
        return self._written(wells, [targets[well.key] for well in wells])

    def _written(self, wells: list[Well], targets: Sequence[Path]) -> list[Review]:
        try:
            wells, doubts = self.tops.on(wells) if self.tops else (wells, [])
        except LithoscopeError as error:
            return [_failure(well.name, error, target) for well, target in zip(wells, targets, strict=True)]
        reviews = []
        for well, target in zip(wells, targets, strict=True):
            try:
                log, review = classify_and_review(self.model, well)
                if doubts:
                    review = replace(
                        review, concern=max(review.concern, 1.0), reasons=(*review.reasons, *doubts)
                    )
                notes = export_las(well, log, target, self.probabilities, self.facies_only)
                reviews.append(
                    replace(review, file=target.name, export_notes=tuple(notes), reader_notes=well.notes)
                )
            except LithoscopeError as error:
                reviews.append(_failure(well.name, error, target))
        return reviews


def _well_of(task: _Task) -> Well:
    return task.source if isinstance(task.source, Well) else read_wells(task.source)[0]


def _failure(name: str, error: LithoscopeError, target: Path) -> Review:
    earlier = f" The {target.name} among the results is from an earlier batch." if target.exists() else ""
    return Review(name, f"{error}{earlier}")
