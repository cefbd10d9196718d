"""Each classified well that has core against that core, blind or in training."""

from typing import Any

from pandas import DataFrame
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.tables import title_of
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.evaluation.score_tables import PIVOT_MODES
from lithoscope.engine.evaluation.well_scores import (
    BLIND,
    HELD_OUT,
    IN_TRAINING,
    WellScore,
    compare_with_core,
    score_table,
)
from lithoscope.engine.learning.facies.model import ClusterModel
from lithoscope.engine.project.project import Project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.pivot import PivotView
from lithoscope.gui.views.results.score_charts import SHORT_METRICS
from lithoscope.gui.widgets.forms import Choice, column, count_text, fill, label, row, scroll_area
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink

_CORRECT_AND_COMMONEST = 3, 4  # columns
Scores = list[tuple[str, WellScore]]
"""With the key of each well."""


class CoreScoresPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.caption, self.table = label(""), TableView(sortable=True)
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.clicked.connect(self._choose_row)
        self.pivot_caption, self.mode = label("", muted=True), Choice(PIVOT_MODES)
        self.mode.currentIndexChanged.connect(lambda: self._show_pivot())
        self.pivot: PivotView | None = None
        self._details = scroll_area()
        self._scores: Scores = []
        self._chosen = ("", "")
        """The key of the well whose pivot table is shown, and how it was scored."""
        buttons = table_buttons(self.table, workspace, "core scores")
        self.body.addLayout(row(self.caption, buttons, stretch=[1]))
        self.body.addWidget(self.table, 2)
        self.body.addLayout(row(self.pivot_caption, self.mode, stretch=[1]))
        self.body.addWidget(self._details, 3)
        # Queued, as a click on the pivot table selects a well, and the table must outlive the click.
        workspace.selected.connect(self._follow_selection, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> str | None:
        run, project = self.workspace.run, self.workspace.project
        if run and isinstance(run.model, ClusterModel):
            return "Electrofacies are found without core, so core cannot score them."
        if not (run and any(project.wells[key].core.descriptions for key in self.workspace.results)):
            return "Classify a well that has core, and its score and pivot table appear here."

        def score_wells() -> tuple[Scores, DataFrame, list[bool]]:
            scores = _score_wells(project, run)
            is_poor = [score.metrics.correct <= score.commonest for _, score in scores]
            return scores, score_table(score for _, score in scores), is_poor

        self.workspace.jobs.quietly(self, score_wells, lambda found: self._show(run, *found))
        return None

    def _show(self, run: Run, scores: Scores, table: DataFrame, is_poor: list[bool]) -> None:
        self._scores = scores

        def style(row: int, column: int, role: int) -> Any:
            if role != Role.ForegroundRole:
                return None
            if scores[row][1].scored_on == IN_TRAINING:
                return QColor(ink().muted)
            return QColor(ink().warning) if is_poor[row] and column in _CORRECT_AND_COMMONEST else None

        headings = ["Well", "Scored", "Samples", *SHORT_METRICS, "Notes"]
        self.table.show_table(table, style, headings)
        self.table.wrap_last_column()
        blind = sum(score.scored_on == BLIND for _, score in scores)
        self.caption.setText(
            f"{run.name}: {count_text(blind, 'blind well')}. A score in training is no guide to other wells."
            if scores
            else "No well has both core and a result that is up to date. Classify again."
        )
        if self._chosen[0] not in dict(scores):
            self._chosen = next(((key, score.scored_on) for key, score in scores), ("", ""))
        self._show_pivot()
        self._follow_selection()

    def _follow_selection(self) -> None:
        """The pivot table is the selected well's, if it has a score."""
        well = self.workspace.well
        found = [(key, score.scored_on) for key, score in self._scores if well and key == well.key]
        if found and self._chosen not in found:
            self._chosen = found[0]
            self._show_pivot()

    def _choose_row(self, index: QModelIndex) -> None:
        key, score = self._scores[self.table.source.order[index.row()]]
        self._chosen = key, score.scored_on
        self.workspace.select([key])
        self._show_pivot()

    def _show_pivot(self) -> None:
        page, self.pivot = QWidget(), None
        self.pivot_caption.clear()
        if self._scores:
            chosen = (each for each in self._scores if (each[0], each[1].scored_on) == self._chosen)
            key, score = next(chosen, self._scores[0])
            table, highlight = score.pivot_table(self.mode.value), self.workspace.highlight_samples
            self.pivot = PivotView(table, score.comparison, score.scheme, lambda s: highlight({key: s.row}))
            self.pivot_caption.setText(title_of(table))
            fill(page, column(self.pivot, None))
        self._details.setWidget(page)


def _score_wells(project: Project, run: Run) -> Scores:
    """Blind wells come first. A training well has its held-out score too."""
    found = []
    for key in project.results[run.key]:
        checkpoint()
        well = project.wells[key]
        if not well.core.descriptions or project.is_stale(run.key, key):
            continue
        if log := project.facies_log(run.key, key):
            found.append((key, compare_with_core(run.model, well, log)))
        if run.split == "wells" and key in run.held_out and not run.is_held_out_stale(well):
            found.append((key, compare_with_core(run.model, well, run.held_out[key], HELD_OUT)))
    scores = [(key, score) for key, score in found if score]
    return sorted(scores, key=lambda each: [BLIND, HELD_OUT, IN_TRAINING].index(each[1].scored_on))
