"""Log plots on paper, at a true scale."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure_files import PIXEL, pdf_file
from lithoscope.gui.plotting.legend import legend_height, paint_legend
from lithoscope.gui.plotting.tracks.column import text_width, write
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.panel import Panel, legend_of
from lithoscope.gui.widgets.theme import LIGHT

SCALES = 10, 20, 48, 100, 200, 240, 500, 600, 1000, 1200, 2000, 5000
_HEADING = 42
_NOTE = 30
_DENSITY = 4
_LEFT = Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignRight


def write_log_plots(
    path: StrPath,
    wells: Sequence[Well],
    contents: Contents,
    scale: int,
    paper: str = "A4",
    rows: Mapping[str, Ints] | None = None,
) -> None:
    """Each well on as many pages as it needs, or only the depths that its `rows`, by well key, span."""
    with pdf_file(path, "Log plots", paper, contents.project.sources) as writer, QPainter(writer) as painter:
        for count, well in enumerate(steps(wells, lambda well: f"Plotting {well.name}")):
            plot = PaperPlot(
                well, contents, QSizeF(writer.width(), writer.height()), (rows or {}).get(well.key)
            )
            for number in steps(range(plot.count_pages(scale))):
                if count or number:
                    writer.newPage()
                plot.paint_page(painter, scale, number)


class PaperPlot:
    """One well's plot, cut into pages. Columns too wide for them shrink, but keep their depth scale."""

    def __init__(self, well: Well, contents: Contents, size: QSizeF, rows: Ints | None = None) -> None:
        """It spans the first to the last of the `rows`, or the whole well."""
        panel = self._panel = Panel(well, contents)
        self._shrink = min(1.0, size.width() / (panel.width + 1))
        self._page = QRectF(0, 0, size.width() / self._shrink - 1, size.height() / self._shrink - 1)
        self._entries, self._note_height = legend_of([panel]), _NOTE * len(panel.notes)
        self._footer = legend_height(self._entries, self._page.width()) + self._note_height
        self._body = self._page.adjusted(0, _HEADING + panel.header_height, 0, -self._footer)
        kept = np.array([0, -1]) if rows is None else rows
        ends = panel.on_axis(well.depth[kept[0]]), panel.on_axis(panel.sampling.bases[kept[-1]])
        self._first, self._last = np.clip(ends, *panel.extent).tolist()

    @property
    def scale_for_one_page(self) -> float:
        return (self._last - self._first) / (self._body.height() * PIXEL * self._shrink)

    def count_pages(self, scale: int) -> int:
        return count_pages(self.scale_for_one_page, scale)

    def paint_page(self, painter: QPainter, scale: int, number: int) -> None:
        panel, page, body, metres = self._panel, self._page, self._body, PIXEL * self._shrink * scale
        span = (self._last - self._first) / self.count_pages(scale)  # so that the last is never a sliver
        top = self._first + number * span
        box = QRectF(body.left(), body.top(), body.width(), max(span / metres, 1))
        painter.save()
        painter.scale(self._shrink, self._shrink)
        sheet = f"Sheet {number + 1} of {self.count_pages(scale)}"
        _paint_heading(painter, page, panel, f"Scale 1:{scale} {panel.scale.reference}", sheet)
        panel.paint_header(painter, QRectF(0, _HEADING, page.width(), panel.header_height), LIGHT)
        painter.setClipRect(page.adjusted(-1, -1, 1, 1))
        panel.print_tracks(painter, box, panel.view(top, top + box.height() * metres, box, _DENSITY, LIGHT))
        below = QRectF(0, box.bottom(), page.width(), self._footer)
        paint_legend(painter, self._entries, below.adjusted(0, self._note_height, 0, 0), LIGHT)
        painter.setPen(LIGHT.warning)
        painter.drawText(below.adjusted(0, 2, 0, 0), Qt.TextFlag.TextWordWrap, "\n".join(panel.notes))
        painter.restore()


def count_pages(scale_for_one_page: float, scale: int) -> int:
    return max(1, math.ceil(scale_for_one_page / scale))


def _paint_heading(painter: QPainter, page: QRectF, panel: Panel, scale: str, number: str) -> None:
    well = panel.well
    facts = [f"UWI {well.uwi}"] if well.uwi else []
    facts.append(f"Logged from {well.depth[0]:g} to {well.depth[-1]:g} {well.depth_unit} MD")
    if well.location:
        facts.append(f"{well.location.x:.8g}, {well.location.y:.8g}")
    upper, lower = QRectF(0, 0, page.width(), 22), QRectF(0, 22, page.width(), 16)
    name = upper.adjusted(0, 0, -text_width(scale, 13, True) - 10, 0)
    size = int(min(17, 16 * name.width() / max(text_width(well.name, 17, True), 1)))
    write(painter, name, well.name, LIGHT.text, max(size, 6), True, _LEFT)
    write(painter, upper, scale, LIGHT.text, 13, True, _RIGHT)
    write(painter, lower.adjusted(0, 0, -110, 0), "   ·   ".join(facts), LIGHT.muted, align=_LEFT)
    write(painter, lower, number, LIGHT.muted, align=_RIGHT)
