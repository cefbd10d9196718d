"""A track of curves, with its grid, fills and header."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.arrays import Floats, equal_runs
from lithoscope.engine.wells.core import Core
from lithoscope.gui.plotting.patterns import on_paper
from lithoscope.gui.plotting.tracks.column import Column, View, fill_between, polygon, text_width, write
from lithoscope.gui.plotting.tracks.thinning import Series
from lithoscope.gui.plotting.tracks.traces import LogTrace, PlugTrace, WellTrace
from lithoscope.gui.widgets.theme import Ink, translucent

_HEADER = 29
_SHALE = translucent("#808890", 105)
_GAS = translucent("#e5382b", 140)
_CROSSOVER = translucent("#f7d308", 150)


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

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        self._paint_grid(painter, box, view)
        self.paint_curves(painter, box, view)

    def paint_curves(self, painter: QPainter, box: QRectF, view: View) -> None:
        lines = [_line_in_view(each.series, view) for each in self._logs]
        above: Floats | float = np.nan
        for number, (each, line) in enumerate(zip(self._logs, lines, strict=True)):
            if each.band:
                ends = [each.x_of(_by_row(_line_in_view(end, view), view), box) for end in each.band]
                colour = translucent(view.ink.curve(each.trace.colour), 55)
                fill_between(painter, view, np.minimum(*ends), np.maximum(*ends), colour)
            is_crossed = any(later.trace.fill == "crossover" for later in self._logs[number + 1 :])
            if each.trace.fill != "none" or is_crossed:
                x = each.x_of(_by_row(line, view), box)
                _paint_fill(painter, box, view, each, x, above)
                above = x
        for each, (depth, values, thinned) in zip(self._logs, lines, strict=True):
            _paint_line(painter, box, view, each, each.x_of(values, box), view.y_of(depth), thinned)
        for plugs in self._plugs:
            _paint_plugs(painter, box, view, plugs)
        if not any(each.present for each in self.traces):
            painter.translate(box.center())
            painter.rotate(-90)
            text = f"No {' or '.join(each.name for each in self.traces)} in this well"
            write(painter, QRectF(-box.height() / 2, -10, box.height(), 20), text, view.ink.muted, 12)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        return [(each.name, each.value_text(depth, sample)) for each in self.traces]

    def _paint_grid(self, painter: QPainter, box: QRectF, view: View) -> None:
        first = self.traces[0]
        left, right = first.trace.left, first.trace.right
        fine: Floats = np.empty(0)
        strong = fine
        if first.trace.logarithmic:
            decades = 10.0 ** np.arange(np.floor(np.log10(min(left, right))), np.log10(max(left, right)) + 1)
            strong = first.x_of(decades, box)
            if box.width() > 22 * len(decades):
                fine = first.x_of(np.outer(decades, np.arange(2, 10)).ravel(), box)
        else:
            parts = 4 if abs(right - left) % 4 == 0 else 5
            fine = box.left() + box.width() * np.arange(1, parts) / parts
        major, minor = view.ticks
        for across, down, colour in (
            (fine, minor, QColor(view.ink.grid)),
            (strong, major, translucent(view.ink.frame, 110)),
        ):
            painter.setPen(QPen(colour, 0.5 if on_paper(painter) else 0))
            painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in across.tolist()])
            painter.drawLines(
                [QLineF(box.left(), y, box.right(), y) for y in view.y_of_plotted(down).tolist()]
            )


def _line_in_view(series: Series, view: View) -> tuple[Floats, Floats, bool]:
    depth, values, thinned = series.between(view.thinning_edges)
    if len(view.scale.rising):
        values = np.where(view.scale.hides(depth), np.nan, values)
    return depth, values, thinned


def _by_row(line: tuple[Floats, Floats, bool], view: View) -> Floats:
    depth, values, thinned = line
    if thinned:
        depth, values = depth[::2], (values[::2] + values[1::2]) / 2
    return np.interp(view.row_depths, depth, values, np.nan, np.nan)


def _paint_plugs(painter: QPainter, box: QRectF, view: View, plugs: PlugTrace) -> None:
    """A plug that is off scale stands at the edge, so that it is not lost."""
    seen = (plugs.depth >= view.top) & (plugs.depth <= view.base) & ~view.scale.hides(plugs.depth)
    for chosen, filled in (seen & ~plugs.is_limit, True), (seen & plugs.is_limit, False):
        x = np.clip(plugs.x_of(plugs.values[chosen], box), box.left(), box.right())
        places = np.unique(np.round((x + 1j * view.y_of(plugs.depth[chosen])) * view.density)) / view.density
        _paint_points(painter, places.real, places.imag, view.ink.curve(plugs.trace.colour), filled)


def _paint_points(painter: QPainter, x: Floats, y: Floats, colour: QColor, filled: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(x) < 1000)
    painter.setPen(Qt.PenStyle.NoPen if filled else QPen(colour, 0.8))
    painter.setBrush(colour if filled else Qt.BrushStyle.NoBrush)
    for centre in map(QPointF, x.tolist(), y.tolist()):
        painter.drawEllipse(centre, 2.0, 2.0)
    painter.restore()


def _paint_fill(
    painter: QPainter, box: QRectF, view: View, each: LogTrace, x: Floats, above: Floats | float
) -> None:
    own = translucent(view.ink.curve(each.trace.colour), 55)
    match each.trace.fill:
        case "left":
            fill_between(painter, view, box.left(), x, own)
        case "right":
            fill_between(painter, view, x, box.right(), own)
        case "zero":
            zero = float(each.x_of(np.zeros(1), box)[0])
            colours = (_SHALE, _GAS) if each.trace.right > each.trace.left else (_GAS, _SHALE)
            fill_between(painter, view, zero, x, colours[0])
            fill_between(painter, view, x, zero, colours[1])
        case "crossover":
            fill_between(painter, view, above, x, _CROSSOVER)
            fill_between(painter, view, x, above, translucent(_SHALE, 60))


def _paint_line(
    painter: QPainter, box: QRectF, view: View, each: LogTrace, x: Floats, y: Floats, thinned: bool
) -> None:
    pen = QPen(view.ink.curve(each.trace.colour), 0.9 if on_paper(painter) else 0)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if each.trace.dashed and not thinned:
        pen.setDashPattern([4 * view.density, 2 * view.density] if not on_paper(painter) else [4, 2])
    painter.setPen(pen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not thinned)
    # Wide pens are many times slower than hairlines, so on screen weight comes from drawing again alongside.
    passes = 1 if thinned or on_paper(painter) else round(view.density) + 1
    shifts = [(n - (passes - 1) / 2) * 0.6 / view.density for n in range(passes)]
    if each.trace.wrap and not thinned and (x > box.right()).any():
        shifts += [shift - box.width() for shift in shifts]
    known = ~np.isnan(x)
    for start, stop in zip(*equal_runs(known), strict=True):
        if known[start]:
            line = polygon(x[start:stop], y[start:stop])
            for shift in shifts:
                if stop - start > 1:
                    painter.drawPolyline(line.translated(shift, max(shift, 0)))
                else:
                    painter.drawEllipse(line.translated(shift, 0).first(), 0.8, 0.8)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
