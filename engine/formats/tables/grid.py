"""The cells of a delimited text file, a workbook or a Petrel export, as text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.text import MEGABYTE, line_batches, open_within_limit, text_blocks

MOST_BYTES = 512 * MEGABYTE
_WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers")
_TABLES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", *_WORKBOOKS, *_UNREAD)
_MARKS = "\t;|,"
_SPACES, _GAPS = " ", "  "
_GUARDED = re.compile(r"^'(?=[-=+@])")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width letters and digits
    **dict.fromkeys(map(ord, "\n\r\t\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\0\u200b\ufeff")),
}

Row = tuple[int, list[str]]
"""A row's number as the user sees it, and its cells."""


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row]
    """Without the empty ones."""
    separator: str = ""


def is_table(path: Path) -> bool:
    """By its extension, unless it is a LAS file saved under another."""
    if path.suffix.lower() not in _TABLES:
        return False
    with open_within_limit(path, MOST_BYTES) as file:
        return not re.search(rb"(?im)^\W{0,9}~V(ers|\s)", file.read(8192))


def sheets(path: Path) -> Iterator[Sheet]:
    if path.suffix.lower() in _UNREAD:
        raise BadFile(f"{path.name} is in a format that cannot be read. Save it as .xlsx or .csv.")
    if path.suffix.lower() in _WORKBOOKS:
        yield from _workbook(path)
        return
    batches = (batch for block in text_blocks(path, MOST_BYTES) for batch in line_batches(block))
    lines = map(bytes.decode, chain.from_iterable(batches))
    opening = list(islice(lines, 300))
    if "BEGIN HEADER" in map(str.strip, opening):
        yield Sheet("", _filled(_petrel(chain(opening, lines))), _SPACES)
        return
    separator = _separator([line for line in opening if line.strip()])
    yield Sheet("", _filled(_split(chain(opening, lines), separator, path.name)), separator)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for count, (number, cells) in enumerate(rows):
        if count % 1000 == 0:
            checkpoint()
        text = "".join(cells)
        if not text.isascii() or "'" in text or not text.isprintable():
            cells = [_GUARDED.sub("", unicodedata.normalize("NFC", cell).translate(_PLAIN)) for cell in cells]
        cells = list(map(str.strip, cells))
        if any(cells):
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
    cells = re.split(r"\s{2,}|\t", line) if separator == _GAPS else re.findall(r'"[^"]*"|\S+', line)
    return [cell.strip('"') for cell in cells]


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


def _petrel(lines: Iterable[str]) -> Iterator[Row]:
    """Petrel lists the headings one a line, between BEGIN HEADER and END HEADER."""
    headings: list[str] | None = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line == "BEGIN HEADER":
            headings = []
        elif headings is None:
            yield number, [line] if line.startswith(("#", "VERSION")) else _words(line, _SPACES)
        elif line == "END HEADER":
            yield number, headings
            headings = None
        else:
            headings.append(line.rpartition(",")[2])


def _workbook(path: Path) -> Iterator[Sheet]:
    import openpyxl

    damaged = BadFile(f"{path.name} is damaged, locked or not a workbook. Save it again as .xlsx.")

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # some programs write a wrong size, and rows past it would be lost
        numbered = enumerate(sheet.iter_rows(values_only=True), 1)
        while True:
            try:
                with warnings.catch_warnings(action="ignore"):
                    batch = list(islice(numbered, 200))
            except Exception as error:
                raise damaged from error
            if not batch:
                return
            checkpoint()
            yield from ((number, list(map(_cell_text, cells))) for number, cells in batch)

    with open_within_limit(path, MOST_BYTES) as file:
        content = io.BytesIO(file.read())
    try:
        unpacked = sum(item.file_size for item in zipfile.ZipFile(content).infolist())
        with warnings.catch_warnings(action="ignore"):
            book = unpacked <= MOST_BYTES and openpyxl.load_workbook(content, read_only=True, data_only=True)
    except Exception as error:  # openpyxl raises whatever its XML and zip readers do
        raise damaged from error
    if not book:
        raise BadFile(f"{path.name} unpacks to more than {MOST_BYTES // MEGABYTE} MB. Split it.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Sheet(sheet.title, _filled(rows(sheet)))


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")
