from dataclasses import fields, replace

import numpy as np
import pyqtgraph as pg
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from lithoscope import engine
from lithoscope.engine.learning.facies.model import ClusterModel
from lithoscope.engine.logs.processing.editing import edit_log
from lithoscope.engine.wells.core import Measurement, Plugs
from lithoscope.engine.wells.predictions import PredictedCurve
from lithoscope.engine.wells.survey import Survey
from lithoscope.gui.plotting.tracks.automatic import automatic_template
from lithoscope.gui.plotting.tracks.core_columns import PhotoColumn
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.depth_scale import DepthScale
from lithoscope.gui.plotting.tracks.pdf import write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.plotting.tracks.template import Trace, built_in
from lithoscope.gui.plotting.tracks.traces import TraceReader


def deviated(well, last_angle=60.0):
    md = np.array([0, well.depth[0], well.depth[-1]])
    return replace(well, survey=Survey.from_angles(md, np.array([60, 60, last_angle]), np.zeros(3), 0.0))


def scale_of(canvas):
    return (canvas.base - canvas.top) / canvas.body.height()


def test_each_track_is_a_view_box_and_they_are_linked(classified, field):
    canvas, wanted = classified.canvas, (field[9].depth[40], field[9].depth[140])
    assert len(canvas.tracks) == len(canvas.panels[0].columns)
    canvas.tracks[3].setYRange(*wanted, padding=0)
    for track in canvas.tracks:
        assert isinstance(track, pg.ViewBox) and track.viewRange()[1] == pytest.approx(wanted)
    assert canvas.top == pytest.approx(wanted[0] * field[9].metres)


def test_the_scale_holds_when_the_well_or_the_height_changes(classified, field):
    classified.canvas.zoom(3)
    before = scale_of(classified.canvas)
    classified.select(field[2].name)
    classified.size(1100, 640)
    assert scale_of(classified.canvas) == pytest.approx(before)


def test_the_final_facies_stays_in_sight_beside_many_tracks(classified):
    template = built_in()["Aliouane 2013"]
    classified.workspace.edit_layout("", template=replace(template, tracks=template.tracks * 6).to_json())
    classified.settle()
    canvas, bar = classified.canvas, classified.canvas.sideways_bar
    assert bar.maximum() > 300
    for value in 0, bar.maximum():
        bar.setValue(value)
        in_front = canvas.tracks[-1]
        assert in_front.column.subtitle == "final" and canvas.body.contains(in_front.geometry())


def test_tracks_and_paper_follow_tvd_and_say_so(classified, field, tmp_path):
    well, logs = deviated(field[9]), classified.pane("Logs")
    classified.workspace.edit_wells("", [well])
    classified.settle()
    track = classified.canvas.panels[0].columns[2]
    classified.pick(logs.reference, "TVD")
    panel = classified.canvas.panels[0]
    assert panel.columns[0].title == "TVD" and panel.columns[2] is track
    assert panel.extent[0] == pytest.approx(well.depth[0] * well.metres / 2)
    classified.drag_depths("select", well.depth[20], well.depth[60])
    assert classified.workspace.highlight[well.key][[0, -1]] == pytest.approx([20, 59], abs=1)
    write_log_plots(tmp_path / "plot.pdf", [well, field[0]], contents_of(classified.workspace), 1000)
    first, second = (" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "plot.pdf").pages)
    assert "1:1000 TVD" in first and "1:1000 MD" in second and "needs a survey" in second
    section = classified.pane("Correlation")
    classified.workspace.edit_layout("", section=[field[0].key, well.key])
    classified.settle()
    assert [panel.well.key for panel in section.canvas.panels] == [well.key]
    assert field[0].name in section.note.text()


def test_a_hole_that_rises_shows_each_vertical_depth_once(field):
    well = deviated(field[0], 120.0)
    scale, middle = DepthScale(well, "TVD"), well.depth[[0, -1]].mean()
    assert scale.hides(np.array([middle - 5, middle + 5])).tolist() == [False, True]
    assert scale.to_md(scale.from_md(well.depth[30])) == pytest.approx(well.depth[30])
    assert "rises again" in scale.note


def test_default_tracks_follow_the_data(application, field):
    def names(wells):
        return [[trace.name for trace in track] for track in automatic_template(wells).tracks]

    assert ["PHI"] in names(field) and ["RHOB", "NPHI"] not in names(field)
    reservoir = names(engine.demo_reservoir())
    assert ["RHOB", "NPHI"] in reservoir and ["PHI"] not in reservoir
    assert len(names([replace(field[0], roles={})])) == 4


def test_a_predicted_curve_gets_a_track_with_its_band(classified, field):
    well = field[9]
    values = np.linspace(60, 90, well.row_count)
    curve = PredictedCurve("DTC", "us/ft", well.depth, values, values - 9, values + 9, values < 0, "test", ())
    classified.workspace.edit_wells("", [curve.add_to(well)])
    classified.settle()
    track = [each for each in classified.canvas.tracks if type(each.column) is CurveTrack][-1]
    trace, box = track.column.traces[0], track.geometry()
    image, y = classified.canvas.viewport().grab().toImage(), round(box.center().y())
    inside, outside = (image.pixelColor(round(float(trace.x_of(value, box))), y) for value in (80, 97))
    assert (
        trace.name == "DTC_PRED" and inside.red() < inside.blue() - 20 and outside.red() > outside.blue() - 20
    )


def test_the_brush_follows_a_renamed_facies_and_never_starts_on_erase(classified, run):
    logs, old = classified.pane("Logs"), run.model.scheme
    first, second, *rest = old.facies
    assert logs.brush.value == first.name
    new = replace(old, facies=(replace(first, name=second.name), replace(second, name=first.name), *rest))
    project = classified.workspace.project
    classified.workspace.edit("", project.with_runs([run.with_scheme(new, {c: c for c in old.codes})]))
    classified.settle()
    assert new.code_of(logs.brush.value) == first.code
    classified.pick(logs.brush, "")
    logs.tool_actions["paint"].trigger()
    assert logs.brush.value


def test_confidence_stays_beside_a_second_run(classified, run):
    project = classified.workspace.project.with_runs([replace(run, key="other")]).with_layout(compare=True)
    classified.workspace.edit("", project)
    classified.workspace.use_run(run.key)
    classified.settle()
    assert classified.canvas.panels[0].columns[-1].traces[0].name == "Confidence"


def test_the_correlation_shows_held_out_facies(classified):
    section = classified.pane("Correlation")
    classified.pick(section.facies, "held out")
    assert section.canvas.panels[0].columns[-1].subtitle == "held out"


def test_dragged_core_takes_its_plugs_and_photographs_along(classified, field, tmp_path):
    well, top = field[0], float(field[0].depth[40])
    plugs = Plugs(np.array([top + 1]), {"CPOR": Measurement("%", np.array([12.0]), np.array([False]))})
    classified.workspace.edit_wells("", [replace(well, core=replace(well.core, plugs=plugs))])
    classified.select(well.name)
    Image.new("RGB", (50, 900), "#00ff00").save(path := tmp_path / f"{top:g}-{top + 9:g}.png")
    with classified.choosing(path):
        classified.command("Core photographs")
    classified.drag_depths("core", top, top + 20)
    [moved] = classified.workspace.well.core.shifts
    assert moved.shift == pytest.approx(20, abs=0.7) and moved.fitted
    canvas = classified.canvas
    assert ("CPOR", "12") in [
        item for each in canvas.panels[0].readout(top + 1 + moved.shift) for item in each
    ]
    track = next(each for each in canvas.tracks if isinstance(each.column, PhotoColumn))
    x, y = round(track.geometry().center().x()), classified.at_depth(top + 25).y()
    assert canvas.viewport().grab().toImage().pixelColor(x, y).red() < 9
    write_log_plots(
        tmp_path / "plot.pdf", classified.workspace.selection, contents_of(classified.workspace), 1000
    )
    assert len(PdfReader(tmp_path / "plot.pdf").pages[0].images) == 1

    dialog = classified.command("Shift core")
    classified.click(dialog.use)
    classified.confirm()
    assert [each.shift for each in classified.workspace.well.core.shifts] == [0]


def test_a_click_picks_a_depth_and_a_picked_depth_is_scrolled_to(classified, field):
    canvas, workspace = classified.canvas, classified.workspace
    classified.click(canvas.viewport(), classified.at_depth(field[9].depth[99]))
    assert workspace.picked == (field[9].key, pytest.approx(field[9].depth[99], abs=1))
    canvas.zoom(8)
    workspace.go_to_depth(field[3].key, field[3].depth[-9])
    classified.settle()
    assert canvas.panels[0].well.key == field[3].key
    assert canvas.top < field[3].depth[-9] * field[3].metres < canvas.base


def test_a_correlation_is_exported_whole_with_its_legend(classified, field, run, tmp_path):
    section, path = classified.pane("Correlation"), tmp_path / "section.svg"
    section.canvas.zoom(9)
    svg = QSvgGenerator()
    svg.setFileName(str(path))
    with QPainter(svg) as painter:
        section.paint_figure(painter, QRectF(0, 0, 900, 500))
    text = path.read_text()
    assert all(f">{well.name}<" in text for well in field[:8]) and field[0].tops[-2].name in text
    assert text.count(run.model.scheme.facies[0].label) == 1 and "<image" not in text


def test_paint_and_brush_stay_with_an_electrofacies_when_names_are_swapped(classified, field, run):
    workspace, well, old = classified.workspace, field[9], replace(run.model.scheme, found_by=run.model.id)
    first, second, *rest = old.facies
    model = ClusterModel(**{each.name: getattr(run.model, each.name) for each in fields(run.model)})
    model = replace(model, scheme=old)
    workspace.edit("", workspace.project.with_runs([replace(run, model=model)]))
    classified.drag_depths("paint", well.depth[20], well.depth[40])
    new = replace(old, facies=(replace(first, name=second.name), replace(second, name=first.name), *rest))
    workspace.edit("", workspace.project.with_scheme_edited(old, new, {code: code for code in old.codes}))
    classified.drag_depths("paint", well.depth[40], well.depth[60])
    assert (workspace.project.final_codes(run.key, well.key)[21:59] == first.code).all()


def test_the_held_out_column_is_stale_until_the_change_is_undone(classified, field):
    top = field[0].tops[3]
    classified.select(field[0].name)
    classified.drag_depths("tops", top.depth, top.depth + 3)
    classified.command("Classify the selected wells")
    assert ("bayes", "held out, stale") in classified.columns()
    classified.workspace.history.setIndex(0)
    classified.settle()
    assert ("bayes", "held out") in classified.columns()


@pytest.mark.parametrize("source", ["GR", "curve:GR"])
def test_a_curve_is_drawn_with_its_edits(field, source):
    well = edit_log(field[0], source, "blank", field[0].depth[10], field[0].depth[20])
    drawn = TraceReader(well).read_trace(Trace(source, 0, 150, "green")).series.values
    assert np.isnan(drawn[10:20]).all() and not np.isnan(drawn[21:30]).any()
