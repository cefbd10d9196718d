"""What predicting a curve asks of a fit. It leaves out scikit-learn, which is slow to load."""

from typing import NamedTuple, Protocol

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.fitted import WellLogs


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
