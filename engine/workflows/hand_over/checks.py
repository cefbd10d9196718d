"""What is stale, failed or not yet checked in a project that is about to be handed over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.evaluation.run import SPLITS, Run
from lithoscope.engine.formats.export.files import rows_within
from lithoscope.engine.logs.inputs.formulas import note_stale_fits
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.pay import PaySummer, WellSums
from lithoscope.engine.wells.final_facies import DescribedFacies, FaciesInUse, note_unused_labels
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.predictions import note_stale_predictions
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.geomodel import log_to_hand_over, wells_to_hand_over

if TYPE_CHECKING:
    from pandas import DataFrame

FAILED, STALE, NOT_CHECKED = _KINDS = "Failed", "Stale", "Not checked"


class Finding(NamedTuple):
    """Something that whoever signs a hand-over should know first."""

    kind: str
    """Failed, Stale or Not checked."""
    subject: str
    """A well, a run, or a part of the project."""
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.subject}. {self.text}"


def check_hand_over(project: Project) -> list[Finding]:
    """Anything stale, failed or not yet checked in the run in use and the wells to hand over, worst first."""
    run, found = run_to_hand_over(project), check_records(project)
    summer, facies = choose_summer(project, run), DescribedFacies(run.model.scheme)
    for well in steps(wells_to_hand_over(project), "Checking"):
        if lies_within(project, well, found):
            sum_or_note(summer, well, project.current_log(run.key, well.key) or facies, found)
    return worst_first(found)


def check_records(project: Project) -> list[Finding]:
    """All that is known without summing the wells."""
    run, wells = run_to_hand_over(project), wells_to_hand_over(project)
    found = [*_check_runs(project, run, wells), *_check_choices(project, run), *_check_wells_together(wells)]
    for well in steps(wells):
        found += _check_well(project, run, well)
    return found


def lies_within(project: Project, well: Well, found: list[Finding]) -> bool:
    """Whether it has samples in the zones and depths that are handed over. If not, that joins `found`."""
    try:
        rows_within(well, project.hand_over_options.limit)
    except LithoscopeError as error:
        found.append(Finding(FAILED, well.name, f"It is left out. {error}"))
        return False
    return True


def sum_or_note(
    summer: PaySummer | None, well: Well, facies: FaciesInUse, found: list[Finding]
) -> WellSums | None:
    """If it cannot be summed, the reason joins `found`."""
    if summer is None:
        return None
    if not summer.options.selection.includes(well):
        found.append(
            Finding(NOT_CHECKED, well.name, "Pay's choice of wells leaves it out, so it has no flags.")
        )
        return None
    try:
        return WellSums(summer, well, facies)
    except LithoscopeError as error:
        found.append(Finding(FAILED, well.name, f"It is not summed, and has no flags. {error}"))
        return None


def choose_summer(project: Project, run: Run) -> PaySummer | None:
    """The project's summation, within the zones and depths that are handed over. None if nothing is net."""
    options, limit = project.pay_options(run.model.scheme), project.hand_over_options.limit
    if options.net_facies(run.model.scheme) is None:
        return None
    if options.zone_thickness and limit.zones:
        raise LithoscopeError(
            "Pay is summed in even zones, which cannot be limited to those of the tops. "
            "Limit the hand-over by depths, or sum pay by the tops."
        )
    try:
        selection = options.selection.narrowed_to(limit)
    except LithoscopeError as error:
        raise LithoscopeError(f"{error} Hand over some of the rock that pay is summed in.") from None
    return PaySummer.for_model(run.model, replace(options, selection=selection))


def run_to_hand_over(project: Project) -> Run:
    if not (run := project.run_in_use):
        raise LithoscopeError("The project has no run to report on or to hand over. Train a model first.")
    if not wells_to_hand_over(project):
        raise LithoscopeError("The project has no wells to hand over. Open some, or choose others.")
    return run


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: _KINDS.index(finding.kind))


def count_findings(findings: Sequence[Finding]) -> str:
    kinds = [finding.kind for finding in findings]
    counts = [f"{kinds.count(kind):,} {kind.lower()}" for kind in _KINDS if kind in kinds]
    if not counts:
        return "Nothing is stale, failed or flagged for checking."
    which = ", ".join(counts) if counts[1:] else kinds[0].lower()
    return f"{len(kinds):,} open point{'s' if kinds[1:] else ''} ({which})."


def finding_table(findings: Sequence[Finding]) -> DataFrame:
    return make_table("Stale, failed or not yet checked", ["State", "Of", "What"], findings)


def _check_runs(project: Project, run: Run, wells: Sequence[Well]) -> Iterator[Finding]:
    keys = {well.key for well in wells}
    curve_runs = [
        each for each in project.curve_runs.values() if keys & project.results.get(each.key, {}).keys()
    ]
    for each in run, *curve_runs:
        if each.is_stale:
            names = list_first_few([project.wells[k].name for k in each.changed_wells if k in project.wells])
            text = (
                f"The logs or core of {names} have changed since it was trained and scored. Train it again."
            )
            yield Finding(STALE, each.name, text)
        if each.split != "wells":
            text = f"It has no score on wells that it never saw. {SPLITS[each.split]}."
            yield Finding(NOT_CHECKED, each.name, text)
    for each in curve_runs:
        for key, result in project.results[each.key].items():
            if key in keys and result.review.problem:
                text = f"It has no predicted {each.model.target.name}. {result.review.problem}"
                yield Finding(FAILED, result.review.well, text)


def _check_wells_together(wells: Sequence[Well]) -> Iterator[Finding]:
    counts = Counter(well_key(well.name) for well in wells)
    faults: dict[str, Callable[[Well], object]] = {
        "The depth unit was only guessed, so the LAS files state none. State it when importing.": (
            lambda well: well.depth_unit_guessed
        ),
        "There is no reference elevation, so TVDSS is empty. Import a table of KB.": (
            lambda well: depth_references(well) == ("MD", "TVD")
        ),
        "Wells share a name, so the tables cannot tell them apart. Rename one.": (
            lambda well: counts[well_key(well.name)] > 1
        ),
    }
    for text, has_fault in faults.items():
        if names := [well.name for well in wells if has_fault(well)]:
            yield Finding(NOT_CHECKED, list_first_few(names), text)


def _check_choices(project: Project, run: Run) -> Iterator[Finding]:
    if names := project.lumping_as_chosen(run.model.scheme).find_unlumped(run.model.scheme):
        text = f"The scheme has changed, and these are no longer in a lump: {list_first_few(names)}."
        yield Finding(STALE, "The lumping", text)
    for note in note_stale_fits(project.formulas, project.settings):
        yield Finding(STALE, "A fit to plugs", note)
    if project.pay_options(run.model.scheme).net_facies(run.model.scheme) is None:
        text = (
            "Nothing says what is net, so there are no flags and no summation. Choose it in Pay > Cut-offs."
        )
        yield Finding(NOT_CHECKED, "The summation", text)


def _check_well(project: Project, run: Run, well: Well) -> Iterator[Finding]:
    result, scheme = project.result(run.key, well.key), run.model.scheme
    if result is None:
        yield Finding(NOT_CHECKED, well.name, "It has not been classified yet, and will be now.")
    elif result.review.problem:
        fate = (
            "only its core and paint are handed over" if log_to_hand_over(project, well) else "it is left out"
        )
        yield Finding(FAILED, well.name, f"It cannot be classified, so {fate}. {result.review.problem}")
    elif project.is_stale(run.key, well.key):
        yield Finding(STALE, well.name, "Its inputs have changed, so it will be classified again.")
    elif result.review.reasons:
        yield Finding(NOT_CHECKED, well.name, f"It needs a look: {'; '.join(result.review.reasons)}.")
    for note in note_stale_predictions(well):
        yield Finding(STALE, well.name, f"{note} Until then it is left out.")
    for note in note_unused_labels(well, scheme):
        yield Finding(NOT_CHECKED, well.name, note)
