"""The pay summary by well and zone, and the choice of what is net, which the map shares."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from pandas import DataFrame
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.summaries.pay import FIGURES, PaySummer, ZonePay, pay_table
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.zones import zone_names
from lithoscope.engine.workflows.pay import describe_pay, sum_wells
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes, plain_bars
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import Source, SourcePane, facies_options
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, Flow, button, form_of, label, number
from lithoscope.gui.widgets.selection_editor import SelectionEditor
from lithoscope.gui.widgets.table_view import TableView, table_buttons

_DEPTHS = {"MD": "Along hole (MD)", "TVD": "Vertical (TVD)", "TVDSS": "Vertical, below sea level (TVDSS)"}
_MOST_BARS = 24
_BARS = {"net": "Net, with its range", "thickness": "Facies thickness", "share": "Facies proportion"}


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
        super().__init__(parent, "Cut-offs", "Apply")
        self._workspace, self._scheme = workspace, source.scheme
        options = workspace.project.pay_options(source.scheme)
        names = [each.name for each in source.scheme.facies]
        is_net = None
        with suppress(LithoscopeError):  # the facies that were chosen have gone from the scheme
            is_net = options.net_facies(source.scheme)
        self.net = CheckList("Tick them all to let the cut-off alone decide")
        ticked = [] if is_net is None else [name for name, net in zip(names, is_net, strict=True) if net]
        self.net.offer(names, ticked)
        self.selection = SelectionEditor(workspace, lambda: workspace.wells)
        self.selection.show_selection(options.selection)
        inputs = source.inputs
        self.porosity = Choice(inputs, none="Automatic: PHIE, PHIF, PHIT or PHI", chosen=options.porosity)
        self.permeability = Choice(
            inputs, none="Automatic: PERM, KLOGH and the like", chosen=options.permeability
        )
        self.thickness_depth = Choice(
            _DEPTHS, "Vertical thickness needs a survey or a curve of vertical depth", chosen=options.depth
        )
        self.zone_thickness = number(
            options.zone_thickness, 0, 1000, 0, "Even zones, for wells without tops", " m"
        )
        self.zone_thickness.setSpecialValueText("From the tops")
        form = form_of({"Net facies": self.net, "Porosity": self.porosity, "Permeability": self.permeability})
        form.addRow("Thickness", self.thickness_depth)
        form.addRow("Sum by zones", self.zone_thickness)
        about = "Only these zones and depths are summed, and net must pass the cut-off."
        self.body.add(form, label(about, bold=True), self.selection)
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
            "Choose cut-offs", project.with_pay_options(self._scheme, self.net.ticked, **choices)
        )


class PayPane(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.zone = self.choice({}, "The zone to sum over")
        self.measure = self.choice(
            _BARS, "What the bars and the table show. Copy and Save have every column."
        )
        self.choices = button(
            "Cut-offs…", self._choose, "The net facies, cut-offs, porosity, permeability and depth"
        )
        self.figure, self.legend, self.table = Figure(), Legend(), TableView(sortable=True)
        self.table.elides_last_column = True
        self.table.horizontalHeader().setStretchLastSection(True)
        parts = QSplitter(Qt.Orientation.Vertical)
        for widget in self.figure, self.legend, self.table:
            parts.addWidget(widget)
        parts.setSizes([260, 20, 280])
        buttons = table_buttons(self.table, workspace, "pay")
        controls = Flow(self.choices, self.zone, self.measure, self.facies, self.scope, buttons)
        self.body.add(controls, parts, self.caption, main=parts)

    def refresh(self) -> str | None:
        if not facies_options(self.workspace):
            return "Classify wells, or import core, to sum up their pay."
        source = self.source("predicted")
        self.zone.offer(
            {WHOLE_WELL: WHOLE_WELL, "": "Zone by zone", **{z: z for z in zone_names(source.wells)}}
        )
        zone, sum_up = self.zone.value, sum_field(self.workspace, source, self.facies.value)

        def make_table() -> tuple[FieldPay, DataFrame]:
            pay = sum_up()
            pay = pay._replace(
                zones=[each for each in pay.zones if not zone or zone_key(each.zone) == zone_key(zone)]
            )
            return pay, pay_table(pay.zones, source.scheme, pay.depth)

        self.work_then_draw(make_table, lambda found: self._draw(*found, source.scheme))
        return None

    def clear(self) -> None:
        self.figure.begin()
        self.table.hide()

    def _choose(self) -> None:
        PayDialog(self, self.workspace, self.source("predicted")).open()

    def _draw(self, pay: FieldPay, table: DataFrame, scheme: Scheme) -> None:
        self.table.show_table(table)
        self.table.show_only(_choose_columns(table, self.measure.value == "net"))
        self.table.show()
        zones, notes = pay.zones, [*pay.notes]
        if not self.zone.value and zones:
            current = self.workspace.well
            key = zones[0].well_key
            if current and any(each.well_key == current.key for each in zones):
                key = current.key
            zones = [each for each in zones if each.well_key == key and each.zone != WHOLE_WELL]
        if len(zones) > _MOST_BARS:
            notes.append(f"The chart has the first {_MOST_BARS} rows.")
        self.caption.setText(" ".join(notes))
        self.figure.begin()
        shows_net = self.measure.value == "net" and not all(np.isnan(each.net) for each in zones)
        drawn = {
            f.code
            for each in zones
            for f, size in zip(scheme.facies, each.by_facies, strict=True)
            if size > 0
        }
        entries = [(text, facies) for text, facies in entries_of([scheme]) if facies.code in drawn]
        self.legend.show_entries([] if shows_net else entries)
        if zones := zones[:_MOST_BARS]:
            factors = np.array([METRES[each.unit] / METRES[zones[0].unit] for each in zones])
            chart = self._draw_net(zones, factors) if shows_net else self._draw_facies(zones, factors, scheme)
            name_axis(chart, "left", [each.well if self.zone.value else each.zone for each in zones])

    def _draw_net(self, zones: list[ZonePay], factors: np.ndarray) -> pg.PlotItem:
        net, low, high = (
            np.nan_to_num([[each.net, each.net_low, each.net_high] for each in zones]).T * factors
        )
        places, colours = np.arange(len(zones)), self.figure.colours
        chart = self.figure.chart(f"Net ({zones[0].unit})", title="" if self.zone.value else zones[0].well)
        chart.addItem(plain_bars(x0=0, y=places, height=0.7, width=net, brush=colours.accent))
        if (ranged := high > low).any():
            left, right = (net - low)[ranged], (high - net)[ranged]
            pen = pg.mkPen(colours.text, width=1.5)
            chart.addItem(
                pg.ErrorBarItem(x=net[ranged], y=places[ranged], left=left, right=right, beam=0.4, pen=pen)
            )
        chart.setXRange(0, max(net.max(), high.max(), 1e-3) * 1.03, padding=0)
        chart.showGrid(True, False, 0.15)
        return chart

    def _draw_facies(self, zones: list[ZonePay], factors: np.ndarray, scheme: Scheme) -> pg.PlotItem:
        sizes = np.nan_to_num([each.by_facies for each in zones]) * factors[:, None]
        title = f"Thickness ({zones[0].unit})"
        if self.measure.value == "share":
            sizes, title = 100 * sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1e-9), "Proportion (%)"
        chart = self.figure.chart(title, title="" if self.zone.value else zones[0].well)
        starts = sizes.cumsum(axis=1) - sizes
        bars = []
        for facies, lefts, widths in zip(scheme.facies, starts.T, sizes.T, strict=True):
            bars.append((facies, [QRectF(lefts[at], at - 0.4, widths[at], 0.8) for at in range(len(zones))]))
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        chart.setXRange(0, max(sizes.sum(axis=1).max(), 1e-3) * 1.03, padding=0)
        return chart

    def _follow_selection(self) -> None:
        if self.scope.value == "selected" or not self.zone.value:
            self.outdate()


def _choose_columns(table: DataFrame, is_net: bool) -> list[str]:
    """Those that go with the bars, as all of them are too wide for a screen. Empty ones are left out."""
    headings = list(table.columns)
    facies = headings[headings.index("Depths") + 1 : headings.index("Remarks")]
    if is_net:
        figures = [figure for figure in FIGURES if table[figure].notna().any()]
    else:
        figures = ["Gross", *(name for name in facies if table[name].any())]
    remarks = ["Remarks"] if table["Remarks"].any() else []
    return ["Well", "Zone", *figures, "Unit", *remarks]
