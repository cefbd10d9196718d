"""The shift that brings core to log depth."""

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.inputs import default_inputs, input_matrix
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS


class ShiftSuggestion(NamedTuple):
    shift: float
    """To add to the core's own depths, in the well's unit."""
    shifts: Floats
    agreement: Floats
    """At each of `shifts`, the share of the logs' variance that the core facies explain."""


def suggest_core_shift(well: Well, reach: float = 6.0) -> ShiftSuggestion:
    """The shift, within `reach` metres, at which core facies best explain the logs."""
    names = [name for name in default_inputs([well]) if name not in ZONE_INPUTS]
    step = usual_step(well.depth)
    if len(well.core.descriptions.labels) < 2 or not names or not step:
        raise LithoscopeError(
            f"To suggest a shift, {well.name} needs logs, and core with two facies or more."
        )
    logs = input_matrix(well, names, log10=True).T
    step = max(step, reach / well.metres / 100)
    count = round(reach / well.metres / step)
    shifts = step * np.arange(-count, count + 1)
    facies = np.append(np.unique([item.label for item in well.core.descriptions], return_inverse=True)[1], -1)
    agreement = np.zeros(len(shifts))
    for index, shift in enumerate(steps(shifts, "Comparing core with logs")):
        labels = facies[well.core.descriptions.index_at(well.depth - shift)]
        agreement[index] = np.mean([_explained(log, labels) for log in logs])
    if not agreement.any():
        raise LithoscopeError(
            f"The core of {well.name} is more than {reach:g} m from its logs. Check its unit."
        )
    best = np.lexsort((np.abs(shifts), -agreement.round(9)))[0]
    return ShiftSuggestion(round(float(shifts[best]), 4), shifts, agreement)


def _explained(log: Floats, labels: Ints) -> float:
    usable = (labels >= 0) & ~np.isnan(log)
    if usable.sum() < 10 or not np.ptp(log[usable]):
        return 0.0
    centred, labels = log[usable] - log[usable].mean(), labels[usable]
    between = np.bincount(labels, centred) ** 2 / np.maximum(np.bincount(labels), 1)
    return float(between.sum() / (centred @ centred))
