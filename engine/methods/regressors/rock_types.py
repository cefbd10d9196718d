"""Simple regressions for many small types of rock, each refitted on the wells most like the new one.

It follows the winners of the SPWLA's 2020 and 2021 contests, who matched each new well to the training wells
and zones most like it, and then fitted simple models.
"""

from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, blocks, rows_by_pattern
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.fitted import Estimate
from lithoscope.engine.methods.regressors.moments import solve_lines, sum_products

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
    """`context_features` are a sample's logs and those of the rock around it, scaled and without gaps."""

    emphasis: Floats
    """How much each context feature counts towards likeness."""
    centres: Floats
    sums: Floats
    """By training well and type, as `sum_products` gives them."""
    mean_features: Floats
    """By training well and type: the mean context features."""

    @classmethod
    def learn(cls, logs: Floats, context_features: Floats, y: Floats, wells: Ints, seed: int) -> Self:
        count = int(np.clip(len(y) // _SAMPLES_A_TYPE, 1, _MOST_TYPES))
        every_log = np.ones(logs.shape[1], bool)

        # A first, coarse fit shows which logs matter and which samples are wild.
        coarse_centres = find_centres(context_features, count // 4 + 1, seed, iterations=2)
        coarse = _memberships(context_features, coarse_centres)
        lines = solve_lines(sum_products(logs, y, coarse), every_log, _DAMPING, _PRIOR_SAMPLES)
        errors = np.abs(y - (coarse * lines.values(logs)).sum(axis=1)) + 1e-9
        trust = np.minimum(1, _OUTLIER * np.median(errors) / errors).astype(np.float32)
        slopes = np.sqrt(coarse.mean(axis=0) @ lines.coefficients[:, :-1] ** 2)
        emphasis = np.resize(np.sqrt(slopes / (slopes.max() + 1e-9) + 0.05), context_features.shape[1])
        emphasis = (emphasis / np.sqrt(np.mean(emphasis**2))).astype(np.float32)

        context_features = context_features * emphasis
        centres = find_centres(context_features, count, seed, iterations=3)
        weights = _memberships(context_features, centres) * trust[:, None]
        pools = _pool_like_wells(context_features, wells, seed)
        members = [np.flatnonzero(pools == pool) for pool in np.unique(pools)]
        sums = [sum_products(logs[rows], y[rows], weights[rows]) for rows in members]
        means = [_mean_features(context_features[rows], weights[rows], centres) for rows in members]
        return cls(emphasis, centres, np.array(sums), np.array(means))

    def match(self, context_features: Floats) -> Floats:
        """Each type's sums, with every training well counted by its likeness to these samples' well."""
        context_features = context_features[:: len(context_features) // _MOST_MATCHED + 1] * self.emphasis
        own = _mean_features(context_features, _memberships(context_features, self.centres), self.centres)
        distances = np.abs(self.mean_features - own).mean(axis=2) + 1e-3
        counts = self.sums[..., -2, -2]
        usual = (counts * distances).sum(axis=0) / (counts.sum(axis=0) + 1e-9) + 1e-9
        likeness = np.exp(-_MATCHING * (distances / usual - 1).clip(-1, 10)) + _LEAST_LIKENESS
        likeness *= (counts.sum(axis=0) + 1e-9) / ((counts * likeness).sum(axis=0) + 1e-9)
        return np.einsum("wt,wtij->tij", likeness, self.sums)

    def estimate(self, logs: Floats, context_features: Floats, sums: Floats) -> Estimate:
        """`logs` are NaN where missing, and the regressions there do without them."""
        values, variance = np.empty(len(logs)), np.empty(len(logs))
        for present, rows in rows_by_pattern(~np.isnan(logs)):
            lines = solve_lines(sums, present, _DAMPING, _PRIOR_SAMPLES)
            table = np.column_stack([lines.coefficients, lines.variance]).astype(np.float32)
            for block in blocks(len(rows)):
                part = rows[block]
                mixed = _memberships(context_features[part] * self.emphasis, self.centres) @ table
                values[part] = (mixed[:, :-2] * np.nan_to_num(logs[part])).sum(axis=1) + mixed[:, -2]
                variance[part] = mixed[:, -1]
        return Estimate(values, np.sqrt(variance))


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """(points, centres)"""
    distances = points @ (-2 * centres.T)
    distances += (centres**2).sum(axis=1)
    distances += (points**2).sum(axis=1, keepdims=True)
    return np.maximum(distances, 0, out=distances)


def find_centres(points: Floats, count: int, seed: int, iterations: int) -> Floats:
    """At most `count` centres."""
    from sklearn.cluster import KMeans  # predicting does without it

    checkpoint()
    distinct = np.unique(points[:: len(points) // (20 * count) + 1], axis=0)
    starts = np.random.default_rng(seed).permutation(distinct)[:count]
    return KMeans(len(starts), init=starts, max_iter=iterations).fit(points).cluster_centers_


def _memberships(context_features: Floats, centres: Floats) -> Floats:
    """(samples, types). Each row sums to 1."""
    scores = squared_distances(context_features, centres)
    nearest = scores.min(axis=1, keepdims=True)
    scores -= nearest
    scores *= -1 / (_OVERLAP * (nearest + 0.02 * context_features.shape[1]))
    weights = np.exp(np.maximum(scores, -20, out=scores), out=scores)  # subnormal numbers are slow
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _mean_features(context_features: Floats, weights: Floats, centres: Floats) -> Floats:
    """For each type. One that the samples lack gets its centre."""
    return (weights.T @ context_features + 0.01 * centres) / (weights.sum(axis=0)[:, None] + 0.01)


def _pool_like_wells(context_features: Floats, wells: Ints, seed: int) -> Ints:
    if wells.max() < _MOST_WELLS:
        return wells
    means = np.array([context_features[wells == well].mean(axis=0) for well in range(wells.max() + 1)])
    centres = find_centres(means, _MOST_WELLS, seed, iterations=5)
    return squared_distances(means, centres).argmin(axis=1)[wells]
