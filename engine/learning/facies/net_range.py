"""How far net may be from its estimate, judged by how it turned out in wells that were held out.

Errors run together down a well and differ from well to well, so no formula for independent samples will do.
A zone's range comes from held-out intervals that looked like it: of like thickness and like expected net to
gross, and likewise predicted to have net or to be barren. They are never picked by their true net, which the
user does not know.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.learning.facies.decisions import choose_facies
from lithoscope.engine.learning.facies.realisations import fit_noise_length
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.depths import sample_bases

COVERAGE = 0.8
_WINDOWS_M = (5.0, 15.0, 40.0, 100.0, 300.0)
_MOST_OF_A_KIND = 400
_FEWEST_SAMPLES = 6
_FEWEST_TRIALS = 8
_LEAST_NET_M = 1e-6  # less is what rounding leaves of none
# Where a model kept no predictions, an interval with a smaller expected net to gross is taken as barren.
_BARREN_SHARE = 0.05
# How unlike, in log thickness and in the angle of net to gross, a held-out interval may be and still count.
_THICKNESS_REACH = 0.5
_SHARE_REACH = 0.6
_BARREN_SHARE_REACH = 0.1  # barren intervals nearly all lie below an angle of 0.3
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

    @classmethod
    def learn(cls, wells: Sequence[HeldOutWell], costs: Floats | None = None) -> Self | None:
        """`costs` are those by which the model chooses a class, if it does not take the likeliest."""
        by_kind: dict[int, list[Floats]] = {}
        for well in wells:
            for kind, sums in enumerate(_sum_intervals(well, costs)):
                by_kind.setdefault(kind, []).append(sums)
        if not by_kind:
            return None
        kinds = [np.concatenate(parts) for parts in by_kind.values()]
        kept = np.concatenate([sums[:: len(sums) // _MOST_OF_A_KIND + 1] for sums in kinds])
        expected, predicted, actual = np.split(kept.astype(np.float32), 3, axis=1)
        noise_length = fit_noise_length(
            [(well.logs.depth, well.probabilities, well.labels) for well in wells]
        )
        return cls(expected, actual, noise_length, predicted)

    def range_for(self, is_net: Mask) -> "NetRange | None":
        """None if too few held-out intervals have any of those classes."""
        thickness = self.actual.sum(axis=1)
        expected, actual = (sums[:, is_net].sum(axis=1) / thickness for sums in (self.expected, self.actual))
        if np.count_nonzero(actual) < _FEWEST_TRIALS:
            return None
        if self.predicted is None:
            is_barren = expected < _BARREN_SHARE
        else:
            is_barren = self.predicted[:, is_net].sum(axis=1) < _LEAST_NET_M
        trials = _Outcomes(np.log(thickness), _angle(expected), _angle(actual))
        with_net, barren = trials.at(~is_barren), trials.at(is_barren)
        if len(with_net.actual) >= _FEWEST_TRIALS:
            errors = with_net.middle_errors()
        else:
            # The model has hardly ever predicted this net, so nothing shows that it is there when it does.
            errors = trials.middle_errors()
            errors[..., 0] = -np.pi / 2
        return NetRange(errors, barren.high_shares() if len(barren.actual) >= _FEWEST_TRIALS else None)


class _Outcomes(NamedTuple):
    """Held-out intervals, with their expected and actual net to gross as angles."""

    log_thickness: Floats
    expected: Floats
    actual: Floats

    def at(self, rows: Mask) -> "_Outcomes":
        return _Outcomes(self.log_thickness[rows], self.expected[rows], self.actual[rows])

    def middle_errors(self) -> Floats:
        """The two errors between which COVERAGE of like intervals lie."""
        levels = (1 - COVERAGE) / 2, (1 + COVERAGE) / 2
        return self._tabulate_quantiles(self.actual - self.expected, levels, _SHARE_REACH)

    def high_shares(self) -> Floats:
        """The net to gross that COVERAGE of like intervals do not exceed."""
        return self._tabulate_quantiles(np.sin(self.actual) ** 2, (COVERAGE,), _BARREN_SHARE_REACH)

    def _tabulate_quantiles(self, values: Floats, levels: Sequence[float], share_reach: float) -> Floats:
        """By thickness, expected net to gross and level: quantiles, with like intervals weighing most."""
        order = np.argsort(values)
        values = values[order]
        by_thickness = _likeness(self.log_thickness[order], _LOG_THICKNESSES, _THICKNESS_REACH)
        by_share = _likeness(self.expected[order], _ANGLES, share_reach)
        table = np.empty((len(_LOG_THICKNESSES), len(_ANGLES), len(levels)))
        for row, own in enumerate(by_thickness):
            weights = own * by_share + 1e-4
            # The new zone counts as one more interval, which widens a range that rests on few.
            ranks = (weights.cumsum(axis=1) - weights / 2 + 0.5) / (weights.sum(axis=1, keepdims=True) + 1)
            table[row] = [np.interp(levels, each, values) for each in ranks]
        return table


@dataclass(frozen=True, eq=False)
class NetRange:
    errors: Floats
    """By thickness and by expected net to gross: the low and the high error, as angles."""
    barren_highs: Floats | None
    """Likewise, the high net to gross where none is predicted. None if too few trials were predicted so."""

    def ends(self, thickness_m: float, expected_m: float, predicted_m: float) -> tuple[float, float]:
        """The low and high net, in metres, of so much rock whose facies only the model has given.

        `expected_m` is its summed probability of being net, and `predicted_m` what was given a net facies.
        """
        angle = float(_angle(np.asarray(expected_m / thickness_m)))
        if predicted_m < _LEAST_NET_M and self.barren_highs is not None:
            # The truth cannot be below none, so all the misses are left to the high end.
            (high,) = _look_up(self.barren_highs, thickness_m, angle)
            # Most barren zones have no net at all, but a range of 0 to 0 would pass for certainty.
            return min(0.0, predicted_m), max(high * thickness_m, expected_m, predicted_m)
        errors = _look_up(self.errors, thickness_m, angle)
        low, high = (math.sin(min(max(angle + error, 0), math.pi / 2)) ** 2 for error in errors)
        return min(low * thickness_m, predicted_m), max(high * thickness_m, predicted_m)


def _angle(share: Floats) -> Floats:
    """On this scale a share's errors are of much the same size near 0, in the middle and near 1."""
    return np.arcsin(np.sqrt(np.minimum(np.maximum(share, 0), 1)))


def _position(value: float, grid: Floats) -> tuple[int, float]:
    place = min(max((value - grid[0]) / (grid[1] - grid[0]), 0.0), len(grid) - 1.000001)
    return int(place), float(place % 1)


def _look_up(table: Floats, thickness_m: float, angle: float) -> list[float]:
    """Interpolates in a table by thickness and by expected net to gross."""
    row, down = _position(math.log(max(thickness_m, 1e-3)), _LOG_THICKNESSES)
    column, across = _position(angle, _ANGLES)
    weights = (1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across
    return np.dot(weights, table[row : row + 2, column : column + 2].reshape(4, -1)).tolist()


def _likeness(values: Floats, grid: Floats, reach: float) -> Floats:
    """Grid point by value, from 0 to 1. A point beyond all the values is taken to be at the nearest."""
    distances = (values - grid.clip(values.min(), values.max())[:, None]) / reach
    return np.exp(-(distances**2) / 2)


def _sum_intervals(well: HeldOutWell, costs: Floats | None) -> Iterator[Floats]:
    """For the zones, then each size of window: intervals' expected, predicted and actual metres by class."""
    rows = np.flatnonzero((well.labels >= 0) & ~np.isnan(well.probabilities[:, 0]))
    if not len(rows):
        return
    depth, probabilities = well.logs.depth, well.probabilities[rows]
    choice, one_class = choose_facies(probabilities, depth[rows], costs), np.eye(probabilities.shape[1])
    metres = np.hstack([probabilities, one_class[choice], one_class[well.labels[rows]]])
    metres *= (sample_bases(depth) - depth)[rows, None]
    below_top = depth[rows] - depth[rows[0]]
    for interval in well.logs.zone_top[rows], *(below_top // window for window in _WINDOWS_M):
        starts, stops = equal_runs(interval)
        usable = (stops - starts >= _FEWEST_SAMPLES) & ~np.isnan(interval[starts])
        yield np.add.reduceat(metres, starts)[usable]
