"""From probabilities to a facies: the likeliest one, or the one whose mistakes would cost least."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.beds import thick_beds
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.wells.scheme import Scheme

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
