"""A view that redraws from the workspace, but only while it can be seen."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer, SignalInstance
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QTableView, QWidget

from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Body, label


def _share_of(part: QWidget) -> int:
    """Tables share a figure's height by their rows, headings included, and charts by their size on screen."""
    return min(part.model().rowCount(), 40) + 4 if isinstance(part, QTableView) else part.height()


class Pane(QWidget):
    """Subclasses fill `body` and implement `refresh`."""

    def __init__(self, workspace: Workspace, signals: Iterable[SignalInstance] = ()) -> None:
        super().__init__()
        self.workspace = workspace
        self._stale = True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh_if_seen)
        self.hint = label("", muted=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(16)
        self._content = QWidget()
        self.body = Body(self._content)
        self.body.setContentsMargins(4, 4, 4, 4)
        self.body.setSpacing(4)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._content)
        self._pages.addWidget(self.hint)
        for signal in workspace.changed, *signals:
            signal.connect(self.outdate)

    def refresh(self) -> str | None:
        """Redraw. If there is nothing to show, return what the user should do about it."""
        raise NotImplementedError

    def has_figure(self) -> bool:
        paints_itself = type(self).paint_figure is not Pane.paint_figure
        return not self.hint.text() and (paints_itself or bool(self.figure_parts()))

    def figure_size(self) -> QSize:
        """The size, in pixels at 96 to the inch, that suits an exported figure of this view."""
        return QSize(800, 560)

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        """Paint the view for export, in `ink()`, with its legend and without controls or scroll bars.

        The painter may be on an image, an SVG or a PDF. Unless a view knows better, its visible charts
        and legends, or failing those its tables, are painted from top to bottom.
        """
        parts = self.figure_parts()
        heights = [max(part.heightForWidth(int(box.width())), 0) for part in parts]
        shares = [0 if height else _share_of(part) for part, height in zip(parts, heights, strict=True)]
        top, room = box.top(), box.height() - sum(heights)
        for part, fixed, share in zip(parts, heights, shares, strict=True):
            height = fixed or room * share / sum(shares)
            painter.save()
            part.paint_figure(painter, QRectF(box.left(), top, box.width(), height))
            painter.restore()
            top += height

    def figure_parts(self) -> list[Any]:
        """Each has `paint_figure`. One with no `heightForWidth` of its own takes what room is left."""
        parts = [
            child
            for child in self.findChildren(QWidget)
            if hasattr(child, "paint_figure") and child.isVisible() and child.height()
        ]
        if not all(isinstance(part, QTableView) for part in parts):
            parts = [part for part in parts if not isinstance(part, QTableView)]
        return sorted(parts, key=lambda part: part.mapTo(self, part.rect().topLeft()).y())

    def outdate(self) -> None:
        self._stale = True
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.outdate()

    def _refresh_if_seen(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            hint = self.refresh()
            self.hint.setText(hint or "")
            self._pages.setCurrentWidget(self.hint if hint else self._content)
