"""Telling the user: the status line with progress and Cancel, errors, and the About box."""

import logging
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QPlainTextEdit, QProgressBar, QSizePolicy, QStatusBar, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import button, label, show_text, tip

_MOST_LINES = 1000


def data_folder() -> Path:
    """For the log and for recovery files."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def show_error(window: QWidget, error: BaseException) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "Lithoscope", "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if isinstance(error, LithoscopeError):
        box.setText(str(error))
    else:
        logging.getLogger("lithoscope").error("Unexpected error", exc_info=error)
        box.setText(
            f"Something unexpected went wrong ({type(error).__name__}). Your project is as it was, and "
            f"can be saved. The details are in {data_folder() / 'lithoscope.log'}."
        )
        box.setDetailedText("".join(traceback.format_exception(error)))
    # A fault in drawing recurs with every repaint; one box is enough.
    if any(other.isVisible() and other.text() == box.text() for other in window.findChildren(QMessageBox)):
        box.deleteLater()
    else:
        box.open()


def about(window: QWidget, workspace: Workspace) -> None:
    text = (
        f"Lithoscope {version('lithoscope')}: facies from well logs. MIT licence.\n\n"
        "Methods after Dubois, Bohling and Chakrabarti (2004), "
        "and Aliouane, Ouadfeul, Djarfour and Boudella (2013).\n\n"
        "It uses Qt and PySide6 under the GNU LGPL, version 3."
    )
    QMessageBox.about(window, "About Lithoscope", text)


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._jobs, self._lines = workspace.jobs, list[str]()
        self.message, self.activity = label("", wraps=False), label("", wraps=False)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.details, self.cancel = button("Details…", self._show_details), button("Cancel", self._cancel)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setMaximumSize(180, 14)
        self.addWidget(self.details)
        self.addWidget(self.message, 1)
        for widget in self.activity, self.progress, self.cancel:
            self.addPermanentWidget(widget)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_job)
        workspace.jobs.changed.connect(self._show_job)
        workspace.said.connect(self.say)
        workspace.history.indexChanged.connect(self._clear)
        self._show_job()
        self._clear()

    def say(self, text: str, lines: Sequence[str]) -> None:
        self._lines = list(lines)
        show_text(self.message, f"{text}  {lines[0]}" if len(lines) == 1 else text, is_warning=bool(lines))
        self.message.setToolTip(tip(self.message.text()))
        self.details.setVisible(bool(lines))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._lines:
            show_text(self.message, self.message.text(), is_warning=True)

    def _clear(self) -> None:
        self.say("", [])

    def _cancel(self) -> None:
        self._jobs.cancel()
        self.say("Cancelled.", [])

    def _show_job(self) -> None:
        job = self._jobs.current
        for widget in self.activity, self.progress, self.cancel:
            widget.setVisible(job is not None)
        if job:
            self.activity.setText((job.text or job.title)[:70])
            self.progress.setValue(round(1000 * job.fraction))
            self._timer.start()
        else:
            self._timer.stop()

    def _show_details(self) -> None:
        lines = self._lines[:_MOST_LINES]
        if len(lines) < len(self._lines):
            lines.append(f"These are the first {len(lines):,} of {len(self._lines):,} lines.")
        dialog = Dialog(self, "Details", None)
        dialog.body.addWidget(QPlainTextEdit("\n".join(lines), readOnly=True))
        dialog.resize(760, 380)
        dialog.open()
