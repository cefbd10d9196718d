"""Fitting a curve model, and setting its range on wells that the fits never saw."""

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs
from lithoscope.engine.base.threads import fit_slots, in_threads
from lithoscope.engine.learning.curves.examples import CurveExample, CurveTraining
from lithoscope.engine.learning.curves.model import CurveModel, HeldOutFit, Span
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.folds import Fold, inner_folds
from lithoscope.engine.learning.stratigraphy import Stratigraphy
from lithoscope.engine.methods.regressors.fitted import FittedRegressor

COVERAGE = 0.8
_NORMAL_FACTOR = 1.28
_FOLDS = 3
_ALL_CALIBRATED = 1000  # samples; of more, a falling share is enough


def fit_curve_model(training: CurveTraining, examples: Sequence[CurveExample]) -> CurveModel:
    """A calibrated model from these examples alone."""
    examples = [example for example in examples if len(example.rows)]
    count = sum(len(example.rows) for example in examples)
    every = round((count / _ALL_CALIBRATED) ** 0.6) or 1

    def fit_fold(held: Fold | None) -> tuple[HeldOutFit, list[Floats]]:
        if held is None:
            return HeldOutFit(_fit(training, examples), ()), []
        pairs = list(zip(examples, held, strict=True))
        fit = _fit(training, [example.keep(~rows) for example, rows in pairs])
        tested = [example.keep(rows) for example, rows in pairs if rows[example.rows].any()]
        errors = [_relative_errors(fit, training.target, example, every) for example in tested]
        spans = [span for example, rows in pairs for span in _spans_of(example, rows)]
        return HeldOutFit(fit, tuple(spans)), errors

    folds = [fold for fold in _hold_out_every_well(examples) if 0 < _count_held(examples, fold) < count]
    (whole, _), *others = in_threads(fit_fold, [None, *folds])
    errors = [own for _, by_well in others for own in by_well]
    trained = [example.for_folds().labels >= 0 for example in examples]
    return CurveModel(
        name=training.recipe.title,
        recipe=training.recipe,
        preparation=training.preparation,
        target=training.target,
        fit=whole.fit,
        held_out_fits=tuple(fit for fit, _ in others),
        range_factor=_find_range_factor(errors, len({example.borehole for example in examples})),
        familiarity=Familiarity.learn([example.logs for example in examples], trained),
        stratigraphy=Stratigraphy.learn([example.well for example in examples], training.preparation.zones),
        wells=tuple(example.well.name for example in examples),
        digests=tuple(example.well.log_sets[0].data.digest for example in examples),
        sample_count=count,
    )


def _hold_out_every_well(examples: Sequence[CurveExample]) -> list[Fold]:
    """Folds for facies pass over a well of one value, but it too must get a fit that never saw it."""
    folds = inner_folds([example.for_folds() for example in examples], _FOLDS)
    for number, example in enumerate(examples):
        if not any(fold[number].any() for fold in folds):
            folds[example.borehole % len(folds)][number][:] = True
    return folds


def _find_range_factor(errors_by_well: Sequence[Floats], wells: int) -> float:
    """The relative error within which 80 % of held-out samples lie. A long well does not outvote the rest."""
    if not errors_by_well:
        return _NORMAL_FACTOR
    errors = np.concatenate(errors_by_well)
    weights = np.concatenate([np.full(len(own), len(own) ** -0.5) for own in errors_by_well])
    order = errors.argsort()
    reached = np.cumsum(weights[order]) / weights.sum()
    wanted = COVERAGE * (1 + 1 / len(errors))
    factor = float(errors[order[min(int(np.searchsorted(reached, wanted)), len(errors) - 1)]])
    # The folds had fewer wells to learn from than the model has, which matters most when wells are few.
    if wells == 1:
        return factor
    return factor * (0.88 if wells <= 3 else 0.92)


def _count_held(examples: Sequence[CurveExample], fold: Fold) -> int:
    return sum(int(rows[example.rows].sum()) for example, rows in zip(examples, fold, strict=True))


def _fit(training: CurveTraining, examples: Sequence[CurveExample]) -> FittedRegressor:
    target = training.target
    limits = target.to_model_scale(np.array([target.lowest, target.highest]))
    with fit_slots:
        regressor = training.recipe.regressor().fit(
            np.concatenate([example.features for example in examples]),
            np.concatenate([example.values for example in examples]).clip(*limits),
            groups=np.repeat(np.arange(len(examples)), [len(example.rows) for example in examples]),
            facies=np.concatenate([example.facies for example in examples]),
            log_count=len(training.preparation.columns),
        )
    return regressor.fit_


def _relative_errors(fit: FittedRegressor, target: Target, example: CurveExample, every: int) -> Floats:
    """The size of each error, over the spread that the fit expected."""
    values, spread = fit.estimate(example.features[::every])
    values = target.to_model_scale(target.from_model_scale(values))
    return np.abs(example.values[::every] - values) / np.maximum(spread, 1e-12)


def _spans_of(example: CurveExample, is_held: Mask) -> list[Span]:
    edges = np.concatenate([[-np.inf], example.logs.depth[1:], [np.inf]]).tolist()
    runs = zip(*equal_runs(is_held), strict=True)
    return [Span(example.well.name, edges[start], edges[stop]) for start, stop in runs if is_held[start]]
