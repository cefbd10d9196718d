"""A row of controls that wraps, so that a view fits a whole page or a strip beside the logs."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

_ACROSS, _DOWN = 10, 4


def flow(*items: QWidget | QLayout) -> QLayout:
    """A layout among the items stays together on one line."""
    made = _FlowLayout()
    for item in items:
        if isinstance(item, QLayout):
            item.setContentsMargins(0, 0, 0, 0)
            item.setSpacing(4)
            holder = QWidget()
            holder.setLayout(item)
            item = holder
        made.addWidget(item)
    return made


class _FlowLayout(QLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in self._place(QRect(0, 0, width, 0))), default=0)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, box in self._place(area):
            item.setGeometry(box)

    def _place(self, area: QRect) -> list[tuple[QLayoutItem, QRect]]:
        shown = [item for item in self._items if not item.isEmpty()]
        height = max((item.sizeHint().height() for item in shown), default=0)
        corner, places = area.topLeft(), []
        for item in shown:
            width = min(item.sizeHint().width(), area.width())
            if corner.x() > area.left() and corner.x() + width > area.right() + 1:
                corner = QPoint(area.left(), corner.y() + height + _DOWN)
            places.append((item, QRect(corner, QSize(width, height))))
            corner = corner + QPoint(width + _ACROSS, 0)
        return places
