"""Pay summaries, of wells in memory or of whole folders, and the workbook that states their basis."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.parameters import parameter_rows
from lithoscope.engine.formats.spreadsheets import check_table_name, is_workbook, write_table, write_workbook
from lithoscope.engine.formats.well_files import find_files
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.logs.inputs.formulas import (
    note_stale_fits,
    note_unread_parameters,
    refuse_unknown_texts,
)
from lithoscope.engine.logs.inputs.values import WELL
from lithoscope.engine.summaries.cut_off_sweep import SWEEP_TITLE
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.pay_audit import (
    describe_basis,
    describe_formulas,
    describe_levels,
    describe_range,
    flags_in_zones,
)
from lithoscope.engine.summaries.pay_options import PayChoices
from lithoscope.engine.summaries.zone_pay import ZonePay, pay_rows, pay_table, total_field
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL, slice_zones
from lithoscope.engine.wells.final_facies import FaciesInUse, facies_in_use
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.engine.workflows.batch import export_batch
from lithoscope.engine.workflows.opening import Opening, OpeningKeywords, Paths, find_project, flatten_paths
from lithoscope.engine.workflows.pay_job import PayJob, WellPay
from lithoscope.engine.workflows.well_stream import Failure, WellStream

if TYPE_CHECKING:
    from pandas import DataFrame

    from lithoscope.engine.project.project import Project

T = TypeVar("T")
_AUDITED_CURVES = ("original", "zones", "computed", "net-flags")


class PayKeywords(PayChoices, total=False):
    net: Sequence[str | int] | str | int
    everywhere: bool


class SummaryKeywords(OpeningKeywords, PayKeywords, total=False):
    pass


def pay_summary(
    model: Model | Project,
    wells: Sequence[Well] | None = None,
    totals: bool = False,
    *,
    field: bool = False,
    by_facies: bool = False,
    **options: Unpack[PayKeywords],
) -> DataFrame:
    """Classify the wells, and sum up net, reservoir and pay by zone. Paint and core outrank the prediction.

    `totals` adds whole wells, `field` each zone in all the wells together, and `by_facies` each facies.
    The options are those of `PayOptions`, such as `net=["Sandstone"]` or `pay="SW < 0.5"`, and `everywhere`.
    A project gives its run in use, its saved choices and, unless others are given, its wells. A well that
    fails is then left out with a warning, as in the window.
    """
    job, found = _sum_in_memory(model, wells, {**options, "by_facies": by_facies})
    zones = [zone for each in found for zone in each.zones]
    return pay_table(choose_rows(zones, totals, field), job.model.scheme, job.summer.options.depth)


def vary_cut_off(
    model: Model | Project, curve: str, wells: Sequence[Well] | None = None, **options: Unpack[PayKeywords]
) -> DataFrame:
    """Net, reservoir and pay in all the wells together, for each of some forty limits on a curve.

    The limit takes the place of the cut-offs' own on that curve. The rest is as for `pay_summary`.
    """
    job, found = _sum_in_memory(model, wells, dict(options), curve)
    return make_table(SWEEP_TITLE, *_sweep_rows(job, found))


def _sum_in_memory(
    model: Model | Project, wells: Sequence[Well] | None, options: dict[str, Any], vary: str = ""
) -> tuple[PayJob, list[WellPay]]:
    project = None if isinstance(model, BaseModel) else model
    job = PayJob.choose(model, project, options, has_own_wells=wells is None)
    wells = list(project.wells.values()) if project and wells is None else wells or []
    job, found = _start(job, wells, True, vary), []
    for well in steps(wells, "Summing up"):
        try:
            found.append(job(0, well, []))
        except LithoscopeError as error:
            if project is None:
                raise
            warnings.warn(f"Left out: {error}", LithoscopeWarning, stacklevel=3)
    return job, found


def summarise_files(
    model: Model | Project,
    paths: Paths,
    output: StrPath,
    totals: bool = False,
    jobs: int | None = None,
    *,
    field: bool = False,
    by_facies: bool = False,
    vary: str = "",
    las: StrPath | None = None,
    **options: Unpack[SummaryKeywords],
) -> list[Failure]:
    """Write `pay_summary` as .csv or .xlsx, reading a file at a time. Returns the wells that failed.

    A workbook also has the field's totals, the cut-offs, parameters, formulas and model. `las` is a folder
    for a LAS file of each well with its flags. With a curve to `vary`, it writes `vary_cut_off` instead.
    The options are those of `Opening` and `pay_summary`. A project among the paths gives its saved choices.
    """
    keywords: dict[str, Any] = {**options, "by_facies": by_facies}
    opening, files = Opening.take_from(keywords), find_files(flatten_paths([paths]))
    sources = [*files, *opening.tables.values()]
    refuse_source(output, sources)
    check_table_name(output)
    stream, saved = WellStream.of(files, opening), find_project(files)
    project = saved or (None if isinstance(model, BaseModel) else model)
    job = PayJob.choose(model, project, keywords, has_own_wells=bool(saved))
    chosen = job.summer.options
    is_checked = chosen.selection or chosen.input_names or chosen.contacts or vary or opening.parameters
    first_wells = stream.first_wells() if is_checked or is_workbook(output) else []
    job = _start(job, first_wells, stream.is_small, vary)
    for well in job.prepare_wells(first_wells[:1]) if opening.parameters else ():
        for note in note_unread_parameters(well.settings, chosen.input_names):
            warnings.warn(note, LithoscopeWarning, stacklevel=2)
    found = dict(stream.run(job, "Summing up", jobs))
    failures = [*stream.unreadable, *(each for each in found.values() if isinstance(each, Failure))]
    summed = [each for each in found.values() if isinstance(each, WellPay)]
    if summed:
        absent = set.intersection(*(each.absent_names for each in summed))
        if failures:  # a well that was named may be among them
            absent = {(name, text) for name, text in absent if name != WELL}
        refuse_unknown_texts(absent, first_wells, [each.well for each in failures])
    if any(each.swept is not None for each in summed):
        write_table(output, *_sweep_rows(job, summed), sources)
    elif zones := [zone for each in summed for zone in each.zones]:
        wells, problems = job.prepare_wells(first_wells), [each.problem for each in failures]
        if wells:
            own = (cell for each in summed for cell in each.own_parameters)
            wells[0] = wells[0].with_settings(parameters=wells[0].settings.parameters.with_cells(own))
        write_pay(
            output, choose_rows(zones, totals, field), zones, job.summer, job.model, wells, problems, sources
        )
    elif not failures:
        raise LithoscopeError("The selection leaves nothing to sum up. Check its wells, zones and depths.")
    if las is not None and summed:
        reviews = export_batch(
            job.model, paths, las, opening, ExportOptions(_AUDITED_CURVES), jobs=jobs, pay=job
        )
        exported = (Failure(review.well, review.problem) for review in reviews if review.problem)
        failures = list(dict.fromkeys([*failures, *exported]))
    return failures


def _start(job: PayJob, wells: Sequence[Well], are_all: bool, vary: str) -> PayJob:
    job = job.check(wells, are_all)
    if vary:
        return job.varying(vary, wells)
    if job.summer.net_range is None and (note := describe_range(job.summer, job.model)):
        warnings.warn(note, LithoscopeWarning, stacklevel=4)
    return job


def _sweep_rows(job: PayJob, found: Iterable[WellPay]) -> tuple[list[str], list[list[Cell]]]:
    assert job.sweep
    return job.sweep.table_rows(each.swept for each in found if each.swept is not None)


def choose_rows(zones: Sequence[ZonePay], totals: bool, field: bool) -> list[ZonePay]:
    """A well's row for all its zones is kept if `totals` asks for it, or if the well has no other."""
    zoned = {each.well_key for each in zones if each.zone != WHOLE_WELL}
    rows = [each for each in zones if totals or each.zone != WHOLE_WELL or each.well_key not in zoned]
    if not field:
        return rows
    has_whole = any(each.zone == WHOLE_WELL for each in rows)
    return rows + [each for each in total_field(zones) if has_whole or each.zone != WHOLE_WELL]


def write_pay(
    path: StrPath,
    rows: Sequence[ZonePay],
    zones: Sequence[ZonePay],
    summer: PaySummer,
    model: Model | None,
    wells: Sequence[Well],
    problems: Sequence[str],
    sources: Iterable[StrPath],
) -> None:
    """The `rows` as .csv, or as a workbook that adds the totals of all the `zones` and the summary's basis.

    `wells` are some of those summed, as cut-offs read them, and `problems` say why others were left out.
    The parameters are those of the first.
    """
    if is_workbook(path):
        write_workbook(path, pay_sheets(rows, zones, summer, model, wells, problems), sources)
    else:
        write_table(path, *pay_rows(rows, summer.scheme), sources)


def pay_sheets(
    rows: Sequence[ZonePay],
    zones: Sequence[ZonePay],
    summer: PaySummer,
    model: Model | None,
    wells: Sequence[Well],
    problems: Sequence[str],
) -> dict[str, list[Sequence[Cell]]]:
    """By name, each with its headings first. The arguments are those of `write_pay`."""
    basis = describe_basis(summer, model, wells)
    for well in wells[:1]:
        basis += [["Out of date", note] for note in note_stale_fits(well.formulas, well.settings)]
    basis += [["Left out", problem] for problem in problems]
    basis.append(["Program", f"Lithoscope {version('lithoscope')}"])
    tables: dict[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]] = {
        "Pay": pay_rows(rows, summer.scheme),
        "Field": pay_rows(total_field(zones), summer.scheme),
        "Cut-offs and model": (["Item", "Value"], basis),
        "Parameters": parameter_rows(spelled_parameters(wells)),
        "Formulas": (["Name", "Unit", "Formula"], describe_formulas(summer, wells)),
    }
    return {name: [top, *body] for name, (top, body) in tables.items()}


def spelled_parameters(wells: Sequence[Well]) -> ParameterTable:
    """Those of the first well, with zones named as in the tops. A table of zones gives only their keys."""
    names = {zone_key(name): name for name in zone_names(wells)}
    cells = wells[0].settings.parameters.cells if wells else ()
    return ParameterTable(
        tuple(cell._replace(zone=names.get(zone_key(cell.zone), cell.zone)) for cell in cells)
    )


def sum_wells(
    sum_well: Callable[[Well, FaciesInUse | Floats], T],
    wells: Sequence[Well],
    facies_of: Callable[[Well], FaciesInUse | Floats | None],
) -> tuple[list[T], list[str]]:
    """What `sum_well` gives for wells whose facies are known already, and why any well was left out."""
    found, problems = [], []
    for well in steps(wells):
        try:
            if (facies := facies_of(well)) is None:
                raise LithoscopeError(f"{well.name} has no facies that are up to date. Review says why.")
            found.append(sum_well(well, facies))
        except LithoscopeError as error:
            problems.append(str(error))
    return found, problems


def summer_without_range(project: Project, scheme: Scheme) -> PaySummer:
    """The project's summation, where only its flags and curves are wanted."""
    run, options = project.run_in_use, project.pay_options(scheme)
    return PaySummer.for_model(run.model, options, False) if run else PaySummer.for_scheme(scheme, options)


def net_flags(project: Project, well: Well) -> dict[str, Floats]:
    """NET_FLAG, RES_FLAG and PAY_FLAG by the project's summation; none if nothing says what is net."""
    if (facies := facies_in_use(well)) is None:
        return {}
    summer = summer_without_range(project, facies.scheme)
    selection = summer.options.selection
    if summer.is_net is None or not selection.includes(well):
        return {}
    flags = summer.flag_well(well, facies)
    return flags_in_zones(flags, slice_zones(flags.well, selection, "MD", 0.0))


def describe_pay(summer: PaySummer, model: Model | None) -> str:
    """What is net, reservoir and pay, and how sure that is. Without a model, the facies are certain."""
    if summer.is_net is None:
        return "No facies is net yet: choose some, or give a cut-off."
    options, (net, reservoir, pay) = summer.options, describe_levels(summer)
    texts = [f"Net is {net}, {'along hole' if options.depth == 'MD' else 'as vertical thickness'}."]
    if options.has_reservoir_or_pay:
        texts += [f"Reservoir is {reservoir}.", f"Pay is {pay}."]
    if options.min_bed:
        texts.append(f"Beds under {options.min_bed:g} m do not count.")
    return " ".join([*texts, describe_range(summer, model)]).strip()
