"""Clouds of samples on a chart, and the mineral lines behind them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.logs.inputs.selections import Lasso
from lithoscope.engine.logs.roles.matrix import MATRICES, bulk_density, on_limestone
from lithoscope.engine.summaries.statistics import Pool
from lithoscope.engine.wells.scheme import MOST_FACIES, Facies
from lithoscope.gui.plotting.figure import SYMBOLS, PixelItem, Points, show_logarithms
from lithoscope.gui.plotting.patterns import ink_on
from lithoscope.gui.views.charts.source import Axis
from lithoscope.gui.widgets.theme import Ink, plot_font, translucent

_MOST_SYMBOLS = 8_000
_CLICK_REACH = 8  # pixels
_MINERAL_LIMITS = {"NPHI": (-0.05, 0.5), "DPHI": (-0.15, 0.5), "RHOB": (1.9, 3.0)}


class Cloud(NamedTuple):
    """Samples in the order in which they are drawn, with rare groups on top. A worker can make it."""

    points: Floats
    labels: Ints
    order: Ints
    """Where each was in the pool."""
    low: Floats
    high: Floats
    """The ends of each axis, which leave out a few strays."""

    @classmethod
    def of(cls, points: Floats, labels: Ints, rare_on_top: bool = True) -> Self:
        order = np.flatnonzero(~np.isnan(points).any(axis=1))
        if rare_on_top:
            rarity = np.argsort(np.argsort(-np.bincount(labels))).astype(np.int16)
            order = order[np.argsort(rarity[labels[order]], kind="stable")]
        few = points[order[:: len(order) // 20_000 + 1]]
        low, high = np.percentile(few, (0.05, 99.95), axis=0) if len(few) else (np.zeros(2), np.ones(2))
        return cls(points[order], labels[order], order, low, high)

    def only(self, chosen: Mask) -> Self:
        """`chosen` is in the order of the pool."""
        kept = chosen[self.order]
        return self._replace(points=self.points[kept], labels=self.labels[kept], order=self.order[kept])

    def rows_inside(self, lasso: Lasso, pool: Pool) -> dict[str, Ints]:
        """By well key. `pool` is the one that it was made from."""
        chosen = np.zeros(len(pool.labels), bool)
        chosen[self.order[lasso.contains(*self.points.T)]] = True
        return pool.rows_by_well(chosen)

    def nearest(self, box: pg.ViewBox, x: float, y: float) -> Ints:
        """Where the point under the pointer was in the pool; empty if there is none."""
        pixels = np.hypot(*((self.points - (x, y)) / box.viewPixelSize()).T)
        nearest = np.argsort(pixels)[:1]
        return self.order[nearest[pixels[nearest] <= _CLICK_REACH]]

    def draw(
        self,
        chart: pg.PlotItem,
        groups: Sequence[Facies],
        outline: QColor,
        most_symbols: int = _MOST_SYMBOLS,
        symbols_on_dots: int = 360,
    ) -> list[pg.GraphicsObject]:
        """As symbols with that outline. Too many are dots, with symbols on a few of each group."""
        items: list[pg.GraphicsObject] = []
        rows: Ints = np.arange(len(self.points))
        pens, size = [pg.mkPen(outline, width=0.7)] * len(groups), 8
        if len(rows) > most_symbols:
            colours = np.array([QColor(group.colour).rgba() for group in groups], np.uint32)
            items.append(_make_dots(self.points, colours[self.labels], self.low, self.high))
            # Colour alone parts few groups, and fewer still in grey.
            rows = self._sample_groups(symbols_on_dots) if 1 < len(groups) <= MOST_FACIES else rows[:0]
            pens, size = [pg.mkPen(ink_on(group.colour)) for group in groups], 10
        if len(rows):
            brushes, labels = [pg.mkBrush(group.colour) for group in groups], self.labels[rows].tolist()
            items.append(
                Points(
                    pos=self.points[rows],
                    brush=[brushes[label] for label in labels],
                    symbol=[SYMBOLS[label % len(SYMBOLS)] for label in labels],
                    pen=[pens[label] for label in labels],
                    size=size,
                )
            )
        for item in items:
            item.setZValue(-1)
            chart.addItem(item, ignoreBounds=True)
        return items

    def _sample_groups(self, count: int) -> Ints:
        """About that many rows, shared equally between the groups, and evenly spaced within each."""
        sizes = np.bincount(self.labels)
        each = max(min(count // int(np.count_nonzero(sizes)), count // 12), 1)
        places = np.cumsum(sizes) - sizes + sizes * (np.arange(each)[:, None] + 0.5) / each
        by_group = np.argsort(self.labels.astype(np.int16), kind="stable")
        return np.unique(by_group[places[:, sizes > 0].astype(int)])


def frame_chart(chart: pg.PlotItem, cloud: Cloud, across: Axis, up: Axis) -> None:
    chart.showGrid(True, True, 0.15)
    chart.invertY(up.is_reversed)
    for side, axis in ("bottom", across), ("left", up):
        if axis.is_log:
            show_logarithms(chart.getAxis(side))
    chart.setRange(xRange=(cloud.low[0], cloud.high[0]), yRange=(cloud.low[1], cloud.high[1]), padding=0.04)


def draw_mineral_lines(chart: pg.PlotItem, across: Axis, up: Axis, colours: Ink, named: bool = True) -> None:
    """Sandstone, limestone and dolomite, if the chart is of neutron against density. Ticks are 5 % apart."""
    if {across.name, up.name} not in ({"NPHI", "RHOB"}, {"NPHI", "DPHI"}) or across.is_log or up.is_log:
        return
    porosity = np.linspace(0, 0.4, 9)
    for matrix in MATRICES:
        readings = {name: on_limestone(name, porosity.copy(), matrix) for name in ("NPHI", "DPHI")}
        readings["RHOB"] = bulk_density(porosity, matrix)
        x, y = readings[across.name], readings[up.name]
        pen = pg.mkPen(colours.text, width=1.5)
        chart.plot(x, y, pen=pen, symbol="+", symbolSize=6, symbolPen=colours.text, antialias=True)
        if named:
            text = pg.TextItem(
                matrix.title(), colours.text, anchor=(0.5, 0.5), fill=translucent(colours.paper, 215)
            )
            text.setFont(plot_font())
            text.setPos(x[6], y[6])
            chart.addItem(text)
    if named:
        chart.setRange(xRange=_MINERAL_LIMITS[across.name], yRange=_MINERAL_LIMITS[up.name], padding=0)


def _make_dots(points: Floats, colours: np.ndarray, low: Floats, high: Floats) -> PixelItem:
    """Dots set straight into an image, since symbols are too slow for a whole field."""
    across, up = points.T.astype(np.float32) - low[:, None].astype(np.float32)

    def paint(painter: QPainter, transform: QTransform) -> None:
        box = painter.clipBoundingRect() if painter.hasClipping() else QRectF(painter.window())
        box = box.intersected(QRectF(painter.window()))
        width, height = int(box.width()) + 1, int(box.height()) + 1
        left, top = transform.map(*low.tolist())
        x = (across * transform.m11() + (left - box.left())).clip(-1, width).astype(np.int32)
        y = (up * transform.m22() + (top - box.top())).clip(-1, height).astype(np.int32)
        seen = (x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1)
        pixels = np.zeros(height * width, np.uint32)
        pixels[(y * width + x)[seen]] = colours[seen]
        grid = pixels.reshape(height, width)
        grid[:, 1:] = np.where(grid[:, 1:], grid[:, 1:], grid[:, :-1])  # each dot is two pixels square
        grid[1:] = np.where(grid[1:], grid[1:], grid[:-1])
        painter.drawImage(
            box.topLeft(), QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        )

    reach = 100 * (high - low + 0.01)
    return PixelItem(QRectF(*(low - reach), *(2 * reach)), paint)
