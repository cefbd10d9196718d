"""The stretches of core that move as one, and moving them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.well import Well

GAP_M = 5.0
"""Core on either side of a longer gap was cut separately."""
SHORTEST_M = 1.0
LARGEST_SHIFT_M = 1000.0
_PLUG_M = 0.025


def cored_intervals(well: Well) -> list[CoreShift]:
    """All the well's core, divided at long gaps and where its shifts divide it, each with its shift."""
    shifts, shortest = well.core.shifts, SHORTEST_M / well.metres
    edges = [each.top for each in shifts]
    next_tops = [*edges[1:], np.inf][: len(shifts)]
    for each, next_top in zip(shifts, next_tops, strict=True):
        if np.isfinite(each.base) and next_top - each.base > GAP_M / well.metres:
            edges.append(each.base)
    intervals, spans = [], _spans_of(shifts)
    for top, base in _unbroken_core(well):
        cuts = sorted(edge for edge in edges if top + shortest <= edge <= base - shortest)
        intervals += [_with_present_shift(shifts, spans, *ends) for ends in pairwise([top, *cuts, base])]
    return intervals


def interval_at(well: Well, core_depth: float) -> CoreShift:
    """The cored interval that holds a core depth, or comes within a metre of it."""
    intervals = cored_intervals(well)

    def distance(interval: CoreShift) -> tuple[float, bool]:
        return max(interval.top - core_depth, core_depth - interval.base, 0), core_depth >= interval.base

    nearest = min(intervals, key=distance, default=None)
    if nearest is None or not distance(nearest)[0] * well.metres <= SHORTEST_M:
        raise LithoscopeError(
            f"{well.name} has no core at {core_depth:g} {well.depth_unit}. {where_core_is(well)}"
        )
    return nearest


def where_core_is(well: Well) -> str:
    """A sentence for the user who looked for core where there is none."""
    known = list_first_few([f"{each.top:g} to {each.base:g}" for each in cored_intervals(well)], 10)
    return f"Its core is at {known}." if known else "Import its core first."


def shifts_without_core(well: Well, shifts: Iterable[CoreShift]) -> list[CoreShift]:
    """Those, other than shifts of 0, that would move no description, plug or photograph."""
    pieces = np.column_stack(_pieces_of_core(well))
    moving = (each for each in shifts if each.shift)
    return [each for each in moving if not (_overlaps(pieces, each.top, each.base) > TOLERANCE).any()]


def shift_core(well: Well, shift: float, at: float | None = None) -> Well:
    """The well with the cored interval at core depth `at`, or else all its core, moved down by `shift`.

    Both are in the well's depth unit. The shift counts from the core's own depths, not from an earlier shift.
    """
    chosen = cored_intervals(well) if at is None else [interval_at(well, at)]
    return with_core_shifts(well, [CoreShift(each.top, each.base, shift) for each in chosen])


def with_core_shifts(well: Well, shifts: Iterable[CoreShift]) -> Well:
    """The well with these shifts in place of any that they overlap."""
    new = list(shifts)
    if not all(abs(each.shift) * well.metres <= LARGEST_SHIFT_M for each in new):
        raise LithoscopeError(f"A core shift must be a number, and at most {LARGEST_SHIFT_M:g} m.")
    spans = _spans_of(new)
    kept = [old for old in cored_intervals(well) if not (_overlaps(spans, old.top, old.base) > 0).any()]
    return replace(well, core=replace(well.core, shifts=tuple(sorted(kept + new))))


def split_core(well: Well, at: float) -> Well:
    """The well with a cored interval divided at a core depth, so that the two parts can move apart."""
    whole = interval_at(well, at)
    if min(at - whole.top, whole.base - at) * well.metres < SHORTEST_M:
        raise LithoscopeError(f"Split a core at least {SHORTEST_M:g} m from its ends.")
    return with_core_shifts(well, [whole._replace(base=at), whole._replace(top=at)])


def _pieces_of_core(well: Well) -> tuple[Floats, Floats]:
    """The tops and the bases of all descriptions, plugs and photographs."""
    core = well.core
    plugs = core.plugs.depth if core.plugs else np.empty(0)
    tops = np.concatenate([core.descriptions.tops, plugs, [photo.top for photo in core.photos]])
    bases = np.concatenate(
        [core.descriptions.bases, plugs + _PLUG_M / well.metres, [photo.base for photo in core.photos]]
    )
    return tops, bases


def _unbroken_core(well: Well) -> list[tuple[float, float]]:
    """The top and base of each stretch of descriptions, plugs and photographs."""
    tops, bases = _pieces_of_core(well)
    if not len(tops):
        return []
    order = np.argsort(tops)
    tops, reached = tops[order], np.maximum.accumulate(bases[order])
    after_gap = np.flatnonzero(tops[1:] - reached[:-1] > GAP_M / well.metres) + 1
    return list(zip(tops[[0, *after_gap]].tolist(), reached[[*(after_gap - 1), -1]].tolist(), strict=True))


def _with_present_shift(shifts: Sequence[CoreShift], spans: Floats, top: float, base: float) -> CoreShift:
    overlaps = _overlaps(spans, top, base)
    if not (overlaps > 0).any():
        return CoreShift(top, base, 0.0)
    return shifts[int(overlaps.argmax())]._replace(top=top, base=base)


def _spans_of(shifts: Sequence[CoreShift]) -> Floats:
    """A row for each: its top and its base."""
    return np.array([(each.top, each.base) for each in shifts]).reshape(-1, 2)


def _overlaps(spans: Floats, top: float, base: float) -> Floats:
    return np.minimum(spans[:, 1], base) - np.maximum(spans[:, 0], top)
