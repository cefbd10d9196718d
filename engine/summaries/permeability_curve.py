"""The fits through plugs, made to give the expected permeability from a log's porosity.

A line in log k gives the geometric mean of plugs at a plug porosity. Three things turn that into what pay
can sum: the log's bias is taken off, the curve stops rising where the plugs end, and a factor makes its mean
at the plugs equal theirs. The factor comes from the plugs themselves and not from the line's scatter: that
formula, and Duan's smearing, need the scatter to be alike at all porosities, and it seldom is.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.summaries.plug_fits import (
    Line,
    PlugSamples,
    find_porosity,
    fit_line,
    refuse_impossible_porosity,
)
from lithoscope.engine.wells.parameters import ParameterCell
from lithoscope.engine.wells.settings import Formula

if TYPE_CHECKING:
    from pandas import DataFrame

FEWEST_PLUGS = 10
_STANDARD_ERRORS = 2.0  # by which a slope must be over 0
_FACTOR_DECADES = 6.0


class Transform(NamedTuple):
    """k = min(factor * 10 ^ (intercept + slope * (log porosity - bias)), highest), in mD."""

    facies: str
    """Empty for all the plugs."""
    plugs: int
    intercept: float
    slope: float
    bias: float
    factor: float
    highest: float
    has_own_line: bool


class PermeabilityCurve(NamedTuple):
    log_porosity: str
    unit: str
    """Of porosity, which is that of the plugs, so that the slopes are those of their fits."""
    transforms: list[Transform]
    """That of all the plugs, and then one for each facies that has enough."""
    remarks: list[str]

    @classmethod
    def fit(cls, plugs: PlugSamples, facies: Sequence[str], log_porosity: str) -> PermeabilityCurve:
        """`plugs` are from `gather_porosity_and_permeability`, and `facies` names their labels."""
        refuse_impossible_porosity(plugs)
        log = find_porosity(plugs.wells, log_porosity, plugs.x.unit, of_logs=True)
        points, logged = plugs.points, plugs.read_log(log)
        is_paired = plugs.is_used & ~np.isnan(logged)
        if is_paired.sum() < FEWEST_PLUGS:
            raise LithoscopeError(
                f"A curve needs {FEWEST_PLUGS} plugs with {plugs.x.name}, {plugs.y.name} and {log.name}, and "
                f"there are {is_paired.sum()}. Check the selection, and that the plugs lie within the logs."
            )
        common = fit_line(points[plugs.is_used])
        if not _rises(common):
            raise LithoscopeError(
                f"{plugs.y.name} does not rise with {plugs.x.name}, so porosity cannot predict it. "
                "Leave out fractured plugs, or use Predict a curve."
            )

        def calibrate(name: str, line: Line, chosen: Mask, has_own_line: bool = True) -> Transform:
            numbers = _calibrate(line, points[chosen & is_paired], logged[chosen & is_paired])
            count = int((chosen & plugs.is_used).sum())
            return Transform(name, count, line.intercept, line.slope, *numbers, has_own_line)

        transforms, few, flat = [calibrate("", common, plugs.is_used)], [], []
        for label, name in enumerate(facies):
            chosen = plugs.pool.labels == label
            if (chosen & is_paired).sum() < FEWEST_PLUGS:
                few.append(name)
            elif _rises(line := fit_line(points[chosen & plugs.is_used])):
                transforms.append(calibrate(name, line, chosen))
            else:  # its own level is still known, and mudstone must not be given that of sandstone
                flat.append(name)
                transforms.append(calibrate(name, common, chosen, has_own_line=False))
        remarks = {
            f"With fewer than {FEWEST_PLUGS} plugs, these take the row for all facies": few,
            "With no clear rise, these take the line of all the plugs, scaled to their own mean": flat,
        }
        said = [f"{text}: {', '.join(names)}." for text, names in remarks.items() if names]
        return cls(log.name, log.unit, transforms, [*plugs.remarks, *said])

    def formula(self, name: str) -> Formula:
        porosity = f"[{self.log_porosity} in {self.unit}] - {name}_BIAS"
        line = f"{name}_INTERCEPT + {name}_SLOPE * ({porosity})"
        return Formula(name, f"min({name}_FACTOR * 10 ^ ({line}), {name}_MAX)", "mD")

    def cells(self, name: str) -> list[ParameterCell]:
        units = {"INTERCEPT": "", "SLOPE": "", "BIAS": self.unit, "FACTOR": "", "MAX": "mD"}
        return [
            ParameterCell(f"{name}_{part}", float(f"{value:.5g}"), facies=each.facies, unit=unit)
            for each in self.transforms
            for (part, unit), value in zip(units.items(), each[2:7], strict=True)
            if each.has_own_line or part not in ("INTERCEPT", "SLOPE")
        ]

    def table(self) -> DataFrame:
        rows: list[list[Cell]] = [[each.facies or "All", *each[1:7]] for each in self.transforms]
        headings = ["Facies", "Plugs", "Intercept", "Slope", f"Bias ({self.unit})", "Factor", "Max (mD)"]
        return make_table(f"Expected permeability from {self.log_porosity}", headings, rows, 3)


def _rises(line: Line) -> bool:
    """By Student's t. A line that could not be fitted is all NaN, and does not."""
    explained = line.r_squared * (line.plugs - 2)
    return line.slope > 0 and explained >= _STANDARD_ERRORS**2 * (1 - line.r_squared)


def _calibrate(line: Line, points: Floats, logged: Floats) -> tuple[float, float, float]:
    """The bias, the factor and the highest value. `points` are plug porosity and log10 permeability."""
    porosity, measured = points[:, 0], 10 ** points[:, 1]
    bias = float(np.mean(logged - porosity))
    on_line = 10 ** (line.intercept + line.slope * (logged - bias))
    at_end = 10 ** (line.intercept + line.slope * porosity.max())
    low, high = -_FACTOR_DECADES, _FACTOR_DECADES
    for _ in range(50):  # by halving, as the highest value moves with the factor
        middle = (low + high) / 2
        factor = 10**middle
        highest = min(factor * at_end, measured.max())
        is_short = np.minimum(factor * on_line, highest).mean() < measured.mean()
        low, high = (middle, high) if is_short else (low, middle)
    return round(bias, 9), factor, float(highest)
