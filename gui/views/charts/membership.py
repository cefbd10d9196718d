"""A fuzzy run's membership functions, and one sample's degrees in them (Dubois 2004, Figures 6 and 8)."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.tables import (
    Cell,
    make_table,
)
from lithoscope.engine.learning.model import Model
from lithoscope.engine.methods.classifiers.fuzzy import FuzzyClassifier
from lithoscope.engine.wells.depths import usual_step
from lithoscope.gui.plotting.figure import SYMBOLS, Figure
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, label, number, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_view import TableView


class Membership(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.input, self.caption = (
            Choice(help="The input whose functions are drawn", none="All inputs"),
            label("", muted=True),
        )
        self.sample = number(
            0, -1e7, 1e7, 2, "The sample to look at. Selecting depths in the tracks sets it too."
        )
        self.figure, self.legend, self.table = Figure(), Legend(symbols=True), TableView()
        self.body.addLayout(row(self.input, None, "Sample at", self.sample))
        self.body.addWidget(self.figure, 1)
        for widget in self.legend, self.caption, self.table:
            self.body.addWidget(widget)
        self.input.currentIndexChanged.connect(self.outdate)
        self.sample.valueChanged.connect(self.outdate)
        workspace.highlighted.connect(self._follow_highlight)

    def refresh(self) -> str | None:
        run, well = self.workspace.latest_of("fuzzy"), self.workspace.well
        if not (run and well):
            return "Train the fuzzy method to see its membership functions."
        model, fuzzy = run.model, run.model.predictor.fits[0].estimator
        assert isinstance(fuzzy, FuzzyClassifier)
        logs = model.preparation.logs(well)
        self.input.offer(dict(enumerate(logs.names)), 0)
        sample = int(np.abs(well.depth - self.sample.value()).argmin())
        with QSignalBlocker(self.sample):
            self.sample.setSuffix(f" {well.depth_unit}")
            self.sample.setSingleStep(usual_step(well.depth) or 1)
            self.sample.setValue(well.depth[sample])
        degrees = fuzzy.memberships(logs.values[[sample]])[0]
        self.figure.begin()
        for place, column in enumerate(
            range(len(logs.names)) if self.input.value is None else [self.input.value]
        ):
            chart = self.figure.chart(
                model.preparation.title_of(logs.names[column]), row=place // 3, col=place % 3
            )
            _draw(
                chart,
                model,
                fuzzy,
                column,
                logs.values[sample, column],
                degrees[column],
                self.figure.colours.text,
            )
        self.legend.show_entries(entries_of([model.scheme]))
        facies = [model.scheme.facies[position] for position in fuzzy.classes_]
        rows: list[list[Cell]] = [
            [each.label, *degrees[:, i].tolist(), float(fuzzy.weights_ @ degrees[:, i])]
            for i, each in enumerate(facies)
        ]
        rows += [["Window", *fuzzy.windows_.tolist(), ""], ["Weight", *fuzzy.weights_.tolist(), ""]]
        title = (
            f"{run.name}: degrees of membership of {well.name} at {well.depth[sample]:g} {well.depth_unit}"
        )
        self.caption.setText(title)
        self.table.show_table(make_table(title, ["Facies", *logs.names, "Weighted sum"], rows))
        self.table.setVisible(self.input.value is not None)
        self.caption.setVisible(self.input.value is not None)
        self.table.fit_height(11)
        return None

    def _follow_highlight(self) -> None:
        if (well := self.workspace.well) and well.key in self.workspace.highlight:
            self.sample.setValue(well.depth[self.workspace.highlight[well.key][0]])


def _draw(
    chart: pg.PlotItem,
    model: Model,
    fuzzy: FuzzyClassifier,
    column: int,
    value: float,
    degrees: Floats,
    ink: str,
) -> None:
    chart.setYRange(0, 1)
    for index, position in enumerate(fuzzy.classes_):
        colour = model.scheme.facies[position].colour
        chart.plot(
            fuzzy.grid_[column],
            fuzzy.functions_[column, index],
            pen=pg.mkPen(colour, width=2),
            antialias=True,
        )
        if not np.isnan(value):
            marker = pg.ScatterPlotItem(
                [value],
                [degrees[index]],
                symbol=SYMBOLS[position % len(SYMBOLS)],
                brush=colour,
                pen=ink,
                size=9,
            )
            marker.setZValue(1)
            chart.addItem(marker)
    if not np.isnan(value):
        chart.addLine(x=value, pen=ink)
