"""Wells on one depth axis, as linked pyqtgraph views that scroll and zoom under headers that stay put."""

from collections.abc import Container, Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QToolTip

from lithoscope.engine.base.arrays import Ints
from lithoscope.gui.plotting.tracks.column import Column, TrackItem, View, text_width, write
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.depth_columns import DepthColumn
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.plotting.tracks.section import (
    Place,
    head_height,
    lay_out,
    least_width,
    paint_heads,
    paint_ties,
)
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.theme import ink, translucent

_SCROLL_STEPS = 100_000
_CLOSEST_M = 0.2  # in view
_WORST_FIT = 4.0  # a log so many times longer or shorter than the view is fitted, if no scale was chosen
_READING_HEIGHT = 15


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


class Canvas(pg.GraphicsView):
    """It alone owns the depth range, and pushes it to each track's ViewBox."""

    range_changed = Signal()
    pointed = Signal(str)
    """What the cursor reads."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.panels: Sequence[Panel] = ()
        self.highlight: Mapping[str, Ints] = {}
        self.top, self.base = 0.0, 1.0
        """The range in view, in metres on the shared axis."""
        self.picked: tuple[str, float] | None = None
        """A well's key, and the measured depth to mark in it."""
        self.pointer: QPointF | None = None
        self.dragged: tuple[float, float] | None = None
        """Two heights between which a drag is under way."""
        # Qt keeps a view's own bars for moving over its scene, so the pane lays these two out beside it.
        self.depth_bar = QScrollBar(Qt.Orientation.Vertical)
        self.sideways_bar = QScrollBar(Qt.Orientation.Horizontal)
        self.places: list[Place] = []
        self._tracks: dict[Column, TrackBox] = {}
        self._spare_tracks: list[TrackBox] = []
        self._look: object = None
        self._metres_per_pixel = 0.0
        self._is_scale_chosen = False
        self._is_fitting = False
        """Whether all depths were asked for and are not yet drawn: scroll bars may still come or go."""
        # Qt's index keeps pointers to items whose bounds follow the zoom, and crashes once one is removed.
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.setInteractive(False)  # the mouse belongs to the tools
        self.setAcceptDrops(False)  # and dropped files to the window
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.depth_bar.valueChanged.connect(self._follow_depth_bar)
        self.sideways_bar.valueChanged.connect(self._follow_sideways_bar)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def show_panels(self, panels: Sequence[Panel]) -> None:
        """The depth scale holds, and so does the place in a well that was already shown."""
        before, old_extent = self.panels, self.extent
        self.panels = panels
        self._clear_tracks()
        self.resetCachedContent()
        self._fit_width()
        span = self._metres_per_pixel * self.body.height()
        top, (first, last) = self.top, self.extent
        if before and panels and before[0].well.key == panels[0].well.key:
            middle = before[0].scale.to_md(before[0].from_axis((self.top + self.base) / 2))
            top += panels[0].on_axis(float(middle)) - (self.top + self.base) / 2
        elif not first - span / 2 < top < last - span / 2:
            top = first
        is_new_axis = bool(before and panels) and before[0].scale.reference != panels[0].scale.reference
        fits_badly = is_new_axis or len(panels) > 1 or not 1 / _WORST_FIT < span / (last - first) < _WORST_FIT
        if not before or (fits_badly and not self._is_scale_chosen and self.extent != old_extent):
            self.show_all()
        else:
            self.scroll_to(top, span)

    def show_highlight(self, highlight: Mapping[str, Ints]) -> None:
        self.highlight = highlight
        self._clear_tracks()
        self.redraw()

    def show_all(self) -> None:
        self.set_range(*self.extent)
        self._is_scale_chosen, self._is_fitting = False, True

    def bring_into_view(self, place: float) -> None:
        """Scroll to a place on the shared axis, if it is out of sight."""
        if not self.top <= place <= self.base:
            self.scroll_to(place - (self.base - self.top) / 2)

    @property
    def extent(self) -> tuple[float, float]:
        ends = [end for panel in self.panels for end in panel.extent] or [0.0]
        return min(ends), max(max(ends), min(ends) + _CLOSEST_M)

    @property
    def body(self) -> QRectF:
        top = head_height(self.panels)
        return QRectF(0, top, self.viewport().width() - 1, max(self.viewport().height() - top - 1, 1))

    @property
    def tracks(self) -> list[TrackBox]:
        """The ViewBox of each column that is in sight, from the back to the front."""
        return list(self._tracks.values())

    def set_range(self, top: float, base: float) -> None:
        span = max(base - top, _CLOSEST_M)
        self._metres_per_pixel = span / self.body.height()
        self._is_scale_chosen, self._is_fitting = True, False
        self.scroll_to(top, span)

    def scroll_to(self, top: float, span: float | None = None) -> None:
        """A range longer than the logs starts at their top, so that any true scale can be had."""
        first, last = self.extent
        span = span or self.base - self.top
        self.top = max(min(top, last - span), first)
        self.base = self.top + span
        page = round(_SCROLL_STEPS * min(span / (last - first), 1.0))
        with QSignalBlocker(bar := self.depth_bar):
            bar.setRange(0, _SCROLL_STEPS - page)
            bar.setPageStep(max(page, 1))
            bar.setSingleStep(max(page // 12, 1))
            bar.setValue(round(_SCROLL_STEPS * (self.top - first) / (last - first)))
        self.redraw()
        self.range_changed.emit()

    def zoom(self, factor: float, about: float = 0.5) -> None:
        """Closer by `factor`, holding still the point that share of the way down."""
        span, (first, last) = self.base - self.top, self.extent
        wanted = min(max(span / factor, _CLOSEST_M), max(last - first, span))
        top = self.top + about * (span - wanted)
        self.set_range(top, top + wanted)

    def boxes(self, place: Place) -> list[tuple[Column, QRectF]]:
        """Where a well's columns are on screen, from the back to the front."""
        return place.panel.boxes(place.box, self.body if len(self.panels) == 1 else None)

    def under(self, point: QPointF) -> Place | None:
        return next(
            (place for place in self.places if place.box.left() <= point.x() <= place.box.right()), None
        )

    def point_at(self, point: QPointF | None) -> None:
        self._update_cursor()
        self.pointer = point if point and self.body.contains(point) else None
        text = ""
        if self.pointer and (place := self.under(self.pointer)):
            depth, panel = place.view.depth_of(self.pointer.y()), place.panel
            items = [] if panel.scale.reference == "MD" else [("MD", f"{depth:.1f} {panel.well.depth_unit}")]
            for column, found in zip(panel.columns, panel.readout(depth), strict=True):
                if not _reads_in_place(column):
                    items += found
            text = "    ".join(f"{name}: {value}" for name, value in items)
        self.pointed.emit(text)
        self._update_cursor()

    def redraw(self) -> None:
        """Push the present range to the ViewBox of each column in sight."""
        self.scene().update()  # as a whole, or each item that changes asks for another frame
        self.viewport().update()
        if self._look != (look := (self.devicePixelRatioF(), ink())):
            self._look = look
            self._clear_tracks()
            self.resetCachedContent()
        body = self.body
        scrolled = body.translated(-self.sideways_bar.value(), 0)
        self.places = lay_out(self.panels, scrolled, (self.top, self.base), *look)
        in_sight = {
            column: (place, box)
            for place in self.places
            if place.box.intersects(body)
            for column, box in self.boxes(place)
            if box.intersects(body)
        }
        self._clear_tracks(keep=in_sight)
        kept, self._tracks = self._tracks, {}
        for column, (place, box) in in_sight.items():
            track = self._tracks[column] = kept.get(column) or self._make_track(place, column)
            track.setZValue(len(self._tracks))
            track.move_to(place, box)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._is_fitting = False
        if self._look != (self.devicePixelRatioF(), ink()):
            self.redraw()
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        """The headers, which Qt keeps from frame to frame."""
        painter.fillRect(exposed, QColor(ink().paper))
        paint_heads(painter, self.places, self.body, ink())

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if len(self.panels) > 1:
            paint_ties(painter, self.places, self.body, ink())
        self._paint_cursor(painter)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is None:  # pyqtgraph's own call, while the view is being made
            return
        self.resetCachedContent()
        self._fit_width()
        if self._is_fitting:
            self.show_all()
        else:
            self.scroll_to(self.top, self._metres_per_pixel * self.body.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, (event.position().y() - self.body.top()) / self.body.height())
        elif abs(event.angleDelta().x()) > abs(event.angleDelta().y()):
            self.sideways_bar.event(event)
        else:
            self.scroll_to(self.top - notches * (self.base - self.top) / 8)
        self.point_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Left:
            self.sideways_bar.triggerAction(QScrollBar.SliderAction.SliderSingleStepSub)
        elif event.key() == Qt.Key.Key_Right:
            self.sideways_bar.triggerAction(QScrollBar.SliderAction.SliderSingleStepAdd)
        else:
            self.depth_bar.event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.point_at(None)
        elif isinstance(event, QHelpEvent) and event.y() < self.body.top():
            place = self.under(QPointF(event.pos()))
            boxes = self.boxes(place) if place else []
            helps = [column.help for column, box in boxes if box.left() <= event.x() <= box.right()]
            QToolTip.showText(event.globalPos(), tip(helps[-1] if helps else ""), self)
            return True
        return super().viewportEvent(event)

    def _make_track(self, place: Place, column: Column) -> TrackBox:
        """ViewBoxes are slow to make, so those that went out of sight serve again."""
        if self._spare_tracks:
            track = self._spare_tracks.pop()
        else:
            track = TrackBox()
            track.range_asked.connect(self.set_range)
            self.addItem(track)
        track.show_column(place, column, self.highlight.get(place.panel.well.key))
        return track

    def _clear_tracks(self, keep: Container[Column] = ()) -> None:
        for column in [column for column in self._tracks if column not in keep]:
            track = self._tracks.pop(column)
            track.clear_column()
            self._spare_tracks.append(track)

    def _follow_sideways_bar(self) -> None:
        self.resetCachedContent()
        self.redraw()

    def _fit_width(self) -> None:
        bar = self.sideways_bar
        bar.setRange(0, max(round(least_width(self.panels) - self.body.width()), 0))
        bar.setPageStep(self.viewport().width())
        bar.setSingleStep(30)
        bar.setVisible(bar.maximum() > 0)

    def _follow_depth_bar(self, value: int) -> None:
        first, last = self.extent
        self.scroll_to(first + (last - first) * value / _SCROLL_STEPS)

    def _update_cursor(self) -> None:
        """Repaint only the strip that the cursor's line and readings can reach."""
        if self.pointer:
            readings = [len(column.traces) for column in self._tracks if isinstance(column, CurveTrack)]
            reach = _READING_HEIGHT * (max(readings, default=1) + 1) + 3
            self.viewport().update(QRect(0, round(self.pointer.y()) - reach, self.width(), 2 * reach))

    def _paint_cursor(self, painter: QPainter) -> None:
        colours, body = ink(), self.body
        for panel, box, view in self.places if self.picked else ():
            if self.picked and panel.well.key == self.picked[0] and view.top <= self.picked[1] <= view.base:
                painter.setPen(QPen(QColor(colours.warning), 1, Qt.PenStyle.DashLine))
                y = float(view.y_of(self.picked[1]))
                painter.drawLine(QLineF(box.left(), y, box.right(), y))
        if self.dragged:
            band = QRectF(0, min(self.dragged), body.width(), abs(self.dragged[1] - self.dragged[0]))
            painter.fillRect(band.intersected(body), translucent(colours.accent, 70))
        if not self.pointer:
            return
        y = self.pointer.y()
        painter.setPen(QColor(colours.accent))
        painter.drawLine(QLineF(0, y, body.right(), y))
        for track in self.tracks:
            if track.place and track.column and _reads_in_place(track.column):
                depth = track.place.view.depth_of(y)
                items = track.column.readout(depth, int(track.place.panel.sampling.at(depth)))
                height = _READING_HEIGHT * len(items)
                above = y - height - 2 if y - height > body.top() else y + 3
                for number, (_, value) in enumerate(items):
                    chip = QRectF(0, above + _READING_HEIGHT * number, text_width(value) + 6, _READING_HEIGHT)
                    chip.moveRight(track.geometry().right() - 1)
                    if isinstance(track.column, DepthColumn):
                        _cover_depth_labels(painter, track.geometry(), track.place.view, chip)
                    painter.fillRect(chip, QColor(colours.accent))
                    write(painter, chip, value, colours.paper)


def _cover_depth_labels(painter: QPainter, box: QRectF, view: View, chip: QRectF) -> None:
    """A label that the cursor's own would half hide is hidden whole."""
    for y in view.tick_heights[0]:
        label = QRectF(box.left() + 5, y - 6, box.width() - 9, 12).intersected(box)
        if label.intersects(chip):
            painter.fillRect(label, QColor(view.ink.paper))


def _reads_in_place(column: Column) -> bool:
    """Whether the cursor's reading is a number, short enough to stand in the column itself."""
    return isinstance(column, CurveTrack | DepthColumn)
