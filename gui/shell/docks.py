"""The plots in the middle of the window, and the panes that dock around them."""

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabWidget

from lithoscope.gui.shell.commands import PANES, PLOTS
from lithoscope.gui.shell.loading import Deferred
from lithoscope.gui.state.workspace import Workspace

_AREAS = {
    "left": Qt.DockWidgetArea.LeftDockWidgetArea,
    "right": Qt.DockWidgetArea.RightDockWidgetArea,
}


class Docks:
    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        self._window, self.plots = window, QTabWidget(documentMode=True)
        self.holders = {name: Deferred(workspace, target, light=True) for name, target in PLOTS.items()}
        for name, holder in self.holders.items():
            self.plots.addTab(holder, name)
        self.docks = {name: QDockWidget(name, window) for name in PANES}
        for name, dock in self.docks.items():
            self.holders[name] = Deferred(workspace, PANES[name][0], name == "Wells", self._width(name))
            dock.setObjectName(name)
            dock.setWidget(self.holders[name])
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.reset()

    def reset(self) -> None:
        """The well browser alone, with every other pane closed in its first place."""
        first: dict[str, QDockWidget] = {}
        for name, dock in self.docks.items():
            side = PANES[name][1]
            dock.setFloating(False)
            self._window.addDockWidget(_AREAS[side], dock)
            if first.setdefault(side, dock) is not dock:
                self._window.tabifyDockWidget(first[side], dock)
            dock.setVisible(name == "Wells")
        self._size("Wells")

    def reveal(self, name: str) -> None:
        if name in PLOTS:
            self.plots.setCurrentWidget(self.holders[name])
            return
        dock, area = self.docks[name], self._window.dockWidgetArea
        alone = not any(other.isVisible() and area(other) == area(dock) for other in self.docks.values())
        dock.show()
        dock.raise_()
        QApplication.sendPostedEvents(
            None, QEvent.Type.LayoutRequest
        )  # a dock takes a size only once laid out
        if alone and area(dock) == _AREAS[PANES[name][1]]:
            self._size(name)

    def restore(self, state: str) -> None:
        self._window.restoreState(QByteArray.fromBase64(state.encode()))

    def _size(self, name: str) -> None:
        self._window.resizeDocks([self.docks[name]], [self._width(name)], Qt.Orientation.Horizontal)

    def _width(self, name: str) -> int:
        """In lines of text, so that the panes suit the font."""
        return self._window.fontMetrics().height() * (20 if PANES[name][1] == "left" else 32)
