"""The unit that a curve is really in, judged from its own well. A stated unit stands unless impossible."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.roles.mnemonics import suggest_role
from lithoscope.engine.logs.roles.units import (
    ROLES,
    TABLE,
    UPWARD,
    Role,
    factor_between,
    unit_factor,
    unit_key,
    words_of,
)
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Well

FRACTION, PER_CENT = "v/v", "%"
POROSITY, SHARE, PERMEABILITY, DENSITY = "porosity", "share", "permeability", "density"
"""The quantities whose unit a number can show. A share is a saturation, or the volume of a mineral."""

POROSITY_ROLES = ("NPHI", "DPHI", "PHI")
VERTICAL_ROLES = ("TVD", "TVDSS")

_HIGHEST_POROSITY = 0.6  # of any reservoir, as a fraction
_POROSITY_WORD = re.compile(
    r"""\b(
        (c|core|he)?phi([etfdnsxhv]|nd|he|core)? | [a-z]phi
        | (?!vapor)([a-z]{0,3}|core)por | c?por([otdnfhv]|he|core) | pore(?![ ][a-z]{3})  # not pore volume
        | [a-z]*poros[a-z]* | порист\w* | pign | pige | tcmr | cmrp
    )\d*\b""",
    re.VERBOSE,
)
_SHARE_WORD = re.compile(
    r"(sw(e|t|i|irr|a|ar|u)?|suwi|sxo[et]?|bvw[et]?|vw?(sh|cl)[a-z]{0,4}|v(sand|coal|carb))\d?"
)
_SHARE_PHRASE = re.compile(r"saturation|(shale|clay) volume|volume of (shale|clay)")
_OF_ANOTHER_THING = {"flag", "qc", "unfam", "cut", "class", "type", "index", "ratio", "h", "sum", "thickness"}
_OTHER_LOGS = ("GR", "RHOB", "RT", "DT", "PE", "SP", "X")
_TEMPERATURES = {
    spelling.format(scale): scale for scale in "cf" for spelling in ("{}", "deg{}", "degree{}", "degrees{}")
}
_OF_TEMPERATURE: dict[object, Callable[[Floats], Floats]] = {
    ("c", "f"): lambda celsius: celsius * 1.8 + 32,
    ("f", "c"): lambda fahrenheit: (fahrenheit - 32) / 1.8,
    **dict.fromkeys([("c", "c"), ("f", "f")], lambda same: same),
}
_DECIMALS = 12  # so that 7 % is exactly 0.07, and a cut-off there treats both alike

_ENOUGH = 1000  # samples from which to take a median
_HIGHEST_LOGS = 1500  # above sea level; logs further from it than this are taken to be below it
_STEEPEST_CLIMB = 0.3, 0.7  # 107 degrees; or 134, where the sign or the rig has a say too
_STRETCHES = 20  # in which a hole's slope is measured
_LOWEST_RIG_M = -100.0  # above sea level
_DATUM_ERROR_M = 50.0
_ELEVATION = re.compile(r"(?i)elevation|altitude|height|above.(mean.)?sea|positive.up|отметк|海拔")
_LOG10 = "log10 ohm.m"
_LOGARITHM = re.compile(r"(?i)\b(log ?10|logarithm of|lg\b|log ?\()")
_LARGEST_LOG10 = 5.0
_SHEAR_RATIO = 1.9  # of shear to compressional slowness
_WIDEST_BIT_INCHES = 37


# Any curve


class Reading(NamedTuple):
    """An input's values in one well, and what they are."""

    values: Floats
    unit: str = ""
    """Always v/v or % for a porosity or a share; or "" if its values leave that in doubt."""
    quantity: str = ""

    @property
    def is_fraction(self) -> bool:
        return self.quantity in (POROSITY, SHARE)

    def in_unit(self, unit: str, name: str, well: Well) -> Self:
        """Converted. A curve that states no unit, and whose values cannot show one, is taken as it is."""
        if not unit or unit == self.unit:
            return self
        if self.is_fraction and not self.unit:
            raise MissingCurve(
                f"{name} in {well.name} could be a fraction or in per cent. Correct its unit in the file, "
                f"or say which in a formula, as in MY_CURVE [%] = {name}."
            )
        unit = (spell_fraction(unit) or unit) if self.is_fraction else unit
        would_pass_for_fraction = not self.unit and spell_fraction(unit) == FRACTION
        if would_pass_for_fraction and judge_values(self.values, "", SHARE).unit == PER_CENT:
            return self._replace(unit=PER_CENT).in_unit(unit, name, well)  # they are too high for fractions
        for role in ROLES["RT"], ROLES["DT"]:  # which may be conductivities and velocities
            if unit == role.unit and (own := role.unit_spelled(self.unit)):
                return self._replace(values=role.to_fixed_unit(self.values, own), unit=unit)
        if (
            scales := (_TEMPERATURES.get(name_key(self.unit)), _TEMPERATURES.get(name_key(unit)))
        ) in _OF_TEMPERATURE:
            return self._replace(values=_OF_TEMPERATURE[scales](self.values), unit=unit)
        factor = unit_factor(self.unit, unit, name, well)
        values = self.values if factor == 1 else np.round(self.values * factor, _DECIMALS)
        return self._replace(values=values, unit=unit)


def judge_curve(well: Well, curve: str, values: Floats, quantity: str = "") -> Reading:
    """A curve without the values that no rock could give. `quantity` is what it is being used as."""
    heading = well.headings[curve]
    if played := _role_and_unit(well, curve):
        role, unit = played
        reading = Reading(values, unit, POROSITY if role in POROSITY_ROLES else quantity_of("", unit))
    else:
        reading = judge_values(values, heading.unit, quantity_of(*heading[:3]) or quantity)
    if reading.quantity == PERMEABILITY:
        return reading._replace(values=np.where(values < 0, np.nan, values))
    if not (reading.is_fraction and reading.unit):
        return reading
    whole = 100 if reading.unit == PER_CENT else 1
    # A saturation that was not clipped may be far over 1, and a density porosity under 0.
    highest = ROLES["DPHI"].possible[1] if reading.quantity == POROSITY else 90
    is_impossible = (values <= -whole) | (values == -1) | (values > highest * whole)
    return reading._replace(values=np.where(is_impossible, np.nan, values))


def header_may_mislead(well: Well, curve: str) -> bool:
    """Whether `judge_curve` could find the curve in another unit than it states. It loads no samples."""
    return quantity_of(*well.headings[curve][:3]) in (POROSITY, SHARE) or bool(_role_and_unit(well, curve))


def _role_and_unit(well: Well, curve: str) -> tuple[str, str] | None:
    """The first role that the curve plays, and the unit that it was given for that."""
    for role, chosen in well.roles.items():
        if chosen.curve == curve:
            return role, chosen.unit
        for run in well.splices[role].runs if role in well.splices else ():
            if run.curve == curve:
                return role, run.unit
    return None


@lru_cache(4096)
def quantity_of(mnemonic: str, unit: str, description: str = "") -> str:
    """What a header line shows a curve to be, or ""."""
    if unit and factor_between(unit, "mD"):
        return PERMEABILITY
    if ROLES["RHOB"].unit_spelled(unit):
        return DENSITY
    words, described = words_of(mnemonic), description.casefold()
    if _OF_ANOTHER_THING.intersection([*words, *words_of(described)]) or not _could_be_fraction(unit):
        return ""
    if unit_key(unit) in ("pu", "p.u"):
        return POROSITY
    if any(map(_SHARE_WORD.fullmatch, words)) or _SHARE_PHRASE.search(described):
        return SHARE
    return POROSITY if _POROSITY_WORD.search(" ".join(words)) or "porosity" in described else ""


def judge_values(values: Floats, stated: str, quantity: str) -> Reading:
    """A stated unit stands unless the values make it impossible. Where none is stated, they decide."""
    if quantity not in (POROSITY, SHARE):
        return Reading(values, stated, quantity)
    unit = spell_fraction(stated)
    some = values[:: len(values) // 5000 + 1]
    # Zeros suit either unit, and so does 1, at which fractions are clipped. Codes for missing suit neither.
    telling = some[(some > 0) & (some != 1) & (some <= 100)]
    if not _could_be_fraction(stated) or ((some > 100) & (some < 999)).sum() > len(telling):
        return Reading(values, stated)
    if not len(telling):
        return Reading(values, unit or FRACTION, quantity)
    if quantity == SHARE:
        is_per_cent = telling.max() > 1 if unit == PER_CENT else np.mean(telling > 2) > 0.5
        return Reading(values, PER_CENT if is_per_cent else FRACTION, quantity)
    too_high = np.mean(telling > _HIGHEST_POROSITY)
    if unit == FRACTION:
        unit = PER_CENT if np.mean(telling > 1) > 0.5 else FRACTION
    elif unit == PER_CENT:
        unit = PER_CENT if telling.max() >= 0.5 else ""
    elif too_high <= 0.1 and np.mean((telling > 1.5) & (telling < 60)) <= 0.02:
        unit = FRACTION
    else:
        unit = PER_CENT if too_high >= 0.3 or np.mean(telling > 1) > 0.1 else ""
    return Reading(values, unit, quantity)


def spell_fraction(unit: str) -> str:
    """v/v or %, however a header spells it; "" for any other unit."""
    return ROLES["NPHI"].unit_spelled(unit) or ""


def _could_be_fraction(unit: str) -> bool:
    is_foreign = unit_key(unit) in TABLE["foreign"].split()
    return not is_foreign and not any(ROLES[role].unit_spelled(unit) for role in _OTHER_LOGS)


# The curve that plays a role


def judged_unit(well: Well, role: str, name: str) -> tuple[str, bool]:
    """The unit that a curve is really in, and whether its values are typical of the role in that unit."""
    entry, curve, values = ROLES[role], well.headings[name], _some_values(well, name)
    stated = _stated_unit(entry, curve, values)
    if not len(values):
        return stated or entry.unit, False
    if role in VERTICAL_ROLES:
        unit = stated or ("ft" if well.depth_unit == "ft" else "m")
        is_upward = np.median(values) < 0 if role == "TVD" else _is_elevation(well, name, unit)
        return unit + (UPWARD if is_upward else ""), True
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
        is_described = _LOGARITHM.search(f"{curve.unit} {curve.description}")
        size = np.median(values) if is_described else values.max()
        if (is_described or is_named) and size < _LARGEST_LOG10:
            return _LOG10
    implied = role.implied.get(suggestion.key) if suggestion else None
    if implied and (not spelled or role.conversions[spelled].form != role.conversions[implied].form):
        return implied
    return spelled


def _is_elevation(well: Well, name: str, unit: str) -> bool:
    """Whether a TVDSS curve grows upward. A lateral may climb, and a land well may lie above sea level."""
    vertical = ROLES["TVDSS"].to_fixed_unit(well.values(name), unit)
    rows = np.flatnonzero(~np.isnan(vertical))
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _STRETCHES + 1)).astype(int)]
    vertical, measured = vertical[rows], well.depth[rows] * well.metres
    middle = float(np.median(vertical))
    is_far_from_sea = abs(middle) > _HIGHEST_LOGS

    # Where a hole is steep, it goes down. A spike rises as often as it falls, and has no say.
    changes = np.diff(vertical)
    steepest = _STEEPEST_CLIMB[is_far_from_sea or well.elevation is not None]
    is_steep = np.abs(changes) > steepest * np.diff(measured)
    votes = np.sign(changes[is_steep]).sum()
    if votes and abs(votes) >= min(2, len(changes)):
        return bool(votes < 0)
    if (tvd := well.roles.get("TVD")) and tvd.curve in well.headings:
        below_rig = ROLES["TVD"].to_fixed_unit(well.values(tvd.curve), tvd.unit)[rows]
        if agreement := np.nansum(np.diff(below_rig) * changes):
            return bool(agreement < 0)
    may_be_depth, may_be_elevation = (_can_be_reached(well, measured, sign * vertical) for sign in (1, -1))
    if may_be_depth != may_be_elevation:
        return may_be_elevation
    if middle < 0 or is_far_from_sea:
        return middle < 0
    # A lateral is taken to be below sea level, unless its header line says otherwise.
    heading = well.headings[name]
    is_falling_z = heading.mnemonic.upper().startswith("Z") and vertical[-1] < vertical[0]
    is_falling_z = is_falling_z and not re.search(r"(?i)depth|tvd", heading.description)
    return bool(is_falling_z or _ELEVATION.search(heading.description))


def _can_be_reached(well: Well, measured: Floats, tvdss: Floats) -> bool:
    """A hole lies below its rig, and no deeper than it is long. All are in metres."""
    if well.elevation is None:
        return bool(np.median(measured - tvdss) >= _LOWEST_RIG_M)
    tvd = tvdss + well.elevation * well.metres
    return bool(np.median(tvd) >= 0 and np.median(measured - tvd) >= -_DATUM_ERROR_M)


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
