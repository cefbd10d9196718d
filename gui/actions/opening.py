"""Opening wells and tables, however they arrive: by dialog, by drag and drop, or as arguments."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.tables.registry import TABLE_PATTERNS, previewed_kinds, table_kind
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.actions import projects
from lithoscope.gui.actions.delivery import Delivery, read_delivery, settle_questions
from lithoscope.gui.dialogs.importing.twin_codes import offer_to_merge_twins
from lithoscope.gui.state.workspace import Workspace, differ_only_in_layout
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.forms import count_text
from lithoscope.gui.widgets.messages import show_error
from lithoscope.gui.widgets.well_search import sort_wells

if TYPE_CHECKING:
    from lithoscope.engine.formats.tables.kinds.contract import Imported
    from lithoscope.engine.formats.tables.preview import TablePreview

    _Read = TablePreview | Callable[[Project], Imported] | LithoscopeError

# The engine's readers are imported inside the jobs, so that the window never waits for them.

_MOST_PROBLEMS = 8
_LOG_PATTERNS = "*.las *.LAS *.dlis *.DLIS *.lis *.LIS"


def open_files(window: QWidget, workspace: Workspace) -> None:
    kinds = f"Wells, tables and projects ({_LOG_PATTERNS} {TABLE_PATTERNS} *{projects.SUFFIX});;All files (*)"
    open_paths(window, workspace, file_dialogs.files(window, "Open wells", kinds))


def open_folder(window: QWidget, workspace: Workspace) -> None:
    if folder := file_dialogs.folder(window, "Open a folder of LAS files"):
        open_paths(window, workspace, [folder])


def open_paths(window: QWidget, workspace: Workspace, paths: Sequence[Path]) -> None:
    """A project first, then models, wells, tables, each with its preview, and photographs."""
    saved = [path for path in paths if path.suffix.lower() == projects.SUFFIX]
    models = [path for path in paths if path.suffix.lower() == file_dialogs.MODEL_SUFFIX]
    if saved[1:]:
        show_error(window, LithoscopeError("A window holds one project. Open them one at a time."))
    elif saved:
        others = [path for path in paths if path not in saved]
        projects.open_project(window, workspace, saved[0], lambda: open_paths(window, workspace, others))
    else:
        for path in models:
            projects.open_model(window, workspace, path)
        if others := [path for path in paths if path not in models]:
            workspace.jobs.run(
                "Opening", lambda: read_delivery(others), partial(_ask_and_take_in, window, workspace)
            )


def open_demo(window: QWidget, workspace: Workspace, reservoir: bool = False) -> None:
    def make_wells() -> tuple[list[Well], Scheme]:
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

    projects.replace_project(window, workspace, "Making the demo", make_wells, done)


def import_table(window: QWidget, workspace: Workspace, kind: str) -> None:
    if path := file_dialogs.file(window, f"Import {kind}", file_dialogs.TABLES):
        _import_each(window, workspace, [(path, kind)])


def _ask_and_take_in(window: QWidget, workspace: Workspace, found: Delivery) -> None:
    settle_questions(window, workspace.jobs, found, lambda: _take_in(window, workspace, found))


def _take_in(window: QWidget, workspace: Workspace, found: Delivery) -> None:
    def add_tables_and_photos() -> None:
        _import_each(window, workspace, found.tables)
        if found.photos:
            from lithoscope.gui.actions.wells import add_photo_files

            add_photo_files(workspace, found.photos)

    if found.wells:
        _offer_reload(window, workspace, found, add_tables_and_photos)
        return
    if (found.tables or found.photos) and not workspace.wells:
        found.problems.append("Tops, core and other tables belong to wells. Open the wells first.")
    else:
        add_tables_and_photos()
    if found.problems:
        listed, others = found.problems[:_MOST_PROBLEMS], found.problems[_MOST_PROBLEMS:]
        if others:
            listed.append(f"{count_text(len(others), 'more file')} could not be read.")
        raise LithoscopeError("\n".join(listed))


def _offer_reload(window: QWidget, workspace: Workspace, found: Delivery, then: Callable[[], None]) -> None:
    add = partial(_add_wells, window, workspace, found, then)

    def find_corrected() -> list[Well]:
        from lithoscope.engine.logs.merging.wells import corrected_wells

        return corrected_wells(workspace.wells, found.wells)

    def ask(corrected: list[Well]) -> None:
        if not corrected:
            add(False)
            return
        text = (
            f"The logs of {list_first_few([well.name for well in corrected])} have changed on disk. "
            "Reloading replaces the old curves, keeps tops, core and painted facies, and can be undone."
        )
        answers = {"Reload": lambda: add(True), "Keep the old logs": lambda: add(False)}
        Question(window, "Reload", text, answers).open()

    workspace.jobs.run("Opening", find_corrected, ask)


def _add_wells(
    window: QWidget, workspace: Workspace, found: Delivery, then: Callable[[], None], reload: bool
) -> None:
    again = partial(_add_wells, window, workspace, found, then, reload)

    def start_afresh() -> None:
        workspace.begin(Project(), None)
        again()

    def merge_into_project() -> tuple[Project, Project, list[Well]]:
        from lithoscope.engine.logs.merging.wells import merge_wells
        from lithoscope.engine.storage.curve_store import spill_to_disk

        before = workspace.project
        merged = merge_wells(list(before.wells.values()), found.wells, reload)
        wells = [spill_to_disk(well) for well in steps(merged)]
        after = before.with_wells(wells)
        _ = after.core_scheme  # which looks through every well, and every view is about to ask for it
        return before, after, sort_wells(wells)

    def done(merged: tuple[Project, Project, list[Well]]) -> None:
        before, after, wells = merged
        if not differ_only_in_layout(before, workspace.project):  # an edit made meanwhile must not be lost
            again()
            return
        added = len(after.wells) - len(before.wells)
        if added and before.layout.get("demo"):  # synthetic wells must never train for real ones
            projects.after_saving(window, workspace, start_afresh)
            return
        if wells:
            layout = workspace.project.layout
            workspace.edit("Open wells", after if after.layout is layout else replace(after, layout=layout))
            workspace.select([wells[0].key])
        _tell_opened(workspace, wells, added, found.problems)
        offer_to_merge_twins(window, workspace, before.core_labels)
        then()

    workspace.jobs.run("Opening", merge_into_project, done)


def _tell_opened(workspace: Workspace, wells: Sequence[Well], added: int, problems: list[str]) -> None:
    parts = [] if wells else ["Those wells are open already."]
    if added:
        parts.append(f"Opened {count_text(added, 'well')}.")
    if len(wells) > added:
        parts.append(f"Updated {count_text(len(wells) - added, 'open well')}.")
    if problems:
        parts.append(f"{count_text(len(problems), 'file')} could not be read.")
    if noted := sum(bool(well.notes) for well in wells):
        parts.append(f"{count_text(noted, 'well')} with notes: see Data > Assumptions.")
    notes = [f"{well.name}: {note}" for well in wells for note in well.notes]
    workspace.say(" ".join(parts), problems + notes)


def _import_each(window: QWidget, workspace: Workspace, tables: Sequence[tuple[Path, str]]) -> None:
    if not tables:
        return
    (path, kind), rest = tables[0], tables[1:]

    def read() -> "_Read":
        from lithoscope.gui.dialogs.importing.import_dialog import read_preview

        try:
            if kind in previewed_kinds():
                return read_preview(path, kind, workspace.wells)
            return table_kind(kind).read_without_preview(path)
        except LithoscopeError as error:  # one bad table stops no other
            return error

    def show(found: "_Read") -> None:
        from lithoscope.gui.dialogs.importing.import_dialog import ImportDialog

        if isinstance(found, LithoscopeError):
            _import_each(window, workspace, rest)
            raise found
        if callable(found):
            project, message, doubts = found(workspace.project)
            workspace.edit(f"Import {kind}", project)
            workspace.say(message, doubts)
            _import_each(window, workspace, rest)
            return
        dialog = ImportDialog(window, workspace, path, found)
        dialog.finished.connect(lambda: _import_each(window, workspace, rest))
        dialog.open()

    workspace.jobs.run(f"Reading {path.name}", read, show)
