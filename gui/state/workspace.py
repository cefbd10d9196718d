"""The window's state. Views read it and listen to its signals; they never call each other."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.jobs import Jobs

if TYPE_CHECKING:
    from lithoscope.engine.evaluation.run import Run


class Workspace(QObject):
    changed = Signal()
    """The project, or which run is in use."""
    selected = Signal()
    """Which wells are selected."""
    highlighted = Signal()
    begun = Signal()
    """Another project has taken the place of the last."""
    stored = Signal()
    """The project has been saved."""
    said = Signal(str, list)
    """A message for the user, and the lines of its details."""
    wanted = Signal(str)
    """The name of a pane that should come to the front."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = self.saved = Project()
        self.path: Path | None = None
        self.jobs = Jobs(self)
        self.history = QUndoStack(self, undoLimit=200)
        self.highlight: Mapping[str, Ints] = {}
        """The one selection of samples: rows by well key."""
        self._selection: Sequence[str] = ()
        self._run_key = ""

    @property
    def wells(self) -> list[Well]:
        return list(self.project.wells.values())

    @property
    def selection(self) -> list[Well]:
        return [self.project.wells[key] for key in self._selection if key in self.project.wells]

    @property
    def well(self) -> Well | None:
        """The well in the log view: the first selected, or else the first."""
        wells = self.project.wells
        return next((wells[key] for key in self._selection if key in wells), next(iter(wells.values()), None))

    @property
    def run(self) -> "Run | None":
        """The run that classifies, and whose results are shown: the chosen one, or else the latest."""
        return self.project.runs.get(self._run_key) or next(reversed(list(self.project.runs.values())), None)

    def latest_of(self, method: str) -> "Run | None":
        """The run in use if it is of this method, or else the latest that is."""
        runs = [*self.project.runs.values(), self.run]
        return next((run for run in reversed(runs) if run and run.model.recipe.method == method), None)

    @property
    def unsaved(self) -> bool:
        return self.project is not self.saved

    def edit(self, text: str, project: Project) -> None:
        """Make an undoable change."""
        if project is not self.project:
            self.history.push(_Change(text, self, project))

    def edit_wells(self, text: str, wells: Iterable[Well]) -> None:
        self.edit(text, self.project.with_wells(wells))

    def edit_layout(self, text: str, **items: Any) -> None:
        self.edit(text, self.project.with_layout(**items))

    def begin(self, project: Project, path: Path | None, saved: bool = True) -> None:
        """Start afresh with a project, as saved at `path`."""
        self.history.clear()
        self.project, self.saved, self.path = project, project if saved else Project(), path
        self._run_key = project.layout.get("run", "")
        self.highlight_samples({})
        self.changed.emit()
        self.begun.emit()
        self.select(project.layout.get("selection") or list(project.wells)[:1])

    def select(self, keys: Sequence[str]) -> None:
        if list(keys) != list(self._selection):
            self._selection = keys
            self.selected.emit()

    def use_run(self, key: str) -> None:
        if key != self._run_key:
            self._run_key = key
            self.changed.emit()

    def highlight_samples(self, rows: Mapping[str, Ints]) -> None:
        self.highlight = {key: found for key, found in rows.items() if len(found)}
        self.highlighted.emit()
        if self.highlight and self.well and self.well.key not in self.highlight:
            self.select([max(self.highlight, key=lambda key: len(self.highlight[key]))])

    def say(self, text: str, details: Iterable[str] = ()) -> None:
        self.said.emit(text, list(details))


class _Change(QUndoCommand):
    def __init__(self, text: str, workspace: Workspace, after: Project) -> None:
        super().__init__(text)
        self._workspace, self._before, self._after = workspace, workspace.project, after

    def redo(self) -> None:
        self._become(self._after)

    def undo(self) -> None:
        self._become(self._before)

    def _become(self, project: Project) -> None:
        self._workspace.project = project
        self._workspace.changed.emit()
