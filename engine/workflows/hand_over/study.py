"""All that a hand-over and its report say of a project, worked out in one pass over its wells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.hand_over_options import USUAL_TITLE
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.summaries.pay_audit import SummedCurve, summed_curves
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_pay import ZonePay
from lithoscope.engine.wells.lumping import Lumping
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.geomodel import (
    GeomodelJob,
    GeomodelTables,
    WellMeasures,
    held_out_log,
    log_to_hand_over,
    wells_to_hand_over,
)
from lithoscope.engine.workflows.hand_over.checks import (
    FAILED,
    Finding,
    check_records,
    choose_summer,
    lies_within,
    run_to_hand_over,
    sum_or_note,
    worst_first,
)
from lithoscope.engine.workflows.predicting import classify_missing, has_facies


class StudiedWell(NamedTuple):
    well: Well
    """As formulas and cut-offs read it."""
    final: FaciesLog
    """The final facies log, as it is delivered."""
    is_lumped: bool
    sums: WellSums | None
    """None if it is not summed."""
    properties: dict[str, SummedCurve]


@dataclass(frozen=True)
class Study:
    project: Project
    """With every well classified that can be."""
    run: Run
    lumping: Lumping
    wells: list[Well]
    """Those that are handed over, as formulas and cut-offs read them."""
    summer: PaySummer | None
    """None if nothing says what is net."""
    pay: list[ZonePay]
    tables: GeomodelTables
    findings: list[Finding]

    @property
    def title(self) -> str:
        return self.project.hand_over_options.title or USUAL_TITLE

    @property
    def limit(self) -> Selection:
        return self.project.hand_over_options.limit

    @property
    def date(self) -> str:
        return self.project.hand_over_options.date or date.today().isoformat()


def study_project(project: Project, take: Callable[[StudiedWell], object] | None = None) -> Study:
    """Wells whose facies are missing or stale are classified first. `take` is given each well in turn."""
    run = run_to_hand_over(project)
    project = classify_missing(project, wells_to_hand_over(project))
    findings, given = check_records(project), wells_to_hand_over(project)
    job, summer = GeomodelJob.plan(project, given, lumped=True), choose_summer(project, run)
    wells, pay = list[Well](), list[ZonePay]()

    def study_well(well: Well, log: FaciesLog) -> WellMeasures:
        is_classified = has_facies(project, run.key, well.key)  # or Pay would not have it either
        sums = sum_or_note(summer, well, log, findings) if is_classified else None
        properties = summed_curves(sums) if sums else job.read_properties(well, log)
        measures = job.measure(well, log, held_out_log(project, well), properties)
        prepared = sums.well if sums else replace(job.summer, options=PayOptions()).prepare_well(well, log)
        zones = sums.sum_zones() if sums else []
        if take:
            final = job.lumping.lump_log(log.as_final(prepared))
            take(StudiedWell(prepared, final, bool(job.lumping), sums, properties))
        wells.append(replace(prepared, facies_in_use=well.facies_in_use))  # which does not hold the log
        pay.extend(zones)
        return measures

    def study_each() -> Iterator[WellMeasures]:
        for well in steps(given, "Summing up"):
            if lies_within(project, well, findings) and (log := log_to_hand_over(project, well)):
                try:
                    yield study_well(well, log)
                except BadFile:  # a file could not be written
                    raise
                except LithoscopeError as error:
                    findings.append(Finding(FAILED, well.name, f"It is left out. {error}"))

    tables = job.tabulate(study_each())
    findings = worst_first(findings)
    if not wells:
        raise LithoscopeError(f"No well can be handed over. {findings[0].subject}: {findings[0].text}")
    return Study(project, run, job.lumping, wells, summer, pay, tables, findings)
