"""Gradient-boosted trees."""

from typing import Any, Self

import lightgbm
import numpy as np
from scipy.special import softmax
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lithoscope.engine import progress
from lithoscope.engine.arrays import Floats
from lithoscope.engine.classifiers.base import Classifier, Setting


class BoostedClassifier(Classifier):
    title = "Boosted trees"
    summary = "Many small decision trees that read the logs above and below each sample. Best on new wells."
    settings = (
        Setting("rounds", "Rounds", "Each round adds one small tree for each facies.", 1, 1000),
        Setting("rate", "Learning rate", "How much each round counts. Lower needs more rounds.", 0.01, 1),
    )

    def __init__(self, rounds: int = 60, rate: float = 0.1, random_state: int = 0) -> None:
        self.rounds = rounds
        self.rate = rate
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        parameters = {
            "objective": "multiclass",
            "num_class": max(len(self.classes_), 2),
            "learning_rate": self.rate,
            "num_leaves": 8,
            "lambda_l2": 20,
            "feature_fraction": 0.5,
            "seed": self.random_state,
            "num_threads": 1,
            "verbosity": -1,
        }
        booster = lightgbm.Booster(parameters, lightgbm.Dataset(X, labels, params=parameters))
        for _ in progress.steps(range(self.rounds)):
            booster.update()
        self.trees_ = booster.model_to_string()
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        scores = np.asarray(lightgbm.Booster(model_str=self.trees_).predict(X, raw_score=True, num_threads=1))
        return softmax(scores[:, : len(self.classes_)], axis=1)
