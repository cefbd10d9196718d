"""A legend that wraps to the width that it is given."""

from collections.abc import Iterable, Sequence

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.gui.plotting.figure import SYMBOLS
from lithoscope.gui.plotting.patterns import fill_facies
from lithoscope.gui.widgets.theme import Ink, ink, plot_font

Entry = tuple[str, Facies]
_ROW = 17
_SWATCH = 22
_MARGIN = 5
_MOST_HEIGHT = 8 * _ROW + 2 * _MARGIN


def entries_of(schemes: Iterable[Scheme]) -> list[Entry]:
    """Each facies once, however many of the schemes have it."""
    found = {(f.code, f.name, f.colour, f.pattern): f for scheme in schemes for f in scheme.facies}
    return [(facies.label, facies) for facies in found.values()]


def legend_height(entries: Sequence[Entry], width: float) -> int:
    return round(_place_entries(entries, width)[-1].bottom() + _MARGIN) if entries else 0


def paint_legend(
    painter: QPainter, entries: Sequence[Entry], box: QRectF, colours: Ink, symbols: bool = False
) -> None:
    """With swatches, or else the symbols that scatter plots use for those places in the list."""
    painter.setFont(plot_font())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for number, ((text, facies), place) in enumerate(
        zip(entries, _place_entries(entries, box.width()), strict=True)
    ):
        place.translate(box.topLeft())
        swatch = QRectF(round(place.left()), place.top() + 2, _SWATCH, _ROW - 4)
        painter.save()
        if symbols:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(swatch.center())
            drawSymbol(
                painter,
                SYMBOLS[number % len(SYMBOLS)],
                11,
                pg.mkPen(colours.muted),
                pg.mkBrush(facies.colour),
            )
        else:
            fill_facies(painter, [swatch], facies)
            painter.setPen(QColor(colours.frame))
            painter.drawRect(swatch)
        painter.restore()
        painter.setPen(QColor(colours.text))
        painter.drawText(place.adjusted(_SWATCH + 4, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _place_entries(entries: Sequence[Entry], width: float) -> list[QRectF]:
    metrics, places = QFontMetricsF(plot_font()), []
    x, y = float(_MARGIN), _MARGIN
    for text, _ in entries:
        needed = _SWATCH + metrics.horizontalAdvance(text) + 16
        if x + needed > width and x > _MARGIN:
            x, y = _MARGIN, y + _ROW
        places.append(QRectF(x, y, needed, _ROW))
        x += needed
    return places


def _shorten_to_fit(entries: Sequence[Entry], width: float) -> Sequence[Entry]:
    """On screen, names give way so that every entry is seen and the plot keeps its room."""
    metrics, shown = QFontMetricsF(plot_font()), entries
    for room in range(240, 30, -10):
        if legend_height(shown, width) <= _MOST_HEIGHT:
            break
        shown = [
            (metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room), look) for text, look in entries
        ]
    return shown


class Legend(QWidget):
    def __init__(self, symbols: bool = False) -> None:
        super().__init__()
        self.symbols = symbols
        self.entries: Sequence[Entry] = ()
        self._shown: Sequence[Entry] = ()
        self.setFixedHeight(0)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries, self._shown = entries, _shorten_to_fit(entries, self.width())
        self.setFixedHeight(min(legend_height(self._shown, self.width()), 2 * _MOST_HEIGHT))
        self.setToolTip("" if self._shown is entries else "\n".join(text for text, _ in entries))
        self.update()

    def heightForWidth(self, width: int) -> int:
        return legend_height(self.entries, width)

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        paint_legend(painter, self.entries, box, ink(), self.symbols)

    def sizeHint(self) -> QSize:
        return QSize(200, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_entries(self.entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(ink().paper))
            paint_legend(painter, self._shown, QRectF(self.rect()), ink(), self.symbols)
