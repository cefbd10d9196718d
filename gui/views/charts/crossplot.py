"""Any two inputs against each other."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from lithoscope.engine.logs.inputs import selections
from lithoscope.gui.plotting.figure import Figure, Lasso, LassoBox
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.axes import Axis, AxisChoice, describe_axis
from lithoscope.gui.views.charts.colouring import OTHER_COLOURS, ColouredPool, pool_with_colours
from lithoscope.gui.views.charts.scatter import MOST_SYMBOLS, Cloud, draw_mineral_lines, frame_chart
from lithoscope.gui.views.charts.source import SourcePane
from lithoscope.gui.widgets.flow import Flow
from lithoscope.gui.widgets.forms import button, count_text, row
from lithoscope.gui.widgets.theme import HIGHLIGHT, translucent


class Crossplot(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.across = AxisChoice("The input across", self.outdate)
        self.up = AxisChoice("The input up", self.outdate)
        self.third = self.choice({}, "The curve that colours the samples")
        self.preset = button(
            "Neutron-density", self._use_neutron_density, "NPHI against RHOB, with mineral lines"
        )
        self.keep = button("Keep as the selection", self._keep_lasso, "For charts, summaries and training")
        self.figure, self.legend = Figure(), Legend(symbols=True)
        axes = row("X", self.across), row("Y", self.up), row("Colour", self.facies, self.third)
        self.body.addWidget(Flow(*axes, self.scope, self.samples, self.preset))
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.legend)
        self.body.addLayout(footer := row(self.caption, self.keep))
        footer.setStretch(0, 1)
        self.keep.hide()
        self._drawn: tuple[ColouredPool, Cloud, Axis, Axis] | None = None
        self._lasso: selections.Lasso | None = None
        self._lit: list[pg.GraphicsObject] = []
        workspace.highlighted.connect(self._light_up)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to crossplot their logs."
        source = self.source(others=OTHER_COLOURS)
        inputs = source.inputs
        self.across.input.offer(inputs, "PHI" if "PHI" in inputs else next(iter(inputs[1:]), None))
        self.up.input.offer(inputs, "GR")
        self.third.offer(inputs, "GR")
        self.third.setVisible(self.facies.value == "curve")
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

    def clear(self) -> None:
        self._drawn = None
        self.figure.begin()

    def _use_neutron_density(self) -> None:
        self.across.input.choose("NPHI")
        self.up.input.choose("RHOB")

    def _draw(self, drawn: tuple[ColouredPool, Cloud, Axis, Axis]) -> None:
        coloured, cloud, across, up = self._drawn = drawn
        self.across.show_scale(across)
        self.up.show_scale(up)
        self.figure.begin()
        self.box, self._lit = LassoBox(), []
        self.box.lassoed.connect(self._select_inside)
        self.box.clicked.connect(lambda: self.workspace.highlight_samples({}))
        self._chart = self.figure.chart(across.title, up.title, box=self.box)
        frame_chart(self._chart, cloud, across, up)
        self.legend.symbols = len(cloud.points) <= MOST_SYMBOLS
        outline = translucent(self.figure.colours.text, 90) if self.legend.symbols else None
        self._every = cloud.draw(self._chart, coloured.groups, outline)
        draw_mineral_lines(self._chart, across, up, self.figure.colours)
        self.legend.show_entries(coloured.legend)
        self._light_up()

    def _select_inside(self, lasso: Lasso) -> None:
        if self._drawn:
            coloured, cloud, across, up = self._drawn
            chosen = np.zeros(len(coloured.pool.labels), bool)
            chosen[cloud.order[lasso.holds(cloud.points)]] = True
            self.workspace.highlight_samples(coloured.pool.rows_by_well(chosen))
            x, y = lasso.corners.T
            corners = tuple(zip(across.from_plot(x).tolist(), up.from_plot(y).tolist(), strict=True))
            self._lasso = selections.Lasso(across.name, up.name, corners, (across.is_log, up.is_log))
            self.keep.setVisible(bool(chosen.any()))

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
        lit, outline = int(chosen.sum()), QColor(HIGHLIGHT) if self.legend.symbols else None
        self._lit = cloud.only(chosen).draw(self._chart, coloured.groups, outline) if lit else []
        for item in self._every:
            item.setOpacity(0.13 if lit else 1.0)
        thinned = f" (one in {coloured.pool.every})" if coloured.pool.every > 1 else ""
        advice = f"{lit:,} selected; click to clear." if lit else "Draw around some to select them."
        self.caption.setText(f"{count_text(len(cloud.points), 'sample')}{thinned}. {advice}")
