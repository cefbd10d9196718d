"""Telling the user how a batch of wells went."""

from collections.abc import Sequence

from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.gui.state.workspace import Workspace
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
