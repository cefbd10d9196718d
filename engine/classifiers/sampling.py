"""Seeded subsets of the training samples: caps on their number, and folds for a search."""

import numpy as np
from sklearn.model_selection import GroupKFold, KFold

from lithoscope.engine.arrays import Ints


def capped(count: int, most: int, random: np.random.RandomState) -> Ints:
    """At most `most` of `count` rows, drawn evenly and kept in order."""
    return np.arange(count) if count <= most else np.sort(random.permutation(count)[:most])


def capped_by_class(labels: Ints, most: int, random: np.random.RandomState) -> tuple[Ints, np.ndarray]:
    """About `most` rows, and how many samples each stands for. The commonest facies are thinned first."""
    counts = np.bincount(labels)
    ordered = np.sort(counts)
    shares = (most - np.cumsum(ordered) + ordered) // np.arange(len(counts), 0, -1)
    quota = max(shares.max(), 1)
    members = (np.flatnonzero(labels == label) for label in range(len(counts)))
    rows = np.sort(np.concatenate([own[capped(len(own), quota, random)] for own in members]))
    return rows, np.maximum(counts / quota, 1.0)[labels[rows]]


def folds(
    count: int, groups: np.ndarray | None, most: int, random: np.random.RandomState
) -> list[tuple[Ints, Ints]]:
    """Rows to fit and rows to score: whole wells if there are several, else random. None for one sample."""
    rows = np.arange(count)
    if groups is not None and (wells := len(np.unique(groups))) > 1:
        return list(GroupKFold(min(most, wells)).split(rows, groups=groups))
    return list(KFold(min(most, count), shuffle=True, random_state=random).split(rows)) if count > 1 else []
