"""One PDF of a run: its data, recipe, scores, pivot tables and charts."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from pandas import DataFrame
from PySide6.QtCore import QEventLoop, QRectF, QSizeF, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QPdfWriter, QTextDocument
from shiboken6 import delete

from lithoscope.engine.base.tables import table_html, title_of, with_title
from lithoscope.engine.evaluation import score_tables
from lithoscope.engine.evaluation.pe_scoring import VARIANTS
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.plotting.legend import Entry, legend_height, paint_legend
from lithoscope.gui.plotting.paper import pdf_file
from lithoscope.gui.views.results.score_charts import (
    cases_of,
    draw_importance,
    draw_metrics,
    draw_reliability,
)
from lithoscope.gui.widgets.theme import LIGHT, plot_font

_WIDTH = 680
_HEIGHT = 250
_DENSITY = 3
_STYLE = """
    h1 {font-size: 20px} h2 {font-size: 15px; margin-top: 14px} p {margin-top: 10px; margin-bottom: 3px}
    table {border-collapse: collapse} td, th {border: 1px solid #c5ccd3; padding: 2px 4px; font-size: 10px}
    th {background: #eef1f4; font-size: 9px}
    td {text-align: right} td.name {text-align: left; white-space: nowrap}
"""
Drawer = Callable[[Figure], Sequence[Entry] | None]


def chart_drawers(run: Run) -> dict[str, Drawer]:
    """By caption. Charts are widgets, so they are drawn on the window's thread, with `chart_image`."""
    drawers: dict[str, Drawer] = {}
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


def write_report(path: StrPath, run: Run, charts: dict[str, QImage], sources: Iterable[StrPath] = ()) -> None:
    document = report_document(run, charts, [f"<h1>Facies classification: {html.escape(run.name)}</h1>"])
    with pdf_file(path, run.name, "A4", sources) as writer:
        lay_out(document, writer)
        document.print_(writer)


def report_document(
    run: Run, charts: Mapping[str, QImage], opening: Sequence[str], closing: Sequence[str] = ()
) -> QTextDocument:
    """The run's recipe, scores and charts, between two lists of HTML."""
    QEventLoop()  # gives a worker thread the event dispatcher that a document's timers ask for
    document, scheme = QTextDocument(), run.model.scheme
    parts = [*opening, "<h2>Recipe and data</h2>"]
    parts.append(titled_table(score_tables.recipe_table(run)))
    parts.append(titled_table(_shorten_headings(score_tables.training_table(run))))
    parts.append(titled_table(score_tables.scheme_table(scheme)))
    if any(run.scores.values()):
        set_ = "test" if run.score() else "train"
        parts.append("<h2 style='page-break-before: always'>Scores</h2>")
        parts.append(titled_table(score_tables.summary_table([run])))
        parts.append(titled_table(score_tables.well_table(run, set_)))
        parts.append(titled_table(score_tables.facies_table(run, set_)))
        validation = html.escape(run.describe_validation(set_).lower())
        parts.append(f"<h2 style='page-break-before: always'>Pivot tables: {validation}</h2>")
        for variant, score in reversed(list(run.scores[set_].items())):
            table = score_tables.with_short_names(score_tables.pivot_table(score, scheme))
            parts.append(titled_table(with_title(table, f"{VARIANTS[variant]}. {title_of(table)}")))
        parts.append("<h2 style='page-break-before: always'>Charts</h2>")
    for number, (caption, image) in enumerate(charts.items()):
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"chart{number}"), image)
        size = f"width='{_WIDTH}' height='{image.height() // _DENSITY}'"
        parts.append(f"<p><b>{caption}</b><br><img src='chart{number}' {size}></p>")
    parts += closing
    document.setDefaultFont(plot_font())
    document.setDefaultStyleSheet(_STYLE)
    document.setHtml(f"<body style='color: {LIGHT.text}'>{''.join(parts)}</body>")
    return document


def lay_out(document: QTextDocument, writer: QPdfWriter) -> None:
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(QSizeF(writer.width(), writer.height()))


def _shorten_headings(table: DataFrame) -> DataFrame:
    return table.rename(columns=lambda heading: score_tables.shorten_name(heading, 5))


def titled_table(table: DataFrame) -> str:
    cells = table_html(table).replace("<table ", "<table width='100%' ", 1)
    cells = re.sub(r"(<tr>\s*)<td>", r"\1<td class='name'>", cells)
    if len(table.columns) == 2:  # choices and their values, in words
        cells = cells.replace("<td>", "<td style='text-align: left'>")
    return f"<p><b>{html.escape(title_of(table))}</b></p>{cells}"
