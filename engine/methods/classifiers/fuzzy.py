"""The fuzzy logic classifier of Dubois and others (2004), with their trial and error automated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from lithoscope.engine.base.arrays import Floats, Ints, blocks, softmax
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint, steps
from lithoscope.engine.methods.contract import Classifier, Setting
from lithoscope.engine.methods.numerics import membership
from lithoscope.engine.methods.numerics.sampling import cap_rows, folds

_WINDOWS = (0.01, 0.02, 0.03, membership.USUAL_WINDOW, 0.06, 0.09, 0.14, 0.2)
_WEIGHTS = (0.0, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0)
_FOLDS = 5
_ROUNDS = 3
_MOST_SCORED = 6000
_FLOOR = 0.001  # so that one wild reading does not rule out every facies
_SHARPNESS = 8.0
_TIE_SHARPNESS = 50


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


def _log_degrees(rule: _Rule, weighted: Floats, used: Floats) -> Floats:
    """(classes, samples) from weighted terms (inputs, classes, samples) and the weights (inputs, samples)."""
    return rule.log_degree(rule.combine.reduce(weighted), np.maximum(used.sum(axis=0), 1e-9))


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


@dataclass(eq=False, repr=False)
class FuzzyClassifier(Classifier):
    """The largest sum over inputs of weight * degree of membership. A missing input counts zero."""

    rule: str = "sum"
    tune: bool = True
    windows: str = ""
    weights: str = ""
    random_state: int = 0

    title = "Fuzzy logic"
    summary = "Adds up how typical each log reading is of each facies. It copes with missing curves."
    takes_missing = True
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

    def memberships(self, X: Any) -> Floats:
        """(samples, inputs, classes) degrees of membership before weighting; zero for a missing input."""
        X = self._check_samples(X)
        return np.concatenate([membership.degrees(X[b], self.grid_, self.functions_) for b in blocks(len(X))])

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        inputs = X.shape[1]
        windows = _parse_numbers(self.windows, "windows", inputs, 0.005, 1)
        weights = _parse_numbers(self.weights, "weights", inputs, 0, 1000)
        self.grid_ = membership.grid_of(X, labels)
        self.windows_ = np.full(inputs, membership.USUAL_WINDOW) if windows is None else windows
        self.weights_ = np.ones(inputs) if weights is None else weights
        if self.tune and (windows is None or weights is None):
            self._tune(
                X,
                labels,
                wells,
                [_WINDOWS if windows is None else (window,) for window in self.windows_],
                [_WEIGHTS if weights is None else (weight,) for weight in self.weights_],
            )
        self.functions_ = membership.membership_functions(
            X, labels, len(self.classes_), self.grid_, self.windows_
        )

    def _tune(
        self,
        X: Floats,
        labels: Ints,
        wells: np.ndarray | None,
        windows: list[tuple[float, ...]],
        weights: list[tuple[float, ...]],
    ) -> None:
        """Try each input's windows and weights in turn, keeping whatever classifies held-out samples best."""
        random, splits = check_random_state(self.random_state), []
        for fit, held in folds(X, wells, _FOLDS, random):
            most = ceil(_MOST_SCORED * len(held) / len(X))
            splits.append((fit, held[cap_rows(len(held), most, random)]))
        if not splits:
            return
        degrees = self._held_out_degrees(X, labels, splits, windows)
        scored = np.concatenate([held for _, held in splits])
        tuning = _Tuning(_RULES[self.rule], degrees, X[scored], labels[scored], self.windows_, self.weights_)
        for _, column in steps(list(product(range(_ROUNDS), range(X.shape[1])))):
            tuning.improve_input(column, windows[column], weights[column])
        self.windows_, self.weights_ = tuning.windows, tuning.weights

    def _held_out_degrees(
        self, X: Floats, labels: Ints, splits: list[tuple[Ints, Ints]], windows: list[tuple[float, ...]]
    ) -> Iterator[tuple[int, float, Floats]]:
        """Each column and window, with the (classes, samples) degrees of every split's held-out rows."""
        classes = len(self.classes_)
        for column, (values, grid) in enumerate(zip(X.T, self.grid_, strict=True)):
            checkpoint()
            counts = np.vstack(
                [membership.histograms(values[fit], labels[fit], classes, grid) for fit, _ in splits]
            )
            for window in windows[column]:
                functions = np.split(membership.smooth_histograms(counts, window), len(splits))
                by_split = [
                    membership.read_degrees(values[held], grid, own).T
                    for own, (_, held) in zip(functions, splits, strict=True)
                ]
                yield column, window, np.hstack(by_split)

    def _probabilities(self, X: Floats) -> Floats:
        rule = _RULES[self.rule]
        terms = rule.term(membership.degrees(X, self.grid_, self.functions_)).transpose(1, 2, 0)
        used = self.weights_[:, None] * ~np.isnan(X.T)
        return softmax(_SHARPNESS * _log_degrees(rule, terms * used[:, None], used).T, axis=1)


class _Tuning:
    """The windows and weights reached so far, and how well they classify the held-out samples."""

    def __init__(
        self,
        rule: _Rule,
        degrees: Iterable[tuple[int, float, Floats]],
        X: Floats,
        labels: Ints,
        windows: Floats,
        weights: Floats,
    ) -> None:
        self._rule, self._known = rule, ~np.isnan(X.T)
        self._truth = labels * len(labels) + np.arange(len(labels))
        self._terms = {
            (column, window): rule.term(found).astype(np.float32, order="C")
            for column, window, found in degrees
        }
        self._scores: dict[tuple[bytes, bytes], float] = {}
        self.windows, self.weights = windows.copy(), weights.copy()
        self._used = (weights[:, None] * self._known).astype(np.float32)
        self._weighted = np.stack([self._terms[each] for each in enumerate(windows)]) * self._used[:, None]

    def improve_input(self, column: int, windows: Sequence[float], weights: Sequence[float]) -> None:
        """Take the input's best weight, and then its best window. A tie keeps the present one."""
        window, weight = self.windows[column], self.weights[column]
        weight = max((weight, *weights), key=lambda each: self._try_input(column, window, each))
        window = max((window, *windows), key=lambda each: self._try_input(column, each, weight))
        self._set_input(column, window, weight)

    def _set_input(self, column: int, window: float, weight: float) -> None:
        self.windows[column], self.weights[column] = window, weight
        self._used[column] = weight * self._known[column]
        np.multiply(self._terms[column, window], self._used[column], out=self._weighted[column])

    def _try_input(self, column: int, window: float, weight: float) -> float:
        self.windows[column], self.weights[column] = window, weight
        choices = self.windows.tobytes(), self.weights.tobytes()
        if choices not in self._scores:
            self._set_input(column, window, weight)
            self._scores[choices] = self._score() if self.weights.any() else -1.0
        return self._scores[choices]

    def _score(self) -> float:
        """The share correct, with near ties shared out so that it changes smoothly."""
        checkpoint()
        overall = _log_degrees(self._rule, self._weighted, self._used)
        odds = np.exp(np.maximum(_TIE_SHARPNESS * (overall - overall.max(axis=0)), -30))
        return float(np.mean(odds.take(self._truth) / odds.sum(axis=0)))
