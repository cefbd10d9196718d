"""Drives the real window by clicks and keys, for the tests, the tour and the benchmarks."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSettings, Qt, QUrl, qVersion
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox

from lithoscope.gui.shell.commands import COMMANDS
from lithoscope.gui.widgets.pane import Pane

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
DIALOGS = {
    command.name: kind for command in COMMANDS if (kind := command.target.partition(":")[2])[:1].isupper()
}
"""The class of each command's dialog."""


@contextmanager
def private_application():
    """An application that leaves the user's own files alone, and fails if an error was logged."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch("lithoscope.gui.widgets.messages.QStandardPaths") as paths,
    ):
        paths.writableLocation.return_value = folder
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        yield application
        log = Path(folder, "lithoscope.log")
        assert not log.exists(), log.read_text()


class Driver:
    def __init__(self, window):
        self.window, self.workspace = window, window.workspace

    def size(self, width=1366, height=705):
        """By default, what a 1366x768 laptop leaves for a window."""
        self.window.showNormal()
        self.window.resize(width, height)
        self.settle()

    def settle(self, seconds=300):
        """Wait until no job is running and every view is drawn."""
        deadline, calm = time.monotonic() + seconds, 0
        while calm < 4:
            assert time.monotonic() < deadline, "the window is still busy"
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if self.workspace.jobs.idle else 0
            time.sleep(0.002 if calm else 0.01)

    def click(self, widget, point=None, modifier=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifier, point or widget.rect().center())
        self.settle()

    def drag(self, widget, *points, pause=0.0):
        QTest.mousePress(widget, LEFT, PLAIN, points[0])
        for point in points[1:]:
            time.sleep(pause)
            move = QEvent.Type.MouseMove, QPointF(point), QPointF(widget.mapToGlobal(point))
            QApplication.sendEvent(widget, QMouseEvent(*move, Qt.MouseButton.NoButton, LEFT, PLAIN))
        QTest.mouseRelease(widget, LEFT, PLAIN, points[-1])
        self.settle()

    def command(self, name):
        """Click its toolbar button, or else pick it from its menu."""
        action = self.window.menus.actions[name]
        assert action.isEnabled(), f"{name} is disabled"
        if button := self.window.menus.toolbar.widgetForAction(action):
            self.click(button)
        else:
            action.trigger()
            self.settle()
        return self.dialog

    @property
    def dialog(self):
        return next((d for d in reversed(self.window.findChildren(QDialog)) if d.isVisible()), None)

    def confirm(self):
        dialog = self.dialog
        assert not isinstance(dialog, QMessageBox), dialog.text()
        self.click(dialog.ok)
        assert not isinstance(self.dialog, QMessageBox), self.dialog.text()

    @property
    def status(self):
        return self.window.status.message.text()

    def drop(self, *paths):
        mime, copy = QMimeData(), Qt.DropAction.CopyAction
        mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        point = QPointF(400, 300) if qVersion() >= "6.12" else QPoint(400, 300)
        entering = QDragEnterEvent(point, copy, mime, LEFT, PLAIN)
        QApplication.sendEvent(self.window, entering)
        assert entering.isAccepted()
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), copy, mime, LEFT, PLAIN))
        self.settle()

    @contextmanager
    def choosing(self, *paths):
        """Answer the system's file dialogs with these paths in turn."""
        answers = map(str, paths)
        with mock.patch.multiple(
            QFileDialog,
            getOpenFileName=lambda *_: (next(answers), ""),
            getOpenFileNames=lambda *_: ([next(answers)], ""),
            getSaveFileName=lambda *_: (next(answers), ""),
            getExistingDirectory=lambda *_: next(answers),
        ):
            yield

    def answering(self, button):
        return mock.patch.object(QMessageBox, "question", return_value=QMessageBox.StandardButton[button])

    def import_table(self, kind, path):
        with self.choosing(path):
            self.command(kind)
        self.confirm()

    def pick(self, choice, value):
        choice.choose(value)
        assert choice.value == value
        choice.activated.emit(choice.currentIndex())
        self.settle()

    def train(self, *methods, scheme=None, split="wells"):
        dialog = self.command("Train")
        if methods:
            dialog.methods.tick(methods)
        if scheme:
            dialog.scheme.setCurrentText(scheme)
        dialog.split.choose(split)
        self.confirm()

    def pane(self, name) -> Pane:
        self.command(f"View {name}")
        return self.window.pages.holders[name].pane

    def beside_logs(self, name) -> Pane:
        self.window.pages.put_beside(name)
        self.settle()
        return self.pane(name)

    def click_cell(self, table, row, column, modifier=PLAIN):
        index = table.model().index(row, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center(), modifier)

    def select(self, *names):
        browser = self.pane("Wells")
        for name in names:
            row = [well.name for well in browser.list.wells].index(name)
            self.click_cell(
                browser.table, row, 0, PLAIN if name == names[0] else Qt.KeyboardModifier.ControlModifier
            )

    def well(self, name):
        return next(well for well in self.workspace.wells if well.name == name)

    @property
    def canvas(self):
        holder = self.window.pages.holders["Logs"]
        return (holder.pane if holder.isVisible() else self.pane("Logs")).canvas

    def columns(self):
        """The log view's facies columns, by title and subtitle."""
        return {(c.title, c.subtitle): c for c in self.canvas.panels[0].columns if hasattr(c, "scheme")}

    def at_depth(self, depth):
        _, box, view = self.canvas.places[0]
        return QPoint(round(box.left() + 130), round(float(view.y_of(depth))))

    def drag_depths(self, tool, start, end):
        logs = self.pane("Logs")
        logs.tool_actions[tool].trigger()
        self.drag(self.canvas.viewport(), self.at_depth(start), self.at_depth(end))

    def at_data(self, figure, box, x, y):
        return figure.mapFromScene(box.mapViewToScene(QPointF(x, y)))

    def lasso(self, figure, box, left, right, low, high):
        corners = (left, low), (right, low), (right, high), (left, high), (left, low)
        # pyqtgraph ignores moves that come faster than a hand's.
        self.drag(figure.viewport(), *(self.at_data(figure, box, *corner) for corner in corners), pause=0.02)

    def close(self):
        with self.answering("Discard"):
            self.window.close()
            QApplication.processEvents()
        assert not self.window.isVisible()
