"""Which results are stale, for lists that ask while they paint. The check may have to load samples."""

from PySide6.QtCore import QObject, QTimer, Signal

from lithoscope.engine.base.progress import steps
from lithoscope.gui.state.workspace import Workspace


class Staleness(QObject):
    checked = Signal()
    """Answers that were None are now known."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._answers: dict[str, bool | None] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._check_on_worker)
        workspace.changed.connect(self._forget_answers)

    def is_stale(self, well_key: str) -> bool | None:
        """Of the well's result in the run in use. It is None while a worker finds out."""
        if well_key not in self._answers:
            project, run = self._workspace.project, self._workspace.run
            result = project.result(run.key, well_key) if run else None
            if run and result and result.inputs.records != run.model.digest_settings(project.wells[well_key]):
                self._answers[well_key] = None
                self._timer.start()
            else:
                self._answers[well_key] = False
        return self._answers[well_key]

    def _forget_answers(self) -> None:
        self._workspace.jobs.drop(self)
        self._answers = {}

    def _check_on_worker(self) -> None:
        project, run = self._workspace.project, self._workspace.run
        keys = [key for key, answer in self._answers.items() if answer is None]
        if run and keys:
            self._workspace.jobs.quietly(
                self, lambda: {key: project.is_stale(run.key, key) for key in steps(keys)}, self._take_answers
            )

    def _take_answers(self, answers: dict[str, bool]) -> None:
        self._answers.update(answers)
        self.checked.emit()
