"""The sheets of an .xlsx or .xls workbook, as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.spreadsheets import SHEET_ROWS
from lithoscope.engine.formats.text import MEGABYTE, open_within_limit

Row = tuple[int, list[str]]
"""A row's number as the user sees it, and its cells."""

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xls"}


def workbook_format(path: Path, most_bytes: int) -> str:
    """By the file's first bytes, since many programs save plain text as .xls. "" if it is no workbook."""
    with open_within_limit(path, most_bytes) as file:
        found = _SIGNATURES.get(file.read(4), "")
    return found or ("xlsx" if path.suffix.lower() in (".xlsx", ".xlsm") else "")


def visible_sheets(path: Path, most_bytes: int) -> Iterator[tuple[str, Iterator[Row]]]:
    with open_within_limit(path, most_bytes) as file:
        content = file.read()
    if workbook_format(path, most_bytes) == "xls":
        return _xls_sheets(path, content)
    return _xlsx_sheets(path, io.BytesIO(content), most_bytes)


def _damage_error(path: Path) -> BadFile:
    return BadFile(f"{path.name} is damaged, locked or not a workbook. Save it again as .xlsx.")


def _xls_sheets(path: Path, content: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    import xlrd

    def text_of(cell: Any) -> str:
        return "#N/A" if cell.ctype == xlrd.XL_CELL_ERROR else _cell_text(cell.value)

    try:
        book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), ragged_rows=True)
    except Exception as error:  # xlrd raises whatever a damaged record leads to
        raise _damage_error(path) from error
    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, enumerate((list(map(text_of, cells)) for cells in sheet.get_rows()), 1)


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
    numbered = enumerate(sheet.iter_rows(values_only=True), 1)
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
        yield from ((number, list(map(_cell_text, cells))) for number, cells in batch)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).removesuffix(" 00:00:00")
