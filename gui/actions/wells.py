"""Splitting and removing the selected wells."""

from PySide6.QtWidgets import QWidget

from lithoscope.engine.logs.merging.wells import split_well
from lithoscope.engine.project.project import Project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import count_text


def split_selected(window: QWidget, workspace: Workspace) -> None:
    key = workspace.selection[0].key

    def split(project: Project) -> Project:
        return project.with_wells(split_well(project.wells[key])) if key in project.wells else project

    workspace.change("Split the well", split)


def remove_wells(window: QWidget, workspace: Workspace) -> None:
    keys = {well.key for well in workspace.selection}
    workspace.edit(f"Remove {count_text(len(keys), 'well')}", workspace.project.without_wells(keys))
