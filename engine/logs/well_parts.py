"""What a well holds: its parts, and how each is merged, split, reloaded and brought to another depth unit.

Every field of `Well` belongs to one of `PARTS`. A further table's tops, core and plugs are joined here too.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import inf, isinf
from operator import attrgetter
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.logs.processing.aliases import inherit_aliases, with_alias
from lithoscope.engine.logs.processing.bad_hole import combine_rules
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.processing.splicing import (
    choose_runs,
    order_runs,
    splice_of,
    splice_runs,
    with_splice,
)
from lithoscope.engine.logs.roles.curve_units import (
    FRACTION,
    PER_CENT,
    judge_values,
    quantity_of,
    spell_fraction,
)
from lithoscope.engine.logs.roles.units import unit_key
from lithoscope.engine.logs.roles.values import recognise_repaired_curves, run_values, with_role
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Photo, Plugs
from lithoscope.engine.wells.cored_well import (
    cored_intervals,
    curve_intervals,
    lists_changes,
    shifts_without_core,
    with_core_facies,
)
from lithoscope.engine.wells.depths import METRES, TOLERANCE, sample_bases
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.labels import spelling_key
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.matching import are_near, uwi_key
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.well import LogEdit, LoggingRun, Splice, Top, Well
from lithoscope.engine.wells.zones import FINEST, ends_zone, with_level

SAME_DEPTH_M = 0.005
"""Two tables that round a depth differently agree to within this."""

_SAME_HEIGHT_M = 0.2  # headers round elevations, and surveys their depths, to a whole foot
_SAME_VALUE = 1e-9
_FEWEST_TO_RECOGNISE = 3  # different values, by which the same plugs are known at other depths
_DEPTH = attrgetter("depth")
_Span = TypeVar("_Span", Interval, CoreShift)


class Part:
    """Some of a well's fields. Only those, and any notes, are taken from the wells that it returns."""

    fields: tuple[str, ...]
    """Of `Well`. A dotted name is a field of one of them."""

    def merge(self, first: Well, second: Well) -> Well:
        """What both hold. Where they conflict, the first wins and a note says so.

        They are in one depth unit, and no two of their curves share a name.
        """
        raise NotImplementedError

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        """Each of the `halves`, which is the whole well with one file's logs, left with its own share."""
        return halves

    def reload(self, well: Well, fresh: Well) -> Well:
        """The well once a corrected file has been read. `fresh` is all its files as they now are."""
        return self.merge(well, fresh)

    def convert(self, well: Well, unit: str) -> Well:
        """With its depths in another unit."""
        return well


def assemble(before: Well, by_part: Sequence[Well]) -> Well:
    """One well from what each of `PARTS` made of a well, with the notes that they added to it."""
    fields: dict[str, Any] = {}
    for part, well in zip(PARTS, by_part, strict=True):
        fields |= {name: getattr(well, name) for name in part.fields if "." not in name}
    remarks = [note for well in by_part for note in well.notes if note not in before.notes]
    fields["notes"] = tuple(dict.fromkeys([*fields["notes"], *remarks]))
    return Well(**fields)


def _note_conflicts(well: Well, second: Well, conflicts: Iterable[str]) -> Well:
    source = second.log_sets[0].name or second.name
    notes = [f"{source} differs in its {what}, so the well keeps its own there." for what in conflicts]
    return replace(well, notes=(*well.notes, *notes))


def _conflicting_keys(own: Mapping[Any, object], other: Mapping[Any, object]) -> list[Any]:
    return [key for key in own if key in other and own[key] != other[key]]


def _converted(depth: Any, well: Well, unit: str) -> Any:
    """A depth, or an array of them. It is rounded, so that what is converted back is as it was."""
    converted = np.round(depth * (well.metres / METRES[unit]), 6)
    return converted if isinstance(depth, np.ndarray) else float(converted)


def _converted_items(items: Iterable[Any], well: Well, unit: str, *lengths: str) -> tuple[Any, ...]:
    """Named tuples, with these of their fields converted."""
    return tuple(
        item._replace(**{name: _converted(getattr(item, name), well, unit) for name in lengths})
        for item in items
    )


def depth_in(well: Well, other: Well) -> Floats:
    """The other well's depths, in this well's unit."""
    same = other.depth_unit == well.depth_unit
    return other.depth if same else _converted(other.depth, other, well.depth_unit)


def _logged_span(well: Well) -> tuple[float, float]:
    """From the first sample to the base of the last."""
    return float(well.depth[0]), float(max(sample_bases(well.depth)[-1], well.depth[-1] + 10 * TOLERANCE))


def _depths_of_others(half: Well, halves: Sequence[Well]) -> Intervals:
    """A depth belongs to the first half that was logged there or, if none was, to the first of all."""
    owners = Intervals((Interval(-inf, inf, "0"),))
    for number, each in reversed(list(enumerate(halves))):
        owners = owners.paint(*_logged_span(each), str(number))
    return Intervals(tuple(each for each in owners if each.label != str(halves.index(half))))


# Log sets


class _LogSets(Part):
    fields = "log_sets", "depth_unit", "depth_unit_guessed"

    def merge(self, first: Well, second: Well) -> Well:
        return _with_logs_of_both(first, second)

    def reload(self, well: Well, fresh: Well) -> Well:
        return fresh

    def convert(self, well: Well, unit: str) -> Well:
        log_sets = []
        for log_set in well.log_sets:
            samples = log_set.data.load()
            data = replace(samples, depth=_converted(samples.depth, well, unit))
            log_sets.append(replace(log_set, index=log_set.index._replace(unit=unit), data=data))
        return replace(well, depth_unit=unit).with_log_sets(log_sets)


def _with_logs_of_both(first: Well, second: Well) -> Well:
    """A mere copy of the first has no curves left, and adds no log set."""
    return first.with_log_sets([*first.log_sets, *second.log_sets]) if second.headings else first


# Processing


class _Processing(Part):
    fields = (
        *("roles", "splices", "log_edits", "aliases", "exclusions"),
        *("exclusions.zones", "exclusions.ranges", "exclusions.bit_sizes"),
        *("exclusions.washout", "exclusions.density_correction", "exclusions.screen"),
    )

    def merge(self, first: Well, second: Well) -> Well:
        well = _merge_runs(first, second)
        well = _merge_edits(well, first, second)
        return _merge_exclusions(inherit_aliases(well, second.aliases), first, second)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares = []
        for half in halves:
            half, (top, base) = keep_log_sets(well, half.log_sets), _logged_span(half)
            edits = (e for e in well.log_edits if _has_log(half, e.log) and e.top < base and e.base > top)
            ranges = tuple(each for each in well.exclusions.ranges if each[0] < base and each[1] > top)
            shares.append(
                replace(half, log_edits=tuple(edits), exclusions=replace(well.exclusions, ranges=ranges))
            )
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        roles = {role: each for role, each in fresh.roles.items() if each.curve != well.core.curve}
        fresh = replace(fresh, roles=roles, aliases=well.aliases, exclusions=well.exclusions)
        for role, chosen in well.roles.items():
            if chosen.by_user and (not chosen.curve or chosen.curve in fresh.headings):
                is_same_heading = well.headings.get(chosen.curve) == fresh.headings.get(chosen.curve)
                reading = (chosen.unit, chosen.matrix) if is_same_heading else ()
                with suppress(LithoscopeError):  # the corrected curve may no longer suit the role
                    fresh = with_role(fresh, role, chosen.curve or None, *reading)
        for log in well.splices:
            if (splice := splice_of(well, log)).by_user:
                with suppress(LithoscopeError):  # or it may be gone
                    fresh = splice_runs(fresh, log, [run.curve for run in splice.runs], splice.depths)
        of_curves = tuple(
            e for e in well.log_edits if e.log.startswith(CURVE_PREFIX) and _has_log(fresh, e.log)
        )
        fresh = recognise_repaired_curves(replace(fresh, log_edits=of_curves), of_curves)
        return replace(fresh, log_edits=tuple(edit for edit in well.log_edits if _has_log(fresh, edit.log)))

    def convert(self, well: Well, unit: str) -> Well:
        def convert(*depths: float) -> Any:
            return tuple(_converted(depth, well, unit) for depth in depths)

        rules = well.exclusions
        return replace(
            well,
            splices={log: each._replace(depths=convert(*each.depths)) for log, each in well.splices.items()},
            log_edits=_converted_items(well.log_edits, well, unit, "top", "base", "shift", "window"),
            exclusions=replace(
                rules,
                ranges=tuple(convert(top, base) for top, base in rules.ranges),
                bit_sizes=tuple((_converted(top, well, unit), size) for top, size in rules.bit_sizes),
            ),
        )


def keep_log_sets(well: Well, log_sets: Iterable[LogSet]) -> Well:
    """With only these of its log sets, and the roles and splices of their curves."""
    kept = replace(well.with_log_sets(log_sets), splices={})
    kept = replace(kept, roles={role: chosen for role, chosen in well.roles.items() if not chosen.curve})
    for log in dict.fromkeys([*well.roles, *well.splices]):
        splice = splice_of(well, log)
        if runs := tuple(run for run in splice.runs if run.curve in kept.headings):
            by_user = log in well.roles and well.roles[log].by_user
            kept = with_splice(kept, log, splice if runs == splice.runs else Splice(runs), by_user)
    return kept


def _has_log(well: Well, log: str) -> bool:
    return (
        log.removeprefix(CURVE_PREFIX) in well.headings if log.startswith(CURVE_PREFIX) else log in well.roles
    )


def _merge_runs(first: Well, second: Well) -> Well:
    """The curves that play the second's roles become further runs of the first's."""
    well = _with_logs_of_both(first, second)
    of_curves = {log: each for log, each in second.splices.items() if log.startswith(CURVE_PREFIX)}
    unassigned = {role: chosen for role, chosen in second.roles.items() if not chosen.curve}
    well = replace(well, roles={**unassigned, **well.roles}, splices={**of_curves, **well.splices})
    if not second.headings:
        return well
    for role, other in second.roles.items():
        mine, theirs, chosen = splice_of(first, role), splice_of(second, role), first.roles.get(role)
        if not theirs.runs or (chosen and not chosen.curve):
            continue
        if chosen and chosen.by_user:
            mnemonics = {well.headings[run.curve].mnemonic for run in mine.runs}
            takes_any = mine.by_user or other.by_user
            added = [
                run for run in theirs.runs if takes_any or well.headings[run.curve].mnemonic in mnemonics
            ]
            splice = _with_further_runs(mine, added)
        elif theirs.by_user or not mine.runs:
            splice = _with_further_runs(theirs, mine.runs)
        else:
            splice = Splice(order_runs(well, mine.runs + theirs.runs))
        if splice.runs:
            well = with_splice(well, role, splice, by_user=not mine.runs and other.by_user)
    notes = [f"Merged with {second.log_sets[0].name or 'another file'}.", *_describe_overlaps(well, second)]
    for alias in first.aliases:
        if not (alias.name in well.splices and well.splices[alias.name].by_user):
            with suppress(LithoscopeError):
                well = with_alias(well, alias)
    return replace(well, notes=(*well.notes, *notes))


def _with_further_runs(splice: Splice, runs: Sequence[LoggingRun]) -> Splice:
    """They only fill what the splice lacks."""
    depths = (*splice.depths, *[inf] * len(runs)) if splice.depths else ()
    return splice._replace(runs=(*splice.runs, *runs), depths=depths)


def _describe_overlaps(well: Well, new: Well) -> list[str]:
    """Which file is used, for the roles whose runs differ where they overlap."""
    by_file: dict[str, list[str]] = {}
    for role in new.roles:
        runs = splice_of(well, role).runs
        for first, second in pairwise(runs):
            if first[1:] == second[1:]:
                gap = np.abs(well.values(first.curve) - well.values(second.curve))
                if (gap > 0).any():
                    file = next(each.name for each in well.log_sets if first.curve in each.headings)
                    by_file.setdefault(file or "the first file", []).append(role)
    return [
        f"Runs of {', '.join(dict.fromkeys(roles))} differ where they overlap, and {file} is used there."
        for file, roles in by_file.items()
    ]


def _merge_edits(well: Well, first: Well, second: Well) -> Well:
    """An edit that both wells made counts once. Any other stays with the runs that it was made to."""
    own, other = _edit_histories(first), _edit_histories(second)
    edits, lost = [], []
    for history in own:
        edits += [history[-1]] if history in other else _limit_edit(history[-1], well, first)
    edited_apart = {history[-1].log for history in own if history not in other}
    for edit in (history[-1] for history in other if history not in own):
        if _has_log(second, edit.log):
            kept = _limit_edit(edit, well, second)
        else:  # it was made to a copy of the first's log
            kept = [edit] if _has_log(well, edit.log) and edit.log not in edited_apart else []
        edits += kept
        lost += [] if kept else [f"edits of {edit.log.removeprefix(CURVE_PREFIX)}"]
    return _note_conflicts(replace(well, log_edits=tuple(edits)), second, lost)


def _edit_histories(well: Well) -> list[tuple[LogEdit, ...]]:
    """For each edit, those of its log up to and including it. The order of edits changes what they do."""
    edits = well.log_edits
    return [tuple(e for e in edits[: at + 1] if e.log == edit.log) for at, edit in enumerate(edits)]


def _limit_edit(edit: LogEdit, merged: Well, source: Well) -> list[LogEdit]:
    """The edit, once for each interval in which the merged well takes its log from the source."""
    if edit.log.startswith(CURVE_PREFIX):
        return [edit]
    is_own = _rows_taken_from(merged, source, edit.log)
    edges = [*merged.depth.tolist(), _logged_span(merged)[1]]
    spans = [
        (edges[start], edges[stop]) for start, stop in zip(*equal_runs(is_own), strict=True) if is_own[start]
    ]
    limited = [edit._replace(top=max(edit.top, top), base=min(edit.base, base)) for top, base in spans]
    if edit.shift > 0:
        limited.reverse()  # or what one interval moves into the next would be moved again
    return [each for each in limited if each.top < each.base]


def _rows_taken_from(merged: Well, source: Well, role: str) -> Mask:
    """Where a run of the source is used for the role or, if no run has a value, where it was logged."""
    top, base = _logged_span(source)
    is_logged = (merged.depth + TOLERANCE >= top) & (merged.depth + TOLERANCE < base)
    if not (splice := splice_of(merged, role)).runs:
        return is_logged
    columns = [run_values(merged, role, run, keep_impossible=True) for run in splice.runs]
    is_of_source = np.array([run.curve in source.headings for run in splice.runs])
    return np.where(
        np.isnan(columns).all(axis=0), is_logged, is_of_source[choose_runs(merged, splice, columns)]
    )


def _merge_exclusions(well: Well, first: Well, second: Well) -> Well:
    own, other = first.exclusions, second.exclusions
    own_bits, other_bits = dict(own.bit_sizes), dict(other.bit_sizes)
    if own_bits.get(-inf) != other_bits.get(-inf):
        own_bits, other_bits = _bit_sizes_below(first, second), _bit_sizes_below(second, first)
    rules = replace(
        combine_rules(own, other),
        zones=tuple(dict.fromkeys(own.zones + other.zones)),
        ranges=tuple(dict.fromkeys(own.ranges + other.ranges)),
        bit_sizes=tuple(sorted((other_bits | own_bits).items())),
    )
    differs = {
        "limit of washout": other.washout not in (None, rules.washout),
        "limit of density correction": other.density_correction not in (None, rules.density_correction),
        "bit sizes": bool(_conflicting_keys(own_bits, other_bits)),
    }
    return _note_conflicts(replace(well, exclusions=rules), second, filter(differs.get, differs))


def _bit_sizes_below(well: Well, other: Well) -> dict[float, float]:
    """By top. In a lower run, a size that was typed with no depth starts where the run above ends."""
    sizes, below = dict(well.exclusions.bit_sizes), well.depth[well.depth > other.depth[-1]]
    if -inf in sizes and len(below) and well.depth[0] > other.depth[0]:
        size = sizes.pop(-inf)
        if min(sizes, default=inf) > below[0]:
            sizes[float(below[0])] = size
    return sizes


# Tops


class _Tops(Part):
    """Every half of a split keeps them all, since a zone may start above its logs and end below them."""

    fields = "tops", "levels", "level", "tops_unit_assumed", "tops_faults"

    def merge(self, first: Well, second: Well) -> Well:
        if not (second.tops or second.levels):
            return first
        if not (first.tops or first.levels):
            return replace(second, notes=first.notes)
        first, second = _without_ends_of_logs(first, second), _without_ends_of_logs(second, first)
        well, clash = add_tops(first, second)
        if clash:
            well, clash = add_tops(second, first, may_divide=False)
        well = replace(with_level(well, first.level or well.level), notes=first.notes)
        return _note_conflicts(well, second, [f"tops ({clash})"] if clash else [])

    def reload(self, well: Well, fresh: Well) -> Well:
        # To merge would bring back the file's tops that the user has deleted, or replaced by a table's.
        return well if well.tops or well.levels else fresh

    def convert(self, well: Well, unit: str) -> Well:
        levels = {level: _converted_items(tops, well, unit, "depth") for level, tops in well.levels.items()}
        return replace(well, tops=_converted_items(well.tops, well, unit, "depth"), levels=levels)


def _without_ends_of_logs(well: Well, other: Well) -> Well:
    """A column of zones starts and stops with its file. Neither is a boundary if the zone carries on."""
    tops, theirs = well.tops, other.tops[:-1] if _ends_with_logs(other) else other.tops
    if not (tops and theirs):
        return well

    def carries_on(zone: Top, depth: float) -> bool:
        there = theirs[max(bisect_right(theirs, depth, key=_DEPTH) - 1, 0)]
        return zone_key(there.name) == zone_key(zone.name)

    first, last, slack = tops[0], tops[-1], SAME_DEPTH_M / well.metres
    if (
        _ends_with_logs(well)
        and other.tops[-1].depth > last.depth + slack
        and carries_on(tops[-2], last.depth)
    ):
        tops = tops[:-1]
    starts_with_logs = abs(first.depth - well.depth[0]) <= slack
    if starts_with_logs and theirs[0].depth < first.depth - slack and carries_on(first, first.depth):
        tops = tops[1:]
    return replace(well, tops=tops)


def _ends_with_logs(well: Well) -> bool:
    if len(well.tops) < 2 or not ends_zone(well.tops[-1].name):
        return False
    return abs(well.tops[-1].depth - _logged_span(well)[1]) <= SAME_DEPTH_M / well.metres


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


# Core


class _Core(Part):
    fields = "core", "core.descriptions", "core.curve", "core.plugs", "core.shifts", "core.photos"

    def merge(self, first: Well, second: Well) -> Well:
        if Core() in (first.core, second.core):
            return replace(first, core=second.core) if first.core == Core() else first
        first, second = _on_one_depth_scale(first, second)
        own, other, slack = first.core, second.core, SAME_DEPTH_M / first.metres
        well = replace(first, core=combine_core(own, other, slack))
        if not np.allclose(well.core.to_log_depth(_depths_of(own)), own.to_log_depth(_depths_of(own))):
            note = f"Its core takes the shifts of {second.log_sets[0].name or second.name}."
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
        return _note_conflicts(well, second, conflicts)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        mnemonic = well.headings[well.core.curve].mnemonic if well.core.curve in well.headings else None

        def core_curve_in(half: Well) -> str:
            return next((name for name, each in half.headings.items() if each.mnemonic == mnemonic), "")

        # Where two files were logged, core belongs to the one that it came with.
        in_order = sorted(
            halves, key=lambda half: (well.core.curve not in half.headings, not core_curve_in(half))
        )
        shares = []
        for half in halves:
            core = _core_outside(well.core, _depths_of_others(half, in_order))
            idle = shifts_without_core(replace(half, core=core), core.shifts)
            shifts = tuple(each for each in core.shifts if each not in idle)
            shares.append(replace(half, core=replace(core, curve=core_curve_in(half), shifts=shifts)))
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        curve = well.core.curve
        if well.core == Core():
            return fresh
        if curve not in fresh.headings:
            return with_core_facies(well, well.core.descriptions)
        if not lists_changes(fresh) and well.core.descriptions == curve_intervals(well, curve):
            return with_core_facies(well, curve_intervals(fresh, curve), curve)
        return well

    def convert(self, well: Well, unit: str) -> Well:
        core = well.core
        converted = replace(
            core,
            descriptions=Intervals(_converted_items(core.descriptions, well, unit, "top", "base")),
            plugs=core.plugs and replace(core.plugs, depth=_converted(core.plugs.depth, well, unit)),
            shifts=_converted_items(core.shifts, well, unit, "top", "base", "shift"),
            photos=_converted_items(core.photos, well, unit, "top", "base"),
        )
        return replace(well, core=converted)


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
        descriptions=_lay_beds_over(other.descriptions, own.descriptions, slack),
        curve=own.curve or other.curve,
        plugs=plugs,
        shifts=lay_shifts_over(lay_shifts_over(own.shifts, other.shifts), moving),
        photos=tuple(sorted([*own.photos, *filter(is_new, other.photos)], key=lambda photo: photo[:3])),
    )


def _on_one_depth_scale(first: Well, second: Well) -> tuple[Well, Well]:
    """Both cores at the driller's depths or, if one has been brought to log depth already, both at that."""
    first, second = _with_finite_shifts(first), _with_finite_shifts(second)
    at_log_depth = (
        replace(first, core=first.core.at_log_depth()),
        replace(second, core=second.core.at_log_depth()),
    )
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
    return any(each.shift and _beds_meeting(each, other.descriptions, 0.0) for each in core.shifts)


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


def _depths_of(core: Core) -> Floats:
    """A depth of each description, plug and photograph."""
    plugs = core.plugs.depth if core.plugs else np.empty(0)
    return np.concatenate([core.descriptions.tops, plugs, [photo.top for photo in core.photos]])


def _core_outside(core: Core, log_depths: Intervals) -> Core:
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
    descriptions = Intervals(tuple(_uncovered_parts(core.descriptions, gone, TOLERANCE)))
    return replace(core, descriptions=descriptions, plugs=plugs, photos=photos)


def add_descriptions(old: Well, new: Well) -> tuple[Well, str]:
    """The old well with the new one's descriptions laid over its own, and the first bed changed, or ""."""
    own, added, slack = old.core.descriptions, new.core.descriptions, SAME_DEPTH_M / old.metres
    changed = _relabelled_beds(own, added, slack)
    if old.core.curve and changed:  # a curve says nothing of the rock between its samples
        sampled = np.unique(Intervals(tuple(changed)).index_at(old.depth))
        changed = [changed[at] for at in sampled if at >= 0]
    if not changed and not _uncovered_parts(added, own, slack):
        return old, ""
    clash = _describe_bed(changed[0], old.depth_unit) if changed else ""
    return with_core_facies(old, _lay_beds_over(own, added, slack), old.core.curve), clash


def lay_shifts_over(own: Sequence[CoreShift], added: Sequence[CoreShift]) -> tuple[CoreShift, ...]:
    """The added shifts, and the parts of the others that they leave uncovered."""
    spans = Intervals(tuple(Interval(each.top, each.base, "") for each in added))
    return tuple(sorted([*_uncovered_parts(own, spans, TOLERANCE), *added]))


def _describe_bed(bed: Interval, unit: str) -> str:
    return f"{bed.label} from {bed.top:.10g} to {bed.base:.10g} {unit}"


def _lay_beds_over(own: Intervals, added: Intervals, slack: float) -> Intervals:
    return Intervals(tuple(sorted([*_uncovered_parts(own, added, slack), *added])))


def _relabelled_beds(own: Intervals, added: Intervals, slack: float) -> list[Interval]:
    """The parts of its own beds to which the added ones give another label."""
    return [
        Interval(max(bed.top, other.top), min(bed.base, other.base), bed.label)
        for bed in own
        for other in _beds_meeting(bed, added, slack)
        if spelling_key(other.label) != spelling_key(bed.label)
    ]


def _beds_meeting(span: Interval | CoreShift, beds: Intervals, slack: float) -> tuple[Interval, ...]:
    first = np.searchsorted(beds.bases, span.top + slack, side="right")
    return beds.items[first : np.searchsorted(beds.tops, span.base - slack)]


def _uncovered_parts(spans: Iterable[_Span], beds: Intervals, slack: float) -> list[_Span]:
    """What the beds leave of the spans. What is left only by rounding is no part."""
    parts: list[_Span] = []
    for span in spans:
        covers: tuple[Interval, ...] = _beds_meeting(span, beds, 0.0)
        tops, bases = [span.top, *(each.base for each in covers)], [*(each.top for each in covers), span.base]
        gaps = zip(tops, bases, strict=True)
        parts += [span._replace(top=top, base=base) for top, base in gaps if base - top > slack or not covers]
    return parts


def add_plugs(old: Well, new: Well) -> tuple[Well, str]:
    """The new well with the old one's plugs too, and the first thing of theirs that it changes, or ""."""
    assert old.core.plugs
    assert new.core.plugs
    plugs, clashes = _join_plugs(old.core.plugs, new.core.plugs, SAME_DEPTH_M / old.metres, overwrite=True)
    clash = ""
    if clashes:
        what, depth = clashes[0]
        clash = f"{what} at other depths" if depth is None else f"{what} at {depth:.10g} {old.depth_unit}"
    return replace(new, core=replace(new.core, plugs=plugs)), clash


def _join_plugs(
    own: Plugs, added: Plugs, slack: float, overwrite: bool
) -> tuple[Plugs, list[tuple[str, float | None]]]:
    """All the plugs; and each old value that the added ones contradict, with its depth if it has one.

    A plug at the depth of an old one is the same plug, and may bring further measurements.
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
            clashes.append((f"the same values of {name}", None))
        taken = is_given if overwrite else is_given & is_free
        values[rows[taken]], is_limit[rows[taken]] = measured.values[taken], measured.is_limit[taken]
    return Plugs(depth, measurements).at_depths(depth), clashes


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


# Trajectory


class _Trajectory(Part):
    fields = "location", "survey", "elevation"

    def merge(self, first: Well, second: Well) -> Well:
        location, survey = first.location or second.location, first.survey or second.survey
        elevation = second.elevation if first.elevation is None else first.elevation
        conflicts, slack = [], _SAME_HEIGHT_M / first.metres
        if are_near(location, second.location) is False:
            conflicts.append("location")
        if (
            survey
            and second.survey
            and np.abs(survey.tvd_at(second.survey.md) - second.survey.tvd).max() > slack
        ):
            conflicts.append("survey")
        if (
            elevation is not None
            and second.elevation is not None
            and abs(elevation - second.elevation) > slack
        ):
            conflicts.append(f"elevation ({second.elevation:g} {first.depth_unit})")
        well = replace(first, location=location, survey=survey, elevation=elevation)
        return _note_conflicts(well, second, conflicts)

    def convert(self, well: Well, unit: str) -> Well:
        survey = well.survey and well.survey.scale_by(well.metres / METRES[unit])
        return replace(
            well, survey=survey, elevation=well.elevation and _converted(well.elevation, well, unit)
        )


# Interpretation


class _Interpretation(Part):
    fields = "paint", "settings"

    def merge(self, first: Well, second: Well) -> Well:
        conflicts = [
            f"paint ({_describe_bed(bed, first.depth_unit)})"
            for own in first.paint
            for other in second.paint
            if other.is_of(own.scheme)
            for bed in _relabelled_beds(other.beds, own.beds, SAME_DEPTH_M / first.metres)[:1]
        ]
        # Where two layers of paint overlap, the later counts.
        paint = (*(each for each in second.paint if each not in first.paint), *first.paint)
        well = replace(first, paint=paint, settings=first.settings.over(second.settings))
        kept, other = well.settings, second.settings
        conflicts += [f"formula {each.name}" for each in other.formulas if each not in kept.formulas]
        conflicts += [
            f"normalisation of {n.input}" for n in other.normalisations if n not in kept.normalisations
        ]
        conflicts += [
            f"environment of {cell.zone}"
            for cell in other.parameters.cells
            if kept.parameters.value_at(cell) != cell.value
        ]
        return _note_conflicts(well, second, conflicts)

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares = []
        for half in halves:
            gone = _depths_of_others(half, halves)
            layers = (
                Paint(scheme, Intervals(tuple(_uncovered_parts(beds, gone, TOLERANCE))))
                for scheme, beds in well.paint
            )
            shares.append(replace(half, paint=tuple(each for each in layers if each.beds)))
        return shares

    def convert(self, well: Well, unit: str) -> Well:
        """Formulas and normalisations record their own depth unit."""
        paint = (
            Paint(scheme, Intervals(_converted_items(beds, well, unit, "top", "base")))
            for scheme, beds in well.paint
        )
        return replace(well, paint=tuple(paint))


# Provenance


class _Provenance(Part):
    fields = "name", "uwi", "key", "sources", "tables", "notes"

    def merge(self, first: Well, second: Well) -> Well:
        return replace(
            first,
            uwi=first.uwi if uwi_key(first.uwi) else second.uwi or first.uwi,
            sources=tuple(dict.fromkeys(first.sources + second.sources)),
            tables=tuple(dict.fromkeys(first.tables + second.tables)),
            notes=first.notes + second.notes,
        )

    def split(self, well: Well, halves: Sequence[Well]) -> Sequence[Well]:
        shares: list[Well] = []
        for half in halves:
            file = half.log_sets[0]
            half = replace(half, sources=(file.source,) if file.source else well.sources, notes=())
            shares.append(
                replace(half, name=f"{well.name} ({file.name})", key=uuid4().hex) if shares else half
            )
        return shares

    def reload(self, well: Well, fresh: Well) -> Well:
        return replace(self.merge(well, fresh), uwi=fresh.uwi or well.uwi, notes=fresh.notes)


PARTS = _LogSets(), _Processing(), _Tops(), _Core(), _Trajectory(), _Interpretation(), _Provenance()
