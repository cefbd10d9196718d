"""Core from two sources as one: two wells that are merged, or a well and a further table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.wells.core import Core, CoreShift
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.engine.wells.well import Well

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
