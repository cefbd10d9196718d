"""Core facies from a curve."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.well import Well, curve_named


def with_core_curve(well: Well, curve_name: str) -> Well:
    """The well with a curve's codes or names as its core facies. That curve then plays no role."""
    name = curve_named(well, curve_name)
    if name == well.core_curve and well.core:
        return well
    if not _is_discrete(well.samples.columns[name]):
        raise LithoscopeError(
            f"{name} in {well.name} has fractions, so it is a measurement or was interpolated. "
            "Choose a curve of whole facies codes or names."
        )
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.curve != name}
    return replace(well, core=curve_intervals(well, name), core_curve=name, core_shift=0.0, roles=roles)


def curve_intervals(well: Well, name: str) -> Intervals:
    """The beds of a discrete curve. Where rows mark only the changes, each holds down to the next."""
    depth = well.depth
    bases = np.append(depth[1:], depth[-1] + 2 * TOLERANCE) if lists_changes(well) else None
    return Intervals.from_samples(depth, well.samples.columns[name], bases)


def lists_changes(well: Well) -> bool:
    """Whether the well is only a discrete log, with a row for each change and perhaps one to end it."""
    if well.roles or not well.curves or well.data.count < 2 or any(c.legend for c in well.curves.values()):
        return False
    columns = well.samples.columns.values()
    if not all(map(_is_discrete, columns)):
        return False
    changes = np.unique(np.concatenate([equal_runs(values[:-1])[0] for values in columns]))
    return len(changes) == well.data.count - 1


def _is_discrete(values: np.ndarray) -> bool:
    return values.dtype.kind != "f" or not (values % 1 > 0).any()
