"""Facies and curves share their training wells, folds, ids, runs and exports. The wells are synthetic."""

from dataclasses import fields, replace

import lasio
import numpy as np
import pytest
from curve_wells import ROWS, linear, make_well
from well_changes import with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, evaluate, train
from lithoscope.engine.formats.export.options import ExportKeywords
from lithoscope.engine.summaries.pay_options import PayChoices
from lithoscope.engine.wells.well import Top

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
RECIPES = {"facies": Recipe("bayes", inputs=("GR", "RHOB", "NPHI")), "curve": linear("DTC")}


def cored(well):
    rock = 1.0 + (well.values("DTC") > 85)
    return engine.with_core_curve(with_columns(well, ROCK=rock), "ROCK")


@pytest.fixture(scope="module")
def wells():
    return [replace(cored(make_well(number)), uwi=f"15-055-2100{number}") for number in range(4)]


def delivered_again(well, how):
    """With other curves than it had, so that its content is not the same."""
    other = with_columns(replace(well, name="Another name", key="another"), GR=well.values("GR").round(1))
    return {
        "its UWI": with_columns(other, RHOB=well.values("RHOB").round(2), NPHI=well.values("NPHI").round(2)),
        "its name": replace(other, name=well.name.lower(), uwi=""),
        "its readings": replace(other, uwi=""),
        "its content": replace(well, name="Another name", uwi=""),
    }[how]


@pytest.mark.parametrize("how", ["its UWI", "its name", "its readings", "its content"])
@pytest.mark.parametrize("subject", RECIPES)
def test_a_training_well_is_known_when_it_is_delivered_again(wells, subject, how):
    model = train(wells, RECIPES[subject])
    assert model.trained_on(delivered_again(wells[1], how))
    assert not model.trained_on(cored(make_well(9)))
    assert not model.trained_on(replace(cored(make_well(9)), name=wells[1].name, uwi="15-055-29999"))


def test_a_training_well_under_another_name_gets_the_fit_that_never_saw_it(wells):
    odd = with_columns(wells[0], DTC=wells[0].values("DTC") + 30)
    curve = train([odd, *wells[1:]], linear("DTC")).predict(delivered_again(odd, "its UWI"))
    assert np.mean(curve.held_out.values - odd.values("DTC")) == pytest.approx(-30, abs=1)


@pytest.mark.parametrize("subject", RECIPES)
def test_a_held_out_well_plays_no_part_in_how_the_inputs_are_prepared(wells, subject):
    """The floor of a logarithmic input is learnt from the samples."""
    recipe = replace(RECIPES[subject], inputs=("GR", "PERM"), scales={"PERM": "log"})
    dead = [with_columns(well, PERM=np.where(np.arange(ROWS) % 9, well.values("PERM"), 0)) for well in wells]
    tight = with_columns(dead[0], PERM=dead[0].values("PERM") / 1000)
    run, blind = evaluate([tight, *dead[1:]], recipe), train(dead[1:], recipe)
    if subject == "curve":
        found, expected = run.held_out.predicted[run.held_out.well == 0], blind.predict(tight).values
    else:
        found, expected = run.held_out[tight.key].probabilities, blind.classify(tight).probabilities
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("subject", RECIPES)
def test_a_well_is_scored_though_no_other_has_one_of_its_inputs(wells, subject):
    extra = with_columns(wells[0], EXTRA=wells[0].values("PHIE"))
    run = evaluate([extra, *wells[1:]], replace(RECIPES[subject], inputs=("GR", "RHOB", "EXTRA")))
    scored = run.held_out.well if subject == "curve" else run.score().well[run.score().predicted >= 0]
    assert np.bincount(scored).tolist() == [ROWS] * 4


def test_models_that_differ_only_in_their_costs_have_two_ids(wells):
    def identify(cost):
        costs = engine.CostTable(("1", "2"), ((0, 1), (cost, 0)))
        return train(wells, replace(RECIPES["facies"], costs=costs)).id

    assert identify(1) == identify(1) != identify(9)


def test_runs_of_every_kind_are_saved_side_by_side(wells, tmp_path):
    runs = [evaluate(wells, recipe) for recipe in RECIPES.values()]
    runs.append(engine.Run(engine.find_electrofacies(wells, 3)))
    engine.save_project(Project().with_wells(wells).with_runs(runs), tmp_path / "p.lithoscope")
    project = engine.load_project(tmp_path / "p.lithoscope")
    assert [type(run.model) for run in project.runs.values()] == [type(run.model) for run in runs]
    assert project.runs[runs[1].key].metrics() == runs[1].metrics()
    assert (list(project.facies_runs), list(project.curve_runs)) == (
        [runs[0].key, runs[2].key],
        [runs[1].key],
    )
    assert not any(run.is_stale for run in project.runs.values())


def test_a_curve_run_is_exported_as_a_facies_run_is(wells, tmp_path):
    run = evaluate(wells, linear("DTC"))
    project = engine.predict_in_project(Project().with_wells(wells).with_runs([run]), run.key, [wells[0].key])
    assert engine.export_wells(project, run.key, wells[:2], tmp_path) == ["W1 was not exported. Predict it."]
    predicted = project.wells[wells[0].key]
    np.testing.assert_allclose(lasio.read(tmp_path / "W0.las")["DTC_PRED"], predicted.values("DTC_PRED"))
    changed = project.with_wells([engine.edit_log(predicted, "GR", "gain", offset=9)])
    with pytest.raises(LithoscopeError, match="Predict again, then export"):
        engine.export_wells(changed, run.key, wells[:1], tmp_path)
    with pytest.raises(LithoscopeError, match="predicts DTC, and not facies"):
        engine.classify_wells(run.model, wells)


def test_the_typed_keywords_are_the_fields_of_their_options():
    assert list(ExportKeywords.__annotations__) == [each.name for each in fields(engine.ExportOptions)]
    assert ["net", *PayChoices.__annotations__, "recorded"] == [
        each.name for each in fields(engine.PayOptions)
    ]


def test_the_final_facies_is_paint_then_shifted_core_then_the_prediction(wells):
    model, well = train(wells, RECIPES["facies"]), make_well(9)
    log, depth = model.classify(well), well.depth
    rock = np.where((np.arange(ROWS) >= 10) & (np.arange(ROWS) < 40), 2.0, np.nan)
    well = engine.shift_core(engine.with_core_curve(with_columns(well, ROCK=rock), "ROCK"), 1.5)
    well = engine.paint_facies(well, model, depth[45], depth[60], model.scheme[1].name)
    codes, sources = log.final_facies(well)
    assert sources.tolist() == [1] * 20 + [2] * 25 + [3] * 15 + [1] * (ROWS - 60)
    assert codes.tolist() == [*log.codes[:20], *[2] * 25, *[1] * 15, *log.codes[60:]]
    assert log.with_paint(well).codes.tolist() == [*log.codes[:45], *codes[45:]]


def test_a_held_out_well_is_classified_as_a_new_well_would_be_in_a_zone_that_it_alone_has(wells):
    def with_zones(well, middle):
        return engine.with_tops(well, [Top("Upper", 1000), *middle, Top("Lower", 1030), Top("BASE", 1060)])

    odd, others = with_zones(wells[0], [Top("Lens", 1020)]), [with_zones(well, []) for well in wells[1:]]
    held_out = evaluate([odd, *others], RECIPES["facies"]).held_out[odd.key]
    assert not np.isnan(held_out.codes).any()
    np.testing.assert_array_equal(held_out.codes, train(others, RECIPES["facies"]).classify(odd).codes)
