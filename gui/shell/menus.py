"""The menu bar and toolbar, built from the table of commands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QLabel, QMainWindow, QMenu

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.actions import projects
from lithoscope.gui.shell.commands import COMMANDS, Command
from lithoscope.gui.shell.docks import Docks
from lithoscope.gui.shell.loading import resolve_target, when_loaded
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, check, tip
from lithoscope.gui.widgets.messages import show_error
from lithoscope.gui.widgets.theme import THEMES, apply_theme, icon


class Menus(QObject):
    def __init__(self, window: QMainWindow, workspace: Workspace, docks: Docks) -> None:
        super().__init__(window)
        self._window, self._workspace, self._docks = window, workspace, docks
        self._menus = {
            title: window.menuBar().addMenu(title)
            for title in ("&File", "&Edit", "&Prepare", "F&acies", "&View", "&Help")
        }
        self.toolbar = window.addToolBar("Toolbar")
        self.toolbar.setObjectName("Toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(20, 20))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add_edit_items()
        self.actions: dict[str, QAction] = {}
        """By their text, without & or …"""
        self._needs: dict[QAction, str] = {}
        for command in COMMANDS:
            self._add(command)
        self._menus["&File"].addSeparator()
        self._menus["&File"].addAction("&Quit", "Ctrl+Q", window.close)
        self._menus["&File/&Recent projects"].aboutToShow.connect(self._list_recent)
        self._menus["&File/&Export/&Picture of"].aboutToShow.connect(self._list_pictures)
        self._add_view_items()
        self._add_run_choice()
        workspace.command_wanted.connect(lambda name: self.actions[name].trigger())
        workspace.changed.connect(self._update)
        workspace.selected.connect(self._update)
        self._update()

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = self.menu(parent).addMenu(title)
        return self._menus[path]

    def _add(self, command: Command) -> None:
        menu = self.menu(command.menu)
        if command.divided:
            menu.addSeparator()
        if not command.target:
            return
        action = menu.addAction(
            command.text,
            command.shortcut,
            partial(self._run, command.target, command.needs, *command.arguments),
        )
        name = command.text.replace("&", "").rstrip("…")
        action.setToolTip(tip((command.tip or name) + (f" ({command.shortcut})" if command.shortcut else "")))
        self.actions[name], self._needs[action] = action, command.needs
        if command.button:
            action.setIcon(icon(command.button[0]))
            action.setIconText(command.button[1])
            if name in ("Tops", "Train", "Facies logs"):
                self.toolbar.addSeparator()
            self.toolbar.addAction(action)

    def _run(self, target: str, needs: str, *arguments: object) -> None:
        def run() -> None:
            try:
                made = resolve_target(target)(self._window, self._workspace, *arguments)
            except LithoscopeError as error:
                show_error(self._window, error)
            else:
                if isinstance(made, QDialog):
                    made.open()

        # What works on an empty project is light, and must not wait for the libraries.
        if needs:
            when_loaded(self._workspace, run)
        else:
            run()

    def _add_edit_items(self) -> None:
        menu, history = self._menus["&Edit"], self._workspace.history
        undo, redo = history.createUndoAction(self, "&Undo"), history.createRedoAction(self, "&Redo")
        undo.setShortcuts(QKeySequence.StandardKey.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addActions([undo, redo])
        menu.addSeparator()
        menu.addAction("&Clear the selected samples", "Esc", lambda: self._workspace.highlight_samples({}))

    def _add_view_items(self) -> None:
        menu = self._menus["&View"]
        for number, name in enumerate(self._docks.holders, start=1):
            action = menu.addAction(
                name, f"Ctrl+{number}" if number < 10 else "", partial(self._docks.reveal, name)
            )
            self.actions[f"View {name}"], self._needs[action] = action, "wells"
        menu.addSeparator()
        menu.addAction("Reset the panes", self._docks.reset)
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            action = self.actions[name] = themes.addAction(name, partial(_use_theme, name))
            action.setCheckable(True)
            action.setChecked(name == QSettings().value("theme", THEMES[0]))
            group.addAction(action)

    def _add_run_choice(self) -> None:
        self.run = Choice(help="The run that classifies, and whose results are shown")
        self.run.setMaximumWidth(260)
        self.run.activated.connect(lambda: self._workspace.use_run(self.run.value))
        self.compare = check("Show all runs", "Each run's facies column side by side in the log view")
        self.compare.clicked.connect(
            lambda shown: self._workspace.edit_layout("Show all runs", compare=shown)
        )
        self._run_items = [
            self.toolbar.addSeparator(),
            *map(self.toolbar.addWidget, (QLabel(" Run "), self.run, self.compare)),
        ]

    def _update(self) -> None:
        workspace, runs = self._workspace, self._workspace.project.runs
        have = {"": True, "wells": workspace.project.wells, "selection": workspace.selection, "run": runs}
        for action, needs in self._needs.items():
            action.setEnabled(bool(have[needs]))
        self.run.offer({key: run.name for key, run in runs.items()})
        self.run.choose(workspace.run and workspace.run.key)
        self.compare.setChecked(bool(workspace.project.layout.get("compare")))
        for item in self._run_items:
            item.setVisible(len(runs) > (item is self._run_items[-1]))

    def _list_recent(self) -> None:
        menu = self._menus["&File/&Recent projects"]
        menu.clear()
        for path in projects.recent():
            menu.addAction(
                path.replace("&", "&&"), partial(self._run, "actions.projects:open_project", "", Path(path))
            )
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _list_pictures(self) -> None:
        menu = self._menus["&File/&Export/&Picture of"]
        menu.clear()
        for name, holder in self._docks.holders.items():
            if holder.pane and not holder.visibleRegion().isEmpty():
                menu.addAction(
                    f"{name}…",
                    partial(self._run, "actions.exporting:save_picture", "wells", holder.pane, name),
                )
        if menu.isEmpty():
            menu.addAction("No view is open").setEnabled(False)


def _use_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme(name)
