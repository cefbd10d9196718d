"""What the methods share: checked inputs, scaling, and work in blocks of bounded size."""

from typing import Any, Self

import numpy as np
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.threads import one_thread
from lithoscope.engine.methods.contract import Classifier
from lithoscope.engine.methods.fitted import blocks


def mean_and_scale(X: Floats) -> tuple[Floats, Floats]:
    """Each input's mean and standard deviation. A constant input has a scale of 1."""
    mean, deviation = X.mean(axis=0), X.std(axis=0)
    return mean, np.where(deviation > 1e-9 * np.abs(mean), deviation, 1.0)


class BlockwiseClassifier(Classifier):
    """A method writes `_fit` and `_probabilities`, and sees only checked arrays and class indices."""

    def _fit(self, X: Floats, labels: Ints, groups: np.ndarray | None) -> None:
        raise NotImplementedError

    def _probabilities(self, X: Floats) -> Floats:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` is each sample's well. Only a search uses it."""
        X, y = self._validate(X, y=y)
        check_classification_targets(y)
        if groups is not None and len(groups) != len(X):
            raise ValueError(f"There are {len(X)} samples, but groups names the wells of {len(groups)}.")
        self.classes_, labels = np.unique(y, return_inverse=True)
        with one_thread():
            self._fit(X, labels, None if groups is None else np.asarray(groups))
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._check_samples(X)
        return np.concatenate([self._probabilities(X[block]) for block in blocks(len(X))])

    def _check_samples(self, X: Any) -> Floats:
        """The samples to classify, once they are known to suit the fit."""
        check_is_fitted(self)
        return self._validate(X, reset=False)

    def _validate(self, X: Any, **options: Any) -> Any:
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        return validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite=finite, **options)
