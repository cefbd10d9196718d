"""The table of roles and units, and conversion from one unit to another."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lithoscope import resources
from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.well import Well

TABLE = tomllib.loads(Path(resources.__file__).with_name("roles.toml").read_text(encoding="utf-8"))
UPWARD = ", upward"
"""After the unit of a vertical depth that is written as an elevation."""

_MILLIDARCIES = {"md": 1.0, "millidarcy": 1.0, "d": 1000.0, "darcy": 1000.0}


class Conversion(NamedTuple):
    scale: float = 1.0
    form: str = "linear"
    spellings: str = ""


@dataclass(frozen=True)
class Role:
    """What a curve measures. `resources/roles.toml` explains the fields."""

    description: str
    conversions: Mapping[str, Conversion]
    has_matrix: bool
    mnemonics: tuple[str, ...]
    families: tuple[re.Pattern[str], ...]
    phrase: re.Pattern[str] | None
    implied: Mapping[str, str]
    doubtful: frozenset[str]
    described: tuple[str, ...]
    vague: frozenset[str]
    unless: tuple[str, ...]
    never: re.Pattern[str] | None
    keywords: tuple[str, ...]
    possible: tuple[float, float]
    credible: tuple[float, float]
    typical: tuple[float, float, float]
    guesses: tuple[str, ...]

    @property
    def units(self) -> tuple[str, ...]:
        """Those that a curve may be in."""
        return tuple(self.conversions)

    @property
    def unit(self) -> str:
        """The one in which values are handed on."""
        return self.units[0]

    def unit_spelled(self, text: str) -> str | None:
        """Which of `units` a header means, if any."""
        key = unit_key(text)
        for unit, conversion in self.conversions.items():
            if text == unit or key in conversion.spellings.split():
                return unit
        return None

    def to_fixed_unit(self, values: Floats, unit: str) -> Floats:
        """A new array in the fixed unit."""
        scale, form, _ = self.conversions[unit]
        with np.errstate(divide="ignore", over="ignore"):
            if form == "reciprocal":
                return scale / values
            return 10.0**values if form == "log10" else values * scale

    def blank_impossible(self, values: Floats) -> Floats:
        """The same array, with NaN in place of what no rock could give."""
        values[(values < self.possible[0]) | (values > self.possible[1])] = np.nan
        return values


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(name_key, text.split()))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


@lru_cache(1024)
def unit_key(text: str) -> str:
    """One spelling for a unit, whatever its case, brackets, superscripts or micro sign."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("μ", "u").replace(" ", "")
    return plain.strip("()[]").rstrip(".")


@lru_cache(1024)
def depth_unit_spelled(text: str) -> str:
    """The key of `depths.METRES` that a header means, or ""."""
    return next((unit for unit, known in TABLE["depths"].items() if unit_key(text) in known.split()), "")


def metres_in(unit: str) -> float:
    """The length of a unit as a header spells it, or 0 if it is no length."""
    return METRES.get(depth_unit_spelled(unit)) or TABLE["other_lengths"].get(unit_key(unit), 0.0)


def _conversions_of(quantity: str) -> dict[str, Conversion]:
    if quantity in TABLE["units"]:
        return {unit: Conversion(**how) for unit, how in TABLE["units"][quantity].items()}
    fixed = TABLE["lengths"][quantity]
    spellings = [*" ".join(TABLE["depths"].values()).split(), *TABLE["other_lengths"]]
    conversions = {
        unit: Conversion(
            metres_in(unit) / metres_in(fixed),
            spellings=" ".join(each for each in spellings if metres_in(each) == metres_in(unit)),
        )
        for unit in (fixed, *TABLE["lengths"]["units"])
    }
    if quantity == "vertical":
        conversions |= {unit + UPWARD: Conversion(-each.scale) for unit, each in conversions.items()}
    return conversions


def _role(name: str, entry: dict[str, Any]) -> Role:
    conversions = _conversions_of(entry["units"])
    implied = {name_key(mnemonic): unit for mnemonic, unit in entry.get("implied", {}).items()}
    return Role(
        description=entry["description"],
        conversions=conversions,
        has_matrix=name in ("NPHI", "DPHI"),
        mnemonics=(*keys_of(entry["mnemonics"]), *implied),
        families=tuple(map(re.compile, entry.get("families", []))),
        phrase=re.compile(entry["phrase"]) if "phrase" in entry else None,
        implied=implied,
        doubtful=frozenset(keys_of(entry.get("doubtful", ""))),
        described=keys_of(entry.get("described", "")),
        vague=frozenset(keys_of(entry.get("vague", ""))),
        unless=keys_of(entry.get("unless", "")),
        never=re.compile(entry["never"], re.X) if "never" in entry else None,
        keywords=keys_of(entry.get("keywords", "")),
        possible=tuple(entry["possible"]),
        credible=tuple(entry.get("credible", (max(entry["possible"][0], 0), entry["possible"][1]))),
        typical=tuple(entry["typical"]),
        guesses=tuple(entry.get("guesses", list(conversions)[:1])),
    )


ROLES: Mapping[str, Role] = {name: _role(name, entry) for name, entry in TABLE["roles"].items()}


@lru_cache(1024)
def factor_between(own: str, wanted: str) -> float | None:
    """What brings values in one unit to another; None if that is not known."""
    if name_key(own) == name_key(wanted):
        return 1.0
    if {name_key(own), name_key(wanted)} <= _MILLIDARCIES.keys():
        return _MILLIDARCIES[name_key(own)] / _MILLIDARCIES[name_key(wanted)]
    for role in ROLES.values() if own and wanted else ():
        spelled = [role.unit_spelled(unit) for unit in (own, wanted)]
        conversions = [role.conversions[unit] for unit in spelled if unit is not None]
        if len(conversions) == 2 and all(each.form == "linear" for each in conversions):
            return conversions[0].scale / conversions[1].scale
    return None


def unit_factor(own: str, wanted: str, curve: str, well: Well) -> float:
    """What brings a curve to the unit wanted. A curve that states no unit is taken as it is."""
    factor = factor_between(own, wanted) if own and wanted else 1.0
    if factor is None:
        raise MissingCurve(
            f"{curve} is in {own} in {well.name}, but is needed in {wanted}. "
            "Correct its unit, or leave it out."
        )
    return factor
