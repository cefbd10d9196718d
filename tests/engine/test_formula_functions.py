"""The functions of petrophysics, each against a worked value."""

import numpy as np
import pytest

from lithoscope.engine import LithoscopeError, define
from lithoscope.engine.logs.inputs.formula_functions import READY_MADE, simandoux
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Assignment, Well

COLUMNS = {
    "RHOB": ("g/cm3", 2.32),
    "NPHI": ("v/v", 0.2),
    "DT": ("us/ft", 100),
    "RT": ("ohm.m", 20),
    "TVD": ("m", 2000),
    "PHIE": ("%", 20),
    "VSH": ("%", 20),
    "PERM": ("D", 0.1),
    "TEMP_F": ("DEGF", 200),
    "TEMP_C": ("DEGC", 80),
    "KELVIN": ("", 353),
}
LOGS = LogSet(
    Heading("DEPT"),
    {name: Heading(name, unit) for name, (unit, _) in COLUMNS.items()},
    Samples(
        np.array([2000.0, 2001]),
        {
            name: np.array([value, 2001.0 if name == "TVD" else np.nan])
            for name, (_, value) in COLUMNS.items()
        },
    ),
)
ROLES = {name: Assignment(name, COLUMNS[name][0]) for name in list(COLUMNS)[:5]}
WELL = Well.from_log_set("Teasel", "m", LOGS, roles=ROLES)


def compute(expression):
    (well,) = define([WELL], f"RESULT = {expression}")
    return input_values(well, "RESULT")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("neutron_porosity(NPHI, 2.65)", 0.245),
        ("neutron_porosity(NPHI, 2.68)", 0.2225),
        ("neutron_porosity(NPHI, 2.71)", 0.2),
        ("neutron_porosity(NPHI, 2.87)", 0.152632),
        ("neutron_density_porosity(NPHI, RHOB, 2.65)", (0.245 + 0.2) / 2),
        ("neutron_density_porosity(NPHI, RHOB, 2.71, 1.1)", (0.2 + 0.39 / 1.61) / 2),
        ("neutron_density_gas_porosity(NPHI, RHOB, 2.65)", 0.223635),
        ("neutron_density_gas_porosity(NPHI * 0, 2.98, 2.71)", 0),
        ("sonic_porosity(DT, 55.5)", 1 / 3),
        ("simandoux(RT, PHIE, VSH, 0.05, 2)", (-0.1 + 0.17**0.5) / 1.6),
        ("simandoux(RT, PHIE, VSH, 0.05, 2, n=1)", 0.05 / 0.9),
        ("simandoux(RT, PHIE, 0, 0.05, 2, a=0.62, m=2.15, n=2.5)", (0.031 / 0.2**2.15 / 20) ** 0.4),
        ("simandoux(RT, 0, VSH, 0.05, 2)", 1),
        ("simandoux(RT / 100, PHIE, VSH, 0.05, 2)", 1),
        ("indonesia(RT, PHIE, VSH, 0.05, 2)", 0.210842),
        ("indonesia(RT, PHIE, VSH, 0.05, 2, n=2.5)", 0.210842**0.8),
        ("indonesia(RT, PHIE, 0, 0.05, 2)", 0.25),
        ("indonesia(RT, 0, VSH, 0.05, 2)", 1),
        ("rw_at_celsius(0.1, 25, TEMP_C)", 0.045813),
        ("rw_at_fahrenheit(0.1, 75, TEMP_F)", 0.039546),
        ("rw_at_celsius(0.1, 25, KELVIN)", np.nan),
        ("timur(PHIE, 0.2)", 180.306),
        ("fzi(PERM, PHIE)", 2.80850),
        ("fzi(PERM, 20)", 0.0314 * (100 / 0.2) ** 0.5 * 4),
        ("rw_at_celsius(0.1, 25, TEMP_F)", 0.1 * 46.5 / (168 / 1.8 + 21.5)),
        ("rw_at_fahrenheit(0.1, 75, TEMP_C)", 0.1 * 81.77 / 182.77),
        ("winland_r35(PERM, PHIE)", 6.08009),
    ],
)
def test_a_function_gives_the_worked_value_and_leaves_gaps_missing(expression, expected):
    np.testing.assert_allclose(compute(expression), [expected, np.nan], rtol=2e-5)


@pytest.mark.parametrize("n", [0.5, 1, 1.6, 2, 2.7, 4, 8])
def test_simandoux_solves_its_equation_for_any_n(n):
    draws = np.random.default_rng(0)
    saturation, porosity, shale = 10 ** draws.uniform([[-2], [-3], [-4]], [[0], [-0.4], [0]], (3, 20_000))
    resistivity = 1 / (porosity**1.9 * saturation**n / (0.8 * 0.05) + shale * saturation / 3)
    found = simandoux(resistivity, porosity, shale, 0.05, 3, 0.8, 1.9, n)
    np.testing.assert_allclose(found, saturation, rtol=1e-9)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("rw_at_fahrenheit(0.1, 25, TEMP_F)", "Check the unit"),
        ("rw_at_celsius(0.1, 298, 353)", "Check the unit"),
    ],
)
def test_a_temperature_in_the_wrong_unit_is_refused(expression, message):
    with pytest.raises(LithoscopeError, match=message):
        compute(expression)


@pytest.mark.parametrize("title", [title for title in READY_MADE if "temperature" in title])
def test_ready_made_rw_falls_with_depth(title):
    assert compute(READY_MADE[title].expression)[0] == pytest.approx(0.05, abs=0.002)
