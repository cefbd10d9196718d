"""The Python API, as a notebook uses it."""

import inspect

import lasio
import numpy as np
import pandas as pd
import pytest
from well_changes import with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Well
from lithoscope.engine.logs.inputs.values import input_values


def test_a_well_goes_to_a_dataframe_and_back_to_the_same_facies(run, field):
    well, frame = field[9], field[9].to_dataframe()
    assert list(frame.columns) == list(well.curves) and frame.index[0] == well.depth[0]
    again = Well.from_dataframe(frame, tops=dict(well.tops))
    np.testing.assert_array_equal(run.model.classify(again).codes, run.model.classify(well).codes)
    frame["GR"] *= 2
    np.testing.assert_array_equal(again.values("GR"), well.values("GR"))


def test_a_dataframe_as_people_hold_it():
    frame = pd.DataFrame(
        {
            "gr": [60, -999.25, 40],
            "Depth": [101.0, 100.5, 100.0],
            "NPHI": [20, 21, None],
            "Lith": ["sand", None, "shale"],
        }
    )
    well = Well.from_dataframe(frame, "A-1", "feet", units={"NPHI": "%"}, label="Lith")
    table = well.to_dataframe(["GR", "NPHI"])
    np.testing.assert_allclose(table, [[40, np.nan], [np.nan, 0.21], [60, 0.2]])
    assert well.depth_unit == "ft" and well.core.descriptions.labels == {"sand", "shale"}
    with pytest.raises(LithoscopeError, match="depth_unit="):
        Well.from_dataframe(frame, "A-1")
    with pytest.raises(LithoscopeError, match="Name the measured depth"):
        Well.from_dataframe(frame.drop(columns="Depth"), "A-1", "m")


def test_a_well_comes_from_lasio_and_goes_back(field_files):
    path = field_files / "las" / "SYNTHETIC_01.las"
    las, (opened,) = lasio.read(path), engine.open_wells([path])
    las["GR"] = las["GR"] / 3
    well = Well.from_lasio(las)
    assert (well.name, well.roles, well.depth_unit) == (opened.name, opened.roles, "ft")
    np.testing.assert_array_equal(well.values("GR"), las["GR"])
    np.testing.assert_array_equal(well.to_lasio().data, las.data)


def test_a_facies_log_is_a_dataframe(run, field):
    log = run.model.classify(field[9])
    frame = log.to_dataframe()
    assert frame["Facies"].iloc[0] == log.scheme[log.codes[0]].name and frame.index[5] == field[9].depth[5]
    np.testing.assert_allclose(frame.filter(like="P(").sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("name", engine.__all__)
def test_every_public_name_has_a_docstring(name):
    text = inspect.getdoc(getattr(engine, name))
    assert text and not text.startswith(f"{name}(")


def test_reprs_are_short(run, field):
    project = Project().with_wells(field).with_runs([run])
    results = engine.classify_wells(run.model, field[:1])
    things = (
        project,
        run,
        run.model,
        run.model.scheme,
        run.model.recipe,
        field[0],
        field[0].core,
        *results.values(),
    )
    assert [type(thing) for thing in (*things, run.model.classify(field[0])) if len(repr(thing)) > 300] == []


def test_paint_from_python_reaches_the_export(run, field, tmp_path):
    well, facies = field[9], run.model.scheme.facies[2]
    painted = engine.paint_facies(well, run.model, well.depth[10], well.depth[40], facies.name.upper())
    engine.export_las(painted, run.model.classify(painted), tmp_path / "painted.las")
    assert set(lasio.read(tmp_path / "painted.las")["FACIES"][10:40]) == {facies.code}
    assert not engine.paint_facies(painted, run.model, well.depth[0], well.depth[-1], "").paint
    with pytest.raises(LithoscopeError, match="no facies called Granite"):
        engine.paint_facies(well, run.model, 0, 1, "Granite")


def test_normalising_from_python_undoes_a_miscalibration(field):
    hot = with_columns(field[0], GR=field[0].values("GR") * 1.5 + 20)
    hot = engine.rename_well(hot, "Hot")
    reference, mended = engine.normalise([field[0], hot], "gr", reference=field[0].name)
    np.testing.assert_allclose(input_values(mended, "GR"), input_values(reference, "GR"))
    with pytest.raises(LithoscopeError, match="0 wells are called Nowhere"):
        engine.normalise(field, "GR", "Nowhere")
