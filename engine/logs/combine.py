"""Wells put together and taken apart. Each file stays a log set of its own, with its values as they came."""

import uuid
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.aliases import inherit_aliases, with_alias
from lithoscope.engine.logs.curve_changes import (
    is_predicted,
    keep_log_sets,
    name_log_sets,
    rename_curves,
    restore_mnemonics,
)
from lithoscope.engine.logs.depth_units import depth_in, in_unit_of
from lithoscope.engine.logs.splicing import order_runs, splice_of, with_splice
from lithoscope.engine.wells.axis import nearest_rows
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.core_curves import (
    curve_intervals,
    facies_columns,
    lists_changes,
    with_core_facies,
)
from lithoscope.engine.wells.curve import Curve, Samples, has_value
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.facies_curves import facies_family, free_name
from lithoscope.engine.wells.joined_core import combine_core
from lithoscope.engine.wells.log_sets import LogSet, unique_names
from lithoscope.engine.wells.log_steps import LogEdit, Splice
from lithoscope.engine.wells.matching import uwi_key
from lithoscope.engine.wells.well import Well


def combine_wells(first: Well, *others: Well) -> Well:
    """One well from several, whatever their names. The first gives the name, the unit and what both have."""
    for other in others:
        first = _combine_pair(first, other)
    return first


def combine_curves(known: Well, new: Well, name: str) -> Well:
    """The well with another section of its own file: more rows of its table, or a log set of this name."""
    if len(known.log_sets) == 1 and known.headings == new.headings and new.depth[0] > known.depth[-1]:
        columns = {curve: np.append(known.values(curve), new.values(curve)) for curve in known.headings}
        depth = np.append(known.depth, depth_in(known, new))
        return known.with_samples(Samples(depth, columns, known.samples.header))
    return combine_wells(known, new.with_log_sets(replace(each, name=name) for each in new.log_sets))


def split_well(well: Well) -> list[Well]:
    """A well for each file. All keep the tops; the first keeps the core, unless it came with another."""
    files: dict[str, list[LogSet]] = {}
    for log_set in name_log_sets(well).log_sets:
        if not is_predicted(log_set):
            files.setdefault(log_set.source or log_set.name, []).append(log_set)
    if len(files) < 2:
        raise LithoscopeError(f"{well.name} holds the logs of only one file, so it cannot be split.")
    parts = []
    for number, log_sets in enumerate(files.values()):
        part = keep_log_sets(well, log_sets)
        has_core = well.core.curve in part.headings if well.core.curve else not number
        sources = (log_sets[0].source,) if log_sets[0].source else well.sources
        part = replace(part, core=well.core if has_core else Core(), sources=sources, notes=())
        if number:
            part = replace(part, name=f"{well.name} ({log_sets[0].name})", paint=(), key=uuid.uuid4().hex)
        parts.append(restore_mnemonics(part))
    return parts


def rename_well(well: Well, name: str) -> Well:
    """The same well under another name, which exports then carry."""
    if not (name := " ".join(name.split())):
        raise LithoscopeError("A well needs a name. Type one.")
    return replace(well, name=name)


def _combine_pair(known: Well, new: Well) -> Well:
    known, new = name_log_sets(known), in_unit_of(known, name_log_sets(new))
    if lists_changes(new) and not lists_changes(known):
        new = _hold_changes_down(new, known.depth)
    elif lists_changes(known) and not lists_changes(new):
        known = _hold_changes_down(known, new.depth)
    well = known
    incoming = _drop_copies(known, new)
    if incoming.headings:
        new = rename_curves(incoming, unique_names(incoming.headings, known.headings))
        well = _add_runs(known, new)
    if not well.tops:
        well = replace(well, tops=new.tops, levels=new.levels, level=new.level, tops_faults=new.tops_faults)
        well = replace(well, tops_unit_assumed=new.tops_unit_assumed)
    rules = well.exclusions
    return replace(
        inherit_aliases(well, new.aliases),
        uwi=well.uwi if uwi_key(well.uwi) else new.uwi or well.uwi,
        location=well.location or new.location,
        survey=well.survey or new.survey,
        elevation=new.elevation if well.elevation is None else well.elevation,
        core=combine_core(well.core, new.core),
        paint=(*(each for each in new.paint if each not in well.paint), *well.paint),
        exclusions=replace(rules, ranges=tuple(dict.fromkeys(rules.ranges + new.exclusions.ranges))),
        environments={**new.environments, **well.environments},
        sources=tuple(dict.fromkeys([*known.sources, *new.sources])),
        tables=tuple(dict.fromkeys([*known.tables, *new.tables])),
        notes=tuple(dict.fromkeys([*well.notes, *new.notes])),
    )


def _add_runs(known: Well, new: Well) -> Well:
    """The new well's log sets join the known one's, and its roles' curves become further runs."""
    well = known.with_log_sets([*known.log_sets, *new.log_sets])
    notes = [f"Merged with {new.log_sets[0].name or 'another file'}."]
    for role in new.roles:
        mine, theirs, chosen = splice_of(known, role), splice_of(new, role), known.roles.get(role)
        if not theirs.runs or (chosen and not chosen.curve):
            continue
        if chosen and chosen.by_user:
            mnemonics = {well.headings[run.curve].mnemonic for run in mine.runs}
            added = [r for r in theirs.runs if mine.by_user or well.headings[r.curve].mnemonic in mnemonics]
            depths = (*mine.depths, *[np.inf] * len(added)) if mine.depths else ()
            splice = mine._replace(runs=(*mine.runs, *added), depths=depths)
        else:
            splice = Splice(order_runs(well, mine.runs + theirs.runs)) if mine.runs else theirs
        if splice.runs:
            well = with_splice(well, role, splice, by_user=not mine.runs and new.roles[role].by_user)
    notes += _describe_overlaps(well, new)
    for alias in known.aliases:
        if not (alias.name in well.splices and well.splices[alias.name].by_user):
            with suppress(LithoscopeError):
                well = with_alias(well, alias)
    # An edit of a role was meant for the runs that the well had then.
    edits = [*_limit_edits(known), *_limit_edits(new)]
    return replace(well, log_edits=tuple(edits), notes=(*well.notes, *notes))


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


def _limit_edits(well: Well) -> list[LogEdit]:
    top, base = float(well.depth[0]), float(well.depth[-1]) + 10 * TOLERANCE
    return [edit._replace(top=max(edit.top, top), base=min(edit.base, base)) for edit in well.log_edits]


def _drop_copies(known: Well, new: Well) -> Well:
    """The new well without what the known one has: all of a mere copy, or the logs in an export of it."""
    legends = {name: heading.legend for name, heading in new.headings.items() if heading.legend}
    families = {name: facies_family(name, new.headings) for name in legends}
    predicted = {member for family in families.values() for member in family}
    logs = [curve for name, curve in new.curves.items() if name not in predicted]
    if not legends and not all(_is_copy(known, curve) for curve in logs):
        return new
    names = {curve.name: curve.name for curve in logs if not _is_copy(known, curve)}
    taken = list(known.headings)
    for name, family in families.items():
        if legends[name] not in {heading.legend for heading in known.headings.values()}:
            base = (
                free_name([*taken, *set(new.headings) - set(family)]) if facies_family(name, taken) else name
            )
            names |= {member: base + member[len(name) :] for member in family}
            taken += [names[member] for member in family]
    log_sets = []
    for log_set in new.log_sets:
        headings = {
            n: h._replace(mnemonic=names[n]) if n in predicted & names.keys() else h
            for n, h in log_set.headings.items()
        }
        kept = {name: name for name in headings if name in names}
        log_sets.append(replace(log_set, headings=headings).with_names(kept))
    return rename_curves(keep_log_sets(new, [each for each in log_sets if each.headings] or log_sets), names)


def _is_copy(known: Well, curve: Curve) -> bool:
    """Whether the known well has every value of the curve, under its mnemonic and at the same depths."""
    present = has_value(curve.values)
    depth, values = curve.depth[present], curve.values[present]
    is_same_axis = np.array_equal(known.depth, curve.depth)
    rows = np.flatnonzero(present) if is_same_axis else nearest_rows(known.depth, depth)
    namesakes = [name for name, own in known.headings.items() if own.mnemonic == curve.mnemonic]
    if not namesakes or (np.abs(known.depth[rows] - depth) > 10 * TOLERANCE).any():
        return False
    matches = [
        known.values(n)[rows] == values for n in namesakes if known.values(n).dtype.kind == values.dtype.kind
    ]
    return bool(matches and np.any(matches, axis=0).all())


def _hold_changes_down(changes: Well, depth: Floats) -> Well:
    """A list of facies changes as a log at these depths, and as core if it lists only one thing."""
    beds = {name: curve_intervals(changes, name) for name in facies_columns(changes)}
    columns = {}
    for name, intervals in beds.items():
        is_numeric = changes.values(name).dtype.kind == "f"
        labels = [float(bed.label) if is_numeric else bed.label for bed in intervals]
        columns[name] = np.array([*labels, np.nan if is_numeric else ""])[intervals.index_at(depth)]
    held = replace(changes.with_samples(Samples(depth, columns)), roles={})
    if len(beds) != 1 or held.core.descriptions:
        return held
    ((name, intervals),) = beds.items()
    note = f"{name} lists only changes of facies. It is held down to each next row, and taken as core."
    return replace(with_core_facies(held, intervals, name), notes=(*held.notes, note))
