import csv
import json
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget, QMainWindow, QPushButton

from lithoscope.engine import Project
from lithoscope.gui.shell.commands import PANES
from lithoscope.gui.views.data.assumptions import REMEDIES
from lithoscope.gui.views.data.inventory import Column
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.theme import DARK, ink


def test_any_view_goes_beside_the_logs_and_back(classified):
    pages = classified.window.pages
    crossplot = classified.beside_logs("Crossplot")
    assert crossplot.isVisible() and pages.holders["Logs"].isVisible()
    arrangement = pages.arrangement()
    pages.put_back("Crossplot")
    assert pages.pages["Crossplots"].names[0] == "Crossplot" and not pages.beside.isVisible()
    pages.restore({"pages": arrangement})
    assert crossplot.isVisible() and pages.holders["Logs"].isVisible()


def test_the_docks_of_format_1_give_way_to_the_first_arrangement(classified):
    old = QMainWindow()
    for name in "Wells", "Results", "Map":
        old.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock := QDockWidget(objectName=name))
        dock.setVisible(name != "Results")
    state = bytes(old.saveState().toBase64().data()).decode()
    first = classified.window.pages.arrangement()
    classified.beside_logs("Crossplot")
    classified.workspace.begin(classified.workspace.project.with_layout(panes=state), None)
    classified.settle()
    assert classified.window.pages.arrangement() == first


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("page, beside", [("Logs", ["Results"]), ("Results", [])])
def test_an_older_project_finds_scores_under_its_old_name(app, tmp_path, version, page, beside):
    saved = Path(__file__).parents[1] / "engine" / "formats" / f"synthetic-{version}.lithoscope"
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "old.lithoscope", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "record.json":
                record = json.loads(content)
                record["layout"]["pages"] = {"page": page, "beside": beside, "front": ["Results"]}
                content = json.dumps(record)
            new.writestr(name, content)
    app.drop(tmp_path / "old.lithoscope")
    pages = app.window.pages
    assert pages.page == page and "Scores" in pages.arrangement()["front"]
    assert pages.holders["Scores"].isVisible() == bool(beside)


def test_no_view_or_name_outgrows_a_small_screen(classified, field):
    classified.workspace.edit_wells("", [replace(field[0], name="16/2-16 Johan Sverdrup Appr")])
    for name in PANES:
        classified.pane(name)
    window, table = classified.window, classified.pane("Wells").table
    assert window.width() == 1366 and window.height() == 705
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("16/2-16 Johan Sverdrup Appr")


def test_the_next_step_follows_the_work(app, field):
    app.workspace.begin(Project().with_wells(field[8:]), None)
    browser, overview = app.pane("Wells"), app.pane("Overview")
    assert browser.next.text() == "Next: Import core…" and overview.marks["Core"].text() == "Next"
    app.workspace.edit_wells("", field[:3])
    app.settle()
    app.click(browser.next)
    assert app.dialog.windowTitle() == "Train" and overview.states["Core"].text() == "3 of 5 wells cored."
    app.dialog.reject()
    commands = {*overview.buttons, *(command for _, _, command in REMEDIES)}
    assert commands <= app.window.menus.actions.keys()


def test_the_inventory_shows_coverage_and_takes_roles(app, field):
    well = field[0]
    half = np.where(np.arange(well.row_count) % 2, np.nan, 80.0)
    well = well.with_samples(replace(well.samples, columns={**well.samples.columns, "ODD": half}))
    app.workspace.begin(Project().with_wells([well]), None)
    inventory = app.pane("Inventory")
    column = inventory.cells.columns.index(Column("ODD", False))
    assert inventory.cells.index(0, column).data() == "50%"
    app.click_cell(inventory.table, 0, column)
    app.pick(inventory.choice, "GR")
    app.click(inventory.assign)
    assert app.workspace.well.roles["GR"].curve == "ODD"
    assert inventory.cells.index(0, inventory.cells.columns.index(Column("GR", True))).data() == "50% ODD"
    app.workspace.history.undo()
    assert app.workspace.well.roles == well.roles


def test_header_and_values_are_those_of_the_file(app, field_files, tmp_path):
    path = min((field_files / "las").iterdir())
    app.drop(path)
    well, values = app.workspace.well, app.pane("Values")
    QTest.keyClicks(values.wanted_depth, f"{well.depth[30]}\r")
    assert values.table.currentIndex().row() == 30
    with app.choosing(tmp_path / "values.csv"):
        app.click(next(each for each in values.findChildren(QPushButton) if each.text() == "Save…"))
    last = [
        float(row[-1] or "nan")
        for row in list(csv.reader((tmp_path / "values.csv").read_text("utf-8-sig").splitlines()))[1:]
    ]
    np.testing.assert_array_equal(last, well.values(list(well.headings)[-1]))
    assert path.read_text().splitlines()[1] in app.pane("Header").text.toPlainText()


def test_like_assumptions_are_one_row_with_a_remedy(app, field):
    notes = [f"Impossible values of GR count as missing: {count}." for count in (3, "1,200")]
    wells = [replace(well, notes=(note,)) for well, note in zip(field[1:3], notes, strict=True)]
    app.workspace.begin(Project().with_wells([replace(field[0], notes=()), *wells]), None)
    assumptions = app.pane("Assumptions")
    assert len(assumptions.assumptions) == 1
    app.click_cell(assumptions.table, 0, 2)
    assert [well.key for well in app.workspace.selection] == [well.key for well in wells]
    assert app.window.pages.holders["Values"].isVisible()


def open_figure_dialog(app, view):
    app.pane(view)
    dialog = app.command("This view as a figure")
    while dialog.preview.pixmap().isNull():
        app.settle()
    return dialog


@pytest.mark.parametrize("view", ["Logs", "Crossplot"])
def test_a_figure_has_the_chosen_size_and_its_legend(classified, scheme, tmp_path, view):
    for suffix in ".png", ".svg", ".pdf":
        dialog = open_figure_dialog(classified, view)
        dialog.wide.setValue(25.4)
        dialog.high.setValue(12.7)
        dialog.format.choose(suffix)
        with classified.choosing(tmp_path / "figure"):
            classified.confirm()
    assert QImage(str(tmp_path / "figure.png")).size().toTuple() == (1920, 960)
    assert scheme[6].name in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    (page,) = PdfReader(tmp_path / "figure.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == (720, 360)
    assert scheme[6].name in " ".join(page.extract_text().split())


def test_a_table_is_copied_on_white_from_the_dark_theme(classified):
    classified.command("Dark")
    classified.click(open_figure_dialog(classified, "Statistics").copy)
    image = QGuiApplication.clipboard().image()
    assert image.pixelColor(1, 1).name() == "#ffffff" and not image.allGray() and ink() is DARK
    QGuiApplication.clipboard().clear()


def test_each_file_dialog_returns_to_its_own_folder(app, tmp_path, monkeypatch):
    with app.choosing(tmp_path / "tops" / "a.csv", tmp_path / "out"):
        file_dialogs.file(app.window, "Import tops", "")
        file_dialogs.folder(app.window, "Export")
    monkeypatch.setattr(
        file_dialogs.QFileDialog, "getOpenFileName", lambda _, title, start, kinds: (start, "")
    )
    assert file_dialogs.file(app.window, "Import tops", "") == tmp_path / "tops"
