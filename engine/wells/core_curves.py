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
    if name == well.core.curve and well.core.descriptions:
        return well
    if not _is_discrete(well.values(name)):
        raise LithoscopeError(
            f"{name} in {well.name} has fractions, so it is a measurement or was interpolated. "
            "Choose a curve of whole facies codes or names."
        )
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.curve != name}
    core = replace(well.core, descriptions=curve_intervals(well, name), curve=name, shifts=())
    return replace(well, core=core, roles=roles)


def with_core_facies(well: Well, descriptions: Intervals, curve: str = "") -> Well:
    """The well with these core facies. `curve` names the curve that they were taken from, if any."""
    return replace(well, core=replace(well.core, descriptions=descriptions, curve=curve))


def curve_intervals(well: Well, name: str) -> Intervals:
    """The beds of a discrete curve. Where rows mark only the changes, each holds down to the next."""
    depth = well.depth
    bases = np.append(depth[1:], depth[-1] + 2 * TOLERANCE) if lists_changes(well) else None
    return Intervals.from_samples(depth, well.values(name), bases)


def lists_changes(well: Well) -> bool:
    """Whether the well is only a discrete log, with a row for each change and perhaps one to end it."""
    if well.roles or not well.headings or well.row_count < 2 or any(c.legend for c in well.headings.values()):
        return False
    columns = well.samples.columns.values()
    if not all(map(_is_discrete, columns)):
        return False
    changes = np.unique(np.concatenate([equal_runs(values[:-1])[0] for values in columns]))
    return len(changes) == well.row_count - 1


def _is_discrete(values: np.ndarray) -> bool:
    return values.dtype.kind != "f" or not (values % 1 > 0).any()
