"""The main window: it holds the parts together, takes dropped files, and closes safely."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from lithoscope.gui.actions import opening, projects
from lithoscope.gui.shell.menus import Menus
from lithoscope.gui.shell.pages import Pages
from lithoscope.gui.shell.recovery import Recovery
from lithoscope.gui.shell.welcome import Welcome
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.messages import StatusBar, show_error


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.pages = Pages(workspace)
        workspace.arrangement = self.pages.arrangement
        self.menus = Menus(self, workspace, self.pages)
        self.status, self.welcome = StatusBar(workspace), Welcome(self.menus.actions)
        self.recovery = Recovery(self, workspace)
        self._centre, self._leaving = QStackedWidget(), False
        self._centre.addWidget(self.welcome)
        self._centre.addWidget(self.pages)
        self.setCentralWidget(self._centre)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize() * 0.92)
        if not self.restoreGeometry(QByteArray.fromBase64(str(QSettings().value("geometry", "")).encode())):
            self.setWindowState(Qt.WindowState.WindowMaximized)  # logs want all the room there is
        workspace.wanted.connect(self.pages.reveal)
        workspace.jobs.failed.connect(lambda error: show_error(self, error))
        workspace.changed.connect(self._update)
        workspace.stored.connect(self._update)
        workspace.begun.connect(lambda: self.pages.restore(workspace.project.layout))
        self._update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        opening.open_paths(self, self.workspace, paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.workspace.unsaved or self.workspace.jobs.has_edits) and not self._leaving:
            event.ignore()
            projects.after_saving(self, self.workspace, self._leave)
            return
        self.workspace.jobs.stop()
        self.recovery.finish()
        QSettings().setValue("geometry", bytes(self.saveGeometry().toBase64().data()).decode())

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)

    def _update(self) -> None:
        workspace = self.workspace
        self._centre.setCurrentWidget(self.welcome if workspace.is_empty else self.pages)
        self.setWindowTitle(f"{workspace.path.stem if workspace.path else 'Untitled'}[*] – Lithoscope")
        self.setWindowModified(workspace.unsaved)
