"""What the buttons of the predicted curves view do."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.storage.model_file import save_model
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows import predicting, project_curves
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.outcomes import tell_outcomes


def predict(workspace: Workspace, run: CurveRun, wells: Sequence[Well], fill_gaps: bool) -> None:
    keys, target = [well.key for well in wells], run.model.target.name

    def report() -> None:
        reviews = workspace.project.curve_reviews.get(run.key, {})
        tell_outcomes(workspace, f"Predicted {target} in", [reviews[key] for key in keys if key in reviews])

    workspace.change(
        f"Predict {target}",
        lambda project: project_curves.predict_in_project(project, run.key, keys, fill_gaps),
        report,
    )


def predict_folder(parent: QWidget, workspace: Workspace, run: CurveRun, fill_gaps: bool) -> None:
    if not (source := file_dialogs.folder(parent, "The folder of wells to predict")):
        return
    needs_tops = run.model.preparation.zones or run.model.preparation.selection.zones
    tops = file_dialogs.tops_of_folder(parent) if needs_tops else None
    if folder := file_dialogs.folder(parent, "The folder for the results"):
        workspace.jobs.run(
            "Predicting the folder",
            lambda: predicting.predict_files(run.model, source, folder, fill_gaps, tops=tops),
            lambda reviews: tell_outcomes(
                workspace, f"Predicted {run.model.target.name} in", reviews, f", into {folder}"
            ),
        )


def export(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    if folder := file_dialogs.folder(parent, "The folder for the LAS files"):
        workspace.jobs.run(
            "Exporting",
            lambda: project_curves.export_predicted_wells(workspace.project, run.key, folder),
            lambda reviews: tell_outcomes(workspace, "Exported", reviews, f", to {folder}"),
        )


def save(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    write = partial(save_model, run.model, sources=workspace.project.sources)
    file_dialogs.save_as(parent, workspace, "model", run.name, file_dialogs.MODELS, write)


def delete(workspace: Workspace, run: CurveRun) -> None:
    workspace.change(f"Delete {run.name}", lambda project: project_curves.delete_curve_run(project, run.key))
