"""Fitting a curve model, and setting its range and its expected value on wells that the fits never saw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.threads import fit_slots, in_threads
from lithoscope.engine.learning.curves.labels import CurveLabels
from lithoscope.engine.learning.curves.mean import MeanCalibration, Residuals, pool_wells
from lithoscope.engine.learning.curves.model import CurveModel, HeldOutFit, Span
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.learning.examples import Example, Training
from lithoscope.engine.learning.folds import Fold, inner_folds
from lithoscope.engine.learning.model import describe_training
from lithoscope.engine.methods.fitted import FittedRegressor, WellLogs
from lithoscope.engine.wells.cored_well import core_positions, scheme_from_core

COVERAGE = 0.8
_NORMAL_FACTOR = 1.28
_FOLDS = 3
_ALL_CALIBRATED = 1000  # samples; of more, a falling share is enough
_ALL_SUMMED = 10_000  # the same for an expected value, as a few large values carry much of a total


class _Samples(NamedTuple):
    """Those of one training well that have the target."""

    rows: Ints
    features: Floats
    values: Floats
    """On the model's scale."""
    facies: np.ndarray
    """The name of each one's core facies, or "" if it has none or the method does not use them."""

    def keep(self, is_kept: Mask) -> "_Samples":
        """Those at which a mask of the whole well is true."""
        kept = is_kept[self.rows]
        return self if kept.all() else _Samples._make(values[kept] for values in self)


def fit_curve_model(training: Training, only_for: Sequence[WellLogs] | None = None) -> CurveModel:
    assert isinstance(training.subject, CurveLabels)
    target, examples = training.subject.target, training.examples
    wells = _gather_samples(training, target)
    count = sum(len(well.rows) for well in wells)
    every = round((count / (_ALL_SUMMED if target.is_log else _ALL_CALIBRATED)) ** 0.6) or 1

    def fit_fold(held: Fold | None) -> tuple[HeldOutFit, list[Residuals]]:
        if held is None:
            return HeldOutFit(_fit(training, target, wells), ()), []
        pairs = list(zip(wells, held, strict=True))
        fit = _fit(training, target, [well.keep(~rows) for well, rows in pairs])
        tested = [well.keep(rows) for well, rows in pairs if rows[well.rows].any()]
        residuals = [_find_residuals(fit, target, well, every) for well in tested]
        spans = [span for pair in zip(examples, held, strict=True) for span in _spans_of(*pair)]
        return HeldOutFit(fit, tuple(spans)), residuals

    folds = [fold for fold in _hold_out_every_well(examples) if 0 < _count_held(wells, fold) < count]
    (whole, _), *others = in_threads(fit_fold, [None, *folds])
    held_out, mean = [own for _, by_well in others for own in by_well], None
    if target.is_log and held_out:
        mean = MeanCalibration.learn(held_out, [_find_residuals(whole.fit, target, w, every) for w in wells])
    return CurveModel(
        **describe_training(training, for_new_wells=only_for is None)[0],
        target=target,
        fit=whole.fit,
        held_out_fits=tuple(fit for fit, _ in others),
        range_factor=_find_range_factor(held_out, len({example.borehole for example in examples})),
        mean=mean,
        sample_count=count,
    )


def _gather_samples(training: Training, target: Target) -> list[_Samples]:
    scheme = scheme_from_core(training.wells) if training.recipe.regressor().uses_facies else None
    names = np.array([*(facies.name for facies in (scheme.facies if scheme else ())), ""])
    wells = []
    for example, features in zip(training.examples, training.features, strict=True):
        rows = np.flatnonzero(example.labelled)
        facies = names[core_positions(example.well, scheme)[rows]] if scheme else np.full(len(rows), "")
        wells.append(_Samples(rows, features[rows], target.to_model_scale(example.labels[rows]), facies))
    return wells


def _hold_out_every_well(examples: Sequence[Example]) -> list[Fold]:
    """Inner folds pass over a well of one value, but it too must get a fit that never saw it."""
    folds = inner_folds(examples, _FOLDS)
    for number, example in enumerate(examples):
        if not any(fold[number].any() for fold in folds):
            folds[example.borehole % len(folds)][number][:] = True
    return folds


def _find_range_factor(held_out: Sequence[Residuals], wells: int) -> float:
    """The relative error within which 80 % of held-out samples lie."""
    if not held_out:
        return _NORMAL_FACTOR
    samples, weights = pool_wells(held_out)
    errors = np.abs(samples.relative)
    order = errors.argsort()
    reached = np.cumsum(weights[order]) / weights.sum()
    wanted = COVERAGE * (1 + 1 / len(errors))
    factor = float(errors[order[min(int(np.searchsorted(reached, wanted)), len(errors) - 1)]])
    # The folds had fewer wells to learn from than the model has, which matters most when wells are few.
    if wells == 1:
        return factor
    return factor * (0.88 if wells <= 3 else 0.92)


def _count_held(wells: Sequence[_Samples], fold: Fold) -> int:
    return sum(int(rows[well.rows].sum()) for well, rows in zip(wells, fold, strict=True))


def _fit(training: Training, target: Target, wells: Sequence[_Samples]) -> FittedRegressor:
    limits = target.to_model_scale(np.array([target.lowest, target.highest]))
    with fit_slots:
        regressor = training.recipe.regressor().fit(
            np.concatenate([well.features for well in wells]),
            np.concatenate([well.values for well in wells]).clip(*limits),
            groups=np.repeat(np.arange(len(wells)), [len(well.rows) for well in wells]),
            facies=np.concatenate([well.facies for well in wells]),
            log_count=len(training.preparation.columns),
        )
    return regressor.fit_


def _find_residuals(fit: FittedRegressor, target: Target, well: _Samples, every: int) -> Residuals:
    values, spread = fit.estimate(well.features[::every])
    return Residuals(well.values[::every], target.within_limits(values), spread)


def _spans_of(example: Example, is_held: Mask) -> list[Span]:
    edges = np.concatenate([[-np.inf], example.logs.depth[1:], [np.inf]]).tolist()
    runs = zip(*equal_runs(is_held), strict=True)
    return [Span(example.well.name, edges[start], edges[stop]) for start, stop in runs if is_held[start]]
