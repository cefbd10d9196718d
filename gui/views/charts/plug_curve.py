"""Asks which log the fits through plugs are to be read with, and shows the parameters that they give."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lithoscope.engine.base.tables import make_table
from lithoscope.engine.summaries.permeability_curve import PermeabilityCurve
from lithoscope.engine.summaries.plug_porosity import log_porosity_choices
from lithoscope.engine.workflows.plugs import fit_permeability_curve, with_permeability_curve
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, form_of, label
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.well_search import one_of_each_kind


class PlugCurveDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, porosity: str, permeability: str) -> None:
        super().__init__(parent, "Make a curve from the fits", "Make the curve")
        self._workspace, self._measurements = workspace, (porosity, permeability)
        self._curve: PermeabilityCurve | None = None
        logs = log_porosity_choices(one_of_each_kind(workspace.wells))
        self.log_porosity, self.name = Choice(logs, "The porosity that every well has"), QLineEdit("PERM")
        self.table, self.formula, self.remarks = TableView(), label(""), label("", muted=True)
        about = (
            f"{permeability} is fitted to {porosity} in all wells, by the final facies. The bias and the "
            "factor then make the curve's mean at the plugs equal to theirs, so that it can be summed."
        )
        fields = form_of({"Log porosity": self.log_porosity, "Name": self.name})
        self.body.add(label(about), fields, self.table, self.formula, self.remarks, main=self.table)
        self.resize(720, 480)
        self.log_porosity.currentIndexChanged.connect(self._fit)
        self.name.textChanged.connect(self._describe)
        workspace.changed.connect(self._fit)
        self._fit()

    def apply(self) -> None:
        assert self._curve
        workspace, curve, name = self._workspace, self._curve, self.name.text().strip()
        workspace.edit(f"Make {name}", with_permeability_curve(workspace.project, curve, name))
        workspace.say(f"{name} is now a formula, in mD, with its parameters by facies.", curve.remarks)

    def _fit(self) -> None:
        project, names = self._workspace.project, (*self._measurements, self.log_porosity.value or "")
        self._show(None)
        self.work_then_show(self._workspace.jobs, lambda: fit_permeability_curve(project, *names), self._show)

    def _show(self, curve: PermeabilityCurve | None) -> None:
        self._curve = curve
        self.complain("")
        self.ok.setEnabled(curve is not None)
        self.table.show_table(curve.table() if curve else make_table("", [], []))
        self._describe()

    def _describe(self) -> None:
        curve, name = self._curve, self.name.text().strip()
        remarks = list(curve.remarks) if curve else []
        if any(each.name.casefold() == name.casefold() for each in self._workspace.project.formulas):
            remarks.append(f"It takes the place of the present formula for {name}.")
        self.formula.setText(f"{name} = {curve.formula(name).expression}" if curve else "")
        self.remarks.setText(" ".join(remarks))
