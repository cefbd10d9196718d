"""The default method's fit: boosted trees, a small forest, and regressions matched to the well."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, blocks
from lithoscope.engine.methods.fitted import Estimate, WellLogs
from lithoscope.engine.methods.numerics.trees import Trees
from lithoscope.engine.methods.numerics.windows import Windows
from lithoscope.engine.methods.regressors.forest import Forest
from lithoscope.engine.methods.regressors.moments import Scaling
from lithoscope.engine.methods.regressors.rock_types import RockTypes
from lithoscope.engine.wells.depths import stretch_numbers

_HALF_WINDOWS_M = (0.75, 10.0, 50.0)
_DISAGREEMENT_WEIGHT = 22.0  # the three parts share most of their error, so a little disagreement means much
_MOST_SPREAD = 1.2  # of the target's own, which is what knowing no log at all would give
_AT_ONCE = 1 << 16


def features_in_context(logs: WellLogs) -> Floats:
    """The logs, and then their running means over a bed, a sequence and a formation."""
    values = logs.values.T
    windows = Windows(logs.depth, stretch_numbers(logs.depth))
    X = np.empty((1 + len(_HALF_WINDOWS_M), *values.shape), np.float32)
    X[0] = values
    X[1:] = windows.means(values, *((-half, half) for half in _HALF_WINDOWS_M))
    X[1:, np.isnan(values)] = np.nan
    return X.reshape(-1, len(logs.depth)).T


class Columns(NamedTuple):
    """What the trees read besides the features: the sum and difference of pairs of logs, and a trend."""

    pairs: Ints
    """(2, pairs). A tree can then follow a separation, as of neutron and density, in one step."""
    trend: Floats
    """A linear regression's coefficients, and its intercept."""

    def trend_of(self, filled: Floats) -> Floats:
        return filled[:, : len(self.trend) - 1] @ self.trend[:-1] + self.trend[-1]

    def for_trees(self, scaled: Floats, filled: Floats) -> Floats:
        first, second = scaled[:, self.pairs[0]], scaled[:, self.pairs[1]]
        return np.column_stack([scaled, first + second, first - second, self.trend_of(filled)])

    def for_forest(self, scaled: Floats, filled: Floats) -> Floats:
        is_missing = np.isnan(scaled[:, : len(self.trend) - 1])
        return np.column_stack([filled, is_missing, self.trend_of(filled)])


@dataclass(frozen=True, eq=False)
class Blend:
    scaling: Scaling
    target_mean: float
    target_spread: float
    columns: Columns
    trees: Trees
    forest: Forest
    rock_types: RockTypes
    trend_share: float
    """How much of the linear trend the trees and the forest start from."""
    votes: Floats
    """The shares of the trees, the forest and the rock types."""

    def features(self, logs: WellLogs) -> Floats:
        return features_in_context(logs)

    def estimate(self, X: Floats, is_one_well: bool = True) -> Estimate:
        if is_one_well:
            sums = self.rock_types.match(self._prepare(X[:: len(X) // 2000 + 1])[1])
        else:
            sums = self.rock_types.sums.sum(axis=0)
        parts = [self._estimate_part(X[block], sums) for block in blocks(len(X), _AT_ONCE)]
        values, spread = np.concatenate(parts, axis=1)
        return Estimate(self.target_mean + self.target_spread * values, self.target_spread * spread)

    def _prepare(self, X: Floats) -> tuple[Floats, Floats]:
        scaled = self.scaling.scale(X).astype(np.float32)
        return scaled, self.scaling.fill(scaled)

    def _estimate_part(self, X: Floats, sums: Floats) -> Estimate:
        scaled, filled = self._prepare(X)
        opinions = np.empty((3, len(X)))
        for block in blocks(len(X)):
            opinions[0, block] = self.trees.totals(self.columns.for_trees(scaled[block], filled[block]))[:, 0]
            opinions[1, block] = self.forest.predict(self.columns.for_forest(scaled[block], filled[block]))
        opinions[:2] += self.trend_share * self.columns.trend_of(filled)
        opinions[2], local_spread = self.rock_types.estimate(
            scaled[:, : len(self.scaling.gain)], filled, sums
        )
        values = self.votes @ opinions
        disagreement = self.votes @ (opinions - values) ** 2
        return Estimate(
            values, np.sqrt(local_spread**2 + _DISAGREEMENT_WEIGHT * disagreement).clip(max=_MOST_SPREAD)
        )
