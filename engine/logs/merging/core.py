"""Two records of one well's core, joined: on merging, or when a further table is imported."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf, isinf

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.merging.runs import source_name
from lithoscope.engine.logs.roles.curve_units import (
    FRACTION,
    PER_CENT,
    judge_values,
    quantity_of,
    spell_fraction,
)
from lithoscope.engine.logs.roles.units import unit_key
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Photo, Plugs
from lithoscope.engine.wells.cored_well import cored_intervals, pieces_of_core, with_core_facies
from lithoscope.engine.wells.depths import SAME_DEPTH_M, TOLERANCE
from lithoscope.engine.wells.intervals import Interval, Intervals, lay_over, spans_between, uncovered_parts
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.engine.wells.well import Well

_SAME_VALUE = 1e-9
_FEWEST_TO_RECOGNISE = 3  # different values, by which the same plugs are known at other depths


def merge_core(first: Well, second: Well) -> tuple[Well, list[str]]:
    """The first well with the core of both, and what the second loses."""
    first, second = _on_one_depth_scale(first, second)
    own, other, slack = first.core, second.core, SAME_DEPTH_M / first.metres
    well = replace(first, core=combine_core(own, other, slack))
    depths, _ = pieces_of_core(first)
    if not np.allclose(well.core.to_log_depth(depths), own.to_log_depth(depths)):
        note = f"Its core takes the shifts of {source_name(second)}."
        well = replace(well, notes=(*well.notes, note))
    conflicts = []
    if clash := _clash_of_descriptions(first, second):
        conflicts.append(f"core ({clash})")
    if own.plugs and other.plugs and (clash := add_plugs(second, first)[1]):
        conflicts.append(f"plugs ({clash})")
    if _shifts_differ(own.shifts, other.shifts, slack):
        conflicts.append("core shifts")
    if {each.name for each in other.photos} - {each.name for each in well.core.photos}:
        conflicts.append("photographs")
    return well, conflicts


def combine_core(own: Core, other: Core, slack: float = SAME_DEPTH_M) -> Core:
    """Two records of one hole's core. Depths within `slack` are the same, and there `own` wins."""

    def is_new(photo: Photo) -> bool:
        return all(max(abs(photo.top - each.top), abs(photo.base - each.base)) > slack for each in own.photos)

    plugs = own.plugs or other.plugs
    if own.plugs and other.plugs:
        plugs = _join_plugs(own.plugs, other.plugs, slack, overwrite=False)[0]
    # A shift of 0 only marks where a core was cut, and gives way to any other.
    moving = [each for each in own.shifts if each.shift]
    return Core(
        descriptions=Intervals(lay_over(other.descriptions, own.descriptions.items, slack)),
        curve=own.curve or other.curve,
        plugs=plugs,
        shifts=lay_shifts_over(lay_shifts_over(own.shifts, other.shifts), moving),
        photos=tuple(sorted([*own.photos, *filter(is_new, other.photos)], key=lambda photo: photo[:3])),
    )


def _on_one_depth_scale(first: Well, second: Well) -> tuple[Well, Well]:
    """Both cores at the driller's depths or, if one has been brought to log depth already, both at that."""
    first, second = _with_finite_shifts(first), _with_finite_shifts(second)
    at_log_depth = [replace(well, core=well.core.at_log_depth()) for well in (first, second)]
    if (
        _would_move_curve(first.core, second.core)
        or _would_move_curve(second.core, first.core)
        or _plugs_moved_onto(first, second) is not second
        or (_clash_of_descriptions(first, second) and not _clash_of_descriptions(*at_log_depth))
    ):
        first, second = at_log_depth
    return first, _plugs_moved_onto(first, second)


def _with_finite_shifts(well: Well) -> Well:
    """A project of format 1 has one shift for all depths, which must not reach another well's core."""
    if not any(isinf(each.top) for each in well.core.shifts):
        return well
    return replace(well, core=replace(well.core, shifts=tuple(cored_intervals(well))))


def _would_move_curve(core: Core, other: Core) -> bool:
    """Whether its shifts would move descriptions that the other took from a log."""
    if core.curve or not other.curve:
        return False
    return any(each.shift and spans_between(other.descriptions.items, *each[:2]) for each in core.shifts)


def _plugs_moved_onto(first: Well, second: Well) -> Well:
    """The second well, with any plugs that the first has at other depths moved to those."""
    own, other = first.core.plugs, second.core.plugs
    if not (own and other):
        return second
    for heading, measured in other.measurements.items():
        name, measured = _as_old_measurement(own, heading, measured)
        if name in own.measurements and _is_same_series(own.measurements[name].values, measured.values):
            depth = other.depth.copy()
            depth[~np.isnan(measured.values)] = own.depth[~np.isnan(own.measurements[name].values)]
            if np.abs(depth - other.depth).max() > SAME_DEPTH_M / first.metres:
                return replace(second, core=replace(second.core, plugs=other.at_depths(depth)))
    return second


def _clash_of_descriptions(first: Well, second: Well) -> str:
    """Both ways round, since either may be a curve, which says nothing between its samples."""
    return add_descriptions(first, second)[1] and add_descriptions(second, first)[1]


def _shifts_differ(own: Sequence[CoreShift], other: Sequence[CoreShift], slack: float) -> bool:
    return any(
        min(mine.base, theirs.base) - max(mine.top, theirs.top) > slack
        for mine in own
        for theirs in other
        if mine.shift and theirs.shift and abs(mine.shift - theirs.shift) > slack
    )


def core_outside(core: Core, log_depths: Intervals) -> Core:
    """Without the descriptions, plugs and photographs that its shifts bring to these depths."""
    pieces = (
        Interval(max(top - shift, start), min(base - shift, stop), label)
        for start, stop, shift, _ in lay_shifts_over([CoreShift(-inf, inf, 0.0)], core.shifts)
        for top, base, label in log_depths
    )
    gone = Intervals(tuple(each for each in pieces if each.top < each.base))
    plugs = None
    if core.plugs and (is_kept := gone.index_at(core.plugs.depth) < 0).any():
        plugs = core.plugs.take(is_kept)
    middles = np.array([(photo.top + photo.base) / 2 for photo in core.photos])
    photos = tuple(photo for photo, at in zip(core.photos, gone.index_at(middles), strict=True) if at < 0)
    descriptions = Intervals(uncovered_parts(core.descriptions, gone.items, TOLERANCE))
    return replace(core, descriptions=descriptions, plugs=plugs, photos=photos)


def add_descriptions(old: Well, new: Well) -> tuple[Well, str]:
    """The old well with the new one's descriptions laid over its own, and the first bed changed, or ""."""
    own, added, slack = old.core.descriptions, new.core.descriptions, SAME_DEPTH_M / old.metres
    changed = relabelled_beds(own, added, slack)
    if old.core.curve and changed:  # a curve says nothing of the rock between its samples
        sampled = np.unique(Intervals(tuple(changed)).index_at(old.depth))
        changed = [changed[at] for at in sampled if at >= 0]
    if not changed and not uncovered_parts(added, own.items, slack):
        return old, ""
    clash = describe_bed(changed[0], old.depth_unit) if changed else ""
    return with_core_facies(old, Intervals(lay_over(own, added.items, slack)), old.core.curve), clash


def lay_shifts_over(own: Sequence[CoreShift], added: Sequence[CoreShift]) -> tuple[CoreShift, ...]:
    return lay_over(own, added, TOLERANCE)


def describe_bed(bed: Interval, unit: str) -> str:
    return f"{bed.label} from {bed.top:.10g} to {bed.base:.10g} {unit}"


def relabelled_beds(own: Intervals, added: Intervals, slack: float) -> list[Interval]:
    """The parts of its own beds to which the added ones give another label."""
    return [
        Interval(max(bed.top, other.top), min(bed.base, other.base), bed.label)
        for bed in own
        for other in spans_between(added.items, bed.top + slack, bed.base - slack)
        if spelling_key(other.label) != spelling_key(bed.label)
    ]


def add_plugs(old: Well, new: Well) -> tuple[Well, str]:
    """The new well with the old one's plugs too, and the first thing of theirs that it changes, or ""."""
    assert old.core.plugs
    assert new.core.plugs
    plugs, clashes = _join_plugs(old.core.plugs, new.core.plugs, SAME_DEPTH_M / old.metres, overwrite=True)
    what, depth = clashes[0] if clashes else ("", None)
    clash = what if depth is None else f"{what} at {depth:.10g} {old.depth_unit}"
    return replace(new, core=replace(new.core, plugs=plugs)), clash


def _join_plugs(
    own: Plugs, added: Plugs, slack: float, overwrite: bool
) -> tuple[Plugs, list[tuple[str, float | None]]]:
    """All the plugs; and each old value that the added ones contradict, with its depth if it has one.

    A plug at the depth of an old one is the same plug, and may bring further measurements. It is left out
    if either leaves it out.
    """
    rows = _rows_among(own.depth, added.depth, slack)
    depth = np.append(own.depth, added.depth[rows >= len(own.depth)])
    measurements = {name: _padded(each, len(depth)) for name, each in own.measurements.items()}
    clashes: list[tuple[str, float | None]] = []
    for heading, measured in added.measurements.items():
        name, measured = _as_old_measurement(own, heading, measured)
        _, values, is_limit = measurements.setdefault(name, _padded(measured, len(depth), keep=False))
        is_given, is_free = ~np.isnan(measured.values), np.isnan(values[rows])
        differs = is_given & ~is_free & ~np.isclose(values[rows], measured.values, rtol=_SAME_VALUE, atol=0)
        clashes += [(f"{name} of {values[row]:g}", depth[row]) for row in rows[differs][:1]]
        if (is_given & is_free).any() and _is_same_series(values, measured.values):
            clashes.append((f"the same values of {name} at other depths", None))
        taken = is_given if overwrite else is_given & is_free
        values[rows[taken]], is_limit[rows[taken]] = measured.values[taken], measured.is_limit[taken]
    is_left_out = np.zeros(len(depth), bool)
    is_left_out[: len(own.depth)] = ~own.is_used
    is_left_out[rows] |= ~added.is_used
    return Plugs(depth, measurements, is_left_out).at_depths(depth), clashes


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
    """1 for fractions, 0.01 for per cent, and 0 for anything else. With no unit, the values show which."""
    unit = measured.unit
    if not unit and not np.isnan(measured.values).all():
        unit = judge_values(measured.values, "", quantity_of(name, "")).unit
    return {FRACTION: 1.0, PER_CENT: 0.01}.get(spell_fraction(unit), 0.0)


def _is_same_series(own: Floats, added: Floats) -> bool:
    own, added = own[~np.isnan(own)], added[~np.isnan(added)]
    return np.array_equal(own, added) and len(np.unique(own)) >= _FEWEST_TO_RECOGNISE
