"""A project owns one table of parameters, and one set of formulas and normalisations."""

import zipfile
from dataclasses import replace
from math import isnan

import numpy as np
import pytest
from well_changes import environments_of, with_environments

from lithoscope import engine
from lithoscope.engine import Project, Recipe
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")


def test_the_most_specific_cell_holds():
    places = [
        ("", "", ""),
        ("", "", "Dolomite"),
        ("", "b1lm", ""),
        ("Smith 1", "", ""),
        ("Smith 1", "b1lm", ""),
    ]
    table = ParameterTable(tuple(ParameterCell("RW", value, *place) for value, place in enumerate(places)))
    assert table.value("RW", "Jones", "A1", "Sand") == 0
    assert table.value("rw", "Jones", "A1", "dolomite") == 1
    assert table.value("RW", "Jones", "b1_lm", "Dolomite") == 2
    assert table.value("RW", "SMITH #1", "A1", "Dolomite") == 3
    assert table.value("RW", "Smith 1", "B1 LM", "Dolomite") == 4
    assert isnan(table.value("CEMENT", "Smith 1"))


def test_a_zone_with_a_prime_in_its_name_keeps_its_environment(field, tmp_path):
    well = engine.with_tops(field[0], [top._replace(name="A' Sand") for top in field[0].tops[:1]])
    engine.convert(well, tmp_path / "a.las")
    (tmp_path / "zones.csv").write_text("Zone,Environment\nA Sand,nonmarine\nA' Sand,marine\n")
    project = Project().with_wells(engine.open_wells(tmp_path / "a.las", zones=tmp_path / "zones.csv"))
    assert [np.nanmin(input_values(well, "NM-M")) for well in project.wells.values()] == [2]


def test_every_well_has_the_projects_settings_and_they_are_saved_once(field, tmp_path):
    bare = with_environments(field[5], {})
    project = Project().with_wells(field[:3]).with_formula("VSH = GR / 123").with_wells([bare])
    engine.save_project(project, tmp_path / "p.lithoscope")
    with zipfile.ZipFile(tmp_path / "p.lithoscope") as archive:
        assert sum(archive.read(name).count(b"GR / 123") for name in archive.namelist()) == 1
    for each in project, engine.load_project(tmp_path / "p.lithoscope"):
        assert all(well.settings == project.settings for well in each.wells.values())
        np.testing.assert_array_equal(
            input_values(each.wells[bare.key], "NM-M"), input_values(field[5], "NM-M")
        )


def test_a_well_whose_zones_were_called_otherwise_keeps_that_until_a_table_says_different(field):
    environments = environments_of(field[0])
    odd = with_environments(field[1], {zone: not marine for zone, marine in environments.items()})
    project = Project().with_wells([field[0], odd])
    project = project.with_wells([replace(project.wells[odd.key], name="Renamed")])
    for well in field[0], odd:
        np.testing.assert_array_equal(
            input_values(project.wells[well.key], "NM-M"), input_values(well, "NM-M")
        )
    corrected = project.with_parameters(ParameterTable.of_environments(environments)).wells[odd.key]
    np.testing.assert_array_equal(input_values(corrected, "NM-M"), input_values(field[1], "NM-M"))


def test_a_model_keeps_only_the_settings_that_its_inputs_need(field):
    wells = engine.define(field, "VSH = GR / 100", "UNUSED = PHI * 2")
    with_marine, without = (
        engine.train(wells, Recipe("bayes", inputs=("VSH", "PHI", *extra))).preparation
        for extra in (["NM-M"], [])
    )
    assert environments_of(with_marine) == environments_of(field[0]) and not environments_of(without)
    assert [formula.name for formula in without.settings.formulas] == ["VSH"]
