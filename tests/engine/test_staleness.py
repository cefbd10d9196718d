"""Predictions, scores and reviews are marked once what they read changes. The wells are synthetic."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from curve_wells import linear, make_well

from lithoscope import engine
from lithoscope.engine import Project, Recipe
from lithoscope.engine.wells.curve import Samples

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(scope="module")
def project(field, run):
    project = Project().with_wells(field).with_runs([run])
    return project.with_results(run.key, engine.classify_wells(run.model, field, jobs=1))


def reopened(project, folder):
    engine.save_project(project, folder / "p.lithoscope", overwrite=True)
    return engine.load_project(folder / "p.lithoscope")


def held_out_share(run, well):
    core, log = run.model.scheme.codes_at(well.core.facies, well.depth), run.held_out[well.key]
    return np.mean((core == log.codes)[~np.isnan(core + log.codes)])


def test_a_core_shift_marks_the_run_and_its_review_is_scored_again(project, run, field, tmp_path):
    shifted = engine.shift_core(field[0], 10)
    before, changed = project.result(run.key, shifted.key).review, project.with_wells([shifted])
    classified_again = changed.with_results(run.key, engine.classify_wells(run.model, [shifted]))
    for each in changed, reopened(changed, tmp_path), classified_again:
        review, stale = each.result(run.key, shifted.key).review, each.runs[run.key]
        assert review.scored_on == "held out" and review.outcome == "needs a look"
        assert (
            review.correct == pytest.approx(held_out_share(run, shifted))
            and review.correct < before.correct - 0.1
        )
        assert stale.is_stale and "stale" in repr(stale)
        assert "stale" in engine.summary_table([stale]).attrs["title"]
        assert not each.is_stale(run.key, shifted.key)  # its facies do not depend on its core

    restored = changed.with_wells([field[0]])
    assert not restored.runs[run.key].is_stale and not project.runs[run.key].is_stale
    assert restored.result(run.key, shifted.key).review.correct == before.correct
    assert restored.result(run.key, shifted.key).review.reasons == before.reasons


@pytest.mark.parametrize(
    "read",
    [engine.summary_table, engine.well_table, engine.facies_table, engine.pivot_table, engine.Run.metrics],
)
def test_a_script_is_warned_of_stale_scores(project, run, field, read):
    with warnings.catch_warnings(action="error"):
        read(project.runs[run.key])
    stale = project.with_wells([engine.shift_core(field[0], 10)]).runs[run.key]
    with pytest.warns(engine.LithoscopeWarning, match="are stale"):
        read(stale)


def test_a_model_gives_no_held_out_score_for_core_that_it_was_not_scored_on(run, field):
    review = engine.review_well(run.model, engine.shift_core(field[0], 10))
    assert review.scored_on == "in training" and any("stale" in reason for reason in review.reasons)
    uncored = replace(field[0], core=field[-1].core)
    assert engine.review_well(run.model, uncored).correct == engine.review_well(run.model, field[0]).correct


def test_a_run_that_comes_after_its_wells_have_changed_is_stale(field, run):
    edited = engine.edit_log(field[0], "GR", "gain", offset=20)
    assert Project().with_wells([edited, *field[1:]]).with_runs([run]).runs[run.key].is_stale
    assert Project().with_runs([run]).with_wells([edited]).runs[run.key].is_stale


def test_what_a_run_never_read_leaves_it_current(project, run, field):
    well = engine.paint_facies(field[0], run.model, *field[0].depth[[5, 9]], "Mudstone")
    well = engine.rename_well(engine.with_elevation(well, 3000), "Renamed")
    changed = project.with_wells([well, engine.edit_log(field[-1], "GR", "gain", offset=20)])
    changed = changed.with_formula("VSH = GR / 100").without_wells([field[1].key])
    assert not changed.runs[run.key].is_stale and not changed.is_stale(run.key, well.key)
    assert changed.result(run.key, well.key).review.well == "Renamed"


@pytest.fixture(scope="module")
def predicted():
    wells = [make_well(number) for number in range(3)]
    run = engine.evaluate(wells, linear("DTC", inputs=("GR", "RHOB")))
    project = Project().with_wells([*wells, make_well(9, DTC=None)]).with_runs([run])
    return engine.predict_in_project(project, run.key, jobs=1), run


@pytest.mark.parametrize("read", [engine.curve_well_table, engine.CurveRun.metrics])
def test_a_script_is_warned_of_a_curve_run_s_stale_scores(predicted, read):
    project, run = predicted
    edited = engine.edit_log(project.wells[run.well_keys[0]], "GR", "gain", offset=20)
    with pytest.warns(engine.LithoscopeWarning, match="are stale"):
        read(project.with_wells([edited]).runs[run.key])


def is_marked(project, key):
    return project.wells[key].headings["DTC_PRED"].description.startswith("STALE")


def test_a_predicted_curve_is_stale_by_the_same_rule_as_facies(predicted, tmp_path):
    project, run = predicted
    *_, well = project.wells.values()
    unread = project.with_wells([engine.edit_log(well, "NPHI", "gain", offset=0.1)])
    assert not unread.is_stale(run.key, well.key) and not is_marked(unread, well.key)
    changed = reopened(project.with_wells([engine.edit_log(well, "GR", "gain", offset=9)]), tmp_path)
    assert changed.is_stale(run.key, well.key) and is_marked(changed, well.key)
    mended = changed.with_wells([replace(changed.wells[well.key], log_edits=())])
    assert not mended.is_stale(run.key, well.key) and not is_marked(mended, well.key)
    assert not mended.curve_reviews[run.key][well.key].problem


def test_a_curve_run_is_stale_once_its_target_is_edited(predicted):
    project, run = predicted
    well = project.wells[run.well_keys[0]]
    changed = project.with_wells([engine.edit_log(well, "DT", "gain", offset=9)])
    assert changed.runs[run.key].is_stale and not project.runs[run.key].is_stale
    assert "stale" in engine.curve_summary_table([changed.runs[run.key]]).attrs["title"]
    assert not is_marked(changed, well.key)


def test_a_predicted_curve_is_kept_when_the_logs_come_on_other_depths(predicted):
    project, run = predicted
    *_, well = project.wells.values()
    logs, curves = well.log_sets
    old = logs.data.load()
    coarser = Samples(old.depth[::2], {name: values[::2] for name, values in old.columns.items()})
    changed = project.with_wells([well.with_log_sets([replace(logs, data=coarser), curves])])
    assert is_marked(changed, well.key) and changed.is_stale(run.key, well.key)
    np.testing.assert_array_equal(changed.wells[well.key].depth, coarser.depth)
    np.testing.assert_allclose(changed.wells[well.key].values("DTC_PRED"), well.values("DTC_PRED")[::2])


def test_core_that_was_shifted_before_a_project_of_format_2_was_saved_is_noticed(tmp_path):
    old = engine.load_project(FORMATS / "synthetic-2-shifted.lithoscope")
    for project in old, reopened(old, tmp_path):
        (run, curve_run), (shifted, other, _) = project.runs.values(), project.wells.values()
        assert run.changed_wells == {shifted.key: "labels"} and not curve_run.is_stale
        assert project.result(run.key, shifted.key).review.correct == pytest.approx(
            held_out_share(run, shifted)
        )
        assert project.result(run.key, other.key).review.scored_on == "held out"
        assert not any(project.is_stale(each, key) for each in project.runs for key in project.wells)
        assert project.with_wells([engine.shift_core(other, 5)]).runs[run.key].changed_wells.keys() == {
            shifted.key,
            other.key,
        }
        assert project.with_wells([engine.edit_log(other, "GR", "gain", offset=9)]).is_stale(
            curve_run.key, other.key
        )
        with pytest.raises(engine.LithoscopeError, match="ILD_PRED is GR or is made from it"):
            engine.train(project.wells.values(), Recipe("linear", target="GR", inputs=("PHI", "ILD_PRED")))
