"""A data section as columns. Clean blocks are parsed whole; no row is ever re-flowed into the next."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import fastnumbers
import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.las import irregular_rows
from lithoscope.engine.formats.las.irregular_rows import BadLine, is_data
from lithoscope.engine.formats.text import line_batches, whole_line_blocks

_SAMPLE = 20  # lines from which the layout is judged


@dataclass
class Data:
    numbers: Floats
    """One row per column of the file; NaN for cells that are not numbers."""
    words: dict[int, dict[int, str]] = field(default_factory=dict)
    """By column and then row, the cells as written, wherever a column holds text."""
    rows: bytes = b""
    """One line a row, if they are valid LAS 2.0."""
    comments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class DataReader:
    def __init__(self, text: bytes, curves: int, wrapped: bool) -> None:
        self.text = text
        self.comments: list[str] = []
        self.notes: list[str] = []
        self.short: dict[bool, list[str]] = {True: [], False: []}
        self.skipped: list[str] = []
        self.pattern = ""
        sample = [
            line
            for line in islice(
                filter(is_data, (line[0].decode() for line in re.finditer(rb".+", text))), _SAMPLE
            )
            if re.search(r"\d", line)
        ]
        self.delimiter = irregular_rows.delimiter_of(sample, curves)
        seen = "\n".join(sample)
        self.decimal_comma = self.delimiter != "," and seen.count(",") > seen.count(".") and '"' not in seen
        widths = [len(irregular_rows.split(line, self.delimiter, curves)) for line in sample]
        # A depth alone on its line is a wrapped file, whatever WRAP says.
        alone = widths[:1] == [1] and max(widths) > 1 and curves not in widths
        self.wrapped = alone or (wrapped and any(width < curves for width in widths[:1]))
        if alone and not wrapped:
            self.notes.append("The data are wrapped, although WRAP says that they are not.")
        self._full_line = next((line for line in sample if len(line.split()) == curves), "")
        fits = self.wrapped or curves in widths or not widths
        self.width = curves if fits else Counter(widths).most_common(1)[0][0]

    def read(self) -> Data:
        if self.wrapped:
            self.text = b"".join(list(self._unwrap_lines()))
        else:
            self._drop_cut_line()
        parts: list[Floats] = []
        words: dict[int, dict[int, str]] = {}
        clean, line, count = True, 0, 0
        for block in whole_line_blocks(self.text):
            if (numbers := self._parse_plain_rows(block)) is not None:
                line += len(numbers)
            else:
                lines = block.splitlines(keepends=True)
                self._keep_comments(lines)
                if (numbers := self._parse_plain_rows(b"".join(_data_lines(lines)))) is None:
                    numbers = self._mend_lines(lines, line, count, words)
                    clean = clean and not _data_lines(lines)
                line += len(lines)
            parts.append(numbers.T)
            count += len(numbers)
        table = np.empty((self.width, count))
        if parts:
            np.concatenate(parts, axis=1, out=table)
        rows = self._rows(one_line_each=line == count) if clean else b""
        return Data(table, words, rows, self.comments, self.notes + self._row_notes())

    def _keep_comments(self, lines: list[bytes]) -> None:
        self.comments += [line.decode().rstrip() for line in lines if line.lstrip().startswith(b"#")]

    def _drop_cut_line(self) -> None:
        """A last line with no line end, and shorter than the even lines above, may stop in mid-number."""
        start = self.text.rfind(b"\n") + 1
        last = self.text[start:].decode()
        if not is_data(last):
            return
        above = self.text[max(start - (_SAMPLE + 2) * 4 * len(last), 0) : start].splitlines()[1:][-_SAMPLE:]
        lengths = {len(line.rstrip()) for line in above}
        even = len(above) == _SAMPLE and len(lengths) == 1 and len(last) < min(lengths)
        if even or len(irregular_rows.split(last, self.delimiter, self.width)) < self.width:
            self.text = self.text[:start]
            self.notes.append(f"The last line, at {last.split()[0][:20]}, is cut short and was left out.")

    def _unwrap_lines(self) -> Iterator[bytes]:
        def lines() -> Iterator[str]:
            for batch in line_batches(self.text):
                self._keep_comments(batch)
                yield from map(bytes.decode, batch)

        rows = irregular_rows.unwrap_rows(lines(), self.delimiter, self.width)
        while batch := list(islice(rows, 5000)):
            yield "".join(f"{row}\n" for row in batch).encode()

    def _parse_plain_rows(self, block: bytes) -> Floats | None:
        """None unless each line holds one finite number for each column, and nothing else."""
        text = block if block.endswith(b"\n") else block + b"\n"
        if self.decimal_comma:
            text = text.replace(b",", b".")
        # Each line's end is read as one more value, infinity, which shows that no row is long or short.
        mark = (self.delimiter or " ").encode()
        line_end = mark + b"inf" + mark
        marked = text.replace(b"\n", line_end)
        rows = (len(marked) - len(text)) // (len(line_end) - 1)
        found = marked.split(mark)[:-1] if self.delimiter else marked.split()
        if len(found) != rows * (self.width + 1):
            return None
        numbers = fastnumbers.try_array(found, on_fail=math.nan).reshape(rows, -1)[:, :-1]
        if not np.isfinite(numbers).all():
            return None
        self.pattern = text[text.rfind(b"\n", 0, -1) + 1 :].decode()
        return numbers

    def _rows(self, one_line_each: bool) -> bytes:
        """The lines as LAS 2.0 has them. Those of most files are so already, and need no copy."""
        spaced = not self.delimiter and not self.decimal_comma and b"\t" not in self.text
        if spaced and one_line_each and self.text.endswith(b"\n"):
            return self.text
        marks = (self.delimiter or " ").encode() + b"\t" + b"," * self.decimal_comma
        plain = bytes.maketrans(marks, b"  ."[: len(marks)])
        blocks = [b"".join(_data_lines(lines)).translate(plain) for lines in line_batches(self.text)]
        return b"".join([block if block[-1:] in b"\n" else block + b"\n" for block in blocks])

    def _mend_lines(
        self, lines: list[bytes], line: int, row: int, words: dict[int, dict[int, str]]
    ) -> Floats:
        """The numbers of a block that starts at that line and row. Its text goes into `words`."""
        table = [
            found
            for at, text in enumerate(map(bytes.decode, lines), line)
            if is_data(text) and (found := self._cells(text, at)) is not None
        ]
        numbers = np.empty((len(table), self.width))
        for column, texts in enumerate(zip(*table, strict=True)):
            known = {text: irregular_rows.number(text, self.decimal_comma) for text in set(texts)}
            numbers[:, column] = [known[text] for text in texts]
            if any(value != value and text for text, value in known.items()):
                words.setdefault(column, {}).update(enumerate(texts, row))
        return numbers

    def _cells(self, line: str, at: int) -> list[str] | None:
        found = irregular_rows.split(line.rstrip("\n"), self.delimiter, self.width)
        if len(found) < self.width and not self.delimiter and not self.wrapped:
            found = irregular_rows.cut_at_columns(line, self.pattern or self._full_line, self.width) or found
        if not any(found):
            return None
        if all(math.isnan(irregular_rows.number(cell, self.decimal_comma)) for cell in found):
            self.skipped.append(line.strip()[:30])
            return None
        if len(found) > self.width:
            raise BadLine(at, f"has {len(found)} values, but there are {self.width} curves")
        if len(found) == self.width:
            self.pattern = line
            return found
        fixed = not self.delimiter and not self.wrapped
        placed = irregular_rows.place_under_columns(line, self.pattern, self.width) if fixed else None
        self.short[placed is not None].append(found[0])
        return placed

    def _row_notes(self) -> list[str]:
        kinds = (
            ("Short rows, whose empty columns count as missing", self.short[True]),
            ("Short rows, left out because it is unclear which values they lack", self.short[False]),
            ("Lines of text among the data, left out", self.skipped),
        )
        return [f"{what}: {list_first_few(where)}." for what, where in kinds if where]


def _data_lines(lines: list[bytes]) -> list[bytes]:
    """Without comments and blank lines."""
    return [line for line in lines if line.lstrip()[:1] not in (b"", b"#")]
