"""Samples of many wells in one heap, for charts, each still knowing its well and row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.logs.inputs import input_matrix
from lithoscope.engine.wells.well import Well

_MOST = 500_000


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
    wells: Sequence[Well], inputs: Sequence[str], labels_of: Callable[[Well], Ints | None]
) -> Pool:
    """The samples that have all the inputs and a label of 0 or more, and that are not left out."""
    values: list[Floats] = [np.empty((0, len(inputs)))]
    keys, rows, labels = [], [], [np.empty(0, int)]
    for well in steps(wells):
        if (found := labels_of(well)) is not None:
            matrix = input_matrix(well, inputs, log10=False)
            kept = np.flatnonzero((found >= 0) & ~np.isnan(matrix).any(axis=1) & ~left_out_mask(well))
            keys.append(well.key)
            rows.append(kept)
            values.append(matrix[kept])
            labels.append(found[kept])
    every = sum(map(len, rows)) // _MOST + 1

    def thinned(parts: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [part[::every] for part in parts]

    return Pool(keys, thinned(rows), np.concatenate(thinned(values)), np.concatenate(thinned(labels)), every)
