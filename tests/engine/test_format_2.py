"""Files of format 2, as formats/make_version_2.py saved them, open whole and give the answers they gave."""

import json
from pathlib import Path

import numpy as np
import pytest

from lithoscope.engine import Recipe, load_model, load_project, save_project, train
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.storage.records import from_record
from lithoscope.engine.summaries.curve_scores import describe_mean

FORMATS = Path(__file__).parent / "formats"
PROJECT = FORMATS / "synthetic-2.lithoscope"


@pytest.fixture(scope="module", params=["as saved", "saved again"])
def project(request, tmp_path_factory):
    if request.param == "as saved":
        return load_project(PROJECT)
    path = tmp_path_factory.mktemp("format-2") / "again.lithoscope"
    save_project(load_project(PROJECT), path)
    return load_project(path)


def test_a_wells_logs_and_their_preparation_are_kept(project):
    well = next(iter(project.wells.values()))
    top, [edit], splice = well.depth[0], well.log_edits, well.splices["GR"]
    assert len(well.log_sets) == 2 and well.log_sets[0].parameters[0][:3] == ("BHT", "DEGF", "104")
    assert [run.curve for run in splice.runs] == ["GR", "GR:2"] and splice.depths == (well.depth[-20],)
    assert (edit.log, edit.base - top, edit.gain, edit.offset) == ("PE", 10, 1.1, -0.2)
    assert well.exclusions.bit_sizes == ((-np.inf, 8.5),) and well.exclusions.ranges == ((top, top + 2),)
    assert [alias[:2] for alias in well.aliases] == [("RES", ("ILD", "LLD"))]
    assert well.formulas[0].name == "VSH" and well.settings.normalisations[0].reference == "SYNTHETIC 02"
    assert well.depth_unit_guessed and well.tables == ("tops.csv",)


def test_a_wells_core_tops_and_path_are_kept(project):
    well = next(iter(project.wells.values()))
    permeability, [shift], [photo] = well.core.plugs.measurements["Kh"], well.core.shifts, well.core.photos
    assert (permeability.values.tolist(), permeability.is_limit.tolist()) == ([0.01, 12], [True, False])
    assert (shift.shift, shift.fitted) == (0.5, True)
    assert photo.image.read_bytes() == b"synthetic, and no photograph"
    assert (list(well.levels), well.level) == (["Finest", "Group"], "Finest")
    assert well.tops_unit_assumed and len(well.tops_faults) == 1
    assert (well.survey.inclination.tolist(), well.elevation) == ([0, 0, 30], 2900)


@pytest.mark.filterwarnings("ignore:.*stands for no pick")
def test_a_run_keeps_its_choices_and_classifies_as_it_did(project):
    [run], (first, *_, painted) = project.facies_runs.values(), project.wells.values()
    recipe, preparation = run.model.recipe, run.model.preparation
    assert preparation.inputs == ("VSH", "PHI", "Rta", "Zone") and recipe.scales == {"RES": "log"}
    assert preparation.selection.where == project.selection.where == "RES < 900"
    assert (
        preparation.selection.lasso.x == "GR" and len(preparation.settings.normalisations[0].only_zones) == 3
    )
    assert recipe.costs.costs[0][:2] == (0, 1) and run.fitted_shifts == (first.name,)
    for well in first, painted:
        saved = project.current_log(run.key, well.key)
        np.testing.assert_allclose(run.model.classify(well).probabilities, saved.probabilities, atol=2e-3)
    assert project.result(run.key, painted.key).review.scored_on == "held out"
    assert project.final_codes(run.key, painted.key)[10:20].tolist() == [4] * 10
    assert project.pay_options(run.model.scheme).net == ("Mudstone",)


def test_results_saved_on_another_machine_have_the_same_inputs(project):
    [run] = project.facies_runs.values()
    assert len(project.results[run.key]) == 2
    for key, result in project.results[run.key].items():
        well = project.wells[key]
        assert result.inputs.values == run.model.digest_inputs(well, run.model.read_logs(well))


def test_a_curve_run_predicts_as_it_did(project):
    [run], well = project.curve_runs.values(), list(project.wells.values())[-1]
    assert list(project.curve_reviews[run.key]) == [well.key]
    np.testing.assert_allclose(run.model.predict(well).values, well.values("PE_PRED"), rtol=1e-3)


@pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
def test_an_old_prediction_is_the_held_out_curve_and_its_model_has_no_expected_value():
    project = load_project(FORMATS / "synthetic-2-shifted.lithoscope")
    [run], wells = project.curve_runs.values(), list(project.wells.values())
    curve, saved = run.model.predict(wells[1]), wells[1].values("ILD_PRED")
    np.testing.assert_allclose(curve.held_out.values, saved, rtol=1e-3)
    assert run.model.target.is_log and curve.mean is None and np.isnan(run.mean_ratio())
    assert describe_mean(run).startswith("This model gives no ILD_MEAN")
    reader = train(wells, Recipe("bayes", inputs=("GR", "ILD_PRED"), scales={"ILD_PRED": "linear"}))
    for well in wells[1], curve.add_to(wells[1]):
        np.testing.assert_allclose(reader.read_logs(well).values[:, 1], saved, rtol=1e-3)


@pytest.mark.parametrize("name", ["boosted", "electrofacies", "curve"])
def test_a_model_gives_the_answers_that_it_gave(name):
    model = load_model(FORMATS / f"synthetic-2-{name}.lithomodel")
    well = list(load_project(PROJECT).wells.values())[-1]
    found = model.predict(well).values if name == "curve" else model.classify(well).probabilities
    answers = json.loads((FORMATS / "synthetic-2-answers.json").read_text())
    np.testing.assert_allclose(found[::20], answers[name], atol=2e-3)


@pytest.fixture(scope="module")
def choices():
    return load_project(FORMATS / "synthetic-2-choices.lithoscope")


def test_paint_passes_to_its_scheme_with_that_of_the_run_in_use_on_top(choices):
    (first, second, clusters), [key] = choices.runs, choices.wells
    for run in first, second:
        assert choices.final_codes(run, key)[10:30].tolist() == [6] * 10 + [4] * 10
    log = choices.current_log(clusters, key).with_paint(choices.wells[key])
    assert np.flatnonzero(log.edited).tolist() == [0, 1, 2, 3, 4] and (log.codes[:5] == 2).all()


def test_the_choices_for_pay_and_in_dialogs_are_kept(choices):
    first, _, clusters = (choices.pay_options(run.model.scheme) for run in choices.runs.values())
    assert (first.net, clusters.net) == (("Mudstone",), ("Electrofacies 1",))
    assert (first.selection.where, first.porosity) == ("GR < 90", "NPHI")
    assert from_record(choices.layout["choices"]["Train"]["recipe"], Recipe).inputs == ("GR", "SW")


def test_a_model_reads_its_formulas_as_it_did_though_the_project_now_converts_their_units(choices):
    run, [well] = choices.run_in_use, choices.wells.values()
    saved = choices.current_log(run.key, well.key)
    np.testing.assert_allclose(run.model.classify(well).probabilities, saved.probabilities, atol=2e-3)
    assert np.nanmedian(input_values(well, "SW")) > 50 * np.nanmedian(
        input_values(run.model.preparation.prepare_well(well), "SW")
    )
