"""Commands that only bring a view to the front."""

from PySide6.QtWidgets import QWidget

from lithoscope.gui.state.workspace import Workspace


def show_view(window: QWidget, workspace: Workspace, name: str) -> None:
    workspace.wanted.emit(name)
