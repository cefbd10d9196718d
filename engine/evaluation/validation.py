"""Training a model, and scoring it on samples that played no part in it."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.evaluation.metrics import Comparison, ratio, six_metrics
from lithoscope.engine.evaluation.pe_scoring import ALL, make_variants
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.evaluation.scoresheet import Scoresheet
from lithoscope.engine.learning.examples import Example, gather_examples
from lithoscope.engine.learning.expectation import CoreScore
from lithoscope.engine.learning.fitting import features_of, fit_predictor
from lithoscope.engine.learning.folds import Fold, borehole_numbers, outer_folds
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.stratigraphy import note_odd_tops
from lithoscope.engine.logs.depth_matching import fitted_shift_note, off_depth_notes
from lithoscope.engine.wells.matching import well_key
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
    if split not in ("wells", "random", "none"):
        raise LithoscopeError(f"There is no split called {split}. Choose wells, random or none.")
    recipe = recipe or Recipe()
    examples, preparation, scheme, notes = gather_examples(wells, recipe, scheme)
    fixed = _never_held_out(examples, preparation, train_only)
    notes += note_odd_tops([example.well for example in examples], preparation.zones)
    notes += _note_folds(examples, fixed)
    split, folds = outer_folds(examples, split, recipe.seed, fixed)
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
        tested = [rows & (e.well.key not in fixed) for e, rows in zip(examples, held, strict=True)]
        met = [e for e, rows in zip(examples, tested, strict=True) if rows.any() or split == "random"]
        model = _fit_model(kept, recipe, preparation, scheme, features, met)
        tests.add(model, tested)
        tests.probe(model, tested)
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
    keys = tuple(example.well.key for example in examples)
    shifted = [e.well.name for e in examples if e.well.key not in fixed and fitted_shift_note(e.well)]
    run = Run(model, split, scores, keys, tests.facies_logs(model), tests.importance(), tuple(notes))
    return replace(run, fitted_shifts=tuple(shifted))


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


def _note_folds(examples: Sequence[Example], fixed: Mapping[str, str]) -> list[str]:
    notes, boreholes = [], defaultdict(list)
    for example in examples:
        boreholes[example.borehole].append(example.well.name)
        if example.well.key in fixed:
            notes.append(f"{example.well.name} trains but is never tested on: {fixed[example.well.key]}.")
    for names in boreholes.values():
        if len(names) > 1:
            notes.append(f"{list_first_few(names)} share a name, a UWI or samples, so are held out together.")
    return notes


def _note_scores(model: Model, test: Comparison) -> list[str]:
    notes = []
    if test.unclassified:
        notes.append(
            f"{test.unclassified} held-out samples could not be classified, and are not in the scores."
        )
    correct, baseline = six_metrics(test.pivot, model.scheme).correct, test.share_of(model.commonest)
    if correct <= baseline:
        notes.append(
            f"{model.name} gets {correct:.2f} correct, and always guessing "
            f"{model.scheme.facies[model.commonest].name} would get {baseline:.2f}."
        )
    return notes


def _never_held_out(
    examples: Sequence[Example], preparation: Preparation, named: Collection[str]
) -> dict[str, str]:
    """The reason, by well key."""
    names = {well_key(example.well.name) for example in examples}
    if unmatched := [name for name in named if well_key(name) not in names]:
        raise LithoscopeError(f"{unmatched[0]} is not among the training wells.")
    references = {well_key(normalisation.reference) for normalisation in preparation.normalisations}
    reasons = {}
    for well, _, labels, painted, _ in examples:
        facies = len(np.unique(labels[(labels >= 0) & ~painted]))
        for reason, applies in {
            "its core is all one facies": facies == 1,
            "its labels are painted": facies == 0,
            "it has no tops": preparation.lacks_tops(well),
            "it is the reference for normalisation": well_key(well.name) in references and len(examples) > 1,
            "as asked": well_key(well.name) in map(well_key, named),
        }.items():
            if applies:
                reasons[well.key] = reason
    return reasons
