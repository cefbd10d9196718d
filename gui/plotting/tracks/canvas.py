"""Wells on one depth axis, as linked pyqtgraph views that scroll and zoom under headers that stay put."""

from collections.abc import Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from lithoscope.engine.base.arrays import Ints
from lithoscope.gui.plotting.tracks.column import Column, View, text_width, write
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
from lithoscope.gui.plotting.tracks.track_box import TrackBox
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.theme import ink, translucent

_SCROLL_STEPS = 100_000
_CLOSEST_M = 0.2  # in view
_WORST_FIT = 4.0  # a log so many times longer or shorter than the view is fitted, if no scale was chosen


class Canvas(QAbstractScrollArea):
    """It alone owns the depth range, and pushes it to each track's ViewBox."""

    range_changed = Signal()
    pointed = Signal(str)
    """What the cursor reads."""

    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()
        self.highlight: Mapping[str, Ints] = {}
        self.top, self.base = 0.0, 1.0
        """The range in view, in metres on the shared axis."""
        self.picked: tuple[str, float] | None = None
        """A well's key, and the measured depth to mark in it."""
        self.pointer: QPointF | None = None
        self.dragged: tuple[float, float] | None = None
        """Two heights between which a drag is under way."""
        self.scene = pg.GraphicsScene(parent=self)
        self.scene.setItemIndexMethod(self.scene.ItemIndexMethod.NoIndex)
        self._tracks: list[TrackBox] = []
        self._frame, self._is_frame_stale = QPixmap(), True
        self._look_of_headers: object = None
        self._metres_per_pixel = 0.0
        self._is_scale_chosen = False
        self._is_fitting = False
        """Whether all depths were asked for and are not yet drawn: scroll bars may still come or go."""
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().valueChanged.connect(self._follow_scroll_bar)

    def show_panels(self, panels: Sequence[Panel]) -> None:
        """The depth scale holds, and so does the place in a well that was already shown."""
        before, old_extent = self.panels, self.extent
        self.panels, self._look_of_headers = panels, None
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
        """The ViewBox of each column that is in sight."""
        return [track for track in self._tracks if track.column]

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
        with QSignalBlocker(bar := self.verticalScrollBar()):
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

    def places(self) -> list[Place]:
        body = self.body.translated(-self.horizontalScrollBar().value(), 0)
        return lay_out(self.panels, body, (self.top, self.base), self.devicePixelRatioF(), ink())

    def boxes(self, place: Place) -> list[tuple[Column, QRectF]]:
        """Where a well's columns are on screen, from the back to the front."""
        return place.panel.boxes(place.box, self.body if len(self.panels) == 1 else None)

    def under(self, point: QPointF) -> Place | None:
        return next(
            (place for place in self.places() if place.box.left() <= point.x() <= place.box.right()), None
        )

    def point_at(self, point: QPointF | None) -> None:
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
        self.viewport().update()

    def redraw(self) -> None:
        self._place_tracks()
        self._is_frame_stale = True
        self.viewport().update()

    def _place_tracks(self) -> None:
        """Give each column in sight a ViewBox with the present range. Being slow to make, they are reused."""
        body, count = self.body, 0
        for place in self.places():
            for column, box in self.boxes(place) if place.box.intersects(body) else ():
                if box.intersects(body):
                    if count == len(self._tracks):
                        self._add_track()
                    self._tracks[count].show_column(
                        place, column, box, self.highlight.get(place.panel.well.key)
                    )
                    count += 1
        for unused in self._tracks[count:]:
            unused.clear_column()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The scene is drawn once a change, so that the cursor redraws alone."""
        self._is_fitting = False
        look = self.viewport().size(), self.devicePixelRatioF(), ink(), self.horizontalScrollBar().value()
        if look != self._look_of_headers:
            self._look_of_headers = look
            self._is_frame_stale = True
            self._place_tracks()
            self._paint_headers()
        if self._is_frame_stale:
            self._is_frame_stale = False
            self._paint_tracks()
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._frame)
            self._paint_cursor(painter)

    def _paint_headers(self) -> None:
        self._frame = QPixmap(self.viewport().size() * self.devicePixelRatioF())
        self._frame.setDevicePixelRatio(self.devicePixelRatioF())
        self._frame.fill(QColor(ink().paper))
        with QPainter(self._frame) as painter:
            paint_heads(painter, self.places(), self.body, ink())

    def _paint_tracks(self) -> None:
        below_headers = self.body.adjusted(0, 0, 1, 1)
        with QPainter(self._frame) as painter:
            painter.fillRect(below_headers, QColor(ink().paper))
            self.scene.render(painter, below_headers, below_headers)
            if len(self.panels) > 1:
                paint_ties(painter, self.places(), self.body, ink())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_width()
        if self._is_fitting:
            self.show_all()
        else:
            self.scroll_to(self.top, self._metres_per_pixel * self.body.height())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if dx:
            self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, (event.position().y() - self.body.top()) / self.body.height())
        elif abs(event.angleDelta().x()) > abs(event.angleDelta().y()):
            super().wheelEvent(event)
        else:
            self.scroll_to(self.top - notches * (self.base - self.top) / 8)
        self.point_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.verticalScrollBar().setValue(0 if event.key() == Qt.Key.Key_Home else _SCROLL_STEPS)
        else:
            super().keyPressEvent(event)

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

    def _add_track(self) -> None:
        track = TrackBox()
        track.setZValue(len(self._tracks))
        track.range_asked.connect(self.set_range)
        self.scene.addItem(track)
        self._tracks.append(track)

    def _fit_width(self) -> None:
        bar = self.horizontalScrollBar()
        bar.setRange(0, max(round(least_width(self.panels) - self.body.width()), 0))
        bar.setPageStep(self.viewport().width())
        bar.setSingleStep(30)

    def _follow_scroll_bar(self, value: int) -> None:
        first, last = self.extent
        self.scroll_to(first + (last - first) * value / _SCROLL_STEPS)

    def _paint_cursor(self, painter: QPainter) -> None:
        colours, body = ink(), self.body
        for panel, box, view in self.places() if self.picked else ():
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
                above = y - 15 * len(items) - 2 if y - 15 * len(items) > body.top() else y + 3
                for number, (_, value) in enumerate(items):
                    width = text_width(value) + 6
                    chip = QRectF(track.geometry().right() - width - 1, above + 15 * number, width, 15)
                    if isinstance(track.column, DepthColumn):
                        _cover_depth_labels(painter, track.geometry(), track.place.view, chip)
                    painter.fillRect(chip, QColor(colours.accent))
                    write(painter, chip, value, colours.paper)


def _cover_depth_labels(painter: QPainter, box: QRectF, view: View, chip: QRectF) -> None:
    """A label that the cursor's own would half hide is hidden whole."""
    for y in view.y_of_plotted(view.ticks[0]).tolist():
        label = QRectF(box.left() + 5, y - 6, box.width() - 9, 12).intersected(box)
        if label.intersects(chip):
            painter.fillRect(label, QColor(view.ink.paper))


def _reads_in_place(column: Column) -> bool:
    """Whether the cursor's reading is a number, short enough to stand in the column itself."""
    return isinstance(column, CurveTrack | DepthColumn)
