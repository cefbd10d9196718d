"""Opening wells and tables, however they arrive: by dialog, by drag and drop, or as arguments."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.actions import projects
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import count_text

if TYPE_CHECKING:
    from lithoscope.engine.formats.tables import TablePreview

# The engine's readers are imported inside the jobs, so that the window never waits for them.

_TABLE_SUFFIXES = ".csv", ".txt", ".tsv", ".xlsx"


def open_files(window: QWidget, workspace: Workspace) -> None:
    kinds = (
        f"Wells, tables and projects (*.las *.LAS *.csv *.txt *.tsv *.xlsx *{projects.SUFFIX});;All files (*)"
    )
    open_paths(window, workspace, file_dialogs.files(window, "Open wells", kinds))


def open_folder(window: QWidget, workspace: Workspace) -> None:
    if folder := file_dialogs.folder(window, "Open a folder of LAS files"):
        open_paths(window, workspace, [folder])


def open_paths(window: QWidget, workspace: Workspace, paths: Sequence[Path]) -> None:
    """Wells first, then any tables of tops, zones, core and so on, each with its preview."""
    if saved := [path for path in paths if path.suffix.lower() == projects.SUFFIX]:
        projects.open_project(window, workspace, saved[0])
        return
    for path in paths:
        if path.suffix.lower() == projects.MODEL_SUFFIX:
            projects.open_model(window, workspace, path)
    if not (paths := [path for path in paths if path.suffix.lower() != projects.MODEL_SUFFIX]):
        return

    def read() -> tuple[list[Well], list[str], list[tuple[Path, str]]]:
        from lithoscope.engine.storage.curve_store import spill_to_disk
        from lithoscope.engine.workflows.opening import read_each

        tables = [(path, kind) for path in paths if (kind := _table_kind(path))]
        problems: list[str] = []
        wells = [
            spill_to_disk(well) for well in read_each([p for p in paths if p not in dict(tables)], problems)
        ]
        return wells, problems, tables

    def done(found: tuple[list[Well], list[str], list[tuple[Path, str]]]) -> None:
        wells, problems, tables = found
        if problems and not wells and not tables:
            raise LithoscopeError("\n".join(problems[:8]))
        if wells:
            _add_wells(window, workspace, wells, problems, lambda: _import_each(window, workspace, tables))
        else:
            _import_each(window, workspace, tables)

    workspace.jobs.run("Opening", read, done)


def open_demo(window: QWidget, workspace: Workspace, reservoir: bool = False) -> None:
    def made() -> tuple[list[Well], Scheme]:
        from lithoscope.engine.formats.schemes import load_scheme
        from lithoscope.engine.workflows.demo import demo_field, demo_reservoir

        if reservoir:
            return demo_reservoir(), load_scheme("clayey-reservoir")
        return demo_field(), load_scheme("council-grove-8")

    def done(found: tuple[list[Well], Scheme]) -> None:
        from lithoscope.gui.plotting.tracks.template import built_in

        layout = {"template": built_in()["Aliouane 2013"].to_json()} if reservoir else {}
        workspace.begin(Project(scheme=found[1], layout={"demo": True, **layout}).with_wells(found[0]), None)
        workspace.say("These wells are synthetic. Press Train to try the whole job on them.")

    projects.replace_project(window, workspace, "Making the demo", made, done)


def import_table(window: QWidget, workspace: Workspace, kind: str) -> None:
    if path := file_dialogs.file(window, f"Import {kind}", file_dialogs.TABLES):
        _import_each(window, workspace, [(path, kind)])


def remove_wells(window: QWidget, workspace: Workspace) -> None:
    keys = {well.key for well in workspace.selection}
    workspace.edit(f"Remove {count_text(len(keys), 'well')}", workspace.project.without_wells(keys))


def _table_kind(path: Path) -> str | None:
    if path.suffix.lower() not in _TABLE_SUFFIXES or not path.is_file():
        return None
    from lithoscope.engine.formats.tables import guess_kind

    kind = guess_kind(path)
    return None if kind == "logs" else kind


def _add_wells(
    window: QWidget, workspace: Workspace, new: list[Well], problems: list[str], then: Callable[[], None]
) -> None:
    again = partial(_add_wells, window, workspace, new, problems, then)

    def afresh() -> None:
        workspace.begin(Project(), None)
        again()

    def merge_into_project() -> tuple[object, list[Well]]:
        from lithoscope.engine.logs.merging import merge_wells
        from lithoscope.engine.storage.curve_store import spill_to_disk

        project = workspace.project
        return project.wells, [
            spill_to_disk(well) for well in steps(merge_wells(list(project.wells.values()), new))
        ]

    def done(found: tuple[object, list[Well]]) -> None:
        known, wells = found
        if (
            known is not workspace.project.wells
        ):  # the user changed a well meanwhile, and that must not be lost
            again()
            return
        added = sum(well.key not in workspace.project.wells for well in wells)
        if added and workspace.project.layout.get("demo"):  # synthetic wells must never train for real ones
            projects.after_saving(window, workspace, afresh)
            return
        if wells:
            workspace.edit_wells("Open wells", wells)
            workspace.select([min(wells, key=lambda well: well.name).key])
        parts = {
            f"Opened {count_text(added, 'well')}.": added,
            f"Added to {count_text(len(wells) - added, 'open well')}.": len(wells) - added,
            "Those wells are open already.": not wells,
            f"{count_text(len(problems), 'file')} could not be read.": problems,
            f"{count_text(sum(bool(well.notes) for well in wells), 'well')} with notes from the reader.": any(
                w.notes for w in wells
            ),
        }
        notes = [f"{well.name}: {note}" for well in wells for note in well.notes]
        workspace.say(" ".join(text for text, applies in parts.items() if applies), problems + notes)
        then()

    workspace.jobs.run("Opening", merge_into_project, done)


def _import_each(window: QWidget, workspace: Workspace, tables: Sequence[tuple[Path, str]]) -> None:
    if not tables:
        return
    (path, kind), rest = tables[0], tables[1:]

    def read() -> "TablePreview | Scheme":
        from lithoscope.engine.formats.schemes import load_scheme
        from lithoscope.engine.formats.tables import preview_table

        return load_scheme(path) if kind == "scheme" else preview_table(path, kind, workspace.wells)

    def show(found: "TablePreview | Scheme") -> None:
        from lithoscope.gui.dialogs.importing.import_dialog import ImportDialog

        if isinstance(found, Scheme):
            workspace.edit("Import scheme", workspace.project.with_scheme(found, keep=True))
            unknown = found.unknown(workspace.project.core_labels)
            workspace.say(
                f"Core is now read with {found.name}.", [f"It has no facies {label}." for label in unknown]
            )
            _import_each(window, workspace, rest)
            return
        dialog = ImportDialog(window, workspace, path, kind, found)
        dialog.finished.connect(lambda: _import_each(window, workspace, rest))
        dialog.open()

    workspace.jobs.run(f"Reading {path.name}", read, show)
