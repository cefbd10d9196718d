"""Taking core facies from a curve, and shifting each cored interval to log depth."""

from collections import Counter
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QTableWidget, QTableWidgetItem, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.depth_matching import NEAR_M, REACH_M, ShiftSuggestion, suggest_core_shifts
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.cored_well import (
    LARGEST_SHIFT_M,
    cored_intervals,
    with_core_curve,
    with_core_shifts,
)
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.importing.twin_codes import offer_to_merge_twins
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    Choice,
    EditorTable,
    add_tooltip,
    button,
    count_text,
    label,
    number,
    row,
)

_HEADINGS = "Well", "Core depths", "Shift down by", "Best fit", "Confidence", "From", "Advice"
_BEST = _HEADINGS.index("Best fit")
_ADVICE = {
    "move": "Move it",
    "in place": "In place",
    "unsure": "Unsure: leave it",
    "no evidence": "No evidence",
}
_FEW_WELLS = 30
_MOST_WELLS = 200


class CoreCurveDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Core from a curve", "Use as core")
        self._workspace = workspace
        counts = Counter(name for well in workspace.wells for name in well.headings)
        likely = sorted(
            counts,
            key=lambda name: ("CONF" in name.upper(), not any(w in name.upper() for w in ("FAC", "LITH"))),
        )
        self.curve = Choice({name: f"{name}  ({count_text(counts[name], 'well')})" for name in likely})
        about = "The curve that holds facies codes or names. It becomes the core of every well that has it."
        self.body.add(label(about), self.curve)

    def apply(self) -> None:
        curve = self.curve.value

        def take_core(project: Project) -> Project:
            wells = [well for well in project.wells.values() if curve in well.headings]
            cored = [with_core_curve(well, curve) for well in steps(wells)]
            # This refuses a measurement, which has too many values to be facies.
            Scheme.from_labels(label for well in cored for label in well.core.descriptions.labels)
            return project.with_wells(cored)

        workspace, window = self._workspace, self.parentWidget() or self
        offer = partial(offer_to_merge_twins, window, workspace, workspace.project.core_labels)
        workspace.change("Core from a curve", take_core, offer)


class CoreShiftDialog(Dialog):
    """One row for each cored interval. With many cored wells, or several selected, only the selected."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        wells, cored = _find_cored(workspace.selection), _find_cored(workspace.wells)
        # One well is always selected, and a model suffers if the others' core is left off depth unawares.
        if not wells or (len(wells) == 1 and len(cored) <= _FEW_WELLS):
            wells += [well for well in cored if well not in wells]
        if not wells:
            raise LithoscopeError(
                "No well has core to shift. Import descriptions, plugs or photographs first."
            )
        if len(wells) > _MOST_WELLS:
            raise LithoscopeError(f"Select at most {_MOST_WELLS} cored wells, to shift their core.")
        named = count_text(len(wells), "well") if wells[1:] else wells[0].name
        super().__init__(parent, f"Shift the core of {named}", "Shift")
        self._workspace, self._wells = workspace, wells
        self._rows = [(well, interval) for well in wells for interval in cored_intervals(well)]
        self._suggestions: list[ShiftSuggestion] = []
        self.shifts: list[QDoubleSpinBox] = []
        self.table = EditorTable(_HEADINGS)
        self._fill_table()
        self.figure, self.advice = Figure(), label("Comparing the core with the logs…")
        self.reach = number(REACH_M, 1, 100, 0, "How far from the core's own depth to look", " m")
        self.reach.valueChanged.connect(self._suggest)
        self.use = button("Use the sure suggestions", self._use_sure)
        self.use_best = button("Use this best fit", self._use_best, "For the selected row, however unsure")
        reset = button("Undo all shifts", self._reset)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(row(self.use, self.use_best, reset, None, "Look within", self.reach))
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.advice)
        self.resize(760, 560)
        self._suggest()

    def apply(self) -> None:
        changes: dict[str, list[CoreShift]] = {}
        for number_in_table, (well, interval) in enumerate(self._rows):
            shift = self.shifts[number_in_table].value()
            if abs(shift - interval.shift) > 1e-4:
                best = self._suggestions[number_in_table].best if self._suggestions else 0.0
                # Adjusting a fitted shift, or typing one near the suggestion, still uses the well's own core.
                is_fitted = interval.fitted or (bool(best) and abs(shift - best) * well.metres <= NEAR_M)
                moved = interval._replace(shift=shift, fitted=is_fitted and bool(shift))
                changes.setdefault(well.key, []).append(moved)
        wells = [with_core_shifts(w, changes[w.key]) for w in self._workspace.wells if w.key in changes]
        if wells:
            self._workspace.edit_wells("Shift core", wells)
            shifted = count_text(sum(map(len, changes.values())), "cored interval")
            self._workspace.say(f"Shifted {shifted} in {count_text(len(wells), 'well')}.")

    def _fill_table(self) -> None:
        table, rows = self.table, list[list[QWidget | str]]()
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        for at, (well, interval) in enumerate(self._rows):
            limit = LARGEST_SHIFT_M / well.metres
            help = "Added to core depths: a positive shift moves core down."
            shift = number(interval.shift, -limit, limit, 4, help, f" {well.depth_unit}")
            shift.setSingleStep(0.1 if well.depth_unit == "m" else 0.5)
            shift.valueChanged.connect(lambda _, at=at: self._select(at))
            self.shifts.append(shift)
            rows.append([well.name, f"{interval.top:.1f} to {interval.base:.1f} {well.depth_unit}", shift])
        table.show_rows(rows)
        table.resizeColumnsToContents()
        table.horizontalHeader().setStretchLastSection(True)
        table.itemSelectionChanged.connect(self._draw_agreement)
        help = f"Confidence is the chance that the true shift is within {NEAR_M:g} m of the best fit."
        add_tooltip(table, help)

    def _suggest(self) -> None:
        wells, reach = self._wells, self.reach.value()
        self.use.setEnabled(False)
        self.use_best.setEnabled(False)
        self.work_then_show(
            self._workspace.jobs,
            lambda: [each for well in steps(wells) for each in suggest_core_shifts(well, reach)],
            self._show_suggestions,
        )

    def _show_suggestions(self, suggestions: list[ShiftSuggestion]) -> None:
        self._suggestions = suggestions
        for at, each in enumerate(suggestions):
            figures = (
                [f"{each.best:+.2f}", f"{min(each.confidence, 0.99):.0%}"] if each.evidence else ["", ""]
            )
            for place, text in enumerate([*figures, each.evidence, _ADVICE[each.verdict]], start=_BEST):
                self.table.setItem(at, place, QTableWidgetItem(text))
        for place in range(_BEST, len(_HEADINGS) - 1):
            self.table.resizeColumnToContents(place)
        moves = [at for at, each in enumerate(suggestions) if each.verdict == "move"]
        self.use.setEnabled(bool(moves))
        self.advice.setText(
            f"{len(moves)} of {count_text(len(suggestions), 'cored interval')} should move. "
            "Descriptions, plugs and photographs move together. Drag or split a core in the tracks."
        )
        self._select(moves[0] if moves else 0)

    def _select(self, at: int) -> None:
        with QSignalBlocker(self.table):
            self.table.setCurrentCell(at, 0)
        self._draw_agreement()

    def _use_sure(self) -> None:
        self._set_shifts(
            {at: each.shift for at, each in enumerate(self._suggestions) if each.verdict == "move"}
        )

    def _use_best(self) -> None:
        at = self.table.currentRow()
        self.shifts[at].setValue(self._suggestions[at].best)

    def _reset(self) -> None:
        self._set_shifts(dict.fromkeys(range(len(self.shifts)), 0.0))

    def _set_shifts(self, by_row: dict[int, float]) -> None:
        for at, shift in by_row.items():
            with QSignalBlocker(self.shifts[at]):  # or the chart is drawn again for each
                self.shifts[at].setValue(shift)
        self._draw_agreement()

    def _draw_agreement(self) -> None:
        at = self.table.currentRow()
        if at < 0 or not self._suggestions:
            return
        found, colours = self._suggestions[at], self.figure.colours
        self.use_best.setEnabled(bool(found.evidence))
        self.figure.begin()
        chart = self.figure.chart(f"Shift ({self._rows[at][0].depth_unit})", "Log variance explained")
        chart.plot(found.shifts, found.agreement, pen=pg.mkPen(colours.accent, width=2), antialias=True)
        chart.addLine(x=self.shifts[at].value(), pen=colours.warning)


def _find_cored(wells: list[Well]) -> list[Well]:
    return [well for well in wells if well.core.descriptions or well.core.plugs or well.core.photos]
