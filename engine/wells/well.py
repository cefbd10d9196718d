"""A well. It never changes: `dataclasses.replace` makes a new one, so undo and worker threads are safe."""

import hashlib
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.intervals import Intervals


class Curve(NamedTuple):
    """A curve's header line, as the file spells it."""

    mnemonic: str
    unit: str = ""
    description: str = ""
    legend: str = ""
    """For facies that Lithoscope exported: the ~Parameter lines that give their scheme and model."""


@dataclass(frozen=True, eq=False)
class Samples:
    """The bulk of a well, exactly as read. Depth never decreases, but it may repeat or be irregular."""

    depth: Floats
    columns: Mapping[str, np.ndarray]
    """By curve name, without depth. Numbers are float64 with NaN for missing; text is `str_` with ""."""
    header: str = ""
    """The source LAS apart from its log data, so that an export can keep every item and comment."""
    rows: bytes = b""
    """The source's data lines in depth order, if an export can reuse them as they are."""

    def load(self) -> Self:
        return self

    @property
    def count(self) -> int:
        return len(self.depth)

    @cached_property
    def digest(self) -> str:
        found = hashlib.sha1(self.depth.tobytes(), usedforsecurity=False)
        for name, values in self.columns.items():
            found.update(name.encode() + values.tobytes())
        return found.hexdigest()


class SampleSource(Protocol):
    """Samples in memory, or put away until they are needed."""

    @property
    def count(self) -> int: ...
    @property
    def digest(self) -> str: ...
    def load(self) -> Samples: ...


class Assignment(NamedTuple):
    """The curve that plays a role, and how to read it."""

    curve: str
    unit: str
    """The unit that the values are really in, which the header may contradict."""
    matrix: str = ""
    """For porosities: limestone, sandstone or dolomite."""
    by_user: bool = False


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


@dataclass(frozen=True)
class Normalisation:
    """Brings an input's low and high percentiles to those of a reference well."""

    input: str
    reference: str
    targets: tuple[tuple[str, float, float], ...]
    """Zone, low and high in the reference. The zone "" is the whole log."""


@dataclass(frozen=True, eq=False)
class Well:
    """Depths of tops, core, edits and exclusions are in the well's own depth unit."""

    name: str
    depth_unit: str
    """A key of `depths.METRES`."""
    index: Curve
    """The depth curve."""
    curves: Mapping[str, Curve]
    """By a name that is unique in the well: the mnemonic, then GR:2 for a second GR."""
    data: SampleSource
    uwi: str = ""
    roles: Mapping[str, Assignment] = field(default_factory=dict)
    tops: tuple[Top, ...] = ()
    """In depth order."""
    environments: Mapping[str, bool] = field(default_factory=dict)
    """Whether each zone, by its `name_key`, is marine."""
    core: Intervals = field(default_factory=Intervals)
    core_shift: float = 0.0
    """Added to core depths to give log depths."""
    core_curve: str = ""
    """The curve that the core was taken from, which is then never an input."""
    edits: Intervals = field(default_factory=Intervals)
    """Facies painted by the interpreter, labelled with their names."""
    exclusions: Exclusions = Exclusions()
    normalisations: tuple[Normalisation, ...] = ()
    location: Location | None = None
    sources: tuple[str, ...] = ()
    """Absolute paths of the files that it was read from."""
    notes: tuple[str, ...] = ()
    """What the reader repaired or assumed."""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Tells apart wells that share a name."""

    @property
    def samples(self) -> Samples:
        return self.data.load()

    @property
    def depth(self) -> Floats:
        return self.samples.depth

    @property
    def metres(self) -> float:
        """Metres in one unit of this well's depth."""
        return METRES[self.depth_unit]

    @property
    def shifted_core(self) -> Intervals:
        """The core at log depth."""
        return self.core.shift_by(self.core_shift)

    def __repr__(self) -> str:
        return f"<Well {self.name}: {self.data.count} rows of {', '.join(self.curves)}>"


def curve_named(well: Well, text: str) -> str:
    """The name of the curve that a user means, in any letter case."""
    matches = [name for name in well.curves if name.casefold() == text.strip().casefold()]
    if not matches:
        raise MissingCurve(f"{well.name} has no curve called {text}. Choose from {', '.join(well.curves)}.")
    return text if text in matches else matches[0]
