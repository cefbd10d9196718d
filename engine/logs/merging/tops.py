"""Two lists of one well's tops, joined: on merging, or when a further table is imported."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from lithoscope.engine.base.names import zone_key
from lithoscope.engine.wells.depths import SAME_DEPTH_M, logged_span
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import FINEST, ends_zone

_DEPTH = attrgetter("depth")


def without_ends_of_logs(well: Well, other: Well) -> Well:
    """A column of zones starts and stops with its file. Neither is a boundary if the zone carries on."""
    tops, theirs = well.tops, other.tops[:-1] if _ends_with_logs(other) else other.tops
    if not (tops and theirs):
        return well

    def carries_on(zone: Top, depth: float) -> bool:
        there = theirs[max(bisect_right(theirs, depth, key=_DEPTH) - 1, 0)]
        return zone_key(there.name) == zone_key(zone.name)

    first, last, slack = tops[0], tops[-1], SAME_DEPTH_M / well.metres
    other_goes_deeper = other.tops[-1].depth > last.depth + slack
    if _ends_with_logs(well) and other_goes_deeper and carries_on(tops[-2], last.depth):
        tops = tops[:-1]
    starts_with_logs = abs(first.depth - well.depth[0]) <= slack
    if starts_with_logs and theirs[0].depth < first.depth - slack and carries_on(first, first.depth):
        tops = tops[1:]
    return replace(well, tops=tops)


def _ends_with_logs(well: Well) -> bool:
    if len(well.tops) < 2 or not ends_zone(well.tops[-1].name):
        return False
    return abs(well.tops[-1].depth - logged_span(well.depth)[1]) <= SAME_DEPTH_M / well.metres


def add_tops(old: Well, new: Well, may_divide: bool = True) -> tuple[Well, str]:
    """The new well with the old one's tops too, and the first of those that it contradicts, or "".

    With `may_divide`, an old top between two new ones stays, unless the new ones state their bases.
    """
    level, slack = new.level if new.levels else old.level, SAME_DEPTH_M / old.metres
    own, added = _tops_by_level(old, new, level), _tops_by_level(new, old, level)
    levels, contradicted = {}, list[Top]()
    for name in dict.fromkeys([*(added if len(added) > len(own) else own), *own, *added]):
        levels[name], clashing = _join_tops(own.get(name, ()), added.get(name, ()), slack, may_divide)
        contradicted += clashing
    clash = _describe_top(contradicted[0], old.depth_unit) if contradicted else ""
    if all(tops == added.get(name, ()) for name, tops in levels.items()):
        return new, clash
    joined = replace(
        new,
        tops=levels.get(level or FINEST, ()),
        levels={name: tops for name, tops in levels.items() if tops} if level else {},
        level=level,
        tops_unit_assumed=old.tops_unit_assumed or new.tops_unit_assumed,
        tops_faults=tuple(dict.fromkeys([*old.tops_faults, *new.tops_faults])),
    )
    return joined, clash


def _describe_top(top: Top, unit: str) -> str:
    what = "the base of a zone" if ends_zone(top.name) else f"the top of {top.name}"
    return f"{what} at {top.depth:.10g} {unit}"


def _tops_by_level(well: Well, other: Well, level_in_use: str) -> dict[str, tuple[Top, ...]]:
    """Tops without levels are of the other's level that repeats them, else the finest and the one in use."""
    if well.levels:
        return {**well.levels, well.level: well.tops}
    for level, tops in other.levels.items():
        if _join_tops(well.tops, tops, SAME_DEPTH_M / well.metres, may_divide=True) == (tops, []):
            return {level: well.tops}
    return {FINEST: well.tops, level_in_use or FINEST: well.tops}


def _join_tops(
    old: Sequence[Top], new: Sequence[Top], slack: float, may_divide: bool
) -> tuple[tuple[Top, ...], list[Top]]:
    """The two lists as one, and the old tops that the new ones contradict."""
    only_old = [top for top in old if not _is_among(top, new, slack)]
    only_new = [top for top in new if not _is_among(top, old, slack)]
    if not only_new:
        return tuple(old if only_old else new), []

    # An old top is contradicted if the new list has its zone at another depth, or another zone there.
    moved = {zone_key(top.name) for top in only_new if not ends_zone(top.name)}
    contradicted = [top for top in only_old if zone_key(top.name) in moved or _is_in_zone(top, new, slack)]
    dropped = contradicted
    if may_divide and not any(ends_zone(top.name) for top in new):
        dropped = [top for top in dropped if zone_key(top.name) in moved or _tops_at(new, top.depth, slack)]
    kept = [top for top in only_old if top not in dropped]

    # New tops inside an old zone contradict its extent, if either list states a base.
    for top, base in pairwise(old):
        inside = _tops_between(new, top.depth + slack, base.depth - slack)
        if inside and not ends_zone(top.name):
            if any(ends_zone(each.name) for each in (*inside, base)):
                contradicted = [*contradicted, base]
            if top in kept and inside[-1] == new[-1] and ends_zone(new[-1].name):
                kept.append(Top(top.name, new[-1].depth))  # the old zone resumes below the new ones
    return _without_idle_bases(sorted(kept, key=_DEPTH), new, slack), contradicted


def _without_idle_bases(kept: Sequence[Top], new: Sequence[Top], slack: float) -> tuple[Top, ...]:
    """Both lists in depth order, without a new base at which a zone starts, or an old one that ends none."""
    starts = [top for top in kept if not ends_zone(top.name)]
    needed = [top for top in new if not (ends_zone(top.name) and _tops_at(starts, top.depth, slack))]
    tops: list[Top] = []
    for top in sorted([*kept, *needed], key=_DEPTH):
        is_in_zone = bool(tops) and not ends_zone(tops[-1].name)
        if is_in_zone or not (ends_zone(top.name) and top in kept):
            tops.append(top)
    return tuple(tops)


def _is_in_zone(top: Top, others: Sequence[Top], slack: float) -> bool:
    """Whether it lies at the top of another's zone, or above its base. The last zone may have no base."""
    at = bisect_right(others, top.depth + slack, key=_DEPTH) - 1
    if at < 0 or ends_zone(others[at].name):
        return False
    return at + 1 < len(others) or top.depth <= others[at].depth + slack


def _is_among(top: Top, tops: Sequence[Top], slack: float) -> bool:
    """A zone's base is among tops that have the next zone start there."""
    near = _tops_at(tops, top.depth, slack)
    return any(ends_zone(top.name) or zone_key(other.name) == zone_key(top.name) for other in near)


def _tops_at(tops: Sequence[Top], depth: float, slack: float) -> Sequence[Top]:
    return _tops_between(tops, depth - slack, depth + slack)


def _tops_between(tops: Sequence[Top], upper: float, lower: float) -> Sequence[Top]:
    return tops[bisect_right(tops, upper, key=_DEPTH) : bisect_right(tops, lower, key=_DEPTH)]
