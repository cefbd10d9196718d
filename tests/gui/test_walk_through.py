import time
from pathlib import Path

import lasio
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from lithoscope.engine.wells.zones import with_tops
from lithoscope.gui.shell.commands import COMMANDS, PANES
from lithoscope.gui.shell.loading import resolve_target


def walk_through(app, folders, tables, name, out):
    app.drop(*folders)
    for kind in "Tops", "Zones", "Core":
        app.import_table(kind, tables / f"{kind.lower()}.csv")
    app.command("Train")
    app.confirm()
    results = app.window.pages.holders["Scores"].pane
    assert results.isVisible() and "whole wells held out" in results.validation.text()
    app.select(name)
    app.command("Classify the selected wells")
    predicted = app.columns()["boosted", "predicted"].log.codes
    assert not np.isnan(predicted).any()
    app.command("Facies logs")
    with app.choosing(out):
        app.confirm()
    (exported,) = out.iterdir()
    np.testing.assert_array_equal(lasio.read(exported)["FACIES"], predicted)
    app.drop(exported)
    assert ("boosted", "predicted") in app.columns()  # and so not stale
    with app.answering("Discard"):
        correct = results.runs.table.to_numpy(object)[0][1]
        app.command("New project")
    app.drop(exported)
    np.testing.assert_array_equal(app.columns()["FACIES", "from file"].log.codes, predicted)
    return correct


def test_on_the_panoma_wells(app, data, tmp_path):
    panoma = data / "panoma"
    assert walk_through(app, [panoma / "las", panoma / "uncored"], panoma, "STUART", tmp_path / "out") > 0.57


def test_on_synthetic_wells(app, field, field_files, tmp_path):
    assert walk_through(app, [field_files / "las"], field_files, field[9].name, tmp_path / "out") > 0.4


def test_the_empty_window_offers_the_demo(app):
    assert app.window.welcome.isVisible() and not app.window.menus.actions["Train"].isEnabled()
    app.click(app.window.welcome.demo)
    assert len(app.workspace.wells) == 14 and "synthetic" in app.status and app.canvas.isVisible()


def test_tables_dropped_with_the_wells_are_previewed_in_turn(app, field_files):
    app.drop(field_files / "core.csv", field_files / "las", field_files / "tops.csv")
    for kind in "tops", "core":
        assert kind in app.dialog.windowTitle()
        app.confirm()
    assert sum(bool(well.core.descriptions) for well in app.workspace.wells) == 8 and all(
        w.tops for w in app.workspace.wells
    )


def test_the_import_preview_shows_strangers_and_takes_corrections(classified, field, tmp_path):
    (tmp_path / "picks.csv").write_text(
        f"Well,Zone,Top,Repick\n{field[9].name},Chase,2900,2905\nNobody,Chase,1,2\n"
    )
    with classified.choosing(tmp_path / "picks.csv"):
        dialog = classified.command("Tops")
    dialog.only_unmatched.click()
    assert [row[0] for row in dialog.table.table.to_numpy(object)] == ["Nobody"]
    classified.pick(dialog.fields["top"], 3)
    classified.confirm()
    assert ("Chase", 2905) in classified.workspace.well.tops


def test_a_bad_file_is_reported_and_the_rest_open(app, field_files, tmp_path):
    (tmp_path / "bad.las").write_text("<b>not a log</b>")
    app.drop(tmp_path / "bad.las", field_files / "las")
    assert len(app.workspace.wells) == 10 and "1 file could not be read" in app.status
    app.drop(tmp_path / "bad.las")
    assert "bad.las" in app.dialog.text() and app.dialog.textFormat() == Qt.TextFormat.PlainText
    app.dialog.accept()


def test_the_browser_searches_selects_and_marks(classified, field):
    browser = classified.pane("Wells")
    marks = {
        well.name: [browser.list.index(row, c).data() for c in (1, 2)]
        for row, well in enumerate(browser.list.wells)
    }
    assert marks == {w.name: ["✓" * bool(has) for has in (w.core.descriptions, w.tops)] for w in field}
    classified.select(field[2].name, field[5].name)
    assert [well.key for well in classified.workspace.selection] == [field[2].key, field[5].key]
    assert classified.canvas.panels[0].well.key == field[2].key
    QTest.keyClicks(browser.search, field[7].name.lower())
    classified.settle()
    assert [well.key for well in browser.list.wells] == [field[7].key]


def test_one_bad_well_does_not_stop_classify_all(classified, field):
    classified.workspace.edit_wells("", [with_tops(field[3], [])])
    classified.command("Classify all wells")
    review = classified.window.pages.holders["Review"].pane
    assert "Classified 9 wells" in classified.status and list(review.table.table.to_numpy(object)[0][:2]) == [
        field[3].name,
        "failed",
    ]
    classified.click_cell(review.table, 0, 0)
    assert "has no tops" in classified.pane("Wells").about.toPlainText()


def start_a_long_run(app):
    dialog = app.command("Train")
    dialog.methods.tick(["ann"])
    dialog.methods.forms["ann"].editors["iterations"].setValue(10_000)
    QTest.mouseClick(dialog.ok, Qt.MouseButton.LeftButton)
    while not (app.workspace.jobs.current and "ann" in app.workspace.jobs.current.text):
        QApplication.processEvents()
        time.sleep(0.01)
    return app.workspace.jobs.current


def test_cancel_stops_training_and_keeps_nothing(classified):
    job = start_a_long_run(classified)
    classified.click(classified.window.status.cancel)
    assert job.fraction < 0.5 and len(classified.workspace.project.runs) == 1
    assert classified.status == "Cancelled." and not classified.window.status.progress.isVisible()


def test_closing_mid_run_is_safe(classified):
    job = start_a_long_run(classified)
    classified.close()
    assert job.cancelled.is_set() and len(classified.workspace.project.runs) == 1


def test_an_unexpected_error_is_shown_and_logged_and_loses_nothing(classified, caplog):
    project = classified.workspace.project
    classified.workspace.jobs.run("Failing", lambda: 1 / 0)
    classified.settle()
    assert isinstance(classified.dialog, QMessageBox) and "ZeroDivisionError" in caplog.text
    classified.dialog.accept()
    assert classified.workspace.project is project
    classified.command("Classify the selected wells")
    assert "Classified 1 well" in classified.status


def test_every_command_and_pane_exists():
    targets = [
        *(c.target for c in COMMANDS if c.target),
        *(target for target, _ in PANES.values()),
    ]
    assert all(callable(resolve_target(target)) for target in targets)


def test_the_users_wells_never_join_the_demos(app):
    app.click(app.window.welcome.demo)
    app.drop(Path(__file__).parents[1] / "engine" / "las_cases" / "15_descending.las")
    assert [well.name for well in app.workspace.wells] == [
        "TEASEL 1"
    ] and app.workspace.project.scheme is None
