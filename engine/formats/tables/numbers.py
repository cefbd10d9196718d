"""Numbers as people type them. One that could be read in two ways is never guessed."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from lithoscope.engine.formats.cells import parse_number
from lithoscope.engine.formats.tables.depth_marks import is_marks_only

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_BLANK = re.compile(r"(?i)|[-–—?.*]+|#?n/?a|n\.a\.|nan|null|none|#[\w/]+[!?]|-9{3,}([.,](0*|250*|9+))?")
_STRAY = 0.1  # a mark that so few of the numbers have is a misprint

LIKELY_POINT = "?."
LIKELY_COMMA = "?,"
"""Decimal marks beside which a number such as 1,250 or 1.250, with the other mark, is in doubt."""


class Ambiguous(Exception):
    """A number such as 2,887, where nothing shows what its mark means."""

    def __str__(self) -> str:
        return f"{self.args[0]} could have decimals or thousands. Write it without a thousands separator"


def is_blank(cell: str) -> bool:
    """Whether a cell says, in one way or another, that it has no value."""
    return bool(_BLANK.fullmatch(cell))


@lru_cache(4096)
def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _NUMBER.fullmatch(_bare_number(cell)))


def without_unit(cell: str) -> tuple[str, str]:
    """A cell such as 2887.5 ft TVDSS as its number and what follows it, if that is a depth's unit."""
    found = re.fullmatch(r"(.*\d\.?)\s*([^\W\d_][^\d]{0,20}|')", cell)
    return (found[1], found[2]) if found and is_marks_only(found[2]) else (cell, "")


def without_per_cent(cell: str) -> str:
    return cell.removesuffix("%").rstrip()


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that the cells show to be decimal, else the one that the separator implies, else ""."""
    counts = Counter[str]()
    for cell in cells:
        if (
            "," not in cell and counts["."] and cell.count(".") == 1
        ):  # the bulk of a table, so it is not parsed
            counts["."] += cell[-4:-3] != "."
        elif "." in cell or "," in cell:
            text = _bare_number(cell)
            if _NUMBER.fullmatch(text) and not _EITHER.fullmatch(text) and not is_blank(text):
                counts[_own_mark(text)] += 1
    points, commas = counts["."], counts[","]
    if points and commas:
        if min(points, commas) > _STRAY * max(points, commas):
            return ""
        return LIKELY_POINT if points > commas else LIKELY_COMMA
    if points or commas:
        return "." if points else ","
    return "" if separator == ";" else "." if separator in (",", "") else LIKELY_POINT


def number(cell: str, mark: str) -> float:
    """NaN if the cell is no number. `mark` is what `decimal_mark` found."""
    text = _normalise_signs_and_spaces(cell)
    if not _NUMBER.fullmatch(text):
        return math.nan
    if not _EITHER.fullmatch(text):
        mark = _own_mark(text)
    elif not mark or (mark in (LIKELY_POINT, LIKELY_COMMA) and mark[-1] not in text):
        raise Ambiguous(cell)
    return parse_number(text, ",", ".") if mark[-1] == "," else parse_number(text, ".", ",")


def _bare_number(cell: str) -> str:
    return _normalise_signs_and_spaces(without_unit(without_per_cent(cell))[0])


def _normalise_signs_and_spaces(cell: str) -> str:
    return _GROUP_SPACE.sub("", cell.replace("−", "-").replace("–", "-"))


def _own_mark(text: str) -> str:
    last = "," if text.rfind(",") > text.rfind(".") else "."
    return last if text.count(last) < 2 else ".,".replace(last, "")
