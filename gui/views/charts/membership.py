"""A fuzzy run's membership functions, and one sample's degrees in them (Dubois 2004, Figures 6 and 8)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.methods.classifiers.fuzzy import FuzzyClassifier
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import SYMBOLS, Figure
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, label, number, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_view import TableView


class _Sample(NamedTuple):
    """The model's inputs at one depth."""

    well: Well
    depth: float
    step: float
    names: Sequence[str]
    values: Floats


class Membership(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.input = Choice(help="The input whose functions are drawn", none="All inputs")
        help = "The sample to look at. Selecting depths in the tracks sets it too."
        self.sample, self.caption = number(0, -1e7, 1e7, 2, help), label("", muted=True)
        self.figure, self.legend, self.table = Figure(), Legend(symbols=True), TableView()
        controls = row(self.input, None, "Sample at", self.sample)
        self.body.add(controls, self.figure, self.legend, self.caption, self.table, main=self.figure)
        self.input.currentIndexChanged.connect(self.outdate)
        self.sample.valueChanged.connect(self.outdate)
        workspace.highlighted.connect(self._follow_highlight)

    def refresh(self) -> str | None:
        run, well = self.workspace.find_run(lambda model: model.recipe.method == "fuzzy"), self.workspace.well
        if not (run and well):
            return "Train the fuzzy method to see its membership functions."
        depth, jobs = self.sample.value(), self.workspace.jobs

        def read_sample() -> _Sample:
            logs, at = run.model.preparation.logs(well), int(np.abs(well.depth - depth).argmin())
            return _Sample(well, well.depth[at], usual_step(well.depth), logs.names, logs.values[at])

        jobs.quietly(
            self, read_sample, lambda sample: jobs.in_turns(self, self._draw(run, sample)), self._refuse
        )
        return None

    def _refuse(self, message: str) -> None:
        self.figure.begin()
        self.table.hide()
        self.caption.setText(message)
        self.caption.show()

    def _draw(self, run: Run, sample: _Sample) -> Iterator[None]:
        model, fuzzy = run.model, run.model.predictor.fits[0].estimator
        assert isinstance(fuzzy, FuzzyClassifier)
        self.input.offer(dict(enumerate(sample.names)), 0)
        with QSignalBlocker(self.sample):
            self.sample.setSuffix(f" {sample.well.depth_unit}")
            self.sample.setSingleStep(sample.step or 1)
            self.sample.setValue(sample.depth)
        degrees = fuzzy.memberships(sample.values[None])[0]
        self._show_degrees(run, fuzzy, sample, degrees)
        self.legend.show_entries(entries_of([model.scheme]))
        self.figure.begin()
        columns = range(len(sample.names)) if self.input.value is None else [self.input.value]
        for place, column in enumerate(columns):
            title = model.preparation.title_of(sample.names[column])
            chart = self.figure.chart(title, row=place // 3, col=place % 3)
            _draw_functions(
                chart, model, fuzzy, column, sample.values[column], degrees[column], self.figure.colours.text
            )
            yield

    def _show_degrees(self, run: Run, fuzzy: FuzzyClassifier, sample: _Sample, degrees: Floats) -> None:
        rows: list[list[Cell]] = [
            [run.model.scheme.facies[position].label, *own.tolist(), float(fuzzy.weights_ @ own)]
            for position, own in zip(fuzzy.classes_, degrees.T, strict=True)
        ]
        rows += [["Window", *fuzzy.windows_.tolist(), ""], ["Weight", *fuzzy.weights_.tolist(), ""]]
        place = f"{sample.well.name} at {sample.depth:g} {sample.well.depth_unit}"
        self.caption.setText(f"{run.name}: degrees of membership of {place}")
        self.table.show_table(
            make_table(self.caption.text(), ["Facies", *sample.names, "Weighted sum"], rows)
        )
        self.table.fit_height(11)
        for widget in self.caption, self.table:
            widget.setVisible(self.input.value is not None)

    def _follow_highlight(self) -> None:
        if (well := self.workspace.well) and well.key in self.workspace.highlight:
            self.sample.setValue(well.depth[self.workspace.highlight[well.key][0]])


def _draw_functions(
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
        pen = pg.mkPen(colour, width=2)
        chart.addItem(
            pg.PlotCurveItem(fuzzy.grid_[column], fuzzy.functions_[column, index], pen=pen, antialias=True)
        )
        # A symbol at the peak names the curve, as the sample's own are mostly heaped at zero.
        peak = fuzzy.functions_[column, index].argmax()
        places = [(fuzzy.grid_[column][peak], fuzzy.functions_[column, index, peak])]
        if not np.isnan(value):
            places.append((value, degrees[index]))
        symbol = SYMBOLS[position % len(SYMBOLS)]
        markers = pg.ScatterPlotItem(pos=places, symbol=symbol, brush=colour, pen=ink, size=9)
        markers.setZValue(1)
        chart.addItem(markers)
    if not np.isnan(value):
        chart.addLine(x=value, pen=ink)
