"""One page of the manual, drawn from its Markdown."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QImageReader,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from lithoscope.gui.views.manual.pages import FOLDER, heading_anchor
from lithoscope.gui.widgets.theme import ink, translucent

_MARGIN = 20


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
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        style = cell.format()
        style.setBackground(QColor(ink().panel))
        cell.setFormat(style)
