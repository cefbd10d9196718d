"""Statistics of the logs, by facies."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import (
    with_title,
)
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.logs.inputs import input_matrix
from lithoscope.engine.summaries.thickness import CodesOf
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame


def facies_statistics(
    wells: Collection[Well], scheme: Scheme, inputs: Sequence[str], codes_of: CodesOf | None = None
) -> DataFrame:
    """Each input's mean and SD by facies, of core unless given: Table 1 of Dubois and others."""
    values: list[Floats] = [np.empty((0, len(inputs)))]
    codes: list[Floats] = [np.empty(0)]
    for well in steps(wells):
        found = codes_of(well) if codes_of else scheme.codes_at(well.core.facies, well.depth)
        if found is None:
            continue
        kept = ~np.isnan(found) & ~left_out_mask(well)
        values.append(input_matrix(well, inputs, log10=False)[kept])
        codes.append(found[kept])
    return _summarise_by_facies(np.concatenate(values), np.concatenate(codes), inputs, scheme)


def _summarise_by_facies(values: Floats, codes: Floats, inputs: Sequence[str], scheme: Scheme) -> DataFrame:
    import pandas as pd

    samples = pd.DataFrame(values, columns=list(inputs))
    by_facies = samples.groupby(codes)
    table = pd.DataFrame({"Facies": ["All", *(facies.name for facies in scheme.facies)]})
    table["Count"] = [len(samples), *by_facies.size().reindex(scheme.codes, fill_value=0)]
    for name in inputs:
        table[f"{name} mean"] = [samples[name].mean(), *by_facies[name].mean().reindex(scheme.codes)]
        table[f"{name} SD"] = [samples[name].std(), *by_facies[name].std().reindex(scheme.codes)]
    return with_title(table, "Inputs by facies")
