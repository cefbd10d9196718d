"""Logs as operators deliver them: other depths, units, alphabets and mnemonics."""

import json
import pickle

import numpy as np
import pytest
from las_samples import las_text, made, noted, opened

from lithoscope import engine
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.options import Question
from lithoscope.engine.logs.roles.recognition import logs_without_role, role_of
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.wells.curve import Heading

ROWS = "100 50\n100.5 60\n101 70\n"


def indexed_by(index, curves, data, items=""):
    return las_text(curves, data, items=items).replace("DEPT.FT :", index)


@pytest.mark.parametrize(
    "index",
    ["TVD.M :", "TVDSS.M :", "DEPT.M : True vertical depth", "DEPTH.mTVD :", "Z.M :", "DEPT.M : T.V.D."],
)
def test_a_vertical_index_gives_way_to_measured_depth_or_is_refused(tmp_path, index):
    data = "900 50 7 1000\n900.3 60 8 1000.5\n900.6 70 9 1001\n"
    well = opened(tmp_path, indexed_by(index, ["GR.GAPI", "ILD.OHMM", "MD.M"], data, "STRT.M 900 :"))
    assert well.depth.tolist() == [1000, 1000.5, 1001]
    assert well.values("GR").tolist() == [50, 60, 70]
    with pytest.raises(BadFile, match="vertical depth"):
        opened(tmp_path, indexed_by(index, ["GR.GAPI"], ROWS))


def test_md_outranks_a_plain_index_only_if_they_differ(tmp_path):
    curves = ["MD.M", "GR.GAPI"]
    assert opened(tmp_path, indexed_by("DEPT.M :", curves, "900 1000 5\n901 1002 6\n")).depth[0] == 1000
    assert (
        opened(tmp_path, indexed_by("DEPT.FT :", curves, "1000 304.8 5\n1010 307.848 6\n")).depth[0] == 1000
    )


def test_a_depth_unit_that_nothing_settles_is_asked_for(tmp_path, capsys):
    with pytest.raises(Question, match="--depth-unit") as asked:
        opened(tmp_path, las_text(["GR.GAPI"], ROWS, unit=""), "a.las")
    assert list(pickle.loads(pickle.dumps(asked.value)).choices) == ["m", "ft"]
    assert engine.open_wells(tmp_path / "a.las", depth_unit="m")[0].depth_unit == "m"
    assert not main(["inspect", str(tmp_path / "a.las"), "--depth-unit", "ft", "--json"])
    assert json.loads(capsys.readouterr().out)[0]["depth_unit"] == "ft"


def test_a_stated_depth_unit_stands_and_centimetres_become_metres(tmp_path):
    well = opened(tmp_path, las_text(["GR.GAPI"], "10000 50\n10010 60\n", unit="CM"), "a.las")
    assert (well.depth_unit, well.depth.tolist()) == ("m", [100, 100.1])
    assert engine.open_wells(tmp_path / "a.las", depth_unit="ft")[0].depth_unit == "m"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "Берёзовая-14"), ("gbk", "大庆油田 12"), ("cp1252", "Blåbær µ"), ("utf-16", "Łódź 1")],
)
def test_text_is_decoded(tmp_path, encoding, name):
    assert opened(tmp_path, las_text(["GR.GAPI"], ROWS, name=name).encode(encoding)).name == name


def test_the_encoding_can_be_named(tmp_path):
    (tmp_path / "a.las").write_bytes(las_text(["GR.GAPI"], ROWS, name="Ю1").encode("cp1251"))
    assert engine.open_wells(tmp_path / "a.las", encoding="cp1251")[0].name == "Ю1"
    with pytest.raises(LithoscopeError, match="no encoding"):
        engine.open_wells(tmp_path / "a.las", encoding="runic")


def test_a_lone_cyrillic_unit_is_not_misread(tmp_path):
    text = las_text(["GR.GAPI"], ROWS, unit="м").encode("cp1251")
    with pytest.raises(Question):
        opened(tmp_path, text)


@pytest.mark.parametrize(
    ("role", "mnemonics"),
    {
        "GR": "GSGR IDGR GR_CDR GRCFM GRCM GRCO GR_STGC MWD_GR_BHC",
        "NPHI": "NCNPL HNPHI NPCKLFM TNPH_ADN NPCLM BPHI APSC FPLC CNL",
        "RHOB": "DLDN HRHOB BDCFM RHOB_ADN IDRO GGKP ГГКП RHOB2",
        "RT": "IDID HRD RPCELM RACEHM P40H P34H A40H RPCHM ATR PSR AE90 AST90 ASF90 RF90 RO90 MLR4C BK",
        "RM": "IDIM HRM P28H IK",
        "RS": "IDL3 HRS PZ",
        "DT": "ACTC HDT DTRP AK",
        "CALI": "DLCL HCALI DS",
        "NGAMMA": "NGK НГК",
        "": "GR_PRED RHOB_LOW RHOMA DT1 CGR PHIE GR_SHALE CORE_DEN",
    }.items(),
)
def test_families_of_mnemonics(role, mnemonics):
    assert {name: role_of(Heading(name)) for name in mnemonics.split()} == dict.fromkeys(
        mnemonics.split(), role
    )


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        (("RHOB_XYZ", "g/cc"), "RHOB"),
        (("RHOB_XYZ", "degC"), ""),
        (("Q7", "ohmm", "Deep laterolog"), "RT"),
        (("Q7", "g/cc", "Synthetic bulk density"), ""),
        (("Q7", "g/cc", "Mud density"), ""),
        (("GR", "uR/h"), "GRDOSE"),
        (("GK", "gAPI"), "GR"),
    ],
)
def test_the_unit_and_the_description_are_evidence(heading, role):
    assert role_of(Heading(*heading)) == role


def test_a_log_with_no_role_is_shown_and_drilling_data_is_not(tmp_path):
    well = made(tmp_path, {"QQ.OHMM": [1.5, 2.5], "ROP.M/H": [3.5, 4.5], "GR.GAPI": [50, 60]})
    assert logs_without_role(well) == ["QQ"]
    assert noted(well, "have no role: QQ")


@pytest.mark.parametrize(
    ("items", "feet"),
    [
        ("EKB.M 30.48 :\nEGL.M 25 :", 100),
        ("LMF. DF :\nEKB.F 101 :\nEDF.F 100 :", 100),
        ("EPD.F 90 :\nAPD.F 10 :", 100),
        ("EKB.F -999.25 :\nEDF.F 0 :\nEGL.F 90 :", None),
    ],
)
def test_the_reference_elevation_comes_from_the_header(tmp_path, items, feet):
    assert opened(tmp_path, las_text(["GR.GAPI"], ROWS, parameters=items)).elevation == pytest.approx(feet)


@pytest.mark.parametrize(
    ("item", "longitude"),
    [
        ("98.25 : longitude, west", -98.25),
        ("98.25 : Longitude (W)", -98.25),
        ("98.25 : west is negative", 98.25),
    ],
)
def test_the_description_may_give_the_hemisphere(tmp_path, item, longitude):
    well = opened(tmp_path, las_text(["GR.GAPI"], ROWS, items=f"LATI. 38 :\nLONG. {item}"))
    assert well.location.x == longitude


def test_a_las_3_survey_is_read(tmp_path):
    survey = (
        "~Inclinometry_Definition\nMD.FT :\nAZIM.DEG :\nDEVI.DEG :\n"
        "~Inclinometry | Inclinometry_Definition\n0 0 60\n200 0 60\n"
    )
    well = opened(tmp_path, las_text(["GR.GAPI"], ROWS + survey))
    assert well.survey.tvd[-1] == pytest.approx(100)


def test_header_values_stay_text(tmp_path):
    well = opened(tmp_path, las_text(["GR.GAPI"], ROWS, name="0012", parameters="TLAB. 10:30 : Time: local"))
    assert well.name == "0012"
    assert ("TLAB", "", "10:30", "Time:local") in well.log_sets[0].parameters


def test_wildcards_are_expanded(tmp_path):
    for name in "a[1]", "b":
        opened(tmp_path, las_text(["GR.GAPI"], ROWS, name=name), f"{name}.las")
    assert len(engine.open_wells(tmp_path / "*.las")) == 2
    assert len(engine.open_wells(tmp_path / "a[1]*")) == 1
    with pytest.raises(BadFile, match="No file matches"):
        engine.open_wells(tmp_path / "*.dlis")


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("02", {"GR": 50, "NPHI": 0.14, "RHOB": 2.45, "PE": 3.1, "RT": 12}),
        ("11", {"CALI": 8.7, "DT": 70.4, "GR": 80}),
        ("14", {"GRDOSE": 6}),
        ("19", {"GR": 80, "RHOB": 2.4, "RT": 19.95}),
        ("20", {"RHOB": 2.4, "NPHI": 0.15}),
        ("21", {"K": 0.07, "DT": 160, "DTS": 400, "RHOB": 1.95}),
        ("22", {"NPHI": 0.155}),
    ],
)
def test_roles_in_the_import_cases(data, number, expected):
    (well,) = engine.open_wells(data / "import-cases" / f"{number}_*")
    assert {role: role_values(well, role)[0] for role in well.roles} == pytest.approx(expected, rel=0.002)


def test_headers_and_rows_in_the_import_cases(data):
    def case(number):
        return engine.open_wells(data / "import-cases" / f"{number}_*.las")[0]

    assert case(13).depth_unit == "m"
    np.testing.assert_array_equal([case(16).values("RHOB")[1], case(16).values("ILD")[1]], [2.52, 123456.789])
    assert case(23).name == "BLOCK 7 : A-12"
    with pytest.raises(BadFile, match="indexed by time"):
        case(17)
