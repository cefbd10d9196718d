import os
import random
import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from lithoscope.engine import Project, SavedElsewhere, load_project, save_project
from lithoscope.gui.actions import projects


def add_note(note):
    return lambda well: replace(well, notes=(*well.notes, note))


def notes_of(project):
    return {note for well in project.wells.values() for note in well.notes if note.startswith("edit")}


@pytest.fixture
def saved(field, tmp_path):
    save_project(Project().with_wells(field[:3]), tmp_path / "p.lithoscope")
    return tmp_path / "p.lithoscope"


def test_a_script_cannot_wipe_out_anothers_save(saved):
    first, second = load_project(saved), load_project(saved)
    os.utime(saved, (0, 0))  # as a backup or a synchronised folder may
    for formula in "A = GR", "B = GR":
        save_project(first.with_formula(formula), saved)
    with pytest.raises(SavedElsewhere, match="another name"):
        save_project(second.with_formula("C = GR"), saved)
    assert [each.name for each in load_project(saved).formulas] == ["B"]
    save_project(second, saved, overwrite=True)
    save_project(Project(), saved)  # a script that builds its project afresh may be run again
    assert not load_project(saved).wells


@pytest.mark.parametrize("answer", ["Save under another name…", "Overwrite"])
def test_the_second_of_two_windows_is_asked(new_window, saved, answer):
    first, second = new_window(), new_window()
    for app in first, second:
        app.drop(saved)
    for app, note in (first, "edit 1"), (second, "edit 2"):
        app.workspace.edit_wells("", [add_note(note)(app.workspace.well)])
        app.command("Save project")
    assert notes_of(load_project(saved)) == {"edit 1"} and second.workspace.unsaved
    with second.choosing(saved.with_name("copy")):
        second.click(second.dialog.answers[answer])
    assert notes_of(load_project(second.workspace.path)) == {"edit 2"} and not second.workspace.unsaved
    assert notes_of(load_project(saved)) == ({"edit 2"} if answer == "Overwrite" else {"edit 1"})


def test_an_edit_made_while_a_change_is_worked_out_is_kept(app, saved):
    app.drop(saved)
    workspace, started, go_on = app.workspace, threading.Event(), threading.Event()

    def slowly(well):
        started.set()
        go_on.wait()
        return add_note("edit slow")(well)

    workspace.change_wells("Slow", [workspace.well.key], slowly)
    workspace.change_wells("Queued", [workspace.well.key], add_note("edit queued"))
    while not started.is_set():
        QApplication.processEvents()
    workspace.edit_wells("Meanwhile", [add_note("edit meanwhile")(workspace.well)])
    go_on.set()
    app.settle()
    assert workspace.well.notes[-3:] == ("edit meanwhile", "edit slow", "edit queued")


def test_an_edit_made_while_saving_to_close_is_saved_too(app, saved):
    app.drop(saved)
    workspace = app.workspace
    workspace.edit_wells("", [add_note("edit 1")(workspace.well)])
    late = iter([add_note("edit 2")(workspace.well)])
    workspace.stored.connect(lambda: [workspace.edit_wells("", [well]) for well in late])
    with app.answering("Save"):
        app.command("New project")
    assert notes_of(load_project(saved)) == {"edit 1", "edit 2"} and workspace.is_empty


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_edits_jobs_undo_save_and_reopen_loses_anything(app, saved, seed):
    """Each edit adds its own note, and the notes that are there must be those made and not undone."""
    app.drop(saved)
    workspace, history, chance = app.workspace, app.workspace.history, random.Random(seed)
    expected = set()
    for number in range(70):
        note, key = f"edit {number}", chance.choice(list(workspace.project.wells))
        step = chance.choices(
            ["edit", "job", "layout", "undo", "redo", "save", "reopen", "wait"], [5, 6, 2, 3, 2, 2, 1, 4]
        )[0]
        if step == "edit":
            workspace.edit_wells(note, [add_note(note)(workspace.project.wells[key])])
            expected.add(note)
        elif step == "job":
            workspace.change_wells(note, [key], add_note(note))
            expected.add(note)
        elif step == "layout":
            workspace.edit_layout("layout", mark=number)
        elif step == "undo":
            expected.discard(history.undoText())
            history.undo()
        elif step == "redo":
            expected |= {history.redoText()} - {"", "layout"}
            history.redo()
        elif step == "save":
            projects.save(app.window, workspace)
        elif step == "reopen":
            with app.answering("Save"):
                app.drop(saved)
            assert notes_of(workspace.project) == expected
        else:
            QApplication.processEvents()
    app.command("Save project")
    assert notes_of(workspace.project) == notes_of(load_project(saved)) == expected
