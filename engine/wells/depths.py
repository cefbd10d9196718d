"""Depth units, sampling and gaps."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints

METRES = {"m": 1.0, "ft": 0.3048, "0.1in": 0.00254}
"""Length of each depth unit that a well may have."""

TOLERANCE = 1e-4
"""Depths this close are the same depth: it absorbs rounding in unit conversions and shifts."""

_GAP = 2.5  # in usual steps: one dropped row is bridged, two are a gap


def usual_step(depth: Floats) -> float:
    """The median distance between samples, or 0 where there is only one depth."""
    distances = depth[1:] - depth[:-1]
    distances = distances[distances > 0]
    return float(np.partition(distances, len(distances) // 2)[len(distances) // 2]) if len(distances) else 0.0


def stretch_numbers(depth: Floats) -> Ints:
    """For each sample, the number of its unbroken stretch of log. No window reaches across two."""
    follows_gap = np.zeros(len(depth), bool)
    follows_gap[1:] = depth[1:] - depth[:-1] > _GAP * usual_step(depth)
    return follows_gap.cumsum()


def sample_bases(depth: Floats) -> Floats:
    """Where each sample ends: at the next sample, or one step down before a gap."""
    step = usual_step(depth)
    distances = np.diff(depth, append=np.inf)
    return np.where(distances > _GAP * step, depth + step, np.roll(depth, -1))
