"""Array types, and small operations on arrays that many modules need."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

_SHORTEST_UNBUFFERED = 512
_MOST_DECIMALS = 40


def equal_runs(values: np.ndarray) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each run of equal values. NaN equals NaN."""
    if not len(values):
        return np.empty(0, int), np.empty(0, int)
    above, below = values[:-1], values[1:]
    is_edge = np.ones(len(values) + 1, bool)
    is_edge[1:-1] = above != below
    if values.dtype.kind in "fO":
        is_edge[1:-1] &= (above == above) | (below == below)
    (edges,) = is_edge.nonzero()
    return edges[:-1], edges[1:].copy()


def round_keeping_figures(values: Floats, decimals: int, figures: int) -> Floats:
    """Rounded to so many decimals, or to more where a small value needs them for its significant figures."""
    rounded, sizes = values.round(min(decimals, _MOST_DECIMALS)), np.abs(values)
    is_small = (sizes < 10.0 ** (figures - 1 - decimals)) & (sizes > 0)
    if is_small.any():
        small = values[is_small]
        scale = 10.0 ** np.minimum(figures - 1 - np.floor(np.log10(np.abs(small))), _MOST_DECIMALS)
        rounded[is_small] = np.rint(small * scale) / scale
    return rounded


def slice_if_unbroken(rows: Ints) -> Ints | slice:
    """Ascending rows, as a slice if none is skipped. A slice is far quicker, but gives a view and no copy."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return slice(int(rows[0]), int(rows[-1]) + 1)
    return rows


def take_rows(table: np.ndarray, rows: Ints) -> np.ndarray:
    """Ascending rows of a table that is stored column by column, stored in the same way. It may be a view."""
    chosen = slice_if_unbroken(rows)
    return table[chosen] if isinstance(chosen, slice) else table.T.take(chosen, axis=1).T


@contextmanager
def unbuffered_rows() -> Iterator[None]:
    """NumPy copies short rows into a buffer when it broadcasts. For rows of samples that doubles the time."""
    with np.errstate():
        np.setbufsize(_SHORTEST_UNBUFFERED)
        yield


def softmax(scores: Floats, axis: int) -> Floats:
    """As SciPy's, which would double the time that the command line takes to start."""
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers
