"""Exporting tops, and the legend of facies."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.export.tops import export_legend, export_tops
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs


def save_tops(window: QWidget, workspace: Workspace) -> None:
    if not any(well.tops for well in workspace.wells):
        raise LithoscopeError("No well has tops to export. Import or pick some first.")
    kinds = f"{file_dialogs.SPREADSHEETS};;Petrel well tops (*.txt)"
    write = partial(export_tops, workspace.wells, sources=workspace.project.sources)
    file_dialogs.save_as(window, workspace, "tops", "Exported tops", kinds, write)


def save_legend(window: QWidget, workspace: Workspace) -> None:
    scheme = workspace.project.scheme_in_use
    if scheme is None:
        raise LithoscopeError("There are no facies yet. Import core, or find electrofacies.")
    write = partial(export_legend, scheme, sources=workspace.project.sources)
    file_dialogs.save_as(window, workspace, "legend", "Legend", file_dialogs.SPREADSHEETS, write)
