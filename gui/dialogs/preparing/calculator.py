"""The calculator: named formulas, with a preview on the selected well as they are typed."""

from dataclasses import replace
from functools import partial
from inspect import signature

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QWidget

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.inputs.formula_functions import FUNCTIONS, READY_MADE
from lithoscope.engine.logs.inputs.formulas import add_formula
from lithoscope.engine.logs.inputs.plug_values import PLUGS
from lithoscope.engine.logs.inputs.standard import INPUTS, standard_input
from lithoscope.engine.logs.inputs.values import (
    WELL,
    available_inputs,
    formula_can_read,
    has_input,
    input_values,
)
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.plotting.tracks.thinning import envelope
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, button, column, count_text, fit_letters, form_of, label, row
from lithoscope.gui.widgets.well_search import one_of_each_kind

_TYPING_PAUSE_MS = 120
_PREVIEW_ROWS = 600
_NEW = "New formula"
_HINT = (
    'Use + - * / ^, comparisons, and, or, not, if(GR > 90, 1, 0) and ZONE = "A1 SH". '
    "Roles are in their fixed units: PHI in %, NPHI in v/v. A formula can also read parameters (Prepare > "
    'Parameters), FACIES_FINAL = "Dolomite", WELL = "NOLAN", TVD, TVDSS and measurements on plugs.'
)
_BESIDE_CURVES = {
    "TVD": "True vertical depth",
    "TVDSS": "True vertical depth below sea level",
    FINAL_FACIES: "Paint, then core, then the prediction",
    WELL: "The well's name",
}


class CalculatorDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Calculator", "Save the formula")
        self._workspace = workspace
        self.formulas = QListWidget()
        self.formulas.setFixedWidth(150)
        self.delete = button("Delete", lambda: self.attempt(self._delete), "Models that use it keep a copy")
        self.name, self.unit = QLineEdit(placeholderText="VSH"), QLineEdit(placeholderText="v/v")
        self.unit.setMaximumWidth(110)
        self.expression = QPlainTextEdit(placeholderText="(GR - 20) / 100", tabChangesFocus=True)
        self.expression.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.ready_made = Choice(list(READY_MADE), "Start from a usual formula", none="Ready-made…")
        self.curves = Choice(
            _curve_choices(workspace.project), "Put a curve or a parameter in the formula", none="Curve…"
        )
        self.functions = Choice(_function_choices(), "Put a function in the formula", none="Function…")
        self.figure, self.summary = Figure(), label("", muted=True)
        self.figure.setFixedWidth(230)
        self._lay_out()

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.preview)
        for signal in self.expression.textChanged, self.name.textEdited, self.unit.textEdited:
            signal.connect(lambda *_: self._pause.start())
        self.finished.connect(self._pause.stop)
        self.ready_made.activated.connect(self._use_ready_made)
        for choice in self.curves, self.functions:
            choice.activated.connect(partial(self._insert, choice))
        self.formulas.currentRowChanged.connect(self._show_chosen)
        workspace.changed.connect(self._list_formulas)
        self._formulas: tuple[Formula, ...] | None = None
        self._list_formulas()
        self.resize(900, 480)

    @property
    def formula(self) -> Formula:
        expression = " ".join(self.expression.toPlainText().split("\n")).strip()
        return Formula(self.name.text().strip(), expression, self.unit.text().strip())

    def apply(self) -> None:
        formula, workspace = self.formula, self._workspace
        add_formula(workspace.project.formulas, formula, workspace.wells)  # so that a mistake is shown here
        advice = f"{formula.name} can now be used in tracks, charts, cut-offs and training."
        workspace.change(
            f"Define {formula.name}",
            lambda project: project.with_formula(formula),
            lambda: workspace.say(advice),
        )

    def preview(self) -> None:
        self._pause.stop()
        self.complain("")
        self.summary.setText("")
        self.figure.begin()
        formula, project, well = self.formula, self._workspace.project, self._workspace.well
        if formula.expression and well:
            named = replace(formula, name=formula.name or "Preview")
            self.work_then_show(self._workspace.jobs, lambda: _compute(project, well, named), self._draw)
        else:
            self._workspace.jobs.drop(self)

    def _lay_out(self) -> None:
        form = form_of({"Name": row(self.name, "Unit", self.unit)})
        for choice in self.ready_made, self.curves, self.functions:
            fit_letters(choice, 10)
            choice.view().setMinimumWidth(choice.view().sizeHintForColumn(0) + 24)
        inserting = row(self.ready_made, self.curves, self.functions)
        editor = column(form, self.expression, inserting, label(_HINT, muted=True), self.summary)
        self.body.addLayout(row(column(self.formulas, self.delete), editor, self.figure))

    def _list_formulas(self) -> None:
        if self._formulas == self._workspace.project.formulas:
            return
        self._formulas = self._workspace.project.formulas
        self.formulas.clear()
        self.formulas.addItems([_NEW, *(formula.name for formula in self._workspace.project.formulas)])
        self.formulas.setCurrentRow(0)

    def _show_chosen(self, position: int) -> None:
        self.delete.setEnabled(position > 0)
        self._show(self._workspace.project.formulas[position - 1] if position > 0 else Formula("", ""))

    def _show(self, formula: Formula) -> None:
        self.name.setText(formula.name)
        self.unit.setText(formula.unit)
        self.expression.setPlainText(formula.expression)
        self.preview()

    def _use_ready_made(self) -> None:
        if title := self.ready_made.value:
            self._show(READY_MADE[title])
        self.ready_made.choose(None)

    def _insert(self, choice: Choice, _: int = 0) -> None:
        self.expression.insertPlainText(choice.value or "")
        self.expression.setFocus()
        choice.choose(None)

    def _delete(self) -> None:
        name = self.formulas.currentItem().text()
        # Tried without the wells, which is quick, so that a refusal is shown here.
        Project(settings=self._workspace.project.settings).without_formula(name)
        self._workspace.change(f"Delete {name}", lambda project: project.without_formula(name))

    def _draw(self, found: tuple[Well, Floats, Floats, str]) -> None:
        well, depth, values, summary = found
        self.summary.setText(summary)
        self.figure.begin()
        title = " ".join(filter(None, [self.formula.name, self.formula.unit and f"({self.formula.unit})"]))
        chart = self.figure.chart(title, f"MD ({well.depth_unit})", well.name)
        chart.invertY()
        if not np.isnan(values).all():
            chart.plot(values, depth, pen=pg.mkPen(self.figure.colours.accent), connect="finite")


def _curve_choices(project: Project) -> dict[str, str]:
    """By the text that a formula reads it as. A parameter hides a curve, and a curve hides plugs."""
    wells, parameters = list(project.wells.values()), project.parameters.columns
    listed: dict[str, str] = {}
    for name in available_inputs(one_of_each_kind(wells)):
        if standard := INPUTS.get(name):
            listed[name] = _with_unit(standard.description, standard.unit)
        else:
            listed[CURVE_PREFIX + name if name.casefold() in parameters else name] = ""
    listed["DEPTH"] = ""
    for name, description in _BESIDE_CURVES.items():
        if any(
            name in depth_references(w) if name.startswith("TVD") else formula_can_read(w, name)
            for w in wells
        ):
            listed[name] = description
    listed |= {each.name: _with_unit("Parameter", each.unit) for each in parameters.values()}
    taken = {name.casefold() for name in listed} | {
        name.casefold() for well in wells for name in well.headings
    }
    for well in wells:
        for name, measured in well.core.plugs.measurements.items() if well.core.plugs else ():
            is_hidden = name.casefold() in taken or standard_input(name)
            listed.setdefault(PLUGS + name if is_hidden else name, _with_unit("Plugs", measured.unit))
    return {
        name if name.isidentifier() else f"[{name}]": f"{name}: {detail}" if detail else name
        for name, detail in listed.items()
    }


def _with_unit(description: str, unit: str) -> str:
    return f"{description} ({unit})" if unit else description


def _function_choices() -> dict[str, str]:
    return {
        f"{name}(": f"{name}({', '.join(signature(each).parameters)})" for name, each in FUNCTIONS.items()
    }


def _compute(project: Project, shown: Well, formula: Formula) -> tuple[Well, Floats, Floats, str]:
    """A well that can compute the formula, the selected one if it can; its thinned curve; and a summary."""
    formulas = add_formula(project.formulas, formula, [shown, *project.wells.values()])
    wells = [well.with_settings(formulas=formulas) for well in (shown, *project.wells.values())]
    able = [well for well in wells[1:] if has_input(well, formula.name)]
    well = wells[0] if has_input(wells[0], formula.name) or not able else able[0]
    values = input_values(well, formula.name)
    known = values[~np.isnan(values)]
    summary = (
        f"It can be computed in {len(able):,} of {count_text(len(wells) - 1, 'well')}. In {well.name} it "
    )
    if len(known):
        summary += f"runs from {known.min():.4g} to {known.max():.4g}, with a mean of {known.mean():.4g}"
        summary += f", and is missing at {count_text(len(values) - len(known), 'sample')}."
    else:
        summary += "has no values."
    depth, thinned = envelope(well.depth, values, _PREVIEW_ROWS)
    return well, depth, thinned, summary
