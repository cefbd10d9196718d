"""One well's columns side by side. The screen, the correlation panel and paper all draw through this."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.wells.scheme import Facies
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.legend import Entry, entries_of
from lithoscope.gui.plotting.tracks.column import (
    Column,
    Drawing,
    TrackItem,
    View,
    draw_level_lines,
    fill_boxes,
    text_width,
)
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.depth_columns import DepthColumn
from lithoscope.gui.plotting.tracks.depth_scale import DepthScale
from lithoscope.gui.plotting.tracks.facies_columns import (
    EDITED,
    UNFAMILIAR,
    FaciesColumn,
    FinalFaciesColumn,
    IntervalColumn,
)
from lithoscope.gui.plotting.tracks.flag_columns import UNKNOWN, FlagColumn
from lithoscope.gui.plotting.tracks.traces import TraceReader
from lithoscope.gui.widgets.theme import HIGHLIGHT, Ink, translucent


class Panel:
    def __init__(
        self, well: Well, contents: Contents, hung_from: float | None = None, earlier: "Panel | None" = None
    ) -> None:
        """`hung_from` is the measured depth to put at zero on the shared axis, which is in metres.

        `earlier` is the panel that this one replaces, whose curves may serve again.
        """
        self.well, self.contents, self.hung_from = well, contents, hung_from
        self.reader: TraceReader = TraceReader(well, earlier.reader if earlier else None)
        self.sampling = self.reader.sampling
        self.left_out = np.flatnonzero(left_out_mask(well))
        self.columns = contents.build_columns(self.reader)
        self.width = max(sum(column.width for column in self.columns), text_width(well.name, 13, True) + 8)
        """The least that its columns and its name need."""
        self._use_reference(contents.reference)

    def with_reference(self, reference: str) -> Self:
        """The same columns against MD, TVD or TVDSS. No curve is read again."""
        panel = copy(self)
        panel._use_reference(reference)
        return panel

    def _use_reference(self, reference: str) -> None:
        self.scale = scale = DepthScale(self.well, reference)
        self.columns = [DepthColumn(self.well, scale), *self.columns[1:]]
        self.datum = 0.0 if self.hung_from is None else float(scale.from_md(self.hung_from))
        first, last = np.clip([self.sampling.depth[0], self.sampling.bases[-1]], *scale.known)
        self.extent = self.on_axis(first), self.on_axis(last)
        """On the shared axis."""
        shallowest, deepest = scale.known
        known_tops = [top for top in self.well.tops if shallowest <= top.depth <= deepest]
        self.tops = [top for top in known_tops if not scale.hides(top.depth)]
        """Those that have a place on this scale."""
        self._top_depths = np.array([top.depth for top in self.tops])

    @property
    def notes(self) -> list[str]:
        """What the reader must know of its depths, and of anything that could not be computed."""
        problems = (problem for column in self.columns for problem in column.problems)
        return list(dict.fromkeys(filter(None, [self.scale.note, *problems])))

    @property
    def header_height(self) -> float:
        return max(column.header_height for column in self.columns)

    def on_axis(self, md: float) -> float:
        return float((self.scale.from_md(md) - self.datum) * self.well.metres)

    def from_axis(self, metres: float) -> float:
        """The well's MD, TVD or TVDSS, whichever it is drawn in, at a place on the shared axis."""
        return metres / self.well.metres + self.datum

    def to_axis(self, plotted: float) -> float:
        return (plotted - self.datum) * self.well.metres

    def view(self, top: float, base: float, body: QRectF, density: float, ink: Ink) -> View:
        """The view of a range of the shared axis."""
        ends = self.from_axis(top), self.from_axis(base)
        return View(ends, body.top(), body.height(), density, ink, self.sampling, self.scale)

    def heights_of_tops(self, view: View) -> list[float]:
        return view.y_of(self._top_depths).tolist()

    def boxes(self, box: QRectF, seen: QRectF | None = None) -> list[tuple[Column, QRectF]]:
        """Where each column lies, from the back to the front. Pinned ones stay within what is `seen`."""
        spare = box.width() - sum(column.width for column in self.columns)
        stretches = sum(column.stretch for column in self.columns) or 1
        widths = [column.width + spare * column.stretch / stretches for column in self.columns]
        edges = np.round(box.left() + np.cumsum([0, *widths])).tolist()
        parts = [
            (column, QRectF(left, box.top(), right - left, box.height()))
            for column, left, right in zip(self.columns, edges, edges[1:], strict=False)
        ]
        if seen is None or box.width() <= seen.width():
            return parts
        depth, *pinned = [part for column, part in parts if column.pinned]
        depth.moveLeft(max(depth.left(), seen.left()))
        left, right = depth.right(), seen.right()
        for part in pinned:
            part.moveLeft(max(part.left(), left))
            left = part.right()
        for part in reversed(pinned):
            part.moveRight(min(part.right(), right))
            right = part.left()
        return sorted(parts, key=lambda each: each[0].pinned)

    def paint_header(self, painter: QPainter, box: QRectF, ink: Ink, seen: QRectF | None = None) -> None:
        for column, part in self.boxes(box, seen):
            painter.fillRect(part, QColor(ink.paper))
            column.paint_header(painter, part, ink)
            _paint_frame(painter, part, ink)

    def make_items(self, column: Column, highlight: Ints | None = None) -> list[TrackItem]:
        """A column's own items, under the marks and tops that run across them all."""
        return [*column.make_items(), _Framed(partial(self._paint_marks, column, highlight))]

    def print_tracks(self, painter: QPainter, box: QRectF, view: View) -> None:
        """The screen's items without its scene, which a worker that writes a PDF may not make."""
        for column, part in self.boxes(box):
            for item in self.make_items(column):
                item.lay_out(part, view)
                painter.save()
                item.draw(painter)
                painter.restore()

    def readout(self, depth: float) -> list[list[tuple[str, str]]]:
        """By column, at a measured depth."""
        sample = int(self.sampling.at(depth))
        return [column.readout(depth, sample) for column in self.columns]

    def _paint_marks(
        self, column: Column, highlight: Ints | None, painter: QPainter, box: QRectF, view: View
    ) -> None:
        if isinstance(column, DepthColumn):
            if highlight is not None:
                fill_boxes(painter, view.marks(QRectF(box.left(), 0, 4, 0), highlight), HIGHLIGHT)
            return
        if len(self.left_out):
            fill_boxes(painter, view.marks(box, self.left_out), translucent(view.ink.frame, 110))
        if highlight is not None and type(column) is CurveTrack:
            fill_boxes(painter, view.marks(box, highlight), translucent(HIGHLIGHT, 55))
        self._paint_tops(painter, box, view)

    def _paint_tops(self, painter: QPainter, box: QRectF, view: View) -> None:
        if self.tops:
            upper, lower = box.top(), box.bottom()
            heights = [y for y in self.heights_of_tops(view) if upper - 1 < y < lower + 1]
            painter.setPen(QPen(translucent(view.ink.text, 190), 1))
            draw_level_lines(painter, box.left(), box.right(), heights)


class _Framed(Drawing):
    def draw(self, painter: QPainter) -> None:
        painter.save()
        super().draw(painter)
        painter.restore()
        _paint_frame(painter, self.box, self.view.ink)


def _paint_frame(painter: QPainter, box: QRectF, ink: Ink) -> None:
    painter.setPen(QPen(QColor(ink.frame), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def legend_of(panels: Sequence[Panel]) -> list[Entry]:
    """Each facies that these wells show, once, and then the marks that are in use."""
    columns = [column for panel in panels for column in panel.columns]
    predicted = [column for column in columns if isinstance(column, FaciesColumn)]
    paintable = [column for column in columns if isinstance(column, FaciesColumn | FinalFaciesColumn)]
    marks = {
        UNFAMILIAR: any(len(column.unfamiliar) for column in predicted),
        EDITED: any(len(column.edited) for column in paintable),
        Facies(0, "Flag unknown", UNKNOWN): any(
            len(each.unknown) for each in columns if isinstance(each, FlagColumn)
        ),
        Facies(0, "Left out", "#c3c8ce"): any(len(panel.left_out) for panel in panels),
    }
    coloured = [
        column for column in columns if isinstance(column, IntervalColumn | FaciesColumn | FinalFaciesColumn)
    ]
    shown = {(facies.label, facies.colour) for column in coloured for facies in column.shown_facies()}
    entries = entries_of(column.scheme for column in coloured)
    entries = [(text, facies) for text, facies in entries if (text, facies.colour) in shown]
    return entries + [(mark.name, mark) for mark, used in marks.items() if used]
