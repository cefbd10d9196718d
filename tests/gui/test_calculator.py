from PySide6.QtTest import QTest

from lithoscope.engine import Selection, load_project, save_project
from lithoscope.gui.widgets.selection_editor import SelectionDialog


def test_a_formula_is_previewed_saved_and_undone(classified, tmp_path):
    app = classified
    dialog = app.command("Calculator")
    dialog.expression.setPlainText("GRR / 100")
    dialog.preview()
    app.settle()
    assert "no input or curve called GRR" in dialog.problem.text()
    app.pick(dialog.ready_made, "Shale volume, linear")
    assert not dialog.problem.isVisible() and "in 10 of 10 wells" in dialog.summary.text()
    (curve,) = dialog.figure.getItem(0, 0).listDataItems()
    assert 0 <= curve.xData.min() < curve.xData.max() <= 1
    app.confirm()
    save_project(app.workspace.project, tmp_path / "p")
    assert [formula.name for formula in load_project(tmp_path / "p").formulas] == ["VSH"]
    app.workspace.history.undo()
    assert not app.workspace.well.formulas


def test_a_selection_is_counted_and_kept_in_the_project(classified, field):
    app = classified
    dialog = SelectionDialog(app.window, app.workspace)
    dialog.open()
    QTest.keyClicks(dialog.editor.where, "GR < 50")
    app.pick(dialog.editor.zone, "C1 LM")
    expected = Selection(zones="C1 LM", where="GR < 50")
    assert dialog.editor.count.text().startswith(f"{expected.count(field)[0]} of ")
    app.confirm()
    assert (app.workspace.project.selection.zones, app.workspace.project.selection.where) == (
        ("C1 LM",),
        "GR < 50",
    )
