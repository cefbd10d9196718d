"""Scoring a recipe on samples that played no part in its model, whether it learns facies or a curve."""

from collections.abc import Collection
from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.evaluation.run import AnyModel, AnyRun, BaseRun
from lithoscope.engine.evaluation.scoresheet import CurveScoresheet, FaciesScoresheet, Scoresheet
from lithoscope.engine.learning.folds import (
    Fold,
    check_split,
    find_untested_wells,
    name_shifted_wells,
    note_folds,
    outer_folds,
)
from lithoscope.engine.learning.model import record_wells
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.training import fit_model, gather_examples, hold_out, with_features
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def evaluate(
    wells: Collection[Well],
    recipe: Recipe | None = None,
    scheme: Scheme | str | None = None,
    split: str = "wells",
    train_only: Collection[str] = (),
    scores_only: bool = False,
) -> AnyRun:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never held out.

    With `scores_only` the same scores come sooner, but a facies run's model is not fit for other wells.
    """
    check_split(split)
    training = with_features(gather_examples(wells, recipe or Recipe(), scheme))
    examples, recipe = training.examples, training.recipe
    sheet: Scoresheet = CurveScoresheet(training) if recipe.target else FaciesScoresheet(training)
    untested = sheet.find_unscorable_wells()
    untested |= find_untested_wells(training.wells, training.preparation, train_only)
    split, folds = outer_folds(examples, split, recipe.seed, untested)
    notes = [*training.notes, *note_folds(examples, untested)]
    only_for = sheet.list_logs_to_score(examples) if scores_only and not recipe.target else None

    def fit_whole() -> AnyModel:
        model = fit_model(training, only_for)
        if split != "random":
            sheet.add_trained(model, training, [example.labelled for example in examples])
        return model

    def fit_and_score(held: Fold | None) -> AnyModel | None:
        if held is None:
            return fit_whole()
        tested = [rows & (each.well.key not in untested) for each, rows in zip(examples, held, strict=True)]
        try:
            fold = hold_out(training, held, wells)
        except LithoscopeError as error:
            names = [each.well.name for each, rows in zip(examples, tested, strict=True) if rows.any()]
            notes.append(f"{list_first_few(names)} could not be held out, and so have no score. {error}")
            return None
        scored = [
            each for each, rows in zip(fold.examples, tested, strict=True) if rows.any() or split == "random"
        ]
        model = fit_model(fold, sheet.list_logs_to_score(scored))
        sheet.add_held_out(model, fold, tested)
        if split == "random":
            sheet.add_trained(model, fold, [~rows for rows in held])
        return model

    whole = [] if only_for and split == "random" else [None]
    models = in_threads(fit_and_score, [*whole, *folds], f"Training {recipe.title}")
    model = models[0] or fit_whole()
    if only_for is not None:
        model = replace(model, training_wells=record_wells(training))
    shifted = name_shifted_wells(training.wells, untested) if training.subject.is_on_core else ()
    keys = tuple(well.key for well in training.wells)
    return sheet.make_run(BaseRun(model, split, keys, tuple(notes), fitted_shifts=shifted))
