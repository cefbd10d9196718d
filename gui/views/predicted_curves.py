"""The view of curve models: their held-out scores, and the buttons that apply them."""

import numpy as np
import pyqtgraph as pg
from pandas import DataFrame
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QPushButton, QSplitter, QTabWidget, QWidget

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.logs.inputs.selections import Lasso
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries import curve_scores
from lithoscope.engine.wells.predictions import curve_names
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.batch import predict_files
from lithoscope.engine.workflows.exporting import export_wells
from lithoscope.engine.workflows.predicting import predict_in_project, predicted_wells, switch_everywhere
from lithoscope.gui.plotting.figure import Figure, LassoBox, Points, show_logarithms
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, button, check, column, count_text, label, row, show_text
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.runs import save_model_of, tell_outcomes
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink, translucent

_MOST_POINTS = 2500
_BY_WELL, _COMPARED, _PREDICTED, _EQUATION = _TABS = "By well", "All models", "Predicted wells", "Equation"


class PredictedAgainstMeasured(Figure):
    """A click goes to that sample in the logs, and a lasso lights up the samples within it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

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

        def pick(x: float, y: float, _: bool) -> None:
            nearest = rows[((points[rows] - (x, y)) ** 2).sum(axis=1).argmin()]
            key, row = run.well_keys[samples.well[nearest]], int(samples.row[nearest])
            if (found := self._workspace.project.wells.get(key)) and row < found.row_count:
                self._workspace.go_to_depth(key, found.depth[row])

        def lasso(shape: Lasso) -> None:
            held, wells = samples.where(shape.contains(*points.T)), self._workspace.project.wells
            lit = {run.well_keys[n]: held.row[held.well == n] for n in np.unique(held.well)}
            self._workspace.highlight_samples(
                {key: found[found < wells[key].row_count] for key, found in lit.items() if key in wells}
            )

        self.box.clicked.connect(pick)
        self.box.lassoed.connect(lasso)


def _thin(rows: Ints) -> Ints:
    return rows[:: len(rows) // _MOST_POINTS + 1]


class PredictedCurves(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown: tuple[object, ...] = ()
        self.model = Choice(help="The model whose scores are shown, and which the buttons apply.")
        self.model.activated.connect(
            lambda: workspace.edit_layout("Choose a model", curve_run=self.model.value)
        )
        self.headline, self.notes = label("", bold=True), label("", muted=True)
        self.chart = PredictedAgainstMeasured(workspace)
        self.tabs, self.tables = QTabWidget(), {name: TableView(sortable=name != _EQUATION) for name in _TABS}
        for name, table in self.tables.items():
            page = QWidget()
            page.setLayout(column(table, row(table_buttons(table, workspace, name), None)))
            self.tabs.addTab(page, name)
        self.tables[_BY_WELL].setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.tables[_BY_WELL].clicked.connect(lambda index: self._show_well(index.row()))
        self._halves = halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(self.tabs)
        halves.addWidget(self.chart)
        halves.setSizes([540, 460])
        self._add_buttons()
        self.body.add(self.headline, self.notes, halves, main=halves)

    @property
    def run(self) -> CurveRun:
        return self.workspace.project.curve_runs[self.model.value]

    def refresh(self) -> str | None:
        project = self.workspace.project
        runs = project.curve_runs
        if not (run := project.curve_run_in_use):
            self._shown = ()
            return (
                "No model of a curve yet.\nUse Prepare > Predict a curve to learn a missing log, "
                "an interpretation, or plug porosity and permeability."
            )
        self.model.offer({key: run.name for key, run in runs.items()})
        self.model.choose(run.key)
        self.everywhere.setVisible(run.model.subject.is_on_core)
        self.everywhere.setChecked(run.model.recipe.everywhere)
        self.fill.setEnabled(run.model.target.source != "plugs")
        self.export.setEnabled(bool(predicted_wells(project, run.key)))
        shown = run, tuple(runs.values()), project.curve_reviews.get(run.key), ink()
        if shown != self._shown:
            self._shown = shown
            self.workspace.jobs.quietly(
                self, lambda: _describe(project, run), lambda found: self._show(run, *found)
            )
        return None

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > 1.3 * self.height()
        self._halves.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)

    def _add_buttons(self) -> None:
        workspace = self.workspace
        help = "Also add the measured curve with its gaps, and what is left out, filled and flagged."
        self.fill = check("Fill gaps", help)
        self.everywhere = check(
            "Everywhere", "Also predict outside the zones and depths in which the plugs lay."
        )
        self.everywhere.clicked.connect(self._switch_everywhere)
        self.predict_selected = button(
            "Predict selected",
            lambda: self._predict(workspace.selection),
            "Add the predicted curve and its range to the wells selected in the browser",
        )
        self.predict_all = button("Predict all", lambda: self._predict(workspace.wells), "And to every well")
        self.export = button("Export…", self._export, "One LAS for each predicted well")
        more, self.menu = QPushButton("More"), QMenu(self)
        self.menu.addAction("Train another…", lambda: workspace.command_wanted.emit("Predict a curve"))
        self.menu.addAction("Predict a folder, LAS to LAS…", self._predict_folder)
        self.menu.addAction("Save the model…", lambda: save_model_of(self, workspace, self.run))
        self.menu.addAction("Delete the model and its curves", self._delete)
        more.setMenu(self.menu)
        self.body.addLayout(row("Model", self.model, None, more))
        self.body.addLayout(
            row(self.predict_selected, self.predict_all, self.fill, self.everywhere, self.export, None)
        )

    @property
    def _should_fill_gaps(self) -> bool:
        return self.fill.isEnabled() and self.fill.isChecked()

    def _predict(self, wells: list[Well]) -> None:
        workspace, run, fill_gaps = self.workspace, self.run, self._should_fill_gaps
        keys, target = [well.key for well in wells], run.model.target.name
        if not keys:
            workspace.say("Select the wells to predict, in the browser.")
            return

        def report() -> None:
            found = workspace.project.curve_reviews.get(run.key, {})
            tell_outcomes(workspace, f"Predicted {target} in", [found[key] for key in keys if key in found])

        workspace.change(
            f"Predict {target}", lambda project: predict_in_project(project, run.key, keys, fill_gaps), report
        )

    def _switch_everywhere(self) -> None:
        key = self.run.key
        self.workspace.change("Predict everywhere", lambda project: switch_everywhere(project, key))

    def _predict_folder(self) -> None:
        workspace, model, fill_gaps = self.workspace, self.run.model, self._should_fill_gaps
        if places := file_dialogs.batch_places(self, "The folder of wells to predict", model.preparation):
            source, tops, folder = places
            workspace.jobs.run(
                "Predicting the folder",
                lambda: predict_files(model, source, folder, fill_gaps, tops=tops),
                lambda reviews: tell_outcomes(
                    workspace, f"Predicted {model.target.name} in", reviews, f", into {folder}"
                ),
            )

    def _export(self) -> None:
        if folder := file_dialogs.folder(self, "The folder for the LAS files"):
            workspace, project, key = self.workspace, self.workspace.project, self.run.key
            wells = predicted_wells(project, key)
            workspace.jobs.run(
                "Exporting",
                lambda: export_wells(project, key, wells, folder),
                lambda notes: workspace.say(f"Exported {count_text(len(wells), 'well')} to {folder}.", notes),
            )

    def _delete(self) -> None:
        run = self.run
        self.workspace.change(f"Delete {run.name}", lambda project: project.without_run(run.key))

    def _show(self, run: CurveRun, headline: str, tables: dict[str, DataFrame | None]) -> None:
        show_text(self.headline, headline, is_warning=run.is_stale)
        model = run.model
        trained = (
            f"From {', '.join(model.preparation.inputs)}; {count_text(model.sample_count, 'sample')} "
            f"in {count_text(len(model.wells), 'well')}. "
            f"In those, judge the model by {curve_names(model.target.name).held}, which never saw the well."
        )
        self.notes.setText(" ".join([trained, *run.notes[:3]]))
        for position, name in enumerate(_TABS):
            self.tabs.setTabVisible(position, tables[name] is not None)
            if (table := tables[name]) is not None:
                self.tables[name].show_table(table)
        self.chart.setVisible(run.held_out is not None)
        self.chart.show_run(run)

    def _show_well(self, table_row: int) -> None:
        if samples := self.run.held_out:
            position = self.tables[_BY_WELL].source.order[table_row]
            self.chart.show_run(self.run, samples.wells[position])


def _describe(project: Project, run: CurveRun) -> tuple[str, dict[str, DataFrame | None]]:
    reviews = project.curve_reviews.get(run.key, {}).values()
    tables = {
        _BY_WELL: curve_scores.curve_well_table(run) if run.held_out else None,
        _COMPARED: curve_scores.curve_summary_table(list(project.curve_runs.values())),
        _PREDICTED: curve_scores.curve_review_table(reviews) if reviews else None,
        _EQUATION: curve_scores.equation_table(run),
    }
    if not run.held_out:
        headline = "This model has no scores here, as it was not validated in this project."
        return f"{headline} {curve_scores.describe_mean(run)}".strip(), tables
    metrics, unit = run.metrics(), run.model.target.scored_unit
    headline = (
        f"{run.describe_validation()}: RMSE {f'{metrics.rmse:.3g} {unit}'.strip()}, R² {metrics.r2:.2f}. "
        f"The 80 % range holds {100 * metrics.coverage:.0f} % of the measured values."
    )
    return f"{headline} {curve_scores.describe_mean(run)}".strip(), tables
