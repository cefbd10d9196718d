"""Fitted estimators, and how a well's samples are shared among them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.calibration import apply_temperature
from lithoscope.engine.learning.decisions import choose_facies
from lithoscope.engine.learning.variants import best_of, columns_of, input_sets
from lithoscope.engine.methods.fitted import Fitted, WellLogs
from lithoscope.engine.wells.costs import merge_costs


class Prediction(NamedTuple):
    probabilities: Floats
    """Calibrated, one column per class; NaN where unclassified."""
    choice: Ints
    """The class decided on, or -1."""
    used: Ints
    """The set of inputs that classified each sample, or 0."""


@dataclass(frozen=True)
class Fit:
    inputs: int
    """The set of inputs that it needs. A method that takes missing values has one fit, with them all."""
    estimator: Fitted
    takes_missing: bool = False


@dataclass(frozen=True, eq=False)
class Predictor:
    fits: tuple[Fit, ...]
    """Fullest first."""
    classes: int
    temperature: float = 1.0
    costs: Floats | None = None
    """Of each call, actual class by predicted class. None if the likeliest class is chosen."""
    held_out: tuple[tuple[float, float], ...] = ()
    """Mean confidence and share correct in each well, or part of one, that was held out for calibration."""

    def decide(
        self, prediction: Prediction, depth: Floats, merging: Mask | None, thinnest: float
    ) -> Prediction:
        """The prediction under the decision rule, in beds of at least `thinnest` metres.

        `merging` is class by facies, if classes have been merged since training.
        """
        probabilities, costs = prediction.probabilities, self.costs
        if merging is None and costs is None and not thinnest:
            return prediction
        if merging is not None:
            probabilities = probabilities @ merging
            costs = None if costs is None else merge_costs(costs, merging)
        return Prediction(
            probabilities, choose_facies(probabilities, depth, costs, thinnest), prediction.used
        )

    def predict(self, logs: WellLogs, features: Floats | None = None) -> Prediction:
        """`features` saves working them out again."""
        used = input_sets(logs.values, logs.names)
        probabilities = np.full((len(used), self.classes), np.nan, np.float32)
        if not self.fits:
            return Prediction(probabilities, np.full(len(used), -1), np.zeros_like(used))
        first = self.fits[0].estimator
        features = first.features(logs) if features is None else features
        if self.fits[0].takes_missing:
            self._fill(probabilities, np.flatnonzero(used), first, features[used > 0])
        else:
            seen, index = np.unique(used, return_inverse=True)
            used = np.array([best_of([fit.inputs for fit in self.fits], has) for has in seen], int)[index]
            for fit in self.fits:
                rows = np.flatnonzero(used == fit.inputs)
                columns = columns_of(fit.inputs, len(logs.names))
                self._fill(probabilities, rows, fit.estimator, features[np.ix_(rows, columns)])
        probabilities = apply_temperature(first.refine(probabilities, logs), self.temperature)
        return Prediction(probabilities, np.where(used > 0, probabilities.argmax(axis=1), -1), used)

    @staticmethod
    def _fill(probabilities: Floats, rows: Ints, estimator: Fitted, features: Floats) -> None:
        if len(rows):
            probabilities[rows] = 0.0
            probabilities[np.ix_(rows, estimator.classes_)] = estimator.predict_proba(features)
