"""The cells of a LAS data section or a table: what separates them, and the numbers that they hold."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs
from lithoscope.engine.logs.roles.curve_units import FRACTION, spell_fraction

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


def parse_number(text: str, decimal_mark: str = ".", grouping: str = "") -> float:
    """NaN unless the text is a finite number. `grouping` may stand between its thousands.

    Fortran writes exponents with a D.
    """
    if grouping and grouping in text:
        if not _grouping_pattern(decimal_mark, grouping).fullmatch(text):
            return math.nan
        text = text.replace(grouping, "")
    if "_" in text:  # which Python would pass over
        return math.nan
    try:
        value = float(text.replace(decimal_mark, ".").replace("D", "E"))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


@cache
def _grouping_pattern(decimal_mark: str, grouping: str) -> re.Pattern[str]:
    return re.compile(rf"[-+]?\d+([{grouping}]\d\d)*([{grouping}]\d{{3}})+([{decimal_mark}]\d*)?")


_NULLS = (
    *(-999.0, -999.25, -999.9, -999.99, -9999.0, -9999.25, -9999.9, -9999.99, -32767.0, -32768.0),
    *(-99925.0, -99999.0, -99999.25, -99999.99, -999250.0, -999999.0, -999999.25, -9999999.0),
)
_LIMITS = np.sort(np.add.outer(_NULLS, [-0.005, 0.005]), axis=None)
_HUGE = 1e29
_UNSIGNED = (999.25, 9999.25)


def clear_declared(values: Floats, null: float) -> None:
    """Put NaN in place of the header's NULL.

    A NULL of -0.0 leaves true zeros alone, and an elevation keeps a NULL that it passes through.
    """
    found = values == null
    if null == 0 and np.signbit(null):
        found &= np.signbit(values)
    elif null <= -999 and found.any() and (values < null).any():
        at = 1 + np.flatnonzero(found[1:-1])
        at = at[(values[at - 1] < null) != (values[at + 1] < null)]
        found[at[_on_trend(values, at)]] = False
    values[found] = np.nan


def clear_undeclared(values: Floats) -> set[float]:
    """Put NaN in place of the usual null values, and say which ones there were."""
    lowest, highest = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    if lowest > -999 and highest < 999.25:
        return set()
    found = np.abs(values) >= _HUGE if max(-lowest, highest) >= _HUGE else np.zeros(len(values), bool)
    if lowest <= -999:
        # Single precision and unit conversions blur the last digits of a null.
        at = np.flatnonzero(values < -998.99)
        at = at[np.searchsorted(_LIMITS, values[at]) % 2 == 1]
        found[at[~_on_trend(values, at)]] = True
    for null in _UNSIGNED:
        if highest == null and ((same := values == null)[1:] & same[:-1]).any():
            found |= same
    met = values[found]
    nulls = set(met[equal_runs(met)[0]].tolist())
    values[found] = np.nan
    return nulls


def _on_trend(values: Floats, at: np.ndarray) -> Mask:
    """An elevation passes through -999 on its way down: such a value is beside others nearly like it."""
    beside = np.abs(values[np.clip([at - 1, at + 1], 0, len(values) - 1)] - values[at])
    inside = np.array([at > 0, at < len(values) - 1])
    return (((beside > 0) & (beside < 5)) | ~inside).all(axis=0) & inside.any(axis=0)


def in_one_unit(values: Floats, has_sign: Mask, unit: str, name: str) -> tuple[Floats, str, list[str]]:
    """A column's values, their unit, and any note. A heading that states fractions stands.

    A spreadsheet shows 0.2 in a cell that has lost its format, between cells of 18.5% and 21.0%.
    """
    has_sign = has_sign & ~np.isnan(values)
    if not has_sign.any():
        return values, unit, []
    if spell_fraction(unit) == FRACTION:
        return np.where(has_sign, (values / 100).round(12), values), unit, []
    bare = values[~has_sign & ~np.isnan(values)]
    if bare.any() and bare.max() <= 1 < np.median(values[has_sign]):
        note = f"In {name}, numbers without a per cent sign, such as {bare.max():g}, are taken as fractions."
        return np.where(has_sign, values, (values * 100).round(10)), "%", [note]
    return values, "%", []
