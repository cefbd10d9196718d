"""What counts as net in the window. The pay summary and the map share it, and the project keeps it."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtWidgets import QFormLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.summaries.pay import PaySummer, ZonePay
from lithoscope.engine.workflows.pay import describe_pay, sum_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import Source
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, label, number
from lithoscope.gui.widgets.selection_editor import SelectionEditor

_DEPTHS = {"MD": "Along hole (MD)", "TVD": "Vertical (TVD)", "TVDSS": "Vertical, below sea level (TVDSS)"}


class FieldPay(NamedTuple):
    zones: list[ZonePay]
    depth: str
    notes: list[str]


def sum_field(workspace: Workspace, source: Source, whose: str) -> Callable[[], FieldPay]:
    """The work of summing up the source's wells, for a worker. `whose` says whose facies they are."""
    options, run = workspace.project.pay_options(source.scheme), workspace.run
    model = run.model if run and whose == "predicted" else None

    def sum_up() -> FieldPay:
        summer = (
            PaySummer.for_model(model, options) if model else PaySummer.for_scheme(source.scheme, options)
        )
        zones, problems = sum_wells(summer, source.wells, source.facies_of)
        notes = [describe_pay(summer, model)]
        if problems:
            notes.append(f"Wells left out: {len(problems):,}. {problems[0]}")
        return FieldPay(zones, options.depth, notes)

    return sum_up


class PayDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, source: Source) -> None:
        super().__init__(parent, "What is net", "Apply")
        self._workspace, self._scheme = workspace, source.scheme
        options = workspace.project.pay_options(source.scheme)
        names = [each.name for each in source.scheme.facies]
        is_net = None
        with suppress(LithoscopeError):  # the facies that were chosen have gone from the scheme
            is_net = options.net_facies(source.scheme)
        self.net = CheckList("Tick them all to let the cut-off alone decide")
        ticked = [] if is_net is None else [name for name, net in zip(names, is_net, strict=True) if net]
        self.net.offer({name: name for name in names}, ticked)
        self.selection = SelectionEditor(workspace, lambda: workspace.wells)
        self.selection.show_selection(options.selection)
        self.porosity = Choice(source.inputs, none="Automatic: PHIE, PHIF, PHIT or PHI")
        self.permeability = Choice(source.inputs, none="Automatic: PERM, KLOGH and the like")
        self.thickness_depth = Choice(
            _DEPTHS, "Vertical thickness needs a survey or a curve of vertical depth"
        )
        self.zone_thickness = number(
            options.zone_thickness, 0, 1000, 0, "Even zones, for wells without tops", " m"
        )
        self.zone_thickness.setSpecialValueText("From the tops")
        form = QFormLayout()
        form.addRow("Net facies", self.net)
        for title, choice, value in (
            ("Porosity", self.porosity, options.porosity or None),
            ("Permeability", self.permeability, options.permeability or None),
            ("Thickness", self.thickness_depth, options.depth),
        ):
            choice.choose(value)
            form.addRow(title, choice)
        form.addRow("Sum by zones", self.zone_thickness)
        self.body.addLayout(form)
        self.body.addWidget(
            label("Only these zones and depths are summed, and net must pass the cut-off.", bold=True)
        )
        self.body.addWidget(self.selection)
        self.setMinimumWidth(520)

    def apply(self) -> None:
        if not self.net.ticked:
            raise LithoscopeError("Tick the facies that are net, or all of them.")
        project = self._workspace.project
        choices = {
            "selection": self.selection.selection,
            "porosity": self.porosity.value or "",
            "permeability": self.permeability.value or "",
            "depth": self.thickness_depth.value,
            "zone_thickness": self.zone_thickness.value(),
        }
        self._workspace.edit(
            "Choose what is net", project.with_pay_options(self._scheme, self.net.ticked, **choices)
        )
