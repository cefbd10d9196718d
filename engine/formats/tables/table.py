"""A table with a column chosen for each field, from which every kind of table is read."""

import math
import re
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.cells import (
    Ambiguous,
    cell_text,
    find_decimal_mark,
    is_blank,
    is_number,
    parse_typed_number,
    without_unit,
)
from lithoscope.engine.formats.tables.layout import Layout, line_of, wells_named
from lithoscope.engine.formats.tables.registry import all_kinds
from lithoscope.engine.formats.tables.workbooks import Row
from lithoscope.engine.wells.well import Well

_PLAIN_DECIMAL = re.compile(r"\d{1,12}(?:\.\d*)?")

T = TypeVar("T")

Columns = dict[str, int | None]
"""The position of each field's column, or None if it has none."""

RowsByWell = Mapping[Well, list[int]]


class Unusable(Exception):
    """Why a table cannot be applied as it stands."""


@dataclass(frozen=True)
class TableChoices:
    """What the user says of a table, in place of what would be worked out."""

    columns: Mapping[str, int | str | None] = field(default_factory=dict)
    """For a field, its column's heading, or its position counted from 0, or None for no column."""
    unit: str = ""
    """Of the depths."""
    reference: str = ""
    """How the depths are measured: MD, TVD, TVDSS, or elevation."""
    crossing: str = ""
    """Where the hole meets a vertical depth more than once, whether the first or the last is meant."""
    level: str = ""
    """The level of tops to use, such as formation; or which of a table's sets of tops or core."""
    encoding: str = ""
    """Of a text file, such as cp1251. Otherwise it is detected."""
    existing: str = ""
    """Whether to "add" to a well's tops, core or plugs even where they overlap, or to "replace" them."""
    supersedes_logs: bool = False
    """Whether tops take the place of any in the logs' own file that they overlap."""


def columns_chosen(columns: str | Mapping[str, str | int], kind: str) -> dict[str, str]:
    """From `zone=Unit,tops.top=3`, the heading or number of each field of one kind of table."""
    if isinstance(columns, str):
        pairs = [pair.partition("=") for pair in re.split(r",\s*(?=[\w.-]+\s*=)", columns) if pair.strip()]
        columns = {name: column for name, _, column in pairs}
    fields = {each.name: each.fields for each in all_kinds()}
    chosen = {}
    for name, column in sorted(columns.items(), key=lambda pair: "." in pair[0]):
        only_in, _, field = name.strip().casefold().replace("-", "_").rpartition(".")
        known = fields.get(only_in, ()) if only_in else dict.fromkeys(chain(*fields.values()))
        if field not in known or not str(column).strip():
            listed = ", ".join(known or fields[kind])
            raise LithoscopeError(f"Write {name} as FIELD=HEADING. The fields are {listed}.")
        if only_in in ("", kind) and field in fields[kind]:
            chosen[field] = str(column).strip()
    return chosen


class Table:
    def __init__(
        self, path: Path, layout: Layout, choices: TableChoices, reads_every_column: bool = False
    ) -> None:
        self.path, self.layout, self.choices = path, layout, choices
        self._reads_every_column = reads_every_column
        self.headings = [heading or f"Column {at}" for at, heading in enumerate(layout.headings, 1)]
        self.columns: Columns = {}
        self.notes: list[str] = []
        """What is amiss in the rows that were applied."""
        self.assumptions: list[str] = []
        """What was taken for granted in reading them."""
        self.levels: list[str] = []
        """The levels or sets that the user may choose from, once the table has been applied."""
        self.level = ""
        """Which of them was used."""
        self.holders: list[str] = []
        """The names of its wells that have other data of its kind."""
        self.overlaps_existing = False
        """Whether adding it would overwrite any of those data."""
        body = layout.read_body(path.name)
        self.memory: dict[object, Any] = {}
        """See `once_per_table`."""
        captions = [row for row in body if _is_caption(row)]
        left_out = {number for number, _ in captions}
        self.body = [row for row in body if row[0] not in left_out] if left_out else body
        named = [(row[0], wells_named([row])) for row in captions]
        named += [(row[0], wells_named([row], in_prose=False)) for row in layout.comments]
        self._captions = {number: names[0] for number, names in named if names}
        """Rows such as `Well: A-1` name the well of the rows below them."""

    @property
    def names_wells(self) -> bool:
        """Whether the rows themselves say which well they belong to."""
        return self.has("well") or self.has("uwi") or bool(self._captions)

    def row_names(self) -> Iterator[tuple[str, str]]:
        """The name and the UWI that each row gives its well."""
        if self.has("well") or self.has("uwi"):
            rows = range(len(self.body))
            return zip(self.cells(rows, "well"), self.cells(rows, "uwi"), strict=True)
        return ((name, "") for name in self.caption_of_each_row())

    def caption_of_each_row(self) -> list[str]:
        """The well that is named above each row, or ""."""
        starts = sorted(self._captions)
        names = ["".join(wells_named(self.layout.title)[-1:]), *(self._captions[start] for start in starts)]
        return [names[bisect(starts, number)] for number, _ in self.body]

    @cached_property
    def overflowing_row(self) -> int | None:
        """The first with more cells than there are headings. Words alone are a footnote."""
        width = len(self.headings)
        overflowing = (row for row in self.body if len(row[1]) > width and self.layout.overflows(row[1]))
        return next((number for number, cells in overflowing if re.search(r"\d", "".join(cells))), None)

    def has(self, *fields: str) -> bool:
        return all(self.columns.get(field) is not None for field in fields)

    def heading(self, field: str) -> str:
        at = self.columns.get(field)
        return "" if at is None else self.headings[at]

    def cell(self, row: int, field: str) -> str:
        at = self.columns.get(field)
        return "" if at is None else self.body[row][1][at]

    def cells(self, rows: Sequence[int], field: str) -> list[str]:
        at, body = self.columns.get(field), self.body
        return [""] * len(rows) if at is None else [body[row][1][at] for row in rows]

    def plain_numbers(self, rows: Sequence[int], field: str) -> list[float] | None:
        """The cells all at once, or None if any is more than digits with a decimal point."""
        cells = self.cells(rows, field)
        if not all(map(_PLAIN_DECIMAL.fullmatch, cells)) or self._decimal_mark != ".":
            return None
        return list(map(float, cells))

    def text(self, row: int, field: str) -> str:
        """The cell with single spaces, or "" if it says in any way that it has no value."""
        return cell_text(self.cell(row, field))

    def texts(self, rows: Sequence[int], field: str) -> list[str]:
        return list(map(cell_text, self.cells(rows, field)))

    def number(self, row: int, field: str) -> float:
        """The cell without any unit that follows it. NaN if it holds no value."""
        cell = self.cell(row, field)
        if not cell:
            return math.nan
        if _PLAIN_DECIMAL.fullmatch(cell) and self._decimal_mark == ".":
            return float(cell)
        if is_blank(cell) or not re.search(r"\d", cell):
            return math.nan
        value = self.parse_number(row, without_unit(cell)[0].rstrip("° "))
        if math.isnan(value):
            raise Unusable(
                f'row {self.row_number(row)} has "{cell[:40]}" for {field}, which is not a number. Correct it'
            )
        return value

    def parse_number(self, row: int, text: str) -> float:
        """With the table's own decimal mark. NaN if the text is no number."""
        try:
            return parse_typed_number(text, self._decimal_mark)
        except Ambiguous as error:
            raise Unusable(f"in row {self.row_number(row)}, {error}") from None

    def row_number(self, row: int) -> int:
        return self.body[row][0]

    def note_rows(self, what: str, rows: Sequence[int]) -> None:
        if rows:
            self.notes.append(f"{what}: {list_first_few([str(self.row_number(row)) for row in rows])}.")

    @cached_property
    def remarks(self) -> list[str]:
        """The title, the sheet's name, comments and footnotes."""
        footnotes = [cells for _, cells in self.body[-10:] if not any(map(is_number, cells))]
        footnotes = [
            cells for cells in footnotes if sum(map(bool, cells)) == 1 or self.layout.separator == " "
        ]
        comments = [cells for _, cells in self.layout.comments[:100]]
        return [*self.layout.title_lines, self.layout.sheet, *map(line_of, [*comments, *footnotes])]

    @cached_property
    def _decimal_mark(self) -> str:
        numeric = [at for at in range(len(self.headings)) if self.layout.is_numeric(at)]
        chosen = [at for at in numeric if at in self.columns.values()]
        cells = {cells[at] for _, cells in self.body for at in chosen}
        if self._reads_every_column:
            cells |= {cells[at] for cells in self.layout.sample for at in numeric}
        return find_decimal_mark(cells, self.layout.separator)


def once_per_table(function: Callable[..., T]) -> Callable[..., T]:
    """For what is learnt from a whole table, which a batch would otherwise work out again for every well."""

    @wraps(function)
    def recall(table: Table, *arguments: object) -> T:
        if (key := (function, *arguments)) not in table.memory:
            table.memory[key] = function(table, *arguments)
        return table.memory[key]

    return recall


def _is_caption(row: Row) -> bool:
    cells = row[1]
    if cells[0][:4].casefold() != "well":
        return False
    stands_alone = not any(cells[1:]) and bool(re.match(r"(?i)well( ?name)?\s*[:=]|well \D+\d", cells[0]))
    return (stands_alone or cells[0].endswith(":")) and bool(wells_named([row]))
