"""Samples of many wells in one heap, for charts and statistics, each still knowing its well and row."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.inputs.formulas import stated_unit
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.wells.well import Well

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
