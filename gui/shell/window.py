"""The main window: it holds the parts together, welcomes, takes dropped files, and closes safely."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLabel, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from lithoscope.engine.base.errors import StaleScores
from lithoscope.gui.actions import opening, projects
from lithoscope.gui.shell.menus import Menus
from lithoscope.gui.shell.pages import Pages
from lithoscope.gui.shell.recovery import Recovery
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import button, label, row
from lithoscope.gui.widgets.messages import StatusBar, show_error
from lithoscope.gui.widgets.theme import icon

_STEPS = """\
1.  Open your wells: LAS files, or a table of logs.
2.  Import tops, zones and core facies.
3.  Train on the cored wells, and read the scores.
4.  Classify the others, and export their facies as LAS."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        warnings.simplefilter("ignore", StaleScores)  # the window says so beside them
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


class Welcome(QWidget):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        picture, heading, steps = QLabel(), label("Drop LAS files or folders here", bold=True), label(_STEPS)
        picture.setPixmap(icon("lithoscope").pixmap(84, 84))
        font = heading.font()
        font.setPointSizeF(1.7 * font.pointSizeF())
        heading.setFont(font)
        self.demo = button(
            "Try the demo field", actions["Carbonate field"].trigger, "Synthetic wells, with tops and core"
        )
        openers = "Open wells", "Open a folder", "Open a project"
        layout = QVBoxLayout(self)
        layout.setSpacing(18)
        layout.addStretch(2)
        for widget in picture, heading, steps:
            widget.setWordWrap(False)
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(row(None, *(button(f"{name}…", actions[name].trigger) for name in openers), None))
        manual = button("Read the manual", actions["Manual"].trigger)
        layout.addLayout(row(None, self.demo, manual, None))
        layout.addStretch(3)
