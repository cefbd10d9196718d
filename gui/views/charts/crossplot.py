"""Any two inputs against each other, and every pair of several as a matrix of small crossplots."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from lithoscope.engine.logs.inputs.selections import Lasso
from lithoscope.engine.logs.inputs.values import are_measured, default_inputs
from lithoscope.gui.plotting.figure import Figure, LassoBox
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.scatter import Cloud, draw_mineral_lines, frame_chart
from lithoscope.gui.views.charts.source import (
    OTHER_COLOURS,
    Axis,
    AxisChoice,
    ColouredPool,
    InputMenu,
    Source,
    SourcePane,
    describe_axis,
    pool_with_colours,
)
from lithoscope.gui.widgets.forms import Flow, button, count_text, row
from lithoscope.gui.widgets.theme import HIGHLIGHT, translucent
from lithoscope.gui.widgets.well_search import spread_sample

_MOST_INPUTS = 7
_USUAL_INPUTS = 5
_MOST_DRAWN = 40_000  # in each chart
_MOST_MARKED = 60  # with symbols, in each chart
_AXIS_WIDTH = 52
_AXIS_HEIGHT = 40
Clouds = dict[tuple[int, int], Cloud]
"""By the positions of the inputs across and up."""
Drawn = tuple[ColouredPool, list[Axis], Clouds]


class _CloudPane(SourcePane):
    """Samples that may also be coloured by well, by zone or by a third curve."""

    _drawn: object

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.third = self.choice({}, "The curve that colours the samples")
        self.colour_row = row("Colour", self.facies, self.third)
        self.figure, self.legend = Figure(), Legend(symbols=True)

    def coloured_source(self) -> Source:
        source = self.source(others=OTHER_COLOURS)
        self.third.offer(source.inputs, "GR")
        self.third.setVisible(self.facies.value == "curve")
        return source

    def clear(self) -> None:
        self._drawn = None
        self.figure.begin()


class Crossplot(_CloudPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.across = AxisChoice("The input across", self.outdate)
        self.up = AxisChoice("The input up", self.outdate)
        self.preset = button(
            "Neutron-density", self._use_neutron_density, "NPHI against RHOB, with mineral lines"
        )
        self.keep = button("Keep as the selection", self._keep_lasso, "For charts, summaries and training")
        axes = row("X", self.across), row("Y", self.up), self.colour_row
        controls = Flow(*axes, self.scope, self.samples, self.preset)
        footer = row(self.caption, self.keep, stretch=[1])
        self.body.add(controls, self.figure, self.legend, footer, main=self.figure)
        self.keep.hide()
        self._drawn: tuple[ColouredPool, Cloud, Axis, Axis] | None = None
        self._lasso: Lasso | None = None
        self._lit: list[pg.GraphicsObject] = []
        workspace.highlighted.connect(self._light_up)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to crossplot their logs."
        source = self.coloured_source()
        inputs = source.inputs
        self.across.input.offer(inputs, "PHI" if "PHI" in inputs else next(iter(inputs[1:]), None))
        self.up.input.offer(inputs, "GR")
        self.preset.setEnabled({"NPHI", "RHOB"} <= set(inputs))
        choices, by, third = (self.across.choice, self.up.choice), self.facies.value, self.third.value

        def gather() -> tuple[ColouredPool, Cloud, Axis, Axis]:
            across, up = (describe_axis(source.wells, *choice) for choice in choices)
            coloured = pool_with_colours(source, [across.name, up.name], by, third)
            x, y = coloured.pool.values.T
            points = np.column_stack([across.to_plot(x), up.to_plot(y)])
            return coloured, Cloud.of(points, coloured.pool.labels, rare_on_top=by != "curve"), across, up

        self.work_then_draw(gather, self._draw)
        return None

    def _use_neutron_density(self) -> None:
        self.across.input.choose("NPHI")
        self.up.input.choose("RHOB")

    def _draw(self, drawn: tuple[ColouredPool, Cloud, Axis, Axis]) -> None:
        coloured, cloud, across, up = self._drawn = drawn
        self.across.log.setChecked(across.is_log)
        self.up.log.setChecked(up.is_log)
        self.figure.begin()
        self.box, self._lit = LassoBox(), []
        self.box.lassoed.connect(self._select_inside)
        self.box.clicked.connect(lambda: self.workspace.highlight_samples({}))
        self._chart = self.figure.chart(across.title, up.title, box=self.box)
        frame_chart(self._chart, cloud, across, up)
        outline = translucent(self.figure.colours.text, 150)
        self._every = cloud.draw(self._chart, coloured.groups, outline)
        draw_mineral_lines(self._chart, across, up, self.figure.colours)
        self.legend.show_entries(coloured.legend)
        self._light_up()

    def _select_inside(self, lasso: Lasso) -> None:
        if self._drawn:
            coloured, cloud, across, up = self._drawn
            self.workspace.highlight_samples(cloud.rows_inside(lasso, coloured.pool))
            x, y = np.array(lasso.corners).T
            corners = tuple(zip(across.from_plot(x).tolist(), up.from_plot(y).tolist(), strict=True))
            self._lasso = Lasso(across.name, up.name, corners, (across.is_log, up.is_log))
            self.keep.setVisible(bool(self.workspace.highlight))

    def _keep_lasso(self) -> None:
        project = self.workspace.project
        self.workspace.edit(
            "Select samples", project.with_selection(replace(project.selection, lasso=self._lasso))
        )
        self.workspace.highlight_samples({})

    def _light_up(self) -> None:
        self.keep.hide()
        if self._drawn is None:
            return
        coloured, cloud, *_ = self._drawn
        for item in self._lit:
            self._chart.removeItem(item)
        chosen = coloured.pool.among(self.workspace.highlight)
        lit, outline = int(chosen.sum()), QColor(HIGHLIGHT)
        self._lit = cloud.only(chosen).draw(self._chart, coloured.groups, outline) if lit else []
        for item in self._every:
            item.setOpacity(0.13 if lit else 1.0)
        thinned = f" (one in {coloured.pool.every})" if coloured.pool.every > 1 else ""
        advice = f"{lit:,} selected; click to clear." if lit else "Draw around some to select them."
        self.caption.setText(f"{count_text(len(cloud.points), 'sample')}{thinned}. {advice}")


class CrossplotMatrix(_CloudPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.inputs = InputMenu(self.outdate)
        controls = Flow(self.inputs, self.colour_row, self.scope, self.samples)
        self.body.add(controls, self.figure, self.legend, self.caption, main=self.figure)
        self.boxes: dict[tuple[int, int], LassoBox] = {}
        self._drawn: Drawn | None = None
        workspace.highlighted.connect(self._redraw)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to crossplot their logs."
        self._drawn = None  # or a highlight would draw the old samples again, and drop the work on the new
        source = self.coloured_source()
        usual = [name for name in default_inputs(spread_sample(source.wells)) if are_measured([name])[0]]
        self.inputs.offer(source.inputs, usual[:_USUAL_INPUTS])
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
        outline = translucent(self.figure.colours.text, 150)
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
            for item in _thin(cloud).draw(chart, coloured.groups, outline, _MOST_MARKED, _MOST_MARKED):
                item.setOpacity(0.13 if lit.any() else 1.0)
            if lit.any():
                _thin(cloud.only(lit)).draw(chart, coloured.groups, outline, _MOST_MARKED, _MOST_MARKED)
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
            rows = cloud.rows_inside(lasso, self._drawn[0].pool)
            QTimer.singleShot(0, self, lambda: self.workspace.highlight_samples(rows))


def _thin(cloud: Cloud) -> Cloud:
    every = len(cloud.points) // _MOST_DRAWN + 1
    return cloud._replace(points=cloud.points[::every], labels=cloud.labels[::every])
