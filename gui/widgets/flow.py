"""A row of controls that wraps, so that a view fits a whole page or a strip beside the logs."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QLayout, QWidget

_GAP_ACROSS = 10
_GAP_DOWN = 4
_CHANGES = QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.LayoutRequest


class Flow(QWidget):
    """It is no QLayout, as Qt asks a layout for its height thousands of times whenever a page turns."""

    def __init__(self, *items: QWidget | QLayout) -> None:
        """A layout among the items stays together on one line."""
        self._controls = [_hold_together(item) if isinstance(item, QLayout) else item for item in items]
        super().__init__()
        for control in self._controls:
            control.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in _CHANGES:
            self._place_controls()
        return super().event(event)

    def _place_controls(self) -> None:
        sizes = {
            control: control.sizeHint().boundedTo(control.maximumSize())
            for control in self._controls
            if control.isVisibleTo(self)
        }
        height = max(map(QSize.height, sizes.values()), default=0)
        x = y = 0
        for control, size in sizes.items():
            width = min(size.width(), self.width())
            if x and x + width > self.width():
                x, y = 0, y + height + _GAP_DOWN
            control.setGeometry(x, y + (height - size.height()) // 2, width, size.height())
            x += width + _GAP_ACROSS
        self.setMinimumWidth(max(map(QSize.width, sizes.values()), default=0))
        self.setFixedHeight(y + height)


def _hold_together(layout: QLayout) -> QWidget:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    holder = QWidget()
    holder.setLayout(layout)
    return holder
