"""Choosing a chart's input, and its scale."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QHBoxLayout

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.inputs.values import has_input, input_for
from lithoscope.engine.wells.well import Well
from lithoscope.gui.widgets.forms import Choice, check


class Axis(NamedTuple):
    name: str
    unit: str = ""
    is_log: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_reversed(self) -> bool:
        """Whether it rises downward when it is the vertical axis, so that porosity rises upward."""
        return self.name in ("RHOB", "DT")

    def to_plot(self, values: Floats) -> Floats:
        if not self.is_log:
            return values
        return np.log10(np.maximum(values, np.min(values[values > 0], initial=1.0)))

    def from_plot(self, values: Floats) -> Floats:
        return 10.0**values if self.is_log else values


def describe_axis(wells: Sequence[Well], name: str, is_log: bool | None = None) -> Axis:
    """With the suggested scale, unless one is given. It may load a well, so it belongs on a worker."""
    found = next((input_for(well, name) for well in wells if has_input(well, name)), None)
    if found is None:
        return Axis(name, "", bool(is_log))
    return Axis(name, found.unit, found.scale == "log" if is_log is None else is_log)


class AxisChoice(QHBoxLayout):
    """An input, and a tick for a log scale, which is suggested until the user changes it."""

    def __init__(self, help: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self.input, self.log = Choice({}, help), check("Log", "A logarithmic scale")
        self.input.setMaximumWidth(self.input.fontMetrics().height() * 9)
        self._scales: dict[str, bool] = {}
        self.addWidget(self.input)
        self.addWidget(self.log)
        self.input.currentIndexChanged.connect(lambda: changed())
        self.log.clicked.connect(lambda is_log: self._scales.update({self.input.value: is_log}))
        self.log.clicked.connect(lambda: changed())

    @property
    def choice(self) -> tuple[str, bool | None]:
        """The arguments of `describe_axis`."""
        name = self.input.value or "GR"
        return name, self._scales.get(name)

    def show_scale(self, axis: Axis) -> None:
        self.log.setChecked(axis.is_log)
