"""A table of formation tops, with its levels, its gaps and its placeholders."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter, eq
from typing import ClassVar

import numpy as np

from lithoscope.engine.base.names import list_first_few, name_key, zone_key
from lithoscope.engine.formats.cells import cell_text, is_blank, is_number
from lithoscope.engine.formats.depth_marks import UNUSABLE, marks_in
from lithoscope.engine.formats.tables.beds import (
    Bed,
    finest_tops,
    level_in_name,
    level_spelled,
    order_levels,
    rank_by_nesting,
    rows_of_one_set,
    sort_beds,
    tops_of_level,
)
from lithoscope.engine.formats.tables.depths import DepthReader, WellDepths
from lithoscope.engine.formats.tables.guess import (
    ColumnGuess,
    has_fields,
    headed_columns,
    holds_codes,
    is_headless,
)
from lithoscope.engine.formats.tables.headings import columns_for, is_pick_type, is_vertical, rank_as
from lithoscope.engine.formats.tables.kinds import locations, plugs
from lithoscope.engine.formats.tables.kinds.contract import AddableKind
from lithoscope.engine.formats.tables.kinds.elevations import with_stated_elevations
from lithoscope.engine.formats.tables.kinds.logs import has_tops_of_column, is_by_depth, may_list_beds
from lithoscope.engine.formats.tables.las_tops import has_tops_of_header, reference_cell
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.formats.tables.workbooks import Row
from lithoscope.engine.logs.merging.tops import add_tops
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE, FINEST, ends_zone, roles_beside_tops, with_level

_AT_SURFACE = (
    r"(?i)surface|ground|overburden|quatern|holocene|pleistocene|recent|drift|alluv|soil|sea|water|air"
    r"|datum|\b(r?kb|rt|df|gl)\b|undiff|unknown|above"
)
_BASE_PICK = re.compile(r"(?i)base (?:of )?(.+)|(.+)[ _]base")
_TOP_WORD = re.compile(r"(?i)^top (of )?|[ _]top$")
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]")
_NOT_A_TOP = re.compile(r"(normal|reverse|thrust)?fault(s|cut|pick)?|(fluid|oilwater|gasoil|gaswater)contact")
_NOT_ZONES = (*locations.KIND.fields, "top", "base", "code")
_MARKS_AFTER_NAME = re.compile(r"(?i)\s*[(\[].*|[ _](md|tvd\w*|sstvd|sub-?sea)$")
_COARSEST = -1  # the rank of a TD, which ends every unit

Units = tuple[tuple[str, str], ...]
"""The name of each unit in a row, and the level that is stated for it or ""."""


class TopsKind(AddableKind):
    name = "tops"
    fields = ("well", "uwi", "zone", "top", "base", "level", "set", "elevation")
    needed = (("zone", "top"),)
    headings: ClassVar = {
        "level": (r"(strat\w*|unit|zone)?(level|rank|hierarchy|order)", r"(strat\w*|unit)type")
    }
    keywords: ClassVar = {"level": "level", "unit": "tops_unit", "reference": "tops_reference"}
    las_sections = ("top",)
    las_sign = "top"
    las_columns: ClassVar = {"Depth reference": reference_cell}

    def recognises(self, layout: Layout) -> bool:
        if not is_by_depth(layout):
            has_vertical_depths = any(map(is_vertical, layout.headings))
            return (
                has_vertical_depths and has_fields(layout, "zone") and not locations.is_list_of_wells(layout)
            )
        named = headed_columns(layout, ("well", "uwi", "sample")).values()
        others = (at for at in range(len(layout.headings)) if at not in named)
        has_text = any(layout.column(at) and not layout.is_numeric(at) for at in others)
        is_named = has_text or has_fields(layout, "top", "zone")
        return may_list_beds(layout) and (is_named or has_fields(layout, "base"))

    def may_be(self, layout: Layout) -> bool:
        if not is_headless(layout):
            return self.reshape(layout) is not layout
        width = len(layout.headings)
        return width <= 3 and sum(map(layout.is_numeric, range(width))) == 1

    def reshape(self, layout: Layout) -> Layout:
        return _melt_wide_tops(layout)

    def guess_columns(self, guess: ColumnGuess) -> None:
        layout = guess.layout
        guess.fill("zone", [at for at in guess.free_texts() if not is_pick_type(layout.headings[at])])
        unknown = guess.find_intervals(must_touch=True)
        if guess.columns["top"] is None:
            guess.fill("top", unknown)
        elif len(unknown) == 1 and holds_codes(layout, unknown[0]):
            guess.fill("zone", unknown)

    def check(self, table: Table) -> None:
        """A plug's row may name its formation, but a table of tops names each zone once in a well."""
        if "zone" in table.choices.columns or not plugs.KIND.recognises(table.layout):
            return
        first_rows = enumerate(islice(table.row_names(), 200))
        names = [(own, table.cell(row, "zone")) for row, own in first_rows]
        is_one_row_a_zone = table.has("zone") and len(set(names)) > 0.8 * len(names)
        if not (is_one_row_a_zone and has_fields(table.layout, "zone")):
            raise Unusable("it holds measurements on core plugs, and not tops. Import it as plugs")

    def read_wells(self, table: Table, rows: RowsByWell) -> list[Well]:
        rows = _without_fault_picks(table, rows)
        has_sets = (in_set := rows_of_one_set(table, rows, "--level")) is not rows or bool(table.levels)
        placed = with_stated_elevations(table, in_set)
        rows = {placed.get(well, well): own for well, own in in_set.items()}
        reader = DepthReader(table, ("top", "base"))
        depths = reader.read(rows)
        skipped: list[int] = []
        placeholders = {well: _find_placeholders(table, rows[well], depths[well]) for well in rows}
        beds = {
            well: _read_beds(table, rows[well], depths[well], placeholders[well], skipped) for well in rows
        }
        table.note_rows("Rows left out for lack of a depth, a thickness or a name", sorted(skipped))
        if not any(bed.label != BASE for own in beds.values() for bed in own):
            raise Unusable("no row has both its depths and its name. Check the columns")
        changed = []
        for old, well in zip(in_set, rows, strict=True):
            faults = _describe_faults(table, rows[well], placeholders[well])
            table.assumptions += [f"In {well.name}, {fault}, so it is left out." for fault in faults]
            if beds[well]:
                tops, by_level = _tops_of_beds(table, well, beds[well])
                new = replace(
                    well,
                    tops=tuple(tops),
                    roles=roles_beside_tops(well),
                    levels=by_level,
                    level=FINEST if by_level else "",
                    tops_unit_assumed=reader.unit_in_doubt,
                    tops_faults=faults,
                )
                changed.append((old, new))
        if not has_sets:
            changed = _at_chosen_level(table, changed)
        return [new for old, new in changed if _tops_state(new) != _tops_state(old)]

    def is_held_by(self, well: Well) -> bool:
        return bool(well.tops or well.levels)

    def add(self, old: Well, new: Well) -> tuple[Well, str]:
        return add_tops(old, new)

    def supersedes(self, table: Table, old: Well, new: Well) -> bool:
        """Tops that only repeat a header or a column of the logs are not lost, since the well keeps those."""
        if table.choices.existing or not table.choices.supersedes_logs or not (old.tops and new.tops):
            return False
        joined, clash = add_tops(old, new)
        lie_apart = new.tops[0].depth >= old.tops[-1].depth or new.tops[-1].depth <= old.tops[0].depth
        if not clash and (lie_apart or joined.tops == new.tops):
            return False
        if not (has_tops_of_column(old) or has_tops_of_header(old)):
            return False
        table.assumptions.append(
            "These tops are used in place of those in the logs' own file. To use both, give --add tops."
        )
        return True


KIND = TopsKind()


def _without_fault_picks(table: Table, rows: RowsByWell) -> RowsByWell:
    """Petrel lists faults and fluid contacts among the tops, each with its Type. No zone starts at one."""
    columns = [at for at, heading in enumerate(table.headings) if is_pick_type(heading)]
    picks = {
        row
        for at in columns
        for own in rows.values()
        for row in own
        if _NOT_A_TOP.fullmatch(name_key(table.body[row][1][at]))
    }
    if not picks:
        return rows
    names = list_first_few(list(dict.fromkeys(table.texts(sorted(picks), "zone"))))
    table.assumptions.append(f"Picks of faults and fluid contacts are not tops, and are left out: {names}.")
    kept = {well: [row for row in own if row not in picks] for well, own in rows.items()}
    return {well: own for well, own in kept.items() if own}


def _describe_faults(table: Table, rows: list[int], placeholders: list[int]) -> tuple[str, ...]:
    """Why each of a well's tops that the table names but does not give is left out."""
    unpicked = filter(None, table.texts(placeholders, "zone"))
    faults = [f"the top of {name} is 0, which stands for no pick" for name in unpicked]
    for row, cell in zip(rows, table.cells(rows, "top"), strict=True):
        if cell.startswith("#") and _SPREADSHEET_ERROR.fullmatch(cell):
            faults.append(f"the top of {table.text(row, 'zone')} is a spreadsheet's error")
    return tuple(faults)


def _tops_state(well: Well) -> object:
    return well.tops, well.roles, well.levels, well.tops_unit_assumed, well.tops_faults, well.elevation


def _at_chosen_level(table: Table, wells: list[tuple[Well, Well]]) -> list[tuple[Well, Well]]:
    found = [level for _, well in wells for level in well.levels if level != FINEST]
    table.levels = [FINEST, *order_levels(found)] if found else []
    table.level = FINEST if found else ""
    if not table.choices.level or name_key(table.choices.level) == name_key(FINEST):
        return wells
    wanted = name_key(level_spelled(table.choices.level) or table.choices.level)
    level = next((level for level in table.levels if name_key(level) == wanted), "")
    stated = (name_key(own) for units in _units_in(table, range(len(table.body))) for _, own in units)
    if not level and wanted not in stated:
        offered = (
            f"Choose from {', '.join(table.levels)}" if table.levels else "Its tops are all of one level"
        )
        raise Unusable(f"it has no level called {table.choices.level}. {offered}")
    table.level = level
    return [(old, with_level(well, level or table.choices.level)) for old, well in wells]


@once_per_table
def _level_columns(table: Table) -> dict[str, int]:
    """The columns that are headed Group, Formation, Member and so on."""
    headed = {level_spelled(heading): at for at, heading in enumerate(table.headings)}
    return {
        level: at
        for level, at in headed.items()
        if level and table.layout.column(at) and not table.layout.is_numeric(at)
    }


@once_per_table
def _usual_tops(table: Table) -> dict[str, float]:
    """The median over all wells of each zone's top as the table states it, other than 0."""
    tops: dict[str, list[float]] = {}
    for row in range(len(table.body)):
        if is_number(table.text(row, "top")) and (top := table.number(row, "top")):
            tops.setdefault(zone_key(table.text(row, "zone")), []).append(top)
    return {zone: float(np.median(own)) for zone, own in tops.items()}


def _units_in(table: Table, rows: Sequence[int]) -> list[Units]:
    """The units in each row. There are several if each level has a column."""
    columns = _level_columns(table)
    if len(columns) < 2 or table.columns["zone"] not in columns.values():
        return list(map(_unit_named, table.cells(rows, "zone"), table.cells(rows, "level")))
    units = []
    for row in rows:
        named = [(cell_text(table.body[row][1][at]), level) for level, at in columns.items()]
        units.append(tuple(unit for unit in named if unit[0]) or (("", ""),))
    return units


@lru_cache(4096)
def _unit_named(name_cell: str, level_cell: str) -> Units:
    name, stated = cell_text(name_cell), cell_text(level_cell)
    if stated.isdigit():
        return ((name, f"Level {stated}"),)
    return ((name, level_spelled(stated) or stated or level_in_name(name)),)


def _read_beds(
    table: Table, rows: list[int], depths: WellDepths, placeholders: list[int], skipped: list[int]
) -> list[Bed]:
    """A row with a depth but no name ends the zone above it."""
    beds: list[Bed] = []
    tops = depths.measured[:, 0].tolist()
    bases = np.where(depths.is_zero[:, 1], np.nan, depths.measured[:, 1]).tolist()
    left_out = set(placeholders)
    for row, top, base, units in zip(rows, tops, bases, _units_in(table, rows), strict=True):
        if math.isnan(top):
            skipped.append(row)
        elif row not in left_out:
            for name, level in units:
                beds.append(Bed(top, base if name else math.nan, name or BASE, table.body[row][0], 0, level))
    labels = [bed.label for bed in beds]
    is_listed_by_sample = 2 * sum(map(eq, labels, labels[1:])) > len(beds)
    return _join_repeats(beds) if is_listed_by_sample or len(_level_columns(table)) > 1 else beds


def _join_repeats(beds: list[Bed]) -> list[Bed]:
    """A zone may be named again at each of its samples, and a group beside each of its formations."""
    joined: list[Bed] = []
    latest: dict[str, int] = {}
    for bed in sorted(beds, key=attrgetter("top")):
        above = joined[latest[bed.level]] if bed.level in latest else None
        if above and above.label == bed.label and not above.base < bed.top:
            joined[latest[bed.level]] = above._replace(base=bed.base)
        else:
            latest[bed.level] = len(joined)
            joined.append(bed)
    return joined


def _find_placeholders(table: Table, rows: list[int], depths: WellDepths) -> list[int]:
    """The rows that have a top of 0 for a zone that cannot start at the surface."""
    tops, is_zero = depths.measured[:, 0], depths.is_zero[:, 0]
    if not np.count_nonzero(is_zero):
        return []
    picked = np.flatnonzero(~is_zero & ~np.isnan(tops))
    least_stated = min((table.number(rows[other], "top") for other in picked), default=math.inf)
    placeholders = []
    steps = np.diff(tops[picked])
    runs_down, runs_up = (steps >= 0).all(), len(steps) > 0 and (steps < 0).all()
    shallowest = tops[picked].min(initial=np.inf)
    dwarfs_the_rest = len(picked) > 1 and shallowest > 5 * np.ptp(tops[picked])
    for at in np.flatnonzero(is_zero):
        name = table.text(rows[at], "zone")
        is_below_a_pick = len(picked) > 1 and picked[0] < at
        is_out_of_order = (runs_down and is_below_a_pick) or (runs_up and picked[-1] > at)
        is_deep_elsewhere = _usual_tops(table).get(zone_key(name), -math.inf) > least_stated / 2
        is_suspect = is_out_of_order or is_deep_elsewhere or dwarfs_the_rest
        has_no_thickness = depths.is_zero[at, 1] and len(picked) > 0
        if has_no_thickness or (is_suspect and not re.search(_AT_SURFACE, name)):
            placeholders.append(rows[at])
    return placeholders


def _tops_of_beds(table: Table, well: Well, beds: list[Bed]) -> tuple[list[Top], dict[str, tuple[Top, ...]]]:
    """The finest tops and, where there are levels to choose from, those of each level."""
    if not table.choices.level and _is_simple_list(beds):
        return [Top(bed.label, bed.top) for bed in beds], {}
    beds, level_names = _rank_beds(_apply_base_picks(beds))
    beds = sort_beds(well, beds)
    overlaps: list[tuple[Bed, Bed]] = []
    finest = sorted(finest_tops(beds, overlaps), key=attrgetter("depth"))
    for above, below in overlaps:
        table.notes.append(f"In {well.name}, {above} overlaps {below}; a zone ends at the next top.")
    ranks = sorted({bed.rank for bed in beds} - {_COARSEST})
    if len(ranks) < 2 and not table.choices.level:
        return finest, {}
    by_level = {level_names[rank]: tuple(tops_of_level(beds, rank)) for rank in ranks}
    return finest, {FINEST: tuple(finest), **by_level}


def _is_simple_list(beds: list[Bed]) -> bool:
    """Whether each bed is a top alone and below the last, as in most tables. They need no ranking."""
    above = -math.inf
    for bed in beds:
        if bed.top <= above or bed.level or not math.isnan(bed.base) or _unit_ended_by(bed.label):
            return False
        above = bed.top
    return True


@lru_cache(4096)
def _unit_ended_by(name: str) -> str:
    """The `zone_key` of the unit whose base a pick such as Hugin Fm. Base is, or ""."""
    pick = _BASE_PICK.fullmatch(name)
    return zone_key(pick[1] or pick[2]) if pick else ""


def _apply_base_picks(beds: list[Bed]) -> list[Bed]:
    """A pick such as Hugin Fm. Base is the base of the Hugin Fm. above it, and not a zone."""
    kept: list[Bed] = []
    latest: dict[str, int] = {}
    for bed in sorted(beds, key=attrgetter("top")):
        at = latest.get(unit) if (unit := _unit_ended_by(bed.label)) else None
        if at is None or not math.isnan(kept[at].base):
            latest[zone_key(_TOP_WORD.sub("", bed.label))] = len(kept)
            kept.append(bed)
        else:
            kept[at] = kept[at]._replace(base=bed.top)
    return kept


def _rank_beds(beds: list[Bed]) -> tuple[list[Bed], Mapping[int, str]]:
    """The beds with their ranks, and the name of the level that each rank is."""
    order = order_levels(bed.level for bed in beds)
    if order == ["Group"] and not all(bed.level or ends_zone(bed.label) for bed in beds):
        order.append("Formation")
    usual = order.index("Formation") if "Formation" in order else max(len(order) - 1, 0)
    beds = [bed._replace(rank=order.index(bed.level) if bed.level else usual) for bed in beds]
    beds = rank_by_nesting(beds)
    names = {bed.rank: f"Level {bed.rank + 1}" for bed in beds} | dict(enumerate(order))
    return [bed._replace(rank=_COARSEST) if ends_zone(bed.label) else bed for bed in beds], names


def _melt_wide_tops(layout: Layout) -> Layout:
    """Tops with a row per well and a column per zone, as a row per top. Any other table is left alone."""
    named = headed_columns(layout, KIND.fields)
    keys = [at for at in (named["well"], named["uwi"], named["elevation"]) if at is not None]
    numeric = [at for at, heading in enumerate(layout.headings) if heading and layout.is_numeric(at)]
    zones = [at for at in numeric if _may_be_a_zone(layout, at)]
    measured = [at for at in zones if _marks_of(layout, at) in ("", "MD")]
    zones = measured if len(measured) > 1 else zones
    has_names = named["zone"] is not None and named["zone"] not in zones
    has_depths = named["top"] is not None and layout.reference(named["top"]) != "elevation"
    is_wide = len(zones) > 1 and not has_names and not has_depths
    if not is_wide or (named["well"] is None and named["uwi"] is None):
        return layout
    if len({tuple(row[at] for at in keys) for row in layout.sample}) < len(layout.sample):
        return layout
    zones += [at for at in columns_for("base", layout.headings) if layout.is_numeric(at)]
    names = {at: _MARKS_AFTER_NAME.sub("", layout.headings[at]) for at in zones}
    marks = {at: f"{layout.depth_unit(at)} {_marks_of(layout, at)}".strip() for at in zones}
    rows: Iterator[Row] = (
        (number, [*(cells[at] for at in keys), names[at], cells[at], marks[at].replace("elevation", "asl")])
        for number, cells in layout.body
        for at in zones
        if not is_blank(cells[at])
    )
    first = list(islice(rows, 200))
    headings = [*(layout.headings[at] for at in keys), "Zone", "Top", "Unit of depth"]
    units = [*(layout.units[at] for at in keys), "", "", ""]
    return replace(
        layout, headings=headings, units=units, sample=[row for _, row in first], body=chain(first, rows)
    )


def _may_be_a_zone(layout: Layout, at: int) -> bool:
    heading = layout.headings[at]
    is_a_field = any(rank_as(field, heading) is not None for field in _NOT_ZONES)
    is_about_the_well = re.search(r"(?i)elev|ground|water ?depth|^(gl|year)\b", heading)
    return not is_a_field and not is_about_the_well and _marks_of(layout, at) != UNUSABLE


def _marks_of(layout: Layout, at: int) -> str:
    """The reference of a zone's column. In the zone's own name, SS is a sandstone and Z a letter."""
    found = _MARKS_AFTER_NAME.search(layout.headings[at])
    is_other = re.search(r"(?i)thick|twt|isopach", layout.headings[at])
    return UNUSABLE if is_other else marks_in(f"{found[0] if found else ''} {layout.units[at]}").reference
