"""A well. It never changes: each step makes a new one, so undo and worker threads are safe."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, true_runs
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.curve import Curve, Heading, Samples
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.final_facies import FaciesInUse
from lithoscope.engine.wells.log_sets import LogSet, LogSets, Parameter, find_parameter, unique_names
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.settings import FieldSettings, Formula
from lithoscope.engine.wells.survey import Survey

if TYPE_CHECKING:
    from lasio import LASFile
    from pandas import DataFrame


class Assignment(NamedTuple):
    """The curve that plays a role, and how to read it."""

    curve: str
    unit: str
    """The unit that the values are really in, which the header may contradict."""
    matrix: str = ""
    """For porosities: limestone, sandstone or dolomite."""
    by_user: bool = False


class LoggingRun(NamedTuple):
    """One curve of a splice. For a role, it says how the curve is read."""

    curve: str
    unit: str = ""
    matrix: str = ""


class Splice(NamedTuple):
    """Curves that together make one log. At each depth, the first that has a value is used."""

    runs: tuple[LoggingRun, ...]
    depths: tuple[float, ...] = ()
    """If given, where each run hands over to the next. The others still fill what a run lacks."""
    by_user: bool = False


class LogEdit(NamedTuple):
    """One stored step. It acts from `top` down to `base`, in the well's depth unit."""

    log: str
    """A role, or `curve:` and a curve's name."""
    kind: str
    """shift, despike, blank or gain."""
    top: float = -inf
    base: float = inf
    shift: float = 0.0
    """Added to depth."""
    gain: float = 1.0
    offset: float = 0.0
    """In the role's fixed unit, or else in the curve's own."""
    window: float = 0.0
    """The length of log against whose median a spike is judged."""


class Alias(NamedTuple):
    """One name for a log that wells call by several mnemonics. If the name is a role, they play it."""

    name: str
    curves: tuple[str, ...]
    """In order of preference."""
    unit: str = ""
    matrix: str = ""


class Top(NamedTuple):
    """The top of a zone. One named BASE or TD only ends the zone above."""

    name: str
    depth: float


class Location(NamedTuple):
    x: float
    y: float
    geographic: bool = False
    """Whether x and y are longitude and latitude in degrees."""


@dataclass(frozen=True)
class Exclusions:
    """Samples that are neither trained on, scored nor classified."""

    zones: tuple[str, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    washout: float | None = None
    """The most, in inches, by which the caliper may exceed the bit size."""
    density_correction: float | None = None
    """The largest absolute DRHO, in g/cm3."""
    bit_sizes: tuple[tuple[float, float], ...] = ()
    """The top and the bit size, in inches, of each hole section that the user has typed."""
    screen: bool = True
    """Whether casing is left out, and a flat-lined log counts as missing."""


@dataclass(frozen=True, eq=False, repr=False)
class Well:
    """One borehole: its logs, tops and core. Every depth is measured depth, in the well's own unit."""

    name: str
    depth_unit: str
    """A key of `depths.METRES`."""
    log_sets: LogSets
    uwi: str = ""
    depth_unit_guessed: bool = False
    """Whether its table of logs stated no depth unit. A guess is never exported as fact."""
    roles: Mapping[str, Assignment] = field(default_factory=dict)
    splices: Mapping[str, Splice] = field(default_factory=dict)
    """By role, or by `curve:NAME`: the runs of each log that has several."""
    log_edits: tuple[LogEdit, ...] = ()
    aliases: tuple[Alias, ...] = ()
    tops: tuple[Top, ...] = ()
    """In depth order."""
    tops_unit_assumed: bool = False
    """Whether the table of tops stated no depth unit, and nothing ruled out feet or metres."""
    tops_faults: tuple[str, ...] = ()
    """What was wrong with the well's rows in the table of tops, until the tops are next changed."""
    levels: Mapping[str, tuple[Top, ...]] = field(default_factory=dict)
    """Where the tops came in levels, such as groups and formations: those of each level, coarsest first."""
    level: str = ""
    """Which of `levels` is in use as `tops`."""
    core: Core = field(default_factory=Core)
    paint: tuple[Paint, ...] = ()
    exclusions: Exclusions = Exclusions()
    settings: FieldSettings = field(default_factory=FieldSettings)
    """Those of its project or, outside one, those that it was opened with or has been given."""
    facies_in_use: FaciesInUse | None = field(default=None, metadata={"stored": False})
    """What its formulas read as facies. A project keeps it to the result of the run in use."""
    location: Location | None = None
    survey: Survey | None = None
    elevation: float | None = None
    """The height above sea level of the point from which depth is measured, such as the kelly bushing."""
    sources: tuple[str, ...] = ()
    """Absolute paths of the files that it was read from."""
    tables: tuple[str, ...] = ()
    """Absolute paths of the tables that it was opened with, such as its tops."""
    notes: tuple[str, ...] = ()
    """What the reader repaired or assumed."""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Tells apart wells that share a name."""

    @classmethod
    def from_log_set(cls, name: str, depth_unit: str, log_set: LogSet, **rest: Any) -> Self:
        return cls(name, depth_unit, LogSets((log_set,), METRES[depth_unit]), **rest)

    @staticmethod
    def from_dataframe(
        frame: "DataFrame",
        name: str = "",
        depth_unit: str = "",
        *,
        depth: str = "",
        units: Mapping[str, str] | None = None,
        label: str = "",
        tops: Mapping[str, float] | None = None,
    ) -> "Well":
        """A well whose curves are the columns, with their roles recognised.

        Measured depth is the index, or a column called so, or the column that `depth` names. `units` gives
        the curves' units, `label` the column of core facies, and `tops` the depth of each zone. A frame
        from `to_dataframe` brings its own name and units.
        """
        from lithoscope.engine.formats import notebooks

        return notebooks.well_from_dataframe(frame, name, depth_unit, depth, units or {}, label, tops or {})

    @staticmethod
    def from_lasio(las: "LASFile", name: str = "", depth_unit: str = "") -> "Well":
        """The well in a `lasio.LASFile`. `name` and `depth_unit` take the place of what its header says."""
        from lithoscope.engine.formats import notebooks

        return notebooks.well_from_lasio(las, name, depth_unit)

    def to_dataframe(self, inputs: Sequence[str] = ()) -> "DataFrame":
        """A copy of the curves as they were read, by depth; or of the `inputs`: roles, formulas and Zone."""
        from lithoscope.engine.formats import notebooks

        return notebooks.well_to_dataframe(self, inputs)

    def to_lasio(self) -> "LASFile":
        """The well as a `lasio.LASFile`, with its header, curves and formulas."""
        from lithoscope.engine.formats import notebooks

        return notebooks.well_to_lasio(self)

    def with_log_sets(self, log_sets: Iterable[LogSet]) -> Self:
        """With these log sets in place of its own. No two of their curves may share a name."""
        return replace(self, log_sets=LogSets(tuple(log_sets), self.metres))

    def add_log_set(self, log_set: LogSet) -> Self:
        """With one more log set, whose curves are numbered if their names are taken."""
        renamed = log_set.with_names(unique_names(log_set.headings, self.headings))
        return self.with_log_sets([*self.log_sets, renamed])

    def with_settings(self, **parts: Any) -> Self:
        """With these fields of `FieldSettings` in place of its own."""
        return replace(self, settings=replace(self.settings, **parts))

    def with_samples(self, samples: Samples, headings: Mapping[str, Heading] | None = None) -> Self:
        """With one log set of these samples, in place of all its own."""
        known = headings or self.headings
        headings = {name: known.get(name, Heading(name)) for name in samples.columns}
        return self.with_log_sets([replace(self.log_sets[0], headings=headings, data=samples)])

    @property
    def curves(self) -> dict[str, Curve]:
        """Every curve as it was delivered, by name."""
        return {name: curve for log_set in self.log_sets for name, curve in log_set.curves.items()}

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.settings.formulas

    @property
    def headings(self) -> Mapping[str, Heading]:
        """Every curve's header line, by name. It loads no samples."""
        return self.log_sets.headings

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The header items of all its log sets. It loads no samples."""
        return tuple(each for log_set in self.log_sets for each in log_set.parameters)

    def parameter(self, *mnemonics: str) -> Parameter:
        """The first of these header items that it has, such as "FLD"; else an empty one."""
        return find_parameter(self.parameters, *map(str.upper, mnemonics))

    @property
    def index(self) -> Heading:
        """The header line of the depth curve."""
        return self.log_sets[0].index

    @property
    def samples(self) -> Samples:
        """Every curve on the well's one depth axis."""
        return self.log_sets.load()

    @property
    def depth(self) -> Floats:
        """The axis that models, tracks and exports use. It spans all the log sets."""
        return self.samples.depth

    def values(self, curve: str) -> np.ndarray:
        """A curve's read-only values at each of `depth`, in the file's own unit."""
        return self.samples.columns[curve]

    @property
    def files_read(self) -> tuple[str, ...]:
        """Its sources and tables, which nothing may overwrite."""
        return *self.sources, *self.tables

    @property
    def row_count(self) -> int:
        return self.log_sets.count

    @property
    def digest(self) -> str:
        """The same for wells whose samples are the same."""
        return self.log_sets.digest

    @property
    def metres(self) -> float:
        """Metres in one unit of this well's depth."""
        return METRES[self.depth_unit]

    def __repr__(self) -> str:
        return f"<Well {self.name}: {self.row_count} rows of {list_first_few(list(self.headings))}>"


def curve_named(well: Well, text: str) -> str:
    """The name of the curve that a user means, in any letter case."""
    matches = [name for name in well.headings if name.casefold() == text.strip().casefold()]
    if not matches:
        raise MissingCurve(f"{well.name} has no curve called {text}. Choose from {', '.join(well.headings)}.")
    return text if text in matches else matches[0]


def describe_depths(well: Well, mask: Mask) -> str:
    """The first few depth ranges in which a mask of the well's samples is true."""
    spans = zip(*true_runs(mask), strict=True)
    texts = [f"{well.depth[start]:.0f} to {well.depth[stop - 1]:.0f}" for start, stop in spans]
    others = f" and in {len(texts) - 3:,} more places" if len(texts) > 4 else ""
    return f"{', '.join(texts[:3] if others else texts)} {well.depth_unit}{others}"
