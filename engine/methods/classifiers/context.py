"""A sample in its well: how each log stands against the rock around it, and where it lies in its zone."""

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs import are_measured
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.numerics.windows import Windows, running_median
from lithoscope.engine.wells.depths import stretch_numbers, usual_step

# How far each window reaches above and below its sample, in metres.
_SMOOTHING, _SLOPE, _PEAK, _BED, _BEDS = 0.23, 0.5, 0.6, 1.2, 4.0
_MEAN, _MEDIAN, _SCORE = 100.0, 200.0, 400.0
_LEAST_BASELINE = 5.0  # metres of log; less is one bed, which says nothing of what is usual in the well
_VIEWS, _BASELINE_VIEWS = 8, range(4, 8)  # the blocks of `_views`


class Layout(NamedTuple):
    """What the columns of `features` are."""

    levels: Mask
    """Logs as they read, which a tool's calibration shifts."""
    measured: Mask
    """Whatever comes from logs and not from tops."""
    sources: Mask
    """One row for each thing that a well may lack, true for the columns that go missing with it."""


def layout(logs: WellLogs) -> Layout:
    measured = are_measured(logs.names)
    owner = np.concatenate([np.tile(np.flatnonzero(measured), _VIEWS), np.flatnonzero(~measured)])
    if not measured.all():
        owner = np.append(owner, [len(measured)] * 3)
    view = np.minimum(np.arange(len(owner)) // measured.sum(), _VIEWS)
    sources = np.vstack([owner == np.unique(owner)[:, None], np.isin(view, _BASELINE_VIEWS)])
    return Layout(view == 0, view < _VIEWS, sources)


def features(logs: WellLogs) -> Floats:
    """One row per sample. Tops play a part only if NM-M or RPos is among the inputs."""
    measured = are_measured(logs.names)
    found = np.full((len(logs.depth), len(layout(logs).levels)), np.nan, np.float32)
    # Dropping the rows that have no log makes a run of nulls a gap like any other.
    if len(rows := np.flatnonzero(~np.isnan(logs.values[:, measured]).all(axis=1))):
        blocks = [view.T for view in _views(logs, rows)]
        checkpoint()
        if not measured.all():
            blocks += [logs.values[np.ix_(rows, ~measured)], _in_zone(logs, rows)]
        found[rows] = np.column_stack(blocks)
        checkpoint()
    return found


def smooth_probabilities(probabilities: Floats, logs: WellLogs) -> Floats:
    """Averaged over about a tool's resolution, never across a top, a gap or an unclassified interval."""
    result = probabilities.copy()
    if len(rows := np.flatnonzero(~np.isnan(probabilities[:, 0]))):
        windows = Windows(logs.depth[rows], _zone_parts(logs, rows))
        (once,) = windows.means(probabilities[rows].T, (-_SMOOTHING, _SMOOTHING))
        (twice,) = windows.means(once, (-_SMOOTHING, _SMOOTHING))
        result[rows] = twice.T.clip(0)
    return result


def _zone_parts(logs: WellLogs, rows: Ints) -> Ints:
    starts, stops = equal_runs(0 * rows if are_measured(logs.names).all() else logs.zone_top[rows])
    return stretch_numbers(logs.depth[rows]) + np.repeat(np.arange(len(starts)), stops - starts)


def _views(logs: WellLogs, rows: Ints) -> list[Floats]:
    """Eight arrays of log by sample."""
    depth, values = logs.depth[rows], logs.values.T[are_measured(logs.names)].take(rows, axis=1)
    near = Windows(depth, stretch_numbers(depth))
    above, below, peak = near.means(values, (-_SLOPE, 0), (0, _SLOPE), (-_PEAK, _PEAK))
    zones = Windows(depth, _zone_parts(logs, rows))
    bed, beds = zones.means(values, (-_BED, _BED), (-_BEDS, _BEDS))
    environment = logs.values[rows, logs.names.index("NM-M")] if "NM-M" in logs.names else 0.0 * rows
    mean, median, score = _baselines(depth, values, np.digitize(environment, [1.5, np.inf]))
    return [
        *(values, below - above, values - peak, values - beds),
        *(values - mean, bed - mean, values - median, score),
    ]


def _baselines(depth: Floats, values: Floats, environment: Ints) -> Floats:
    """Each log's usual mean and median, and its standard score, among nearby rock of the same environment.

    They stand for the tool's calibration and for compaction, which a gap in the log does not interrupt.
    """
    found, step = np.full((3, *values.shape), np.nan), usual_step(depth)
    for each in np.unique(environment):
        checkpoint()
        rows = np.flatnonzero(environment == each)
        own = values.take(rows, axis=1)
        own[(~np.isnan(own)).sum(axis=1) * step < _LEAST_BASELINE] = np.nan
        windows = Windows(depth[rows], 0 * rows)
        mean, wide = windows.means(own, (-_MEAN, _MEAN), (-_SCORE, _SCORE))
        (variance,) = windows.means((own - wide) ** 2, (-_SCORE, _SCORE))
        score = (own - wide) / np.sqrt(variance.clip(1e-12))
        found[..., rows] = mean, running_median(depth[rows], own, _MEDIAN), score
    return found


def _in_zone(logs: WellLogs, rows: Ints) -> Floats:
    """The zone's thickness, and the distances to its top and base."""
    depth, top, base = logs.depth[rows], logs.zone_top[rows], logs.zone_base[rows]
    # To the millimetre, so that like thicknesses stay alike whatever their depths and units.
    return np.column_stack([base - top, depth - top, base - depth]).round(3)
