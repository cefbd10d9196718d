"""What each section of the report says."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from pandas import DataFrame
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table, with_title
from lithoscope.engine.evaluation import score_tables
from lithoscope.engine.evaluation.metrics import COMMONEST_WORDS, METRIC_WORDS
from lithoscope.engine.formats.export.files import rows_within
from lithoscope.engine.summaries.curve_scores import curve_summary_table
from lithoscope.engine.summaries.geomodel.distributions import PROPERTIES
from lithoscope.engine.summaries.geomodel.zoned_well import PREDICTION
from lithoscope.engine.summaries.pay_audit import describe_basis, describe_formulas
from lithoscope.engine.summaries.zone_pay import WHOLE_FIELD, total_field
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.parameters import ORDER
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.geomodel import ABOUT
from lithoscope.engine.workflows.hand_over import report_tables as tables
from lithoscope.engine.workflows.hand_over.checks import Finding, count_findings, finding_table
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.engine.workflows.pay import describe_pay
from lithoscope.gui.plotting.geomodel import Chart, fraction_chart, range_chart, vertical_chart
from lithoscope.gui.plotting.legend import entries_of, legend_height, paint_legend
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.pdf import SCALES, PaperPlot, count_pages
from lithoscope.gui.plotting.tracks.template import built_in, template_of
from lithoscope.gui.report.pages import NOTE, PROSE, WARNING, Pages
from lithoscope.gui.views.data.assumptions import list_assumptions
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.theme import LIGHT
from lithoscope.gui.widgets.well_search import one_of_each_kind

_WELLS_IN_SUMMARY = 20
_MOST_ROWS = 600
"""Of one table. A longer one is for the workbook."""
_MOST_CHARTED_WELLS = 60
_ABOVE_A_CHART = 90
_MOST_SAMPLES_KEPT = 500_000
_IN_APPENDIX = ("Scheme", "Method", "Inputs", "Trained on")
_OF_NEIGHBOURS = [METRIC_WORDS["close"][0], METRIC_WORDS["key_close"][0]]
_IN_WORKBOOK = "The workbook of the hand-over has"


class Report(NamedTuple):
    pages: Pages
    study: Study
    charts: Mapping[str, QImage]
    """Of the run's scores, by caption."""


def write_summary(report: Report) -> None:
    pages, study, run = report.pages, report.study, report.study.run
    cored = sum(bool(well.core.descriptions) for well in study.wells)
    scope = f"This report covers {count_text(len(study.wells), 'well')}, {cored:,} with described core"
    pages.prose(f"{scope}, {study.limit}." if study.limit else f"{scope}.")
    facies = "The facies are the interpreter's paint, then the shifted core, then a model's prediction."
    if run.model.scheme.found_by:
        facies = "The facies are electrofacies, found from the logs alone, with the interpreter's paint."
    elif run.score():
        facies += (
            f" The model gives {run.metrics().correct:.0%} of cored samples their core facies, against "
            f"{run.baseline():.0%} for always guessing the commonest. {run.describe_validation()}."
        )
    pages.prose(facies)
    if summer := study.summer:
        pages.prose(describe_pay(summer, run.model))
        wholes = [row for row in study.pay if row.zone == WHOLE_WELL]
        rows = [*(wholes if len(wholes) <= _WELLS_IN_SUMMARY else []), *total_field(wholes)]
        last = [name for name in tables.PAY if "unknown" not in name][:5]
        figures = [*tables.NET[:5], *(last if summer.options.has_reservoir_or_pay else tables.NET_QUALITY)]
        pages.table(tables.narrow_pay_table("All zones together", rows, summer, ["Well"], figures))
    pages.prose(describe_findings(study.findings), WARNING if study.findings else PROSE)
    if "edits" not in study.project.hand_over_options.sections:  # no choice of sections may hide them
        pages.table(finding_table(study.findings), keys=2)


def describe_findings(findings: Sequence[Finding]) -> str:
    return (
        f"Open points, which are listed further on: {count_findings(findings)}"
        if findings
        else count_findings([])
    )


def write_data(report: Report) -> None:
    pages, wells = report.pages, report.study.wells
    pages.table(tables.well_table(wells))
    if any(each.shift for well in wells for each in well.core.shifts):
        pages.table(tables.shift_table(wells))
    else:
        pages.prose("No core has been shifted.")


def write_facies(report: Report) -> None:
    pages, study, run = report.pages, report.study, report.study.run
    scheme = run.model.scheme
    _add_legend(pages, scheme)
    pages.table(tables.without_empty_columns(score_tables.scheme_table(scheme)))
    if study.lumping:
        pages.prose(f"For delivery, and in Proportions, facies are lumped. {study.lumping}.")
    if score := run.score():
        pages.prose(
            f"{run.describe_validation()}. Scores are of the prediction alone, without paint or core."
        )
        unused = [] if any(each.neighbours for each in scheme.facies) else _OF_NEIGHBOURS
        words = score_tables.with_baseline(list(METRIC_WORDS.values()), COMMONEST_WORDS)  # type: ignore[arg-type]
        figures = zip(words, score_tables.with_baseline(run.metrics(), run.baseline()), strict=True)
        rows = [
            [name, value, what]
            for (name, what), value in figures
            if name not in unused and not np.isnan(value)
        ]
        pages.table(make_table("All wells", ["Score", "Value", "Meaning"], rows))
        for title, table in (
            ("By well", score_tables.well_table(run)),
            ("By facies", score_tables.facies_table(run)),
        ):
            table = table.drop(columns=[*unused, "Well in training"], errors="ignore")
            pages.table(with_title(tables.without_empty_columns(table), title))
        pages.table(tables.pivot_by_code(score, scheme))
    else:
        pages.prose("The model has no held-out score.", WARNING)
    if curve_runs := [each for each in study.project.curve_runs.values() if each.held_out]:
        pages.table(curve_summary_table(curve_runs))


def write_parameters(report: Report) -> None:
    pages, study = report.pages, report.study
    formulas = {each.name: [each.name, each.unit, each.expression] for each in study.wells[0].formulas}
    for row in describe_formulas(study.summer, one_of_each_kind(study.wells)) if study.summer else ():
        formulas.setdefault(str(row[0]), row)  # type: ignore[arg-type]
    parameters = tables.parameter_table(study.wells)
    if not formulas and parameters.empty:
        pages.prose("The project has no formulas and no parameters.")
    pages.table(make_table("Formulas", ["Name", "Unit", "Formula"], formulas.values()))
    if not parameters.empty:
        pages.table(parameters, keys=sum(name in parameters for name in ("Well", "Zone", "Facies")))
        pages.prose(f"Where several rows give a value, the first in this order holds: {ORDER}.", NOTE)


def write_summation(report: Report) -> None:
    pages, study, summer = report.pages, report.study, report.study.summer
    if not (summer and study.pay):
        pages.prose(
            "No well is summed." if summer else "Nothing has been chosen as net, so nothing is summed."
        )
        return
    basis = [row for row in describe_basis(summer, study.run.model, []) if row[0] not in _IN_APPENDIX]
    pages.table(make_table("What is summed", ["Item", "Value"], basis))
    pages.prose(
        "Porosity and Sw are fractions, and permeability is in mD. A blank is unknown, and never 0.", NOTE
    )
    wholes = [row for row in study.pay if row.zone == WHOLE_WELL]
    has_zones, is_short = len(wholes) < len(study.pay), len(study.pay) <= _MOST_ROWS
    groups = [("all wells by zone", total_field(study.pay), ["Zone"])] if has_zones else []
    if has_zones and is_short:
        groups.append(("by well and zone", study.pay, ["Well", "Zone"]))
    else:
        groups.append(("by well", [*wholes, *total_field(wholes)], ["Well"]))
    for title, rows, keys in groups:
        figures = [*tables.NET, *tables.NET_QUALITY]
        pages.table(tables.narrow_pay_table(f"Net, {title}", rows, summer, keys, figures), len(keys))
        if summer.options.has_reservoir_or_pay:
            pay = tables.narrow_pay_table(f"Reservoir and pay, {title}", rows, summer, keys, tables.PAY)
            pages.table(pay, len(keys))
    if has_zones and not is_short:
        pages.prose(f"{_IN_WORKBOOK} every zone of every well.", NOTE)
    pages.table(tables.remark_table(wholes))


def write_proportions(report: Report) -> None:
    pages, found, scheme = report.pages, report.study.tables, report.study.tables.scheme
    fractions, layers, beds, properties = (table[table["Log"] != PREDICTION] for table in found[:4])
    pages.prose(" ".join([ABOUT["logs"], *found.notes]))
    field = fractions[fractions["Well"] == WHOLE_FIELD]
    _add_in_parts(
        pages,
        "Fractions in all wells",
        field,
        "Zone",
        partial(fraction_chart, scheme=scheme, group="Zone"),
        scheme,
    )
    pages.table(
        with_title(
            field.loc[:, (field != 0).any()].drop(columns=["Well", "Depths"]),
            "Fractions in all wells, as figures",
        ),
        keys=2,
    )
    by_well = fractions[(fractions["Well"] != WHOLE_FIELD) & (fractions["Zone"] == WHOLE_WELL)]
    if len(report.study.wells) <= _MOST_CHARTED_WELLS:
        _add_in_parts(
            pages,
            "Fractions by well",
            by_well,
            "Well",
            partial(fraction_chart, scheme=scheme, group="Well"),
            scheme,
        )
    count = report.study.project.hand_over_options.layers
    draw_layers = partial(vertical_chart, scheme=scheme, layers=count, across=layers["Log"].nunique())
    _add_in_parts(
        pages,
        f"Vertical proportion curves, in {count_text(count, 'layer')}",
        layers,
        "Zone",
        draw_layers,
        scheme,
    )
    if not layers.empty:
        pages.prose(ABOUT["vertical_proportions"], NOTE)
    beds = beds[beds["Zone"] == WHOLE_WELL].drop(columns="Zone")
    axis = f"Bed thickness ({list_first_few(list(beds['Unit'][:1]))})"
    draw_beds = partial(range_chart, scheme=scheme, title=axis, count="Beds", from_zero=True)
    _add_in_parts(pages, "Beds, in all zones together", beds, "Facies", draw_beds)
    pages.table(beds, keys=2)
    for name in PROPERTIES:
        own = properties[(properties["Property"] == name) & (properties["Zone"] == WHOLE_WELL)]
        draw = partial(range_chart, scheme=scheme, title=name, count="Count")
        _add_in_parts(pages, f"{name}, in all zones together", own, "Facies", draw)
        pages.table(
            with_title(own.drop(columns=["Property", "Zone"]), f"{name}, weighted by thickness"), keys=2
        )
    about = ABOUT["beds"] if properties.empty else f"{ABOUT['beds']} {ABOUT['properties']}"
    pages.prose(f"{about} {_IN_WORKBOOK} each zone's figures, and those of the prediction alone.", NOTE)


def _add_in_parts(
    pages: Pages,
    caption: str,
    table: DataFrame,
    group: str,
    make_chart: Callable[[DataFrame], Chart],
    legend: Scheme | None = None,
) -> None:
    """In as few equal parts as fit a page each. None divides a group."""
    if table.empty:
        return
    groups = table[group].ne(table[group].shift()).cumsum().to_numpy() - 1
    room = (
        pages.size.height()
        - _ABOVE_A_CHART
        - legend_height(entries_of([legend] if legend else []), pages.width)
    )
    for count in range(1, groups[-1] + 2):
        charts = [make_chart(part) for _, part in table.groupby(groups * count // (groups[-1] + 1))]
        if max(chart.height for chart in charts) <= room:
            break
    for number, chart in enumerate(charts):
        pages.caption(f"{caption} (continued)" if number else caption)
        _add_chart(pages, chart, legend)


def _add_chart(pages: Pages, chart: Chart, legend: Scheme | None) -> None:
    entries = entries_of([legend]) if legend else []

    def paint(painter: QPainter, box: QRectF) -> None:
        chart.paint(painter, QRectF(box.left(), box.top(), box.width(), chart.height), LIGHT)
        paint_legend(painter, entries, box.adjusted(0, chart.height, 0, 0), LIGHT)

    pages.figure(chart.height + legend_height(entries, pages.width), paint)


def _add_legend(pages: Pages, scheme: Scheme) -> None:
    _add_chart(pages, Chart(0, lambda *_: None), scheme)


def write_cpi(report: Report) -> None:
    pages, study, project = report.pages, report.study, report.study.project
    template = template_of(project.layout)
    is_own = template is not None and template not in built_in().values()
    contents = Contents(
        project, template if is_own else None, [], project.layout.get("depth", "MD"), has_flags=True
    )

    # A plot holds its curves, so those of a large field are made again when their pages are painted.
    @lru_cache(maxsize=None if sum(well.row_count for well in study.wells) <= _MOST_SAMPLES_KEPT else 1)
    def make_plot(key: str) -> PaperPlot:
        well = project.wells[key]
        return PaperPlot(well, contents, pages.size, _rows_to_plot(study, well))

    def paint_page(key: str, number: int, painter: QPainter) -> None:
        make_plot(key).paint_page(painter, scale, number)

    fitting = {well.key: make_plot(well.key).scale_for_one_page for well in steps(study.wells)}
    usual = float(np.quantile(list(fitting.values()), 0.75)) / (
        2 if len(study.wells) <= _MOST_CHARTED_WELLS else 1
    )
    scale = project.hand_over_options.scale or next(
        (each for each in SCALES if each >= max(usual, 100)), SCALES[-1]
    )
    pages.prose(
        f"Every well is drawn at 1:{scale}, which is true on paper of the actual size, and over "
        "the depths that have facies."
    )
    for well in study.wells:
        for number in range(count_pages(fitting[well.key], scale)):
            pages.whole_page(partial(paint_page, well.key, number))


def _rows_to_plot(study: Study, well: Well) -> np.ndarray | None:
    kept = rows_within(well, study.limit)
    has_facies = ~np.isnan(well.facies_in_use.final_facies(well).codes) if well.facies_in_use else True
    rows = np.flatnonzero(has_facies & (np.ones(well.row_count, bool) if kept is None else kept))
    return rows if len(rows) else None if kept is None else np.flatnonzero(kept)


def write_edits(report: Report) -> None:
    pages, study = report.pages, report.study
    if not study.findings:
        pages.prose(count_findings([]))
    pages.table(finding_table(study.findings), keys=2)
    pages.table(tables.paint_table(study.wells, study.run.model.scheme))
    pages.table(tables.edit_table(study.wells))
    assumed = (
        [each.text, tables.name_wells([well.name for well in each.wells], len(study.wells))]
        for each in list_assumptions(study.wells)
    )
    pages.table(make_table("What was assumed or repaired in reading the files", ["Note", "Wells"], assumed))


def write_model(report: Report) -> None:
    pages, run = report.pages, report.study.run
    pages.table(with_title(score_tables.recipe_table(run), f"The recipe of {run.name}"))
    pages.table(score_tables.training_table(run))
    if any(run.scores.values()):
        pages.table(score_tables.summary_table([run]))
    for caption, image in report.charts.items():
        pages.caption(caption)
        height = pages.width * image.height() / image.width()
        pages.figure(height, partial(_paint_image, image))


def _paint_image(image: QImage, painter: QPainter, box: QRectF) -> None:
    painter.drawImage(box, image)


WRITERS: dict[str, Callable[[Report], None]] = {
    "summary": write_summary,
    "data": write_data,
    "facies": write_facies,
    "parameters": write_parameters,
    "summation": write_summation,
    "proportions": write_proportions,
    "cpi": write_cpi,
    "edits": write_edits,
    "model": write_model,
}
"""For each of the `SECTIONS`."""
