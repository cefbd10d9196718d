"""Training and validating, whether the recipe's target is facies or a curve."""

from collections.abc import Collection

from lithoscope.engine.evaluation import validation
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.learning.curves.validation import evaluate_curve, train_curve
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def train(
    wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | None = None
) -> Model | CurveModel:
    """A model of facies from the wells that have core or, if the recipe has a target, of that curve.

    With no scheme, one is made from the labels.
    """
    if recipe and recipe.target:
        return train_curve(wells, recipe)
    return validation.train(wells, recipe, scheme)


def evaluate(
    wells: Collection[Well],
    recipe: Recipe | None = None,
    scheme: Scheme | None = None,
    split: str = "wells",
    train_only: Collection[str] = (),
    scores_only: bool = False,
) -> Run | CurveRun:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never held out.

    With `scores_only` the same scores come sooner, but a facies run's model is not fit for other wells.
    """
    if recipe and recipe.target:
        return evaluate_curve(wells, recipe, split, train_only)
    return validation.evaluate(wells, recipe, scheme, split, train_only, scores_only)
