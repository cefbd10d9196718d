"""The pages that follow the work. Each holds its views as tabs, and any view can go beside the logs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QMenu,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from lithoscope.gui.shell.commands import PAGES, PANES
from lithoscope.gui.shell.loading import Deferred, resolve_target
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import fill, label, row, tip

LOGS = "Logs"
BESIDE = "beside"
WELLS = "Wells"
_LIGHT = (WELLS, "Logs", "Correlation")
"""Views that need none of the heavy libraries."""
_BESIDE_SHARE = 0.39
_WIDER_SHARES = {"Scores": 0.48, "Against core": 0.48}
"""Of the page, for the views that hold a pivot table."""


class Page(QWidget):
    """Views as tabs, with buttons in the corner beside them."""

    def __init__(self) -> None:
        super().__init__()
        self.tabs = QTabWidget(documentMode=True, elideMode=Qt.TextElideMode.ElideNone)
        self.buttons = row()
        self.tabs.setCornerWidget(fill(QWidget(), self.buttons))
        self.buttons.setContentsMargins(0, 0, 2, 0)
        self.buttons.setSpacing(0)
        self.columns = row(self.tabs, stretch=[1])
        self.columns.setSpacing(0)
        fill(self, self.columns)
        self._commands: list[QToolButton] = []
        self._view_buttons: list[QToolButton] = []
        self._everything = QMenu(self)
        self.more = _make_button("More", "This page's commands", self._everything)
        self.more.hide()
        self.buttons.addWidget(self.more)

    @property
    def names(self) -> list[str]:
        return [holder.objectName() for holder in map(self.tabs.widget, range(self.tabs.count())) if holder]

    @property
    def front(self) -> str:
        """The name of the view on top, or "" if the page has none."""
        return self.names[self.tabs.currentIndex()] if self.tabs.count() else ""

    def add_button(self, text: str, help: str, menu: QMenu | None = None) -> QToolButton:
        """One that acts on the view in front."""
        made = _make_button(text, help, menu)
        if menu:
            menu.setTitle(text)
            self._everything.addMenu(menu)
        else:
            self._everything.addAction(text, made.click)
        self.buttons.addWidget(made)
        self._view_buttons.append(made)
        return made

    def add_commands(self, actions: Iterable[QAction | QMenu]) -> None:
        """Buttons ahead of those that every page has."""
        for each in actions:
            if isinstance(each, QMenu):
                made, action = _make_button(each.title(), menu=each), each.menuAction()
            else:
                made, action = _make_button(), each
                made.setDefaultAction(each)
            self._everything.insertAction(self._everything.actions()[len(self._commands)], action)
            self.buttons.insertWidget(len(self._commands), made)
            self._commands.append(made)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fold_buttons()

    def fold_buttons(self) -> None:
        """Where the tabs need the room, the commands go into the More menu, and then the other buttons."""
        room = self.tabs.width() - self.tabs.tabBar().sizeHint().width() - 8
        choices = [*self._commands, *self._view_buttons], [self.more, *self._view_buttons]
        fitting = (buttons for buttons in choices if sum(each.sizeHint().width() for each in buttons) <= room)
        shown = next(fitting, [self.more])
        for each in self.more, *self._commands, *self._view_buttons:
            each.setVisible(each in shown)


def _make_button(text: str = "", help: str = "", menu: QMenu | None = None) -> QToolButton:
    made = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextOnly)
    made.setText(text)
    made.setToolTip(tip(help))
    if menu is not None:
        made.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        made.setMenu(menu)
        made.clicked.connect(made.showMenu)
    return made


class Pages(QSplitter):
    """The list of wells, and the page in use."""

    turned = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(childrenCollapsible=False)
        self._workspace = workspace
        self.holders = {name: Deferred(workspace, PANES[name][0], name in _LIGHT) for name in PANES}
        for name, holder in self.holders.items():
            holder.setObjectName(name)
        self.pages, self.beside = {name: Page() for name in PAGES}, Page()
        self._logs_and_beside, self._stack = QSplitter(childrenCollapsible=False), QStackedWidget()
        self._logs_and_beside.addWidget(self.pages[LOGS])
        self._logs_and_beside.addWidget(self.beside)
        for name, page in self.pages.items():
            self._stack.addWidget(self._logs_and_beside if name == LOGS else page)
            self._add_buttons(name, page)
        self._add_buttons(BESIDE, self.beside)
        self.addWidget(self.holders[WELLS])
        self.addWidget(self._stack)
        self.setStretchFactor(1, 1)
        self.setSizes([1, 10_000])  # the list of wells is as narrow as its names allow
        self.reset()

    @property
    def page(self) -> str:
        return list(self.pages)[self._stack.currentIndex()]

    def turn_to(self, page: str) -> None:
        self._stack.setCurrentIndex(list(self.pages).index(page))
        self.turned.emit(page)

    def reveal(self, name: str) -> None:
        """Bring a view to the front, wherever it is."""
        if name in self.beside.names or PANES[name][1] == BESIDE:
            self.put_beside(name)
        else:
            self.pages[PANES[name][1]].tabs.setCurrentWidget(self.holders[name])
            self.turn_to(PANES[name][1])

    def put_beside(self, name: str) -> None:
        is_new = name not in self.beside.names
        if is_new:
            self.beside.tabs.addTab(self.holders[name], name)
        self.beside.tabs.setCurrentWidget(self.holders[name])
        share = _WIDER_SHARES.get(name, _BESIDE_SHARE)
        if self.beside.isHidden() or (is_new and self.beside.width() < share * self._stack.width()):
            self.beside.show()
            self._logs_and_beside.setSizes([round(1e4 * (1 - share)), round(1e4 * share)])
        self.beside.fold_buttons()
        self.turn_to(LOGS)

    def put_back(self, name: str) -> None:
        """Return a view from beside the logs to its own page."""
        holder, home = self.holders[name], self.pages.get(PANES[name][1])
        if name in self.beside.names:
            self.beside.tabs.removeTab(self.beside.tabs.indexOf(holder))
        if home and name not in home.names:
            order = list(PANES)
            place = sum(order.index(other) < order.index(name) for other in home.names)
            home.tabs.insertTab(place, holder, name)
        self.beside.setVisible(bool(self.beside.names))
        self.beside.fold_buttons()

    def reset(self) -> None:
        """Every view on its own page, and the logs in front."""
        for name in PANES:
            self.put_back(name)
        for page in self.pages.values():
            page.tabs.setCurrentIndex(0)
        self.holders[WELLS].show()
        self.turn_to(LOGS)

    def arrangement(self) -> dict[str, Any]:
        """Which views are where, as JSON."""
        fronts = [page.front for page in (*self.pages.values(), self.beside)]
        return {"page": self.page, "beside": self.beside.names, "front": fronts}

    def restore(self, layout: Mapping[str, Any]) -> None:
        """Arrange the views as a project's layout says. What it names and we lack is passed over."""
        saved = layout.get("pages") or {}
        self.reset()
        for name in _movable(saved.get("beside", ())):
            self.put_beside(name)
        for page in *self.pages.values(), self.beside:
            for name in set(page.names).intersection(saved.get("front", ())):
                page.tabs.setCurrentWidget(self.holders[name])
        self.turn_to(saved["page"] if saved.get("page") in self.pages else LOGS)

    def export_figure(self, page: Page | None = None) -> None:
        name = (page or self.pages[self.page]).front
        if name and (pane := self.holders[name].pane):
            export = resolve_target("dialogs.exporting.figure_dialogs:export_figure")
            export(self.window(), self._workspace, pane, name)

    def _add_buttons(self, name: str, page: Page) -> None:
        figure = page.add_button("Figure…", "Save this view as PNG, SVG or PDF, or copy it")
        figure.clicked.connect(lambda: self.export_figure(page))
        if name == BESIDE:
            close = page.add_button("Close", "Return this view to its own page")
            close.clicked.connect(lambda: self.put_back(page.front))
        elif name == LOGS:
            page.add_button("Split view", "Show another view next to the logs", menu := QMenu(page))
            for view in sorted(_movable(PANES), key=lambda view: PANES[view][1] != BESIDE):
                menu.addAction(view, partial(self.put_beside, view))
        else:
            move = page.add_button("Split view", "Show this view next to the logs")
            move.clicked.connect(lambda: self.put_beside(page.front) if page.front else None)


def _movable(names: Iterable[str]) -> list[str]:
    return [name for name in names if name in PANES and name not in (WELLS, LOGS)]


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
                made = _make_button()
                made.setDefaultAction(action)
                made.setFixedHeight(self.fontMetrics().height() + 7)
                layout.addWidget(made)
        layout.addStretch()
        self.setWidget(sheet)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(sheet.sizeHint().width() + self.verticalScrollBar().sizeHint().width())
