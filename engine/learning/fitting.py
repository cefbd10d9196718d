"""Fitting and calibrating on training wells alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.threads import fit_slots, in_threads
from lithoscope.engine.learning.calibration import best_temperature
from lithoscope.engine.learning.decisions import decision_costs
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.folds import Fold, inner_folds
from lithoscope.engine.learning.predictor import Fit, Predictor
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.variants import best_of, columns_of, input_sets, input_sets_to_fit
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.scheme import Scheme

_MOST_CALIBRATED, _RUN = 20_000, 32


def features_of(examples: Sequence[Example], recipe: Recipe) -> list[Floats]:
    """What the method sees of each well. It holds no labels, so every fold can share it."""
    estimator = recipe.estimator()
    return [estimator.features(example.logs) for example in examples]


def fit_predictor(
    examples: Sequence[Example],
    recipe: Recipe,
    scheme: Scheme | int,
    only_for: Sequence[WellLogs] | None = None,
    features: Sequence[Floats] | None = None,
) -> Predictor:
    """A calibrated predictor. `only_for` skips fits that those logs would not use, and changes no result."""
    classes = scheme if isinstance(scheme, int) else len(scheme.facies)
    costs = None if isinstance(scheme, int) else decision_costs(recipe, scheme)
    cored = [number for number, example in enumerate(examples) if (example.labels >= 0).any()]
    examples, prototype = [examples[number] for number in cored], recipe.estimator()
    features = features_of(examples, recipe) if features is None else [features[number] for number in cored]
    every = sum(int((example.labels >= 0).sum()) for example in examples) // _MOST_CALIBRATED + 1
    found, labels = list[Floats](), list[Ints]()

    def fitted(held: Fold | None) -> tuple[Predictor, list[tuple[WellLogs, Floats, Ints]]]:
        if held is None:
            return _fitted(examples, features, recipe, classes, only_for), []
        kept = [example.keep_labels(~rows) for example, rows in zip(examples, held, strict=True)]
        tested = [
            _sampled(example.keep_labels(rows), own, every)
            for example, own, rows in zip(examples, features, held, strict=True)
            if (example.labels[rows] >= 0).any()
        ]
        lighter = replace(recipe, settings={**recipe.settings, **prototype.lighter_settings()})
        return _fitted(kept, features, lighter, classes, [logs for logs, _, _ in tested]), tested

    (predictor, _), *halves = in_threads(fitted, [None, *inner_folds(examples, prototype.calibration_folds)])
    predictor = replace(predictor, costs=costs)
    for inner, tested in halves:
        for logs, own, actual in tested:
            prediction = inner.predict(logs, own)
            found.append(prediction.probabilities[prediction.choice >= 0])
            labels.append(actual[prediction.choice >= 0])
    if not sum(map(len, labels)):
        return predictor
    temperature = best_temperature(np.concatenate(found), np.concatenate(labels))
    return replace(predictor, temperature=temperature**prototype.calibration_share)


def _sampled(example: Example, features: Floats, every: int) -> tuple[WellLogs, Floats, Ints]:
    """Logs, features and labels of one in `every` runs of labelled samples. Runs keep neighbours together."""
    rows = np.flatnonzero(example.labels >= 0)
    rows = rows[np.arange(len(rows)) // _RUN % every == 0]
    return example.logs.at(rows), features[rows], example.labels[rows]


def _fitted(
    examples: Sequence[Example],
    by_well: Sequence[Floats],
    recipe: Recipe,
    classes: int,
    only_for: Sequence[WellLogs] | None,
) -> Predictor:
    prototype, names = recipe.estimator(), examples[0].logs.names
    parts = []
    for number, example in enumerate(examples):
        checkpoint()
        if len(rows := np.flatnonzero(example.labels >= 0)):
            sets = input_sets(example.logs.values[rows], names)
            parts.append((by_well[number][rows], example.labels[rows], sets, rows * 0 + number))
    if not parts:
        return Predictor((), classes)
    features, labels, has, groups = map(np.concatenate, zip(*parts, strict=True))

    takes_missing = bool(get_tags(prototype).input_tags.allow_nan)

    def fit(inputs: int, rows: Ints, columns: np.ndarray) -> Fit:
        checkpoint()
        rows = rows[_equalised(labels[rows], recipe.seed)] if recipe.equalise else rows
        estimator = recipe.estimator()
        extra = estimator.fit_arguments(examples[0].logs)
        if has_fit_parameter(estimator, "groups"):
            extra["groups"] = groups[rows]
        with fit_slots:
            checkpoint()
            estimator.fit(features[np.ix_(rows, columns)], labels[rows], **extra)
        return Fit(inputs, estimator.for_storage(), takes_missing)

    def rows_with(inputs: int) -> Ints:
        return np.flatnonzero(has & inputs == inputs)

    if len(np.unique(labels)) < 2:
        return Predictor((), classes)
    if takes_missing:
        return Predictor((fit((1 << len(names)) - 1, rows_with(0), np.arange(features.shape[1])),), classes)
    wanted = [
        inputs for inputs in input_sets_to_fit(has, names) if len(np.unique(labels[rows_with(inputs)])) > 1
    ]
    if only_for is not None:
        met = {int(each) for logs in only_for for each in np.unique(input_sets(logs.values, names))}
        wanted = [inputs for inputs in wanted if inputs in {best_of(wanted, each) for each in met}]
    fits = in_threads(lambda inputs: fit(inputs, rows_with(inputs), columns_of(inputs, len(names))), wanted)
    return Predictor(tuple(fits), classes)


def _equalised(labels: Ints, seed: int) -> Ints:
    """As many rows in all, with the same number of each class."""
    random, present = np.random.default_rng(seed), np.unique(labels)
    each = len(labels) // len(present)
    return np.concatenate([np.resize(random.permutation(np.flatnonzero(labels == c)), each) for c in present])
