"""Which column holds each field: by its heading, or else by what is in it."""

from dataclasses import replace
from functools import cache

from lithoscope.engine.formats.tables.grid import Row
from lithoscope.engine.formats.tables.headings import FIELDS, columns_for, is_known, is_vertical
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.numbers import is_blank, is_number
from lithoscope.engine.logs.units import depth_unit_spelled
from lithoscope.engine.wells.matching import WellFinder

Columns = dict[str, int | None]
_NUMERIC = ("top", "base", "x", "y")


def headed_columns(layout: Layout, fields: tuple[str, ...]) -> Columns:
    """The best column for each field by its heading. An empty column, or one taken, is passed over."""
    columns: Columns = dict.fromkeys(fields)
    for field in sorted(fields, key=lambda field: field not in _NUMERIC):
        # Top may head names or depths, and a numbered Zone beside a column of names is the UTM zone.
        wanted = field in _NUMERIC
        choices = columns_for(field, layout.headings)
        if wanted or field == "zone":
            choices.sort(key=lambda at: layout.is_numeric(at) != wanted)
        for at in choices:
            spoilt = all(cell[0].isdigit() for cell in layout.column(at))
            suits = layout.is_numeric(at) or spoilt if wanted else not _holds_units(layout, at)
            if at not in columns.values() and layout.column(at) and suits:
                columns[field] = at
                break
    return columns


def guessed_columns(layout: Layout, kind: str, finder: WellFinder) -> Columns:
    columns = headed_columns(layout, FIELDS[kind])
    headless = not any(map(is_known, layout.headings))

    def free(numeric: bool) -> list[int]:
        unused = (
            at for at in range(len(layout.headings)) if at not in columns.values() and layout.column(at)
        )
        return [at for at in unused if layout.is_numeric(at) == numeric and not _holds_units(layout, at)]

    def fill(field: str, choices: list[int]) -> None:
        if columns[field] is None and choices:
            columns[field] = choices[0]

    if kind == "zones":
        fill("zone", free(False))
        fill("environment", free(False) + free(True) * headless)
        return columns

    @cache
    def matches(at: int | None) -> int:
        return 0 if at is None else sum(bool(finder.find(cell)) for cell in set(layout.column(at)))

    if not matches(columns["well"]) and not matches(columns["uwi"]):
        # Small numbers are more likely codes or depths than the names of wells.
        choices = free(False) + [at for at in free(True) if min(map(len, layout.column(at))) > 7]
        if matches(best := max(choices, key=matches, default=None)):
            columns["well"] = best
    if columns["well"] is None and columns["uwi"] is None:
        identifiers = [at for at in free(True) if all(c.isdigit() and len(c) > 8 for c in layout.column(at))]
        fill("well", identifiers)
        if kind == "locations" or (headless and len(free(False)) > 1):
            fill("well", free(False))
        elif headless and kind == "core" and free(False)[:1] == [0] and len(free(True)) != 2:
            fill("well", [0])
    if kind == "locations":
        if headless:
            fill("x", free(True))
            fill("y", free(True))
        return columns
    if kind == "core":
        fill("facies", [at for at in columns_for("description", layout.headings) if at in free(False)])
    label = "zone" if kind == "tops" else "facies"
    if headless or len(free(False)) == 1:
        fill(label, [at for at in free(False) if not is_known(layout.headings[at]) or kind == "tops"])
    depths = [at for at in free(True) if not is_vertical(layout.headings[at])]
    if headless:
        fill(label, depths[-1:] if len(depths) > 1 and kind == "core" else [])
        for field in ("top", "base") if kind == "core" else ("top",):
            fill(field, [at for at in depths if at not in columns.values()])
    elif len(depths) == 1 and not is_known(layout.headings[depths[0]]):
        fill("top" if columns["top"] is None else label, depths)
    return columns


def unit_column(layout: Layout) -> int | None:
    """A column that gives each row's depth unit."""
    return next(
        (
            at
            for at, text in enumerate(layout.headings)
            if "u" in text.casefold() and _holds_units(layout, at)
        ),
        None,
    )


def melt_wide_tops(layout: Layout) -> Layout:
    """Tops with a row per well and a column per zone, as a row per top. Any other table is left alone."""
    named = headed_columns(layout, FIELDS["tops"])
    keys = [at for at in (named["well"], named["uwi"]) if at is not None]
    zones = [
        at
        for at, heading in enumerate(layout.headings)
        if heading and not is_known(heading) and not is_vertical(heading) and layout.is_numeric(at)
    ]
    if not keys or len(zones) < 2 or named["zone"] is not None or named["top"] is not None:
        return layout
    if len({tuple(row[at] for at in keys) for row in layout.sample}) < len(layout.sample):
        return layout
    zones += [at for at in columns_for("base", layout.headings) if layout.is_numeric(at)]
    rows: list[Row] = [
        (number, [*(cells[at] for at in keys), layout.headings[at].partition(" (")[0], cells[at]])
        for number, cells in layout.body
        for at in zones
        if not is_blank(cells[at])
    ]
    headings = [*(layout.headings[at] for at in keys), "Zone", "Top"]
    units = [*[""] * (len(keys) + 1), layout.depth_unit(zones[0])]
    return replace(
        layout, headings=headings, units=units, sample=[row for _, row in rows[:200]], body=iter(rows)
    )


def _holds_units(layout: Layout, at: int) -> bool:
    cells = set(layout.column(at))
    return bool(cells) and all(not is_number(cell) and depth_unit_spelled(cell) for cell in cells)
