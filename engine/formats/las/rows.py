"""Columns of numbers as the data lines of a LAS file, with every value exact."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.text import BLOCK

_CELLS = 200_000  # formatted at a time
_MOST_DECIMALS = 12
_SPACE, _ZERO = b" 0"
LINE_END = b"\r\n"


def plain_number(value: float) -> str:
    """Exact, and without an exponent, which LAS 2.0 forbids."""
    text = repr(float(value))
    return np.format_float_positional(value, trim="0") if "e" in text else text


def has_exponents(rows: bytes) -> bool:
    return b"e" in rows or b"E" in rows


def data_lines(columns: Sequence[Floats], null: str, source: bytes = b"") -> Iterator[bytes]:
    """Blocks of lines. Given the source's own lines, the columns are appended to them."""
    styles = [_Style(values, null) for values in columns]

    def formatted(start: int, count: int) -> bytes:
        checkpoint()
        cells = [
            style.cells(values[start : start + count]) for style, values in zip(styles, columns, strict=True)
        ]
        ends = [np.full(cells[0].shape[1], character, np.uint8) for character in LINE_END]
        return np.vstack([*cells, *ends]).T.tobytes()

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
        else:
            block = block.replace(b"\n", LINE_END)
        yield block
        start = end


class _Style:
    """The fewest decimals that hold a column exactly, and the width that they need."""

    def __init__(self, values: Floats, null: str) -> None:
        checkpoint()
        self.null = null
        found = values[np.isfinite(values)]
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
        missing = ~np.isfinite(values)
        if self.decimals is None:
            texts = [plain_number(value) if math.isfinite(value) else self.null for value in values.tolist()]
            width = max(25, 1 + max(map(len, texts)))
            padded = "".join(text.rjust(width) for text in texts)
            return np.frombuffer(padded.encode(), np.uint8).reshape(-1, width).T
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
