"""The parts of a well, and how each is merged, split and brought to another depth unit."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.logs.depth_matching import is_porosity
from lithoscope.engine.logs.roles.curve_units import POROSITY, judge_values, spell_fraction
from lithoscope.engine.logs.roles.units import unit_key
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import FINEST, ends_zone


def depth_in(well: Well, other: Well) -> Floats:
    """The other well's depths, in this well's unit."""
    same = other.depth_unit == well.depth_unit
    return other.depth if same else np.round(other.depth * (other.metres / well.metres), 6)


def in_unit_of(known: Well, well: Well) -> Well:
    """The well with its depths in the other's unit."""
    if known.depth_unit == well.depth_unit:
        return well
    scale, rules = well.metres / known.metres, well.exclusions
    log_sets = []
    for log_set in well.log_sets:
        samples = log_set.data.load()
        data = replace(samples, depth=np.round(samples.depth * scale, 6))
        log_sets.append(replace(log_set, index=known.index, data=data))

    def scale_tops(tops: Iterable[Top]) -> tuple[Top, ...]:
        return tuple(Top(top.name, top.depth * scale) for top in tops)

    return replace(
        replace(well, depth_unit=known.depth_unit).with_log_sets(log_sets),
        tops=scale_tops(well.tops),
        levels={level: scale_tops(tops) for level, tops in well.levels.items()},
        core=_scale_core(well.core, scale),
        paint=tuple(each._replace(beds=_scale_beds(each.beds, scale)) for each in well.paint),
        survey=well.survey and well.survey.scale_by(scale),
        elevation=well.elevation and well.elevation * scale,
        splices={
            log: s._replace(depths=tuple(d * scale for d in s.depths)) for log, s in well.splices.items()
        },
        log_edits=tuple(
            e._replace(top=e.top * scale, base=e.base * scale, shift=e.shift * scale, window=e.window * scale)
            for e in well.log_edits
        ),
        exclusions=replace(
            rules,
            ranges=tuple((top * scale, base * scale) for top, base in rules.ranges),
            bit_sizes=tuple((top * scale, size) for top, size in rules.bit_sizes),
        ),
    )


def _scale_core(core: Core, scale: float) -> Core:
    return replace(
        core,
        descriptions=_scale_beds(core.descriptions, scale),
        plugs=core.plugs and replace(core.plugs, depth=core.plugs.depth * scale),
        shifts=tuple(
            s._replace(top=s.top * scale, base=s.base * scale, shift=s.shift * scale) for s in core.shifts
        ),
        photos=tuple(photo._replace(top=photo.top * scale, base=photo.base * scale) for photo in core.photos),
    )


def _scale_beds(beds: Intervals, scale: float) -> Intervals:
    return Intervals(tuple(Interval(top * scale, base * scale, label) for top, base, label in beds))


SAME_DEPTH_M = 0.005
"""Two tables that round a depth differently agree to within this."""


def combine_core(own: Core, other: Core) -> Core:
    """The other's descriptions are added where they lie wholly above or below."""
    if not (own.descriptions or own.plugs or own.photos):
        return other
    adds_beds = _lie_apart(own.facies, other.facies)
    if not (adds_beds or (other.plugs and not own.plugs) or (other.photos and not own.photos)):
        return own
    # Shifts that came with the plugs also suit descriptions that are still at core depth.
    shares_shifts = not (other.shifts or other.curve or (adds_beds and own.descriptions))
    other = other.at_log_depth()
    overlaps = adds_beds and not _lie_apart(own.descriptions, other.descriptions)
    if not shares_shifts and (overlaps or _would_move(own, other)):
        own = own.at_log_depth()
    if adds_beds:
        beds = Intervals(tuple(sorted([*own.descriptions, *other.descriptions])))
        own = replace(own, descriptions=beds, curve=own.curve or other.curve)
    return replace(own, plugs=own.plugs or other.plugs, photos=own.photos or other.photos)


def add_descriptions(old: Well, new: Well) -> tuple[Well, str]:
    """The old well with the new one's descriptions laid over its own, and the first bed changed, or ""."""
    own, added, slack = old.core.descriptions, new.core.descriptions, SAME_DEPTH_M / old.metres
    kept: list[Interval] = []
    changed: list[Interval] = []
    for bed in own:
        kept += [bed._replace(top=top, base=base) for top, base in _uncovered_parts(bed, added, slack)]
        changed += [
            Interval(max(bed.top, other.top), min(bed.base, other.base), bed.label)
            for other in _beds_meeting(bed, added, slack)
            if spelling_key(other.label) != spelling_key(bed.label)
        ]
    if old.core.curve and changed:  # a curve says nothing of the rock between its samples
        sampled = np.unique(Intervals(tuple(changed)).index_at(old.depth))
        changed = [changed[at] for at in sampled if at >= 0]
    if not changed and not any(_uncovered_parts(bed, own, slack) for bed in added):
        return old, ""
    core = replace(old.core, descriptions=Intervals(tuple(sorted([*kept, *added]))))
    clash = "".join(
        f"{bed.label} from {bed.top:.10g} to {bed.base:.10g} {old.depth_unit}" for bed in changed[:1]
    )
    return replace(old, core=core), clash


def lay_shifts_over(own: Sequence[CoreShift], added: Sequence[CoreShift]) -> tuple[CoreShift, ...]:
    """The added shifts, and the parts of the others that they leave uncovered."""
    spans = Intervals(tuple(Interval(each.top, each.base, "") for each in added))
    kept = [
        each._replace(top=top, base=base)
        for each in own
        for top, base in _uncovered_parts(Interval(each.top, each.base, ""), spans, 0.0)
    ]
    return tuple(sorted([*kept, *added]))


def _beds_meeting(bed: Interval, others: Intervals, slack: float) -> tuple[Interval, ...]:
    first = np.searchsorted(others.bases, bed.top + slack, side="right")
    return others.items[first : np.searchsorted(others.tops, bed.base - slack)]


def _uncovered_parts(bed: Interval, others: Intervals, slack: float) -> list[tuple[float, float]]:
    """The top and base of each. What is left only by rounding is no part."""
    covers = _beds_meeting(bed, others, 0.0)
    tops, bases = [bed.top, *(each.base for each in covers)], [*(each.top for each in covers), bed.base]
    return [(top, base) for top, base in zip(tops, bases, strict=True) if base - top > slack or not covers]


def _would_move(own: Core, other: Core) -> bool:
    """Whether the shifts of one core reach any part of the other."""
    plugs = other.plugs.depth if other.plugs else np.empty(0)
    depths = np.concatenate([other.descriptions.tops, plugs, [photo.top for photo in other.photos]])
    return bool((own.to_log_depth(depths) != depths).any())


def _lie_apart(beds: Intervals, added: Intervals) -> bool:
    """Whether there are beds to add, and they lie wholly above or below any others."""
    if not beds or not added:
        return bool(added)
    return bool(added.tops[0] >= beds.bases[-1] or added.bases[-1] <= beds.tops[0])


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
