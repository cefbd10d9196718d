"""Any two inputs against each other, coloured by facies."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.logs.inputs import INPUTS
from lithoscope.engine.logs.matrix import MATRICES, bulk_density, on_limestone
from lithoscope.engine.summaries.pool import Pool, pool_samples
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.figure import SYMBOLS, Figure, Lasso, LassoBox, PixelItem, Points
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import SourcePane, input_title
from lithoscope.gui.widgets.forms import button, count_text, label, row
from lithoscope.gui.widgets.theme import HIGHLIGHT, plot_font, translucent

_MOST_SYMBOLS = 8_000


class Crossplot(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.across, self.up = self.choice({}, "The input across"), self.choice({}, "The input up")
        self.preset = button(
            "Neutron-density", self._use_neutron_density, "NPHI against RHOB, with mineral lines"
        )
        self.figure, self.legend, self.caption = Figure(), Legend(symbols=True), label("", muted=True)
        self.body.addLayout(row(self.scope, self.facies, None))
        self.body.addLayout(row("X", self.across, "Y", self.up, self.preset, None))
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.caption)
        self.pool: Pool | None = None
        self._lit: list[pg.GraphicsObject] = []
        workspace.highlighted.connect(self._light_up)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to crossplot their logs."
        source = self.source(plain=True)
        self.across.offer(source.inputs, "PHI")
        self.up.offer(source.inputs, "GR")
        self.preset.setEnabled({"NPHI", "RHOB"} <= set(source.inputs))
        names = self.across.value or "GR", self.up.value or "GR"
        self.workspace.jobs.quietly(
            self,
            lambda: pool_samples(source.wells, names, source.positions_of),
            lambda pool: self._draw(pool, names, source.scheme),
        )
        return None

    def _use_neutron_density(self) -> None:
        self.across.choose("NPHI")
        self.up.choose("RHOB")

    def _draw(self, pool: Pool, names: tuple[str, str], scheme: Scheme) -> None:
        logarithmic = [INPUTS[name].unit == "ohm.m" for name in names]
        self.pool, self.points = pool, pool.values.copy()
        self.points[:, logarithmic] = np.log10(self.points[:, logarithmic].clip(1e-3))
        self.figure.begin()
        self.box = LassoBox()
        self.box.lassoed.connect(self._lassoed)
        self.box.clicked.connect(lambda: self.workspace.highlight_samples({}))
        self._chart = chart = self.figure.chart(input_title(names[0]), input_title(names[1]), box=self.box)
        chart.showGrid(True, True, 0.15)
        chart.invertY(names[1] in ("RHOB", "DT"))
        for side, is_logarithmic in zip(("bottom", "left"), logarithmic, strict=True):
            chart.getAxis(side).setLogMode(is_logarithmic)
        self._scheme, self._lit = scheme, []
        self._every = self._cloud(
            pool, np.ones(len(self.points), bool), translucent(self.figure.colours.text, 90)
        )
        if len(self.points):
            low, high = np.percentile(self.points[:: len(self.points) // 20_000 + 1], (0.05, 99.95), axis=0)
            chart.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)
        if set(names) in ({"NPHI", "RHOB"}, {"NPHI", "DPHI"}):
            self._draw_minerals(names)
        self.legend.symbols = len(self.points) <= _MOST_SYMBOLS
        self.legend.show_entries(entries_of([scheme]) if scheme.name else [])
        self._light_up()

    def _cloud(self, pool: Pool, chosen: Mask, outline: QColor) -> list[pg.GraphicsObject]:
        """Add the chosen samples to the chart, with rare facies on top."""
        points, labels, facies = self.points[chosen], pool.labels[chosen], self._scheme.facies
        counts = np.bincount(labels)
        if len(self.points) <= _MOST_SYMBOLS:
            pen = pg.mkPen(outline, width=0.7)
            items = [
                Points(
                    pos=points[labels == at],
                    brush=facies[at].colour,
                    symbol=SYMBOLS[at % len(SYMBOLS)],
                    pen=pen,
                    size=7,
                )
                for at in np.argsort(-counts)
            ]
        else:
            order = np.argsort(np.argsort(np.argsort(-counts)).astype(np.int8)[labels], kind="stable")
            items = [
                _dots(
                    points[order],
                    np.array([QColor(f.colour).rgba() for f in facies], np.uint32)[labels[order]],
                )
            ]
        for item in items:
            item.setZValue(-1)
            self._chart.addItem(item)
        return items

    def _draw_minerals(self, names: tuple[str, str]) -> None:
        porosity, colours = np.linspace(0, 0.4, 9), self.figure.colours
        for matrix in MATRICES:
            readings = {name: on_limestone(name, porosity.copy(), matrix) for name in ("NPHI", "DPHI")}
            x, y = ((readings | {"RHOB": bulk_density(porosity, matrix)})[name] for name in names)
            self._chart.plot(
                x,
                y,
                pen=pg.mkPen(colours.text, width=1.5),
                symbol="+",
                symbolSize=6,
                antialias=True,
                symbolPen=colours.text,
            )
            text = pg.TextItem(
                matrix.title(), colours.text, anchor=(0.5, 0.5), fill=translucent(colours.paper, 215)
            )
            text.setFont(plot_font())
            text.setPos(x[6], y[6])
            self._chart.addItem(text)
        limits = {"NPHI": (-0.05, 0.5), "DPHI": (-0.15, 0.5), "RHOB": (1.9, 3.0)}
        self._chart.setRange(xRange=limits[names[0]], yRange=limits[names[1]], padding=0)

    def _lassoed(self, lasso: Lasso) -> None:
        if self.pool:
            self.workspace.highlight_samples(self.pool.rows_by_well(lasso.holds(self.points)))

    def _light_up(self) -> None:
        if self.pool is None:
            return
        for item in self._lit:
            self._chart.removeItem(item)
        chosen = self.pool.among(self.workspace.highlight)
        lit = int(chosen.sum())
        self._lit = self._cloud(self.pool, chosen, QColor(HIGHLIGHT)) if lit else []
        for item in self._every:
            item.setOpacity(0.13 if lit else 1.0)
        thinned = f" (one in {self.pool.every})" if self.pool.every > 1 else ""
        advice = f"{lit:,} selected; click to clear." if lit else "Draw around some to select them."
        self.caption.setText(f"{count_text(len(self.points), 'sample')}{thinned}. {advice}")


def _dots(points: Floats, colours: np.ndarray) -> PixelItem:
    """Dots set straight into an image, since symbols are too slow for a whole field."""

    def paint(painter: QPainter, transform: QTransform) -> None:
        width, height = painter.window().width(), painter.window().height()
        x = (points[:, 0] * transform.m11() + transform.dx()).clip(-1, width).astype(int)
        y = (points[:, 1] * transform.m22() + transform.dy()).clip(-1, height).astype(int)
        seen = (x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1)
        pixels, places, seen_colours = (
            np.zeros(height * width, np.uint32),
            (y * width + x)[seen],
            colours[seen],
        )
        for offset in 0, 1, width, width + 1:
            pixels[places + offset] = seen_colours
        painter.drawImage(0, 0, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied))

    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 2))
    return PixelItem(QRectF(*(low - 0.01), *(high - low + 0.02)), paint)
