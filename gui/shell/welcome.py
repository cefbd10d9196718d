"""What the window says when nothing is open."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from lithoscope.gui.widgets.forms import button, label, row
from lithoscope.gui.widgets.theme import icon

_STEPS = """\
1.  Open your wells: LAS files, or a table of logs.
2.  Import tops, zones and core facies.
3.  Train on the cored wells, and read the scores.
4.  Classify the others, and export their facies as LAS."""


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
        buttons = {
            "Open wells…": "Open wells",
            "Open a folder…": "Open a folder",
            "Open a project…": "Open a project",
        }
        layout = QVBoxLayout(self)
        layout.setSpacing(18)
        layout.addStretch(2)
        for widget in picture, heading, steps:
            widget.setWordWrap(False)
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(
            row(None, *(button(text, actions[name].trigger) for text, name in buttons.items()), None)
        )
        manual = button("Read the manual", actions["Manual"].trigger)
        layout.addLayout(row(None, self.demo, manual, None))
        layout.addStretch(3)
