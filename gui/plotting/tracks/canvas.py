"""Wells on one depth axis, which scrolls and zooms under headers that stay put."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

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
from lithoscope.engine.base.names import name_key
from lithoscope.gui.plotting.tracks.column import Column, View, text_width, write
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.depth_columns import DepthColumn
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.theme import ink, translucent

_TITLE, _GAP, _STEPS = 22, 44, 100_000
_CLOSEST = 0.5  # metres in view


class Canvas(QAbstractScrollArea):
    range_changed = Signal()
    pointed = Signal(str)
    """What the cursor reads."""

    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()
        self.highlight: Mapping[str, Ints] = {}
        self.top, self.base = 0.0, 1.0
        """The range in view, in metres on the shared axis."""
        self.pointer: QPointF | None = None
        self.dragged: tuple[float, float] | None = None
        """Two heights between which a drag is under way."""
        self._drawn: QPixmap | None = None
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    def show_panels(self, panels: Sequence[Panel], keep_range: bool) -> None:
        self.panels = panels
        self._fit_width()
        self.set_range(*((self.top, self.base) if keep_range else self.extent))

    def show_highlight(self, highlight: Mapping[str, Ints]) -> None:
        self.highlight = highlight
        self.redraw()

    @property
    def extent(self) -> tuple[float, float]:
        ends = [end for panel in self.panels for end in panel.extent] or [0.0]
        return min(ends), max(max(ends), min(ends) + _CLOSEST)

    @property
    def body(self) -> QRectF:
        top = _TITLE + max((panel.header_height for panel in self.panels), default=0)
        return QRectF(0, top, self.viewport().width() - 1, max(self.viewport().height() - top - 1, 1))

    def set_range(self, top: float, base: float) -> None:
        """A range longer than the logs starts at their top, so that any true scale can be had."""
        first, last = self.extent
        span = max(base - top, _CLOSEST)
        self.top = max(min(top, last - span), first)
        self.base = self.top + span
        page = round(_STEPS * min(span / (last - first), 1.0))
        with QSignalBlocker(bar := self.verticalScrollBar()):
            bar.setRange(0, _STEPS - page)
            bar.setPageStep(max(page, 1))
            bar.setSingleStep(max(page // 12, 1))
            bar.setValue(round(_STEPS * (self.top - first) / (last - first)))
        self.redraw()
        self.range_changed.emit()

    def zoom(self, factor: float, about: float = 0.5) -> None:
        """Closer by `factor`, holding still the point that share of the way down."""
        span, (first, last) = self.base - self.top, self.extent
        wanted = min(max(span / factor, _CLOSEST), max(last - first, span))
        top = self.top + about * (span - wanted)
        self.set_range(top, top + wanted)

    def places(self) -> list[tuple[Panel, QRectF, View]]:
        body, found = self.body, []
        x = -float(self.horizontalScrollBar().value())
        spare = max(body.width() - self._least_width(), 0) / max(len(self.panels), 1)
        for panel in self.panels:
            box = QRectF(
                round(x),
                body.top(),
                round(panel.width + (spare if len(self.panels) == 1 else min(spare, 90))),
                body.height(),
            )
            found.append((panel, box, panel.view(self.top, self.base, body, self.devicePixelRatioF(), ink())))
            x += box.width() + _GAP
        return found

    def under(self, point: QPointF) -> tuple[Panel, QRectF, View] | None:
        return next(
            (place for place in self.places() if place[1].left() <= point.x() <= place[1].right()), None
        )

    def point_at(self, point: QPointF | None) -> None:
        self.pointer = point if point and self.body.contains(point) else None
        text = ""
        if self.pointer and (place := self.under(self.pointer)):
            columns = zip(
                place[0].columns, place[0].readout(place[2].depth_of(self.pointer.y())), strict=True
            )
            worded = (item for column, items in columns if not _in_track(column) for item in items)
            text = "    ".join(f"{name}: {value}" for name, value in worded)
        self.pointed.emit(text)
        self.viewport().update()

    def redraw(self) -> None:
        self._drawn = None
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        density = self.devicePixelRatioF()
        if self._drawn is None or self._drawn.devicePixelRatioF() != density:
            self._drawn = QPixmap(self.viewport().size() * density)
            self._drawn.setDevicePixelRatio(density)
            self._drawn.fill(QColor(ink().paper))
            with QPainter(self._drawn) as painter:
                self._paint_wells(painter)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._drawn)
            self._paint_cursor(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_width()
        self.set_range(self.top, self.base)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, (event.position().y() - self.body.top()) / self.body.height())
        elif abs(event.angleDelta().x()) > abs(event.angleDelta().y()):
            super().wheelEvent(event)
        else:
            down = -notches * (self.base - self.top) / 8
            self.set_range(self.top + down, self.base + down)
        self.point_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.verticalScrollBar().setValue(0 if event.key() == Qt.Key.Key_Home else _STEPS)
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.point_at(None)
        elif (
            isinstance(event, QHelpEvent)
            and event.y() < self.body.top()
            and (place := self.under(QPointF(event.pos())))
        ):
            helps = (column.help for column, box in place[0].boxes(place[1]) if box.right() >= event.x())
            QToolTip.showText(event.globalPos(), tip(next(helps, "")), self)
            return True
        return super().viewportEvent(event)

    def _least_width(self) -> float:
        return sum(round(panel.width) + _GAP for panel in self.panels) - _GAP

    def _fit_width(self) -> None:
        bar = self.horizontalScrollBar()
        bar.setRange(0, max(round(self._least_width() - self.body.width()), 0))
        bar.setPageStep(self.viewport().width())
        bar.setSingleStep(30)

    def _scrolled(self, value: int) -> None:
        first, last = self.extent
        top = first + (last - first) * value / _STEPS
        self.set_range(top, top + self.base - self.top)

    def _paint_wells(self, painter: QPainter) -> None:
        places, colours = self.places(), ink()
        for panel, box, view in places:
            if box.intersects(self.body):
                panel.paint(painter, box, view, self.highlight.get(panel.well.key))
                panel.paint_header(
                    painter, QRectF(box.left(), _TITLE, box.width(), box.top() - _TITLE), colours
                )
                seen = box.intersected(self.body)
                write(
                    painter,
                    QRectF(seen.left(), 0, seen.width(), _TITLE),
                    panel.well.name,
                    colours.text,
                    13,
                    True,
                )
        painter.setClipRect(self.body)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(translucent(colours.text, 190), 1))
        for (left, left_box, left_view), (right, right_box, right_view) in pairwise(places):
            ends = {
                name_key(top.name): float(right_view.y_of(top.depth)) for top in reversed(right.well.tops)
            }
            for top in left.well.tops:
                if (end := ends.pop(name_key(top.name), None)) is not None:
                    painter.drawLine(
                        QLineF(left_box.right(), float(left_view.y_of(top.depth)), right_box.left(), end)
                    )

    def _paint_cursor(self, painter: QPainter) -> None:
        colours, body = ink(), self.body
        if self.dragged:
            band = QRectF(0, min(self.dragged), body.width(), abs(self.dragged[1] - self.dragged[0]))
            painter.fillRect(band.intersected(body), translucent(colours.accent, 70))
        if not self.pointer:
            return
        y = self.pointer.y()
        painter.setPen(QColor(colours.accent))
        painter.drawLine(QLineF(0, y, body.right(), y))
        for panel, box, view in self.places():
            if not box.intersects(body):
                continue
            for (column, part), items in zip(panel.boxes(box), panel.readout(view.depth_of(y)), strict=True):
                if _in_track(column):
                    above = y - 15 * len(items) - 2 if y - 15 * len(items) > body.top() else y + 3
                    for number, (_, value) in enumerate(items):
                        width = text_width(value) + 6
                        chip = QRectF(part.right() - width - 1, above + 15 * number, width, 15)
                        painter.fillRect(chip, QColor(colours.accent))
                        write(painter, chip, value, colours.paper)


def _in_track(column: Column) -> bool:
    """Whether the cursor's reading is a number, short enough to stand in the column itself."""
    return isinstance(column, CurveTrack | DepthColumn)
