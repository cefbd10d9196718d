"""Simple regressions for many small types of rock, each refitted on the wells most like the new one.

It follows the winners of the SPWLA's 2020 and 2021 contests, who matched each new well to the training wells
and zones most like it, and then fitted simple models.
"""

from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.methods.fitted import blocks
from lithoscope.engine.methods.regressors.clusters import find_centres, squared_distances
from lithoscope.engine.methods.regressors.fitted import Estimate
from lithoscope.engine.methods.regressors.moments import group_by_logs_present, solve_lines, sum_products

_MOST_TYPES = 96
_SAMPLES_A_TYPE = 30
_OVERLAP = 0.35  # how far a sample also belongs to types beyond its nearest
_DAMPING = 0.01
_PRIOR_SAMPLES = 0.5
_OUTLIER = 2.5  # times the median error, beyond which a sample counts for less
_MATCHING = 3.0  # how sharply the most alike wells are preferred
_LEAST_LIKENESS = 0.05
_MOST_MATCHED = 1500  # samples of a new well that are compared with the training wells
_MOST_WELLS = 24  # more are pooled with those most like them


class RockTypes(NamedTuple):
    """A `setting` is a sample's logs together with those of the rock around it, scaled and without gaps."""

    emphasis: Floats
    """How much each column of a setting counts towards likeness."""
    centres: Floats
    sums: Floats
    """By training well and type, as `sum_products` gives them."""
    settings: Floats
    """By training well and type: the mean setting."""

    @classmethod
    def learn(cls, logs: Floats, settings: Floats, y: Floats, wells: Ints, seed: int) -> Self:
        count = int(np.clip(len(y) // _SAMPLES_A_TYPE, 1, _MOST_TYPES))
        every_log = np.ones(logs.shape[1], bool)

        # A first, coarse fit shows which logs matter and which samples are wild.
        coarse = _memberships(settings, find_centres(settings, count // 4 + 1, seed, iterations=2))
        lines = solve_lines(sum_products(logs, y, coarse), every_log, _DAMPING, _PRIOR_SAMPLES)
        errors = np.abs(y - (coarse * lines.values(logs)).sum(axis=1)) + 1e-9
        trust = np.minimum(1, _OUTLIER * np.median(errors) / errors).astype(np.float32)
        slopes = np.sqrt(coarse.mean(axis=0) @ lines.coefficients[:, :-1] ** 2)
        emphasis = np.resize(np.sqrt(slopes / (slopes.max() + 1e-9) + 0.05), settings.shape[1])
        emphasis = (emphasis / np.sqrt(np.mean(emphasis**2))).astype(np.float32)

        settings = settings * emphasis
        centres = find_centres(settings, count, seed, iterations=3)
        weights = _memberships(settings, centres) * trust[:, None]
        pools = _pool_like_wells(settings, wells, seed)
        members = [np.flatnonzero(pools == pool) for pool in np.unique(pools)]
        sums = [sum_products(logs[rows], y[rows], weights[rows]) for rows in members]
        means = [_mean_settings(settings[rows], weights[rows], centres) for rows in members]
        return cls(emphasis, centres, np.array(sums), np.array(means))

    def match(self, settings: Floats) -> Floats:
        """Each type's sums, with every training well counted by its likeness to the well of `settings`."""
        settings = settings[:: len(settings) // _MOST_MATCHED + 1] * self.emphasis
        own = _mean_settings(settings, _memberships(settings, self.centres), self.centres)
        distances = np.abs(self.settings - own).mean(axis=2) + 1e-3
        counts = self.sums[..., -2, -2]
        usual = (counts * distances).sum(axis=0) / (counts.sum(axis=0) + 1e-9) + 1e-9
        likeness = np.exp(-_MATCHING * (distances / usual - 1).clip(-1, 10)) + _LEAST_LIKENESS
        likeness *= (counts.sum(axis=0) + 1e-9) / ((counts * likeness).sum(axis=0) + 1e-9)
        return np.einsum("wt,wtij->tij", likeness, self.sums)

    def estimate(self, logs: Floats, settings: Floats, sums: Floats) -> Estimate:
        """`logs` are NaN where missing, and the regressions there do without them."""
        values, variance = np.empty(len(logs)), np.empty(len(logs))
        for present, rows in group_by_logs_present(logs):
            lines = solve_lines(sums, present, _DAMPING, _PRIOR_SAMPLES)
            table = np.column_stack([lines.coefficients, lines.variance]).astype(np.float32)
            for block in blocks(len(rows)):
                part = rows[block]
                mixed = _memberships(settings[part] * self.emphasis, self.centres) @ table
                values[part] = (mixed[:, :-2] * np.nan_to_num(logs[part])).sum(axis=1) + mixed[:, -2]
                variance[part] = mixed[:, -1]
        return Estimate(values, np.sqrt(variance))


def _memberships(settings: Floats, centres: Floats) -> Floats:
    """(samples, types). Each row sums to 1."""
    scores = squared_distances(settings, centres)
    nearest = scores.min(axis=1, keepdims=True)
    scores -= nearest
    scores *= -1 / (_OVERLAP * (nearest + 0.02 * settings.shape[1]))
    weights = np.exp(np.maximum(scores, -20, out=scores), out=scores)  # subnormal numbers are slow
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _mean_settings(settings: Floats, weights: Floats, centres: Floats) -> Floats:
    """For each type. One that the samples lack gets its centre."""
    return (weights.T @ settings + 0.01 * centres) / (weights.sum(axis=0)[:, None] + 0.01)


def _pool_like_wells(settings: Floats, wells: Ints, seed: int) -> Ints:
    if wells.max() < _MOST_WELLS:
        return wells
    means = np.array([settings[wells == well].mean(axis=0) for well in range(wells.max() + 1)])
    centres = find_centres(means, _MOST_WELLS, seed, iterations=5)
    return squared_distances(means, centres).argmin(axis=1)[wells]
