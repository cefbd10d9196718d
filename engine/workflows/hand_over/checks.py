"""What is stale, failed or not yet checked in a project that is about to be handed over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.evaluation.run import SPLITS, Run
from lithoscope.engine.logs.inputs.formulas import note_stale_fits
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.final_facies import note_unused_labels
from lithoscope.engine.wells.predictions import note_stale_predictions
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.geomodel import wells_to_hand_over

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
    run, wells = run_to_hand_over(project), wells_to_hand_over(project)
    found = [*_check_runs(project, run, wells), *_check_summation(project, run)]
    for well in steps(wells, "Checking"):
        found += _check_well(project, run, well)
    if guessed := [well.name for well in wells if well.depth_unit_guessed]:
        text = "The depth unit was only guessed, so the LAS files state none. State it when importing."
        found.append(Finding(NOT_CHECKED, list_first_few(guessed), text))
    return worst_first(found)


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
    return f"{', '.join(counts)}." if counts else "Nothing is stale, failed or flagged for checking."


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


def _check_summation(project: Project, run: Run) -> Iterator[Finding]:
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
        yield Finding(FAILED, well.name, f"It has no facies, and is left out. {result.review.problem}")
    elif project.is_stale(run.key, well.key):
        yield Finding(STALE, well.name, "Its inputs have changed, so it will be classified again.")
    elif result.review.reasons:
        yield Finding(NOT_CHECKED, well.name, f"It needs a look: {'; '.join(result.review.reasons)}.")
    for note in note_stale_predictions(well):
        yield Finding(STALE, well.name, f"{note} Until then it is left out.")
    for note in note_unused_labels(well, scheme):
        yield Finding(NOT_CHECKED, well.name, note)
