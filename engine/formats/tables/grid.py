"""The cells of a delimited text file, a workbook or a Petrel export, as text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.table_suffixes import TABLE_SUFFIXES, UNREAD_SUFFIXES
from lithoscope.engine.formats.tables import dialects
from lithoscope.engine.formats.tables.workbooks import Row, visible_sheets, workbook_format
from lithoscope.engine.formats.text import MEGABYTE, line_batches, open_within_limit, text_blocks

MOST_BYTES = 512 * MEGABYTE
_MARKS = "\t;|,"
_SPACES, _GAPS = " ", "  "
_RULE = re.compile(r"[#$\s]*[-=_*]{3}[-=_*+\s]*")
_GUARDED = re.compile(r"^'(?=[-=+@])")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width letters and digits
    **dict.fromkeys(map(ord, "\n\r\t\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\0\u200b\ufeff")),
}


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row]
    """Without the empty ones."""
    separator: str = ""


def is_table(path: Path) -> bool:
    """By its extension or its lack of one, unless it is a LAS file saved under that name."""
    if path.suffix.lower() not in (*TABLE_SUFFIXES, *UNREAD_SUFFIXES, ""):
        return False
    with open_within_limit(path, MOST_BYTES) as file:
        start = file.read(8192)
    is_binary = not path.suffix and b"\0" in start
    return not is_binary and not re.search(rb"(?im)^\W{0,9}~(V(ers|\s)|W(ell|\s))", start)


def sheets(path: Path, encoding: str = "") -> Iterator[Sheet]:
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise BadFile(f"{path.name} is in a format that cannot be read. Save it as .xlsx or .csv.")
    if workbook_format(path, MOST_BYTES):
        for name, rows in visible_sheets(path, MOST_BYTES):
            yield Sheet(name, _tidy_rows(rows))
        return
    batches = (
        batch for block in text_blocks(path, MOST_BYTES, encoding=encoding) for batch in line_batches(block)
    )
    rest = map(bytes.decode, chain.from_iterable(batches))
    opening = list(islice(rest, 300))
    lines = chain(opening, rest)
    if dialects.is_petrel(opening):
        yield Sheet("", _tidy_rows(dialects.petrel_rows(lines)), _SPACES)
    elif dialects.is_rms_well(opening):
        yield Sheet("", _tidy_rows(dialects.rms_rows(lines, path.name)), _SPACES)
    elif starts := dialects.column_starts(opening):
        yield Sheet("", _tidy_rows(dialects.fixed_width_rows(lines, starts)), _GAPS)
    else:
        separator = _separator([line for line in opening if line.strip()])
        yield Sheet("", _tidy_rows(_split(lines, separator, path.name)), separator)


def _tidy_rows(rows: Iterable[Row]) -> Iterator[Row]:
    for count, (number, cells) in enumerate(rows):
        if count % 1000 == 0:
            checkpoint()
        text = "".join(cells)
        if not text.isascii() or "'" in text or not text.isprintable():
            cells = [_GUARDED.sub("", unicodedata.normalize("NFC", cell).translate(_PLAIN)) for cell in cells]
        cells = list(map(str.strip, cells))
        if any(cells) and not _RULE.fullmatch(text):
            yield number, cells


def _split(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    if separator in (_SPACES, _GAPS):
        yield from enumerate((_words(line, separator) for line in lines), 1)
        return
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    start = 1
    try:
        for cells in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(record) > 1:  # a stray quote would swallow the rows below it
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            yield start, cells
            start += len(record)
            record.clear()
    except csv.Error:
        raise BadFile(f"{name}, row {start}, opens a quotation that is not closed. Correct it.") from None


def _words(line: str, separator: str) -> list[str]:
    line = re.sub(r"^#\s+", "#", line.strip())
    if separator == _SPACES:
        return dialects.quoted_words(line)
    return [cell.strip('"') for cell in re.split(r"\s{2,}|\t", line)]


def _separator(lines: Sequence[str]) -> str:
    """The separator that gives the most whole cells in rows of one width. Numbers count most."""
    stray = re.compile(f"[{_MARKS}]")

    def worth(cell: str) -> int:
        if re.fullmatch(r"\s*[-+−]?\d(?:[\d.,]|\s(?=\d{3}))*\s*", cell):
            return 3
        return 0 if stray.search(cell) else 1

    def merit(separator: str) -> float:
        rows: list[list[str]] = []
        with suppress(BadFile):
            rows.extend(cells for _, cells in _split(lines, separator, "") if len(cells) > 1)
        widths = Counter(map(len, rows))
        usual = max(widths, key=lambda width: widths[width], default=0)
        return sum(sum(map(worth, row)) * (1 if len(row) == usual else 0.3) for row in rows)

    marks = [mark for mark in _MARKS if 3 * sum(mark in line for line in lines) >= len(lines)]
    with_commas = sum(bool(re.search(r"\d\s+-?\d+,\d", line)) for line in lines)
    if marks and not (marks == [","] and 2 * with_commas > len(lines)):
        return max(marks, key=merit)
    # Columns that are lined up may hold names with single spaces in them.
    rows = [_words(line, _GAPS) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    lined_up = 3 * max(widths.values(), default=0) > 2 * len(rows)
    crowded = any(re.search(r"\d[.,]\d+ -?\d|^[-\d.,]+ [-\d.,]+$", cell) for row in rows for cell in row)
    return max([*marks, _GAPS if lined_up and not crowded else _SPACES], key=merit)
