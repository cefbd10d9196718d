"""A sheet as a table: its headings, units and body, and what its title rows say of the well."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.cells import is_blank, is_number
from lithoscope.engine.formats.depth_marks import (
    LENGTHS,
    is_marks_only,
    length_unit_spelled,
    marks_in,
    marks_in_remarks,
)
from lithoscope.engine.formats.tables.grid import Sheet, is_table, las_sheet, sheets
from lithoscope.engine.formats.tables.headings import is_known
from lithoscope.engine.formats.tables.registry import table_kind
from lithoscope.engine.formats.tables.workbooks import Row
from lithoscope.engine.logs.vertical import is_possible_elevation

MOST_ROWS = 2_000_000
MOST_CELLS = 20_000_000
"""A table of logs is held as numbers, and has limits of its own in place of these two."""

_OPENING = 200  # rows from which the layout is judged
_UNIT_CELL = re.compile(
    r"(?i).*[(\[].+[)\]]|deg\w*(/.+)?|°|%|pu|frac\w*|v/v|[gk]\w*/\w+|g?api|ohm\W?m|us/\w+"
)
_WELL = r"(?:well ?(?:bore)?[ _]?(?:name)?|borehole|uwi(?:/api#?)?|api)"
_NAMED = re.compile(rf"(?i)(?:^|[,;] ){_WELL}\s*[:=]\s*(.*\w.*)")
_NAMED_LOOSELY = re.compile(
    r"(?i)(?:^|[,;] |\b(?:for|of) )well (?!.*:)"
    r"(?![a-z]*(?:top|pick|marker|log|path|data|report|surv|core|list|head))"
    r"(\S*\d.*|\S+ \S*\d.*)"
)
_ELEVATION = re.compile(
    r"(?i)(?:\b(?:e?r?kb|rte?|dfe?|eref)\b|kelly bushing|rotary table|well datum|(?:ref\w*|datum) elevation)"
    r"(?P<label>[^\d|+-]{0,45}|-MSL\W*)(?P<number>[-+]?\d+(?:[.,]\d+)?)(?![\d.,]*\d)"
    r"\.?\s*\(?(?P<unit>[a-z']*)"
)
_WORDS_FOR_TABLES = re.compile(
    r"(?i)(?<![a-z])(actual|definitive|final|surv(eys?)?|dev(iation)?|directional|data|core|rca|plugs?|tops"
    r"|picks|facies|lith(ology)?|logs?|kernmetingen|md|tvd(ss)?)(?![a-z])"
)


@dataclass
class Layout:
    sheet: str
    headings: list[str]
    """Empty texts where the table has none."""
    units: list[str]
    title: list[Row]
    """The rows above the headings."""
    sample: list[list[str]]
    """The first rows of the body."""
    body: Iterator[Row]
    """Can be read once. Each row has at least a cell per heading."""
    separator: str
    comments: list[Row] = field(default_factory=list)
    """Those that were met among the rows of the body, so far as it has been read."""
    line_count: int = 0
    """Of a text file; 0 for a workbook."""

    @property
    def title_lines(self) -> list[str]:
        return [line_of(cells) for _, cells in self.title]

    def read_body(self, file_name: str) -> list[Row]:
        """All of `body`, unless it is past the limits."""
        rows, cell_count = [], 0
        for row in self.body:
            rows.append(row)
            cell_count += len(row[1])
            if len(rows) > MOST_ROWS or cell_count > MOST_CELLS:
                raise BadFile(
                    f"{file_name} has more than {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. "
                    "Split it into smaller files."
                )
        return rows

    def column(self, at: int) -> list[str]:
        """The sample's cells that hold something."""
        return self._columns[at]

    def is_numeric(self, at: int) -> bool:
        return self._are_numeric[at]

    @cached_property
    def _columns(self) -> list[list[str]]:
        positions = range(len(self.headings))
        return [[row[at] for row in self.sample if not is_blank(row[at])] for at in positions]

    @cached_property
    def _are_numeric(self) -> list[bool]:
        return [2 * sum(map(is_number, cells)) >= len(cells) > 0 for cells in self._columns]

    def depth_unit(self, at: int) -> str:
        """What the column's heading, the row of units or the title says, or ""."""
        stated = marks_in(self.headings[at]).unit or marks_in(self.units[at]).unit
        in_title, _ = marks_in_remarks(self.title_lines)
        return stated or (in_title.pop() if len(in_title) == 1 else "")

    def reference(self, at: int) -> str:
        """How the column's heading and the row of units say that its depths are measured, or ""."""
        return marks_in(f"{self.headings[at]} {self.units[at]}").reference

    def overflows(self, cells: list[str]) -> bool:
        """Whether a row has more cells than headings, as an unquoted comma causes."""
        return bool(self.separator) and any(cells[len(self.headings) :])


def too_many_cells(path: Path, row: int) -> BadFile:
    return BadFile(f"{path.name}, row {row}, has more cells than there are headings. Correct it.")


def line_of(cells: list[str]) -> str:
    """A row of a title or a note as one line of text."""
    return " ".join(filter(None, cells)).lstrip("#$* ")


def layouts(path: Path, kind: str = "", encoding: str = "") -> list[Layout]:
    """Each sheet that has a table; in a LAS 3.0 file, the section that suits the kind."""
    if path.suffix.lower() == ".las" or (path.suffix.lower() == ".txt" and not is_table(path)):
        own = table_kind(kind or "logs")
        given: Iterable[Sheet] = [las_sheet(path, encoding, own.las_sections, own.las_columns)]
        lack = f"no section of {kind or 'that kind'}"
    else:
        given, lack = sheets(path, encoding), "no table with at least two columns and a row"
    if not (found := [layout for sheet in given if (layout := _find_layout(sheet))]):
        raise BadFile(f"{path.name} has {lack}. Choose another file.")
    return found


def _find_layout(sheet: Sheet) -> Layout | None:
    opening = list(islice(sheet.rows, _OPENING))
    rows = [cells for _, cells in opening]
    filled = [sum(map(bool, cells)) for cells in rows]
    if max(filled, default=0) < 2:
        return None
    header, start = _find_header_row(rows, filled)
    title = opening[: start if header is None else header]
    headings, units = list[str](), list[str]()
    if header is not None:
        headings, units, start = _read_header(rows, header)
    header_rows = [] if header is None else rows[header:start]
    width = len(headings)
    if not headings or not sheet.separator:
        width = max([width, *map(len, rows[start:])])

    comments: list[Row] = []

    def body() -> Iterator[Row]:
        for number, cells in chain(opening[start:], sheet.rows):
            if _is_comment(cells):
                comments.append((number, cells))
            elif cells not in header_rows:
                yield number, cells if len(cells) >= width else _pad_row(cells, width)

    rest = body()
    if not (sample := list(islice(rest, _OPENING))):
        return None
    return Layout(
        sheet=sheet.name,
        headings=_pad_row(headings, width),
        units=_pad_row(units, width),
        title=title,
        sample=[cells for _, cells in sample],
        body=chain(sample, rest),
        separator=sheet.separator,
        comments=comments,
        line_count=sheet.line_count,
    )


def _find_header_row(rows: list[list[str]], filled: list[int]) -> tuple[int | None, int]:
    """Which row holds the headings, if any, and where the rest starts."""
    usual = Counter(count for count in filled if count > 1).most_common(1)[0][0]
    numeric = [any(map(is_number, cells)) for cells in rows]
    full = [at for at, cells in enumerate(rows) if filled[at] >= usual and not _is_comment(cells)]
    if not full:
        return None, len(rows)
    # Title rows can hold numbers too, so the search goes on until several full rows have.
    data = [at for at in full if numeric[at]]
    worded = [at for at in range(data[:5][-1] if data else len(rows)) if filled[at] > 1 and not numeric[at]]
    known = {at: sum(is_known(cell.lstrip("#$*")) for cell in rows[at]) for at in worded}
    # Units such as MD and TVDSS look like headings, but stand under them.
    worded = [
        at
        for at in worded
        if not (
            known.get(at - 1) and filled[at - 1] >= filled[at] and all(map(_is_unit, filter(None, rows[at])))
        )
    ]
    # A title with a separator in it is narrower than the rows.
    wide = [at for at in worded if len(rows[at]) >= usual and known[at]]
    best = max(wide or worded, key=lambda at: (known[at], filled[at]), default=None)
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


def _read_header(rows: list[list[str]], header: int) -> tuple[list[str], list[str], int]:
    """The headings, which may run over two rows; the units under them; and where the body starts."""
    headings = [" ".join(cell.lstrip("#$*").split()) for cell in rows[header]]

    def units_in(at: int) -> list[str]:
        cells = rows[at] if at < len(rows) else []
        cells = _join_datums(cells) if len(cells) > len(headings) else cells
        return cells if _is_units(cells, rows[at + 1 : at + 20]) else []

    start = header + 1
    if not units_in(start) and units_in(start + 1) and not any(map(is_number, rows[start])):
        headings = headings if _is_comment(rows[start]) else _join_rows(headings, rows[start])
        start += 1
    units: list[str] = []
    while cells := units_in(start):
        units, start = _join_rows(units, cells), start + 1
    return headings, units, start


def _join_rows(upper: list[str], lower: list[str]) -> list[str]:
    return [" ".join(pair).strip() for pair in zip_longest(upper, lower, fillvalue="")]


def _is_units(cells: list[str], below: list[list[str]]) -> bool:
    """A row of words with a unit that stands over a column of numbers."""
    if any(map(is_number, cells)):
        return False
    numeric = {at for row in below for at, cell in enumerate(row) if is_number(cell)}
    return any(at in numeric and _is_unit(cell) for at, cell in enumerate(cells))


def _is_unit(cell: str) -> bool:
    return 0 < len(cell) < 30 and (is_marks_only(cell) or cell == "mD" or bool(_UNIT_CELL.fullmatch(cell)))


def _join_datums(cells: list[str]) -> list[str]:
    """Where spaces separate the columns, m RKB is one unit in two cells."""
    joined: list[str] = []
    for cell in cells:
        if joined and marks_in(joined[-1]).unit and not marks_in(cell).unit and is_marks_only(f"m {cell}"):
            joined[-1] = f"{joined[-1]} {cell}".strip()
        else:
            joined.append(cell)
    return joined


def _is_comment(cells: list[str]) -> bool:
    """A well may be called #1 Smith, but a comment has a space after its mark or stands alone."""
    first = cells[0]
    return first.startswith("$") or (
        first.startswith("#") and (first[1:2] in ("", " ", "#") or not any(cells[1:]))
    )


def _pad_row(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def wells_named(rows: Iterable[Row], in_prose: bool = True) -> list[str]:
    """The names and UWIs in rows such as `Well: A-1`, and if `in_prose`, such as `Core of well A-1`."""
    names = []
    for _, cells in rows:
        texts = [text for cell in cells if (text := cell.lstrip("#$* "))]
        line = " ".join(texts)
        if len(texts) == 2 and re.fullmatch(rf"(?i){_WELL}\s*[:=]?", texts[0]):
            names.append(texts[1])
        elif found := _NAMED.search(line) or (_NAMED_LOOSELY.search(line) if in_prose else None):
            # What follows a second label belongs to that label.
            own = "" if any(text.endswith(":") for text in texts[1:2] if texts[0].endswith(":")) else found[1]
            names.append(re.split(r"[,;]\s|\s+\S+:", own)[0].strip())
    return [name for name in names if any(map(str.isalnum, name))]


def well_in_file_name(stem: str) -> str:
    """F-12_ACTUAL is of the well F-12."""
    return _WORDS_FOR_TABLES.sub(" ", stem).strip(" _-.")


def elevation_in_title(layout: Layout, table_unit: str) -> float | None:
    """In metres, the height of the rig floor above sea level. It is in `table_unit` unless it states one."""
    for line in layout.title_lines:
        found = _ELEVATION.search(line)
        if not found or re.search(r"(?i)\b(ground|gl|sea ?bed|water|depth|td)\b", found["label"]):
            continue
        is_depth = re.search(r"(?i)\b(depths?|td|md)\b[^:]*$", line[: found.start()])
        if not is_depth:
            units = map(length_unit_spelled, [found["unit"], *re.findall(r"\w+", found["label"])])
            metres = float(found["number"].replace(",", ".")) * LENGTHS[next(filter(None, units), table_unit)]
            return metres if is_possible_elevation(metres) else None
    return None
