"""Thickness and proportion of each facies, and net, by well and zone."""

import numpy as np
from pandas import DataFrame
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QSplitter

from lithoscope.engine.base.names import name_key
from lithoscope.engine.summaries.thickness import WHOLE_WELL, Thickness, field_thicknesses, thickness_table
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import SourcePane, facies_options
from lithoscope.gui.widgets.forms import label, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons

_MOST_BARS = 24


class ThicknessPane(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.zone = self.choice({}, "The zone to sum over")
        self.measure = self.choice({"thickness": "Thickness", "share": "Proportion"}, "What the bars show")
        self.figure, self.legend, self.table = Figure(), Legend(), TableView(sortable=True)
        self.caption = label("", muted=True)
        parts = QSplitter(Qt.Orientation.Vertical)
        for widget in self.figure, self.legend, self.table:
            parts.addWidget(widget)
        parts.setSizes([300, 60, 200])
        self.body.addLayout(row(self.scope, self.facies, None))
        self.body.addLayout(
            row(self.zone, self.measure, None, table_buttons(self.table, workspace, "thickness"))
        )
        self.body.addWidget(parts, 1)
        self.body.addWidget(self.caption)

    def refresh(self) -> str | None:
        if not facies_options(self.workspace):
            return "Classify wells, or import core, to sum up their facies."
        source = self.source("predicted")
        self.zone.offer(
            {WHOLE_WELL: WHOLE_WELL, "": "Zone by zone", **{z: z for z in zone_names(source.wells)}}
        )
        zone = self.zone.value

        def summed() -> tuple[list[Thickness], DataFrame]:
            found = field_thicknesses(source.wells, source.scheme, source.codes_of)
            found = [item for item in found if not zone or name_key(item.zone) == name_key(zone)]
            return found, thickness_table(found, source.scheme)

        def show(both: tuple[list[Thickness], DataFrame]) -> None:
            self._draw(both[0], source.scheme, len(source.wells))
            self.table.show_table(both[1])

        self.workspace.jobs.quietly(self, summed, show)
        return None

    def _draw(self, found: list[Thickness], scheme: Scheme, wells: int) -> None:
        notes = [
            "Along hole, painted facies included." if self.facies.value == "predicted" else "Along hole."
        ]
        if absent := wells - len({item.well.key for item in found}):
            notes.append(f"Wells left out, as stale, failed or without this zone: {absent}.")
        if not self.zone.value:
            current = self.workspace.well
            key = (
                current.key
                if current and any(item.well is current for item in found)
                else found and found[0].well.key
            )
            found = [item for item in found if item.well.key == key and item.zone != WHOLE_WELL]
        if len(found) > _MOST_BARS:
            notes.append(f"The chart has the first {_MOST_BARS} rows.")
        self.caption.setText(" ".join(notes))
        self.legend.show_entries(entries_of([scheme]))
        self.figure.begin()
        if not (found := found[:_MOST_BARS]):
            return
        unit = found[0].well
        sizes = np.array([item.by_facies * item.well.metres / unit.metres for item in found])
        if self.measure.value == "share":
            sizes = 100 * sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1e-9)
        title = "Proportion (%)" if self.measure.value == "share" else f"Thickness ({unit.depth_unit})"
        chart = self.figure.chart(title, title="" if self.zone.value else unit.name)
        starts = sizes.cumsum(axis=1) - sizes
        bars = [
            (facies, [QRectF(starts[i, f], i - 0.4, sizes[i, f], 0.8) for i in range(len(found))])
            for f, facies in enumerate(scheme.facies)
        ]
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        chart.setXRange(0, sizes.sum(axis=1).max() * 1.03, padding=0)
        name_axis(chart, "left", [item.well.name if self.zone.value else item.zone for item in found])

    def _follow_selection(self) -> None:
        if self.scope.value == "selected" or not self.zone.value:
            self.outdate()
