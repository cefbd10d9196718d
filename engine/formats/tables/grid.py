"""The cells of a delimited text file, a workbook, a Petrel export or a LAS 3.0 section, as text."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.cells import GAPS, SPACES, guess_separator
from lithoscope.engine.formats.columns import MOST_CURVES
from lithoscope.engine.formats.las.header import Header, Section
from lithoscope.engine.formats.las.read import identity, read_header, rows_by_section
from lithoscope.engine.formats.tables import dialects
from lithoscope.engine.formats.tables.registry import TABLE_SUFFIXES, UNREAD_SUFFIXES
from lithoscope.engine.formats.tables.workbooks import Row, visible_sheets
from lithoscope.engine.formats.text import MEGABYTE, line_batches, open_within_limit, text_blocks
from lithoscope.engine.wells.curve import Heading

MOST_BYTES = 512 * MEGABYTE
"""Of a file, and of a workbook once unpacked."""
MOST_CHARACTERS = 10_000
"""In a cell."""

_RULE = re.compile(r"[#$\s]*[-=_*]{3}[-=_*+\s]*")
_GUARDED = re.compile(r"^'(?=[-=+@])")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width letters and digits
    **dict.fromkeys(map(ord, "\n\r\t\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\0\u200b\ufeff")),
}


LasColumn = Callable[[Path, Header, Section, list[Heading], list[str]], str]
"""Gives a further cell for a row, from its file, header, section, headings and cells."""


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row]
    """Without the empty ones."""
    separator: str = ""
    line_count: int = 0
    """Of a text file, where it is known before any row is read."""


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
    if workbook := visible_sheets(path, MOST_BYTES):
        for name, rows in workbook:
            yield Sheet(name, _tidy_rows(rows, path.name))
        return
    blocks = text_blocks(path, MOST_BYTES, encoding=encoding)
    line_count = sum(block.count(b"\n") for block in blocks)
    batches = chain.from_iterable(map(line_batches, blocks))
    rest = map(bytes.decode, chain.from_iterable(batches))
    opening = list(islice(rest, 300))
    lines = chain(opening, rest)
    if dialects.is_petrel(opening):
        rows, separator = dialects.petrel_rows(lines), SPACES
    elif dialects.is_rms_well(opening):
        rows, separator = dialects.rms_rows(lines, path.name), SPACES
    elif starts := dialects.column_starts(opening):
        rows, separator = dialects.fixed_width_rows(lines, starts), GAPS
    else:
        separator = _find_separator([line for line in opening if line.strip()])
        rows = _split_lines(lines, separator, path.name)
    yield Sheet("", _tidy_rows(rows, path.name), separator, line_count)


def las_sheet(path: Path, encoding: str, subjects: Sequence[str], further: Mapping[str, LasColumn]) -> Sheet:
    """The sections on the first subject that has any, with columns for what the header says of their rows."""
    header = read_header(path, encoding)
    tables = (rows_by_section(header, subject) for subject in subjects)
    curves, sections = next((table for table in tables if any(table[1].values())), ([], {}))
    headings = [f"{curve.mnemonic} ({curve.unit})" if curve.unit else curve.mnemonic for curve in curves]
    name, uwi = identity(header)
    names = {"Well": name, "UWI": uwi} if name or uwi else {}
    table = [[*headings, *names, *further]]
    for section, rows in sections.items():
        for row in rows:
            cells = [*row, *[""] * (len(curves) - len(row))]
            further_cells = [cell_of(path, header, section, curves, cells) for cell_of in further.values()]
            table.append([*cells, *names.values(), *further_cells])
    return Sheet("", iter(enumerate(table if sections else [])), ",")


def _tidy_rows(rows: Iterable[Row], file_name: str) -> Iterator[Row]:
    for count, (number, cells) in enumerate(rows):
        if count % 1000 == 0:
            checkpoint()
        text = "".join(cells)
        if len(cells) > MOST_CURVES or len(text) > MOST_CHARACTERS:
            cells = _keep_within_limits(cells, f"{file_name}, row {number},")
        if not text.isascii() or "'" in text or not text.isprintable():
            cells = [_GUARDED.sub("", unicodedata.normalize("NFC", cell).translate(_PLAIN)) for cell in cells]
        cells = list(map(str.strip, cells))
        if any(cells) and not _RULE.fullmatch(text):
            yield number, cells


def _keep_within_limits(cells: list[str], where: str) -> list[str]:
    """Spreadsheets may save thousands of empty cells after the last that holds something."""
    if "".join(cells[MOST_CURVES:]).strip():
        raise BadFile(f"{where} has more than {MOST_CURVES:,} columns. Remove some.")
    if max(map(len, cells)) > MOST_CHARACTERS:
        raise BadFile(f"{where} has a cell of over {MOST_CHARACTERS:,} characters. Shorten it.")
    return cells[:MOST_CURVES]


def _split_lines(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    if separator in (SPACES, GAPS):
        yield from enumerate((_split_at_spaces(line, separator) for line in lines), 1)
        return
    record: list[str] = []

    def record_lines() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    start = 1
    try:
        for cells in csv.reader(record_lines(), delimiter=separator, skipinitialspace=True):
            if len(record) > 1:  # a stray quote would swallow the rows below it
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            yield start, cells
            start += len(record)
            record.clear()
    except csv.Error:
        if len(record) == 1:  # then a cell was too long even for the csv module
            _keep_within_limits(record, f"{name}, row {start},")
        raise BadFile(f"{name}, row {start}, opens a quotation that is not closed. Correct it.") from None


def _split_at_spaces(line: str, separator: str) -> list[str]:
    line = re.sub(r"^#\s+", "#", line.strip())
    if separator == SPACES:
        return dialects.quoted_words(line)
    return [cell.strip('"') for cell in re.split(r"\s{2,}|\t", line)]


def _find_separator(lines: Sequence[str]) -> str:
    def split(separator: str) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(BadFile):
            rows.extend(cells for _, cells in _split_lines(lines, separator, ""))
        return rows

    return guess_separator(lines, split)
