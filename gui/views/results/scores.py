"""The runs side by side, and the details of the one in use."""

from typing import Any

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QInputDialog, QMenu, QVBoxLayout, QWidget

from lithoscope.engine.base.tables import title_of
from lithoscope.engine.evaluation import score_tables
from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.evaluation.pe_scoring import ALL, VARIANTS
from lithoscope.engine.evaluation.run import Run
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.pivot import PivotView
from lithoscope.gui.views.results.score_charts import (
    SHORT_METRICS,
    cases_of,
    draw_importance,
    draw_metrics,
    draw_reliability,
    mark_name,
)
from lithoscope.gui.widgets.forms import Choice, button, fill, label, number, row, scroll_area, show_text, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView, copy_tables
from lithoscope.gui.widgets.theme import ink, translucent

_VIEWS = {
    "pivot": "Pivot table",
    "pivots": "Pivot tables of all runs",
    "summary": "Train and test, by variant",
    "wells": "Scores by well",
    "facies": "Scores by facies",
    "thin": "Thin beds",
    "split": "Samples in each set",
    "across": "Chart: metrics across runs",
    "within": "Chart: train and test, by variant",
    "reliability": "Chart: reliability of confidence",
    "importance": "Chart: how much each input matters",
    "recipe": "Recipe and notes",
}
_RUN_HEADINGS = "Run", *SHORT_METRICS, "Scored on", "Comparable"


class ScoresPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.set = Choice(
            {"test": "Test set", "train": "Training set"},
            "Only the test set says how a model will do on new rock.",
        )
        self.variant = Choice(help="\n".join(f"{name}: {text.lower()}." for name, text in VARIANTS.items()))
        self.view, self.mode = Choice(_VIEWS), Choice(score_tables.PIVOT_MODES)
        self.view.setMaxVisibleItems(len(_VIEWS))
        self.thin = number(1.0, 0.05, 100, 2, "Beds thinner than this count as thin.", " m")
        self.runs, self.validation = TableView(), label("")
        self.runs.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.runs.setToolTip(tip("Click a run to use it. Right-click to rename or delete it."))
        self.runs.clicked.connect(lambda index: workspace.use_run(self._run_at(index).key))
        self.runs.doubleClicked.connect(lambda index: self._rename(self._run_at(index)))
        self.runs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.runs.customContextMenuRequested.connect(self._show_menu)
        self.details = scroll_area()
        self.tables: list[TableView] = []
        self.copy = button("Copy", self._copy, "Copy the metrics and the tables below, for a spreadsheet")
        self.body.add(row(self.set, self.variant, None, self.copy), self.runs, self.validation)
        self.body.add(row(self.view, self.mode, self.thin, None), self.details, main=self.details)
        for choice in self.set, self.variant, self.view, self.mode:
            choice.currentIndexChanged.connect(self.outdate)
        self.thin.valueChanged.connect(self.outdate)

    def refresh(self) -> str | None:
        run, runs = self.workspace.run, list(self.workspace.project.facies_runs.values())
        if run is None:
            return "Scores appear here once you have trained a model."
        scored = {variant for each in runs for found in each.scores.values() for variant in found}
        self.variant.offer({ALL: "All samples", **{key: key for key in VARIANTS if key in scored - {ALL}}})
        self._show_runs(run, runs)
        self._describe_validation(run)
        self.mode.setVisible(self.view.value in ("pivot", "pivots"))
        self.thin.setVisible(self.view.value == "thin")
        self.tables, self._column = [], QVBoxLayout()
        page = fill(QWidget(), self._column)
        self._fill_details(run, runs)
        self.details.setWidget(page)
        return None

    def _show_runs(self, run: Run, runs: list[Run]) -> None:
        case, names = (self.set.value, self.variant.value), [mark_name(each, run) for each in runs]
        is_poor = [each.metrics(*case).correct <= each.baseline(*case) for each in runs]

        def style(row: int, column: int, role: int) -> Any:
            if role == Role.BackgroundRole and runs[row] is run:
                return translucent(ink().accent, 60)
            if role == Role.ForegroundRole and (runs[row].optimistic or (is_poor[row] and column in (1, 2))):
                return QColor(ink().warning)
            return names[row] if role == Role.DisplayRole and column == 0 else None

        table = score_tables.metrics_table(runs, *case, against=run)
        self.runs.show_table(table, style, _RUN_HEADINGS)
        hidden = {"Scored on"} if table["Comparable"].any() else {"Scored on", "Comparable"}
        self.runs.show_only(set(table.columns) - hidden)  # how it was scored is said below
        self.runs.fit_height(6)

    def _describe_validation(self, run: Run) -> None:
        case, runs = (self.set.value, self.variant.value), self.workspace.project.facies_runs.values()
        lines = [f"{run.name}: {run.describe_validation(self.set.value).lower()}."]
        is_poor = run.metrics(*case).correct <= run.baseline(*case)
        if is_poor:
            commonest = run.model.scheme.facies[run.model.commonest].name
            lines.append(f"It does no better than always guessing {commonest}.")
        if (score := run.score(*case)) and score.unclassified:
            lines.append(f"{score.unclassified:,} samples had too few logs to be scored.")
        if run.model.subject.is_on_core and not any(facies.key for facies in run.model.scheme.facies):
            lines.append("No facies is marked as key. Edit scheme names and marks them.")
        if any(each.optimistic or each.fitted_shifts for each in runs):
            lines.append("* Tested within the training wells, or on core fitted to them, which flatters.")
        if any(each.differs_from(run) for each in runs if each is not run):
            lines.append("† Not comparable with the run in use.")
        honest = self.set.value == "test" and run.split == "wells" and not (is_poor or run.is_stale)
        show_text(self.validation, " ".join(lines), is_warning=not honest)

    def _fill_details(self, run: Run, runs: list[Run]) -> None:
        view, case = self.view.value, (self.set.value, self.variant.value)
        if view == "recipe" or not any(run.scores.values()):
            recipe = TableView()
            recipe.show_table(score_tables.recipe_table(run))
            recipe.wrap_last_column()
            self.tables.append(recipe)
            self._column.addWidget(recipe)
            return
        if view in ("across", "within", "reliability", "importance"):
            self._add_chart(view, run, runs)
            return
        if view in ("pivot", "pivots"):
            for each in runs if view == "pivots" else [run]:
                if score := each.score(*case):
                    self._add(self._make_pivot(each, score), f"{mark_name(each, run)}. ")
        else:
            makers = {
                "summary": lambda: score_tables.summary_table(run),
                "wells": lambda: score_tables.well_table(run, *case),
                "facies": lambda: score_tables.facies_table(run, *case),
                "thin": lambda: score_tables.thin_bed_table(runs, self.thin.value(), *case),
                "split": lambda: score_tables.split_table(run),
            }
            if len(table := makers[view]()):
                shown = TableView(sortable=view in ("wells", "facies"))
                shown.show_table(table)
                self._add(shown)
        if not self.tables:
            self._column.addWidget(
                label("There is no such score with this validation, set and variant.", muted=True)
            )
        self._column.addStretch()

    def _make_pivot(self, run: Run, score: Comparison) -> PivotView:
        scheme, highlight = run.model.scheme, self.workspace.highlight_samples
        table = score_tables.pivot_table(score, scheme, self.mode.value)
        return PivotView(table, score, scheme, lambda samples: highlight(run.rows_by_well(samples)))

    def _add(self, view: TableView, prefix: str = "") -> None:
        view.fit_height(40)
        self.tables.append(view)
        self._column.addWidget(label(prefix + title_of(view.table), muted=True))
        self._column.addWidget(view)

    def _add_chart(self, view: str, run: Run, runs: list[Run]) -> None:
        figure, legend = Figure(), Legend(symbols=view == "reliability")
        case = self.set.value, self.variant.value
        across = [(mark_name(each, run), each, *case) for each in runs if each.score(*case)]
        if view == "importance":
            draw_importance(figure, run)
        elif view == "reliability":
            legend.show_entries(draw_reliability(figure, across))
        else:
            legend.show_entries(draw_metrics(figure, across if view == "across" else cases_of(run)))
        self._column.addWidget(figure, 1)
        self._column.addWidget(legend)
        tick = "The tick on each bar of Correct marks always guessing the commonest facies."
        notes = {
            "across": tick,
            "within": tick,
            "importance": "Measured on held-out samples. Inputs that stand in for each other both rank low.",
            "reliability": "On the diagonal, samples given a confidence of 0.7 are right 7 times in 10.",
        }
        self._column.addWidget(label(notes[view], muted=True))

    def _run_at(self, index: QModelIndex) -> Run:
        return list(self.workspace.project.facies_runs.values())[index.row()]

    def _show_menu(self, point: QPoint) -> None:
        """It acts on the run under the pointer, which need not be the one in use."""
        menu = QMenu(self.runs)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.runs.actions())
        if (index := self.runs.indexAt(point)).isValid():
            run = self._run_at(index)
            name = run.name.replace("&", "&&")
            menu.addAction(f"Rename the run {name}…", lambda: self._rename(run))
            menu.addAction(f"Delete the run {name}", lambda: self._delete(run))
        menu.popup(self.runs.viewport().mapToGlobal(point))

    def _rename(self, run: Run) -> None:
        name, agreed = QInputDialog.getText(self, "Rename run", "Name:", text=run.name)
        project = self.workspace.project
        if agreed and name.strip() and run.key in project.facies_runs:
            self.workspace.edit(
                "Rename run", project.with_runs([project.facies_runs[run.key].with_name(name.strip())])
            )

    def _delete(self, run: Run) -> None:
        self.workspace.edit("Delete run", self.workspace.project.without_run(run.key))

    def _copy(self) -> None:
        copy_tables(view.table for view in (self.runs, *self.tables))
        self.workspace.say("Copied the tables.")
