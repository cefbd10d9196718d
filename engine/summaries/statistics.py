"""Statistics of the logs, by facies."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.tables import with_title
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.summaries.pool import CodesOf, pool_samples
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame


def facies_statistics(
    wells: Collection[Well],
    scheme: Scheme,
    inputs: Sequence[str] = (),
    codes_of: CodesOf | None = None,
    selection: Selection | None = None,
) -> DataFrame:
    """Each input's mean and standard deviation by facies, as in Table 1 of Dubois and others (2004).

    The facies are the core's, unless `codes_of` gives others for each well.
    """
    import pandas as pd

    def positions_of(well: Well) -> Ints | None:
        codes = codes_of(well) if codes_of else scheme.codes_at(well.core.facies, well.depth)
        return None if codes is None else scheme.positions(codes)

    inputs = list(inputs or default_inputs(list(wells)))
    pool = pool_samples(wells, inputs, positions_of, selection, complete=False, most=sys.maxsize)
    samples, every_facies = pd.DataFrame(pool.values, columns=inputs), range(len(scheme.facies))
    by_facies = samples.groupby(pool.labels)
    columns: dict[str, list] = {
        "Facies": ["All", *(facies.name for facies in scheme.facies)],
        "Count": [len(samples), *by_facies.size().reindex(every_facies, fill_value=0)],
    }
    for name in inputs:
        columns[f"{name} mean"] = [samples[name].mean(), *by_facies[name].mean().reindex(every_facies)]
        columns[f"{name} SD"] = [samples[name].std(), *by_facies[name].std().reindex(every_facies)]
    return with_title(pd.DataFrame(columns), "Inputs by facies")
