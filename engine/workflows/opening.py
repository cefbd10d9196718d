"""The one way in for wells: files are read, merged by borehole, and completed from tables."""

import uuid
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning, MissingCurve
from lithoscope.engine.base.names import split_list
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import AnyModel, check_gives_curve, check_gives_facies
from lithoscope.engine.formats.atomic import SUFFIXES, StrPath
from lithoscope.engine.formats.core_tables import read_core_shifts
from lithoscope.engine.formats.options import ReadingOptions
from lithoscope.engine.formats.tables.kinds.contract import AddableKind
from lithoscope.engine.formats.tables.preview import TablePreview, preview_table
from lithoscope.engine.formats.tables.registry import KINDS, all_kinds, kinds_as_applied, table_kind
from lithoscope.engine.formats.tables.table import TableChoices, columns_chosen
from lithoscope.engine.formats.well_files import find_files, read_wells
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.logs.inputs.formulas import parse_formulas, with_formulas
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.logs.processing.aliases import Wanted, parse_aliases
from lithoscope.engine.logs.processing.bad_hole import leave_out
from lithoscope.engine.storage.model_file import load_model
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.matching import Key
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.preparing import (
    apply_aliases,
    apply_edit_texts,
    apply_splice_texts,
    prepare_logs,
)

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project

PROJECT_SUFFIX = SUFFIXES["project"]

Paths = StrPath | Iterable[StrPath]


@dataclass(frozen=True)
class Opening:
    """How wells are read, and what is added to them. Every function that opens wells takes these keywords."""

    tops: Paths | None = None
    """One table of formation tops, or several."""
    zones: StrPath | None = None
    """A table of which zones are marine."""
    core: Paths | None = None
    """One table of core facies, or several."""
    locations: StrPath | None = None
    """A table of where the wells are."""
    survey: Paths | None = None
    """One table of deviation surveys, or several."""
    elevations: StrPath | None = None
    """A table of reference elevations, such as the kelly bushing's."""
    plugs: Paths | None = None
    """One table of measurements on core plugs, or several."""
    parameters: StrPath | None = None
    """A table of parameters by well, zone and facies, which formulas and cut-offs read by name."""
    add: str | Sequence[str] = ()
    """Which of tops, core and plugs are added to a well's own even where that overwrites some."""
    replace: str | Sequence[str] = ()
    """Which of tops, core and plugs take the place of all a well's own, such as `"tops,core"`."""
    columns: str | Mapping[str, str | int] = ""
    """The columns of those tables, such as `"zone=Unit,top=Pick"`. `tops.top` is the top in `tops` alone."""
    level: str = ""
    """Which level of the tops to use, such as "formation". Otherwise each depth has its finest unit."""
    tops_unit: str = ""
    """The unit of the tops, m or ft, in place of what their table says."""
    tops_reference: str = ""
    """How the tops are measured, in place of what their table says: MD, TVD, TVDSS or elevation."""
    crossing: str = ""
    """Where a hole meets a vertical depth more than once, whether the "first" or the "last" is meant."""
    core_set: str = ""
    """Which set of intervals to read, from a table of core that holds several."""
    label: str | None = None
    """The curve that holds core facies."""
    core_shifts: StrPath | None = None
    """A table of shifts by cored interval."""
    match_core: bool = False
    """Whether to shift each cored interval for which the logs make that sure."""
    define: Sequence[str | Formula] = ()
    """Formulas, such as `"VSH = (GR - 20) / 100"`."""
    role: Wanted = ()
    """Curves to play a role, or to go by one name: `"GR=GAMMA"`, a list of such texts, or a dictionary."""
    splice: Sequence[str] = ()
    """The order of a log's runs, or where each hands over, such as `"GR=GR,GR:2 at=2850 well=STUART"`."""
    edit: Sequence[str] = ()
    """Log edits, such as `"GR shift=1.5 well=STUART"`."""
    washout: float | None = None
    """Leave out samples where the caliper is over gauge by more than so many inches."""
    density_correction: float | None = None
    """Leave out samples where DRHO, either way, is over so many g/cm3."""
    bit_sizes: str = ""
    """In inches, such as `"12.25; 8.5 from 1575"`."""
    no_screening: bool = False
    """Whether casing and flat-lined logs are taken as rock."""
    depth_unit: str = ""
    """The unit of depth, m or ft, in files of logs that state none."""
    encoding: str = ""
    """The encoding of text files, such as cp1251 or gbk. Otherwise it is detected."""
    channels: str | Sequence[str] = ()
    """What to read from DLIS and LIS files: each a FRAME, a CHANNEL or FRAME/CHANNEL. Otherwise all."""

    def __post_init__(self) -> None:
        added, replaced = split_list(self.add), split_list(self.replace)
        addable = [kind.name for kind in all_kinds() if isinstance(kind, AddableKind)]
        for kind in *added, *replaced:
            if kind not in addable:
                raise LithoscopeError(f"Cannot add or replace {kind}. Choose from {', '.join(addable)}.")
            if kind in added and kind in replaced:
                raise LithoscopeError(f"Cannot both add and replace {kind}. Choose one.")

    @classmethod
    def take_from(cls, keywords: dict[str, Any]) -> Self:
        """From those of the keywords that are its own, which it removes."""
        names = [each.name for each in fields(cls) if each.name in keywords]
        return cls(**{name: keywords.pop(name) for name in names})

    @property
    def tables(self) -> dict[tuple[str, int], Path]:
        """Those that were given, by their kind and their place in the order in which they are applied."""
        given = {name: paths for name in KINDS if (paths := getattr(self, name, None)) is not None}
        kinds = [kind for kind in kinds_as_applied() if kind.name in given]
        names = [name for kind in kinds for name in (kind.name, *kind.overruled_by) if name in given]
        tables = [(name, path) for name in names for path in flatten_paths([given[name]])]
        return {(kind, place): path for place, (kind, path) in enumerate(tables)}

    @cached_property
    def reading(self) -> ReadingOptions:
        """What these options say to the readers of logs."""
        columns = tuple(columns_chosen(self.columns, "logs").items())
        return ReadingOptions(self.depth_unit, self.encoding, split_list(self.channels), columns)

    def choices_for(self, kind: str) -> TableChoices:
        """What these options say of a kind of table."""
        existing = (
            "replace" if kind in split_list(self.replace) else "add" if kind in split_list(self.add) else ""
        )
        own = {choice: getattr(self, keyword) for choice, keyword in table_kind(kind).keywords.items()}
        return TableChoices(
            columns_chosen(self.columns, kind),
            crossing=self.crossing,
            encoding=self.encoding,
            existing=existing,
            supersedes_logs=True,  # the window asks instead
            **own,
        )


class OpeningKeywordsButTops(TypedDict, total=False):
    """The fields of `Opening` as keywords, so that editors complete and check them."""

    zones: StrPath | None
    core: Paths | None
    locations: StrPath | None
    survey: Paths | None
    elevations: StrPath | None
    plugs: Paths | None
    parameters: StrPath | None
    add: str | Sequence[str]
    replace: str | Sequence[str]
    columns: str | Mapping[str, str | int]
    level: str
    tops_unit: str
    tops_reference: str
    crossing: str
    core_set: str
    label: str | None
    core_shifts: StrPath | None
    match_core: bool
    define: Sequence[str | Formula]
    role: Wanted
    splice: Sequence[str]
    edit: Sequence[str]
    washout: float | None
    density_correction: float | None
    bit_sizes: str
    no_screening: bool
    depth_unit: str
    encoding: str
    channels: str | Sequence[str]


class OpeningKeywords(OpeningKeywordsButTops, total=False):
    tops: Paths | None


def open_wells(*paths: Paths, **options: Unpack[OpeningKeywords]) -> list[Well]:
    """Wells from log files, folders, tables of logs and projects, given one by one or in a list.

    The options are those of `Opening`, such as `tops="tops.csv"` or `label="FACIES"`. What a reader repaired
    is in each well's `notes`, and remarks on the tables come as warnings.
    """
    return open_field(paths, Opening(**options))


def open_field(paths: Iterable[Paths], opening: Opening, problems: list[str] | None = None) -> list[Well]:
    """Given a list of `problems`, a file that cannot be read goes in it and stops no other."""
    files = find_files(flatten_paths(paths))
    saved = list(read_each([path for path in files if is_project(path)], problems, opening))
    read = list(read_each([path for path in files if not is_project(path)], problems, opening))
    wells = list(({well.key: well for well in [*saved, *merge_wells(saved, read)]}).values())
    for (kind, _), path in opening.tables.items():
        wells = with_table(wells, path, kind, opening.choices_for(kind))
    return _prepare_after_tables(wells, opening)


def open_model(path: Path) -> Model:
    return check_gives_facies(_open_any_model(path, of_curve=False))


def open_curve_model(path: Path) -> CurveModel:
    return check_gives_curve(_open_any_model(path, of_curve=True))


def _open_any_model(path: Path, of_curve: bool) -> AnyModel:
    """The model in a model file, or that of a project's run in use."""
    return open_project_file(path).model_in_use(of_curve) if is_project(path) else load_model(path)


def find_project(paths: Iterable[Path]) -> "Project | None":
    """The first project among the paths, whose scheme and saved choices a command starts from."""
    return next((open_project_file(path) for path in paths if is_project(path)), None)


def open_project_file(path: Path) -> "Project":
    """A command may ask one file for its model, its wells and its choices. It is loaded only once."""
    from lithoscope.engine.storage.project_file import read_revision  # a batch never needs projects

    return _load_revision(path, path.resolve(), read_revision(path))


@lru_cache(maxsize=1)
def _load_revision(path: Path, real_path: Path, revision: str | None) -> "Project":
    """The last two arguments tell the cache when the path has come to mean another file, or another save."""
    from lithoscope.engine.storage.project_file import load_project

    return load_project(path)


def flatten_paths(paths: Iterable[Paths]) -> list[Path]:
    groups = ([each] if isinstance(each, str | PathLike) else each for each in paths)
    return [Path(path) for group in groups for path in group]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def read_file(path: Path, opening: Opening) -> list[Well]:
    """The wells in one file, before any merging or table."""
    if is_project(path):
        return list(open_project_file(path).wells.values())
    return [prepare_logs(well) for well in read_wells(path, opening.reading)]


def read_each(
    paths: Iterable[StrPath], problems: list[str] | None = None, opening: Opening | None = None
) -> Iterator[Well]:
    for path in steps(find_files(paths), lambda path: f"Reading {path.name}"):
        try:
            yield from read_file(path, opening or Opening())
        except LithoscopeError as error:
            if problems is None:
                raise
            problems.append(str(error))


def with_table(
    wells: Sequence[Well], path: StrPath, kind: str, choices: TableChoices | None = None
) -> list[Well]:
    """All the wells, with a table applied. Its kind is one that has a preview."""
    preview = preview_table(path, kind, wells, choices)
    changed = {well.key: well for well in preview.apply()}
    for note in preview.notes:
        warnings.warn(f"{Path(path).name}: {note}", LithoscopeWarning, stacklevel=3)
    table, applied = str(Path(path).resolve()), (changed.get(well.key, well) for well in wells)
    return [well if table in well.tables else replace(well, tables=(*well.tables, table)) for well in applied]


@dataclass(frozen=True)
class SharedTables:
    """An opening's tables, for wells that come one at a time. Each process reads them once."""

    opening: Opening
    choices: tuple[TableChoices, ...]
    """For each of the opening's tables, with every column settled."""
    alone: bool
    """Whether there is only one well, which a table then need not name."""
    batch: uuid.UUID = field(default_factory=uuid.uuid4)
    """Tells this reading from an earlier batch's, as the files may have changed between them."""

    @classmethod
    def check(cls, opening: Opening, first_wells: Sequence[Well], alone: bool) -> Self:
        """Work out the columns with the help of a few wells, and refuse a table that is unusable."""
        previews, settled = [], []
        for (kind, _), path in opening.tables.items():
            preview = preview_table(path, kind, first_wells, opening.choices_for(kind))
            preview.apply_to([], alone=False)  # which also indexes its rows, once for all forked workers
            previews.append(preview)
            settled.append(replace(opening.choices_for(kind), columns=preview.columns))
        tables = cls(opening, tuple(settled), alone)
        _PREVIEWS.clear()
        _PREVIEWS[tables.batch] = previews
        return tables

    def complete(self, wells: list[Well]) -> tuple[list[Well], list[str]]:
        """The wells with their rows of each table, and what was amiss in those rows."""
        doubts = []
        for preview in self._previews():
            wells = preview.apply_to(wells, self.alone)
            doubts += [f"its {preview.kind.name}: {note.rstrip('.')}" for note in preview.doubts]
        return _prepare_after_tables(wells, self.opening, self.alone), doubts

    def warn_of_unused_rows(self, met: Collection[Key]) -> None:
        """Once the batch has met all its wells and their zones."""
        for preview in self._previews():
            for note in preview.kind.batch_notes(preview.table, met):
                warnings.warn(f"{preview.table.path.name}: {note}", LithoscopeWarning, stacklevel=3)

    def _previews(self) -> list[TablePreview]:
        if self.batch not in _PREVIEWS:
            tables = zip(self.opening.tables.items(), self.choices, strict=True)
            previews = [preview_table(path, kind, [], choices) for ((kind, _), path), choices in tables]
            _PREVIEWS.clear()
            _PREVIEWS[self.batch] = previews
        return _PREVIEWS[self.batch]


_PREVIEWS: dict[uuid.UUID, list[TablePreview]] = {}


def _prepare_after_tables(wells: list[Well], opening: Opening, are_all: bool = True) -> list[Well]:
    """What follows the tables, whether the wells come together or one at a time."""
    if opening.label:
        wells = _take_core_from(wells, opening.label)
    wells = apply_aliases(wells, parse_aliases(opening.role), are_all)
    wells = apply_splice_texts(wells, opening.splice, are_all)
    wells = apply_edit_texts(wells, opening.edit, are_all)
    rules = {name: getattr(opening, name) for name in ("washout", "density_correction", "bit_sizes")}
    rules = {name: rule for name, rule in rules.items() if rule not in (None, "")}
    if opening.no_screening:
        rules["screen"] = False
    if rules:
        wells = [leave_out(well, **rules) for well in wells]
    if opening.core_shifts:
        wells = read_core_shifts(Path(opening.core_shifts), wells, are_all)
    if opening.match_core:
        from lithoscope.engine.logs.depth_matching import match_core

        wells = [match_core(well) for well in wells]
    if opening.define:
        wells = with_formulas(wells, parse_formulas(opening.define), are_all)
    return wells


def _take_core_from(wells: Sequence[Well], curve: str) -> list[Well]:
    labelled, absences = [], []
    for well in wells:
        try:
            labelled.append(with_core_curve(well, curve))
        except MissingCurve as error:
            labelled.append(replace(well, notes=(*well.notes, f"It has no {curve}.")))
            absences.append(error)
    if absences and len(absences) == len(wells):
        raise absences[0]
    return labelled
