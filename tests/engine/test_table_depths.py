"""Tops, surveys and plugs: vertical depths, units, levels, and columns that must not be guessed."""

import random
from dataclasses import replace

import numpy as np
import pytest
import wellpathpy
from las_samples import case

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.export.tops import export_tops
from lithoscope.engine.formats.options import ReadingOptions
from lithoscope.engine.formats.tables.kinds.logs import read_log_table
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.registry import previewed_kinds
from lithoscope.engine.formats.tables.table import TableChoices
from lithoscope.engine.formats.well_files import guess_kind, read_wells
from lithoscope.engine.logs.vertical import depth_references, measured_depths, vertical_depth
from lithoscope.engine.storage.records import from_record, to_record
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import Top
from lithoscope.engine.wells.zones import with_level, with_tops
from lithoscope.engine.workflows.opening import open_wells

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.base.errors.LithoscopeWarning")

WELL = replace(case(2), uwi="", elevation=None).with_samples(Samples(np.arange(300, 3200, 0.5), {}))
SLANT = Survey.from_angles(np.array([0.0, 3300]), np.array([60.0, 60]), np.zeros(2))
"""A straight hole whose TVD is half its MD."""
SLANTED = replace(WELL, survey=SLANT, elevation=100.0)
TOPS = (("A", 2800), ("B", 2900))


@pytest.fixture
def table(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def read(path, kind="tops", well=WELL, **choices):
    (found,) = preview_table(path, kind, [well], TableChoices(**choices)).apply()
    return found


def test_minimum_curvature_agrees_with_wellpathpy():
    rng = np.random.default_rng(0)
    md, tilt, bearing = np.arange(0.0, 3000, 30), rng.uniform(0, 110, 100), rng.uniform(0, 360, 100)
    depths = np.linspace(1, 2960, 500)
    expected = wellpathpy.deviation(md, tilt, bearing).minimum_curvature().resample(depths).depth
    survey = from_record(to_record(Survey.from_angles(md, tilt, bearing)), Survey)
    np.testing.assert_allclose(survey.tvd_at(depths), expected, atol=1e-6)


def test_vertical_depth_is_unknown_far_below_the_survey():
    assert depth_references(WELL) == ("MD",)
    np.testing.assert_allclose(vertical_depth(SLANTED, "TVDSS", [1000, 3400, 4000]), [400, 1600, np.nan])
    assert measured_depths(SLANTED, 400, "TVDSS") == [1000]


@pytest.mark.parametrize(
    "content",
    [
        "Zone,Top\n,ft TVDSS\nA,1300\nB,1350\n",
        "Formation tops (TVDSS)\nZone,Top\nA,1300\nB,1350\n",
        "Tops in ft TVDSS, KB 100 ft\nZone,Top\nA,1300\nB,1350\n",
        "All depths are sub-sea\nZone,Depth\nA,-1300\nB,-1350\n",
        "Zone,Top\nA,1300\nB,1350\nNote: depths below mean sea level\n",
        "Zone,Top\nA,1300 ft SS\nB,1350 ft SS\n",
        "Zone,Top,Depth type\nA,1300,TVDSS\nB,2900,MD\n",
        "Well,A (ftss),B (ftss)\nTEASEL 1,1300,1350\n",
        "Formation tops, subsea\nWell,A,B\nTEASEL 1,1300,1350\n",
        "Zone,Top (m TVD MSL)\nA,396.24\nB,411.48\n",
        *(
            f"Zone,{heading}\nA,{sign}1300\nB,{sign}1350\n"
            for heading in ("Top (sub-sea)", "Top (ftss)", "TVDSS", "Top_SS", "SSTVD", "Elevation", "Z")
            for sign in ("", "-")
        ),
        *(
            f"Zone,{heading}\nA,1400\nB,1450\n"
            for heading in ("Top (T.V.D.)", "TopTVD", "True vertical depth", "Depth (ft TVD RKB)", "TVDKB")
        ),
    ],
)
def test_vertical_tops_are_converted_or_refused(content, table):
    assert read(table(content), well=SLANTED).tops == TOPS
    with pytest.raises(BadFile, match="vertical"):
        read(table(content))


@pytest.mark.parametrize(
    "content",
    [
        "KB 25 ft above MSL\nZone,Top\nA,2800\nB,2900\n",
        "Tops of the Yarrow SS picked by M. Smith\nZone,Top\nA,2800\nB,2900\n",
        "Measured depths, not TVD\nZone,Top\nA,2800\nB,2900\n",
        "Formation tops (TVDSS)\nZone,MD,Top\nA,2800,1300\nB,2900,1350\n",
        "Zone,Depth,Depth\n,ft TVD,ft MD\nA,1400,2800\nB,1450,2900\n",
        *(f"Zone,{heading}\nA,853.44\nB,883.92\n" for heading in ("Top (mbrt)", "mMD", "Top_mRKB", "MD(m)")),
        "Zone,Top\n,mMDRT\nA,853.44\nB,883.92\n",
        "Zone,Top,Thickness (m)\nA,853.44,30.48\nB,883.92,\n",
        "Well tops 2031\nZone,Top\nA,2800\n# checked for well 2 only\nB,2900\n",
        "Well,Elevation,GL,A,B\nTEASEL 1,12,10,2800,2900\n",
        "TVD at TD: 1600 ft\nZone,Top\nA,2800\nA,2801\nA,2802\nA,2803\nB,2900\nB,2901\n",
        "Zone,Top (cm)\nA,85344\nB,88392\n",
        "$ Tops\nWell: TEASEL 1\nZone Name\tTop\nA\t2800\nB\t2900\nWell: SORREL 2\nA\t10\n",
    ],
)
def test_measured_tops_go_through(content, table):
    assert read(table(content)).tops == TOPS


def test_vertical_core_is_converted(table):
    core = read(table("Top TVD,Base TVD,Facies\n1400,1405,Sand\n"), "core", SLANTED).core
    assert list(core.descriptions) == [(2800, 2810, "Sand")]


def test_a_depth_that_the_hole_meets_twice_is_asked_about(table):
    survey = Survey.from_angles(np.array([0.0, 1000, 3300]), np.array([0.0, 0, 120]), np.zeros(3))
    well, path = replace(WELL, survey=survey), table("Zone,TVD\nA,2050\n")
    with pytest.raises(BadFile, match="more than once"):
        read(path, well=well)
    first, last = (read(path, well=well, crossing=which).tops[0].depth for which in ("first", "last"))
    assert first < 2725 < last
    np.testing.assert_allclose(survey.tvd_at(np.array([first, last])), 2050)


def test_an_unstated_unit_follows_the_evidence(table):
    feet = np.array([2808, 2829, 2873, 2888.5, 2907, 2936, 2951.5])
    rows = "".join(f"Z{at},{depth * 0.3048:.2f}\n" for at, depth in enumerate(feet))
    well = read(table("Zone,Top\n" + rows))
    np.testing.assert_allclose([top.depth for top in well.tops], feet, atol=0.02)
    assert not well.tops_unit_assumed
    assert read(table("Zone,Top\nA,853\nB,884\n")).tops_unit_assumed
    assert not read(table("Zone,Top\nA,2800\nB,2900\n")).tops_unit_assumed


@pytest.mark.parametrize(
    ("rows", "kept"),
    [("A,2800 X,0 B,2900", "AB"), ("X,0 A,2800 B,2900", "AB"), ("A,2800 B,2900 X,0", "AB"),
     ("X,0 A,700 B,2900", "XAB"), ("Overburden,0 A,2800 B,2900", "OAB")],
)  # fmt: skip
def test_a_top_of_zero_is_a_placeholder_unless_it_can_be_the_surface(rows, kept, table):
    well = read(table("Zone,Top\n" + rows.replace(" ", "\n")))
    assert "".join(top.name[0] for top in well.tops) == kept
    assert bool(well.tops_faults) == (len(kept) == 2)


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("Zone,Top,Base,Rank", ["Great,500,900,Group", "Hazel,500,600,Formation", "Ivy,700,900,Formation"]),
        ("Zone,Top,Base", ["Great Gp,500,900", "Hazel Fm,500,600", "Ivy Fm,700,900"]),
        ("Zone,Top", ["Great Gp Top,500", "Hazel Fm,500", "Hazel Fm Base,600", "Ivy Fm,700", "BASE,900"]),
        ("Group,Formation,Top,Base", ["Great,Hazel,500,600", "Great,,600,700", "Great,Ivy,700,900"]),
    ],
)
def test_levels_in_any_order_of_rows(heading, rows, table):
    def brief(well):
        return [(top.name.split()[0], top.depth) for top in well.tops]

    for ordered in rows, rows[::-1]:
        path = table("\n".join([heading, *ordered]))
        well = read(path)
        assert brief(well) == [("Hazel", 500), ("Great", 600), ("Ivy", 700), ("BASE", 900)]
        assert brief(with_level(well, "group")) == [("Great", 500), ("BASE", 900)]
        assert brief(read(path, level="fm")) == [("Hazel", 500), ("BASE", 600), ("Ivy", 700), ("BASE", 900)]
    with pytest.raises(BadFile, match="Finest, Group, Formation"):
        read(path, level="member")
    edited = with_tops(well, [Top("Mine", 550)])
    assert with_level(with_level(edited, "Group"), "Finest").tops == edited.tops


def test_nesting_alone_makes_levels(table):
    well = read(table("Zone,Top,Base\nLower,600,900\nWhole,500,900\nUpper,500,600\n"))
    assert well.tops == (("Upper", 500), ("Lower", 600), ("BASE", 900))
    assert with_level(well, "Level 1").tops == (("Whole", 500), ("BASE", 900))


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("tops", "A,1400,2800\nB,1450,2900\n"),
        ("tops", "Zone,Alpha,Beta\nA,1400,2800\nB,1450,2900\n"),
        ("tops", "Zone,Top,Top\nA,1400,2800\nB,1450,2900\n"),
        ("locations", "Well,Alpha,Beta\nTEASEL 1,3100,85\n"),
        ("locations", "TEASEL 1,451234.5,6512345.5\n"),
        ("survey", "0,0,0\n100,5,20\n200,7,25\n"),
    ],
)
def test_no_column_is_chosen_by_position(kind, content, table):
    with pytest.raises(BadFile, match="--columns"):
        read(table(content), kind)


@pytest.mark.parametrize(
    ("name", "tops"),
    [
        ("04_zone_ends.csv", (("Upper", 700), ("BASE", 703), ("Lower", 706), ("BASE", 709))),
        ("08_unknown_headings_tops.csv", (("ELM FM", 2000), ("FIR FM", 2003), ("BASE", 2006))),
        ("09_nested.csv", (("HAZEL FM", 500), ("IVY FM", 503), ("BASE", 509))),
        ("18_petrel_1_tops.txt", (("Upper Sand", 1200), ("Lower Shale", 1206))),
    ],
)
def test_import_cases_of_tops(name, tops, data):
    folder = data / "import-cases"
    (well,) = open_wells(folder / f"{name[:-4].removesuffix('_tops')}.las", tops=folder / name)
    assert well.tops == tops


def test_import_cases_of_headings(data):
    folder = data / "import-cases"
    for logs, places, location in (
        ("08_unknown_headings", "08_unknown_headings_locations", (451234.5, 6512345.5, False)),
        ("12_two_uwi_columns", "12_two_uwi_columns", (-111.25, 55.5, True)),
    ):
        assert open_wells(folder / f"{logs}.las", locations=folder / f"{places}.csv")[0].location == location
    (well,) = read_wells(folder / "07_suffixed_headings.csv")
    assert (well.depth[-1], well.depth_unit, well.roles["GR"].unit) == (80.3048, "m", "API")


def test_logs_in_centimetres_and_on_vertical_depth(table):
    (well,) = read_wells(table("WELLNUM,Depth (cm),GR\n1,1000,40\n1,1010,50\n"))
    assert (well.name, well.depth.tolist(), well.depth_unit) == ("1", [10, 10.1], "m")
    (well,) = read_wells(table("Depth mbsf,GR_API\n10,40\n10.1,50\n"))
    assert (well.depth_unit, well.roles["GR"].curve, well.uwi) == ("m", "GR", "")
    with pytest.raises(BadFile, match="measured depth"):
        read_wells(table("Depth,GR\nm TVDSS,API\n1000,40\n1001,50\n"))


def test_rms_well(table):
    start = "1.0\nOil\nA-1 4000.5 6000.5 25\n3\nZonelog DISC 1 Upper 2 Lower\n"
    start += "Facies DISC 0 Shale 1 Sand\nGR UNK lin\n"
    rows = "4000 6000 975 1 0 90\n4000 6000 975.5 1 1 30\n4000.3 6000 975.9 2 -999 -999\n"
    (well,) = read_wells(table(start + rows, "a.rmswell"))
    assert (well.name, well.depth.tolist(), well.elevation) == ("A-1", [1000, 1000.5, 1001], 25)
    assert well.tops[:2] == (("Upper", 1000), ("Lower", 1001))
    assert well.core.descriptions.labels == {"Sand", "Shale"}
    with pytest.raises(BadFile, match="with MD"):
        read_wells(table(start + rows.replace("4000 6000 975.5", "4009 6000 975.5"), "a.rmswell"))


@pytest.mark.parametrize(
    ("name", "unit", "elevation", "md", "tvd"),
    [
        ("F-12_ACTUAL", "m", None, 3520, 3108.36),
        ("Pharos_1.dev", "m", 22.1, 5220.3095703, 5219.4005374),
        ("colorado_400844163_directional.csv", "ft", 4974.7, 15900, 5721),
        ("Well_Surveys_Projected_to_TD.csv", "m", None, 76.29, 76.29),
        ("well-9H.xls", "ft", 100, 200, 199.99779),
        ("P-135_deviation_survey.xlsx", "m", 123, 46, 46),
        ("VOLVE_15-9_Surveys.csv", "m", None, 1083, 1075.86),
    ],
)
def test_real_surveys(name, unit, elevation, md, tvd, data):
    path = data / "surveys" / name
    well_name = {"Ph": "Pharos 1", "P-": "P-135", "F-": "15/9-F-12"}.get(name[:2], "15/9-F-9")
    well = read(path, "survey", replace(WELL, name=well_name, depth_unit=unit))
    assert (guess_kind(path), well.elevation) == ("survey", elevation)
    assert vertical_depth(well, "TVD", [md])[0] == pytest.approx(tvd, abs=0.02)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("MD,Inc,Azi\n0,0,0\n100,200,5\n", "inclination 200"),
        ("MD,Inc,Azi\n0,0,0\n200,5,5\n100,5,5\n", "goes back"),
        ("MD,Inc,Azi,TVD\n0,0,0,0\n1000,1,0,840\n", "the file at 840"),
        ("MD,Inc,Azi\n0,0,0\n975,5,5\n", "another unit"),
        ("Well: DOCK 9\nMD,Inc,Azi\n0,0,0\n3200,5,5\n", "DOCK 9"),
    ],
)
def test_faulty_surveys_are_refused(content, cause, table):
    with pytest.raises(BadFile, match=cause):
        read(table(content), "survey")


def test_a_row_of_units_may_repeat_the_headings_or_leave_them_be(table):
    well = read(table("Depth (m),Por (%),Perm (mD)\nm,%,-\n900,12,3\n901,11,4\n"), "plugs")
    units = {name: each.unit for name, each in well.core.plugs.measurements.items()}
    assert units == {"Por": "%", "Perm": "mD"}


def test_plugs_with_limits_codes_and_shifts(table):
    path = table(
        "Core no.;Sample;Core depth;Log depth;Perm;Por\n;;ft;ft;mD;%\n"
        "1;1;1001;1003;<0,01;NMP\n1;2;1000;1002;12,5;-\n2;3;1050;1049;>10000;21,5\n"
    )
    core = read(path, "plugs").core
    perm, porosity = core.plugs.measurements.values()
    assert (guess_kind(path), list(core.plugs.measurements)) == ("plugs", ["Perm", "Por"])
    assert (perm.unit, perm.values.tolist(), perm.is_limit.tolist()) == ("mD", [12.5, 0.01, 1e4], [0, 1, 1])
    np.testing.assert_array_equal(porosity.values, [np.nan, np.nan, 21.5])
    assert core.to_log_depth(core.plugs.depth).tolist() == [1002, 1003, 1049]
    with pytest.raises(BadFile, match="as plugs"):
        read(path)


@pytest.mark.parametrize(
    ("name", "measurement", "unit", "count", "shifts"),
    [
        ("volve/15_9-19A-CORE.csv", "CPOR", "", 593, [1.6, 0.2, 0.6, 0.6, -0.2, 0, 0.2]),
        ("volve/15-9-19-A_RCA.xls", "Kg, hor.", "mD", 557, [0] * 7),
        ("capelle/CAP-01_kernmetingen.csv", "hor. Perm", "mD", 149, []),
    ],
)
def test_laboratory_sheets(name, measurement, unit, count, shifts, data):
    well = replace(WELL, name="15/9-19 A", depth_unit="m").with_samples(Samples(np.arange(3000.0, 4100), {}))
    core = read(data / "core" / name, "plugs", well).core
    found = core.plugs.measurements[measurement]
    assert (found.unit, np.isfinite(found.values).sum()) == (unit, count)
    assert [each.shift for each in core.shifts] == shifts


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".txt"])
def test_exported_tops_read_back(suffix, tmp_path):
    tops = (Top("=A SH", 500.25), Top("BASE", 600), Top("B, Öl", 700), Top("BASE", 800))
    export_tops([with_tops(SLANTED, tops)], tmp_path / f"out{suffix}")
    assert read(tmp_path / f"out{suffix}", well=SLANTED).tops == tops


def test_command_line_converts_vertical_tops_with_named_columns(table, tmp_path):
    logs = table("Depth (m),GR\n" + "".join(f"{depth},50\n" for depth in range(900, 1100)), "A-1.csv")
    survey = table("MD,Inc,Azi\n0,60,0\n1100,60,0\n", "survey.csv")
    tops = table("Eins,Zwei,Drei\nA,1,500\n", "picks.csv")
    options = ["--survey", survey, "--tops", tops, "--columns", "zone=Eins,top=3", "--tops-reference", "tvd"]
    assert main(list(map(str, ["tops", logs, *options, "-o", tmp_path / "out.csv"]))) == 0
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "A-1,,A,1000.0,,500.0,,m"
    assert main(list(map(str, ["tops", logs, *options, "-o", tops]))) == 1
    assert main(list(map(str, ["convert", logs, "--survey", survey, "-o", tmp_path / "out.las"]))) == 0
    assert read_wells(tmp_path / "out.las")[0].values("TVD")[0] == 450


def test_the_user_names_a_log_tables_columns_unit_and_encoding(tmp_path):
    path = tmp_path / "logs.csv"
    path.write_bytes("Ствол,Отсчёт,GR\nЯ-1,10,40\nЯ-1,10.5,50\n".encode("koi8-r"))
    options = ReadingOptions(encoding="koi8-r", columns=(("well", "Ствол"), ("depth", "2")))
    (well,) = read_log_table(path, replace(options, depth_unit="m"))
    assert (well.name, well.depth_unit, well.depth_unit_guessed) == ("Я-1", "m", False)
    assert read_log_table(path, options)[0].depth_unit_guessed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Well,Depth,GR\nA,1000 m,50\nA,1001 m,51\nB,3000 ft,50\nB,3001 ft,60\n", "depths in ft and m"),
        ("Depth (m),GR\n3000 ft,50\n3001 ft,60\n", "depths in ft and m"),
        ("Depth,GR\n1000 m TVDSS,50\n1001 m TVDSS,51\n", "against measured depth"),
    ],
)
def test_a_log_tables_depth_cells_may_not_contradict_their_column(table, text, cause):
    with pytest.raises(BadFile, match=cause):
        read_wells(table(text))


def test_a_log_tables_depth_cells_may_repeat_their_unit(table):
    (well,) = read_wells(table("Depth (ft),GR\n3000 ft MD,50\n3001',60\n3002,70\n"))
    assert (well.depth_unit, well.depth.tolist()) == ("ft", [3000, 3001, 3002])


HEADINGS = (
    "Well,Zone,Top,Base,Level", "Zone,TVDSS,KB", "Group,Formation,Top", "Well,A,B,TD", "Top,Base,Facies,Set",
    "MD,Inc,Azi,TVD,Z", "MD,TVDSS", "Core,Depth,Log depth,Por (%),Perm", "Well,X,Y,KB", "a,b,c",
)  # fmt: skip
ODD_CELLS = (
    "",
    "0",
    "-5",
    "1e999",
    "1,250",
    "<0.01",
    "TEASEL 1",
    "A Gp",
    "B Fm",
    "Base A Gp",
    "TD",
    "m",
    "-999",
)


def test_damaged_tables_give_a_result_or_a_clear_error(table):
    rng = random.Random(0)
    for _ in range(150):
        headings, separator = rng.choice(HEADINGS).split(","), rng.choice(",;\t")
        rows = [
            [
                rng.choice(ODD_CELLS) if rng.random() < 0.3 else str(rng.choice((row, 400 * row)))
                for _ in headings
            ]
            for row in range(rng.randrange(1, 6))
        ]
        path = table("\n".join(map(separator.join, [headings, *rows])))
        guess_kind(path)
        for kind in previewed_kinds():
            try:
                preview_table(path, kind, [SLANTED]).apply()
            except LithoscopeError as error:
                assert "\n" not in str(error)


@pytest.mark.parametrize("name", ["F-12_survey.csv", "15_9-F-12 deviation.csv", "15_3-7.csv"])
def test_a_survey_named_for_a_neighbouring_well_is_refused(table, name):
    well, content = replace(WELL, name="15/9-F-11"), "MD,Inc,Azi\n0,0,0\n3200,5,5\n"
    with pytest.raises(BadFile, match="named for the well"):
        read(table(content, name), "survey", well)
    for own in "F-11_survey.csv", "final_v2.csv", "07_survey_2019.csv":
        assert read(table(content, own), "survey", well).survey
