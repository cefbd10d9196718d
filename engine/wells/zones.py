"""Zones from tops, and the two geologic constraining variables of Dubois and others (2004)."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.parameters import MARINE, ParameterTable
from lithoscope.engine.wells.well import Assignment, Top, Well

BASE = "BASE"
FINEST = "Finest"
"""The level that gives each depth the finest unit that the tops have there."""
_ENDS = {"base", "td", "totaldepth"}
ZONE_INPUTS = ("NM-M", "RPos")


def ends_zone(name: str) -> bool:
    """Whether a top of this name only ends the zone above it."""
    return name_key(name) in _ENDS


def zones_of(well: Well) -> Intervals:
    """Each zone down to the next top. The last one has an infinite base unless a BASE ends it."""
    return _zones_between(tuple(well.tops))


@lru_cache(maxsize=64)  # a batch asks seven times for each well
def _zones_between(tops: tuple[Top, ...]) -> Intervals:
    bases = [top.depth for top in tops[1:]] + [np.inf]
    zones = (Interval(top.depth, base, top.name) for top, base in zip(tops, bases, strict=False))
    return Intervals(tuple(zone for zone in zones if zone.base > zone.top and not ends_zone(zone.label)))


def zone_names(wells: Iterable[Well]) -> list[str]:
    """Every zone of the wells once, in the order first met."""
    names: dict[str, str] = {}
    for name in dict.fromkeys(top.name for well in wells for top in well.tops):
        if not ends_zone(name):
            names.setdefault(zone_key(name), name)
    return list(names.values())


def zones_in_order(wells: Iterable[Well]) -> list[str]:
    """Every zone once, from the top down. One that the fullest well lacks goes where its own well has it."""
    wells = list(wells)
    names = {zone_key(name): name for name in zone_names(wells)}
    columns = dict.fromkeys(tuple(zone_key(top.name) for top in well.tops) for well in wells)
    order: list[str] = []
    for column in sorted(columns, key=len, reverse=True):
        keys = [key for key in column if key in names]
        place = next((order.index(key) for key in keys if key in order), len(order))
        for key in keys:
            if key not in order:
                order.insert(place, key)
            place = order.index(key) + 1
    return [names[key] for key in order]


def in_zones(well: Well, names: Iterable[str], depth: Floats | None = None) -> np.ndarray:
    """Which samples, or depths, lie in any of the named zones. The name "" stands for outside every zone."""
    zones, wanted = zones_of(well), {zone_key(name) for name in names}
    inside = [zone_key(zone.label) in wanted for zone in zones]
    return np.array([*inside, "" in wanted])[zones.index_at(well.depth if depth is None else depth)]


def with_tops(well: Well, tops: Iterable[Top]) -> Well:
    """The well with these tops. NM-M and RPos follow them, in place of any ready-made columns."""
    in_order = tuple(sorted(tops, key=lambda top: top.depth))
    return replace(well, tops=in_order, roles=roles_beside_tops(well), tops_faults=())


def roles_beside_tops(well: Well) -> dict[str, Assignment]:
    """The well's roles without NM-M and RPos, which new tops will give."""
    return {role: chosen for role, chosen in well.roles.items() if role not in ZONE_INPUTS}


def respell_zones(well: Well, names: Iterable[str]) -> Well:
    """The well with its zones spelled as the first of `names` that has the same letters and digits.

    Format 1 matched zones so, and its models took A+ and A- for one zone.
    """
    spellings: dict[str, str] = {}
    for name in (*names, *(top.name for top in well.tops)):
        spellings.setdefault(name_key(name), name)
    tops = tuple(Top(spellings[name_key(top.name)], top.depth) for top in well.tops)
    left_out = tuple(spellings.get(name_key(name), name) for name in well.exclusions.zones)
    known = {
        zone_key(name): is_marine(well, key)
        for key, name in spellings.items()
        if is_marine(well, name) is None
    }
    environments = ParameterTable.of_environments(
        {name: each for name, each in known.items() if each is not None}
    )
    well = well.with_settings(parameters=well.settings.parameters.over(environments))
    return replace(well, tops=tops, exclusions=replace(well.exclusions, zones=left_out))


def level_names(wells: Iterable[Well]) -> list[str]:
    """Every level that the wells' tops came in, once."""
    fullest_first = sorted(wells, key=lambda well: -len(well.levels))
    return list(dict.fromkeys(level for well in fullest_first for level in well.levels))


def with_level(well: Well, level: str) -> Well:
    """The well with the tops of a level such as "Formation", or "Finest". Edits stay with their level.

    A well whose tops came in one level keeps them. One with other levels but not this one has no zones.
    """
    if not well.levels or name_key(level) == name_key(well.level):
        return well
    levels = {**well.levels, well.level: well.tops}
    name = next((own for own in levels if name_key(own) == name_key(level)), level)
    kept = {own: tops for own, tops in levels.items() if tops}
    return replace(
        with_tops(well, levels.get(name, ())), levels=kept, level=name, tops_faults=well.tops_faults
    )


def is_marine(well: Well, zone: str) -> bool | None:
    """None if that is not known."""
    value = well.settings.parameters.value(MARINE, well.name, zone)
    return None if np.isnan(value) else bool(value)


def with_parameters(well: Well, parameters: ParameterTable) -> Well:
    """The well with this table. A ready-made NM-M column gives way where a zone's environment changes."""
    old, roles = well.settings.parameters, well.roles
    places = [(MARINE, well.name, top.name) for top in well.tops] if "NM-M" in roles else []
    if any(old.value(*place) == 1 - parameters.value(*place) for place in places):
        roles = {role: chosen for role, chosen in roles.items() if role != "NM-M"}
    return replace(well, settings=replace(well.settings, parameters=parameters), roles=roles)


def marine_indicator(well: Well) -> Floats:
    """NM-M: 1 in nonmarine zones, 2 in marine ones."""
    zones = zones_of(well)
    by_zone = [well.settings.parameters.value(MARINE, well.name, zone.label) + 1 for zone in zones]
    return np.array([*by_zone, np.nan])[zones.index_at(well.depth)]


def zone_limits(well: Well) -> tuple[Floats, Floats]:
    """Top and base of each sample's zone; NaN where unknown."""
    zones = zones_of(well)
    index = zones.index_at(well.depth)
    bases = np.where(np.isinf(zones.bases), np.nan, zones.bases)
    return np.concatenate([zones.tops, [np.nan]])[index], np.concatenate([bases, [np.nan]])[index]


def relative_position(well: Well) -> Floats:
    """RPos: (base - depth) / (base - top), so 1 at the top of a zone and 0 at its base."""
    top, base = zone_limits(well)
    return (base - well.depth) / (base - top)
