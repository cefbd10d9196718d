"""An edit reaches every form of its log, once, and limits apply after it."""

from dataclasses import replace

import numpy as np
import pytest
from las_samples import made

from lithoscope import engine
from lithoscope.engine import edit_log
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.learning.facies.log_checks import Correction
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.logs.roles.values import has_role, role_values, with_role
from lithoscope.engine.wells.well import Assignment

ROWS = np.arange(400)
DENSITY = 2.4 + 0.15 * np.sin(ROWS / 7)
NEUTRON = 0.2 + 0.05 * np.cos(ROWS / 11)
GAMMA = 70 + 40 * np.sin(ROWS / 5)
FORMS = "RHOB", "DPHI", "PHI", "N-D"
UWI = "UWI. 15-067-20311 :"
EDITS = [
    ("gain", {"offset": 0.1}),
    ("gain", {"gain": 0.95, "offset": 0.02, "top": 150, "base": 200}),
    ("shift", {"shift": 2.0}),
    ("blank", {"top": 150, "base": 160}),
    ("despike", {}),
]


def porosity(density, grain=2.71):
    return (grain - density) / (grain - 1)


def columns(density, *curves, neutron=NEUTRON):
    known = {
        "RHOB.G/CC": density,
        "DPHI.V/V": porosity(density),
        "DPSS.%": 100 * porosity(density, 2.65),
        "PHIND.%": 50 * (neutron + porosity(density)),
        "DeltaPHI.%": 100 * (neutron - porosity(density)),
    }
    return {"NPHI.V/V : limestone": neutron} | {
        line: v for line, v in known.items() if line.split(".")[0] in curves
    }


def assert_same_inputs(well, wanted, names=FORMS):
    for name in names:
        np.testing.assert_allclose(input_values(well, name), input_values(wanted, name), atol=1e-9)


@pytest.mark.parametrize(("kind", "amounts"), EDITS)
@pytest.mark.parametrize("log", ["RHOB", "DPHI", "NPHI"])
@pytest.mark.parametrize("curves", ["RHOB DPHI", "RHOB DPSS", "DPHI", "RHOB DPHI PHIND DeltaPHI"])
def test_an_edit_gives_the_same_inputs_whichever_forms_the_file_holds(curves, log, kind, amounts, tmp_path):
    density = np.where(ROWS == 90, 1.5, DENSITY)
    plain, full = (made(tmp_path, columns(density, *names)) for names in (["RHOB"], curves.split()))
    edited = edit_log(plain, log, kind, **amounts)
    assert_same_inputs(edit_log(full, log, kind, **amounts), edited)
    if (log, kind) != ("NPHI", "despike"):
        assert not np.allclose(input_values(edited, "PHI"), input_values(plain, "PHI"))


def test_an_edit_of_one_curve_reaches_the_other_forms(tmp_path):
    full = made(tmp_path, columns(DENSITY, "RHOB", "DPHI", "PHIND", "DeltaPHI"))
    wanted = made(tmp_path, columns(DENSITY + 0.171, "RHOB"))
    assert_same_inputs(edit_log(full, "curve:RHOB", "gain", offset=0.171), wanted)
    assert_same_inputs(edit_log(full, "curve:DPHI", "gain", offset=-0.1), wanted)


def test_an_edit_that_was_made_to_every_form_counts_once(tmp_path):
    well = made(tmp_path, columns(DENSITY, "RHOB", "DPHI", "PHIND", "DeltaPHI"))
    wanted = edit_log(made(tmp_path, columns(DENSITY + 0.171, "RHOB")), "RHOB", "shift", shift=1)
    for log, offset in {"RHOB": 0.171, "DPHI": -0.1, "PHI": -5, "N-D": 10}.items():
        well = edit_log(well, log, "gain", offset=offset)
    for log in "RHOB", "DPHI":
        well = edit_log(well, log, "shift", shift=1)
    assert_same_inputs(well, wanted)
    assert_same_inputs(*(edit_log(each, "RHOB", "gain", offset=0.171) for each in (well, wanted)))


@pytest.mark.parametrize("curves", ["RHOB DPHI PHIND DeltaPHI", "DPHI", "PHIND DeltaPHI"])
def test_a_reviews_correction_moves_each_form_once(curves, tmp_path):
    well = engine.correct_log(made(tmp_path, columns(DENSITY, *curves.split())), Correction("RHOB", 1, 0.12))
    assert_same_inputs(well, made(tmp_path, columns(DENSITY + 0.12, "RHOB")), ["PHI", "N-D"])


@pytest.mark.parametrize("log", ["RHOB", "DPHI"])
def test_a_splice_reaches_the_other_forms(log, tmp_path):
    depth, curves = 100 + ROWS / 2, ("RHOB", "DPHI", "PHIND", "DeltaPHI")
    runs = [
        made(
            tmp_path, columns(DENSITY[rows] + offset, *curves, neutron=NEUTRON[rows]), depth[rows], items=UWI
        )
        for rows, offset in ((slice(250), 0), (slice(150, None), 0.01))
    ]
    well = engine.splice_runs(merge_wells([], runs)[0], log, [log, f"{log}:2"], [200])
    assert_same_inputs(well, made(tmp_path, columns(DENSITY + 0.01 * (depth >= 200), "RHOB")))


def test_choosing_another_density_curve_reaches_its_porosity(tmp_path):
    well = made(tmp_path, {**columns(DENSITY, "RHOB", "DPHI"), "QQ.G/CC": DENSITY + 0.1})
    assert_same_inputs(with_role(well, "RHOB", "QQ"), made(tmp_path, columns(DENSITY + 0.1, "RHOB")))


def test_a_stuck_density_is_missing_in_every_form(tmp_path):
    stuck = (ROWS >= 100) & (ROWS < 200)
    logs = columns(np.where(stuck, 2.3, DENSITY), "RHOB", "DPHI", "PHIND", "DeltaPHI")
    logs["DPHI.V/V"] += 1e-4 * (ROWS % 2)
    well = made(tmp_path, logs)
    for name in FORMS:
        np.testing.assert_array_equal(np.isnan(input_values(well, name)), stuck)


def test_a_clipped_porosity_and_a_dummy_density_spoil_nothing_else(tmp_path):
    density = np.where(ROWS < 100, 2.8 + 0.01 * np.sin(ROWS), DENSITY)
    clipped = made(tmp_path, {"RHOB.G/CC": density, "DPHI.V/V": porosity(density).clip(0)})
    np.testing.assert_allclose(role_values(clipped, "RHOB"), density)
    dummy = made(tmp_path, {"RHOB.G/CC": [2.65] * 400, "DPHI.V/V": porosity(DENSITY)})
    np.testing.assert_allclose(role_values(dummy, "DPHI"), porosity(DENSITY))


@pytest.mark.parametrize("line", ["PORD.V/V", "PHID.V/V", "DPHI.V/V : Density porosity", "DPHI_X.V/V"])
@pytest.mark.parametrize("logged", [400, 200])
def test_a_porosity_corrected_for_shale_is_never_preferred_to_density(line, logged, tmp_path):
    corrected = porosity(DENSITY) - 0.1 * np.sin(ROWS / 30).clip(0)
    well = made(tmp_path, {"RHOB.G/CC": np.where(logged > ROWS, DENSITY, np.nan), line: corrected})
    saved = replace(well, roles={**well.roles, "DPHI": Assignment(line.split(".")[0], "v/v", "limestone")})
    for each in well, saved:
        np.testing.assert_allclose(role_values(each, "DPHI")[:logged], porosity(DENSITY)[:logged])


def test_volves_porosity_comes_from_its_density(data):
    (well,) = read_wells(data / "core/volve/15-9-19-A.las")
    np.testing.assert_allclose(role_values(well, "DPHI"), porosity(role_values(well, "RHOB")))


@pytest.mark.parametrize("error", [-50, -200])
@pytest.mark.parametrize("mnemonic", ["GR", "GAMMA"])
def test_an_offset_repairs_a_gamma_ray_that_reads_below_zero(mnemonic, error, tmp_path):
    well = made(tmp_path, {f"{mnemonic}.API": GAMMA + error})
    (repaired,) = engine.open_wells(tmp_path, edit=f"GR offset={-error}")
    np.testing.assert_allclose(input_values(repaired, "GR"), GAMMA)
    undone = engine.remove_log_edit(repaired, repaired.log_edits[0])
    assert has_role(undone, "GR") == has_role(well, "GR") == (error == -50)


def test_a_repair_outlasts_reloading_and_assigning(tmp_path):
    well = edit_log(made(tmp_path, {"GR.API": GAMMA - 200}), "GR", "gain", offset=200)
    np.testing.assert_allclose(role_values(with_role(well, "GR", "GR"), "GR"), GAMMA)
    path = tmp_path / "0.las"
    path.write_text(path.read_text().replace("TEASEL 1 : well", "TEASEL 1 : name"))
    (reloaded,) = merge_wells([edit_log(well, "GR", "gain", gain=2)], engine.open_wells(path))
    np.testing.assert_allclose(role_values(reloaded, "GR"), 2 * GAMMA)


def test_what_is_impossible_after_the_edits_is_missing_or_gives_way_to_another_run(tmp_path):
    spiked = made(tmp_path, {"GR.API": np.where(ROWS == 5, -700, GAMMA)}, items=UWI)
    lowered = role_values(edit_log(spiked, "GR", "gain", offset=-50), "GR")
    np.testing.assert_array_equal(np.isnan(lowered), (GAMMA - 50 < 0) | (ROWS == 5))
    second = made(tmp_path, {"GR.API": GAMMA[3:]}, 100 + ROWS[3:] / 2, items=UWI)
    merged = edit_log(engine.combine_wells(spiked, second), "GR", "gain", offset=1)
    np.testing.assert_allclose(role_values(merged, "GR"), GAMMA + 1)


def test_an_export_holds_each_form_as_edited(tmp_path):
    well = edit_log(made(tmp_path, columns(DENSITY, "RHOB", "DPHI")), "RHOB", "gain", offset=0.1)
    engine.convert(well, tmp_path / "out.las")
    (back,) = read_wells(tmp_path / "out.las")
    np.testing.assert_allclose(back.values("DPHI_ED"), porosity(DENSITY + 0.1), atol=1e-6)
