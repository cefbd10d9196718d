"""Classifying open wells, or a folder from LAS to LAS."""

from PySide6.QtWidgets import QWidget

from lithoscope.engine.wells.zones import ZONE_INPUTS
from lithoscope.engine.workflows.batch import classify_files
from lithoscope.engine.workflows.export_folder import SUMMARY
from lithoscope.gui.dialogs.training.classifying import classify, tell_outcomes
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.question import Question


def classify_selected(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.selection or list(filter(None, [workspace.well])))


def classify_all(window: QWidget, workspace: Workspace) -> None:
    classify(workspace, workspace.wells)


def compare_runs(window: QWidget, workspace: Workspace) -> None:
    """Every run's column side by side, as Figure 7 of Aliouane and others."""
    for key in workspace.project.runs:
        classify(workspace, workspace.selection or list(filter(None, [workspace.well])), key)
    workspace.edit_layout("Show all runs", compare=True)


def classify_folder(window: QWidget, workspace: Workspace) -> None:
    if not (
        (run := workspace.run)
        and (source := file_dialogs.folder(window, "The folder of LAS files to classify"))
    ):
        return
    preparation = run.model.preparation
    needs_tops = preparation.zones and set(preparation.inputs) & set(ZONE_INPUTS)
    tops = (
        file_dialogs.file(window, "Their tops (cancel if they are in the LAS files)", file_dialogs.TABLES)
        if needs_tops
        else None
    )
    if not (folder := file_dialogs.folder(window, "The folder for the results")):
        return

    def start(overwrite: bool) -> None:
        workspace.jobs.run(
            "Classifying the folder",
            lambda: classify_files(run.model, [source], folder, tops, overwrite=overwrite),
            lambda reviews: tell_outcomes(
                workspace, reviews, f" into {folder}; {SUMMARY} there lists them all"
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
