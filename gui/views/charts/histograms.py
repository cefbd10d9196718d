"""One input's histogram for each facies, well or zone, and the inputs' statistics by facies."""

import numpy as np
from PySide6.QtCore import QRectF

from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.summaries.statistics import facies_statistics
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes, plain_bars, show_logarithms
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import (
    OTHER_COLOURS,
    Axis,
    AxisChoice,
    ColouredPool,
    InputMenu,
    SourcePane,
    describe_axis,
    pool_with_colours,
)
from lithoscope.gui.widgets.forms import Flow, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import HIGHLIGHT
from lithoscope.gui.widgets.well_search import spread_sample

_BINS = 40
_MOST_ROWS = 30


class Histograms(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.axis, self.figure = AxisChoice("The input to count", self.outdate), Figure()
        controls = Flow(self.axis, row("By", self.facies), self.scope, self.samples)
        self.body.add(controls, self.figure, self.caption, main=self.figure)
        workspace.highlighted.connect(self.outdate)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see histograms of their logs."
        source = self.source(others={key: OTHER_COLOURS[key] for key in ("well", "zone", "none")})
        self.axis.input.offer(source.inputs)
        choice, by = self.axis.choice, self.facies.value

        def gather() -> tuple[ColouredPool, Axis]:
            return pool_with_colours(source, choice[:1], by, ""), describe_axis(source.wells, *choice)

        self.work_then_draw(gather, lambda found: self._draw(*found))
        return None

    def clear(self) -> None:
        self.figure.begin()

    def _draw(self, coloured: ColouredPool, axis: Axis) -> None:
        pool, groups, _ = coloured
        self.figure.begin()
        self.axis.log.setChecked(axis.is_log)
        more = f" Only the first {_MOST_ROWS} are drawn." if len(groups) > _MOST_ROWS else ""
        self.caption.setText(f"Each is scaled to its peak. End bars hold all beyond them.{more}")
        chart, values = self.figure.chart(axis.title), axis.to_plot(pool.values[:, 0])
        if axis.is_log:
            show_logarithms(chart.getAxis("bottom"))
        if not len(values):
            return
        edges = np.histogram_bin_edges(
            np.percentile(values[:: len(values) // 20_000 + 1], (0.1, 99.7)), _BINS
        )
        width, lit = edges[1] - edges[0], pool.among(self.workspace.highlight)
        cells = pool.labels * _BINS + ((values - edges[0]) / width).clip(0, _BINS - 1).astype(int)
        counts, chosen = (
            np.bincount(c, minlength=len(groups) * _BINS).reshape(-1, _BINS) for c in (cells, cells[lit])
        )
        present, bars = np.flatnonzero(counts.any(axis=1))[:_MOST_ROWS], []
        for place, position in enumerate(present):
            heights, lit_heights = (0.88 * c[position] / counts[position].max() for c in (counts, chosen))
            boxes = [QRectF(x, place + 0.45 - h, width, h) for x, h in zip(edges, heights, strict=False)]
            bars.append((groups[position], boxes))
            if lit_heights.any():
                marks = plain_bars(
                    x0=edges[:-1], width=width, y0=place + 0.45, height=-lit_heights, brush=HIGHLIGHT
                )
                marks.setZValue(1)
                chart.addItem(marks)
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        name_axis(chart, "left", [f"{groups[at].name} ({counts[at].sum():,})" for at in present])
        chart.setXRange(edges[0], edges[-1], padding=0.01)
        chart.showGrid(True, False, 0.15)


class Statistics(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.inputs, self.table = InputMenu(self.outdate), TableView()
        buttons = table_buttons(self.table, workspace, "statistics")
        controls = Flow(self.inputs, row("By", self.facies), self.scope, self.samples, buttons)
        self.body.add(controls, self.table, self.caption, main=self.table)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see the statistics of their logs by facies."
        source = self.source(others={"none": "No facies"})
        self.inputs.offer(source.inputs, default_inputs(spread_sample(source.wells)))
        self.caption.setText("")
        choices = source.wells, source.scheme, self.inputs.chosen, source.codes_of, source.selection
        self.work_then_draw(lambda: facies_statistics(*choices), self.table.show_table)
        return None

    def clear(self) -> None:
        self.table.show_table(self.table.table.iloc[:0])
