"""Charts of the geomodeller's tables. They are painted without widgets, so that a worker can print them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from pandas import DataFrame
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.summaries.geomodel.distributions import PERCENTILES
from lithoscope.engine.summaries.geomodel.proportions import FRACTION_KEYS, LAYER_KEYS
from lithoscope.engine.summaries.geomodel.zoned_well import LOGS
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.patterns import fill_facies
from lithoscope.gui.plotting.tracks.column import text_width, write
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.theme import Ink

_ROW = 15
_GAP = 6
_AXIS = 36
_TICKS = 13
_MOST_STRETCH = 1.8
_TILE = 150
_NARROW = 520
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Chart(NamedTuple):
    height: float
    """The least that it needs."""
    paint: Callable[[QPainter, QRectF, Ink], None]


class _Scale(NamedTuple):
    title: str
    ticks: Floats
    """The first and the last are its ends."""
    is_log: bool = False
    """Whether the ticks, and the values, are logarithms."""

    @classmethod
    def spanning(cls, title: str, values: Floats) -> "_Scale":
        low, high = float(values.min()), float(values.max())
        rough = (high - low or abs(high) or 1.0) / 6
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(decade * each for each in (1, 2, 5, 10) if decade * each >= rough)
        first = math.floor(low / step)
        return cls(title, step * np.arange(first, max(math.ceil(high / step), first + 1) + 1))

    def x_of(self, values: Floats, box: QRectF) -> list[float]:
        return (box.left() + box.width() * (values - self.ticks[0]) / np.ptp(self.ticks)).tolist()


_FRACTION = _Scale("Fraction of thickness", np.linspace(0, 1, 6))


def fraction_chart(table: DataFrame, scheme: Scheme, group: str) -> Chart:
    """A bar for each row of the fractions. `group` is Zone or Well, and its logs stand together."""
    fractions = table.iloc[:, len(FRACTION_KEYS) :].to_numpy(float)
    ends = [f"{size:,.1f} {unit}" for size, unit in zip(table["Thickness"], table["Unit"], strict=True)]

    def paint_bars(painter: QPainter, bars: Sequence[QRectF], ink: Ink) -> None:
        _paint_stacked(painter, bars, fractions, scheme)
        _outline(painter, bars, ink)

    return _bar_chart(list(table[group]), list(table["Log"]), ends, _FRACTION, paint_bars)


def bed_chart(table: DataFrame, scheme: Scheme, whole: DataFrame) -> Chart:
    """For each row, a bar from P10 to P90 with a line at P50. The axis suits the `whole` table."""
    logarithms = np.log10(whole[list(PERCENTILES)].to_numpy(float))
    decades = np.arange(np.floor(logarithms.min()), np.floor(logarithms.max()) + 2)
    scale = _Scale(f"Bed thickness ({whole['Unit'].iloc[0]}): P10, P50 and P90", decades, is_log=True)
    return _range_chart(table, scheme, np.log10(table[list(PERCENTILES)].to_numpy(float)), scale, "Beds")


def property_chart(table: DataFrame, scheme: Scheme, whole: DataFrame) -> Chart:
    """As `bed_chart`, for the rows of one property."""
    title = f"{whole['Property'].iloc[0]}: P10, P50 and P90"
    scale = _Scale.spanning(title, whole[list(PERCENTILES)].to_numpy(float))
    return _range_chart(table, scheme, table[list(PERCENTILES)].to_numpy(float), scale, "Count")


def _range_chart(table: DataFrame, scheme: Scheme, percentiles: Floats, scale: _Scale, count: str) -> Chart:
    looks = {facies.name: facies for facies in scheme.facies}

    def paint_bars(painter: QPainter, bars: Sequence[QRectF], ink: Ink) -> None:
        for bar, name, own in zip(bars, table["Facies"], percentiles, strict=True):
            low, middle, high = scale.x_of(own, bar)
            box = QRectF(low, bar.top() + 1, max(high - low, 1), bar.height() - 2)
            fill_facies(painter, [box], looks[name])
            _outline(painter, [box], ink)
            for colour, width in (ink.paper, 4), (ink.text, 2):  # so that it shows on coal too
                painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap))
                painter.drawLine(QLineF(middle, bar.top(), middle, bar.bottom()))

    ends = [f"n = {each:,}" for each in table[count]]
    return _bar_chart(list(table["Facies"]), list(table["Log"]), ends, scale, paint_bars)


def _bar_chart(
    groups: Sequence[str],
    logs: Sequence[str],
    ends: Sequence[str],
    scale: _Scale,
    paint_bars: Callable[[QPainter, Sequence[QRectF], Ink], None],
) -> Chart:
    """Each row has its group's name if it is the first of it, then its log, its bar and a last word."""
    is_first = [at == 0 or name != groups[at - 1] or logs[at] == logs[0] for at, name in enumerate(groups)]
    tops = np.arange(len(groups)) * _ROW + np.cumsum(is_first) * _GAP
    height = float(tops[-1]) + _ROW + _GAP

    def paint(painter: QPainter, box: QRectF, ink: Ink) -> None:
        box = box.adjusted(0, _TICKS, 0, 0)  # they are above too, as a long chart scrolls
        stretch = min((box.height() - _AXIS) / height, _MOST_STRETCH)
        names = min(max(text_width(name, bold=True) for name in set(groups)) + 10, 0.27 * box.width())
        left = names + max(text_width(log, 10) for log in set(logs)) + 10
        is_wide = box.width() > _NARROW  # beside the logs, the bars need all the room
        right = max(text_width(text, 10) for text in ends) + 14 if is_wide else 6
        plot = QRectF(box.left() + left, box.top(), box.width() - left - right, height * stretch)
        _paint_scale(painter, plot, scale, ink, is_above_too=True)
        bars = [QRectF(plot.left(), box.top() + y * stretch, plot.width(), _ROW * stretch - 2) for y in tops]
        for bar, name, log, end, has_name in zip(bars, groups, logs, ends, is_first, strict=True):
            line = QRectF(box.left(), bar.top() - 1, box.width(), bar.height() + 2)
            if has_name:
                write(
                    painter, line.adjusted(0, 0, names - box.width() - 4, 0), name, ink.text, 11, True, _LEFT
                )
            write(painter, line.adjusted(0, 0, left - box.width() - 5, 0), log, ink.muted, 10, align=_RIGHT)
            if is_wide:
                write(
                    painter, line.adjusted(box.width() - right + 6, 0, 0, 0), end, ink.muted, 10, align=_LEFT
                )
        paint_bars(painter, bars, ink)

    return Chart(height + _AXIS + _TICKS, paint)


def vertical_chart(table: DataFrame, scheme: Scheme, layers: int, whole: DataFrame) -> Chart:
    """A row of tiles for each zone of the vertical proportions, and a column for each log of the `whole`."""
    tiles = list(table.groupby(["Zone", "Log"], sort=False))
    zones, logs = list(table["Zone"].unique()), [log for log in LOGS if log in set(whole["Log"])]

    def paint(painter: QPainter, box: QRectF, ink: Ink) -> None:
        width, height = box.width() / len(logs), box.height() / len(zones)
        for (zone, log), own in tiles:
            row, column = zones.index(zone), logs.index(str(log))
            tile = QRectF(box.left() + column * width, box.top() + row * height, width, height)
            plot = tile.adjusted(34, 32, -10, -22)
            wells = int(own["Wells"].max())
            heading = QRectF(plot.left(), tile.top() + 2, plot.width() + 8, 14)
            write(painter, heading, str(zone), ink.text, 11, True, _LEFT)
            about = f"{log}, {'' if own['Wells'].min() == wells else 'up to '}{count_text(wells, 'well')}"
            write(painter, heading.translated(0, 14), about, ink.muted, 10, align=_LEFT)
            _paint_scale(painter, plot, _Scale("", np.linspace(0, 1, 3)), ink)
            for text, y in ("Top", plot.top()), ("Base", plot.bottom() - 12):
                write(painter, QRectF(tile.left(), y, 30, 12), text, ink.muted, 10, align=_RIGHT)
            step = plot.height() / layers
            bars = [
                QRectF(plot.left(), plot.top() + (at - 1) * step, plot.width(), step) for at in own["Layer"]
            ]
            _paint_stacked(painter, bars, own.iloc[:, len(LAYER_KEYS) :].to_numpy(float), scheme)
            _outline(painter, [plot], ink)

    return Chart(len(zones) * _TILE, paint)


def _paint_stacked(painter: QPainter, bars: Sequence[QRectF], fractions: Floats, scheme: Scheme) -> None:
    starts = fractions.cumsum(axis=1) - fractions
    for facies, lefts, shares in zip(scheme.facies, starts.T.tolist(), fractions.T.tolist(), strict=True):
        boxes = [
            QRectF(bar.left() + left * bar.width(), bar.top(), share * bar.width(), bar.height())
            for bar, left, share in zip(bars, lefts, shares, strict=True)
            if share > 0
        ]
        if boxes:
            fill_facies(painter, boxes, facies)


def _outline(painter: QPainter, boxes: Sequence[QRectF], ink: Ink) -> None:
    painter.setPen(QPen(QColor(ink.frame), 0.8))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(boxes)


def _paint_scale(
    painter: QPainter, plot: QRectF, scale: _Scale, ink: Ink, is_above_too: bool = False
) -> None:
    for tick, x in zip(scale.ticks.tolist(), scale.x_of(scale.ticks, plot), strict=True):
        painter.setPen(QPen(QColor(ink.grid), 1))
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom() + 3))
        text = f"{10**tick if scale.is_log else tick + 0.0:.6g}"
        for top in [plot.bottom() + 3, plot.top() - _TICKS][: 2 if is_above_too else 1]:
            write(painter, QRectF(x - 30, top, 60, _TICKS), text, ink.text, 10)
    write(
        painter, QRectF(plot.left() - 60, plot.bottom() + 17, plot.width() + 120, 15), scale.title, ink.text
    )
