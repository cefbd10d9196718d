"""PDF files, written whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter

from lithoscope.engine.formats.atomic import StrPath, atomic_write

PIXEL = 0.0254 / 96
"""Metres of paper in one unit of drawing."""
PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter, "A3": QPageSize.PageSizeId.A3}


@contextmanager
def pdf_file(path: StrPath, title: str, paper: str, sources: Iterable[StrPath]) -> Iterator[QPdfWriter]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator("Lithoscope")
    writer.setPageSize(QPageSize(PAPERS[paper]))
    writer.setPageMargins(QMarginsF(12, 12, 12, 12), QPageLayout.Unit.Millimeter)
    yield writer
    with atomic_write(path, sources, kind="PDF") as file:
        file.write(bytes(buffer.data().data()))
