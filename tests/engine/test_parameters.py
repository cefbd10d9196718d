"""What formulas read beside logs: parameters, the final facies, the well's name, vertical depth and plugs."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Selection, Well
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.survey import Survey

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")


def table(*cells):
    return ParameterTable(tuple(ParameterCell(*cell) for cell in cells))


def small_well(name="Smith 1", **curves):
    frame = pd.DataFrame({"GR": np.full(6, 50.0), **curves}, pd.Index(100.0 + np.arange(6), name="DEPTH"))
    well = Well.from_dataframe(frame, name, "m", tops={"A1": 100, "B1 LM": 103})
    beds = Intervals((Interval(101, 102, "Sand"), Interval(102, 105, "Dolomite")))
    return replace(well, core=Core(beds))


def values_of(project, name):
    return input_values(next(iter(project.wells.values())), name).tolist()


@pytest.fixture(scope="module")
def classified(field, run, scheme):
    project = Project().with_wells(field).with_scheme(scheme).with_runs([run])
    return project.with_results(run.key, engine.classify_wells(run.model, field))


def test_each_sample_takes_the_most_specific_row():
    cells = ("RW", 0.04), ("CEMENT", 2), ("RW", 0.09, "", "b1_lm"), ("CEMENT", 2.2, "", "", "dolomite")
    project = Project().with_wells([small_well()]).with_parameters(table(*cells))
    project = project.with_formula("A = rw").with_formula("B = CEMENT")
    assert values_of(project, "A") == [0.04] * 3 + [0.09] * 3
    assert values_of(project, "B") == [2, 2, 2.2, 2.2, 2.2, 2]


def test_two_keys_outrank_one_and_a_well_outranks_a_zone():
    rows = table(("X", 1, "W"), ("X", 2, "", "Z"), ("X", 3, "", "Z", "F"), ("X", 4, "W", "", "G"))
    assert [rows.value("X", "W", "Z", facies) for facies in ("", "F", "G")] == [1, 3, 4]


def test_a_parameter_that_no_row_gives_is_unknown():
    wells = [small_well(), small_well("Jones", PE=np.arange(6.0))]
    project = Project().with_wells(wells).with_parameters(table(("RW", 0.1, "SMITH #1", "A1")))
    smith, jones = project.with_formula("X = RW * GR").wells.values()
    np.testing.assert_array_equal(input_values(smith, "X"), [5, 5, 5, np.nan, np.nan, np.nan])
    assert not has_input(jones, "X")


@pytest.mark.parametrize("limit", [("CUT", 0.12), ("CUT", 12), ("CUT", 12, "", "", "", "%")])
@pytest.mark.parametrize("whole", [1, 100])
def test_a_parameter_as_a_limit_means_the_same_rock_in_any_unit(limit, whole):
    well = small_well(PHIT=np.array([0.05, 0.1, 0.15, 0.2, 0.11, 0.13]) * whole)
    project = Project().with_wells([well]).with_parameters(table(limit)).with_formula("X = PHIT > CUT")
    assert values_of(project, "X") == [0, 0, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("10 ^ (20 * PHIT - 2)", 100),
        ("10 ^ (PHIT * 45 - 0.2 - 8)", 10**0.8),
        ("10 ^ (PHIT / 0.05 - 3)", 10),
        ("10 ^ (0.1 * [PHIT in %] - 0.3)", 10**1.7),
        ("10 ^ (A + B * PHIT)", 100),
        ("20 * PHIT > 5", 0),
    ],
)
def test_the_intercept_of_a_line_is_not_taken_for_a_porosity(expression, expected):
    project = (
        Project().with_wells([small_well(PHIT=np.full(6, 0.2))]).with_parameters(table(("A", -2), ("B", 20)))
    )
    assert values_of(project.with_formula(f"X = {expression}"), "X") == pytest.approx([expected] * 6)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("PHIT - P", 0.12), ("min(PHIT, P)", 0.08), ("GRAIN > HEAVY", 0), ("KD > KMIN", 1)],
)
def test_stated_units_are_brought_together(expression, expected):
    frame = pd.DataFrame({"PHIT": 0.2, "GRAIN": 2650.0, "KD": 0.05}, 100.0 + np.arange(6))
    well = Well.from_dataframe(frame, "Smith 1", "m", units={"GRAIN": "kg/m3", "KD": "D"})
    cells = ("P", 8, "", "", "", "%"), ("HEAVY", 2.7, "", "", "", "g/cm3"), ("KMIN", 1, "", "", "", "mD")
    project = Project().with_wells([well]).with_parameters(table(*cells)).with_formula(f"X = {expression}")
    assert values_of(project, "X") == pytest.approx([expected] * 6)


def test_a_code_means_one_facies_in_all_the_wells_of_a_project():
    sand_only = replace(small_well("Jones"), core=Core(Intervals((Interval(100, 106, "Sand"),))))
    project = Project().with_wells([sand_only, small_well()]).with_formula("X = FACIES_FINAL = 2")
    assert project.core_scheme[2].name == "Sand" and values_of(project, "X") == [1] * 6


def test_converting_says_where_there_is_no_facies_for_a_parameter(tmp_path):
    project = Project().with_wells([small_well()]).with_parameters(table(("M", 2), ("M", 3, "", "", "Sand")))
    (note,) = engine.convert(*project.with_formula("X = M").wells.values(), tmp_path / "a.las")
    assert "has none at 100 to 100, 105 to 105 m" in note


@pytest.mark.parametrize(
    "limit", ['if(ZONE = "A1", 12, 15)', "CUT + 0.001", "CUT * 1.0", "max(CUT, 0.1)", "BY_ZONE"]
)
@pytest.mark.parametrize("whole", [1, 100])
def test_a_limit_made_of_numbers_shows_its_unit(limit, whole):
    well = small_well(PHIT=np.array([0.05, 0.1, 0.16, 0.2, 0.11, 0.17]) * whole)
    project = Project().with_wells([well]).with_parameters(table(("CUT", 0.12)))
    project = project.with_formula('BY_ZONE = 0.12 if ZONE = "A1" else 0.15').with_formula(
        f"X = PHIT > {limit}"
    )
    assert values_of(project, "X") == [0, 0, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("X [v/v] = PHIT * SWT", 0.1),
        ("X [v/v] = PHIT * SWT / 10000", 0.1),
        ("X [v/v] = (0.04 / (PHIT ^ M * 4)) ^ 0.5", 0.5),
        ("SW = sqrt(0.04 / (4 * PHIT ^ 2))", 0.5),
        ("X = PHIT ^ 2", 400),
        ("X = density_porosity(2.32, 2650, 1000)", 0.2),
        ("X = timur(PHIT, 20) / timur(PHIT, 0.2)", 1),
        ("PHIX [v/v] = PHIT / 100 + 0.9", np.nan),
    ],
)
def test_equations_by_hand_work_on_curves_in_per_cent(formula, expected):
    project = Project().with_wells([small_well(PHIT=np.full(6, 20.0), SWT=np.full(6, 50.0))])
    project = project.with_parameters(table(("M", 2))).with_formula(formula)
    np.testing.assert_allclose(values_of(project, project.formulas[0].name), expected)


def test_parameters_with_units_settle_what_wells_of_mixed_units_leave_open():
    def make(name, unit, whole):
        frame = pd.DataFrame(
            {"PHIT": 0.2 * whole, "TEMP": 167.0}, np.arange(6) * (1 if unit == "m" else 1 / 0.3048)
        )
        return Well.from_dataframe(frame.rename_axis("DEPTH"), name, unit, units={"TEMP": "DEGF"})

    project = Project().with_wells([make("A", "m", 1), make("B", "ft", 100)])
    project = project.with_parameters(table(("OWC", 2.5, "", "", "", "m"), ("PC", 8, "", "", "", "%")))
    project = project.with_formula("X = DEPTH < OWC and PHIT > PC").with_formula(
        "R = rw_at_celsius(1, 25, TEMP)"
    )
    for well in project.wells.values():
        assert input_values(well, "X").tolist() == [1, 1, 1, 0, 0, 0]
        np.testing.assert_allclose(input_values(well, "R"), 46.5 / 96.5)


def test_a_new_value_takes_the_unit_that_its_parameter_has():
    assert table(("OWC", 6700)).over(table(("OWC", 6693, "", "", "", "ft"))) == table(
        ("OWC", 6700, "", "", "", "ft")
    )


@pytest.mark.parametrize("cell", [("RW", 0, "", "A1"), ("GR_CLEAN", 120, "Smith 1")])
def test_impossible_values_of_the_usual_parameters_are_refused(cell):
    with pytest.raises(LithoscopeError, match=cell[0]):
        Project().with_parameters(table(("GR_SHALE", 100), cell))


def test_a_name_means_the_facies_that_has_it_now():
    scheme = Scheme("", (Facies(1, "Clean", "#000000", merges=("1", "Sand")), Facies(3, "Sand", "#ffffff")))
    assert scheme.find("Sand").code == 3
    assert engine.PayOptions(("Sand",)).net_facies(scheme).tolist() == [False, True]


def test_what_was_made_from_plugs_is_no_input_after_an_export(field, tmp_path):
    for number, well in enumerate(field[:3]):
        values = np.random.default_rng(number).lognormal(2, 1, well.row_count)
        plugs = Plugs(well.depth.copy(), {"Kh": Measurement("mD", values, np.zeros(well.row_count, bool))})
        (well,) = engine.define([replace(well, core=Core(plugs=plugs))], "X = log10(Kh)")
        engine.convert(well, tmp_path / f"{number}.las")
    wells = [
        replace(new, core=old.core) for new, old in zip(engine.open_wells(tmp_path), field, strict=False)
    ]
    with pytest.raises(LithoscopeError, match="X is made from plugs"):
        engine.train(wells, Recipe("bayes", inputs=("GR", "X")))


def test_rock_types_are_not_learnt_from_the_permeability_that_made_them():
    well = small_well(CORE_PERM=np.arange(6.0) + 1)
    beds = Intervals((Interval(100, 103, "FZI under 2"), Interval(103, 106, "FZI over 2")))
    with pytest.raises(LithoscopeError, match="rock types that were made from permeability"):
        engine.train(
            engine.define([replace(well, core=Core(beds))], "X = CORE_PERM"), Recipe("bayes", inputs=("X",))
        )


def test_a_limit_in_two_units_is_refused():
    project = Project().with_wells([small_well(PHIT=np.full(6, 0.1))])
    project = project.with_parameters(table(("CUT", 0.08), ("CUT", 8, "", "A1")))
    with pytest.raises(LithoscopeError, match="different units"):
        values_of(project.with_formula("X = PHIT > CUT"), "X")


def test_a_parameter_is_converted_from_its_stated_unit():
    well = replace(
        small_well(RHOB=np.full(6, 2.32)), survey=Survey(np.array([0, 200.0]), np.array([0, 200.0]))
    )
    cells = ("RHOMA", 2650, "", "", "", "kg/m3"), ("OWC", 82.5 / 0.3048, "", "", "", "ft")
    project = Project().with_wells([engine.with_elevation(well, 20)]).with_parameters(table(*cells))
    project = project.with_formula("P = density_porosity(RHOB, RHOMA)").with_formula("OIL = TVDSS < OWC")
    assert values_of(project, "P") == pytest.approx([0.2] * 6)
    assert values_of(project, "OIL") == [1, 1, 1, 0, 0, 0]
    assert values_of(project.with_formula("D = TVD - TVDSS"), "D") == pytest.approx([20] * 6)


@pytest.mark.parametrize("name", ["GR", "tvdss", "Well", "VSH"])
def test_a_parameter_cannot_take_a_name_that_is_in_use(name):
    project = Project().with_wells([small_well()]).with_formula("VSH = GR / 100")
    with pytest.raises(LithoscopeError, match="another name"):
        project.with_parameters(table((name, 1)))


def test_a_parameter_that_a_formula_reads_cannot_be_removed():
    project = Project().with_wells([small_well()]).with_parameters(table(("RW", 1))).with_formula("X = RW")
    with pytest.raises(LithoscopeError, match="X is computed from RW"):
        project.with_parameters(table(), alone=True)


def test_formulas_read_the_well_and_its_shifted_plugs():
    measured = {"He porosity": Measurement("%", np.array([10.0, 20.0]), np.zeros(2, bool))}
    core = Core(plugs=Plugs(np.array([100.1, 102.0]), measured), shifts=(CoreShift(100, 103, 1.0),))
    project = Project().with_wells([replace(small_well(), core=core)])
    project = project.with_formula("P [v/v] = [He porosity]").with_formula('W = WELL = "smith #1"')
    np.testing.assert_array_equal(values_of(project, "P"), [np.nan, 0.1, np.nan, 0.2, np.nan, np.nan])
    assert values_of(project, "W") == [1] * 6
    with pytest.raises(LithoscopeError, match="No well has any"):
        project.with_formula('W = WELL = "Smyth 1"')


def test_formulas_follow_paint_then_core_then_the_prediction(classified, run, field):
    project = classified.with_parameters(
        table(("M", 2), ("M", 3, "", "", "Wackestone"), ("M", 4, "", "", "2"))
    )
    project = project.with_formula("X = M").with_formula('D = FACIES_FINAL in ("wackestone", 2)')
    for key in field[0].key, field[9].key:
        well = project.wells[key]
        painted = engine.paint_facies(well, run.model, well.depth[20], well.depth[40], "Wackestone")
        well = project.with_wells([painted]).wells[key]
        codes = run.model.classify(well).final_facies(well).codes
        assert (codes[20:40] == 5).all()
        np.testing.assert_array_equal(input_values(well, "X"), np.select([codes == 5, codes == 2], [3, 4], 2))
        np.testing.assert_array_equal(input_values(well, "D") == 1, np.isin(codes, [2, 5]))


def test_a_stale_prediction_gives_formulas_no_facies(classified, field):
    edited = engine.edit_log(classified.wells[field[9].key], "GR", "gain", gain=2.0)
    assert not np.isnan(input_values(classified.wells[edited.key], "FACIES_FINAL")).all()
    assert np.isnan(input_values(classified.with_wells([edited]).wells[edited.key], "FACIES_FINAL")).all()


def test_a_well_does_not_take_the_model_to_a_worker(classified, field):
    sizes = [len(pickle.dumps(well)) for well in (field[9], classified.wells[field[9].key])]
    assert sizes[1] < sizes[0] + 5000


def test_a_facies_that_the_scheme_lacks_is_refused(classified):
    with pytest.raises(LithoscopeError, match="Dolomit, which the scheme in use lacks"):
        classified.with_formula('X = FACIES_FINAL = "Dolomit"')
    project = classified.with_parameters(table(("M", 2), ("M", 3, "", "", "Granite"))).with_formula("X = M")
    with pytest.raises(LithoscopeError, match="Granite, which the scheme in use lacks"):
        values_of(project, "X")


def test_delivered_core_and_an_old_export_do_not_pass_for_the_final_facies(field, run, tmp_path):
    cored = engine.with_core_curve(small_well(FACIES=np.array([1.0, 1, 2, 2, 3, 3])), "FACIES")
    engine.export_las(field[9], run.model.classify(field[9]), tmp_path / "old.las")
    for well in cored, *engine.open_wells(tmp_path / "old.las"):
        with pytest.raises(LithoscopeError, match="Write FACIES_FINAL"):
            engine.define([well], "X = FACIES = 2")
        (asked,) = engine.define([well], "X = [curve:FACIES] = 2")
        np.testing.assert_array_equal(input_values(asked, "X") == 1, well.values("FACIES") == 2)
    (reopened,) = engine.define([small_well(FACIES_FINAL=np.full(6, 9.0))], 'X = FACIES_FINAL = "Sand"')
    assert input_values(reopened, "X")[1:5].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("formula", ["X = GR * M", "X = if(FACIES_FINAL = 2, GR, 0)"])
def test_what_depends_on_facies_is_no_input(classified, run, field, formula, tmp_path):
    project = classified.with_parameters(table(("M", 2), ("M", 3, "", "", "Wackestone"))).with_formula(
        formula
    )
    wells = list(project.wells.values())
    for recipe in Recipe("bayes", inputs=("PHI", "X")), Recipe("linear", inputs=("PHI", "X"), target="PE"):
        with pytest.raises(LithoscopeError, match="X depends on the facies"):
            engine.train(wells, recipe)
    with pytest.raises(LithoscopeError, match="depends on the facies"):
        engine.find_electrofacies(wells, 3, Recipe("kmeans", selection=Selection(where="X > 0")))
    engine.export_wells(project, run.key, wells[:2], tmp_path, curves=["original", "computed"])
    again = [
        replace(new, core=old.core) for new, old in zip(engine.open_wells(tmp_path), wells, strict=False)
    ]
    with pytest.raises(LithoscopeError, match="cannot be an input"):
        engine.train(again, Recipe("bayes", inputs=("PHI", "X")))


def test_a_model_keeps_its_parameters_and_never_sees_rows_of_facies(field, scheme):
    project = Project().with_wells(field).with_parameters(table(("CLEAN", 20), ("RW", 0.1)))
    project = project.with_formula("VSH = (GR - CLEAN) / 100")
    run = engine.evaluate(list(project.wells.values()), Recipe("bayes", inputs=("VSH", "PHI")), scheme)
    project = project.with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(run.model, list(project.wells.values())))
    key, codes = field[0].key, project.final_codes(run.key, field[0].key)
    np.testing.assert_array_equal(run.model.classify(field[0]).codes, codes)

    harmless = project.with_parameters(table(("RW", 0.2), ("CLEAN", 90, "", "", "Wackestone")))
    assert not harmless.is_stale(run.key, key)
    np.testing.assert_array_equal(run.model.classify(harmless.wells[key]).codes, codes)
    assert project.with_parameters(table(("CLEAN", 40))).is_stale(run.key, key)


def test_parameters_are_saved_and_follow_a_renamed_well_and_facies(classified, field, scheme, tmp_path):
    cells = ("M", 2), ("M", 3, field[0].name.lower(), "", "Wackestone")
    project = classified.with_parameters(table(*cells)).with_formula("X = M")
    before = values_of(project, "X")
    renamed = replace(
        scheme, facies=tuple(replace(f, name="Dolo") if f.code == 5 else f for f in scheme.facies)
    )
    project = project.with_wells([engine.rename_well(project.wells[field[0].key], "New")])
    engine.save_project(project.with_scheme_edited(scheme, renamed, {}), tmp_path / "p.lithoscope")
    assert 3 in before
    assert values_of(engine.load_project(tmp_path / "p.lithoscope"), "X") == before
