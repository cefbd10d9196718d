"""A well's core facies: taken from a curve, read at the samples of its logs, and moved in depth."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.final_facies import FaciesSource
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.predictions import LUMPED, refuse_own_prediction, source_curve_of
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well, curve_named

LARGEST_SHIFT_M = 1000.0

_POSITION = re.compile(r"(?i)(ss)?_?tvd\w*|[xyz](_?loc)?|md|twt|east(ing)?|north(ing)?")
_FEWEST_STEPS = 10
_GAP_M = 5.0  # core on either side of a longer gap was cut separately
_SHORTEST_M = 1.0
_PLUG_M = 0.025


# Core facies


def with_core_curve(well: Well, curve_name: str) -> Well:
    """The well with a curve's codes or names as its core facies. That curve then plays no role."""
    name = curve_named(well, curve_name)
    if name == well.core.curve and well.core.descriptions:
        return well
    refuse_own_prediction(well, name)
    if not _is_discrete(well.values(name)):
        raise LithoscopeError(
            f"{name} in {well.name} has fractions, so it is a measurement or was interpolated. "
            "Choose a curve of whole facies codes or names."
        )
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.curve != name}
    core = replace(well.core.at_log_depth(), descriptions=curve_intervals(well, name), curve=name)
    notes = well.notes
    if source := source_curve_of(well, name):
        notes += (f"{name} is a final facies log, so it is taken as core only where {source} is 2.",)
        if LUMPED in well.headings[name].lineage:
            notes += (f"The facies of {name} were lumped, so its codes are not those of the model's scheme.",)
    return replace(well, core=core, roles=roles, notes=notes)


def with_core_facies(well: Well, descriptions: Intervals, curve: str = "") -> Well:
    """The well with these core facies. `curve` names the curve that they were taken from, if any."""
    return replace(well, core=replace(well.core, descriptions=descriptions, curve=curve))


def curve_intervals(well: Well, name: str) -> Intervals:
    """The beds of a discrete curve. Where rows mark only the changes, each holds down to the next.

    Of a final facies log, they are only those that came from core.
    """
    depth = well.depth
    bases = np.append(depth[1:], depth[-1] + 2 * TOLERANCE) if lists_changes(well) else None
    values = well.values(name)
    if source := source_curve_of(well, name):
        is_core, blank = well.values(source) == FaciesSource.CORE, np.nan if values.dtype.kind == "f" else ""
        return Intervals.from_samples(depth, np.where(is_core, values, blank), bases)
    for other, heading in well.headings.items():
        is_further_run = other != name and heading.mnemonic == name and len(well.log_sets) > 1
        if is_further_run and well.values(other).dtype.kind == values.dtype.kind:
            values = np.where(has_value(values), values, well.values(other))
    return Intervals.from_samples(depth, values, bases)


def facies_columns(well: Well) -> list[str]:
    """The well's curves, without those that only say where each row is."""
    return [name for name in well.headings if not _POSITION.fullmatch(name)]


def lists_changes(well: Well) -> bool:
    """Whether the well is only a discrete log, with a row for each change and perhaps one to end it."""
    if well.roles.keys() - {"TVDSS", "X", "Y"} or any(each.legend for each in well.headings.values()):
        return False
    columns = [well.values(name) for name in facies_columns(well)]
    if not columns or well.row_count < 2 or not all(map(_is_discrete, columns)):
        return False
    steps = np.diff(well.depth)
    if len(steps) >= _FEWEST_STEPS and np.isclose(steps, np.median(steps), rtol=0.1).mean() > 0.8:
        return False  # beds are not all one thickness, so it is a log in whole numbers, such as counts
    changes = np.unique(np.concatenate([equal_runs(values[:-1])[0] for values in columns]))
    return len(changes) == well.row_count - 1


def _is_discrete(values: np.ndarray) -> bool:
    return values.dtype.kind != "f" or not (values % 1 > 0).any()


def core_labels(wells: Iterable[Well]) -> set[str]:
    return {label for well in wells for label in well.core.descriptions.labels}


def scheme_from_core(wells: Iterable[Well]) -> Scheme | None:
    """A scheme made from the labels of the wells' core, if they have any."""
    return Scheme.from_labels(labels) if (labels := core_labels(wells)) else None


def core_positions(well: Well, scheme: Scheme) -> Ints:
    """At each sample, where its core facies stands in the scheme, or -1."""
    return scheme.positions(scheme.codes_at(well.core.facies, well.depth))


def samples_by_label(wells: Iterable[Well]) -> Counter[str]:
    """The number of log samples that each core label covers, over all the wells."""
    counts = Counter[str]()
    for well in steps([well for well in wells if well.core.descriptions]):
        beds = well.core.facies
        in_each = np.bincount(beds.index_at(well.depth) + 1, minlength=len(beds) + 1)[1:]
        for bed, count in zip(beds, in_each.tolist(), strict=True):
            counts[bed.label] += count
    return counts


# Core shifts


def cored_intervals(well: Well) -> list[CoreShift]:
    """All the well's core, divided at long gaps and where its shifts divide it, each with its shift."""
    shifts, shortest = well.core.shifts, _SHORTEST_M / well.metres
    edges = [each.top for each in shifts]
    for each, next_top in zip(shifts, [*edges[1:], np.inf], strict=False):
        if np.isfinite(each.base) and next_top - each.base > _GAP_M / well.metres:
            edges.append(each.base)
    intervals, spans = [], _spans_of(shifts)
    for top, base in _unbroken_core(well):
        cuts = sorted(edge for edge in edges if top + shortest <= edge <= base - shortest)
        intervals += [_with_present_shift(shifts, spans, *ends) for ends in pairwise([top, *cuts, base])]
    return intervals


def where_core_is(well: Well) -> str:
    """A sentence for the user who looked for core where there is none."""
    known = list_first_few([f"{each.top:g} to {each.base:g}" for each in cored_intervals(well)], 10)
    return f"Its core is at {known}." if known else "Import its core first."


def shifts_without_core(well: Well, shifts: Iterable[CoreShift]) -> list[CoreShift]:
    """Those, other than shifts of 0, that would move no description, plug or photograph."""
    pieces = np.column_stack(pieces_of_core(well))
    moving = (each for each in shifts if each.shift)
    return [each for each in moving if not (_overlaps(pieces, each.top, each.base) > TOLERANCE).any()]


def shift_core(well: Well, shift: float, at: float | None = None) -> Well:
    """The well with the cored interval at core depth `at`, or else all its core, moved down by `shift`.

    Both are in the well's depth unit. The shift counts from the core's own depths, not from an earlier shift.
    """
    chosen = cored_intervals(well) if at is None else [_interval_at(well, at)]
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
    whole = _interval_at(well, at)
    if min(at - whole.top, whole.base - at) * well.metres < _SHORTEST_M:
        raise LithoscopeError(f"Split a core at least {_SHORTEST_M:g} m from its ends.")
    return with_core_shifts(well, [whole._replace(base=at), whole._replace(top=at)])


def _interval_at(well: Well, core_depth: float) -> CoreShift:
    """The cored interval that holds a core depth, or comes within a metre of it."""
    intervals = cored_intervals(well)

    def distance(interval: CoreShift) -> tuple[float, bool]:
        return max(interval.top - core_depth, core_depth - interval.base, 0), core_depth >= interval.base

    nearest = min(intervals, key=distance, default=None)
    if nearest is None or not distance(nearest)[0] * well.metres <= _SHORTEST_M:
        raise LithoscopeError(
            f"{well.name} has no core at {core_depth:g} {well.depth_unit}. {where_core_is(well)}"
        )
    return nearest


def pieces_of_core(well: Well) -> tuple[Floats, Floats]:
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
    tops, bases = pieces_of_core(well)
    if not len(tops):
        return []
    order = np.argsort(tops)
    tops, reached = tops[order], np.maximum.accumulate(bases[order])
    after_gap = np.flatnonzero(tops[1:] - reached[:-1] > _GAP_M / well.metres) + 1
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
