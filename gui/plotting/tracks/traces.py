"""A trace with one well's values: a log, a formula, any curve, or core plugs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import numpy as np
from PySide6.QtCore import QRectF

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.plug_values import PLUGS
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import (
    formula_named,
    input_for,
    input_values,
    is_final_facies,
    names_read,
    read_input,
)
from lithoscope.engine.logs.roles.curve_units import judge_values, quantity_of
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.predictions import is_stale
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.column import Sampling
from lithoscope.gui.plotting.tracks.template import Trace, Track
from lithoscope.gui.plotting.tracks.thinning import Series

_LONG_WELL = 200_000  # samples
_PLUG_REACH_M = 0.15  # within which the cursor reads a plug
_READ_BY_FORMULAS_ALONE = "settings", "facies_in_use", "core", "paint"
_LOG_FIELDS = [field.name for field in fields(Well) if field.name not in _READ_BY_FORMULAS_ALONE]


class WellTrace:
    problem = ""
    """Why it has no values, unless the well simply lacks it."""

    def __init__(self, trace: Trace, unit: str, values: Floats, description: str = "") -> None:
        self.trace, self.name, self.unit, self.values = trace, trace.name, unit, values
        self.description = description
        self.present = not np.isnan(values).all()

    def x_of(self, values: Floats, box: QRectF) -> Floats:
        return box.left() + box.width() * self.trace.share_of(values)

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
        self.is_used, unit = self.is_limit, ""
        if plugs and found:
            measured = ~np.isnan(found.values)
            self._core_depth, values = plugs.depth[measured], found.values[measured]
            self.is_limit, self.is_used, unit = found.is_limit[measured], plugs.is_used[measured], found.unit
        if trace.unit and len(values):
            quantity = quantity_of(trace.name, unit)
            try:
                values, unit, _ = judge_values(values, unit, quantity).in_unit(trace.unit, trace.name, well)
            except LithoscopeError as error:
                values, self.problem = np.full(len(values), np.nan), str(error)
        description = "Core plugs. A hollow point is a limit of detection, or if grey is left out."
        super().__init__(trace, unit, values, description)
        self.move_core(well.core)

    def move_core(self, core: Core) -> None:
        self.depth = core.to_log_depth(self._core_depth)

    def value_text(self, depth: float, sample: int) -> str:
        distances = np.abs(self.depth - depth)
        if not self.present or distances.min() > self._reach:
            return number_text(np.nan)
        nearest = distances.argmin()
        mark = " (left out)" if not self.is_used[nearest] else " (limit)" if self.is_limit[nearest] else ""
        return number_text(self.values[nearest]) + mark


class TraceReader:
    """Reads one well for one plot. Each input is read once, as a million samples take a while."""

    def __init__(self, well: Well, earlier: "TraceReader | None" = None) -> None:
        """What `earlier` has read is kept, if the change that was made since cannot have touched it."""
        self.well = well
        self._values: dict[tuple[str, str], Floats] = {}
        has_same_depths = earlier is not None and earlier.well.log_sets is well.log_sets
        self.sampling: Sampling = earlier.sampling if earlier and has_same_depths else Sampling(well.depth)
        if earlier and has_same_logs(earlier.well, well):
            self._values = {
                (source, unit): values
                for (source, unit), values in earlier._values.items()
                if _is_logged(well, source) and _is_logged(earlier.well, source)
            }

    def read_values(self, source: str, unit: str = "") -> Floats:
        if (source, unit) not in self._values:
            well = self.well
            self._values[source, unit] = (
                read_input(well, source).in_unit(unit, source, well).values
                if unit
                else input_values(well, source)
            )
        return self._values[source, unit]

    def read_tracks(self, tracks: Sequence[Track]) -> list[list[WellTrace]]:
        """A long well's tracks are read side by side, since NumPy lets go of the interpreter."""

        def read_track(track: Track) -> list[WellTrace]:
            return [self.read_trace(trace) for trace in track]

        if self.well.row_count < _LONG_WELL:
            return [read_track(track) for track in tracks]
        with ThreadPoolExecutor(2, "view") as pool:
            return list(pool.map(read_track, tracks))

    def read_trace(self, trace: Trace) -> WellTrace:
        """The trace in this well, with its edits. It is empty if the well lacks it."""
        well, sampling = self.well, self.sampling
        if trace.source.startswith(PLUGS):
            return PlugTrace(trace, well)
        try:
            unit, description = _describe_source(well, trace.source)
            unit = f"{trace.unit or unit} {_caution_of(well, trace.source)}".strip()
            log = LogTrace(trace, unit, self.read_values(trace.source, trace.unit), sampling, description)
            log.band = [_series_with_gaps(self.read_values(end, trace.unit), sampling) for end in trace.band]
        except LithoscopeError as error:  # one faulty formula must not take the whole plot away
            log = LogTrace(trace, "", np.full(well.row_count, np.nan), sampling, str(error))
            log.problem = str(error)
        return log


def has_same_logs(one: Well, other: Well) -> bool:
    """Whether they differ at most in formulas, parameters, core and facies, which change no logged curve."""
    if one.settings.normalisations != other.settings.normalisations:
        return False
    return all(_is_same(getattr(one, name), getattr(other, name)) for name in _LOG_FIELDS)


def _is_logged(well: Well, source: str) -> bool:
    """Not made from parameters or facies, as a formula may be, and as NM-M is."""
    standard = standard_input(source)
    return not (
        formula_named(well, source) or is_final_facies(source) or (standard and standard.source == "tops")
    )


def _caution_of(well: Well, source: str) -> str:
    """For the header, where it is seen on paper too."""
    formula = formula_named(well, source)
    if formula and formula.expression.startswith("timur("):
        return "(Timur)"
    read = names_read(formula, well.formulas) if formula else [source]
    return "(stale)" if any(is_stale(well.headings[name]) for name in read if name in well.headings) else ""


def _is_same(one: object, other: object) -> bool:
    return one is other or (isinstance(one, dict) and one == other)


def _describe_source(well: Well, source: str) -> tuple[str, str]:
    """Its unit and its description."""
    if formula := formula_named(well, source):  # `input_for` would compute it, to suggest a scale
        return formula.unit, formula.expression
    meaning = input_for(well, source)
    if any(each.input == source for each in well.settings.normalisations):
        return "normalised", meaning.description if meaning else ""
    return (meaning.unit, meaning.description) if meaning else ("", "")


def number_text(value: float) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.{4 if abs(value) >= 100 else 3}g}"


def _series_with_gaps(values: Floats, sampling: Sampling) -> Series:
    gaps = sampling.after_gaps
    if not len(gaps):
        return Series(sampling.depth, values)
    return Series(np.insert(sampling.depth, gaps, sampling.bases[gaps - 1]), np.insert(values, gaps, np.nan))
