"""One track as a pyqtgraph view: a ViewBox whose y is the well's depth."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from lithoscope.engine.base.arrays import Ints
from lithoscope.gui.plotting.tracks.column import Column
from lithoscope.gui.plotting.tracks.section import Place


class TrackBox(pg.ViewBox):
    """Its x runs from 0 to 1, since each curve of a track has a scale of its own."""

    range_asked = Signal(float, float)
    """Its depth range was set from outside the canvas. These are the ends on the shared axis."""

    def __init__(self) -> None:
        super().__init__(invertY=True, enableMenu=False, enableMouse=False, defaultPadding=0)
        self.disableAutoRange()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        # The painters clip to a plain box, which is much faster than Qt's clipping to a shape.
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.place: Place | None = None
        self.column: Column | None = None
        self.highlight: Ints | None = None
        self.addItem(_ColumnItem(self), ignoreBounds=True)
        self.sigYRangeChanged.connect(self._report_range)

    def show_column(self, place: Place, column: Column, box: QRectF, highlight: Ints | None) -> None:
        self.place, self.column, self.highlight = None, column, highlight
        if box != self.geometry():
            self.setGeometry(box)
        self.setRange(yRange=place.view.ends, padding=0, disableAutoRange=False)
        self.place = place
        self.show()

    def clear_column(self) -> None:
        self.place = self.column = self.highlight = None
        self.hide()

    def _report_range(self, _: object, ends: tuple[float, float]) -> None:
        if self.place:
            self.range_asked.emit(*map(self.place.panel.to_axis, ends))


class _ColumnItem(pg.GraphicsObject):
    """Draws with the painters that paper uses. pyqtgraph's own curves thin along x only, and lose spikes."""

    def __init__(self, track: TrackBox) -> None:
        super().__init__()
        self._track = track

    def boundingRect(self) -> QRectF:
        return QRectF(self._track.viewRect())

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        track = self._track
        if track.place and track.column:
            painter.resetTransform()  # to the scene's pixels, in which lines and patterns are sized
            panel, _box, view = track.place
            panel.paint_column(painter, track.column, track.geometry(), view, track.highlight)
