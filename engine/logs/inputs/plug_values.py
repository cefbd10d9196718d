"""Measurements on plugs, read at the samples of a well's logs."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.core import Measurement
from lithoscope.engine.wells.depths import TOLERANCE, usual_step
from lithoscope.engine.wells.well import Well

PLUGS = "plugs:"
"""Before a name, it means the measurement on plugs, and not a curve or an input of that name."""


def measurement_named(well: Well, name: str) -> Measurement | None:
    """Whatever its case and punctuation."""
    measurements, name = well.core.plugs.measurements if well.core.plugs else {}, name.removeprefix(PLUGS)
    alike = (each for own, each in measurements.items() if name_key(own) == name_key(name))
    return measurements.get(name) or next(alike, None)


def rows_of_plugs(well: Well) -> Ints:
    """The sample nearest to each plug's shifted depth, or -1 for a plug that lies outside the logs."""
    assert well.core.plugs
    depth, at = well.depth, well.core.to_log_depth(well.core.plugs.depth)
    rows = np.searchsorted((depth[1:] + depth[:-1]) / 2, at)
    return np.where(np.abs(depth[rows] - at) <= usual_step(depth) + TOLERANCE, rows, -1)


def plugs_at_samples(well: Well, values: Floats, is_log: bool) -> Floats:
    """From a value for each plug. Those that share a sample give their mean, geometric if `is_log`."""
    assert well.core.plugs
    rows = rows_of_plugs(well)
    is_used = ~np.isnan(values) & (rows >= 0) & well.core.plugs.is_used
    with np.errstate(divide="ignore"):  # a zero stays one, as each fold has its own floor
        values = np.log10(values.clip(0)) if is_log else values
    totals = np.bincount(rows[is_used], values[is_used], well.row_count)
    counts = np.bincount(rows[is_used], minlength=well.row_count)
    means = totals / np.where(counts, counts, np.nan)
    return 10.0**means if is_log else means


def with_all_plugs(well: Well) -> Well:
    """The well with none of its plugs left out."""
    if not well.core.plugs or well.core.plugs.is_left_out is None:
        return well
    return replace(well, core=replace(well.core, plugs=replace(well.core.plugs, is_left_out=None)))
