"""A mixture of Gaussians."""

import warnings
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.clustering.contract import Clusterer
from lithoscope.engine.methods.clustering.splitting import split_cluster
from lithoscope.engine.methods.contract import Setting

_LEAST_SHARE = 0.005
_ROUNDS = 6  # it is fitted in rounds, so that it can be cancelled
_STEPS_A_ROUND = 10


class MixtureClusterer(Clusterer):
    """Each cluster is a Gaussian with a size, shape and weight of its own."""

    title = "Gaussian mixture"
    summary = "Clusters of any size and stretch, so common rock stays whole and rare rock is set apart."
    settings = (
        Setting(
            "blur",
            "Blur",
            "Added to every cluster's variance, as a share of each log's. It stops clusters from forming "
            "on differences too slight to be rock.",
            0.001,
            1,
        ),
    )

    def __init__(self, n_clusters: int = 4, blur: float = 0.2, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.blur = blur
        self.random_state = random_state

    def find_components(self, X: Floats) -> Components:
        mixture = GaussianMixture(
            self.n_clusters,
            reg_covar=self.blur,
            tol=3e-3,
            max_iter=_STEPS_A_ROUND,
            warm_start=True,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for _ in range(_ROUNDS):
                checkpoint()
                if mixture.fit(X).converged_:
                    break
        labels = np.arange(self.n_clusters)
        found = Components(
            mixture.means_, labels, self.blur, mixture.precisions_cholesky_, np.log(mixture.weights_)
        )
        return self._replace_empty_clusters(found, X)

    def _replace_empty_clusters(self, found: Components, X: Floats) -> Components:
        """Blurred Gaussians can hide one another. Each hidden one gives way to half of the loosest."""
        least = max(min(_LEAST_SHARE, 0.2 / self.n_clusters) * len(X), 1)
        kept = np.bincount(found.assign(X), minlength=self.n_clusters) >= least
        assert found.whitening is not None and found.log_weights is not None
        found = replace(
            found,
            centres=found.centres[kept],
            labels=np.arange(kept.sum()),
            whitening=found.whitening[kept],
            log_weights=found.log_weights[kept],
        )
        while found.count < self.n_clusters:
            checkpoint()
            labels = found.assign(X)
            spreads = [_looseness(X[labels == cluster], 4 * least) for cluster in range(found.count)]
            found = split_cluster(found, X, [int(np.argmax(spreads))], self.random_state)
        return found


def _looseness(members: Floats, fewest: float) -> float:
    """Greatest for rare and varied rock, which is likeliest to be two rocks. Too rare, it is left whole."""
    if len(members) < max(fewest, 2):
        return 0.0
    return float(members.var(axis=0).sum() / len(members) ** 0.25)
