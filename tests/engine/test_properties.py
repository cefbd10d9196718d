"""The usual chain of rock properties, against values worked by hand."""

import re

import numpy as np
import pytest
from curve_wells import linear, make_well
from property_wells import SAND, SHALE, SHALY, project_of, three_beds, with_plugs

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Selection
from lithoscope.engine.cli.main import main
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.processing.bad_hole import leave_out
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.workflows.properties import set_up_properties, with_gamma_line


def by_bed(project, name, well=0):
    return input_values(list(project.wells.values())[well], name)[[SAND, SHALY, SHALE]].tolist()


def with_cells(project, *cells):
    return project.with_parameters(ParameterTable(tuple(ParameterCell(*cell) for cell in cells)))


def said(made):
    return " ".join(made.notes)


def test_the_chain_gives_the_worked_values():
    made = set_up_properties(project_of(), 0.05)
    assert by_bed(made.project, "VSH") == pytest.approx([0, 0.5, 1])
    assert by_bed(made.project, "PHIT") == pytest.approx([0.2, 0.15, 0.1])
    assert by_bed(made.project, "PHIE") == pytest.approx([0.2, 0.1, 0], abs=1e-9)
    assert by_bed(made.project, "SW") == pytest.approx([0.25, 0.625**0.5, 1])
    assert by_bed(made.project, "PERM")[0] == pytest.approx(180.3, abs=0.01)
    origins = {each.name: each.origin for each in made.parameters}
    assert origins["GR_CLEAN"] == "5th percentile of GR in A-1" and origins["RW"] == "Given"
    assert origins["M"] == "Textbook value" and "assumed" in origins["RHO_MA"]
    assert "uncalibrated" in said(made)
    assert not any(cell.well or cell.zone for cell in made.project.parameters.cells)
    assert {number for each in made.formulas for number in re.findall(r"\b\d+", each.expression)} == {"0"}


@pytest.mark.parametrize(
    ("choices", "name", "expected"),
    [
        ({"shale_volume": "larionov-older"}, "VSH", [0, 0.33, 0.99]),
        ({"porosity": "neutron"}, "PHIT", [0.2, 0.3, 0.4]),
        ({"porosity": "neutron-density"}, "PHIT", [0.2, 0.225, 0.25]),
        ({"porosity": "neutron-density"}, "PHIE", [0.2, 0.1, 0]),
        ({"porosity": "neutron", "matrix": "limestone"}, "PHIT", [0.155, 0.255, 0.355]),
        ({"porosity": "sonic"}, "PHIT", [0.2, 34.5 / 133.5, 1 / 3]),
        ({"saturation": "simandoux"}, "SW", [0.25, (-0.25 + 0.1625**0.5) / 0.4, 1]),
        ({"saturation": "indonesia"}, "SW", [0.25, 8**-0.5 / (0.5**0.75 / 2**0.5 + 0.2**0.5), 1]),
    ],
)
def test_each_method_gives_its_worked_values(choices, name, expected):
    project = set_up_properties(project_of(), 0.05, **choices).project
    assert by_bed(project, name) == pytest.approx(expected, abs=1e-6)


def test_logs_that_do_not_fit_the_assumed_sandstone_are_pointed_out():
    project = project_of(three_beds(PE=("b/e", 5, 4, 3), RHOB=("g/cm3", 2.445, 2.4, 1.5)))
    notes = said(set_up_properties(project))
    assert "PE is 5.0" in notes and "0.08 over density porosity" in notes and "under 1.9 at 33 %" in notes
    assert "matrix" not in said(set_up_properties(project, matrix="limestone"))


def test_rw_is_never_invented():
    made = set_up_properties(project_of(three_beds(RW=("ohm.m", 1, 1, 1))))
    assert [each.name for each in made.formulas] == ["VSH", "PHIT", "PHIE", "PERM"]
    assert "SW was not made, for want of Rw" in said(made)
    by_zone = set_up_properties(with_cells(project_of(), ("RW", 0.05, "", "Upper"))).project
    np.testing.assert_allclose(by_bed(by_zone, "SW"), [0.25, 0.625**0.5, np.nan])
    as_formula = project_of().with_formula("RW = rw_at_celsius(0.1, 25, 71.5)")
    assert by_bed(set_up_properties(as_formula).project, "SW")[0] == pytest.approx(0.25)
    for project, rw in (as_formula, 0.1), (project_of(), 0), (project_of(), 35_000), (project_of(), np.nan):
        with pytest.raises(LithoscopeError, match=r"(?i)Rw"):
            set_up_properties(project, rw)


def test_starting_values_come_from_the_selected_samples_that_are_not_left_out():
    hot = leave_out(three_beds("B-2", GR=("API", 40, 90, 400)), ranges=[(1080, 1200)])
    table = set_up_properties(project_of(three_beds(), hot), selection=Selection("B-2")).project.parameters
    assert [table.value(name) for name in ("GR_CLEAN", "GR_SHALE", "RHO_SH")] == [40, 90, 2.402]
    project = set_up_properties(project_of(three_beds(), hot), lines_by_well=True).project
    assert by_bed(project, "VSH") == [0, 0.5, 1] and by_bed(project, "VSH", 1) == [0, 1, 1]


def test_plugs_give_the_grain_density_and_the_permeability():
    measured = {"Porosity": ("%", 20, 10), "Kh": ("mD", 500, 5), "Grain density": ("kg/m3", 2680, 2680)}
    made = set_up_properties(project_of(with_plugs(three_beds(), **measured)), 0.05)
    assert ("RHO_MA", 2.68, "g/cm3", "Median of 40 plugs") in made.parameters
    assert "uncalibrated" not in said(made)
    project = set_up_properties(project_of(with_plugs(three_beds(), **measured)), matrix="sandstone").project
    assert by_bed(project, "PERM")[:2] == pytest.approx([500, 5], rel=1e-3)
    assert "Fit it to plugs again" in said(set_up_properties(project, porosity="sonic"))
    assert "Fit it to plugs again" not in said(set_up_properties(project, 0.05))


def test_a_predicted_permeability_serves_where_there_are_no_plugs():
    wells = [make_well(number, VSH=None, PHIE=None) for number in range(3)]
    model = engine.train(wells, linear("PERM", inputs=("GR", "RHOB")))
    project = set_up_properties(project_of(model.predict(wells[0]).add_to(wells[0]))).project
    (well,) = project.wells.values()
    np.testing.assert_array_equal(input_values(well, "PERM_CALC"), well.values("PERM_MEAN"))


def test_running_again_keeps_what_the_user_changed():
    project = set_up_properties(project_of(), 0.05).project
    project = with_gamma_line(project, "GR_SHALE", 220).with_formula("PHIE [v/v] = PHIT * (1 - VSH)")
    project = with_cells(project, ("M", 1.8, "", "Lower"))
    assert set_up_properties(project).project is project
    made = set_up_properties(project, 0.1, saturation="simandoux")
    assert by_bed(made.project, "PHIE") == pytest.approx([0.2, 0.1125, 0.05])
    assert "SW is replaced. It was archie(" in said(made)
    assert ("RW", 0.1, "ohm.m", "Given. It was 0.05") in made.parameters
    table = set_up_properties(project, start_again=True).project.parameters
    assert [table.value("GR_SHALE"), table.value("RW"), table.value("M", zone="Lower")] == [120, 0.05, 1.8]


def test_a_parameter_keeps_the_unit_that_the_table_has_for_it():
    project = with_cells(project_of(), ("RHO_MA", 2710, "", "Lower", "", "kg/m3"))
    assert by_bed(set_up_properties(project).project, "PHIT") == pytest.approx([0.2, 0.15, 0.225 / 1.71])


def test_no_curve_or_formula_is_hidden():
    delivered = three_beds("B-2", VSH=("%", 90, 90, 90), SW=("v/v", 1, 1, 1), N=("", 7, 7, 7))
    project = project_of(three_beds(), delivered).with_formula("M = lithology_m(DT, RHOB)")
    made = set_up_properties(project, 0.05)
    assert made.formulas[3].expression == "archie(RT, PHIE, RW, A, M_PAR, N_PAR)"
    assert by_bed(made.project, "SW_CALC", 1) == pytest.approx([0.25, 0.625**0.5, 1])
    assert by_bed(made.project, "VSH", 1) == [90] * 3
    assert "the formula is VSH_CALC" in said(made) and "parameter is N_PAR" in said(made)
    assert made.project.summation.options.shale == "VSH_CALC"


def test_wells_that_lack_a_log_are_named_or_given_another_porosity():
    project = project_of(three_beds(), three_beds("B-2", without=["RHOB"]))
    made = set_up_properties(project, 0.05)
    assert np.isnan(by_bed(made.project, "SW", 1)).all() and "No PHIT, for want of RHOB, in B-2" in said(made)
    filled = set_up_properties(project, porosity="density", porosity_in_gaps="neutron").project
    assert by_bed(filled, "PHIT", 1) == pytest.approx([0.2, 0.3, 0.4])
    assert by_bed(filled, "PHIE", 1) == pytest.approx(by_bed(filled, "PHIE"), abs=1e-9)
    sonic_only = project_of(three_beds(without=["RHOB", "NPHI"]))
    assert "sonic_porosity" in set_up_properties(sonic_only).formulas[1].expression
    with pytest.raises(LithoscopeError, match="needs RHOB"):
        set_up_properties(sonic_only, porosity="density")
    made = set_up_properties(project_of(three_beds(without=["GR"])), 0.05)
    assert [each.name for each in made.formulas] == ["PHIT"] and "VSH was not made" in said(made)


def test_a_line_may_not_cross_the_other_in_any_row():
    project = with_gamma_line(set_up_properties(project_of()).project, "GR_SHALE", 60, zone="Lower")
    with pytest.raises(LithoscopeError, match="For Lower, the clean line would be at 80"):
        with_gamma_line(project, "GR_CLEAN", 80)


def test_the_command_keeps_a_projects_work_and_overwrites_nothing(tmp_path, capsys):
    source, out = tmp_path / "in.lithoscope", tmp_path / "out.lithoscope"
    engine.save_project(project_of().with_formula("X = GR / 2").with_layout(depth="TVD"), source)
    assert main(["properties", str(source), "--rw", "0.05", "--saturation", "Indonesia", "-o", str(out)]) == 0
    printed = capsys.readouterr()
    assert "SW [v/v] = indonesia(" in printed.out and re.search(r"RT_SH +2 ohm.m +Median RT", printed.out)
    assert "uncalibrated" in printed.err
    project = engine.load_project(out)
    assert project.layout["depth"] == "TVD" and by_bed(project, "X")[0] == 10
    assert by_bed(project, "SW")[0] == pytest.approx(0.25)
    for target in source, out, tmp_path / "out.las":
        assert main(["properties", str(source), "-o", str(target)]) == 1
    assert len(engine.load_project(source).formulas) == 1


def test_volve_comes_close_to_its_own_interpretation(data):
    project = project_of(*engine.open_wells(sorted((data / "volve-curves").glob("*.csv"))))
    wells = set_up_properties(project, 0.025, saturation="indonesia").project.wells.values()
    for ours, theirs, most in ("VSH_CALC", "VSH", 0.11), ("PHIT", "PHIF", 0.03), ("SW_CALC", "SW", 0.09):
        errors = np.concatenate([input_values(well, ours) - input_values(well, theirs) for well in wells])
        assert np.sqrt(np.nanmean(errors**2)) < most
