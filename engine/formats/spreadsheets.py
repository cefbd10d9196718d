"""Tables as CSV or xlsx, in which users' text never becomes a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.atomic import StrPath, atomic_write

_FORMULA = re.compile(r"(?![-+]\d*[.,]?\d+([eE][-+]?\d+)?%?\Z)(\s*[-=+@]|[\t\r])")
SHEET_ROWS = 1_048_576
_MEASURED_ROWS = 50
_WIDEST_COLUMN = 100  # letters


def safe_cell(value: object) -> str | int | float:
    """A cell for CSV or the clipboard. Missing is "", and text that could be a formula gets a leading '."""
    value = _to_plain_value(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_table(
    path: StrPath, headings: Sequence[str], rows: Iterable[Sequence[object]], sources: Iterable[StrPath] = ()
) -> None:
    """Write CSV or xlsx, as the extension says."""
    check_table_name(path)
    if is_workbook(path):
        write_workbook(path, {"Sheet": chain([headings], rows)}, sources)
        return
    with atomic_write(path, sources, durable=False) as file:
        _write_csv(file, chain([headings], rows))


def is_workbook(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def check_table_name(path: StrPath) -> None:
    if Path(path).suffix.lower() not in (".csv", ".xlsx"):
        raise BadFile(f"Cannot write a table as {Path(path).name}. End the name with .csv or .xlsx.")


def _to_plain_value(value: object) -> str | int | float:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return value if math.isfinite(value) else ""
    return value if isinstance(value, int) else "" if value is None else str(value)


def _write_csv(file: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    rows, blocks = iter(rows), []
    while batch := list(islice(rows, 500)):
        checkpoint()
        text = io.StringIO()
        csv.writer(text).writerows(map(safe_cell, row) for row in batch)
        blocks.append(text.getvalue().encode())
    # Excel needs the byte-order mark to read UTF-8, but it trips other programs, so ASCII goes without.
    file.writelines([b"" if all(block.isascii() for block in blocks) else "\ufeff".encode(), *blocks])


def write_workbook(
    path: StrPath, sheets: Mapping[str, Iterable[Sequence[object]]], sources: Iterable[StrPath] = ()
) -> None:
    """Write xlsx. Each sheet's first row is its headings."""
    from openpyxl import Workbook

    tables = {name: list(islice(rows, SHEET_ROWS + 1)) for name, rows in sheets.items()}
    if any(len(table) > SHEET_ROWS for table in tables.values()):
        raise BadFile(f"A worksheet holds at most {SHEET_ROWS:,} rows. Write a .csv instead.")
    with atomic_write(path, sources, durable=False) as file:
        book = Workbook(write_only=True)
        for name, table in tables.items():
            _fill_sheet(book.create_sheet(name), table)
        book.save(file)


def _fill_sheet(sheet: Any, table: Sequence[Sequence[object]]) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip_longest(*table[:_MEASURED_ROWS]), 1):
        longest = max((len(value) for value in column if isinstance(value, str)), default=0)
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, 10), _WIDEST_COLUMN)

    def cell(value: str | int | float) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        text.quotePrefix = bool(_FORMULA.match(value))
        return text

    for row in table:
        checkpoint()
        sheet.append([cell(_to_plain_value(value)) for value in row])
