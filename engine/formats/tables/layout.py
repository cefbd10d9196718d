"""A sheet as a table: its title rows, headings, units and body."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.las.read import identity, read_header, table_of
from lithoscope.engine.formats.tables.grid import Row, Sheet, is_table, sheets
from lithoscope.engine.formats.tables.headings import heading_unit, is_known
from lithoscope.engine.formats.tables.numbers import is_blank, is_number
from lithoscope.engine.logs.units import depth_unit_spelled, words_of

_OPENING = 200  # rows from which the layout is judged
_LAS_SECTIONS = {"tops": "top", "core": "lith|facies|core"}


@dataclass
class Layout:
    sheet: str
    headings: list[str]
    """Empty texts where the table has none."""
    units: list[str]
    title: str
    sample: list[list[str]]
    """The first rows of the body."""
    body: Iterator[Row]
    """Can be read once. Each row has at least a cell per heading."""
    separator: str

    def column(self, at: int) -> list[str]:
        """The sample's cells that hold something."""
        return [row[at] for row in self.sample if not is_blank(row[at])]

    def is_numeric(self, at: int) -> bool:
        cells = self.column(at)
        return 2 * sum(map(is_number, cells)) >= len(cells) > 0

    def depth_unit(self, at: int) -> str:
        """What the column's heading, the row of units or the title says, or ""."""
        said = re.search(r"(?i)^(?!.*\bx\b).*?\b(units?|depths?|md)\b(.*)", self.title, re.M)
        in_title = {depth_unit_spelled(word) for word in words_of(said[2]) if word != "f"} if said else set()
        stated = heading_unit(self.headings[at]) or heading_unit(self.units[at])
        return stated or ("".join(in_title) if len(in_title - {""}) == 1 else "")

    def overflows(self, cells: list[str]) -> bool:
        """Whether a row has more cells than headings, as an unquoted comma causes."""
        return bool(self.separator) and any(cells[len(self.headings) :])


def layouts(path: Path, kind: str = "") -> list[Layout]:
    """Each sheet that has a table; in a LAS 3.0 file, the section that suits the kind."""
    is_las = path.suffix.lower() == ".las" or (path.suffix.lower() == ".txt" and not is_table(path))
    found = [
        layout
        for sheet in ([_las_sheet(path, kind)] if is_las else sheets(path))
        if (layout := _layout(sheet))
    ]
    if not found:
        what = (
            f"no section of {kind or 'that kind'}"
            if is_las
            else "no table with at least two columns and a row"
        )
        raise BadFile(f"{path.name} has {what}. Choose another file.")
    return found


def _las_sheet(path: Path, kind: str) -> Sheet:
    header = read_header(path)
    tables = (table_of(header, subject) for subject in _LAS_SECTIONS.get(kind, "").split("|") if subject)
    curves, rows = next((table for table in tables if table[1]), ([], []))
    headings = [f"{curve.mnemonic} ({curve.unit})" if curve.unit else curve.mnemonic for curve in curves]
    name, uwi = identity(header)
    table = [
        [*headings, "Well", "UWI"],
        *([*row, *[""] * (len(curves) - len(row)), name, uwi] for row in rows),
    ]
    if not name and not uwi:
        table = [row[:-2] for row in table]
    return Sheet("", iter(enumerate(table if rows else [])), ",")


def _layout(sheet: Sheet) -> Layout | None:
    opening = list(islice(sheet.rows, _OPENING))
    rows = [cells for _, cells in opening]
    filled = [sum(map(bool, cells)) for cells in rows]
    if max(filled, default=0) < 2:
        return None
    header, start = _header_row(rows, filled)
    headings = [] if header is None else [" ".join(cell.lstrip("#").split()) for cell in rows[header]]
    units: list[str] = []
    if header is not None and start < len(rows) and _is_units(rows[start], rows[start + 1 :]):
        units, start = rows[start], start + 1
    width = len(headings)
    if not headings or not sheet.separator:
        width = max([width, *map(len, rows[start:])])

    def body() -> Iterator[Row]:
        for number, cells in chain(opening[start:], sheet.rows):
            if not _is_comment(cells) and (header is None or cells != rows[header]):
                yield number, cells if len(cells) >= width else _padded(cells, width)

    rest = body()
    sample = list(islice(rest, _OPENING))
    title = "\n".join(" ".join(cells) for cells in rows[: start if header is None else header])
    return (
        Layout(
            *(sheet.name, _padded(headings, width), _padded(units, width), title),
            *([cells for _, cells in sample], chain(sample, rest), sheet.separator),
        )
        if sample
        else None
    )


def _header_row(rows: list[list[str]], filled: list[int]) -> tuple[int | None, int]:
    """Which row holds the headings, if any, and where the rest starts."""
    usual = Counter(count for count in filled if count > 1).most_common(1)[0][0]
    numeric = [any(map(is_number, cells)) for cells in rows]
    full = [at for at, cells in enumerate(rows) if filled[at] >= usual and not _is_comment(cells)]
    if not full:
        return None, len(rows)
    # Title rows can hold numbers too, so the search goes on until several full rows have.
    data = [at for at in full if numeric[at]]
    worded = [at for at in range(data[:5][-1] if data else len(rows)) if filled[at] > 1 and not numeric[at]]
    known = {at: sum(is_known(cell.lstrip("#")) for cell in rows[at]) for at in worded}
    best = max(worded, key=lambda at: (known[at], filled[at]), default=None)
    if best is not None and (known[best] > 1 or (known[best] and best <= full[0] and filled[best] >= usual)):
        return best, best + 1
    first = data[0] if data else full[0]
    above = [
        at
        for at in worded
        if at < first and filled[at] >= usual and not any(map(is_blank, filter(None, rows[at])))
    ]
    if above:
        return above[-1], above[-1] + 1
    while first and filled[first - 1] > 1 and numeric[first - 1] and not _is_comment(rows[first - 1]):
        first -= 1
    return None, first


def _is_units(cells: list[str], below: list[list[str]]) -> bool:
    """A row of words that stands over a column of numbers, one of them a depth unit."""
    if any(map(is_number, cells)) or not below:
        return False
    return any(
        heading_unit(cell) and len(cell) < 12 and is_number(under)
        for cell, under in zip(cells, below[0], strict=False)
    )


def _is_comment(cells: list[str]) -> bool:
    """A well may be called #1 Smith, but a comment has a space after its mark or stands alone."""
    return cells[0].startswith("#") and (cells[0][1:2] in ("", " ", "#") or not any(cells[1:]))


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
