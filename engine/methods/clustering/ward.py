"""Ward's hierarchical clustering."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer, variance_within

_MOST_POINTS = 2000  # the time grows with their square


class WardClusterer(Clusterer):
    """Samples are joined pair by pair, each time adding the least variance."""

    title = "Ward's hierarchy"
    summary = "Nested clusters: one more cluster always splits one of those that you had."
    evidence_name = "Step in the dendrogram"

    def find_components(self, X: Floats) -> Components:
        points, tree = _grow_tree(X)
        labels = fcluster(tree, self.n_clusters, "maxclust") - 1
        if labels.max() + 1 != self.n_clusters:  # joins of equal height, which only the slower cut can part
            labels = cut_tree(tree, self.n_clusters)[:, 0]
        return Components(points.round(3), labels, variance_within(points, labels) / 2)

    def evidence(self, X: Floats, counts: range) -> Floats:
        """How much higher the next join is than the last one made, as a share."""
        heights = np.append(_grow_tree(X)[1][::-1, 2], np.full(counts.stop, np.nan))
        return np.array([heights[count - 2] / max(heights[count - 1], 1e-9) - 1 for count in counts])


def _grow_tree(X: Floats) -> tuple[Floats, Floats]:
    points = X[:: len(X) // _MOST_POINTS + 1]
    return points, linkage(points, "ward")
