"""Every pair of several inputs, as small crossplots."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QTimer

from lithoscope.engine.logs.inputs.values import are_measured, default_inputs
from lithoscope.gui.plotting.figure import Figure, Lasso, LassoBox
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.axes import Axis, describe_axis
from lithoscope.gui.views.charts.colouring import OTHER_COLOURS, ColouredPool, pool_with_colours
from lithoscope.gui.views.charts.input_menu import InputMenu
from lithoscope.gui.views.charts.scatter import Cloud, draw_mineral_lines, frame_chart
from lithoscope.gui.views.charts.source import SourcePane
from lithoscope.gui.widgets.flow import Flow
from lithoscope.gui.widgets.forms import count_text, row
from lithoscope.gui.widgets.well_search import spread_sample

_MOST_INPUTS = 7
_USUAL_INPUTS = 5
_MOST_DRAWN = 40_000  # in each chart
_AXIS_WIDTH = 52
_AXIS_HEIGHT = 40
Clouds = dict[tuple[int, int], Cloud]
"""By the positions of the inputs across and up."""
Drawn = tuple[ColouredPool, list[Axis], Clouds]


class CrossplotMatrix(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.inputs = InputMenu(self.outdate)
        self.third = self.choice({}, "The curve that colours the samples")
        self.figure, self.legend = Figure(), Legend()
        self.body.addWidget(
            Flow(self.inputs, row("Colour", self.facies, self.third), self.scope, self.samples)
        )
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.caption)
        self.boxes: dict[tuple[int, int], LassoBox] = {}
        self._drawn: Drawn | None = None
        workspace.highlighted.connect(self._redraw)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to crossplot their logs."
        self._drawn = None  # or a highlight would draw the old samples again, and drop the work on the new
        source = self.source(others=OTHER_COLOURS)
        usual = [name for name in default_inputs(spread_sample(source.wells)) if are_measured([name])[0]]
        self.inputs.offer(source.inputs, usual[:_USUAL_INPUTS])
        self.third.offer(source.inputs, "GR")
        self.third.setVisible(self.facies.value == "curve")
        names, by, third = self.inputs.chosen[:_MOST_INPUTS], self.facies.value, self.third.value

        def gather() -> Drawn:
            axes = [describe_axis(source.wells, name) for name in names]
            coloured = pool_with_colours(source, names, by, third, complete=False)
            columns = [
                axis.to_plot(values) for axis, values in zip(axes, coloured.pool.values.T, strict=True)
            ]
            clouds = {
                (x, y): Cloud.of(np.column_stack([columns[x], columns[y]]), coloured.pool.labels)
                for x, y in combinations(range(len(axes)), 2)
            }
            return coloured, axes, clouds

        self.work_then_draw(gather, self._draw)
        return None

    def clear(self) -> None:
        self._drawn = None
        self.figure.begin()

    def _redraw(self) -> None:
        if not self.isVisible():
            self.outdate()
        elif self._drawn:
            self._draw(self._drawn)

    def _draw(self, drawn: Drawn) -> None:
        self._drawn = drawn
        self.workspace.jobs.in_turns(self, self._add_charts(*drawn))

    def _add_charts(self, coloured: ColouredPool, axes: list[Axis], clouds: Clouds) -> Iterator[None]:
        """A chart is slow to make, so each has a turn. The figure is painted once they are all there."""
        self.figure.begin()
        self.figure.setUpdatesEnabled(False)
        self.boxes, lit = {}, coloured.pool.among(self.workspace.highlight)
        for (x, y), cloud in clouds.items():
            box = self.boxes[x, y] = LassoBox()
            box.lassoed.connect(partial(self._select_inside, cloud))
            box.clicked.connect(lambda: self.workspace.highlight_samples({}))
            is_lowest, is_first = y == len(axes) - 1, x == 0
            chart = self.figure.chart(
                axes[x].title if is_lowest else "", axes[y].title if is_first else "", box=box, row=y, col=x
            )
            frame_chart(chart, cloud, axes[x], axes[y])
            chart.getAxis("left").setStyle(showValues=is_first)
            chart.getAxis("bottom").setStyle(showValues=is_lowest)
            chart.getAxis("left").setWidth(_AXIS_WIDTH if is_first else 4)
            chart.getAxis("bottom").setHeight(_AXIS_HEIGHT if is_lowest else 4)
            chart.hideButtons()
            for item in _thin(cloud).draw(chart, coloured.groups, None):
                item.setOpacity(0.13 if lit.any() else 1.0)
            if lit.any():
                _thin(cloud.only(lit)).draw(chart, coloured.groups, None)
            draw_mineral_lines(chart, axes[x], axes[y], self.figure.colours, named=False)
            yield
        self.figure.setUpdatesEnabled(True)
        self.legend.show_entries(coloured.legend)
        advice = "Draw around some in any chart to light them up in all."
        if not clouds or len(self.inputs.chosen) > _MOST_INPUTS:
            advice = f"Choose from 2 to {_MOST_INPUTS} inputs."
        self.caption.setText(f"{count_text(len(coloured.pool.labels), 'sample')}. {advice}")

    def _select_inside(self, cloud: Cloud, lasso: Lasso) -> None:
        if self._drawn:
            pool = self._drawn[0].pool
            chosen = np.zeros(len(pool.labels), bool)
            chosen[cloud.order[lasso.holds(cloud.points)]] = True
            QTimer.singleShot(0, self, lambda: self.workspace.highlight_samples(pool.rows_by_well(chosen)))


def _thin(cloud: Cloud) -> Cloud:
    every = len(cloud.points) // _MOST_DRAWN + 1
    return cloud._replace(points=cloud.points[::every], labels=cloud.labels[::every])
