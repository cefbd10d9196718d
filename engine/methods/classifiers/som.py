"""The self-organising map of Aliouane and others (2013), with its nodes named from core."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state

from lithoscope.engine.base.arrays import Floats, Ints, blocks
from lithoscope.engine.methods.contract import Classifier, Setting, mean_and_scale
from lithoscope.engine.methods.numerics import kohonen

_FLOOR = 0.001


@dataclass(eq=False, repr=False)
class SelfOrganisingMap:
    """What the classifier and the clusterer share. scikit-learn reads the fields as their parameters."""

    rows: int = 14
    columns: int = 14
    neighbourhood: str = "gaussian"
    final_radius: float = 0.2
    rate: float = 0.35
    presentations: int = 500
    random_state: int = 0

    title: ClassVar[str] = "Self-organising map"
    settings: ClassVar[tuple[Setting, ...]] = (
        Setting("rows", "Rows", "The height of the map. A larger map is finer, and needs more core.", 1, 50),
        Setting("columns", "Columns", "The width of the map, in nodes.", 1, 50),
        Setting(
            "neighbourhood",
            "Neighbourhood",
            "How a sample pulls the nodes around its nearest one: fading with distance (gaussian), or "
            "equally within the radius (bubble).",
            choices=tuple(kohonen.NEIGHBOURHOODS),
        ),
        Setting(
            "final_radius",
            "Final radius",
            "The neighbourhood shrinks from half the map to this many nodes. A larger one gives a smoother "
            "map; a smaller one fits the logs more closely.",
            0.1,
            10,
        ),
        Setting(
            "rate",
            "Learning rate",
            "How far a node moves towards a sample at first. It falls steadily to zero.",
            0.001,
            1,
        ),
        Setting(
            "presentations",
            "Samples per node",
            "The length of training: how many samples the map is shown for each of its nodes.",
            10,
            5000,
        ),
    )

    def _train_map(self, points: Floats) -> tuple[Floats, Ints, Ints]:
        """The (rows, columns, inputs) weights, each point's node, and the number of points on each node."""
        shape, random = (self.rows, self.columns), check_random_state(self.random_state)
        weights = kohonen.train(
            points, shape, self.neighbourhood, self.final_radius, self.rate, self.presentations, random
        )
        won = kohonen.nearest_nodes(points, weights)
        return weights, won, np.bincount(won, minlength=self.rows * self.columns)


class SomClassifier(SelfOrganisingMap, Classifier):
    """A sample takes the facies of its nearest node. Nodes are numbered row by row."""

    summary = "Sorts samples onto a map of similar log responses, and names each node from core."

    def nodes(self, X: Any) -> Ints:
        """Each sample's winning node, as row * columns + column."""
        X = self._check_samples(X)
        return np.concatenate([self._nodes(X[block]) for block in blocks(len(X))])

    def codebook(self) -> Floats:
        """(rows, columns, inputs) node weights, in the units of X."""
        return self.weights_ * self.scale_ + self.mean_

    def _standardise(self, X: Floats) -> Floats:
        return ((X - self.mean_) / self.scale_).astype(np.float32)

    def _nodes(self, X: Floats) -> Ints:
        return kohonen.nearest_nodes(self._standardise(X), self.weights_)

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        self.mean_, self.scale_ = mean_and_scale(X)
        self.weights_, won, self.hits_ = self._train_map(self._standardise(X))
        classes = len(self.classes_)
        counts = np.bincount(won * classes + labels, minlength=len(self.hits_) * classes).reshape(-1, classes)
        around = kohonen.spread_over(counts.reshape(self.rows, self.columns, -1), "gaussian", 1.0)
        around = around.reshape(counts.shape)
        # The neighbours have one vote between them: they break ties and name empty nodes, but never overrule.
        votes = counts + (1 - _FLOOR) * around / around.sum(axis=1, keepdims=True) + _FLOOR
        self.node_probabilities_ = votes / votes.sum(axis=1, keepdims=True)

    def _probabilities(self, X: Floats) -> Floats:
        return self.node_probabilities_[self._nodes(X)]
