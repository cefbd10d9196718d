"""Statistics of the logs, by facies."""

from collections.abc import Collection, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, Table
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.logs.inputs import input_matrix
from lithoscope.engine.summaries.thickness import CodesOf
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def facies_statistics(
    wells: Collection[Well], scheme: Scheme, inputs: Sequence[str], codes_of: CodesOf | None = None
) -> Table:
    """Each input's mean and standard deviation by facies, of core unless given: the report's Table 1."""
    values: list[Floats] = [np.empty((0, len(inputs)))]
    codes: list[Floats] = [np.empty(0)]
    for well in steps(wells):
        found = codes_of(well) if codes_of else scheme.codes_at(well.core.facies, well.depth)
        if found is None:
            continue
        kept = ~np.isnan(found) & ~left_out_mask(well)
        values.append(input_matrix(well, inputs, log10=False)[kept])
        codes.append(found[kept])
    every, labels = np.concatenate(values), np.concatenate(codes)
    groups = [("All", every), *((facies.name, every[labels == facies.code]) for facies in scheme.facies)]
    rows: list[list[Cell]] = [
        [name, len(group), *(figure for column in group.T for figure in _mean_and_spread(column))]
        for name, group in groups
    ]
    headings = [f"{name}\n{figure}" for name in inputs for figure in ("mean", "SD")]
    return Table("Inputs by facies", ["Facies", "Count", *headings], rows)


def _mean_and_spread(values: Floats) -> tuple[float, float]:
    values = values[~np.isnan(values)]
    return (
        float(values.mean()) if len(values) else np.nan,
        float(values.std(ddof=1)) if len(values) > 1 else np.nan,
    )
