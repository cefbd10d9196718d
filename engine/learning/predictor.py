"""Fitted estimators, and how a well's samples are shared among them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.calibration import apply_temperature
from lithoscope.engine.learning.decisions import choose_facies
from lithoscope.engine.learning.net_range import NetTrials
from lithoscope.engine.learning.variants import choose_fits, input_sets
from lithoscope.engine.methods.fitted import LONG_BLOCK, Fitted, WellLogs, blocks


class Prediction(NamedTuple):
    probabilities: Floats
    """Calibrated, one column per class; NaN where unclassified."""
    choice: Ints
    """The class decided on, or -1."""
    used: Mask
    """(samples, columns): the inputs that classified each sample."""


@dataclass(frozen=True, eq=False)
class Fit:
    inputs: Mask
    """The model's columns that it needs. A method that takes missing values has one fit, with them all."""
    estimator: Fitted
    takes_missing: bool = False


@dataclass(frozen=True, eq=False)
class Predictor:
    fits: tuple[Fit, ...]
    """Fullest self.estimator."""
    classes: int
    temperature: float = 1.0
    costs: Floats | None = None
    """Of each call, actual class by predicted class. None if the likeliest class is chosen."""
    held_out: tuple[tuple[float, float], ...] = ()
    """Mean confidence and share correct in each well, or part of one, that was held out for calibration."""
    fewest_logs: int = 2
    """1 or 2. A sample with fewer measured logs is left unclassified, unless the model has only one."""
    net_trials: NetTrials | None = None
    """How net turned out in the wells that were held out for calibration."""

    @property
    def estimator(self) -> Fitted:
        """That of the fullest fit, which reads a well and answers for them all."""
        return self.fits[0].estimator

    def map_estimators(self, change: Callable[[Fitted], Fitted]) -> Self:
        return replace(self, fits=tuple(replace(fit, estimator=change(fit.estimator)) for fit in self.fits))

    def predict(
        self, logs: WellLogs, features: Floats | None = None, wanted: Mask | None = None
    ) -> Prediction:
        """The likeliest classes, of the `wanted` samples or of all. `features` saves working them out."""
        used = input_sets(logs.values, logs.names, self.fewest_logs)
        for limit in wanted, logs.inside:
            if limit is not None:
                used[~limit] = False
        fit_of = self._share_samples(used)
        probabilities = np.full((len(used), self.classes), np.nan, np.float32, order="F")
        if (fit_of < 0).all():
            return Prediction(probabilities, fit_of, used)
        parts = self.estimator.feature_blocks(logs) if features is None else [(slice(None), features)]
        for block, X in parts:
            self._fill(probabilities[block], fit_of[block], X)
        probabilities = self.estimator.refine(probabilities, logs)
        for block in blocks(len(used), LONG_BLOCK):
            probabilities[block] = apply_temperature(probabilities[block], self.temperature)
        return Prediction(probabilities, choose_facies(probabilities, logs.depth, None), used)

    def decide(
        self, prediction: Prediction, depth: Floats, merging: Mask | None, thinnest: float
    ) -> Prediction:
        """The prediction under the decision rule, in beds of at least `thinnest` metres.

        `merging` is class by facies, if classes have been merged since training.
        """
        probabilities, costs = prediction.probabilities, self.costs
        if merging is None and costs is None and not thinnest:
            return prediction
        choice = choose_facies(probabilities, depth, costs, thinnest)
        if merging is not None:
            # The class is chosen first, or a merged facies would win samples from those left alone.
            probabilities, choice = probabilities @ merging, np.append(merging.argmax(axis=1), -1)[choice]
        return Prediction(probabilities, choice, prediction.used)

    def _share_samples(self, used: Mask) -> Ints:
        """Each sample's fit, or -1. It narrows `used` to the inputs that the fit reads."""
        if self.fits and self.fits[0].takes_missing:
            return np.where(used.any(axis=1), 0, -1)
        sets = [fit.inputs for fit in self.fits]
        fit_of = choose_fits(sets, used)
        used[:] = np.array([*sets, np.zeros(used.shape[1], bool)])[fit_of]
        return fit_of

    def _fill(self, probabilities: Floats, fit_of: Ints, features: Floats) -> None:
        for number, fit in enumerate(self.fits):
            if len(rows := np.flatnonzero(fit_of == number)):
                X = features[rows] if fit.takes_missing else features[np.ix_(rows, fit.inputs)]
                found = np.zeros((len(rows), self.classes), np.float32, order="F")
                found[:, fit.estimator.classes_] = fit.estimator.predict_proba(X)
                probabilities[rows] = found
