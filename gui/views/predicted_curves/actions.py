"""What the buttons of the predicted curves view do."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.storage.model_file import save_model
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows import predicting
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import count_text


def predict(workspace: Workspace, run: CurveRun, wells: Sequence[Well], fill_gaps: bool) -> None:
    keys, target = [well.key for well in wells], run.model.target.name

    def report() -> None:
        reviews = workspace.project.curve_reviews.get(run.key, {})
        _report(workspace, f"Predicted {target} in", [reviews[key] for key in keys if key in reviews])

    workspace.change(
        f"Predict {target}",
        lambda project: predicting.predict_in_project(project, run.key, keys, fill_gaps),
        report,
    )


def predict_folder(parent: QWidget, workspace: Workspace, run: CurveRun, fill_gaps: bool) -> None:
    if not (source := file_dialogs.folder(parent, "The folder of wells to predict")):
        return
    tops = None
    if run.model.preparation.zones or run.model.preparation.selection.zones:
        tops = file_dialogs.file(
            parent, "Their tops (cancel if they are in the LAS files)", file_dialogs.TABLES
        )
    if folder := file_dialogs.folder(parent, "The folder for the results"):
        workspace.jobs.run(
            "Predicting the folder",
            lambda: predicting.predict_files(run.model, source, folder, fill_gaps, tops=tops),
            lambda reviews: _report(
                workspace, f"Predicted {run.model.target.name} in", reviews, f", into {folder}"
            ),
        )


def export(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    if folder := file_dialogs.folder(parent, "The folder for the LAS files"):
        workspace.jobs.run(
            "Exporting",
            lambda: predicting.export_predicted_wells(workspace.project, run.key, folder),
            lambda reviews: _report(workspace, "Exported", reviews, f", to {folder}"),
        )


def save(parent: QWidget, workspace: Workspace, run: CurveRun) -> None:
    sources = workspace.project.sources
    if path := file_dialogs.new_file(parent, "Save the model", run.name, "Lithoscope models (*.lithomodel)"):
        workspace.jobs.run(
            "Saving the model",
            lambda: save_model(run.model, path, sources),
            lambda _: workspace.say(f"Saved {path}."),
        )


def delete(workspace: Workspace, run: CurveRun) -> None:
    workspace.change(f"Delete {run.name}", lambda project: predicting.delete_curve_run(project, run.key))


def _report(workspace: Workspace, verb: str, reviews: Sequence[Review], where: str = "") -> None:
    failed = sum(bool(review.problem) for review in reviews)
    doubtful = sum(bool(review.reasons) for review in reviews)
    text = f"{verb} {count_text(len(reviews) - failed, 'well')}{where}."
    if failed:
        text += f" {failed:,} failed."
    if doubtful:
        text += f" {doubtful:,} may need a look."
    details = []
    for review in sorted(reviews, key=urgency):
        if review.problem or review.reasons:
            details.append(review.problem or f"{review.well}: {'; '.join(review.reasons)}.")
        details += review.export_notes
    workspace.say(text, details)
