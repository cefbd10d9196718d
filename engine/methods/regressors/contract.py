"""The contract that every method of predicting a curve keeps."""

from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn import config_context
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.threads import one_thread
from lithoscope.engine.methods.contract import Method
from lithoscope.engine.methods.fitted import FittedRegressor, WellLogs


class TrainingSet(NamedTuple):
    X: Floats
    y: Floats
    wells: Ints
    """Each sample's well, numbered from 0 without gaps."""
    facies: np.ndarray
    """The name of each sample's core facies, or ""."""
    log_count: int
    """How many of the columns are the logs themselves. They come first."""


class Regressor(RegressorMixin, Method):
    """A scikit-learn regressor whose fit, `fit_`, is plain data.

    A method writes `_fit`. It scales its own inputs, takes NaN for a missing one, and calls
    `progress.checkpoint` at least every tenth of a second.
    """

    takes_missing = True
    uses_facies: ClassVar[bool] = False

    def features(self, logs: WellLogs) -> Floats:
        """X for every sample of a well."""
        return logs.values

    def fit(
        self, X: Any, y: Any, groups: Any = None, facies: Any = None, log_count: int | None = None
    ) -> Self:
        """`groups` is each sample's well. Without `log_count`, each column is taken for a log of its own."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", y_numeric=True)
        wells = np.zeros(len(y), int) if groups is None else np.unique(groups, return_inverse=True)[1]
        facies = np.full(len(y), "") if facies is None else np.asarray(facies, str)
        with one_thread(), config_context(skip_parameter_validation=True):  # of the estimators within
            self.fit_ = self._fit(TrainingSet(X, y.astype(float), wells, facies, log_count or X.shape[1]))
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self._predict(X)

    def _fit(self, training: TrainingSet) -> FittedRegressor:
        raise NotImplementedError

    def _predict(self, X: Floats) -> Floats:
        return self.fit_.estimate(X).values
