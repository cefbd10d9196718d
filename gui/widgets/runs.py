"""What the window does alike with a run of facies and a run of a curve."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.evaluation.run import AnyRun, Run
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.forms import count_text


def tell_outcomes(workspace: Workspace, verb: str, reviews: Sequence[Review], ending: str = "") -> None:
    """Such as "Classified 9 wells with bayes. 1 failed.", with the worst wells first in the details."""
    failed = sum(bool(review.problem) for review in reviews)
    doubtful = sum(review.outcome != "ok" for review in reviews) - failed
    text = f"{verb} {count_text(len(reviews) - failed, 'well')}{ending}."
    if failed:
        text += f" {failed:,} failed."
    if doubtful:
        text += f" {doubtful:,} to look at."
    details = []
    for review in sorted(reviews, key=urgency):
        if review.outcome != "ok":
            details.append(review.problem or f"{review.well}: {'; '.join(review.reasons)}.")
        details += review.export_notes
    workspace.say(text, details)


def save_model_of(parent: QWidget, workspace: Workspace, run: AnyRun) -> None:
    from lithoscope.engine.storage.model_file import CORE_SUMMARY, save_model

    def save(core_summary: bool) -> None:
        write = partial(save_model, run.model, sources=workspace.project.sources, core_summary=core_summary)
        file_dialogs.save_as(parent, workspace, "model", run.name, file_dialogs.MODELS, write)

    if isinstance(run, Run) and run.model.has_core_summary:
        answers = {"Leave it out": partial(save, False), "Keep it": partial(save, True)}
        text = f"This model {CORE_SUMMARY} Leave it out of a model that you will share."
        Question(parent, "Save the model", text, answers, has_default=False).open()
    else:
        save(True)
