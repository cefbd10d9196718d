"""The report as a PDF: its title, contents and signatures, its sections, and each page's footer."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QLineF, QLoggingCategory, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from lithoscope.engine.base.progress import steps
from lithoscope.engine.project.hand_over_options import SECTIONS
from lithoscope.engine.project.project import Project
from lithoscope.engine.workflows.hand_over.checks import finding_table
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.plotting.figure_files import pdf_file
from lithoscope.gui.plotting.legend import Entry, legend_height, paint_legend
from lithoscope.gui.report import sections
from lithoscope.gui.report.pages import NOTE, TITLE, Pages, Placed, paint_texts
from lithoscope.gui.report.plots import write_cpi
from lithoscope.gui.report.proportions import write_proportions
from lithoscope.gui.views.results.score_charts import (
    cases_of,
    draw_importance,
    draw_metrics,
    draw_reliability,
)
from lithoscope.gui.widgets.theme import LIGHT

_FOOTER = 24
_WIDTH = 680
_HEIGHT = 250
_DENSITY = 3
_WRITERS: dict[str, Callable[[Pages, Study], None]] = {
    "summary": sections.write_summary,
    "data": sections.write_data,
    "facies": sections.write_facies,
    "parameters": sections.write_parameters,
    "summation": sections.write_summation,
    "proportions": write_proportions,
    "cpi": write_cpi,
    "edits": sections.write_edits,
}
Drawer = Callable[[Figure], Sequence[Entry] | None]


def print_report(path: Path, study: Study, charts: Mapping[str, QImage]) -> None:
    """It makes no widget, and so can run on a worker."""
    options = study.project.hand_over_options
    with pdf_file(path, study.title, "A4", study.project.sources) as writer, QPainter(writer) as painter:
        writer.setAuthor(options.author)
        pages = Pages(QSizeF(writer.width(), writer.height() - _FOOTER))
        writers = _WRITERS | {"model": partial(sections.write_model, charts=charts)}
        pages.prose(study.title, TITLE)
        pages.prose("   ·   ".join(filter(None, [options.author, study.date])))
        pages.figure(62, partial(_paint_signatures, options.author))
        pages.index(pages.headings, len(options.sections), across=2)
        for number, name in enumerate(steps(options.sections, "Laying out the report"), 1):
            pages.heading(f"{number}  {SECTIONS[name]}")
            writers[name](pages, study)
        if "edits" not in options.sections:  # no choice of sections may hide these
            pages.table(finding_table(study.findings), keys=2)
        for number, drawings in enumerate(steps(pages.pages, "Printing the report"), 1):
            if number > 1:
                writer.newPage()
            drawings.append(partial(_paint_footer, pages, study, number))
            for draw in drawings:
                painter.save()
                draw(painter)
                painter.restore()


def print_without_window(path: Path, study: Study) -> None:
    _start_qt()
    print_report(
        path, study, {caption: chart_image(draw) for caption, draw in chart_drawers(study.project).items()}
    )


@cache  # which keeps the application alive
def _start_qt() -> object:
    if application := QApplication.instance():
        return application
    if sys.platform != "linux":  # elsewhere the usual platform needs no display, and has the fonts
        return QApplication(["lithoscope"])
    QLoggingCategory.setFilterRules("default.warning=false")  # of what offscreen cannot do
    return QApplication(["lithoscope", "-platform", "offscreen"])


def _paint_signatures(author: str, painter: QPainter, box: QRectF) -> None:
    half, line = box.width() / 2, box.top() + 34
    for left, text in (0, f"Prepared by {author}".strip()), (half, "Approved by"):
        painter.setPen(QPen(QColor(LIGHT.frame), 0.8))
        painter.drawLine(QLineF(left, line, left + half - 24, line))
        labels = [
            Placed(left, line + 2, NOTE.shorten(text, half - 100)),
            Placed(left + half - 90, line + 2, "Date"),
        ]
        paint_texts(NOTE, labels, painter)


def _paint_footer(pages: Pages, study: Study, number: int, painter: QPainter) -> None:
    top, place = pages.size.height() + _FOOTER - NOTE.line, f"Page {number} of {len(pages.pages)}"
    title = NOTE.shorten(study.title, pages.width / 2)
    about = f"{title}   ·   {study.date}   ·   Lithoscope {version('lithoscope')}"
    paint_texts(NOTE, [Placed(0, top, about), Placed(pages.width - NOTE.width(place), top, place)], painter)


def chart_drawers(project: Project) -> dict[str, Drawer]:
    """By caption. Charts are widgets, so they are drawn on the window's thread, with `chart_image`."""
    drawers: dict[str, Drawer] = {}
    if not (run := project.run_in_use) or "model" not in project.hand_over_options.sections:
        return drawers
    if any(run.scores.values()):
        caption = "The six metrics. The tick marks always guessing the commonest facies"
        drawers[caption] = partial(draw_metrics, cases=cases_of(run))
    if run.score():
        test_set = [(run.name, run, "test", "all")]
        drawers["Reliability of confidence, test set"] = partial(draw_reliability, cases=test_set)
        drawers["How much each input matters, test set"] = partial(draw_importance, run=run)
    return drawers


def chart_image(draw: Drawer) -> QImage:
    figure = Figure()
    figure.begin(LIGHT)
    entries = draw(figure) or []
    figure.resize(_WIDTH, _HEIGHT)
    figure.grab()  # lays the axes out
    footer = legend_height(entries, _WIDTH)
    image = QImage(_WIDTH * _DENSITY, (_HEIGHT + footer) * _DENSITY, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_DENSITY)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        figure.scene().render(painter, QRectF(0, 0, _WIDTH, _HEIGHT), figure.ci.geometry())
        paint_legend(painter, entries, QRectF(0, _HEIGHT, _WIDTH, footer), LIGHT)
    # `deleteLater` needs an event loop. Without one, the items would die in any order at exit, and crash.
    delete(figure)
    return image
