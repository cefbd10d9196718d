"""The order of a log's runs, and the depths at which one hands over to the next."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.splicing import choose_runs, splice_of, splice_runs, spliced_logs
from lithoscope.engine.logs.roles.values import run_values
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.preparing.log_preview import Line, draw_logs, log_title
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, button, check, column, label, row
from lithoscope.gui.widgets.theme import ink

_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"


class SpliceDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        well = workspace.well or workspace.wells[0]
        super().__init__(parent, f"Splice runs of {well.name}", "Splice")
        self._workspace, self._well, self._curves = workspace, well, list[str]()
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
        self.runs, self.figure = QListWidget(), Figure()
        self.depths = QLineEdit(placeholderText="Where the preferred run ends")
        self.every = check("Do the same for every log of these files", "", True)
        self.prefer = button("Move up", self._move_up)
        top, bottom = QFormLayout(), QFormLayout()
        top.addRow("Log", self.log)
        bottom.addRow(f"Splice at ({well.depth_unit})", self.depths)
        about = "The first run with a value is used. To splice at a depth, list them from the top down."
        left = column(top, label(about, muted=True), self.runs, row(self.prefer, None), bottom, self.every)
        self.body.addLayout(parts := row(left, self.figure))
        parts.setStretch(0, 2)
        parts.setStretch(1, 3)
        self.log.currentIndexChanged.connect(self._show_log)
        self.depths.editingFinished.connect(lambda: self.attempt(self._preview))
        self.figure.begin()
        self._show_log()
        self.resize(880, 560)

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

        span = -np.inf, np.inf
        self.work_then_show(
            self._workspace.jobs, compute, lambda lines: draw_logs(self.figure, well, log, lines, span)
        )
