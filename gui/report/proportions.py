"""The report's section on proportions, beds and properties."""

from collections.abc import Callable
from functools import partial

from pandas import DataFrame
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lithoscope.engine.base.tables import with_title
from lithoscope.engine.summaries.geomodel.zoned_well import PREDICTION
from lithoscope.engine.summaries.zone_pay import WHOLE_FIELD
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.workflows.geomodel import ABOUT
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.gui.plotting.geomodel import (
    Chart,
    bed_chart,
    fraction_chart,
    property_chart,
    vertical_chart,
)
from lithoscope.gui.plotting.legend import entries_of, legend_height, paint_legend
from lithoscope.gui.report.pages import NOTE, Pages
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.theme import LIGHT

_MOST_CHARTED_WELLS = 60
_ABOVE_A_CHART = 90


def write_proportions(pages: Pages, study: Study) -> None:
    found, scheme = study.tables, study.tables.scheme
    fractions, layers, beds, properties = (table[table["Log"] != PREDICTION] for table in found[:4])
    pages.prose(" ".join(found.notes))
    _write_fractions(pages, fractions, scheme, by_well=len(study.wells) <= _MOST_CHARTED_WELLS)
    if not layers.empty:
        count = study.project.hand_over_options.layers
        draw = partial(vertical_chart, scheme=scheme, layers=count, whole=layers)
        _add_in_parts(
            pages,
            f"Vertical proportion curves, in {count_text(count, 'layer')}",
            layers,
            "Zone",
            draw,
            scheme,
        )
        pages.prose(ABOUT["vertical_proportions"], NOTE)
    if not (beds := beds[beds["Zone"] == WHOLE_WELL]).empty:
        draw = partial(bed_chart, scheme=scheme, whole=beds)
        _add_in_parts(pages, "Beds, in all zones together", beds, "Facies", draw)
        pages.table(beds.drop(columns="Zone"), keys=2)
        pages.prose(ABOUT["beds"], NOTE)
    for name, own in properties[properties["Zone"] == WHOLE_WELL].groupby("Property", sort=False):
        draw = partial(property_chart, scheme=scheme, whole=own)
        _add_in_parts(pages, f"{name}, in all zones together", own, "Facies", draw)
        pages.table(
            with_title(own.drop(columns=["Property", "Zone"]), f"{name}, weighted by thickness", 3), keys=2
        )
    if not properties.empty:
        pages.prose(ABOUT["properties"], NOTE)
    pages.prose(
        "The workbook of the hand-over has each zone's figures, and those of the prediction alone.", NOTE
    )


def _write_fractions(pages: Pages, fractions: DataFrame, scheme: Scheme, by_well: bool) -> None:
    is_field = fractions["Well"] == WHOLE_FIELD
    field, wells = fractions[is_field], fractions[~is_field & (fractions["Zone"] == WHOLE_WELL)]
    draw = partial(fraction_chart, scheme=scheme, group="Zone")
    _add_in_parts(pages, "Fractions in all wells", field, "Zone", draw, scheme)
    figures = field.drop(columns=["Well", "Depths"]).loc[:, (field != 0).any()]
    pages.table(with_title(figures, "Fractions in all wells, as figures"), keys=2)
    if by_well:
        _add_in_parts(pages, "Fractions by well", wells, "Well", partial(draw, group="Well"), scheme)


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
        add_chart(pages, chart, legend)


def add_chart(pages: Pages, chart: Chart, legend: Scheme | None) -> None:
    entries = entries_of([legend]) if legend else []

    def paint(painter: QPainter, box: QRectF) -> None:
        chart.paint(painter, QRectF(box.left(), box.top(), box.width(), chart.height), LIGHT)
        paint_legend(painter, entries, box.adjusted(0, chart.height, 0, 0), LIGHT)

    pages.figure(chart.height + legend_height(entries, pages.width), paint)
