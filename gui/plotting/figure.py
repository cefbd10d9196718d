"""The pyqtgraph pieces that charts share."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication

from lithoscope.engine.logs.inputs.selections import Lasso
from lithoscope.engine.wells.scheme import Facies
from lithoscope.gui.plotting.patterns import fill_facies, renew_clip
from lithoscope.gui.widgets.theme import Ink, ink, plot_font

_MOST_CORNERS = 48


def _make_symbols() -> list[QPainterPath]:
    """Shapes that differ at eight pixels across, where a pentagon or a hexagon would pass for a circle."""

    def polygon(*tenths: float) -> QPainterPath:
        path = QPainterPath()
        corners = np.reshape(tenths, (-1, 2)) / 10
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        path.closeSubpath()
        return path

    def turned(path: QPainterPath, *angles: float) -> list[QPainterPath]:
        return [QTransform().rotate(angle).map(path) for angle in angles]

    def hollow(name: str) -> QPainterPath:
        path = QTransform.fromScale(1.15, 1.15).map(Symbols[name])
        path.addPath(QTransform.fromScale(0.55, 0.55).map(Symbols[name]))
        path.setFillRule(Qt.FillRule.OddEvenFill)
        return path

    cross = polygon(-2, -6, 2, -6, 2, -2, 6, -2, 6, 2, 2, 2, 2, 6, -2, 6, -2, 2, -6, 2, -6, -2, -2, -2)
    return [
        *(Symbols[name] for name in ("o", "t", "s", "d", "t1")),
        cross,
        QTransform.fromScale(1.3, 1.3).map(Symbols["star"]),
        hollow("o"),
        *turned(cross, 45),
        hollow("s"),
        *turned(polygon(-5, -5, 5, 5, 5, -5, -5, 5), 0, 90),  # bow ties
        *turned(polygon(-6, -2, 6, -2, 6, 2, -6, 2), 0, 90, 45, 135),  # bars
        *(Symbols[name] for name in ("t2", "t3")),
        *turned(hollow("s"), 45),
        *turned(polygon(-5, -5, 5, -5, 5, -1, 2, -1, 2, 5, -2, 5, -2, -1, -5, -1), 0, 180, 90, 270),  # tees
        *turned(polygon(-6, -5, 0, -1, 6, -5, 6, 0, 0, 5, -6, 0), 0, 180, 90, 270),  # chevrons
        *turned(polygon(-5, -5, -1, -5, -1, 1, 5, 1, 5, 5, -5, 5), 0, 180, 90, 270),  # corners
        polygon(-5, -5, -2, -5, -2, 2, 2, 2, 2, -5, 5, -5, 5, 5, -5, 5),  # a cup
    ]


SYMBOLS = _make_symbols()


class LassoBox(pg.ViewBox):
    """The left button draws a lasso or clicks a point. The wheel zooms, and the middle button pans."""

    lassoed = Signal(object)
    """A `Lasso`, in the chart's own terms."""
    clicked = Signal(float, float, bool)
    """Where, and whether Ctrl was down."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self._corners: list[tuple[float, float]] = []
        self._line = pg.PlotCurveItem(pen=pg.mkPen(ink().accent, width=2))
        self._line.setZValue(100)
        self.addItem(self._line, ignoreBounds=True)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.LeftButton or axis is not None:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isStart():
            self._corners = [self.mapToView(event.buttonDownPos()).toTuple()]
        self._corners.append(self.mapToView(event.pos()).toTuple())
        corners = np.array(self._corners + self._corners[:1])
        self._line.setData(*(corners[:0] if event.isFinish() else corners).T)
        if event.isFinish():
            few = corners[:: len(corners) // _MOST_CORNERS + 1].tolist()
            self.lassoed.emit(Lasso("x", "y", tuple((x, y) for x, y in few)))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            adding = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self.clicked.emit(*self.mapToView(event.pos()).toTuple(), adding)


class Points(pg.ScatterPlotItem):
    """Symbols that let clicks through to the chart."""

    def mouseClickEvent(self, event: Any) -> None:
        event.ignore()


def plain_bars(**options: Any) -> pg.BarGraphItem:
    """With no outline."""
    return pg.BarGraphItem(pen=pg.mkPen(None), **options)


class Figure(pg.GraphicsLayoutWidget):
    """One chart or a grid of them, drawn afresh in the present theme."""

    def __init__(self) -> None:
        super().__init__()
        # Qt's index keeps pointers to items whose bounds follow the zoom, and crashes once one is removed.
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.begin()
        self.setMinimumHeight(170)
        self.ci.setContentsMargins(2, 4, 10, 2)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        """Laid out afresh for the box, so that text and symbols keep their size."""
        scene, on_screen = self.scene(), self.ci.geometry()
        source = QRectF(0, 0, box.width(), box.height())
        items = [item for item in scene.items() if hasattr(item, "setExportMode")]
        painters = [item for item in scene.items() if isinstance(item, pg.GraphicsObject | pg.AxisItem)]
        self._lay_out(source)
        try:
            for item in painters:
                item.paint = partial(_paint_with_own_clip, item.paint)
            for item in items:  # or symbols are drawn as pictures made for the screen
                item.setExportMode(True, {"antialias": True, "painter": painter})
            scene.render(painter, box, source)
        finally:
            for item in painters:
                del item.paint
            for item in items:
                item.setExportMode(False)
            self._lay_out(on_screen)

    def _lay_out(self, box: QRectF) -> None:
        self.ci.setGeometry(box)
        for _ in range(2):  # axes find their width from the ticks that the first pass gives them
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            self.scene().prepareForPaint()

    def begin(self, colours: Ink | None = None) -> None:
        self.colours = colours or ink()
        self.clear()
        self.setUpdatesEnabled(True)
        self.setBackground(self.colours.paper)

    def chart(
        self, x: str = "", y: str = "", title: str = "", box: LassoBox | None = None, **place: int
    ) -> pg.PlotItem:
        made = self.addPlot(viewBox=box, enableMenu=False, **place)
        made.setMouseEnabled(bool(box), bool(box))
        if not box:
            made.hideButtons()
        for side, text in ("bottom", x), ("left", y):
            axis = made.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(self.colours.frame)
            axis.setTextPen(self.colours.text)
            axis.setStyle(tickFont=plot_font(), maxTickLevel=1, maxTextLevel=0, tickLength=4)
            axis.setTickDensity(1.5)
            if text:
                axis.setLabel(html.escape(text), color=self.colours.text)
        if title:
            made.setTitle(html.escape(title), color=self.colours.text, size="9pt")
            made.titleLabel.setMinimumWidth(1)
        return made


def _paint_with_own_clip(paint: Callable[..., None], painter: QPainter, *others: object) -> None:
    """In an SVG, what follows a label would otherwise be clipped to that label."""
    renew_clip(painter)
    paint(painter, *others)


def name_axis(chart: pg.PlotItem, side: str, names: Sequence[str]) -> None:
    """Label 0, 1, 2... with names; on the left, from the top down."""
    axis = chart.getAxis(side)
    axis.setTicks([list(enumerate(names))])
    axis.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 2.0)])
    if side == "left":
        metrics = pg.QtGui.QFontMetrics(plot_font())
        axis.setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 14)
        chart.invertY()
        chart.setYRange(-0.6, len(names) - 0.4, padding=0)


def show_logarithms(axis: pg.AxisItem) -> None:
    """For an axis of log10 values: plain numbers at the decades, and between them only if there is room."""

    def find_ticks(low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        low, high = sorted(np.clip([low, high], -30, 30).tolist())
        room = pixels / max(high - low, 1e-9)  # for one decade
        steps = range(1, 10) if room > 700 else (1, 2, 5) if room > 110 else (1,)
        decades = range(int(np.floor(low)), int(np.ceil(high)) + 1, int(25 / max(room, 1)) + 1)
        return [(1.0, [decade + np.log10(step) for decade in decades for step in steps])]

    axis.tickValues = find_ticks
    axis.tickStrings = lambda ticks, *_: [f"{10**tick:.6g}" for tick in ticks]


class PixelItem(pg.GraphicsObject):
    """Paints in pixels, given the transform from data, so that patterns and dots keep their size."""

    def __init__(self, bounds: QRectF, paint: Callable[[QPainter, QTransform], None]) -> None:
        super().__init__()
        self._bounds, self._paint = bounds, paint

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        transform = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        self._paint(painter, transform)


def patterned_boxes(groups: Sequence[tuple[Facies, Sequence[QRectF]]], outline: str) -> PixelItem:
    bounds = QRectF()
    for _, boxes in groups:
        for box in boxes:
            bounds = bounds.united(box)

    def paint(painter: QPainter, transform: QTransform) -> None:
        painter.setPen(pg.mkPen(outline))
        for facies, boxes in groups:
            if placed := [transform.mapRect(box) for box in boxes if not box.isEmpty()]:
                fill_facies(painter, placed, facies)
                painter.drawRects(placed)

    return PixelItem(bounds, paint)
