import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from lithoscope.engine.formats.parameters import load_parameters
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.gui.dialogs.preparing.parameters_dialog import ParametersDialog

EXAMPLE = "Well\tZone\tFacies\tRW\tCEMENT\r\n\t\t\t0,04\t2\r\n\tc1_lm\t\t0,09\t\r\n\t\t5\t\t2,2\r\n"


def open_dialog(app):
    dialog = ParametersDialog(app.window, app.workspace)
    dialog.open()
    app.settle()
    return dialog


@pytest.fixture
def dialog(classified):
    """On a project with no parameters, and with the example pasted."""
    workspace = classified.workspace
    workspace.edit("", workspace.project.with_parameters(ParameterTable(), alone=True))
    dialog = open_dialog(classified)
    paste(classified, dialog, EXAMPLE)
    return dialog


def paste(app, dialog, text, at=None):
    if at:
        app.click_cell(dialog.table, *at)
    QGuiApplication.clipboard().setText(text)
    app.click(dialog.paste)


def type_in(app, dialog, row, column, text):
    index = dialog.grid.index(row, column)
    dialog.table.setCurrentIndex(index)
    dialog.table.edit(index)
    QTest.keyClicks(dialog.table.indexWidget(index), text)


def shown(dialog):
    grid = dialog.grid
    return [[grid.index(at, column).data() for column in range(len(row))] for at, row in enumerate(grid.rows)]


def test_a_pasted_table_shows_what_it_inherits_and_each_apply_is_one_step(classified, dialog):
    app, history = classified, classified.workspace.history
    assert shown(dialog) == [
        ["All", "All", "All", "0.04", "2"],
        ["All", "C1 LM", "All", "0.09", "2"],
        ["All", "All", "Wackestone", "0.04", "2.2"],
    ]
    assert "Inherited from row 1" in dialog.grid.index(1, 4).data(Qt.ItemDataRole.ToolTipRole)
    steps = history.count()
    app.click(dialog.apply_now)
    assert dialog.isVisible() and app.workspace.project.parameters.value("CEMENT", facies="Wackestone") == 2.2
    type_in(app, dialog, 0, 3, "0,05")
    app.confirm()
    assert history.count() == steps + 2 and app.workspace.well.settings.parameters.value("RW") == 0.05
    history.undo()
    assert app.workspace.project.parameters.value("RW") == 0.04


def test_marine_zones_have_their_real_names_and_ok_alone_changes_nothing(classified):
    before, dialog = classified.workspace.project, open_dialog(classified)
    assert dialog.grid.names == ["MARINE"] and ("", "C1 LM", "", "1") in dialog.grid.rows
    assert not dialog.grid.unmatched_keys()
    classified.confirm()
    assert classified.workspace.project is before


def test_a_mistake_is_pointed_at_and_loses_nothing(classified, dialog, field):
    app = classified
    paste(app, dialog, f"{field[0].name.lower()}\tNowhere\t\t0.O5\n\tC1 LM\t\t0,1\n", (3, 0))
    assert dialog.grid.rows[3] == (field[0].name, "Nowhere", "", "0.O5", "")
    assert "Nowhere" in dialog.unmatched.text()
    app.click(dialog.ok)
    assert 'row 4 has "0.O5" for RW' in dialog.problem.text() and dialog.table.currentIndex().row() == 3
    type_in(app, dialog, 3, 3, "0.05")
    app.click(dialog.ok)
    assert "rows 2 and 5" in dialog.problem.text()
    app.click(dialog.delete_rows)
    dialog.reject()
    app.dialog.reject()
    app.confirm()
    assert app.workspace.project.parameters.value("RW", field[0].name, "Nowhere") == 0.05


def test_cells_are_pasted_at_the_cursor_and_never_misread(classified, dialog):
    app = classified
    paste(app, dialog, "0,5\t2,125\n\t8 %\n", (0, 3))
    assert [row[3:] for row in dialog.grid.rows[:2]] == [("0.5", "2.125"), ("", "8 %")]
    dialog.grid.undo()
    before = dialog.grid.rows
    for text, cause in ("1\t2\t3\n", "1 more column"), ("0,5\t2.650\n", "decimals or thousands"):
        paste(app, dialog, text, (1, 3))
        assert cause in dialog.problem.text() and dialog.grid.rows == before
        app.click_cell(dialog.table, 0, 0)
    app.confirm()
    assert app.workspace.project.parameters.value("RW") == 0.04


@pytest.mark.parametrize(("answer", "in_zone"), [("Keep them", 0.09), ("Remove them", 0.2)])
def test_a_second_table_is_added_or_replaces_its_own_parameters(classified, dialog, answer, in_zone):
    paste(classified, dialog, "Zone\tRW\n\t0.2\n")
    classified.click(classified.dialog.answers[answer])
    classified.confirm()
    parameters = classified.workspace.project.parameters
    assert [parameters.value("RW", zone=zone) for zone in ("", "C1 LM")] == [0.2, in_zone]
    assert parameters.value("CEMENT") == 2


def test_parameters_are_added_renamed_and_deleted(classified, dialog):
    app = classified
    app.click(dialog.add_parameter)
    for name, cause in ("GR", "another name"), ("rw", "already"), ("OWC (ft)", ""):
        naming = app.dialog
        naming.name.setText(name)
        app.click(naming.ok)
        assert not cause or cause in naming.problem.text()
    type_in(app, dialog, 0, 5, "2900")
    app.click_cell(dialog.table, 0, 4)
    app.click(dialog.rename)
    app.dialog.name.setText("M")
    app.confirm()
    app.click(dialog.apply_now)
    app.workspace.edit("", app.workspace.project.with_formula("X = RW"))
    app.click_cell(dialog.table, 0, 3)
    app.click(dialog.delete_parameter)
    app.click(dialog.ok)
    assert "X is computed from RW" in dialog.problem.text()
    dialog.grid.undo()
    app.confirm()
    columns = app.workspace.project.parameters.columns.values()
    assert [(each.name, each.unit) for each in columns] == [("RW", ""), ("M", ""), ("OWC", "ft")]


def test_the_table_is_copied_saved_and_loaded(classified, dialog, tmp_path):
    app, rows = classified, dialog.grid.rows
    app.click(dialog.copy)
    copied = QGuiApplication.clipboard().text()
    with app.choosing(tmp_path / "p.xlsx", tmp_path / "p.xlsx"):
        app.click(dialog.save)
        for take_back in lambda: app.click(dialog.load), lambda: paste(app, dialog, copied):
            dialog.table.selectAll()
            app.click(dialog.delete_rows)
            take_back()
            assert dialog.grid.rows == rows
    app.confirm()
    assert load_parameters(tmp_path / "p.xlsx") == app.workspace.project.parameters


def test_a_dropped_table_is_previewed_and_imported(classified, tmp_path):
    (tmp_path / "p.csv").write_text("Well,Zone,Facies,RW,Comment\n,,,0.04,DST\n,C1 LM,,0.09,\n")
    classified.drop(tmp_path / "p.csv")
    assert "Comment holds words" in classified.dialog.notes.toPlainText()
    classified.confirm()
    parameters = classified.workspace.project.parameters
    assert [parameters.value(name, zone="C1 LM") for name in ("RW", "MARINE")] == [0.09, 1]


def test_a_long_table_can_be_edited(classified):
    cells = (ParameterCell(name, n, f"W {n // 10}", f"Z{n % 10}") for n in range(5000) for name in "ABC")
    workspace = classified.workspace
    workspace.edit("", workspace.project.with_parameters(ParameterTable(tuple(cells)), alone=True))
    dialog = open_dialog(classified)
    for row in range(10):
        dialog.grid.setData(dialog.grid.index(row, 3), "")
    classified.confirm()
    assert len(workspace.project.parameters.cells) == 14_990
