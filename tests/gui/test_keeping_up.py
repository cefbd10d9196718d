"""Views stay true to the project as it changes, and leave the slow work to the workers."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Qt

from lithoscope import engine
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.logs.processing.editing import edit_log
from lithoscope.engine.logs.roles.values import with_role
from lithoscope.engine.project.results import Result
from lithoscope.engine.wells.curve import Samples
from lithoscope.gui.plotting.tracks.traces import TraceReader
from lithoscope.gui.state.jobs import Collector
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.theme import LIGHT, apply_theme
from lithoscope.gui.widgets.well_search import one_of_each_kind


def test_the_lists_find_stale_results_on_a_worker(classified, field, monkeypatch):
    review, threads, is_stale = classified.pane("Review").table, set(), Result.is_stale

    def note_thread(*arguments):
        threads.add(threading.current_thread())
        return is_stale(*arguments)

    monkeypatch.setattr(Result, "is_stale", note_thread)
    classified.workspace.edit_wells("", [edit_log(field[0], "GR", "gain", gain=2)])
    classified.settle()
    classified.settle()
    wells = classified.pane("Wells").list
    assert [wells.index(at, 3).data() == "stale" for at in range(10)] == [True] + [False] * 9
    assert [review.model().index(at, 1).data() for at in range(10)].count("stale") == 1
    assert threads and threading.main_thread() not in threads


def test_lit_rows_are_forgotten_when_a_wells_rows_change(app, field):
    workspace, (first, second) = app.workspace, field[:2]
    workspace.begin(engine.Project().with_wells([first, second]), None)
    workspace.highlight_samples({first.key: np.arange(200, 210), second.key: np.arange(5)})
    shorter = Samples(
        first.depth[100:], {name: values[100:] for name, values in first.samples.columns.items()}
    )
    workspace.edit_wells("", [first.with_samples(shorter), replace(second, name="Renamed")])
    assert list(workspace.highlight) == [second.key]


def test_a_selected_zone_that_has_gone_does_not_become_every_zone(app, field):
    app.workspace.begin(engine.Project().with_wells(field[:2]), None)
    samples = app.command("Train").samples
    for zones in ("Gone",), ("Gone", field[0].tops[0].name):
        samples.show_selection(engine.Selection(zones=zones))
        assert set(samples.selection.zones) == set(zones)
    app.dialog.reject()


def test_a_curve_of_one_well_in_a_thousand_is_offered(field):
    rare = field[0].with_samples(replace(field[0].samples, columns={"GAS": field[0].values("GR")}))
    assert rare in one_of_each_kind([*[field[1]] * 601, rare, *[field[2]] * 400])


def test_only_curves_that_a_change_cannot_touch_are_kept(field):
    (well,) = engine.define(field[:1], "X = GR * 2")
    earlier = TraceReader(well)
    gamma, _ = earlier.read_values("GR"), earlier.read_values("X")
    redefined = TraceReader(engine.define([well], "X = GR * 3")[0], earlier)
    assert redefined.read_values("GR") is gamma
    np.testing.assert_allclose(redefined.read_values("X"), 3 * gamma)
    edited = TraceReader(edit_log(well, "GR", "gain", offset=5), earlier)
    np.testing.assert_allclose(edited.read_values("GR"), gamma + 5)


def test_membership_says_what_a_well_lacks(app, field, scheme):
    run = engine.evaluate(field[:2], engine.Recipe("fuzzy", inputs=("GR", "PHI")), scheme, "none")
    bare = replace(with_role(with_role(field[9], "GR", None), "NPHI", None), tops=())
    app.workspace.begin(engine.Project().with_wells([bare]).with_runs([run]), None)
    assert bare.name in app.pane("Membership").caption.text() and app.dialog is None


def test_a_figure_of_predicted_curves_is_on_white_paper_in_the_dark_theme(app, field):
    app.workspace.begin(engine.Project().with_wells(field[:3]), None)
    dialog = app.command("Predict a curve")
    dialog.target.choose("GR")
    dialog.methods.tick(["linear"])
    app.confirm()
    apply_theme("Dark")
    chart = app.pane("Predicted curves").chart
    app.command("This view as a figure")
    assert chart.colours is LIGHT
    app.dialog.reject()


def test_a_long_table_sorts_and_shows_rows_far_down(application):
    view = TableView(sortable=True)
    view.show_table(make_table("", ["Name", "Size"], [[f"row {n}", n / 4] for n in range(1000)]))
    assert view.model().index(777, 1).data() == "194.25"
    view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert view.model().index(0, 0).data() == "row 999"


def test_sweeps_skip_a_large_project_and_still_free_garbage(application, monkeypatch):
    monkeypatch.setattr("lithoscope.gui.state.jobs._SLOW_SWEEP_SECONDS", 0)
    owner = QObject()
    collector, project = Collector(owner), [[number] for number in range(70_000)]
    collector.sweep_young()
    assert len(gc.get_objects()) < len(project)
    garbage = threading.Event()
    garbage.itself, alive = garbage, weakref.ref(garbage)
    del garbage
    collector.sweep_young()
    assert alive() is None
