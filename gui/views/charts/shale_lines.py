"""The clean and shale lines on a histogram of GR, which the user drags to change their parameters."""

from functools import partial
from math import isnan

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, zone_key
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.parameters import GR_CLEAN, GR_SHALE, ParameterCell
from lithoscope.engine.workflows.properties import with_gamma_line
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.charts.source import Axis
from lithoscope.gui.widgets.theme import ink

_LOOKS = {GR_CLEAN: ("Clean", "#b36b00"), GR_SHALE: ("Shale", "#1e8f3e")}
_FOLLOWING_MS = 120


class ShaleLines(QObject):
    """They stand for one row of the parameters: that of `well` and `zone`, either of which may be empty."""

    dropped = Signal()

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, self._axis = workspace, Axis("GR")
        self.well = self.zone = ""
        self.lines: dict[str, pg.InfiniteLine] = {}
        self.dragged = ""
        """The parameter whose line is in the user's hand."""
        self._is_step_open = False
        self._timer = QTimer(self, interval=_FOLLOWING_MS)
        self._timer.timeout.connect(self._let_logs_follow)

    @property
    def are_in_project(self) -> bool:
        return all(name.casefold() in self._workspace.project.parameters.columns for name in _LOOKS)

    @property
    def values(self) -> dict[str, float]:
        """Those that hold here, whichever row gives them."""
        table = self._workspace.project.parameters
        found = {name: table.value(name, self.well, self.zone) for name in _LOOKS}
        return {name: value for name, value in found.items() if not isnan(value)}

    def add_to(self, chart: pg.PlotItem, axis: Axis, well: str, zone: str) -> list[float]:
        """It gives their places on the chart."""
        self._axis, self.well, self.zone, self.lines = axis, well, zone, {}
        for name, value in self.values.items():
            title, colour = _LOOKS[name][0], ink().curve(_LOOKS[name][1])
            line = self.lines[name] = pg.InfiniteLine(
                self._place_of(value),
                movable=True,
                pen=pg.mkPen(colour, width=2),
                hoverPen=pg.mkPen(colour, width=4),
                label=f"{title} {value:g}",
                # At two heights, as the lines may be closer than a label is long.
                labelOpts={"position": 0.02 + 0.045 * len(self.lines), "color": colour, "fill": ink().paper},
            )
            line.setZValue(2)
            line.setCursor(Qt.CursorShape.SizeHorCursor)
            line.sigDragged.connect(partial(self._drag, name))
            line.sigPositionChangeFinished.connect(self.drop)
            chart.addItem(line, ignoreBounds=True)
        places = {name: line.value() for name, line in self.lines.items()}
        if len(places) == 2 and self.values[GR_CLEAN] < self.values[GR_SHALE]:  # they may not cross
            gap = min(1.0, self.values[GR_SHALE] - self.values[GR_CLEAN])
            self.lines[GR_CLEAN].setBounds((None, self._place_of(self.values[GR_SHALE] - gap)))
            self.lines[GR_SHALE].setBounds((self._place_of(self.values[GR_CLEAN] + gap), None))
        return list(places.values())

    def describe(self) -> str:
        """What dragging does, and where other rows hold."""
        where = " in ".join(filter(None, [self.zone, self.well])) or "the whole field"
        if not self.lines:
            return f"The parameters give no clean or shale line for {where}."
        others = dict.fromkeys(
            " in ".join(filter(None, [cell.facies, cell.zone, cell.well]))
            for cell in self._workspace.project.parameters.cells
            if cell.name.upper() in _LOOKS and self._holds_in_part(cell)
        )
        but = f" Other lines hold for {list_first_few(list(others))}." if others else ""
        is_fitted = any(name.endswith("_intercept") for name in self._workspace.project.parameters.columns)
        refit = " Then fit permeability to the plugs again." if is_fitted else ""
        return f"Drag the lines to set them for {where}.{refit}{but}"

    def drop(self, *_: object) -> None:
        """End the drag, all of which is one step to undo."""
        if self.dragged:
            self._timer.stop()
            self._write()
            if self._is_step_open:
                self._workspace.history.endMacro()
            self.dragged, self._is_step_open = "", False
            self.dropped.emit()

    def _holds_in_part(self, cell: ParameterCell) -> bool:
        """Whether it holds for some, and not all, of the samples that these lines stand for."""
        if cell.well and self.well and well_key(cell.well) != well_key(self.well):
            return False
        if cell.zone and self.zone and zone_key(cell.zone) != zone_key(self.zone):
            return False
        is_wider = (self.well or not cell.well) and (self.zone or not cell.zone) and not cell.facies
        there = cell._replace(well=cell.well or self.well, zone=cell.zone or self.zone)
        return not is_wider and self._workspace.project.parameters.value_at(there) == cell.value

    def _place_of(self, value: float) -> float:
        return float(np.log10(max(value, 0.1))) if self._axis.is_log else value

    def _value_of(self, name: str) -> float:
        return round(float(self._axis.from_plot(self.lines[name].value())), 1)

    def _drag(self, name: str, line: pg.InfiniteLine) -> None:
        line.label.setFormat(f"{_LOOKS[name][0]} {self._value_of(name):g}")
        if not self.dragged:
            self.dragged = name
            self._timer.start()

    def _let_logs_follow(self) -> None:
        if not self._workspace.jobs.is_drawing:
            self._write()

    def _write(self) -> None:
        name, workspace = self.dragged, self._workspace
        if (value := self._value_of(name)) == self.values.get(name):
            return
        try:
            project = with_gamma_line(workspace.project, name, value, self.well, self.zone)
        except LithoscopeError as error:
            workspace.say(str(error))
            return
        text = f"Move the {_LOOKS[name][0].lower()} line"
        if not self._is_step_open:
            workspace.history.beginMacro(text)
            self._is_step_open = True
        workspace.edit(text, project)
