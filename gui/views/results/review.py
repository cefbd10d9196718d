"""The classified wells, ranked by their need of a look."""

from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor

from lithoscope.engine.evaluation.review import review_table, urgency
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import count_text, label, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_view import Role, TableView, table_buttons
from lithoscope.gui.widgets.theme import ink


class ReviewPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.caption, self.table = label(""), TableView(sortable=True)
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.clicked.connect(self._show_well)
        self.body.addLayout(heading := row(self.caption, table_buttons(self.table, workspace, "review")))
        heading.setStretch(0, 1)
        self.body.addWidget(self.table)
        self._keys: list[str] = []

    def refresh(self) -> str | None:
        run, project = self.workspace.run, self.workspace.project
        if not (run and (results := project.results.get(run.key))):
            return "Classify wells, and those that need a look are listed here first."
        self._keys = sorted(results, key=lambda key: urgency(results[key].review))
        reviews = [results[key].review for key in self._keys]

        def style(row: int, column: int, role: int) -> Any:
            if column == 1 and role == Role.DisplayRole and project.is_stale(run.key, self._keys[row]):
                return "stale"
            return (
                QColor(ink().warning)
                if (column, role) == (1, Role.ForegroundRole) and reviews[row].outcome != "ok"
                else None
            )

        self.table.show_table(review_table(reviews), style)
        doubtful = sum(review.outcome != "ok" for review in reviews)
        self.caption.setText(
            f"{run.name}: {doubtful:,} of {count_text(len(reviews), 'well')} to look at. Click to see why."
        )
        return None

    def _show_well(self, index: QModelIndex) -> None:
        self.workspace.select([self._keys[self.table.source.order[index.row()]]])
