"""The unit that a curve is really in. A stated unit stands unless it is impossible."""

import math
import re

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.mnemonics import suggest_role
from lithoscope.engine.logs.units import ROLES, Role, words_of
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Well

VERTICAL_ROLES = ("TVD", "TVDSS")

_ENOUGH = 1000  # samples from which to take a median
_HIGHEST_LOGS = 1500  # above sea level; logs further from it than this are taken to be below it
_LOG10 = "log10 ohm.m"
_LARGEST_LOG10 = 5.0
_SHEAR_RATIO = 1.9  # of shear to compressional slowness
_WIDEST_BIT_INCHES = 37


def judged_unit(well: Well, role: str, name: str) -> tuple[str, bool]:
    """The unit that a curve is really in, and whether its values are typical of the role in that unit."""
    entry, curve, values = ROLES[role], well.headings[name], _some_values(well, name)
    stated = _stated_unit(entry, curve, values)
    if not len(values):
        return stated or entry.unit, False
    if role in VERTICAL_ROLES:
        unit = stated or ("ft" if well.depth_unit == "ft" else "m")
        return unit + (", upward" if _is_elevation(role, values) else ""), True
    if role == "DRHO" and ((values > 1.2) & (values < 3.2)).mean() > 0.9:
        return entry.unit, False  # bulk density under the wrong name; a correction in kg/m3 ranges widely
    lowest, usual, highest = entry.typical

    def sizes(unit: str) -> tuple[float, float]:
        ranked = np.sort(np.abs(entry.to_fixed_unit(values, unit)))
        return ranked[len(ranked) // 2], ranked[len(ranked) * 9 // 10]

    if stated is not None:
        median, high = sizes(stated)
        if high >= entry.credible[0] and median <= entry.credible[1]:  # tight rock has a low median
            return stated, bool(high >= lowest / 2 and median <= 2 * highest)
    medians = {unit: sizes(unit)[0] for unit in _possible_units(well, role, values)}
    fitting = [unit for unit, median in medians.items() if lowest <= median <= highest]
    if not fitting:
        return stated or entry.unit, False
    if len(fitting) > 1:
        expected = _expected_value(well, role)
        if expected is None and role in ("DT", "DTS") and well.depth_unit == "ft":
            return "us/ft", True
        usual = expected or usual
    return min(fitting, key=lambda unit: abs(math.log(medians[unit] / usual + 1e-12))), True


def _some_values(well: Well, name: str) -> Floats:
    values = well.values(name)
    values = values[~np.isnan(values)]
    return values[:: len(values) // _ENOUGH + 1]


def _stated_unit(role: Role, curve: Heading, values: Floats) -> str | None:
    spelled, suggestion = role.unit_spelled(curve.unit), suggest_role(curve)
    if _LOG10 in role.conversions and len(values):
        is_named = not spelled and {"log", "lg", "log10"} & set(words_of(curve.mnemonic))
        is_described = re.search(
            r"(?i)\b(log ?10|logarithm of|lg\b|log ?\()", f"{curve.unit} {curve.description}"
        )
        if (is_described and np.median(values) < _LARGEST_LOG10) or (
            is_named and values.max() < _LARGEST_LOG10
        ):
            return _LOG10
    implied = role.implied.get(suggestion.key) if suggestion else None
    if implied and (not spelled or role.conversions[spelled].form != role.conversions[implied].form):
        return implied
    return spelled


def _is_elevation(role: str, values: Floats) -> bool:
    """A hole may climb at its end, so the direction tells only where the sign cannot."""
    if role == "TVD" or np.abs(values).min() > _HIGHEST_LOGS:
        return bool(np.median(values) < 0)
    return bool(values[-1] < values[0])


def _possible_units(well: Well, role: str, values: Floats) -> tuple[str, ...]:
    """A hole of 22 may be in inches or centimetres. It takes a metric sonic, or the bit, to show which."""
    guesses = ROLES[role].guesses
    if role not in ("CALI", "BS"):
        return guesses
    is_metric = "DT" in well.roles and well.roles["DT"].unit == "us/m"
    has_bit = role == "CALI" and _median_of(well, "BS")
    return (*guesses, "cm") if is_metric or has_bit or np.median(values) > _WIDEST_BIT_INCHES else guesses


def _expected_value(well: Well, role: str) -> float | None:
    """About what the role should read, going by the well's other logs."""
    if role == "DT" and (density := _median_of(well, "RHOB")):
        return 1e6 / (density / 0.23) ** 4  # Gardner and others (1974), in us/ft
    if role == "DTS" and (slowness := _median_of(well, "DT")):
        return _SHEAR_RATIO * slowness
    return _median_of(well, "BS") if role == "CALI" else None


def _median_of(well: Well, role: str) -> float | None:
    chosen = well.roles.get(role)
    if not chosen or chosen.curve not in well.headings or not len(values := _some_values(well, chosen.curve)):
        return None
    median = float(np.median(ROLES[role].to_fixed_unit(values, chosen.unit)))
    return median if median > 0 else None
