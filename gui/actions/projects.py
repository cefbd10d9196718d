"""Opening and saving projects and models."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QWidget

from lithoscope.engine.project.project import Project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs

if TYPE_CHECKING:
    from lithoscope.engine.evaluation.run import Run

SUFFIX, MODEL_SUFFIX = ".lithoscope", ".lithomodel"
_PROJECTS, _MODELS = f"Lithoscope projects (*{SUFFIX})", f"Lithoscope models (*{MODEL_SUFFIX})"
_RECENT = 8


def recent() -> list[str]:
    return str(QSettings().value("recent", "")).splitlines()


def new_project(window: QWidget, workspace: Workspace) -> None:
    after_saving(window, workspace, lambda: workspace.begin(Project(), None))


def open_project(window: QWidget, workspace: Workspace, path: Path | None = None) -> None:
    if chosen := path or file_dialogs.file(window, "Open a project", _PROJECTS):

        def done(project: Project) -> None:
            workspace.begin(project, chosen)
            _remember(chosen)

        after_saving(
            window, workspace, lambda: workspace.jobs.run("Opening", lambda: read_project(chosen), done)
        )


def save(
    window: QWidget, workspace: Workspace, ask_where: bool = False, then: Callable[[], object] = lambda: None
) -> None:
    path = None if ask_where else workspace.path
    if not (
        path := path
        or file_dialogs.new_file(
            window, "Save the project", workspace.path.stem if workspace.path else "project", _PROJECTS
        )
    ):
        return
    layout = layout_of(workspace)

    def written() -> Project:
        project = workspace.project  # as earlier jobs have left it
        write_project(project.with_layout(**layout), path)
        return project

    def done(project: Project) -> None:
        workspace.saved, workspace.path = project, path
        _remember(path)
        workspace.say(f"Saved {path}.")
        workspace.stored.emit()
        then()

    workspace.jobs.run("Saving", written, done)


def after_saving(window: QWidget, workspace: Workspace, then: Callable[[], object]) -> None:
    """Go on once unsaved changes are saved or given up, and not at all if the user cancels."""
    buttons = QMessageBox.StandardButton
    answer = buttons.Discard
    if workspace.unsaved:
        question = "The project has unsaved changes. Save them?"
        answer = QMessageBox.question(
            window, "Lithoscope", question, buttons.Save | buttons.Discard | buttons.Cancel, buttons.Save
        )
    if answer != buttons.Cancel:
        workspace.jobs.cancel()
    if answer == buttons.Save:
        save(window, workspace, then=then)
    elif answer == buttons.Discard:
        then()


def layout_of(workspace: Workspace) -> dict[str, object]:
    """What is saved with a project, but is no step to undo."""
    return {
        "pages": workspace.arrangement(),
        "selection": [w.key for w in workspace.selection],
        "run": workspace.run.key if workspace.run else "",
    }


def read_project(path: Path) -> Project:
    from lithoscope.engine.storage.project_file import load_project

    return load_project(path)


def write_project(project: Project, path: Path) -> None:
    from lithoscope.engine.storage.project_file import save_project

    save_project(project, path)


def open_model(window: QWidget, workspace: Workspace, path: Path | None = None) -> None:
    if not (chosen := path or file_dialogs.file(window, "Open a model", f"{_MODELS};;All files (*)")):
        return

    def read() -> "Run":
        from lithoscope.engine.evaluation.run import Run
        from lithoscope.engine.storage.model_file import load_model

        return Run(load_model(chosen))

    def done(run: "Run") -> None:
        workspace.edit(
            "Open model", workspace.project.with_runs([run.with_name(workspace.project.free_name(run.name))])
        )
        workspace.use_run(run.key)
        workspace.say(f"Opened the model {run.name}. Select wells and press Classify.")

    workspace.jobs.run("Opening the model", read, done)


def save_model(window: QWidget, workspace: Workspace) -> None:
    from lithoscope.engine.storage import model_file

    run, sources = workspace.run, workspace.project.sources
    if run and (path := file_dialogs.new_file(window, "Save the model", run.name, _MODELS)):
        workspace.jobs.run(
            "Saving the model",
            lambda: model_file.save_model(run.model, path, sources),
            lambda _: workspace.say(f"Saved {path}."),
        )


def _remember(path: Path) -> None:
    QSettings().setValue("recent", "\n".join(list(dict.fromkeys([str(path.resolve()), *recent()]))[:_RECENT]))
