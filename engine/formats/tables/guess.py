"""Which column holds each field: by its heading, or else by what is in it, but never by its position."""

import re
from collections.abc import Sequence

import numpy as np

from lithoscope.engine.formats.cells import find_decimal_mark, is_number, parse_typed_number
from lithoscope.engine.formats.depth_marks import is_marks_only, marks_in
from lithoscope.engine.formats.tables.headings import (
    DEPTH_FIELDS,
    columns_for,
    is_known,
    is_vertical,
    numeric_fields,
    rank_as,
)
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import Columns
from lithoscope.engine.wells.matching import WellFinder

_MOST_FACIES_CODES = 100
_MOST_TO_PAIR = 20  # columns of numbers, among which a top and a base are sought by their values


def headed_columns(layout: Layout, fields: Sequence[str]) -> Columns:
    """The best column for each field by its heading. An empty column, or one taken, is passed over."""
    columns: Columns = dict.fromkeys(fields)
    for field in sorted(fields, key=lambda field: field not in numeric_fields()):
        free = (at for at in candidate_columns(layout, field) if at not in columns.values())
        columns[field] = next(free, None)
    return columns


def has_fields(layout: Layout, *fields: str) -> bool:
    return None not in headed_columns(layout, fields).values()


def is_headless(layout: Layout) -> bool:
    return not any(map(is_known, layout.headings))


def rival_columns(layout: Layout, field: str, chosen: int) -> list[int]:
    """Other columns of depths whose headings say just the same as the chosen one's."""

    def meaning(at: int) -> object:
        return rank_as(field, layout.headings[at]), layout.depth_unit(at), layout.reference(at) in ("", "MD")

    return [
        at
        for at in candidate_columns(layout, field)
        if meaning(at) == meaning(chosen) and layout.column(at) != layout.column(chosen)
    ]


def candidate_columns(layout: Layout, field: str) -> list[int]:
    """The columns that could hold a field, best first."""
    choices = [at for at in columns_for(field, layout.headings) if layout.column(at)]
    if field in ("tvd", "tvdss"):  # the row of units may be all that tells them from measured depth
        wanted = ("TVD",) if field == "tvd" else ("TVDSS", "elevation")
        choices += [at for at in columns_for("md", layout.headings) if layout.reference(at) in wanted]
    if field not in numeric_fields():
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


class ColumnGuess:
    """The columns that headings give, and ways to find the others by what only one column can hold."""

    def __init__(self, layout: Layout, fields: Sequence[str]) -> None:
        self.layout, self.columns = layout, headed_columns(layout, fields)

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
                others = [at for at in candidate_columns(layout, field) if at not in columns.values()]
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

    def find_intervals(self, must_touch: bool) -> list[int]:
        """Seek a top and a base among the numbers that no heading explains, and give those that remain."""
        layout, columns = self.layout, self.columns
        unknown = [at for at in self.free_numbers() if not is_known(layout.headings[at])]
        unknown = [at for at in unknown if not is_vertical(layout.headings[at]) or columns["top"] is None]
        if columns["top"] is None and columns["base"] is None and len(unknown) <= _MOST_TO_PAIR:
            pairs = [(a, b) for a in unknown for b in unknown if _are_intervals(layout, a, b, must_touch)]
            if len(pairs) == 1:
                columns["top"], columns["base"] = pairs[0]
        return [at for at in unknown if at not in columns.values()]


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


def holds_codes(layout: Layout, at: int) -> bool:
    values = _rough_numbers(layout, at)
    values = values[~np.isnan(values)]
    distinct = len(np.unique(values))
    is_few = values.max(initial=0) < _MOST_FACIES_CODES or distinct < len(values)
    return not (values % 1).any() and distinct <= _MOST_FACIES_CODES and bool(is_few)


def holds_marks(layout: Layout, at: int) -> bool:
    """Whether a column gives each row's unit or depth reference."""
    cells = set(layout.column(at))
    return bool(cells) and all(not is_number(cell) and is_marks_only(cell) for cell in cells)


def marks_columns(layout: Layout) -> list[int]:
    about_depth = re.compile(r"(?i)u|type|ref|datum|depth|mode|domain|^$")
    return [
        at for at, text in enumerate(layout.headings) if about_depth.search(text) and holds_marks(layout, at)
    ]
