"""A track of curves: a pyqtgraph curve for each trace, the shading between them, the grid and the header."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.scheme import Facies
from lithoscope.gui.plotting.patterns import fill_facies, on_paper
from lithoscope.gui.plotting.tracks.column import (
    Column,
    Drawing,
    TrackItem,
    View,
    draw_level_lines,
    text_width,
    write,
)
from lithoscope.gui.plotting.tracks.template import Trace
from lithoscope.gui.plotting.tracks.thinning import Series
from lithoscope.gui.plotting.tracks.traces import LogTrace, PlugTrace, WellTrace
from lithoscope.gui.widgets.theme import Ink, translucent

_HEADER = 29
_SHALE = translucent("#808890", 105)
_GAS = translucent("#e5382b", 140)
_CROSSOVER = translucent("#f7d308", 150)


class TraceCurve(TrackItem, pg.PlotCurveItem):
    """The part of a trace that is in view, thinned here since pyqtgraph thins along x and loses spikes."""

    def __init__(self, log: LogTrace, ink: Ink | None = None) -> None:
        """`ink` is for a line over facies: it does not follow the theme, and is edged with that paper."""
        super().__init__(connect="finite", name=log.name, pen=None)
        self.log, self._ink = log, ink

    def lay_out(self, box: QRectF, view: View) -> None:
        super().lay_out(box, view)
        depth, values, self._is_thinned = view.line_of(self.log.series)
        across, down = self.log.trace.share_of(values), view.scale.from_md(depth)
        self.setData(across, down, antialias=not self._is_thinned, pen=self._make_pen(0, view.density))
        self._wraps = self.log.trace.wrap and not self._is_thinned and bool((across > 1).any())
        lone = _find_lone_samples(across, self._is_thinned)
        self._lone_samples = [QPointF(across[point], down[point]) for point in lone]

    def paint(self, painter: QPainter, *_: object) -> None:
        from_view_box = painter.worldTransform()
        painter.resetTransform()
        self._draw_line(painter, from_view_box)

    def draw(self, painter: QPainter) -> None:
        self._draw_line(painter, self.view.to_pixels(self.box))

    def _draw_line(self, painter: QPainter, to_pixels: QTransform) -> None:
        self.clip(painter)
        page, is_on_paper = painter.worldTransform(), on_paper(painter)
        if self._ink:
            path = to_pixels.map(self.getPath())
            edge = QPen(QColor(self._ink.paper), 0.7 if is_on_paper else 0)
            painter.strokePath(path.translated(-1, -1), edge)
            painter.strokePath(path.translated(1, 1), edge)
        for shift in self._find_shifts(is_on_paper):
            placed = to_pixels * QTransform.fromTranslate(shift, max(shift, 0))
            if is_on_paper:
                # Left in depths, the line's width would be stretched, and SVG would round it to centimetres.
                painter.setPen(self._make_pen(0.9, 1))
                painter.strokePath(placed.map(self.getPath()), painter.pen())
            else:
                painter.setWorldTransform(placed * page)
                pg.PlotCurveItem.paint(self, painter, None, None)
                painter.setWorldTransform(page)
            for sample in self._lone_samples:
                painter.drawEllipse(placed.map(sample), 0.8, 0.8)

    def _find_shifts(self, is_on_paper: bool) -> list[float]:
        """How many pixels to the right each drawing of the line lies."""
        density = self.view.density
        # Wide pens are many times slower than hairlines, so on screen weight comes from drawing alongside.
        passes = 1 if self._is_thinned or is_on_paper else round(density) + 1
        shifts = [(n - (passes - 1) / 2) * 0.6 / density for n in range(passes)]
        if self._wraps:
            shifts += [shift - self.box.width() for shift in shifts]
        return shifts

    def _make_pen(self, width: float, dash_scale: float) -> QPen:
        pen = QPen((self._ink or self.view.ink).curve(self.log.trace.colour), width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if self.log.trace.dashed and not self._is_thinned:
            pen.setDashPattern([4 * dash_scale, 2 * dash_scale])
        return pen


def _find_lone_samples(values: Floats, is_thinned: bool) -> Ints:
    """Those between two gaps, through which no line runs."""
    if is_thinned:  # each row has two points, and a line between them unless they are equal
        lone = 2 * _find_lone_samples(values[::2], False)
        return lone[values[lone] == values[lone + 1]]
    is_missing = np.concatenate([[True], np.isnan(values), [True]])
    return np.flatnonzero(is_missing[:-2] & ~is_missing[1:-1] & is_missing[2:])


class Shade(NamedTuple):
    """A fill for the rows where `right` lies to the right of `left`. Each is an x for every row in view."""

    left: Floats | float
    right: Floats | float
    fill: QColor | Facies


class Shading(TrackItem, QGraphicsItem):
    """A track's fills, as polygons. pyqtgraph's own fill is slow, and is lost around gaps."""

    def __init__(self, find_shades: Callable[[QRectF, View], Iterable[Shade]]) -> None:
        super().__init__()
        self._find_shades = find_shades

    def lay_out(self, box: QRectF, view: View) -> None:
        super().lay_out(box, view)
        self._polygons = [(_outline(shade, view), shade) for shade in self._find_shades(box, view)]

    def draw(self, painter: QPainter) -> None:
        self.clip(painter)
        painter.setPen(Qt.PenStyle.NoPen)
        for polygon, shade in self._polygons:
            if isinstance(shade.fill, Facies):
                boxes = _find_patterned_boxes(shade, self.view) if on_paper(painter) else []
                fill_facies(painter, boxes, shade.fill, polygon)
            else:
                painter.setBrush(shade.fill)
                painter.drawPolygon(polygon)


def _find_patterned_boxes(shade: Shade, view: View) -> list[QRectF]:
    """The rows that are wide enough to show a pattern. Its lines elsewhere would only swell a PDF."""
    rows = np.column_stack(np.broadcast_arrays(shade.left, shade.right, view.row_heights))
    return [QRectF(left, y, right - left, 0) for left, right, y in rows[rows[:, 1] - rows[:, 0] > 2].tolist()]


def _outline(shade: Shade, view: View) -> QPolygonF:
    left, right, y = np.broadcast_arrays(shade.left, shade.right, view.row_heights)
    wide = right > left
    if not wide.any():
        return QPolygonF()
    # Rows with nothing to shade are pinched to no width, so one polygon serves and gaps stay empty.
    pinch = np.nan_to_num(np.fmin(left, right), nan=left[wide][0])
    left, right = np.where(wide, left, pinch), np.where(wide, right, pinch)
    down, up = _find_corners(left), _find_corners(right)[::-1]
    polygon = pg.functions.create_qpolygonf(len(down) + len(up))
    points = pg.functions.ndarray_from_qpolygonf(polygon)
    points[:, 0], points[:, 1] = np.append(left[down], right[up]), np.append(y[down], y[up])
    return polygon


def _find_corners(x: Floats) -> Ints:
    """The rows at which an edge bends. The others would only swell a PDF's pages, which are slow to pack."""
    is_corner = np.ones(len(x), bool)
    is_corner[1:-1] = np.abs(np.diff(x, 2)) > 1e-6
    return np.flatnonzero(is_corner)


class CurveTrack(Column):
    stretch = 1.0

    def __init__(self, traces: Sequence[WellTrace]) -> None:
        self.traces = traces
        self._logs = [each for each in traces if isinstance(each, LogTrace)]
        self._plugs = [each for each in traces if isinstance(each, PlugTrace)]
        self.header_height = max(_HEADER * len(traces) + 4, Column.header_height)
        labels = [f"{each.name} {each.unit}" for each in traces]
        labels += [f"{each.trace.left:g}   {each.trace.right:g}" for each in traces]
        self.width = min(max(58, *(text_width(label, 10) + 8 for label in labels)), 150)
        self.help = "\n".join(f"{each.name}: {each.description}" for each in traces if each.description)
        self.problems = tuple(each.problem for each in traces if each.problem)

    def move_core(self, core: Core) -> None:
        for plugs in self._plugs:
            plugs.move_core(core)

    def paint_header(self, painter: QPainter, box: QRectF, ink: Ink) -> None:
        for number, each in enumerate(reversed(self.traces)):
            trace, y = each.trace, box.bottom() - _HEADER * (number + 1) - 2
            colour = ink.curve(trace.colour) if each.present else QColor(ink.frame)
            write(
                painter,
                QRectF(box.left(), y, box.width(), 14),
                f"{each.name} {each.unit}".strip(),
                colour,
                10,
            )
            ends = QRectF(box.left() + 3, y + 16, box.width() - 6, 13)
            write(painter, ends, f"{trace.left:g}", colour, 10, align=Qt.AlignmentFlag.AlignLeft)
            write(painter, ends, f"{trace.right:g}", colour, 10, align=Qt.AlignmentFlag.AlignRight)
            if trace.band:
                painter.fillRect(QRectF(ends.left(), y + 13, ends.width(), 5), translucent(colour, 55))
            if isinstance(each, PlugTrace):
                across = np.linspace(ends.left() + 3, ends.right() - 3, 5)
                _paint_points(painter, across, np.full(5, y + 15), colour, filled=True)
            else:
                painter.setPen(
                    QPen(colour, 1, Qt.PenStyle.DashLine if trace.dashed else Qt.PenStyle.SolidLine)
                )
                painter.drawLine(QLineF(ends.left(), y + 15, ends.right(), y + 15))

    def make_items(self) -> list[TrackItem]:
        items: list[TrackItem] = [Drawing(self._paint_grid)]
        if any(each.band or each.trace.fill != "none" for each in self._logs):
            items.append(Shading(self._find_shades))
        items += [TraceCurve(each) for each in self._logs]
        items += [Drawing(partial(_paint_plugs, each)) for each in self._plugs]
        return items + self._note_absence()

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        return [(each.name, each.value_text(depth, sample)) for each in self.traces]

    def _find_shades(self, box: QRectF, view: View) -> Iterator[Shade]:
        above: Floats | float = np.nan
        for number, each in enumerate(self._logs):
            if each.band:
                ends = [each.x_of(_by_row(end, view), box) for end in each.band]
                colour = translucent(view.ink.curve(each.trace.colour), 55)
                yield Shade(np.minimum(*ends), np.maximum(*ends), colour)
            is_crossed = any(later.trace.fill == "crossover" for later in self._logs[number + 1 :])
            if each.trace.fill != "none" or is_crossed:
                x = each.x_of(_by_row(each.series, view), box)
                yield from _shades_of_fill(box, view, each, x, above)
                above = x

    def _note_absence(self) -> list[TrackItem]:
        return [] if any(each.present for each in self.traces) else [Drawing(self._paint_absence)]

    def _paint_absence(self, painter: QPainter, box: QRectF, view: View) -> None:
        painter.translate(box.center())
        painter.rotate(-90)
        names = " or ".join(each.name for each in self.traces)
        text = f"{names} cannot be computed" if self.problems else f"No {names} in this well"
        write(painter, QRectF(-box.height() / 2, -10, box.height(), 20), text, view.ink.muted, 12)

    def _paint_grid(self, painter: QPainter, box: QRectF, view: View) -> None:
        left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
        strong, fine = _grid_across(self.traces[0].trace, left, box.width())
        major, minor = view.tick_heights
        for across, down, colour in (
            (fine, minor, QColor(view.ink.grid)),
            (strong, major, translucent(view.ink.frame, 110)),
        ):
            painter.setPen(QPen(colour, 0.5 if on_paper(painter) else 0))
            painter.drawLines([QLineF(x, top, x, bottom) for x in across])
            draw_level_lines(painter, left, right, down)


def _grid_across(trace: Trace, left: float, width: float) -> tuple[list[float], list[float]]:
    """The x of the grid's strong upright lines, and of its fine ones."""
    low, high = sorted((trace.left, trace.right))
    if not trace.logarithmic:
        parts = 4 if (high - low) % 4 == 0 else 5
        return [], [left + width * part / parts for part in range(1, parts)]
    decades = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
    between = np.outer(decades, np.arange(2, 10)).ravel() if width > 22 * len(decades) else np.empty(0)
    strong, fine = (left + width * trace.share_of(values) for values in (decades, between))
    return strong.tolist(), fine.tolist()


def _by_row(series: Series, view: View) -> Floats:
    depth, values, thinned = view.line_of(series)
    if thinned:
        depth, values = depth[::2], (values[::2] + values[1::2]) / 2
    return np.interp(view.row_depths, depth, values, np.nan, np.nan)


def _paint_plugs(plugs: PlugTrace, painter: QPainter, box: QRectF, view: View) -> None:
    """A plug that is off scale stands at the edge, so that it is not lost."""
    seen = (plugs.depth >= view.top) & (plugs.depth <= view.base) & ~view.scale.hides(plugs.depth)
    used, colour = seen & plugs.is_used, view.ink.curve(plugs.trace.colour)
    for chosen, shade, filled in (
        (seen & ~used, QColor(view.ink.frame), False),
        (used & ~plugs.is_limit, colour, True),
        (used & plugs.is_limit, colour, False),
    ):
        x = np.clip(plugs.x_of(plugs.values[chosen], box), box.left(), box.right())
        places = np.unique(np.round((x + 1j * view.y_of(plugs.depth[chosen])) * view.density)) / view.density
        _paint_points(painter, places.real, places.imag, shade, filled)


def _paint_points(painter: QPainter, x: Floats, y: Floats, colour: QColor, filled: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(x) < 1000)
    painter.setPen(Qt.PenStyle.NoPen if filled else QPen(colour, 0.8))
    painter.setBrush(colour if filled else Qt.BrushStyle.NoBrush)
    for centre in map(QPointF, x.tolist(), y.tolist()):
        painter.drawEllipse(centre, 2.0, 2.0)
    painter.restore()


def _shades_of_fill(box: QRectF, view: View, each: LogTrace, x: Floats, above: Floats | float) -> list[Shade]:
    own = translucent(view.ink.curve(each.trace.colour), 55)
    match each.trace.fill:
        case "left":
            return [Shade(box.left(), x, own)]
        case "right":
            return [Shade(x, box.right(), own)]
        case "zero":
            zero = float(each.x_of(np.zeros(1), box)[0])
            colours = (_SHALE, _GAS) if each.trace.right > each.trace.left else (_GAS, _SHALE)
            return [Shade(zero, x, colours[0]), Shade(x, zero, colours[1])]
        case "crossover":
            return [Shade(above, x, _CROSSOVER), Shade(x, above, translucent(_SHALE, 60))]
    return []
