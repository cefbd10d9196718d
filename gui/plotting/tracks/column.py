"""What every column of a log plot shares: its depth scale, and the items that draw against it."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem

from lithoscope.engine.base.arrays import Floats, Ints, equal_runs
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.depths import sample_bases
from lithoscope.gui.plotting.tracks.depth_scale import DepthScale
from lithoscope.gui.plotting.tracks.thinning import Line, Series
from lithoscope.gui.widgets.theme import Ink, plot_font

CENTRE = Qt.AlignmentFlag.AlignCenter
_FAR = 1e5  # pixels; Qt's rasteriser is slow or wrong far beyond the window


class Sampling:
    """A well's depths, for asking which sample lies at a depth."""

    def __init__(self, depth: Floats) -> None:
        self.depth, self.bases = depth, sample_bases(depth)
        self.after_gaps = np.flatnonzero(self.bases[:-1] < depth[1:]) + 1

    def at(self, depth: Floats | float) -> Ints:
        """The sample that covers each depth, or -1."""
        index = np.searchsorted(self.depth, depth, side="right") - 1
        return np.where(depth <= self.bases[index], index, -1)


@dataclass(frozen=True)
class View:
    """A range of one well's depth, laid on pixels from y down. Depths are measured unless they say not."""

    ends: tuple[float, float]
    """Its top and base in the scale's own terms: MD, TVD or TVDSS."""
    y: float
    height: float
    density: float
    """Rows of detail for each pixel."""
    ink: Ink
    sampling: Sampling
    scale: DepthScale
    _lines: dict[Series, Line] = field(default_factory=dict, init=False)

    @cached_property
    def top(self) -> float:
        return float(self.scale.to_md(self.ends[0]))

    @cached_property
    def base(self) -> float:
        return float(self.scale.to_md(self.ends[1]))

    def y_of(self, depth: Floats | float) -> Floats:
        return self.y_of_plotted(self.scale.from_md(depth))

    def y_of_plotted(self, plotted: Floats) -> Floats:
        top, base = self.ends
        return np.minimum(np.maximum(self.y + (plotted - top) * self.height / (base - top), -_FAR), _FAR)

    def depth_of(self, y: float) -> float:
        top, base = self.ends
        return float(self.scale.to_md(top + (y - self.y) * (base - top) / self.height))

    def to_pixels(self, box: QRectF) -> QTransform:
        """From a track's own terms, which are 0 to 1 across and the scale's depth down."""
        top, base = self.ends
        stretch = self.height / (base - top)
        return QTransform(box.width(), 0, 0, stretch, box.left(), self.y - top * stretch)

    def line_of(self, series: Series) -> Line:
        """The part in view, thinned once for both its curve and its fills."""
        if series not in self._lines:
            line = series.between(self.thinning_edges)
            if len(self.scale.rising):
                line = line._replace(values=np.where(self.scale.hides(line.depth), np.nan, line.values))
            self._lines[series] = line
        return self._lines[series]

    def known_box(self, box: QRectF) -> QRectF:
        """The part of a column's width, at any height, in which the hole's path is known."""
        upper, lower = self._known_heights
        return QRectF(box.left(), upper, box.width(), lower - upper)

    @cached_property
    def _known_heights(self) -> list[float]:
        return self.y_of(np.array(self.scale.known)).tolist()

    @property
    def rows(self) -> int:
        return max(1, round(self.height * self.density))

    @cached_property
    def row_edges(self) -> Floats:
        return self.scale.to_md(np.linspace(*self.ends, self.rows + 1))

    @cached_property
    def thinning_edges(self) -> Floats:
        """Rows are also cut where the hole starts and stops rising, so that none mixes hidden rock in."""
        rising = self.scale.rising
        if not len(rising):
            return self.row_edges
        return np.union1d(self.row_edges, rising[(rising > self.top) & (rising < self.base)])

    @cached_property
    def row_heights(self) -> Floats:
        return self.y + (np.arange(self.rows) + 0.5) * self.height / self.rows

    @cached_property
    def row_depths(self) -> Floats:
        top, base = self.ends
        return self.scale.to_md(top + (self.row_heights - self.y) * (base - top) / self.height)

    @cached_property
    def row_samples(self) -> Ints:
        return self.sampling.at(self.row_depths)

    @cached_property
    def ticks(self) -> tuple[Floats, Floats]:
        """Depths on the scale to label, at least 55 pixels apart, and the finer ones of the grid."""
        top, base = self.ends
        least = 55 * (base - top) / self.height
        power = 10 ** np.floor(np.log10(least))
        step, parts = next(
            (power * n, parts) for n, parts in ((1, 5), (2, 4), (5, 5), (10, 5)) if power * n >= least
        )
        major, minor = (np.arange(np.ceil(top / s), np.floor(base / s) + 1) * s for s in (step, step / parts))
        return major, minor

    @cached_property
    def tick_heights(self) -> list[list[float]]:
        return [self.y_of_plotted(depths).tolist() for depths in self.ticks]

    def bands(self, box: QRectF, by_row: np.ndarray) -> dict[int, list[QRectF]]:
        """For each value, the boxes of the rows that have it."""
        starts, stops = equal_runs(by_row)
        found: dict[int, list[QRectF]] = {}
        left, width, each = box.left(), box.width(), self.height / self.rows
        for value, start, stop in zip(by_row[starts].tolist(), starts.tolist(), stops.tolist(), strict=True):
            found.setdefault(value, []).append(
                QRectF(left, self.y + start * each, width, (stop - start) * each)
            )
        return found

    def marks(self, box: QRectF, samples: Ints) -> list[QRectF]:
        """Boxes over the given samples, in ascending order. However far out the zoom, none is lost."""
        starting = np.diff(np.searchsorted(samples, np.searchsorted(self.sampling.depth, self.row_edges))) > 0
        here = self.row_samples
        covered = np.searchsorted(samples, here, side="right") > np.searchsorted(samples, here)
        return self.bands(box, starting | covered).get(True, [])


class TrackItem:
    """What a graphics item needs to be shown in a track's ViewBox, and printed on paper."""

    _bounds = QRectF()

    def lay_out(self, box: QRectF, view: View) -> None:
        """Slow work belongs here, since the item is also painted whenever the cursor passes over it."""
        self.box, self.view = box, view
        self._known_box = box & view.known_box(box)
        top, base = view.ends
        self._bounds = QRectF(0, top, 1, base - top)

    def draw(self, painter: QPainter) -> None:
        """With a painter in the pixels of the canvas or the page, in which lines and patterns are sized."""
        raise NotImplementedError

    def clip(self, painter: QPainter) -> None:
        painter.setClipRect(self._known_box, Qt.ClipOperation.IntersectClip)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.resetTransform()
        self.draw(painter)


class Drawing(TrackItem, QGraphicsItem):
    """What pyqtgraph has no item for, such as a grid, facies or photographs."""

    def __init__(self, paint: Callable[[QPainter, QRectF, View], None]) -> None:
        super().__init__()
        self._paint = paint

    def draw(self, painter: QPainter) -> None:
        self.clip(painter)
        self._paint(painter, self.box, self.view)


class Column:
    width: float = 56
    """The least that it needs."""
    stretch: float = 0
    """Its share of any spare width."""
    header_height: float = 46
    title = ""
    subtitle = ""
    help = ""
    problems: tuple[str, ...] = ()
    """Why it cannot show what it should."""
    pinned = False
    """Whether it stays in sight when the others scroll sideways."""

    def paint_header(self, painter: QPainter, box: QRectF, ink: Ink) -> None:
        for above, line in enumerate(reversed(self._title_lines)):
            write(
                painter,
                QRectF(box.left(), box.bottom() - 33 - 12 * above, box.width(), 16),
                line,
                ink.text,
                bold=True,
            )
        write(
            painter,
            QRectF(box.left(), box.bottom() - 19, box.width(), 16),
            self.subtitle,
            self.subtitle_colour(ink),
            10,
        )

    def subtitle_colour(self, ink: Ink) -> str:
        return ink.muted

    def make_items(self) -> list[TrackItem]:
        """From the back to the front."""
        return [Drawing(self.paint)]

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        raise NotImplementedError

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        """Names and values under the cursor."""
        return []

    def move_core(self, core: Core) -> None:
        """Show the core at these shifts, while it is being dragged."""

    def fit_titles(self) -> None:
        widths = [text_width(self.subtitle, 10), *(text_width(line, bold=True) for line in self._title_lines)]
        self.width = min(max(self.width, max(widths) + 6), 110)

    @property
    def _title_lines(self) -> list[str]:
        first, *rest = textwrap.wrap(self.title, 10, break_long_words=False) or [""]
        return [first, " ".join(rest)] if rest else [first]


def text_width(text: str, pixels: int = 11, bold: bool = False) -> float:
    return QFontMetricsF(plot_font(pixels, bold)).horizontalAdvance(text)


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str | QColor,
    pixels: int = 11,
    bold: bool = False,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    font = plot_font(pixels, bold)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        box, align, QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    )


def draw_level_lines(painter: QPainter, left: float, right: float, heights: Iterable[float]) -> None:
    painter.drawLines([QLineF(left, y, right, y) for y in heights])


def fill_boxes(painter: QPainter, boxes: list[QRectF], colour: str | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRects(boxes)
