"""What predicting asks of a fit. It leaves out scikit-learn, which takes most of a second to load."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.wells.well import Location

CONTEXT_M = 800.0
"""How much log, above a sample and below it, is enough for a fit to read that sample in its context."""

BesideLogs = Literal["zone", "tvdss", "location"]
"""The fields of `WellLogs` that only some fits read."""


class WellLogs(NamedTuple):
    """One well as a classifier may see it, which is without its core. Lengths are in metres."""

    depth: Floats
    names: tuple[str, ...]
    values: Floats
    """One column per name; NaN where missing, left out, or outside the model's zones."""
    zone_top: Floats
    zone_base: Floats
    zone: Ints | None = None
    """Each sample's place among the model's zones, or -1. None if the well or the model has no zones."""
    tvdss: Floats | None = None
    location: Location | None = None
    inside: Mask | None = None
    """Which samples lie where the model's core did. The others only lend context. None if all of them do."""

    def at(self, rows: Ints | slice) -> Self:
        """The same well, with only those samples."""
        arrays = {name: value for name, value in self._asdict().items() if isinstance(value, np.ndarray)}
        return self._replace(**{name: value[rows] for name, value in arrays.items()})  # type: ignore[arg-type]

    def keep_inside(self) -> Self:
        """The same well, without the samples that lie outside the cored interval."""
        return self if self.inside is None or self.inside.all() else self.at(np.flatnonzero(self.inside))


class CoredWell(NamedTuple):
    """A training well. Labels are classes, -1 where there is none."""

    logs: WellLogs
    labels: Ints


class Fitted:
    """A fitted `Classifier`, or what its `for_storage` gives. The defaults suit a fit of the logs alone."""

    if TYPE_CHECKING:  # a real property would stop a fit from keeping its classes as an attribute

        @property
        def classes_(self) -> np.ndarray: ...

    def feature_blocks(self, logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
        """X for every sample of a well, a block of rows at a time."""
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Floats:
        raise NotImplementedError

    def refine(self, probabilities: Floats, logs: WellLogs) -> Floats:
        """A well's probabilities, given their neighbours in depth. Rows of NaN are unclassified."""
        return probabilities

    def reads_beside_logs(self) -> set[BesideLogs]:
        """What else of a well can change its facies."""
        return set()

    def measure_agreement(self, X: Floats, classes: Ints) -> float | None:
        """How often its readings agree with each other and with those classes. None if it has only one."""
        return None

    def has_core_summary(self) -> bool:
        """Whether it holds the cored wells' facies or logs by depth."""
        return False

    def without_core_summary(self) -> Self:
        return self

    def known_settings(self) -> dict[str, Any]:
        """The settings that it was fitted with, as far as it can tell. The recipe gives the others."""
        return {}


class Trial(NamedTuple):
    """A training well that was held out, and the fit that was made without it."""

    fit: Fitted
    logs: WellLogs
    features: Floats
    """Of the whole well."""
    labels: Ints
    """-1 for the samples that are not to be scored."""


class Estimate(NamedTuple):
    values: Floats
    spread: Floats
    """How far off each value may be. Only the ratios matter, as held-out wells set the range's width."""


class FittedRegressor(Protocol):
    """A fit as plain data."""

    def features(self, logs: WellLogs) -> Floats: ...

    def estimate(self, X: Floats) -> Estimate:
        """For rows of `features` that all come from one well."""
        ...
