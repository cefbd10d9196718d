"""A line through porosity and the logarithm of permeability, for each facies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.curves.target import Target, available_targets, find_target, identify_target
from lithoscope.engine.logs.depth_matching import is_permeability, is_porosity
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.summaries.statistics import LabelsOf, Pool, pool_samples
from lithoscope.engine.wells.cored_well import core_positions, scheme_from_core
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

NO_FACIES = "No facies"
_FEWEST_PLUGS = 5


class Line(NamedTuple):
    """y = intercept + slope * x, in the targets' own scales."""

    plugs: int
    intercept: float
    slope: float
    r_squared: float
    lowest: float
    highest: float
    """The ends of x."""


class PlugSamples(NamedTuple):
    """Two measurements of the same plugs. Either may be a curve, read at the plugs' depths."""

    x: Target
    y: Target
    pool: Pool

    @classmethod
    def gather(
        cls, wells: Sequence[Well], x: str, y: str, labels_of: LabelsOf, selection: Selection | None = None
    ) -> PlugSamples:
        across, up = find_target(wells, x), find_target(wells, y)
        return cls(across, up, pool_samples(wells, [across.measured, up.measured], labels_of, selection))

    @property
    def points(self) -> Floats:
        """With logarithms of whichever is modelled so, as permeability is."""
        x, y = self.pool.values.T
        return np.column_stack([self.x.to_model_scale(x), self.y.to_model_scale(y)])

    def fit_lines(self, groups: int) -> list[Line]:
        """For all the plugs, and then for each label."""
        points, labels = self.points, self.pool.labels
        return [_fit_line(points), *(_fit_line(points[labels == label]) for label in range(groups))]

    def table(self, names: Sequence[str]) -> DataFrame:
        lines = zip(["All", *names], self.fit_lines(len(names)), strict=True)
        rows: list[list[Cell]] = [[name, *line[:4]] for name, line in lines if line.plugs]
        x, y = (
            f"{'log10 ' if each.is_log else ''}{each.name}{f' ({each.unit})' if each.unit else ''}"
            for each in self[:2]
        )
        title = f"{y} = intercept + slope × {x}. R² is of the plugs that were fitted"
        return make_table(title, ["Facies", "Plugs", "Intercept", "Slope", "R²"], rows, 3)


def permeability_fits(
    wells: Sequence[Well],
    porosity: str = "",
    permeability: str = "",
    scheme: Scheme | None = None,
    selection: Selection | None = None,
) -> DataFrame:
    """For all plugs and each core facies: log10 permeability = intercept + slope * porosity.

    Each is a plug measurement or a curve. One that is not named must be the only one of its kind.
    """
    scheme = scheme or scheme_from_core(wells)
    names = [facies.name for facies in scheme.facies] if scheme else []

    def positions_of(well: Well) -> Ints:
        found = core_positions(well, scheme) if scheme else np.full(well.row_count, -1)
        return np.where(found < 0, len(names), found)

    porosities, permeabilities = likely_measurements(wells)
    x = porosity or _choose_fullest(porosities, "porosity", wells)
    y = permeability or _choose_fullest(permeabilities, "permeability", wells)
    return PlugSamples.gather(wells, x, y, positions_of, selection).table(
        [*names, NO_FACIES] if names else []
    )


def likely_measurements(wells: Sequence[Well]) -> tuple[list[str], list[str]]:
    """What look like the porosities and the permeabilities of plugs, or failing plugs, of core curves."""
    targets = [identify_target(wells, name) for name in available_targets(wells)]
    of_core = [each for each in targets if each.source == "plugs"] or [
        each for each in targets if "core" in each.name.casefold()
    ]
    permeabilities = [each.name for each in of_core if is_permeability(each.name, each.unit)]
    porosities = [each.name for each in of_core if is_porosity(each.name) and each.name not in permeabilities]
    return porosities, permeabilities


def _choose_fullest(names: list[str], what: str, wells: Sequence[Well]) -> str:
    """The measurement with most values, or the first of several. A laboratory cuts most plugs horizontal."""
    if not names:
        choices = list_first_few([f'"{name}"' for name in available_targets(wells)], 20)
        raise LithoscopeError(f"Say which measurement is {what} (--{what}). Choose from {choices}.")

    def count_values(name: str) -> int:
        sheets = [well.core.plugs.measurements for well in wells if well.core.plugs]
        return sum(int(np.isfinite(sheet[name].values).sum()) for sheet in sheets if name in sheet)

    return max(names, key=count_values)


def _fit_line(points: Floats) -> Line:
    x, y = points.T
    if len(x) < _FEWEST_PLUGS or not np.ptp(x) or not np.ptp(y):
        return Line(len(x), *[np.nan] * 5)
    slope, intercept = np.polyfit(x, y, 1)
    return Line(len(x), float(intercept), float(slope), float(np.corrcoef(x, y)[0, 1] ** 2), x.min(), x.max())
