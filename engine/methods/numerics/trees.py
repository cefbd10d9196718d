"""Small boosted trees: grown by LightGBM, then kept and read as plain arrays.

Reading them here is faster than LightGBM's predictor, and keeps a model file away from its native parser.
"""

from typing import Any, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, softmax
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint, steps

_QUESTIONS = 7  # a tree's answers fit in one byte
_ANSWERS = (np.arange(1 << _QUESTIONS) >> np.arange(_QUESTIONS)[::-1, None] & 1).astype(bool)
_AT_ONCE = 1 << 16  # trees times samples that stay in the processor's cache
_LARGEST = float(np.finfo(np.float32).max)


class Trees(NamedTuple):
    """Each tree asks of every sample whether a column exceeds a threshold, seven times."""

    columns: Ints
    """(rounds, questions, classes). Column 2i is X's column i with NaN as lowest; 2i + 1, as highest."""
    thresholds: Floats
    """(rounds, questions, classes)"""
    scores: Floats
    """(rounds, classes, 2 ** questions), by the answers read as a binary number."""

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.totals(X).T, axis=0).T

    def totals(self, X: Floats) -> Floats:
        """(samples, classes) sums of the trees' scores. Pass a few thousand samples at a time."""
        rounds, _, classes = self.columns.shape
        sided = np.empty((2 * X.shape[1], len(X)), np.float32)
        sided[::2] = X.T
        np.fmin(sided[::2], np.inf, out=sided[1::2])
        np.fmax(sided[::2], -np.inf, out=sided[::2])
        starts = np.arange(rounds * classes).reshape(rounds, classes, 1) << _QUESTIONS
        total, size = np.zeros((classes, len(X))), _AT_ONCE // (classes * len(X)) + 1
        for first in range(0, rounds, size):
            part = slice(first, first + size)
            answers = np.zeros((len(starts[part]), classes, len(X)), np.uint8)
            for question in range(_QUESTIONS):
                asked = sided.take(self.columns[part, question], axis=0)
                answers += answers
                answers += (asked > self.thresholds[part, question, :, None]).view(np.uint8)
            total += self.scores.take(starts[part] + answers).sum(axis=0)
        return total.T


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
