"""Training a model, and scoring it on samples that played no part in it."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.evaluation.metrics import Comparison, ratio, six_metrics
from lithoscope.engine.evaluation.pe_scoring import ALL, make_variants
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.evaluation.scoresheet import Scoresheet
from lithoscope.engine.learning.examples import Example, gather_examples
from lithoscope.engine.learning.expectation import CoreScore
from lithoscope.engine.learning.fitting import features_of, fit_predictor
from lithoscope.engine.learning.folds import Fold, borehole_numbers, outer_folds
from lithoscope.engine.learning.holding_out import (
    check_split,
    find_untested_wells,
    name_shifted_wells,
    note_folds,
)
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import note_odd_tops
from lithoscope.engine.logs.depth_matching import off_depth_notes
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def train(wells: Collection[Well], recipe: Recipe | None = None, scheme: Scheme | str | None = None) -> Model:
    """A model from all the wells that have core. The scheme may be named; without one, the labels make it."""
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather_examples(wells, recipe, scheme)
    for note in notes + note_odd_tops([example.well for example in examples], preparation.zones):
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return _fit_model(examples, recipe, preparation, scheme, features_of(examples, recipe))


def evaluate(
    wells: Collection[Well],
    recipe: Recipe | None = None,
    scheme: Scheme | str | None = None,
    split: str = "wells",
    train_only: Collection[str] = (),
    scores_only: bool = False,
) -> Run:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never tested on.

    With `scores_only` the same scores come sooner, but the run's model is not fit for other wells.
    """
    check_split(split)
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather_examples(wells, recipe, scheme)
    trained = [example.well for example in examples]
    untested = _find_unscorable_wells(examples) | find_untested_wells(trained, preparation, train_only)
    notes += note_odd_tops(trained, preparation.zones)
    notes += note_folds(examples, untested)
    split, folds = outer_folds(examples, split, recipe.seed, untested)
    features = features_of(examples, recipe)
    tests, trains = Scoresheet(examples, features), Scoresheet(examples, features)

    def fit_and_score(held: Fold | None) -> Model:
        if held is None:
            model = _fit_model(
                examples, recipe, preparation, scheme, features, examples if scores_only else None
            )
            if split != "random":
                trains.add(model, [example.labels >= 0 for example in examples])
            return model
        kept = [example.keep_labels(~rows) for example, rows in zip(examples, held, strict=True)]
        tested = [rows & (e.well.key not in untested) for e, rows in zip(examples, held, strict=True)]
        to_score = [e for e, rows in zip(examples, tested, strict=True) if rows.any() or split == "random"]
        model = _fit_model(kept, recipe, preparation, scheme, features, to_score)
        tests.add(model, tested)
        tests.shuffle_inputs(model, tested)
        if split == "random":
            trains.add(model, [~rows for rows in held])
        return model

    whole = [] if scores_only and split == "random" else [None]
    model, *_ = in_threads(fit_and_score, [*whole, *folds], f"Training {recipe.title}")
    scores = {"train": trains.comparisons(), "test": tests.comparisons()}
    if test := scores["test"].get(ALL):
        if split == "wells":
            model = _record_held_out_wells(model, examples, test, tests.estimates)
        notes += _note_scores(model, test) + _note_core_off_depth(examples, test)
    return Run(
        model,
        split,
        scores,
        well_keys=tuple(well.key for well in trained),
        held_out=tests.facies_logs(model),
        importance=tests.importance(),
        notes=tuple(notes),
        fitted_shifts=name_shifted_wells(trained, untested),
    )


def _fit_model(
    examples: Sequence[Example],
    recipe: Recipe,
    preparation: Preparation,
    scheme: Scheme,
    features: Sequence[Floats],
    only_for: Sequence[Example] | None = None,
) -> Model:
    """With `only_for`, a model that need only score those wells."""
    logs = None if only_for is None else [v.logs for e in only_for for v in make_variants(e.logs).values()]
    predictor = fit_predictor(examples, recipe, scheme, logs, features)
    if only_for is None and not predictor.fits:
        raise LithoscopeError("Too few labelled samples have the same inputs. Train with fewer inputs.")
    model = Model.assemble(examples, recipe, preparation, scheme, predictor, for_new_wells=only_for is None)
    # Until whole wells have been held out, those that calibrated the model give the range.
    errors = [correct - confidence for confidence, correct in predictor.held_out]
    return _with_errors(model, errors) if len(set(borehole_numbers(examples))) > 1 else model


def _record_held_out_wells(
    model: Model, examples: Sequence[Example], test: Comparison, estimates: Mapping[int, float]
) -> Model:
    scores, errors = list[CoreScore | None](), []
    for number, example in enumerate(examples):
        own = test.where(test.well == number)
        if own.pivot.any():
            scores.append(CoreScore(own.pivot, own.thickest_miss(example.logs.depth)))
            errors.append(float(np.trace(own.pivot) / own.pivot.sum()) - estimates[number])
        else:
            scores.append(None)
    return replace(_with_errors(model, errors), held_out_scores=tuple(scores))


def _with_errors(model: Model, errors: Sequence[float]) -> Model:
    return replace(model, expectation=model.expectation and replace(model.expectation, errors=tuple(errors)))


def _note_core_off_depth(examples: Sequence[Example], test: Comparison) -> list[str]:
    """The search is slow, so only the wells that score poorly are searched."""
    is_right = test.actual == test.predicted
    correct = ratio(np.bincount(test.well, is_right), np.bincount(test.well))
    poor = np.flatnonzero(correct <= max(is_right.mean(), 0.5)).tolist()
    return [note for number in poor for note in _note_one_core(examples[number].well)]


@lru_cache(maxsize=64)
def _note_one_core(well: Well) -> list[str]:
    return off_depth_notes([well])


def _note_scores(model: Model, test: Comparison) -> list[str]:
    notes = []
    if test.unclassified:
        notes.append(
            f"{test.unclassified} held-out samples could not be classified, and are not in the scores. "
            "They have too few logs, or lie far from the depths of all the other core."
        )
    correct, baseline = six_metrics(test.pivot, model.scheme).correct, test.share_of(model.commonest)
    if correct <= baseline:
        notes.append(
            f"{model.name} gets {correct:.2f} correct, and always guessing "
            f"{model.scheme.facies[model.commonest].name} would get {baseline:.2f}."
        )
    return notes


def _find_unscorable_wells(examples: Sequence[Example]) -> dict[str, str]:
    """The wells whose labels could not judge a model: the reason, by well key."""
    reasons = {}
    for example in examples:
        cored_facies = np.unique(example.labels[(example.labels >= 0) & ~example.painted])
        if len(cored_facies) == 0:
            reasons[example.well.key] = "its labels are painted"
        elif len(cored_facies) == 1:
            reasons[example.well.key] = "its core is all one facies"
    return reasons
