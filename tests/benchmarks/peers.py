"""Our reruns of the winning SEG 2016 and FORCE 2020 recipes, and a random forest."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

Log = tuple[np.ndarray, np.ndarray]
"""One well's depths, and its inputs with one column each and NaN where missing."""
Predict = Callable[[np.ndarray, np.ndarray], "Predicted"]


class Predicted(NamedTuple):
    codes: np.ndarray
    confidence: np.ndarray


def fit_seg(wells: Sequence[Log], codes: Sequence[np.ndarray], seed: int = 0, threads: int = -1) -> Predict:
    """Returns `predict(depth, values)`. Codes are NaN where a sample has no label."""
    labelled = np.vstack([values[~np.isnan(own)] for (_, values), own in zip(wells, codes, strict=True)])
    means = np.nanmean(labelled, axis=0)
    trees = XGBClassifier(
        n_estimators=150, max_depth=3, learning_rate=0.12, min_child_weight=10, colsample_bytree=0.9
    )
    return _fit_trees(trees.set_params(random_state=seed, n_jobs=threads), wells, codes, means, median=5)


def fit_force(wells: Sequence[Log], codes: Sequence[np.ndarray], seed: int = 0, threads: int = -1) -> Predict:
    """As `fit_seg`. Its inputs should be every curve, with depth and position."""
    trees = XGBClassifier(
        n_estimators=100,
        max_depth=10,
        learning_rate=0.1,
        reg_lambda=1500,
        subsample=0.9,
        colsample_bytree=0.9,
    )
    return _fit_trees(trees.set_params(random_state=seed, n_jobs=threads), wells, codes, -999.0, median=1)


def fit_forest(
    wells: Sequence[Log], codes: Sequence[np.ndarray], seed: int = 0, threads: int = -1
) -> Predict:
    """As `fit_seg`. It reads one sample at a time, as a first script would."""
    X, y = np.vstack([values for _, values in wells]), np.concatenate(codes)
    X, y = X[~np.isnan(y)], y[~np.isnan(y)]
    means = np.nan_to_num(np.nanmean(X, axis=0))
    forest = RandomForestClassifier(100, min_samples_leaf=5, random_state=seed, n_jobs=threads)
    forest.fit(np.where(np.isnan(X), means, X), y)

    def predict(depth: np.ndarray, values: np.ndarray) -> Predicted:
        probabilities = forest.predict_proba(np.where(np.isnan(values), means, values))
        return Predicted(forest.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1))

    return predict


def _fit_trees(
    trees: XGBClassifier,
    wells: Sequence[Log],
    codes: Sequence[np.ndarray],
    missing: np.ndarray | float,
    median: int,
) -> Predict:
    X = np.vstack([_add_neighbours(*w, missing)[~np.isnan(own)] for w, own in zip(wells, codes, strict=True)])
    y = np.concatenate(codes)
    classes, labels = np.unique(y[~np.isnan(y)], return_inverse=True)
    trees.fit(X, labels)

    def predict(depth: np.ndarray, values: np.ndarray) -> Predicted:
        probabilities = trees.predict_proba(_add_neighbours(depth, values, missing))
        best = median_filter(probabilities.argmax(axis=1), median, mode="nearest")
        return Predicted(classes[best], probabilities[np.arange(len(best)), best])

    return predict


def _add_neighbours(depth: np.ndarray, values: np.ndarray, missing: np.ndarray | float) -> np.ndarray:
    """Each input at the sample, the one above and the one below, and its depth gradient."""
    values = np.where(np.isnan(values), missing, values)
    above, below = np.vstack([values[:1], values[:-1]]), np.vstack([values[1:], values[-1:]])
    distances = np.maximum(np.diff(depth, append=np.inf), 0.001)
    return np.hstack([values, above, below, (below - values) / distances[:, None]]).astype(np.float32)
