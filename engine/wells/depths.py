"""Depth units, sampling and gaps, and one depth axis for log sets that were sampled differently."""

from collections.abc import Iterable, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.wells.curve import Samples, has_value, kind_of

METRES = {"m": 1.0, "ft": 0.3048, "0.1in": 0.00254}
"""Length of each depth unit that a well may have."""

TOLERANCE = 1e-4
"""Depths this close are the same depth: it absorbs rounding in unit conversions and shifts."""

SAME_DEPTH_M = 0.005
"""Two tables that round a depth differently agree to within this."""

_GAP = 2.5  # in usual steps: one dropped row is bridged, two are a gap
_SAME_STEP = 0.1  # the share by which rounding may change a step
_FEWEST_AT_A_STEP = 4  # equal distances in a row, which are then a step and not so many gaps

_FINEST_USEFUL_STEP_M = 0.05  # no conventional log resolves thinner beds
_ORDINARY_STEP_M = 0.16  # half a foot, or finer, loses nothing of a conventional log
_FINEST_LOG_STEP_M = 0.02  # finer rows are from images or from core scans
_COARSE_STEP_M = 0.29  # from a foot up, even irregular rows or those of an image make a better axis
_FEWEST_LOG_LEVELS = 30
_MOST_ADDED_ROWS = 5_000_000  # far more than any hole needs, but damaged depths can ask for any number
_LEAST_REGULAR_SHARE = 0.5  # of the distances between rows; with fewer at one step, the rows are plugs


def in_ranges(depth: Floats, ranges: Iterable[tuple[float, float]]) -> Mask:
    """Which depths lie in any of the ranges, each with its top included and its base excluded."""
    nudged = depth + TOLERANCE
    return np.any([(nudged >= top) & (nudged < base) for top, base in ranges], axis=0)


def overlap_ranges(
    spans: Sequence[tuple[float, float]], ranges: Sequence[tuple[float, float]]
) -> list[tuple[float, float]]:
    """The parts of the spans that lie in any of the ranges, each counted once."""
    parts, reached = [], -np.inf
    for top, base in sorted((max(a, c), min(b, d)) for a, b in spans for c, d in ranges):
        if base > max(top, reached):
            parts.append((max(top, reached), base))
            reached = base
    return parts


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


def split_samples(depth: Floats, cuts: Floats) -> tuple[Ints, Floats, Floats]:
    """The row, top and base of each piece, when the samples are also cut at these depths."""
    cuts = cuts[np.isfinite(cuts) & (cuts > depth[0])]
    tops = np.union1d(depth, cuts[np.abs(depth[nearest_rows(depth, cuts)] - cuts) > TOLERANCE])
    rows = np.searchsorted(depth, tops, side="right") - 1
    bases = np.minimum(np.append(tops[1:], np.inf), sample_bases(depth)[rows])
    is_rock = bases > tops
    return rows[is_rock], tops[is_rock], bases[is_rock]


def logged_span(depth: Floats) -> tuple[float, float]:
    """From the first sample to the base of the last."""
    return float(depth[0]), float(max(sample_bases(depth)[-1], depth[-1] + 10 * TOLERANCE))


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


# One axis for several log sets


def common_axis(parts: Sequence[Samples], metres: float) -> Floats:
    """The depths of the finely sampled set with most logs, extended at that step wherever it has none.

    A set that is finer than any log needs gives way to an ordinary one, but not to a coarse one.
    The order in which the sets were opened plays no part. `metres` is the length of the depth unit.
    """

    def preference(part: Samples) -> tuple[float, ...]:
        step = round(usual_step(part.depth) * metres, 3)
        logs = sum(map(_is_log, part.columns.values()))
        ties = -step, -part.count, float(part.depth[0]), float(np.diff(part.depth, 2).any())
        return *_rank_sampling(part, step, logs), -logs, *ties

    axis, *others = (part.depth for part in sorted(parts, key=preference))
    step = usual_step(axis)
    for own in others:
        if np.array_equal(own, axis):
            continue
        depth = _at_similar_step(own, step)
        margin = max(min(step, usual_step(depth) or step) / 2, TOLERANCE)
        has_row_nearby = np.abs(axis[nearest_rows(axis, depth)] - depth) <= margin + TOLERANCE
        covered = has_row_nearby | _is_between_rows(axis, depth)
        axis = np.sort(np.concatenate([axis, depth[~covered]]), kind="stable")
    return axis


def resample(depth: Floats, values: np.ndarray, axis: Floats) -> np.ndarray:
    """The values at other depths. Nothing is carried across a gap, and codes are never interpolated.

    A log whose step is the axis's own moves to the nearest depths, since interpolating would blur it.
    """
    if np.array_equal(depth, axis):
        return values
    result = np.full(len(axis), np.nan if values.dtype.kind == "f" else "", values.dtype)
    step, is_continuous = usual_step(depth), kind_of(values) == "continuous"
    if not step or (is_continuous and not _is_regular(depth) and step > 1.5 * usual_step(axis)):
        present = has_value(values)
        result[nearest_rows(axis, depth[present])] = values[present]
        return result
    nearest = nearest_rows(depth, axis)
    distance = np.abs(depth[nearest] - axis)
    is_between_rows = _is_between_rows(depth, axis)
    is_near = is_between_rows | (distance <= min(step, usual_step(axis) or step) / 2 + TOLERANCE)
    result[is_near] = values[nearest[is_near]]
    if np.isclose(step, usual_step(axis), rtol=0.001) or not is_continuous:
        return result
    between = np.interp(axis, depth, values)
    usable = is_between_rows & (distance > step / 100) & ~np.isnan(between)
    result[usable] = between[usable]
    return result


def nearest_rows(depth: Floats, wanted: Floats) -> Ints:
    """For each wanted depth, the row that is nearest. Of two as near, it is the upper."""
    return np.searchsorted((depth[1:] + depth[:-1]) / 2 + TOLERANCE / 10, wanted)


def _rank_sampling(part: Samples, step: float, logs: int) -> tuple[bool, float, bool]:
    """Best first: whether it is no use as an axis, the step that it counts as, and whether it is too fine."""
    is_regular, counts_as = _is_regular(part.depth), max(step, _ORDINARY_STEP_M)
    has_logs = logs or any(map(_is_rounded_log, part.columns.values()))
    if not has_logs or not step or not (is_regular or step <= _ORDINARY_STEP_M):
        return True, counts_as, False
    if step < _FINEST_LOG_STEP_M or not is_regular:
        return False, _COARSE_STEP_M, False
    return False, counts_as, step < _FINEST_USEFUL_STEP_M


def _is_between_rows(depth: Floats, wanted: Floats) -> Mask:
    above = np.searchsorted(depth, wanted, side="right") - 1
    return (above >= 0) & np.append(depth[1:] <= sample_bases(depth)[:-1], False)[above]


def _is_log(values: np.ndarray) -> bool:
    """A measurement changes at most rows, even if it is in whole numbers. Codes and flags do not."""
    return values.dtype.kind == "f" and 2 * len(equal_runs(values)[0]) > int(has_value(values).sum())


def _is_rounded_log(values: np.ndarray) -> bool:
    """Finely sampled, a rounded log repeats at most rows, but takes more values than codes do."""
    return values.dtype.kind == "f" and len(np.unique(values)) > _FEWEST_LOG_LEVELS


def _is_regular(depth: Floats) -> bool:
    at_step = np.isclose(np.diff(depth), usual_step(depth), rtol=0.1)
    return bool(len(at_step) and at_step.mean() >= _LEAST_REGULAR_SHARE)


def _at_similar_step(depth: Floats, step: float) -> Floats:
    """With rows dropped or added, since coarse rows among fine ones would each count as a gap."""
    own_step = usual_step(depth)
    if not step or not _is_regular(depth) or not own_step:
        return depth
    if own_step < step:
        return depth[:: round(step / own_step)]
    if own_step / step * len(depth) > _MOST_ADDED_ROWS:
        return depth
    fractions = np.linspace(0, 1, round(own_step / step), endpoint=False)[1:]
    is_joined = depth[1:] <= sample_bases(depth)[:-1]
    added = depth[:-1][is_joined, None] + np.diff(depth)[is_joined, None] * fractions
    return np.unique(np.concatenate([depth, added.ravel().round(6)])) if len(fractions) else depth
