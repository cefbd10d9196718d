"""The report's sections of prose and tables."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lithoscope.engine.base.tables import make_table, with_title
from lithoscope.engine.evaluation import score_tables
from lithoscope.engine.evaluation.metrics import COMMONEST_WORDS, METRIC_WORDS
from lithoscope.engine.summaries.curve_scores import curve_summary_table
from lithoscope.engine.summaries.pay_audit import FIRST_USUAL_CURVE, describe_basis, describe_formulas
from lithoscope.engine.summaries.zone_pay import total_field
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.parameters import ORDER
from lithoscope.engine.workflows.hand_over import report_tables as tables
from lithoscope.engine.workflows.hand_over.checks import count_findings, finding_table
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.engine.workflows.pay import describe_pay
from lithoscope.gui.plotting.geomodel import Chart
from lithoscope.gui.report.pages import NOTE, PROSE, WARNING, Pages
from lithoscope.gui.report.proportions import add_chart
from lithoscope.gui.views.data.assumptions import list_assumptions
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.well_search import one_of_each_kind

_WELLS_IN_SUMMARY = 20
_PAY_IN_SUMMARY = ["Net reservoir", "Net pay", "HCPT"]
_MOST_UNKNOWN = 0.1
_MOST_ROWS = 600
"""Of one table. A longer one is for the workbook."""
_IN_APPENDIX = ("Scheme", "Method", "Inputs", "Trained on")
_OF_NEIGHBOURS = [METRIC_WORDS["close"][0], METRIC_WORDS["key_close"][0]]
_IN_WORKBOOK = "The workbook of the hand-over has"


def write_summary(pages: Pages, study: Study) -> None:
    run = study.run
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
        last = _PAY_IN_SUMMARY if summer.options.has_reservoir_or_pay else ["Mean porosity"]
        pages.table(
            tables.narrow_pay_table("All zones together", rows, summer, ["Well"], [*tables.NET, *last])
        )
        if rows and rows[-1].net.unknown > _MOST_UNKNOWN * rows[-1].gross:
            share = rows[-1].net.unknown / rows[-1].gross
            pages.prose(
                f"Of the gross, {share:.0%} is unlogged or cannot be judged. That is never net, so it "
                "lowers net to gross.",
                WARNING,
            )
    has_list = study.findings and "edits" in study.project.hand_over_options.sections
    where = " See Edits and assumptions." if has_list else ""
    pages.prose(count_findings(study.findings) + where, WARNING if study.findings else PROSE)


def write_data(pages: Pages, study: Study) -> None:
    wells = study.wells
    pages.table(tables.well_table(wells))
    if any(each.shift for well in wells for each in well.core.shifts):
        pages.table(tables.shift_table(wells))
    else:
        pages.prose("No core has been shifted.")


def write_facies(pages: Pages, study: Study) -> None:
    run = study.run
    scheme = run.model.scheme
    add_chart(pages, Chart(0, lambda *_: None), scheme)  # its legend alone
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


def write_parameters(pages: Pages, study: Study) -> None:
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


def write_summation(pages: Pages, study: Study) -> None:
    summer = study.summer
    if not (summer and study.pay):
        pages.prose(
            "No well is summed." if summer else "Nothing has been chosen as net, so nothing is summed."
        )
        return
    basis = [row for row in describe_basis(summer, study.run.model, []) if row[0] not in _IN_APPENDIX]
    basis = [row for row in basis if row[1] != FIRST_USUAL_CURVE]  # the remarks below name them
    pages.table(make_table("What is summed", ["Item", "Value"], basis))
    pages.prose(
        "Thickness, HCPT and k-h are in the row's unit. Porosity and Sw are fractions. A blank is unknown.",
        NOTE,
    )
    wholes = [row for row in study.pay if row.zone == WHOLE_WELL]
    logged, in_field = (
        [row for row in rows if not row.unlogged >= row.gross > 0]
        for rows in (study.pay, total_field(study.pay))
    )
    has_zones, is_short = len(wholes) < len(study.pay), len(logged) <= _MOST_ROWS
    groups = [("all wells by zone", in_field, ["Zone"])] if has_zones else []
    if has_zones and is_short:
        groups.append(("by well and zone", logged, ["Well", "Zone"]))
    else:
        groups.append(("by well", [*wholes, *total_field(wholes)], ["Well"]))
    for title, rows, keys in groups:
        figures = [*tables.NET, *tables.NET_QUALITY]
        pages.table(tables.narrow_pay_table(f"Net, {title}", rows, summer, keys, figures), len(keys))
        if summer.options.has_reservoir_or_pay:
            pay = tables.narrow_pay_table(f"Reservoir and pay, {title}", rows, summer, keys, tables.PAY)
            pages.table(pay, len(keys))
    if has_zones and not (is_short and len(logged) == len(study.pay)):
        pages.prose(f"{_IN_WORKBOOK} every zone of every well, logged or not.", NOTE)
    pages.table(tables.remark_table(wholes))


def write_edits(pages: Pages, study: Study) -> None:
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


def write_model(pages: Pages, study: Study, charts: Mapping[str, QImage]) -> None:
    """`charts` are those of the run's scores, by caption."""
    run = study.run
    pages.table(with_title(score_tables.recipe_table(run), f"The recipe of {run.name}"))
    pages.table(score_tables.training_table(run))
    if any(run.scores.values()):
        pages.table(score_tables.summary_table([run]))
    for caption, image in charts.items():
        pages.caption(caption)
        height = pages.width * image.height() / image.width()
        pages.figure(height, partial(_paint_image, image))


def _paint_image(image: QImage, painter: QPainter, box: QRectF) -> None:
    painter.drawImage(box, image)
