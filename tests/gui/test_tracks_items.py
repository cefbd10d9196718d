"""The log view as a live pyqtgraph view, and paper as a print of its items."""

import re
import weakref
from dataclasses import replace
from unittest import mock

import numpy as np
import pyqtgraph as pg
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lithoscope.engine import Project
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.curve import Samples
from lithoscope.gui.plotting.figure_files import figure_bytes
from lithoscope.gui.plotting.tracks.curve_track import TraceCurve
from lithoscope.gui.plotting.tracks.pdf import write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.plotting.tracks.template import Template, Trace, built_in
from lithoscope.gui.plotting.tracks.thinning import Series

RED = "#ff0000"


def curves_in(canvas):
    items = canvas.scene().items(Qt.SortOrder.AscendingOrder)
    return [item for item in items if isinstance(item, pg.PlotCurveItem)]


def show_gamma(app, well, gamma, wrap=False):
    """One red track from 0 to 100, of a sample to each unit of depth from 1000 down."""
    well = replace(well, tops=()).with_samples(Samples(1000.0 + np.arange(len(gamma)), {"GR": gamma}))
    template = Template("Red", ((Trace("curve:GR", 0, 100, RED, wrap=wrap),),))
    app.workspace.begin(Project().with_wells([well]).with_layout(template=template.to_json()), None)
    app.settle()
    [curve] = curves_in(app.canvas)
    return curve


def is_red_near(canvas, curve, across, depth):
    point = canvas.mapFromScene(curve.getViewBox().mapViewToScene(QPointF(across, depth)))
    image = canvas.viewport().grab().toImage()
    near = [image.pixelColor(point.x() + x, point.y() + y) for x in range(-2, 3) for y in range(-2, 3)]
    return any(colour.red() > colour.green() + 80 for colour in near)


def test_the_view_on_screen_has_a_curve_for_each_trace(classified, field):
    canvas, well = classified.canvas, field[9]
    assert isinstance(canvas, pg.GraphicsView) and canvas.isVisible()
    curves = curves_in(canvas)
    assert [curve.name() for curve in curves] == ["GR", "PHI", "N-D", "PE", "Rta", "Confidence"]
    for curve in curves:
        assert curve.getViewBox() in canvas.tracks and curve.opts["connect"] == "finite"
        assert curve.getData()[1] == pytest.approx(well.depth)
    assert curves[0].getData()[0] == pytest.approx(input_values(well, "GR") / 150)
    assert curves[4].getData()[0] == pytest.approx(np.log10(input_values(well, "Rta") / 0.2) / 4)


def test_a_range_set_on_one_view_box_reaches_every_curve(classified, field):
    depth = field[9].depth
    classified.canvas.tracks[2].setYRange(depth[40] + 0.1, depth[140] - 0.1, padding=0)
    classified.settle()
    for curve in curves_in(classified.canvas):
        assert curve.getData()[1] == pytest.approx(depth[40:141])


def test_each_well_of_a_correlation_has_its_own_depths_in_its_view_boxes(classified):
    canvas = classified.pane("Correlation").canvas
    canvas.zoom(2)
    canvas.sideways_bar.setValue(canvas.sideways_bar.maximum())
    classified.settle()
    wells = [curve.getViewBox().place.panel.well for curve in curves_in(canvas)]
    assert wells == [panel.well for panel in canvas.panels[-len(wells) :]] and 1 < len(wells) < 8
    for track in canvas.tracks:
        ends = [track.place.panel.to_axis(end) for end in track.viewRange()[1]]
        assert ends == pytest.approx([canvas.top, canvas.base])


def test_a_thinned_curve_shows_its_spike_its_gap_and_a_sample_alone_in_it(app, field):
    gamma = np.full(200_000, 20.0)
    gamma[150_001], gamma[40_000:90_000], gamma[60_001] = 90.0, np.nan, 50.0
    curve = show_gamma(app, field[9], gamma)
    assert len(curve.getData()[0]) <= 2 * app.canvas.height()
    assert is_red_near(app.canvas, curve, 0.9, 151_001) and is_red_near(app.canvas, curve, 0.5, 61_001)
    assert is_red_near(app.canvas, curve, 0.2, 20_000) and not is_red_near(app.canvas, curve, 0.2, 75_000)


@pytest.mark.parametrize("wrap", [True, False])
def test_a_curve_off_its_scale_wraps_if_asked_and_a_lone_sample_is_a_dot(app, field, wrap):
    gamma = np.full(100, 130.0)
    gamma[60:], gamma[80] = np.nan, 70.0
    curve = show_gamma(app, field[9], gamma, wrap)
    assert is_red_near(app.canvas, curve, 0.3, 1030) == wrap
    assert is_red_near(app.canvas, curve, 0.7, 1080)


def test_curves_are_thinned_once_for_a_frame_and_never_for_the_cursor(classified):
    canvas = classified.canvas
    with (
        mock.patch.object(Series, "between", autospec=True, side_effect=Series.between) as thin,
        mock.patch.object(TraceCurve, "clip", autospec=True, side_effect=TraceCurve.clip) as paint,
    ):
        canvas.zoom(2)
        canvas.zoom(2)
        classified.settle()
        assert thin.call_count == paint.call_count == len(curves_in(canvas))
        thin.reset_mock()
        canvas.point_at(canvas.body.center())
        classified.settle()
        assert paint.call_count > len(curves_in(canvas)) and not thin.called


def test_the_cursor_leaves_no_trail(classified):
    canvas, screen = classified.canvas, QApplication.primaryScreen()
    classified.workspace.edit_layout("", template=built_in()["Triple combo"].to_json())
    classified.settle()
    pictures = []
    for heights in [], [canvas.body.top() + 2, 200, 330]:
        for y in heights:
            canvas.point_at(QPointF(300, y))
            classified.settle()
        canvas.point_at(None)
        classified.settle()
        pictures.append(screen.grabWindow(classified.window.winId()).toImage())
    assert not pictures[0].isNull() and pictures[0] == pictures[1]


def test_keys_scroll_the_tracks(classified):
    canvas = classified.canvas
    canvas.zoom(4)
    (first, last), span = canvas.extent, canvas.base - canvas.top
    for key, top in (
        (Qt.Key.Key_Home, first),
        (Qt.Key.Key_PageDown, first + span),
        (Qt.Key.Key_Up, first + span * 11 / 12),
        (Qt.Key.Key_End, last - span),
    ):
        QTest.keyClick(canvas, key)
        assert canvas.top == pytest.approx(top, abs=0.01)
    section = classified.pane("Correlation").canvas
    for key, left in (Qt.Key.Key_Right, -30), (Qt.Key.Key_Left, 0):
        QTest.keyClick(section, key)
        assert section.tracks[0].geometry().left() == left


def test_a_figure_has_the_points_of_the_curve_on_screen(app, field):
    curve = show_gamma(app, field[9], 50 + 40 * np.sin(np.arange(100.0)))
    svg = figure_bytes(app.pane("Logs").paint_figure, QSize(600, 500), ".svg", 96, "").decode()
    [path] = [path for path in re.findall(r' d="([^"]*)"', svg) if path.count("L") == 99]
    printed = np.array(re.findall(r"([\d.]+),([\d.]+)", path), float).T
    for on_paper, on_screen in zip(printed, curve.getData(), strict=True):
        assert np.corrcoef(on_paper, on_screen)[0, 1] == pytest.approx(1)


def test_a_pdf_prints_the_curve_items_and_leaves_none_for_another_thread_to_destroy(classified, tmp_path):
    workspace, path, printed = classified.workspace, tmp_path / "plot.pdf", {}

    def count_segments():
        write_log_plots(path, workspace.selection, contents_of(workspace), 1000)
        return PdfReader(path).pages[0].get_contents().get_data().count(b" l\n")

    def give_no_path(curve):
        printed[curve.name()] = weakref.ref(curve)
        return QPainterPath()

    with mock.patch.object(TraceCurve, "getPath", give_no_path):
        without_curves = count_segments()
    assert list(printed) == [curve.name() for curve in curves_in(classified.canvas)]
    assert not any(curve() for curve in printed.values())
    assert count_segments() - without_curves > 0.9 * len(printed) * workspace.well.row_count
