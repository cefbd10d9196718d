"""Columns of numbers as the data lines of a LAS file, with every value exact."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.text import BLOCK, whole_line_blocks

_CELLS = 200_000  # formatted at a time
_MOST_DECIMALS = 12
_SPACE, _ZERO = b" 0"
LINE_END = b"\r\n"
_LINE_END_CHARACTERS = np.frombuffer(LINE_END, np.uint8)[:, None]


def plain_number(value: float) -> str:
    """Exact, and without an exponent, which LAS 2.0 forbids."""
    text = repr(float(value))
    return np.format_float_positional(value, trim="0") if "e" in text else text


def has_exponents(rows: bytes) -> bool:
    return b"e" in rows or b"E" in rows


def data_lines(columns: Sequence[Floats], null: str, source: bytes = b"") -> Iterator[bytes]:
    """Blocks of lines. Given the source's own lines, the columns are appended to them."""
    styles = [_Style(values, null) for values in columns]

    def format_rows(start: int, count: int) -> np.ndarray:
        """One string of bytes for each row, with its line end."""
        cells = [
            style.cells(values[start : start + count]) for style, values in zip(styles, columns, strict=True)
        ]
        ends = _LINE_END_CHARACTERS.repeat(cells[0].shape[1], axis=1)
        characters = np.ascontiguousarray(np.concatenate([*cells, ends]).T)
        return characters.view(f"S{characters.shape[1]}")[:, 0]

    if not source:
        count = _CELLS // len(columns) + 1
        for start in range(0, len(columns[0]), count):
            checkpoint()
            yield format_rows(start, count).tobytes()
        return
    row = 0
    for block in whole_line_blocks(source, 8 * BLOCK):
        if not columns:
            yield block.replace(b"\n", LINE_END)
            continue
        # Each line's end becomes a placeholder, and so one byte longer. Rows of numbers hold no other %.
        template = block.replace(b"\n", b"%b")
        count = len(template) - len(block)
        yield template % tuple(format_rows(row, count).tolist())
        row += count


class _Style:
    """The fewest decimals that hold a column exactly, and the width that they need."""

    def __init__(self, values: Floats, null: str) -> None:
        checkpoint()
        self.null = null
        found = values[np.isfinite(values)]
        lowest, highest = float(found.min(initial=0)), float(found.max(initial=0))
        self.decimals = _fewest_decimals(found, max(highest, -lowest))
        self.whole_digits = len(str(int(max(highest, -lowest))))
        self.signed = lowest < 0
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
        integer = np.int32 if self.whole_digits + self.decimals < 10 else np.int64
        rest: Ints = np.rint(np.abs(np.where(missing, 0, values)) * 10.0**self.decimals).astype(integer)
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


def _fewest_decimals(values: Floats, largest: float) -> int | None:
    """None if no number of decimals within double precision holds every value exactly."""
    # A few values rule out most choices, so that all of them are seldom tried more than once.
    few = values[:: len(values) // 16 + 1].tolist()
    for decimals in range(_MOST_DECIMALS + 1):
        scale = 10.0**decimals
        if largest * scale >= 1e15:
            break
        suits_few = all(round(value * scale) / scale == value for value in few)
        if suits_few and (np.rint(values * scale) / scale == values).all():
            return decimals
    return None
