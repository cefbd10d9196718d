"""A self-organising map whose nodes are grouped, after Aliouane and others (2013)."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer, too_many_clusters, variance_within
from lithoscope.engine.methods.numerics import kohonen


class SomClusterer(Clusterer):
    """Samples are sorted onto a map, and k-means groups its nodes."""

    title = "Self-organising map"
    summary = (
        "Sorts samples onto a map of similar log responses, which you can look at, and groups its nodes."
    )
    settings = SomClassifier.settings

    def __init__(
        self,
        n_clusters: int = 4,
        rows: int = 14,
        columns: int = 14,
        neighbourhood: str = "gaussian",
        final_radius: float = 0.2,
        rate: float = 0.35,
        presentations: int = 500,
        random_state: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.rows = rows
        self.columns = columns
        self.neighbourhood = neighbourhood
        self.final_radius = final_radius
        self.rate = rate
        self.presentations = presentations
        self.random_state = random_state

    def find_components(self, X: Floats) -> Components:
        shape, points = (self.rows, self.columns), X.astype(np.float32)
        random = check_random_state(self.random_state)
        weights = kohonen.train(
            points, shape, self.neighbourhood, self.final_radius, self.rate, self.presentations, random
        )
        nodes, won = weights.reshape(-1, X.shape[1]), kohonen.nearest_nodes(points, weights)
        hits = np.bincount(won, minlength=len(nodes))
        if (used := np.count_nonzero(hits)) < self.n_clusters:
            raise too_many_clusters(self.n_clusters, f"The samples fall on {used} nodes")
        means = KMeans(self.n_clusters, n_init=10, random_state=self.random_state)
        labels = means.fit(nodes[hits > 0], sample_weight=hits[hits > 0]).predict(nodes)
        return Components(nodes, labels, variance_within(X, labels[won]) / 2, hits=hits.reshape(shape))
