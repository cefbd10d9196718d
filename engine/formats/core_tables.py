"""Tables of lengths of core, each with a top and a base: photographs, and shifts."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.formats.cells import is_blank
from lithoscope.engine.formats.depth_marks import LENGTHS, is_marks_only, marks_in, split_words
from lithoscope.engine.formats.tables.depths import LengthReader, usual_unit
from lithoscope.engine.formats.tables.headings import is_vertical
from lithoscope.engine.formats.tables.layout import Layout, layouts, too_many_cells
from lithoscope.engine.formats.tables.table import Columns, Table, TableChoices, Unusable, once_per_table
from lithoscope.engine.logs.roles.units import metres_in
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.cored_well import shifts_without_core, where_core_is, with_core_shifts
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.predictions import source_curve_of
from lithoscope.engine.wells.well import Well

MOST_ROWS = 20_000
MOST_CORE_SHIFTS = 5000  # in one well

_HEADINGS = {
    "top": r"(core|depth)?(top|from|start)",
    "base": r"(core|depth)?(base|bot|to(depth|md)?(m|ft)?$|end)",
    "shift": r"(core|depth)?shift",
    "file": r".*(file|photo|image|picture|path)",
    "well": r"well|uwi|borehole",
    "fitted": r"fitted",
}
_SHIFT = re.compile(r"(core|depth|log|bulk|coretolog){0,2}(shift|correction|adjustment)(applied)?")
_IN_BRACKETS = re.compile(r"[(\[]\s*([^\W\d_]+)\.?\s*[)\]]")
_NOT_UNITS = ("applied", "down", "final", "total")
_UNIT_IN_TITLE = re.compile(r"(?i)\bshifts?\s*(?:(?:are |is )?(?:given )?in\s+|[(\[])([^\W\d_]+)")
_CELL = re.compile(r"(.*\d\.?)\s*(\D*)")
_INCH = 0.0254


class CoreTable(Table):
    """Its columns are found by their headings, never by their position."""

    def __init__(self, path: Path, needed: Sequence[str]) -> None:
        self.name = path.name
        sheets = layouts(path)
        layout = next((each for each in sheets if set(needed) <= _find_columns(each).keys()), None)
        if layout is None:
            found = list_first_few([heading for heading in sheets[0].headings if heading]) or "no headings"
            raise BadFile(
                f"{path.name} needs one column each headed {', '.join(needed).title()}, in measured depth. "
                f"It has {found}."
            )
        super().__init__(path, layout, TableChoices())
        self.columns = _find_columns(layout)
        if len(self.body) > MOST_ROWS:
            raise BadFile(f"{path.name} has more than {MOST_ROWS:,} rows. Split it by well.")
        if row := self.overflowing_row:
            raise too_many_cells(path, row)
        try:
            self._lengths = LengthReader(self, ("top", "base"))
        except Unusable as error:
            raise BadFile(f"{self.name}: {error}.") from None

    def length(self, row: int, field: str, well: Well) -> float:
        """In the well's depth unit, which is also assumed where the table states none."""
        try:
            value = self._lengths.length(row, field, well.depth_unit)
            reference = self._lengths.reference(row, field)
        except Unusable as error:
            raise BadFile(f"{self.name}: {error}.") from None
        self._require_number(value, row, field)
        if reference != "MD":
            raise BadFile(
                f"{self.name} gives {field.title()} as {reference}. Give core depths, along the hole."
            )
        return value

    def shift(self, row: int, well: Well) -> float:
        """In the well's depth unit. A shift that states no unit has that of its top."""
        try:
            value, metres = stated_shift(self, row, self.columns["shift"] or 0)
        except Unusable as error:
            raise BadFile(f"{self.name}: {error}.") from None
        self._require_number(value, row, "shift")
        metres = metres or LENGTHS[self._lengths.unit_of(row, "top") or usual_unit(well.depth_unit)]
        return value if metres == well.metres else round(value * metres / well.metres, 6)

    def _require_number(self, value: float, row: int, field: str) -> None:
        if math.isnan(value):
            raise BadFile(
                f"Row {self.row_number(row)} of {self.name} has no number for {field.title()}. Fill it in."
            )

    def find_owners(self, wells: Sequence[Well], are_all: bool = True) -> dict[int, Well | None]:
        """By row, the well that it names, or None if it names none.

        A row that names another well is refused if these `are_all` the wells, and otherwise left out.
        """
        finder = WellFinder(wells)
        owners: dict[int, Well | None] = {}
        name = ""
        for row in range(len(self.body)):
            name = self.cell(row, "well") or name  # it is often given only on a well's first row
            named = finder.find(name)
            if not name or len(named) == 1:
                owners[row] = named[0] if name else None
            elif named or are_all:
                known = list_first_few([well.name for well in wells])
                raise BadFile(f"{self.name} names {name}, which is not exactly one of the wells: {known}.")
        return owners


def read_core_shifts(path: Path, wells: Sequence[Well], are_all: bool = True) -> list[Well]:
    """The wells, with the shifts of a table headed Well, Top, Base and Shift.

    A row that names none of them is refused if they `are_all` the wells, and otherwise passed over.
    """
    table = CoreTable(path, ("top", "base", "shift"))
    shifts: dict[Well, list[CoreShift]] = {}
    for row, owner in table.find_owners(wells, are_all).items():
        well = owner or (wells[0] if are_all and len(wells) == 1 else None)
        if well is None:
            raise BadFile(f"{path.name} does not say which well each shift is for. Add a column headed Well.")
        top, base = table.length(row, "top", well), table.length(row, "base", well)
        is_fitted = table.cell(row, "fitted").lower() in ("yes", "y", "true", "1")
        shifts.setdefault(well, []).append(CoreShift(top, base, table.shift(row, well), is_fitted))
    for well, own in shifts.items():
        if len(own) > MOST_CORE_SHIFTS:
            raise BadFile(f"{path.name} gives {well.name} more than {MOST_CORE_SHIFTS:,} shifts. Join some.")
        reached = -math.inf
        for top, base, *_ in sorted(own):
            if base <= top or top < reached:
                raise BadFile(
                    f"In {path.name}, {top:g} to {base:g} of {well.name} is upside down or overlaps another. "
                    "Give each cored interval once, from its top to its base."
                )
            reached = base
        if source_curve_of(well, well.core.curve) and any(each.shift for each in own):
            raise BadFile(
                f"The core of {well.name} is from a final facies log, and so is at log depth already. "
                f"Leave {path.name} out."
            )
        if idle := shifts_without_core(well, own):
            raise BadFile(
                f"{path.name} shifts {idle[0].top:g} to {idle[0].base:g} {well.depth_unit} of {well.name}, "
                f"which has no core there. {where_core_is(well)}"
            )
    return [with_core_shifts(well, shifts[well]) if well in shifts else well for well in wells]


def _find_columns(layout: Layout) -> Columns:
    """The fields that exactly one heading names."""
    usable = {at: name_key(heading) for at, heading in enumerate(layout.headings) if not is_vertical(heading)}
    columns: Columns = {}
    for field, pattern in _HEADINGS.items():
        matches = [at for at, key in usable.items() if re.match(pattern, key)]
        if len(matches) == 1:
            columns[field] = matches[0]
    return columns


def is_shift(heading: str) -> bool:
    words = split_words(re.sub(r"[(\[].*", "", heading, flags=re.S))
    return bool(_SHIFT.fullmatch("".join(word for word in words if not _metres_in(word))))


def stated_shift(table: Table, row: int, at: int) -> tuple[float, float]:
    """A cell's number, or NaN; and the metres in its unit, or 0 if it has that of the depths.

    Shifts are short, so their unit is often not that of the depths beside them.
    """
    cell = table.body[row][1][at]
    if is_blank(cell) or not (found := _CELL.fullmatch(cell)):
        return math.nan, 0.0
    value, metres = table.parse_number(row, found[1]), _unit_among(found[2])
    if math.isnan(value) or (found[2] and not metres):
        raise Unusable(
            f'row {table.row_number(row)} has "{cell[:40]}" for shift, which is not a number. Correct it'
        )
    return value, metres or _column_unit(table, at)


@once_per_table
def _column_unit(table: Table, at: int) -> float:
    """The metres in the unit that the heading, the row of units or the title gives the shifts, or 0."""
    heading, below = table.layout.headings[at], table.layout.units[at]
    if metres := _unit_among(below) or _unit_among(heading):
        return metres
    for word in _IN_BRACKETS.findall(f"{heading} ({below.strip('()[]')})"):
        if word.casefold() not in _NOT_UNITS and not is_marks_only(word):
            raise Unusable(f"its shifts are in {word}, which is no length. Give them in m, cm, mm, ft or in")
    in_title = (_metres_in(word) for line in table.remarks for word in _UNIT_IN_TITLE.findall(line))
    return next(filter(None, in_title), 0.0)


def _unit_among(text: str) -> float:
    """In metres, or 0. The last one counts, since Shift in cm is not in inches."""
    if '"' in text or "''" in text or "″" in text:
        return _INCH
    lengths = map(_metres_in, reversed(split_words(text)))
    return next(filter(None, lengths), LENGTHS.get(marks_in(text).unit, 0.0))


def _metres_in(word: str) -> float:
    return metres_in(word) or LENGTHS.get(marks_in(word).unit, 0.0)
