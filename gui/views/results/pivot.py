"""A pivot table whose cells select their samples."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent

from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.evaluation.score_tables import pivot_table
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.table_view import Role, TableView
from lithoscope.gui.widgets.theme import ink, translucent


class PivotView(TableView):
    """Rows are named in full where there is room, and otherwise by code."""

    padding = 0

    def __init__(self, workspace: Workspace, run: Run, score: Comparison, mode: str) -> None:
        super().__init__()
        self._workspace, self._run, self._score = workspace, run, score
        self._facies = run.model.scheme.facies
        self._icons = [facies_icon(facies) for facies in self._facies]
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self._brief = False
        table = pivot_table(score, run.model.scheme, mode)
        self.show_table(table, self._style, ["Core", *table.columns[1:-1], "Correct\n%"])
        self._full_width = self.horizontalHeader().length()
        self.clicked.connect(self._select)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._brief = self.viewport().width() < self._full_width
        self.resizeColumnToContents(0)

    def _style(self, row: int, column: int, role: int) -> Any:
        count, pivot, colours = len(self._facies), self._score.pivot, ink()
        if column == 0 and self._brief and role == Role.DisplayRole:
            return [*(str(facies.code) for facies in self._facies), "Total", "P/A %"][row]
        if row >= count or column > count:
            return translucent(colours.frame, 40) if role == Role.BackgroundRole else None
        if column == 0:
            return self._icons[row] if role == Role.DecorationRole else None
        samples = pivot[row, column - 1]
        if role == Role.BackgroundRole:
            close = self._run.model.scheme.close[row, column - 1]
            colour = "#2e9e5b" if row == column - 1 else "#e0b020" if close else "#d6453d"
            return translucent(colour, round(150 * np.sqrt(samples / max(pivot[row].sum(), 1))))
        if role == Role.ForegroundRole and not samples:
            return translucent(colours.muted, 130)
        if role == Role.ToolTipRole:
            core, predicted = self._facies[row].name, self._facies[column - 1].name
            return tip(f"Core {core}, predicted {predicted}: {samples}. Click to light them up.")
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None

    def _select(self, _: QModelIndex) -> None:
        count, score = len(self._facies), self._score
        cells = np.zeros((count + 2, count + 3), bool)
        for index in self.selectedIndexes():
            cells[index.row(), index.column()] = True
        # A facies' name or total stands for its whole row, and a column's total for the column.
        chosen = cells[:count, 1 : count + 1] | cells[:count, [0, count + 1, count + 2]].any(
            axis=1, keepdims=True
        )
        chosen |= cells[count:, 1 : count + 1].any(axis=0)
        samples = score.where(chosen[score.actual, score.predicted] & (score.predicted >= 0))
        self._workspace.highlight_samples(self._run.rows_by_well(samples))
