"""Predicted against measured, for samples that the model never saw."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.gui.plotting.figure import Figure, Lasso, LassoBox, Points, show_logarithms
from lithoscope.gui.widgets.theme import translucent

_MOST_POINTS = 2500


class PredictedAgainstMeasured(Figure):
    picked = Signal(str, int)
    """The well's key and the row of the sample that was clicked."""
    lassoed = Signal(object)
    """Rows by well key."""

    def show_run(self, run: CurveRun, well: int | None = None) -> None:
        """`well`, a position among the model's wells, is drawn over the rest."""
        self.begin()
        if not (samples := run.held_out):
            return
        target, self.box = run.model.target, LassoBox()
        name = f"{target.name}, {target.unit}" if target.unit else target.name
        chart = self.chart(f"Measured {name}", f"Predicted {name}", box=self.box)
        if target.is_log:
            for side in "bottom", "left":
                show_logarithms(chart.getAxis(side))
        points = np.column_stack([samples.measured, samples.predicted])
        rows = _thin(np.arange(len(points)))
        colour = self.colours.accent if well is None else self.colours.muted
        chart.addItem(Points(*points[rows].T, size=4, pen=None, brush=translucent(colour, 90)))
        if well is not None:
            rows = _thin(np.flatnonzero(samples.well == well))
            brush = translucent(self.colours.accent, 190)
            chart.addItem(Points(*points[rows].T, size=5, pen=None, brush=brush))
        chart.addItem(pg.InfiniteLine((0, 0), 45, pen=self.colours.text), ignoreBounds=True)
        limits = tuple(np.quantile(points[:: len(points) // 20_000 + 1], [0.0005, 0.9995]).tolist())
        chart.setRange(xRange=limits, yRange=limits, padding=0.04)
        chart.showGrid(True, True, 0.15)

        def pick(x: float, y: float) -> None:
            nearest = rows[((points[rows] - (x, y)) ** 2).sum(axis=1).argmin()]
            self.picked.emit(run.well_keys[samples.well[nearest]], int(samples.row[nearest]))

        def lasso(shape: Lasso) -> None:
            held = samples.where(shape.holds(points))
            self.lassoed.emit({run.well_keys[n]: held.row[held.well == n] for n in np.unique(held.well)})

        self.box.clicked.connect(lambda x, y, _: pick(x, y))
        self.box.lassoed.connect(lasso)


def _thin(rows: Ints) -> Ints:
    return rows[:: len(rows) // _MOST_POINTS + 1]
