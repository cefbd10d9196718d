"""A question whose buttons say what each answer does."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QPushButton, QWidget

from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import button, label


class Question(Dialog):
    """The first answer is the default, if there is one, so it should lose nothing."""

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
