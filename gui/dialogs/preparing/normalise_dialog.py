"""Normalising a log to a reference well, with every well's histogram before and after."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QFormLayout, QWidget

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.inputs import INPUTS, has_input, input_values, measured_values
from lithoscope.engine.logs.normalisation import PERCENTILES, normalisation_to
from lithoscope.engine.wells.well import Normalisation, Well
from lithoscope.engine.wells.zones import ZONE_INPUTS, in_zones, zone_names
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import CheckList, Choice, Dialog, column, label, row
from lithoscope.gui.widgets.theme import translucent

_MOST_DRAWN = 40


class NormaliseDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Normalise a log", "Normalise")
        self._workspace, wells = workspace, workspace.wells
        self.input = Choice(
            n for n in INPUTS if n not in ZONE_INPUTS and any(has_input(well, n) for well in wells)
        )
        self.reference = Choice(help="The well whose log is trusted. It is never held out in validation.")
        self.zones = CheckList(
            "Each ticked zone is matched to the reference's on its own; the others stay as logged."
        )
        self.remove = self.buttons.addButton("Use as logged", self.buttons.ButtonRole.ResetRole)
        self.remove.clicked.connect(self._remove)
        self.figure, form = Figure(), QFormLayout()
        self.figure.begin()
        form.addRow("Log", self.input)
        form.addRow("Reference", self.reference)
        left = column(form, label("Zones (none ticked: the whole log)"), self.zones)
        self.body.addLayout(parts := row(left, self.figure))
        parts.setStretch(1, 1)
        low, high = PERCENTILES
        about = (
            f"Each well's {low}th and {high}th percentiles are brought to the reference's, in bold. "
            "Models trained afterwards do the same to new wells. The source curves are not changed."
        )
        self.body.addWidget(label(about, muted=True))
        self.input.currentIndexChanged.connect(self._offer)
        self.reference.currentIndexChanged.connect(lambda: self.attempt(self._preview))
        self.zones.itemChanged.connect(lambda: self.attempt(self._preview))
        self._offer()
        self.resize(860, 540)

    def apply(self) -> None:
        self._change("Normalise", self._normalisation())

    def _change(self, verb: str, normalisation: Normalisation | None) -> None:
        self._workspace.edit(
            f"{verb} {self.input.value}",
            self._workspace.project.with_normalisation(self.input.value, normalisation),
        )

    def _remove(self) -> None:
        self._change("Restore", None)
        self.accept()

    def _offer(self) -> None:
        workspace, name = self._workspace, self.input.value
        wells = [well for well in workspace.wells if name and has_input(well, name)]
        present = next((each for each in workspace.project.normalisations if each.input == name), None)
        self.reference.offer({well.key: well.name for well in wells}, workspace.well and workspace.well.key)
        self.zones.offer(
            {zone: zone for zone in zone_names(wells)},
            [zone for zone, *_ in present.targets] if present else [],
        )
        self.reference.choose(
            next((well.key for well in wells if present and well.name == present.reference), None)
        )
        self.remove.setEnabled(present is not None)
        self.attempt(self._preview)

    def _normalisation(self) -> Normalisation:
        if not (reference := self._workspace.project.wells.get(self.reference.value)):
            raise LithoscopeError(
                "No well has a recognised log. Assign curves in Prepare > Curves and roles."
            )
        return normalisation_to(
            reference, self.input.value, measured_values(reference, self.input.value), self.zones.ticked
        )

    def _preview(self) -> None:
        normalisation, name, zones = self._normalisation(), self.input.value, self.zones.ticked
        others = [
            well
            for well in self._workspace.wells
            if has_input(well, name) and well.key != self.reference.value
        ]
        wells = [*others[:_MOST_DRAWN], self._workspace.project.wells[self.reference.value]]
        logarithmic = INPUTS[name].unit == "ohm.m"

        def values(well: Well, normalisations: tuple[Normalisation, ...]) -> Floats:
            found = input_values(replace(well, normalisations=normalisations), name)
            found = found[~np.isnan(found) & (in_zones(well, zones) if zones else True)]
            return np.log10(found) if logarithmic else found

        def count_samples() -> tuple[Floats, list[list[Floats]]]:
            edges = np.histogram_bin_edges(
                np.percentile(np.concatenate([values(w, ())[::3] for w in wells]), (0.2, 99.5)), 40
            )
            stages = [[values(well, stage) for well in steps(wells)] for stage in ((), (normalisation,))]
            return edges, [
                [100 * np.histogram(v, edges)[0] / max(len(v), 1) for v in stage] for stage in stages
            ]

        self.later(self._workspace.jobs, count_samples, lambda found: self._draw(*found, logarithmic))

    def _draw(self, edges: Floats, stages: Sequence[Sequence[Floats]], logarithmic: bool) -> None:
        self.figure.begin()
        colours, name = self.figure.colours, self.input.value
        for place, (title, shares) in enumerate(zip(("Before", "After"), stages, strict=True)):
            chart = self.figure.chart(
                f"{name} ({INPUTS[name].unit})" if place else "", "% of samples", title, row=place, col=0
            )
            chart.getAxis("bottom").setLogMode(logarithmic)
            for share in shares:
                pen = (
                    pg.mkPen(colours.text, width=2.5)
                    if share is shares[-1]
                    else pg.mkPen(translucent(colours.accent, 150))
                )
                chart.plot((edges[1:] + edges[:-1]) / 2, share, pen=pen, antialias=True)
