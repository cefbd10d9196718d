"""A well's tops with those of a further table."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from lithoscope.engine.base.names import zone_key
from lithoscope.engine.wells.joined_core import SAME_DEPTH_M
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import FINEST, ends_zone


def add_tops(old: Well, new: Well) -> tuple[Well, str]:
    """The new well with the old one's tops too, and the first of those that had to give way, or ""."""
    level = new.level if new.levels else old.level
    own, added = _tops_by_level(old, new, level), _tops_by_level(new, old, level)
    names = [*(added if len(added) > len(own) else own), *own, *added]
    joins = {name: _Join(old, own.get(name, ()), added.get(name, ())) for name in dict.fromkeys(names)}
    levels = {name: join.tops for name, join in joins.items()}
    clash = next((join.clash for join in joins.values() if join.clash), "")
    if not any(join.kept for join in joins.values()):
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


def _tops_by_level(well: Well, other: Well, level_in_use: str) -> dict[str, tuple[Top, ...]]:
    """Tops without levels are of the other's level that repeats them, else the finest and the one in use."""
    if well.levels:
        return {**well.levels, well.level: well.tops}
    for level, tops in other.levels.items():
        join = _Join(well, well.tops, tops)
        if not join.kept and not join.clash:
            return {level: well.tops}
    return {FINEST: well.tops, level_in_use or FINEST: well.tops}


class _Join:
    """Two lists of tops as one. New tops may divide an old zone that has no stated base."""

    def __init__(self, well: Well, own: Sequence[Top], added: Sequence[Top]) -> None:
        self._well, self._slack = well, SAME_DEPTH_M / well.metres
        self._own, self._added = own, added
        self.clash = ""
        self.kept = [top for top in own if not self._is_among(top, added)]
        """The old tops that the new ones do not repeat, and that stay."""
        if all(self._is_among(top, own) for top in added):
            self.tops = tuple(own if self.kept else added)
            return
        moved = {
            zone_key(top.name) for top in added if not self._is_among(top, own) and not ends_zone(top.name)
        }
        displaced = [top for top in self.kept if zone_key(top.name) in moved or self._is_covered(top)]
        if displaced:
            self._note_clash(displaced[0])
            # New tops with no bases say nothing against an old one between them, which they only divide.
            has_bases = any(ends_zone(top.name) for top in added)
            self.kept = [
                top
                for top in self.kept
                if top not in displaced
                or not (has_bases or zone_key(top.name) in moved or self._is_at_new_top(top))
            ]
        resumed = self._resume_divided_zones()
        starts = sorted(
            (top for top in [*self.kept, *resumed] if not ends_zone(top.name)), key=attrgetter("depth")
        )
        new = [top for top in added if not (ends_zone(top.name) and self._is_among(top, starts))]
        tops = sorted([*self.kept, *resumed, *new], key=attrgetter("depth"))
        self.tops = tuple(
            top
            for above, top in zip([None, *tops], tops, strict=False)
            if not (ends_zone(top.name) and top in self.kept and (above is None or ends_zone(above.name)))
        )

    def _note_clash(self, top: Top) -> None:
        what = "the base of a zone" if ends_zone(top.name) else f"the top of {top.name}"
        self.clash = self.clash or f"{what} at {top.depth:.10g} {self._well.depth_unit}"

    def _resume_divided_zones(self) -> list[Top]:
        """An old zone resumes below new ones that end inside it. A change to its extent is a clash."""
        resumed = []
        for above, below in zip(self._own, self._own[1:], strict=False):
            inside = _tops_between(self._added, above.depth + self._slack, below.depth - self._slack)
            if not inside or ends_zone(above.name):
                continue
            if any(ends_zone(top.name) for top in (*inside, below)):
                self._note_clash(below)
            if inside[-1] == self._added[-1] and ends_zone(inside[-1].name) and above in self.kept:
                resumed.append(Top(above.name, inside[-1].depth))
        return resumed

    def _is_covered(self, top: Top) -> bool:
        """Whether an old top lies at a new zone's top, or above its base. The last one may have none."""
        at = bisect_right(self._added, top.depth + self._slack, key=attrgetter("depth")) - 1
        if at < 0 or ends_zone(self._added[at].name):
            return False
        return at + 1 < len(self._added) or top.depth <= self._added[at].depth + self._slack

    def _is_at_new_top(self, top: Top) -> bool:
        return bool(_tops_between(self._added, top.depth - self._slack, top.depth + self._slack))

    def _is_among(self, top: Top, tops: Sequence[Top]) -> bool:
        """A zone's base is among tops that have the next zone start there."""
        near = _tops_between(tops, top.depth - self._slack, top.depth + self._slack)
        return any(_says_as_much(other, top) for other in near)


def _says_as_much(top: Top, other: Top) -> bool:
    return ends_zone(other.name) or zone_key(top.name) == zone_key(other.name)


def _tops_between(tops: Sequence[Top], upper: float, lower: float) -> Sequence[Top]:
    start, stop = (bisect_right(tops, depth, key=attrgetter("depth")) for depth in (upper, lower))
    return tops[start:stop]
