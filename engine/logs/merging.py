"""Several files of one well become one well; wells that only share a name stay apart."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.combine import combine_curves, depth_in, matching_rows, namesakes
from lithoscope.engine.wells.core_curves import curve_intervals, lists_changes, with_core_facies
from lithoscope.engine.wells.curve import Samples, has_value
from lithoscope.engine.wells.facies_curves import facies_family
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.well import Location, Top, Well

_RECENT = 4  # wells tried under each key, which keeps a folder of namesakes linear
_MOST_FILES = 100  # of one well; past that, the shared name or number is a template's
_SAME_PLACE = 300.0  # metres; datums differ by nearly this
_NEXT_RUN = 50.0  # metres of unlogged hole between two runs that only a name connects
_PLACE_ITEM = re.compile(r"\n[ \t]*(FLD|LOC|CNTY|STAT)[ \t]*\.(.*)", re.I)
_LABELS = re.compile(r"(?i)\b(field|location|county|state|name|unknown|none)\b")


def merge_wells(known: Sequence[Well], new: Sequence[Well]) -> list[Well]:
    """The wells that are new, and those that the new ones changed, which keep their keys."""
    wells = {well.key: well for well in known}
    index: dict[tuple[object, ...], list[str]] = {}
    changed: dict[str, Well] = {}

    def enter(well: Well) -> None:
        for key in _keys(well):
            if well.key not in index.setdefault(key, [])[-_RECENT:]:
                index[key].append(well.key)

    for well in known:
        enter(well)
    for well in new:
        checkpoint()
        keys = dict.fromkeys(key for lookup in _keys(well) for key in index.get(lookup, [])[-_RECENT:])
        matches = [wells[key] for key in keys if _same_well(wells[key], well)]
        sure = [match for match in matches if _reopened(match, well) or _same_uwi(match, well)]
        if sure or len(matches) == 1:
            match = (sure or matches)[0]
            well = _merged(match, well)
            if well is match:
                continue
        elif keys:
            note = f"Kept apart from {wells[next(iter(keys))].name}: they share only a name or number."
            well = replace(well, notes=(*well.notes, note))
        wells[well.key] = changed[well.key] = well
        enter(well)
    return list(changed.values())


def _keys(well: Well) -> list[tuple[object, ...]]:
    name = well_key(well.name)
    keys: list[tuple[object, ...]] = [("source", source, name, well.uwi) for source in well.sources]
    keys += [("uwi", uwi_key(well.uwi))] if well.uwi else []
    return [*keys, ("rows", name, well.row_count), ("name", name)]


def _reopened(known: Well, new: Well) -> bool:
    same = well_key(known.name) == well_key(new.name) and new.uwi in ("", known.uwi)
    return same and bool(new.sources) and set(new.sources) <= set(known.sources)


def _same_uwi(known: Well, new: Well) -> bool:
    return bool(known.uwi and new.uwi) and uwi_key(known.uwi) == uwi_key(new.uwi)


def _same_well(known: Well, new: Well) -> bool:
    if _reopened(known, new):
        return True
    if len(known.sources) >= _MOST_FILES:
        return False
    if known.uwi and new.uwi:
        # A sidetrack often carries its parent's number; its name and its logs give it away.
        named = well_key(known.name) == well_key(new.name)
        return _same_uwi(known, new) and (named or _logs_agree(known, new) is not False)
    near = _near(known.location, new.location)
    agree = None if near is False else _logs_agree(known, new)
    if agree is not None or near is False:
        return bool(agree)
    mine, theirs = _places(known), _places(new)
    if any(mine[item] != theirs[item] for item in mine.keys() & theirs.keys()):
        return False
    depth = depth_in(known, new)
    gap = max(depth[0] - known.depth[-1], known.depth[0] - depth[-1]) * known.metres
    return bool(near or gap <= _NEXT_RUN)


def _near(first: Location | None, second: Location | None) -> bool | None:
    if not first or not second or first.geographic != second.geographic:
        return None
    return math.dist(first[:2], second[:2]) * (111_000 if first.geographic else 1) < _SAME_PLACE


def _places(well: Well) -> dict[str, str]:
    """Field, location, county and state, whichever side of the colon the header has them."""
    found = {}
    for item, rest in _PLACE_ITEM.findall(well.samples.header):
        value, _, description = rest.partition(":")
        if value.strip() and not _LABELS.sub("", value).strip():
            value = description
        if key := name_key(_LABELS.sub("", value)):
            found[item.upper()] = key
    return found


def _logs_agree(known: Well, new: Well) -> bool | None:
    """Whether curves of one name match, but for rounding, where both have values. None if that is nowhere."""
    if lists_changes(known) or lists_changes(new):
        return None
    rows = matching_rows(known.depth, depth_in(known, new))
    predicted = {
        n for name, curve in new.headings.items() if curve.legend for n in facies_family(name, new.headings)
    }
    verdict = None
    for name in new.headings.keys() - predicted:
        values = new.values(name)[rows >= 0]
        if values.dtype.kind != "f":
            continue
        pairs = (
            (own[both], values[both])
            for twin in namesakes(known, new.headings[name], values)
            if (both := has_value(own := known.values(twin)[rows[rows >= 0]]) & has_value(values)).any()
        )
        agree = [np.allclose(*pair, rtol=1e-5, atol=1e-3) for pair in pairs]
        if agree and not any(agree):
            return False
        verdict = True if agree else verdict
    return verdict


def _merged(known: Well, new: Well) -> Well:
    source = PurePath(new.sources[0]).name if new.sources else "another file"
    if _reopened(known, new) and known.digest == new.digest:
        return known
    if lists_changes(new) and known.roles:
        well = _with_changes(known, new, source)
    elif lists_changes(known) and new.roles:
        well = _with_changes(_in_place_of(known, new), known, "the first file")
    else:
        well = combine_curves(known, new, source)
    if well is known and _reopened(known, new):
        return known
    scale = new.metres / well.metres
    if new.core.descriptions and not well.core.descriptions:
        curve = (
            new.core.curve if well.headings.get(new.core.curve) == new.headings.get(new.core.curve) else ""
        )
        well = with_core_facies(well, _scaled(new.core.descriptions, scale), curve)
    notes = () if well is known else (f"Merged with {source}.",)
    return replace(
        well,
        uwi=well.uwi or new.uwi,
        location=well.location or new.location,
        tops=well.tops or tuple(Top(top.name, top.depth * scale) for top in new.tops),
        environments={**new.environments, **well.environments},
        sources=tuple(dict.fromkeys([*known.sources, *new.sources])),
        notes=tuple(dict.fromkeys([*well.notes, *notes])),
    )


def _in_place_of(known: Well, new: Well) -> Well:
    """The known well, in its own depth unit, with the new one's logs instead of its own."""
    same = known.depth_unit == new.depth_unit
    data = new.samples if same else replace(new.samples, depth=depth_in(known, new))
    index = new.index if same else known.index
    return replace(known.with_log_sets([LogSet(index, new.headings, data)]), roles=new.roles, notes=new.notes)


def _with_changes(logs: Well, changes: Well, source: str) -> Well:
    """A log of facies changes, held down over the well's own depths, and as its core if it has none."""
    scale, columns = changes.metres / logs.metres, {}
    beds = {name: _scaled(curve_intervals(changes, name), scale) for name in changes.headings}
    for name, values in changes.samples.columns.items():
        numeric = values.dtype.kind == "f"
        labels = [float(bed.label) if numeric else bed.label for bed in beds[name]]
        columns[name] = np.array([*labels, np.nan if numeric else ""])[beds[name].index_at(logs.depth)]
    held = replace(changes, depth_unit=logs.depth_unit).with_samples(Samples(logs.depth, columns))
    well = combine_curves(logs, held, source)
    added = [name for name in well.headings if name not in logs.headings]
    if well.core.descriptions or len(beds) != 1 or not added:
        return well
    note = f"{added[0]} lists only changes of facies. It is held down to each next row, and taken as core."
    return replace(with_core_facies(well, next(iter(beds.values())), added[0]), notes=(*well.notes, note))


def _scaled(intervals: Intervals, scale: float) -> Intervals:
    return Intervals(tuple(Interval(top * scale, base * scale, label) for top, base, label in intervals))
