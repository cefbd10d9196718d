"""Classifying open wells or a folder from LAS to LAS, and finding electrofacies."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows import predicting
from lithoscope.engine.workflows.batch import classify_files
from lithoscope.engine.workflows.export_folder import SUMMARY
from lithoscope.engine.workflows.predicting import classify_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.runs import tell_outcomes


def classify_selected(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.selection or workspace.wells[:1])


def classify_all(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.wells)


def compare_runs(window: QWidget, workspace: Workspace) -> None:
    """Every run's column side by side, as Figure 7 of Aliouane and others (2013)."""
    for key in workspace.project.facies_runs:
        classify(workspace, workspace.selection or workspace.wells[:1], key)
    workspace.edit_layout("Show all runs", compare=True)


def switch_everywhere(window: QWidget, workspace: Workspace) -> None:
    """Whether the run in use classifies outside its cored interval. Its classified wells follow."""
    if run := workspace.run:
        workspace.change(
            "Classify everywhere", lambda project: predicting.switch_everywhere(project, run.key)
        )


def classify(workspace: Workspace, wells: Sequence[Well], run_key: str = "") -> None:
    """The wells are classified as they are when the job's turn comes."""
    if not (run := workspace.project.facies_runs.get(run_key, workspace.run)):
        return

    def work() -> dict[str, Result]:
        return classify_wells(run.model, workspace.find_wells(well.key for well in wells))

    def done(results: dict[str, Result]) -> None:
        workspace.edit("Classify", workspace.project.with_results(run.key, results))
        tell_outcomes(
            workspace, "Classified", [result.review for result in results.values()], f" with {run.name}"
        )
        if len(results) > 1 and any(result.review.outcome != "ok" for result in results.values()):
            workspace.wanted.emit("Review")
        elif len(results) == 1:
            workspace.wanted.emit("Logs")

    workspace.jobs.run("Classifying", work, done)


def classify_folder(window: QWidget, workspace: Workspace) -> None:
    if not (run := workspace.run):
        return
    title = "The folder of LAS files to classify"
    if not (places := file_dialogs.batch_places(window, title, run.model.preparation)):
        return
    source, tops, folder = places

    def start(overwrite: bool) -> None:
        workspace.jobs.run(
            "Classifying the folder",
            lambda: classify_files(run.model, [source], folder, tops, overwrite=overwrite),
            lambda reviews: tell_outcomes(
                workspace, "Classified", reviews, f" into {folder}; {SUMMARY} there lists them all"
            ),
        )

    if any(folder.glob("*.[lL][aA][sS]")):
        text = (
            f"{folder.name} already holds LAS files. Replacing touches only each well's own earlier export, "
            "and never one with painted facies."
        )
        answers = {"Keep both": lambda: start(False), "Replace": lambda: start(True)}
        Question(window, "Classify a folder", text, answers).open()
    else:
        start(False)


def find_electrofacies(window: QWidget, workspace: Workspace) -> None:
    workspace.wanted.emit("Electrofacies")
