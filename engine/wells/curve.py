"""A curve, and the samples that hold its values."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask

Kind = Literal["continuous", "discrete", "text"]
Origin = Literal["file", "formula", "model"]

_MOST_CODES = 100


class Heading(NamedTuple):
    """A curve's header line, as the file spells it, and where its values came from."""

    mnemonic: str
    unit: str = ""
    description: str = ""
    legend: str = ""
    """For facies that Lithoscope exported: the ~Parameter lines that give their scheme and model."""
    origin: Origin = "file"
    lineage: tuple[str, ...] = ()
    """For a curve that Lithoscope made: all that it was made from, as `lineage_of` gives it."""


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """Read-only values on one depth axis. Depth never decreases, but it may repeat or be irregular."""

    depth: Floats
    columns: Mapping[str, np.ndarray]
    """By curve name, without depth. Numbers are float64 with NaN for missing; text is `str_` with ""."""
    header: str = ""
    """The source LAS apart from its log data, so that an export can keep every item and comment."""
    rows: bytes = field(default=b"", init=False)
    """The source's data lines in depth order. Changed samples lose them, so no old value is exported."""

    def __post_init__(self) -> None:
        for values in self.depth, *self.columns.values():
            values.flags.writeable = False

    def with_source_text(self, header: str, rows: bytes) -> Self:
        """The same samples, with the text that they were read from."""
        samples = replace(self, header=header)
        object.__setattr__(samples, "rows", rows)
        return samples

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

    def __repr__(self) -> str:
        return f"<Samples: {self.count} rows of {len(self.columns)} curves>"


class SampleSource(Protocol):
    """Samples in memory, or kept on disk until they are needed."""

    @property
    def count(self) -> int: ...
    @property
    def digest(self) -> str: ...
    def load(self) -> Samples: ...


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """One curve exactly as it was delivered, on its own depths. Its values load when first asked for."""

    name: str
    """Unique in its well: the mnemonic, or GR:2 for a second GR."""
    heading: Heading
    data: SampleSource

    @property
    def mnemonic(self) -> str:
        return self.heading.mnemonic

    @property
    def unit(self) -> str:
        return self.heading.unit

    @property
    def description(self) -> str:
        return self.heading.description

    @property
    def origin(self) -> Origin:
        """Facies that Lithoscope exported come from a model, though they were read from a file."""
        return "model" if self.heading.legend else self.heading.origin

    @property
    def depth(self) -> Floats:
        return self.data.load().depth

    @property
    def values(self) -> np.ndarray:
        return self.data.load().columns[self.name]

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.values)

    def __repr__(self) -> str:
        return f"<Curve {self.name} ({self.unit or 'no unit'}): {self.data.count} rows>"


def kind_of(values: np.ndarray) -> Kind:
    """A curve is discrete if it holds only a few whole numbers, as codes and flags do."""
    if values.dtype.kind != "f":
        return "text"
    numbers = values[~np.isnan(values)]
    if not len(numbers) or (numbers % 1).any() or len(np.unique(numbers)) > _MOST_CODES:
        return "continuous"
    return "discrete"


def has_value(values: np.ndarray) -> Mask:
    return ~np.isnan(values) if values.dtype.kind == "f" else values != ""
