"""Classifying open wells, or a folder from LAS to LAS."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lithoscope.engine.files.batch import SUMMARY, classify_files
from lithoscope.engine.results import Result, classify_wells
from lithoscope.engine.training.review import Review, ranked
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS
from lithoscope.gui import ask
from lithoscope.gui.forms import counted
from lithoscope.gui.workspace import Workspace


def classify_selected(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.selection or list(filter(None, [workspace.well])))


def classify_all(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.wells)


def compare_runs(window: QWidget, workspace: Workspace) -> None:
    """Every run's column side by side, as Figure 7 of Aliouane and others."""
    for key in workspace.project.runs:
        classify(workspace, workspace.selection or list(filter(None, [workspace.well])), key)
    workspace.edit_layout("Show all runs", compare=True)


def classify(workspace: Workspace, wells: Sequence[Well], run_key: str = "") -> None:
    if not (run := workspace.project.runs.get(run_key, workspace.run)):
        return

    def done(results: dict[str, Result]) -> None:
        workspace.edit("Classify", workspace.project.with_results(run.key, results))
        _tell(workspace, [result.review for result in results.values()], f" with {run.name}")
        if len(results) > 1 and any(result.review.outcome != "ok" for result in results.values()):
            workspace.wanted.emit("Review")

    workspace.jobs.run("Classifying", lambda: classify_wells(run.model, wells), done)


def classify_folder(window: QWidget, workspace: Workspace) -> None:
    if not ((run := workspace.run) and (source := ask.folder(window, "The folder of LAS files to classify"))):
        return
    preparation = run.model.preparation
    needs_tops = preparation.zones and set(preparation.inputs) & set(ZONE_INPUTS)
    tops = (
        ask.file(window, "Their tops (cancel if they are in the LAS files)", ask.TABLES)
        if needs_tops
        else None
    )
    if folder := ask.folder(window, "The folder for the results"):
        workspace.jobs.run(
            "Classifying the folder",
            lambda: classify_files(run.model, [source], folder, tops),
            lambda reviews: _tell(workspace, reviews, f" into {folder}; {SUMMARY} there lists them all"),
        )


def _tell(workspace: Workspace, reviews: Sequence[Review], how: str) -> None:
    doubtful = sorted((review for review in reviews if review.outcome != "ok"), key=ranked)
    failed = sum(bool(review.problem) for review in doubtful)
    parts = [f"Classified {counted(len(reviews) - failed, 'well')}{how}."]
    parts += [f"{failed:,} failed."] * bool(failed) + [f"{len(doubtful) - failed:,} to look at."] * (
        len(doubtful) > failed
    )
    workspace.say(
        " ".join(parts),
        [review.problem or f"{review.well}: {'; '.join(review.reasons)}." for review in doubtful],
    )
