"""Opening and saving projects and models."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QWidget

from lithoscope.engine.evaluation.run import AnyRun, CurveRun, Run
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.project_file import SavedElsewhere
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.runs import save_model_of

SUFFIX = ".lithoscope"
_PROJECTS = f"Lithoscope projects (*{SUFFIX})"
_MOST_RECENT = 8
T = TypeVar("T")
Then = Callable[[], object] | None
"""What to do once the project is saved or open."""


def recent() -> list[str]:
    return str(QSettings().value("recent", "")).splitlines()


def new_project(window: QWidget, workspace: Workspace) -> None:
    after_saving(window, workspace, lambda: workspace.begin(Project(), None))


def open_project(window: QWidget, workspace: Workspace, path: Path | None = None, then: Then = None) -> None:
    if chosen := path or file_dialogs.file(window, "Open a project", _PROJECTS):

        def done(project: Project) -> None:
            workspace.begin(project, chosen)
            _add_to_recent(chosen)
            if then:
                then()

        replace_project(window, workspace, "Opening", lambda: read_project(chosen), done)


def replace_project(
    window: QWidget, workspace: Workspace, title: str, make: Callable[[], T], begin: Callable[[T], object]
) -> None:
    """Make another project as a job, and begin it. Edits made before or meanwhile are asked about first."""

    def start() -> None:
        given_up = workspace.project

        def done(made: T) -> None:
            if workspace.project is given_up and not workspace.jobs.has_edits:
                begin(made)
            else:
                replace_project(window, workspace, title, make, begin)

        workspace.jobs.run(title, make, done)

    after_saving(window, workspace, start)


def save(window: QWidget, workspace: Workspace, ask_where: bool = False, then: Then = None) -> None:
    path = workspace.path
    if ask_where or not path:
        path = file_dialogs.new_file(window, "Save the project", path.stem if path else "project", _PROJECTS)
    if path:
        _save_to(window, workspace, path, then)


def _save_to(window: QWidget, workspace: Workspace, path: Path, then: Then, overwrite: bool = False) -> None:
    layout = layout_of(workspace)

    def write() -> Project | None:
        project = workspace.project  # as earlier jobs have left it
        try:
            write_project(project.with_layout(**layout), path, overwrite)
        except SavedElsewhere:
            return None
        return project

    def done(project: Project | None) -> None:
        if project is None:
            _ask_about_other_save(window, workspace, path, then)
            return
        workspace.saved, workspace.path = project, path
        _add_to_recent(path)
        workspace.say(f"Saved {path}.")
        workspace.stored.emit()
        if then and workspace.unsaved:  # it was edited while it was being saved, and is about to be closed
            _save_to(window, workspace, path, then)
        elif then:
            then()

    workspace.jobs.run("Saving", write, done, is_edit=True)


def _ask_about_other_save(window: QWidget, workspace: Workspace, path: Path, then: Then) -> None:
    text = (
        f"Another window or program has saved {path.name} since this window last opened or saved it. "
        "Save under another name to keep both. Overwriting loses what the other saved."
    )
    answers = {
        "Save under another name…": lambda: save(window, workspace, True, then),
        "Overwrite": lambda: _save_to(window, workspace, path, then, overwrite=True),
    }
    Question(window, "Saved elsewhere", text, answers).open()


def after_saving(window: QWidget, workspace: Workspace, then: Callable[[], object]) -> None:
    """Go on once unsaved changes are saved or given up, and not at all if the user cancels."""
    buttons = QMessageBox.StandardButton
    answer = buttons.Discard
    if workspace.unsaved or workspace.jobs.has_edits:
        question = "The project has unsaved changes. Save them?"
        answer = QMessageBox.question(
            window, "Lithoscope", question, buttons.Save | buttons.Discard | buttons.Cancel, buttons.Save
        )
    if answer != buttons.Cancel:
        workspace.jobs.cancel(keep_edits=answer == buttons.Save)
    if answer == buttons.Save:
        save(window, workspace, then=then)
    elif answer == buttons.Discard:
        then()


def layout_of(workspace: Workspace) -> dict[str, object]:
    """What is saved with a project, but is no step to undo."""
    return {
        "pages": workspace.arrangement(),
        "choices": dict(workspace.choices),
        "selection": [w.key for w in workspace.selection],
        "run": workspace.run.key if workspace.run else "",
    }


def read_project(path: Path) -> Project:
    from lithoscope.engine.storage.project_file import load_project

    return load_project(path)


def write_project(project: Project, path: Path, overwrite: bool) -> None:
    from lithoscope.engine.storage.project_file import save_project

    save_project(project, path, overwrite)


def open_model(window: QWidget, workspace: Workspace, path: Path | None = None) -> None:
    if not (
        chosen := path or file_dialogs.file(window, "Open a model", f"{file_dialogs.MODELS};;All files (*)")
    ):
        return

    def read() -> AnyRun:
        from lithoscope.engine.storage.model_file import load_model

        model = load_model(chosen)
        return CurveRun(model) if isinstance(model, CurveModel) else Run(model)

    def done(run: AnyRun) -> None:
        workspace.add_runs("Open model", [run], run)
        if isinstance(run, CurveRun):
            workspace.say(f"Opened a model of {run.model.target.name}. Press Predict to add it to wells.")
        else:
            name = workspace.project.runs[run.key].name
            workspace.say(f"Opened the model {name}. Select wells and press Classify.")

    workspace.jobs.run("Opening the model", read, done)


def save_model(window: QWidget, workspace: Workspace) -> None:
    if workspace.run:
        save_model_of(window, workspace, workspace.run)


def _add_to_recent(path: Path) -> None:
    QSettings().setValue(
        "recent", "\n".join(list(dict.fromkeys([str(path.resolve()), *recent()]))[:_MOST_RECENT])
    )
