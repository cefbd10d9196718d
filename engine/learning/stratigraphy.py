"""The order and thickness of the training wells' zones, against which a new well's tops are checked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, pairwise
from math import inf, isfinite, log
from statistics import median
from typing import NamedTuple, Self

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.base.names import list_first_few, zone_key
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names, zones_of

_MOST_WELLS = 100
_LIKE_NAMES = 0.6  # the share of letters that a misspelling keeps
_USUAL_ORDER = 0.8  # of the training wells that have both zones
_TOO_THICK = 3.0  # times the thickest in training
_ABSURDLY_THICK = 10.0
_FEET_IN_A_METRE = 1 / METRES["ft"]

Column = tuple[tuple[str, float], ...]
"""One well's zones from the top down, each with its thickness in metres."""


class TopsFault(NamedTuple):
    text: str
    remedy: str = ""
    """Given only for a certain fault, for which the well is refused. Any other needs a look."""


class _Zone(NamedTuple):
    name: str
    key: str
    top: float
    base: float
    """In metres, like the top."""


@dataclass(frozen=True, eq=False)
class Stratigraphy:
    zones: tuple[str, ...] = ()
    """Those that the model classifies."""
    columns: tuple[Column, ...] = ()
    """Of the training wells. Models from before they were kept have none."""

    @classmethod
    def learn(cls, wells: Sequence[Well], zones: tuple[str, ...]) -> Self:
        wells = wells[:: len(wells) // _MOST_WELLS + 1] if zones else []
        columns = (tuple((z.name, round(z.base - z.top, 3)) for z in _read_zones(well)) for well in wells)
        return cls(zones, tuple(filter(None, columns)))

    def has_zone(self, name: str) -> bool:
        return zone_key(name) in self._names

    def find_faults(self, well: Well) -> list[TopsFault]:
        """What is wrong or doubtful in the well's tops."""
        if not self.zones:
            return []
        if not well.tops:
            return [TopsFault("it has no tops, so it may reach outside the zones trained on")]
        zones = _read_zones(well)
        logged = well.depth[0] * well.metres, well.depth[-1] * well.metres
        return [
            *self._check_unit(well, zones),
            *self._check_order(zones),
            *self._check_thickness(well, zones, logged),
            *self._check_names(zones, logged),
            *self._check_dropped_rows(well, zones),
        ]

    @cached_property
    def _names(self) -> dict[str, str]:
        """The model's zones, by key."""
        return {zone_key(name): name for name in self.zones}

    @cached_property
    def _thicknesses(self) -> dict[str, list[float]]:
        """For every zone of the training wells, cored or not. A zone without a base gives none."""
        found: dict[str, list[float]] = {}
        for name, thickness in (zone for column in self.columns for zone in column):
            own = found.setdefault(zone_key(name), [])
            if 0 < thickness < inf:
                own.append(thickness)
        return found

    @cached_property
    def _usual_thickness(self) -> dict[str, float]:
        return {key: median(found) for key, found in self._thicknesses.items() if found}

    @cached_property
    def _thickness_limits(self) -> dict[str, float]:
        """Wider for a zone that varies. One wild top among the training wells does not widen it."""
        limits = {}
        for key, usual in self._usual_thickness.items():
            thickest = min(max(self._thicknesses[key]), 4 * usual)
            limits[key] = thickest * max(_TOO_THICK, 2 * thickest / usual)
        return limits

    @cached_property
    def _wells_with_order(self) -> Counter[tuple[str, str]]:
        """In how many training wells one zone lies above another."""
        keys = ([zone_key(name) for name, _ in column] for column in self.columns)
        return Counter(pair for column in keys for pair in set(combinations(column, 2)))

    @cached_property
    def _widest_stretch(self) -> float:
        """How far a training well's zones are from their usual thickness, as a logarithm."""
        stretches = (self._stretch([(zone_key(name), size) for name, size in c]) for c in self.columns)
        return max((abs(log(stretch)) for stretch in stretches), default=0.0)

    def _stretch(self, zones: Sequence[tuple[str, float]]) -> float:
        """The median of the zones' thicknesses over their usual ones."""
        usual = self._usual_thickness
        ratios = [size / usual[key] for key, size in zones if key in usual and 0 < size < inf]
        return median(ratios) if ratios else 1.0

    def _check_unit(self, well: Well, zones: Sequence[_Zone]) -> Iterator[TopsFault]:
        stretch = self._stretch([(zone.key, zone.base - zone.top) for zone in zones])
        if abs(log(stretch)) < log(_FEET_IN_A_METRE) / 2:
            return
        text = f"its zones are {stretch:.2g} times as thick as in the training wells"
        other, factor = ("ft", 1 / _FEET_IN_A_METRE) if well.depth_unit == "m" else ("m", _FEET_IN_A_METRE)
        fits_other_unit = abs(log(stretch * factor)) < abs(log(stretch))
        is_unheard_of = abs(log(stretch)) > 1.25 * self._widest_stretch
        if well.tops_unit_assumed and fits_other_unit:
            text += f", as they would be if its tops, which state no unit, were in {other}"
            remedy = "Head the column Top (m) or Top (ft), or choose the unit as you import the tops."
            yield TopsFault(text, remedy if is_unheard_of else "")
        elif is_unheard_of and abs(log(stretch)) > log(2.5):
            yield TopsFault(f"{text}, so check the depth unit of its tops")

    def _check_order(self, zones: Sequence[_Zone]) -> Iterator[TopsFault]:
        known = [zone for zone in zones if zone.key in self._thicknesses]
        # A fault or a horizontal well can really pass through a zone twice.
        is_repeated = len({zone.key for zone in known}) < len(known)
        for upper, lower in pairwise(known):
            against = self._wells_with_order[lower.key, upper.key]
            alike = self._wells_with_order[upper.key, lower.key]
            if against <= _USUAL_ORDER * (against + alike) or not self._names.keys() & {upper.key, lower.key}:
                continue
            is_certain = not alike and not is_repeated and against >= min(2, len(self.columns))
            yield TopsFault(
                f"its top {upper.name} lies above {lower.name}, and in the training wells lies below it",
                "Correct their depths." if is_certain else "",
            )

    def _check_thickness(
        self, well: Well, zones: Sequence[_Zone], logged: tuple[float, float]
    ) -> Iterator[TopsFault]:
        for name, key, top, base in zones:
            limit = self._thickness_limits.get(key, inf)
            if key not in self._names or not isfinite(base):
                continue
            is_zero = top <= 0 and base - top > limit / 2
            if base - top > limit or is_zero:
                is_absurd = base - top > limit * _ABSURDLY_THICK / _TOO_THICK
                is_placeholder = is_zero or (is_absurd and (top < logged[0] or base > logged[1]))
                yield TopsFault(
                    f"its zone {name} runs from {top / well.metres:g} to {base / well.metres:g} "
                    f"{well.depth_unit}, and in the training wells is about "
                    f"{self._usual_thickness[key] / well.metres:.3g} {well.depth_unit} thick",
                    "One of those depths looks like a placeholder. Correct it." if is_placeholder else "",
                )

    def _check_names(self, zones: Sequence[_Zone], logged: tuple[float, float]) -> Iterator[TopsFault]:
        """A name that no training well has, where the well lacks one of the model's zones."""
        known = [number for number, zone in enumerate(zones) if zone.key in self._names]
        between = []
        for number, zone in enumerate(zones):
            if zone.key in self._names or zone.base <= logged[0] or zone.top > logged[1]:
                continue
            absent = [] if zone.key in self._thicknesses else self._absent_zones_at(zones, number)
            likeness = {key: SequenceMatcher(None, zone.key, key).ratio() for key in absent}
            best = max(absent, key=likeness.__getitem__, default="")
            if best and likeness[best] >= _LIKE_NAMES and self._could_be(zone, best):
                yield TopsFault(
                    f"its zone {zone.name} is new to the model, and lies where {self._names[best]} should",
                    f"If it is {self._names[best]}, spell it so. If not, give it a name that is less alike.",
                )
            elif known and known[0] < number < known[-1]:
                if zone.key not in self._thicknesses:
                    between.append(zone.name)
            elif best and known and number in (known[0] - 1, known[-1] + 1) and self._could_be(zone, best):
                yield TopsFault(f"its zone {zone.name} is left unclassified, but may be {self._names[best]}")
        if between:
            yield TopsFault(f"{list_first_few(between)} is not a zone of the model")

    def _check_dropped_rows(self, well: Well, zones: Sequence[_Zone]) -> Iterator[TopsFault]:
        """A zone whose top was dropped has joined the zone above, and would be classified as that."""
        for text in well.tops_faults:
            absent = (self._names[key] for key in self._names.keys() - {zone.key for zone in zones})
            is_lost = any(re.search(rf"top of {re.escape(name)} ", text, re.IGNORECASE) for name in absent)
            yield TopsFault(
                text, "Give its depth, or delete its row if the zone is absent." if is_lost else ""
            )

    def _absent_zones_at(self, zones: Sequence[_Zone], number: int) -> list[str]:
        """The model's zones that the well lacks, and that could lie at this place in its column."""
        order, present = self._wells_with_order, {zone.key for zone in zones}
        return [
            key
            for key in self._names
            if key not in present
            and key in self._thicknesses
            and not any(order[key, above.key] > order[above.key, key] for above in zones[:number])
            and not any(order[below.key, key] > order[key, below.key] for below in zones[number + 1 :])
        ]

    def _could_be(self, zone: _Zone, key: str) -> bool:
        return not isfinite(zone.base) or zone.base - zone.top <= self._thickness_limits.get(key, inf)


def check_tops(preparation: Preparation, stratigraphy: Stratigraphy, well: Well) -> list[str]:
    """Refuse a well whose tops are missing or certainly wrong. Returns whatever is only doubtful."""
    if preparation.lacks_tops(well):
        raise MissingCurve(
            f"{well.name} has no tops, so it is not known where this model's zones lie. "
            "Import its tops, or train without zones, NM-M and RPos."
        )
    well = preparation.prepare_well(well) if preparation.ignores_signs else well
    faults = stratigraphy.find_faults(well)
    for text, remedy in faults:
        if remedy:
            raise LithoscopeError(f"{well.name} is not classified: {text}. {remedy}")
    doubts = [fault.text for fault in faults]
    if "RPos" in preparation.inputs and well.tops and stratigraphy.has_zone(last := well.tops[-1].name):
        doubts.append(f"no top ends {last}, so it is taken to reach the bottom of the log")
    return doubts


def note_odd_tops(wells: Sequence[Well], zones: tuple[str, ...]) -> list[str]:
    """The training wells whose tops a model trained on the others would refuse."""
    if not zones or not 3 < len(wells) <= _MOST_WELLS:
        return []
    notes = []
    for well in wells:
        others = [other for other in wells if other is not well]
        theirs = {zone_key(name) for name in zone_names(others)}
        stratigraphy = Stratigraphy.learn(others, tuple(name for name in zones if zone_key(name) in theirs))
        notes += [
            f"{well.name}: {text}. {remedy}" for text, remedy in stratigraphy.find_faults(well) if remedy
        ]
    return notes


def _read_zones(well: Well) -> list[_Zone]:
    metres = well.metres
    return [_Zone(name, zone_key(name), top * metres, base * metres) for top, base, name in zones_of(well)]
