from dataclasses import replace

import numpy as np
import pytest
from las_samples import NAN, case, made, noted

from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import has_role, role_values, with_auto_role, with_role
from lithoscope.engine.wells.cored_well import with_core_curve

DENSITY = np.array([2.2, 2.3, 2.4, 2.5])


@pytest.mark.parametrize(
    ("line", "value", "role", "expected"),
    [
        ("NPHI.%", 21, "NPHI", 0.21),
        ("NPHI.", 21, "NPHI", 0.21),
        ("NPHI.V/V", 21, "NPHI", 0.21),
        ("tnph.PU", 0.21, "NPHI", 0.21),
        ("NEUT.dec", 0.21, "NPHI", 0.21),
        ("NEUT.", 0.21, "NPHI", 0.21),
        ("RHOB.K/M3", 2350, "RHOB", 2.35),
        ("RHOZ.G/CC", 2350, "RHOB", 2.35),
        ("RHOB.G/CC", 2.368, "DPHI", 0.2),
        ("DPHI_SS.V/V", 0.2, "RHOB", 2.32),
        ("DT.µs/m", 250, "DT", 76.2),
        ("DT.", 300, "DT", 91.44),
        ("DT.US/F", 190, "DT", 190),
        ("VP.km/s", 3.048, "DT", 100),
        ("CILD.MMHO/M", 200, "RT", 5),
        ("ILD.mS/m", 200, "RT", 5),
        ("POTA.", 0.02, "K", 2),
        ("CALI.MM", 254, "CALI", 10),
        ("GR_EDIT.API", 50, "GR", 50),
        ("RHOC.G/CC", 0.02, "DRHO", 0.02),
        ("SGRD.OHMM", 9, "RS", 9),
        ("U.PPM", 3, "U", 3),
        ("x_loc.ft", 1000, "X", 304.8),
    ],
)
def test_same_rock_gives_same_value(line, value, role, expected, tmp_path):
    well = made(tmp_path, {line: [value, value, NAN]})
    assert has_role(well, role) and len(well.roles) == 1
    np.testing.assert_allclose(role_values(well, role), [expected, expected, NAN])


@pytest.mark.parametrize(
    ("line", "value"),
    [
        *(("NEUT.CPS", 30), ("NEUT.", 30), ("NEUT.API", 30), ("GR.CPS", 50), ("GRAIN.G/CC", 2.6)),
        *(("U.B/CM3", 9), ("U.", 9), ("K.MD", 3), ("RM.OHMM : Mud resistivity", 1), ("C1.PPM", 9)),
        *(("PHI.%", 12), ("PHIE.V/V", 0.1), ("PHIT.V/V", 0.1), ("PHIX.V/V", 0.1), ("PE_SS.B/E", 2)),
        *(("DT.US/F : Shear slowness", 150), ("GR.API", NAN), ("RHOB.G/CC", -7953), ("GR.API", "high")),
    ],
)
def test_lookalike_plays_no_role(line, value, tmp_path):
    assert not made(tmp_path, {line: [value] * 3}).roles


def test_impossible_values_are_missing_but_stay_in_the_curve(tmp_path):
    well = made(tmp_path, {"RHOB.G/CC": [2.3, -7953, 2.4, 2.5], "DPHI.V/V": [0.2, 586, 0.1, 0.1]})
    np.testing.assert_array_equal(role_values(well, "RHOB"), [2.3, NAN, 2.4, 2.5])
    np.testing.assert_array_equal(role_values(well, "DPHI"), [0.2, NAN, 0.1, 0.1])
    assert well.values("RHOB")[1] == -7953 and noted(well, "Impossible values of RHOB")


def test_density_under_the_name_of_its_correction_is_not_rescaled(tmp_path):
    assert not made(tmp_path, {"DRHO.G/CC": DENSITY}).roles
    assert made(tmp_path, {"DRHO.G/CC": [-4, 2, 15, 30]}).roles["DRHO"].unit == "kg/m3"


def test_values_are_a_copy():
    well = case(2)
    role_values(well, "GR")[:] = 0
    assert well.values("GR")[0] == 45


@pytest.mark.parametrize(
    ("line", "parameters"),
    [
        ("NPSS.V/V", ""),
        ("NPHI_SAN.V/V", ""),
        ("NPHI.V/V : Neutron porosity (sandstone)", ""),
        ("NPHI.V/V", "MATR. SAND : Neutron matrix (lime, sand or dolo)"),
    ],
)
def test_neutron_matrix_from_the_header(line, parameters, tmp_path):
    well = made(tmp_path, {line: [0.2] * 3}, parameters=parameters)
    np.testing.assert_allclose(role_values(well, "NPHI"), 0.155)


@pytest.mark.parametrize("grain", [2.65, 2.68, 2.71, 2.87])
def test_density_porosity_is_the_same_on_any_matrix_whatever_the_header_says(grain, tmp_path):
    well = made(tmp_path, {"RHOB.G/CC": DENSITY, "DPHI.V/V : limestone": (grain - DENSITY) / (grain - 1)})
    np.testing.assert_allclose(role_values(well, "DPHI"), (2.71 - DENSITY) / 1.71)


def test_sandstone_moves_n_minus_d_by_about_seven_and_the_user_can_correct_it(tmp_path):
    well = made(tmp_path, {"NPHI.%": [20] * 3, "DPHI.%": [20] * 3}, parameters="MDEN.K/M3 2650 : matrix")
    np.testing.assert_allclose(input_values(well, "N-D"), -7.3, atol=0.05)
    for role in "NPHI", "DPHI":
        well = with_role(well, role, role, matrix="limestone")
    np.testing.assert_allclose(input_values(well, "N-D"), 0)


def test_fuller_curve_beats_a_better_named_stub(tmp_path):
    well = made(tmp_path, {"GR.API": [50, *[NAN] * 5], "GRD.API": [60] * 6})
    assert well.roles["GR"].curve == "GRD"


def test_override_and_undo():
    well = case(22)
    assert role_values(with_role(well, "GR", "gr:2"), "GR")[0] == 47
    without = with_role(well, "GR", None)
    assert not has_role(without, "GR") and not has_input(without, "GR")
    assert np.isnan(role_values(without, "GR")).all()
    assert with_auto_role(without, "GR").roles == well.roles
    assert role_values(with_role(well, "NPHI", "GR"), "NPHI")[0] == 0.45


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (("GR", "SGR"), "no curve called SGR"),
        (("GR", "FACIES"), "text"),
        (("GR", "GR", "furlong"), "cannot be in"),
        (("RHOB", "GR", "g/cm3"), "no value that is possible"),
    ],
)
def test_bad_override(choice, cause):
    with pytest.raises(LithoscopeError, match=cause):
        with_role(case(5), *choice)


def test_has_role_loads_no_samples():
    assert [role for role in ROLES if has_role(replace(case(2), log_sets=None), role)] == ["GR", "NPHI"]


def test_core_from_a_curve():
    well = with_core_curve(case(5), "facies")
    assert well.core.descriptions.items == ((100, 100.5, "fine sand"), (101, 101.5, "mudstone"))
    assert with_core_curve(case(30), "FACIES").core.descriptions.items == (
        (100, 100.75, "0"),
        (100.75, 103, "11"),
    )
    assert not has_role(with_core_curve(case(2), "GR"), "GR")
    with pytest.raises(MissingCurve):
        with_core_curve(well, "LITH")
    with pytest.raises(LithoscopeError, match="fractions"):
        with_core_curve(case(2), "NPHI")


def test_real_neutron_on_sandstone_converts_to_the_logging_companys_limestone(data):
    well = read_wells(data / "field/las/kgs_wellington_1-32_las3.las")[0]
    for role, sandstone in ("NPHI", "NPHS"), ("DPHI", "DPHS"):
        converted = role_values(with_role(well, role, sandstone), role)
        assert np.nanmedian(np.abs(converted - role_values(well, role))) < 0.005


def test_north_sea_path(data):
    well = read_wells(data / "north-sea/las/16_2-6.las")[0]
    assert well.location == (477779.1875, 6520633.5, False)
    assert role_values(well, "TVDSS")[3] == 115.4740143
