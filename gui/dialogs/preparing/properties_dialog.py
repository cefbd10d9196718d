"""Setting up shale volume, porosity, saturation and permeability, with the formulas shown beforehand."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isnan

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QHeaderView, QLineEdit, QPlainTextEdit, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.formula_functions import GRAIN_DENSITIES
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.zones import zone_names
from lithoscope.engine.workflows.properties import (
    PERMEABILITIES,
    POROSITIES,
    SATURATIONS,
    SHALE_VOLUMES,
    Method,
    RockProperties,
    has_rw,
    property_formula,
    set_up_properties,
)
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    Choice,
    EditorTable,
    add_tooltip,
    check,
    column,
    fit_letters,
    form_of,
    label,
    make_compact,
    row,
)
from lithoscope.gui.widgets.well_search import well_scopes

_TYPING_PAUSE_MS = 150
_ADVICE = (
    "Change the formulas in the Calculator, and their numbers in the table of parameters. "
    "Drag the clean and shale lines on the GR histogram."
)


class PropertiesDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Rock properties", "Set up")
        self._workspace = workspace
        self.shale_volume = self._method_choice("VSH", SHALE_VOLUMES)
        self.porosity = self._method_choice("PHIT", POROSITIES, "Density, or what there is")
        self.porosity_in_gaps = Choice(
            {"": "None", **_titles(POROSITIES)}, "A second porosity, for where the first lacks a log"
        )
        self.matrix = Choice(
            {"": "From plugs, or else sandstone", **{name: name.capitalize() for name in GRAIN_DENSITIES}},
            "It gives the grain density. One that is in the table is kept unless you choose a rock.",
        )
        self.saturation = self._method_choice("SW", SATURATIONS)
        self.rw = QLineEdit(
            placeholderText="As in the project" if has_rw(workspace.project) else "Needed for SW"
        )
        add_tooltip(self.rw, "The resistivity of the formation's water, at formation temperature")
        self.permeability = self._method_choice("PERM", PERMEABILITIES, "Plugs, or what there is")
        scopes = well_scopes(workspace.selection, workspace.wells, "well")
        self.wells = Choice(scopes, "Whose logs give the starting values. The formulas hold in every well.")
        if len(workspace.selection) < 2:
            self.wells.choose(tuple(workspace.wells))
        self.zone = Choice(zone_names(workspace.wells), "Which rock gives them", none="All depths")
        self.lines_by_well = check("Lines for each well", "Give each well clean and shale lines of its own")
        self.start_again = check("Start again", "Put starting values in place of those for the whole field")
        self.start_again.setVisible(bool(workspace.project.parameters.cells))
        self.formulas, self.notes = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        self.parameters = EditorTable(["Parameter", "Value", "Unit", "Where it comes from"])
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._lay_out()

        self._pause.timeout.connect(self.preview)
        self.finished.connect(self._pause.stop)
        self.rw.textChanged.connect(lambda: self._pause.start())
        for choice in self.findChildren(Choice):
            choice.currentIndexChanged.connect(self.preview)
        for box in self.lines_by_well, self.start_again:
            box.toggled.connect(self.preview)
        self.rw.setFocus()
        self.preview()

    def apply(self) -> None:
        set_up, workspace = self._read_choices(), self._workspace
        made: list[RockProperties] = []

        def change(project: Project) -> Project:
            made[:] = [set_up(project)]
            return made[0].project

        def report() -> None:
            names = ", ".join(formula.name for formula in made[0].formulas)
            without = "" if property_formula(made[0].project, "SW") else ", but no SW"
            workspace.say(f"The wells now have {names}{without}.", [*made[0].notes, _ADVICE])

        workspace.change("Set up rock properties", change, report)

    def preview(self) -> None:
        """Nothing can be set up until the user has been shown what it would be."""
        self._pause.stop()
        self._workspace.jobs.drop(self)
        self._show(None)

        def start() -> None:
            work = partial(self._read_choices(), self._workspace.project)
            self.work_then_show(self._workspace.jobs, work, self._show)

        self.attempt(start)

    def _method_choice(self, name: str, methods: Mapping[str, Method], automatic: str = "") -> Choice:
        """Its value "" leaves the choice to the engine, which keeps a formula that is there."""
        titles = _titles(methods)
        if property_formula(self._workspace.project, name):
            return Choice({"": "Keep the present formula", **titles})
        return Choice({"": automatic or titles.pop(next(iter(titles))), **titles})

    def _lay_out(self) -> None:
        methods = {
            "Shale volume": self.shale_volume,
            "Porosity": self.porosity,
            "In its gaps": self.porosity_in_gaps,
            "Matrix": self.matrix,
            "Saturation": self.saturation,
            "Rw (ohm.m)": self.rw,
            "Permeability": self.permeability,
        }
        for choice in self.wells, self.zone:
            fit_letters(choice, 12)
        choices = column(
            form_of(methods),
            label("Starting values", bold=True),
            form_of({"From": self.wells, "In": self.zone}),
            self.lines_by_well,
            self.start_again,
            label(_ADVICE, muted=True),
            None,
        )
        self.formulas.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        make_compact(self.parameters, 4)
        self.parameters.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.parameters.horizontalHeader().setStretchLastSection(True)
        preview = column(self.formulas, self.parameters, self.notes, stretch=(4, 8, 4))
        self.body.addLayout(row(choices, preview, stretch=(0, 1)))
        self.resize(1040, 620)

    def _read_choices(self) -> Callable[[Project], RockProperties]:
        typed = self.rw.text().strip()
        try:
            rw = float(typed.replace(",", ".")) if typed else None
        except ValueError:
            raise LithoscopeError(f"{typed} is not a number. Type Rw in ohm.m, as in 0.05.") from None
        is_all = len(self.wells.value) == len(self._workspace.project.wells)
        names = () if is_all else tuple(well.name for well in self.wells.value)
        return partial(
            set_up_properties,
            rw=rw,
            shale_volume=self.shale_volume.value,
            porosity=self.porosity.value,
            porosity_in_gaps=self.porosity_in_gaps.value,
            saturation=self.saturation.value,
            permeability=self.permeability.value,
            matrix=self.matrix.value,
            selection=Selection(wells=names, zones=(self.zone.value,) if self.zone.value else ()),
            lines_by_well=self.lines_by_well.isChecked(),
            start_again=self.start_again.isChecked(),
        )

    def _show(self, made: RockProperties | None) -> None:
        self.ok.setEnabled(made is not None)
        formulas, parameters = (made.formulas, made.parameters) if made else ((), ())
        self.formulas.setPlainText("\n".join(f"{each.name} = {each.expression}" for each in formulas))
        self.parameters.show_rows(
            [[name, "" if isnan(value) else f"{value:g}", *others] for name, value, *others in parameters]
        )
        self.notes.setPlainText("\n".join(f"• {note}" for note in made.notes) if made else "")
        if made:
            self.ok.setText("Set up" if property_formula(made.project, "SW") else "Set up without SW")


def _titles(methods: Mapping[str, Method]) -> dict[str, str]:
    return {name: method.title for name, method in methods.items()}
