"""Rows of a table as one well's tops or core, with reversed and overlapping intervals named."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.depths import METRES, TOLERANCE, sample_bases, usual_step
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE

_CLOSELY_SAMPLED = 1.0  # metres; evenly spaced samples this close describe the rock between them


class Unusable(Exception):
    """Why a table cannot be applied as it stands."""


class Bed(NamedTuple):
    """In the well's depth unit. The base is NaN where none is given."""

    top: float
    base: float
    label: str
    row: int

    def __str__(self) -> str:
        depths = f"{self.top:.10g}" + ("" if math.isnan(self.base) else f" to {self.base:.10g}")
        return f"row {self.row} ({depths})"


def tops_from(well: Well, beds: Sequence[Bed], notes: list[str]) -> list[Top]:
    """A base that no next top meets ends its zone."""
    beds = _in_order(well, beds)
    tops = [Top(bed.label, bed.top) for bed in beds]
    for bed, following in zip(beds, [*beds[1:], None], strict=True):
        if following and bed.base > following.top + TOLERANCE:
            notes.append(f"In {well.name}, {bed} overlaps {following}; a zone ends at the next top.")
        elif bed.top < bed.base and (not following or bed.base < following.top - TOLERANCE):
            tops.append(Top(BASE, bed.base))
    return list(dict.fromkeys(tops))


def core_from(well: Well, beds: Sequence[Bed], form: str) -> Intervals:
    """Core from "intervals", from "tops" that each hold down to the next, or from "samples"."""
    beds = _in_order(well, beds)
    if form != "intervals":
        beds = _with_bases(well, beds, form)
    items: list[Interval] = []
    reaching = beds[0]
    for bed in (bed for bed in beds if bed.label and bed.base > bed.top):
        above = items[-1] if items else Interval(-math.inf, -math.inf, "")
        same = bed.label.casefold() == above.label.casefold()
        if bed.top < above.base - TOLERANCE and not same:
            raise Unusable(f"in {well.name}, {reaching} overlaps {bed} with another facies. Correct one")
        if same and bed.top < above.base + (-TOLERANCE if form == "intervals" else TOLERANCE):
            items[-1] = above._replace(base=max(above.base, bed.base))
        else:
            items.append(Interval(max(bed.top, above.base), bed.base, bed.label))
        reaching = bed if bed.base >= items[-1].base else reaching
    return Intervals(tuple(items))


def depth_notes(beds: Mapping[Well, Sequence[Bed]], unit_assumed: bool) -> list[str]:
    """Depths that miss the logs altogether are likely in another unit, or are elevations."""
    sample = [(well, np.array([bed.top for bed in own])) for well, own in islice(beds.items(), 20)]

    def share_inside(converted: bool) -> float:
        inside = []
        for well, tops in sample:
            depths = tops * (METRES["ft"] ** (1 if well.depth_unit == "m" else -1) if converted else 1)
            inside.append((depths >= well.depth[0]) & (depths <= well.depth[-1]))
        return float(np.concatenate(inside).mean())

    if share_inside(converted=False):
        return []
    if all((tops < 0).all() for _, tops in sample):
        raise Unusable("every depth is negative, like an elevation. Give measured depths")
    if unit_assumed and share_inside(converted=True) >= 0.5:
        raise Unusable(
            "its depths fit the logs only in another unit. State the unit, as in Top (m) or Top (ft)"
        )
    return ["None of the depths lies within the logs. Check the column and its unit."]


def _in_order(well: Well, beds: Sequence[Bed]) -> list[Bed]:
    for bed in beds:
        if bed.base < bed.top:
            raise Unusable(f"in {well.name}, {bed} has its base above its top. Correct it")
    return sorted(beds, key=lambda bed: (bed.top, bed.base if bed.base == bed.base else bed.top))


def _with_bases(well: Well, beds: list[Bed], form: str) -> list[Bed]:
    for above, below in pairwise(beds):
        if above.top == below.top and name_key(above.label) != name_key(below.label):
            raise Unusable(f"in {well.name}, {above} and {below} give one depth two facies. Correct one")
    beds = list({bed.top: bed for bed in beds}.values())
    tops = np.array([bed.top for bed in beds])
    step, log_step = usual_step(tops), usual_step(well.depth) or 4 * TOLERANCE
    even = len(tops) > 2 and np.isclose(np.diff(tops), step, rtol=0.05).mean() > 0.7
    if form == "tops":
        bases = np.append(tops[1:], tops[-1] + log_step)
    elif even and step * well.metres <= _CLOSELY_SAMPLED:
        bases = sample_bases(tops)
    else:  # a plug speaks only for the log sample nearest to it
        middles = (tops[1:] + tops[:-1]) / 2
        bases = np.minimum(tops + log_step / 2, np.append(middles, np.inf))
        tops = np.maximum(tops - log_step / 2, np.append(-np.inf, middles))
    limits = zip(beds, tops.tolist(), bases.tolist(), strict=True)
    return [bed._replace(top=top, base=base) for bed, top, base in limits]
