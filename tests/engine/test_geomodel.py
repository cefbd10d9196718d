from dataclasses import replace

import numpy as np
import pytest
from property_wells import with_plugs
from study_wells import BEDS, SCHEME, slanted, study_project, study_run, study_well, well_of

from lithoscope import engine
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import Top
from lithoscope.engine.wells.zones import zones_in_order

FACIES = ["Sand", "Silt", "Shale"]


def rows(table, *columns, **where):
    for name, value in where.items():
        table = table[table[name] == value]
    return table[list(columns)].to_numpy().tolist()


def tables_of(*wells, **options):
    return engine.geomodel_tables(engine.Project(scheme=SCHEME).with_wells(wells), **options)


def test_fractions_are_of_vertical_thickness_where_there_is_a_survey():
    tables = engine.geomodel_tables(study_project())
    upper = rows(tables.fractions, "Well", "Depths", "Thickness", *FACIES, Zone="Upper", Log="Final")
    assert upper == [
        ["All wells", "TVD and MD", 90, 0.5222, 0.3889, 0.0889],  # 27 + 20, 25 + 10 and 8 m
        ["A", "MD", 60, 0.45, 0.4167, 0.1333],
        ["B", "TVD", 30, 0.6667, 0.3333, 0],
    ]
    assert rows(tables.fractions, "Log", "Thickness", "Sand", Well="A", Zone="Upper")[1:] == [
        ["Core", 10, 0],
        ["Held out at core", 10, 1],
        ["Prediction", 60, 0.6667],
    ]
    assert "along hole without a survey: A." in " ".join(tables.notes)


def test_a_training_well_is_compared_by_its_held_out_prediction():
    run, wells = study_run()
    key = wells[0].key
    all_shale = replace(run.held_out[key], codes=np.full(120, 30.0))
    project = engine.Project(scheme=SCHEME).with_wells(wells[:1])
    tables = engine.geomodel_tables(project.with_runs([replace(run, held_out={key: all_shale})]))
    assert rows(tables.fractions, "Shale", Well="T-1", Zone="All zones", Log="Held out at core") == [[1]]
    assert "Held out at core" not in set(
        engine.geomodel_tables(project.with_runs([replace(run, split="random")])).beds.Log
    )


def test_every_well_counts_alike_in_a_layer_and_an_open_zone_not_at_all():
    thick, thin, open_ = (study_well(name, *BEDS, seed=seed) for seed, name in enumerate("ABC"))
    thick = slanted(engine.with_tops(thick, [Top("Z", 1000), Top("BASE", 1120)]))
    thin = engine.with_tops(thin, [Top("Z", 1038.5), Top("BASE", 1042.5)])
    tables = tables_of(thick, thin, engine.with_tops(open_, [Top("Z", 1000)]), layers=2)
    found = rows(tables.vertical_proportions, "Wells", *FACIES, Log="Final")
    expected = [[2, (2 / 3 + 0.75) / 2, (1 / 3 + 0.25) / 2, 0], [2, 0, (1 / 3 + 1) / 2, 1 / 3]]
    np.testing.assert_allclose(found, expected, atol=1e-4)
    assert "no base has no vertical proportions: Z in C" in tables.notes[-1]


def test_a_depth_limit_leaves_the_layers_where_they_are():
    tables = tables_of(study_well("A", *BEDS), selection=engine.Selection(depths=[(1030, 1060)]), layers=4)
    assert rows(tables.vertical_proportions, "Zone", "Layer", "Sand", Log="Final") == [
        ["Upper", 3, 0.6667],
        ["Upper", 4, 0],
    ]


def test_beds_cross_a_top_only_in_all_zones_together():
    beds = engine.geomodel_tables(study_project()).beds
    columns = "Zone", "Beds", "P10", "P50", "P90"
    assert rows(beds, *columns, Facies="Silt", Log="Final") == [
        ["All zones", 3, 8, 20, 36],  # 5, 20 and 40 m
        ["Upper", 3, 6, 10, 18],
        ["Lower", 2, 11, 15, 19],
    ]
    assert rows(beds, "Facies", "Beds", "P50", Zone="Upper", Log="Core") == [["Shale", 1, 10]]


def test_properties_are_weighted_by_thickness_with_plugs_beside_them():
    project = study_project()
    plugged = with_plugs(well_of(project, "B"), Porosity=("%", 25, 12), Kair=("D", 1, 0.01))
    table = engine.geomodel_tables(project.with_wells([plugged])).properties
    upper = table[table.Zone == "Upper"]
    porosity, weights = np.array([0.2, 0.1]), [5, 20 + 10]  # the painted sand, and the silt of both wells
    mean = np.average(porosity, weights=weights)
    spread = np.sqrt(np.average((porosity - mean) ** 2, weights=weights))
    found = rows(
        upper, "Count", "Mean", "SD", "P10", "P50", "P90", Property="Porosity", Facies="Silt", Log="Final"
    )
    np.testing.assert_allclose(found, [[45, mean, spread, 0.1, 0.1, 0.2]], atol=1e-4)
    assert rows(upper, "Count", "Mean", Facies="Sand", Log="Plugs") == [[20, 0.25], [20, 3]]
    assert rows(upper, "Mean", Facies="Sand", Log="Final") == [[0.2], [2], [0.2]]


def test_lumps_make_one_bed_and_feet_are_added_as_feet():
    frame = (
        study_well("F")
        .to_dataframe()
        .set_axis(np.arange(120.0), axis=0)
        .rename_axis("DEPTH")
        .assign(F="Silt")
    )
    feet = engine.Well.from_dataframe(frame, "F", "ft", label="F")
    project = engine.Project(scheme=SCHEME).with_wells([engine.with_tops(study_well("A", *BEDS), []), feet])
    tables = engine.geomodel_tables(project.with_lumping({"Fines": ["Silt", "Shale"]}))
    assert rows(tables.beds, "Beds", "Mean", Facies="Fines", Log="Final") == [
        [2, (80 + 120 * METRES["ft"]) / 2]
    ]
    assert rows(tables.fractions, "Thickness", "Unit", Log="Final")[::2] == [
        [pytest.approx(156.576), "m"],
        [120, "ft"],
    ]


def test_a_level_hole_is_named():
    level = replace(
        study_well("FLAT", *BEDS), survey=Survey(np.array([0.0, 900, 1200]), np.array([0.0, 800, 800]))
    )
    assert "level hole, or one with no facies in the zones: FLAT" in " ".join(tables_of(level).notes)


def test_zones_are_put_in_order_from_wells_that_each_lack_some():
    columns = "BDE", "CD", "AB", "EF"
    wells = [
        engine.with_tops(study_well(c), [Top(name, 1000 + at) for at, name in enumerate(c)]) for c in columns
    ]
    assert zones_in_order(wells) == list("ABCDEF")
