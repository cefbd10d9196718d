"""The window's state. Views read it and listen to its signals; they never call each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import AnyRun, CurveRun, Run
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.project.project import Project, choose_run
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.jobs import Jobs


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
    """The name of a view that should come to the front."""
    depth_picked = Signal()
    """`picked` has changed. The log view marks that depth, and scrolls to it if it is out of sight."""
    command_wanted = Signal(str)
    """The name of a command that a view's button stands for, as its menu has it without & or …"""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = self.saved = Project()
        self.path: Path | None = None
        self.jobs = Jobs(self)
        self.history = QUndoStack(self, undoLimit=200)
        self.highlight: Mapping[str, Ints] = {}
        """The one selection of samples: rows by well key."""
        self.picked: tuple[str, float] | None = None
        """The well's key and the depth, in its own unit, that was last clicked."""
        self.arrangement: Callable[[], Mapping[str, Any]] = dict
        """Tells which views are where. The window supplies it."""
        self.choices: dict[str, Any] = {}
        """What each dialog was last left with, by its title. It is saved, but is no step to undo."""
        self._selection: Sequence[str] = ()
        self._run_key = ""

    @property
    def wells(self) -> list[Well]:
        return list(self.project.wells.values())

    @property
    def selection(self) -> list[Well]:
        return self.find_wells(self._selection)

    def find_wells(self, keys: Iterable[str]) -> list[Well]:
        """The wells of these keys as they are now, but for those that have been removed."""
        wells = self.project.wells
        return [wells[key] for key in keys if key in wells]

    @property
    def well(self) -> Well | None:
        """The well in the log view: the first selected, or else the first."""
        wells = self.project.wells
        return next((wells[key] for key in self._selection if key in wells), next(iter(wells.values()), None))

    @property
    def run(self) -> Run | None:
        """The run that classifies, and whose results are shown: the chosen one, or else the latest."""
        return choose_run(self.project.facies_runs, self._run_key)

    @property
    def results(self) -> Mapping[str, Result]:
        """Those of the run in use, by well key."""
        return self.project.results.get(run.key, {}) if (run := self.run) else {}

    def find_run(self, suits: Callable[[Model], bool]) -> Run | None:
        """The run in use if its model suits, or else the latest whose model does."""
        runs = [*self.project.facies_runs.values(), self.run]
        return next((run for run in reversed(runs) if run and suits(run.model)), None)

    @property
    def is_empty(self) -> bool:
        return not (self.project.wells or self.project.runs)

    @property
    def unsaved(self) -> bool:
        return self.project is not self.saved

    def edit(self, text: str, project: Project) -> None:
        """Make an undoable change now. It must have been made from `self.project` as it is now."""
        if project is not self.project:
            self.history.push(_Change(text, self, project))

    def change(
        self, text: str, function: Callable[[Project], Project], then: Callable[[], object] = lambda: None
    ) -> None:
        """Queue an undoable change, which a worker makes to the project as it is when its turn comes.

        If the project is edited meanwhile, the function runs again on the edited one, so neither is lost.
        """

        def work() -> tuple[Project, Project]:
            before = self.project
            return before, function(before)

        def done(found: tuple[Project, Project]) -> None:
            before, after = found
            if self.project is not before:
                if after.layout is not before.layout or not differ_only_in_layout(before, self.project):
                    self.jobs.run_next(text, work, done)
                    return
                after = self.project if after is before else replace(after, layout=self.project.layout)
            self.edit(text, after)
            then()

        self.jobs.run(text, work, done, is_edit=True)

    def change_wells(
        self,
        text: str,
        keys: Iterable[str],
        function: Callable[[Well], Well],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """As `change`, for each of these wells that is still in the project."""
        keys = list(keys)

        def change_each(project: Project) -> Project:
            wells = [project.wells[key] for key in keys if key in project.wells]
            changed = [new for well in steps(wells) if (new := function(well)) is not well]
            return project.with_wells(changed) if changed else project

        self.change(text, change_each, then)

    def take_project(self, project: Project) -> None:
        """For undo and redo. Rows that are lit up are forgotten in a well whose rows may now be others."""
        before, self.project = self.project.wells, self._with_run_in_use(project)
        kept = {
            key: rows
            for key, rows in self.highlight.items()
            if key in before and key in project.wells and project.wells[key].log_sets == before[key].log_sets
        }
        if len(kept) < len(self.highlight):
            self.highlight = kept
            self.highlighted.emit()
        self.changed.emit()

    def add_runs(self, text: str, runs: Sequence[AnyRun], chosen: AnyRun) -> None:
        """An undoable change. `chosen` comes into use, and several runs of facies are shown side by side."""
        project = self.project
        for run in runs:
            project = project.with_new_run(run)
        if isinstance(chosen, CurveRun):
            self.edit(text, project.with_layout(curve_run=chosen.key))
            self.wanted.emit("Predicted curves")
        else:
            self.edit(text, project.with_layout(compare=True) if len(runs) > 1 else project)
            self.use_run(chosen.key)

    def edit_wells(self, text: str, wells: Iterable[Well]) -> None:
        self.edit(text, self.project.with_wells(wells))

    def edit_layout(self, text: str, **items: Any) -> None:
        self.edit(text, self.project.with_layout(**items))

    def begin(self, project: Project, path: Path | None, saved: bool = True) -> None:
        """Start afresh with a project, as saved at `path`."""
        self.history.clear()
        self.project, self.saved, self.path = project, project if saved else Project(), path
        self._run_key = project.layout.get("run", "")
        self.picked, self.choices = None, dict(project.layout.get("choices", {}))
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
            self._run_key, was_saved = key, not self.unsaved
            self.project = self._with_run_in_use(self.project)
            self.saved = self.project if was_saved else self.saved
            self.changed.emit()

    def _with_run_in_use(self, project: Project) -> Project:
        """Choosing a run is no step to undo, but the project must know it, as formulas read its facies."""
        run = choose_run(project.facies_runs, self._run_key)
        return project if run is project.run_in_use else project.with_layout(run=self._run_key)

    def highlight_samples(self, rows: Mapping[str, Ints]) -> None:
        self.highlight = {key: found for key, found in rows.items() if len(found)}
        self.highlighted.emit()
        if self.highlight and self.well and self.well.key not in self.highlight:
            self.select([max(self.highlight, key=lambda key: len(self.highlight[key]))])

    def pick_depth(self, key: str, depth: float) -> None:
        """This depth of this well was clicked. The well becomes the one in the log view."""
        self.picked = key, float(depth)
        if not self.well or self.well.key != key:
            self.select([key])
        self.depth_picked.emit()

    def go_to_depth(self, key: str, depth: float) -> None:
        """Bring the log view to the front, at this depth of this well."""
        self.wanted.emit("Logs")
        self.pick_depth(key, depth)

    def say(self, text: str, details: Iterable[str] = ()) -> None:
        self.said.emit(text, list(details))


def differ_only_in_layout(one: Project, other: Project) -> bool:
    names = [field.name for field in fields(Project) if field.name != "layout"]
    return all(getattr(one, name) is getattr(other, name) for name in names)


class _Change(QUndoCommand):
    def __init__(self, text: str, workspace: Workspace, after: Project) -> None:
        super().__init__(text)
        self._workspace, self._before, self._after = workspace, workspace.project, after

    def redo(self) -> None:
        self._workspace.take_project(self._after)

    def undo(self) -> None:
        self._workspace.take_project(self._before)


class Staleness(QObject):
    """Which results are stale, for lists that ask while they paint. The check may have to load samples."""

    checked = Signal()
    """Answers that were None are now known."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._answers: dict[str, bool | None] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._check_on_worker)
        workspace.changed.connect(self._forget_answers)

    def is_stale(self, well_key: str) -> bool | None:
        """Of the well's result in the run in use. It is None while a worker finds out."""
        if well_key not in self._answers:
            project, run = self._workspace.project, self._workspace.run
            result = self._workspace.results.get(well_key)
            if run and result and result.inputs.records != run.model.digest_settings(project.wells[well_key]):
                self._answers[well_key] = None
                self._timer.start()
            else:
                self._answers[well_key] = False
        return self._answers[well_key]

    def _forget_answers(self) -> None:
        self._workspace.jobs.drop(self)
        self._answers = {}

    def _check_on_worker(self) -> None:
        project, run = self._workspace.project, self._workspace.run
        keys = [key for key, answer in self._answers.items() if answer is None]
        if run and keys:
            self._workspace.jobs.quietly(
                self, lambda: {key: project.is_stale(run.key, key) for key in steps(keys)}, self._take_answers
            )

    def _take_answers(self, answers: dict[str, bool]) -> None:
        self._answers.update(answers)
        self.checked.emit()
