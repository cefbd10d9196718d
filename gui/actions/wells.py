"""Splitting and removing wells, and their core's photographs and shifts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.images import IMAGE_SUFFIXES
from lithoscope.engine.logs.merging.wells import split_well
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.core import Photo
from lithoscope.engine.workflows.core import load_core_shifts, read_core_photos, with_photos
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import count_text

_PHOTO_FILES = f"Photographs, or a table of them (*{' *'.join(IMAGE_SUFFIXES)} *.csv *.txt *.xlsx *.xls)"


def split_selected(window: QWidget, workspace: Workspace) -> None:
    key = workspace.selection[0].key

    def split(project: Project) -> Project:
        return project.with_wells(split_well(project.wells[key])) if key in project.wells else project

    workspace.change("Split the well", split)


def remove_wells(window: QWidget, workspace: Workspace) -> None:
    keys = {well.key for well in workspace.selection}
    workspace.edit(f"Remove {count_text(len(keys), 'well')}", workspace.project.without_wells(keys))


def import_photos(window: QWidget, workspace: Workspace) -> None:
    if paths := file_dialogs.files(window, "Import core photographs", _PHOTO_FILES):
        add_photo_files(workspace, paths)


def add_photo_files(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Photographs that name no well go to the selected one."""
    selected = workspace.well

    def add_photos(photos: Mapping[str, list[Photo]]) -> None:
        wells = [with_photos(well, photos[well.key]) for well in workspace.wells if well.key in photos]
        project = workspace.project.with_wells(wells)
        tables = [str(path.resolve()) for path in paths if path.suffix.lower() not in IMAGE_SUFFIXES]
        workspace.edit("Import core photographs", replace(project, tables=(*project.tables, *tables)))
        count = count_text(sum(map(len, photos.values())), "photograph")
        workspace.say(f"Added {count} to {list_first_few([well.name for well in wells])}.")
        if wells and workspace.well not in wells:
            workspace.select([wells[0].key])

    workspace.jobs.run(
        "Reading photographs", lambda: read_core_photos(workspace.wells, paths, selected), add_photos
    )


def remove_photos(window: QWidget, workspace: Workspace) -> None:
    wells = [well for well in workspace.selection if well.core.photos]
    if not wells:
        raise LithoscopeError("Select a well that has core photographs, to remove them.")
    workspace.edit_wells(
        "Remove core photographs", [replace(w, core=replace(w.core, photos=())) for w in wells]
    )


def import_shifts(window: QWidget, workspace: Workspace) -> None:
    if not (path := file_dialogs.file(window, "Import core shifts", file_dialogs.TABLES)):
        return

    def shift(project: Project) -> Project:
        shifted = project.with_wells(load_core_shifts(list(project.wells.values()), path))
        return replace(shifted, tables=(*project.tables, str(path.resolve())))

    workspace.change(
        "Import core shifts", shift, lambda: workspace.say(f"Shifted the core as {path.name} says.")
    )
