"""One PDF of a field: its wells, a run's recipe and scores, the pay summary, and each well's plot."""

import html
from collections.abc import Mapping
from pathlib import Path

from pandas import DataFrame
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPdfWriter, QTextDocument

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table, title_of, with_title
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.project_file import load_project
from lithoscope.engine.summaries.pay import FIGURES, PaySummer, pay_table
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.pay import describe_pay, sum_wells
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.gui.plotting.paper import pdf_file
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.pdf import paint_log_plots
from lithoscope.gui.plotting.tracks.template import template_of
from lithoscope.gui.views.results.report import (
    chart_drawers,
    chart_image,
    lay_out,
    report_document,
    titled_table,
)

_THICKNESSES = "Top", "Base", "Gross", "Net", "Net low", "Net high", "Net to gross"
"""The pay summary is too wide for a page, so these come first, and its other figures in a second table."""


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
            ", ".join(well.roles),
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
    zones, problems = sum_wells(summer, wells, lambda well: project.current_log(run.key, well.key))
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
        known = [figure for figure in FIGURES if table[figure].notna().any()]
        for title, figures in (
            (title_of(table), [figure for figure in known if figure in _THICKNESSES]),
            ("What is unknown, and the quality of net", [f for f in known if f not in _THICKNESSES]),
        ):
            parts.append(titled_table(with_title(table[["Well", "Zone", *figures, "Unit"]], title)))
    return parts


def _paint_document(writer: QPdfWriter, painter: QPainter, document: QTextDocument) -> None:
    """As `QTextDocument.print_` does, but leaving the PDF open for more pages."""
    lay_out(document, writer)
    for number in steps(range(document.pageCount())):
        if number:
            writer.newPage()
        page = QRectF(0, number * writer.height(), writer.width(), writer.height())
        painter.save()
        painter.translate(0, -page.top())
        document.drawContents(painter, page)
        painter.restore()
