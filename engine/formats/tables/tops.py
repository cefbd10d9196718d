"""A table of formation tops, with its levels, its gaps and its placeholders."""

import math
import re
import statistics
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.formats.tables import levels, numbers
from lithoscope.engine.formats.tables.beds import Bed, rows_of_one_set, sort_beds
from lithoscope.engine.formats.tables.depths import DepthReader, WellDepths
from lithoscope.engine.formats.tables.locations import with_stated_elevations
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE, FINEST, ends_zone, with_level, with_tops

_AT_SURFACE = re.compile(
    r"(?i)surface|ground|overburden|quatern|holocene|pleistocene|recent|drift|alluv|soil|sea|water|air"
    r"|datum|\b(r?kb|rt|df|gl)\b|undiff|unknown|above"
)
_BASE_PICK = re.compile(r"(?i)base (?:of )?(.+)|(.+)[ _]base")
_TOP_WORD = re.compile(r"(?i)^top (of )?|[ _]top$")
_COARSEST = -1  # the rank of a TD, which ends every unit

NamedBeds = list[tuple[Bed, str]]
"""Beds, each with the level that is stated for it or ""."""


def apply_tops(table: Table, rows: RowsByWell) -> list[Well]:
    """The wells whose tops the table changes."""
    has_sets = (in_set := rows_of_one_set(table, rows)) is not rows or bool(table.levels)
    placed = with_stated_elevations(table, in_set)
    rows = {placed.get(well, well): own for well, own in in_set.items()}
    reader = DepthReader(table, ("top", "base"))
    depths = reader.read(rows)
    skipped: list[int] = []
    placeholders = {well: _placeholders(table, rows[well], depths[well]) for well in rows}
    beds = {well: _read_beds(table, rows[well], depths[well], placeholders[well], skipped) for well in rows}
    table.note_rows("Rows left out for lack of a depth, a thickness or a name", sorted(skipped))
    if not any(bed.label != BASE for own in beds.values() for bed, _ in own):
        raise Unusable("no row has both its depths and its name. Check the columns")
    changed = []
    for old, well in zip(in_set, rows, strict=True):
        unpicked = [table.text(row, "zone") for row in compress(rows[well], placeholders[well])]
        faults = tuple(f"the top of {name} is 0, which stands for no pick" for name in unpicked if name)
        spoilt = [row for row in rows[well] if re.fullmatch(r"#[\w/]+[!?]", table.cell(row, "top"))]
        faults += tuple(f"the top of {table.text(row, 'zone')} is a spreadsheet's error" for row in spoilt)
        table.assumptions += [f"In {well.name}, {fault}, so it is left out." for fault in faults]
        if beds[well]:
            new = _with_beds(table, well, beds[well])
            changed.append((old, replace(new, tops_unit_assumed=reader.unit_in_doubt, tops_faults=faults)))
    if not has_sets:
        changed = _at_chosen_level(table, changed)
    return [new for old, new in changed if _tops_state(new) != _tops_state(old)]


def _tops_state(well: Well) -> object:
    return well.tops, well.roles, well.levels, well.tops_unit_assumed, well.tops_faults, well.elevation


def _at_chosen_level(table: Table, wells: list[tuple[Well, Well]]) -> list[tuple[Well, Well]]:
    found = [level for _, well in wells for level in well.levels if level != FINEST]
    table.levels = [FINEST, *levels.order_levels(found)] if found else []
    table.level = FINEST if found else ""
    if not table.choices.level or name_key(table.choices.level) == name_key(FINEST):
        return wells
    wanted = name_key(levels.level_spelled(table.choices.level) or table.choices.level)
    level = next((level for level in table.levels if name_key(level) == wanted), "")
    stated = (name_key(own) for row in range(len(table.body)) for _, own in _units_in(table, row))
    if not level and wanted not in stated:
        offered = (
            f"Choose from {', '.join(table.levels)}" if table.levels else "Its tops are all of one level"
        )
        raise Unusable(f"it has no level called {table.choices.level}. {offered}")
    table.level = level
    return [(old, with_level(well, level or table.choices.level)) for old, well in wells]


@lru_cache(maxsize=1)
def _level_columns(table: Table) -> dict[str, int]:
    """The columns that are headed Group, Formation, Member and so on."""
    headed = {levels.level_spelled(heading): at for at, heading in enumerate(table.headings)}
    return {
        level: at
        for level, at in headed.items()
        if level and table.layout.column(at) and not table.layout.is_numeric(at)
    }


@lru_cache(maxsize=1)
def _tops_by_zone(table: Table) -> dict[str, list[float]]:
    """Every well's top of each zone as the table states it, other than 0."""
    tops: dict[str, list[float]] = {}
    for row in range(len(table.body)):
        if numbers.is_number(table.text(row, "top")) and (top := table.number(row, "top")):
            tops.setdefault(zone_key(table.text(row, "zone")), []).append(top)
    return tops


def _units_in(table: Table, row: int) -> list[tuple[str, str]]:
    """The name and level of each unit in a row. There are several if each level has a column."""
    if len(columns := _level_columns(table)) > 1 and table.columns["zone"] in columns.values():
        cells = table.body[row][1]
        named = [(" ".join(cells[at].split()), level) for level, at in columns.items()]
        return [(name, level) for name, level in named if not numbers.is_blank(name)] or [("", "")]
    name, stated = table.text(row, "zone"), table.text(row, "level")
    if stated.isdigit():
        return [(name, f"Level {stated}")]
    return [(name, levels.level_spelled(stated) or stated or levels.level_in_name(name))]


def _read_beds(
    table: Table, rows: list[int], depths: WellDepths, is_placeholder: np.ndarray, skipped: list[int]
) -> NamedBeds:
    """A row with a depth but no name ends the zone above it."""
    beds: NamedBeds = []
    for at, row in enumerate(rows):
        top, base = depths.measured[at].tolist()
        base = math.nan if depths.is_zero[at, 1] else base
        if math.isnan(top):
            skipped.append(row)
        elif not is_placeholder[at]:
            for name, level in _units_in(table, row):
                beds.append(
                    (Bed(top, base if name else math.nan, name or BASE, table.row_number(row)), level)
                )
    is_listed_by_sample = 2 * sum(above[0].label == below[0].label for above, below in pairwise(beds)) > len(
        beds
    )
    return _join_repeats(beds) if is_listed_by_sample or len(_level_columns(table)) > 1 else beds


def _join_repeats(beds: NamedBeds) -> NamedBeds:
    """A zone may be named again at each of its samples, and a group beside each of its formations."""
    joined: NamedBeds = []
    latest: dict[str, int] = {}
    for bed, level in sorted(beds, key=lambda pair: pair[0].top):
        above = joined[latest[level]][0] if level in latest else None
        if above and above.label == bed.label and not above.base < bed.top:
            joined[latest[level]] = above._replace(base=bed.base), level
        else:
            latest[level] = len(joined)
            joined.append((bed, level))
    return joined


def _placeholders(table: Table, rows: list[int], depths: WellDepths) -> np.ndarray:
    """Which rows have a top of 0 for a zone that cannot start at the surface."""
    tops, is_zero = depths.measured[:, 0], depths.is_zero[:, 0]
    is_placeholder = np.zeros(len(rows), bool)
    picked = np.flatnonzero(~is_zero & ~np.isnan(tops))
    if not is_zero.any():
        return is_placeholder
    steps = np.diff(tops[picked])
    runs_down, runs_up = (steps >= 0).all(), len(steps) > 0 and (steps < 0).all()
    shallowest = tops[picked].min(initial=np.inf)
    dwarfs_the_rest = len(picked) > 1 and shallowest > 5 * np.ptp(tops[picked])
    for at in np.flatnonzero(is_zero):
        name = table.text(rows[at], "zone")
        is_out_of_order = (runs_down and (picked < at).any() and len(picked) > 1) or (
            runs_up and (picked > at).any()
        )
        elsewhere = _tops_by_zone(table).get(zone_key(name), [])
        stated = [table.number(rows[other], "top") for other in picked]
        is_deep_elsewhere = bool(elsewhere and stated) and statistics.median(elsewhere) > min(stated) / 2
        is_suspect = is_out_of_order or is_deep_elsewhere or dwarfs_the_rest
        has_no_thickness = depths.is_zero[at, 1] and len(picked) > 0
        is_placeholder[at] = has_no_thickness or (is_suspect and not _AT_SURFACE.search(name))
    return is_placeholder


def _apply_base_picks(beds: NamedBeds) -> NamedBeds:
    """A pick such as Hugin Fm. Base is the base of the Hugin Fm. above it, and not a zone."""
    kept: NamedBeds = []
    latest: dict[str, int] = {}
    for bed, level in sorted(beds, key=lambda pair: pair[0].top):
        pick = _BASE_PICK.fullmatch(bed.label)
        at = latest.get(zone_key(pick[1] or pick[2])) if pick else None
        if at is None or not math.isnan(kept[at][0].base):
            latest[zone_key(_TOP_WORD.sub("", bed.label))] = len(kept)
            kept.append((bed, level))
        else:
            kept[at] = kept[at][0]._replace(base=bed.top), kept[at][1]
    return kept


def _rank_beds(named: NamedBeds) -> tuple[list[Bed], Mapping[int, str]]:
    """The beds with their ranks, and the name of the level that each rank is."""
    order = levels.order_levels(level for _, level in named)
    if order == ["Group"] and not all(level or ends_zone(Top(bed.label, 0)) for bed, level in named):
        order.append("Formation")
    usual = order.index("Formation") if "Formation" in order else max(len(order) - 1, 0)
    beds = [bed._replace(rank=order.index(level) if level else usual) for bed, level in named]
    beds = levels.rank_by_nesting(beds)
    names = {bed.rank: f"Level {bed.rank + 1}" for bed in beds} | dict(enumerate(order))
    return [bed._replace(rank=_COARSEST) if ends_zone(Top(bed.label, 0)) else bed for bed in beds], names


def _with_beds(table: Table, well: Well, named: NamedBeds) -> Well:
    beds, level_names = _rank_beds(_apply_base_picks(named))
    beds = sort_beds(well, beds)
    overlaps: list[tuple[Bed, Bed]] = []
    well = with_tops(well, levels.finest_tops(beds, overlaps))
    for above, below in overlaps:
        table.notes.append(f"In {well.name}, {above} overlaps {below}; a zone ends at the next top.")
    ranks = sorted({bed.rank for bed in beds} - {_COARSEST})
    if len(ranks) < 2 and not table.choices.level:
        return replace(well, levels={}, level="")
    by_level = {level_names[rank]: tuple(levels.tops_of_level(beds, rank)) for rank in ranks}
    return replace(well, levels={FINEST: well.tops, **by_level}, level=FINEST)
