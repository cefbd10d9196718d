"""Zones and wells whose names differ only in signs, points or the places of their digits."""

from dataclasses import replace

import numpy as np
import pytest
from well_changes import environments_of, with_environments

from lithoscope import engine
from lithoscope.engine import Recipe, Selection
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Top
from lithoscope.engine.wells.zones import in_zones, marine_indicator, zone_names

NAMES = ["1.1", "11", "A+", "A-", "A", "A'", "1.10", "11.0"]


def rename_zones(well, names):
    tops = [Top(names.get(top.name, top.name), top.depth) for top in well.tops]
    environments = {zone_key(new): environments_of(well)[zone_key(old)] for old, new in names.items()}
    return with_environments(engine.with_tops(well, tops), {**environments_of(well), **environments})


@pytest.fixture(scope="module")
def signed(field):
    names = dict(zip(zone_names(field), NAMES, strict=False))
    return [rename_zones(well, names) for well in field]


@pytest.mark.parametrize(
    "spellings",
    [
        ("A1 SH", "a1_sh", "A1-SH", "A1 - SH", "A1SH"),
        ("Hugin 2.1", "HUGIN_2_1", "Hugin-2,1"),
        ("Hugin Fm.", "HUGIN FM", "Hugin Fm.?", "'Hugin Fm'"),
        ("D'Arcy", "Darcy"),
        ("Zone #1", "zone-1"),
        ("A- sand", "A\N{MINUS SIGN}_Sand"),
    ],
)
def test_spellings_of_one_zone_match(spellings):
    assert len(set(map(zone_key, spellings))) == 1


def test_signs_and_points_tell_zones_apart():
    names = [*NAMES, 'A"', "A+ sand", "A- sand", "A sand", "2/3", "23", "1", "-1", "B1-2", "B12"]
    assert len(set(map(zone_key, names))) == len(names)


def test_the_zones_names_change_no_facies_and_no_pay(field, signed, scheme):
    recipe = Recipe("bayes", inputs=("GR", "PHI", "NM-M", "RPos", "Zone"))
    plain, model = (engine.train(wells, recipe, scheme) for wells in (field, signed))
    assert zone_names(signed)[: len(NAMES)] == NAMES
    np.testing.assert_array_equal(model.classify(signed[-1]).codes, plain.classify(field[-1]).codes)
    assert engine.review_well(model, signed[-1]).reasons == engine.review_well(plain, field[-1]).reasons


def test_selections_and_formulas_take_one_zone(field, signed):
    second = in_zones(field[0], [zone_names(field)[1]])
    np.testing.assert_array_equal(Selection(zones="11").mask(signed[0]), second)
    np.testing.assert_array_equal(Selection(where='Zone == "11"').mask(signed[0]), second)


def test_tables_keep_the_zones_apart(field_files, field, tmp_path):
    name, top = field[0].name, field[0].depth[0]
    rows = "".join(f"{name},{zone},{top + 10 * at}\n" for at, zone in enumerate(["A+", "A-", "BASE"]))
    (tmp_path / "tops.csv").write_text(f"Well,Zone,Top (ft)\n{rows}")
    (tmp_path / "zones.csv").write_text("Zone,Environment\nA+,marine\nA-,nonmarine\n")
    las = sorted((field_files / "las").iterdir())[0]
    [well] = engine.open_wells(las, tops=tmp_path / "tops.csv", zones=tmp_path / "zones.csv")
    assert marine_indicator(well)[[1, 25]].tolist() == [2, 1]


def test_a_model_of_format_1_still_takes_them_for_one_zone(field, scheme):
    first, _, third = zone_names(field)[:3]
    as_one = [rename_zones(well, {first: "1.1", third: "1.1"}) for well in field]
    model = engine.train(as_one, Recipe("bayes"), scheme)
    environments = {name_key(zone): marine for zone, marine in environments_of(model.preparation).items()}
    old = replace(
        model,
        preparation=replace(
            model.preparation,
            ignores_signs=True,
            settings=FieldSettings(ParameterTable.of_environments(environments)),
        ),
        stratigraphy=replace(model.stratigraphy, columns=()),
    )
    well = with_environments(rename_zones(field[-1], {first: "1.1", third: "11"}), {})
    np.testing.assert_array_equal(old.classify(well).codes, model.classify(as_one[-1]).codes)


def test_a_curve_model_tells_well_1_11_from_11_1(field):
    names = ["1-11", "11-1", "15/9-19", "15/91-9"]
    wells = [replace(well, name=name) for well, name in zip(field, names, strict=False)]
    run = engine.evaluate(wells, Recipe("linear", target="GR"), train_only=["1-11"])
    assert [note.split()[0] for note in run.notes if "never tested" in note] == ["1-11"]


@pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
@pytest.mark.parametrize(
    ("names", "zones"),
    [
        (["SMITH 112", "SMITH 11-2", "smith_1_12"], ["Z2"]),
        (["SMITH112", "SMITH 1-12"], ["Z1"]),
        (["SMITH112", "SMITH 112"], ["Z0"]),
    ],
)
def test_a_well_takes_no_tops_of_another_with_the_same_digits(field, tmp_path, names, zones):
    engine.convert(replace(field[0], name="SMITH 1-12", uwi=""), tmp_path / "well.las")
    rows = [f"{name},Z{at},{field[0].depth[10 * at]}" for at, name in enumerate(names)]
    (tmp_path / "tops.csv").write_text("\n".join(["Well,Zone,Top (ft)", *rows]))
    assert zone_names(engine.open_wells(tmp_path / "well.las", tops=tmp_path / "tops.csv")) == zones
