"""Wells read, worked on and dropped a file at a time, so that memory does not grow with their number."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.formats.tables.grid import is_table
from lithoscope.engine.formats.tables.owners import keys_met
from lithoscope.engine.logs.inputs.formulas import (
    find_absent_texts,
    fix_units,
    parse_formulas,
    refuse_unknown_texts,
)
from lithoscope.engine.logs.merging.wells import identifiers_of, merge_wells
from lithoscope.engine.wells.matching import Key, well_key
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.opening import Opening, SharedTables, is_project, read_file

_FIRST_WELLS = 20

Found = TypeVar("Found")
Source = Path | Well
"""A file that a worker will read, or a well from a table or a project."""


class Failure(NamedTuple):
    well: str
    problem: str


class _Outcome(NamedTuple, Generic[Found]):
    found: Found | Failure
    identity: tuple[object, ...] = ()
    digest: str = ""
    met: Collection[Key] = ()


@dataclass(frozen=True)
class WellStream:
    """Wells that are read, worked on and dropped one at a time, on every core."""

    sources: list[Source]
    unreadable: list[Failure]
    tables: SharedTables
    from_projects: set[int]
    """The sources that the user has already merged or kept apart."""

    @classmethod
    def of(cls, files: Sequence[Path], opening: Opening) -> Self:
        """A fault in a table of tops or surveys stops the batch here, before it starts."""
        sources, unreadable, from_projects = list[Source](), list[Failure](), set[int]()
        for path in files:
            start = len(sources)
            try:
                sources += read_file(path, opening) if is_table(path) or is_project(path) else [path]
            except LithoscopeError as error:
                unreadable.append(Failure(path.name, str(error)))
            if is_project(path):
                from_projects.update(range(start, len(sources)))
        first_wells = []
        for source in sources[:3] if opening.tables else ():
            with suppress(LithoscopeError):
                first_wells += _read_source(source, opening)
        tables = SharedTables.check(replace(opening, define=()), first_wells, alone=len(sources) == 1)
        stream = cls(sources, unreadable, tables, from_projects)
        return stream._with_formulas(parse_formulas(opening.define)) if opening.define else stream

    def _with_formulas(self, formulas: Sequence[Formula]) -> Self:
        """Their units are recorded once, from the first wells, so that they mean the same in each."""
        wells = self.first_wells()
        for formula in formulas if wells and self.is_small else ():
            refuse_unknown_texts(find_absent_texts(formula, formulas, wells), wells)
        fixed = [fix_units(formula, wells, formulas) for formula in formulas]
        return replace(self, tables=replace(self.tables, opening=replace(self.tables.opening, define=fixed)))

    @property
    def is_small(self) -> bool:
        """Whether `first_wells` are all of them."""
        return len(self.sources) <= _FIRST_WELLS

    def first_wells(self) -> list[Well]:
        """The first few that can be read, complete with their tops, to check the user's choices against."""
        wells = []
        for source in self.sources[:_FIRST_WELLS]:
            with suppress(LithoscopeError):
                wells += self.tables.complete(_read_source(source, self.tables.opening))[0]
        return wells

    def run(
        self, work: Callable[[int, Well, list[str]], Found], text: str, jobs: int | None
    ) -> Iterator[tuple[int, Found | Failure | None]]:
        """Each source's number, and what `work(number, well, doubts about its tops)` gave.

        Files that turn out to be one well are then done again together. Before that each is yielded with
        None, which takes back what it gave alone.
        """
        worker = _Worker(work, self.tables)
        namesakes, met = _Namesakes(), set[Key]()
        for number, outcome in enumerate(
            in_parallel(worker.do_one, list(enumerate(self.sources)), text, jobs)
        ):
            if number not in self.from_projects:
                namesakes.add(number, outcome)
            met.update(outcome.met)
            yield number, outcome.found
        for group in namesakes.groups():
            for number in group:
                yield number, None
            yield from worker.do_together({number: self.sources[number] for number in group})
        self.tables.warn_of_unused_rows(met)


def _read_source(source: Source, opening: Opening) -> list[Well]:
    wells = [source] if isinstance(source, Well) else read_file(source, opening)
    if len(wells) > 1:
        raise BadFile(
            f"{source} holds {len(wells)} wells, and a batch takes one a file. Open it in a project."
        )
    return wells


class _Namesakes:
    """Finds the files that may be one well, or that a table cannot tell apart. Mere copies are neither."""

    def __init__(self) -> None:
        self._digests: dict[object, dict[int, str]] = defaultdict(dict)
        self._leaders: dict[object, object] = {}

    def add(self, number: int, outcome: _Outcome) -> None:
        if keys := outcome.identity:
            leader = next((self._leaders[key] for key in keys if key in self._leaders), keys[0])
            self._leaders |= dict.fromkeys(keys, leader)
            self._digests[leader][number] = outcome.digest

    def groups(self) -> list[list[int]]:
        return [list(group) for group in self._digests.values() if len(set(group.values())) > 1]


@dataclass(frozen=True)
class _Worker(Generic[Found]):
    work: Callable[[int, Well, list[str]], Found]
    tables: SharedTables

    def do_one(self, task: tuple[int, Source]) -> _Outcome[Found]:
        number, source = task
        try:
            (well,) = _read_source(source, self.tables.opening)
        except LithoscopeError as error:
            return _Outcome(Failure(source.stem if isinstance(source, Path) else source.name, str(error)))
        identity = (well_key(well.name), *identifiers_of(well))
        met = set(keys_met(well))
        ((_, found),) = self._work_on({number: well}, met)
        return _Outcome(found, identity, well.digest, met)

    def do_together(self, sources: dict[int, Source]) -> Iterator[tuple[int, Found | Failure]]:
        read = {number: _read_source(source, self.tables.opening)[0] for number, source in sources.items()}
        numbers = {well.key: number for number, well in read.items()}
        return self._work_on(
            {numbers[well.key]: well for well in merge_wells([], list(read.values()))}, set()
        )

    def _work_on(self, wells: dict[int, Well], met: set[Key]) -> Iterator[tuple[int, Found | Failure]]:
        """The wells' names and zones are added to `met`."""
        try:
            completed, doubts = self.tables.complete(list(wells.values()))
        except LithoscopeError as error:
            yield from ((number, Failure(well.name, str(error))) for number, well in wells.items())
            return
        for number, well in zip(wells, completed, strict=True):
            met.update(keys_met(well))
            try:
                yield number, self.work(number, well, doubts)
            except LithoscopeError as error:
                yield number, Failure(well.name, str(error))
