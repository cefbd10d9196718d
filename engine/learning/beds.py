"""A minimum bed thickness, applied through the probabilities."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases, stretch_numbers


def thick_beds(probabilities: Floats, depth: Floats, thinnest: float) -> Ints:
    """The most probable classes such that no bed is thinner than `thinnest`; -1 where probabilities are NaN.

    No bed reaches across a gap. A stretch of log that is itself too thin becomes one bed.
    """
    classified, bases = ~np.isnan(probabilities[:, 0]), sample_bases(depth)
    choice = np.full(len(depth), -1)
    for start, stop in zip(*equal_runs(np.where(classified, stretch_numbers(depth), -1)), strict=True):
        if classified[start]:
            part = slice(start, stop)
            latest = np.searchsorted(depth[part], bases[part] - thinnest + TOLERANCE, side="right") - 1
            choice[part] = _best_beds(probabilities[part], np.minimum(latest, np.arange(stop - start)))
    return choice


def _best_beds(probabilities: Floats, latest: Ints) -> Ints:
    """Dynamic programming over bed tops. A bed that ends with sample i starts at `latest[i]` or above."""
    count, classes = probabilities.shape
    total = np.vstack([np.zeros(classes), np.cumsum(np.log(probabilities + 1e-9), axis=0, dtype=float)])
    # opening[i, c]: the best score above i, less c's running total there; `best` is its running maximum.
    opening = np.full((count + 1, classes), -np.inf)
    opening[0] = 0.0
    best = opening.copy()
    for end in range(1, count + 1):
        if end % 4096 == 0:
            checkpoint()
        if latest[end - 1] >= 0:
            opening[end] = (best[latest[end - 1]] + total[end]).max() - total[end]
        best[end] = np.maximum(best[end - 1], opening[end])
    reached = np.maximum.accumulate(np.where(opening >= best, np.arange(count + 1)[:, None], 0), axis=0)
    choice, end = np.empty(count, int), count
    while end:
        limit = max(latest[end - 1], 0)
        facies = (best[limit] + total[end]).argmax()
        top = reached[limit, facies]
        choice[top:end] = facies
        end = top
    return choice
