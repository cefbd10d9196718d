"""PDF reports: of a run's recipe, scores and charts, and of a field, with its wells, pay and plots too."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from pandas import DataFrame
from PySide6.QtCore import QEventLoop, QRectF, QSizeF, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QPdfWriter, QTextDocument
from shiboken6 import delete

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table, table_html, title_of, with_title
from lithoscope.engine.evaluation import score_tables
from lithoscope.engine.evaluation.pe_scoring import VARIANTS
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.project_file import load_project
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.zone_pay import pay_table
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.pay import describe_pay, sum_wells
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.gui.plotting.figure import Figure
from lithoscope.gui.plotting.figure_files import pdf_file
from lithoscope.gui.plotting.legend import Entry, legend_height, paint_legend
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.pdf import paint_log_plots
from lithoscope.gui.plotting.tracks.template import template_of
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
_THICKNESSES = "Top", "Base", "Gross", "Net", "Net low", "Net high", "Net to gross"
_QUALITIES = ("Unlogged", "Unclassified", "Mean porosity", "Phi-h", "K-h")
_PAY = ("Net reservoir", "Net pay", "Pay unknown", "Pay porosity", "Mean Sw", "HCPT")
"""The pay summary is too wide for a page, so these come first, and its other figures in a second table."""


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


def write_report(path: StrPath, project: Project, run: Run, charts: Mapping[str, QImage]) -> None:
    document = report_document(run, charts, [f"<h1>Facies classification: {html.escape(run.name)}</h1>"])
    with pdf_file(path, run.name, "A4", project.sources) as writer, QPainter(writer) as painter:
        _paint_document(writer, painter, document)


def report_document(
    run: Run, charts: Mapping[str, QImage], opening: Sequence[str], closing: Sequence[str] = ()
) -> QTextDocument:
    """The run's recipe, scores and charts, between two lists of HTML."""
    QEventLoop()  # gives a worker thread the event dispatcher that a document's timers ask for
    document, scheme = QTextDocument(), run.model.scheme
    parts = [*opening, "<h2>Recipe and data</h2>"]
    parts.append(titled_table(score_tables.recipe_table(run)))
    training = score_tables.training_table(run)
    parts.append(titled_table(training.rename(columns=lambda name: score_tables.shorten_name(name, 5))))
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


def titled_table(table: DataFrame) -> str:
    cells = table_html(table).replace("<table ", "<table width='100%' ", 1)
    cells = re.sub(r"(<tr>\s*)<td>", r"\1<td class='name'>", cells)
    if len(table.columns) == 2:  # choices and their values, in words
        cells = cells.replace("<td>", "<td style='text-align: left'>")
    return f"<p><b>{html.escape(title_of(table))}</b></p>{cells}"


def report_project(project_path: StrPath, path: StrPath) -> None:
    """The field report of a saved project's run in use. It needs a QApplication, but no display."""
    if Path(path).suffix.lower() != ".pdf":
        raise LithoscopeError(f"Cannot write a report as {Path(path).name}. End the name with .pdf.")
    refuse_source(path, [project_path])
    project = load_project(project_path)
    if not (run := project.run_in_use):
        raise LithoscopeError(f"{Path(project_path).name} has no run to report on. Train a model first.")
    charts = {caption: chart_image(draw) for caption, draw in chart_drawers(run).items()}
    write_field_report(path, project, run, charts)


def write_field_report(path: StrPath, project: Project, run: Run, charts: Mapping[str, QImage]) -> None:
    """Wells whose facies are missing or stale are classified for the report, and the project is unchanged."""
    wells = list(project.wells.values())
    due = [well for well in steps(wells) if not project.current_log(run.key, well.key)]
    project = project.with_results(run.key, classify_wells(run.model, due))
    opening = [
        f"<h1>Field report: {html.escape(run.name)}</h1><h2>Wells</h2>",
        titled_table(_well_table(project, run)),
    ]
    document = report_document(run, charts, opening, _pay_section(project, run))
    contents = Contents(project, template_of(project.layout), [run.key], project.layout.get("depth", "MD"))
    with pdf_file(path, "Field report", "A4", project.sources) as writer, QPainter(writer) as painter:
        _paint_document(writer, painter, document)
        if wells:
            writer.newPage()
        paint_log_plots(writer, painter, wells, contents, scale=None)


def _well_table(project: Project, run: Run) -> DataFrame:
    def outcome(well: Well) -> str:
        result = project.results[run.key][well.key]
        if not result.log:
            return f"Not classified. {result.review.problem}"
        reasons = "; ".join(result.review.reasons)
        return f"Needs a look: {reasons}" if reasons else "Classified"

    rows = (
        [
            well.name,
            float(well.depth[0]),
            float(well.depth[-1]),
            f"{well.depth_unit} (guessed)" if well.depth_unit_guessed else well.depth_unit,
            ", ".join(role for role, chosen in well.roles.items() if chosen.curve),
            len(well.tops),
            "yes" if well.core.facies else "no",
            outcome(well),
        ]
        for well in steps(list(project.wells.values()))
    )
    headings = ["Well", "From", "To", "Unit", "Logs", "Tops", "Core", "Facies"]
    return make_table("The project's wells, in measured depth", headings, rows, decimals=1)


def _pay_section(project: Project, run: Run) -> list[str]:
    scheme = run.model.scheme
    summer = PaySummer.for_model(run.model, project.pay_options(scheme))
    wells = list(project.wells.values())
    by_well, problems = sum_wells(summer.sum_well, wells, lambda well: project.current_log(run.key, well.key))
    zones = [zone for own in by_well for zone in own]
    texts = [describe_pay(summer, run.model), *problems]
    if summer.options.selection:
        texts.append(f"The summary is limited to: {summer.options.selection}.")
    remarked: dict[str, dict[str, None]] = {}
    for zone in zones:
        remarked.setdefault(zone.remarks, {})[zone.well] = None
    texts += (f"{', '.join(names)}: {remarks}" for remarks, names in remarked.items() if remarks)
    parts = ["<h2 style='page-break-before: always'>Pay summary</h2>"]
    parts += (f"<p>{html.escape(text)}</p>" for text in texts)
    if zones:
        table = pay_table(zones, scheme, summer.options.depth)
        tables = {title_of(table): _THICKNESSES, "What is unknown, and the quality of net": _QUALITIES}
        if summer.options.has_reservoir_or_pay:
            tables["Reservoir and pay"] = _PAY
        for title, figures in tables.items():
            known = [figure for figure in figures if table[figure].notna().any()]
            parts.append(titled_table(with_title(table[["Well", "Zone", *known, "Unit"]], title)))
    return parts


def _paint_document(writer: QPdfWriter, painter: QPainter, document: QTextDocument) -> None:
    """As `QTextDocument.print_` does, but leaving the PDF open for more pages."""
    document.documentLayout().setPaintDevice(writer)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    for number in steps(range(document.pageCount())):
        if number:
            writer.newPage()
        page = QRectF(0, number * writer.height(), writer.width(), writer.height())
        painter.save()
        painter.translate(0, -page.top())
        document.drawContents(painter, page)
        painter.restore()
