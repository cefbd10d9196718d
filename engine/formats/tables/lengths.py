"""Depths and distances in a table's cells, each in the unit that the table gives it."""

import math
import re
from collections.abc import Mapping, Sequence

from lithoscope.engine.formats.tables import numbers
from lithoscope.engine.formats.tables.beds import Unusable
from lithoscope.engine.formats.tables.grid import Row
from lithoscope.engine.formats.tables.guess import unit_column
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.logs.units import depth_unit_spelled
from lithoscope.engine.wells.depths import METRES


class Lengths:
    """A unit comes from the cell, else the user, a column of units, the heading or the title."""

    def __init__(
        self, layout: Layout, rows: Sequence[Row], columns: Mapping[str, int | None], unit: str
    ) -> None:
        self._rows = rows
        self._columns = {field: at for field, at in columns.items() if at is not None}
        cells = {cells[at] for _, cells in rows for at in self._columns.values()}
        self._mark = numbers.decimal_mark(cells, layout.separator)
        self._units = {field: unit or layout.depth_unit(at) for field, at in self._columns.items()}
        self._unit_column = None if unit else unit_column(layout)
        self.unit = next(filter(None, self._units.values()), "")
        self.assumed = False
        """Whether a cell has been read for which no unit is stated."""

    def at(self, row: int, field: str, unit: str) -> float:
        """A cell in the given unit, which is also assumed if none is stated. NaN if it holds no value."""
        number, cells = self._rows[row]
        cell = cells[self._columns[field]] if field in self._columns else ""
        if numbers.is_blank(cell) or not re.search(r"\d", cell):
            return math.nan
        text, own = numbers.without_unit(cell)
        try:
            value = numbers.number(text, self._mark)
        except numbers.Ambiguous as error:
            raise Unusable(f"in row {number}, {error}") from None
        if math.isnan(value):
            raise Unusable(f'row {number} has "{cell[:40]}" for {field}, which is not a number. Correct it')
        if not own and self._unit_column is not None:
            own = depth_unit_spelled(cells[self._unit_column])
        own = own or self._units[field] or self.unit
        self.assumed |= not own
        own = own or ("m" if unit == "m" else "ft")
        return value if own == unit else round(value * METRES[own] / METRES[unit], 6)
