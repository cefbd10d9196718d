"""Cored and uncored wells on a map, or coloured by a figure of the pay summary."""

import html
import math
from collections.abc import Iterator, Sequence
from itertools import compress, product
from operator import attrgetter

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QTransform

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.summaries.zone_pay import FIGURES, ZonePay
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.figure import Figure, LassoBox, PixelItem, Points
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.pay import FINAL_FACIES_CHOICE, begin_summing, sum_field
from lithoscope.gui.views.charts.source import SourcePane, facies_options
from lithoscope.gui.widgets.forms import Flow, count_text
from lithoscope.gui.widgets.theme import HIGHLIGHT, Ink, plot_font

_THICKNESSES = ("Net", "Net low", "Net high", "Net reservoir", "Net pay", "HCPT", "Gross", "Phi-h", "K-h")
_MAPPED = (*_THICKNESSES, "Net to gross", "Mean porosity", "Mean Sw")
_MOST_NAMES = 60
_SHADES = 32
_REACH = 12  # pixels
_SYMBOL = 9.0  # pixels from a point to the edge of its symbol
_DISTANCES = (_SYMBOL + 1, 24.0, 42.0, 64.0)
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


class WellMap(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.measure = self.choice({}, "What colours the wells")
        self.zone = self.choice({}, "The zone to sum over")
        self.figure = Figure()
        self.body.add(Flow(self.measure, self.facies, self.zone), self.figure, self.caption, main=self.figure)
        self.wells: list[Well] = []
        workspace.selected.connect(self._ring_selection)

    def refresh(self) -> str | None:
        located = [well for well in self.workspace.wells if well.location]
        if not located:
            return "No well has a location. Their headers give none, so use File > Import > Locations."
        geographic = 2 * sum(bool(w.location and w.location.geographic) for w in located) >= len(located)
        wells = [well for well in located if well.location and well.location.geographic == geographic]
        source, options = self.source("predicted", titles=FINAL_FACIES_CHOICE), {"core": "Cored and uncored"}
        if facies_options(self.workspace):
            options |= {name: name for name in _MAPPED}
            options |= {str(i): f"% {facies.name}" for i, facies in enumerate(source.scheme.facies)}
        self.measure.offer(options)
        self.zone.offer([WHOLE_WELL, *zone_names(source.wells)])
        measure, zone = self.measure.value, self.zone.value
        for widget in self.facies, self.zone:
            widget.setVisible(measure != "core")

        begin = begin_summing(self.workspace, source, self.facies.value)

        def measure_wells() -> Floats:
            zones = [] if measure == "core" else sum_field(begin()).zones
            in_zone = (each for each in zones if zone_key(each.zone) == zone_key(zone))
            found = {each.well_key: _figure_of(each, measure, wells[0].metres) for each in in_zone}
            return np.array([found.get(well.key, np.nan) for well in wells])

        def draw(values: Floats) -> None:
            self.workspace.jobs.in_turns(self, self._draw(wells, values, geographic))

        self.work_then_draw(measure_wells, draw)
        return None

    def clear(self) -> None:
        self.wells = []
        self.figure.begin()

    def _draw(self, wells: list[Well], values: Floats, geographic: bool) -> Iterator[None]:
        self.wells, self.places = wells, np.array([well.location[:2] for well in wells if well.location])
        chart, colours = self._make_chart(geographic), self.figure.colours
        size = 11 if len(wells) <= _MOST_NAMES else 6
        self._rings = Points(size=size + 11, brush=None, pen=pg.mkPen(HIGHLIGHT, width=2))
        self._rings.setZValue(1)
        chart.addItem(self._rings, ignoreBounds=True)
        yield
        cored = np.array([bool(well.core.descriptions) for well in wells])
        brushes = self._colour_wells(cored, values)
        for chosen, symbol, width in (~cored, "o", size), (cored, "t1", 16):
            fills = list(compress(brushes, chosen))
            chart.addItem(
                Points(pos=self.places[chosen], symbol=symbol, size=width, brush=fills, pen=colours.muted)
            )
        if len(wells) <= _MOST_NAMES:
            texts = [_label_well(well, value) for well, value in zip(wells, values, strict=True)]
            chart.addItem(point_labels(self.places, texts, colours), ignoreBounds=True)
        self.box.autoRange(padding=0.18)
        caption = "Triangles are cored wells. Click a well or draw around several to select."
        if unplaced := len(self.workspace.wells) - len(wells):
            caption += f" Not shown: {count_text(unplaced, 'well')} with no location,"
            caption += " or another kind of coordinates."
        self.caption.setText(caption)
        self._ring_selection()

    def _make_chart(self, geographic: bool) -> pg.PlotItem:
        self.figure.begin()
        self.box = LassoBox()
        self.box.lassoed.connect(lambda lasso: self._select(lasso.contains(*self.places.T), False))
        self.box.clicked.connect(self._select_nearest)
        chart = self.figure.chart(*(("Longitude", "Latitude") if geographic else ("X", "Y")), box=self.box)
        chart.setAspectLocked(True, np.cos(np.radians(self.places[:, 1].mean())) if geographic else 1)
        chart.showGrid(True, True, 0.15)
        for side in "bottom", "left":
            chart.getAxis(side).tickStrings = lambda ticks, *_: [f"{tick:.9g}" for tick in ticks]
        chart.getAxis("bottom").setTickDensity(0.9)
        return chart

    def _colour_wells(self, cored: Mask, values: Floats) -> list[QBrush]:
        """Wells share a few brushes, since pyqtgraph draws a symbol for each. Figures get a colour bar."""
        colours = self.figure.colours
        if self.measure.value == "core":
            brushes = {True: pg.mkBrush(colours.warning), False: pg.mkBrush(colours.accent)}
            return [brushes[is_cored] for is_cored in cored.tolist()]
        blank = pg.mkBrush(colours.paper)
        if np.isnan(values).all():
            return [blank] * len(values)
        low, high, scale = np.nanmin(values), np.nanmax(values), pg.colormap.get("viridis")
        title = self.measure.currentText()
        if self.measure.value in _THICKNESSES:
            title += f" ({'mD ' if title == 'K-h' else ''}{self.wells[0].depth_unit})"
        bar = pg.ColorBarItem(
            (low, max(high, low + 1e-6)), width=12, colorMap=scale, interactive=False, colorMapMenu=False
        )
        bar.axis.setTextPen(colours.text)
        bar.axis.setLabel(html.escape(title), color=colours.text)
        self.figure.addItem(bar)
        shades = [pg.mkBrush(shade) for shade in scale.map(np.linspace(0, 1, _SHADES), "qcolor")]
        levels = (_SHADES - 1) * (values - low) / (high - low or 1)
        return [blank if math.isnan(level) else shades[round(level)] for level in levels.tolist()]

    def _find_selected(self) -> Mask:
        keys = {well.key for well in self.workspace.selection}
        return np.array([well.key in keys for well in self.wells])

    def _ring_selection(self) -> None:
        if self.wells:
            self._rings.setData(pos=self.places[self._find_selected()])

    def _select_nearest(self, x: float, y: float, adding: bool) -> None:
        pixels = np.hypot(*((self.places - (x, y)) / self.box.viewPixelSize()).T)
        self._select((np.arange(len(pixels)) == pixels.argmin()) & (pixels <= _REACH), adding)

    def _select(self, chosen: Mask, adding: bool) -> None:
        if chosen.any():
            chosen = chosen ^ self._find_selected() if adding else chosen
            self.workspace.select([well.key for well, taken in zip(self.wells, chosen, strict=True) if taken])


def _label_well(well: Well, value: float) -> str:
    return well.name if np.isnan(value) else f"{well.name}: {value:.{3 if value < 1000 else 6}g}"


def _figure_of(pay: ZonePay, measure: str, metres: float) -> float:
    """A figure of the pay summary, in a unit so many metres long; or a facies' share, by its position."""
    if measure in FIGURES:
        return attrgetter(FIGURES[measure])(pay) * (
            METRES[pay.unit] / metres if measure in _THICKNESSES else 1
        )
    return 100 * pay.by_facies[int(measure)] / (sum(pay.by_facies) or np.nan)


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
