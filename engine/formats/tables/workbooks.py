"""The sheets of an .xlsx or .xls workbook, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.spreadsheets import SHEET_ROWS
from lithoscope.engine.formats.text import MEGABYTE, open_within_limit

Row = tuple[int, list[str]]
"""A row's number as the user sees it, and its cells."""

_XLSX_SIGNATURE, _XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


def visible_sheets(path: Path, most_bytes: int) -> Iterator[tuple[str, Iterator[Row]]] | None:
    """None if it is no workbook. Its first bytes tell, since many programs save plain text as .xls."""
    with open_within_limit(path, most_bytes) as file:
        start = file.peek(4)[:4]
        if start == _XLS_SIGNATURE:
            return _xls_sheets(path, file.read())
        if start == _XLSX_SIGNATURE or path.suffix.lower() in (".xlsx", ".xlsm"):
            return _xlsx_sheets(path, io.BytesIO(file.read()), most_bytes)
    return None


def _damage_error(path: Path) -> BadFile:
    return BadFile(f"{path.name} is damaged, locked or not a workbook. Save it again as .xlsx.")


def _xls_sheets(path: Path, content: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    import xlrd

    def text_of(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return "#N/A"
        return _cell_text(cell.value, formats.get(cell.xf_index, ""))

    try:
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), ragged_rows=True, formatting_info=True
        )
        formats = {
            at: book.format_map[style.format_key].format_str or ""
            for at, style in enumerate(book.xf_list)
            if style.format_key in book.format_map
        }
    except Exception as error:  # xlrd raises whatever a damaged record leads to
        raise _damage_error(path) from error
    for sheet in book.sheets():
        if not sheet.visibility:
            rows = (_without_empty_end(list(map(text_of, cells))) for cells in sheet.get_rows())
            yield sheet.name, enumerate(rows, 1)


def _without_empty_end(cells: list[str]) -> list[str]:
    """Cells that have only a format are no columns."""
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _xlsx_sheets(path: Path, content: io.BytesIO, most_bytes: int) -> Iterator[tuple[str, Iterator[Row]]]:
    import openpyxl

    try:
        fits = sum(item.file_size for item in zipfile.ZipFile(content).infolist()) <= most_bytes
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(content, read_only=True, data_only=True) if fits else None
    except Exception as error:  # openpyxl raises whatever its XML and zip readers do
        raise _damage_error(path) from error
    if book is None:
        raise BadFile(f"{path.name} unpacks to more than {most_bytes // MEGABYTE} MB. Split it.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _xlsx_rows(path, sheet)


def _xlsx_rows(path: Path, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write a wrong size, and rows past it would be lost
    numbered = enumerate((list(map(_xlsx_cell_text, cells)) for cells in sheet.iter_rows()), 1)
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                batch = list(islice(numbered, 200))
        except Exception as error:
            raise _damage_error(path) from error
        if not batch:
            return
        if batch[-1][0] > SHEET_ROWS:  # openpyxl would count up to any row number that a file states
            raise _damage_error(path)
        checkpoint()
        yield from batch


def _xlsx_cell_text(cell: Any) -> str:
    is_styled_number = cell.data_type == "n" and cell.value is not None and cell.has_style
    return _cell_text(cell.value, cell.number_format if is_styled_number else "")


@lru_cache(256)
def _is_percentage(number_format: str) -> bool:
    """Whether the format shows 0.185 as 18.5%. A sign in quotation marks is only a label."""
    return "%" in _LITERAL_IN_FORMAT.sub("", number_format)


def _cell_text(value: object, number_format: str) -> str:
    if number_format and isinstance(value, int | float) and _is_percentage(number_format):
        return f"{100 * value:.15g}%"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")
