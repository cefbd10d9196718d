"""Tables of results on screen. Each copies to a spreadsheet."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QPainter
from PySide6.QtWidgets import QHeaderView, QLayout, QTableView, QWidget

from lithoscope.engine.base.tables import (
    Cell,
    cell_text,
    decimals_of,
    make_table,
    rows_of,
    title_of,
)
from lithoscope.engine.evaluation.metrics import METRIC_WORDS
from lithoscope.engine.formats.spreadsheets import safe_cell, write_table
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import button, row, tip
from lithoscope.gui.widgets.table_figure import paint_table

if TYPE_CHECKING:
    from pandas import DataFrame

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Styler = Callable[[int, int, int], Any]
"""Given a table's row, column and a Qt role, what to show for it, or None."""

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
    "Net": "The thickness of the scheme's key facies.",
}


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = make_table("", [], [])
        self.rows: list[list[Cell]] = []
        """The cells of the table, which are far quicker to reach in lists."""
        self.order: list[int] = []
        self.short: Sequence[str] = ()
        self.styler: Styler | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.order[index.row()], index.column()
        if self.styler and (styled := self.styler(row, column, role)) is not None:
            return styled
        cell = self.rows[row][column]
        if role == Role.DisplayRole:
            return cell_text(cell, decimals_of(self.table))
        if role == Role.ToolTipRole and isinstance(cell, str):
            return tip(cell)
        if role == Role.TextAlignmentRole and not isinstance(cell, str):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        heading = self.table.columns[section]
        if role == Role.DisplayRole:
            return self.short[section] if self.short else _two_lines(heading)
        return tip(f"{heading}. {_TIPS[heading]}") if role == Role.ToolTipRole and heading in _TIPS else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(row: int) -> tuple[int, Any]:
            cell = self.rows[row][column]
            return (2, cell.casefold()) if isinstance(cell, str) else (1, cell) if cell == cell else (0, 0)

        if 0 <= column < len(self.table.columns):
            self.beginResetModel()
            self.order.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


class TableView(QTableView):
    padding = 10

    def __init__(self, sortable: bool = False) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAlternatingRowColors(True)
        self.source = TableModel()
        self.setModel(self.source)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(16)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(24)
        header.setResizeContentsPrecision(40)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSortingEnabled(sortable)
        action = QAction("Copy table", self)
        action.setShortcut(QKeySequence.StandardKey.Copy)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: copy_tables([self.table]))
        self.addAction(action)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def table(self) -> DataFrame:
        """As it is sorted."""
        return self.source.table.iloc[self.source.order]

    def show_table(self, table: DataFrame, styler: Styler | None = None, short: Sequence[str] = ()) -> None:
        """`short` headings stand in for the table's own on screen."""
        self.source.beginResetModel()
        self.source.short = short
        self.source.table, self.source.rows = table, rows_of(table)
        self.source.order, self.source.styler = list(range(len(table))), styler
        self.source.endResetModel()
        header = self.horizontalHeader()
        if self.isSortingEnabled():
            self.source.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        header.setSortIndicatorShown(False)  # or every column keeps room for its arrow
        header.resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        header.setSortIndicatorShown(self.isSortingEnabled())
        for column in range(header.count()) if self.padding else ():
            header.resizeSection(column, header.sectionSize(column) + self.padding)

    def figure_height(self, width: float) -> int:
        return 0

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        columns = [at for at in range(self.source.columnCount()) if not self.isColumnHidden(at)]
        paint_table(painter, box, self.source, self._shown_rows(), columns, title_of(self.source.table))

    def _shown_rows(self) -> list[int]:
        return [at for at in range(self.source.rowCount()) if not self.isRowHidden(at)]

    def wrap_last_column(self) -> None:
        self.setWordWrap(True)
        self.setColumnWidth(self.source.columnCount() - 1, 60)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def fit_height(self, most_rows: int = 1000) -> None:
        """Be as tall as the rows, and leave room for a scroll bar if the columns need one."""
        count = self.source.rowCount() - self.verticalHeader().hiddenSectionCount()
        rows = min(count, most_rows) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth())


def copy_tables(tables: Iterable[DataFrame]) -> None:
    """As tab-separated text, which spreadsheets paste into cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for line in _lines(tables):
        writer.writerow(map(safe_cell, line))
    QGuiApplication.clipboard().setText(text.getvalue())


def table_buttons(view: TableView, workspace: Workspace, name: str) -> QLayout:
    return row(
        button("Copy", lambda: copy_tables([view.table]), "Copy the table, for a spreadsheet"),
        button("Save…", lambda: _save(view, workspace, view.table, name), "Save the table as CSV or xlsx"),
    )


def _save(parent: QWidget, workspace: Workspace, table: DataFrame, name: str) -> None:
    if path := file_dialogs.new_file(parent, "Save the table", name, file_dialogs.SPREADSHEETS):
        headings, sources = _one_line(table.columns), workspace.project.sources
        workspace.jobs.run(
            "Saving the table",
            lambda: write_table(path, headings, _rounded_rows(table), sources),
            lambda _: workspace.say(f"Saved {path}."),
        )


def _rounded_rows(table: DataFrame) -> list[list[Any]]:
    """To the table's decimals, but with four figures at least, so that no small value becomes 0."""

    def round_cell(cell: Any) -> Any:
        if not (isinstance(cell, float) and math.isfinite(cell) and cell):
            return cell
        return round(cell, max(decimals_of(table), 3 - math.floor(math.log10(abs(cell)))))

    return [[round_cell(cell) for cell in line] for line in rows_of(table)]


def _lines(tables: Iterable[DataFrame]) -> list[list[Any]]:
    return [
        line
        for table in tables
        for line in ([title_of(table)], _one_line(table.columns), *_rounded_rows(table), [])
    ][:-1]


def _one_line(headings: Iterable[str]) -> list[str]:
    return [heading.replace("\n", " ") for heading in headings]


def _two_lines(heading: str) -> str:
    """Broken near its middle, to keep columns narrow."""
    breaks = [i for i, letter in enumerate(heading) if letter in " /"]
    if "\n" in heading or len(heading) < 9 or not breaks:
        return heading
    at = min(breaks, key=lambda i: abs(i - len(heading) / 2)) + 1
    return f"{heading[:at].strip()}\n{heading[at:]}"
