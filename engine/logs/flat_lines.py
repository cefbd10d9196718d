"""Stretches in which a tool stuck at one value."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs
from lithoscope.engine.wells.well import Well

MEASURED_ROLES = ("GR", "NPHI", "DPHI", "RHOB", "PHI", "N-D", "PE", "RT", "RM", "RS", "DT", "DTS")

_SHORTEST_M = 10.0  # sound logs hold a value for a few metres, at splices and at their ends
_SHORTEST_GLARING_M = 3.0
_GLARING_SHARE = 0.05  # of a short log
_FEWEST_SAMPLES = 20
_MOST_LEVELS = 8  # a log with more flat stretches, that are most of it, was blocked on purpose
_RESISTIVITY_SCALE = 0.21, 1000.0  # ohm.m; beyond it a flat line is rock that is off the tool's scale


def find_flat_lines(well: Well, role: str, values: Floats) -> Mask:
    """Where a role's values, in its fixed unit, do not change over a length that no rock could match."""
    if role not in MEASURED_ROLES or not _has_long_run(values):
        return np.zeros(len(values), bool)
    starts, stops = equal_runs(values)
    levels, counts = values[starts], stops - starts
    is_glaring = (levels == 0) & (role in ("GR", "NPHI"))
    is_glaring |= counts >= _GLARING_SHARE * np.count_nonzero(~np.isnan(values))
    shortest = np.where(is_glaring, _SHORTEST_GLARING_M, _SHORTEST_M)
    lengths = (well.depth[stops - 1] - well.depth[starts]) * well.metres
    is_flat = (lengths >= shortest) & (counts >= _FEWEST_SAMPLES) & ~np.isnan(levels)
    if role in ("RT", "RM", "RS") and np.count_nonzero(~np.isnan(levels)) > 1:
        is_flat &= (levels > _RESISTIVITY_SCALE[0]) & (levels < _RESISTIVITY_SCALE[1])
    is_held = (counts >= _FEWEST_SAMPLES // 4) & ~np.isnan(levels)
    if is_held.sum() > _MOST_LEVELS and counts[is_held].sum() > 0.9 * counts[~np.isnan(levels)].sum():
        return np.zeros(len(values), bool)
    return np.repeat(is_flat, counts)


def _has_long_run(values: Floats) -> bool:
    """A quick test that spares most logs the search. It may be true of a log with no flat line."""
    stride = _FEWEST_SAMPLES // 4  # so any run that is long enough holds four of these samples
    some = values[::stride]
    is_same = some[1:] == some[:-1]
    return bool((is_same[2:] & is_same[1:-1] & is_same[:-2]).any())
