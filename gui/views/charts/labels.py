"""Names beside points on a chart, placed so that none covers another."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTransform

from lithoscope.engine.base.arrays import Floats
from lithoscope.gui.plotting.figure import PixelItem
from lithoscope.gui.widgets.theme import Ink, plot_font

_SYMBOL = 9.0  # pixels from a point to the edge of its symbol
_DISTANCES = (_SYMBOL + 1, 24.0, 42.0, 64.0)
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


def place_labels(points: Sequence[QPointF], sizes: Sequence[QSizeF], area: QRectF) -> list[QRectF | None]:
    """The nearest free place for each label; None where there is none until the user zooms in."""
    taken = [QRectF(point.x() - _SYMBOL, point.y() - _SYMBOL, 2 * _SYMBOL, 2 * _SYMBOL) for point in points]
    places: list[QRectF | None] = []
    for point, size in zip(points, sizes, strict=True):
        tries = (_box_beside(point, size, *where) for where in product(_DISTANCES, _DIRECTIONS))
        free = (box for box in tries if area.contains(box) and not any(map(box.intersects, taken)))
        places.append(place := next(free, None) if area.contains(point) else None)
        if place:
            taken.append(place)
    return places


def point_labels(places: Floats, texts: Sequence[str], colours: Ink) -> PixelItem:
    """They are placed afresh at each zoom. A line leads to a label that could not stand close by."""
    font = plot_font(10)
    sizes = [QFontMetricsF(font).size(0, text) for text in texts]

    def paint(painter: QPainter, transform: QTransform) -> None:
        points = [transform.map(QPointF(x, y)) for x, y in places.tolist()]
        area = painter.clipBoundingRect() if painter.hasClipping() else QRectF(painter.window())
        painter.setFont(font)
        for point, text, box in zip(points, texts, place_labels(points, sizes, area), strict=True):
            if box:
                edge = QPointF(
                    np.clip(point.x(), box.left(), box.right()), np.clip(point.y(), box.top(), box.bottom())
                )
                if (edge - point).manhattanLength() > 2 * _DISTANCES[0] + 1:
                    painter.setPen(QColor(colours.muted))
                    painter.drawLine(point, edge)
                painter.setPen(QColor(colours.text))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    reach = 100 * (np.ptp(places, axis=0).max() + 0.01)
    left, top = places.min(axis=0) - reach
    return PixelItem(QRectF(left, top, 2 * reach, 2 * reach), paint)


def _box_beside(point: QPointF, size: QSizeF, distance: float, direction: tuple[int, int]) -> QRectF:
    across, down = direction
    box = QRectF(QPointF(0, 0), size)
    box.moveCenter(
        point + QPointF(across * (distance + size.width() / 2), down * (distance + size.height() / 2))
    )
    return box
