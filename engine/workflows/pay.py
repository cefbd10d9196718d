"""Pay summaries, of wells in memory or of whole folders."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.review import classify_and_review
from lithoscope.engine.evaluation.run import check_gives_facies
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.formats.spreadsheets import check_table_name, write_table
from lithoscope.engine.formats.well_files import find_files
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.logs.inputs.formulas import check_formula, refuse_unknown_texts
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input, unknown_input
from lithoscope.engine.summaries.pay import PaySummer, ZonePay, pay_rows, pay_table
from lithoscope.engine.summaries.pay_options import PayChoices, PayOptions
from lithoscope.engine.wells.predictions import FaciesLog, is_stale
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.opening import Opening, OpeningKeywords, Paths, find_project, flatten_paths
from lithoscope.engine.workflows.well_stream import Failure, WellStream

if TYPE_CHECKING:
    from pandas import DataFrame

    from lithoscope.engine.project.project import Project


class PayKeywords(PayChoices, total=False):
    net: Sequence[str | int] | str | int
    everywhere: bool


class SummaryKeywords(OpeningKeywords, PayKeywords, total=False):
    pass


def pay_summary(
    model: Model | Project,
    wells: Sequence[Well] | None = None,
    totals: bool = False,
    **options: Unpack[PayKeywords],
) -> DataFrame:
    """Classify the wells, and sum up gross, net and its 80 % range by zone. `totals` adds whole wells.

    The options are those of `PayOptions`, such as `net=["Sandstone"]` or `depth="TVD"`, and `everywhere`.
    A project gives its run in use, its saved choices and, unless others are given, its wells. A well that
    fails is then left out with a warning, as in the window.
    """
    project = None if isinstance(model, BaseModel) else model
    job = _PayJob.choose(model, project, dict(options), totals, has_own_wells=wells is None)
    wells = list(project.wells.values()) if project and wells is None else wells or []
    job = job.check(wells)
    zones = []
    for well in steps(wells, "Summing up"):
        try:
            zones += job(0, well, []).zones
        except LithoscopeError as error:
            if project is None:
                raise
            warnings.warn(f"Left out: {error}", LithoscopeWarning, stacklevel=2)
    return pay_table(zones, job.model.scheme, job.summer.options.depth)


def summarise_files(
    model: Model | Project,
    paths: Paths,
    output: StrPath,
    totals: bool = False,
    jobs: int | None = None,
    **options: Unpack[SummaryKeywords],
) -> list[Failure]:
    """Write `pay_summary` as .csv or .xlsx, reading a file at a time. Returns the wells that failed.

    The options are those of `Opening` and `pay_summary`. A project among the paths gives its saved choices.
    """
    keywords = dict(options)
    opening, files = Opening.take_from(keywords), find_files(flatten_paths([paths]))
    sources = [*files, *opening.tables.values()]
    refuse_source(output, sources)
    check_table_name(output)
    stream, saved = WellStream.of(files, opening), find_project(files)
    project = saved or (None if isinstance(model, BaseModel) else model)
    job = _PayJob.choose(model, project, keywords, totals, has_own_wells=bool(saved))
    chosen = job.summer.options
    is_checked = chosen.selection or chosen.porosity or chosen.permeability
    first_wells = stream.first_wells() if is_checked else []
    job = job.check(first_wells, stream.is_small)
    found = dict(stream.run(job, "Summing up", jobs))
    failures = [*stream.unreadable, *(each for each in found.values() if isinstance(each, Failure))]
    summed = [each for each in found.values() if isinstance(each, _WellPay)]
    if summed:
        absent = set.intersection(*(each.absent_names for each in summed))
        refuse_unknown_texts(absent, first_wells, [each.well for each in failures])
    if zones := [zone for each in summed for zone in each.zones]:
        write_table(output, *pay_rows(zones, job.model.scheme), sources)
    elif not failures:
        raise LithoscopeError("The selection leaves nothing to sum up. Check its wells, zones and depths.")
    return failures


class _WellPay(NamedTuple):
    zones: list[ZonePay]
    absent_names: set[tuple[str, str]]
    """As `Selection.find_absent_names` gives them. Only the whole batch can show that one is misspelt."""


@dataclass(frozen=True)
class _PayJob:
    """Classifies a well and sums it up."""

    model: Model
    summer: PaySummer
    totals: bool
    settings: FieldSettings
    """Those of the project, on whose formulas and normalisations a cut-off may rest."""

    @classmethod
    def choose(
        cls,
        source: Model | Project,
        project: Project | None,
        options: dict[str, Any],
        totals: bool,
        has_own_wells: bool,
    ) -> Self:
        """The options, over any that the project has saved. Each part of a selection counts by itself."""
        model = check_gives_facies(source if isinstance(source, BaseModel) else source.model_in_use())
        model = model.with_everywhere() if options.pop("everywhere", False) else model
        saved = project.pay_options(model.scheme) if project else PayOptions()
        selection = saved.selection if has_own_wells else replace(saved.selection, wells=())
        selection = selection.updated_by(options.pop("selection", Selection()))
        summer = PaySummer.for_model(model, replace(saved, selection=selection, **options))
        if summer.is_net is None:
            names = ", ".join(facies.name for facies in model.scheme.facies)
            raise LithoscopeError(
                f"The scheme has no key facies. Give a cut-off, or say which are net (--net): {names}."
            )
        if note := explain_missing_range(model, summer):
            warnings.warn(note, LithoscopeWarning, stacklevel=3)
        return cls(model, summer, totals, project.settings if project else FieldSettings())

    def check(self, wells: Sequence[Well], are_all: bool = True) -> Self:
        """With the units that the wells give its cut-off. It refuses what would make every figure blank."""
        if not wells:
            return self
        options, given = self.summer.options, wells
        wells = [self.model.preparation.prepare_for_pay(self._with_settings(well)) for well in wells]
        for name in options.input_names:
            holder = next((well for well in given if name in well.headings), None)
            if (
                holder
                and is_stale(holder.headings[name])
                and not any(has_input(well, name) for well in wells)
            ):
                raise LithoscopeError(f"{name} is stale in every well. Predict it again.")
        if are_all:
            options.selection.check(wells)
            for name in filter(None, [options.porosity, options.permeability]):
                if not any(has_input(well, name) for well in wells):
                    raise unknown_input(name, wells)
        elif options.selection.where:
            check_formula(options.selection.cut_off, wells[0].formulas, wells)
        options = replace(options, selection=options.selection.with_units_of(wells))
        return replace(self, summer=replace(self.summer, options=options))

    def __call__(self, _: int, well: Well, doubts: list[str]) -> _WellPay:
        well, selection = self._with_settings(well), self.summer.options.selection
        absent = selection.find_absent_names(well)
        if not selection.includes(well):
            return _WellPay([], absent)
        log, review = classify_and_review(self.model, well)
        zones = self.summer.sum_well(well, log)
        if reasons := [*review.reasons, *doubts]:
            zones = [
                zone._replace(remarks=f"{zone.remarks} Needs a look: {'; '.join(reasons)}.".strip())
                for zone in zones
            ]
        return _WellPay(zones if self.totals or len(zones) == 1 else zones[1:], absent)

    def _with_settings(self, well: Well) -> Well:
        return replace(well, settings=well.settings.over(self.settings))


def sum_wells(
    summer: PaySummer, wells: Sequence[Well], facies_of: Callable[[Well], FaciesLog | Floats | None]
) -> tuple[list[ZonePay], list[str]]:
    """The zones of wells whose facies are known already, and why any well was left out."""
    zones, problems = [], []
    for well in steps(wells):
        try:
            if (facies := facies_of(well)) is None:
                raise LithoscopeError(f"{well.name} has no facies that are up to date. Review says why.")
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
    if isinstance(model, ClusterModel):
        return "Net has no range, as electrofacies were never compared with core."
    if model.predictor.net_trials is None:
        return "Net has no range, as this model was not calibrated for one. Train it again."
    return "Net has no range, as too little of the training core is in the net facies."
