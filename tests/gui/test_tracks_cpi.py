"""Rock properties in the window: the dialog, the lines on the histogram, and the CPI."""

import time
from dataclasses import replace

import numpy as np
import pytest
from curve_wells import linear, make_well
from driver import LEFT, PLAIN
from property_wells import SAND, SHALE, SHALY, project_of, three_beds, with_plugs
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lithoscope import engine
from lithoscope.engine.wells.core import CoreShift, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.workflows.properties import set_up_properties, with_gamma_line
from lithoscope.gui.dialogs.preparing.properties_dialog import PropertiesDialog
from lithoscope.gui.plotting.tracks.flag_columns import FlagColumn
from lithoscope.gui.plotting.tracks.pdf import write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.plotting.tracks.template import FLAGS
from lithoscope.gui.views.logs.track_editor import TrackEditor

BEDS = [SAND, SHALY, SHALE]


def begin(app, project):
    app.workspace.begin(project, None)
    app.pane("Logs")


def edit(app, project):
    app.workspace.edit("Change", project)
    app.settle()


def with_cell(project, *cell):
    return project.with_parameters(ParameterTable((ParameterCell(*cell),)))


def all_traces(app):
    return [each for column in app.canvas.panels[0].columns for each in getattr(column, "traces", ())]


def traces(app):
    return {each.name: each for each in all_traces(app)}


def drawn(app, name):
    return traces(app)[name].values[BEDS].tolist()


def flags(app):
    return {each.title: each for each in app.canvas.panels[0].columns if isinstance(each, FlagColumn)}


def cored(well):
    beds = Intervals((Interval(1000, 1040, "Sand"), Interval(1040, 1080, "Silt")))
    return replace(well, core=replace(well.core, descriptions=beds))


def test_the_dialog_asks_for_rw_and_makes_the_chain_in_one_step(app):
    begin(app, project_of())
    (dialog := PropertiesDialog(app.window, app.workspace)).open()
    app.settle()
    assert dialog.ok.text() == "Set up without SW" and "want of Rw" in dialog.notes.toPlainText()
    for typed, is_sound in ("salty", False), ("0,05", True):
        dialog.rw.setText(typed)
        dialog.preview()
        app.settle()
        assert dialog.ok.isEnabled() == is_sound == dialog.problem.isHidden()
    app.pick(dialog.saturation, "simandoux")
    assert "SW = simandoux(" in dialog.formulas.toPlainText()
    app.confirm()
    assert list(traces(app)) == ["GR", "Rta", "RHOB", "NPHI", "VSH", "PHIT", "PHIE", "SW", "PERM"]
    assert drawn(app, "SW")[0] == pytest.approx(0.25) and traces(app)["PERM"].unit == "mD (Timur)"
    made = app.workspace.project
    PropertiesDialog(app.window, app.workspace).open()
    app.settle()
    app.confirm()
    assert app.workspace.project is made and app.workspace.history.count() == 1
    app.workspace.history.undo()
    app.settle()
    assert "VSH" not in traces(app) and not app.workspace.project.parameters.cells


def test_the_logs_follow_a_dragged_line_which_is_one_step_to_undo(app):
    begin(app, set_up_properties(project_of(three_beds(), three_beds("B-2")), 0.05).project)
    pane = app.beside_logs("Histograms")
    app.pick(pane.lines_well, True)
    app.pick(pane.lines_zone, "Upper")
    line, viewport = pane.lines.lines["GR_CLEAN"], pane.figure.viewport()
    points = [app.at_data(pane.figure, line.getViewBox(), x, 0) for x in (20, 30, 40, 45)]

    def move(point, buttons):
        time.sleep(0.03)
        places = QPointF(point), QPointF(viewport.mapToGlobal(point))
        event = QMouseEvent(QEvent.Type.MouseMove, *places, Qt.MouseButton.NoButton, buttons, PLAIN)
        QApplication.sendEvent(viewport, event)

    move(points[0], Qt.MouseButton.NoButton)
    QTest.mousePress(viewport, LEFT, PLAIN, points[0])
    for point in points[1:3]:
        move(point, LEFT)
    while drawn(app, "VSH")[1] == 0.5:
        assert pane.lines.dragged
        app.settle()
    move(points[3], LEFT)
    QTest.mouseRelease(viewport, LEFT, PLAIN, points[3])
    app.settle()
    table = app.workspace.project.parameters
    clean = table.value("GR_CLEAN", "A-1", "Upper")
    assert clean == pytest.approx(45, abs=0.6) and pane.lines.lines["GR_CLEAN"].value() == clean
    assert table.value("GR_CLEAN", "A-1", "Lower") == table.value("GR_CLEAN", "B-2", "Upper") == 20
    assert drawn(app, "VSH")[1] == pytest.approx((70 - clean) / (120 - clean))
    app.select("B-2")
    assert pane.lines.lines["GR_CLEAN"].value() == 20
    app.pick(pane.lines_well, False)
    assert "Other lines hold for Upper in A-1" in pane.caption.text()
    app.select("A-1")
    assert app.workspace.history.count() == 1
    app.workspace.history.undo()
    app.settle()
    assert drawn(app, "VSH")[1] == 0.5 and "Other lines" not in pane.caption.text()


def test_plugs_and_delivered_curves_are_drawn_in_the_unit_of_their_track(app):
    well = three_beds(VSH=("%", 5, 50, 95), PHIE=("%", 20, 10, 2))
    begin(app, project_of(with_plugs(well, Porosity=("%", 21, 11), Kh=("D", 0.5, 0.005))))
    assert drawn(app, "VSH") == [0.05, 0.5, 0.95] and drawn(app, "PHIE") == [0.2, 0.1, 0.02]
    porosity, permeability = traces(app)["Porosity"], traces(app)["Kh"]
    assert (porosity.unit, porosity.values[0], permeability.unit, permeability.values[0]) == (
        "v/v",
        0.21,
        "mD",
        500,
    )
    app.pick(app.pane("Logs").template, "Usual logs")
    assert "DT" in traces(app)


def test_curves_facies_and_flags_follow_parameters_paint_core_and_the_summation(app):
    project = set_up_properties(project_of(cored(three_beds())), 0.05).project
    begin(app, with_cell(project, "M", 1, "", "", "Silt"))
    workspace, scheme = app.workspace, project.core_scheme
    assert drawn(app, "SW")[:2] == pytest.approx([0.25, 0.25]) and not flags(app)
    edit(app, workspace.project.with_pay_options(scheme, ["Sand", "Silt"], pay="SW < 0.3"))
    np.testing.assert_array_equal(flags(app)["Pay"].flags[BEDS[:2]], [1, 1])

    well = workspace.well
    edit(app, workspace.project.with_wells([engine.paint_facies(well, None, 1044, 1047, "Sand")]))
    assert drawn(app, "SW")[1] == pytest.approx(0.625**0.5) and flags(app)["Pay"].flags[SHALY] == 0
    assert app.columns()["Facies", "final"].readout(0, SHALY)[0][1].endswith("Sand (paint)")

    shifted = replace(well, core=replace(well.core, shifts=(CoreShift(1000, 1080, 8),)))
    edit(app, workspace.project.with_wells([shifted]))
    assert drawn(app, "SW")[1] == pytest.approx(0.625**0.5)
    assert app.columns()["Facies", "final"].readout(0, SHALY)[0][1].endswith("Sand (core)")
    edit(app, with_gamma_line(workspace.project, "GR_SHALE", 220))
    assert drawn(app, "VSH") == [0, 0.25, 0.5]


def test_a_formula_follows_the_run_in_use(classified, field, scheme):
    app, first = classified, classified.workspace.run
    other = engine.Run(engine.train(field[:8], engine.Recipe("bayes", inputs=("GR",)), scheme=scheme))
    project = set_up_properties(app.workspace.project, 0.05).project.with_runs([other])
    project = project.with_results(other.key, engine.classify_wells(other.model, field))
    edit(app, project.with_formula("SW [v/v] = if(FACIES_FINAL = 2, 1, 0.5)"))
    for run in first, other:
        app.workspace.use_run(run.key)
        app.settle()
        codes = project.facies_log(run.key, field[9].key).codes
        np.testing.assert_allclose(
            traces(app)["SW"].values, np.where(np.isnan(codes), np.nan, np.where(codes == 2, 1, 0.5))
        )
        np.testing.assert_array_equal(app.columns()["Facies", "final"].final.codes, codes)


def test_what_cannot_be_computed_is_said_and_the_rest_is_drawn(app, tmp_path):
    project = set_up_properties(project_of(cored(three_beds())), 0.05).project
    project = project.with_pay_options(project.core_scheme, ["Sand"], pay="SW < 0.3")
    table = project.parameters.without(["RW"]).with_cells([ParameterCell("RW", 0.05, unit="ppm")])
    begin(app, project.with_parameters(table, alone=True))
    assert drawn(app, "VSH") == [0, 0.5, 1] and not traces(app)["SW"].present
    assert "RW is in ppm" in app.pane("Logs").note.text() and np.isnan(flags(app)["Pay"].flags).all()
    write_log_plots(tmp_path / "cpi.pdf", app.workspace.wells, contents_of(app.workspace), 1000)
    text = " ".join(PdfReader(tmp_path / "cpi.pdf").pages[0].extract_text().split())
    assert all(word in text for word in ("PHIE", "Facies", "Pay", "RW is in ppm"))


def test_flags_can_be_added_to_any_template_and_the_cpi_chosen_by_name(app):
    project = project_of(cored(three_beds()))
    begin(app, project.with_pay_options(project.core_scheme, ["Sand"]))
    (editor := TrackEditor(app.window, app.workspace)).open()
    editor.source.choose(FLAGS)
    editor.add.click()
    app.confirm()
    np.testing.assert_array_equal(flags(app)["Net"].flags[BEDS], [1, 0, np.nan])
    assert [flags(app)["Net"].readout(0, row)[0][1] for row in BEDS] == ["yes", "no", "unknown"]
    app.pick(app.pane("Logs").template, "CPI")
    assert not traces(app)["VSH"].present and "Net" in flags(app)


@pytest.mark.parametrize(
    ("template", "curves"), [("Usual logs", ["KH_PRED", "KH_HELD"]), ("CPI", ["KH_PRED", "PERM"])]
)
def test_predicted_plugs_are_drawn_once_with_the_final_fit(app, template, curves):
    def plugged(well):
        values = well.values("PERM")[::4]
        plugs = Plugs(well.depth[::4], {"KH": Measurement("mD", values, np.zeros(len(values), bool))})
        return replace(well, core=replace(well.core, plugs=plugs))

    wells = [plugged(make_well(number)) for number in range(3)]
    model = engine.train(wells, linear("KH", inputs=("GR", "RHOB")))
    begin(app, project_of(model.predict(wells[0]).add_to(wells[0])))
    app.pick(app.pane("Logs").template, template)
    tracks = [
        [each.name for each in getattr(column, "traces", ())] for column in app.canvas.panels[0].columns
    ]
    assert [track for track in tracks if "KH" in track] == [[*curves, "KH"]]
