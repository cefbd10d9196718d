"""The pay summary by well and zone, which the map shares."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from pandas import DataFrame
from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtWidgets import QSplitter

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.logs.inputs.formulas import note_stale_fits
from lithoscope.engine.summaries.cut_off_sweep import SWEEP_TITLE, CutOffSweep
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.summaries.pay_audit import rows_summed
from lithoscope.engine.summaries.pay_flags import LEVELS
from lithoscope.engine.summaries.zone_pay import (
    NET_FIGURES,
    PAY_FIGURES,
    RESERVOIR_FIGURES,
    ZonePay,
    pay_table,
    total_field,
)
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.final_facies import FaciesInUse
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.engine.workflows.pay import describe_pay, sum_wells, write_pay
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes, plain_bars, show_logarithms
from lithoscope.gui.plotting.legend import Entry, Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.pay_choices import PayDialog
from lithoscope.gui.views.charts.source import Source, SourcePane, facies_options
from lithoscope.gui.widgets.forms import Flow, button, check, count_text
from lithoscope.gui.widgets.table_model import break_heading
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import LEVEL_COLOURS
from lithoscope.gui.widgets.well_search import one_of_each_kind

FINAL_FACIES_CHOICE = {"predicted": "Final facies"}
"""Pay lays paint and core over the prediction, where the charts show the prediction."""

_MOST_BARS = 24
_BARS = {
    "net": "Net, with its range",
    "reservoir": "Net reservoir",
    "pay": "Net pay",
    "thickness": "Facies thickness",
    "sweep": "Net against a cut-off",
}
_LEVELS = ("net", "reservoir", "pay")
_FIELD = "field"
_SHORT_HEADINGS = {
    "vsh": "Vsh",
    "porosity": "Porosity",
    "geometric permeability": "Geometric\nk (mD)",
    "permeability": "Mean\nk (mD)",
    "phi-h": "Phi-h",
    "k-h": "K-h",
    "unknown": "Unknown",
}


class FieldPay(NamedTuple):
    summer: PaySummer
    model: Model | None
    source: Source
    zones: list[ZonePay]
    problems: list[str]

    @property
    def notes(self) -> list[str]:
        left_out = [f"Wells left out: {len(self.problems):,}. {self.problems[0]}"] if self.problems else []
        stale = [
            note for well in self.source.wells[:1] for note in note_stale_fits(well.formulas, well.settings)
        ]
        return [*stale, describe_pay(self.summer, self.model), *left_out]

    def prepare_wells(self, wells: Sequence[Well]) -> list[Well]:
        return sum_wells(self.summer.prepare_well, wells, self.source.facies_of)[0]


def begin_summing(workspace: Workspace, source: Source, whose: str) -> Callable[[], FieldPay]:
    """The work of getting ready, for a worker. `whose` says whose facies the source has."""
    options, run = workspace.project.pay_options(source.scheme), workspace.run
    model = run.model if run and whose == "predicted" else None

    def begin() -> FieldPay:
        summer = (
            PaySummer.for_model(model, options) if model else PaySummer.for_scheme(source.scheme, options)
        )
        return FieldPay(summer, model, source, [], [])

    return begin


def sum_field(pay: FieldPay, by_facies: bool = False) -> FieldPay:
    by_well, problems = sum_wells(
        partial(pay.summer.sum_well, by_facies=by_facies), pay.source.wells, pay.source.facies_of
    )
    return pay._replace(zones=list(chain.from_iterable(by_well)), problems=problems)


class PayPane(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.zone = self.choice({}, "The zone to sum over")
        self.measure = self.choice(
            _BARS, "What the chart and the table show. Copy and Save have every column."
        )
        self.curve = self.choice({}, "The curve whose limit moves. The other cut-offs stay as they are.")
        self.by_facies = check("By facies", "A row for each facies in each zone")
        self.by_facies.clicked.connect(self.outdate)
        self.choices = button("Cut-offs…", self._choose, "What is net, reservoir and pay, and what is summed")
        self.figure, self.legend, self.table = Figure(), Legend(), TableView(sortable=True)
        self.table.elides_last_column = True
        self.table.clicked.connect(self._light_up)
        self._pay: FieldPay | None = None
        self._rows: list[ZonePay] = []
        parts = QSplitter(Qt.Orientation.Vertical)
        for widget in self.figure, self.legend, self.table:
            parts.addWidget(widget)
        parts.setSizes([260, 20, 280])
        buttons = table_buttons(self.table, workspace, "pay", self._choose_writer)
        choices = self.zone, self.curve, self.facies, self.scope, self.by_facies
        self.body.add(Flow(self.choices, self.measure, *choices, buttons), parts, self.caption, main=parts)

    def refresh(self) -> str | None:
        if not facies_options(self.workspace):
            return "Classify wells, or import core, to sum up their pay."
        source = self.source("predicted", titles=FINAL_FACIES_CHOICE)
        begin, is_sweep = (
            begin_summing(self.workspace, source, self.facies.value),
            self.measure.value == "sweep",
        )
        self.curve.setVisible(is_sweep)
        for widget in self.zone, self.by_facies:
            widget.setVisible(not is_sweep)
        if is_sweep:
            self._refresh_sweep(source, begin)
            return None
        ways = {WHOLE_WELL: WHOLE_WELL, "": "Zone by zone", _FIELD: "Field totals by zone"}
        self.zone.offer(
            dict[object, str](ways.items()) | {(name,): name for name in zone_names(source.wells)}
        )
        zone, by_facies = self.zone.value, self.by_facies.isChecked()

        def make_rows() -> tuple[FieldPay, list[ZonePay], DataFrame]:
            pay = sum_field(begin(), by_facies)
            rows = total_field(pay.zones) if zone == _FIELD else pay.zones
            if zone not in ("", _FIELD):
                wanted = zone_key(WHOLE_WELL if zone == WHOLE_WELL else zone[0])
                rows = [each for each in rows if zone_key(each.zone) == wanted]
            return pay, rows, pay_table(rows, source.scheme, pay.summer.options.depth)

        self.work_then_draw(make_rows, lambda found: self._draw(*found))
        return None

    def clear(self) -> None:
        self._pay, self._rows = None, []
        self.figure.begin()
        self.legend.show_entries([])
        self.table.hide()

    def _choose(self) -> None:
        PayDialog(self, self.workspace, self.source("predicted", titles=FINAL_FACIES_CHOICE)).open()

    def _choose_writer(self) -> Callable[[Path], None] | None:
        """A summary is saved with its basis. The table of a cut-off is saved as any other is."""
        pay, sources = self._pay, self.workspace.project.sources
        if pay is None:
            return None
        rows = [self._rows[at] for at in self.table.source.order]

        def write(path: Path) -> None:
            wells = pay.prepare_wells(one_of_each_kind(pay.source.wells))
            write_pay(path, rows, pay.zones, pay.summer, pay.model, wells, pay.problems, sources)

        return write

    def _light_up(self, index: QModelIndex) -> None:
        """The samples of the row, at the level that is shown. Its remarks are shown in full."""
        if (pay := self._pay) is None:
            return
        row, level = self._rows[self.table.source.order[index.row()]], self._level or 0
        self.caption.setText(f"{row.well}, {row.zone}: {row.remarks}" if row.remarks else " ".join(pay.notes))
        wells = [well for well in pay.source.wells if row.well_key in ("", well.key)]

        def find_rows(well: Well, facies: FaciesInUse | np.ndarray) -> tuple[str, Ints]:
            is_summed = pay.summer.options.selection.includes(well)
            return well.key, rows_summed(
                WellSums(pay.summer, well, facies), row, level
            ) if is_summed else np.empty(0, int)

        def show(found: dict[str, Ints]) -> None:
            self.workspace.highlight_samples(found)
            count = count_text(sum(map(len, found.values())), "sample")
            self.workspace.say(
                f"{LEVELS[level]} of {row.well}, {row.zone}: {count}, lit up in Logs and Crossplots."
            )

        self.workspace.jobs.quietly(
            self.table, lambda: dict(sum_wells(find_rows, wells, pay.source.facies_of)[0]), show
        )

    @property
    def _level(self) -> int | None:
        return _LEVELS.index(self.measure.value) if self.measure.value in _LEVELS else None

    def _draw(self, pay: FieldPay, rows: list[ZonePay], table: DataFrame) -> None:
        self._pay, self._rows, scheme = pay, rows, pay.source.scheme
        self.table.show_table(table, short=_shorten_headings(table, self._level))
        self.table.show_only(_choose_columns(table, self._level))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.show()
        zones, notes, title = [each for each in rows if not each.facies], pay.notes, ""
        is_by_zone = self.zone.value in ("", _FIELD)
        if is_by_zone and zones:
            current = self.workspace.well
            key = (
                current.key
                if current and any(each.well_key == current.key for each in zones)
                else zones[0].well_key
            )
            own = [each for each in zones if each.well_key == key]
            zones, title = own[1:] or own, own[0].well
        if len(zones) > _MOST_BARS:
            notes.append(f"The chart has the first {_MOST_BARS} rows.")
        self.caption.setText(" ".join(notes))
        self.figure.begin()
        level = None if all(np.isnan(each.net.thickness) for each in zones) else self._level
        drawn = {
            f.code
            for each in zones
            for f, size in zip(scheme.facies, each.by_facies, strict=True)
            if size > 0
        }
        entries = [(text, facies) for text, facies in entries_of([scheme]) if facies.code in drawn]
        self.legend.show_entries(entries if level is None else _level_entries(level + 1) if level else [])
        if zones := zones[:_MOST_BARS]:
            factors = np.array([METRES[each.unit] / METRES[zones[0].unit] for each in zones])
            if level is None:
                chart = self._draw_facies(zones, factors, scheme, title)
            else:
                chart = self._draw_levels(zones, factors, level, title)
            name_axis(chart, "left", [_name_bar(each, is_by_zone, level) for each in zones])

    def _draw_levels(self, zones: list[ZonePay], factors: np.ndarray, level: int, title: str) -> pg.PlotItem:
        """Each level is drawn over the one that it is part of. Net alone is drawn with its range."""
        thicknesses = np.nan_to_num([[part.thickness for part in each.levels] for each in zones]).T * factors
        places, colours, net = np.arange(len(zones)), self.figure.colours, thicknesses[0]
        chart = self.figure.chart(f"{'Thickness' if level else 'Net'} ({zones[0].unit})", title=title)
        for widths, colour in zip(
            thicknesses[: level + 1], LEVEL_COLOURS if level else [colours.accent], strict=False
        ):
            chart.addItem(plain_bars(x0=0, y=places, height=0.7, width=widths, brush=colour))
        low, high = (
            np.nan_to_num([[each.net_low, each.net_high] for each in zones]).T * factors * (level == 0)
        )
        if (ranged := high > low).any():
            left, right = (net - low)[ranged], (high - net)[ranged]
            pen = pg.mkPen(colours.text, width=1.5)
            chart.addItem(
                pg.ErrorBarItem(x=net[ranged], y=places[ranged], left=left, right=right, beam=0.4, pen=pen)
            )
        chart.setXRange(0, max(net.max(), high.max(), 1e-3) * 1.03, padding=0)
        chart.showGrid(True, False, 0.15)
        return chart

    def _draw_facies(
        self, zones: list[ZonePay], factors: np.ndarray, scheme: Scheme, well: str
    ) -> pg.PlotItem:
        sizes = np.nan_to_num([each.by_facies for each in zones]) * factors[:, None]
        chart = self.figure.chart(f"Thickness ({zones[0].unit})", title=well)
        starts = sizes.cumsum(axis=1) - sizes
        bars = []
        for facies, lefts, widths in zip(scheme.facies, starts.T, sizes.T, strict=True):
            bars.append((facies, [QRectF(lefts[at], at - 0.4, widths[at], 0.8) for at in range(len(zones))]))
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        chart.setXRange(0, max(sizes.sum(axis=1).max(), 1e-3) * 1.03, padding=0)
        return chart

    def _refresh_sweep(self, source: Source, begin: Callable[[], FieldPay]) -> None:
        curves = [name for name in source.inputs if name != "Zone"]
        in_cut_offs = self.workspace.project.summation.options.input_names
        usual = [
            name
            for wanted in (*in_cut_offs, "PHIE", "PHI")
            for name in curves
            if name.upper() == wanted.upper()
        ]
        self.curve.offer(curves, next(iter(usual), None))
        curve = self.curve.value or ""

        def work() -> tuple[FieldPay, CutOffSweep, DataFrame]:
            pay = begin()
            sweep = CutOffSweep.plan(pay.summer, curve, pay.prepare_wells(source.wells))
            by_well, problems = sum_wells(sweep.sum_well, source.wells, source.facies_of)
            return (
                pay._replace(problems=problems),
                sweep,
                make_table(SWEEP_TITLE, *sweep.table_rows(by_well), 3),
            )

        self.work_then_draw(work, lambda found: self._draw_sweep(*found))

    def _draw_sweep(self, pay: FieldPay, sweep: CutOffSweep, table: DataFrame) -> None:
        self.clear()
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.show_table(table)
        self.table.show()
        chart = self.figure.chart(
            f"{sweep.curve} {sweep.sign} limit{f' ({sweep.unit})' if sweep.unit else ''}",
            f"Thickness ({sweep.depth_unit})",
        )
        limits = np.log10(sweep.limits) if sweep.is_log else sweep.limits
        for name, colour in zip(LEVELS, LEVEL_COLOURS, strict=True):
            chart.plot(limits, table[name].to_numpy(float), pen=pg.mkPen(colour, width=2), antialias=True)
        if sweep.is_log:
            show_logarithms(chart.getAxis("bottom"))
        chart.showGrid(True, True, 0.15)
        self.legend.show_entries(_level_entries(len(LEVELS)))
        about = f"The limit on {sweep.curve} moves, as a cut-off for {LEVELS[sweep.level].lower()}."
        self.caption.setText(" ".join([about, *pay.notes[1:]]))

    def _follow_selection(self) -> None:
        if self.scope.value == "selected" or not self.zone.value:
            self.outdate()


def _name_bar(row: ZonePay, is_by_zone: bool, level: int | None) -> str:
    """A level that is unknown has no bar, and must not look like none."""
    name = row.zone if is_by_zone else row.well
    return f"{name} (unknown)" if level is not None and np.isnan(row.levels[level].thickness) else name


def _level_entries(count: int) -> list[Entry]:
    looks = zip(LEVELS[:count], LEVEL_COLOURS, strict=False)
    return [(name, Facies(code, name, colour)) for code, (name, colour) in enumerate(looks)]


def _choose_columns(table: DataFrame, level: int | None) -> list[str]:
    """Those that go with the bars, as all of them are too wide for a screen. Empty ones are left out."""
    headings = list(table.columns)
    if level is None:
        facies = headings[headings.index("Depths") + 1 : headings.index("Remarks")]
        figures = ["Gross", *(name for name in facies if table[name].any())]
    else:
        net = [name for name in NET_FIGURES if name not in ("Unlogged", "Unclassified")]
        wanted = (net, ["Gross", "Net", *RESERVOIR_FIGURES], ["Gross", "Net reservoir", *PAY_FIGURES])[level]
        figures = [name for name in wanted if name in headings and table[name].notna().any()]
    remarks = ["Remarks"] if table["Remarks"].any() else []
    return ["Well", "Zone", "Facies", *figures, "Unit", *remarks]


def _shorten_headings(table: DataFrame, level: int | None) -> list[str]:
    """On screen the columns are all of one level, which each heading need not repeat."""
    if level is None:
        return []
    headings = (re.sub(r"^(Reservoir|Pay|Mean|Net) ", "", name).lower() for name in table.columns)
    return [
        _SHORT_HEADINGS.get(short, break_heading(name))
        for short, name in zip(headings, table.columns, strict=True)
    ]
