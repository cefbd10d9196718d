"""Columns of logs or plugs in which cells carry their own per cent sign."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.logs.curve_units import FRACTION, spell_fraction


def in_one_unit(values: Floats, has_sign: Mask, unit: str, name: str) -> tuple[Floats, str, list[str]]:
    """A column's values, their unit, and any note. A heading that states fractions stands.

    A spreadsheet shows 0.2 in a cell that has lost its format, between cells of 18.5% and 21.0%.
    """
    has_sign = has_sign & ~np.isnan(values)
    if not has_sign.any():
        return values, unit, []
    if spell_fraction(unit) == FRACTION:
        return np.where(has_sign, (values / 100).round(12), values), unit, []
    bare = values[~has_sign & ~np.isnan(values)]
    if bare.any() and bare.max() <= 1 < np.median(values[has_sign]):
        note = f"In {name}, numbers without a per cent sign, such as {bare.max():g}, are taken as fractions."
        return np.where(has_sign, values, (values * 100).round(10)), "%", [note]
    return values, "%", []
