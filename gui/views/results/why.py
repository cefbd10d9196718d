"""Why the run in use gave the clicked depth its facies."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from lithoscope.engine.evaluation.explanation import Explanation, explain_depth
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.results.pivot import RIGHT, WRONG
from lithoscope.gui.widgets.forms import button, column, fill, label, row, scroll_area, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.theme import translucent


class WhyPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.depth_picked])
        self.explanation: Explanation | None = None
        self._explained: tuple[str, float] | None = None
        self._visited: tuple[str, float] | None = None
        """The similar interval that was last gone to. The explanation stays, so that others can follow."""
        self._shown_for: tuple[object, ...] = ()
        self.place, self.verdict = label("", bold=True), label("")
        self.back = button("Go back", self._go_back, "Show the depth that is explained here")
        self.drivers, self.similar = TableView(), TableView()
        self.drivers.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.similar.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.similar.clicked.connect(self._visit)
        self.drivers_caption = label("Effect: the probability that the facies loses without the input.", True)
        self.similar_caption = label("", muted=True)
        heading = row(self.place, self.back, stretch=[1])
        self._tables = self.drivers_caption, self.drivers, self.similar_caption, self.similar
        scroll = scroll_area()
        scroll.setWidget(fill(QWidget(), column(heading, self.verdict, *self._tables, None)))
        self.body.addWidget(scroll)
        self._show("")

    def refresh(self) -> str | None:
        workspace, run = self.workspace, self.workspace.run
        if run is None:
            return "Train a model, then click a depth in the logs to see why it is given its facies."
        if workspace.picked != self._visited:
            self._explained, self._visited = workspace.picked, None
        if not self._explained or self._explained[0] not in workspace.project.wells:
            return "Click a depth in the logs to see why it is given its facies."
        self.back.setVisible(self._visited is not None)
        well, depth, wells = workspace.project.wells[self._explained[0]], self._explained[1], workspace.wells

        if (wanted := (run.model, self._explained, wells)) != self._shown_for:
            self._shown_for = wanted
            workspace.jobs.quietly(
                self, lambda: explain_depth(run.model, well, depth, wells), self._show, self._show
            )
        return None

    def _show(self, found: Explanation | str) -> None:
        self.explanation = found if isinstance(found, Explanation) else None
        for widget in self.place, *self._tables:
            widget.setVisible(self.explanation is not None)
        if isinstance(found, str):
            self.verdict.setText(found)
            return
        self.place.setText(found.place)
        self.verdict.setText(found.describe())

        def shade_effect(row: int, column: int, role: int) -> Any:
            effect = found.drivers[row].effect
            if (column, role) == (3, Role.BackgroundRole):
                return translucent(RIGHT if effect > 0 else WRONG, round(200 * min(abs(effect), 1) ** 0.6))
            return f"{round(effect, 2) + 0:+.2f}" if (column, role) == (3, Role.DisplayRole) else None

        def shade_agreement(row: int, column: int, role: int) -> Any:
            each = found.similar[row]
            if (column, role) == (1, Role.DisplayRole):
                return f"{each.depth:.1f} {each.depth_unit}"
            if role == Role.ToolTipRole:
                depths = f"{each.top:g} to {each.base:g} {each.depth_unit}"
                return tip(f"{each.facies} in {each.well}, {depths}. Distance {each.distance:.2f}.")
            agrees = each.facies == found.facies
            return translucent(RIGHT, 70) if (column, role) == (2, Role.BackgroundRole) and agrees else None

        self.drivers.show_table(found.driver_table(), shade_effect, ["Input", "Reads", "Usual", "Effect"])
        self.similar.show_table(found.similar_table(), shade_agreement, ["Well", "Depth", "Core", ""])
        self.similar.setColumnHidden(3, True)
        self.similar.setVisible(bool(found.similar))
        self.similar_caption.setText(
            "The most similar cored intervals. Click one to go there."
            if found.similar
            else "Open the cored wells to see the most similar intervals."
        )
        for table, stretched in (self.drivers, 0), (self.similar, 2):
            table.horizontalHeader().setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
            table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            table.setFixedHeight(
                table.horizontalHeader().sizeHint().height() + table.verticalHeader().length() + 4
            )

    def _visit(self, index: QModelIndex) -> None:
        if self.explanation:
            interval = self.explanation.similar[index.row()]
            if interval.well_key in self.workspace.project.wells:
                self._visited = interval.well_key, interval.depth
                self.workspace.go_to_depth(*self._visited)

    def _go_back(self) -> None:
        if self._explained:
            self.workspace.go_to_depth(*self._explained)
