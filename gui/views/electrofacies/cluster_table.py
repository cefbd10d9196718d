"""A row for each electrofacies, with the distribution of each log."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from lithoscope.engine.base.tables import rows_of
from lithoscope.engine.summaries.clusters import ClusterSummary
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.table_figure import paint_table
from lithoscope.gui.widgets.theme import ink

_FIRST_LOG = 5
_LEAST_LOG_WIDTH = 76


class ClusterTable(QTableWidget):
    """`rename` is called with a code and the name that the user typed."""

    def __init__(self, rename: Callable[[int, str], None]) -> None:
        super().__init__()
        self.summary: ClusterSummary | None = None
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.DoubleClicked | QTableWidget.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setHighlightSections(False)
        self.setItemDelegate(_Distributions(self))
        self.itemChanged.connect(lambda item: rename(self._codes[item.row()], item.text()))
        self._codes: tuple[int, ...] = ()

    @property
    def chosen_codes(self) -> list[int]:
        return [self._codes[index.row()] for index in self.selectionModel().selectedRows()]

    def show_summary(self, summary: ClusterSummary) -> None:
        table, scheme, chosen = summary.table(), summary.model.scheme, self.chosen_codes
        ranges = [
            f"{name}\n{_format_briefly(low)}\nto {_format_briefly(high)}"
            for name, (low, high) in zip(summary.logs, summary.limits, strict=True)
        ]
        with QSignalBlocker(self):
            self.clearContents()
            self.summary, self._codes = summary, scheme.codes
            self.setRowCount(len(table))
            self.setColumnCount(len(table.columns))
            self.setHorizontalHeaderLabels(
                [*(h.replace(" (", "\n(") for h in table.columns[:_FIRST_LOG]), *ranges]
            )
            for row, cells in enumerate(rows_of(table)):
                for column, cell in enumerate(cells):
                    self.setItem(row, column, _make_item(column, cell))
                if first := self.item(row, 0):
                    first.setIcon(facies_icon(scheme.facies[row]))
            if len(chosen) == 1 and chosen[0] in scheme.codes:
                self.selectRow(scheme.codes.index(chosen[0]))
        self._size_columns()

    def figure_height(self, width: float) -> int:
        return 0

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        rows, columns = list(range(self.rowCount())), list(range(self.columnCount()))
        title = "Electrofacies, with the distribution of each log"
        paint_table(painter, box, self.model(), rows, columns, title, self.paint_distribution)

    def paint_distribution(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        if (summary := self.summary) is None or column < _FIRST_LOG:
            return
        heights = summary.histograms[row, column - _FIRST_LOG]
        box = cell.adjusted(4, 3, -4, -2)
        width = box.width() / len(heights)
        colour = QColor(summary.model.scheme.facies[row].colour)
        for position, height in enumerate((heights * box.height()).tolist()):
            painter.fillRect(
                QRectF(box.left() + position * width, box.bottom() - height, width + 0.5, height), colour
            )
        painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), QColor(ink().frame))

    def _size_columns(self) -> None:
        header = self.horizontalHeader()
        for column in range(self.columnCount()):
            is_log = column >= _FIRST_LOG
            header.setSectionResizeMode(
                column, QHeaderView.ResizeMode.Stretch if is_log else QHeaderView.ResizeMode.ResizeToContents
            )
        header.setMinimumSectionSize(_LEAST_LOG_WIDTH if self.columnCount() > _FIRST_LOG + 7 else 48)


def _format_briefly(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.2g}"


def _make_item(column: int, cell: str | float) -> QTableWidgetItem:
    item = QTableWidgetItem()
    if isinstance(cell, str):
        item.setText(cell)
        item.setToolTip("Double-click to rename")
        return item
    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
    if column >= _FIRST_LOG:
        item.setToolTip(tip(f"Median {cell:.4g}" if cell == cell else "No values"))
    else:
        item.setText(f"{cell:,.0f}" if column else str(cell))
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item


class _Distributions(QStyledItemDelegate):
    def __init__(self, table: ClusterTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        self._table.paint_distribution(painter, QRectF(option.rect), index.row(), index.column())
