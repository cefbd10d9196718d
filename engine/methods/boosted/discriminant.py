"""A heavily damped linear discriminant, which leaves out whatever columns a sample lacks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, rows_by_pattern, softmax

_DAMPING = 0.7  # added to each scaled column's variance, as new wells vary more than the training wells do
_SHARPNESS = 0.7  # the columns repeat each other, so their evidence is discounted
_SAMPLES_AT_CENTRE = 5  # each facies' mean counts this many more samples at 0, which steadies a rare one
_MOST_REMEMBERED = 512


@dataclass(frozen=True, eq=False)
class Discriminant:
    """Every class is a Gaussian with its own mean and one shared covariance."""

    means: Floats
    """(classes, columns)"""
    covariance: Floats
    priors: Floats

    @classmethod
    def learn(cls, X: Floats, labels: Ints, weights: Floats, priors: Floats) -> Self:
        """From columns centred on 0 with a spread near 1, NaN where missing."""
        present, members = ~np.isnan(X), np.equal.outer(np.arange(len(priors)), labels) * weights
        means = members @ np.nan_to_num(X) / (members @ present + _SAMPLES_AT_CENTRE)
        residuals = np.nan_to_num(X - means[labels]) * np.sqrt(weights)[:, None]
        residuals /= np.sqrt(np.maximum(weights @ present, 1.0))
        return cls(means, residuals.T @ residuals, priors)

    def probabilities(self, X: Floats, used: Mask) -> Floats:
        """For each sample, from the columns that `used` marks. The others may hold any finite value."""
        scores = np.empty((len(self.priors), len(X)), np.float32)
        for pattern, rows in rows_by_pattern(used):
            slopes, offsets = self._line_for(pattern)
            scores[:, rows] = slopes @ X[rows].T + offsets
        return softmax(scores, axis=0).T

    @cached_property
    def _lines(self) -> dict[bytes, tuple[Floats, Floats]]:
        return {}

    def _line_for(self, used: Mask) -> tuple[Floats, Floats]:
        """Each class's slopes and offset, given only those columns."""
        if line := self._lines.get(used.tobytes()):
            return line
        damped = self.covariance[np.ix_(used, used)] + _DAMPING * np.eye(used.sum())
        slopes = np.zeros(self.means.shape)
        slopes[:, used] = _SHARPNESS * np.linalg.solve(damped, self.means[:, used].T).T
        offsets = np.log(self.priors) - 0.5 * (slopes * self.means).sum(axis=1)
        line = slopes.astype(np.float32), offsets[:, None].astype(np.float32)
        if len(self._lines) < _MOST_REMEMBERED:
            self._lines[used.tobytes()] = line
        return line
