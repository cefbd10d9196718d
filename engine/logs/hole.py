"""The gauge of the hole, and how far it is washed out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.logs.roles import role_values
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.well import Well

Sections = tuple[tuple[float, float], ...]
"""The top and the gauge, in inches, of each hole section, from the top down."""

_BLOCK_M = 2.0
_GAUGES = np.arange(3.0, 40.0, 0.25)
_NARROWING_M = 25.0  # of hole at a steady new size, before it counts as a section
_WIDENING_M = 60.0  # more, because holes seldom widen downward except by washing out
_UNDER_GAUGE_WEIGHT = 3.0  # a caliper reads over gauge far more often than under
_GAUGE_PERCENTILE = 25


def washout(well: Well) -> Floats:
    """Caliper minus gauge, in inches. Gauge is a typed bit size, else the BS curve, else the caliper's."""
    caliper, gauge = role_values(well, "CALI"), _gauge_at(well, well.exclusions.bit_sizes)
    gauge = np.where(np.isnan(gauge), role_values(well, "BS"), gauge)
    if (np.isnan(gauge) & ~np.isnan(caliper)).any():
        gauge = np.where(np.isnan(gauge), _gauge_at(well, hole_sections(well)), gauge)
    return caliper - gauge


def hole_sections(well: Well) -> Sections:
    """The top and the gauge, in inches, of each hole section that the caliper shows."""
    caliper = role_values(well, "CALI")
    logged = ~np.isnan(caliper)
    return _find_sections(well.depth[logged].tobytes(), caliper[logged].tobytes(), well.metres)


@lru_cache(maxsize=16)
def _find_sections(depth_bytes: bytes, caliper_bytes: bytes, metres: float) -> Sections:
    depth, caliper = np.frombuffer(depth_bytes), np.frombuffer(caliper_bytes)
    if not len(depth):
        return ()
    starts, stops = equal_runs((depth - depth[0]) * metres // _BLOCK_M)
    gauges = _fit_gauges(np.minimum.reduceat(caliper, starts))
    firsts = equal_runs(gauges)[0]
    tops = [0]
    for block in firsts[1:]:
        around = np.arange(starts[block - 1], stops[block])
        upper, lower = _GAUGES[gauges[block - 1]], _GAUGES[gauges[block]]
        gain = _misfit(caliper[around] - upper) - _misfit(caliper[around] - lower)
        tops.append(max(around[np.argmin(np.cumsum(gain) - gain)], tops[-1] + 1))
    return tuple(
        (float(depth[top]), round(float(np.percentile(caliper[top:base], _GAUGE_PERCENTILE)), 2))
        for top, base in zip(tops, [*tops[1:], len(depth)], strict=True)
        if top < base
    )


def _misfit(excess: Floats) -> Floats:
    """Any washout counts the same, so that only a steady caliper can earn a section of its own."""
    return np.where(excess > 0, np.minimum(excess, 1.0), _UNDER_GAUGE_WEIGHT * np.minimum(-excess, 1.0))


def _fit_gauges(caliper: Floats) -> Ints:
    """For each block, its place in `_GAUGES`, by Viterbi's algorithm with a price on each change."""
    misfits = _BLOCK_M * _misfit(caliper[:, None] - _GAUGES)
    totals = np.empty_like(misfits)
    totals[0] = misfits[0]
    for block in range(1, len(caliper)):
        above = totals[block - 1]
        narrowed = np.minimum.accumulate(above[::-1])[::-1] + _NARROWING_M
        totals[block] = misfits[block] + np.minimum(np.minimum(above, narrowed), above.min() + _WIDENING_M)
    places = np.arange(len(_GAUGES))
    path = np.full(len(caliper), totals[-1].argmin())
    for block in range(len(caliper) - 2, -1, -1):
        prices = np.where(places > path[block + 1], _NARROWING_M, _WIDENING_M)
        prices[path[block + 1]] = 0.0
        path[block] = (totals[block] + prices).argmin()
    return path


def _gauge_at(well: Well, sections: Sequence[tuple[float, float]]) -> Floats:
    ordered = sorted(sections)
    gauges = np.array([np.nan, *(gauge for _, gauge in ordered)])
    return gauges[np.searchsorted([top for top, _ in ordered], well.depth + TOLERANCE, side="right")]
