"""Seeded subsets of the training samples: caps on their number, and folds for a search."""

import numpy as np
from sklearn.model_selection import GroupKFold, PredefinedSplit

from lithoscope.engine.base.arrays import Floats, Ints


def cap_rows(count: int, most: int, random: np.random.RandomState) -> Ints:
    """At most `most` of `count` rows, drawn evenly and kept in order."""
    return np.arange(count) if count <= most else np.sort(random.permutation(count)[:most])


def capped_by_class(labels: Ints, most: int, random: np.random.RandomState) -> tuple[Ints, Floats]:
    """About `most` rows, thinning the commonest facies first, and weights of mean 1 that undo that."""
    counts = np.bincount(labels)
    ordered = np.sort(counts)
    # If the facies before it in order of size are kept whole, each of the rest can have so many.
    shares = (most - np.cumsum(ordered) + ordered) // np.arange(len(counts), 0, -1)
    quota = max(shares.max(), 1)
    members = (np.flatnonzero(labels == label) for label in range(len(counts)))
    rows = np.sort(np.concatenate([own[cap_rows(len(own), quota, random)] for own in members]))
    weights = np.maximum(counts / quota, 1.0)[labels[rows]]
    return rows, weights / weights.mean()


def folds(
    X: Floats, wells: np.ndarray | None, most: int, random: np.random.RandomState
) -> list[tuple[Ints, Ints]]:
    """Rows to fit and rows to score: whole wells if there are several, else at random. There may be none."""
    if wells is not None and (well_count := len(np.unique(wells))) > 1:
        return list(GroupKFold(min(most, well_count)).split(X, groups=wells))
    # Equalising repeats samples, and no sample may be scored by its own copy.
    kinds, kind = np.unique((np.nan_to_num(X) * random.rand(X.shape[1])).sum(axis=1), return_inverse=True)
    count = min(most, len(kinds))
    fold = random.permutation(len(kinds))[kind] % count
    return list(PredefinedSplit(fold).split()) if count > 1 else []
