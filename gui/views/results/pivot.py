"""A pivot table whose cells select their samples."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from pandas import DataFrame
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent

from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.evaluation.score_tables import shorten_name
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.theme import ink, translucent

RIGHT = "#2e9e5b"
CLOSE = "#e0b020"
WRONG = "#d6453d"
_LETTERS = (None, 12), (None, 7), (None, 4), (5, 5), (4, 4), (3, 3)
"""As room runs out, how many of each word are kept in the rows' names (None for all), and in the headings."""


def _shorten_names(scheme: Scheme, letters: int) -> list[str]:
    """Each word is cut short, and names that would then read alike are numbered by their codes."""
    names = [shorten_name(facies.name.replace("/", "/ "), letters) for facies in scheme.facies]
    return [
        name if names.count(name) == 1 else f"{facies.code} {name}"
        for name, facies in zip(names, scheme.facies, strict=True)
    ]


class PivotView(TableView):
    """Facies are named in full where there is room, and otherwise cut short."""

    padding = 0

    def __init__(
        self, table: DataFrame, score: Comparison, scheme: Scheme, chosen: Callable[[Comparison], object]
    ) -> None:
        """`chosen` is given the samples of the cells that the user clicks."""
        super().__init__()
        self._table, self._score, self._scheme, self._chosen = table, score, scheme, chosen
        self._icons = [facies_icon(facies) for facies in scheme.facies]
        self._row_names: list[str] = []
        self._laid_out_for = 0
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self._fit_headings(10_000)
        self.clicked.connect(self._select)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._laid_out_for:
            self._fit_headings(self.width())

    def _fit_headings(self, width: int) -> None:
        self._laid_out_for = width
        for row_letters, letters in _LETTERS:
            self._row_names = (
                [*_shorten_names(self._scheme, row_letters), "Total", "P/A %"] if row_letters else []
            )
            first, last = ("Core", "%") if row_letters else ("Core \\ predicted", "Correct\n%")
            names = _shorten_names(self._scheme, letters)
            headings = [textwrap.fill(name, letters + 1, max_lines=3, placeholder="") for name in names]
            self.show_table(self._table, self._style, [first, *headings, "Total", last])
            self._hide_absent_facies()
            if self.horizontalHeader().length() <= width - 2 * self.frameWidth():
                break
        self.fit_height(40)

    def _hide_absent_facies(self) -> None:
        """Those that are neither in the core nor predicted."""
        pivot = self._score.pivot
        for position in range(len(self._scheme.facies)):
            is_absent = not (pivot[position].any() or pivot[:, position].any())
            self.setRowHidden(position, is_absent)
            self.setColumnHidden(position + 1, is_absent)

    def _style(self, row: int, column: int, role: int) -> Any:
        facies, pivot, colours = self._scheme.facies, self._score.pivot, ink()
        if column == 0 and self._row_names and role == Role.DisplayRole:
            return self._row_names[row]
        if row >= len(facies) or column > len(facies):
            return translucent(colours.frame, 40) if role == Role.BackgroundRole else None
        if column == 0:
            return self._icons[row] if role == Role.DecorationRole else None
        samples = pivot[row, column - 1]
        if role == Role.BackgroundRole:
            colour = RIGHT if row == column - 1 else CLOSE if self._scheme.close[row, column - 1] else WRONG
            return translucent(colour, round(150 * np.sqrt(samples / max(pivot[row].sum(), 1))))
        if role == Role.ForegroundRole and not samples:
            return translucent(colours.muted, 130)
        if role == Role.ToolTipRole:
            core, predicted = facies[row].name, facies[column - 1].name
            return tip(f"Core {core}, predicted {predicted}: {samples}. Click to light them up.")
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None

    def _select(self, _: QModelIndex) -> None:
        count, score = len(self._scheme.facies), self._score
        cells = np.zeros((count + 2, count + 3), bool)
        for index in self.selectedIndexes():
            cells[index.row(), index.column()] = True
        # A facies' name or total stands for its whole row, and a column's total for the column.
        whole_rows = cells[:count, [0, count + 1, count + 2]].any(axis=1, keepdims=True)
        whole_columns = cells[count:, 1 : count + 1].any(axis=0)
        chosen = cells[:count, 1 : count + 1] | whole_rows | whole_columns
        self._chosen(score.where(chosen[score.actual, score.predicted] & (score.predicted >= 0)))
