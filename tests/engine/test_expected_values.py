"""The expected value of a target that is modelled as log10. The wells are synthetic, but for COSTA's."""

import json
from dataclasses import replace

import lasio
import numpy as np
import pytest
from curve_wells import ROWS, linear, make_well

from lithoscope import engine
from lithoscope.engine import Project, Recipe, evaluate, train
from lithoscope.engine.cli.main import main
from lithoscope.engine.learning.curves.mean import MeanCalibration, Residuals
from lithoscope.engine.wells.core import Core, Measurement, Plugs

pytestmark = pytest.mark.filterwarnings("ignore:The wells have no core facies")
METHODS = "boosted", "linear", "by-facies"
SCATTER = 0.5  # in log10
UPLIFT = np.exp((np.log(10) * SCATTER) ** 2 / 2)  # a lognormal's mean over its geometric mean, 1.94


def geometric_mean(columns):
    return 10 ** (1 + 4 * columns["PHIE"])


def scattered(number, factor=1.0, **changes):
    noise = np.random.default_rng(100 + number).normal(0, SCATTER, ROWS)
    return make_well(number, PERM=lambda c: factor * geometric_mean(c) * 10**noise, **changes)


def with_plugs(well, every):
    values = well.values("PERM")[5::every]
    plugs = Plugs(well.depth[5::every], {"KH": Measurement("mD", values, values < 0)})
    return replace(well, core=Core(plugs=plugs))


def recipe(method, target="PERM"):
    return Recipe(method, target=target, inputs=("GR", "RHOB", "NPHI"))


@pytest.fixture(scope="module")
def wells():
    return [scattered(number) for number in range(5)]


@pytest.fixture(scope="module")
def run(wells):
    return evaluate(wells, linear("PERM"))


@pytest.mark.parametrize("method", METHODS)
def test_in_a_new_well_it_is_the_mean_of_the_lognormal(wells, method):
    new = make_well(9, PERM=geometric_mean)
    curve, truth = train(wells, recipe(method)).predict(new), new.values("PERM")
    assert curve.values.mean() == pytest.approx(truth.mean(), rel=0.12)
    assert curve.mean.mean() == pytest.approx(UPLIFT * truth.mean(), rel=0.1)
    is_poor = truth < np.median(truth)  # a noisy fit draws this rock towards the rest
    assert curve.mean[is_poor].mean() == pytest.approx(UPLIFT * truth[is_poor].mean(), rel=0.35)


def test_an_exact_prediction_is_its_own_mean():
    values = np.linspace(-2, 4, 200)
    wells = [Residuals(values, values, np.full(200, 0.1))] * 2
    np.testing.assert_allclose(MeanCalibration.learn(wells, wells).expect(*wells[0][1:]), 10**values)


@pytest.mark.parametrize("method", METHODS)
def test_a_training_well_adds_up_to_its_own_measurements_however_the_wells_differ(method):
    wells = [scattered(number, factor) for number, factor in enumerate([0.2, 0.5, 1, 2, 5])]
    model = train(wells, recipe(method))
    for well in wells:
        assert model.predict(well).mean.mean() == pytest.approx(well.values("PERM").mean(), rel=0.1)


def test_one_plug_does_not_set_the_level_of_its_well(wells):
    lone = with_plugs(scattered(7, factor=0.01), every=ROWS)
    model = train([*(with_plugs(well, 4) for well in wells), lone], recipe("linear", "KH"))
    assert 0.5 < np.nanmean(model.predict(lone).mean) / scattered(7).values("PERM").mean() < 1


@pytest.mark.filterwarnings("ignore:Only one well")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("count", "every"), [(1, 20), (2, 40), (3, 40)])
def test_few_plugs_give_the_right_size_and_strange_logs_never_exceed_them(wells, method, count, every):
    cored = [with_plugs(well, every) for well in wells[:count]]
    model = train(cored, recipe(method, "KH"))
    plugs = np.concatenate([well.core.plugs.measurements["KH"].values for well in cored])
    assert 0.5 < model.predict(make_well(9), everywhere=True).mean.mean() / plugs.mean() < 2
    for strange in make_well(9, RHOB=lambda c: c["RHOB"] - 0.9), make_well(9, GR=lambda c: c["GR"] + 900):
        mean = model.predict(strange, everywhere=True).mean
        assert mean.min() > 0 and mean.max() <= plugs.max() * 1.0001


def test_a_wells_score_is_that_of_a_model_that_was_neither_fitted_nor_calibrated_on_it(wells):
    tight = scattered(7, factor=0.1)
    scored = evaluate([*wells, tight], linear("PERM"))
    expected = train(wells, linear("PERM")).predict(tight).mean.mean() / tight.values("PERM").mean()
    ratios = dict(scored.mean_ratio_by_well())
    assert ratios["W7"] == pytest.approx(expected, rel=1e-3) and 8 < expected < 12
    means = np.array([well.values("PERM").mean() for well in (*wells, tight)])
    found = np.array(list(ratios.values()))
    assert scored.mean_ratio() == pytest.approx(found @ means / means.sum(), rel=1e-3)
    assert scored.median_well_factor() == pytest.approx(np.median(np.maximum(found, 1 / found)), rel=0.01)
    assert list(engine.curve_well_table(scored)["Mean ratio"]) == list(found)
    assert engine.curve_summary_table([scored])["Mean ratio"][0] == scored.mean_ratio()


def test_a_target_on_a_linear_scale_has_none(wells):
    sonic = evaluate(wells, linear("DTC"))
    curve = sonic.model.predict(wells[0])
    assert curve.mean is None and "DTC_MEAN" not in curve.add_to(wells[0]).headings
    assert np.isnan(sonic.mean_ratio()) and "Mean ratio" not in engine.curve_summary_table([sonic])


def test_it_is_missing_just_where_the_prediction_is(run):
    def gap(name):
        return lambda c: np.where(np.arange(ROWS) < 50, np.nan, c[name])

    curve = run.model.predict(make_well(9, **{name: gap(name) for name in ("RHOB", "DPHI", "NPHI", "DTC")}))
    np.testing.assert_array_equal(np.isnan(curve.mean), np.arange(ROWS) < 50)


def test_it_is_saved_in_a_project_with_its_score(wells, run, tmp_path):
    new = make_well(9)
    project = engine.predict_in_project(Project().with_wells([*wells, new]).with_runs([run]), run.key, jobs=1)
    engine.save_project(project, tmp_path / "p.lithoscope")
    project = engine.load_project(tmp_path / "p.lithoscope")
    assert project.runs[run.key].mean_ratio() == run.mean_ratio() == pytest.approx(1, abs=0.05)
    for well in wells[0], new:
        mean = run.model.predict(well).mean
        np.testing.assert_allclose(project.wells[well.key].values("PERM_MEAN"), mean, rtol=1e-3)
        np.testing.assert_array_equal(project.runs[run.key].model.predict(well).mean, mean)
    assert list(project.without_run(run.key).wells[wells[0].key].headings) == list(wells[0].headings)


def test_the_command_line_scores_it_and_writes_it(wells, run, tmp_path, capsys):
    for well in wells:
        engine.convert(well, tmp_path / f"{well.name}.las")
    files, model = [str(path) for path in sorted(tmp_path.iterdir())], str(tmp_path / "m.lithomodel")
    options = ["--target", "PERM", "--method", "linear"]
    assert main(["evaluate", *files, *options, "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert record["mean_ratio"] == pytest.approx(run.mean_ratio(), rel=1e-3)
    assert record["wells"][0]["mean_ratio"] == pytest.approx(run.mean_ratio_by_well()[0][1], rel=1e-3)
    assert main(["train", *files, *options, "-o", model]) == 0
    assert main(["predict", model, files[0], "-o", str(tmp_path / "out")]) == 0
    las, curve = lasio.read(tmp_path / "out" / "W0.las"), run.model.predict(wells[0])
    assert las.curves["PERM_MEAN"].unit == "mD"
    np.testing.assert_allclose(las["PERM_MEAN"], curve.mean, rtol=1e-3)
    np.testing.assert_allclose(las["PERM_HELD"], curve.held_out.values, rtol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_costas_permeability_adds_up_in_held_out_wells(data, method):
    run = evaluate(engine.open_wells(data / "core/costa"), Recipe(method, target="CORE_PERM"))
    assert 0.7 < run.mean_ratio() < 1.4
    assert run.median_well_factor() < 2.2
