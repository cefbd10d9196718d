"""Training a curve model, and scoring it on samples that played no part in it."""

import warnings
from collections.abc import Collection

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.learning.curves.examples import CurveExample, CurveTraining, gather_curve_examples
from lithoscope.engine.learning.curves.fitting import fit_curve_model
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.curves.run import CurveRun, HeldOutSamples
from lithoscope.engine.learning.folds import Fold, outer_folds
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.well import Well

_ONE_WELL = (
    "Only one well has {}, so the range was set on its own depth blocks and may be too narrow in other wells."
)


def train_curve(wells: Collection[Well], recipe: Recipe) -> CurveModel:
    """A model from all the wells that have the recipe's target."""
    training = gather_curve_examples(wells, recipe)
    for note in _notes_on(training):
        warnings.warn(note, LithoscopeWarning, stacklevel=2)
    return fit_curve_model(training, training.examples)


def evaluate_curve(
    wells: Collection[Well], recipe: Recipe, split: str = "wells", train_only: Collection[str] = ()
) -> CurveRun:
    """Validate the recipe, then train it on everything. Wells named in `train_only` are never held out."""
    if split not in ("wells", "random", "none"):
        raise LithoscopeError(f"There is no split called {split}. Choose wells, random or none.")
    training = gather_curve_examples(wells, recipe)
    examples, fixed = training.examples, _never_held_out(training, train_only)
    split, folds = outer_folds([example.for_folds() for example in examples], split, recipe.seed, fixed)

    def score_fold(held: Fold | None) -> tuple[CurveModel | None, list[tuple[np.ndarray, ...]]]:
        if held is None:
            return fit_curve_model(training, examples), []
        pairs = list(zip(examples, held, strict=True))
        kept = [example.keep(~rows) for example, rows in pairs]
        tested = {number: example.keep(rows) for number, (example, rows) in enumerate(pairs)}
        tested = {
            number: example
            for number, example in tested.items()
            if len(example.rows) and example.well.key not in fixed
        }
        if not tested or not any(len(example.rows) for example in kept):
            return None, []
        model = fit_curve_model(training, kept)
        return None, [_compare(model, number, example, split) for number, example in tested.items()]

    (model, _), *scored = in_threads(score_fold, [None, *folds], f"Training {recipe.title}")
    assert model
    parts = [part for _, parts in scored for part in parts]
    held_out = HeldOutSamples(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
    notes = _notes_on(training)
    notes += [
        f"{e.well.name} trains but is never tested on: {fixed[e.well.key]}."
        for e in examples
        if e.well.key in fixed
    ]
    shifted = [e.well.name for e in examples if any(shift.fitted for shift in e.well.core.shifts)]
    if shifted and training.target.source == "plugs":
        notes.append(
            f"The depth shifts of {list_first_few(shifted)} were fitted to their own core, "
            "which flatters their scores."
        )
    keys = tuple(example.well.key for example in examples)
    return CurveRun(model, split if held_out else "none", held_out, keys, tuple(notes))


def _notes_on(training: CurveTraining) -> list[str]:
    if len({example.borehole for example in training.examples}) > 1:
        return list(training.notes)
    return [*training.notes, _ONE_WELL.format(training.target.name)]


def _compare(model: CurveModel, number: int, example: CurveExample, split: str) -> tuple[np.ndarray, ...]:
    """The fields of `HeldOutSamples` for one well."""
    if split == "wells":  # just as a new well would be predicted
        curve = model.predict_logs(example.well, example.logs)
        found = tuple(each[example.rows] for each in (curve.values, curve.low, curve.high))
    else:
        found = model.with_range(model.fit.estimate(example.features))
    scaled = (each.astype(np.float32) for each in (example.values, *map(model.target.to_model_scale, found)))
    return np.full(len(example.rows), number, np.int32), example.rows.astype(np.int32), *scaled


def _never_held_out(training: CurveTraining, named: Collection[str]) -> dict[str, str]:
    """The reason, by well key."""
    wells, preparation = [example.well for example in training.examples], training.preparation
    if unmatched := [name for name in named if well_key(name) not in {well_key(w.name) for w in wells}]:
        raise LithoscopeError(f"{unmatched[0]} is not among the training wells.")
    references = {well_key(normalisation.reference) for normalisation in preparation.normalisations}
    reasons = {}
    for well in wells:
        if well_key(well.name) in map(well_key, named):
            reasons[well.key] = "as asked"
        elif preparation.lacks_tops(well):
            reasons[well.key] = "it has no tops"
        elif well_key(well.name) in references and len(wells) > 1:
            reasons[well.key] = "it is the reference for normalisation"
    return reasons
