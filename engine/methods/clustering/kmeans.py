"""k-means."""

import numpy as np
from sklearn.cluster import KMeans

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer, variance_within


class KMeansClusterer(Clusterer):
    """Each sample belongs to the nearest of `n_clusters` centres."""

    title = "k-means"
    summary = "Round clusters of much the same size. Quick and familiar."

    def find_components(self, X: Floats) -> Components:
        means = KMeans(self.n_clusters, n_init=4, random_state=self.random_state).fit(X)
        return Components(
            means.cluster_centers_, np.arange(self.n_clusters), variance_within(X, means.labels_)
        )
