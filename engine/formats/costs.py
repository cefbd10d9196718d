"""Cost tables: a square of numbers, with the same facies along its top and down its side."""

import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.cells import Ambiguous, find_decimal_mark, parse_typed_number
from lithoscope.engine.formats.tables.grid import sheets
from lithoscope.engine.formats.tables.workbooks import Row
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.scheme import MOST_FACIES, CostTable

_MOST_ROWS = MOST_FACIES + 50  # with room for a title and notes


def load_costs(path: StrPath) -> CostTable:
    """A cost table from a CSV file or workbook. Rows are the facies in the rock, columns those predicted."""
    path = Path(path)
    for sheet in sheets(path):
        rows = _without_empty_columns(list(islice(sheet.rows, _MOST_ROWS)))
        for position, (_, cells) in enumerate(rows):
            body = [row for row in rows[position + 1 :] if any(row[1][1:]) and row[1] != cells]
            if _heads_a_square(cells[1:], body):
                try:
                    return _read_square(cells[1:], body, sheet.separator)
                except (LithoscopeError, Ambiguous) as error:
                    raise BadFile(f"{path.name}: {error}") from None
    raise BadFile(
        f"{path.name} is not a cost table. Write the facies in the rock down the first column, and the same "
        f"facies, spelt the same and at most {MOST_FACIES}, along the first row from its second cell on."
    )


def _without_empty_columns(rows: Sequence[Row]) -> list[Row]:
    """Rows of one length, less the columns that are empty or hold only a title."""
    width = max((len(cells) for _, cells in rows), default=0)
    padded = [(row, cells + [""] * (width - len(cells))) for row, cells in rows]
    filled = [cells for _, cells in padded if sum(map(bool, cells)) > 1]
    kept = [column for column in range(width) if sum(bool(cells[column]) for cells in filled) > 1]
    return [(row, [cells[column] for column in kept]) for row, cells in padded]


def _heads_a_square(headings: Sequence[str], body: Sequence[Row]) -> bool:
    across, down = set(map(_key, headings)), {_key(cells[0]) for _, cells in body}
    return len(across) > 1 and "" not in across and across <= down


def _read_square(headings: Sequence[str], body: Sequence[Row], separator: str) -> CostTable:
    keys = [_key(heading) for heading in headings]
    for heading, key in zip(headings, keys, strict=True):
        if keys.count(key) > 1 or sum(_key(cells[0]) == key for _, cells in body) > 1:
            raise LithoscopeError(f"{heading} heads two rows or two columns. Keep one.")
    by_key = {_key(cells[0]): (row, cells[1:]) for row, cells in body}
    mark = find_decimal_mark((cell for key in keys for cell in by_key[key][1]), separator)
    costs = []
    for position, key in enumerate(keys):
        row, cells = by_key[key]
        values = [parse_typed_number(cell, mark) for cell in cells]
        if cells[position] in ("", "-"):
            values[position] = 0.0
        for heading, cell, value in zip(headings, cells, values, strict=True):
            if math.isnan(value):
                raise LithoscopeError(f'row {row} has "{cell}" under {heading}. Write the cost as a number.')
        costs.append(tuple(values))
    return CostTable(tuple(map(label_of, headings)), tuple(costs))


def _key(label: str) -> str:
    return label_of(label).casefold()
