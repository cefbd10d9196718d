"""Normalising a log to a reference well, with every well's histogram before and after."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pandas import DataFrame
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import available_inputs, has_input, measured_values
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.processing.normalisation import (
    PERCENTILES,
    Stretch,
    apply_normalisation,
    find_stretches,
    normalisation_to,
)
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.settings import Normalisation
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import in_zones, zone_names
from lithoscope.gui.plotting.figure import Figure, show_logarithms
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, column, form_of, label, row
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.well_search import one_of_each_kind

_MOST_DRAWN = 40


class _Preview(NamedTuple):
    edges: Floats
    before: list[Floats]
    after: list[Floats]
    table: DataFrame
    row_wells: list[int]
    """For each row of the table, the place of its well's histogram."""


class NormaliseDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Normalise a log", "Normalise")
        self._workspace, wells = workspace, workspace.wells
        logged = available_inputs(one_of_each_kind(wells))
        self.input = Choice(name for name in logged if name in INPUTS and INPUTS[name].source != "tops")
        self.reference = Choice(help="The well whose log is trusted. It is never held out in validation.")
        self.zones = CheckList(
            "Each ticked zone is matched to the reference's on its own; the others stay as logged."
        )
        self.remove = self.buttons.addButton("Use as logged", self.buttons.ButtonRole.ResetRole)
        self.remove.clicked.connect(self._remove)
        self.figure, self.table = Figure(), TableView()
        self.table.setFixedWidth(350)
        form = form_of({"Log": self.input, "Reference": self.reference})
        left = column(form, label("Zones (none ticked: the whole log)"), self.zones)
        low, high = PERCENTILES
        about = (
            f"Each well's {low}th and {high}th percentiles are brought to the reference's, in bold. "
            "Models trained afterwards do the same to new wells. The source curves are not changed."
        )
        self.body.add(row(left, self.figure, self.table, stretch=[0, 1]), label(about, muted=True))
        self.input.currentIndexChanged.connect(self._offer_wells_and_zones)
        self.reference.currentIndexChanged.connect(lambda: self.attempt(self._preview))
        self.zones.itemChanged.connect(lambda: self.attempt(self._preview))
        self._offer_wells_and_zones()
        self.resize(1120, 560)

    def apply(self) -> None:
        name, make = self.input.value, self._make_normaliser()
        self._workspace.change(
            f"Normalise {name}", lambda project: project.with_normalisation(name, make(project))
        )

    def _remove(self) -> None:
        name = self.input.value
        self._workspace.change(f"Restore {name}", lambda project: project.with_normalisation(name, None))
        self.accept()

    def _offer_wells_and_zones(self) -> None:
        workspace, name = self._workspace, self.input.value
        wells = [well for well in workspace.wells if name and has_input(well, name)]
        present = next(
            (each for each in workspace.project.settings.normalisations if each.input == name), None
        )
        self.reference.offer({well.key: well.name for well in wells}, workspace.well and workspace.well.key)
        self.zones.offer(zone_names(wells), [zone for zone, *_ in present.targets] if present else [])
        self.reference.choose(
            next((well.key for well in wells if present and well.name == present.reference), None)
        )
        self.remove.setEnabled(present is not None)
        self.attempt(self._preview)

    def _make_normaliser(self) -> Callable[[Project], Normalisation]:
        name, key, zones = self.input.value, self.reference.value, self.zones.ticked
        if key is None:
            raise LithoscopeError(
                "No well has a recognised log. Assign curves in Prepare > Curves and roles."
            )

        def make(project: Project) -> Normalisation:
            if not (reference := project.wells.get(key)):
                raise LithoscopeError("The reference well has been removed. Choose another.")
            return normalisation_to(reference, name, measured_values(reference, name), zones)

        return make

    def _preview(self) -> None:
        project, make, key = self._workspace.project, self._make_normaliser(), self.reference.value
        name = self.input.value

        def compute() -> _Preview:
            wells = [well for well in project.wells.values() if has_input(well, name)]
            wells.sort(key=lambda well: (well.key != key, well.name))
            return _compute_preview(wells, make(project))

        jobs = self._workspace.jobs
        self.work_then_show(jobs, compute, lambda preview: jobs.in_turns(self, self._draw(preview)))

    def _draw(self, preview: _Preview) -> Iterator[None]:
        self.figure.begin()
        name, middles = self.input.value, (preview.edges[1:] + preview.edges[:-1]) / 2
        count = len(preview.before)
        colours = [QColor(self.figure.colours.text)]
        colours += [pg.intColor(place, count, maxValue=200) for place in range(count - 1)]
        for place, (title, shares) in enumerate({"Before": preview.before, "After": preview.after}.items()):
            chart = self.figure.chart(
                f"{name} ({INPUTS[name].unit})" if place else "", "% of samples", title, row=place, col=0
            )
            if INPUTS[name].scale == "log":
                show_logarithms(chart.getAxis("bottom"))
            chart.setRange(xRange=preview.edges[[0, -1]], yRange=(0, max(np.max(shares), 1)))
            for at in reversed(range(count)):
                pen = pg.mkPen(colours[at], width=1 if at else 2.5)
                chart.addItem(
                    pg.PlotCurveItem(middles, shares[at], pen=pen, antialias=True), ignoreBounds=True
                )

            yield

        def style(row: int, column: int, role: int) -> Any:
            at = preview.row_wells[row]
            return colours[at] if role == Role.DecorationRole and not column and at < count else None

        self.table.show_table(preview.table, style)


def _compute_preview(wells: Sequence[Well], normalisation: Normalisation) -> _Preview:
    """The first well is the reference."""
    name, zones = normalisation.input, [zone for zone, *_ in normalisation.targets if zone]
    is_logarithmic = INPUTS[name].scale == "log"
    rows: list[list[Cell]] = []
    row_wells, before, after = [], [], []
    for place, well in enumerate(steps(wells)):
        values = measured_values(well, name)
        stretches = find_stretches(well, values, normalisation, is_logarithmic)
        for zone, gain, offset in stretches or [Stretch("", 1.0, 0.0)]:
            rows.append([well.name, *([zone] if zones else []), round(gain, 3), round(offset, 3)])
            row_wells.append(place)
        if place < _MOST_DRAWN:
            kept = ~np.isnan(values) & ~left_out_mask(well) & (in_zones(well, zones) if zones else True)
            scale = np.log10 if is_logarithmic else np.positive
            before.append(scale(values[kept]))
            after.append(scale(apply_normalisation(well, values, normalisation, is_logarithmic)[kept]))
    edges = np.histogram_bin_edges(np.percentile(np.concatenate(before), (0.2, 99.5)), 40)

    def count_shares(logs: list[Floats]) -> list[Floats]:
        return [100 * np.histogram(values, edges)[0] / max(len(values), 1) for values in logs]

    headings = [
        "Well",
        *(["Zone"] if zones else []),
        "Gain",
        "Offset (log10)" if is_logarithmic else "Offset",
    ]
    table = make_table("Gains and offsets", headings, rows)
    return _Preview(edges, count_shares(before), count_shares(after), table, row_wells)
