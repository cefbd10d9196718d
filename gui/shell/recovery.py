"""A spare copy of unsaved work, offered back after a crash."""

import uuid
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from lithoscope.engine.project.project import Project
from lithoscope.gui.actions.projects import SUFFIX, layout_of, read_project, write_project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.messages import data_folder

_COPY_DELAY_MS = 20_000  # milliseconds from a change to its copy


class Recovery(QObject):
    """Each running window locks its own copy, so a copy that can be locked was left by a crash."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._lock_copy(data_folder() / f"unsaved-{uuid.uuid4().hex}{SUFFIX}")
        self.timer = QTimer(self, singleShot=True, interval=_COPY_DELAY_MS)
        self.timer.timeout.connect(self._write_copy)
        workspace.changed.connect(self._follow_change)
        workspace.stored.connect(self._follow_change)

    def offer(self) -> bool:
        """Ask about the latest copy that a crash left behind, and say whether it is being opened."""
        for path in sorted(data_folder().glob(f"unsaved-*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            lock = _lock_of(path)
            if path == self._path or not lock.tryLock(0):
                continue
            buttons = QMessageBox.StandardButton
            question = "Lithoscope was not closed properly, but kept your unsaved work. Open it?"
            answer = QMessageBox.question(
                self._window,
                "Recover",
                question,
                buttons.Open | buttons.Discard | buttons.Ignore,
                buttons.Open,
            )
            if answer == buttons.Discard:
                path.unlink()
            lock.unlock()
            if answer == buttons.Open:
                self._workspace.jobs.run(
                    "Recovering", partial(read_project, path), partial(self._begin_recovered, path)
                )
            return answer == buttons.Open
        return False

    def finish(self) -> None:
        """The user has saved or given up their changes, and is leaving."""
        self.timer.stop()
        self._path.unlink(missing_ok=True)
        self._lock.unlock()

    def _lock_copy(self, path: Path) -> None:
        self._path, self._lock = path, _lock_of(path)
        self._lock.tryLock(0)

    def _begin_recovered(self, path: Path, project: Project) -> None:
        self.finish()
        self._lock_copy(path)
        self._workspace.begin(project, None, saved=False)
        self._workspace.say("Recovered your unsaved work. Save it to keep it.")

    def _follow_change(self) -> None:
        self._remove_copy_if_saved()
        if self._workspace.unsaved and not self.timer.isActive():
            self.timer.start()

    def _remove_copy_if_saved(self) -> None:
        if not self._workspace.unsaved:
            self._path.unlink(missing_ok=True)

    def _write_copy(self) -> None:
        workspace, path = self._workspace, self._path
        if workspace.unsaved:
            project = workspace.project.with_layout(**layout_of(workspace))
            workspace.jobs.spare(
                lambda: write_project(project, path, overwrite=True), lambda _: self._remove_copy_if_saved()
            )


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # only its owner's death frees it, never its age
    return lock
