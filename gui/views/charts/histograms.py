"""One input's histogram for each facies, well or zone, and the inputs' statistics by facies."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.statistics import facies_statistics
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.figure import Figure, name_axis, patterned_boxes, plain_bars, show_logarithms
from lithoscope.gui.plotting.tracks.traces import has_same_logs
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.shale_lines import ShaleLines
from lithoscope.gui.views.charts.source import (
    NO_FACIES,
    OTHER_COLOURS,
    Axis,
    AxisChoice,
    ColouredPool,
    InputMenu,
    Source,
    SourcePane,
    describe_axis,
    pool_with_colours,
)
from lithoscope.gui.widgets.forms import Flow, fill, row
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import HIGHLIGHT
from lithoscope.gui.widgets.well_search import spread_sample

_BINS = 40
_MOST_ROWS = 30


class Histograms(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.axis, self.figure = AxisChoice("The input to count", self.outdate), Figure()
        self.lines = ShaleLines(self, workspace)
        self.lines_well = self.choice({}, "Whose clean and shale lines are shown, and set by dragging")
        self.lines_zone = self.choice({}, "The zone whose clean and shale lines are shown")
        self._line_choices = fill(QWidget(), row("Lines for", self.lines_well, self.lines_zone))
        self._gathered: tuple[Project, object, tuple[ColouredPool, Axis]] | None = None
        controls = Flow(self.axis, row("By", self.facies), self.scope, self.samples, self._line_choices)
        self.body.add(controls, self.figure, self.caption, main=self.figure)
        for signal in workspace.highlighted, self.lines.dropped:
            signal.connect(self.outdate)
        workspace.selected.connect(self._follow_well)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see histograms of their logs."
        if self.lines.dragged:  # drawing afresh would take the line out of the user's hand
            return None
        # The lines hold for all the rock, so they are not set on the cored samples alone.
        has_lines = self.lines.are_in_project and self.axis.choice[0] == "GR"
        source = self.source(
            "none" if has_lines else "core",
            others={key: OTHER_COLOURS[key] for key in ("well", "zone", "none")},
        )
        self.axis.input.offer(source.inputs)
        choice, by, project = self.axis.choice, self.facies.value, self.workspace.project
        source, place = self._narrow_to_lines(source)
        run_key = self.workspace.run and self.workspace.run.key
        asked = (
            choice,
            by,
            place,
            run_key,
            source.scheme,
            source.selection,
            [well.key for well in source.wells],
        )

        def gather() -> tuple[ColouredPool, Axis]:
            return pool_with_colours(source, choice[:1], by, ""), describe_axis(source.wells, *choice)

        def draw(found: tuple[ColouredPool, Axis]) -> None:
            self._gathered = project, asked, found
            if not self.lines.dragged:
                self._draw(*found, place)

        # Counting a large field again at each move of a line would keep the logs waiting.
        if place and self._gathered and self._gathered[1] == asked and self._counts_hold(self._gathered[0]):
            self.workspace.jobs.drop(self)
            draw(self._gathered[2])
        else:
            self.work_then_draw(gather, draw)
        return None

    def clear(self) -> None:
        self.lines.drop()
        self.lines.lines = {}
        self.figure.begin()

    def hideEvent(self, event: QHideEvent) -> None:
        self.lines.drop()
        super().hideEvent(event)

    def _narrow_to_lines(self, source: Source) -> tuple[Source, tuple[str, str] | None]:
        """The samples that the lines stand for, and their well and zone; None if there are no lines."""
        well, has_lines = self.workspace.well, self.axis.choice[0] == "GR" and self.lines.are_in_project
        self._line_choices.setVisible(has_lines)
        self.scope.setVisible(not (has_lines and self.lines_well.value))
        if not (has_lines and well):
            return source, None
        self.lines_well.offer({False: "All wells", True: "The well in view"})
        if self.lines_well.value:
            everything = Source([], NO_FACIES, lambda _: np.zeros(well.row_count), source.selection)
            source = replace(source if well in source.wells else everything, wells=[well])
        names = zone_names([well] if self.lines_well.value else self.workspace.wells)
        self.lines_zone.offer({"": "All zones", **{name: name for name in names}})
        self.lines_zone.setVisible(bool(names))
        if zone := self.lines_zone.value:
            source = replace(source, selection=replace(source.selection, zones=(zone,)))
        return source, (well.name if self.lines_well.value else "", zone)

    def _counts_hold(self, before: Project) -> bool:
        """Whether the project has changed in nothing that the counts of GR could have read."""
        now, run = self.workspace.project, self.workspace.run
        is_of_run = run and self.facies.value in ("predicted", "held out")
        if now.selection.input_names or (run and is_of_run and run.model.preparation.settings.formulas):
            return False
        pairs = ((before.wells.get(key), well) for key, well in now.wells.items())
        return now.results == before.results and all(
            old and has_same_logs(old, well) and old.core is well.core and old.paint is well.paint
            for old, well in pairs
        )

    def _follow_well(self) -> None:
        if self.lines_well.value:
            self.outdate()

    def _draw(self, coloured: ColouredPool, axis: Axis, lines_of: tuple[str, str] | None) -> None:
        pool, groups, _ = coloured
        self.clear()
        self.axis.log.setChecked(axis.is_log)
        more = f" Only the first {_MOST_ROWS} are drawn." if len(groups) > _MOST_ROWS else ""
        self.caption.setText(f"Each is scaled to its peak. End bars hold all beyond them.{more}")
        chart, values = self.figure.chart(axis.title), axis.to_plot(pool.values[:, 0])
        if axis.is_log:
            show_logarithms(chart.getAxis("bottom"))
        if not len(values):
            self.caption.setText("No sample has that log, with these wells and colours.")
            return
        edges = np.histogram_bin_edges(
            np.percentile(values[:: len(values) // 20_000 + 1], (0.1, 99.7)), _BINS
        )
        width, lit = edges[1] - edges[0], pool.among(self.workspace.highlight)
        cells = pool.labels * _BINS + ((values - edges[0]) / width).clip(0, _BINS - 1).astype(int)
        counts, chosen = (
            np.bincount(c, minlength=len(groups) * _BINS).reshape(-1, _BINS) for c in (cells, cells[lit])
        )
        present, bars = np.flatnonzero(counts.any(axis=1))[:_MOST_ROWS], []
        for place, position in enumerate(present):
            heights, lit_heights = (0.88 * c[position] / counts[position].max() for c in (counts, chosen))
            boxes = [QRectF(x, place + 0.45 - h, width, h) for x, h in zip(edges, heights, strict=False)]
            bars.append((groups[position], boxes))
            if lit_heights.any():
                marks = plain_bars(
                    x0=edges[:-1], width=width, y0=place + 0.45, height=-lit_heights, brush=HIGHLIGHT
                )
                marks.setZValue(1)
                chart.addItem(marks)
        chart.addItem(patterned_boxes(bars, self.figure.colours.frame))
        name_axis(chart, "left", [f"{groups[at].name} ({counts[at].sum():,})" for at in present])
        ends = [edges[0], edges[-1]]
        if lines_of:
            ends += self.lines.add_to(chart, axis, *lines_of)
            chart.setYRange(
                -0.5 - 0.08 * len(present), len(present) - 0.4, padding=0
            )  # room for their labels
            self.caption.setText(f"{self.lines.describe()} {self.caption.text()}")
        chart.setXRange(min(ends), max(ends), padding=0.08 if lines_of else 0.01)
        chart.showGrid(True, False, 0.15)


class Statistics(SourcePane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.inputs, self.table = InputMenu(self.outdate), TableView()
        buttons = table_buttons(self.table, workspace, "statistics")
        controls = Flow(self.inputs, row("By", self.facies), self.scope, self.samples, buttons)
        self.body.add(controls, self.table, self.caption, main=self.table)

    def refresh(self) -> str | None:
        if not self.workspace.wells:
            return "Open wells to see the statistics of their logs by facies."
        source = self.source(others={"none": "No facies"})
        self.inputs.offer(source.inputs, default_inputs(spread_sample(source.wells)))
        self.caption.setText("")
        choices = source.wells, source.scheme, self.inputs.chosen, source.codes_of, source.selection
        self.work_then_draw(lambda: facies_statistics(*choices), self.table.show_table)
        return None

    def clear(self) -> None:
        self.table.show_table(self.table.table.iloc[:0])
