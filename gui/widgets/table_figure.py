"""A table painted as a figure, with the shading that it has on screen."""

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from lithoscope.gui.widgets.theme import ink, plot_font

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ROW, _PADDING = 19, 6
_SMALLEST_SCALE, _LARGEST_SCALE = 0.6, 1.25


def paint_table(
    painter: QPainter, box: QRectF, model: QAbstractTableModel, columns: list[int], title: str
) -> None:
    """Scaled to fit. Rows that would make it too small to read are left out, and counted in a last line."""
    count = min(model.rowCount(), max(int(box.height() / _SMALLEST_SCALE / _ROW) - 4, 1))
    metrics = QFontMetricsF(plot_font(bold=True))
    headings = [str(model.headerData(at, Qt.Orientation.Horizontal)) for at in columns]
    widths = []
    for at, heading in zip(columns, headings, strict=True):
        texts = [*heading.splitlines(), *(model.index(row, at).data() or "" for row in range(count))]
        widths.append(max(map(metrics.horizontalAdvance, texts), default=0) + 2 * _PADDING)
    width = max(sum(widths), metrics.horizontalAdvance(title), 1)
    scale = min(box.width() / width, box.height() / ((count + 4) * _ROW), _LARGEST_SCALE)
    painter.translate(box.topLeft())
    painter.scale(scale, scale)

    painter.setFont(plot_font(bold=True))
    painter.setPen(QColor(ink().text))
    painter.drawText(QRectF(0, 0, width, _ROW), _Align.AlignVCenter, title)
    painter.fillRect(QRectF(0, _ROW, sum(widths), 2 * _ROW), QColor(ink().panel))
    for at, column in enumerate(columns):
        left = sum(widths[:at])
        painter.setFont(plot_font(bold=True))
        painter.setPen(QColor(ink().text))
        painter.drawText(QRectF(left, _ROW, widths[at], 2 * _ROW), _Align.AlignCenter, headings[at])
        painter.setFont(plot_font())
        for row in range(count):
            _paint_cell(painter, QRectF(left, (row + 3) * _ROW, widths[at], _ROW), model, row, column)
    if more := model.rowCount() - count:
        painter.setPen(QColor(ink().muted))
        painter.drawText(QRectF(0, (count + 3) * _ROW, width, _ROW), f"…and {more:,} more rows")


def _paint_cell(painter: QPainter, cell: QRectF, model: QAbstractTableModel, row: int, column: int) -> None:
    index = model.index(row, column)
    if shade := index.data(_Role.BackgroundRole):
        painter.fillRect(cell, shade)
    painter.setPen(QColor(ink().grid))
    painter.drawLine(cell.bottomLeft(), cell.bottomRight())
    colour = index.data(_Role.ForegroundRole)
    painter.setPen(colour if isinstance(colour, QColor) else QColor(ink().text))
    alignment = model.data(index, _Role.TextAlignmentRole) or _Align.AlignVCenter
    painter.drawText(cell.adjusted(_PADDING, 0, -_PADDING, 0), alignment, index.data() or "")
