"""Leaving plugs out, core against log porosity, and rock types: in scripts and on the command line."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, LithoscopeWarning, Project, Recipe, Well
from lithoscope.engine.cli.main import main
from lithoscope.engine.logs.depth_matching import suggest_core_shifts
from lithoscope.engine.logs.inputs.formula_functions import fzi
from lithoscope.engine.logs.inputs.plug_choice import bring_back_plugs, leave_out_plugs, parse_plugs
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.logs.merging.core import add_plugs, combine_core, core_outside
from lithoscope.engine.logs.merging.parts import PARTS, assemble
from lithoscope.engine.summaries.plug_porosity import compare_porosity
from lithoscope.engine.summaries.rock_types import RockTypes, parse_limits
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.workflows.plugs import find_rock_types, with_permeability_fits, with_rock_types


def plugs_of(depth, **measured):
    units = {"Por": "%", "Kh": "mD"}
    none = np.zeros(len(depth), bool)
    columns = {name: Measurement(units[name], np.array(each, float), none) for name, each in measured.items()}
    return Plugs(np.array(depth, float), columns)


def well_with(plugs, name="A-1", beds=(), shifts=(), phie=0.2):
    depth = pd.Index(100.0 + np.arange(20), name="DEPTH")
    well = Well.from_dataframe(pd.DataFrame({"PHIE": phie}, depth), name, "m", units={"PHIE": "v/v"})
    return replace(well, core=Core(Intervals(tuple(Interval(*bed) for bed in beds)), "", plugs, shifts))


def left_out(core):
    return core.plugs.depth[~core.plugs.is_used].tolist()


# The last two share a log sample, and the last is fractured.
FRACTURED = well_with(
    plugs_of([101, 102, 103, 104, 105, 105.2], Por=[5, 10, 15, 20, 25, 5], Kh=[0.1, 1, 10, 100, 1e3, 9e3])
)


@pytest.mark.parametrize(
    "which",
    [("a 1", 105.2), ("", [(105.1, 110)]), ("", (), "Kh > 5000 and Por < 0.1"), ("", (), "Kh > 5000")],
)
def test_a_plug_is_left_out_without_the_one_that_shares_its_sample(which):
    (well,) = leave_out_plugs([FRACTURED], *which)
    assert left_out(well.core) == [105.2]
    assert engine.permeability_fits([well]).iloc[0, 1:].tolist() == pytest.approx([5, -2, 0.2, 1])
    assert input_values(engine.define([well], "K2 = Kh")[0], "K2")[5] == pytest.approx(1000)
    (back,) = bring_back_plugs([well], *which)
    assert back.core.plugs.is_left_out is None and engine.permeability_fits([back]).loc[0, "Plugs"] == 6


def test_plugs_that_cannot_be_found_are_refused():
    with pytest.raises(
        LithoscopeError, match=r"no plug at a core depth of 105\.3 m\. The nearest is at 105\.2"
    ):
        leave_out_plugs([FRACTURED], depths=105.3)
    with pytest.raises(LithoscopeError, match="Name the well"):
        leave_out_plugs([FRACTURED, well_with(FRACTURED.core.plugs, "B-2")], depths=101)
    with pytest.raises(LithoscopeError, match="Say which plugs"):
        leave_out_plugs([FRACTURED])
    assert parse_plugs("A at B at 1.5; 3 to 4") == ("A at B", ((1.5, 1.5), (3, 4)), "")


def test_the_mark_outlasts_joining_splitting_converting_reloading_and_saving(tmp_path):
    (well,) = leave_out_plugs([FRACTURED], depths=[102, 105.2])
    (other,) = leave_out_plugs([well_with(plugs_of([100.5, 102, 104], Por=[7, 10, 20]))], depths=104)
    for core in combine_core(well.core, other.core), combine_core(other.core, well.core):
        assert left_out(core) == [102, 104, 105.2]
    assert left_out(add_plugs(well, FRACTURED)[0].core) == [102, 105.2]
    assert left_out(core_outside(well.core, Intervals((Interval(0, 103, "other"),)))) == [105.2]
    in_feet = assemble(well, [part.convert(well, "ft") for part in PARTS])
    assert left_out(in_feet.core) == pytest.approx([102 / 0.3048, 105.2 / 0.3048])
    reloaded = assemble(well, [part.reload(well, well_with(None)) for part in PARTS])
    engine.save_project(Project().with_wells([reloaded]), tmp_path / "p.lithoscope")
    assert left_out(engine.open_wells(tmp_path / "p.lithoscope")[0].core) == [102, 105.2]


@pytest.fixture(scope="module")
def plugged(field):
    """Plugs at every third sample, whose quality follows the gamma ray."""
    wells = []
    for well in field[:4]:
        depth, porosity = well.depth[::3], input_values(well, "PHI")[::3].clip(1)
        permeability = 10 ** (0.15 * porosity - input_values(well, "GR")[::3] / 40)
        wells.append(replace(well, core=Core(plugs=plugs_of(depth, Por=porosity, Kh=permeability))))
    return wells


def test_training_and_depth_matching_do_without_them(plugged):
    run = engine.evaluate(plugged, Recipe("linear", target="Kh"))
    fewer = leave_out_plugs(plugged, plugged[0].name, where="Por > 10")
    assert Project().with_wells(plugged).with_runs([run]).with_wells(fewer).runs[run.key].changed_wells
    assert np.isfinite(run.model.target.measured(fewer[0])).sum() == fewer[0].core.plugs.is_used.sum()
    assert suggest_core_shifts(plugged[0])[0].evidence == "plugs"
    assert suggest_core_shifts(leave_out_plugs(plugged, plugged[0].name)[0])[0].evidence == ""


def test_bias_and_scatter_are_in_porosity_units_by_facies_and_well():
    first = well_with(plugs_of([101, 102, 103, 104], Por=[17, 19, 22, 60]), beds=[(100, 102.5, "Sand")])
    fractions = Plugs(np.array([101.0]), {"Por": Measurement("", np.array([0.25]), np.array([False]))})
    wells = leave_out_plugs([first, well_with(fractions, "B-2")], "A-1", 104)
    table = compare_porosity(wells).set_index(["Facies", "Well"])
    assert table.loc["Sand", "All"].tolist() == pytest.approx([2, 18, 20, 2, 2**0.5])
    assert table.loc["All", "A-1"].tolist()[:4] == pytest.approx([3, 58 / 3, 20, 2 / 3])
    assert table.loc["All", "B-2"].tolist()[:4] == pytest.approx([1, 25, 20, -5])
    assert table.loc["All", "All"].tolist()[:4] == pytest.approx([4, 20.75, 20, -0.75])


def test_an_impossible_porosity_is_remarked_on():
    well = well_with(plugs_of([101, 102, 103], Por=[17, 19, 253], Kh=[1, 2, 3]))
    for make_table in compare_porosity, engine.permeability_fits:
        with pytest.warns(LithoscopeWarning, match="253 % at 103 m in A-1"):
            make_table([well])


def types_at_samples(project):
    well = next(iter(project.wells.values()))
    codes = project.scheme.codes_at(well.core.facies, well.depth)
    return {depth: code for depth, code in zip(well.depth.tolist(), codes.tolist(), strict=True) if code > 0}


# At 20 %, FZI is 0.281 times the root of permeability: 0.28, 2.8 and 28. R35 is 0.41, 6.1 and 91.
GRADED = plugs_of([101.3, 103.6, 103.9, 107], Por=[20] * 4, Kh=[1, 1e4, 100, 1e4])


@pytest.mark.parametrize(("index", "limits"), [("FZI", [10, 1]), ("r35", [6, 6.2])])
def test_each_rock_type_lies_at_its_plugs_sample_and_moves_with_the_core(index, limits):
    project = with_rock_types(Project().with_wells([well_with(GRADED)]), index, limits)
    assert types_at_samples(project) == {101: 3, 104: 2, 107: 1}
    assert [each.neighbours for each in project.scheme.facies] == [(2,), (1, 3), (2,)]
    moved = engine.shift_core(next(iter(project.wells.values())), 2.4)
    assert types_at_samples(project.with_wells([moved])) == {104: 3, 106: 1, 109: 1}


def test_no_part_of_a_bed_stays_behind_at_the_end_of_a_shift():
    well = well_with(GRADED, shifts=(CoreShift(101.3, 107.025, 5.0),))
    project = with_rock_types(Project().with_wells(leave_out_plugs([well], depths=103.9)), limits=[1, 10])
    assert list(types_at_samples(project).values()) == [3, 1, 1] and min(types_at_samples(project)) > 106


def test_descriptions_are_replaced_only_when_that_is_asked_for():
    described = well_with(None, "B-2", beds=[(100, 110, "Sand")])
    project = Project().with_wells([well_with(GRADED), described])
    with pytest.raises(LithoscopeError, match="core descriptions of B-2"):
        with_rock_types(project, limits=[1])
    project = with_rock_types(with_rock_types(project, limits=[1], replace=True), limits=[0.5, 10])
    assert project.scheme.unknown(["1", "2"]) == ["1", "2"]
    assert project.core_labels == {"FZI over 10", "FZI 0.5 to 10", "FZI under 0.5"}


def test_limits_are_suggested_read_and_drawn(plugged):
    project = Project().with_wells(plugged)
    types, plugs = find_rock_types(project, "FZI", (), "", "")
    assert types.table(plugs)["Plugs"].tolist() == pytest.approx([len(plugs.is_used) / 4] * 4, rel=0.1)
    assert set(find_rock_types(project, "R35", (), "", "")[0].limits) <= {0.1, 0.5, 2, 10}
    assert parse_limits("0.5, 2 10") == parse_limits("0,5; 2; 10") == [0.5, 2, 10]
    porosity = np.array([0.05, 0.3])
    assert fzi(RockTypes("FZI", (3.0,)).permeability_at(3, porosity), porosity) == pytest.approx(3)
    with pytest.raises(LithoscopeError, match="each over 0"):
        with_rock_types(project, limits=[0, 1])


@pytest.fixture
def saved(plugged, tmp_path):
    wells = [engine.shift_core(plugged[0], 1.0), *plugged[1:]]
    engine.save_project(Project().with_wells(wells), tmp_path / "field.lithoscope")
    return tmp_path / "field.lithoscope"


def command(*arguments):
    return main(list(map(str, arguments)))


def test_the_command_line_leaves_plugs_out_and_writes_the_curve(saved, plugged, tmp_path, capsys):
    out, depth = tmp_path / "out.lithoscope", plugged[0].core.plugs.depth[4]
    which = f"{plugged[0].name} at {depth}"
    assert command("plugs", saved, "--leave-out", which, "--log-porosity", "PHI", "-o", out) == 0
    well = next(iter(engine.load_project(out).wells.values()))
    assert left_out(well.core) == [depth] and np.nanmax(input_values(well, "PERM")) > 1
    assert command("plugs", out, "--log-porosity", "PHI", "-o", tmp_path / "fits.csv") == 0
    assert pd.read_csv(tmp_path / "fits.csv")["PERM_SLOPE"][0] == well.settings.parameters.value("PERM_SLOPE")
    assert command("plugs", out, "--bring-back", "all", "--no-curve", "-o", tmp_path / "b.lithoscope") == 0
    assert left_out(engine.open_wells(tmp_path / "b.lithoscope")[0].core) == []
    capsys.readouterr()
    assert command("core-porosity", out, "--log-porosity", "PHI", "--only-wells", plugged[1].name) == 0
    assert capsys.readouterr().out.splitlines()[2].split()[:3] == [
        "All",
        "All",
        str(len(plugged[1].depth[::3])),
    ]
    assert command("plugs", saved, "--no-curve", "-o", out) == 1


def test_rock_types_from_the_command_line_train_as_a_project_or_as_tables(saved, field_files, tmp_path):
    assert command("rock-types", saved, "-o", tmp_path / "types.lithoscope") == 0
    project = engine.load_project(tmp_path / "types.lithoscope")
    assert command("evaluate", tmp_path / "types.lithoscope", "--method", "bayes") == 0
    assert command("rock-types", saved, "-o", tmp_path / "types.csv") == 0
    assert engine.load_scheme(tmp_path / "types-scheme.csv").has_facies_of(project.scheme)
    tables = {"core": tmp_path / "types.csv", "core_shifts": tmp_path / "types-shifts.csv"}
    for read, made in zip(
        engine.open_wells(sorted((field_files / "las").iterdir())[:4], **tables),
        project.wells.values(),
        strict=True,
    ):
        codes = [project.scheme.codes_at(well.core.facies, well.depth) for well in (read, made)]
        np.testing.assert_array_equal(*codes)


def test_a_curve_by_rock_type_comes_with_a_warning(plugged):
    project = with_rock_types(Project().with_wells(plugged))
    with pytest.warns(LithoscopeWarning, match="look better than they are"):
        project = with_permeability_fits(project, log_porosity="PHI")
    assert project.parameters.columns["perm_slope"].facies == tuple(
        each.name for each in project.scheme.facies
    )
