"""What separates the cells of a LAS data section or a table."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

MARKS = "\t;|,"
SPACES = " "
"""Any white space."""
GAPS = "  "
"""Two spaces or more, between lined-up columns whose cells may hold single ones."""

_STRAY_MARK = re.compile(f"[{MARKS}]")
_NUMBER = re.compile(r"\s*[-+−]?\d[\d.,]*([eED][-+]?\d+)?\s*")
_GROUPED_NUMBER = re.compile(r"\s*[-+−]?\d(?:[\d.,]|\s(?=\d{3}))*\s*")
_TWO_NUMBERS = re.compile(r"\d[.,]\d+ -?\d|^[-\d.,]+ [-\d.,]+$")
_SEVERAL_NUMBERS = re.compile(r"[-+\d.,]+([\s;|]+[-+\d.,]+)+")

Splitter = Callable[[str], list[list[str]]]
"""The rows that a separator gives."""


def guess_separator(lines: Sequence[str], split: Splitter, width: int = 0) -> str:
    """The separator that gives the most whole cells in rows of one width. Numbers count most.

    A LAS header gives the `width`, and there a space never stands inside a number.
    """
    number = _NUMBER if width else _GROUPED_NUMBER

    def worth(cell: str) -> int:
        if number.fullmatch(cell):
            return 3
        return 0 if _STRAY_MARK.search(cell) else 1

    def merit(separator: str) -> float:
        rows = [row for row in split(separator) if len(row) > 1 or width]
        if width and separator != SPACES and any(_SEVERAL_NUMBERS.fullmatch(c) for row in rows for c in row):
            return -1
        widths = Counter(map(len, rows))
        usual = width or max(widths, key=widths.__getitem__, default=0)
        return sum(sum(map(worth, row)) * (1 if len(row) == usual else 0.3) for row in rows)

    marks = [mark for mark in MARKS if 3 * sum(mark in line for line in lines) >= len(lines)]
    if width:
        return max([*marks, SPACES], key=merit) if marks and lines else SPACES
    with_commas = sum(bool(re.search(r"\d\s+-?\d+,\d", line)) for line in lines)
    if marks and not (marks == [","] and 2 * with_commas > len(lines)):
        return max(marks, key=merit)
    return max([*marks, GAPS if _is_lined_up(split(GAPS)) else SPACES], key=merit)


def _is_lined_up(rows: list[list[str]]) -> bool:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    is_crowded = any(_TWO_NUMBERS.search(cell) for row in rows for cell in row)
    return 3 * max(widths.values(), default=0) > 2 * len(rows) and not is_crowded
