"""Fuzzy degrees of membership as a network's inputs, as Dubois and others (2004) proposed."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.methods.classifiers.ann import NetworkClassifier
from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.numerics import membership


class HybridClassifier(NetworkClassifier):
    """A network that sees each input's degree of membership in each facies."""

    title = "Fuzzy neural hybrid"
    summary = "A neural network decides from the fuzzy degrees of membership, in place of their sum."
    settings = (
        Setting(
            "window",
            "Smoothing window",
            "The smoothing of the membership functions, as a share of each input's range.",
            0.005,
            1,
        ),
        *NetworkClassifier.settings,
    )
    presets = {}  # noqa: RUF012
    # Memberships of one input largely repeat each other, so only the strongest likenesses are evened out.
    _LEAST_VARIANCE = 3.0

    def __init__(
        self,
        window: float = 0.1,
        units: int = 40,
        damping: float = 0.1,
        iterations: int = 150,
        networks: int = 6,
        caution: float = 0.3,
        search: bool = False,
        max_samples: int = 8000,
        random_state: int = 0,
        optimiser: str = "adam",
    ) -> None:
        super().__init__(
            units, damping, iterations, networks, caution, search, max_samples, random_state, optimiser
        )
        self.window = window

    def _learn_coding(self, X: Floats, labels: Ints) -> None:
        self.grid_ = membership.grid_of(X, labels)
        windows = np.full(X.shape[1], self.window)
        self.functions_ = membership.membership_functions(X, labels, len(self.classes_), self.grid_, windows)

    def _encode(self, X: Floats) -> Floats:
        return membership.degrees(X, self.grid_, self.functions_).reshape(len(X), -1)
