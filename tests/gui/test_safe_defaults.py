"""The window keeps to the cored interval, keeps paint and choices, and asks before it shares core."""

from dataclasses import replace

import numpy as np
import pytest

from lithoscope import engine
from lithoscope.engine import Project, Recipe, Run
from lithoscope.engine.methods.boosted.offset_wells import NearbyCore
from lithoscope.engine.methods.fitted import CoredWell
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.gui.plotting.tracks.facies_columns import FaciesColumn


def test_a_tick_classifies_outside_the_cored_interval_and_can_be_undone(app, field, scheme):
    def cored_at_the_top(well):
        beds = Intervals(tuple(bed for bed in well.core.descriptions if bed.base <= well.tops[2].depth))
        return with_core_facies(well, beds)

    model = engine.train([*map(cored_at_the_top, field[:4])], Recipe("bayes", inputs=("GR", "PHI")), scheme)
    well, run = field[9], Run(model)
    app.workspace.begin(Project().with_wells([well]).with_runs([run]), None)
    app.command("Classify all wells")
    (column,) = [each for each in app.columns().values() if isinstance(each, FaciesColumn)]
    assert column.readout(well.depth[-9], well.row_count - 9)[0][1] == "outside the cored interval"
    assert "There is no facies at" in app.pane("Review").details.text()
    tick = app.window.menus.actions["Classify everywhere"]
    app.command("Classify everywhere")
    assert tick.isChecked() and not np.isnan(app.workspace.project.final_codes(run.key, well.key)[-9])
    app.workspace.history.undo()
    assert not tick.isChecked() and np.isnan(app.workspace.project.final_codes(run.key, well.key)[-9])


def test_paint_is_still_there_after_training_again(classified, field, scheme):
    well, workspace = field[9], classified.workspace
    classified.drag_depths("paint", well.depth[20], well.depth[60])
    classified.train("fuzzy")
    classified.command("Classify all wells")
    assert workspace.run.model.recipe.method == "fuzzy"
    assert (workspace.project.final_codes(workspace.run.key, well.key)[21:59] == scheme.codes[0]).all()


def test_the_windows_pay_is_that_of_python_and_leaves_the_charts_alone(classified):
    pane, workspace = classified.pane("Pay"), classified.workspace
    before = pane.table.source.table["Net"].sum()
    classified.click(pane.choices)
    classified.dialog.selection.where.setText("PHI > 0.09")
    classified.confirm()
    scripted = engine.pay_summary(workspace.project, totals=True).query("Zone == 'All zones'")
    assert pane.table.source.table["Net"].tolist() == scripted["Net"].tolist()
    assert 0 < scripted["Net"].sum() < before and not workspace.project.selection


def test_grouping_with_nothing_changed_keeps_the_scheme(classified, scheme):
    classified.command("Group core descriptions")
    classified.confirm()
    assert classified.workspace.project.core_scheme == scheme


@pytest.mark.parametrize(("answer", "is_kept"), [("Keep it", True), ("Leave it out", False)])
def test_saving_a_model_asks_about_its_summary_of_the_core(app, field, tmp_path, answer, is_kept):
    model = engine.train(field[:2], Recipe(settings={"rounds": 2, "max_samples": 200}))
    cored = [CoredWell(model.read_logs(well), np.zeros(well.row_count, int)) for well in field[:2]]
    committee = replace(model.predictor.estimator, nearby=NearbyCore.learn(cored, model.predictor.classes))
    model = replace(model, predictor=model.predictor.map_estimators(lambda _: committee))
    app.workspace.begin(Project().with_wells(field[:2]).with_runs([Run(model)]), None)
    app.command("Save the model")
    with app.choosing(tmp_path / "m.lithomodel"):
        app.click(app.dialog.answers[answer])
    assert engine.load_model(tmp_path / "m.lithomodel").has_core_summary is is_kept
