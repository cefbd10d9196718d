"""Small boosted trees: grown by LightGBM, then kept and read as plain arrays.

Reading them here is faster than LightGBM's predictor, and keeps a model file away from its native parser.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, softmax, unbuffered_rows
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint, steps

_QUESTIONS = 7  # a tree's answers fit in one byte
_ANSWERS = (np.arange(1 << _QUESTIONS) >> np.arange(_QUESTIONS)[::-1, None] & 1).astype(bool)
_AT_ONCE = 1 << 16  # trees times samples that stay in the processor's cache
_LARGEST = float(np.finfo(np.float32).max)


class _Column(NamedTuple):
    """The distinct questions about one column of X."""

    position: int
    numbers: slice
    thresholds: Floats
    high_if_missing: slice
    """Those of the numbers for which a missing value exceeds the threshold."""


class _Questions(NamedTuple):
    """Many trees ask the same question, so each distinct one is numbered, and is asked only once."""

    total: int
    by_column: list[_Column]
    numbers: Ints
    """(questions, rounds, classes)"""


@dataclass(frozen=True, eq=False)
class Trees:
    """Each tree asks of every sample whether a column exceeds a threshold, seven times."""

    columns: Ints
    """(rounds, questions, classes). Column 2i is X's column i with NaN as lowest; 2i + 1, as highest."""
    thresholds: Floats
    """(rounds, questions, classes)"""
    scores: Floats
    """(rounds, classes, 2 ** questions), by the answers read as a binary number."""

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.totals(X).T, axis=0).T

    @unbuffered_rows()
    def totals(self, X: Floats) -> Floats:
        """(samples, classes) sums of the trees' scores. Pass a few thousand samples at a time."""
        rounds, _, classes = self.columns.shape
        answers, numbers = self._answer_questions(X), self._questions.numbers
        at_once = min(_AT_ONCE // (classes * len(X)) + 1, rounds)
        starts = np.arange(at_once * classes).reshape(at_once, classes, 1) << _QUESTIONS
        total = np.zeros((classes, len(X)))
        for first in range(0, rounds, at_once):
            part = slice(first, first + at_once)
            binary = answers.take(numbers[0, part], axis=0)
            for question in range(1, _QUESTIONS):
                binary += binary
                binary += answers.take(numbers[question, part], axis=0)
            places = binary.astype(np.intp)
            places += starts[: len(places)]
            total += self.scores[part].take(places).sum(axis=0)
        return total.T

    def _answer_questions(self, X: Floats) -> Ints:
        """(distinct questions, samples): 1 where the threshold is exceeded, and otherwise 0."""
        columns = np.ascontiguousarray(X.T, np.float32)
        missing = np.isnan(columns)
        has_missing = np.logical_or.reduce(missing, axis=1)
        answers = np.empty((self._questions.total, len(X)), bool)
        for column, numbers, thresholds, high_if_missing in self._questions.by_column:
            np.greater(columns[column], thresholds, answers[numbers])
            if has_missing[column]:
                answers[high_if_missing] |= missing[column]
        return answers.view(np.uint8)

    @cached_property
    def _questions(self) -> _Questions:
        # Complex numbers sort as pairs do: by column, and then by threshold.
        distinct, numbers = np.unique(self.columns + 1j * self.thresholds.astype(float), return_inverse=True)
        sided, thresholds = distinct.real.astype(int), distinct.imag.astype(np.float32)[:, None]
        by_column = []
        for column in sorted(set((sided // 2).tolist())):
            start, middle, stop = sided.searchsorted([2 * column, 2 * column + 1, 2 * column + 2]).tolist()
            by_column.append(_Column(column, slice(start, stop), thresholds[start:stop], slice(middle, stop)))
        return _Questions(len(distinct), by_column, numbers.reshape(self.columns.shape).swapaxes(0, 1).copy())


def grow(
    X: Floats, labels: Ints | Floats, weights: Floats | None, classes: int, rounds: int, **options: Any
) -> Trees:
    """Boost on single-precision X. Options are LightGBM's; to regress, give one class and an objective."""
    try:
        import lightgbm  # classifying does without it, and so need not wait for it
    except OSError as error:
        raise LithoscopeError(
            "The boosted methods need the OpenMP library, which could not be loaded. Install it (on macOS: "
            "brew install libomp; on Debian or Ubuntu: apt install libgomp1; on Windows: the Microsoft "
            "Visual C++ Redistributable), and start Lithoscope again."
        ) from error

    parameters = {
        "objective": "multiclass",
        "num_class": classes,
        "num_leaves": _QUESTIONS + 1,
        "max_bin": 63,
        "feature_pre_filter": False,
        "num_threads": 1,
        "force_col_wise": True,
        "verbosity": -1,
        **options,
    }
    booster = lightgbm.Booster(parameters, lightgbm.Dataset(X, labels, weight=weights, params=parameters))
    for _ in steps(range(rounds)):
        booster.update()
    tables = []
    for first in range(0, booster.current_iteration(), 10):
        checkpoint()
        dumped = booster.dump_model(start_iteration=first, num_iteration=10)
        tables += [_tabulate_tree(tree["tree_structure"]) for tree in dumped["tree_info"]]
    columns, thresholds, scores = (np.reshape(t, (-1, classes, len(t[0]))) for t in zip(*tables, strict=True))
    return Trees(columns.swapaxes(1, 2).copy(), thresholds.swapaxes(1, 2).copy(), scores)


def _tabulate_tree(root: dict[str, Any]) -> tuple[Ints, Floats, Floats]:
    columns, thresholds = np.zeros(_QUESTIONS, np.int32), np.zeros(_QUESTIONS, np.float32)
    scores = np.zeros(1 << _QUESTIONS, np.float32)

    def visit(node: dict[str, Any], reached: Mask) -> None:
        if "leaf_value" in node:
            scores[reached] = node["leaf_value"]
            return
        question, low, high = node["split_index"], node["left_child"], node["right_child"]
        # Where training never lacked the column, LightGBM would read NaN as zero: follow the majority.
        missing_high = not node["default_left"] if node["missing_type"] == "NaN" else _size(high) > _size(low)
        columns[question] = 2 * node["split_feature"] + missing_high
        thresholds[question] = min(max(node["threshold"], -_LARGEST), _LARGEST)
        if float(thresholds[question]) > node["threshold"]:
            thresholds[question] = np.nextafter(thresholds[question], -np.inf)
        visit(low, reached & ~_ANSWERS[question])
        visit(high, reached & _ANSWERS[question])

    visit(root, np.ones(len(scores), bool))
    return columns, thresholds, scores


def _size(node: dict[str, Any]) -> int:
    return node.get("leaf_count", 0) + node.get("internal_count", 0)
