"""Training a curve model, and scoring it on samples that played no part in it."""

import warnings
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.threads import in_threads
from lithoscope.engine.learning.curves.examples import CurveExample, CurveTraining, gather_curve_examples
from lithoscope.engine.learning.curves.fitting import fit_curve_model
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.curves.run import CurveRun, HeldOutSamples
from lithoscope.engine.learning.curves.target import find_log_floor
from lithoscope.engine.learning.folds import Fold, outer_folds
from lithoscope.engine.learning.holding_out import (
    check_split,
    find_untested_wells,
    name_shifted_wells,
    note_folds,
)
from lithoscope.engine.learning.recipe import Recipe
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
    check_split(split)
    training = gather_curve_examples(wells, recipe)
    examples = training.examples
    trained, for_folds = [each.well for each in examples], [each.for_folds() for each in examples]
    untested = find_untested_wells(trained, training.preparation, train_only)
    split, folds = outer_folds(for_folds, split, recipe.seed, untested)

    def score_fold(held: Fold | None) -> tuple[CurveModel | None, list[HeldOutSamples]]:
        if held is None:
            return fit_curve_model(training, examples), []
        kept, tested = [], {}
        for number, (example, rows) in enumerate(zip(examples, held, strict=True)):
            kept.append(example.keep(~rows))
            if rows[example.rows].any() and example.well.key not in untested:
                tested[number] = example.keep(rows)
        if not tested or not any(len(example.rows) for example in kept):
            return None, []
        model = fit_curve_model(*_with_own_floor(training, kept))
        return None, [_compare(model, number, example, split) for number, example in tested.items()]

    (model, _), *scored = in_threads(score_fold, [None, *folds], f"Training {recipe.title}")
    assert model
    parts = [part for _, parts in scored for part in parts]
    held_out = HeldOutSamples.join(parts) if parts else None
    notes = _notes_on(training) + note_folds(for_folds, untested)
    shifted = name_shifted_wells(trained, untested)
    if shifted and training.target.source == "plugs":
        notes.append(
            f"The depth shifts of {list_first_few(shifted)} were fitted to their own core, "
            "which flatters their scores."
        )
    keys = tuple(well.key for well in trained)
    return CurveRun(model, split if held_out else "none", held_out, keys, tuple(notes))


def _with_own_floor(
    training: CurveTraining, kept: list[CurveExample]
) -> tuple[CurveTraining, list[CurveExample]]:
    """A logarithmic scale's floor is learnt, so a fold takes it from the samples that it keeps."""
    if not training.target.is_log:
        return training, kept
    unscaled = replace(training.target, is_log=False)
    values = np.concatenate([unscaled.measured(each.well)[each.rows] for each in kept])
    if not (values > 0).any():
        return training, kept
    target = replace(training.target, lowest=find_log_floor(values))
    rescaled = [
        each._replace(values=target.to_model_scale(target.measured(each.well)[each.rows])) for each in kept
    ]
    return training._replace(target=target), rescaled


def _notes_on(training: CurveTraining) -> list[str]:
    if len({example.borehole for example in training.examples}) > 1:
        return list(training.notes)
    return [*training.notes, _ONE_WELL.format(training.target.name)]


def _compare(model: CurveModel, number: int, example: CurveExample, split: str) -> HeldOutSamples:
    if split == "wells":  # just as a new well would be predicted
        curve = model.predict_logs(example.well, example.logs)
        found = tuple(each[example.rows] for each in (curve.values, curve.low, curve.high))
    else:
        found = model.with_range(model.fit.estimate(example.features))
    predicted, low, high = (model.target.to_model_scale(each).astype(np.float32) for each in found)
    well, row = np.full(len(example.rows), number, np.int32), example.rows.astype(np.int32)
    return HeldOutSamples(well, row, example.values.astype(np.float32), predicted, low, high)
