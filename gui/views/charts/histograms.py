"""One input's histogram for each facies, and the inputs' statistics: the report's Figure 3 and Table 1."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from lithoscope.engine.logs.inputs import INPUTS, default_inputs
from lithoscope.engine.summaries.pool import Pool, pool_samples
from lithoscope.engine.summaries.statistics import facies_statistics
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import SourcePane, input_title
from lithoscope.gui.widgets.forms import label, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import HIGHLIGHT

_BINS = 40


class Histograms(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.input, self.figure = self.choice({}, "The input to count"), Figure()
        self.body.addLayout(row(self.input, self.scope, self.facies, None))
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(label("Each is scaled to its peak. End bars hold all beyond them.", muted=True))
        workspace.highlighted.connect(self.outdate)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see histograms of their logs."
        source = self.source(plain=True)
        self.input.offer(source.inputs)
        name = self.input.value or "GR"
        self.workspace.jobs.quietly(
            self,
            lambda: pool_samples(source.wells, [name], source.positions_of),
            lambda pool: self._draw(pool, name, source.scheme),
        )
        return None

    def _draw(self, pool: Pool, name: str, scheme: Scheme) -> None:
        self.figure.begin()
        chart, values = self.figure.chart(input_title(name)), pool.values[:, 0]
        if INPUTS[name].unit == "ohm.m":
            values = np.log10(values.clip(1e-3))
            chart.getAxis("bottom").setLogMode(True)
        if not len(values):
            return
        edges = np.histogram_bin_edges(
            np.percentile(values[:: len(values) // 20_000 + 1], (0.1, 99.7)), _BINS
        )
        width, lit = edges[1] - edges[0], pool.among(self.workspace.highlight)
        cells = pool.labels * _BINS + ((values - edges[0]) / width).clip(0, _BINS - 1).astype(int)
        counts, chosen = (
            np.bincount(c, minlength=len(scheme.facies) * _BINS).reshape(-1, _BINS)
            for c in (cells, cells[lit])
        )
        present, bars = np.flatnonzero(counts.any(axis=1)), []
        for place, position in enumerate(present):
            heights, lit_heights = (0.88 * c[position] / counts[position].max() for c in (counts, chosen))
            bars.append(
                (
                    scheme.facies[position],
                    [QRectF(x, place + 0.45 - h, width, h) for x, h in zip(edges, heights, strict=False)],
                )
            )
            if lit_heights.any():
                marks = pg.BarGraphItem(
                    x0=edges[:-1],
                    width=width,
                    y0=place + 0.45,
                    height=-lit_heights,
                    brush=HIGHLIGHT,
                    pen=pg.mkPen(None),
                )
                marks.setZValue(1)
                chart.addItem(marks)
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        name_axis(
            chart,
            "left",
            [f"{scheme.facies[p].label if scheme.name else 'All'} ({counts[p].sum():,})" for p in present],
        )
        chart.setXRange(edges[0], edges[-1], padding=0.01)
        chart.showGrid(True, False, 0.15)


class Statistics(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = TableView()
        self.body.addLayout(
            row(self.scope, self.facies, None, table_buttons(self.table, workspace, "statistics"))
        )
        self.body.addWidget(self.table)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see the statistics of their logs by facies."
        source = self.source(plain=True)
        self.workspace.jobs.quietly(
            self,
            lambda: facies_statistics(
                source.wells, source.scheme, default_inputs(source.wells), source.codes_of
            ),
            self.table.show_table,
        )
        return None
