"""The menu bar and toolbar, built from the table of commands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QLabel, QMainWindow, QMenu

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.actions import projects
from lithoscope.gui.shell.commands import COMMANDS, PAGES, PANES, Command
from lithoscope.gui.shell.loading import resolve_target, when_loaded
from lithoscope.gui.shell.pages import BESIDE, WELLS, CommandColumn, Pages
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, check, tip
from lithoscope.gui.widgets.messages import show_error
from lithoscope.gui.widgets.theme import THEMES, apply_theme, icon

_BESIDE_DATA = {"Import": "&File/&Import", "Prepare": "&Prepare"}
"""By heading, the menus whose commands stand at the side of the Data page."""
_NEW_MODELS = "Train", "Predict a curve", "Find electrofacies", "Comparison study", "Open a model"


class Menus(QObject):
    def __init__(self, window: QMainWindow, workspace: Workspace, pages: Pages) -> None:
        super().__init__(window)
        self._window, self._workspace, self._pages = window, workspace, pages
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
        self._add_page_tabs()
        for command in COMMANDS:
            self._add(command)
        self._menus["&File"].addSeparator()
        self._menus["&File"].addAction("&Quit", "Ctrl+Q", window.close)
        self._menus["&File/&Recent projects"].aboutToShow.connect(self._list_recent)
        figure = self.menu("&File/&Export").addAction(
            "This view as a f&igure…", lambda: pages.export_figure()
        )
        figure.setShortcut("Ctrl+Shift+E")
        self.actions["This view as a figure"], self._needs[figure] = figure, "anything"
        self._add_page_buttons()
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
        name = command.name
        action.setIconText(command.text.replace("&", ""))
        action.setToolTip(tip((command.tip or name) + (f" ({command.shortcut})" if command.shortcut else "")))
        self.actions[name], self._needs[action] = action, command.needs
        if command.is_ticked:
            action.setCheckable(True)
            action.triggered.connect(self._update)  # the tick follows the project, and not the click
        if command.button:
            action.setIcon(icon(command.button[0]))
            action.setIconText(command.button[1])
            if name in ("Train", "Facies logs"):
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

    def _add_page_tabs(self) -> None:
        group, bold = QActionGroup(self), self.toolbar.font()
        bold.setBold(True)
        for number, (name, help) in enumerate(PAGES.items(), start=1):
            action = QAction(name, group, checkable=True, shortcut=QKeySequence(f"Ctrl+{number}"))
            action.triggered.connect(lambda _=False, name=name: self._pages.turn_to(name))
            action.setToolTip(tip(f"{help} (Ctrl+{number})"))
            self.actions[f"{name} page"], self._needs[action] = action, "anything"
            self.toolbar.addAction(action)
            self.toolbar.widgetForAction(action).setFont(bold)
        self.toolbar.addSeparator()
        self._pages.turned.connect(self._show_page)
        self._show_page(self._pages.page)

    def _show_page(self, name: str) -> None:
        self.actions[f"{name} page"].setChecked(True)

    def _add_page_buttons(self) -> None:
        pages = self._pages.pages
        groups = {
            heading: [self.actions[command.name] for command in COMMANDS if command.menu == path]
            for heading, path in _BESIDE_DATA.items()
        }
        pages["Data"].columns.addWidget(CommandColumn(groups))
        new_model = QMenu("New model", pages["Models"])
        new_model.addActions([self.actions[name] for name in _NEW_MODELS])
        pages["Models"].add_commands([new_model])
        for name, page in pages.items():
            page.add_commands(self.actions[command.name] for command in COMMANDS if name in command.pages)

    def _add_view_items(self) -> None:
        menu = self._menus["&View"]
        for page in *PAGES, BESIDE:
            views = menu.addMenu(page if page in PAGES else "Split view")
            for name in (name for name, (_, home) in PANES.items() if home == page):
                action = views.addAction(name, partial(self._pages.reveal, name))
                self.actions[f"View {name}"], self._needs[action] = action, "anything"
            views.menuAction().setVisible(not views.isEmpty())
        menu.addSeparator()
        wells = self._pages.holders[WELLS]
        menu.addAction("Hide or show the &wells", "F9", lambda: wells.setVisible(wells.isHidden()))
        self.actions[f"View {WELLS}"] = QAction(self)
        self.actions[f"View {WELLS}"].triggered.connect(wells.show)
        menu.addAction("&Reset the views", self._pages.reset)
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            action = self.actions[name] = themes.addAction(name, partial(_use_theme, name))
            action.setCheckable(True)
            action.setChecked(name == QSettings().value("theme", THEMES[0]))
            group.addAction(action)

    def _add_run_choice(self) -> None:
        self.run = Choice(help="The run that classifies, and whose results are shown")
        self.run.setMaximumWidth(230)
        self.run.activated.connect(lambda: self._workspace.use_run(self.run.value))
        self.compare = check("Show all runs", "Each run's facies column side by side in the log view")
        self.compare.clicked.connect(
            lambda shown: self._workspace.edit_layout("Show all runs", compare=shown)
        )
        widgets = QLabel(" Run "), self.run, QLabel("   ")
        self._run_items = [self.toolbar.addSeparator(), *map(self.toolbar.addWidget, widgets)]
        self._compare_item = self.toolbar.addWidget(self.compare)

    def _update(self) -> None:
        workspace, runs = self._workspace, self._workspace.project.facies_runs
        have = {"": True, "wells": workspace.project.wells, "selection": workspace.selection, "run": runs}
        have["anything"] = not workspace.is_empty
        for action, needs in self._needs.items():
            action.setEnabled(bool(have[needs]))
        for command in COMMANDS:
            if command.is_ticked:
                self.actions[command.name].setChecked(command.is_ticked(workspace))
        self.run.offer({key: run.name for key, run in runs.items()})
        self.run.choose(workspace.run and workspace.run.key)
        self.compare.setChecked(bool(workspace.project.layout.get("compare")))
        for item in self._run_items:
            item.setVisible(bool(runs))
        self._compare_item.setVisible(len(runs) > 1)

    def _list_recent(self) -> None:
        menu = self._menus["&File/&Recent projects"]
        menu.clear()
        for path in projects.recent():
            menu.addAction(
                path.replace("&", "&&"), partial(self._run, "actions.projects:open_project", "", Path(path))
            )
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)


def _use_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme(name)
