"""The header of each of a well's files, as it was delivered."""

from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, label, row
from lithoscope.gui.widgets.pane import Pane


class HeaderPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.caption, self.log_set = label("", bold=True), Choice(help="The well's files, runs or frames")
        self.caption.setWordWrap(False)
        self.log_set.activated.connect(self.outdate)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setMaximumWidth(220)
        self.search.textEdited.connect(self._find_first)
        self.search.returnPressed.connect(self._find_next)
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.body.addLayout(row(self.caption, self.log_set, None, self.search))
        self.body.addWidget(self.text)

    def refresh(self) -> str | None:
        if not (well := self.workspace.well):
            return "Open wells to read their headers."
        self.caption.setText(well.name)
        self.log_set.offer({at: each.name or f"Log set {at + 1}" for at, each in enumerate(well.log_sets)})
        log_set = well.log_sets[self.log_set.value]
        self.workspace.jobs.quietly(self, lambda: _header_text(log_set), self._show_text)
        return None

    def _show_text(self, text: str) -> None:
        if text != self.text.toPlainText():
            self.text.setPlainText(text)

    def _find_first(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self._find_first()


def _header_text(log_set: LogSet) -> str:
    """A table has no header, so its curves are listed."""
    headings = log_set.index, *log_set.headings.values()
    lines = (f"{heading.mnemonic:<24} {heading.unit:<10} {heading.description}" for heading in headings)
    return log_set.data.load().header or "\n".join(lines)
