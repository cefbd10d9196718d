"""Least squares from sums of products, so that a stored fit can be solved for whichever logs a well has."""

from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, rows_by_pattern

_FILL_DAMPING = 0.02


class Scaling(NamedTuple):
    """Brings each log to a centre of 0 and a spread of 1, and knows how the logs vary together."""

    centre: Floats
    gain: Floats
    """0 for a log that never varied in training, which so has no say."""
    covariance: Floats
    softness: float
    """Beyond about so many spreads, values are drawn in, so that a spike cannot rule a fit. 0 for never."""

    @classmethod
    def learn(cls, logs: Floats, softness: float = 0.0) -> Self:
        known = (~np.isnan(logs)).sum(axis=0)
        places = np.outer([0, 0.05, 0.5, 0.95, 1], known - 1).astype(int)
        least, low, centre, high, most = np.nan_to_num(np.take_along_axis(np.sort(logs, axis=0), places, 0))
        spread = np.where(high > low, (high - low) / 3.3, (most - least) / 2)
        gain = 1 / np.where(spread > 1e-9 * np.abs(centre), spread, np.inf)
        unfinished = cls(centre, gain, np.empty(0), softness)
        terms = np.column_stack([np.nan_to_num(unfinished.scale(logs)), np.ones(len(logs))])
        return unfinished._replace(covariance=terms.T @ terms / len(terms))

    def scale(self, X: Floats) -> Floats:
        """X may hold several blocks of columns, each with one column a log."""
        repeats = X.shape[1] // len(self.centre)
        centre, gain = np.tile([self.centre, self.gain], repeats).astype(X.dtype)
        scaled = (X - centre) * gain
        # What training never measured counts as missing, whatever it reads.
        scaled[:, gain == 0] = np.nan
        return self.softness * np.arcsinh(scaled / self.softness) if self.softness else scaled

    def fill(self, scaled: Floats) -> Floats:
        """With each missing log estimated from the others, in every block of columns."""
        count = len(self.centre)
        filled = np.where(np.isnan(scaled), 0, scaled).reshape(len(scaled), -1, count)
        damped = self.covariance + _FILL_DAMPING * np.eye(count + 1)
        for present, rows in rows_by_pattern(~np.isnan(scaled[:, :count])):
            if present.all():
                continue
            known, lacking = np.flatnonzero(np.append(present, True)), np.flatnonzero(~present)
            weights = np.eye(count + 1, count)
            weights[np.ix_(known, lacking)] = np.linalg.solve(
                damped[np.ix_(known, known)], damped[np.ix_(known, lacking)]
            )
            weights = weights.astype(filled.dtype)
            part = filled[rows].reshape(-1, count) @ weights[:-1] + weights[-1]
            filled[rows] = part.reshape(len(rows), -1, count)
        return filled.reshape(scaled.shape)


def sum_products(logs: Floats, y: Floats, weights: Floats) -> Floats:
    """For each column of `weights`, the weighted sums of products of the logs, 1 and y, in that order."""
    terms = np.column_stack([logs, np.ones(len(y)), y]).astype(weights.dtype)
    products = (terms[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
    return (weights.T @ products).reshape(-1, terms.shape[1], terms.shape[1])


class Lines(NamedTuple):
    """One linear regression for each kind of rock: a facies, or a rock type."""

    coefficients: Floats
    """(kinds, logs + 1), with the intercept last and 0 for a log that is missing."""
    variance: Floats
    """Of each kind's residuals."""

    def values(self, logs: Floats) -> Floats:
        """(samples, kinds)"""
        return np.nan_to_num(logs) @ self.coefficients[:, :-1].T + self.coefficients[:, -1]


def solve_lines(sums: Floats, present: Mask, damping: float, prior_samples: float = 0.0) -> Lines:
    """Regress each kind of rock on the logs that are present.

    Each line is drawn towards the line through all the kinds: by `damping` for each of its samples, and as
    if by `prior_samples` more. With one kind it is ridge regression.
    """
    used = np.flatnonzero(np.append(present, True))
    sums = sums.astype(float)
    squares, with_target, counts = sums[:, used[:, None], used], sums[:, used, -1], sums[:, -2, -2]
    slopes_only = np.diag(np.append(np.ones(len(used) - 1), 1e-6))
    overall_penalty = (damping + 1e-10) * counts.sum() * slopes_only
    overall = np.linalg.solve(squares.sum(axis=0) + overall_penalty, with_target.sum(axis=0))
    found = np.tile(overall, (len(sums), 1))
    if len(sums) > 1:
        penalty = (damping * counts + prior_samples + 1e-6)[:, None, None] * slopes_only
        penalty[:, -1, -1] += 0.01
        found += np.linalg.solve(squares + penalty, (with_target - squares @ overall)[..., None])[..., 0]
    explained = 2 * (found * with_target).sum(axis=1) - np.einsum("gi,gij,gj->g", found, squares, found)
    residual = (sums[:, -1, -1] - explained).clip(0)
    coefficients = np.zeros((len(sums), len(present) + 1))
    coefficients[:, used] = found
    # A kind with few samples fits itself too well, so it borrows the variance of them all.
    borrowed = len(used) + 1
    return Lines(coefficients, (residual + borrowed * residual.sum() / counts.sum()) / (counts + borrowed))
