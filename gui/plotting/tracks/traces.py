"""A trace with one well's values: a log, a formula, any curve, or core plugs."""

import numpy as np
from PySide6.QtCore import QRectF

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs import input_for, input_values
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.column import Sampling
from lithoscope.gui.plotting.tracks.template import PLUGS, Trace
from lithoscope.gui.plotting.tracks.thinning import Series

_PLUG_REACH_M = 0.15  # within which the cursor reads a plug


class WellTrace:
    def __init__(self, trace: Trace, unit: str, values: Floats, description: str = "") -> None:
        self.trace, self.name, self.unit, self.values = trace, trace.name, unit, values
        self.description = description
        self.present = not np.isnan(values).all()

    def x_of(self, values: Floats, box: QRectF) -> Floats:
        left, right = self.trace.left, self.trace.right
        if self.trace.logarithmic:
            values, left, right = np.log(np.maximum(values, 1e-9)), np.log(left), np.log(right)
        return box.left() + box.width() * np.clip((values - left) / (right - left), -3, 4)

    def value_text(self, depth: float, sample: int) -> str:
        return number_text(self.values[sample] if sample >= 0 else np.nan)


class LogTrace(WellTrace):
    """Values at every sample, drawn as a line."""

    def __init__(
        self, trace: Trace, unit: str, values: Floats, sampling: Sampling, description: str = ""
    ) -> None:
        super().__init__(trace, unit, values, description)
        self.series = _series_with_gaps(values, sampling)
        self.band: list[Series] = []
        """The low and high ends of its range, if it has one."""


class PlugTrace(WellTrace):
    """One measurement of the plugs, drawn as points at log depth."""

    def __init__(self, trace: Trace, well: Well) -> None:
        plugs, self._reach = well.core.plugs, _PLUG_REACH_M / well.metres
        found = plugs.measurements.get(trace.name) if plugs else None
        values: Floats = np.empty(0)
        self._core_depth = values
        self.is_limit: Mask = np.empty(0, bool)
        if plugs and found:
            measured = ~np.isnan(found.values)
            self._core_depth, values = plugs.depth[measured], found.values[measured]
            self.is_limit = found.is_limit[measured]
        description = "Core plugs. A hollow point is a limit of detection."
        super().__init__(trace, found.unit if found else "", values, description)
        self.move_core(well.core)

    def move_core(self, core: Core) -> None:
        self.depth = core.to_log_depth(self._core_depth)

    def value_text(self, depth: float, sample: int) -> str:
        distances = np.abs(self.depth - depth)
        if not self.present or distances.min() > self._reach:
            return number_text(np.nan)
        nearest = distances.argmin()
        return number_text(self.values[nearest]) + (" (limit)" if self.is_limit[nearest] else "")


def read_trace(trace: Trace, well: Well, sampling: Sampling) -> WellTrace:
    """The trace in this well, with its edits. It is empty if the well lacks it."""
    if trace.source.startswith(PLUGS):
        return PlugTrace(trace, well)
    try:
        meaning, values = input_for(well, trace.source), input_values(well, trace.source)
    except LithoscopeError as error:  # one faulty formula must not take the whole plot away
        return LogTrace(trace, "", np.full(well.row_count, np.nan), sampling, str(error))
    unit, description = (meaning.unit, meaning.description) if meaning else ("", "")
    if any(each.input == trace.source for each in well.normalisations):
        unit = "normalised"
    log = LogTrace(trace, unit, values, sampling, description)
    log.band = [_series_with_gaps(input_values(well, source), sampling) for source in trace.band]
    return log


def number_text(value: float) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.{4 if abs(value) >= 100 else 3}g}"


def _series_with_gaps(values: Floats, sampling: Sampling) -> Series:
    gaps = sampling.after_gaps
    if not len(gaps):
        return Series(sampling.depth, values)
    return Series(np.insert(sampling.depth, gaps, sampling.bases[gaps - 1]), np.insert(values, gaps, np.nan))
