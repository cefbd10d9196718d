"""Merging, splitting and reloading wells, and which files are one well. `parts` says what each does."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from pathlib import PurePath
from typing import Literal

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.merging.parts import PARTS, as_core, assemble, depth_in, note_conflicts
from lithoscope.engine.logs.merging.runs import adopt_chosen_roles, keep_log_sets
from lithoscope.engine.logs.processing.aliases import aliases_of, inherit_aliases
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles.flat_lines import MEASURED_ROLES
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.wells.cored_well import (
    curve_intervals,
    facies_columns,
    lists_changes,
    with_core_facies,
)
from lithoscope.engine.wells.curve import Curve, Samples, has_value
from lithoscope.engine.wells.depths import TOLERANCE, nearest_rows, resample, usual_step
from lithoscope.engine.wells.log_sets import LogSet, unique_names
from lithoscope.engine.wells.matching import are_near, uwi_key, well_key
from lithoscope.engine.wells.predictions import facies_family, free_name, predicted_facies_curves
from lithoscope.engine.wells.well import Well

_RECENT = 4  # wells tried under each key, which keeps a folder of namesakes linear
_MOST_FILES = 100  # of one well; past that, the shared name or number is a template's
_NEXT_RUN = 50.0  # metres of unlogged hole between two runs that only a name connects
_FEWEST_UWI_DIGITS = 10
_PLACE_ITEMS = ("FLD", "LOC", "CNTY", "STAT")
_LABELS = re.compile(r"(?i)\b(field|location|county|state|name|unknown|none)\b")
_LONGEST_JOIN_M = 10.0, 100.0  # a run's top, in casing, need not look like the run above
_FEWEST_TO_CORRELATE = 20
_LEAST_CORRELATION = 0.7
_RESAMPLED_CORRELATION = 0.95
_DEPTH_MISMATCH_M = 1.5

_Verdict = Literal["unknown", "same", "repeated", "different"]
"""Repeated logs differ, but as another pass in one hole would."""


# Merging and splitting


def combine_wells(first: Well, *others: Well) -> Well:
    """One well from several, whatever their names. The first gives the name, the unit and what both have."""
    return reduce(_combine_pair, others, first)


def combine_curves(known: Well, new: Well, name: str) -> Well:
    """The well with another section of its own file: more rows of its table, or a log set of this name."""
    if len(known.log_sets) == 1 and known.headings == new.headings and new.depth[0] > known.depth[-1]:
        columns = {curve: np.append(known.values(curve), new.values(curve)) for curve in known.headings}
        depth = np.append(known.depth, depth_in(known, new))
        return known.with_samples(Samples(depth, columns, known.samples.header))
    return combine_wells(known, new.with_log_sets(replace(each, name=name) for each in new.log_sets))


def split_well(well: Well) -> list[Well]:
    """A well for each file. All keep the tops; core, paint and edits go with the logs that they lie in."""
    files: dict[str, list[LogSet]] = {}
    for log_set in _name_log_sets(well).log_sets:
        if not log_set.is_predicted:
            files.setdefault(log_set.source or log_set.name, []).append(log_set)
    if len(files) < 2:
        raise LithoscopeError(f"{well.name} holds the logs of only one file, so it cannot be split.")
    halves = [well.with_log_sets(log_sets) for log_sets in files.values()]
    shares = zip(*(part.split(well, halves) for part in PARTS), strict=True)
    return [_restore_mnemonics(assemble(well, by_part)) for by_part in shares]


def rename_well(well: Well, name: str) -> Well:
    """The same well under another name, which exports then carry."""
    if not (name := " ".join(name.split())):
        raise LithoscopeError("A well needs a name. Type one.")
    return replace(well, name=name)


def _combine_pair(known: Well, new: Well) -> Well:
    known, new = _name_log_sets(known), _in_unit_of(known, _name_log_sets(new))
    if lists_changes(new) and not lists_changes(known):
        new = _hold_changes_down(new, known.depth)
    elif lists_changes(known) and not lists_changes(new):
        known = _hold_changes_down(known, new.depth)
    originals = _find_originals(known, new)
    known, lost = adopt_chosen_roles(known, new, originals)
    known, new = note_conflicts(known, new, lost), _drop_copies(known, new, originals)
    new = _rename_curves(new, unique_names(new.headings, known.headings))
    return assemble(known, [part.merge(known, new) for part in PARTS])


def _in_unit_of(known: Well, well: Well) -> Well:
    """The well with its depths in the other's unit."""
    if well.depth_unit == known.depth_unit:
        return well
    return assemble(well, [part.convert(well, known.depth_unit) for part in PARTS])


def _find_originals(known: Well, new: Well) -> dict[str, str]:
    """If the new well is a mere copy or an export, the known one's name for each log that it repeats."""
    exported = _exported_facies(new)
    originals = {}
    for name, curve in new.curves.items():
        if not any(name in family for family in exported.values()):
            if original := _find_original(known, curve):
                originals[name] = original
            elif not exported:
                return {}
    return originals


def _exported_facies(well: Well) -> dict[str, list[str]]:
    """Each facies curve that Lithoscope wrote into the well's file, with its family."""
    return {name: facies_family(name, well.headings) for name, each in well.headings.items() if each.legend}


def _drop_copies(known: Well, new: Well, copies: Collection[str]) -> Well:
    """The new well without the copies, and without exported facies that the known one has."""
    families = _exported_facies(new)
    if not (copies or families):
        return new
    predicted = {member for family in families.values() for member in family}
    names = {name: name for name in new.headings if name not in predicted and name not in copies}
    taken = list(known.headings)
    for name, family in families.items():
        if new.headings[name].legend not in {heading.legend for heading in known.headings.values()}:
            others = new.headings.keys() - family
            base = free_name([*taken, *others]) if facies_family(name, taken) else name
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
    return _rename_curves(keep_log_sets(new, [each for each in log_sets if each.headings] or log_sets), names)


def _find_original(known: Well, curve: Curve) -> str:
    """The known well's name for the curve, if it has every value under its mnemonic and at its depths."""
    present = has_value(curve.values)
    depth, values = curve.depth[present], curve.values[present]
    is_same_axis = np.array_equal(known.depth, curve.depth)
    rows = np.flatnonzero(present) if is_same_axis else nearest_rows(known.depth, depth)
    namesakes = [name for name, own in known.headings.items() if own.mnemonic == curve.mnemonic]
    if not namesakes or (np.abs(known.depth[rows] - depth) > 10 * TOLERANCE).any():
        return ""
    alike = [name for name in namesakes if known.values(name).dtype.kind == values.dtype.kind]
    matches = np.array([known.values(name)[rows] == values for name in alike])
    return alike[matches.sum(axis=1).argmax()] if alike and matches.any(axis=0).all() else ""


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


def _name_log_sets(well: Well) -> Well:
    """The well with each log set marked with its file, while that is still plain."""
    if len(well.sources) != 1 or all(each.source for each in well.log_sets):
        return well
    source = well.sources[0]
    return well.with_log_sets(
        each
        if each.source or each.is_predicted
        else replace(each, source=source, name=each.name or PurePath(source).name)
        for each in well.log_sets
    )


def _restore_mnemonics(well: Well) -> Well:
    """GR:2 becomes GR again, if the well has no other."""
    names: dict[str, str] = {}
    for name, heading in well.headings.items():
        is_free = heading.mnemonic not in well.headings and heading.mnemonic not in names.values()
        names[name] = heading.mnemonic if is_free and name.startswith(f"{heading.mnemonic}:") else name
    return _rename_curves(well, names)


def _rename_curves(well: Well, names: Mapping[str, str]) -> Well:
    """With its curves, and all that refers to them, called as the mapping says."""
    logs = {CURVE_PREFIX + old: CURVE_PREFIX + new for old, new in names.items()}
    return replace(
        well.with_log_sets(
            each.with_names({old: names[old] for old in each.headings}) for each in well.log_sets
        ),
        roles={role: each._replace(curve=names.get(each.curve, "")) for role, each in well.roles.items()},
        splices={
            logs.get(log, log): each._replace(
                runs=tuple(r._replace(curve=names.get(r.curve, "")) for r in each.runs)
            )
            for log, each in well.splices.items()
        },
        log_edits=tuple(edit._replace(log=logs.get(edit.log, edit.log)) for edit in well.log_edits),
        core=replace(well.core, curve=names.get(well.core.curve, well.core.curve)),
    )


# Which files are one well


def merge_wells(known: Sequence[Well], new: Sequence[Well], reload: bool = True) -> list[Well]:
    """The wells that are new, and those that the new ones changed, which keep their keys.

    A file that is open already, and has changed since, replaces its old curves unless `reload` is false.
    """
    wells = {well.key: well for well in known}
    index: dict[tuple[object, ...], list[str]] = {}
    changed: dict[str, Well] = {}
    aliases = aliases_of(known)

    def enter(well: Well) -> None:
        for key in _lookup_keys(well):
            if well.key not in index.setdefault(key, [])[-_RECENT:]:
                index[key].append(well.key)

    def find_candidates(well: Well) -> list[Well]:
        keys = (key for lookup in _lookup_keys(well) for key in index.get(lookup, [])[-_RECENT:])
        return [wells[key] for key in dict.fromkeys(keys) if key in wells]

    for well in known:
        enter(well)
    known_keys = set(wells)
    for well in new:
        checkpoint()
        well = inherit_aliases(well, aliases)
        candidates = find_candidates(well)
        if opened := next((each for each in candidates if _is_reopened(each, well)), None):
            if not (reload and _has_changed(opened, well)):
                continue
            well = _reload_file(opened, well)
        elif matches := _choose_matches(well, candidates, known_keys):
            well = combine_wells(*matches, well)
            for joined in matches[1:]:
                del wells[joined.key], changed[joined.key]
        elif candidates:
            note = f"Kept apart from {candidates[0].name}: they share only a name or number."
            well = replace(well, notes=(*well.notes, note))
        wells[well.key] = changed[well.key] = well
        enter(well)
    return list(changed.values())


def _choose_matches(well: Well, candidates: Sequence[Well], known_keys: set[str]) -> list[Well]:
    """The one well that it belongs to, or several that it shows to be runs of one hole."""
    matches = [each for each in candidates if _is_same_well(each, well)]
    if sure := [match for match in matches if _share_uwi(match, well)]:
        return sure[:1]
    spans = sorted((depth[0], depth[-1]) for depth in (depth_in(well, match) for match in matches))
    are_runs = all(upper[1] < lower[0] for upper, lower in pairwise(spans))
    are_runs &= len({uwi_key(match.uwi) for match in matches} - {""}) < 2
    matches.sort(key=lambda match: match.key not in known_keys)
    return matches if are_runs and not any(match.key in known_keys for match in matches[1:]) else []


def _lookup_keys(well: Well) -> list[tuple[object, ...]]:
    name = well_key(well.name)
    keys: list[tuple[object, ...]] = [("source", source, name, well.uwi) for source in well.sources]
    keys += [("file", source) for source in well.sources if _holds_one_well(source)]
    keys += [("uwi", uwi) for uwi in identifiers_of(well)]
    return [*keys, ("rows", name, well.row_count), ("name", name)]


def _holds_one_well(source: str) -> bool:
    return source.lower().endswith(".las")


def identifiers_of(well: Well) -> set[str]:
    """Its UWI or, without one, a name that is itself a UWI."""
    key = uwi_key(well.uwi)
    if not key and sum(map(str.isdigit, well.name)) >= _FEWEST_UWI_DIGITS:
        key = uwi_key(well.name)
    return {key} - {""}


def _is_reopened(known: Well, new: Well) -> bool:
    """Whether the new well is from a file that the known one came from, which may since have been renamed."""
    if not new.sources or not set(new.sources) <= set(known.sources):
        return False
    if well_key(known.name) == well_key(new.name) and uwi_key(new.uwi) in ("", uwi_key(known.uwi)):
        return True
    is_same_hole = _share_uwi(known, new) or _compare_logs(known, new) in ("same", "repeated")
    return _holds_one_well(new.sources[0]) and is_same_hole


def _share_uwi(known: Well, new: Well) -> bool:
    return bool(identifiers_of(known) & identifiers_of(new))


def _is_same_well(known: Well, new: Well) -> bool:
    if len(known.sources) >= _MOST_FILES:
        return False
    is_named_alike = well_key(known.name) == well_key(new.name)
    if _share_uwi(known, new):
        # A sidetrack often carries its parent's number, and even its name. Its logs give it away.
        verdict = _compare_logs(known, new)
        return verdict in ("same", "unknown") or (verdict == "repeated" and is_named_alike)
    near = are_near(known.location, new.location)
    if not is_named_alike or near is False or (uwi_key(known.uwi) and uwi_key(new.uwi)):
        return False
    if (verdict := _compare_logs(known, new)) != "unknown":
        return verdict == "same"
    mine, theirs = _stated_places(known), _stated_places(new)
    if any(mine[item] != theirs[item] for item in mine.keys() & theirs.keys()):
        return False
    depth = depth_in(known, new)
    gap = max(depth[0] - known.depth[-1], known.depth[0] - depth[-1]) * known.metres
    return bool(near or gap <= _NEXT_RUN)


def _stated_places(well: Well) -> dict[str, str]:
    """Field, location, county and state, whichever side of the colon the header has them."""
    found = {}
    for item in _PLACE_ITEMS:
        _, _, value, description = well.parameter(item)
        if value.strip() and not _LABELS.sub("", value).strip():
            value = description
        if key := name_key(_LABELS.sub("", value)):
            found[item] = key
    return found


def _compare_logs(known: Well, new: Well) -> _Verdict:
    if lists_changes(known) or lists_changes(new):
        return "unknown"
    depth = depth_in(known, new)
    overlap = min(known.depth[-1], depth[-1]) - max(known.depth[0], depth[0])
    pairs = _shared_logs(known, new, depth) if overlap >= 0 else []
    if not pairs:
        return "unknown"
    is_on_own_rows = np.isin(depth.round(2), known.depth.round(2)).mean() * np.ptp(depth) >= 0.9 * overlap
    is_on_own_rows &= np.isclose(usual_step(depth), usual_step(known.depth), rtol=0.001)
    equal = [_are_equal(*pair, is_on_own_rows) for pair in pairs]
    if all(equal):
        return "same"
    shorter, longer = sorted([np.ptp(known.depth), np.ptp(depth)])
    reach = round(_DEPTH_MISMATCH_M / known.metres / (usual_step(known.depth) or np.inf))
    if overlap <= shorter / 2:
        longest_join = np.clip(shorter * known.metres / 10, *_LONGEST_JOIN_M)
        if overlap * known.metres <= longest_join:
            return "unknown"
        # Gamma ray comes first, and is the one log that reads through casing.
        unrelated = [_are_unrelated(*pair, reach) for pair in pairs]
        if unrelated[0] and 2 * sum(unrelated) > len(pairs):
            return "different"
        if overlap * known.metres <= _LONGEST_JOIN_M[1]:
            return "unknown"
    # A sidetrack shares its parent's logs down to the kick-off, so the deepest part decides.
    deepest = [(mine[-len(mine) // 4 :], theirs[-len(mine) // 4 :]) for mine, theirs in pairs]
    if not any(equal) and all(_are_unrelated(*pair, reach) for pair in deepest):
        return "different"
    if any(equal):
        return "same" if 2 * sum(equal) > len(equal) else "repeated"
    return "different" if len(pairs) > 1 and overlap > 0.8 * longer else "repeated"


def _shared_logs(known: Well, new: Well, depth: Floats) -> list[tuple[Floats, Floats]]:
    """Both wells' values of each log, where both have some. Bit size and the like prove nothing."""
    roles = [role for role in MEASURED_ROLES if role in known.roles and role in new.roles]
    known, new = (replace(well, log_edits=()) for well in (known, new))
    logs = []
    for role in roles:
        scale = np.log10 if ROLES[role].unit == "ohm.m" else np.positive
        logs.append((scale(role_values(known, role)), scale(role_values(new, role))))
    if not logs:
        mine = {name_key(name): name for name in known.headings}
        names = new.headings.keys() - predicted_facies_curves(new)
        logs = [(known.values(mine[name_key(n)]), new.values(n)) for n in names if name_key(n) in mine]
    pairs = []
    for own, other in logs:
        if own.dtype.kind == other.dtype.kind == "f":
            other = resample(depth, other, known.depth)
            if (both := np.isfinite(own) & np.isfinite(other)).any():
                pairs.append((own[both], other[both]))
    return pairs


def _are_equal(mine: Floats, theirs: Floats, is_on_own_rows: bool) -> bool:
    """But for rounding, and for what sampling at other depths does to a log."""
    if np.allclose(mine, theirs, rtol=1e-4, atol=1e-3):
        return True
    if is_on_own_rows or len(mine) < _FEWEST_TO_CORRELATE:
        return False
    return bool(np.mean((mine - theirs) ** 2) < 2 * (1 - _RESAMPLED_CORRELATION) * mine.var())


def _are_unrelated(mine: Floats, theirs: Floats, reach: int) -> bool:
    if len(mine) < _FEWEST_TO_CORRELATE:
        return False
    reach = min(reach, len(mine) // 4)
    middle = mine[reach : len(mine) - reach]
    with np.errstate(invalid="ignore", divide="ignore"):
        lagged = [np.corrcoef(middle, theirs[lag : lag + len(middle)])[0, 1] for lag in range(2 * reach + 1)]
    return not (np.array(lagged) >= _LEAST_CORRELATION).any()


# Corrected files


def corrected_wells(known: Sequence[Well], new: Sequence[Well]) -> list[Well]:
    """The known wells whose files, just read again as `new`, have changed."""
    by_source: dict[str, list[Well]] = {}
    for well in new:
        for source in well.sources:
            by_source.setdefault(source, []).append(well)
    return [
        well
        for well in known
        if any(
            _is_reopened(well, again) and _has_changed(well, again)
            for source in well.sources
            for again in by_source.get(source, ())
        )
    ]


def _has_changed(known: Well, new: Well) -> bool:
    """Whether a file, read again as `new`, differs from what the known well holds of it."""
    old = [each for each in _name_log_sets(known).log_sets if each.source in new.sources]
    if not old or (len(known.sources) > 1 and (_exported_facies(new) or lists_changes(new))):
        # Not all of such a file is kept as it came, so it has changed if it would add something.
        return combine_wells(known, new).digest != known.digest
    fresh = _in_unit_of(known, new).log_sets
    return len(old) != len(fresh) or not all(map(_are_same, old, fresh))


def _reload_file(known: Well, new: Well) -> Well:
    """The well with the file's new curves. Its tops, core, paint, edits and chosen roles are kept."""
    if _exported_facies(new) and len(known.sources) > 1:
        return combine_wells(known, new)
    log_sets = _name_log_sets(known).log_sets
    others = [each for each in log_sets if each.source not in new.sources]
    fresh = _in_unit_of(known, _name_log_sets(new))
    if any(each.source for each in others) or len(others) == len(log_sets):
        # The other files' curves keep their names, by which edits and splices know them.
        kept = keep_log_sets(known, others)
        rest = Well(known.name, known.depth_unit, kept.log_sets, depth_unit_guessed=known.depth_unit_guessed)
        rest = replace(rest, roles=kept.roles, splices=kept.splices, aliases=known.aliases, notes=known.notes)
        fresh = combine_wells(rest, fresh)
        places = {each.source: place for place, each in enumerate(log_sets)}
        in_order = sorted(fresh.log_sets, key=lambda each: places.get(each.source, len(log_sets)))
        fresh = fresh.with_log_sets(in_order)
    well = _restore_mnemonics(assemble(known, [part.reload(known, fresh) for part in PARTS]))
    note = f"Reloaded {PurePath(new.sources[0]).name}, which had changed."
    return replace(well, notes=tuple(dict.fromkeys([*well.notes, note])))


def _are_same(old: LogSet, new: LogSet) -> bool:
    headings = zip(old.headings.values(), new.headings.values(), strict=False)
    is_headed_alike = all(own in (read, as_core(read)) for own, read in headings)
    if len(old.headings) != len(new.headings) or not is_headed_alike:
        return False
    before, after = old.data.load(), new.data.load()
    pairs = zip(before.columns.values(), after.columns.values(), strict=True)
    return (
        before.header == after.header
        and np.array_equal(before.depth, after.depth)
        and all(first.tobytes() == second.tobytes() for first, second in pairs)
    )
