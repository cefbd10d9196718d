"""A self-organising map whose nodes are grouped, after Aliouane and others (2013)."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.classifiers.som import SelfOrganisingMap
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer, too_many_clusters, variance_within


@dataclass(eq=False, repr=False)
class _ClusterCount:
    """A base of its own puts `n_clusters` first among the parameters, as in the other clusterers."""

    n_clusters: int = 4


@dataclass(eq=False, repr=False)
class SomClusterer(SelfOrganisingMap, _ClusterCount, Clusterer):
    """Samples are sorted onto a map, and k-means groups its nodes."""

    summary = (
        "Sorts samples onto a map of similar log responses, which you can look at, and groups its nodes."
    )

    def find_components(self, X: Floats) -> Components:
        weights, won, hits = self._train_map(X.astype(np.float32))
        nodes = weights.reshape(-1, X.shape[1])
        if (used := np.count_nonzero(hits)) < self.n_clusters:
            raise too_many_clusters(self.n_clusters, f"The samples fall on {used} nodes")
        means = KMeans(self.n_clusters, n_init=10, random_state=self.random_state)
        labels = means.fit(nodes[hits > 0], sample_weight=hits[hits > 0]).predict(nodes)
        variance = variance_within(X, labels[won]) / 2
        return Components(nodes, labels, variance, hits=hits.reshape(self.rows, self.columns))
