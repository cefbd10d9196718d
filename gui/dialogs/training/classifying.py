"""Classifying wells as a job, and telling the user how it went."""

from collections.abc import Sequence

from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.classifying import classify_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import count_text


def classify(workspace: Workspace, wells: Sequence[Well], run_key: str = "") -> None:
    """The wells are classified as they are when the job's turn comes."""
    if not (run := workspace.project.runs.get(run_key, workspace.run)):
        return

    def work() -> dict[str, Result]:
        present = workspace.project.wells
        return classify_wells(run.model, [present[well.key] for well in wells if well.key in present])

    def done(results: dict[str, Result]) -> None:
        workspace.edit("Classify", workspace.project.with_results(run.key, results))
        tell_outcomes(workspace, [result.review for result in results.values()], f" with {run.name}")
        if len(results) > 1 and any(result.review.outcome != "ok" for result in results.values()):
            workspace.wanted.emit("Review")
        elif len(results) == 1:
            workspace.wanted.emit("Logs")

    workspace.jobs.run("Classifying", work, done)


def tell_outcomes(workspace: Workspace, reviews: Sequence[Review], how: str) -> None:
    doubtful = sorted((review for review in reviews if review.outcome != "ok"), key=urgency)
    failed = sum(bool(review.problem) for review in doubtful)
    parts = [f"Classified {count_text(len(reviews) - failed, 'well')}{how}."]
    if failed:
        parts.append(f"{failed:,} failed.")
    if len(doubtful) > failed:
        parts.append(f"{len(doubtful) - failed:,} to look at.")
    workspace.say(
        " ".join(parts),
        [review.problem or f"{review.well}: {'; '.join(review.reasons)}." for review in doubtful],
    )
