"""The dialog in which the user says what is net, reservoir and pay."""

from contextlib import suppress

from PySide6.QtWidgets import QLineEdit, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import Source
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, add_tooltip, column, form_of, label, number, row
from lithoscope.gui.widgets.selection_editor import SelectionEditor

_DEPTHS = {"MD": "Along hole (MD)", "TVD": "Vertical (TVD)", "TVDSS": "Vertical, below sea level (TVDSS)"}
_CUT_OFF_TIP = "Any condition, as in the calculator. Use a parameter for a limit that differs by zone."
_CONTACT_TIP = "In TVDSS, positive downward. Name a parameter for a contact that differs by zone or well."


class PayDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, source: Source) -> None:
        super().__init__(parent, "Cut-offs", "Apply")
        self._workspace, self._scheme = workspace, source.scheme
        options = workspace.project.pay_options(source.scheme)
        names = [each.name for each in source.scheme.facies]
        is_net = None
        with suppress(LithoscopeError):  # the facies that were chosen have gone from the scheme
            is_net = options.net_facies(source.scheme)
        self.net = CheckList("Tick them all to let the cut-offs alone decide")
        ticked = [] if is_net is None else [name for name, net in zip(names, is_net, strict=True) if net]
        self.net.offer(names, ticked)
        self.selection = SelectionEditor(workspace, lambda: workspace.wells)
        self.selection.show_selection(options.selection)
        self.reservoir = _text(options.reservoir, "All net, or PHIE > 0.1", _CUT_OFF_TIP)
        self.pay = _text(options.pay, "All reservoir, or SW < SW_CUT", _CUT_OFF_TIP)
        self.water_contact = _text(options.water_contact, "None, or 2150 m, or OWC", _CONTACT_TIP)
        self.gas_contact = _text(options.gas_contact, "None, or 2090 m, or GOC", _CONTACT_TIP)
        self.min_bed = number(
            options.min_bed, 0, 100, 2, "Thinner net, reservoir or pay does not count", " m"
        )
        self.min_bed.setSpecialValueText("Any")

        def choose_curve(chosen: str, usual: str) -> Choice:
            curves = list(dict.fromkeys(filter(None, [*inputs, chosen])))
            return Choice(curves, none=f"Automatic: {usual}", chosen=chosen)

        inputs = source.inputs
        self.porosity = choose_curve(options.porosity, "PHIE, PHIF, PHIT or PHI")
        self.permeability = choose_curve(options.permeability, "PERM, KLOGH and the like")
        self.saturation = choose_curve(options.saturation, "SW, SWE or SWT")
        self.shale = choose_curve(options.shale, "VSH or VCL")
        self.thickness_depth = Choice(
            _DEPTHS, "Vertical thickness needs a survey or a curve of vertical depth", chosen=options.depth
        )
        self.zone_thickness = number(
            options.zone_thickness, 0, 1000, 0, "Even zones, for wells without tops", " m"
        )
        self.zone_thickness.setSpecialValueText("From the tops")
        self._lay_out()

    def apply(self) -> None:
        if not self.net.ticked:
            raise LithoscopeError("Tick the facies that are net, or all of them.")
        project = self._workspace.project.with_pay_options(
            self._scheme,
            self.net.ticked,
            selection=self.selection.selection,
            reservoir=self.reservoir.text(),
            pay=self.pay.text(),
            water_contact=self.water_contact.text(),
            gas_contact=self.gas_contact.text(),
            min_bed=self.min_bed.value(),
            porosity=self.porosity.value or "",
            permeability=self.permeability.value or "",
            saturation=self.saturation.value or "",
            shale=self.shale.value or "",
            depth=self.thickness_depth.value,
            zone_thickness=self.zone_thickness.value(),
        )
        self._workspace.edit("Choose cut-offs", project)

    def _lay_out(self) -> None:
        net = column(
            label("Net: these facies, in these zones and depths", bold=True), self.net, self.selection
        )
        levels = {
            "Reservoir": self.reservoir,
            "Pay": self.pay,
            "Water contact": self.water_contact,
            "Gas contact": self.gas_contact,
            "Thinnest bed": self.min_bed,
        }
        sums = {
            "Porosity": self.porosity,
            "Permeability": self.permeability,
            "Water saturation": self.saturation,
            "Shale volume": self.shale,
            "Thickness": self.thickness_depth,
            "Sum by zones": self.zone_thickness,
        }
        form = form_of({})
        for title, fields in (
            ("Reservoir is part of net, and pay of reservoir", levels),
            ("What is summed", sums),
        ):
            form.addRow(label(title, bold=True))
            for name, widget in fields.items():
                form.addRow(name, widget)
        sides = row(net, form, stretch=(1, 1))
        sides.setSpacing(18)
        self.body.add(sides)
        self.setMinimumWidth(860)


def _text(text: str, example: str, help: str) -> QLineEdit:
    return add_tooltip(QLineEdit(text, placeholderText=example), help)
