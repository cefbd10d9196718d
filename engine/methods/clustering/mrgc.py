"""Multi-resolution graph-based clustering, after Ye and Rabiller (2000)."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer, too_many_clusters, variance_within

_MOST_POINTS = 3000
_INDEX_NEIGHBOURS = 100
_RANK_DECAY = 10.0
_ATTRACTING_NEIGHBOURS = 5
_TOUCHING_NEIGHBOURS = 10


class MrgcClusterer(Clusterer):
    """Clusters grow around the densest samples, and part where samples are sparse."""

    title = "MRGC, after Ye and Rabiller"
    summary = (
        "Clusters of any shape, parted where samples are sparse. It proposes its own numbers of clusters."
    )
    evidence_name = "Drop in the kernel index"

    def find_components(self, X: Floats) -> Components:
        graph = _Graph(X)
        roots, _ = graph.rank_roots()
        if len(roots) < self.n_clusters:
            raise too_many_clusters(self.n_clusters, f"The samples have {len(roots)} dense places")
        labels = graph.merge_around(roots[: self.n_clusters])
        return Components(graph.points.round(3), labels, variance_within(graph.points, labels) / 4)

    def evidence(self, X: Floats, counts: range) -> Floats:
        """The share by which the kernel representative index falls after so many kernels."""
        indices = np.append(_Graph(X).rank_roots()[1], np.full(counts.stop, np.nan))
        return np.array([1 - indices[count] / max(indices[count - 1], 1e-12) for count in counts])


class _Graph:
    """Distinct samples, with their neighbours and their neighbouring index."""

    def __init__(self, X: Floats) -> None:
        self.points = np.unique(X[:: len(X) // (_MOST_POINTS + 1) + 1], axis=0)
        count = len(self.points)
        wanted = min(_INDEX_NEIGHBOURS, count - 1)
        self.neighbours = KDTree(self.points).query(self.points, range(2, wanted + 2))[1]
        checkpoint()
        weights = np.exp(-np.arange(1, wanted + 1) / _RANK_DECAY)
        sums = np.bincount(self.neighbours.ravel(), np.tile(weights, count), count)
        self.index = (sums - sums.min()) / (np.ptp(sums) or 1.0)
        self.root_of = self._follow_attraction()

    def rank_roots(self) -> tuple[Ints, Floats]:
        """The roots by falling kernel representative index, and those indices.

        A higher point counts only if a chain of neighbours leads to it. Without that, two kernels can fall
        in one cloud while a cloud beside it gets none.
        """
        roots, cloud = np.unique(self.root_of), self._find_clouds()
        indices = np.empty(len(roots))
        for position, root in enumerate(roots):
            checkpoint()
            distances = cdist(self.points[[root]], self.points)[0]
            higher = (self.index > self.index[root]) & (cloud == cloud[root])
            reach = distances[higher].min() if higher.any() else distances.max()
            indices[position] = self.index[root] * np.count_nonzero(distances < reach) * reach
        order = np.argsort(-indices, kind="stable")
        return roots[order], indices[order]

    def merge_around(self, kernels: Ints) -> Ints:
        """Each point's cluster: sets merge from the highest level down, but two kernels never do."""
        first, rank = np.nonzero(self._are_mutual(_TOUCHING_NEIGHBOURS))
        second = self.neighbours[first, rank]
        order = np.argsort(-np.minimum(self.index[first], self.index[second]), kind="stable")
        pairs = np.column_stack([self.root_of[first], self.root_of[second]])[order]
        sets = DisjointSet(np.unique(self.root_of).tolist())
        cluster_of = {int(kernel): cluster for cluster, kernel in enumerate(kernels)}
        for one, other in pairs[pairs[:, 0] < pairs[:, 1]].tolist():
            held = {cluster_of[root] for root in (sets[one], sets[other]) if root in cluster_of}
            if len(held) < 2:
                sets.merge(one, other)
                if held:
                    cluster_of[sets[one]] = held.pop()
        labels = np.array([cluster_of.get(sets[root], -1) for root in self.root_of.tolist()])
        placed = labels >= 0
        labels[~placed] = labels[placed][KDTree(self.points[placed]).query(self.points[~placed])[1]]
        return labels

    def _find_clouds(self) -> Ints:
        near = self.neighbours[:, :_TOUCHING_NEIGHBOURS]
        links = np.ones(near.size), (np.arange(len(near)).repeat(near.shape[1]), near.ravel())
        return connected_components(coo_array(links, shape=(len(near), len(near))), directed=False)[1]

    def _are_mutual(self, most: int) -> Mask:
        """Points by rank: whether the point is also among that neighbour's nearest."""
        near = self.neighbours[:, :most]
        return (near[near] == np.arange(len(near))[:, None, None]).any(axis=2)

    def _follow_attraction(self) -> Ints:
        """The root of each point's attraction set."""
        near, own = self.neighbours[:, :_ATTRACTING_NEIGHBOURS], np.arange(len(self.points))
        pull = np.where(self._are_mutual(_ATTRACTING_NEIGHBOURS), self.index[near], -1.0)
        parent = np.where(pull.max(axis=1) > self.index, near[own, pull.argmax(axis=1)], own)
        while not np.array_equal(parent, parent[parent]):
            parent = parent[parent]
        return parent
