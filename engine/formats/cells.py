"""The cells of a LAS data section or a table: what separates them, which are empty, and their numbers."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, equal_runs
from lithoscope.engine.formats.depth_marks import is_marks_only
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


_BLANK = re.compile(r"(?i)|[-–—?.*]+|#?n/?a|n\.a\.|nan|null|none|#[\w/]+[!?]|-9{3,}([.,](0*|250*|9+))?")
NO_VALUE = re.compile(r"|[-+]?(nan|inf|infinity|1\.#\w+)|null|none|#?n/?a|#[\w/]+[!?]|[-*?.#]+", re.I)
"""As `_BLANK`, for a LAS file. Programs write those, and their nulls are cleared as numbers."""
YES = ("yes", "y", "true", "t", "x", "1")
NO = ("no", "n", "false", "f", "0")


def is_blank(cell: str) -> bool:
    """Whether a cell says, in one way or another, that it has no value."""
    return bool(_BLANK.fullmatch(cell))


@lru_cache(4096)
def cell_text(cell: str) -> str:
    """The cell with single spaces, or "" if it is blank."""
    return "" if is_blank(cell) else " ".join(cell.split())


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


# Numbers as people type them in tables. One that could be read in two ways is never guessed.
_TYPED_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_STRAY_SHARE = 0.1  # a mark that so few of the numbers have is a misprint

LIKELY_POINT = "?."
LIKELY_COMMA = "?,"
"""Decimal marks beside which a number such as 1,250 or 1.250, with the other mark, is in doubt."""


class Ambiguous(Exception):
    """A number such as 2,887, where nothing shows what its mark means."""

    def __str__(self) -> str:
        return f"{self.args[0]} could have decimals or thousands. Write it without a thousands separator"


@lru_cache(4096)
def is_number(cell: str) -> bool:
    return bool(_TYPED_NUMBER.fullmatch(cell) or _TYPED_NUMBER.fullmatch(_bare_number(cell)))


def without_unit(cell: str) -> tuple[str, str]:
    """A cell such as 2887.5 ft TVDSS as its number and what follows it, if that is a depth's unit."""
    found = re.fullmatch(r"(.*\d\.?)\s*([^\W\d_][^\d]{0,20}|')", cell)
    return (found[1], found[2]) if found and is_marks_only(found[2]) else (cell, "")


def without_per_cent(cell: str) -> str:
    return cell.removesuffix("%").rstrip()


def find_decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that the cells show to be decimal, else the one that the separator implies, else ""."""
    counts = Counter[str]()
    for cell in cells:
        if "," not in cell and counts["."] and cell.count(".") == 1:  # the bulk of a table, so not parsed
            counts["."] += cell[-4:-3] != "."
        elif "." in cell or "," in cell:
            text = _bare_number(cell)
            if _TYPED_NUMBER.fullmatch(text) and not _EITHER.fullmatch(text) and not is_blank(text):
                counts[_own_mark(text)] += 1
    points, commas = counts["."], counts[","]
    if points and commas:
        if min(points, commas) > _STRAY_SHARE * max(points, commas):
            return ""
        return LIKELY_POINT if points > commas else LIKELY_COMMA
    if points or commas:
        return "." if points else ","
    return "" if separator == ";" else "." if separator in (",", "") else LIKELY_POINT


def parse_typed_number(cell: str, mark: str) -> float:
    """NaN if the cell is no number. `mark` is what `find_decimal_mark` found."""
    text = _normalise_signs_and_spaces(cell)
    if not _TYPED_NUMBER.fullmatch(text):
        return math.nan
    if not _EITHER.fullmatch(text):
        mark = _own_mark(text)
    elif not mark or (mark in (LIKELY_POINT, LIKELY_COMMA) and mark[-1] not in text):
        raise Ambiguous(cell)
    return parse_number(text, ",", ".") if mark[-1] == "," else parse_number(text, ".", ",")


def parse_plain_numbers(cells: Sequence[str], mark: str) -> Floats | Sequence[str]:
    """The cells as numbers if they all are plain ones or empty; otherwise as they are."""
    text = "".join(cells)
    if (
        re.search(r"[^-+\d.,eE]", text)
        or ("." in text and mark not in (".", LIKELY_POINT))
        or ("," in text and mark != ",")
    ):
        return cells
    try:
        values = np.array([cell.replace(",", ".") or "nan" for cell in cells], float)
    except ValueError:
        return cells
    return cells if np.isinf(values).any() else values


def _bare_number(cell: str) -> str:
    return _normalise_signs_and_spaces(without_unit(without_per_cent(cell))[0])


def _normalise_signs_and_spaces(cell: str) -> str:
    return _GROUP_SPACE.sub("", cell.replace("−", "-").replace("–", "-"))


def _own_mark(text: str) -> str:
    last = "," if text.rfind(",") > text.rfind(".") else "."
    return last if text.count(last) < 2 else ".,".replace(last, "")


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
