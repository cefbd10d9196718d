"""A fit that is one linear regression, or one for each facies."""

from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, rows_by_pattern, softmax
from lithoscope.engine.methods.fitted import Estimate, WellLogs
from lithoscope.engine.methods.regressors.moments import Scaling, solve_lines

_PRIOR_SAMPLES = 2.0
_LEAST_VARIANCE = 0.03  # of a scaled log within a facies


@dataclass(frozen=True, eq=False)
class LinearFit:
    scaling: Scaling
    sums: Floats
    """Of each facies, as `sum_products` gives them. A plain regression has one."""
    damping: float
    names: tuple[str, ...] = ("Coefficient",)
    """What to call each equation."""

    def features(self, logs: WellLogs) -> Floats:
        return logs.values

    def estimate(self, X: Floats) -> Estimate:
        scaled = self.scaling.scale(X)
        values, variance = np.empty(len(X)), np.empty(len(X))
        for present, rows in rows_by_pattern(~np.isnan(scaled)):
            lines = solve_lines(self.sums, present, self.damping, _PRIOR_SAMPLES)
            shares = self._facies_probabilities(scaled[np.ix_(rows, present)], present)
            by_facies = lines.values(scaled[rows])
            values[rows] = (shares * by_facies).sum(axis=1)
            variance[rows] = (shares * (lines.variance + (by_facies - values[rows, None]) ** 2)).sum(axis=1)
        return Estimate(values, np.sqrt(variance))

    def equations(self) -> Floats:
        """For each facies, the coefficient of each log in its own unit, and then the intercept."""
        found = solve_lines(self.sums, self.scaling.gain > 0, self.damping, _PRIOR_SAMPLES).coefficients
        slopes = found[:, :-1] * self.scaling.gain
        return np.column_stack([slopes, found[:, -1] - slopes @ self.scaling.centre])

    def _facies_probabilities(self, logs: Floats, present: Mask) -> Floats:
        """By Bayes' rule, with each facies taken for a normal distribution of the logs."""
        if len(self.sums) == 1:
            return np.ones((len(logs), 1))
        used = np.flatnonzero(present)
        scores = np.empty((len(logs), len(self.sums)))
        for number, sums in enumerate(self.sums):
            count = sums[-2, -2]
            mean = sums[used, -2] / count
            covariance = sums[np.ix_(used, used)] / count - np.outer(mean, mean)
            covariance += (_LEAST_VARIANCE + 1 / count) * np.eye(len(used))
            distance = ((logs - mean) @ np.linalg.inv(covariance) * (logs - mean)).sum(axis=1)
            scores[:, number] = np.log(count) - (distance + np.linalg.slogdet(covariance)[1]) / 2
        return softmax(scores, axis=1)
