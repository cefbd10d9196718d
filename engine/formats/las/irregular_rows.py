"""Data lines that are not plain rows of numbers: wrapped, run together, short, or holding text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from lithoscope.engine.formats.cells import NO_VALUE, SPACES, guess_separator, parse_number

_TOKEN = re.compile(r""""[^"]*"|'[^']*'(?!\S)|\S+""")
_RUN_ON = re.compile(r"-?\d*\.\d+(?:[eE][-+]?\d+)?(?:-\d*\.?\d+(?:[eE][-+]?\d+)?)+")


class BadLine(Exception):
    """A line that cannot be read without guessing. It is numbered from 0 within its section."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(problem)
        self.number = number


def is_data(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def number(cell: str, decimal_comma: bool = False) -> float:
    """NaN if the cell is not a number."""
    return parse_number(cell, "," if decimal_comma else ".")


def split(line: str, delimiter: str | None, width: int) -> list[str]:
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
        return [split(line, None if separator == SPACES else separator, width) for line in lines]

    separator = guess_separator(lines, rows, width)
    return None if separator == SPACES else separator


def place_under_columns(line: str, pattern: str, width: int) -> list[str] | None:
    """A short row's cells under those of a full row, if the two are in fixed columns."""
    columns = {found.end(): column for column, found in enumerate(_TOKEN.finditer(pattern))}
    cells = [""] * width
    for found in _TOKEN.finditer(line):
        if len(columns) != width or found.end() not in columns:
            return None
        cells[columns[found.end()]] = found[0]
    return cells


def cut_at_columns(line: str, pattern: str, width: int) -> list[str] | None:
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


def unwrap_rows(lines: Iterable[str], delimiter: str | None, width: int) -> Iterator[str]:
    """Each depth's values on one line. A line that continues another becomes empty, so numbering holds."""
    parts: list[str] = []
    count = start = opening = blanks = 0
    for at, line in enumerate(lines):
        if not is_data(line):
            blanks += 1
            continue
        line = line.strip().removesuffix(delimiter or "")
        size = len(split(line, delimiter, width))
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
    return math.isnan(number(cell, True)) and not NO_VALUE.fullmatch(cell)


def _split_run_on(cell: str) -> list[str]:
    """45.0-999.25 is two numbers that outgrew their columns."""
    return re.split(r"(?<=\d)(?=-)", cell) if "-" in cell[1:] and _RUN_ON.fullmatch(cell) else [cell]
