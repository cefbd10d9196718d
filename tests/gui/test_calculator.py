from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtTest import QTest

from lithoscope.engine import Project, Selection, Well, load_project, save_project
from lithoscope.engine.wells.core import Core, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.wells.survey import Survey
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


def test_the_list_of_curves_offers_what_else_a_formula_reads(app):
    curves = {"GR": np.full(4, 50.0), "RW": np.full(4, 0.1), "CPOR": np.full(4, 9.0)}
    well = Well.from_dataframe(pd.DataFrame(curves, pd.Index(100.0 + np.arange(4), name="DEPTH")), "A", "m")
    measured = dict.fromkeys(["He porosity", "CPOR"], Measurement("%", np.array([10.0]), np.zeros(1, bool)))
    core = Core(Intervals((Interval(100, 102, "Sand"),)), plugs=Plugs(np.array([101.0]), measured))
    well = replace(well, core=core, elevation=20, survey=Survey(np.array([0, 200.0]), np.array([0, 200.0])))
    cells = ParameterCell("Rmf 75F", 0.04, unit="ohm.m"), ParameterCell("RW", 1)
    app.workspace.begin(Project().with_wells([well]).with_parameters(ParameterTable(cells)), None)
    dialog = app.command("Calculator")
    plugs = "[He porosity]", "[plugs:CPOR]"
    for text in "[Rmf 75F]", "RW", "[curve:RW]", "TVD", "TVDSS", *plugs, "FACIES_FINAL", "WELL":
        dialog.expression.clear()
        app.pick(dialog.curves, text)
        assert dialog.expression.toPlainText() == text
        dialog.expression.insertPlainText({"WELL": ' = "A"', "FACIES_FINAL": ' = "Sand"'}.get(text, ""))
        dialog.preview()
        app.settle()
        assert "in 1 of 1 well" in dialog.summary.text(), dialog.problem.text()
    dialog.reject()
