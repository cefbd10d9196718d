"""What the buttons of the predicted curves view do."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.storage.model_file import save_model
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows import predicting
from lithoscope.engine.workflows.batch import predict_files
from lithoscope.engine.workflows.exporting import export_wells
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.outcomes import tell_outcomes


def predict(workspace: Workspace, run: CurveRun, wells: Sequence[Well], fill_gaps: bool) -> None:
    keys, target = [well.key for well in wells], run.model.target.name

    def report() -> None:
        reviews = workspace.project.curve_reviews.get(run.key, {})
        tell_outcomes(workspace, f"Predicted {target} in", [reviews[key] for key in keys if key in reviews])

    workspace.change(
        f"Predict {target}",
        lambda project: predicting.predict_in_project(project, run.key, keys, fill_gaps),
        report,
    )


def switch_everywhere(workspace: Workspace, run: CurveRun) -> None:
    workspace.change("Predict everywhere", lambda project: predicting.switch_everywhere(project, run.key))


def predict_folder(parent: QWidget, workspace: Workspace, run: CurveRun, fill_gaps: bool) -> None:
    if not (source := file_dialogs.folder(parent, "The folder of wells to predict")):
        return
    needs_tops = run.model.preparation.zones or run.model.preparation.selection.zones
    tops = file_dialogs.tops_of_folder(parent) if needs_tops else None
    if folder := file_dialogs.folder(parent, "The folder for the results"):
        workspace.jobs.run(
            "Predicting the folder",
            lambda: predict_files(run.model, source, folder, fill_gaps, tops=tops),
            lambda reviews: tell_outcomes(
                workspace, f"Predicted {run.model.target.name} in", reviews, f", into {folder}"
            ),
        )


def export(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    if folder := file_dialogs.folder(parent, "The folder for the LAS files"):
        project = workspace.project
        wells = predicting.predicted_wells(project, run.key)
        workspace.jobs.run(
            "Exporting",
            lambda: export_wells(project, run.key, wells, folder),
            lambda notes: workspace.say(f"Exported {count_text(len(wells), 'well')} to {folder}.", notes),
        )


def save(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    write = partial(save_model, run.model, sources=workspace.project.sources)
    file_dialogs.save_as(parent, workspace, "model", run.name, file_dialogs.MODELS, write)


def delete(workspace: Workspace, run: CurveRun) -> None:
    workspace.change(f"Delete {run.name}", lambda project: project.without_run(run.key))
