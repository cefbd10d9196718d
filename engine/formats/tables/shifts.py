"""A column of core shifts. They are short, so their unit is often not that of the depths beside them."""

import math
import re

from lithoscope.engine.formats.tables import numbers
from lithoscope.engine.formats.tables.depth_marks import (
    LENGTHS,
    is_marks_only,
    marks_in,
    split_words,
)
from lithoscope.engine.formats.tables.table import Table, Unusable, once_per_table
from lithoscope.engine.logs.roles.units import metres_in

_SHIFT = re.compile(r"(core|depth|log|bulk|coretolog){0,2}(shift|correction|adjustment)(applied)?")
_IN_BRACKETS = re.compile(r"[(\[]\s*([^\W\d_]+)\.?\s*[)\]]")
_NOT_UNITS = ("applied", "down", "final", "total")
_UNIT_IN_TITLE = re.compile(r"(?i)\bshifts?\s*(?:(?:are |is )?(?:given )?in\s+|[(\[])([^\W\d_]+)")
_CELL = re.compile(r"(.*\d\.?)\s*(\D*)")
_INCH = 0.0254


def is_shift(heading: str) -> bool:
    words = split_words(re.sub(r"[(\[].*", "", heading, flags=re.S))
    return bool(_SHIFT.fullmatch("".join(word for word in words if not _metres_in(word))))


def stated_shift(table: Table, row: int, at: int) -> tuple[float, float]:
    """A cell's number, or NaN; and the metres in its unit, or 0 if it has that of the depths."""
    cell = table.body[row][1][at]
    if numbers.is_blank(cell) or not (found := _CELL.fullmatch(cell)):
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
