"""The fuzzy logic classifier of Dubois and others (2004), with their trial and error automated."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import Tags, check_random_state

from lithoscope.engine.base.arrays import Floats, Ints, Mask, softmax
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint, steps
from lithoscope.engine.methods.classifiers.blockwise import BlockwiseClassifier
from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.fitted import blocks
from lithoscope.engine.methods.numerics import membership
from lithoscope.engine.methods.numerics.sampling import cap_rows, folds

_WINDOWS = (0.01, 0.02, 0.03, membership.USUAL_WINDOW, 0.06, 0.09, 0.14, 0.2)
_WEIGHTS = (0.0, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0)
_FOLDS, _ROUNDS, _MOST_SCORED = 5, 3, 6000
_FLOOR = 0.001  # so that one wild reading does not rule out every facies
_SHARPNESS = 8.0


class _Rule(NamedTuple):
    """Each degree becomes a term, the weighted terms combine, and the largest result wins."""

    term: Callable[[Floats], Floats]
    combine: np.ufunc
    log_degree: Callable[[Floats, Floats], Floats]
    """The log of the overall degree of membership, from the combined terms and combined weights."""


_RULES = {
    "sum": _Rule(lambda m: m, np.add, lambda total, weight: np.log(total / weight + _FLOOR)),
    "product": _Rule(lambda m: np.log(m + _FLOOR), np.add, lambda total, weight: total / weight),
    "harmonic": _Rule(
        lambda m: -1 / (m + _FLOOR), np.add, lambda total, weight: -np.log(_FLOOR - total / weight)
    ),
    "minimum": _Rule(lambda m: np.log(m + _FLOOR), np.minimum, lambda total, weight: total / weight),
}


def _log_degrees(rule: _Rule, terms: Floats, known: Mask, weights: Floats) -> Floats:
    """(classes, samples) from terms (inputs, classes, samples) and known (inputs, samples)."""
    used = (weights[:, None] * known).astype(terms.dtype)
    return rule.log_degree(rule.combine.reduce(terms * used[:, None]), np.maximum(used.sum(axis=0), 1e-9))


def _parse_numbers(text: str, name: str, inputs: int, low: float, high: float) -> Floats | None:
    """The user's number for each input, or None if the setting is blank."""
    try:
        values = np.array(str(text).replace(",", " ").replace(";", " ").split(), dtype=float)
    except ValueError:
        values = np.array([np.nan])
    if not len(values):
        return None
    if len(values) not in (1, inputs) or not ((low <= values) & (values <= high)).all() or not values.any():
        raise LithoscopeError(
            f"The {name} cannot be {text}. Give one number from {low:g} to {high:g} for each of the "
            f"{inputs} inputs, or one for all of them, and not only zeros."
        )
    return np.resize(values, inputs)


class FuzzyClassifier(BlockwiseClassifier):
    """The largest sum over inputs of weight * degree of membership. A missing input counts zero."""

    title = "Fuzzy logic"
    summary = "Adds up how typical each log reading is of each facies. It copes with missing curves."
    settings = (
        Setting(
            "rule",
            "Decision rule",
            "How the inputs' degrees of membership combine. Dubois and others (2004) sum them; "
            "product, harmonic and minimum give ever more say to the log that fits a facies worst.",
            choices=tuple(_RULES),
        ),
        Setting(
            "tune",
            "Tune automatically",
            "Find the windows and weights that are left blank, by holding out parts of the training data. "
            "Otherwise blank windows are 0.04 and blank weights are 1.",
        ),
        Setting(
            "windows",
            "Smoothing windows",
            "Each input's smoothing as a share of its range, in the order of the inputs: 0.04, 0.02, ... "
            "One number serves for all. Wider windows give smoother membership functions.",
        ),
        Setting(
            "weights",
            "Input weights",
            "How much each input counts, in the order of the inputs: 1, 0.5, 2, ... Zero ignores an input.",
        ),
    )
    presets = {  # noqa: RUF012
        "Tuned": {"rule": "sum", "tune": True, "windows": "", "weights": ""},
        "Dubois 2004, untuned": {"rule": "sum", "tune": False, "windows": "", "weights": ""},
    }

    def __init__(
        self,
        rule: str = "sum",
        tune: bool = True,
        windows: str = "",
        weights: str = "",
        random_state: int = 0,
    ) -> None:
        self.rule = rule
        self.tune = tune
        self.windows = windows
        self.weights = weights
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def memberships(self, X: Any) -> Floats:
        """(samples, inputs, classes) degrees of membership before weighting; zero for a missing input."""
        X = self._check_samples(X)
        return np.concatenate([membership.degrees(X[b], self.grid_, self.functions_) for b in blocks(len(X))])

    def _fit(self, X: Floats, labels: Ints, groups: np.ndarray | None) -> None:
        inputs = X.shape[1]
        windows = _parse_numbers(self.windows, "windows", inputs, 0.005, 1)
        weights = _parse_numbers(self.weights, "weights", inputs, 0, 1000)
        self.grid_ = membership.grid_of(X)
        self.windows_ = np.full(inputs, membership.USUAL_WINDOW) if windows is None else windows
        self.weights_ = np.ones(inputs) if weights is None else weights
        if self.tune and (windows is None or weights is None):
            self._search(
                X,
                labels,
                groups,
                [_WINDOWS if windows is None else (window,) for window in self.windows_],
                [_WEIGHTS if weights is None else (weight,) for weight in self.weights_],
            )
        self.functions_ = membership.membership_functions(
            X, labels, len(self.classes_), self.grid_, self.windows_
        )

    def _search(
        self,
        X: Floats,
        labels: Ints,
        groups: np.ndarray | None,
        windows: list[tuple[float, ...]],
        weights: list[tuple[float, ...]],
    ) -> None:
        """Try each input's windows and weights in turn, keeping whatever classifies held-out samples best."""
        rule, classes, random = _RULES[self.rule], len(self.classes_), check_random_state(self.random_state)
        splits = [
            (fit, held[cap_rows(len(held), -(-_MOST_SCORED * len(held) // len(X)), random)])
            for fit, held in folds(X, groups, _FOLDS, random)
        ]
        if not splits:
            return
        scored = np.concatenate([held for _, held in splits])
        known, truth = ~np.isnan(X[scored].T), (labels[scored], np.arange(len(scored)))
        kernels = {window: membership.kernel(window) for window in set().union(*windows)}
        terms = {}
        for column, (x, grid) in enumerate(zip(X.T, self.grid_, strict=True)):
            checkpoint()
            counts = [membership.histograms(x[fit], labels[fit], classes, grid) for fit, _ in splits]
            for window in windows[column]:
                found = [
                    membership.read_degrees(
                        x[held], grid, membership.smooth_histograms(count, kernels[window])
                    ).T
                    for count, (_, held) in zip(counts, splits, strict=True)
                ]
                terms[column, window] = rule.term(np.hstack(found)).astype(np.float32, order="C")
        current = np.stack([terms[each] for each in enumerate(self.windows_)])

        def correct(column: int, window: float, weight: float) -> float:
            """The share correct, with near ties shared out so that it changes smoothly."""
            checkpoint()
            current[column], self.windows_[column] = terms[column, window], window
            self.weights_[column] = weight
            if not self.weights_.any():
                return -1.0
            overall = _log_degrees(rule, current, known, self.weights_)
            odds = np.exp(np.maximum(50 * (overall - overall.max(axis=0)), -30))
            return float(np.mean(odds[truth] / odds.sum(axis=0)))

        for _, column in steps(list(product(range(_ROUNDS), range(X.shape[1])))):
            window, weight = self.windows_[column], self.weights_[column]
            weight = max((weight, *weights[column]), key=lambda each: correct(column, window, each))
            window = max((window, *windows[column]), key=lambda each: correct(column, each, weight))
            correct(column, window, weight)

    def _probabilities(self, X: Floats) -> Floats:
        rule = _RULES[self.rule]
        terms = rule.term(membership.degrees(X, self.grid_, self.functions_)).transpose(1, 2, 0)
        return softmax(_SHARPNESS * _log_degrees(rule, terms, ~np.isnan(X.T), self.weights_).T, axis=1)
