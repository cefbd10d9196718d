"""A sample in its well: how each log stands against the rock around it, and where it lies in its zone.

Saved models depend on these columns. New features need a new kind of fit, so that old ones keep theirs.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs import are_measured
from lithoscope.engine.methods.fitted import LONG_BLOCK, WellLogs, blocks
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
_MOST_VALUES = 1 << 20  # in one working array; a longer well is taken a log or a class at a time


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
        return cls(view == 0, view < _VIEWS, sources, (owner == logs[:, None]) & is_baseline)

    @classmethod
    def plain(cls, columns: int) -> Self:
        """Each column is a log of its own, with no baseline."""
        every = np.ones(columns, bool)
        return cls(every, every, np.diag(every), np.empty((0, columns), bool))


def features(logs: WellLogs) -> Floats:
    """One row per sample: eight views of each log; the other inputs, and with them the place in the zone;
    and last, the metres of log behind each log's baselines.
    """
    found = [block for _, block in feature_blocks(logs)]
    return found[0] if len(found) == 1 else np.concatenate(found)


def feature_blocks(logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
    """The rows of `features`, a block at a time, so that a very long well needs little memory."""
    measured = are_measured(logs.names)
    width = (_VIEWS + 1) * measured.sum() + (0 if measured.all() else (~measured).sum() + 3)
    # Dropping the rows that have no log makes a run of nulls a gap like any other.
    rows = np.flatnonzero(has_any_log(logs))
    if not len(rows):
        yield slice(0, len(logs.depth)), np.full((len(logs.depth), width), np.nan, np.float32)
        return
    depth, baselines = logs.depth[rows], _baselines(logs, rows)
    stretches = stretch_numbers(depth)
    parts = stretches + _zone_numbers(logs, rows)
    for block in blocks(len(logs.depth), LONG_BLOCK):
        found = np.full((block.stop - block.start, width), np.nan, np.float32)
        first, last = np.searchsorted(rows, [block.start, block.stop])
        if first < last:
            start = max(np.searchsorted(depth, depth[first] - BEDS_HALF_WINDOW_M) - 2, 0)
            near = slice(start, np.searchsorted(depth, depth[last - 1] + BEDS_HALF_WINDOW_M) + 2)
            columns = _columns(logs, rows[near], stretches[near], parts[near], baselines[..., near])
            found[rows[first:last] - block.start] = columns[:, first - start : last - start].T
        yield block, found


def has_any_log(logs: WellLogs) -> Mask:
    return np.logical_not(np.isnan(logs.values)[:, are_measured(logs.names)].all(axis=1))


def logged_lengths(logs: WellLogs) -> Floats:
    """For each sample, the metres that have any log within the reach of its widest baseline."""
    logged = has_any_log(logs)
    windows = Windows(logs.depth, np.zeros(len(logged), np.int8))
    counts = windows.counts(logged[None], SCORE_HALF_WINDOW_M)[0]
    return (counts * usual_step(logs.depth[logged])).astype(np.float32)


def smooth_probabilities(
    probabilities: Floats, logs: WellLogs, reach: float = SMOOTHING_HALF_WINDOW_M
) -> Floats:
    """Averaged twice over `reach` metres each way, never across a top, a gap or an unclassified interval."""
    result = probabilities.copy()
    if len(rows := np.flatnonzero(~np.isnan(probabilities[:, 0]))):
        windows = Windows(logs.depth[rows], unbroken_parts(logs, rows))
        for classes in blocks(probabilities.shape[1], _MOST_VALUES // len(rows) + 1):
            result[rows, classes] = smooth_twice(windows, probabilities[rows, classes], reach)
    return result


def smooth_twice(windows: Windows, probabilities: Floats, reach: float) -> Floats:
    (once,) = windows.means(probabilities.T, (-reach, reach))
    (twice,) = windows.means(once, (-reach, reach))
    return twice.T.clip(0)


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
    inputs = logs.values.T.take(rows, axis=1)
    values = inputs[measured]
    above, below, peak = Windows(depth, stretches).means(
        values, (-SLOPE_WINDOW_M, 0), (0, SLOPE_WINDOW_M), (-PEAK_HALF_WINDOW_M, PEAK_HALF_WINDOW_M)
    )
    bed, beds = Windows(depth, parts).means(
        values, (-BED_HALF_WINDOW_M, BED_HALF_WINDOW_M), (-BEDS_HALF_WINDOW_M, BEDS_HALF_WINDOW_M)
    )
    mean, median, score, length = baselines
    columns = [values, below - above, values - peak, values - beds]
    columns += [values - mean, bed - mean, values - median, score]
    if not measured.all():
        top, base = logs.zone_top[rows], logs.zone_base[rows]
        # To the millimetre, so that like thicknesses stay alike whatever their depths and units.
        columns += [inputs[~measured], np.round([base - top, depth - top, base - depth], 3)]
    checkpoint()
    return np.concatenate([*columns, length], dtype=np.float32)


def _baselines(logs: WellLogs, rows: Ints) -> Floats:
    """Each log's usual mean and median, its standard score, and the metres of log that they rest on.

    They are taken among nearby rock of the same environment. They stand for the tool's calibration and for
    compaction, which a gap in the log does not interrupt.
    """
    columns, step = np.flatnonzero(are_measured(logs.names)), usual_step(logs.depth[rows])
    found = np.empty((4, len(columns), len(rows)), np.float32 if len(rows) > LONG_BLOCK else float)
    mean, median, score, length = found
    for places in _places_by_environment(logs, rows):
        own_rows = rows[places]
        depth = logs.depth[own_rows]
        windows = Windows(depth, np.zeros(len(depth), np.int8))
        for some in blocks(len(columns), _MOST_VALUES // len(depth) + 1):
            values = logs.values.T[columns[some]].take(own_rows, axis=1)
            values[(~np.isnan(values)).sum(axis=1) * step < LEAST_BASELINE_M] = np.nan
            mean[some, places], score[some, places] = mean_and_score(windows, values)
            median[some, places] = running_median(depth, values, MEDIAN_HALF_WINDOW_M)
            length[some, places] = step * windows.counts(~np.isnan(values), SCORE_HALF_WINDOW_M)
    return found


def mean_and_score(windows: Windows, values: Floats) -> tuple[Floats, Floats]:
    """Each log's baseline mean, and its standard score against a wider baseline."""
    wide = (-SCORE_HALF_WINDOW_M, SCORE_HALF_WINDOW_M)
    mean, wide_mean = windows.means(values, (-MEAN_HALF_WINDOW_M, MEAN_HALF_WINDOW_M), wide)
    departure = values - wide_mean
    (variance,) = windows.means(departure**2, wide)
    return mean, departure / np.sqrt(variance.clip(1e-12))


def _places_by_environment(logs: WellLogs, rows: Ints) -> list[Ints | slice]:
    """Which of the rows are nonmarine, marine or neither."""
    if "NM-M" not in logs.names:
        return [slice(None)]
    environment = np.digitize(logs.values[rows, logs.names.index("NM-M")], [1.5, np.inf])
    return [np.flatnonzero(environment == each) for each in np.unique(environment)]
