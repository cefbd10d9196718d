"""One depth axis for log sets that were sampled differently."""

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.wells.curve import blank_like, kind_of
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases, usual_step

_FINEST_USEFUL_STEP_M = 0.05  # no conventional log resolves thinner beds


def common_axis(depths: Sequence[Floats], metres: float) -> Floats:
    """The most finely sampled depths, extended by the others wherever it has none.

    The order in which the sets were opened plays no part. `metres` is the length of the depth unit.
    """

    def preference(depth: Floats) -> tuple[bool, float, int, float]:
        step = round(usual_step(depth) * metres, 4)
        return step < _FINEST_USEFUL_STEP_M, step, -len(depth), float(depth[0])

    axis, *others = sorted(depths, key=preference)
    for depth in others:
        margin = max(min(usual_step(axis), usual_step(depth)) / 2, TOLERANCE)
        above = np.searchsorted(axis, depth + margin, side="right") - 1
        has_row_nearby = depth < axis[above] + margin
        is_between_rows = np.append(axis[1:] <= sample_bases(axis)[:-1], False)[above]
        covered = (above >= 0) & (has_row_nearby | is_between_rows)
        axis = np.sort(np.concatenate([axis, depth[~covered]]), kind="stable")
    return axis


def resample(depth: Floats, values: np.ndarray, axis: Floats) -> np.ndarray:
    """The values at other depths. Nothing is carried across a gap, and codes are never interpolated.

    A log whose step is the axis's own moves to the nearest depths, since interpolating would blur it.
    """
    if np.array_equal(depth, axis):
        return values
    step = usual_step(depth)
    nearest = np.searchsorted((depth[1:] + depth[:-1]) / 2, axis)
    distance = np.abs(depth[nearest] - axis)
    result = blank_like(values, len(axis))
    is_near = distance <= step / 2 + TOLERANCE
    result[is_near] = values[nearest[is_near]]
    if np.isclose(step, usual_step(axis), rtol=0.02) or kind_of(values) != "continuous":
        return result
    above = np.searchsorted(depth, axis, side="right") - 1
    is_between_rows = (above >= 0) & np.append(depth[1:] <= sample_bases(depth)[:-1], False)[above]
    between = np.interp(axis, depth, values)
    usable = is_between_rows & (distance > TOLERANCE) & ~np.isnan(between)
    result[usable] = between[usable]
    return result
