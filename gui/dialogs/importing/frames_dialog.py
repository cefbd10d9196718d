"""Which frames and channels of a DLIS or LIS file to open."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.dlis.frames import Frame
from lithoscope.engine.logs.roles.recognition import role_of
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import KEY, button, count_text, label, row

_ROLE = 2
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class FramesDialog(Dialog):
    """`chosen` is given the value for `Opening.channels`."""

    def __init__(
        self,
        parent: QWidget,
        file_name: str,
        frames: Sequence[Frame],
        chosen: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent, "Choose frames and channels", "Open")
        self._chosen = chosen
        self._channels: list[QTreeWidgetItem] = []
        self.tree = QTreeWidget()
        self.tree.setUniformRowHeights(True)
        self.tree.setHeaderLabels(["Frame and channel", "Unit", "Role", "Description"])
        for frame in frames:
            self._add_frame(frame)
        for column in range(3):
            self.tree.resizeColumnToContents(column)
        buttons = row(
            button("All", lambda: self._tick(lambda _: True)),
            button("Recognised logs", lambda: self._tick(lambda item: bool(item.text(_ROLE)))),
            button("None", lambda: self._tick(lambda _: False)),
            None,
        )
        self.body.add(label(f"Each ticked frame of {file_name} becomes a log set."), self.tree, buttons)
        self.resize(720, 520)

    def apply(self) -> None:
        ticked = [item.data(0, KEY) for item in self._channels if item.checkState(0) == _TICKS[True]]
        if not ticked:
            raise LithoscopeError("Tick at least one channel.")
        self._chosen(() if len(ticked) == len(self._channels) else tuple(ticked))

    def _add_frame(self, frame: Frame) -> None:
        summary = (
            f"Not read: {frame.problem}" if frame.problem else count_text(len(frame.channels), "channel")
        )
        parent = QTreeWidgetItem(self.tree, [f"Frame {frame.name}", frame.index.unit, "", summary])
        if frame.problem:
            parent.setDisabled(True)
            return
        parent.setFlags(parent.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        for channel in frame.channels:
            item = QTreeWidgetItem(
                parent, [channel.mnemonic, channel.unit, role_of(channel), channel.description]
            )
            item.setData(0, KEY, f"{frame.name}/{channel.mnemonic}")
            item.setCheckState(0, _TICKS[True])
            self._channels.append(item)
        for name in frame.arrays:
            QTreeWidgetItem(parent, [name, "", "", "Not read: an array channel"]).setDisabled(True)
        parent.setExpanded(True)

    def _tick(self, is_wanted: Callable[[QTreeWidgetItem], bool]) -> None:
        for item in self._channels:
            item.setCheckState(0, _TICKS[is_wanted(item)])
