"""One track as a pyqtgraph view: a ViewBox whose y is the well's depth."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal

from lithoscope.engine.base.arrays import Ints
from lithoscope.gui.plotting.tracks.column import Column, TrackItem
from lithoscope.gui.plotting.tracks.section import Place


class TrackBox(pg.ViewBox):
    """Its x runs from 0 to 1, since each curve of a track has a scale of its own."""

    range_asked = Signal(float, float)
    """Its depth range was set from outside the canvas. These are the ends on the shared axis."""

    def __init__(self) -> None:
        super().__init__(invertY=True, enableMenu=False, enableMouse=False, defaultPadding=0)
        self.disableAutoRange()
        # The items clip to a plain box, which is much faster than Qt's clipping to a shape.
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        # It has no border and never fits its range to its items, so Qt need not call Python for either.
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.childGroup.setFlag(self.GraphicsItemFlag.ItemSendsGeometryChanges, False)
        self.borderRect.hide()
        self.place: Place | None = None
        self.column: Column | None = None
        self.items: list[TrackItem] = []
        self._are_items_stale = False
        self.sigYRangeChanged.connect(self._report_range)

    def show_column(self, place: Place, column: Column, highlight: Ints | None) -> None:
        self.column, self.items = column, place.panel.make_items(column, highlight)
        for item in self.items:
            self.addItem(item, ignoreBounds=True)
        # A pinned column hides those that scroll behind it.
        self.setBackgroundColor(place.view.ink.paper if column.pinned else None)
        self.show()

    def clear_column(self) -> None:
        for item in self.items:
            self.removeItem(item)
        self.place, self.column, self.items = None, None, []
        self.hide()

    def move_to(self, place: Place, box: QRectF) -> None:
        self.place = None  # so that the canvas is not told of its own range
        if box != self.geometry():
            self.setGeometry(box)
        self.setRange(yRange=place.view.ends, padding=0, disableAutoRange=False)
        self.place, self._are_items_stale = place, True

    def prepareForPaint(self) -> None:
        """Curves are thinned once for a frame, however many moves led to it, and not for the cursor."""
        if self.place and self._are_items_stale:
            self._are_items_stale = False
            for item in self.items:
                item.lay_out(self.geometry(), self.place.view)
        super().prepareForPaint()

    def _report_range(self, _: object, ends: tuple[float, float]) -> None:
        if self.place:
            self.range_asked.emit(*map(self.place.panel.to_axis, ends))
