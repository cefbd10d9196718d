"""Fewer points to draw, with every spike kept."""

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats

_BLOCK = 32


def envelope(depth: Floats, values: Floats, rows: int) -> tuple[Floats, Floats]:
    """Depths and values that draw the minimum and maximum of each of `rows` equal bands."""
    return _envelope_between(depth, values, np.linspace(depth[0], depth[-1], rows, endpoint=False))


def _envelope_between(
    depth: Floats, values: Floats, edges: Floats, highs: Floats | None = None
) -> tuple[Floats, Floats]:
    """Depths and values that draw the minimum and maximum between each two `edges`."""
    firsts = np.searchsorted(depth, edges[edges <= depth[-1]])
    starts = np.append(0, firsts[np.diff(firsts, prepend=0) > 0])
    ends = np.column_stack(
        [np.fmin.reduceat(values, starts), np.fmax.reduceat(values if highs is None else highs, starts)]
    )
    ends[1::2] = ends[1::2, ::-1]  # to and fro, so that no stroke is spent going back
    return np.repeat(depth[starts], 2), ends.ravel()


class Line(NamedTuple):
    depth: Floats
    values: Floats
    is_thinned: bool


class Series:
    """A curve that can be drawn at any zoom in about the same time. NaN breaks the line."""

    def __init__(self, depth: Floats, values: Floats) -> None:
        self.depth, self.values = depth, values
        starts = np.arange(0, len(values), _BLOCK)
        self._lows, self._highs = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)

    def between(self, edges: Floats) -> Line:
        """What to draw on pixel rows with these edges."""
        first, last = np.searchsorted(self.depth, edges[[0, -1]]) + np.array([-1, 1])
        part = slice(max(first, 0), last)
        depth = self.depth[part]
        rows = max(1, int(np.ptp(np.searchsorted(edges, depth[[0, -1]]))))
        if len(depth) <= 2 * rows:
            return Line(depth, self.values[part], False)
        if len(depth) < 2 * _BLOCK * rows:
            return Line(*_envelope_between(depth, self.values[part], edges), True)
        part = slice(part.start // _BLOCK, part.stop // _BLOCK + 1)
        depth, lows, highs = self.depth[::_BLOCK][part], self._lows[part], self._highs[part]
        return Line(*_envelope_between(depth, lows, edges, highs), True)
