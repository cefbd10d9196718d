"""Samples of many wells pooled, each still knowing its well and row; and their statistics by facies."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import with_title
from lithoscope.engine.logs.inputs.formulas import stated_unit
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import default_inputs, input_values
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

CodesOf = Callable[[Well], Floats | None]
"""A well's facies codes, or None to pass it over."""
LabelsOf = Callable[[Well], Ints | None]
"""A number from 0 for each of a well's samples, and -1 for those to pass over; or None to pass it over."""

_MOST_DRAWN = 500_000


@dataclass(frozen=True, eq=False)
class Pool:
    keys: Sequence[str]
    rows: Sequence[Ints]
    """By well. The other arrays run through these in turn."""
    values: Floats
    labels: Ints
    every: int
    """One sample in so many is kept."""

    def rows_by_well(self, chosen: Mask) -> dict[str, Ints]:
        parts = np.split(chosen, np.cumsum([len(rows) for rows in self.rows]))
        return {key: rows[part] for key, rows, part in zip(self.keys, self.rows, parts, strict=False)}

    def among(self, rows_by_well: Mapping[str, Ints]) -> Mask:
        parts = [
            np.isin(rows, rows_by_well[key]) if key in rows_by_well else np.zeros(len(rows), bool)
            for key, rows in zip(self.keys, self.rows, strict=True)
        ]
        return np.concatenate([np.zeros(0, bool), *parts])


def pool_samples(
    wells: Collection[Well],
    columns: Sequence[str | Callable[[Well], Floats]],
    labels_of: LabelsOf,
    selection: Selection | None = None,
    complete: bool = True,
    most: int = _MOST_DRAWN,
) -> Pool:
    """The labelled samples that are selected and not left out; if `complete`, only those with every column.

    A column is an input's name, or a function that gives its values.
    """
    wells = list(wells)
    readers = [
        partial(input_values, name=each, unit=stated_unit(wells[:200], each))
        if isinstance(each, str)
        else each
        for each in columns
    ]
    values: list[Floats] = [np.empty((0, len(columns)))]
    keys, rows, labels = [], [], [np.empty(0, int)]
    for well in steps(wells):
        if (selection and not selection.includes(well)) or (found := labels_of(well)) is None:
            continue
        matrix = np.array([read(well) for read in readers]).reshape(len(readers), well.row_count).T
        usable = (found >= 0) & ~left_out_mask(well)
        if complete:
            usable &= ~np.isnan(matrix).any(axis=1)
        kept = np.flatnonzero(usable & selection.mask(well) if selection else usable)
        keys.append(well.key)
        rows.append(kept)
        values.append(matrix[kept])
        labels.append(found[kept])
    every = sum(map(len, rows)) // most + 1

    def thin(parts: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [part[::every] for part in parts]

    return Pool(keys, thin(rows), np.concatenate(thin(values)), np.concatenate(thin(labels)), every)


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
