"""Core facies from a curve."""

import re
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.own_predictions import refuse_own_prediction
from lithoscope.engine.wells.well import Well, curve_named

_POSITION = re.compile(r"(?i)(ss)?_?tvd\w*|[xyz](_?loc)?|md|twt|east(ing)?|north(ing)?")

_FEWEST_STEPS = 10


def with_core_curve(well: Well, curve_name: str) -> Well:
    """The well with a curve's codes or names as its core facies. That curve then plays no role."""
    name = curve_named(well, curve_name)
    if name == well.core.curve and well.core.descriptions:
        return well
    refuse_own_prediction(well, name)
    if not _is_discrete(well.values(name)):
        raise LithoscopeError(
            f"{name} in {well.name} has fractions, so it is a measurement or was interpolated. "
            "Choose a curve of whole facies codes or names."
        )
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.curve != name}
    core = replace(well.core.at_log_depth(), descriptions=curve_intervals(well, name), curve=name)
    return replace(well, core=core, roles=roles)


def with_core_facies(well: Well, descriptions: Intervals, curve: str = "") -> Well:
    """The well with these core facies. `curve` names the curve that they were taken from, if any."""
    return replace(well, core=replace(well.core, descriptions=descriptions, curve=curve))


def curve_intervals(well: Well, name: str) -> Intervals:
    """The beds of a discrete curve. Where rows mark only the changes, each holds down to the next."""
    depth = well.depth
    bases = np.append(depth[1:], depth[-1] + 2 * TOLERANCE) if lists_changes(well) else None
    values = well.values(name)
    for other, heading in well.headings.items():
        is_further_run = other != name and heading.mnemonic == name and len(well.log_sets) > 1
        if is_further_run and well.values(other).dtype.kind == values.dtype.kind:
            values = np.where(has_value(values), values, well.values(other))
    return Intervals.from_samples(depth, values, bases)


def facies_columns(well: Well) -> list[str]:
    """The well's curves, without those that only say where each row is."""
    return [name for name in well.headings if not _POSITION.fullmatch(name)]


def lists_changes(well: Well) -> bool:
    """Whether the well is only a discrete log, with a row for each change and perhaps one to end it."""
    if well.roles.keys() - {"TVDSS", "X", "Y"} or any(each.legend for each in well.headings.values()):
        return False
    columns = [well.values(name) for name in facies_columns(well)]
    if not columns or well.row_count < 2:
        return False
    if not all(map(_is_discrete, columns)):
        return False
    steps = np.diff(well.depth)
    if len(steps) >= _FEWEST_STEPS and np.isclose(steps, np.median(steps), rtol=0.1).mean() > 0.8:
        return False  # beds are not all one thickness, so it is a log in whole numbers, such as counts
    changes = np.unique(np.concatenate([equal_runs(values[:-1])[0] for values in columns]))
    return len(changes) == well.row_count - 1


def _is_discrete(values: np.ndarray) -> bool:
    return values.dtype.kind != "f" or not (values % 1 > 0).any()
