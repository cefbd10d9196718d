"""What every dialog shares: its buttons, a line for the user's mistakes, and work on a worker."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.state.jobs import Jobs
from lithoscope.gui.widgets.forms import Body, button, column, label, show_text

T = TypeVar("T")


class Dialog(QDialog):
    """Subclasses fill `body` and implement `apply`. A user's error there is shown, and the dialog stays."""

    def __init__(self, parent: QWidget, title: str, verb: str | None = "OK") -> None:
        """With no verb there is nothing to apply, and the one button closes."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs: Jobs | None = None
        self._is_closed = False
        self.body = Body()
        self.problem = label("")
        self.problem.hide()
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Cancel if verb else standard.Close)
        if verb:
            self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._confirm)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(self.body, self.problem, self.buttons))
        for each in self.buttons.buttons():
            each.setIcon(QIcon())
            each.setProperty("autoDefault", False)  # or Enter could cancel
        if verb:
            self.ok.setDefault(True)

    def apply(self) -> bool | None:
        """Do what the dialog is for. Return False to stay open without a message."""
        raise NotImplementedError

    def complain(self, text: str) -> None:
        show_text(self.problem, text, is_warning=True)
        self.problem.setVisible(bool(text))

    def work_then_show(self, jobs: Jobs, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Work for this dialog on a worker. A user's error is shown here, and closing drops the result."""
        if not self._is_closed:  # it still hears the workspace until Qt deletes it
            jobs.quietly(self, work, done, self.complain)
            self._jobs = jobs

    def done(self, result: int) -> None:
        self._is_closed = True
        if self._jobs:
            self._jobs.drop(self)
        super().done(result)

    def attempt(self, action: Callable[[], object]) -> bool:
        try:
            outcome = action()
        except LithoscopeError as error:
            self.complain(str(error))
            return False
        self.complain("")
        return outcome is not False

    def _confirm(self) -> None:
        if self.attempt(self.apply):
            self.accept()


class Question(Dialog):
    """Its buttons say what each answer does. The first is the default, if any, so it should lose nothing."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        answers: Mapping[str, Callable[[], object]],
        has_default: bool = True,
    ) -> None:
        super().__init__(parent, title, None)
        self.question = label(text)
        self.question.setMinimumWidth(460)
        self.body.addWidget(self.question)
        self.buttons.buttons()[0].setText("Cancel")
        self.answers: dict[str, QPushButton] = {}
        for answer, action in answers.items():
            self.answers[answer] = button(answer.replace("&", "&&"), partial(self._answer, action))
            self.buttons.addButton(self.answers[answer], QDialogButtonBox.ButtonRole.ActionRole)
        if has_default:
            first = next(iter(self.answers.values()))
            first.setDefault(True)
            first.setFocus()

    def _answer(self, action: Callable[[], object]) -> None:
        self.accept()
        action()
