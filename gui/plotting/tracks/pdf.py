"""Log plots on paper, at a true scale."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPdfWriter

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
        paint_log_plots(writer, painter, wells, contents, scale, rows)


def paint_log_plots(
    writer: QPdfWriter,
    painter: QPainter,
    wells: Sequence[Well],
    contents: Contents,
    scale: int | None,
    rows: Mapping[str, Ints] | None = None,
) -> None:
    """From the writer's present page on. With no scale, each well takes the largest that fits one page."""
    started = False
    for well in steps(wells, lambda well: f"Plotting {well.name}"):
        panel = Panel(well, contents)
        # Columns too wide for the paper are drawn smaller, at the same depth scale.
        shrink = min(1.0, writer.width() / (panel.width + 1))
        page = QRectF(0, 0, writer.width() / shrink - 1, writer.height() / shrink - 1)
        entries = legend_of([panel])
        note_height = _NOTE * len(panel.notes)
        footer = legend_height(entries, page.width()) + note_height
        body = page.adjusted(0, _HEADING + panel.header_height, 0, -footer)
        kept = (rows or {}).get(well.key, np.array([0, -1]))
        first, last = panel.on_axis(well.depth[kept[0]]), panel.on_axis(panel.sampling.bases[kept[-1]])
        first, last = np.clip([first, last], *panel.extent).tolist()
        least = (last - first) / (body.height() * PIXEL * shrink)
        well_scale = scale or next((each for each in SCALES if each >= least), SCALES[-1])
        metres = PIXEL * shrink * well_scale
        pages = max(1, math.ceil((last - first) / (body.height() * metres)))
        for number in steps(range(pages)):
            if started:
                writer.newPage()
            started = True
            top = first + number * body.height() * metres
            box = QRectF(
                body.left(), body.top(), body.width(), max(min(body.height(), (last - top) / metres), 1)
            )
            painter.save()
            painter.scale(shrink, shrink)
            _paint_heading(
                painter,
                page,
                panel,
                f"Scale 1:{well_scale} {panel.scale.reference}",
                f"Page {number + 1} of {pages}",
            )
            panel.paint_header(painter, QRectF(0, _HEADING, page.width(), panel.header_height), LIGHT)
            painter.setClipRect(page.adjusted(-1, -1, 1, 1))
            view = panel.view(top, top + box.height() * metres, box, _DENSITY, LIGHT)
            panel.print_tracks(painter, box, view)
            below = QRectF(0, box.bottom(), page.width(), footer)
            paint_legend(painter, entries, below.adjusted(0, note_height, 0, 0), LIGHT)
            painter.setPen(LIGHT.warning)
            painter.drawText(below.adjusted(0, 2, 0, 0), Qt.TextFlag.TextWordWrap, "\n".join(panel.notes))
            painter.restore()


def _paint_heading(painter: QPainter, page: QRectF, panel: Panel, scale: str, number: str) -> None:
    well = panel.well
    facts = [f"UWI {well.uwi}"] if well.uwi else []
    facts.append(f"{well.depth[0]:g} to {well.depth[-1]:g} {well.depth_unit} MD")
    if well.location:
        facts.append(f"{well.location.x:.8g}, {well.location.y:.8g}")
    upper, lower = QRectF(0, 0, page.width(), 22), QRectF(0, 22, page.width(), 16)
    name = upper.adjusted(0, 0, -text_width(scale, 13, True) - 10, 0)
    size = int(min(17, 16 * name.width() / max(text_width(well.name, 17, True), 1)))
    write(painter, name, well.name, LIGHT.text, max(size, 6), True, _LEFT)
    write(painter, upper, scale, LIGHT.text, 13, True, _RIGHT)
    write(painter, lower.adjusted(0, 0, -110, 0), "   ·   ".join(facts), LIGHT.muted, align=_LEFT)
    write(painter, lower, number, LIGHT.muted, align=_RIGHT)
