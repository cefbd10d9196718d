"""Headings, prose, tables and figures, flowed onto pages. No word is broken, and no heading is left alone."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from pandas import DataFrame
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.tables import cell_text, decimals_of, rows_of, title_of
from lithoscope.gui.widgets.theme import LIGHT, plot_font

Draw = Callable[[QPainter], None]


class Style(NamedTuple):
    pixels: int
    bold: bool = False
    colour: str = LIGHT.text

    @property
    def line(self) -> float:
        return round(self.pixels * 1.35)

    def width(self, text: str) -> float:
        return _measure(self.pixels, self.bold, text)

    def shorten(self, text: str, width: float) -> str:
        return _metrics(self.pixels, self.bold).elidedText(text, Qt.TextElideMode.ElideRight, width)


TITLE, HEADING, CAPTION = Style(24, True), Style(16, True), Style(11, True)
PROSE, NOTE, WARNING = Style(11), Style(10, colour=LIGHT.muted), Style(11, colour=LIGHT.warning)
_CELL, _COLUMN_HEADING = Style(10), Style(9, True)
_NUMBER = re.compile(r"(-?[\d.]+(e[-+]\d+)?)?")
_PADDING = 5
_ROOMY = 16
"""The most that a column is widened by, to fill the page."""
_LONG_TEXT = 190
"""A column of longer texts wraps."""
_ROWS_TOGETHER = 14
"""A table of no more rows is not divided between pages."""


class Placed(NamedTuple):
    x: float
    top: float
    text: str


class Pages:
    """All is laid out before anything is painted, so that the first page can list the others."""

    def __init__(self, size: QSizeF) -> None:
        self.size, self.width = size, size.width()
        self.pages: list[list[Draw]] = [[]]
        self.headings: list[tuple[str, int]] = []
        """Each section's title, and its page from 1."""
        self._y = 0.0
        self._waiting: list[tuple[str, Style]] = []

    def heading(self, text: str) -> None:
        """It waits for what follows, to go on the same page."""
        self._waiting.append((text, HEADING))

    def caption(self, text: str) -> None:
        self._waiting.append((text, CAPTION))

    def prose(self, text: str, style: Style = PROSE) -> None:
        lines = wrap(text, style, self.width)
        for number, line in enumerate(lines):
            top = self._take(style.line + (0 if number else 5), style.line * min(len(lines) - number, 3) + 5)
            self._write(style, [Placed(0, top + (0 if number else 5), line)])

    def figure(self, height: float, paint: Callable[[QPainter, QRectF], None], gap: float = 6) -> None:
        box = QRectF(0, self._take(height + gap) + gap, self.width, height)
        self.pages[-1].append(lambda painter: paint(painter, box))

    def index(self, entries: Sequence[tuple[str, int]], count: int, across: int) -> None:
        """Room for so many titles with their pages, in columns. The `entries` may be filled in later."""
        down, width = -(-count // across), self.width / across

        def paint_row(row: int, painter: QPainter, box: QRectF) -> None:
            for column, (title, page) in enumerate(entries[row::down]):
                left, right = column * width, (column + 1) * width - 24 - PROSE.width(str(page))
                texts = [
                    Placed(left, box.top(), PROSE.shorten(title, right - left - 6)),
                    Placed(right, box.top(), str(page)),
                ]
                paint_texts(PROSE, texts, painter)

        for row in range(down):
            self.figure(PROSE.line, partial(paint_row, row), gap=0 if row else 6)

    def keep_room(self, height: float) -> None:
        """Start a page, unless so much fits on this one."""
        self._take(0, min(height, self.size.height() / 2))

    def whole_page(self, draw: Draw) -> None:
        if self._y:
            self.pages.append([])
        self.pages[-1].append(draw)
        self._y = self.size.height()

    def table(self, table: DataFrame, keys: int = 1) -> None:
        """Under its title. One that is too wide goes on below, with its first `keys` columns again."""
        if table.empty:
            return
        rows, decimals = rows_of(table), decimals_of(table)
        columns = [
            _Column(str(heading), cells, decimals, self.width)
            for heading, cells in zip(table.columns, zip(*rows, strict=True), strict=True)
        ]
        for number, part in enumerate(_split_columns(columns, keys, self.width)):
            self._add_rows(title_of(table), part, is_continued=number > 0)

    def _add_rows(self, title: str, columns: Sequence["_Column"], is_continued: bool) -> None:
        widths = _share_width(columns, self.width)

        def lay_out(texts: Sequence[str], style: Style) -> tuple[float, list[Placed]]:
            placed, left, most = [], 0.0, 1
            for text, column, width in zip(texts, columns, widths, strict=True):
                lines = wrap(text, style, width - 2 * _PADDING)
                for at, line in enumerate(lines):
                    x = width - _PADDING - style.width(line) if column.is_numbers else _PADDING
                    placed.append(Placed(left + x, 2 + at * style.line, line))
                left, most = left + width, max(most, len(lines))
            return most * style.line + 3, placed

        head_height, head = lay_out([column.heading for column in columns], _COLUMN_HEADING)
        rows = [lay_out(texts, _CELL) for texts in zip(*(column.texts for column in columns), strict=True)]
        together = sum(height for height, _ in (rows if len(rows) <= _ROWS_TOGETHER else rows[:4]))
        right, start = sum(widths), 0
        while start < len(rows):
            checkpoint()
            self.caption(f"{title} (continued)" if is_continued or start else title)
            needed = min(together, self.size.height() / 3) if not start else self.size.height()
            top = self._take(head_height + 4, head_height + 4 + max(needed, rows[start][0])) + 4
            band, cells, rules = QRectF(0, top, right, head_height), list[Placed](), list[QLineF]()
            while start < len(rows) and (not rules or self._y + rows[start][0] <= self.size.height()):
                height, placed = rows[start]
                cells += (each._replace(top=self._y + each.top) for each in placed)
                self._y, start = self._y + height, start + 1
                rules.append(QLineF(0, self._y, right, self._y))
            self.pages[-1].append(partial(_paint_rules, band, rules))
            self._write(_COLUMN_HEADING, [each._replace(top=top + each.top) for each in head])
            self._write(_CELL, cells)

    def _take(self, height: float, needed: float = 0.0) -> float:
        """The top of room below any waiting headings. It starts a page unless `needed` fits."""
        waiting = [(text, style, wrap(text, style, self.width)) for text, style in self._waiting]
        above = sum(style.pixels * 1.3 + style.line * len(lines) for _, style, lines in waiting)
        if self._y and self._y + above + max(height, needed) > self.size.height():
            self.pages.append([])
            self._y = 0.0
        for text, style, lines in waiting:
            self._y += style.pixels * 1.3 if self._y else 0
            self._write(style, [Placed(0, self._y + at * style.line, line) for at, line in enumerate(lines)])
            self._y += style.line * len(lines)
            if style is HEADING:
                self.headings.append((text, len(self.pages)))
        self._waiting, self._y = [], self._y + height
        return self._y - height

    def _write(self, style: Style, texts: Sequence[Placed]) -> None:
        self.pages[-1].append(partial(paint_texts, style, texts))


def paint_texts(style: Style, texts: Sequence[Placed], painter: QPainter) -> None:
    painter.setFont(plot_font(style.pixels, style.bold))
    painter.setPen(QColor(style.colour))
    for x, top, text in texts:
        painter.drawText(QPointF(x, top + style.pixels), text)


def _paint_rules(band: QRectF, rules: Sequence[QLineF], painter: QPainter) -> None:
    painter.fillRect(band, QColor(LIGHT.grid))
    painter.setPen(QPen(QColor(LIGHT.grid), 0.6))
    painter.drawLines(rules)


def wrap(text: str, style: Style, width: float) -> list[str]:
    """Lines end only at spaces, unless one word is wider than the whole line."""
    if style.width(text) <= width and "\n" not in text:
        return [text] if text else []
    lines: list[str] = []
    for word in text.split():
        if lines and style.width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        while len(word) > 1 and style.width(word) > width:
            fitting = max(int(len(word) * width / style.width(word) * 0.9), 1)
            lines, word = [*lines, word[:fitting]], word[fitting:]
        lines.append(word)
    return lines


class _Column:
    def __init__(self, heading: str, cells: Sequence[object], decimals: int, page_width: float) -> None:
        self.heading, self.texts = heading, [cell_text(cell, decimals) for cell in cells]
        self.is_numbers = heading != "Well" and all(map(_NUMBER.fullmatch, self.texts))
        distinct = set(self.texts)
        longest = max(map(_CELL.width, distinct))
        words = [_COLUMN_HEADING.width(word) for word in heading.split()]
        if longest > _LONG_TEXT:
            words += [_LONG_TEXT * 0.6, *(_CELL.width(word) for text in distinct for word in text.split())]
        else:
            words.append(longest)
        self.least = min(max(words), 0.6 * page_width) + 2 * _PADDING + 1
        usual = sum(map(_CELL.width, self.texts)) / len(self.texts)
        self.most = max(min(longest, 4 * usual) + 2 * _PADDING + 1, self.least)
        """What it needs for no cell to wrap, but for a few that are far longer than the rest."""


def _split_columns(columns: Sequence[_Column], keys: int, width: float) -> list[list[_Column]]:
    parts = [list(columns[:keys])]
    for column in columns[keys:]:
        if parts[-1][keys:] and sum(each.least for each in (*parts[-1], column)) > width:
            parts.append(list(columns[:keys]))
        parts[-1].append(column)
    return parts


def _share_width(columns: Sequence[_Column], width: float) -> list[float]:
    """Spare room goes first to the columns that wrap."""
    least, wanted = sum(each.least for each in columns), sum(each.most - each.least for each in columns)
    if least > width:
        return [each.least * width / least for each in columns]
    granted = min((width - least) / wanted, 1.0) if wanted else 0.0
    extra = min((width - least - granted * wanted) / len(columns), _ROOMY)
    return [each.least + granted * (each.most - each.least) + extra for each in columns]


@cache
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(plot_font(pixels, bold))


@lru_cache(maxsize=50_000)
def _measure(pixels: int, bold: bool, text: str) -> float:
    return _metrics(pixels, bold).horizontalAdvance(text)
