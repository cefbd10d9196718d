"""Editing a log in stored steps, with a preview of each."""

from collections.abc import Callable
from math import inf

from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QWidget
from shiboken6 import isValid

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.selections import parse_depth_ranges
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.processing.editing import (
    DESPIKE_WINDOW_M,
    KINDS,
    describe_edit,
    edit_log,
    remove_log_edit,
)
from lithoscope.engine.logs.roles.values import role_curves
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.preparing.log_preview import Line, draw_logs, log_title, log_values
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, button, column, label, number, row
from lithoscope.gui.widgets.theme import ink

_AMOUNTS = {"shift": ["shift"], "despike": ["window"], "blank": [], "gain": ["gain", "offset"]}


class EditLogDialog(Dialog):
    """Each step takes effect when it is added, and can be removed or undone."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        well = workspace.well or workspace.wells[0]
        super().__init__(parent, f"Edit a log of {well.name}", None)
        self._workspace, self._well = workspace, well
        roles = [role for role in well.roles if role_curves(well, role)]
        alone = {curves[0] for role in roles if len(curves := role_curves(well, role)) == 1}
        logs = [*roles, *(CURVE_PREFIX + name for name in well.headings if name not in alone)]
        self.log, self.kind = Choice({log: log_title(log) for log in logs}), Choice(KINDS)
        self.depths = QLineEdit(placeholderText="The whole log, or 2800 to 2810")
        unit = f" {well.depth_unit}"
        self.amounts = {
            "shift": number(0, -1e4, 1e4, 3, "A negative shift moves the log up.", unit),
            "window": number(round(DESPIKE_WINDOW_M / well.metres, 1), 0.1, 1e4, 1, "", unit),
            "gain": number(1, -1e4, 1e4, 4),
            "offset": number(0, -1e6, 1e6, 4, "Added after the gain, in the unit of the preview."),
        }
        self.amounts["gain"].setSingleStep(0.01)
        self._form = form = QFormLayout()
        form.addRow("Log", self.log)
        form.addRow("Edit", self.kind)
        form.addRow(f"Depths ({well.depth_unit})", self.depths)
        for text, editor in zip(
            ("Move down", "Window", "Gain", "Offset"), self.amounts.values(), strict=True
        ):
            form.addRow(text, editor)
            editor.valueChanged.connect(self._show_preview)
        self.add = button("Add this step", lambda: self.attempt(self._add))
        self.steps, self.figure = QListWidget(), Figure()
        self.remove = button("Remove the selected step", self._remove)
        about = label(
            "Steps apply in this order, wherever the log is used. The file never changes.", muted=True
        )
        left = column(form, row(self.add, None), about, self.steps, row(self.remove, None))
        self.body.addLayout(parts := row(left, self.figure))
        parts.setStretch(0, 2)
        parts.setStretch(1, 3)
        self.log.currentIndexChanged.connect(self._show_preview)
        self.kind.currentIndexChanged.connect(self._show_preview)
        self.depths.editingFinished.connect(self._show_preview)
        workspace.changed.connect(self._show_steps)
        self.figure.begin()
        self._show_steps()
        self.resize(880, 560)

    def _show_steps(self) -> None:
        self._well = well = self._workspace.project.wells.get(self._well.key, self._well)
        self.steps.clear()
        self.steps.addItems([describe_edit(edit, well.depth_unit) for edit in well.log_edits])
        self.steps.setCurrentRow(len(well.log_edits) - 1)
        self.remove.setEnabled(bool(well.log_edits))
        self._show_preview()

    def _show_preview(self) -> None:
        for name, editor in self.amounts.items():
            self._form.setRowVisible(editor, name in _AMOUNTS[self.kind.value])
        self.attempt(self._start_preview)

    def _start_preview(self) -> None:
        well, log, change = self._well, self.log.value, self._make_change()
        ranges = self._read_ranges()
        top, base = min(ranges)[0], max(end for _, end in ranges)
        margin = (base - top) / 2

        def compute() -> list[Line]:
            after = Line("With this step", log_values(change(well), log), ink().accent)
            return [Line("Now", log_values(well, log), ink().warning), after]

        span = top - margin, base + margin
        self.work_then_show(
            self._workspace.jobs, compute, lambda lines: draw_logs(self.figure, well, log, lines, span)
        )

    def _read_ranges(self) -> tuple[tuple[float, float], ...]:
        return parse_depth_ranges(self.depths.text()) or ((-inf, inf),)

    def _make_change(self) -> Callable[[Well], Well]:
        log, kind, ranges = self.log.value, self.kind.value, self._read_ranges()
        amounts = {name: self.amounts[name].value() for name in _AMOUNTS[kind]}

        def add_steps(well: Well) -> Well:
            for top, base in ranges:
                well = edit_log(well, log, kind, top, base, **amounts)
            return well

        return add_steps

    def _add(self) -> None:
        if self.kind.value == "blank" and not self.depths.text().strip():
            raise LithoscopeError("Type the depths to blank, such as 2800 to 2810.")
        self._workspace.change_wells(
            KINDS[self.kind.value], [self._well.key], self._make_change(), self._reset_amounts
        )

    def _reset_amounts(self) -> None:
        """So that the preview does not show the step twice over."""
        if isValid(self):  # it may have been closed while the step was being made
            for name, value in {"shift": 0, "gain": 1, "offset": 0}.items():
                self.amounts[name].setValue(value)

    def _remove(self) -> None:
        edit = self._well.log_edits[self.steps.currentRow()]
        self._workspace.change_wells(
            "Remove an edit", [self._well.key], lambda well: remove_log_edit(well, edit)
        )
