"""Extremely randomised trees: grown by scikit-learn, then kept and read as plain arrays."""

from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint

_DEPTH = 14


class Forest(NamedTuple):
    """The nodes of all the trees. A leaf's children are itself."""

    roots: Ints
    columns: Ints
    thresholds: Floats
    children: Ints
    """(nodes, 2): where a sample goes if its column is at most the threshold, and if it is above."""
    values: Floats

    @classmethod
    def grow(cls, X: Floats, y: Floats, count: int, seed: int) -> Self:
        """X has no missing values."""
        from sklearn.tree import ExtraTreeRegressor  # predicting does without it

        X, random = np.asfortranarray(X, np.float32), np.random.RandomState(seed)
        grower = ExtraTreeRegressor(
            max_depth=_DEPTH, min_samples_leaf=2, max_features=0.5, random_state=random
        )
        roots, nodes = [0], []
        for _ in range(count):
            checkpoint()
            tree = grower.fit(X, y, check_input=False).tree_
            children = np.column_stack([tree.children_left, tree.children_right])
            children = np.where(children < 0, np.arange(tree.node_count)[:, None], children)
            nodes.append((tree.feature.clip(0), tree.threshold, roots[-1] + children, tree.value.ravel()))
            roots.append(roots[-1] + tree.node_count)
        columns, thresholds, children, values = map(np.concatenate, zip(*nodes, strict=True))
        return cls(
            np.array(roots[:-1]),
            columns.astype(np.int32),
            thresholds.astype(np.float32),
            children.astype(np.int32),
            values.astype(np.float32),
        )

    def predict(self, X: Floats) -> Floats:
        cells = np.ascontiguousarray(X, np.float32).ravel()
        row_starts = np.arange(len(X)) * X.shape[1]
        children = self.children.ravel().astype(np.intp)
        at = np.repeat(self.roots[:, None], len(X), axis=1)
        for _ in range(_DEPTH):
            is_above = cells.take(row_starts + self.columns.take(at)) > self.thresholds.take(at)
            at += at
            at += is_above
            at = children.take(at)
        return self.values.take(at).mean(axis=0)
