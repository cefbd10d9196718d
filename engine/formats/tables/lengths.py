"""Depths and distances in a table's cells, each with the unit and reference that the table gives it."""

import math
from collections.abc import Sequence
from copy import copy

import numpy as np

from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import is_blank, without_unit
from lithoscope.engine.formats.depth_marks import LENGTHS, marks_in, marks_in_remarks
from lithoscope.engine.formats.tables.guess import marks_columns
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, is_vertical, rank_as
from lithoscope.engine.formats.tables.table import Table, Unusable, once_per_table

_ROUND_DEPTHS = {"m": (0.3048, 0.1524), "ft": (1 / 0.3048, 0.5 / 0.3048, 0.1 / 0.3048)}
"""What round depths in the other unit are multiples of, once converted to this one."""
_BY_CHANCE = 1e-5
_NO_LENGTH = 1e12  # programs write numbers such as 1e30 for a missing value


class LengthReader:
    """A unit comes from the cell, else the user, a column of units, the heading, the title or the numbers."""

    def __init__(self, table: Table, fields: Sequence[str]) -> None:
        self._table, layout = table, table.layout
        self._columns = {field: at for field in fields if (at := table.columns.get(field)) is not None}
        self._marks_columns = marks_columns(layout)
        are_depths = fields[0] in DEPTH_FIELDS
        self._chosen_unit = table.choices.unit if are_depths or fields[0] == "elevation" else ""
        self._units = {field: layout.depth_unit(at) for field, at in self._columns.items()}
        self.unit = self._chosen_unit or next(filter(None, self._units.values()), "")
        """That of the table as a whole, or "" if nothing settles it."""
        self.evidence = ""
        """What settled the unit, if it is not stated."""
        if are_depths and not self.unit:
            self._infer_unit()
        self.assumed = False
        """Whether a cell has been read for which no unit is stated."""
        self._references: dict[str, str] = {}

    def length(self, row: int, field: str, unit: str) -> float:
        """A cell in the given unit, which is also assumed if none is stated. NaN if it holds no value."""
        if row % 500 == 0:
            checkpoint()
        value = self._table.number(row, field)
        if not abs(value) < _NO_LENGTH:
            return math.nan
        return _convert(value, self.unit_of(row, field) or usual_unit(unit), unit)

    def read_column(self, rows: Sequence[int], field: str, unit: str) -> tuple[list[float], list[str]]:
        """The `length` and the `reference` in each of the rows."""
        if field not in self._columns or not rows:
            return [math.nan] * len(rows), ["MD"] * len(rows)
        values = None if self._marks_columns else self._table.plain_numbers(rows, field)
        if values is None:
            lengths = [self.length(row, field, unit) for row in rows]
            return lengths, [self.reference(row, field) for row in rows]
        # Bare numbers are all in the unit and the reference of the first.
        own = self.unit_of(rows[0], field) or usual_unit(unit)
        lengths = values if own == unit else [_convert(value, own, unit) for value in values]
        return lengths, [self.reference(rows[0], field)] * len(rows)

    def reference(self, row: int, field: str) -> str:
        """How a cell's depth is measured. Where nothing says, it is measured depth."""
        if field not in self._columns:
            return "MD"
        own = self._table.choices.reference or marks_in(self._suffix(row, field)).reference
        own = own or self._table.layout.reference(self._columns[field])
        own = own or marks_in(self._row_marks(row)).reference
        if not own and field not in self._references:
            self._references[field] = self._unmarked_reference()
        return own or self._references[field]

    def unit_of(self, row: int, field: str) -> str:
        """A key of `LENGTHS`, or "" if nothing states a cell's unit."""
        own = marks_in(self._suffix(row, field)).unit or self._chosen_unit
        own = own or marks_in(self._row_marks(row)).unit or self._units[field] or self.unit
        self.assumed |= not own
        return own

    def _suffix(self, row: int, field: str) -> str:
        cell = self._table.cell(row, field)
        return "" if cell[-1:].isdigit() else without_unit(cell)[1]

    def _row_marks(self, row: int) -> str:
        return " ".join(self._table.body[row][1][at] for at in self._marks_columns)

    def _unmarked_reference(self) -> str:
        """A base is measured as its top is. Otherwise the title says, or else the name of the file."""
        table = self._table
        if beside := next(filter(None, map(table.layout.reference, self._columns.values())), ""):
            return beside
        # A title that speaks of vertical depth may be speaking of another column.
        explained = {table.layout.reference(at) for at in range(len(table.headings))} - {"MD"}
        explained |= {"TVDSS", "elevation"} if explained & {"TVDSS", "elevation"} else set()
        stated = marks_in_remarks(table.remarks)[1] - explained
        if len(stated) > 1 and stated <= {"TVD", "TVDSS", "elevation"}:
            return "elevation" if "elevation" in stated else "TVDSS"
        if len(stated) > 1:
            raise Unusable(
                f"its title speaks of {' and '.join(sorted(stated))}, and its heading does not say which the "
                "depths are. Say so, as in Top (MD), or choose the depth reference"
            )
        in_name = marks_in_remarks([table.path.stem.replace("_", " ")])[1] - explained
        return (stated or (in_name if len(in_name) == 1 else {"MD"})).pop()

    def _infer_unit(self) -> None:
        table, layout = self._table, self._table.layout
        in_notes, _ = marks_in_remarks(table.remarks)
        beside = {
            layout.depth_unit(at)
            for at, heading in enumerate(layout.headings)
            if is_vertical(heading) and rank_as("elevation", heading) is None
        } - {""}
        if len(stated := in_notes or beside) == 1:
            self.unit = stated.pop()
        elif not self._marks_columns and (unit := _unit_from_rounding(self._plain_depths())):
            self.unit = unit
            self.evidence = f"they are round numbers of {'feet' if unit == 'm' else 'metres'}, converted"

    def _plain_depths(self) -> np.ndarray:
        rows = range(min(len(self._table.body), 500))
        cells = [(row, self._table.cell(row, field)) for row in rows for field in self._columns]
        values = [self._table.parse_number(row, cell) for row, cell in cells if not is_blank(cell)]
        return np.array(sorted({value for value in values if 0 < value < 1e6}))


def length_reader(table: Table, fields: tuple[str, ...]) -> LengthReader:
    """A fresh one. A batch asks for one for every well, so what it learns of the whole table is kept."""
    return copy(_first_reader(table, fields))


@once_per_table
def _first_reader(table: Table, fields: tuple[str, ...]) -> LengthReader:
    return LengthReader(table, fields)


def _convert(length: float, own: str, wanted: str) -> float:
    return length if own == wanted else round(length * LENGTHS[own] / LENGTHS[wanted], 6)


def usual_unit(depth_unit: str) -> str:
    """Feet or metres, whichever goes with a well's depth unit."""
    return "m" if depth_unit == "m" else "ft"


def _unit_from_rounding(depths: np.ndarray) -> str:
    """Depths such as 855.88 and 862.28 are in metres, since they are 2,808 and 2,829 ft."""
    decimals = next((count for count in range(4) if np.allclose(depths.round(count), depths, 0, 1e-9)), 4)
    rounding = 0.5 * 10.0**-decimals + 1e-9
    for unit, steps in _ROUND_DEPTHS.items():
        for step in steps:
            is_on_steps = np.abs(depths - (depths / step).round() * step) <= rounding
            if is_on_steps.all() and min(2 * rounding / step, 1.0) ** len(depths) < _BY_CHANCE:
                return unit
    return ""
