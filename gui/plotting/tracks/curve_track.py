"""A track of curves, with its grid, fills and header."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.arrays import Floats, equal_runs
from lithoscope.engine.logs.inputs import INPUTS, input_values
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.patterns import on_paper
from lithoscope.gui.plotting.tracks.column import (
    Column,
    Sampling,
    View,
    fill_between,
    polygon,
    text_width,
    write,
)
from lithoscope.gui.plotting.tracks.template import RAW, Trace
from lithoscope.gui.plotting.tracks.thinning import Series
from lithoscope.gui.widgets.theme import Ink, translucent

_HEADER = 29
_SHALE, _GAS, _CROSSOVER = (
    translucent("#808890", 105),
    translucent("#e5382b", 140),
    translucent("#f7d308", 150),
)


class Drawn:
    """A trace, with one well's values."""

    def __init__(self, trace: Trace, name: str, unit: str, values: Floats, sampling: Sampling) -> None:
        self.trace, self.name, self.unit, self.values = trace, name, unit, values
        self.present = not np.isnan(values).all()
        depth, gaps = sampling.depth, np.flatnonzero(sampling.bases[:-1] < sampling.depth[1:]) + 1
        if len(gaps):
            depth, values = np.insert(depth, gaps, sampling.bases[gaps - 1]), np.insert(values, gaps, np.nan)
        self.series = Series(depth, values)

    def x_of(self, values: Floats, box: QRectF) -> Floats:
        left, right = self.trace.left, self.trace.right
        if self.trace.logarithmic:
            values, left, right = np.log(np.maximum(values, 1e-9)), np.log(left), np.log(right)
        return box.left() + box.width() * np.clip((values - left) / (right - left), -3, 4)


def drawn(trace: Trace, well: Well, sampling: Sampling) -> Drawn:
    if trace.source in INPUTS:
        normalised = any(each.input == trace.source for each in well.normalisations)
        unit = "normalised" if normalised else INPUTS[trace.source].unit
        return Drawn(trace, trace.source, unit, input_values(well, trace.source), sampling)
    wanted = trace.source.removeprefix(RAW)
    for name, values in well.samples.columns.items():
        if name.casefold() == wanted.casefold() and values.dtype.kind == "f":
            return Drawn(trace, name, well.headings[name].unit, values, sampling)
    return Drawn(trace, wanted, "", np.full(well.row_count, np.nan), sampling)


class CurveTrack(Column):
    stretch = 1.0

    def __init__(self, traces: Sequence[Drawn]) -> None:
        self.traces = traces
        self.header_height = max(_HEADER * len(traces) + 4, Column.header_height)
        self.width = max([58, *(min(text_width(f"{t.name} {t.unit}", 10) + 8, 130) for t in traces)])
        self.help = "\n".join(INPUTS[t.trace.source].description for t in traces if t.trace.source in INPUTS)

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
            painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine if trace.dashed else Qt.PenStyle.SolidLine))
            painter.drawLine(QLineF(ends.left(), y + 15, ends.right(), y + 15))

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        self._paint_grid(painter, box, view)
        self.paint_curves(painter, box, view)

    def paint_curves(self, painter: QPainter, box: QRectF, view: View) -> None:
        lines = [each.series.between(view.top, view.base, view.rows) for each in self.traces]
        above: Floats | float = np.nan
        for number, (each, (depth, values, thinned)) in enumerate(zip(self.traces, lines, strict=True)):
            if each.trace.fill != "none" or any(
                t.trace.fill == "crossover" for t in self.traces[number + 1 :]
            ):
                if thinned:
                    depth, values = depth[::2], (values[::2] + values[1::2]) / 2
                x = each.x_of(np.interp(view.row_depths, depth, values, np.nan, np.nan), box)
                _paint_fill(painter, box, view, each, x, above)
                above = x
        for each, (depth, values, thinned) in zip(self.traces, lines, strict=True):
            _paint_line(painter, box, view, each, each.x_of(values, box), view.y_of(depth), thinned)
        if not any(each.present for each in self.traces):
            painter.translate(box.center())
            painter.rotate(-90)
            text = f"No {' or '.join(each.name for each in self.traces)} in this well"
            write(painter, QRectF(-box.height() / 2, -10, box.height(), 20), text, view.ink.muted, 12)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        values = ((each.name, each.values[sample] if sample >= 0 else np.nan) for each in self.traces)
        return [
            (name, "–" if np.isnan(value) else f"{value:.{4 if abs(value) >= 100 else 3}g}")
            for name, value in values
        ]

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
            painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in view.y_of(down).tolist()])


def _paint_fill(
    painter: QPainter, box: QRectF, view: View, each: Drawn, x: Floats, above: Floats | float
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
    painter: QPainter, box: QRectF, view: View, each: Drawn, x: Floats, y: Floats, thinned: bool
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
