"""Lithology patterns, so that facies can be told apart without colour."""

from collections.abc import Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QIcon,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QTransform,
)

from lithoscope.engine.wells.scheme import Facies

TILE = 12
_Stroke = tuple[float, ...]  # x, y, x, y... within a tile
_COURSES: list[_Stroke] = [(0, 0.5, 12, 0.5), (0, 6.5, 12, 6.5)]


def _dots(*centres: tuple[float, float]) -> list[_Stroke]:
    return [(x - 0.5, y, x, y - 0.5, x + 0.5, y, x, y + 0.5, x - 0.5, y, x, y - 0.5) for x, y in centres]


_STROKES: dict[str, list[_Stroke]] = {
    "dots": _dots((1.5, 1.5), (7.5, 1.5), (4.5, 5.5), (10.5, 5.5), (1.5, 9.5), (7.5, 9.5)),
    "dashes": [(0, 2.5, 5, 2.5), (6, 8.5, 11, 8.5)],
    "bricks": [*_COURSES, (2.5, 0.5, 2.5, 6.5), (8.5, 6.5, 8.5, 12)],
    "slanted-bricks": [*_COURSES, (5, 0.5, 1, 6.5), (11, 6.5, 7.3, 12)],
    "dot-dash": [(0, 2.5, 5, 2.5), (6, 8.5, 11, 8.5), *_dots((8.5, 2.5), (2.5, 8.5))],
    "circles": [(8.5, 6, 7.8, 7.8, 6, 8.5, 4.2, 7.8, 3.5, 6, 4.2, 4.2, 6, 3.5, 7.8, 4.2, 8.5, 6)],
    "crosses": [(1, 3.5, 6, 3.5), (3.5, 1, 3.5, 6), (7, 9.5, 12, 9.5), (9.5, 7, 9.5, 12)],
    "diagonals": [(0, 6, 6, 0), (0, 12, 12, 0), (6, 12, 12, 6)],
    "waves": [(0, y, 2, y - 1.2, 4, y - 1.2, 8, y + 1.2, 10, y + 1.2, 12, y) for y in (3, 9)],
    "vees": [(1, 1, 3, 5, 5, 1), (7, 7, 9, 11, 11, 7)],
    "grid": [*_COURSES, (0.5, 0, 0.5, 12), (6.5, 0, 6.5, 12)],
    "triangles": [(3, 9, 6, 3, 9, 9, 3, 9)],
}


@cache
def _tile(pattern: str) -> QPainterPath:
    path = QPainterPath()
    for stroke in _STROKES.get(pattern, []):
        path.moveTo(*stroke[:2])
        for x, y in zip(stroke[2::2], stroke[3::2], strict=True):
            path.lineTo(x, y)
    return path


def _pen(colour: str) -> QPen:
    shade = QColor(255, 255, 255, 170) if QColor(colour).lightness() < 85 else QColor(0, 0, 0, 150)
    return QPen(shade, 0.8, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


@lru_cache(maxsize=512)
def facies_brush(colour: str, pattern: str, density: float = 1.0) -> QBrush:
    side = round(TILE * density)
    image = QImage(side, side, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(side / TILE, side / TILE)
        painter.strokePath(_tile(pattern), _pen(colour))
    brush = QBrush(image)
    brush.setTransform(QTransform.fromScale(1 / density, 1 / density))
    return brush


def fill_facies(painter: QPainter, boxes: Sequence[QRectF], facies: Facies) -> None:
    """Fill boxes with a facies' colour and pattern: a texture on screen, true lines on paper."""
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    if not on_paper(painter):
        painter.setBrush(facies_brush(facies.colour, facies.pattern, painter.device().devicePixelRatioF()))
        painter.drawRects(boxes)
    else:
        outline, lines = QPainterPath(), QPainterPath()
        tiles: set[tuple[int, int]] = set()
        for box in boxes:
            outline.addRect(box)
            across = range(int(box.left() // TILE), int(box.right() // TILE) + 1)
            tiles.update(
                (x, y) for x in across for y in range(int(box.top() // TILE), int(box.bottom() // TILE) + 1)
            )
        for x, y in tiles:
            lines.addPath(_tile(facies.pattern).translated(x * TILE, y * TILE))
        painter.fillPath(outline, QColor(facies.colour))
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.strokePath(lines, _pen(facies.colour))
    painter.restore()
    renew_clip(painter)


def renew_clip(painter: QPainter) -> None:
    """After `restore`, Qt's SVG writer goes on with the narrower clip until it is given one again."""
    if painter.paintEngine().type() == QPaintEngine.Type.SVG and painter.hasClipping():
        transform = painter.worldTransform()
        painter.setWorldTransform(QTransform())  # or the clip is rounded to whole units of a chart's data
        painter.setClipPath(painter.clipPath())
        painter.setWorldTransform(transform)


def on_paper(painter: QPainter) -> bool:
    """Whether it draws lines and not pixels, as for PDF and SVG."""
    engine = painter.paintEngine()
    return engine.type() in (engine.Type.Pdf, engine.Type.SVG)


def facies_icon(facies: Facies) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.setDevicePixelRatio(3)
    with QPainter(pixmap) as painter:
        fill_facies(painter, [QRectF(0, 0, 16, 16)], facies)
    return QIcon(pixmap)
