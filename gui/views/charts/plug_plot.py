"""Core plugs: a line for each facies, core against log porosity, and rock types. Plugs are left out here."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from pandas import DataFrame
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QWidget

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.tables import title_of
from lithoscope.engine.learning.curves.target import available_targets
from lithoscope.engine.logs.inputs.plug_choice import mark_plugs
from lithoscope.engine.logs.inputs.plug_values import with_all_plugs
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.plug_fits import (
    PlugSamples,
    likely_measurements,
    note_impossible_porosity,
    whole_of,
)
from lithoscope.engine.summaries.plug_porosity import bias_table, gather_porosities, log_porosity_choices
from lithoscope.engine.summaries.rock_types import INDICES, RockTypes, parse_limits
from lithoscope.engine.summaries.statistics import LabelsOf
from lithoscope.engine.wells.scheme import NO_FACIES, Facies
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.plugs import described_wells, find_rock_types, with_rock_types
from lithoscope.gui.plotting.figure import SYMBOLS, Figure, LassoBox, Points
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.plug_curve import PlugCurveDialog
from lithoscope.gui.views.charts.scatter import Cloud, frame_chart
from lithoscope.gui.views.charts.source import Axis, SourcePane
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.forms import Choice, Flow, add_tooltip, button, count_text, fill, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import translucent
from lithoscope.gui.widgets.well_search import one_of_each_kind

_WITHOUT_FACIES = Facies(0, NO_FACIES, "#dde1e5")  # paler than any mudstone
_CHARTS = {"fits": "Fits by facies", "porosity": "Core against log porosity", "types": "Rock types"}
_TOOLS = {"light": "Lights up plugs", "out": "Leaves out plugs", "back": "Brings plugs back"}


class _Line(NamedTuple):
    x: Floats
    y: Floats
    group: int | None = None
    """The position of its facies. One with none is dashed, in the colour of text."""


class _Chart(NamedTuple):
    """All that is drawn. A worker makes it."""

    plugs: PlugSamples
    labels: Ints
    groups: Sequence[Facies]
    lines: list[_Line]
    table: DataFrame
    types: RockTypes | None = None


class PlugPlot(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind = Choice(_CHARTS, "What to draw")
        self.kind.currentIndexChanged.connect(self.outdate)
        self.across = self.choice({}, "A measurement or a curve")
        self.up = self.choice({}, "A measurement or a curve")
        self.log_porosity = self.choice({}, "A porosity from the logs")
        self.index = self.choice(
            {name: name for name in INDICES}, "The flow zone indicator, or Winland's R35"
        )
        self.limits = add_tooltip(QLineEdit(), "In microns, such as 0.5, 2, 10. Clear it for a suggestion.")
        self.tool = Choice(
            _TOOLS, "Plugs that are left out are crossed, and count in no fit, model or formula"
        )
        self.bring_back = button("Bring all back", self._bring_all_back, "Use every plug again")
        self.make_curve = button(
            "Make a curve…", self._make_curve, "Permeability in every well, from the fits"
        )
        self.use_types = button("Use as core facies", self._ask_to_use_types, "To train on the rock types")
        self.figure, self.legend, self.table = Figure(), Legend(symbols=True), TableView()
        self._zoom: tuple[object, list[list[float]]] | None = None
        """The axes on which the user last zoomed, and their ranges, which outlast leaving a plug out."""
        self.index.currentIndexChanged.connect(self.limits.clear)
        self.limits.editingFinished.connect(self.outdate)
        self._tools = fill(QWidget(), row("Lasso or click", self.tool, self.bring_back))
        self._only_for: dict[QWidget, tuple[str, ...]] = {
            fill(QWidget(), row("Y", self.up)): ("fits", "types"),
            fill(QWidget(), row("Y", self.log_porosity)): ("porosity",),
            fill(QWidget(), row("Colour", self.facies)): ("fits", "porosity"),
            fill(QWidget(), row("By", self.index, "Limits", self.limits)): ("types",),
            self.scope: ("fits", "porosity"),
        }
        choices = Flow(self.kind, row("X", self.across), *self._only_for, self.samples)
        self._only_for |= {self.make_curve: ("fits",), self.use_types: ("types",)}
        saving = table_buttons(self.table, workspace, "plugs")
        actions = Flow(self._tools, self.make_curve, self.use_types, saving)
        self.body.add(choices, actions, self.figure, self.legend, self.caption, self.table, main=self.figure)

    def refresh(self) -> str | None:
        plugged = [well for well in self.workspace.wells if well.core.plugs]
        cored = plugged or self.workspace.wells
        kinds = one_of_each_kind(cored)
        porosities, permeabilities = likely_measurements(kinds)
        if not (plugged or porosities):
            return "Import plugs, on the Data page, to plot porosity against permeability by facies."
        names = list(available_targets(kinds))
        self.across.offer(names, next(iter(porosities), None))
        self.up.offer(names, next(iter(permeabilities), names[-1]))
        self.log_porosity.offer(log_porosity_choices(kinds))
        for control, charts in self._only_for.items():
            control.setVisible(self.kind.value in charts)
        self._tools.setVisible(bool(plugged))
        self.bring_back.setEnabled(any(with_all_plugs(well) is not well for well in plugged))
        x, y = self.across.value, self.up.value
        if self.kind.value == "types":
            work = partial(_chart_types, self.workspace.project, self.index.value, self.limits.text(), x, y)
        elif self.kind.value == "porosity":
            work = partial(_chart_porosity, x, self.log_porosity.value or "", *self._by_facies(cored))
        else:
            work = partial(_chart_fits, x, y, *self._by_facies(cored))
        self.work_then_draw(work, self._draw)
        return None

    def clear(self) -> None:
        self.figure.begin()
        self.legend.show_entries([])
        self.table.hide()
        self.make_curve.setEnabled(False)
        self.use_types.setEnabled(False)

    def _by_facies(self, cored: list[Well]) -> tuple[list[Well], list[Facies], LabelsOf, Selection]:
        source = self.source(others={"none": "One colour"})
        chosen = {well.key for well in (cored if self.scope.value == "all" else self.workspace.selection)}
        with_facies = {well.key for well in source.wells}
        groups = [*source.scheme.facies, *([_WITHOUT_FACIES] if source.scheme.name else [])]

        def labels_of(well: Well) -> Ints:
            found = source.positions_of(well) if well.key in with_facies else None
            return np.full(well.row_count, len(groups) - 1) if found is None else found % len(groups)

        return [well for well in cored if well.key in chosen], groups, labels_of, source.selection

    def _draw(self, drawn: _Chart) -> None:
        plugs = drawn.plugs
        cloud = Cloud.of(plugs.points, drawn.labels)
        self.figure.begin()
        chart, colours = self._frame(cloud, plugs), self.figure.colours
        used, left_out = cloud.only(plugs.is_used), cloud.only(~plugs.is_used)
        used.draw(chart, drawn.groups, translucent(colours.text, 150))
        crosses = Points(pos=left_out.points, symbol="x", pen=pg.mkPen(colours.text), brush=None, size=10)
        chart.addItem(crosses, ignoreBounds=True)
        for line in drawn.lines:
            _draw_line(chart, line, drawn.groups, colours.text)
        groups = drawn.groups if len(drawn.groups) > 1 else []
        shown = [each for at, each in enumerate(groups) if each is not _WITHOUT_FACIES or at in drawn.labels]
        self.legend.show_entries([(group.name, group) for group in shown])
        self.table.show_table(drawn.table)
        self.table.fit_height(5)
        self.table.show()
        crossed = f", and {len(left_out.points):,} left out (hollow ×)" if len(left_out.points) else ""
        count = f"{count_text(len(used.points), 'plug')} at log depth{crossed}."
        remarks = [*plugs.remarks, note_impossible_porosity(plugs)]
        self.caption.setText(" ".join([count, f"{title_of(drawn.table)}.", *remarks]).strip())
        if drawn.types and not self.limits.text().strip():
            self.limits.setText(drawn.types.limits_text)
        self.make_curve.setEnabled(True)
        self.use_types.setEnabled(True)

    def _frame(self, cloud: Cloud, plugs: PlugSamples) -> pg.PlotItem:
        """Around every plug that is used, as a stray is what the user has come to find."""
        axes = [Axis(each.name, each.unit, each.is_log) for each in (plugs.x, plugs.y)]
        self.box = box = LassoBox()
        box.lassoed.connect(lambda lasso: self._take(plugs, cloud.order[lasso.contains(*cloud.points.T)]))
        box.clicked.connect(lambda x, y, _: self._click(plugs, cloud, x, y))
        box.sigRangeChangedManually.connect(lambda _: setattr(self, "_zoom", (axes, box.viewRange())))
        chart = self.figure.chart(axes[0].title, axes[1].title, box=box)
        if len(points := cloud.only(plugs.is_used).points):
            # A plug that is left out stays in sight, unless it is so far off that it would crowd the rest.
            low, high, reach = points.min(axis=0), points.max(axis=0), np.ptp(points, axis=0) / 2
            near = cloud.points[((cloud.points >= low - reach) & (cloud.points <= high + reach)).all(axis=1)]
            axis = None if self.kind.value == "porosity" else 0
            cloud = cloud._replace(low=np.resize(near.min(axis), 2), high=np.resize(near.max(axis), 2))
        frame_chart(chart, cloud, *axes)
        if self._zoom and self._zoom[0] == axes:
            chart.setRange(xRange=self._zoom[1][0], yRange=self._zoom[1][1], padding=0)
        chart.autoBtn.clicked.connect(self._forget_zoom)
        return chart

    def _forget_zoom(self) -> None:
        self._zoom = None
        self.outdate()

    def _click(self, plugs: PlugSamples, cloud: Cloud, x: float, y: float) -> None:
        if self.tool.value != "light":
            cloud = cloud.only(plugs.is_used == (self.tool.value == "out"))
        self._take(plugs, cloud.nearest(self.box, x, y))

    def _take(self, plugs: PlugSamples, points: Ints) -> None:
        chosen = np.isin(np.arange(len(plugs.is_used)), points)
        if self.tool.value == "light":
            self.workspace.highlight_samples(plugs.pool.rows_by_well(chosen))
        elif not plugs.numbers:
            self.workspace.say("Both axes are curves. Draw a measurement on plugs to leave plugs out.")
        elif (chosen := chosen & (plugs.is_used == (self.tool.value == "out"))).any():
            self._mark(plugs, plugs.plugs_by_well(chosen), is_left_out=self.tool.value == "out")

    def _mark(self, plugs: PlugSamples, numbers: Mapping[str, Ints], is_left_out: bool) -> None:
        def depths_of(well: Well) -> object:
            return well.core.plugs and well.core.plugs.depth.tolist()

        wells = self.workspace.find_wells(well.key for well in plugs.wells)
        if list(map(depths_of, wells)) != list(map(depths_of, plugs.wells)):
            return  # the chart is about to be drawn again, and these numbers are of other plugs
        count = count_text(sum(map(len, numbers.values())), "plug")
        marked = mark_plugs(wells, numbers, is_left_out)
        changed = [new for old, new in zip(wells, marked, strict=True) if new is not old]
        if changed:
            self.workspace.edit_wells(f"{'Leave out' if is_left_out else 'Bring back'} {count}", changed)

    def _bring_all_back(self) -> None:
        self.workspace.change_wells("Bring all plugs back", self.workspace.project.wells, with_all_plugs)

    def _make_curve(self) -> None:
        PlugCurveDialog(self.window(), self.workspace, self.across.value, self.up.value).open()

    def _ask_to_use_types(self) -> None:
        if not (described := described_wells(self.workspace.wells)):
            self._use_types(replace=False)
            return
        text = (
            f"The rock types will take the place of the core descriptions of {list_first_few(described)}. "
            "Undo brings those back. To keep both, first save the project under another name."
        )
        if any(cell.facies for cell in self.workspace.project.parameters.cells):
            text += " Parameters by facies, such as those of the fits, must then be given for the rock types."
        answers = {"Replace the descriptions": partial(self._use_types, replace=True)}
        Question(self.window(), "Use rock types as core facies", text, answers, has_default=False).open()

    def _use_types(self, replace: bool) -> None:
        index, text, names = self.index.value, self.limits.text(), (self.across.value, self.up.value)
        self.workspace.change(
            "Use rock types as core facies",
            lambda project: with_rock_types(project, index, parse_limits(text), *names, replace=replace),
            lambda: self.workspace.say("The rock types are now the core facies. Next: Train."),
        )


def _draw_line(chart: pg.PlotItem, line: _Line, groups: Sequence[Facies], ink: str) -> None:
    """A facies' line ends in its symbol, too large to be taken for a plug."""
    pen = pg.mkPen(ink, width=1.5, style=Qt.PenStyle.DashLine)
    if line.group is not None:
        colour, symbol = groups[line.group].colour, SYMBOLS[line.group % len(SYMBOLS)]
        pen = pg.mkPen(QColor(colour).darker(130), width=2)
        end = Points(line.x[-1:], line.y[-1:], symbol=symbol, brush=colour, pen=ink, size=15)
        end.setZValue(1)
        chart.addItem(end, ignoreBounds=True)
    chart.addItem(pg.PlotCurveItem(line.x, line.y, pen=pen, antialias=True), ignoreBounds=True)


def _chart_fits(
    x: str, y: str, wells: list[Well], groups: list[Facies], labels_of: LabelsOf, selection: Selection
) -> _Chart:
    plugs, lines = PlugSamples.gather(wells, x, y, labels_of, selection), []
    for group, line in enumerate(plugs.fit_lines(len(groups))[1:]):
        if not np.isnan(line.slope):
            ends = np.array([line.lowest, line.highest])
            lines.append(_Line(ends, line.intercept + line.slope * ends, group if groups[1:] else None))
    return _Chart(plugs, plugs.pool.labels, groups, lines, plugs.table(_names_of(groups)))


def _chart_porosity(
    x: str, y: str, wells: list[Well], groups: list[Facies], labels_of: LabelsOf, selection: Selection
) -> _Chart:
    plugs, ends = gather_porosities(wells, x, y, labels_of, selection), np.array([-100.0, 200.0])
    table = bias_table(plugs, _names_of(groups))
    table.attrs["title"] = f"The dashed line is 1:1. {title_of(table)}"
    return _Chart(plugs, plugs.pool.labels, groups, [_Line(ends, ends)], table)


def _chart_types(project: Project, index: str, limits: str, x: str, y: str) -> _Chart:
    types, plugs = find_rock_types(project, index, parse_limits(limits), x, y)
    groups, porosity = [*types.scheme.facies, _WITHOUT_FACIES], np.geomspace(0.002, 0.6, 120)
    lines = [
        _Line(porosity * whole_of(plugs.x.unit), np.log10(types.permeability_at(limit, porosity)))
        for limit in types.limits
    ]
    labels = types.positions(plugs.pool.values, plugs.x)
    # A plug that is left out needs no type, and must not bring "No facies" into the legend.
    return _Chart(
        plugs, np.where(plugs.is_used, labels % len(groups), 0), groups, lines, types.table(plugs), types
    )


def _names_of(groups: list[Facies]) -> list[str]:
    """With one colour, the one group is all the plugs, which a table has anyway."""
    return [group.name for group in groups] if len(groups) > 1 else []
