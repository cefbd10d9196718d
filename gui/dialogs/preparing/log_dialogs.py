"""Editing a log in stored steps, and splicing its runs, each with a preview against depth."""

import html
import re
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget
from shiboken6 import isValid

from lithoscope.engine.base.arrays import Floats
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
from lithoscope.engine.logs.processing.splicing import choose_runs, splice_of, splice_runs, spliced_logs
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import curve_values, role_curves, role_values, run_values
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import Figure, show_logarithms
from lithoscope.gui.plotting.tracks.thinning import envelope
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, Item, button, check, column, form_of, label, number, row
from lithoscope.gui.widgets.theme import ink

_MOST_POINTS = 3000
_AMOUNTS = {"shift": ["shift"], "despike": ["window"], "blank": [], "gain": ["gain", "offset"]}
_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"


class Line(NamedTuple):
    name: str
    values: Floats
    colour: str


def log_values(well: Well, log: str) -> Floats:
    """A role, or `curve:NAME`, as it is used."""
    return role_values(well, log) if log in ROLES else curve_values(well, log.removeprefix(CURVE_PREFIX))


def log_title(log: str) -> str:
    return log if log in ROLES else f"{log.removeprefix(CURVE_PREFIX)} (curve)"


class _LogDialog(Dialog):
    """Choices for one of the selected well's logs, beside a preview of what they would do."""

    log: Choice

    def __init__(self, parent: QWidget, workspace: Workspace, title: str, verb: str | None) -> None:
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        super().__init__(parent, f"{title} of {self._well.name}", verb)

    def _lay_out(self, *choices: Item) -> None:
        self.figure = Figure()
        self.body.addLayout(row(column(*choices), self.figure, stretch=[2, 3]))
        self.resize(880, 560)

    def _draw_later(self, compute: Callable[[], list[Line]], span: tuple[float, float] = (-inf, inf)) -> None:
        draw = partial(_draw_logs, self.figure, self._well, self.log.value, span)
        self.work_then_show(self._workspace.jobs, compute, draw)


def _draw_logs(
    figure: Figure, well: Well, log: str, span: tuple[float, float], lines: Sequence[Line]
) -> None:
    """Each line is drawn over those before it, between the depths of `span`."""
    figure.begin()
    name = log.removeprefix(CURVE_PREFIX)
    unit = ROLES[log].unit if log in ROLES else well.headings[name].unit
    chart = figure.chart(f"{name} ({unit})" if unit else name, f"Depth ({well.depth_unit})")
    chart.invertY(True)
    chart.addLegend(offset=(-4, 4), labelTextColor=figure.colours.text, brush=figure.colours.paper)
    is_logarithmic = log in ROLES and unit == "ohm.m"
    if is_logarithmic:
        show_logarithms(chart.getAxis("bottom"))
    rows = slice(np.searchsorted(well.depth, span[0]), np.searchsorted(well.depth, span[1], side="right"))
    for line in lines if rows.stop > rows.start else ():
        depth, values = well.depth[rows], line.values[rows]
        if len(depth) > _MOST_POINTS:
            depth, values = envelope(depth, values, _MOST_POINTS // 2)
        values = np.log10(values) if is_logarithmic else values
        chart.plot(
            values, depth, pen=pg.mkPen(line.colour), connect="finite", name=html.escape(line.name) or None
        )


class EditLogDialog(_LogDialog):
    """Each step takes effect when it is added, and can be removed or undone."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Edit a log", None)
        well = self._well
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
        form = form_of({"Log": self.log, "Edit": self.kind, f"Depths ({well.depth_unit})": self.depths})
        self._form = form
        for text, editor in zip(
            ("Move down", "Window", "Gain", "Offset"), self.amounts.values(), strict=True
        ):
            form.addRow(text, editor)
            editor.valueChanged.connect(self._show_preview)
        self.add = button("Add this step", lambda: self.attempt(self._add))
        self.steps = QListWidget()
        self.remove = button("Remove the selected step", self._remove)
        about = label(
            "Steps apply in this order, wherever the log is used. The file never changes.", muted=True
        )
        self._lay_out(form, row(self.add, None), about, self.steps, row(self.remove, None))
        self.log.currentIndexChanged.connect(self._show_preview)
        self.kind.currentIndexChanged.connect(self._show_preview)
        self.depths.editingFinished.connect(self._show_preview)
        workspace.changed.connect(self._show_steps)
        self._show_steps()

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

        self._draw_later(compute, (top - margin, base + margin))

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


class SpliceDialog(_LogDialog):
    """The order of a log's runs, and the depths at which one hands over to the next."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Splice runs", "Splice")
        well, self._curves = self._well, list[str]()
        self._splices = {
            log: splice
            for log, splice in spliced_logs(well).items()
            if well.values(splice.runs[0].curve).dtype.kind == "f"
        }
        if not self._splices:
            self.body.addWidget(
                label(f"No log of {well.name} has more than one run. Open its other files first.")
            )
            self.ok.setEnabled(False)
            return
        self.log = Choice({log: log_title(log) for log in self._splices})
        self.runs = QListWidget()
        self.depths = QLineEdit(placeholderText="Where the preferred run ends")
        self.every = check("Do the same for every log of these files", "", True)
        self.prefer = button("Move up", self._move_up)
        top, bottom = form_of({"Log": self.log}), form_of({f"Splice at ({well.depth_unit})": self.depths})
        about = "The first run with a value is used. To splice at a depth, list them from the top down."
        self._lay_out(top, label(about, muted=True), self.runs, row(self.prefer, None), bottom, self.every)
        self.log.currentIndexChanged.connect(self._show_log)
        self.depths.editingFinished.connect(lambda: self.attempt(self._preview))
        self._show_log()

    def apply(self) -> None:
        change = self._make_change()
        change(self._well)  # so that a mistake is shown here
        self._workspace.change_wells("Splice runs", [self._well.key], change)

    def _show_log(self) -> None:
        splice = self._splices[self.log.value]
        self._curves = [run.curve for run in splice.runs]
        self.depths.setText("; ".join(f"{depth:.10g}" for depth in splice.depths if np.isfinite(depth)))
        self._show_runs(len(self._curves) - 1)

    def _show_runs(self, current: int) -> None:
        self.runs.clear()
        for curve in self._curves:
            log_set = self._well.log_sets[self._file_of(curve)]
            self.runs.addItem(f"{curve}, from {log_set.name}" if log_set.name else curve)
        self.runs.setCurrentRow(current)
        self.attempt(self._preview)

    def _move_up(self) -> None:
        if (place := self.runs.currentRow()) > 0:
            self._curves.insert(place - 1, self._curves.pop(place))
            self._show_runs(place - 1)

    def _file_of(self, curve: str) -> int:
        return next(at for at, log_set in enumerate(self._well.log_sets) if curve in log_set.headings)

    def _make_change(self) -> Callable[[Well], Well]:
        try:
            texts = filter(str.strip, re.split(r";|,\s", self.depths.text()))
            depths = [float(text.replace(",", ".")) for text in texts]
        except ValueError:
            raise LithoscopeError("Type the depths as numbers, such as 2850; 3120.5.") from None
        orders, files = {self.log.value: list(self._curves)}, list(map(self._file_of, self._curves))
        if self.every.isChecked() and len(set(files)) == len(files):
            for log, splice in self._splices.items():
                by_file = {self._file_of(run.curve): run.curve for run in splice.runs}
                if by_file.keys() == set(files) and len(splice.runs) == len(files):
                    orders[log] = [by_file[file] for file in files]

        def splice_each(well: Well) -> Well:
            for log, curves in orders.items():
                well = splice_runs(well, log, curves, depths)
            return well

        return splice_each

    def _preview(self) -> None:
        well, log, change = self._well, self.log.value, self._make_change()

        def compute() -> list[Line]:
            splice = splice_of(change(well), log)
            columns = [run_values(well, log, run) for run in splice.runs]
            used = choose_runs(well, splice, columns)
            lines = [Line("" if at else "Not used", values, ink().muted) for at, values in enumerate(columns)]
            for at, (run, values) in enumerate(zip(splice.runs, columns, strict=True)):
                lines.append(
                    Line(run.curve, np.where(used == at, values, np.nan), _COLOURS[at % len(_COLOURS)])
                )
            return lines

        self._draw_later(compute)
