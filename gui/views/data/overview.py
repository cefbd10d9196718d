"""The work at a glance: what is there, what is missing, and what to do next."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton

from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import button, column, label, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.stages import list_stages, next_stage
from lithoscope.gui.widgets.theme import ink


class Overview(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.marks: dict[str, QLabel] = {}
        self.states: dict[str, QLabel] = {}
        self.buttons: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setContentsMargins(14, 14, 14, 0)
        grid.setVerticalSpacing(16)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(2, 1)
        for place, stage in enumerate(list_stages(workspace)):
            self.marks[stage.title], self.states[stage.title] = label(""), label("")
            for command, text in stage.commands.items():
                self.buttons[command] = button(text, partial(workspace.command_wanted.emit, command))
            details = column(self.states[stage.title], row(*map(self.buttons.get, stage.commands), None))
            details.setSpacing(4)
            grid.addWidget(label(stage.title, bold=True), place, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(self.marks[stage.title], place, 1, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(details, place, 2)
        self.body.add(grid, None)

    def refresh(self) -> str | None:
        stages = list_stages(self.workspace)
        for stage in stages:
            is_next, mark = stage is next_stage(stages), self.marks[stage.title]
            waiting = "Next" if is_next else "Optional" if stage.is_optional else ""
            mark.setText("✓" if stage.is_done else waiting)
            mark.setStyleSheet(f"color: {ink().accent}; font-weight: bold" if is_next else "")
            self.states[stage.title].setText(stage.state)
        for command in "Classify all wells", "Facies logs", "Hand over", "Report":
            self.buttons[command].setEnabled(bool(self.workspace.run))
        return None
