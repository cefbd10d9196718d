"""A sample in its well: how each log stands against the rock around it, and where it lies in its zone.

Saved models depend on these columns. New features need a new kind of fit, so that old ones keep theirs.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Ints, Mask, blocks, equal_runs
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.numerics.windows import Windows, running_median
from lithoscope.engine.wells.depths import stretch_numbers, usual_step

SMOOTHING_HALF_WINDOW_M = 0.23
SLOPE_WINDOW_M = 0.5
PEAK_HALF_WINDOW_M = 0.6
BED_HALF_WINDOW_M = 1.2
BEDS_HALF_WINDOW_M = 4.0
MEAN_HALF_WINDOW_M = 100.0
MEDIAN_HALF_WINDOW_M = 200.0
SCORE_HALF_WINDOW_M = 400.0
LEAST_BASELINE_M = 5.0  # less log is one bed, which says nothing of what is usual in the well

_VIEWS = 8
_BASELINE_VIEWS = range(4, 8)
_MOST_VALUES = 1 << 19  # in one working array; a longer well is taken a few logs at a time
_MOST_IN_BASELINES = 1 << 18  # samples; a longer well's baselines are worked out from some of them


class Layout(NamedTuple):
    """What the columns of `features` are, less the baseline lengths that end them."""

    levels: Mask
    """Logs as they read, which a tool's calibration shifts."""
    measured: Mask
    """Whatever comes from logs and not from tops."""
    sources: Mask
    """One row for each thing that a well may lack, true for the columns that go missing with it."""
    baselines: Mask
    """One row for each log, true for the columns that set it against its baselines."""
    gamma_ray: Mask
    """The gamma ray as it reads. No other usual log differs so much from one tool and mud to the next."""

    @classmethod
    def of(cls, names: tuple[str, ...]) -> Self:
        measured = are_measured(names)
        logs = np.flatnonzero(measured)
        owner = np.concatenate([np.tile(logs, _VIEWS), np.flatnonzero(~measured)])
        if not measured.all():
            owner = np.append(owner, [len(measured)] * 3)
        view = np.minimum(np.arange(len(owner)) // len(logs), _VIEWS)
        is_baseline = np.isin(view, _BASELINE_VIEWS)
        sources = np.vstack([owner == np.unique(owner)[:, None], is_baseline])
        gamma_ray = (view == 0) & (owner == (names.index("GR") if "GR" in names else -1))
        return cls(view == 0, view < _VIEWS, sources, (owner == logs[:, None]) & is_baseline, gamma_ray)

    @classmethod
    def plain(cls, columns: int) -> Self:
        """Each column is a log of its own, with no baseline."""
        every = np.ones(columns, bool)
        return cls(every, every, np.diag(every), np.empty((0, columns), bool), ~every)

    def without_baselines(self) -> "Layout":
        kept = ~self.baselines.any(axis=0)
        return Layout(
            self.levels[kept],
            self.measured[kept],
            self.sources[:-1, kept],
            self.baselines[:0, kept],
            self.gamma_ray[kept],
        )


def features(logs: WellLogs) -> Floats:
    """One row per sample: eight views of each log; the other inputs, and with them the place in the zone;
    and last, the metres of log behind each log's baselines.
    """
    found = [block for _, block in feature_blocks(logs)]
    return np.ascontiguousarray(found[0] if len(found) == 1 else np.concatenate(found))


def feature_blocks(logs: WellLogs, may_thin: bool = True) -> Iterator[tuple[slice, Floats]]:
    """The rows of `features`, a block at a time, so that a very long well needs little memory.

    A block is stored column by column, which is how the trees and the network read it.
    """
    measured = are_measured(logs.names)
    width = (_VIEWS + 1) * measured.sum() + (0 if measured.all() else (~measured).sum() + 3)
    # Dropping the rows that have no log makes a run of nulls a gap like any other.
    rows = np.flatnonzero(has_any_log(logs))
    if not len(rows):
        yield slice(0, len(logs.depth)), np.full((len(logs.depth), width), np.nan, np.float32)
        return
    baselines, place_of = _baselines(logs, rows, len(rows) // _MOST_IN_BASELINES + 1 if may_thin else 1)
    depth = logs.depth[rows]
    stretches = stretch_numbers(depth)
    parts = stretches + _zone_numbers(logs, rows)
    for block in blocks(len(logs.depth), LONG_BLOCK):
        found = np.full((block.stop - block.start, width), np.nan, np.float32, order="F")
        first, last = rows.searchsorted([block.start, block.stop])
        if first < last:
            near = _with_margins(depth, first, last, BEDS_HALF_WINDOW_M)
            own = baselines[:, :, near] if place_of is None else baselines.take(place_of[near], axis=2)
            columns = _columns(logs, rows[near], stretches[near], parts[near], own)
            found[rows[first:last] - block.start] = columns[:, first - near.start : last - near.start].T
        yield block, found


def has_any_log(logs: WellLogs) -> Mask:
    return np.logical_not(np.isnan(logs.values)[:, are_measured(logs.names)].all(axis=1))


def logged_lengths(logs: WellLogs) -> Floats:
    """For each sample, the metres that have any log within the reach of its widest baseline."""
    logged = has_any_log(logs)
    windows = Windows(logs.depth)
    counts = windows.counts(logged[None], SCORE_HALF_WINDOW_M)[0]
    return (counts * usual_step(logs.depth[logged])).astype(np.float32)


def smooth_probabilities(
    probabilities: Floats, logs: WellLogs, reach: float = SMOOTHING_HALF_WINDOW_M
) -> Floats:
    """Averaged twice over `reach` metres each way, never across a top, a gap or an unclassified interval."""
    result = probabilities.copy(order="K")
    if len(rows := np.flatnonzero(~np.isnan(probabilities[:, 0]))):
        depth, parts = logs.depth[rows], unbroken_parts(logs, rows)
        for block in blocks(len(rows), LONG_BLOCK):
            near = _with_margins(depth, block.start, block.stop, 2 * reach)
            smooth = smooth_twice(Windows(depth[near], parts[near]), probabilities[rows[near]], reach)
            result[rows[block]] = smooth[block.start - near.start : block.stop - near.start]
    return result


def smooth_twice(windows: Windows, probabilities: Floats, reach: float) -> Floats:
    (once,) = windows.means(probabilities.T, (-reach, reach))
    (twice,) = windows.means(once, (-reach, reach))
    return np.maximum(twice.T, 0)


def unbroken_parts(logs: WellLogs, rows: Ints) -> Ints:
    """A number for each of the rows, which changes at every gap and top."""
    return stretch_numbers(logs.depth[rows]) + _zone_numbers(logs, rows)


def uses_tops(logs: WellLogs) -> bool:
    """Tops play a part only if an input is not a measured log."""
    return not are_measured(logs.names).all()


def _zone_numbers(logs: WellLogs, rows: Ints) -> Ints | int:
    if not uses_tops(logs):
        return 0
    starts, stops = equal_runs(logs.zone_top[rows])
    return np.repeat(np.arange(len(starts)), stops - starts)


def _columns(logs: WellLogs, rows: Ints, stretches: Ints, parts: Ints, baselines: Floats) -> Floats:
    """The features of the rows, column by sample."""
    measured, depth = are_measured(logs.names), logs.depth[rows]
    inputs = logs.values[rows].T
    values = inputs[measured]
    above, below, peak = Windows(depth, stretches).means(
        values, (-SLOPE_WINDOW_M, 0), (0, SLOPE_WINDOW_M), (-PEAK_HALF_WINDOW_M, PEAK_HALF_WINDOW_M)
    )
    bed, beds = Windows(depth, parts).means(
        values, (-BED_HALF_WINDOW_M, BED_HALF_WINDOW_M), (-BEDS_HALF_WINDOW_M, BEDS_HALF_WINDOW_M)
    )
    mean, median, wide_mean, spread, length = baselines
    columns = [values, below - above, values - peak, values - beds]
    columns += [values - mean, bed - mean, values - median, (values - wide_mean) / spread]
    if not measured.all():
        top, base = logs.zone_top[rows], logs.zone_base[rows]
        # To the millimetre, so that like thicknesses stay alike whatever their depths and units.
        columns += [inputs[~measured], np.round([base - top, depth - top, base - depth], 3)]
    checkpoint()
    return np.concatenate([*columns, length], dtype=np.float32)


def _baselines(logs: WellLogs, rows: Ints, stride: int) -> tuple[Floats, Ints | None]:
    """Each log's usual mean, median, wide mean and spread, and the metres of log that they rest on.

    They are taken among nearby rock of the same environment. They stand for the tool's calibration and for
    compaction, which a gap in the log does not interrupt. They are worked out from one sample in `stride`,
    so each of the rows is also given its place along their last axis, unless that is the row's own.
    """
    columns, step = np.flatnonzero(are_measured(logs.names)), stride * usual_step(logs.depth[rows])
    found, place_of = list[Floats](), np.empty(len(rows), np.int32)
    for places in _places_by_environment(logs, rows):
        place_of[places] = np.arange(len(rows[places])) // stride + sum(each.shape[2] for each in found)
        kept = rows[places][::stride]
        depth, baselines = logs.depth[kept], np.empty((5, len(columns), len(kept)))
        windows = Windows(depth)
        for some in blocks(len(columns), _MOST_VALUES // len(depth) + 1):
            values = logs.values.T[columns[some]].take(kept, axis=1)
            values[(~np.isnan(values)).sum(axis=1) * step < LEAST_BASELINE_M] = np.nan
            mean, wide_mean, spread = means_and_spread(windows, values)
            median = running_median(depth, values, MEDIAN_HALF_WINDOW_M)
            length = step * windows.counts(~np.isnan(values), SCORE_HALF_WINDOW_M)
            baselines[:, some] = mean, median, wide_mean, spread, length
        found.append(baselines)
    if len(found) > 1:
        return np.concatenate(found, axis=2), place_of
    return found[0], place_of if stride > 1 else None


def means_and_spread(windows: Windows, values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each log's baseline mean, and the wider mean and spread that give its standard score."""
    wide = (-SCORE_HALF_WINDOW_M, SCORE_HALF_WINDOW_M)
    mean, wide_mean = windows.means(values, (-MEAN_HALF_WINDOW_M, MEAN_HALF_WINDOW_M), wide)
    (variance,) = windows.means((values - wide_mean) ** 2, wide)
    return mean, wide_mean, np.sqrt(np.maximum(variance, 1e-12))


def _with_margins(depth: Floats, first: int, last: int, reach: float) -> slice:
    """Those samples, and the ones above and below them that windows of that reach touch."""
    start, stop = depth.searchsorted([depth[first] - reach, depth[last - 1] + reach])
    return slice(max(start - 4, 0), stop + 4)


def _places_by_environment(logs: WellLogs, rows: Ints) -> list[Ints | slice]:
    """Which of the rows are nonmarine, marine or neither."""
    if "NM-M" not in logs.names:
        return [slice(None)]
    environment = logs.values[rows, logs.names.index("NM-M")]
    masks = environment < 1.5, (environment >= 1.5) & (environment < np.inf), ~(environment < np.inf)
    return [places for mask in masks if len(places := mask.nonzero()[0])]
