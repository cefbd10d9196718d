"""The main window: it holds the parts together, takes dropped files, and closes safely."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from lithoscope.gui.actions import opening, projects
from lithoscope.gui.shell.docks import Docks
from lithoscope.gui.shell.menus import Menus
from lithoscope.gui.shell.recovery import Recovery
from lithoscope.gui.shell.welcome import Welcome
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.messages import StatusBar, show_error


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.docks = Docks(self, workspace)
        self.menus = Menus(self, workspace, self.docks)
        self.status, self.welcome = StatusBar(workspace), Welcome(self.menus.actions)
        self.recovery = Recovery(self, workspace)
        self._pages, self._leaving = QStackedWidget(), False
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.docks.plots)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize() * 0.92)
        if not self.restoreGeometry(QByteArray.fromBase64(str(QSettings().value("geometry", "")).encode())):
            self.setWindowState(Qt.WindowState.WindowMaximized)  # logs want all the room there is
        self._panes = str(QSettings().value("panes", ""))
        workspace.wanted.connect(self.docks.reveal)
        workspace.jobs.failed.connect(lambda error: show_error(self, error))
        workspace.changed.connect(self._update)
        workspace.stored.connect(self._update)
        workspace.begun.connect(lambda: self.docks.restore(workspace.project.layout.get("panes", "")))
        self._update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        opening.open_paths(self, self.workspace, paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace.unsaved and not self._leaving:
            event.ignore()
            projects.after_saving(self, self.workspace, self._leave)
            return
        self.workspace.jobs.stop()
        self.recovery.finish()
        QSettings().setValue("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        if not self._panes:
            QSettings().setValue("panes", projects.layout_of(self, self.workspace)["panes"])

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)

    def _update(self) -> None:
        workspace = self.workspace
        self._pages.setCurrentWidget(self.docks.plots if workspace.project.wells else self.welcome)
        if workspace.project.wells and self._panes:  # empty panes would only crowd the welcome
            self.docks.restore(self._panes)
            self._panes = ""
        self.setWindowTitle(f"{workspace.path.stem if workspace.path else 'Untitled'}[*] – Lithoscope")
        self.setWindowModified(workspace.unsaved)
