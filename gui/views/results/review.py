"""The classified wells, with those least to be trusted first."""

from math import isnan
from typing import Any

from pandas import DataFrame
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from lithoscope.engine.evaluation.metrics import COMMONEST_WORDS
from lithoscope.engine.evaluation.review import Review, review_table, urgency
from lithoscope.engine.evaluation.well_scores import IN_TRAINING
from lithoscope.engine.learning.facies.log_checks import correct_log
from lithoscope.engine.project.project import Project
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.gui.state.workspace import Staleness, Workspace
from lithoscope.gui.widgets.forms import button, check, count_text, label, row, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink

_NARROW_COLUMNS = "Well", "Outcome", "Why"
_USUAL_COLUMNS = *_NARROW_COLUMNS, "Expected correct", "Correct in core", COMMONEST_WORDS[0]
_MERGED_COLUMNS = "Expected from", "Expected to", "Scored"
"""On screen these are part of the cells before them."""
_NARROW = 760
_MOST_WRAPPED_ROWS = 200
_TIPS = {
    "Expected correct": "From the logs alone. About four wells in five fall within the range.",
    "Correct in core": "Held out and blind scores are real. One in training is no guide.",
}


class ReviewPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.caption, self.table = label(""), TableView(sortable=True)
        self.only_doubtful = check("Only those to look at", "Hide the wells that are ok")
        self.all_figures = check("All figures", "Show every column. Copy and Save always have them all.")
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setVerticalScrollMode(TableView.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.clicked.connect(self._select_well)
        self.details = label("")
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.show_logs = button("Show its logs", lambda: workspace.wanted.emit("Logs"))
        self.show_why = button(
            "Why at a depth…", lambda: workspace.wanted.emit("Why"), "Then click in the logs"
        )
        self.correct = button("", self._correct_log, "Add a gain and offset to the log, and classify again")
        self._is_narrow = False
        self._staleness = Staleness(self, workspace)
        self._staleness.checked.connect(self._show_stale_wells)
        self._reviews: dict[str, Review] = {}
        """By well key, in the table's own order."""
        buttons = table_buttons(self.table, workspace, "review")
        self.body.add(self.caption, row(self.only_doubtful, self.all_figures, None, buttons))
        buttons = row(self.show_logs, self.show_why, self.correct, None)
        self.body.add(self.table, self.details, buttons, main=self.table)
        self.only_doubtful.toggled.connect(self.outdate)
        self.all_figures.toggled.connect(self.outdate)
        workspace.selected.connect(self._describe_well)

    def refresh(self) -> str | None:
        run, results = self.workspace.run, self.workspace.results
        if not (run and results):
            return "Classify wells, and those least to be trusted are listed here first."
        only_doubtful = self.only_doubtful.isChecked()

        def list_reviews() -> tuple[dict[str, Review], DataFrame]:
            ranked = sorted(results.items(), key=lambda item: urgency(item[1].review))
            reviews = {
                key: result.review
                for key, result in ranked
                if result.review.outcome != "ok" or not only_doubtful
            }
            return reviews, review_table(reviews.values())

        self.workspace.jobs.quietly(self, list_reviews, lambda found: self._show(*found))
        doubtful = sum(result.review.outcome != "ok" for result in results.values())
        order = " The lowest share correct comes first." if run.model.subject.is_on_core else ""
        self.caption.setText(
            f"{run.name}: {doubtful:,} of {count_text(len(results), 'well')} to look at.{order}"
        )
        return None

    def _show(self, reviews: dict[str, Review], table: DataFrame) -> None:
        self._reviews, self._is_narrow = reviews, self.width() < _NARROW
        keys, headings = list(reviews), list(table.columns)

        def style(row: int, column: int, role: int) -> Any:
            review, heading = reviews[keys[row]], headings[column]
            if (role, heading) == (Role.DisplayRole, "Outcome") and self._staleness.is_stale(keys[row]):
                return "stale"
            return _style_cell(review, heading, role)

        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.show_table(table, style)
        self._fit_columns()
        self._describe_well()

    def _show_stale_wells(self) -> None:
        self.table.source.restyle()
        self.table.viewport().update()
        self._describe_well()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_narrow != (self.width() < _NARROW):
            self.outdate()

    def _fit_columns(self) -> None:
        table, every = self.table.source.table, self.all_figures.isChecked()
        wanted = _NARROW_COLUMNS if self._is_narrow else _USUAL_COLUMNS
        for position, heading in enumerate(table.columns):
            is_empty = heading not in ("Well", "Why") and table[heading].isna().all()
            is_hidden = heading in _MERGED_COLUMNS if every else heading not in wanted or is_empty
            self.table.setColumnHidden(position, bool(is_hidden))
        if not every:
            self.table.setColumnWidth(len(table.columns) - 1, 60)  # and it stretches to the edge
        is_wrapped = not every and len(table) <= _MOST_WRAPPED_ROWS
        self.table.setWordWrap(is_wrapped)
        if is_wrapped:
            self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def _select_well(self, index: QModelIndex) -> None:
        self.workspace.select([list(self._reviews)[self.table.source.order[index.row()]]])

    def _describe_well(self) -> None:
        well = self.workspace.well
        review = self._reviews.get(well.key) if well else None
        self.details.setText(_describe_review(review) if review else "Click a well to see more.")
        self.show_logs.setEnabled(review is not None)
        correction = review.correction if review else None
        if well and correction and self._staleness.is_stale(well.key) is False:
            self.correct.setText(f"Correct the log ({str(correction).replace('=', ' ')})")
            self.correct.show()
        else:
            self.correct.hide()

    def _correct_log(self) -> None:
        well, run = self.workspace.well, self.workspace.run
        if not (well and run and (review := self._reviews.get(well.key))):
            return

        def correct_and_classify(project: Project) -> Project:
            result = project.result(run.key, well.key)
            if result is None or result.review is not review:  # as after a second click
                return project
            project = project.with_wells([correct_log(project.wells[well.key], review.correction)])
            results = classify_wells(project.facies_runs[run.key].model, [project.wells[well.key]])
            return project.with_results(run.key, results)

        self.workspace.change("Correct the log", correct_and_classify)


def _style_cell(review: Review, heading: str, role: int) -> Any:
    if role == Role.DisplayRole:
        return _merge_cells(review, heading)
    if (role, heading) == (Role.ForegroundRole, "Outcome") and review.outcome != "ok":
        return QColor(ink().warning)
    if (role, heading) == (Role.ForegroundRole, "Correct in core") and review.scored_on == IN_TRAINING:
        return QColor(ink().muted)
    if role == Role.TextAlignmentRole and heading in _USUAL_COLUMNS:
        return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
    return tip(_TIPS[heading]) if role == Role.ToolTipRole and heading in _TIPS else None


def _merge_cells(review: Review, heading: str) -> str | None:
    if heading == "Expected correct" and not isnan(review.expected):
        return f"{review.expected:.2f} ({review.expected_low:.2f} to {review.expected_high:.2f})"
    if heading == "Correct in core" and review.scored_on:
        return f"{review.correct:.2f} {review.scored_on}"
    return None


def _describe_review(review: Review) -> str:
    if review.problem:
        return review.problem
    figures = [
        review.describe_share(),
        f"{review.classified:.0%} of samples classified",
        f"{review.unfamiliar:.0%} unlike training",
        f"mean confidence {review.confidence:.2f}",
    ]
    text = f"{review.well}: {', '.join(filter(None, figures))}."
    doubts = f"Look at it because {'; '.join(review.reasons)}." if review.reasons else ""
    return "\n".join(filter(None, [text, doubts, review.why_outside]))
