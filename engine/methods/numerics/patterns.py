"""Which samples have, and lack, the same columns."""

from collections.abc import Iterator

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.progress import checkpoint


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
