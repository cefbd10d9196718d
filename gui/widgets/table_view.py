"""Tables of results on screen. Each copies to a spreadsheet, and paints as a figure with its shading."""

from __future__ import annotations

import csv
import io
import math
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from lithoscope.engine.base.tables import decimals_of, rows_of, title_of
from lithoscope.engine.formats.spreadsheets import safe_cell, write_table
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import button, make_compact, row
from lithoscope.gui.widgets.table_model import Index, Role, Styler, TableModel
from lithoscope.gui.widgets.theme import ink, plot_font

if TYPE_CHECKING:
    from pandas import DataFrame

_MEASURED_ROWS = 40
_TEXT_MARGINS = 8
_ICON_WIDTH = 22
_Align = Qt.AlignmentFlag
_ROW = 19
_LINE = 14
_PADDING = 6
_LONGEST_LINE = 64  # letters
_SMALLEST_SCALE = 0.6
_LARGEST_SCALE = 1.25
Decorate = Callable[[QPainter, QRectF, int, int], None]
"""Paints on a cell, given its row and column."""


class TableView(QTableView):
    padding = 10
    elides_last_column = False

    def __init__(self, sortable: bool = False) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setAlternatingRowColors(True)
        self._least_widths: list[int] = []
        self._padding_in_use = self.padding
        self.source = TableModel()
        self.setModel(self.source)
        make_compact(self)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(24)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSortingEnabled(sortable)
        offer_copy(self, "Copy table", lambda: copy_tables([self.table]))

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
            self.showColumn(column)  # or its heading would count for nothing
        self._least_widths = [
            max(header.sectionSizeHint(column), self.sizeHintForColumn(column))
            for column in range(header.count())
        ]
        if self.elides_last_column and self._least_widths:
            self._least_widths[-1] = header.sectionSizeHint(header.count() - 1)
        header.setSortIndicatorShown(self.isSortingEnabled())
        self._pad_columns(self.padding)
        self._squeeze_columns()

    def show_only(self, headings: Collection[str]) -> None:
        """Hide the other columns. Copy and Save still have them."""
        for column, heading in enumerate(self.source.table.columns):
            self.setColumnHidden(column, heading not in headings)
        self._squeeze_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._squeeze_columns()

    def _squeeze_columns(self) -> None:
        """Give up padding, where the table would otherwise scroll sideways."""
        widths = [width for column, width in enumerate(self._least_widths) if not self.isColumnHidden(column)]
        if widths and not self.wordWrap():
            spare = max(self.viewport().width() - sum(widths), 0)
            if (padding := min(spare // len(widths), self.padding)) != self._padding_in_use:
                self._pad_columns(padding)

    def _pad_columns(self, padding: int) -> None:
        self._padding_in_use = padding
        for column, width in enumerate(self._least_widths):
            self.setColumnWidth(column, width + padding)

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

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        columns = [at for at in range(self.source.columnCount()) if not self.isColumnHidden(at)]
        rows = [at for at in range(self.source.rowCount()) if not self.isRowHidden(at)]
        paint_table(painter, box, self.source, rows, columns, title_of(self.source.table))

    def wrap_last_column(self) -> None:
        self.setWordWrap(True)
        self.setColumnWidth(self.source.columnCount() - 1, 60)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def fit_height(self, most_rows: int) -> None:
        """Be as tall as the rows, and leave room for a scroll bar if the columns need one."""
        count = self.source.rowCount() - self.verticalHeader().hiddenSectionCount()
        rows = min(count, most_rows) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth())


def offer_copy(table: QTableView, text: str, copy: Callable[[], None]) -> None:
    """By the usual keys, and in the table's own menu."""
    action = table.addAction(text, QKeySequence.StandardKey.Copy, copy)
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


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


def table_buttons(
    view: TableView,
    workspace: Workspace,
    name: str,
    choose_writer: Callable[[], Callable[[Path], None] | None] = lambda: None,
) -> QLayout:
    """`choose_writer` may give another way to save what the table now shows."""

    def write(table: DataFrame, path: Path) -> None:
        write_table(path, _join_lines(table.columns), _round_rows(table), workspace.project.sources)

    def save() -> None:
        kinds = file_dialogs.SPREADSHEETS
        file_dialogs.save_as(
            view, workspace, "table", name, kinds, choose_writer() or partial(write, view.table)
        )

    return row(
        button("Copy", lambda: copy_tables([view.table]), "Copy the table, for a spreadsheet"),
        button("Save…", save, "Save the table as CSV or xlsx"),
    )


def _round_rows(table: DataFrame) -> list[list[Any]]:
    """To the table's decimals, but with four figures at least, so that no small value becomes 0."""

    def round_cell(cell: Any) -> Any:
        if not (isinstance(cell, float) and math.isfinite(cell) and cell):
            return cell
        return round(cell, max(decimals_of(table), 3 - math.floor(math.log10(abs(cell)))))

    return [[round_cell(cell) for cell in line] for line in rows_of(table)]


def _join_lines(headings: Iterable[str]) -> list[str]:
    return [heading.replace("\n", " ") for heading in headings]


class CellDecorator(QStyledItemDelegate):
    """Decorates a table's cells on screen, as `paint_table` does in a figure."""

    def __init__(self, parent: QWidget, decorate: Decorate) -> None:
        super().__init__(parent)
        self._decorate = decorate

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        self._decorate(painter, QRectF(option.rect), index.row(), index.column())


def paint_table(
    painter: QPainter,
    box: QRectF,
    model: QAbstractItemModel,
    rows: list[int],
    columns: list[int],
    title: str,
    decorate: Decorate | None = None,
) -> None:
    """Scaled to fit. Rows that would make it too small to read are left out, and counted in a last line."""
    headings = [str(model.headerData(at, Qt.Orientation.Horizontal)) for at in columns]
    lines, heights = [headings], [_height_of(headings)]
    for shown in rows:
        texts = [textwrap.fill(model.index(shown, at).data() or "", _LONGEST_LINE) for at in columns]
        if lines[1:] and sum(heights) + _height_of(texts) + 2 * _ROW > box.height() / _SMALLEST_SCALE:
            break
        lines.append(texts)
        heights.append(_height_of(texts))
    metrics = QFontMetricsF(plot_font(bold=True))
    widths = [
        max(metrics.size(0, text).width() for text in texts) + 2 * _PADDING
        for texts in zip(*lines, strict=True)
    ]
    lefts, tops = [0, *accumulate(widths)], list(accumulate(heights, initial=_ROW))
    width = max(lefts[-1], metrics.horizontalAdvance(title), 1)
    scale = min(box.width() / width, box.height() / (tops[-1] + _ROW), _LARGEST_SCALE)

    painter.save()
    painter.translate(box.topLeft())
    painter.scale(scale, scale)
    painter.setFont(plot_font(bold=True))
    painter.setPen(QColor(ink().text))
    painter.drawText(QRectF(0, 0, width, _ROW), _Align.AlignVCenter, title)
    painter.fillRect(QRectF(0, _ROW, lefts[-1], heights[0]), QColor(ink().panel))
    for at, heading in enumerate(headings):
        painter.drawText(QRectF(lefts[at], _ROW, widths[at], heights[0]), _Align.AlignCenter, heading)
    painter.setFont(plot_font())
    for line, shown in enumerate(rows[: len(lines) - 1], start=1):
        for at, column in enumerate(columns):
            cell = QRectF(lefts[at], tops[line], widths[at], heights[line])
            _paint_cell(painter, cell, model.index(shown, column), lines[line][at])
            if decorate:
                decorate(painter, cell, shown, column)
    if (painted := len(lines) - 1) < len(rows):
        painter.setPen(QColor(ink().muted))
        painter.drawText(QRectF(0, tops[-1], width, _ROW), f"{painted:,} of {len(rows):,} rows are shown.")
    painter.restore()


def _height_of(texts: list[str]) -> int:
    return _ROW + _LINE * max((text.count("\n") for text in texts), default=0)


def _paint_cell(painter: QPainter, cell: QRectF, index: QModelIndex, text: str) -> None:
    if shade := index.data(Role.BackgroundRole):
        painter.fillRect(cell, shade)
    painter.setPen(QColor(ink().grid))
    painter.drawLine(cell.bottomLeft(), cell.bottomRight())
    colour = index.data(Role.ForegroundRole)
    painter.setPen(colour if isinstance(colour, QColor) else QColor(ink().text))
    alignment = index.model().data(index, Role.TextAlignmentRole) or _Align.AlignVCenter
    painter.drawText(cell.adjusted(_PADDING, 0, -_PADDING, 0), alignment, text)
