"""An export says what the well holds now, to Lithoscope and to lasio alike."""

import re
from dataclasses import replace

import lasio
import numpy as np
import pandas as pd
import pytest
from las_samples import NAN, las_text, made, opened

from lithoscope import engine
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Location, Well

GAMMA = {"GR.API": [50.5, 60, 70]}


def exported(well, folder):
    path = folder / "export.las"
    engine.convert(well, path)
    return read_wells(path)[0], lasio.read(path)


def header_values(las):
    return [item.value for item in (*las.well, *las.params)]


@pytest.mark.parametrize("new", [131.5, 0.0, -20.0])
@pytest.mark.parametrize(
    "items",
    [
        "",
        "EKB.F 77 :",
        "EREF.F 77 :;KB.F 77 :;EDF.F 76 :",
        "LMF. DF :;EDF.F 77 :",
        "LMF. GL :;EGL.F 77 :",
        "LMF. MSL :",
        "EPD.F 70 :;APD.F 7 :",
        "ELEV.F 77 : Kelly bushing",
    ],
)
def test_a_new_elevation_replaces_the_headers(items, new, tmp_path):
    well = made(tmp_path, GAMMA, parameters=items.replace(";", "\n"))
    back, las = exported(replace(well, elevation=new), tmp_path)
    assert back.elevation == new and 77 not in header_values(las)
    assert not new or new in header_values(las)


@pytest.mark.parametrize("new", [Location(461200.5, 5932100.0), Location(2.25, 58.5, True)])
@pytest.mark.parametrize(
    "items",
    [
        "",
        "X.M 77 :;Y.M 7700 :",
        "LONG. 77 : west;LATI. 38 :",
        "XCOORD.F 77 :;YCOORD.F 9 :;LAT. 3 :;LON. 77 :",
    ],
)
def test_a_new_location_replaces_the_headers(items, new, tmp_path):
    well = made(tmp_path, GAMMA, items=items.replace(";", "\n"))
    back, las = exported(replace(well, location=new), tmp_path)
    assert back.location == new and new.x in header_values(las) and 77 not in header_values(las)


def test_a_new_position_reaches_an_export_of_las_1_2(tmp_path):
    text = las_text(GAMMA, "100 50\n101 60\n", items="EKB.F Elevation: 77").replace("VERS. 2.0", "VERS. 1.2")
    well = opened(tmp_path, text.replace("TEASEL 1 : well", "WELL : TEASEL 1"))
    assert well.elevation == 77
    back, _ = exported(replace(well, elevation=31.0, location=Location(5.0, 6.0)), tmp_path)
    assert (back.name, back.elevation, back.location) == ("TEASEL 1", 31, Location(5, 6))


@pytest.mark.parametrize("source", ["frame", "-999.25", "-9999", "0"])
def test_an_elevation_of_minus_999_25_is_no_null(source, tmp_path):
    height, gamma = [-998.75, -999.0, -999.25, -999.5, -999.75], [50, 60, 70, NAN, 80]
    if source == "frame":
        frame = pd.DataFrame({"Z": height, "GR": gamma}, 1000 + np.arange(5) / 4)
        well = Well.from_dataframe(frame, "A", "m")
    else:
        well = made(tmp_path, {"Z.M": height, "GR.API": np.nan_to_num(gamma, nan=float(source))}, null=source)
    back, las = exported(well, tmp_path)
    for name, values in ("Z", height), ("GR", gamma):
        np.testing.assert_array_equal(back.values(name), values)
        np.testing.assert_array_equal(las[name], values)


def test_a_null_in_an_elevation_curve_stays_missing(tmp_path):
    height = [-1200.0, NAN, -1201.0, -990.0, NAN, -1010.0, NAN]
    np.testing.assert_array_equal(made(tmp_path, {"Z.M": height}).values("Z"), height)


@pytest.mark.parametrize("size", [1e-3, 4e-7, -3e-18])
def test_a_small_formula_keeps_its_figures(size, tmp_path):
    formula = Formula("SMALL", f"if(GR < 65, {size:.20f} * GR / 70, 900)")
    back, las = exported(made(tmp_path, GAMMA).with_settings(formulas=(formula,)), tmp_path)
    for values in back.values("SMALL"), las["SMALL"]:
        np.testing.assert_allclose(values, [size * 50.5 / 70, size * 60 / 70, 900], rtol=1e-5)


@pytest.mark.parametrize(("unit", "written"), [("....", ""), (".5MM", "0.5MM"), ("g..cc", "g.cc"), (".", "")])
def test_dots_in_a_unit_leave_the_mnemonic_alone(unit, written, tmp_path):
    well = made(tmp_path, GAMMA)
    back, las = exported(well.with_samples(well.samples, {"GR": Heading("GR", unit)}), tmp_path)
    assert list(back.headings.values()) == [Heading("GR", written)] and las.keys() == ["DEPT", "GR"]


@pytest.mark.parametrize("name", ["MUD_LOG_1.LIS", "BASIC_FILE.dlis"])
def test_real_lis_and_dlis_keep_their_mnemonics_and_have_one_date(name, data, tmp_path):
    (well,) = read_wells(data / "dlis" / name)
    back, _ = exported(well, tmp_path)
    assert list(back.headings) == list(well.headings)
    assert len(re.findall(rb"(?m)^DATE\b", (tmp_path / "export.las").read_bytes())) == 1


def test_a_location_does_not_come_before_the_items_that_open_the_header(field):
    names = [item.mnemonic for item in field[0].to_lasio().well]
    assert names[:4] == ["STRT", "STOP", "STEP", "NULL"] and "LONG" in names
