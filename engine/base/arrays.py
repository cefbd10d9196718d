"""Array types, and small operations on arrays that many modules need."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from lithoscope.engine.base.progress import checkpoint

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

_SHORTEST_UNBUFFERED = 512
_MOST_DECIMALS = 40

LONG_BLOCK = 1 << 16
"""The most samples of a long well whose features, or other working copies, are held at once."""


def blocks(count: int, size: int = 2048) -> Iterator[slice]:
    """Slices that cover `count` samples, with a chance to cancel before each."""
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, min(start + size, count))


def equal_runs(values: np.ndarray) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each run of equal values. NaN equals NaN."""
    if not len(values):
        return np.empty(0, int), np.empty(0, int)
    is_edge = np.ones(len(values) + 1, bool)
    is_edge[1:-1] = values[:-1] != values[1:]
    if values.dtype.kind in "fO":
        is_nan = values != values  # np.isnan refuses an array of objects
        is_edge[1:-1] &= ~(is_nan[:-1] & is_nan[1:])
    (edges,) = is_edge.nonzero()
    return edges[:-1], edges[1:].copy()


def true_runs(mask: Mask) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each run in which a mask is true."""
    starts, stops = equal_runs(mask)
    return starts[mask[starts]], stops[mask[starts]]


def round_keeping_figures(values: Floats, decimals: int, figures: int) -> Floats:
    """Rounded to so many decimals, or to more where a small value needs them for its significant figures."""
    rounded, sizes = values.round(min(decimals, _MOST_DECIMALS)), np.abs(values)
    is_small = (sizes < 10.0 ** (figures - 1 - decimals)) & (sizes > 0)
    if is_small.any():
        small = values[is_small]
        scale = 10.0 ** np.minimum(figures - 1 - np.floor(np.log10(np.abs(small))), _MOST_DECIMALS)
        rounded[is_small] = np.rint(small * scale) / scale
    return rounded


@contextmanager
def unbuffered_rows() -> Iterator[None]:
    """Stops NumPy copying short rows into a buffer when it broadcasts, which saves 9 % of classifying."""
    with np.errstate():
        np.setbufsize(_SHORTEST_UNBUFFERED)
        yield


def softmax(scores: Floats, axis: int) -> Floats:
    """As SciPy's, which would double the time that the command line takes to start."""
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers


def distinct_rows(mask: Mask) -> tuple[Mask, Ints]:
    """The different rows of a mask, in ascending order, and which of them each row is."""
    if not len(mask):
        return mask, np.empty(0, int)
    # Down a well, rows repeat in long runs, so only the first of each run is sorted.
    changes = mask[1:] != mask[:-1]
    if not changes.any():
        return mask[:1], np.zeros(len(mask), int)
    starts = np.append(0, np.flatnonzero(changes.any(axis=1)) + 1)
    packed = np.ascontiguousarray(np.packbits(mask[starts], axis=1))
    keys = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    return mask[starts[first]], np.repeat(kind, np.diff(starts, append=len(mask)))


def rows_by_pattern(present: Mask) -> Iterator[tuple[Mask, Ints]]:
    """Each set of columns that some rows have, with those rows."""
    patterns, pattern_of = distinct_rows(present)
    for number, pattern in enumerate(patterns):
        checkpoint()
        yield pattern, np.flatnonzero(pattern_of == number)
