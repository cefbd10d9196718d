"""The classified wells, with those least to be trusted first."""

from math import isnan
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from lithoscope.engine.evaluation.corrections import correct_log
from lithoscope.engine.evaluation.metrics import COMMONEST_WORDS
from lithoscope.engine.evaluation.review import Review, review_table, urgency
from lithoscope.engine.evaluation.well_scores import IN_TRAINING
from lithoscope.engine.project.project import Project
from lithoscope.engine.workflows.classifying import classify_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import button, check, count_text, label, row, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_view import Role, TableView, table_buttons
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
        self._reviews: dict[str, Review] = {}
        """By well key, in the table's own order."""
        buttons = table_buttons(self.table, workspace, "review")
        self.body.addWidget(self.caption)
        self.body.addLayout(row(self.only_doubtful, self.all_figures, None, buttons))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.details)
        self.body.addLayout(row(self.show_logs, self.show_why, self.correct, None))
        self.only_doubtful.toggled.connect(self.outdate)
        self.all_figures.toggled.connect(self.outdate)
        workspace.selected.connect(self._describe_well)

    def refresh(self) -> str | None:
        run, project = self.workspace.run, self.workspace.project
        if not (run and (results := project.results.get(run.key))):
            return "Classify wells, and those least to be trusted are listed here first."
        doubtful = [key for key, result in results.items() if result.review.outcome != "ok"]
        shown = doubtful if self.only_doubtful.isChecked() else results
        keys = sorted(shown, key=lambda key: urgency(results[key].review))
        self._reviews = {key: results[key].review for key in keys}
        table = review_table(self._reviews.values())
        headings, self._is_narrow = list(table.columns), self.width() < _NARROW

        def style(row: int, column: int, role: int) -> Any:
            review, heading = results[keys[row]].review, headings[column]
            if role == Role.DisplayRole:
                is_stale = heading == "Outcome" and project.is_stale(run.key, keys[row])
                return "stale" if is_stale else _merge_cells(review, heading)
            if role == Role.ForegroundRole and heading == "Outcome" and review.outcome != "ok":
                return QColor(ink().warning)
            if (
                role == Role.ForegroundRole
                and heading == "Correct in core"
                and review.scored_on == IN_TRAINING
            ):
                return QColor(ink().muted)
            if role == Role.TextAlignmentRole and heading in _TIPS:
                return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            return tip(_TIPS[heading]) if role == Role.ToolTipRole and heading in _TIPS else None

        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.show_table(table, style)
        self._fit_columns()
        order = " The lowest share correct comes first." if run.model.from_core else ""
        self.caption.setText(
            f"{run.name}: {len(doubtful):,} of {count_text(len(results), 'well')} to look at.{order}"
        )
        self._describe_well()
        return None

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
            if not is_hidden and self.table.columnWidth(position) < self.table.sizeHintForColumn(position):
                self.table.resizeColumnToContents(position)
        if not every:
            self.table.setColumnWidth(len(table.columns) - 1, 60)  # and it stretches to the edge
        is_wrapped = not every and len(table) <= _MOST_WRAPPED_ROWS
        self.table.setWordWrap(is_wrapped)
        if is_wrapped:
            self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def _select_well(self, index: QModelIndex) -> None:
        self.workspace.select([list(self._reviews)[self.table.source.order[index.row()]]])

    def _describe_well(self) -> None:
        well, run = self.workspace.well, self.workspace.run
        review = self._reviews.get(well.key) if well else None
        self.details.setText(_describe_review(review) if review else "Click a well to see more.")
        self.show_logs.setEnabled(review is not None)
        correction = review.correction if review else None
        if well and run and correction and not self.workspace.project.is_stale(run.key, well.key):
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
            results = classify_wells(project.runs[run.key].model, [project.wells[well.key]])
            return project.with_results(run.key, results)

        self.workspace.change("Correct the log", correct_and_classify)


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
    return f"{text}\nLook at it because {'; '.join(review.reasons)}." if review.reasons else text
