"""Columns of facies, and of how sure the model is."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.final_facies import FaciesSource, FinalFacies
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.gui.plotting.patterns import CHEQUERS, fill_facies
from lithoscope.gui.plotting.tracks.column import (
    Column,
    Sampling,
    TrackItem,
    View,
    fill_boxes,
    text_width,
    write,
)
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack, Shade, Shading, TraceCurve
from lithoscope.gui.plotting.tracks.template import Trace
from lithoscope.gui.plotting.tracks.traces import LogTrace
from lithoscope.gui.widgets.theme import LIGHT, Ink, translucent

UNFAMILIAR = Facies(0, "Unlike training", "#e5231b")
# Black and white in every row, so that it shows on any rock, and differs from the red strip in grey too.
EDITED = Facies(0, "Painted", "#ffffff", CHEQUERS)
_LEAST_SEEN = 0.02
_STRIP = 6
_OUTSIDE = "Outside the cored interval"


class NamedLog(NamedTuple):
    """A facies log, and what to call it."""

    title: str
    status: str
    log: FaciesLog


def _paint_beds(painter: QPainter, box: QRectF, view: View, scheme: Scheme, by_row: Ints) -> None:
    for position, boxes in view.bands(box, by_row).items():
        if position >= 0:
            fill_facies(painter, boxes, scheme.facies[position])


def _paint_strip(
    painter: QPainter, box: QRectF, view: View, samples: Ints, left: float, look: Facies
) -> None:
    if len(samples):
        marks = view.marks(QRectF(left, box.top(), _STRIP, box.height()), samples)
        fill_boxes(painter, [mark.adjusted(-1, 0, 1, 0) for mark in marks], "#ffffff")
        fill_facies(painter, marks, look)


def _paint_outside(painter: QPainter, band: QRectF, ink: Ink) -> None:
    """A grey band that says, up its length, why it has no facies."""
    painter.fillRect(band, translucent(ink.muted, 36))
    if text := next((each for each in (_OUTSIDE, "Outside") if text_width(each) + 8 < band.height()), ""):
        painter.save()
        painter.translate(band.bottomLeft())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, band.height(), band.width()), text, ink.muted)
        painter.restore()


class IntervalColumn(Column):
    """Core or painted facies, drawn at their own depths and not the logs'."""

    width = 42
    stretch = 0.15

    def __init__(self, title: str, subtitle: str, intervals: Intervals, scheme: Scheme) -> None:
        self.title, self.subtitle, self.scheme = title, subtitle, scheme
        self._show_intervals(intervals)
        self.fit_titles()

    def _show_intervals(self, intervals: Intervals) -> None:
        codes = {label: self.scheme.code_of(label) for label in intervals.labels}
        self._positions = self.scheme.positions(np.array([*(codes[bed.label] for bed in intervals), np.nan]))
        self._intervals = intervals

    def shown_facies(self) -> list[Facies]:
        return [self.scheme.facies[at] for at in np.unique(self._positions) if at >= 0]

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        _paint_beds(
            painter, box, view, self.scheme, self._positions[self._intervals.index_at(view.row_depths)]
        )

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        position = self._positions[self._intervals.index_at(np.array([depth]))[0]]
        return [(self.title, self.scheme.facies[position].label)] if position >= 0 else []


class CoreColumn(IntervalColumn):
    pinned = True

    def __init__(self, core: Core, scheme: Scheme) -> None:
        is_shifted = any(each.shift for each in core.shifts)
        super().__init__("Core", "shifted" if is_shifted else "", core.facies, scheme)

    def move_core(self, core: Core) -> None:
        self._show_intervals(core.facies)


class FaciesColumn(Column):
    width = 48
    stretch = 0.15

    def __init__(self, named: NamedLog) -> None:
        self.title, self.subtitle, self.log = named
        self.scheme = self.log.scheme
        self.help = (
            f"{named.title}: {_STATUS_HELP.get(named.status, named.status)} {self.log.why_outside}".strip()
        )
        self._positions = np.append(self.scheme.positions(self.log.codes), -1)
        self.unfamiliar = np.flatnonzero(self.log.unfamiliar)
        self.edited = np.flatnonzero([] if self.log.edited is None else self.log.edited)
        self._is_outside = np.zeros(len(self._positions), bool)
        if self.log.outside is not None:
            self._is_outside[:-1] = self.log.outside & np.isnan(self.log.codes)
        self.fit_titles()

    def shown_facies(self) -> list[Facies]:
        """With those that are likely enough somewhere to be seen in the confidence track."""
        probabilities = self.log.probabilities[:: len(self.log.codes) // 20_000 + 1]
        is_shown = np.bincount(self._positions + 1, minlength=len(self.scheme.facies) + 1)[1:] > 0
        is_shown |= (probabilities > _LEAST_SEEN).any(axis=0)
        return list(compress(self.scheme.facies, is_shown))

    def subtitle_colour(self, ink: Ink) -> str:
        return ink.warning if self.subtitle.endswith(("stale", "in training")) else ink.muted

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        _paint_beds(painter, box, view, self.scheme, self._positions[view.row_samples])
        if self.log.outside is not None:
            for band in view.bands(box, self._is_outside[view.row_samples]).get(True, []):
                _paint_outside(painter, band, view.ink)
        _paint_strip(painter, box, view, self.edited, box.left(), EDITED)
        _paint_strip(painter, box, view, self.unfamiliar, box.right() - _STRIP, UNFAMILIAR)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        log, position = self.log, self._positions[sample]
        if position < 0:
            return [(self.title, _OUTSIDE.lower())] if self._is_outside[sample] else []
        marks = [log.variants[log.variant[sample]]] if log.variant[sample] >= 0 else []
        if log.outside is not None and log.outside[sample]:
            marks.append(_OUTSIDE.lower())
        if log.unfamiliar[sample]:
            marks.append("unlike training")
        if log.edited is not None and log.edited[sample]:
            marks.append("painted")
        title = f"{self.title}, held out" if self.subtitle.startswith("held out") else self.title
        return [(title, self.scheme.facies[position].label + (f" ({', '.join(marks)})" if marks else ""))]


_STATUS_HELP = {
    "predicted": "this well played no part in training.",
    "held out": "predicted by a model that never saw these samples' core.",
    "held out, stale": "the well's inputs have changed since this run was scored. Train again.",
    "in training": "the model was trained on this well's core, so agreement with it proves little.",
    "stale": "the well's inputs have changed since it was classified. Classify it again.",
    "from file": "read from an exported LAS file.",
}


class FinalFaciesColumn(Column):
    width = 48
    stretch = 0.3
    pinned = True
    title, subtitle = "Facies", "final"
    help = "Paint, then core, then the prediction: the facies that is summed and handed over."

    def __init__(self, scheme: Scheme, final: FinalFacies, is_stale: bool = False) -> None:
        self.scheme, self.final = scheme, final
        if is_stale:
            self.subtitle, self.help = "stale", f"Only paint and core are drawn, as {_STATUS_HELP['stale']}"
        self._positions = np.append(scheme.positions(final.codes), -1)
        self.edited = np.flatnonzero(final.sources == FaciesSource.PAINT)
        self.fit_titles()

    def subtitle_colour(self, ink: Ink) -> str:
        return ink.warning if self.subtitle == "stale" else ink.muted

    def shown_facies(self) -> list[Facies]:
        return list(compress(self.scheme.facies, np.bincount(self._positions + 1)[1:]))

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        _paint_beds(painter, box, view, self.scheme, self._positions[view.row_samples])
        _paint_strip(painter, box, view, self.edited, box.left(), EDITED)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        if (position := self._positions[sample]) < 0:
            return []
        source = FaciesSource(self.final.sources[sample]).name.lower()
        return [("Final facies", f"{self.scheme.facies[position].label} ({source})")]


class SecondColumn(Column):
    width = 26
    title = "2nd"
    help = "The second most likely facies."

    def __init__(self, log: FaciesLog) -> None:
        self._log = log

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        _paint_beds(painter, box, view, self._log.scheme, self._positions(view.row_samples))

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        position = self._positions(np.array([sample]))[0]
        return [("2nd", self._log.scheme.facies[position].label)] if position >= 0 else []

    def _positions(self, samples: Ints) -> Ints:
        return np.where(samples >= 0, self._log.scheme.positions(self._log.at(samples).second), -1)


class ProbabilityTrack(CurveTrack):
    """The facies' probabilities, stacked from left to right, under the confidence curve."""

    stretch = 0.6

    def __init__(self, log: FaciesLog, sampling: Sampling, run_name: str = "") -> None:
        trace = Trace("Confidence", 0, 1, "#101418")
        super().__init__([LogTrace(trace, f"({run_name})" if run_name else "", log.confidence, sampling)])
        self._log = log
        self.help = "The probability of each facies, stacked. The line is that of the predicted one."

    def make_items(self) -> list[TrackItem]:
        # The line lies on the facies' colours, which are the same in any theme.
        return [Shading(self._find_shades), TraceCurve(self._logs[0], LIGHT), *self._note_absence()]

    def _find_shades(self, box: QRectF, view: View) -> Iterator[Shade]:
        shares = np.where(view.row_samples[:, None] >= 0, self._log.probabilities[view.row_samples], np.nan)
        edges: Floats = box.left() + box.width() * np.cumsum(np.insert(shares, 0, 0, axis=1), axis=1)
        for number, facies in enumerate(self._log.scheme.facies):
            if (shares[:, number] * box.width() > 0.3).any():
                yield Shade(edges[:, number], edges[:, number + 1], facies)
