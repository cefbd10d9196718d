"""Which column holds each field: by its heading, or else by what is in it, but never by its position."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from lithoscope.engine.formats.cells import find_decimal_mark, is_blank, is_number, parse_typed_number
from lithoscope.engine.formats.depth_marks import UNUSABLE, is_marks_only, marks_in
from lithoscope.engine.formats.tables.headings import (
    DEPTH_FIELDS,
    FIELDS,
    NUMERIC_FIELDS,
    columns_for,
    is_known,
    is_pick_type,
    is_vertical,
    rank_as,
)
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import Columns
from lithoscope.engine.formats.tables.workbooks import Row
from lithoscope.engine.wells.matching import WellFinder

_MOST_FACIES_CODES = 100
_MOST_TO_PAIR = 20  # columns of numbers, among which a top and a base are sought by their values
_NOT_ZONES = (*FIELDS["locations"], "top", "base", "code")
_MARKS_AFTER_NAME = re.compile(r"(?i)\s*[(\[].*|[ _](md|tvd\w*|sstvd|sub-?sea)$")


def headed_columns(layout: Layout, fields: Sequence[str]) -> Columns:
    """The best column for each field by its heading. An empty column, or one taken, is passed over."""
    columns: Columns = dict.fromkeys(fields)
    for field in sorted(fields, key=lambda field: field not in NUMERIC_FIELDS):
        free = (at for at in _candidate_columns(layout, field) if at not in columns.values())
        columns[field] = next(free, None)
    return columns


def rival_columns(layout: Layout, field: str, chosen: int) -> list[int]:
    """Other columns of depths whose headings say just the same as the chosen one's."""

    def meaning(at: int) -> object:
        return rank_as(field, layout.headings[at]), layout.depth_unit(at), layout.reference(at) in ("", "MD")

    return [
        at
        for at in _candidate_columns(layout, field)
        if meaning(at) == meaning(chosen) and layout.column(at) != layout.column(chosen)
    ]


def _candidate_columns(layout: Layout, field: str) -> list[int]:
    """The columns that could hold a field, best first."""
    choices = [at for at in columns_for(field, layout.headings) if layout.column(at)]
    if field in ("tvd", "tvdss"):  # the row of units may be all that tells them from measured depth
        wanted = ("TVD",) if field == "tvd" else ("TVDSS", "elevation")
        choices += [at for at in columns_for("md", layout.headings) if layout.reference(at) in wanted]
    if field not in NUMERIC_FIELDS:
        # A numbered Zone beside a column of names is the UTM zone.
        choices.sort(key=lambda at: field == "zone" and layout.is_numeric(at))
        return [at for at in choices if not holds_marks(layout, at)]
    if field in DEPTH_FIELDS:
        choices.sort(
            key=lambda at: (
                layout.reference(at) not in ("", "MD"),
                marks_in(layout.units[at]).reference != "MD",
            )
        )
        choices = [at for at in choices if field != "md" or layout.reference(at) in ("", "MD")]
    # Top may head names or depths. Depths that are mistyped are kept, so that the fault can be named.
    choices.sort(key=lambda at: not layout.is_numeric(at))
    starts_as_number = re.compile(r"\d" if field != "azimuth" else r"(?i)[NS]?\s*\d")
    return [
        at for at in choices if layout.is_numeric(at) or all(map(starts_as_number.match, layout.column(at)))
    ]


def guessed_columns(layout: Layout, kind: str, finder: WellFinder) -> Columns:
    """By heading, and where headings do not say, by what only one column can hold."""
    guess = _Guess(layout, headed_columns(layout, FIELDS[kind]))
    if kind == "zones":
        guess.fill("environment", [at for at in guess.free_texts() if _speaks_of_the_sea(layout, at)])
        guess.fill("zone", guess.free_texts())
        numbered = guess.free_numbers() if guess.is_headless else []
        guess.fill("environment", guess.free_texts() + numbered)
        return guess.columns
    guess.find_wells(finder)
    if kind in ("tops", "core"):
        guess.find_beds("zone" if kind == "tops" else "facies")
    elif kind == "plugs":
        guess.find_plug_depths()
    elif kind == "elevations":
        guess.fill("elevation", [at for at in guess.free_numbers() if layout.reference(at) == "elevation"])
    return guess.columns


class _Guess:
    def __init__(self, layout: Layout, columns: Columns) -> None:
        self.layout, self.columns = layout, columns
        self.is_headless = not any(map(is_known, layout.headings))

    def free_texts(self) -> list[int]:
        return [at for at in self._free_columns() if not self.layout.is_numeric(at)]

    def free_numbers(self) -> list[int]:
        return list(filter(self.layout.is_numeric, self._free_columns()))

    def _free_columns(self) -> list[int]:
        """Those that hold something, and that no field has yet."""
        layout = self.layout
        unused = (at for at in range(len(layout.headings)) if at not in self.columns.values())
        return [at for at in unused if layout.column(at) and not holds_marks(layout, at)]

    def fill(self, field: str, choices: list[int]) -> None:
        """Give a field that has no column the only one that suits it."""
        if self.columns[field] is None and len(choices) == 1:
            self.columns[field] = choices[0]

    def find_wells(self, finder: WellFinder) -> None:
        layout, columns = self.layout, self.columns

        def matches(at: int | None) -> int:
            return 0 if at is None else sum(bool(finder.find(cell)) for cell in set(layout.column(at)))

        for field in "uwi", "well":
            if columns[field] is not None and not matches(columns[field]):
                others = [at for at in _candidate_columns(layout, field) if at not in columns.values()]
                columns[field] = next(filter(matches, others), columns[field])
        if not matches(columns["well"]) and not matches(columns["uwi"]):
            # Small numbers are more likely codes or depths than the names of wells.
            choices = self.free_texts() + [
                at for at in self.free_numbers() if min(map(len, layout.column(at))) > 7
            ]
            if matches(best := max(choices, key=matches, default=None)):
                columns["well"] = best
        if columns["well"] is None and columns["uwi"] is None:
            numeric = self.free_numbers()
            self.fill(
                "well", [at for at in numeric if all(re.fullmatch(r"\d{9,}", c) for c in layout.column(at))]
            )

    def find_beds(self, label: str) -> None:
        layout, columns = self.layout, self.columns
        if label == "facies":
            self.fill(
                label,
                [at for at in columns_for("description", layout.headings) if at in self.free_texts()][:1],
            )
        is_something_else = is_pick_type if label == "zone" else is_known
        self.fill(label, [at for at in self.free_texts() if not is_something_else(layout.headings[at])])
        unknown = [at for at in self.free_numbers() if not is_known(layout.headings[at])]
        unknown = [at for at in unknown if not is_vertical(layout.headings[at]) or columns["top"] is None]
        if columns["top"] is None and columns["base"] is None and len(unknown) <= _MOST_TO_PAIR:
            pairs = [
                (a, b) for a in unknown for b in unknown if _are_intervals(layout, a, b, label == "zone")
            ]
            if len(pairs) == 1:
                columns["top"], columns["base"] = pairs[0]
        unknown = [at for at in unknown if at not in columns.values()]
        if label == "facies" and (len(unknown) == 1 or columns["top"] is None):
            self.fill(label, [at for at in unknown if _holds_codes(layout, at)])
        unknown = [at for at in unknown if at not in columns.values()]
        if columns["top"] is None:
            self.fill("top", unknown)
        elif label == "zone":
            self.fill(label, [at for at in unknown if _holds_codes(layout, at)] if len(unknown) == 1 else [])

    def find_plug_depths(self) -> None:
        """Beside OrigDepth, a plain Depth is the shifted one. A misspelt depth still has a depth's unit."""
        layout, columns = self.layout, self.columns
        if (core := columns["depth"]) is not None and (rank_as("depth", layout.headings[core]) or 0) < 2:
            plain = [at for at in _candidate_columns(layout, "depth") if at in self.free_numbers()]
            self.fill("log_depth", [at for at in plain if layout.reference(at) in ("", "MD")])
        if columns["log_depth"] is None:
            stated = {at: marks_in(f"{layout.headings[at]} {layout.units[at]}") for at in self.free_numbers()}
            self.fill("depth", [at for at, marks in stated.items() if marks.unit in ("m", "ft")])


def _rough_numbers(layout: Layout, at: int) -> np.ndarray:
    """The sample's numbers, roughly: enough to compare columns by."""
    mark = find_decimal_mark(layout.column(at), layout.separator)
    return np.array([parse_typed_number(row[at], mark[-1:] or ".") for row in layout.sample])


def _are_intervals(layout: Layout, upper: int, lower: int, must_touch: bool) -> bool:
    """Whether two columns are tops and bases: most intervals end at or above the next one's top."""
    tops, bases = _rough_numbers(layout, upper), _rough_numbers(layout, lower)
    if upper == lower or (bases <= tops).mean() > 0.1:
        return False
    if len(tops) == 1:
        return not must_touch and bool(bases[0] < 2 * tops[0])
    fits = bases[:-1] == tops[1:] if must_touch else bases[:-1] <= tops[1:]
    return bool(fits.mean() >= 0.5)


def _holds_codes(layout: Layout, at: int) -> bool:
    values = _rough_numbers(layout, at)
    values = values[~np.isnan(values)]
    distinct = len(np.unique(values))
    is_few = values.max(initial=0) < _MOST_FACIES_CODES or distinct < len(values)
    return not (values % 1).any() and distinct <= _MOST_FACIES_CODES and bool(is_few)


def _speaks_of_the_sea(layout: Layout, at: int) -> bool:
    return all(re.search(r"(?i)marine|continental|^n?m$", cell) for cell in layout.column(at))


def holds_marks(layout: Layout, at: int) -> bool:
    """Whether a column gives each row's unit or depth reference."""
    cells = set(layout.column(at))
    return bool(cells) and all(not is_number(cell) and is_marks_only(cell) for cell in cells)


def marks_columns(layout: Layout) -> list[int]:
    about_depth = re.compile(r"(?i)u|type|ref|datum|depth|mode|domain|^$")
    return [
        at for at, text in enumerate(layout.headings) if about_depth.search(text) and holds_marks(layout, at)
    ]


def melt_wide_tops(layout: Layout) -> Layout:
    """Tops with a row per well and a column per zone, as a row per top. Any other table is left alone."""
    named = headed_columns(layout, FIELDS["tops"])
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
