"""The contract that every method keeps."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Ints, blocks
from lithoscope.engine.base.threads import one_thread
from lithoscope.engine.methods.fitted import CoredWell, Fitted, Trial, WellLogs


class Setting(NamedTuple):
    """A constructor parameter that users may set. Its type and default are those of the signature."""

    name: str
    label: str
    help: str
    """One or two sentences, in a petrophysicist's words."""
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()


class Method(BaseEstimator):
    """What the window and the command line show of any method, whatever it learns."""

    title: ClassVar[str]
    summary: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]] = ()
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    takes_missing: ClassVar[bool] = False
    """Whether an input may be NaN."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_missing
        return tags


class Classifier(ClassifierMixin, Method, Fitted):
    """A scikit-learn classifier that can be stored as data.

    - It writes `_fit` and `_probabilities`, which are given checked arrays, with classes numbered from 0.
    - It scales its own inputs, and takes `random_state` if it draws random numbers.
    - Its fitted state is its attributes that end in an underscore, each an array, a number or text.
    - It calls `progress.checkpoint` at least every tenth of a second while it fits or predicts.
    - If it `takes_missing` inputs, one fit serves every sample. Otherwise a model holds one fit for
      each set of inputs, such as with PE and without.
    """

    calibration_folds: ClassVar[int] = 4
    """Fits on few wells are weaker than the fit on them all, so few folds leave it underconfident."""
    calibration_share: ClassVar[float] = 1.0
    """How much of the correction that those folds need is applied to the fit on all the wells."""
    classes_: np.ndarray

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` is each sample's well, so that a search can hold out whole wells."""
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

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def features(self, logs: WellLogs) -> Floats:
        """X for every sample of a well. The published methods see one sample at a time."""
        return logs.values

    def feature_blocks(self, logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
        features = self.features(logs)
        return ((block, features[block]) for block in blocks(len(features), LONG_BLOCK))

    def fit_arguments(self, logs: WellLogs) -> dict[str, Any]:
        """What `fit` should be told about the columns of `features`."""
        return {}

    def known_settings(self) -> dict[str, Any]:
        return self.get_params()

    def lighter_settings(self) -> dict[str, Any]:
        """Changes that make the fits for calibration quicker, and leave their confidence much the same."""
        return {}

    def for_storage(self, wells: Sequence[CoredWell] = (), classes: int = 0) -> Fitted:
        """What a model keeps of this fit, and of the wells whose samples it was fitted on."""
        return self

    def adaptation(self, trials: Sequence[Trial], classes: int) -> Callable[[Fitted], Fitted]:
        """How to change a fit, having seen how fits did on training wells that were held out.

        There are no trials if the wells are too few to judge by.
        """
        return lambda fit: fit

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        raise NotImplementedError

    def _probabilities(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _check_samples(self, X: Any) -> Floats:
        """The samples to classify, once they are known to suit the fit."""
        check_is_fitted(self)
        return self._validate(X, reset=False)

    def _validate(self, X: Any, **options: Any) -> Any:
        finite = "allow-nan" if self.takes_missing else True
        return validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite=finite, **options)


def mean_and_scale(X: Floats) -> tuple[Floats, Floats]:
    """Each input's mean and standard deviation. A constant input has a scale of 1."""
    mean, deviation = X.mean(axis=0), X.std(axis=0)
    return mean, np.where(deviation > 1e-9 * np.abs(mean), deviation, 1.0)
