"""A table painted as a figure, with the shading that it has on screen."""

import textwrap
from collections.abc import Callable
from itertools import accumulate

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from lithoscope.gui.widgets.theme import ink, plot_font

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ROW = 19
_LINE = 14
_PADDING = 6
_LONGEST_LINE = 64  # letters
_SMALLEST_SCALE = 0.6
_LARGEST_SCALE = 1.25


def paint_table(
    painter: QPainter,
    box: QRectF,
    model: QAbstractItemModel,
    rows: list[int],
    columns: list[int],
    title: str,
    decorate: Callable[[QPainter, QRectF, int, int], None] | None = None,
) -> None:
    """Scaled to fit. Rows that would make it too small to read are left out, and counted in a last line.

    `decorate` paints on a cell, given its row and column.
    """
    headings = [str(model.headerData(at, Qt.Orientation.Horizontal)) for at in columns]
    lines, heights = [headings], [_height_of(headings)]
    for row in rows:
        texts = [textwrap.fill(model.index(row, at).data() or "", _LONGEST_LINE) for at in columns]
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
    for line, row in enumerate(rows[: len(lines) - 1], start=1):
        for at, column in enumerate(columns):
            cell = QRectF(lefts[at], tops[line], widths[at], heights[line])
            _paint_cell(painter, cell, model.index(row, column), lines[line][at])
            if decorate:
                decorate(painter, cell, row, column)
    if more := len(rows) - (len(lines) - 1):
        painter.setPen(QColor(ink().muted))
        painter.drawText(QRectF(0, tops[-1], width, _ROW), f"…and {more:,} more rows")
    painter.restore()


def _height_of(texts: list[str]) -> int:
    return _ROW + _LINE * max((text.count("\n") for text in texts), default=0)


def _paint_cell(painter: QPainter, cell: QRectF, index: QModelIndex, text: str) -> None:
    if shade := index.data(_Role.BackgroundRole):
        painter.fillRect(cell, shade)
    painter.setPen(QColor(ink().grid))
    painter.drawLine(cell.bottomLeft(), cell.bottomRight())
    colour = index.data(_Role.ForegroundRole)
    painter.setPen(colour if isinstance(colour, QColor) else QColor(ink().text))
    alignment = index.model().data(index, _Role.TextAlignmentRole) or _Align.AlignVCenter
    painter.drawText(cell.adjusted(_PADDING, 0, -_PADDING, 0), alignment, text)
