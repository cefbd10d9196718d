"""From probabilities to facies: their calibration, the rule of decision, and the thinnest bed."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases, stretch_numbers
from lithoscope.engine.wells.scheme import Scheme


def apply_temperature(probabilities: Floats, temperature: float) -> Floats:
    """p ** (1 / temperature), summing to 1."""
    powered = (probabilities / probabilities.max(axis=1, keepdims=True)) ** (1 / temperature)
    return powered / powered.sum(axis=1, keepdims=True)


def best_temperature(probabilities: Floats, labels: Ints) -> float:
    """The temperature at which mean confidence equals the share correct, on samples that were held out."""
    from scipy.optimize import minimize_scalar  # classifying does without it

    # Laplace's rule keeps a few perfect held-out samples from passing for certainty.
    correct = ((probabilities.argmax(axis=1) == labels).sum() + 1) / (len(labels) + 2)

    def gap(log_temperature: float) -> float:
        confidence = apply_temperature(probabilities, float(np.exp(log_temperature))).max(axis=1)
        return abs(float(confidence.mean()) - correct)

    return float(np.exp(minimize_scalar(gap, bounds=(-4, 4), method="bounded", options={"xatol": 0.01}).x))


NEIGHBOUR_COST = 0.5
"""The cost of predicting a neighbour of the right facies, where any other mistake costs 1."""


def decision_costs(recipe: Recipe, scheme: Scheme) -> Floats | None:
    """The cost of each call, actual by predicted; None if the likeliest facies is to be chosen."""
    if recipe.costs:
        return recipe.costs.in_order_of(scheme)
    if recipe.decision == "likeliest":
        return None
    if not any(facies.neighbours for facies in scheme.facies):
        raise LithoscopeError(
            f"No facies of the scheme {scheme.name} has a neighbour, so neighbours cannot decide. "
            "List each facies' neighbours in the scheme, or decide by the likeliest facies."
        )
    costs = np.where(scheme.close, NEIGHBOUR_COST, 1.0)
    np.fill_diagonal(costs, 0.0)
    return costs


def choose_facies(probabilities: Floats, depth: Floats, costs: Floats | None, thinnest: float = 0.0) -> Ints:
    """A class for each sample, in beds of at least `thinnest` metres; -1 where probabilities are NaN."""
    merit = probabilities if costs is None else _merit_by_cost(probabilities, costs)
    if thinnest:
        return thick_beds(merit, depth, thinnest)
    return np.where(np.isnan(probabilities[:, 0]), -1, merit.argmax(axis=1))


def _merit_by_cost(probabilities: Floats, costs: Floats) -> Floats:
    """exp(-expected cost), so that the beds of greatest merit are those of least cost."""
    scaled = ((costs - costs.min()) / max(np.ptp(costs), 1e-12)).astype(np.float32)
    merit = np.exp(-(probabilities @ scaled), dtype=float)
    # A facies that the model never learnt is no compromise between those that it did.
    merit[probabilities == 0] = 0.0
    return merit


def thick_beds(probabilities: Floats, depth: Floats, thinnest: float) -> Ints:
    """The most probable classes such that no bed is thinner than `thinnest`; -1 where probabilities are NaN.

    No bed reaches across a gap. A stretch of log that is itself too thin becomes one bed.
    """
    classified, bases = ~np.isnan(probabilities[:, 0]), sample_bases(depth)
    choice = np.full(len(depth), -1)
    for start, stop in zip(*equal_runs(np.where(classified, stretch_numbers(depth), -1)), strict=True):
        if classified[start]:
            part = slice(start, stop)
            latest = np.searchsorted(depth[part], bases[part] - thinnest + TOLERANCE, side="right") - 1
            choice[part] = _best_beds(probabilities[part], np.minimum(latest, np.arange(stop - start)))
    return choice


def _best_beds(probabilities: Floats, latest: Ints) -> Ints:
    """Dynamic programming over bed tops. A bed that ends with sample i starts at `latest[i]` or above."""
    count, classes = probabilities.shape
    total = np.vstack([np.zeros(classes), np.cumsum(np.log(probabilities + 1e-9), axis=0, dtype=float)])
    # opening[i, c]: the best score above i, less c's running total there; `best` is its running maximum.
    opening = np.full((count + 1, classes), -np.inf)
    opening[0] = 0.0
    best = opening.copy()
    for end in range(1, count + 1):
        if end % 4096 == 0:
            checkpoint()
        if latest[end - 1] >= 0:
            opening[end] = (best[latest[end - 1]] + total[end]).max() - total[end]
        best[end] = np.maximum(best[end - 1], opening[end])
    reached = np.maximum.accumulate(np.where(opening >= best, np.arange(count + 1)[:, None], 0), axis=0)
    choice, end = np.empty(count, int), count
    while end:
        limit = max(latest[end - 1], 0)
        facies = (best[limit] + total[end]).argmax()
        top = reached[limit, facies]
        choice[top:end] = facies
        end = top
    return choice
