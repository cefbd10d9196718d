"""A data section as columns. Clean blocks are parsed whole; no row is ever re-flowed into the next."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Self

import fastnumbers
import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.cells import NO_VALUE, SPACES, guess_separator, parse_number
from lithoscope.engine.formats.text import line_batches, whole_line_blocks

_SAMPLE = 20  # lines from which the layout is judged
_TOKEN = re.compile(r""""[^"]*"|'[^']*'(?!\S)|\S+""")
_RUN_ON = re.compile(r"-?\d*\.\d+(?:[eE][-+]?\d+)?(?:-\d*\.?\d+(?:[eE][-+]?\d+)?)+")


class DataReader:
    def __init__(self, text: bytes, curves: int, wrapped: bool) -> None:
        self.text = text
        self.numbers: Floats = np.empty((0, 0))
        """One row per column of the file; NaN for cells that are not numbers."""
        self.words: dict[int, dict[int, str]] = {}
        """By column and then row, the cells as written, wherever a column holds text."""
        self.rows = b""
        """One line a row, if they are valid LAS 2.0."""
        self.comments: list[str] = []
        self.notes: list[str] = []
        self.short: dict[bool, list[str]] = {True: [], False: []}
        self.skipped: list[str] = []
        self.pattern = ""
        lines = filter(is_data, (line[0].decode() for line in re.finditer(rb".+", text)))
        sample = [line for line in islice(lines, _SAMPLE) if re.search(r"\d", line)]
        self.delimiter = delimiter_of(sample, curves)
        seen = "\n".join(sample)
        has_commas = self.delimiter != "," and seen.count(",") > seen.count(".") and '"' not in seen
        self.decimal_mark = "," if has_commas else "."
        widths = [len(split_row(line, self.delimiter, curves)) for line in sample]
        # A depth alone on its line is a wrapped file, whatever WRAP says.
        alone = widths[:1] == [1] and max(widths) > 1 and curves not in widths
        self.wrapped = alone or (wrapped and any(width < curves for width in widths[:1]))
        if alone and not wrapped:
            self.notes.append("The data are wrapped, although WRAP says that they are not.")
        self._full_line = next((line for line in sample if len(line.split()) == curves), "")
        fits = self.wrapped or curves in widths or not widths
        self.width = curves if fits else Counter(widths).most_common(1)[0][0]

    def read(self) -> Self:
        """Fill in `numbers`, `words`, `rows`, `comments` and `notes`."""
        if self.wrapped:
            self.text = b"".join(list(self._unwrap_lines()))
        else:
            self._drop_cut_line()
        parts: list[Floats] = []
        clean, line, count = True, 0, 0
        for block in whole_line_blocks(self.text):
            if (numbers := self._parse_plain_rows(block)) is not None:
                line += len(numbers)
            else:
                lines = block.splitlines(keepends=True)
                self._keep_comments(lines)
                if (numbers := self._parse_plain_rows(b"".join(_data_lines(lines)))) is None:
                    numbers = self._mend_lines(lines, line, count)
                    clean = clean and not _data_lines(lines)
                line += len(lines)
            parts.append(numbers.T)
            count += len(numbers)
        self.numbers = np.empty((self.width, count))
        if parts:
            np.concatenate(parts, axis=1, out=self.numbers)
        self.rows = self._rows(one_line_each=line == count) if clean else b""
        self.notes += self._row_notes()
        return self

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
        if even or len(split_row(last, self.delimiter, self.width)) < self.width:
            self.text = self.text[:start]
            self.notes.append(f"The last line, at {last.split()[0][:20]}, is cut short and was left out.")

    def _unwrap_lines(self) -> Iterator[bytes]:
        def lines() -> Iterator[str]:
            for batch in line_batches(self.text):
                self._keep_comments(batch)
                yield from map(bytes.decode, batch)

        rows = _unwrap_rows(lines(), self.delimiter, self.width)
        while batch := list(islice(rows, 5000)):
            yield "".join(f"{row}\n" for row in batch).encode()

    def _parse_plain_rows(self, block: bytes) -> Floats | None:
        """None unless each line holds one finite number for each column, and nothing else."""
        text = block if block.endswith(b"\n") else block + b"\n"
        if self.decimal_mark == ",":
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
        spaced = not self.delimiter and self.decimal_mark == "." and b"\t" not in self.text
        if spaced and one_line_each and self.text.endswith(b"\n"):
            return self.text
        marks = (self.delimiter or " ").encode() + b"\t" + self.decimal_mark.encode()
        plain = bytes.maketrans(marks, b"  .")
        blocks = [b"".join(_data_lines(lines)).translate(plain) for lines in line_batches(self.text)]
        return b"".join([block if block[-1:] in b"\n" else block + b"\n" for block in blocks])

    def _mend_lines(self, lines: list[bytes], line: int, row: int) -> Floats:
        """The numbers of a block that starts at that line and row. Its text goes into `words`."""
        table = [
            found
            for at, text in enumerate(map(bytes.decode, lines), line)
            if is_data(text) and (found := self._cells(text, at)) is not None
        ]
        numbers = np.empty((len(table), self.width))
        for column, texts in enumerate(zip(*table, strict=True)):
            known = {text: parse_number(text, self.decimal_mark) for text in set(texts)}
            numbers[:, column] = [known[text] for text in texts]
            if any(math.isnan(value) and text for text, value in known.items()):
                self.words.setdefault(column, {}).update(enumerate(texts, row))
        return numbers

    def _cells(self, line: str, at: int) -> list[str] | None:
        found = split_row(line.rstrip("\n"), self.delimiter, self.width)
        if len(found) < self.width and not self.delimiter and not self.wrapped:
            found = _cut_at_columns(line, self.pattern or self._full_line, self.width) or found
        if not any(found):
            return None
        if all(math.isnan(parse_number(cell, self.decimal_mark)) for cell in found):
            self.skipped.append(line.strip()[:30])
            return None
        if len(found) > self.width:
            raise BadLine(at, f"has {len(found)} values, but there are {self.width} curves")
        if len(found) == self.width:
            self.pattern = line
            return found
        fixed = not self.delimiter and not self.wrapped
        placed = _place_under_columns(line, self.pattern, self.width) if fixed else None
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


class BadLine(Exception):
    """A line that cannot be read without guessing. It is numbered from 0 within its section."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(problem)
        self.number = number


def is_data(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def split_row(line: str, delimiter: str | None, width: int) -> list[str]:
    """The cells of a line, mended to `width` of them where that can be done in only one way."""
    if delimiter:
        row = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
        cells = [cell.strip() for cell in row]
        return cells if any(cells[width:]) else cells[:width]
    if '"' in line or "'" in line:
        cells = [t[1:-1].strip() if t[0] == t[-1] and t[0] in "\"'" else t for t in _TOKEN.findall(line)]
    else:
        cells = line.split()
    if len(cells) < width:
        return [part for cell in cells for part in _split_run_on(cell)]
    if len(cells) > width:
        # A date and its time, or a name of two words, without the quotes that it should have.
        groups = [(text, list(group)) for text, group in groupby(cells, _is_word)]
        joined = [cell for text, group in groups for cell in ([" ".join(group)] if text else group)]
        if len(joined) == width:
            return joined
    return cells


def delimiter_of(lines: Sequence[str], width: int) -> str | None:
    """What really separates the values, whatever DLM says. None is any white space."""

    def rows(separator: str) -> list[list[str]]:
        return [split_row(line, None if separator == SPACES else separator, width) for line in lines]

    separator = guess_separator(lines, rows, width)
    return None if separator == SPACES else separator


def _place_under_columns(line: str, pattern: str, width: int) -> list[str] | None:
    """A short row's cells under those of a full row, if the two are in fixed columns."""
    columns = {found.end(): column for column, found in enumerate(_TOKEN.finditer(pattern))}
    cells = [""] * width
    for found in _TOKEN.finditer(line):
        if len(columns) != width or found.end() not in columns:
            return None
        cells[columns[found.end()]] = found[0]
    return cells


def _cut_at_columns(line: str, pattern: str, width: int) -> list[str] | None:
    """Numbers that fill their fixed columns and so touch, cut where those of a full row end."""
    ends = [found.end() for found in _TOKEN.finditer(pattern)]
    if len(ends) != width or len(line.rstrip()) != ends[-1]:
        return None
    cells = [line[start:end].lstrip() for start, end in zip([0, *ends], ends, strict=False)]
    # The same number of decimals as in the full row shows that each cut is in the right place.
    for cell, model in zip(cells, _TOKEN.findall(pattern), strict=True):
        if not re.fullmatch(r"[-+]?[\d.,]+", cell) or _count_decimals(cell) != _count_decimals(model):
            return None
    return cells


def _count_decimals(cell: str) -> int:
    return len(cell.replace(",", ".").partition(".")[2])


def _unwrap_rows(lines: Iterable[str], delimiter: str | None, width: int) -> Iterator[str]:
    """Each depth's values on one line. A line that continues another becomes empty, so numbering holds."""
    parts: list[str] = []
    count = start = opening = blanks = 0
    for at, line in enumerate(lines):
        if not is_data(line):
            blanks += 1
            continue
        line = line.strip().removesuffix(delimiter or "")
        size = len(split_row(line, delimiter, width))
        if not parts:
            yield from [""] * blanks
            blanks, opening = 0, opening or size
            if opening == 1 and size != 1:
                raise BadLine(start, f"starts a wrapped depth step that does not have {width} values")
            start = at
        parts.append(line)
        count += size
        if count > width:
            raise BadLine(start, f"starts a wrapped depth step that does not have {width} values")
        if count == width:
            yield (delimiter or " ").join(parts)
            blanks += len(parts) - 1
            parts, count = [], 0
    if parts:
        yield (delimiter or " ").join(parts)


def _is_word(cell: str) -> bool:
    return math.isnan(parse_number(cell, ",")) and not NO_VALUE.fullmatch(cell)


def _split_run_on(cell: str) -> list[str]:
    """45.0-999.25 is two numbers that outgrew their columns."""
    return re.split(r"(?<=\d)(?=-)", cell) if "-" in cell[1:] and _RUN_ON.fullmatch(cell) else [cell]
