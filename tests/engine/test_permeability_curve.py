"""The curve that is made from the fits through plugs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, LithoscopeWarning, Project, Well
from lithoscope.engine.logs.inputs.plug_choice import leave_out_plugs
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.core import Core, Measurement, Plugs
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.workflows.plugs import with_permeability_fits

DEPTH = 100.0 + np.arange(400)
POROSITY = np.random.default_rng(0).uniform(0.05, 0.25, 400)
IS_SAND = DEPTH < 300
EXACT = 10 ** np.where(IS_SAND, 15 * POROSITY - 1, 10 * POROSITY - 2)
BEDS = (100, 300, "Sand"), (300, 500, "Silt")


def plugged(permeability=EXACT, logged=POROSITY, units=("v/v", "mD", "v/v"), beds=BEDS, porosity=POROSITY):
    scales = [{"%": 100, "D": 0.001}.get(unit, 1) for unit in units]
    frame = pd.DataFrame({"PHIE": logged * scales[2]}, pd.Index(DEPTH, name="DEPTH"))
    well = Well.from_dataframe(frame, "A-1", "m", units={"PHIE": units[2]})
    measurements = {
        "Porosity": Measurement(units[0], porosity * scales[0], DEPTH < 0),
        "Kh": Measurement(units[1], permeability * scales[1], DEPTH < 0),
    }
    descriptions = Intervals(tuple(Interval(*bed) for bed in beds))
    return replace(well, core=Core(descriptions, plugs=Plugs(DEPTH, measurements)))


def fitted(*wells):
    return with_permeability_fits(Project().with_wells(wells))


def curve_of(project, place=0):
    return input_values(list(project.wells.values())[place], "PERM")


@pytest.mark.parametrize("plug_unit", ["v/v", "%", ""])
@pytest.mark.parametrize("permeability_unit", ["mD", "D"])
@pytest.mark.parametrize("log_unit", ["v/v", "%"])
def test_exact_plugs_come_back_in_millidarcies(plug_unit, permeability_unit, log_unit):
    project = fitted(plugged(units=(plug_unit, permeability_unit, log_unit)))
    assert curve_of(project) == pytest.approx(EXACT, rel=1e-3)
    assert project.parameters.value("PERM_SLOPE", facies="Sand") == (0.15 if plug_unit == "%" else 15)


def test_wells_may_differ_in_their_units():
    other = engine.rename_well(plugged(units=("%", "D", "%")), "B-2")
    project = fitted(plugged(), other)
    assert curve_of(project, 0) == pytest.approx(EXACT, rel=1e-3)
    assert curve_of(project, 1) == pytest.approx(EXACT, rel=1e-3)


def test_the_curve_has_the_mean_of_the_plugs_though_the_log_is_biased_and_noisy():
    random = np.random.default_rng(1)
    scattered = EXACT * 10 ** random.normal(0, 0.5, 400)
    project = fitted(plugged(scattered, POROSITY + random.normal(0.04, 0.02, 400)))
    for part in IS_SAND, ~IS_SAND:
        assert curve_of(project)[part].mean() == pytest.approx(scattered[part].mean(), rel=1e-3)
    assert project.parameters.value("PERM_BIAS") == pytest.approx(0.04, abs=0.003)


def test_the_curve_stops_rising_where_the_plugs_end():
    washed_out = replace(plugged(logged=POROSITY * 0 + 0.5), core=Core(plugged().core.descriptions))
    project = fitted(plugged(), engine.rename_well(washed_out, "B-2"))
    highest = np.where(IS_SAND, EXACT[IS_SAND].max(), EXACT[~IS_SAND].max())
    assert curve_of(project, 1) == pytest.approx(highest, rel=1e-3)


def test_few_plugs_inherit_the_row_for_all_and_a_falling_line_keeps_only_its_level():
    beds = (100, 300, "Sand"), (300, 495, "Shale"), (495, 500, "Coal")
    falling = np.where(IS_SAND, EXACT, 10 ** (-1 - POROSITY))
    with pytest.warns(LithoscopeWarning) as said:
        project = fitted(plugged(falling, beds=beds))
    assert [str(each.message).split(": ")[1] for each in said] == ["Coal.", "Shale."]
    value = project.parameters.value
    assert value("PERM_SLOPE", facies="Shale") == value("PERM_SLOPE") > 0
    assert value("PERM_FACTOR", facies="Coal") == value("PERM_FACTOR")
    assert curve_of(project)[200:395].mean() == pytest.approx(falling[200:395].mean(), rel=1e-3)


def test_fitting_again_leaves_no_old_row():
    project = fitted(plugged())
    (well,) = leave_out_plugs(list(project.wells.values()), depths=[(300, 499)])
    with pytest.warns(LithoscopeWarning, match="Silt"):
        project = with_permeability_fits(project.with_wells([well]))
    assert curve_of(project)[~IS_SAND].max() > 100
    assert project.parameters.columns["perm_slope"].facies == ("Sand",)


@pytest.mark.filterwarnings("ignore:With fewer than")
def test_the_facies_are_those_of_the_run_in_use(field, run, tmp_path):
    well, scheme = field[9], run.model.scheme
    codes, porosity = run.model.classify(well).codes, input_values(well, "PHI")
    expected = 10 ** (codes / 4 - 2 + 0.1 * porosity)
    measured = {"Por": ("%", porosity), "Kh": ("mD", expected)}
    plugs = Plugs(well.depth, {name: Measurement(*each, well.depth < 0) for name, each in measured.items()})
    well = replace(well, core=Core(plugs=plugs))
    project = Project().with_wells([well]).with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(run.model, [well]))
    engine.save_project(with_permeability_fits(project, log_porosity="PHI"), tmp_path / "p.lithoscope")
    project = engine.load_project(tmp_path / "p.lithoscope")
    own = [scheme.code_of(name) for name in project.parameters.columns["perm_slope"].facies]
    has_line = np.isin(codes, own)
    assert has_line.mean() > 0.9
    assert curve_of(project)[has_line] == pytest.approx(expected[has_line], rel=1e-3)


def test_what_would_give_a_wrong_curve_is_refused():
    with pytest.raises(LithoscopeError, match="does not rise"):
        fitted(plugged(1 / EXACT))
    with pytest.raises(LithoscopeError, match="253 % at 107 m in A-1"):
        fitted(plugged(porosity=np.where(DEPTH == 107, 2.53, POROSITY), units=("%", "mD", "%")))
    project = Project().with_wells([plugged()])
    with pytest.raises(LithoscopeError, match="Kh is not a porosity"):
        with_permeability_fits(project, porosity="Kh")
    with pytest.raises(LithoscopeError, match="Porosity is not a permeability"):
        with_permeability_fits(project, permeability="Porosity")
