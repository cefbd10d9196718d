"""Any curve, formula or zone as an input, and selections that travel with the model."""

from dataclasses import replace

import numpy as np
import pytest

from lithoscope.engine import LithoscopeError, Recipe, Selection, define, load_model, save_model, train
from lithoscope.engine.learning.input_choice import unused_curves
from lithoscope.engine.logs.inputs.selections import Lasso
from lithoscope.engine.logs.inputs.values import available_inputs, input_values
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.zones import in_zones


def with_curve(well, name, values, unit=""):
    samples = replace(well.samples, columns={**well.samples.columns, name: values})
    return well.with_samples(samples, {**well.headings, name: Heading(name, unit)})


def share_correct(model, well):
    return (model.classify(well).codes == model.scheme.codes_at(well.core.facies, well.depth)).mean()


@pytest.fixture(scope="module")
def wells(field, scheme):
    """Cored wells with curves that no role knows, which all but give the facies away."""
    made, draws = [], np.random.default_rng(0)
    for well in field[:4]:
        codes = scheme.codes_at(well.core.facies, well.depth)
        noisy = codes + draws.normal(0, 0.1, len(codes))
        well = with_curve(well, "QUIRK", noisy / 10, "V/V")
        well = with_curve(well, "FLOW", 10 ** (noisy - 6), "mD")
        made.append(with_curve(well, "CUTTINGS", np.array([scheme[code].name for code in codes])))
    return made


@pytest.mark.parametrize("curve", ["quirk", "FLOW", "CUTTINGS"])
def test_any_curve_is_an_input(wells, scheme, curve, tmp_path):
    save_model(train(wells[:3], Recipe("rbf", inputs=("GR", curve)), scheme), tmp_path / "model")
    assert share_correct(load_model(tmp_path / "model"), wells[3]) > 0.85


def test_scales_are_suggested_and_can_be_changed(wells, scheme):
    recipe = Recipe("bayes", inputs=("GR", "ILD", "QUIRK", "FLOW", "zone"))
    preparation = train(wells, recipe, scheme).preparation
    assert preparation.inputs == ("GR", "Rta", "QUIRK", "FLOW", "Zone")
    assert preparation.logarithms == ("GR", "Rta", "FLOW") and "Zone = C1 SH" in preparation.columns
    changed = train(wells, replace(recipe, scales={"flow": "linear", "QUIRK": "log", "GR": "linear"}), scheme)
    assert changed.preparation.logarithms == ("Rta", "QUIRK")


def test_defaults_are_recognised_logs_only_and_the_rest_are_named(wells, scheme):
    inputs = train(wells, Recipe("bayes"), scheme).preparation.inputs
    assert unused_curves(wells, inputs) == ["QUIRK", "FLOW", "CUTTINGS"]
    assert available_inputs(wells)["QUIRK"] == 4 and "ILD" not in available_inputs(wells)


def test_a_curve_in_another_unit_is_converted_or_refused(wells, scheme):
    model = train(define(wells[:3], "Q = 2 * QUIRK"), Recipe("bayes", inputs=("GR", "QUIRK", "Q")), scheme)
    in_percent = with_curve(wells[3], "QUIRK", 100 * wells[3].values("QUIRK"), "%")
    np.testing.assert_array_equal(model.classify(in_percent).codes, model.classify(wells[3]).codes)
    with pytest.raises(LithoscopeError, match="QUIRK is in mV"):
        model.classify(with_curve(wells[3], "QUIRK", wells[3].values("QUIRK"), "mV"))


@pytest.mark.parametrize("name", ["CUTTINGS", "HINT"])
def test_the_label_and_what_is_made_from_it_are_refused(wells, scheme, name):
    labelled = define([with_core_curve(well, "CUTTINGS") for well in wells], "HINT = CUTTINGS = 'Mudstone'")
    with pytest.raises(LithoscopeError, match="the label"):
        train(labelled, Recipe("bayes", inputs=("GR", name)), scheme)


def test_a_model_carries_its_formulas_to_new_wells(wells, scheme, tmp_path):
    defined = define(wells[:3], "A = log10(FLOW)", "B = A + 6", "UNUSED = GR")
    save_model(train(defined, Recipe("bayes", inputs=("GR", "B")), scheme), tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert [formula.name for formula in model.preparation.settings.formulas] == ["A", "B"]
    (with_own_meaning,) = define(wells[3:], "B = 0")
    assert share_correct(model, wells[3]) == share_correct(model, with_own_meaning) > 0.85


def test_a_selection_travels_with_the_model(field, scheme, tmp_path):
    selection = Selection(zones=("c1 lm", "C2 LM"), where="GR < 60")
    save_model(train(field, Recipe("bayes", selection=selection), scheme), tmp_path / "model")
    well = field[9]
    expected = in_zones(well, selection.zones) & (well.values("GR") < 60)
    np.testing.assert_array_equal(~np.isnan(load_model(tmp_path / "model").classify(well).codes), expected)
    assert selection.count([well]) == (expected.sum(), 1)


@pytest.mark.parametrize(
    "selection", [Selection(depths=((2850, 2900),)), Selection(where="2850 <= MD < 2900")]
)
def test_depths_keep_their_unit_in_a_well_with_another(field, selection):
    well, fixed = field[0], selection.with_units_of(field)
    metric = replace(well, depth_unit="m").with_samples(
        replace(well.samples, depth=well.depth * 0.3048 + 1e-9)
    )
    np.testing.assert_array_equal(fixed.mask(metric), (well.depth >= 2850) & (well.depth < 2900))
    with pytest.raises(LithoscopeError, match="ambiguous"):
        selection.with_units_of([well, metric])


def test_a_lasso_selects_what_lies_inside_it(field):
    gamma, porosity = (input_values(field[0], name) for name in ("GR", "PHI"))
    triangle = Selection(lasso=Lasso("GR", "PHI", ((0, 0), (100.001, 0), (0, 30))))
    np.testing.assert_array_equal(triangle.mask(field[0]), gamma / 100.001 + porosity / 30 < 1)


@pytest.mark.parametrize(
    ("selection", "message"),
    [(Selection(zones="Brent"), "no zone called Brent"), (Selection(where="PHIX < 4"), "called PHIX")],
)
def test_a_selection_of_what_no_well_has_is_refused(field, selection, message):
    with pytest.raises(LithoscopeError, match=message):
        train(field, Recipe("bayes", selection=selection))
