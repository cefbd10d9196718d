import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.template import templates
from lithoscope.gui.plotting.tracks.thinning import Series, envelope
from lithoscope.gui.widgets.theme import ink


def tracks(app):
    return [
        [each.name for each in column.traces]
        for column in app.canvas.panels[0].columns
        if type(column) is CurveTrack
    ]


def test_one_sample_spike_survives_zooming_out():
    depth, gamma = np.arange(10_000.0), np.full(10_000, 60.0)
    gamma[4321] = 300.0
    _, drawn = envelope(depth, gamma, rows=500)
    assert drawn.max() == 300.0


def test_a_million_samples_thin_to_the_rows_with_spikes_and_gaps():
    depth, gamma = np.arange(1e6), np.full(1_000_000, 60.0)
    gamma[654_321], gamma[100_000:200_000] = 3.0, np.nan
    where, drawn, thinned = Series(depth, gamma).between(np.linspace(0, 1e6, 501))
    assert thinned and len(drawn) <= 1000 and np.isnan(drawn).mean() == pytest.approx(0.1, abs=0.01)
    assert where[np.nanargmin(drawn)] == pytest.approx(654_321, abs=2100)


def test_facies_are_drawn_at_their_depths(classified):
    canvas, column = classified.canvas, classified.columns()["bayes", "predicted"]
    canvas.zoom(4)
    panel, box, view = canvas.places[0]
    part, image = dict(panel.boxes(box))[column], canvas.viewport().grab().toImage()
    rows = np.flatnonzero((panel.well.depth > view.top + 1) & (panel.well.depth < view.base - 1))
    for row in rows:
        y = round(float(view.y_of(panel.well.depth[row] + 0.25)))
        seen = {
            image.pixelColor(round(part.left()) + x, y + dy).name() for x in range(8, 30) for dy in (-1, 0)
        }
        assert column.scheme[column.log.codes[row]].colour in seen
    assert len(rows) > 50


def test_a_missing_curve_leaves_a_labelled_track(classified, field):
    classified.select(next(well.name for well in field if "PE" not in well.roles))
    assert tracks(classified) == [["GR"], ["PHI"], ["N-D"], ["PE"], ["Rta"]]
    assert ("PE", "–") in [
        item for items in classified.canvas.panels[0].readout(field[0].depth[9]) for item in items
    ]


def test_wheel_zooms_about_the_pointer_and_go_to_finds_a_top(classified, field):
    canvas, point, well = classified.canvas, QPointF(300, 300), field[9]
    before, span = canvas.places[0][2].depth_of(300), canvas.base - canvas.top
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(point, point, QPoint(), QPoint(0, 720), *keys))
    assert canvas.base - canvas.top == pytest.approx(span / 1.25**6)
    assert canvas.places[0][2].depth_of(300) == pytest.approx(before)
    go_to = classified.pane("Logs").go_to
    for text, depth in (well.tops[4].name.lower(), well.tops[4].depth), (str(well.depth[99]), well.depth[99]):
        go_to.setEditText(text)
        QTest.keyClick(go_to, Qt.Key.Key_Return)
        assert (canvas.top + canvas.base) / 2 == pytest.approx(depth * well.metres)


def test_the_cursor_reads_every_track(classified, field):
    well = field[9]
    read = dict(item for items in classified.canvas.panels[0].readout(well.depth[50] + 0.1) for item in items)
    for name in "GR", "PHI", "N-D", "Rta":
        assert float(read[name]) == pytest.approx(input_values(well, name)[50], rel=0.01)
    classified.canvas.point_at(QPointF(classified.at_depth(well.depth[50])))
    assert "bayes: " in classified.pane("Logs").readout.text()


def test_painting_is_kept_apart_and_undone(classified, field, run):
    well, logs = field[9], classified.pane("Logs")
    classified.pick(logs.brush, run.model.scheme[6].name)
    classified.drag_depths("paint", well.depth[20], well.depth[60])
    assert list(painted_labels(classified.workspace.well.paint)) == [
        (well.depth[20], well.depth[60], run.model.scheme[6].name)
    ]
    classified.command("Classify the selected wells")
    assert (classified.columns()["bayes", "predicted"].log.codes[20:60] == 6).all()
    classified.workspace.history.undo()
    classified.workspace.history.undo()
    assert classified.workspace.well.key == well.key and not classified.workspace.well.paint


def test_moving_a_top_makes_the_result_stale_until_export_classifies_again(classified, field, tmp_path):
    top = field[9].tops[3]
    classified.drag_depths("tops", top.depth, top.depth + 3)
    assert (
        classified.workspace.well.tops[3] == (top.name, top.depth + 3)
        and ("bayes", "stale") in classified.columns()
    )
    assert classified.command("Facies logs").ok.text().startswith("Classify again")
    with classified.choosing(tmp_path / "out"):
        classified.confirm()
    assert ("bayes", "predicted") in classified.columns() and len(list((tmp_path / "out").iterdir())) == 10


def test_a_double_click_adds_or_renames_a_top(classified, field, monkeypatch):
    well = field[9]
    classified.pane("Logs").tool_actions["tops"].trigger()
    thickest = np.diff([top.depth for top in well.tops]).argmax()
    for name, depth in ("New", well.tops[thickest].depth + 6), ("Renamed", well.tops[1].depth):
        monkeypatch.setattr(QInputDialog, "getItem", lambda *_, name=name: (name, True))
        QTest.mouseDClick(
            classified.canvas.viewport(), Qt.MouseButton.LeftButton, pos=classified.at_depth(depth)
        )
        classified.settle()
        assert (name, depth) in classified.workspace.well.tops
    assert len(classified.workspace.well.tops) == len(well.tops) + 1


def test_an_edited_template_serves_other_wells(classified, field):
    next(action for action in classified.pane("Logs").actions() if action.text() == "Edit tracks").trigger()
    editor = classified.dialog
    editor.source.choose("curve:NPHI")
    classified.click(editor.add)
    editor.table.cellWidget(0, 2).setText("150")
    classified.click(editor.ok)
    assert "two different numbers" in editor.problem.text()
    editor.table.cellWidget(0, 2).setText("20")
    editor.table.cellWidget(1, 1).setChecked(False)
    editor.name.setText("Mine")
    classified.confirm()
    classified.select(field[0].name)
    assert tracks(classified) == [["GR", "PHI"], ["N-D"], ["PE"], ["Rta"], ["NPHI"]]
    assert templates()["Mine"].tracks[0][0].left == 20


def test_correlation_is_in_the_chosen_order_and_level_on_a_top(classified, field):
    section = classified.pane("Correlation")
    classified.workspace.edit_layout("", section=[field[n].key for n in (4, 1, 9)])
    classified.pick(section.flatten, field[0].tops[3].name)
    places = section.canvas.places
    assert [panel.well.key for panel, *_ in places] == [field[at].key for at in (4, 1, 9)]
    assert np.ptp([view.y_of(panel.well.tops[3].depth) for panel, _, view in places]) < 1e-6


def test_the_dark_theme_reaches_the_tracks(classified):
    classified.command("Dark")
    assert (
        classified.canvas.viewport().grab().toImage().pixelColor(2, 2)
        == QColor(ink().paper)
        == QColor("#171b20")
    )
