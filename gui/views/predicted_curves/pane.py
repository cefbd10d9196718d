"""The view of curve models: their held-out scores, and the buttons that apply them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QPushButton, QSplitter, QTabWidget, QWidget

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries import curve_scores
from lithoscope.engine.workflows.predicting import predicted_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.predicted_curves import actions
from lithoscope.gui.views.predicted_curves.scatter import PredictedAgainstMeasured
from lithoscope.gui.widgets.forms import Choice, button, check, column, count_text, label, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink

if TYPE_CHECKING:
    from pandas import DataFrame

_BY_WELL, _COMPARED, _PREDICTED, _EQUATION = _TABS = "By well", "All models", "Predicted wells", "Equation"


class PredictedCurves(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown: tuple[object, ...] = ()
        self.model = Choice(help="The model whose scores are shown, and which the buttons apply.")
        self.model.activated.connect(
            lambda: workspace.edit_layout("Choose a model", curve_run=self.model.value)
        )
        self.headline, self.notes = label("", bold=True), label("", muted=True)
        self.chart = PredictedAgainstMeasured()
        self.chart.picked.connect(self._go_to_sample)
        self.chart.lassoed.connect(self._highlight)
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
        self.body.addWidget(self.headline)
        self.body.addWidget(self.notes)
        self.body.addWidget(halves, 1)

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
        shown = run, tuple(runs), project.curve_reviews.get(run.key), ink()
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
        self.everywhere.clicked.connect(lambda: actions.switch_everywhere(workspace, self.run))
        self.predict_selected = button(
            "Predict selected",
            lambda: self._predict(selected_only=True),
            "Add the predicted curve and its range to the wells selected in the browser",
        )
        self.predict_all = button(
            "Predict all", lambda: self._predict(selected_only=False), "And to every well"
        )
        self.export = button(
            "Export…", lambda: actions.export(self, workspace, self.run), "One LAS for each predicted well"
        )
        entries: dict[str, Callable[[], None]] = {
            "Train another…": lambda: workspace.command_wanted.emit("Predict a curve"),
            "Predict a folder, LAS to LAS…": lambda: actions.predict_folder(
                self, workspace, self.run, self._should_fill_gaps
            ),
            "Save the model…": lambda: actions.save(self, workspace, self.run),
            "Delete the model and its curves": lambda: actions.delete(workspace, self.run),
        }
        more, self.menu = QPushButton("More"), QMenu(self)
        for text, action in entries.items():
            self.menu.addAction(text, action)
        more.setMenu(self.menu)
        self.body.addLayout(row("Model", self.model, None, more))
        self.body.addLayout(
            row(self.predict_selected, self.predict_all, self.fill, self.everywhere, self.export, None)
        )

    @property
    def _should_fill_gaps(self) -> bool:
        return self.fill.isEnabled() and self.fill.isChecked()

    def _predict(self, selected_only: bool) -> None:
        if wells := self.workspace.selection if selected_only else self.workspace.wells:
            actions.predict(self.workspace, self.run, wells, self._should_fill_gaps)
        else:
            self.workspace.say("Select the wells to predict, in the browser.")

    def _show(self, run: CurveRun, headline: str, tables: "dict[str, DataFrame | None]") -> None:
        self.headline.setText(headline)
        model = run.model
        trained = (
            f"From {', '.join(model.preparation.inputs)}; {count_text(model.sample_count, 'sample')} "
            f"in {count_text(len(model.wells), 'well')}."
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

    def _go_to_sample(self, key: str, row: int) -> None:
        if (well := self.workspace.project.wells.get(key)) and row < well.row_count:
            self.workspace.go_to_depth(key, well.depth[row])

    def _highlight(self, rows: Mapping[str, Ints]) -> None:
        wells = self.workspace.project.wells
        self.workspace.highlight_samples(
            {key: found[found < wells[key].row_count] for key, found in rows.items() if key in wells}
        )


def _describe(project: Project, run: CurveRun) -> "tuple[str, dict[str, DataFrame | None]]":
    reviews = project.curve_reviews.get(run.key, {}).values()
    tables = {
        _BY_WELL: curve_scores.curve_well_table(run) if run.held_out else None,
        _COMPARED: curve_scores.curve_summary_table(list(project.curve_runs.values())),
        _PREDICTED: curve_scores.curve_review_table(reviews) if reviews else None,
        _EQUATION: curve_scores.equation_table(run),
    }
    if not run.held_out:
        return "This model has no scores here, as it was not validated in this project.", tables
    metrics, unit = run.metrics(), run.model.target.scored_unit
    headline = (
        f"{run.describe_validation()}: RMSE {f'{metrics.rmse:.3g} {unit}'.strip()}, R² {metrics.r2:.2f}. "
        f"The 80 % range holds {100 * metrics.coverage:.0f} % of the measured values."
    )
    return headline, tables
