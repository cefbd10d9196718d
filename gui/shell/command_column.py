"""Commands as a column of buttons, at the side of the page where they are needed."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QVBoxLayout, QWidget

from lithoscope.gui.widgets.forms import label


class CommandColumn(QScrollArea):
    def __init__(self, groups: Mapping[str, Sequence[QAction]]) -> None:
        """`groups` are by heading."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        sheet = QWidget()
        layout = QVBoxLayout(sheet)
        layout.setContentsMargins(6, 0, 2, 2)
        layout.setSpacing(0)
        for heading, actions in groups.items():
            layout.addSpacing(6)
            layout.addWidget(label(heading, bold=True))
            for action in actions:
                made = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
                made.setDefaultAction(action)
                made.setFixedHeight(self.fontMetrics().height() + 7)
                layout.addWidget(made)
        layout.addStretch()
        self.setWidget(sheet)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(sheet.sizeHint().width() + self.verticalScrollBar().sizeHint().width())
