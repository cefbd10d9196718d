"""How far net may be from its estimate, judged by how it turned out in wells that were held out.

Errors run together down a well and differ from well to well, so no formula for independent samples will do.
A zone's range comes from held-out intervals of like thickness and like net to gross.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.learning.facies.realisations import fit_noise_length
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.depths import sample_bases

COVERAGE = 0.8
_WINDOWS_M = (5.0, 15.0, 40.0, 100.0)
_MOST_OF_A_KIND = 400
_FEWEST_SAMPLES = 6
_FEWEST_WITH_PAY = 8
# How unlike, in log thickness and in the angle of net to gross, a held-out interval may be and still count.
_THICKNESS_REACH = 0.5
_SHARE_REACH = 0.6
_LOG_THICKNESSES = np.linspace(np.log(1.0), np.log(300.0), 9)
_ANGLES = np.linspace(0, np.pi / 2, 17)


class HeldOutWell(NamedTuple):
    logs: WellLogs
    probabilities: Floats
    """From a fit that never saw this well's core; NaN where it is unclassified."""
    labels: Ints


@dataclass(frozen=True, eq=False)
class NetTrials:
    """Zones and depth windows of held-out wells, summed by class, so that any facies can later be net."""

    expected: Floats
    """Interval by class: the summed probability, as metres."""
    actual: Floats
    noise_length: float
    """For realisations: the distance, in metres, over which their draws are alike."""
    predicted: Floats | None = None
    """Interval by class: the metres that were given it. A model saved in format 2 did not keep them."""
    wells: Ints | None = None
    """Which held-out well each interval is from. A model saved in format 2 did not keep that."""

    @classmethod
    def learn(cls, wells: Sequence[HeldOutWell]) -> Self | None:
        by_kind: dict[int, list[Floats]] = {}
        for well in wells:
            for kind, sums in enumerate(_sum_intervals(well)):
                by_kind.setdefault(kind, []).append(sums)
        if not by_kind:
            return None
        kinds = [np.concatenate(parts) for parts in by_kind.values()]
        kept = np.concatenate([sums[:: len(sums) // _MOST_OF_A_KIND + 1] for sums in kinds])
        expected, actual = np.split(kept.astype(np.float32), 2, axis=1)
        return cls(
            expected, actual, fit_noise_length([(w.logs.depth, w.probabilities, w.labels) for w in wells])
        )

    def range_for(self, is_net: Mask) -> "NetRange | None":
        """None if too few held-out intervals have any of those classes."""
        has_pay = self.actual[:, is_net].sum(axis=1) > 0
        if has_pay.sum() < _FEWEST_WITH_PAY:
            return None
        thickness = self.actual[has_pay].sum(axis=1)
        expected, actual = (
            _angle(sums[has_pay][:, is_net].sum(axis=1) / thickness) for sums in (self.expected, self.actual)
        )
        order = np.argsort(actual - expected)
        errors = (actual - expected)[order]
        expected, log_thickness = expected[order], np.log(thickness[order])
        limits = np.empty((len(_LOG_THICKNESSES), len(_ANGLES), 2))
        for row, own_thickness in enumerate(_LOG_THICKNESSES.clip(log_thickness.min(), log_thickness.max())):
            for column, own_angle in enumerate(_ANGLES.clip(expected.min(), expected.max())):
                distance = ((log_thickness - own_thickness) / _THICKNESS_REACH) ** 2
                distance += ((expected - own_angle) / _SHARE_REACH) ** 2
                limits[row, column] = _middle_errors(errors, np.exp(-distance / 2) + 1e-4)
        return NetRange(limits)


@dataclass(frozen=True, eq=False)
class NetRange:
    limits: Floats
    """By thickness and by expected net to gross: the low and the high error, as angles."""

    def ends(self, thickness_m: float, expected_m: float, predicted_m: float) -> tuple[float, float]:
        """The low and high net, in metres, of so much rock whose facies only the model has given.

        `expected_m` is its summed probability of being net, and `predicted_m` what was given a net facies.
        """
        angle = float(_angle(np.asarray(expected_m / thickness_m)))
        row, down = _position(math.log(max(thickness_m, 1e-3)), _LOG_THICKNESSES)
        column, across = _position(angle, _ANGLES)
        weights = (1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across
        errors = np.dot(weights, self.limits[row : row + 2, column : column + 2].reshape(4, 2))
        low, high = (math.sin(min(max(angle + error, 0), math.pi / 2)) ** 2 for error in errors.tolist())
        return min(low * thickness_m, predicted_m), max(high * thickness_m, predicted_m)


def _angle(share: Floats) -> Floats:
    """On this scale a share's errors are of much the same size near 0, in the middle and near 1."""
    return np.arcsin(np.sqrt(np.minimum(np.maximum(share, 0), 1)))


def _position(value: float, grid: Floats) -> tuple[int, float]:
    place = min(max((value - grid[0]) / (grid[1] - grid[0]), 0.0), len(grid) - 1.000001)
    return int(place), float(place % 1)


def _middle_errors(errors: Floats, weights: Floats) -> Floats:
    """The two errors between which COVERAGE of the weight lies. They are in rising order."""
    shares = (np.cumsum(weights) - weights / 2) / weights.sum()
    return np.interp([(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], shares, errors)


def _sum_intervals(well: HeldOutWell) -> Iterator[Floats]:
    """For the zones, then each size of window: each interval's expected and actual metres by class."""
    rows = np.flatnonzero((well.labels >= 0) & ~np.isnan(well.probabilities[:, 0]))
    if not len(rows):
        return
    depth, classes = well.logs.depth, well.probabilities.shape[1]
    metres = np.hstack([well.probabilities[rows], np.eye(classes)[well.labels[rows]]])
    metres *= (sample_bases(depth) - depth)[rows, None]
    below_top = depth[rows] - depth[rows[0]]
    for interval in well.logs.zone_top[rows], *(below_top // window for window in _WINDOWS_M):
        starts, stops = equal_runs(interval)
        usable = (stops - starts >= _FEWEST_SAMPLES) & ~np.isnan(interval[starts])
        yield np.add.reduceat(metres, starts)[usable]
