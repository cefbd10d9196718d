"""Predicting a curve, from wells to exports. The wells are synthetic."""

import json
import subprocess
import sys
from dataclasses import replace

import lasio
import numpy as np
import pytest
from curve_wells import ROWS, linear, make_well, rmse
from well_changes import shift_all

from lithoscope import engine
from lithoscope.engine import LithoscopeError, LithoscopeWarning, Project, Recipe, evaluate, train
from lithoscope.engine.cli.main import main
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.roles.matrix import curve_matrix, from_limestone
from lithoscope.engine.logs.roles.recognition import recognise_roles
from lithoscope.engine.logs.roles.values import with_role
from lithoscope.engine.wells.core import Core, Measurement, Plugs
from lithoscope.engine.wells.intervals import Intervals


@pytest.fixture(scope="module")
def wells():
    return [make_well(number) for number in range(5)]


@pytest.fixture(scope="module")
def sonic(wells):
    return train(wells, Recipe(target="DTC", settings={"rounds": 30}))


def test_predicts_a_new_well_inside_its_range(sonic):
    truth, curve = make_well(9).values("DTC"), sonic.predict(make_well(9, DTC=None))
    assert rmse(curve.values, truth) < 3
    assert 0.7 < np.mean((curve.low <= truth) & (truth <= curve.high)) < 0.9
    assert not curve.held_out
    assert curve.unfamiliar.mean() < 0.05
    assert sonic.predict(make_well(9, GR=lambda c: c["GR"] + 300)).unfamiliar.mean() > 0.9


def test_scores_come_from_wells_that_played_no_part(wells):
    odd = make_well(7, DTC=lambda c: c["DTC"] + 30)
    run = evaluate([*wells, odd], linear("dtc"))
    assert dict(run.metrics_by_well())["W7"].bias == pytest.approx(-30, abs=1)
    assert list(engine.curve_well_table(run)["Well"]) == ["W0", "W1", "W2", "W3", "W4", "W7"]
    assert engine.curve_summary_table([run])["RMSE"][0] == run.metrics().rmse


def test_a_training_wells_held_out_curve_owes_nothing_to_its_own_target(wells):
    odd = make_well(0, DTC=lambda c: c["DTC"] + 30)
    usual = train(wells, linear("DTC")).predict(wells[0])
    curve = train([odd, *wells[1:]], linear("DTC")).predict(replace(odd, name="Renamed"))
    assert np.array_equal(curve.held_out.values, usual.held_out.values)
    # The final fit has learnt from the well, which is one of five.
    assert np.mean(curve.values - usual.values) == pytest.approx(30 / 5, abs=1)


def test_one_well_is_held_out_in_blocks_and_says_so(wells):
    run = evaluate(wells[:1], linear("DTC"))
    assert run.split == "blocks"
    assert "Only one well" in run.notes[0]
    assert not np.isnan(run.model.predict(wells[0]).values).any()


def test_permeability_is_modelled_in_logs_and_fractions_keep_their_limits(wells):
    run = evaluate(wells, linear("PERM"))
    assert run.model.target.is_log
    assert run.metrics().rmse < 0.3
    assert run.model.predict(make_well(9)).low.min() > 0
    curve = train(wells, linear("VSH")).predict(make_well(9, GR=lambda c: 2 * c["GR"] - 38))
    assert (curve.low.min(), curve.high.max()) == (0, 1)


def test_the_target_in_disguise_is_never_a_default_input(wells):
    assert train(wells, linear("RHOB")).preparation.inputs == ("GR", "DT", "NPHI")
    assert "PHIE" not in train(wells, linear("PERM")).preparation.inputs
    with pytest.warns(LithoscopeWarning, match="DPHI may be RHOB in disguise"):
        train(wells, linear("RHOB", inputs=("GR", "DPHI")))
    with pytest.raises(LithoscopeError, match="is DTC or is made from it"):
        train(wells, linear("DTC", inputs=("GR", "DT")))


def test_a_copied_resistivity_is_not_an_input():
    def resistivity(curves):
        return 0.05 / (curves["PHIE"] + 0.02) ** 2

    copied = [
        make_well(n, {"RDEP": "ohm.m", "RMED": "ohm.m"}, RDEP=resistivity, RMED=resistivity) for n in range(3)
    ]
    with pytest.warns(LithoscopeWarning, match="Rm is a copy of RDEP"):
        assert "Rm" not in train(copied, linear("RDEP")).preparation.inputs


def test_targets_in_other_units_and_names_are_brought_together(wells):
    metric = make_well(4, {"DT": "us/m"}, DTC=None, DT=lambda c: c["DTC"] / 0.3048)
    assert evaluate([*wells[:4], metric], linear("DTC")).metrics() == pytest.approx(
        evaluate(wells, linear("DTC")).metrics(), rel=1e-3
    )
    darcies = make_well(4, {"PERM": "D"}, PERM=lambda c: c["PERM"] / 1000)
    assert evaluate([*wells[:4], darcies], linear("PERM")).metrics().rmse < 0.3
    with pytest.raises(LithoscopeError, match="like a percentage in W4"):
        train([*wells[:4], make_well(4, PHIE=lambda c: 100 * c["PHIE"])], linear("PHIE"))


def test_plugs_train_at_log_depth(wells):
    def with_plugs(well):
        values = well.values("PERM")[5::10]
        plugs = Plugs(well.depth[5::10] - 3, {"K air": Measurement("mD", values, values < 0)})
        return replace(well, core=Core(plugs=plugs, shifts=shift_all(3.0, fitted=True)))

    run = evaluate(list(map(with_plugs, wells)), linear("k air"))
    assert run.metrics().samples == 200
    assert run.metrics().rmse < 0.3
    assert "fitted to their own core" in run.notes[0]
    assert "K_air_PRED" in run.model.predict(make_well(9)).add_to(make_well(9)).headings
    with pytest.raises(LithoscopeError, match="no gaps to fill"):
        run.model.predict(wells[0], fill_gaps=True)


def test_gaps_and_bad_hole_are_filled_and_flagged(wells):
    rows = np.arange(ROWS)
    well = make_well(
        9,
        {"DRHO": "g/cm3"},
        RHOB=lambda c: np.select([rows < 50, rows >= 350], [np.nan, 1.5], c["RHOB"]),
        DRHO=lambda c: np.where(rows >= 350, 0.4, 0.01),
        DPHI=None,
    )
    well = replace(well, exclusions=replace(well.exclusions, density_correction=0.2))
    curve = train(wells, linear("RHOB")).predict(well, fill_gaps=True)
    assert np.array_equal(curve.is_filled, (rows < 50) | (rows >= 350))
    assert np.array_equal(curve.filled[50:350], well.values("RHOB")[50:350])
    assert rmse(curve.filled, make_well(9).values("RHOB")) < 0.02


def test_a_cut_off_on_the_target_limits_only_training(wells):
    run = evaluate(wells, linear("DTC", selection=Selection(where="DTC < 90")))
    assert run.held_out.measured.max() < 90
    assert not np.isnan(run.model.predict(make_well(9, DTC=None)).values).any()


def test_says_what_is_wrong(wells, sonic):
    with pytest.raises(LithoscopeError, match=r"called DTX\. Choose from GR"):
        train(wells, linear("DTX"))
    with pytest.raises(LithoscopeError, match="cannot predict a curve"):
        train(wells, Recipe("fuzzy", target="DTC"))
    with pytest.raises(LithoscopeError, match="has no RHOB, NPHI"):
        sonic.predict(make_well(9, RHOB=None, DPHI=None, NPHI=None))


def test_a_projects_prediction_is_saved_and_is_stale_when_its_inputs_change(wells, sonic, tmp_path):
    run, new = CurveRun(sonic), make_well(9, DTC=None)
    project = engine.predict_in_project(Project().with_wells([wells[0], new]).with_runs([run]), run.key)
    engine.save_project(project, tmp_path / "p.lithoscope")
    project = engine.load_project(tmp_path / "p.lithoscope")
    well = project.wells[new.key]
    assert well.curves["DTC_PRED"].origin == "model"
    assert "DT" not in recognise_roles(well).roles
    assert well.values("DTC_PRED") == pytest.approx(sonic.predict(new).values, abs=1e-3)
    assert "DTC_PRED" in project.with_formula("V = 304.8 / DTC_PRED").wells[new.key].headings
    changed = project.with_wells([engine.with_role(well, "GR", None)])
    assert changed.wells[new.key].headings["DTC_PRED"].description.startswith("STALE")
    np.testing.assert_array_equal(changed.wells[new.key].values("DTC_PRED"), well.values("DTC_PRED"))
    assert list(changed.without_run(run.key).wells[new.key].headings) == list(new.headings)
    again = engine.predict_in_project(changed, run.key).wells[new.key]
    assert again.headings["DTC_PRED"].description.startswith("DTC predicted")
    assert "Predict again" in changed.curve_reviews[run.key][new.key].problem
    assert "DTC_PRED" in changed.wells[wells[0].key].headings
    assert "DTC_PRED" not in project.without_run(run.key).wells[wells[0].key].headings


def test_a_facies_model_can_use_a_prediction_and_refuses_a_well_without_it(wells, sonic):
    def with_core(well):
        return replace(well, core=Core(Intervals.from_samples(well.depth, 1.0 + (well.values("DTC") > 85))))

    cored = [sonic.predict(well).add_to(with_core(well)) for well in wells]
    model, new = train(cored, Recipe("bayes", inputs=("GR", "NPHI", "DTC_PRED"))), make_well(9, DTC=None)
    codes = model.classify(sonic.predict(new).add_to(new)).codes
    assert np.mean(codes == 1 + (make_well(9).values("DTC") > 85)) > 0.85
    with pytest.raises(LithoscopeError, match="Predict DTC in it first"):
        model.classify(new)


def test_the_command_line_from_training_to_las(wells, tmp_path, capsys):
    for folder, members in {"old": wells, "new": [make_well(9, DTC=None)]}.items():
        (tmp_path / folder).mkdir()
        for well in members:
            engine.convert(well, tmp_path / folder / f"{well.name}.las")
    old, new, out, model = (str(tmp_path / name) for name in ("old", "new", "out", "m.lithomodel"))
    assert main(["evaluate", old, "--target", "DTC", "--method", "linear", "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)
    assert record["r2"] > 0.9
    assert len(record["wells"]) == 5
    assert main(["train", old, "--target", "DTC", "--set", "rounds=20", "-o", model]) == 0
    script = (
        "import sys; from lithoscope.engine.cli.main import main; assert main(sys.argv[1:]) == 0; "
        "assert not {'sklearn', 'pandas', 'scipy', 'lightgbm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "predict", model, new, "-o", out], check=True)
    las = lasio.read(tmp_path / "out" / "W9.las")
    assert las.curves["DTC_PRED"].unit == "us/ft"
    assert (las["DTC_LOW"] < las["DTC_PRED"]).all()
    assert (las["DTC_PRED"] < las["DTC_HIGH"]).all()
    assert rmse(las["DTC_PRED"], make_well(9).values("DTC")) < 4

    # Predicting an export again replaces its prediction, and another target's export is left alone.
    assert main(["predict", model, out, "-o", str(tmp_path / "again")]) == 0
    assert lasio.read(tmp_path / "again" / "W9.las").keys() == las.keys()
    engine.predict_files(train(wells, linear("VSH")), new, out)
    assert sorted(path.name for path in (tmp_path / "out").glob("*.las")) == ["W9.las", "W9_VSH.las"]
    assert main(["classify", model, new, "-o", out]) == 1
    assert "Use predict" in capsys.readouterr().err


def test_a_log_is_repaired_in_the_bad_hole_that_training_left_out():
    is_bad = np.arange(ROWS) // 50 == 3
    wells = [make_well(number, {"DRHO": "g/cm3"}, DRHO=lambda _: 0.01 + 0.3 * is_bad) for number in range(4)]
    wells = [engine.leave_out(well, density_correction=0.15) for well in wells]
    model = train(wells[:3], linear("DTC"))
    assert model.sample_count == 3 * (~is_bad).sum()
    for well in wells[3], engine.leave_out(wells[3], density_correction=None):
        curve = model.predict(well, fill_gaps=True)
        assert np.isfinite(curve.values).all()
        np.testing.assert_array_equal(curve.is_filled, is_bad)


def test_a_training_well_of_one_value_is_predicted_by_a_fit_that_never_saw_it(wells):
    flat = make_well(7, PHIE=lambda _: np.full(ROWS, 0.25))
    model = train([*wells[:3], flat], linear("PHIE"))
    curve, truth = model.predict(flat), make_well(7).values("PHIE")
    assert rmse(curve.held_out.values, truth) < 0.01


def test_doubtful_tops_give_a_warning(field):
    model = train(field[:3], linear("GR", inputs=("PHI", "N-D", "Rta")))
    with pytest.warns(LithoscopeWarning, match="it has no tops"):
        model.predict(replace(field[4], tops=()))


def test_a_held_out_wells_permeability_does_not_set_the_floor_of_its_own_prediction(wells):
    tight = make_well(0, PERM=lambda columns: columns["PERM"] / 1000)
    usual, changed = (evaluate([first, *wells[1:]], linear("PERM")).held_out for first in (wells[0], tight))
    np.testing.assert_array_equal(changed.predicted[changed.well == 0], usual.predicted[usual.well == 0])
    np.testing.assert_array_equal(changed.low[changed.well == 0], usual.low[usual.well == 0])


@pytest.mark.parametrize("target", ["RHOB", "PHIE"])
def test_depths_that_were_left_out_are_filled_or_else_kept(wells, target):
    rows, truth = np.arange(ROWS), make_well(9).values(target)
    is_bad, is_blind = (rows >= 100) & (rows < 200), (rows >= 190) & (rows < 200)
    others = {
        name: lambda c, name=name: np.where(is_blind, np.nan, c[name]) for name in ("GR", "NPHI", "DTC")
    }
    well = make_well(9, DPHI=None, **others, **{target: lambda c: c[target] + 0.3 * is_bad})
    well = engine.leave_out(well, ranges=[(well.depth[100], well.depth[200])])
    curve = train(wells, linear(target, inputs=("GR", "NPHI", "DT"))).predict(well, fill_gaps=True)
    np.testing.assert_array_equal(curve.is_filled, is_bad & ~is_blind)
    np.testing.assert_array_equal(curve.filled[~curve.is_filled], well.values(target)[~curve.is_filled])
    assert rmse(curve.filled[100:190], truth[100:190]) < 0.03


def test_a_filled_log_says_whether_it_was_edited(wells):
    model, well = train(wells, linear("NPHI", inputs=("GR", "DT"))), make_well(9)
    for state, each in ("measured", well), ("edited", engine.edit_log(well, "NPHI", "gain", offset=0.05)):
        headings = {heading.mnemonic: heading for heading in model.predict(each, fill_gaps=True).curves()}
        assert headings["NPHI_FILLED"].description.startswith(f"NPHI as {state}")


@pytest.mark.parametrize("matrix", ["limestone", "sandstone", "dolomite"])
@pytest.mark.parametrize("role", ["NPHI", "DPHI"])
def test_a_filled_porosity_stays_on_the_matrix_that_it_was_logged_on(wells, role, matrix):
    truth = from_limestone(role, make_well(9).values(role), matrix).round(4)
    well = make_well(9, RHOB=None, **{role: lambda _: np.where(np.arange(ROWS) < 100, np.nan, truth)})
    well = with_role(well, role, role, matrix=matrix)
    curve = train(wells, linear(role, inputs=("GR", "DT"))).predict(well, fill_gaps=True)
    np.testing.assert_array_equal(curve.filled[100:], truth[100:])
    assert abs(np.mean(curve.filled[:100] - truth[:100])) < 0.01
    matrices = {heading.mnemonic: curve_matrix(heading) for heading in curve.curves()}
    assert (matrices[f"{role}_FILLED"], matrices[f"{role}_PRED"]) == (matrix, "limestone")
