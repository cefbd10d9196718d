"""A training well is given the final fit, and another model reads it held out. The wells are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from curve_wells import ROWS, linear, make_well

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Selection, evaluate, train
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.intervals import Intervals

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
HELD = {
    "PERM_PRED": "PERM_HELD",
    "PERM_LOW": "PERM_HELD_LOW",
    "PERM_HIGH": "PERM_HELD_HIGH",
    "PERM_MEAN": "PERM_HELD_MEAN",
}


@pytest.fixture(scope="module")
def measured():
    return [make_well(n, PERM=lambda c, n=n: c["PERM"] * 3**n) for n in range(4)]


@pytest.fixture(scope="module")
def first(measured):
    return train(measured, linear("PERM", inputs=("GR", "RHOB")))


@pytest.fixture(scope="module")
def wells(measured, first):
    return [first.predict(well).add_to(well) for well in measured]


def reading(name, **options):
    return linear("DTC", inputs=("NPHI", name), scales={name: "linear"}, **options)


def as_read(model, well):
    return model.read_logs(well).values[:, 1]


def reopened(wells, folder, suffix):
    if suffix == ".lithoscope":
        engine.save_project(Project().with_wells(wells), folder / f"p{suffix}")
        return list(engine.load_project(folder / f"p{suffix}").wells.values())
    for well in wells:
        engine.convert(well, folder / f"{well.name}{suffix}")
    return engine.open_wells(sorted(folder.iterdir()), depth_unit="m")


def without(well, *names):
    return well.with_log_sets(each.without(names) for each in well.log_sets)


def test_a_training_well_has_the_final_fit_and_the_held_out_curves_beside_it(measured, first, wells):
    stranger = replace(make_well(0, PERM=None, VSH=None), name="New")
    as_new = first.predict(stranger)
    assert as_new.held_out is None and "PERM_HELD" not in as_new.add_to(stranger).headings
    np.testing.assert_array_equal(first.predict(measured[0]).values, as_new.values)
    np.testing.assert_array_equal(first.predict(measured[0]).high, as_new.high)
    # The first and the last well are held out together.
    unseen = train(measured[1:3], linear("PERM", inputs=("GR", "RHOB"))).predict(measured[3])
    is_above_floor = unseen.values > 1
    assert wells[3].values("PERM_HELD")[is_above_floor] == pytest.approx(unseen.values[is_above_floor], 0.01)
    assert "trained on this well" in wells[3].headings["PERM_PRED"].description
    assert "this well held out" in wells[3].headings["PERM_HELD"].description


@pytest.mark.parametrize("suffix", ["", ".las", ".lithoscope"])
@pytest.mark.parametrize("name", HELD)
def test_another_model_reads_the_held_out_curve(wells, name, suffix, tmp_path):
    again = reopened(wells, tmp_path, suffix) if suffix else wells
    model = train(again, reading(name))
    assert not np.allclose(wells[1].values(name), wells[1].values(HELD[name]), rtol=0.05)
    np.testing.assert_allclose(as_read(model, again[1]), wells[1].values(HELD[name]), rtol=1e-6)


def test_in_a_new_well_it_reads_the_prediction_itself_and_needs_it(first, wells):
    model, new = train(wells, reading("PERM_MEAN")), make_well(9, PERM=None)
    predicted = first.predict(new).add_to(new)
    np.testing.assert_allclose(as_read(model, predicted), predicted.values("PERM_MEAN"))
    with pytest.raises(LithoscopeError, match=r"has no PERM_MEAN.*Predict PERM in it first"):
        model.predict(new)


def test_a_formula_is_held_out_for_a_model_and_not_for_pay(wells):
    well, *others = Project().with_wells(wells).with_formula("LK = log10(PERM_PRED)").wells.values()
    model = train([well, *others], reading("LK"))
    np.testing.assert_allclose(as_read(model, well), np.log10(well.values("PERM_HELD")))
    for each in well, model.preparation.prepare_for_pay(well):
        np.testing.assert_allclose(input_values(each, "LK"), np.log10(well.values("PERM_PRED")))


def test_a_models_cut_off_reads_the_held_out_curve(wells):
    model = train(wells, linear("DTC", inputs=("NPHI", "GR"), selection=Selection(where="PERM_PRED > 50")))
    np.testing.assert_array_equal(~np.isnan(as_read(model, wells[1])), wells[1].values("PERM_HELD") > 50)


def test_a_prediction_that_plays_a_role_is_held_out(measured):
    well = train(measured, linear("DTC", inputs=("GR", "RHOB"))).predict(measured[0]).add_to(measured[0])
    model = train(measured, linear("VSH", inputs=("NPHI", "DT")))
    np.testing.assert_allclose(
        as_read(model, engine.with_role(well, "DT", "DTC_PRED")), well.values("DTC_HELD")
    )


@pytest.mark.parametrize("suffix", ["", ".las", ".csv"])
def test_a_wells_own_permeability_cannot_flatter_its_facies_score(suffix, tmp_path):
    def by_chance(number, **others):
        """No log knows the facies, but the permeability does."""
        facies = np.repeat(np.random.default_rng(50 + number).integers(1, 3, ROWS // 10), 10)
        return make_well(number, PERM=lambda _: 10.0**facies, ROCK=lambda _: facies.astype(float), **others)

    def score(wells, name):
        cored = [replace(w, core=Core(Intervals.from_samples(w.depth, w.values("ROCK")))) for w in wells]
        return evaluate(cored, Recipe("bayes", inputs=("GR", name), scales={name: "log"})).metrics().correct

    wells = [by_chance(number) for number in range(4)]
    model = train(wells, Recipe(target="PERM"))
    wells = [model.predict(well).add_to(well) for well in wells]
    assert np.mean((wells[0].values("PERM_PRED") > 10**1.5) == (wells[0].values("ROCK") == 2)) > 0.8
    copies = [
        by_chance(number, COPY=lambda _, w=well: w.values("PERM_HELD")) for number, well in enumerate(wells)
    ]
    wells = reopened(wells, tmp_path, suffix) if suffix else wells
    assert score(wells, "PERM_PRED") == score(copies, "COPY") < 0.7


@pytest.mark.parametrize("suffix", ["", ".las"])
def test_a_final_fit_whose_held_out_curve_is_lost_is_refused(wells, suffix, tmp_path):
    lost = [without(wells[0], *HELD.values()), *wells[1:]]
    lost = reopened(lost, tmp_path, suffix) if suffix else lost
    cause = "PERM_PRED in W0 comes from a fit that was trained on that well.*PERM_HELD, has been lost"
    with pytest.raises(LithoscopeError, match=cause):
        train(lost, reading("PERM_PRED"))
    with pytest.raises(LithoscopeError, match=cause):
        train(wells, reading("PERM_PRED")).predict(lost[0])
    assert train(lost, reading("GR")).predict(lost[0])


def test_its_description_betrays_a_final_fit_when_another_program_drops_its_lineage(wells, tmp_path):
    engine.convert(without(wells[0], *HELD.values()), path := tmp_path / "W0.las")
    path.write_text("".join(line for line in path.read_text().splitlines(True) if "_LINEAGE" not in line))
    with pytest.raises(LithoscopeError, match="has been lost"):
        train(wells, reading("PERM_PRED")).read_logs(engine.open_wells(path)[0])


def test_an_exported_formula_of_the_final_fit_is_refused_until_it_is_a_formula_again(wells, tmp_path):
    formula = "LK = log10(PERM_PRED)"
    with_formula = list(Project().with_wells(wells).with_formula(formula).wells.values())
    again = reopened(with_formula, tmp_path, ".las")
    with pytest.raises(LithoscopeError, match="LK in W0 comes from a fit that was trained on that well"):
        train(again, reading("LK"))
    model = train(with_formula, reading("LK"))
    np.testing.assert_allclose(as_read(model, again[0]), np.log10(wells[0].values("PERM_HELD")))


def test_a_held_out_curve_cannot_be_chosen_as_an_input(wells):
    with pytest.raises(LithoscopeError, match=r"Only training wells have PERM_HELD_MEAN.*Use PERM_MEAN"):
        train(wells, reading("PERM_HELD_MEAN"))


def test_a_third_model_can_read_the_second_in_a_well_that_trained_only_the_first(wells):
    second = train(wells[1:], reading("PERM_PRED"))
    wells = [second.predict(well).add_to(well) for well in wells]
    third = train(wells, linear("VSH", inputs=("GR", "DTC_PRED")))
    np.testing.assert_allclose(as_read(third, wells[0]), wells[0].values("DTC_PRED"))
    np.testing.assert_allclose(as_read(third, wells[1]), wells[1].values("DTC_HELD"))


def test_a_measured_curve_with_a_predictions_name_is_read_as_it_is(measured):
    own = [make_well(number, DTC_MEAN=lambda c: c["NPHI"]) for number in range(3)]
    sonic = train(own, linear("DTC", inputs=("GR", "RHOB")))
    own = [sonic.predict(well).add_to(well) for well in own]
    model = train(own, linear("VSH", inputs=("GR", "DTC_MEAN", "RHOB")))
    np.testing.assert_allclose(as_read(model, own[0]), own[0].values("NPHI"))
    assert model.predict(make_well(9))
