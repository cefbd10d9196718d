"""Small changes to wells, which many tests need."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.parameters import ParameterTable


def with_columns(well, **columns):
    return well.with_samples(replace(well.samples, columns={**well.samples.columns, **columns}))


def with_paint(well, beds, scheme=None):
    return replace(well, paint=(*well.paint, Paint(scheme, beds)))


def shift_all(shift, fitted=False):
    """One shift for all of a well's core."""
    return (CoreShift(-np.inf, np.inf, shift, fitted),)


def shift_beds(beds, down):
    return Intervals(tuple(Interval(top + down, base + down, label) for top, base, label in beds))


def with_environments(well, environments):
    """With whether each zone is marine, in place of what it had."""
    return well.with_settings(parameters=ParameterTable.of_environments(environments))


def environments_of(owner):
    """Of a well or a preparation, by zone key."""
    return {cell.zone: bool(cell.value) for cell in owner.settings.parameters.cells}
