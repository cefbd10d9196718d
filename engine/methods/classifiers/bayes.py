"""The discriminant of Dubois and others (2004): the facies at the smallest standardised distance."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, softmax
from lithoscope.engine.base.progress import steps
from lithoscope.engine.methods.contract import Classifier, Setting, mean_and_scale

# Probabilities fall off as Student's t: a Gaussian's tails would round all but one facies to zero.
_DEGREES_OF_FREEDOM = 8


class BayesClassifier(Classifier):
    """The smallest d = sum(((x - mean) / deviation) ** 2), with no priors and no covariance."""

    title = "Bayesian discriminant"
    summary = "The facies whose mean logs are nearest, in standard deviations. Fast, simple and rough."
    settings = (
        Setting(
            "least_spread",
            "Least spread",
            "The smallest standard deviation that a facies may have, as a share of the input's overall one. "
            "It matters for inputs such as NM-M, which do not vary within a facies.",
            0.001,
            1,
        ),
    )

    def __init__(self, least_spread: float = 0.1) -> None:
        self.least_spread = least_spread

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        self.means_, self.deviations_ = np.zeros((2, len(self.classes_), X.shape[1]))
        least = self.least_spread * mean_and_scale(X)[1]
        for label in steps(range(len(self.classes_))):
            own = X[labels == label]
            self.means_[label] = own.mean(axis=0)
            self.deviations_[label] = np.maximum(own.std(axis=0, ddof=min(1, len(own) - 1)), least)

    def _probabilities(self, X: Floats) -> Floats:
        distances = (((X[:, None] - self.means_) / self.deviations_) ** 2).sum(axis=2)
        power = (_DEGREES_OF_FREEDOM + X.shape[1]) / 2
        return softmax(-power * np.log1p(distances / _DEGREES_OF_FREEDOM), axis=1)
