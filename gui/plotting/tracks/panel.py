"""One well's columns side by side. The screen, the correlation panel and paper all draw through this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.paint import painted_on
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.legend import Entry, entries_of
from lithoscope.gui.plotting.tracks.column import Column, Sampling, View, fill_boxes, text_width
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack, drawn
from lithoscope.gui.plotting.tracks.depth_columns import DepthColumn, ZoneColumn
from lithoscope.gui.plotting.tracks.facies_columns import (
    EDITED,
    UNFAMILIAR,
    FaciesColumn,
    IntervalColumn,
    ProbabilityTrack,
    SecondColumn,
    Shown,
)
from lithoscope.gui.plotting.tracks.template import Template
from lithoscope.gui.widgets.theme import HIGHLIGHT, Ink, translucent


@dataclass(frozen=True)
class Contents:
    """What to show of each well. It holds no widget, so panels can be built on a worker."""

    project: Project
    template: Template
    core_scheme: Scheme | None
    runs: Sequence[str]
    """Keys of the runs to show, the one in use first. Only a run on its own shows its probabilities."""
    brief: bool = False
    """Whether to leave out probabilities, and all but one facies log."""

    def facies_logs(self, well: Well) -> list[Shown]:
        from lithoscope.engine.formats.export import exported_logs

        found = []
        for run in map(self.project.runs.__getitem__, self.runs):
            if log := self.project.facies_log(run.key, well.key):
                stale = self.project.is_stale(run.key, well.key)
                status = "stale" if stale else "in training" if log.trained_here else "predicted"
                found.append(Shown(run.name, status, log.with_paint(well)))
            held = run.held_out.get(well.key)
            if held and run.split != "random" and held.belongs_to(well):
                found.append(Shown(run.name, "held out", held))
        found += [Shown(name, "from file", log) for name, log in exported_logs(well).items()]
        return found[:1] if self.brief else found


class Panel:
    def __init__(self, well: Well, contents: Contents, datum: float = 0.0) -> None:
        self.well, self.sampling = well, Sampling(well.depth)
        self.datum = datum
        """The well's depth that lies at zero on the shared axis, which is in metres."""
        self.left_out = np.flatnonzero(left_out_mask(well))
        self.columns: list[Column] = [DepthColumn(well), *([ZoneColumn(well)] if well.tops else [])]
        self.columns += [
            CurveTrack([drawn(t, well, self.sampling) for t in track]) for track in contents.template.tracks
        ]
        logs, scheme = contents.facies_logs(well), contents.core_scheme
        if well.core.descriptions and scheme:
            shift = "shifted" if well.core.shifts else ""
            self.columns.append(IntervalColumn("Core", shift, well.core.facies, scheme))
        model = contents.project.runs[contents.runs[0]].model if contents.runs else None
        paint = painted_on(well.paint, model.id if model else "")
        painted_scheme = model.scheme if model else scheme
        if paint and (not painted_scheme or painted_scheme.unknown(paint.labels)):
            self.columns.append(
                IntervalColumn("Painted", "not in scheme", paint, Scheme.from_labels(paint.labels))
            )
        elif paint and painted_scheme and all(shown.log.edited is None for shown in logs):
            self.columns.append(IntervalColumn("Painted", "", paint, painted_scheme))
        self.columns += map(FaciesColumn, logs)
        if logs and not contents.brief and len(contents.runs) == 1 and logs[0].status != "from file":
            self.columns += [SecondColumn(logs[0].log), ProbabilityTrack(logs[0].log, self.sampling)]

    @property
    def width(self) -> float:
        """The least that its columns and its name need."""
        return max(
            sum(column.width for column in self.columns), min(text_width(self.well.name, 13, True) + 4, 260)
        )

    @property
    def header_height(self) -> float:
        return max(column.header_height for column in self.columns)

    @property
    def extent(self) -> tuple[float, float]:
        """On the shared axis."""
        return self.on_axis(self.sampling.depth[0]), self.on_axis(self.sampling.bases[-1])

    def on_axis(self, depth: float) -> float:
        return float((depth - self.datum) * self.well.metres)

    def view(self, top: float, base: float, body: QRectF, density: float, ink: Ink) -> View:
        """The view of a range of the shared axis."""
        top, base = (end / self.well.metres + self.datum for end in (top, base))
        return View(top, base, body.top(), body.height(), density, ink, self.sampling)

    def boxes(self, box: QRectF) -> list[tuple[Column, QRectF]]:
        spare = (box.width() - sum(column.width for column in self.columns)) / (
            sum(column.stretch for column in self.columns) or 1
        )
        edges = np.round(
            box.left() + np.cumsum([0, *(c.width + spare * c.stretch for c in self.columns)])
        ).tolist()
        return [
            (column, QRectF(left, box.top(), right - left, box.height()))
            for column, left, right in zip(self.columns, edges, edges[1:], strict=False)
        ]

    def paint_header(self, painter: QPainter, box: QRectF, ink: Ink) -> None:
        painter.fillRect(box, QColor(ink.paper))
        for column, part in self.boxes(box):
            column.paint_header(painter, part, ink)
        self._paint_frames(painter, box, ink)

    def paint(self, painter: QPainter, box: QRectF, view: View, highlight: Ints | None = None) -> None:
        parts = self.boxes(box)
        for column, part in parts:
            painter.save()
            painter.setClipRect(part, Qt.ClipOperation.IntersectClip)
            column.paint(painter, part, view)
            painter.restore()
        logs = box.adjusted(parts[0][1].width(), 0, 0, 0)
        if len(self.left_out):
            fill_boxes(painter, view.marks(logs, self.left_out), translucent(view.ink.frame, 110))
        if highlight is not None:
            last = max(
                (part.right() for column, part in parts if type(column) is CurveTrack), default=logs.right()
            )
            bands = view.marks(QRectF(logs.left(), 0, last - logs.left(), 0), highlight)
            fill_boxes(painter, bands, translucent(HIGHLIGHT, 55))
            fill_boxes(
                painter, [QRectF(box.left(), band.top(), 4, band.height()) for band in bands], HIGHLIGHT
            )
        painter.setPen(QPen(translucent(view.ink.text, 190), 1))
        tops = [float(view.y_of(top.depth)) for top in self.well.tops if view.top <= top.depth <= view.base]
        painter.drawLines([QLineF(logs.left(), y, logs.right(), y) for y in tops])
        self._paint_frames(painter, box, view.ink)

    def readout(self, depth: float) -> list[list[tuple[str, str]]]:
        """By column."""
        sample = int(self.sampling.at(depth))
        return [column.readout(depth, sample) for column in self.columns]

    def _paint_frames(self, painter: QPainter, box: QRectF, ink: Ink) -> None:
        painter.setPen(QPen(QColor(ink.frame), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects([part for _, part in self.boxes(box)])


def legend_of(panels: Sequence[Panel]) -> list[Entry]:
    columns = [column for panel in panels for column in panel.columns]
    predicted = [column for column in columns if isinstance(column, FaciesColumn)]
    marks = {
        ("Unlike training", UNFAMILIAR): any(len(column.unfamiliar) for column in predicted),
        ("Painted", EDITED): any(len(column.edited) for column in predicted),
        ("Left out", "#c3c8ce"): any(len(panel.left_out) for panel in panels),
    }
    entries = entries_of(
        column.scheme for column in columns if isinstance(column, IntervalColumn | FaciesColumn)
    )
    return entries + [(name, Facies(0, name, colour)) for (name, colour), used in marks.items() if used]
