"""Tables as CSV or xlsx, in which users' text never becomes a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.atomic import StrPath, atomic_write

_FORMULA = re.compile(r"(?![-+]\d*[.,]?\d+([eE][-+]?\d+)?%?\Z)(\s*[-=+@]|[\t\r])")
SHEET_ROWS = 1_048_576


def safe_cell(value: object) -> str | int | float:
    """A cell for CSV or the clipboard. Missing is "", and text that could be a formula gets a leading '."""
    value = _to_plain_value(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_table(
    path: StrPath, headings: Sequence[str], rows: Iterable[Sequence[object]], sources: Iterable[StrPath] = ()
) -> None:
    """Write CSV or xlsx, as the extension says."""
    check_table_name(path)
    write = _write_csv if Path(path).suffix.lower() == ".csv" else _write_xlsx
    with atomic_write(path, sources, durable=False) as file:
        write(file, chain([headings], rows))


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


def _write_xlsx(file: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    table = list(islice(rows, SHEET_ROWS + 1))
    if len(table) > SHEET_ROWS:
        raise BadFile(f"A worksheet holds at most {SHEET_ROWS:,} rows. Write a .csv instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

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
    book.save(file)
