"""The items of a curve track: a pyqtgraph curve for each trace, and the shading between curves."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.gui.plotting.patterns import on_paper
from lithoscope.gui.plotting.tracks.column import TrackItem, View
from lithoscope.gui.plotting.tracks.traces import LogTrace
from lithoscope.gui.widgets.theme import Ink


class TraceCurve(TrackItem, pg.PlotCurveItem):
    """The part of a trace that is in view, thinned here since pyqtgraph thins along x and loses spikes."""

    def __init__(self, log: LogTrace, ink: Ink | None = None) -> None:
        """`ink` is for a line whose colour must not follow the theme."""
        super().__init__(connect="finite", name=log.name, pen=None)
        self.log, self._ink = log, ink

    def lay_out(self, box: QRectF, view: View) -> None:
        super().lay_out(box, view)
        depth, values, self._is_thinned = view.line_of(self.log.series)
        across, down = self.log.trace.share_of(values), view.scale.from_md(depth)
        self.setData(across, down, antialias=not self._is_thinned, pen=self._make_pen(0, view.density))
        self._wraps = self.log.trace.wrap and not self._is_thinned and bool((across > 1).any())
        lone = _find_lone_samples(across, self._is_thinned)
        self._lone_samples = [QPointF(across[point], down[point]) for point in lone]

    def paint(self, painter: QPainter, *_: object) -> None:
        from_view_box = painter.worldTransform()
        painter.resetTransform()
        self._draw_line(painter, from_view_box)

    def draw(self, painter: QPainter) -> None:
        self._draw_line(painter, self.view.to_pixels(self.box))

    def _draw_line(self, painter: QPainter, to_pixels: QTransform) -> None:
        self.clip(painter)
        page, is_on_paper = painter.worldTransform(), on_paper(painter)
        for shift in self._find_shifts(is_on_paper):
            placed = to_pixels * QTransform.fromTranslate(shift, max(shift, 0))
            if is_on_paper:
                # Left in depths, the line's width would be stretched, and SVG would round it to centimetres.
                painter.setPen(self._make_pen(0.9, 1))
                painter.strokePath(placed.map(self.getPath()), painter.pen())
            else:
                painter.setWorldTransform(placed * page)
                pg.PlotCurveItem.paint(self, painter, None, None)
                painter.setWorldTransform(page)
            for sample in self._lone_samples:
                painter.drawEllipse(placed.map(sample), 0.8, 0.8)

    def _find_shifts(self, is_on_paper: bool) -> list[float]:
        """How many pixels to the right each drawing of the line lies."""
        density = self.view.density
        # Wide pens are many times slower than hairlines, so on screen weight comes from drawing alongside.
        passes = 1 if self._is_thinned or is_on_paper else round(density) + 1
        shifts = [(n - (passes - 1) / 2) * 0.6 / density for n in range(passes)]
        if self._wraps:
            shifts += [shift - self.box.width() for shift in shifts]
        return shifts

    def _make_pen(self, width: float, dash_scale: float) -> QPen:
        pen = QPen((self._ink or self.view.ink).curve(self.log.trace.colour), width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if self.log.trace.dashed and not self._is_thinned:
            pen.setDashPattern([4 * dash_scale, 2 * dash_scale])
        return pen


def _find_lone_samples(values: Floats, is_thinned: bool) -> Ints:
    """Those between two gaps, through which no line runs."""
    if is_thinned:  # each row has two points, and a line between them unless they are equal
        lone = 2 * _find_lone_samples(values[::2], False)
        return lone[values[lone] == values[lone + 1]]
    is_missing = np.concatenate([[True], np.isnan(values), [True]])
    return np.flatnonzero(is_missing[:-2] & ~is_missing[1:-1] & is_missing[2:])


class Shade(NamedTuple):
    """Colour for the rows where `right` lies to the right of `left`. Each is an x for every row in view."""

    left: Floats | float
    right: Floats | float
    colour: QColor


class Shading(TrackItem, QGraphicsItem):
    """A track's fills, as polygons. pyqtgraph's own fill is slow, and is lost around gaps."""

    def __init__(self, find_shades: Callable[[QRectF, View], Iterable[Shade]]) -> None:
        super().__init__()
        self._find_shades = find_shades

    def lay_out(self, box: QRectF, view: View) -> None:
        super().lay_out(box, view)
        self._polygons = [(_outline(shade, view), shade.colour) for shade in self._find_shades(box, view)]

    def draw(self, painter: QPainter) -> None:
        self.clip(painter)
        painter.setPen(Qt.PenStyle.NoPen)
        for polygon, colour in self._polygons:
            painter.setBrush(colour)
            painter.drawPolygon(polygon)


def _outline(shade: Shade, view: View) -> QPolygonF:
    left, right, y = np.broadcast_arrays(shade.left, shade.right, view.row_heights)
    wide = right > left
    if not wide.any():
        return QPolygonF()
    # Rows with nothing to shade are pinched to no width, so one polygon serves and gaps stay empty.
    pinch = np.nan_to_num(np.fmin(left, right), nan=left[wide][0])
    left, right = np.where(wide, left, pinch), np.where(wide, right, pinch)
    down, up = _find_corners(left), _find_corners(right)[::-1]
    polygon = pg.functions.create_qpolygonf(len(down) + len(up))
    points = pg.functions.ndarray_from_qpolygonf(polygon)
    points[:, 0], points[:, 1] = np.append(left[down], right[up]), np.append(y[down], y[up])
    return polygon


def _find_corners(x: Floats) -> Ints:
    """The rows at which an edge bends. The others would only swell a PDF's pages, which are slow to pack."""
    is_corner = np.ones(len(x), bool)
    is_corner[1:-1] = np.abs(np.diff(x, 2)) > 1e-6
    return np.flatnonzero(is_corner)
