"""Tables of results on screen. Each copies to a spreadsheet."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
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

_ROLES_IN_USE = {
    Role.DisplayRole,
    Role.DecorationRole,
    Role.ToolTipRole,
    Role.TextAlignmentRole,
    Role.BackgroundRole,
    Role.ForegroundRole,
}
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BLOCK_ROWS = 100
_MEASURED_ROWS = 40
_TEXT_MARGINS = 8
_ICON_WIDTH = 22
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
        return _RIGHT_ALIGNED if role == Role.TextAlignmentRole and not isinstance(cell, str) else None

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
            return self._short[section] if self._short else _break_heading(heading)
        return tip(f"{heading}. {_TIPS[heading]}") if role == Role.ToolTipRole and heading in _TIPS else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self._headings):
            ranks = [_rank_cell(cell) for cell in self.table.iloc[:, column].tolist()]
            self.beginResetModel()
            self.order.sort(key=ranks.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


def _rank_cell(cell: Cell) -> tuple[int, Cell]:
    """Blanks sort first, then numbers, then text."""
    if isinstance(cell, str):
        return 2, cell.casefold()
    return (1, cell) if cell == cell else (0, 0)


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
        header.setResizeContentsPrecision(_MEASURED_ROWS)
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
        self.source.show_table(table, styler, short)
        header = self.horizontalHeader()
        if self.isSortingEnabled():
            self.source.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        header.setSortIndicatorShown(False)  # or every column keeps room for its arrow
        for column in range(header.count()):
            width = max(header.sectionSizeHint(column), self.sizeHintForColumn(column))
            header.resizeSection(column, width + self.padding)
        header.setSortIndicatorShown(self.isSortingEnabled())

    def sizeHintForColumn(self, column: int) -> int:
        """Qt's own measuring calls into Python a dozen times for each cell."""
        places, cell_data = range(min(self.source.rowCount(), _MEASURED_ROWS)), self.source.cell_data
        texts = {cell_data(place, column, Role.DisplayRole) for place in places}
        width = max(map(self.fontMetrics().horizontalAdvance, texts), default=0) + _TEXT_MARGINS
        has_icon = bool(places) and cell_data(0, column, Role.DecorationRole) is not None
        return width + _ICON_WIDTH if has_icon else width

    def sizeHintForRow(self, place: int) -> int:
        """The height of its text when wrapped, measured here for the same reason."""
        metrics, height = self.fontMetrics(), 0
        for column in range(self.source.columnCount()):
            text, room = self.source.cell_data(place, column, Role.DisplayRole), self.columnWidth(column)
            if room and metrics.horizontalAdvance(text) > room - _TEXT_MARGINS:
                box = metrics.boundingRect(0, 0, room - _TEXT_MARGINS, 0, Qt.TextFlag.TextWordWrap, text)
                height = max(height, box.height() + 6)
        return max(height, self.verticalHeader().defaultSectionSize())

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
    """Each under its title, with an empty line before the next."""
    lines: list[list[Any]] = []
    for table in tables:
        lines += [[title_of(table)], _join_lines(table.columns), *_round_rows(table), []]
    copy_rows(lines[:-1])


def copy_rows(rows: Iterable[Iterable[Any]]) -> None:
    """As tab-separated text, which spreadsheets paste into cells."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(safe_cell, cells) for cells in rows)
    QGuiApplication.clipboard().setText(text.getvalue())


def table_buttons(view: TableView, workspace: Workspace, name: str) -> QLayout:
    return row(
        button("Copy", lambda: copy_tables([view.table]), "Copy the table, for a spreadsheet"),
        button("Save…", lambda: _save(view, workspace, view.table, name), "Save the table as CSV or xlsx"),
    )


def _save(parent: QWidget, workspace: Workspace, table: DataFrame, name: str) -> None:
    def write(path: Path) -> None:
        write_table(path, _join_lines(table.columns), _round_rows(table), workspace.project.sources)

    file_dialogs.save_as(parent, workspace, "table", name, file_dialogs.SPREADSHEETS, write)


def _round_rows(table: DataFrame) -> list[list[Any]]:
    """To the table's decimals, but with four figures at least, so that no small value becomes 0."""

    def round_cell(cell: Any) -> Any:
        if not (isinstance(cell, float) and math.isfinite(cell) and cell):
            return cell
        return round(cell, max(decimals_of(table), 3 - math.floor(math.log10(abs(cell)))))

    return [[round_cell(cell) for cell in line] for line in rows_of(table)]


def _join_lines(headings: Iterable[str]) -> list[str]:
    return [heading.replace("\n", " ") for heading in headings]


def _break_heading(heading: str) -> str:
    """Broken near its middle, to keep columns narrow."""
    breaks = [i for i, letter in enumerate(heading) if letter in " /"]
    if "\n" in heading or len(heading) < 9 or not breaks:
        return heading
    at = min(breaks, key=lambda i: abs(i - len(heading) / 2)) + 1
    return f"{heading[:at].strip()}\n{heading[at:]}"
