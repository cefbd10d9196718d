"""Several files of one well become one well; wells that only share a name stay apart."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.aliases import aliases_of, inherit_aliases
from lithoscope.engine.logs.combine import combine_wells
from lithoscope.engine.logs.comparing import compare_logs
from lithoscope.engine.logs.depth_units import depth_in
from lithoscope.engine.logs.reloading import has_changed, reload_file
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.well import Location, Well

_RECENT = 4  # wells tried under each key, which keeps a folder of namesakes linear
_MOST_FILES = 100  # of one well; past that, the shared name or number is a template's
_SAME_PLACE = 300.0  # metres; datums differ by nearly this
_NEXT_RUN = 50.0  # metres of unlogged hole between two runs that only a name connects
_FEWEST_UWI_DIGITS = 10
_PLACE_ITEMS = ("FLD", "LOC", "CNTY", "STAT")
_LABELS = re.compile(r"(?i)\b(field|location|county|state|name|unknown|none)\b")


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
            if not (reload and has_changed(opened, well)):
                continue
            well = reload_file(opened, well)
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
            _is_reopened(well, again) and has_changed(well, again)
            for source in well.sources
            for again in by_source.get(source, ())
        )
    ]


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
    is_same_hole = _share_uwi(known, new) or compare_logs(known, new) in ("same", "repeated")
    return _holds_one_well(new.sources[0]) and is_same_hole


def _share_uwi(known: Well, new: Well) -> bool:
    return bool(identifiers_of(known) & identifiers_of(new))


def _is_same_well(known: Well, new: Well) -> bool:
    if len(known.sources) >= _MOST_FILES:
        return False
    is_named_alike = well_key(known.name) == well_key(new.name)
    if _share_uwi(known, new):
        # A sidetrack often carries its parent's number, and even its name. Its logs give it away.
        verdict = compare_logs(known, new)
        return verdict in ("same", "unknown") or (verdict == "repeated" and is_named_alike)
    near = _are_near(known.location, new.location)
    if not is_named_alike or near is False or (uwi_key(known.uwi) and uwi_key(new.uwi)):
        return False
    if (verdict := compare_logs(known, new)) != "unknown":
        return verdict == "same"
    mine, theirs = _stated_places(known), _stated_places(new)
    if any(mine[item] != theirs[item] for item in mine.keys() & theirs.keys()):
        return False
    depth = depth_in(known, new)
    gap = max(depth[0] - known.depth[-1], known.depth[0] - depth[-1]) * known.metres
    return bool(near or gap <= _NEXT_RUN)


def _are_near(first: Location | None, second: Location | None) -> bool | None:
    if not first or not second or first.geographic != second.geographic:
        return None
    return math.dist(first[:2], second[:2]) * (111_000 if first.geographic else 1) < _SAME_PLACE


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
