"""The contract that every clustering method keeps."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClusterMixin, clone
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.utils.validation import check_is_fitted, validate_data

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.threads import one_thread
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.contract import Method

_SILHOUETTE_POINTS = 1500


class Clusterer(ClusterMixin, Method):
    """A scikit-learn clusterer of complete, scaled samples. It takes `n_clusters` and `random_state`."""

    evidence_name: ClassVar[str] = "Silhouette"

    def __init__(self, n_clusters: int = 4, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        if (distinct := len(np.unique(X, axis=0))) < self.n_clusters:
            raise too_many_clusters(self.n_clusters, f"There are only {distinct} different samples")
        with one_thread():
            self.components_ = self.find_components(X)
        self.labels_ = self.components_.assign(X)
        return self

    def predict(self, X: Any) -> Ints:
        check_is_fitted(self)
        return self.components_.assign(validate_data(self, X, reset=False))

    def find_components(self, X: Floats) -> Components:
        raise NotImplementedError

    def evidence(self, X: Floats, counts: range) -> Floats:
        """How well each number of clusters suits the samples; higher is better, and NaN is impossible."""
        every = len(X) // _SILHOUETTE_POINTS + 1
        distances, found = pairwise_distances(X[::every]), np.full(len(counts), np.nan)
        for position, count in enumerate(steps(counts, "Comparing numbers of clusters")):
            try:
                labels = clone(self).set_params(n_clusters=count).fit(X).labels_[::every]
                found[position] = silhouette_score(distances, labels, metric="precomputed")
            except (LithoscopeError, ValueError):
                break
        return found


def too_many_clusters(count: int, cause: str) -> LithoscopeError:
    return LithoscopeError(f"{cause}, which cannot make {count} electrofacies. Ask for fewer.")


def variance_within(X: Floats, labels: Ints) -> float:
    """Of the samples about their cluster's mean, for one input."""
    squares = sum(X[labels == each].var(axis=0).mean() * (labels == each).sum() for each in np.unique(labels))
    return max(float(squares) / len(X), 1e-3)
