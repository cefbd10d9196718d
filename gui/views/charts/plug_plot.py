"""Core plugs against each other or against logs, with a line for each facies."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.tables import title_of
from lithoscope.engine.learning.curves.target import available_targets
from lithoscope.engine.summaries.plug_fits import NO_FACIES, PlugSamples, likely_measurements
from lithoscope.engine.wells.scheme import Facies
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import Figure, LassoBox
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.scatter import MOST_SYMBOLS, Cloud, frame_chart
from lithoscope.gui.views.charts.source import Axis, SourcePane
from lithoscope.gui.widgets.forms import Flow, count_text, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import translucent
from lithoscope.gui.widgets.well_search import one_of_each_kind

_WITHOUT_FACIES = Facies(0, NO_FACIES, "#9aa3ab")


class PlugPlot(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.across = self.choice({}, "A measurement or a curve")
        self.up = self.choice({}, "A measurement or a curve")
        self.figure, self.legend, self.table = Figure(), Legend(symbols=True), TableView()
        choices = row("X", self.across), row("Y", self.up), row("Colour", self.facies)
        controls = Flow(*choices, self.scope, self.samples, table_buttons(self.table, workspace, "plug fits"))
        self.body.add(controls, self.figure, self.legend, self.caption, self.table, main=self.figure)

    def refresh(self) -> str | None:
        cored = [well for well in self.workspace.wells if well.core.plugs] or self.workspace.wells
        porosities, permeabilities = likely_measurements(one_of_each_kind(cored))
        if not (any(well.core.plugs for well in cored) or (porosities and permeabilities)):
            return "Import plugs, on the Data page, to plot porosity against permeability by facies."
        names = list(available_targets(one_of_each_kind(cored)))
        self.across.offer(names, next(iter(porosities), None))
        self.up.offer(names, next(iter(permeabilities), names[-1]))
        source, x, y = self.source(others={"none": "One colour"}), self.across.value, self.up.value
        chosen = {well.key for well in (cored if self.scope.value == "all" else self.workspace.selection)}
        wells = [well for well in cored if well.key in chosen]
        with_facies = {well.key for well in source.wells}
        groups = [*source.scheme.facies, _WITHOUT_FACIES]

        def labels_of(well: Well) -> Ints:
            found = source.positions_of(well) if well.key in with_facies else None
            return np.full(well.row_count, len(groups) - 1) if found is None else found % len(groups)

        self.work_then_draw(
            lambda: PlugSamples.gather(wells, x, y, labels_of, source.selection),
            lambda plugs: self._draw(plugs, groups),
        )
        return None

    def clear(self) -> None:
        self.figure.begin()
        self.table.hide()

    def _draw(self, plugs: PlugSamples, groups: list[Facies]) -> None:
        across, up = (Axis(each.name, each.unit, each.is_log) for each in (plugs.x, plugs.y))
        cloud = Cloud.of(plugs.points, plugs.pool.labels)
        self.figure.begin()
        box = LassoBox()
        box.lassoed.connect(
            lambda lasso: self.workspace.highlight_samples(cloud.rows_inside(lasso, plugs.pool))
        )
        chart, colours = self.figure.chart(across.title, up.title, box=box), self.figure.colours
        frame_chart(chart, cloud, across, up)
        self.legend.symbols = len(cloud.points) <= MOST_SYMBOLS
        cloud.draw(chart, groups, translucent(colours.text, 90) if self.legend.symbols else None)
        for group, line in zip(groups, plugs.fit_lines(len(groups))[1:], strict=True):
            if not np.isnan(line.slope):
                x = np.array([line.lowest, line.highest])
                pen = pg.mkPen(QColor(group.colour).darker(130), width=2)
                chart.addItem(
                    pg.PlotCurveItem(x, line.intercept + line.slope * x, pen=pen, antialias=True),
                    ignoreBounds=True,
                )
        shown = groups if len(groups) - 1 in plugs.pool.labels else groups[:-1]
        is_one_colour = self.facies.value == "none"
        self.legend.show_entries([] if is_one_colour else [(group.name, group) for group in shown])
        table = plugs.table([group.name for group in groups])
        if is_one_colour:
            table = table.head(1)  # the one group is all the plugs
        self.table.show_table(table)
        self.table.fit_height(5)
        self.table.show()
        self.caption.setText(f"{count_text(len(cloud.points), 'plug')}, at log depth. {title_of(table)}.")
