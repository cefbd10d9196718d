"""Depth units, sampling and gaps."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs

METRES = {"m": 1.0, "ft": 0.3048, "0.1in": 0.00254}
"""Length of each depth unit that a well may have."""

TOLERANCE = 1e-4
"""Depths this close are the same depth: it absorbs rounding in unit conversions and shifts."""

_GAP = 2.5  # in usual steps: one dropped row is bridged, two are a gap
_SAME_STEP = 0.1  # the share by which rounding may change a step
_FEWEST_AT_A_STEP = 4  # equal distances in a row, which are then a step and not so many gaps


def usual_step(depth: Floats) -> float:
    """The median distance between samples, or 0 where there is only one depth."""
    distances = depth[1:] - depth[:-1]
    distances = distances[distances > 0]
    return float(np.partition(distances, len(distances) // 2)[len(distances) // 2]) if len(distances) else 0.0


def stretch_numbers(depth: Floats) -> Ints:
    """For each sample, the number of its unbroken stretch of log. No window reaches across two."""
    follows_gap = np.zeros(len(depth), bool)
    follows_gap[1:] = _find_gaps(depth)[0][:-1]
    return follows_gap.cumsum()


def sample_bases(depth: Floats) -> Floats:
    """Where each sample ends: at the next sample, or one step down before a gap."""
    is_before_gap, step = _find_gaps(depth)
    return np.where(is_before_gap, depth + step, np.roll(depth, -1))


def _find_gaps(depth: Floats) -> tuple[Mask, Floats | float]:
    """Whether a gap, or the end, follows each sample; and the step there, which may change down the hole."""
    distances, usual = np.diff(depth, append=np.inf), usual_step(depth)
    is_usual = np.abs(distances - usual) <= _SAME_STEP * usual
    if len(depth) - np.count_nonzero(is_usual) <= _FEWEST_AT_A_STEP:
        return distances > _GAP * usual, usual
    is_like_next = np.abs(np.diff(distances)) <= _SAME_STEP * distances[:-1]
    starts, stops = equal_runs(np.append(0, np.cumsum(~is_like_next)))
    is_regular = np.repeat(stops - starts >= _FEWEST_AT_A_STEP, stops - starts) & (distances > 0)
    steps = np.where(is_regular & ~is_usual, distances, usual)
    above, below = np.append(usual, steps[:-1]), np.append(steps[1:], usual)
    return ~is_regular & (distances > _GAP * np.maximum(above, below)), above
