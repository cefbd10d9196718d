"""The radial basis function network of Aliouane and others (2013)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from lithoscope.engine.base.arrays import Floats, Ints, blocks, softmax
from lithoscope.engine.base.progress import steps
from lithoscope.engine.methods.contract import Classifier, Setting, mean_and_scale
from lithoscope.engine.methods.numerics.sampling import cap_rows

_MOST_CLUSTERED = 2000  # for each facies
_NEIGHBOURS = 5
_SHARPNESS = 6.0


@dataclass(eq=False, repr=False)
class RbfClassifier(Classifier):
    """Gaussian units exp(-|x - centre|² / 2 width²), and a linear output layer fitted by least squares."""

    centres: int = 120
    spread: float = 1.0
    damping: float = 0.1
    random_state: int = 0

    title = "Radial basis functions"
    summary = "Compares each sample with typical log responses of every facies, and weighs the likenesses."
    settings = (
        Setting(
            "centres",
            "Centres",
            "About how many typical log responses to keep. Every facies gets at least one, and common "
            "facies get more.",
            1,
            600,
        ),
        Setting(
            "spread",
            "Spread",
            "The width of each unit, as a multiple of the distance to the centres nearest it. Wider units "
            "give smoother boundaries between facies.",
            0.1,
            10,
        ),
        Setting(
            "damping",
            "Damping",
            "Holds the output weights down to prevent overtraining.",
            0.000001,
            100,
        ),
    )

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        self.mean_, self.scale_ = mean_and_scale(X)
        self.centres_ = self._place_centres(X, labels)
        apart = np.sort(cdist(self.centres_, self.centres_), axis=1)[:, 1 : _NEIGHBOURS + 1]
        self.widths_ = self.spread * (apart.mean(axis=1) if apart.size else np.ones(1))
        targets = np.eye(len(self.classes_))
        normal = np.diag([*[float(self.damping)] * len(self.centres_), 0.0])
        moments = np.zeros((len(normal), len(targets)))
        for block in blocks(len(X)):
            hidden = self._activate_units(X[block])
            normal += hidden.T @ hidden
            moments += hidden.T @ targets[labels[block]]
        self.output_weights_ = np.linalg.solve(normal, moments)

    def _place_centres(self, X: Floats, labels: Ints) -> Floats:
        """Centres by k-means within each facies, shared out by the square root of its sample count."""
        random = check_random_state(self.random_state)
        shares = np.sqrt(np.bincount(labels))
        found = []
        for label, share in steps(list(enumerate(shares / shares.sum()))):
            own = X[labels == label]
            own = (own[cap_rows(len(own), _MOST_CLUSTERED, random)] - self.mean_) / self.scale_
            count = min(max(round(share * self.centres), 1), len(np.unique(own.round(6), axis=0)))
            found.append(KMeans(count, max_iter=20, random_state=random).fit(own).cluster_centers_)
        return np.unique(np.vstack(found), axis=0)

    def _activate_units(self, X: Floats) -> Floats:
        """Each unit's response, and a column of ones for the biases."""
        squared = cdist((X - self.mean_) / self.scale_, self.centres_, "sqeuclidean")
        return np.column_stack([np.exp(-0.5 * np.minimum(squared / self.widths_**2, 200)), np.ones(len(X))])

    def _probabilities(self, X: Floats) -> Floats:
        return softmax(_SHARPNESS * self._activate_units(X) @ self.output_weights_, axis=1)
