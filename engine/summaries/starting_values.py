"""The parameters of the usual rock properties: what each is, and a value to start from."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.formula_functions import GRAIN_DENSITIES
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input
from lithoscope.engine.summaries.statistics import pool_samples
from lithoscope.engine.wells.parameters import GR_CLEAN, GR_SHALE
from lithoscope.engine.wells.well import Well

CALCULATED = "_CALC"
"""It ends the name of a property's formula, where a well has a curve of the usual name."""
PARAMETERS = {
    **dict.fromkeys([GR_CLEAN, GR_SHALE], "API"),
    **dict.fromkeys(["RHO_MA", "RHO_FL", "RHO_SH"], "g/cm3"),
    **dict.fromkeys(["DT_MA", "DT_FL", "DT_SH"], "us/ft"),
    **dict.fromkeys(["NPHI_SH", "SW_IRR"], "v/v"),
    **dict.fromkeys(["RW", "RT_SH"], "ohm.m"),
    **dict.fromkeys(["A", "M", "N"], ""),
}
"""With their units."""
ASSUMED = ", which is assumed"
LIGHTEST_ROCK = 1.9
"""In g/cm3: a sand of 45 % porosity."""

_TEXTBOOK = {"RHO_FL": 1.0, "DT_FL": 189.0, "A": 1.0, "M": 2.0, "N": 2.0, "SW_IRR": 0.2}
_MATRIX_SLOWNESS = {"sandstone": 55.5, "limestone": 47.6, "dolomite": 43.5}
_LINE_PERCENTILES = {GR_CLEAN: 5, GR_SHALE: 95}
_SHALE_LOGS = {"RHO_SH": "RHOB", "NPHI_SH": "NPHI", "DT_SH": "DT", "RT_SH": "RT"}
_END_PERCENT = 10  # of the samples, at either end of GR, that stand for clean rock and for shale
_FEWEST_SAMPLES = 10
_FEWEST_PLUGS = 5
_MOST_WELLS = 100
_GRAIN_DENSITY = re.compile(r"(?i)(grain|matrix|gr)[\W_]*dens|^(c?gd(en)?|c?rhog|rhoma)\b")


class Start(NamedTuple):
    value: float
    origin: str


class StartingValues:
    """From the selected samples, without those that are left out. Logs are read when first needed."""

    def __init__(self, wells: Sequence[Well], selection: Selection, matrix: str = "") -> None:
        """With no `matrix`, grain density comes from plugs, or else the rock is taken for sandstone."""
        self._wells = [well for well in wells if selection.includes(well)]
        self._selection, self._matrix = selection, matrix
        with_gamma = [well for well in self._wells if has_input(well, "GR")]
        self._sampled = with_gamma[:: max(ceil(len(with_gamma) / _MOST_WELLS), 1)]
        self._where = self._sampled[0].name if len(self._sampled) == 1 else f"{len(self._sampled)} wells"

    def of(self, parameter: str) -> Start:
        if parameter in _TEXTBOOK:
            return Start(_TEXTBOOK[parameter], "Textbook value")
        if parameter in _LINE_PERCENTILES:
            percent = _LINE_PERCENTILES[parameter]
            return Start(self._lines[parameter], f"{percent}th percentile of GR in {self._where}")
        if parameter in _SHALE_LOGS:
            return self._shale_reading(parameter)
        if parameter == "RHO_MA" and not self._matrix and len(grains := self._grain_densities()):
            return Start(round(float(np.median(grains)), 3), f"Median of {len(grains):,} plugs")
        matrix = self._matrix or "sandstone"
        value = (GRAIN_DENSITIES if parameter == "RHO_MA" else _MATRIX_SLOWNESS)[matrix]
        return Start(value, f"Textbook value for {matrix}{'' if self._matrix else ASSUMED}")

    def in_clean_rock(self, *logs: str) -> list[Floats]:
        """The logs in the cleanest of the samples that have them all."""
        gamma, values = self._logs["GR"], [self._logs[name] for name in logs]
        rows = np.flatnonzero(~np.isnan(sum(values, gamma)))
        rows = rows[np.argsort(gamma[rows])[: len(rows) * _END_PERCENT // 100]]
        return [each[rows] for each in values]

    def share_too_light(self) -> float:
        density = self._logs["RHOB"]
        return float((density < LIGHTEST_ROCK).sum() / max(np.isfinite(density).sum(), 1))

    @cached_property
    def _logs(self) -> dict[str, Floats]:
        names = ["GR", "PE", *_SHALE_LOGS.values()]
        pool = pool_samples(
            self._sampled, names, lambda well: np.zeros(well.row_count, int), self._selection, complete=False
        )
        return dict(zip(names, pool.values.T, strict=True))

    @cached_property
    def _lines(self) -> dict[str, float]:
        gamma = self._logs["GR"][~np.isnan(self._logs["GR"])]
        if len(gamma) >= _FEWEST_SAMPLES:
            lines = {
                name: round(float(np.percentile(gamma, at)), 1) for name, at in _LINE_PERCENTILES.items()
            }
            if lines[GR_CLEAN] < lines[GR_SHALE]:
                return lines
        raise self._too_few("GR that varies", f"{GR_CLEAN} and {GR_SHALE}")

    def _shale_reading(self, parameter: str) -> Start:
        log = _SHALE_LOGS[parameter]
        has_both = ~np.isnan(self._logs["GR"] + self._logs[log])
        gamma, values = self._logs["GR"][has_both], self._logs[log][has_both]
        if len(values) < _FEWEST_SAMPLES:
            raise self._too_few(f"both GR and {log}", parameter)
        least = np.percentile(gamma, 100 - _END_PERCENT)
        value = float(f"{np.median(values[gamma >= least]):.4g}")
        return Start(value, f"Median {log} where GR is over {least:.0f} in {self._where}")

    def _too_few(self, logs: str, parameters: str) -> LithoscopeError:
        return LithoscopeError(
            f"Too few of the chosen samples have {logs} to give {parameters}. "
            "Choose more wells or zones, or enter a value in the table of parameters."
        )

    def _grain_densities(self) -> Floats:
        found = [np.empty(0)]
        for well in self._wells:
            plugs = well.core.plugs
            name = next(filter(_GRAIN_DENSITY.search, plugs.measurements if plugs else ()), None)
            if plugs and name:
                rows = np.searchsorted(well.depth, well.core.to_log_depth(plugs.depth))
                is_used = self._selection.mask(well)[rows.clip(max=well.row_count - 1)] & plugs.is_used
                found.append(plugs.measurements[name].values[is_used])
        grains = np.concatenate(found)
        grains = np.where(grains > 1000, grains / 1000, grains)
        grains = grains[(grains > 2) & (grains < 3.5)]
        return grains if len(grains) >= _FEWEST_PLUGS else grains[:0]
