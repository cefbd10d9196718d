"""The manual: the Markdown pages that are installed with the program, their search, and their window."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QImageReader,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QSplitter,
    QTextBrowser,
    QTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import KEY, button, column, fill, row
from lithoscope.gui.widgets.theme import ink, translucent

FOLDER = Path(__file__).resolve().parents[2] / "docs"
"""Beside the `gui` package, in a checkout, a wheel and a bundle alike."""

CONTENTS = {
    "Start here": ("tutorial", "window", "glossary", "installing"),
    "Data": ("importing", "tables", "preparing"),
    "Models": ("methods", "trust", "electrofacies", "predicting-curves"),
    "Properties and results": ("parameters", "properties", "plugs", "pay", "hand-over", "exporting"),
    "Reference": ("scripting", "api", "accuracy", "speed", "formats", "architecture"),
}
"""The pages' names, in the order of the work."""
_MARGIN = 20


class Section(NamedTuple):
    page: str
    heading: str
    text: str

    @property
    def link(self) -> str:
        return f"{self.page}.md#{heading_anchor(self.heading)}"


def heading_anchor(heading: str) -> str:
    """What follows # in a link to this heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def read_sections(page: str) -> list[Section]:
    """The page cut at its headings. The first heading is its title."""
    sections: list[tuple[str, list[str]]] = []
    in_code = False
    for line in (FOLDER / f"{page}.md").read_text("utf-8").splitlines():
        in_code ^= line.startswith("```")
        if line.startswith("#") and not in_code:
            sections.append((line.lstrip("# ").replace("`", ""), []))
        elif sections:
            sections[-1][1].append(line)
    return [Section(page, heading, " ".join(lines)) for heading, lines in sections]


def find_sections(phrase: str) -> list[Section]:
    """The sections that hold the phrase, with those that have it in their heading first."""
    phrase = phrase.casefold()
    sections = [each for pages in CONTENTS.values() for page in pages for each in read_sections(page)]
    found = [each for each in sections if phrase in f"{each.heading} {each.text}".casefold()]
    return sorted(found, key=lambda each: phrase not in each.heading.casefold())


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setSearchPaths([str(FOLDER)])
        font = self.font()
        font.setPointSizeF(max(font.pointSizeF(), 10.5))
        self.setFont(font)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.page = ""
        """The name of the page that is shown, without .md."""
        self._refit = QTimer(self, singleShot=True, interval=100)
        self._refit.timeout.connect(self._fit_pictures)
        self._unread: list[tuple[str, int]] = []
        """The names of the pictures that are still blank, with their widths."""
        self._reading = QTimer(self, interval=5)
        self._reading.timeout.connect(self._read_next_picture)
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._take_page)

    def follow(self, link: QUrl | str) -> None:
        """Go to a page or a heading, written as in the pages: `trust.md#scores`."""
        link = QUrl(link)
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        target = QUrl.fromLocalFile(FOLDER / (link.fileName() or f"{self.page}.md"))
        if link.hasFragment():
            target.setFragment(link.fragment())
        self.setSource(target, QTextDocument.ResourceType.MarkdownResource)
        self.scrollToAnchor(link.fragment())

    def mark_phrase(self, phrase: str) -> None:
        """Highlight the phrase throughout the page."""
        marks = []
        cursor = self.document().find(phrase)
        while not cursor.isNull():
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format.setBackground(translucent("#ffc400", 110))
            marks.append(mark)
            cursor = self.document().find(phrase, cursor)
        self.setExtraSelections(marks)

    def find_next(self, phrase: str) -> None:
        """Select the phrase's next occurrence on this page, going round from the end to the start."""
        if not self.find(phrase):
            cursor = self.document().find(phrase)
            if not cursor.isNull():
                self.setTextCursor(cursor)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        blank = QImage(1, 1, QImage.Format.Format_RGB32)
        blank.fill(QColor(ink().panel))
        return blank

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._style_page()

    def _take_page(self, source: QUrl) -> None:
        self.page = source.fileName().removesuffix(".md")
        self._style_page()

    def _style_page(self) -> None:
        """Add what Qt's Markdown lacks: anchors at headings, spacing, and the theme's colours."""
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        self.document().setDocumentMargin(_MARGIN)
        for block in self._blocks():
            _style_block(block)
        for cursor, style in self._runs():
            if style.anchorHref():
                style.setForeground(QColor(ink().accent))
            if style.fontFixedPitch() or _code_language(cursor.block()) is not None:
                style.setFontPointSize(self.font().pointSizeF() - 1)
            cursor.setCharFormat(style)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        self._fit_pictures()
        edit.endEditBlock()

    def _fit_pictures(self) -> None:
        """Each takes its place at once, and is read in a turn of its own, as reading it is slow."""
        room = self.viewport().width() - 2 * _MARGIN
        self._unread = []
        for cursor, style in self._runs():
            picture = style.toImageFormat()
            if (
                style.isImageFormat()
                and (size := QImageReader(str(FOLDER / picture.name())).size()).isValid()
            ):
                width = max(1, min(room, size.width()))
                picture.setWidth(width)
                picture.setHeight(round(width * size.height() / size.width()))
                cursor.setCharFormat(picture)
                self._unread.append((picture.name(), width))
        self._reading.start()

    def _read_next_picture(self) -> None:
        """It is shrunk here, since Qt would do it too coarsely to read."""
        if not self._unread:
            self._reading.stop()
            return
        name, width = self._unread.pop(0)
        pixels = round(width * self.devicePixelRatioF())
        image = QImage(str(FOLDER / name)).scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        address = self.document().baseUrl().resolved(name)
        self.document().addResource(QTextDocument.ResourceType.ImageResource, address, image)
        self.viewport().update()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _runs(self) -> list[tuple[QTextCursor, QTextCharFormat]]:
        """Each stretch of text in one style, selected, with that style."""
        runs = []
        for block in self._blocks():
            for each in block.textFormats():
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + each.start)
                cursor.setPosition(cursor.position() + each.length, QTextCursor.MoveMode.KeepAnchor)
                runs.append((cursor, QTextCharFormat(each.format)))
        return runs


def _code_language(block: QTextBlock) -> str | None:
    """None if the line is not in a block of code."""
    layout = block.blockFormat()
    is_code = layout.hasProperty(QTextFormat.Property.BlockCodeFence)
    return layout.stringProperty(QTextFormat.Property.BlockCodeLanguage) if is_code else None


def _style_block(block: QTextBlock) -> None:
    cursor, layout = QTextCursor(block), block.blockFormat()
    if layout.headingLevel():
        layout.setTopMargin(22)
        layout.setBottomMargin(8)
        anchor = QTextCharFormat()
        anchor.setAnchor(True)
        anchor.setAnchorNames([heading_anchor(block.text())])
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(anchor)
    elif _code_language(block) is not None:
        layout.setTopMargin(0 if _code_language(block.previous()) == _code_language(block) else 8)
        layout.setBackground(QColor(ink().panel))
        layout.setNonBreakableLines(False)
    cursor.setBlockFormat(layout)


def _style_table(table: QTextTable) -> None:
    layout = table.format()
    layout.setBorder(1)
    layout.setBorderCollapse(True)
    layout.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    layout.setBorderBrush(QColor(ink().frame))
    layout.setCellPadding(5)
    layout.setWidth(QTextLength(QTextLength.Type.PercentageLength, 99))  # Qt may round the columns up
    layout.setTopMargin(8)
    layout.setBottomMargin(8)
    table.setFormat(layout)
    for position in range(table.columns()):
        cell = table.cellAt(0, position)
        style = cell.format()
        style.setBackground(QColor(ink().panel))
        cell.setFormat(style)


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
        split = QSplitter(childrenCollapsible=False)
        split.addWidget(fill(QWidget(), column(row(self.back, self.forward), self.search, self.contents)))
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
