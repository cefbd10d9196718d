"""Array types, runs of equal values, and the softmax."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


def equal_runs(values: np.ndarray) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each run of equal values. NaN equals NaN."""
    if not len(values):
        return np.empty(0, int), np.empty(0, int)
    above, below = values[:-1], values[1:]
    changes = np.flatnonzero((above != below) & ((above == above) | (below == below))) + 1
    return np.concatenate([[0], changes]), np.concatenate([changes, [len(values)]])


def softmax(scores: Floats, axis: int) -> Floats:
    """As SciPy's, which would double the time that the command line takes to start."""
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)
