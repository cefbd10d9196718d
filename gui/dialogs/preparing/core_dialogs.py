"""Taking core from a curve, and shifting it to log depth."""

from collections import Counter
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.depth_matching import ShiftSuggestion, suggest_core_shift
from lithoscope.engine.wells.core import shift_all
from lithoscope.engine.wells.core_curves import with_core_curve
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, Dialog, button, count_text, label, number, row


class CoreCurveDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Core from a curve", "Use as core")
        self._workspace, counts = (
            workspace,
            Counter(name for well in workspace.wells for name in well.headings),
        )
        likely = sorted(
            counts,
            key=lambda name: ("CONF" in name.upper(), not any(w in name.upper() for w in ("FAC", "LITH"))),
        )
        self.curve = Choice({name: f"{name}  ({count_text(counts[name], 'well')})" for name in likely})
        self.body.addWidget(
            label(
                "The curve that holds facies codes or names. It becomes the core of every well that has it."
            )
        )
        self.body.addWidget(self.curve)

    def apply(self) -> None:
        workspace, curve = self._workspace, self.curve.value
        wells = [well for well in workspace.wells if curve in well.headings]

        def cored() -> list[Well]:
            found = [with_core_curve(well, curve) for well in steps(wells)]
            Scheme.from_labels(
                label for well in found for label in well.core.descriptions.labels
            )  # refuses a measurement
            return found

        workspace.jobs.run(
            "Reading core", cored, lambda found: workspace.edit_wells("Core from a curve", found)
        )


class CoreShiftDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        if not ((well := workspace.well) and well.core.descriptions):
            raise LithoscopeError("Select a well that has core, to shift it.")
        super().__init__(parent, f"Shift the core of {well.name}", "Shift")
        shift = well.core.shifts[0].shift if well.core.shifts else 0.0
        self._workspace, self._well, self._suggested = workspace, well, shift
        self.shift = number(
            shift,
            -1e6,
            1e6,
            4,
            "Added to core depths, so a positive shift moves the core down.",
            f" {well.depth_unit}",
        )
        self.shift.setSingleStep(usual_step(well.depth) or 1)
        self.use = button("Use the suggestion", lambda: self.shift.setValue(self._suggested))
        self.use.setEnabled(False)
        self.figure, self.advice = Figure(), label("")
        self.figure.begin()
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.advice)
        self.body.addLayout(row("Shift down by", self.shift, self.use, None))
        self.resize(540, 380)
        self.later(workspace.jobs, lambda: suggest_core_shift(well), self._show)

    def apply(self) -> None:
        core = replace(self._well.core, shifts=shift_all(self.shift.value()))
        self._workspace.edit_wells("Shift core", [replace(self._well, core=core)])

    def _show(self, found: ShiftSuggestion) -> None:
        unit, colours, self._suggested = self._well.depth_unit, self.figure.colours, found.shift
        self.use.setEnabled(True)
        self.advice.setText(
            f"Core and logs agree best with a shift of {found.shift:+g} {unit}. Trust one clear peak."
        )
        chart = self.figure.chart(f"Shift ({unit})", "Log variance explained")
        chart.plot(found.shifts, found.agreement, pen=pg.mkPen(colours.accent, width=2), antialias=True)
        self.shift.valueChanged.connect(chart.addLine(x=self.shift.value(), pen=colours.warning).setValue)
