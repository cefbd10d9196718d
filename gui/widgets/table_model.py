"""A table of results, as Qt's views ask for it."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from lithoscope.engine.base.tables import Cell, cell_text, decimals_of, make_table, rows_of
from lithoscope.engine.evaluation.metrics import METRIC_WORDS
from lithoscope.engine.wells.well import Well
from lithoscope.gui.widgets.forms import tip

if TYPE_CHECKING:
    from pandas import DataFrame

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Styler = Callable[[int, int, int], Any]
"""Given a table's row, column and a Qt role, what to show for it, or None."""

_ROLES_IN_USE = {
    Role.DisplayRole,
    Role.DecorationRole,
    Role.ToolTipRole,
    Role.TextAlignmentRole,
    Role.BackgroundRole,
    Role.ForegroundRole,
}
RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BLOCK_ROWS = 100
_TIPS = {
    **dict(METRIC_WORDS.values()),
    "Found": "Of the samples that core puts in this facies, the share predicted as it.",
    "Right when predicted": "Of the samples predicted as this facies, the share that core agrees with.",
    "F1": "Found and right-when-predicted in one figure: their harmonic mean.",
    "Share found": "Thin core beds of which at least half is given the right facies.",
    "Share real": "Thin predicted beds of which at least half is that facies in core.",
    "Concern": "The worst symptom divided by its limit. From 1 up, the well needs a look.",
    "Unlike training %": "Samples whose logs are far from everything that the model was trained on.",
    "Proportion gap": "The share of samples that must change facies to match the training proportions.",
    "Net": "Rock of the net facies that passes the cut-off for net.",
    "Net reservoir": "Net that also passes the cut-off for reservoir.",
    "Net pay": "Net reservoir that also passes the cut-off for pay, and lies above the water contact.",
    "Net unknown": "Rock that has no logs or no facies, is left out, or lacks a log that the cut-off needs.",
    "Mean Sw": "Over net pay, weighted by pore volume.",
    "HCPT": "Hydrocarbon pore thickness: over net pay, the sum of porosity × (1 − Sw) × thickness.",
}


class TableModel(QAbstractTableModel):
    """Qt asks for each role of each cell again and again, so each answer is worked out once."""

    def __init__(self) -> None:
        super().__init__()
        self.show_table(make_table("", [], []), None, ())

    def show_table(self, table: DataFrame, styler: Styler | None, short: Sequence[str]) -> None:
        self.beginResetModel()
        self.table, self._styler, self._short = table, styler, short
        self.order = list(range(len(table)))
        """The table's row at each place on screen."""
        self._headings, self._decimals = list(table.columns), decimals_of(table)
        self._blocks: dict[int, list[list[Cell]]] = {}
        self._answers: dict[tuple[int, int, int], Any] = {}
        self.endResetModel()

    def restyle(self) -> None:
        """Ask the styler again."""
        self._answers.clear()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self.cell_data(index.row(), index.column(), role) if role in _ROLES_IN_USE else None

    def cell_data(self, place: int, column: int, role: int) -> Any:
        question = self.order[place], column, role
        if question not in self._answers:
            self._answers[question] = self._find_answer(*question)
        return self._answers[question]

    def _find_answer(self, row: int, column: int, role: int) -> Any:
        if self._styler and (styled := self._styler(row, column, role)) is not None:
            return styled
        cell = self._read_row(row)[column]
        if role == Role.DisplayRole:
            return cell_text(cell, self._decimals)
        if role == Role.ToolTipRole and isinstance(cell, str):
            return tip(cell)
        return RIGHT_ALIGNED if role == Role.TextAlignmentRole and not isinstance(cell, str) else None

    def _read_row(self, row: int) -> list[Cell]:
        """Cells are far quicker to reach in lists, but a long table is slow to turn into them whole."""
        block, within = divmod(row, _BLOCK_ROWS)
        if block not in self._blocks:
            self._blocks[block] = rows_of(self.table.iloc[row - within : row - within + _BLOCK_ROWS])
        return self._blocks[block][within]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._headings):
            return None
        heading = self._headings[section]
        if role == Role.DisplayRole:
            return self._short[section] if self._short else break_heading(heading)
        return tip(f"{heading}. {_TIPS[heading]}") if role == Role.ToolTipRole and heading in _TIPS else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self._headings):
            ranks = [_rank_cell(cell) for cell in self.table.iloc[:, column].tolist()]
            self.beginResetModel()
            self.order.sort(key=ranks.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


class HeadedTable(QAbstractTableModel):
    """Subclasses give `rowCount` and `data`, which is asked only of the cells in sight."""

    headings: Sequence[str] = ()

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_heading = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if is_heading else None


class WellTable(HeadedTable):
    wells: Sequence[Well] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.wells)


def _rank_cell(cell: Cell) -> tuple[int, Cell]:
    """Blanks sort first, then numbers, then text."""
    if isinstance(cell, str):
        return 2, cell.casefold()
    return (0, 0) if math.isnan(cell) else (1, cell)


def break_heading(heading: str) -> str:
    """Broken between words, to keep columns narrow: near its middle, or twice if it is long."""
    breaks = [i for i, letter in enumerate(heading) if letter in " /-"]
    if "\n" in heading or len(heading) < 9 or not breaks:
        return heading
    if len(heading) > 21 and len(lines := textwrap.wrap(heading, 11, break_long_words=False)) <= 3:
        return "\n".join(lines)
    at = min(breaks, key=lambda i: abs(i - len(heading) / 2)) + 1
    return f"{heading[:at].strip()}\n{heading[at:]}"
