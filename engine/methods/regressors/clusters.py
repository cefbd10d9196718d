"""Groups of like samples, by k-means."""

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """(points, centres)"""
    distances = points @ (-2 * centres.T)
    distances += (centres**2).sum(axis=1)
    distances += (points**2).sum(axis=1, keepdims=True)
    return np.maximum(distances, 0, out=distances)


def find_centres(points: Floats, count: int, seed: int, iterations: int) -> Floats:
    """At most `count` centres."""
    from sklearn.cluster import KMeans  # predicting does without it

    checkpoint()
    distinct = np.unique(points[:: len(points) // (20 * count) + 1], axis=0)
    starts = np.random.default_rng(seed).permutation(distinct)[:count]
    return KMeans(len(starts), init=starts, max_iter=iterations).fit(points).cluster_centers_
