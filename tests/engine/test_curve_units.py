"""Models, formulas, splices and plugs agree on the unit that a number is in."""

import numpy as np
import pytest
from las_samples import made

from lithoscope.engine import LithoscopeError, Recipe, combine_wells, define, group_curves
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.depth_matching import is_porosity
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.roles.curve_units import POROSITY, quantity_of
from lithoscope.engine.logs.roles.values import curve_in_unit

FRACTIONS = np.linspace(0.05, 0.4, 30).round(4)


def model_inputs(trained_on, well, name):
    preparation = Preparation.learn([trained_on], Recipe(inputs=(name,), log10=False), [np.ones(30, bool)])
    return preparation.logs(well).values[:, 0]


@pytest.mark.parametrize(
    ("name", "unit", "scale"),
    [
        ("VSH", "%", 1),
        ("SW", "%", 1),
        ("SW", "%", 100),
        ("SW", "V/V", 100),
        ("PHIT", "V/V", 100),
        ("PHIT", "", 100),
    ],
)
def test_a_model_reads_a_curve_in_its_true_unit(name, unit, scale, tmp_path):
    sound, other = (
        made(tmp_path, {f"{name}.V/V": FRACTIONS}),
        made(tmp_path, {f"{name}.{unit}": FRACTIONS * scale}),
    )
    np.testing.assert_allclose(model_inputs(sound, other, name), FRACTIONS)
    np.testing.assert_allclose(model_inputs(other, sound, name), FRACTIONS * scale)
    (grouped,) = group_curves([other], "MINE", [name])
    np.testing.assert_allclose(input_values(grouped, "MINE", "v/v"), FRACTIONS)


def test_a_model_refuses_the_porosity_that_a_formula_refuses(tmp_path):
    sound, doubtful = made(tmp_path, {"PHIT.V/V": FRACTIONS}), made(tmp_path, {"PHIT.%": FRACTIONS})
    with pytest.raises(LithoscopeError, match="could be a fraction or in per cent"):
        input_values(define([doubtful], "NET = PHIT > 0.12")[0], "NET")
    with pytest.raises(LithoscopeError, match="could be a fraction or in per cent"):
        model_inputs(sound, doubtful, "PHIT")


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("PHIT.PU", np.append(FRACTIONS[1:] * 100, 140)),
        ("PHIT.DECP", FRACTIONS),
        ("PHIT.ODD", FRACTIONS),
        ("CILD.MMHO/M", FRACTIONS * 1000),
        ("GR.GAPI", FRACTIONS * 300),
        ("TVDSS.FT", -5000 - np.arange(30) / 2),
    ],
)
def test_a_sound_curve_is_unchanged_in_the_unit_that_its_header_spells(heading, values, tmp_path):
    well, (name, unit) = made(tmp_path, {heading: values}), heading.split(".")
    np.testing.assert_array_equal(curve_in_unit(well, name, unit), values)
    np.testing.assert_array_equal(model_inputs(well, well, f"curve:{name}"), values)


def test_each_run_of_a_curve_is_spliced_from_its_true_unit(tmp_path):
    lower = made(tmp_path, {"VSH.%": FRACTIONS}, 115 + np.arange(30) / 2)
    well = combine_wells(made(tmp_path, {"VSH.V/V": FRACTIONS}), lower)
    np.testing.assert_allclose(input_values(well, "VSH"), np.tile(FRACTIONS, 2))


def test_plugs_and_curves_are_known_for_porosities_by_the_same_names():
    porosities = [
        "CPOR",
        "CPORV",
        "Por He",
        "Helium porosity",
        "Porosidade",
        "PHI_core",
        "PHIT",
        "Пористость",
    ]
    others = ["Pore volume", "Vapor", "Graphite", "Report", "Porosity flag"]
    assert [name for name in porosities + others if is_porosity(name)] == porosities
    assert [name for name in porosities + others if quantity_of(name, "") == POROSITY] == porosities
