"""Lithology patterns, so that facies can be told apart without colour."""

import math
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
    QPolygonF,
    QTransform,
    qGray,
)

from lithoscope.engine.wells.scheme import Facies

TILE = 12
CHEQUERS = "chequers"
"""Solid squares. No facies can have them, so they are free to be a mark."""
_Stroke = tuple[float, ...]  # x, y, x, y... within a tile
_COURSES: list[_Stroke] = [(0, 0.5, 12, 0.5), (0, 6.5, 12, 6.5)]


def _dots(*centres: tuple[float, float]) -> list[_Stroke]:
    return [(x - 0.5, y, x, y - 0.5, x + 0.5, y, x, y + 0.5, x - 0.5, y, x, y - 0.5) for x, y in centres]


def _ring(x: float, y: float, radius: float) -> _Stroke:
    angles = [step * math.pi / 4 for step in range(9)]
    return tuple(each for at in angles for each in (x + radius * math.cos(at), y + radius * math.sin(at)))


def _wave(y: float) -> _Stroke:
    return 0, y, 2, y - 1.2, 4, y - 1.2, 8, y + 1.2, 10, y + 1.2, 12, y


_STAGGERED: list[_Stroke] = [
    (x + y % 2 * 3, y + 0.5, x + y % 2 * 3 + 3, y + 0.5) for x in (0, 6) for y in (1, 4, 7, 10)
]
# Each of these may also be named with "bold-" before it.
_STROKES: dict[str, list[_Stroke]] = {
    "dots": _dots((1.5, 1.5), (7.5, 1.5), (4.5, 5.5), (10.5, 5.5), (1.5, 9.5), (7.5, 9.5)),
    "bold-dots": [_ring(3, 3, 0.9), _ring(9, 9, 0.9)],
    "fine-dots": [(x, y + 0.5, x + 1, y + 0.5) for x in range(0, 12, 3) for y in range(1, 12, 3)],
    "bedded-dots": [(0, 0.5, 12, 0.5), *_dots((1.5, 4.5), (7.5, 4.5), (4.5, 8.5), (10.5, 8.5))],
    "cross-bedded-dots": [(0, 0, 12, 12), *_dots((7.5, 1.5), (10.5, 4.5), (1.5, 7.5), (4.5, 10.5))],
    "pebbly-dots": [_ring(3.5, 3.5, 2.2), *_dots((9.5, 3.5), (3.5, 9.5), (9.5, 9.5))],
    "rippled-dots": [(0, 5, 6, 1, 12, 5), *_dots((1.5, 9.5), (6, 6.5), (10.5, 9.5))],
    "long-dashes": [(0, 1.5, 10, 1.5), (0, 5.5, 4, 5.5), (6, 5.5, 12, 5.5), (3, 9.5, 12, 9.5)],
    "fine-dashes": _STAGGERED,
    "slanted-dashes": [(0.5, 4.5, 5.5, 1.5), (6.5, 10.5, 11.5, 7.5)],
    "crossed-dashes": [(0, 2.5, 7, 2.5), (7, 6.5, 11, 10.5), (7, 10.5, 11, 6.5)],
    "slanted-dot-dash": [(0.5, 4.5, 5.5, 1.5), (6.5, 10.5, 11.5, 7.5), *_dots((8.5, 2.5), (2.5, 8.5))],
    "dashes": [(0, 2.5, 5, 2.5), (6, 8.5, 11, 8.5)],
    "bricks": [*_COURSES, (2.5, 0.5, 2.5, 6.5), (8.5, 6.5, 8.5, 12)],
    "slanted-bricks": [*_COURSES, (5, 0.5, 1, 6.5), (11, 6.5, 7.3, 12)],
    "dot-dash": [(0, 2.5, 5, 2.5), (6, 8.5, 11, 8.5), *_dots((8.5, 2.5), (2.5, 8.5))],
    "circles": [_ring(6, 6, 2.5)],
    "crosses": [(1, 3.5, 6, 3.5), (3.5, 1, 3.5, 6), (7, 9.5, 12, 9.5), (9.5, 7, 9.5, 12)],
    "diagonals": [(0, 6, 6, 0), (0, 12, 12, 0), (6, 12, 12, 6)],
    "waves": [_wave(3), _wave(9)],
    "vees": [(1, 1, 3, 5, 5, 1), (7, 7, 9, 11, 11, 7)],
    "grid": [*_COURSES, (0.5, 0, 0.5, 12), (6.5, 0, 6.5, 12)],
    "triangles": [(3, 9, 6, 3, 9, 9, 3, 9)],
    "verticals": [(2.5, 0, 2.5, 12), (8.5, 0, 8.5, 12)],
    "horizontals": [(0, 2.5, 12, 2.5), (0, 8.5, 12, 8.5)],
    "back-diagonals": [(0, 6, 6, 12), (0, 0, 12, 12), (6, 0, 12, 6)],
    "cross-hatch": [(0, 0, 12, 12), (0, 12, 12, 0)],
    "squares": [(2.5, 2.5, 9.5, 2.5, 9.5, 9.5, 2.5, 9.5, 2.5, 2.5)],
    "diamonds": [(6, 1.5, 9, 6, 6, 10.5, 3, 6, 6, 1.5)],
    "zigzags": [(3, 0, 9, 6, 3, 12)],
    "ticks": [(2.5, 0, 2.5, 5), (8.5, 6, 8.5, 11)],
    CHEQUERS: _STAGGERED,
}
_LARGE_COURSES: list[_Stroke] = [(0, 0.5, 24, 0.5), (0, 12.5, 24, 12.5)]
_LARGE_BRICKS = [*_LARGE_COURSES, (4.5, 0.5, 4.5, 12.5), (16.5, 12.5, 16.5, 24)]
_LARGE_SLANTED_BRICKS = [*_LARGE_COURSES, (10, 0.5, 2, 12.5), (22, 12.5, 14.3, 24)]
_GRAINS = _dots(*((x + 0.5, y + 0.5) for x in (1, 7, 13, 19) for y in (4, 8, 16, 20)))
# On tiles of twice the size, since bricks need two courses to be told from a grid.
_LARGE_STROKES: dict[str, list[_Stroke]] = {
    "large-bricks": _LARGE_BRICKS,
    "dotted-bricks": [*_LARGE_BRICKS, *_GRAINS],
    "oolitic-bricks": [*_LARGE_BRICKS, *(_ring(x, y, 2.6) for x, y in ((11, 6.5), (20, 6.5), (9, 18.5)))],
    "large-slanted-bricks": _LARGE_SLANTED_BRICKS,
    "dotted-slanted-bricks": [*_LARGE_SLANTED_BRICKS, *_GRAINS],
}


def _tile_size(pattern: str) -> int:
    return 2 * TILE if pattern in _LARGE_STROKES else TILE


@cache
def _tile(pattern: str) -> QPainterPath:
    path, strokes = QPainterPath(), _STROKES | _LARGE_STROKES
    for stroke in strokes.get(pattern) or _STROKES.get(pattern.removeprefix("bold-"), []):
        path.moveTo(*stroke[:2])
        for x, y in zip(stroke[2::2], stroke[3::2], strict=True):
            path.lineTo(x, y)
    return path


def ink_on(colour: str) -> QColor:
    """For lines that must show against that colour."""
    is_dark = QColor(colour).lightness() < 85 or qGray(QColor(colour).rgb()) < 103
    return QColor(255, 255, 255, 170) if is_dark else QColor(0, 0, 0, 150)


def _pen(colour: str, pattern: str) -> QPen:
    """It is opaque, as a PDF holds a translucent line as its outline, which makes a CPI twice as large."""
    ink, ground = ink_on(colour), QColor(colour)
    cover = 1.0 if pattern == CHEQUERS else ink.alphaF()
    shade = QColor(
        *(
            round(cover * ink.red() + (1 - cover) * level)
            for level in (ground.red(), ground.green(), ground.blue())
        )
    )
    width = 3 if pattern == CHEQUERS else 2 if pattern.startswith("bold-") else 0.8
    return QPen(shade, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


@lru_cache(maxsize=512)
def facies_brush(colour: str, pattern: str, density: float = 1.0) -> QBrush:
    size = _tile_size(pattern)
    side = round(size * density)
    image = QImage(side, side, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(side / size, side / size)
        painter.strokePath(_tile(pattern), _pen(colour, pattern))
    brush = QBrush(image)
    brush.setTransform(QTransform.fromScale(1 / density, 1 / density))
    return brush


def fill_facies(
    painter: QPainter, boxes: Sequence[QRectF], facies: Facies, shape: QPolygonF | None = None
) -> None:
    """Fill boxes with a facies' colour and pattern: a texture on screen, true lines on paper.

    With a `shape`, that is filled instead, and on paper the boxes say where it needs the pattern.
    """
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    if not on_paper(painter):
        painter.setBrush(facies_brush(facies.colour, facies.pattern, painter.device().devicePixelRatioF()))
        if shape is None:
            painter.drawRects(boxes)
        else:
            painter.drawPolygon(shape)
    else:
        outline, lines, size = QPainterPath(), QPainterPath(), _tile_size(facies.pattern)
        tiles: set[tuple[int, int]] = set()
        for box in boxes:
            outline.addRect(box)
            across = range(int(box.left() // size), int(box.right() // size) + 1)
            tiles.update(
                (x, y) for x in across for y in range(int(box.top() // size), int(box.bottom() // size) + 1)
            )
        if shape is not None:
            outline.clear()
            outline.addPolygon(shape)
        for x, y in tiles:
            lines.addPath(_tile(facies.pattern).translated(x * size, y * size))
        painter.fillPath(outline, QColor(facies.colour))
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.strokePath(lines, _pen(*facies.look))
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
