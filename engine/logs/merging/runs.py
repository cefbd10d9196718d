"""The roles, runs, edits and bad-hole rules of two wells, joined."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import inf

import numpy as np

from lithoscope.engine.base.arrays import Mask, true_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.aliases import with_alias
from lithoscope.engine.logs.processing.bad_hole import combine_rules
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.processing.splicing import choose_runs, order_runs, splice_of, with_splice
from lithoscope.engine.logs.roles.recognition import note_logs_without_role
from lithoscope.engine.logs.roles.values import has_role, run_values, with_role
from lithoscope.engine.wells.depths import in_ranges, logged_span
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Exclusions, LogEdit, LoggingRun, Splice, Well


def source_name(well: Well) -> str:
    """What a note calls one of two merged wells, as they often share a name."""
    return well.log_sets[0].name or well.name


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


def has_log(well: Well, log: str) -> bool:
    if log.startswith(CURVE_PREFIX):
        return log.removeprefix(CURVE_PREFIX) in well.headings
    return log in well.roles


def merge_runs(well: Well, first: Well, second: Well) -> Well:
    """In the well that has the logs of both, the second's runs of each role join the first's."""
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


def adopt_chosen_roles(well: Well, copy: Well, originals: Mapping[str, str]) -> tuple[Well, list[str]]:
    """The well with the roles that were chosen by hand for a copy of its curves, and those that it refuses.

    `originals` gives the well's own name for each curve that is a copy.
    """
    lost = []
    for role, chosen in copy.roles.items():
        splice = splice_of(copy, role)
        if not chosen.by_user or not all(run.curve in originals for run in splice.runs):
            continue
        runs = tuple(run._replace(curve=originals[run.curve]) for run in splice.runs)
        own = splice_of(well, role).runs
        not_copied = [run for run in own if run.curve not in originals.values()]
        is_core = any(run.curve == well.core.curve for run in runs)
        if is_core or (role in well.roles and well.roles[role].by_user):
            lost += [] if {*runs, *not_copied} == set(own) else [f"choice of {role}"]
        elif runs:
            splice = _with_further_runs(splice._replace(runs=runs), not_copied)
            well = note_logs_without_role(with_splice(well, role, splice, by_user=True))
        elif own and not not_copied:
            well = with_role(well, role, None)
    return well, lost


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


def merge_edits(well: Well, first: Well, second: Well) -> tuple[tuple[LogEdit, ...], list[str]]:
    """The edits of the merged well, and what the second loses.

    An edit that both wells made counts once. Any other stays with the runs that it was made to.
    """
    own, other = _edit_histories(first), _edit_histories(second)
    edits, lost = [], []
    for history in own:
        edits += [history[-1]] if history in other else _limit_edit(history[-1], well, first)
    edited_apart = {history[-1].log for history in own if history not in other}
    for edit in (history[-1] for history in other if history not in own):
        if has_log(second, edit.log):
            kept = _limit_edit(edit, well, second)
        else:  # it was made to a copy of the first's log
            kept = [edit] if has_log(well, edit.log) and edit.log not in edited_apart else []
        edits += kept
        lost += [] if kept else [f"edits of {edit.log.removeprefix(CURVE_PREFIX)}"]
    return tuple(edits), lost


def _edit_histories(well: Well) -> list[tuple[LogEdit, ...]]:
    """For each edit, those of its log up to and including it. The order of edits changes what they do."""
    edits = well.log_edits
    return [tuple(e for e in edits[: at + 1] if e.log == edit.log) for at, edit in enumerate(edits)]


def _limit_edit(edit: LogEdit, merged: Well, source: Well) -> list[LogEdit]:
    """The edit, once for each interval in which the merged well takes its log from the source."""
    if edit.log.startswith(CURVE_PREFIX):
        return [edit]
    is_own = _rows_taken_from(merged, source, edit.log)
    edges = [*merged.depth.tolist(), logged_span(merged.depth)[1]]
    spans = [(edges[start], edges[stop]) for start, stop in zip(*true_runs(is_own), strict=True)]
    limited = [edit._replace(top=max(edit.top, top), base=min(edit.base, base)) for top, base in spans]
    if edit.shift > 0:
        limited.reverse()  # or what one interval moves into the next would be moved again
    return [each for each in limited if each.top < each.base]


def _rows_taken_from(merged: Well, source: Well, role: str) -> Mask:
    """Where a run of the source is used for the role or, if no run has a value, where it was logged."""
    is_logged = in_ranges(merged.depth, [logged_span(source.depth)])
    if not (splice := splice_of(merged, role)).runs:
        return is_logged
    columns = [run_values(merged, role, run, keep_impossible=True) for run in splice.runs]
    is_of_source = np.array([run.curve in source.headings for run in splice.runs])
    is_used = is_of_source[choose_runs(merged, splice, columns)]
    return np.where(np.isnan(columns).all(axis=0), is_logged, is_used)


def merge_exclusions(first: Well, second: Well) -> tuple[Exclusions, list[str]]:
    """The rules of both, and those that the second loses."""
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
        "bit sizes": any(other_bits.get(top, size) != size for top, size in own_bits.items()),
    }
    return rules, list(filter(differs.get, differs))


def note_widened_rules(first: Well, second: Well) -> list[str]:
    """A bad-hole limit holds for a whole well, so one that only one well had now reaches the other's logs."""
    notes = []
    for rule, role in ("washout", "CALI"), ("density_correction", "DRHO"):
        for owner, other in (first, second), (second, first):
            is_widened = getattr(owner.exclusions, rule) and not getattr(other.exclusions, rule)
            if is_widened and has_role(other, role):
                source, reached = source_name(owner), source_name(other)
                notes.append(
                    f"The limit of {rule.replace('_', ' ')} of {source} now applies to {reached} too."
                )
    return notes


def _bit_sizes_below(well: Well, other: Well) -> dict[float, float]:
    """By top. In a lower run, a size that was typed with no depth starts where the run above ends."""
    sizes, below = dict(well.exclusions.bit_sizes), well.depth[well.depth > other.depth[-1]]
    if -inf in sizes and len(below) and well.depth[0] > other.depth[0]:
        size = sizes.pop(-inf)
        if min(sizes, default=inf) > below[0]:
            sizes[float(below[0])] = size
    return sizes
