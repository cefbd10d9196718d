"""The manual's window: the contents and a search, beside the page."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.manual.pages import CONTENTS, Section, find_sections, read_sections
from lithoscope.gui.views.manual.reader import Reader
from lithoscope.gui.widgets.forms import KEY, button, column, row


class Manual(QWidget):
    """It has no parent, so that it can be read while a dialog blocks the main window."""

    def __init__(self) -> None:
        super().__init__(windowTitle="Lithoscope manual")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.reader = Reader()
        self.search = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.search.setToolTip("Enter goes to the next match on this page (Ctrl+F)")
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(14)
        self.back = button("Back", self.reader.backward, "Alt+Left")
        self.forward = button("Forward", self.reader.forward, "Alt+Right")
        side, split = QWidget(), QSplitter(childrenCollapsible=False)
        side.setLayout(column(row(self.back, self.forward), self.search, self.contents))
        side.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        split.addWidget(side)
        split.addWidget(self.reader)
        split.setStretchFactor(1, 1)
        split.setSizes([270, 830])
        self.setLayout(column(split))
        self.resize(1100, 700)

        self.search.textChanged.connect(self._list_contents)
        self.search.returnPressed.connect(self._find_next)
        self.contents.itemClicked.connect(self._open_item)
        self.contents.itemActivated.connect(self._open_item)
        self.reader.sourceChanged.connect(self._show_place)
        self.reader.backwardAvailable.connect(self.back.setEnabled)
        self.reader.forwardAvailable.connect(self.forward.setEnabled)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.FindNext, self).activated.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        self._list_contents()
        self.reader.follow("tutorial.md")

    @property
    def _phrase(self) -> str:
        return self.search.text().strip()

    def _list_contents(self) -> None:
        self.contents.clear()
        if self._phrase:
            self._list_matches()
        else:
            self._list_pages()
        self._show_place()

    def _list_pages(self) -> None:
        for part, pages in CONTENTS.items():
            group = self._add_group(part)
            for page in pages:
                title, *sections = read_sections(page)
                item = _add_section(group, title)
                for section in sections:
                    _add_section(item, section)

    def _list_matches(self) -> None:
        groups: dict[str, QTreeWidgetItem] = {}
        for section in find_sections(self._phrase):
            if section.page not in groups:
                groups[section.page] = self._add_group(read_sections(section.page)[0].heading)
            _add_section(groups[section.page], section)
        if not groups:
            self._add_group("Nothing found")

    def _add_group(self, text: str) -> QTreeWidgetItem:
        group, bold = QTreeWidgetItem(self.contents, [text]), self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        group.setExpanded(True)
        return group

    def _open_item(self, item: QTreeWidgetItem) -> None:
        if link := item.data(0, KEY):
            self.reader.follow(link)

    def _find_next(self) -> None:
        """Go to the next match on this page or, if it has none, to the best in the manual."""
        if not self.reader.extraSelections() and (found := find_sections(self._phrase)):
            self.reader.follow(found[0].link)
        self.reader.find_next(self._phrase)

    def _show_place(self) -> None:
        self.reader.mark_phrase(self._phrase)
        current = self.contents.currentItem()
        if not self.reader.page or self._phrase or (current and self._is_on_page(current)):
            return
        everything = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        for item in self.contents.findItems("", everything):
            if self._is_on_page(item):
                self.contents.setCurrentItem(item)
                return

    def _is_on_page(self, item: QTreeWidgetItem) -> bool:
        return str(item.data(0, KEY)).startswith(f"{self.reader.page}.md")


def _add_section(parent: QTreeWidgetItem, section: Section) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [section.heading])
    item.setData(0, KEY, section.link)
    item.setToolTip(0, section.heading)
    return item


def show_manual(window: QWidget, workspace: Workspace, link: str = "") -> Manual:
    """Raise the manual at this page or heading, or else where it was left."""
    manual = next((each for each in QApplication.topLevelWidgets() if isinstance(each, Manual)), None)
    if manual is None:
        manual = Manual()
        # The function keeps it alive until then. When Python exits, it may be the first to go.
        window.destroyed.connect(lambda: manual.deleteLater() if isValid(manual) else None)
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    if link:
        manual.reader.follow(link)
    return manual
