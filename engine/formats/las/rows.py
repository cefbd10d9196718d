"""Columns of numbers as the data lines of a LAS file, with every value exact."""

from collections.abc import Iterator, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.text import BLOCK

_CELLS = 200_000  # formatted at a time
_MOST_DECIMALS = 12
_SPACE, _ZERO = b" 0"


def data_lines(columns: Sequence[Floats], null: str, source: bytes = b"") -> Iterator[bytes]:
    """Blocks of lines. Given the source's own lines, the columns are appended to them."""
    styles = [_Style(values, null) for values in columns]

    def formatted(start: int, count: int) -> bytes:
        checkpoint()
        cells = [
            style.cells(values[start : start + count]) for style, values in zip(styles, columns, strict=True)
        ]
        return np.vstack([*cells, np.full(cells[0].shape[1], ord("\n"), np.uint8)]).T.tobytes()

    if not source:
        count = _CELLS // len(columns) + 1
        yield from (formatted(start, count) for start in range(0, len(columns[0]), count))
        return
    start = row = 0
    while start < len(source):
        end = source.find(b"\n", start + 4 * BLOCK) + 1 or len(source)
        block = source[start:end]
        if columns:
            lines = block.split(b"\n")[:-1]
            parts = lines * 2
            parts[::2], parts[1::2] = lines, formatted(row, len(lines)).splitlines(keepends=True)
            block, row = b"".join(parts), row + len(lines)
        yield block
        start = end


class _Style:
    """The fewest decimals that hold a column exactly, and the width that they need."""

    def __init__(self, values: Floats, null: str) -> None:
        checkpoint()
        self.null = null
        found = values[~np.isnan(values)]
        largest = float(np.abs(found).max(initial=0))
        # A few values rule out most choices, so that all of them are seldom tried more than once.
        few = found[:: len(found) // 16 + 1].tolist()
        choices = (d for d in range(_MOST_DECIMALS + 1) if largest * 10**d < 1e15)
        likely = (d for d in choices if all(round(value, d) == value for value in few))
        self.decimals = next((d for d in likely if (np.rint(found * 10.0**d) / 10.0**d == found).all()), None)
        self.whole_digits = len(str(int(largest)))
        self.signed = bool((found < 0).any())
        self.gaps = len(found) < len(values)

    def cells(self, values: Floats) -> np.ndarray:
        """Characters, one row per position in the cell and one column per value."""
        missing = np.isnan(values)
        if self.decimals is None:
            texts = [(self.null if value != value else repr(value)).rjust(25) for value in values.tolist()]
            return np.frombuffer("".join(texts).encode(), np.uint8).reshape(-1, 25).T
        size = self.signed + self.whole_digits + bool(self.decimals) + self.decimals
        width = 1 + max(size, len(self.null) * self.gaps)
        cells = np.full((width, len(values)), _SPACE, np.uint8)
        rest = np.rint(np.abs(np.where(missing, 0, values)) * 10.0**self.decimals).astype(np.int64)
        unsigned, position = values < 0, width
        for digit in range(self.decimals + self.whole_digits + self.signed):
            position -= 1
            if digit == self.decimals > 0:
                cells[position] = ord(".")
                position -= 1
            higher = rest // 10
            characters = rest - higher * 10 + _ZERO
            if digit > self.decimals:
                characters = np.where(rest > 0, characters, np.where(unsigned, ord("-"), _SPACE))
                unsigned &= rest > 0
            cells[position], rest = characters, higher
        if self.gaps:
            cells[:, missing] = np.frombuffer(self.null.rjust(width).encode(), np.uint8)[:, None]
        return cells
