"""The offer to merge core labels such as Sm and SM, which are kept apart unless the user says otherwise."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.labels import describe_twins, find_twins
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Question


def offer_to_merge_twins(window: QWidget, workspace: Workspace, old_labels: Collection[str]) -> None:
    """Ask about the twins that the core has gained since it had `old_labels`."""
    project, known = workspace.project, find_twins(old_labels)
    if project.scheme or not project.core_scheme:  # a scheme that the user has chosen settles it
        return
    if not (twins := [each for each in find_twins(project.core_labels) if each not in known]):
        return

    def merge(project: Project) -> Project:
        if not (old := project.core_scheme):
            return project
        new = replace(old, name=f"{old.name} (edited)")
        for labels in twins:
            new = new.merge_facies([int(new.code_of(label)) for label in labels], labels[-1])
        return project.with_scheme_edited(old, new, {})

    text = (
        f"The core has both {describe_twins(twins)}. Geologists often mean different things by such codes, "
        "so they are separate facies. Merge them if they are one, now or in Facies > Edit scheme."
    )
    answers = {"Keep apart": lambda: None, "Merge": lambda: workspace.change("Merge facies", merge)}
    Question(window, "Facies with like codes", text, answers).open()
