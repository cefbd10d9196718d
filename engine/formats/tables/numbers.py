"""Numbers as people type them. One that could be read in two ways is never guessed."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from lithoscope.engine.formats.numbers import parse_number
from lithoscope.engine.formats.tables.depth_marks import is_marks_only

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_BLANK = re.compile(r"(?i)|[-–—?.*]+|#?n/?a|n\.a\.|nan|null|none|#[\w/]+[!?]|-9{3,}([.,](0*|250*|9+))?")


class Ambiguous(Exception):
    """A number such as 2,887, where nothing shows what its mark means."""

    def __str__(self) -> str:
        return f"{self.args[0]} could have decimals or thousands. Write it without a thousands separator"


def is_blank(cell: str) -> bool:
    """Whether a cell says, in one way or another, that it has no value."""
    return bool(_BLANK.fullmatch(cell))


@lru_cache(4096)
def is_number(cell: str) -> bool:
    return bool(
        _NUMBER.fullmatch(cell) or _NUMBER.fullmatch(_normalise_signs_and_spaces(without_unit(cell)[0]))
    )


def without_unit(cell: str) -> tuple[str, str]:
    """A cell such as 2887.5 ft TVDSS as its number and what follows it, if that is a depth's unit."""
    found = re.fullmatch(r"(.*\d)\s*([^\W\d_][^\d]{0,20}|')", cell)
    return (found[1], found[2]) if found and is_marks_only(found[2]) else (cell, "")


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that the cells show to be decimal, else the one that the separator implies, else ""."""
    marks: set[str] = set()
    for cell in cells:
        if "," not in cell and "." in marks and cell.count(".") < 2:
            continue  # it could only show again that the point is decimal
        if "." in cell or "," in cell:
            text = _normalise_signs_and_spaces(without_unit(cell)[0])
            if _NUMBER.fullmatch(text) and not _EITHER.fullmatch(text) and not is_blank(text):
                marks.add(_own_mark(text))
    if len(marks) == 1:
        return marks.pop()
    return "" if marks or separator == ";" else "." if separator in (",", "") else "?"


def number(cell: str, mark: str) -> float:
    """NaN if the cell is no number. With the mark "?", a point is decimal and a comma is in doubt."""
    text = _normalise_signs_and_spaces(cell)
    if not _NUMBER.fullmatch(text):
        return math.nan
    if not _EITHER.fullmatch(text):
        mark = _own_mark(text)
    elif not mark or (mark == "?" and "," in text):
        raise Ambiguous(cell)
    return parse_number(text, ",", ".") if mark == "," else parse_number(text, ".", ",")


def _normalise_signs_and_spaces(cell: str) -> str:
    return _GROUP_SPACE.sub("", cell.replace("−", "-").replace("–", "-"))


def _own_mark(text: str) -> str:
    last = "," if text.rfind(",") > text.rfind(".") else "."
    return last if text.count(last) < 2 else ".,".replace(last, "")
