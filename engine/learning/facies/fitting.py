"""Fitting, adapting and calibrating on training wells alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.threads import fit_slots, in_threads
from lithoscope.engine.learning.examples import Example, Training
from lithoscope.engine.learning.facies.decisions import apply_temperature, best_temperature, decision_costs
from lithoscope.engine.learning.facies.labels import FaciesLabels
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.net_range import HeldOutWell, NetTrials
from lithoscope.engine.learning.facies.predictor import (
    Fit,
    Predictor,
    choose_fits,
    input_sets,
    input_sets_to_fit,
    rows_with,
)
from lithoscope.engine.learning.folds import Fold, inner_folds
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.methods.fitted import CoredWell, Trial, WellLogs
from lithoscope.engine.wells.scheme import Scheme

_MOST_HELD_OUT_WELLS = 60
_MOST_HELD_OUT_SAMPLES = 20_000
_RUN = 128  # held-out samples are scored in runs of this many, which keep their neighbours
_FEWEST_BOREHOLES_TO_ADAPT = 3


class _LabelledWell(NamedTuple):
    logs: WellLogs
    features: Floats
    labels: Ints
    borehole: int

    def keep_labels(self, rows: Mask) -> "_LabelledWell":
        return self._replace(labels=np.where(rows, self.labels, -1))


class _InnerFold(NamedTuple):
    predictor: Predictor
    held_out: list[_LabelledWell]


def fit_facies_model(training: Training, only_for: Sequence[WellLogs] | None = None) -> Model:
    assert isinstance(training.subject, FaciesLabels)
    examples, scheme = training.examples, replace(training.subject.scheme, found_by="")
    predictor = fit_predictor(examples, training.recipe, scheme, only_for, training.features)
    if only_for is None and not predictor.fits:
        raise LithoscopeError("Too few labelled samples have the same inputs. Train with fewer inputs.")
    model = Model.assemble(training, scheme, predictor, for_new_wells=only_for is None)
    if len({example.borehole for example in examples}) == 1:
        return model
    # Until whole wells have been held out, those that calibrated the model give the range.
    return model.with_errors([correct - confidence for confidence, correct in predictor.held_out])


def fit_predictor(
    examples: Sequence[Example],
    recipe: Recipe,
    scheme: Scheme,
    only_for: Sequence[WellLogs] | None = None,
    features: Sequence[Floats] = (),
) -> Predictor:
    """A calibrated predictor. `only_for` skips fits that those logs would not use, and changes no result."""
    classes, costs, prototype = len(scheme.facies), decision_costs(recipe, scheme), recipe.estimator()
    features = features or [prototype.features(example.logs) for example in examples]
    wells = [
        _LabelledWell(example.logs, own, example.labels, example.borehole)
        for example, own in zip(examples, features, strict=True)
    ]
    lighter = replace(recipe, settings={**recipe.settings, **prototype.lighter_settings()})
    tested = np.linspace(0, len(wells) - 1, min(len(wells), _MOST_HELD_OUT_WELLS)).round().astype(int)

    def fit_fold(held: Fold | None) -> _InnerFold:
        if held is None:
            return _InnerFold(_fit_input_sets(wells, recipe, classes, only_for), [])
        kept = [well.keep_labels(~rows) for well, rows in zip(wells, held, strict=True)]
        held_out = [wells[number].keep_labels(held[number]) for number in tested]
        held_out = [well for well in held_out if (well.labels >= 0).any()]
        to_score = [well.logs.at(np.flatnonzero(well.labels >= 0)) for well in held_out]
        return _InnerFold(_fit_input_sets(kept, lighter, classes, to_score), held_out)

    (predictor, _), *folds = in_threads(fit_fold, [None, *inner_folds(examples, prototype.calibration_folds)])
    folds = [fold for fold in folds if fold.predictor.fits]
    adapt = prototype.adaptation(_trials_of(_thin_labels(folds)), classes)
    folds = [_InnerFold(inner.map_estimators(adapt), held_out) for inner, held_out in folds]
    predictor = replace(predictor.map_estimators(adapt), costs=costs)
    if not (scored := _predict_held_out(_thin_labels(folds))):
        return predictor
    temperature, by_well = _calibrate(scored)
    predictor = replace(predictor, temperature=temperature**prototype.calibration_share, held_out=by_well)
    if only_for is not None:
        return predictor
    folds = [_InnerFold(replace(inner, temperature=temperature), held_out) for inner, held_out in folds]
    return replace(predictor, net_trials=NetTrials.learn(_predict_held_out(folds), costs))


def _trials_of(folds: Sequence[_InnerFold]) -> list[Trial]:
    """There are none if the boreholes are too few to adapt by."""
    if len({well.borehole for fold in folds for well in fold.held_out}) < _FEWEST_BOREHOLES_TO_ADAPT:
        return []
    return [
        Trial(inner.fits[0].estimator, well.logs, well.features, well.labels)
        for inner, held_out in folds
        for well in held_out
    ]


def _predict_held_out(folds: Sequence[_InnerFold]) -> list[HeldOutWell]:
    """The held-out wells that could be classified, with the labels of the samples that were."""
    found = []
    for inner, held_out in folds:
        for well in held_out:
            probabilities, choice, _ = inner.predict(well.logs, well.features, well.labels >= 0)
            if (choice >= 0).any():
                found.append(HeldOutWell(well.logs, probabilities, np.where(choice >= 0, well.labels, -1)))
    return found


def _calibrate(wells: Sequence[HeldOutWell]) -> tuple[float, tuple[tuple[float, float], ...]]:
    """The best temperature; and at that temperature, each well's mean confidence and share correct."""
    found = [well.probabilities[well.labels >= 0] for well in wells]
    labels = [well.labels[well.labels >= 0] for well in wells]
    temperature = best_temperature(np.concatenate(found), np.concatenate(labels))
    by_well = []
    for probabilities, actual in zip(found, labels, strict=True):
        confidence = apply_temperature(probabilities, temperature).max(axis=1).mean()
        by_well.append((float(confidence), float((probabilities.argmax(axis=1) == actual).mean())))
    return temperature, tuple(by_well)


def _thin_labels(folds: Sequence[_InnerFold]) -> list[_InnerFold]:
    """The folds with as many of their held-out labels as are worth scoring, evenly spread."""
    count = sum(int((well.labels >= 0).sum()) for fold in folds for well in fold.held_out)
    every = count // _MOST_HELD_OUT_SAMPLES + 1

    def thin(turn: int, well: _LabelledWell) -> _LabelledWell:
        runs = (np.cumsum(well.labels >= 0) - 1) // _RUN
        return well.keep_labels(runs % every == turn % min(every, runs[-1] + 1))

    return [_InnerFold(inner, [thin(*each) for each in enumerate(wells)]) for inner, wells in folds]


def _fit_input_sets(
    wells: Sequence[_LabelledWell], recipe: Recipe, classes: int, only_for: Sequence[WellLogs] | None
) -> Predictor:
    """One fit if the method takes missing values, and otherwise one for each set of inputs."""
    wells = [well for well in wells if (well.labels >= 0).any()]
    if not wells:
        return Predictor((), classes)
    names = wells[0].logs.names
    features, labels, has, boreholes = _labelled_samples(wells)
    if len(np.unique(labels)) < 2:
        return Predictor((), classes)
    takes_missing = recipe.estimator().takes_missing

    def fit(inputs: Mask) -> Fit:
        checkpoint()
        rows = np.arange(len(labels)) if takes_missing else rows_with(has, inputs)
        if recipe.equalise:
            rows = rows[_equalise(labels[rows], recipe.seed)]
        estimator = recipe.estimator()
        extra = estimator.fit_arguments(wells[0].logs)
        if has_fit_parameter(estimator, "groups"):
            extra["groups"] = boreholes[rows]
        with fit_slots:
            checkpoint()
            estimator.fit(
                features[rows] if takes_missing else features[np.ix_(rows, inputs)], labels[rows], **extra
            )
        cored = [CoredWell(well.logs, well.labels) for well in wells]
        return Fit(inputs, estimator.for_storage(cored, classes), takes_missing)

    if takes_missing:
        return Predictor((fit(np.ones(len(names), bool)),), classes)
    wanted = [each for each in input_sets_to_fit(has, names) if np.ptp(labels[rows_with(has, each)])]
    if only_for is not None:
        needed = set[int]()
        for logs in only_for:
            needed.update(choose_fits(wanted, input_sets(logs.values, names)).tolist())
        wanted = [inputs for number, inputs in enumerate(wanted) if number in needed]
    return Predictor(tuple(in_threads(fit, wanted)), classes)


def _labelled_samples(wells: Sequence[_LabelledWell]) -> tuple[Floats, Ints, Mask, Ints]:
    """The features, label, set of inputs and borehole of every labelled sample."""
    parts = []
    for well in wells:
        checkpoint()
        rows = np.flatnonzero(well.labels >= 0)
        has = input_sets(well.logs.values[rows], well.logs.names)
        parts.append((well.features[rows], well.labels[rows], has, np.full(len(rows), well.borehole)))
    features, labels, has, boreholes = map(np.concatenate, zip(*parts, strict=True))
    return features, labels, has, boreholes


def _equalise(labels: Ints, seed: int) -> Ints:
    """As many rows in all, with the same number of each class."""
    random, present = np.random.default_rng(seed), np.unique(labels)
    each = len(labels) // len(present)
    return np.concatenate([np.resize(random.permutation(np.flatnonzero(labels == c)), each) for c in present])
