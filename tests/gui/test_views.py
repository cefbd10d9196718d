import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog
from well_changes import shift_beds

from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.gui.shell.commands import PANES


def test_every_pane_has_content_or_advice_at_every_stage(app, field, run):
    for stage in [field[9]], field, None:
        if stage:
            app.workspace.edit_wells("", stage)
        else:
            app.workspace.edit("", app.workspace.project.with_runs([run]))
        for name in PANES:
            pane = app.pane(name)
            assert pane.isVisible() and pane.hint.isVisible() == bool(pane.hint.text())
    assert app.window.width() == 1366 and app.window.height() == 705  # no pane has forced it off a laptop


def test_every_result_view_draws_for_every_case(classified):
    results = classified.pane("Scores")
    for set_, variant in ("test", "all"), ("train", "NoPE"):
        classified.pick(results.set, set_)
        classified.pick(results.variant, variant)
        for index in range(results.view.count()):
            results.view.setCurrentIndex(index)
            classified.settle()
            assert results.details.widget().layout().count()
    assert "no guide to other wells" in results.validation.text()


def test_runs_stay_side_by_side_and_copy_as_text(classified, monkeypatch):
    classified.train("rbf", "som", split="random")
    results = classified.pane("Scores")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("=1+1", True))
    results.runs.doubleClicked.emit(results.runs.model().index(1, 0))
    classified.click_cell(results.runs, 2, 0)
    assert classified.workspace.run.name == "rbf" and "optimistic" in results.validation.text()
    classified.click(results.copy)
    lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert [line[0] for line in lines[2:5]] == ["bayes", "'=1+1", "rbf"]
    assert float(lines[4][1]) == pytest.approx(classified.workspace.run.metrics().correct, abs=1e-4)
    assert int(lines[8][1]) == classified.workspace.run.score().pivot[0, 0]
    classified.command("Classify with every run")
    assert {title for title, status in classified.columns() if status == "predicted"} == {
        "bayes",
        "rbf",
        "=1+1",
    }


def test_a_pivot_cell_lights_up_its_samples_everywhere(classified, run, scheme):
    classified.click_cell(classified.pane("Scores").tables[0], 0, 2)
    lit = classified.workspace.highlight
    assert sum(map(len, lit.values())) == run.score().pivot[0, 1] > 0
    for key, rows in lit.items():
        well = classified.workspace.project.wells[key]
        assert set(scheme.codes_at(well.core.descriptions, well.depth)[rows]) == {1} and set(
            run.held_out[key].codes[rows]
        ) == {2}
    assert classified.canvas.panels[0].well.key in classified.canvas.highlight
    assert f"{run.score().pivot[0, 1]} selected" in classified.pane("Crossplot").caption.text()


def test_a_lasso_selects_the_samples_inside_it(classified, field):
    crossplot = classified.pane("Crossplot")
    classified.lasso(crossplot.figure, crossplot.box, 5, 12, 30, 70)
    porosity, gamma = (input_values(field[0], name) for name in ("PHI", "GR"))
    lit = np.isin(np.arange(len(gamma)), classified.workspace.highlight[field[0].key])
    assert (
        lit == ((porosity > 5) & (porosity < 12) & (gamma > 30) & (gamma < 70))
    ).mean() > 0.98 and lit.sum() > 20


def test_a_depth_range_is_selected_and_cleared(classified, field):
    classified.drag_depths("select", field[9].depth[10], field[9].depth[50])
    assert classified.workspace.highlight[field[9].key].tolist() == list(range(10, 50))
    classified.click(classified.canvas.viewport(), classified.at_depth(field[9].depth[99]))
    assert not classified.workspace.highlight


def test_clicking_the_map_selects_wells(classified, field):
    well_map = classified.pane("Map")
    for well, keys in (
        (field[3], Qt.KeyboardModifier.NoModifier),
        (field[6], Qt.KeyboardModifier.ControlModifier),
    ):
        classified.click(
            well_map.figure.viewport(),
            classified.at_data(well_map.figure, well_map.box, *well.location[:2]),
            keys,
        )
    assert [well.key for well in classified.workspace.selection] == [field[3].key, field[6].key]


def test_membership_shows_the_chosen_samples_degrees(classified, field):
    classified.train("fuzzy", split="none")
    membership = classified.beside_logs("Membership")
    classified.pick(membership.input, 0)
    classified.drag_depths("select", field[9].depth[40], field[9].depth[60])
    sums = [row[-1] for row in membership.table.table.to_numpy(object)[:-2]]
    assert np.argmax(sums) + 1 == classified.workspace.run.model.classify(field[9]).codes[40]


def test_roles_change_for_many_wells_at_once(classified, field):
    dialog = classified.command("Curves and roles")
    dialog.table.selectColumn(list(dialog.table.table.columns).index("NPHI"))
    dialog.matrix.choose("sandstone")
    classified.click(dialog.assign)
    dialog.reject()
    assert {well.roles["NPHI"].matrix for well in classified.workspace.wells} == {"sandstone"}
    assert (
        input_values(classified.workspace.well, "NPHI").mean() < input_values(field[9], "NPHI").mean() - 0.02
    )


def test_preparing_steps_apply_and_undo(classified, field):
    workspace = classified.workspace
    workspace.edit_wells("", [with_core_facies(field[0], shift_beds(field[0].core.descriptions, 3))])
    classified.select(field[0].name)
    before = workspace.project
    classified.click(classified.command("Shift core").use)
    classified.confirm()
    classified.command("Normalise a log")
    classified.confirm()
    classified.command("Leave out samples").ranges.setText("2910 - 2900,5; 10 to 20")
    classified.confirm()
    assert (workspace.well.core.shifts[0].shift, workspace.well.exclusions.ranges) == (
        -3,
        ((2900.5, 2910), (10, 20)),
    )
    assert {well.settings.normalisations[0].reference for well in workspace.wells} == {field[0].name}
    for _ in range(3):
        workspace.history.undo()
    assert workspace.project is before


def test_core_from_a_curve(app, data):
    app.drop(data / "north-sea" / "las" / "32_2-1.las")
    assert app.command("Core from a curve").curve.value.endswith("LITHOLOGY")
    app.confirm()
    assert {"30000", "65000"} <= app.workspace.well.core.descriptions.labels
