"""Pay summaries, of wells in memory or of whole folders."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.review import classify_and_review
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.formats.spreadsheets import check_table_name, write_table
from lithoscope.engine.formats.well_files import find_files
from lithoscope.engine.learning.model import Model
from lithoscope.engine.logs.inputs import has_input, unknown_input
from lithoscope.engine.summaries.pay import PaySummer, ZonePay, pay_rows, pay_table
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.opening import Opening, Paths, flatten_paths
from lithoscope.engine.workflows.well_stream import Failure, WellStream

if TYPE_CHECKING:
    from pandas import DataFrame

_CHECKED = 20  # wells of a folder, against which the names in the options are checked


def pay_summary(model: Model, wells: Sequence[Well], totals: bool = False, **options: Any) -> DataFrame:
    """Classify the wells, and sum up gross, net and its 80 % range by zone. `totals` adds whole wells.

    The options are those of `PayOptions`, such as `net=["Sandstone"]` or `depth="TVD"`.
    """
    wells = [model.preparation.lend_formulas(well) for well in wells]
    summer = _summer_for(model, PayOptions(**options), wells)
    found = (_sum_well(model, summer, totals, 0, well, []) for well in steps(wells, "Summing up"))
    return pay_table((zone for zones in found for zone in zones), model.scheme, summer.options.depth)


def summarise_files(
    model: Model, paths: Paths, output: StrPath, totals: bool = False, jobs: int | None = None, **options: Any
) -> list[Failure]:
    """Write `pay_summary` as .csv or .xlsx, reading a file at a time. Returns the wells that failed.

    The options are those of `Opening` and `PayOptions`.
    """
    opening, files = Opening.take_from(options), find_files(flatten_paths([paths]))
    sources = [*files, *opening.tables.values()]
    refuse_source(output, sources)
    check_table_name(output)
    stream, chosen = WellStream.of(files, opening), PayOptions(**options)
    has_names = chosen.selection or chosen.porosity or chosen.permeability
    first_wells = [
        model.preparation.lend_formulas(well) for well in stream.first_wells(_CHECKED if has_names else 0)
    ]
    summer = _summer_for(model, chosen, first_wells, are_all=len(stream.sources) <= _CHECKED)
    found = dict(stream.run(partial(_sum_well, model, summer, totals), "Summing up", jobs))
    failures = [*stream.unreadable, *(each for each in found.values() if isinstance(each, Failure))]
    zones = [zone for each in found.values() if isinstance(each, list) for zone in each]
    if zones:
        write_table(output, *pay_rows(zones, model.scheme), sources)
    elif not failures:
        raise LithoscopeError("The selection leaves nothing to sum up. Check its wells, zones and depths.")
    return failures


def _summer_for(model: Model, options: PayOptions, wells: Sequence[Well], are_all: bool = True) -> PaySummer:
    """It refuses what would make every figure blank. `wells` may be only the first of many."""
    if wells:
        selection = options.selection
        (selection if are_all else replace(selection, wells=(), zones=())).check(wells)
        options = replace(options, selection=selection.with_units_of(wells))
        for name in filter(None, [options.porosity, options.permeability] if are_all else []):
            if not any(has_input(well, name) for well in wells):
                raise unknown_input(name, wells)
    summer = PaySummer.for_model(model, options)
    if summer.is_net is None:
        names = ", ".join(facies.name for facies in model.scheme.facies)
        raise LithoscopeError(
            f"The scheme has no key facies. Give a cut-off, or say which are net (--net): {names}."
        )
    if note := explain_missing_range(model, summer):
        warnings.warn(note, LithoscopeWarning, stacklevel=3)
    return summer


def sum_wells(
    summer: PaySummer, wells: Sequence[Well], facies_of: Callable[[Well], FaciesLog | Floats | None]
) -> tuple[list[ZonePay], list[str]]:
    """The zones of wells whose facies are known already, and why any well was left out."""
    zones, problems = [], []
    for well in steps(wells):
        try:
            if (facies := facies_of(well)) is None:
                raise LithoscopeError(f"{well.name} has no facies that are up to date. Classify it again.")
            zones += summer.sum_well(well, facies)
        except LithoscopeError as error:
            problems.append(str(error))
    return zones, problems


def describe_pay(summer: PaySummer, model: Model | None) -> str:
    """What is net, and how sure that is, in a sentence or two. Without a model, the facies are certain."""
    if summer.is_net is None:
        return "No facies is net yet: choose some, or give a cut-off."
    names = [
        facies.name for facies, is_net in zip(summer.scheme.facies, summer.is_net, strict=True) if is_net
    ]
    cut_offs = f" {summer.options.cut_offs}" if summer.options.cut_offs else ""
    depth = "along hole" if summer.options.depth == "MD" else "as vertical thickness"
    text = f"Net is {'any rock' if summer.is_net.all() else list_first_few(names)}{cut_offs}, {depth}."
    if summer.net_range and not summer.is_net.all():
        return f"{text} Its range is made to hold the truth in four zones out of five, in wells without core."
    return f"{text} {explain_missing_range(model, summer) if model else ''}".strip()


def explain_missing_range(model: Model, summer: PaySummer) -> str:
    if summer.net_range is not None or summer.is_net is None or summer.is_net.all():
        return ""
    if not model.from_core:
        return "Net has no range, as electrofacies were never compared with core."
    if model.predictor.net_trials is None:
        return "Net has no range, as this model was not calibrated for one. Train it again."
    return "Net has no range, as too little of the training core is in the net facies."


def _sum_well(
    model: Model, summer: PaySummer, totals: bool, _: int, well: Well, doubts: list[str]
) -> list[ZonePay]:
    if not summer.options.selection.includes(well):
        return []
    log, review = classify_and_review(model, well)
    zones = summer.sum_well(model.preparation.lend_formulas(well), log)
    if reasons := [*review.reasons, *doubts]:
        zones = [
            zone._replace(remarks=f"{zone.remarks} Needs a look: {'; '.join(reasons)}.".strip())
            for zone in zones
        ]
    return zones if totals or len(zones) == 1 else zones[1:]
