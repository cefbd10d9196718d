"""A well's plugs with those of a further table."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.curve_units import POROSITY, judge_values, spell_fraction
from lithoscope.engine.logs.depth_matching import is_porosity
from lithoscope.engine.logs.units import unit_key
from lithoscope.engine.wells.core import Measurement, Plugs
from lithoscope.engine.wells.joined_core import SAME_DEPTH_M
from lithoscope.engine.wells.well import Well

_SHARES = {"v/v": 1.0, "%": 0.01}
_SAME_VALUE = 1e-9
_FEWEST_TO_RECOGNISE = 3  # different values, by which the same plugs are known at other depths


def add_plugs(old: Well, new: Well) -> tuple[Well, str]:
    """The new well with the old one's plugs too, and the first thing of theirs that it changes, or "".

    A plug at the depth of an old one is the same plug, and may bring further measurements.
    """
    own, added = old.core.plugs, new.core.plugs
    assert own is not None
    assert added is not None
    rows = _rows_among(own.depth, added.depth, SAME_DEPTH_M / old.metres)
    depth = np.append(own.depth, added.depth[rows >= len(own.depth)])
    measurements = {name: _padded(each, len(depth)) for name, each in own.measurements.items()}
    clashes = []
    for heading, measured in added.measurements.items():
        name, measured = _as_old_measurement(own, heading, measured)
        _, values, is_limit = measurements.setdefault(name, _padded(measured, len(depth), keep=False))
        has_value = ~np.isnan(measured.values)
        at, given = rows[has_value], measured.values[has_value]
        differs = ~np.isnan(values[at]) & ~np.isclose(values[at], given, rtol=_SAME_VALUE, atol=0)
        clashes += [
            f"{name} of {values[row]:g} at {depth[row]:.10g} {old.depth_unit}" for row in at[differs][:1]
        ]
        if np.isnan(values[at]).any() and _is_same_series(values[~np.isnan(values)], given):
            clashes.append(f"the same values of {name} at other depths")
        values[at], is_limit[at] = given, measured.is_limit[has_value]
    plugs = Plugs(depth, measurements).at_depths(depth)
    return replace(new, core=replace(new.core, plugs=plugs)), "".join(clashes[:1])


def _rows_among(own: Floats, added: Floats, slack: float) -> Ints:
    """For each added plug, the row of the old one at its depth, or a new row. Repeats pair off in order."""
    rows, at, next_row = [], 0, len(own)
    own_depths = own.tolist()
    for depth in added.tolist():
        while at < len(own) and own_depths[at] < depth - slack:
            at += 1
        if at < len(own) and own_depths[at] <= depth + slack:
            rows.append(at)
            at += 1
        else:
            rows.append(next_row)
            next_row += 1
    return np.array(rows)


def _padded(measured: Measurement, count: int, keep: bool = True) -> Measurement:
    values, is_limit = np.full(count, np.nan), np.zeros(count, bool)
    if keep:
        values[: len(measured.values)], is_limit[: len(measured.values)] = measured.values, measured.is_limit
    return Measurement(measured.unit, values, is_limit)


def _as_old_measurement(own: Plugs, name: str, added: Measurement) -> tuple[str, Measurement]:
    """Under the name and in the unit of the old one that it continues. In another unit, it is kept apart."""
    alike = (each for each in own.measurements if name_key(each) == name_key(name))
    if (old_name := name if name in own.measurements else next(alike, None)) is None:
        return name, added
    old = own.measurements[old_name]
    old_share, added_share = _share_in(name, old), _share_in(name, added)
    if old_share and added_share:
        return old_name, added._replace(values=(added.values * added_share / old_share).round(12))
    if not old.unit or not added.unit or unit_key(old.unit) == unit_key(added.unit):
        return old_name, added
    return f"{name} in {added.unit}", added


def _share_in(name: str, measured: Measurement) -> float:
    """1 for fractions, 0.01 for per cent, and 0 for anything else. A porosity's size shows which it is."""
    unit = spell_fraction(measured.unit)
    if not unit and is_porosity(name) and not np.isnan(measured.values).all():
        unit = judge_values(measured.values, "", POROSITY).unit
    return _SHARES.get(unit, 0.0)


def _is_same_series(own: Floats, added: Floats) -> bool:
    return np.array_equal(own, added) and len(np.unique(own)) >= _FEWEST_TO_RECOGNISE
