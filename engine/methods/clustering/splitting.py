"""Splitting one cluster in two, whichever method found it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.cluster import KMeans

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.methods.clustering.components import Components


def split_cluster(components: Components, X: Floats, clusters: Sequence[int], seed: int) -> Components:
    """With half of what the `clusters` hold, taken together, as a new last cluster."""
    nearest = components.nearest(X)
    hits = np.bincount(nearest, minlength=len(components.labels))
    own = np.flatnonzero(np.isin(components.labels, clusters))
    if np.count_nonzero(hits[own]) > 1:
        halves = _halve(components.centres[own], seed, hits[own]).labels_
        labels = components.labels.copy()
        labels[own[halves == 1]] = components.count
        return replace(components, labels=labels)
    members = X[np.isin(nearest, own)]
    is_one_node_of_a_map = components.hits is not None
    if is_one_node_of_a_map or len(np.unique(members, axis=0)) < 2:
        raise LithoscopeError("This electrofacies has too few different samples to be split.")
    return _split_component(components, int(own[hits[own].argmax()]), members, seed)


def _split_component(components: Components, position: int, members: Floats, seed: int) -> Components:
    halves = _halve(members, seed)
    centres = np.vstack([components.centres, halves.cluster_centers_[1]])
    centres[position] = halves.cluster_centers_[0]
    split = replace(components, centres=centres, labels=np.append(components.labels, components.count))
    if components.whitening is None or components.log_weights is None:
        return split
    whitening = np.concatenate([components.whitening, components.whitening[:1]])
    log_weights = np.append(components.log_weights, 0.0)
    for half, place in enumerate((position, -1)):
        own = members[halves.labels_ == half]
        covariance = np.atleast_2d(np.cov(own.T, bias=True)) + components.variance * np.eye(own.shape[1])
        whitening[place] = np.linalg.inv(np.linalg.cholesky(covariance)).T
        log_weights[place] = components.log_weights[position] + np.log(len(own) / len(members))
    return replace(split, whitening=whitening, log_weights=log_weights)


def _halve(X: Floats, seed: int, weights: Ints | None = None) -> KMeans:
    return KMeans(2, n_init=3, random_state=seed).fit(X, sample_weight=weights)
