"""What a plain curve measures and the unit that it is really in, judged from its own well alone."""

import re
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.logs.processing.splicing import splice_of
from lithoscope.engine.logs.roles.units import ROLES, TABLE, factor_between, unit_factor, unit_key, words_of
from lithoscope.engine.wells.well import Well

FRACTION, PER_CENT = "v/v", "%"
POROSITY, SHARE, PERMEABILITY, DENSITY = "porosity", "share", "permeability", "density"
"""The quantities whose unit a number can show. A share is a saturation, or the volume of a mineral."""

HIGHEST_POROSITY = 0.6
"""Of any reservoir, as a fraction."""

_POROSITY_WORD = re.compile(
    r"(c?phi(e|t|f|d|n|s|x|nd)?|[a-z]phi|por[oetdnf]|[a-z]{0,2}por|porosity|pign|pige|tcmr|cmrp)\d?"
)
_SHARE_WORD = re.compile(
    r"(sw(e|t|i|irr|a|ar|u)?|suwi|sxo[et]?|bvw[et]?|vw?(sh|cl)[a-z]{0,4}|v(sand|coal|carb))\d?"
)
_SHARE_PHRASE = re.compile(r"saturation|(shale|clay) volume|volume of (shale|clay)")
_OF_ANOTHER_THING = {"flag", "qc", "unfam", "cut", "class", "type", "index", "ratio", "h", "sum", "thickness"}
_OTHER_LOGS = ("GR", "RHOB", "RT", "DT", "PE", "SP", "X")
_DECIMALS = 12  # so that 7 % is exactly 0.07, and a cut-off there treats both alike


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
        if (
            not self.unit
            and spell_fraction(unit) == FRACTION
            and judge_values(self.values, "", SHARE).unit == PER_CENT
        ):
            return self._replace(unit=PER_CENT).in_unit(unit, name, well)  # they are too high for fractions
        for role in ROLES["RT"], ROLES["DT"]:  # which may be conductivities and velocities
            if unit == role.unit and (own := role.unit_spelled(self.unit)):
                return self._replace(values=role.to_fixed_unit(self.values, own), unit=unit)
        factor = unit_factor(self.unit, unit, name, well)
        values = self.values if factor == 1 else np.round(self.values * factor, _DECIMALS)
        return self._replace(values=values, unit=unit)


def judge_curve(well: Well, curve: str, values: Floats, quantity: str = "") -> Reading:
    """A curve without the values that no rock could give. `quantity` is what it is being used as."""
    heading = well.headings[curve]
    played = [(role, run) for role in well.roles for run in splice_of(well, role).runs if run.curve == curve]
    if played:
        role, run = played[0]
        quantity = POROSITY if role in ("NPHI", "DPHI", "PHI") else quantity_of("", run.unit)
        reading = Reading(values, run.unit, quantity)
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
    return POROSITY if any(map(_POROSITY_WORD.fullmatch, words)) or "porosity" in described else ""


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
    too_high = np.mean(telling > HIGHEST_POROSITY)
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
