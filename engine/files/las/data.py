"""A data section as columns. NumPy parses clean blocks whole; no row is ever re-flowed into the next."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from lithoscope.engine.arrays import Floats
from lithoscope.engine.files.las import cells
from lithoscope.engine.files.las.cells import BadLine, is_data
from lithoscope.engine.files.text import BLOCK
from lithoscope.engine.progress import checkpoint

_BLANKS = bytes(range(33))
_SAMPLE = 20  # lines from which the layout is judged


@dataclass
class Data:
    numbers: Floats
    """One row per column of the file; NaN for cells that are not numbers."""
    words: dict[int, dict[int, str]] = field(default_factory=dict)
    """By column and then row, the cells as written, wherever a column holds text."""
    rows: list[bytes] | None = None
    """Blocks of lines, one line a row, if they are valid LAS 2.0."""
    comments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class DataReader:
    def __init__(self, blocks: Sequence[bytes], curves: int, wrapped: bool) -> None:
        self.blocks = [block for block in blocks if block]
        self.comments: list[str] = []
        self.notes: list[str] = []
        self.short: dict[bool, list[str]] = {True: [], False: []}
        self.skipped: list[str] = []
        self.pattern = ""
        sample = [
            line for line in islice(filter(is_data, self._opening_lines()), _SAMPLE) if re.search(r"\d", line)
        ]
        self.delimiter = cells.delimiter_of(sample, curves, wrapped)
        text = "\n".join(sample)
        self.decimal_comma = self.delimiter != "," and text.count(",") > text.count(".") and '"' not in text
        widths = [len(cells.split(line, self.delimiter, curves)) for line in sample]
        # A depth alone on its line is a wrapped file, whatever WRAP says.
        alone = widths[:1] == [1] and max(widths) > 1 and curves not in widths
        self.wrapped = alone or (wrapped and any(width < curves for width in widths[:1]))
        if alone and not wrapped:
            self.notes.append("The data are wrapped, although WRAP says that they are not.")
        fits = self.wrapped or curves in widths or not widths
        self.width = curves if fits else Counter(widths).most_common(1)[0][0]

    def read(self) -> Data:
        if not self.wrapped:
            self._drop_cut_line()
        parts: list[Floats] = []
        words: dict[int, dict[int, str]] = {}
        rows: list[bytes] | None = []
        line = count = 0
        for block in self._unwrapped() if self.wrapped else self.blocks:
            checkpoint()
            kept = lines = io.BytesIO(block).readlines()
            numbers = self._clean(lines)
            if numbers is None:
                self.comments += [text.decode().rstrip() for text in lines if text.lstrip().startswith(b"#")]
                kept = [text for text in lines if text.lstrip()[:1] not in (b"", b"#")]
                if len(kept) < len(lines):
                    block, numbers = b"".join(kept), self._clean(kept)
            if kept:
                if numbers is None:
                    numbers, rows = self._mended(lines, line, count, words), None
                elif rows is not None:
                    rows.append(self._plain(block))
                parts.append(numbers.T)
                count += len(numbers)
            line += len(lines)
        numbers = np.empty((self.width, count))
        if parts:
            np.concatenate(parts, axis=1, out=numbers)
        return Data(numbers, words, rows, self.comments, self.notes + self._row_notes())

    def _opening_lines(self) -> Iterator[str]:
        return (line[0].decode() for block in self.blocks for line in re.finditer(rb".+", block))

    def _drop_cut_line(self) -> None:
        """A last line with no line end, and shorter than the even lines above, may stop in mid-number."""
        if not self.blocks or self.blocks[-1].endswith(b"\n"):
            return
        *above, last = self.blocks[-1].rsplit(b"\n", _SAMPLE)
        text, lengths = last.decode(), {len(line.rstrip()) for line in above[1:]}
        even = len(above) == _SAMPLE and len(lengths) == 1 and len(last) < min(lengths)
        if is_data(text) and (even or len(cells.split(text, self.delimiter, self.width)) < self.width):
            self.blocks[-1] = self.blocks[-1][: -len(last)]
            self.notes.append(f"The last line, at {text.split()[0][:20]}, is cut short and was left out.")

    def _unwrapped(self) -> Iterator[bytes]:
        def lines(block: bytes) -> list[str]:
            found = block.decode().removesuffix("\n").split("\n")
            self.comments += [line for line in found if "#" in line and not is_data(line)]
            return found

        batch, size = [], 0
        for line in cells.unwrapped(chain.from_iterable(map(lines, self.blocks)), self.delimiter, self.width):
            batch.append(line + "\n")
            size += len(line)
            if size > BLOCK:
                yield "".join(batch).encode()
                batch, size = [], 0
        yield "".join(batch).encode()

    def _clean(self, lines: list[bytes]) -> Floats | None:
        if not lines or not lines[0].strip(_BLANKS):
            return None
        if self.decimal_comma:
            lines = [line.replace(b",", b".") for line in lines]
        try:
            numbers = np.loadtxt(lines, delimiter=self.delimiter, comments=None, ndmin=2, encoding="ascii")
        except ValueError:
            return None
        if numbers.shape != (len(lines), self.width) or not np.isfinite(numbers).all():
            return None
        self.pattern = lines[-1].decode()
        return numbers

    def _plain(self, block: bytes) -> bytes:
        if self.decimal_comma:
            block = block.replace(b",", b".")
        block = block.replace((self.delimiter or "\t").encode(), b" ")
        return block if block.endswith(b"\n") else block + b"\n"

    def _mended(self, lines: list[bytes], line: int, row: int, words: dict[int, dict[int, str]]) -> Floats:
        """The numbers of a block that starts at that line and row. Its text goes into `words`."""
        table = [
            found
            for at, text in enumerate(map(bytes.decode, lines), line)
            if is_data(text) and (found := self._cells(text, at)) is not None
        ]
        numbers = np.empty((len(table), self.width))
        for column, texts in enumerate(zip(*table, strict=True)):
            known = {text: cells.number(text, self.decimal_comma) for text in set(texts)}
            numbers[:, column] = [known[text] for text in texts]
            if any(value != value and text for text, value in known.items()):
                words.setdefault(column, {}).update(enumerate(texts, row))
        return numbers

    def _cells(self, line: str, at: int) -> list[str] | None:
        found = cells.split(line.rstrip("\n"), self.delimiter, self.width)
        if not any(found):
            return None
        if all(math.isnan(cells.number(cell, self.decimal_comma)) for cell in found):
            self.skipped.append(line.strip()[:30])
            return None
        if len(found) > self.width:
            raise BadLine(at, f"has {len(found)} values, but there are {self.width} curves")
        if len(found) == self.width:
            self.pattern = line
            return found
        fixed = not self.delimiter and not self.wrapped
        placed = cells.placed(line, self.pattern, self.width) if fixed else None
        self.short[placed is not None].append(found[0])
        return placed

    def _row_notes(self) -> list[str]:
        kinds = (
            ("Short rows, whose empty columns count as missing", self.short[True]),
            ("Short rows, left out because it is unclear which values they lack", self.short[False]),
            ("Lines of text among the data, left out", self.skipped),
        )
        return [
            f"{what}: {', '.join(where[:5])}{f' and {len(where) - 5:,} more' if len(where) > 5 else ''}."
            for what, where in kinds
            if where
        ]
