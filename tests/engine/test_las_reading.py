import subprocess
import sys

import lasio
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from las_samples import CASES, NAN, assert_curves, case, las_text, made, noted, opened

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import Cancelled, watching
from lithoscope.engine.formats import text
from lithoscope.engine.formats.export.files import convert
from lithoscope.engine.formats.las import read
from lithoscope.engine.formats.las.data import DataReader
from lithoscope.engine.formats.well_files import find_files, read_wells

DEPTH, GR, NPHI = [100, 100.5, 101], [45, 60, 75], [0.21, 0.18, 0.12]
BASE = {"depth": DEPTH, "GR": GR, "NPHI": NPHI}
FOUR = {"depth": [*DEPTH, 101.5], "GR": [*GR, 90]}
CURVES, ROWS = ["GR.GAPI", "NPHI.V/V"], "100.0 45.0 0.21\n100.5 60.0 0.18\n101.0 75.0 0.12\n"
EXPECTED = {
    **dict.fromkeys([2, 3, 4, 12, 13, 14, 15, 18, 21, 25, 26, 27], BASE),
    1: BASE | {"PE": [3.1, 4.2, 5]},
    5: {"depth": DEPTH, "GR": [45, NAN, 75], "FACIES": ["fine sand", "", "mudstone"]},
    6: BASE | {"GR": [45, NAN, 75]},
    7: {"depth": DEPTH, "DATE": ["2031-04-17", "2031-04-17", "2031-04-18"], "GR": GR},
    8: {"depth": DEPTH, "STAMP": [f"17/04/2031 08:{minute}:00" for minute in (15, 16, 17)], "GR": GR},
    9: {"depth": [999, 999.25, 999.5], "GR": [45, NAN, 75], "NPHI": [0.21, 0.18, -0.0412]},
    10: BASE | {"NPHI": [0.21, 0.18, NAN]},
    11: FOUR | {"NPHI": [0.21, NAN, NAN, NAN]},
    16: FOUR | {"NPHI": [*NPHI, 0.09]},
    17: BASE | {"depth": [100, 100.5, 107]},
    19: BASE | {"depth": [12000, 12060, 12120]},
    22: {"depth": DEPTH, "GR": GR, "GR:2": [47, 62, 77]},
    23: {"depth": DEPTH, "Gr": [45.1234567, 60, 75], "Perm": [0.0000042, 0.18, 0.12]},
    24: BASE | {"GR": [45, NAN, 75], "NPHI": [0.21, 0.18, NAN]},
    28: {"depth": [100], "GR": [45], "NPHI": [0.21]},
    29: BASE | {"NPHI": [NAN] * 3},
    30: {"depth": [100, 100.75, 103], "Facies": [0, 11, NAN]},
}
NOTES = {10: "101.0", 11: "100.5, 101.0, 101.5", 12: "PE", 16: "out of order", 24: "-9999", 27: "~A line"}


@pytest.mark.parametrize("number", EXPECTED)
def test_small_case_reads_right_and_survives_export(number, tmp_path):
    well = case(number)
    convert(well, tmp_path / "copy.las")
    for found in well, read_wells(tmp_path / "copy.las")[0]:
        expected, unit = EXPECTED[number], "0.1in" if number == 19 else "ft"
        if number == 19 and found is not well:  # LAS 2.0 has no tenths of an inch
            expected, unit = expected | {"depth": [100, 100.5, 101]}, "ft"
        assert_curves(found, **expected)
        assert found.name == {14: "BLÅKLOKKE Ø-2", 23: "0012"}.get(number, "TEASEL 1")
        assert found.depth_unit == unit
        tops = {3: (("Burdock Lime", 100), ("Yarrow Shale", 100.5)), 23: (("BURDOCK", 100.5),)}
        assert found.tops == tops.get(number, ())
    assert number not in NOTES or noted(well, NOTES[number])


def test_data_without_its_marker_is_refused():
    with pytest.raises(BadFile, match="no ~A"):
        case(20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end, tmp_path):
    well = opened(tmp_path, las_text(CURVES, ROWS, "Blå Ø-2").replace("\n", end).encode(encoding))
    assert well.name == "Blå Ø-2"
    assert_curves(well, **BASE)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS.replace(".", ","),
        ROWS.replace(".", ",").replace(" ", ";"),
        ROWS.replace(".", ",").replace(" ", "\t"),
        ROWS.replace(" ", ", "),
        ROWS.replace(" ", ",").replace("\n", ",\n"),
        ROWS.replace("\n", "\n\n# a remark\n"),
        "DEPTH GR NPHI\n" + ROWS + "END OF LOG\n",
        ROWS.replace("45.0", "4.5D+01"),
        ROWS + "\x1a",
        ROWS.rstrip(),
        ROWS + "101.5 9",
        ROWS + "-999.25 1 1\n",
        ROWS.replace(".0 45", ".0\n45").replace(".5 60", ".5\n60").replace(".0 75", ".0\n75"),
    ],
)
def test_rows_as_other_programs_write_them(rows, tmp_path):
    well = opened(tmp_path, las_text(CURVES, rows))
    assert_curves(well, **BASE)
    convert(well, tmp_path / "copy.las")
    np.testing.assert_array_equal(lasio.read(tmp_path / "copy.las").data.T, list(BASE.values()))


def test_blank_in_fixed_columns_does_not_shift_the_next_value(tmp_path):
    well = opened(tmp_path, las_text(CURVES, ROWS.replace("60.0", "    ")))
    assert_curves(well, **BASE | {"GR": [45, NAN, 75]})


def test_short_row_of_unknown_shape_is_left_out(tmp_path):
    well = opened(tmp_path, las_text(CURVES, ROWS.replace("60.0 0.18", "0.183")))
    assert_curves(well, [100, 101], GR=[45, 75], NPHI=[0.21, 0.12])
    assert noted(well, "100.5")


def test_last_line_cut_within_a_number_is_left_out(tmp_path):
    rows = "".join(f"{depth} 45.0 0.215\n" for depth in range(100, 130))
    well = opened(tmp_path, las_text(CURVES, rows[:-3]))
    assert well.depth[-1] == 128 and noted(well, "cut short")


@pytest.mark.parametrize("junk", ["*****", "NaN", "-1.#IND", "6O.0", "inf"])
def test_spoilt_cell_leaves_a_measurement_numeric(junk, tmp_path):
    well = opened(tmp_path, las_text(CURVES, ROWS.replace("60.0", junk)))
    assert_curves(well, **BASE | {"GR": [45, NAN, 75]})
    assert noted(well, junk)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (las_text(CURVES, ROWS.replace("0.18", "0.18 7")), "line 16, has 4 values"),
        (las_text([*CURVES, "PE.B/E"], ROWS), "lists 4 curves.*3 columns"),
        (las_text(CURVES, "100\n45 0.2\n100.5\n60\n101\n75 0.1\n", wrap="YES"), "line 17, starts a wrapped"),
        (las_text(CURVES, ""), "no complete row"),
        (las_text(CURVES, ROWS).replace("DEPT.FT", "TIME.S"), "indexed by TIME"),
        (las_text(CURVES, ROWS) + las_text(CURVES, ROWS, "OTHER"), "more than one well"),
        ("LASF\0\0\1\2", "not"),
        ("", "not a well log"),
    ],
)
def test_refusal_names_the_cause(content, cause, tmp_path):
    with pytest.raises(BadFile, match=cause):
        opened(tmp_path, content)


def test_size_limits(tmp_path, monkeypatch):
    with pytest.raises(BadFile, match="line of over 1 MB"):
        opened(tmp_path, "1 " * 1_000_000)
    monkeypatch.setattr(read, "MOST_BYTES", 100)
    with pytest.raises(BadFile, match="limit"):
        case(2)


def test_elevation_passing_through_minus_999_is_no_null(tmp_path):
    well = made(tmp_path, {"Z.M": [-998.5, -999.0, -999.5], "SP.MV": [-20, -999.0, -21]})
    assert_curves(well, DEPTH, Z=[-998.5, -999, -999.5], SP=[-20, NAN, -21])


def test_depth_listed_last_is_found_from_strt(tmp_path):
    content = (CASES / "27_depth_listed_last.las").read_text().replace("~A Depth GR NPHI", "~A")
    assert_curves(opened(tmp_path, content), **BASE)


def test_two_runs_in_one_file_are_joined(tmp_path):
    well = opened(tmp_path, las_text(CURVES, ROWS + "~A\n101.5 90 0.09\n"))
    assert_curves(well, **EXPECTED[16])


@pytest.mark.parametrize(
    ("items", "place"),
    [
        ("LATI.DEG 37.5 :\nLONG.DEG -101.25 :", (-101.25, 37.5, True)),
        ("LAT. 58° 30' N :\nLON. 001° 15' 00.0\" W :", (-1.25, 58.5, True)),
        ("LATI. S 34 45 00 :\nLONG. 138d30m00s E :", (138.5, -34.75, True)),
        ("X.FT 1000 :\nY.FT 2000 :", (304.8, 609.6, False)),
        ("LATI. 0 :\nLONG. 0 :", None),
        ("LATI. -999.25 :\nLONG. -999.25 :", None),
    ],
)
def test_location(items, place, tmp_path):
    assert opened(tmp_path, las_text(CURVES, ROWS, items=items)).location == place


def test_blocks_may_end_anywhere(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 7)
    monkeypatch.setattr(text, "CHUNK", 7)
    for number in 1, 3, 5, 14, 15, 18, 25:
        assert_curves(case(number), **EXPECTED[number])
    with pytest.raises(BadFile, match="line 17,"):
        opened(tmp_path, las_text(CURVES, ROWS.replace("0.12", "0.12 7")).replace("\n", "\r\n"))


def test_reading_can_be_cancelled():
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        case(2)


def test_find_files(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "empty").mkdir()
    for name in "b.LAS", "deep/a.las", "._b.LAS", "tops.csv":
        (tmp_path / name).touch()
    assert find_files([tmp_path, tmp_path / "b.LAS"]) == [tmp_path / "b.LAS", tmp_path / "deep/a.las"]
    for name, cause in ("empty", "no LAS files"), ("absent", "no file or folder"):
        with pytest.raises(BadFile, match=cause):
            find_files([tmp_path / name])


def test_a_clean_file_and_a_built_in_scheme_need_no_pandas():
    script = (
        "import sys; from lithoscope.engine.formats import schemes, well_files; "
        "well_files.read_wells(sys.argv[1]); "
        "schemes.load_scheme('force-2020'); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, CASES / "02_las3_comma.las"], check=True)


PIECES = [
    b"",
    b"~",
    b"\n",
    b"\n~A\n",
    b"\n~C\n",
    b".",
    b":",
    b",",
    b'"',
    b"\0",
    b"\xff",
    b"-",
    b"e999",
    b"\t",
    b"#",
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    source=st.sampled_from(sorted(CASES.iterdir())),
    cuts=st.lists(st.tuples(st.integers(0, 600), st.integers(0, 20), st.sampled_from(PIECES)), max_size=4),
)
def test_damaged_file_gives_a_well_or_a_clear_error(source, cuts, tmp_path_factory):
    content, folder = source.read_bytes(), tmp_path_factory.getbasetemp()
    for start, length, piece in cuts:
        start %= len(content) + 1
        content = content[:start] + piece + content[start + length :]
    try:
        well = opened(folder, content, "damaged.las")
    except LithoscopeError as error:
        assert "\n" not in str(error)
        return
    assert (np.diff(well.depth) >= 0).all()
    convert(well, folder / "mended.las")
    again = read_wells(folder / "mended.las")[0]
    if well.depth_unit == "0.1in":  # which LAS 2.0 lacks, so it is written in feet
        np.testing.assert_allclose(again.depth * again.metres, well.depth * well.metres, atol=1e-5)
    else:
        np.testing.assert_array_equal(again.depth, well.depth)
    for pair in zip(again.samples.columns.values(), well.samples.columns.values(), strict=True):
        np.testing.assert_array_equal(*pair)


@pytest.mark.parametrize(
    "name",
    [
        *("field/las/ab_01-01-073-05w5", "field/las/ab_10-04-081-05w4", "field/las/kgs_varner_1-29"),
        *("field/las/anon_tenth_inch_uran", "field/las/ca_p135_wrapflag", "field/las/ca_penobscot_b41"),
        *("field/las/nl_l07-01", "field/las/tx_university_6-17_v12", "field/las/uk_204_20-1"),
        *("field/las/usgs_1609901672340", "north-sea/las/32_2-1", "panoma/las/NEWBY"),
    ],
)
def test_equals_lasio_where_lasio_is_right(name, data):
    well, expected = read_wells(data / f"{name}.las")[0], lasio.read(data / f"{name}.las").data
    found = np.column_stack([well.depth, *well.samples.columns.values()])
    np.testing.assert_array_equal(found, expected[np.argsort(expected[:, 0])])


@pytest.mark.parametrize(
    ("name", "well_name", "rows", "curve", "depth", "value"),
    [
        ("kgs_wellington_1-32_las3", "Wellington KGS 1-32", 9341, "RT90", 580.5, 99.1564),
        ("nl_f03-02", "F/3-2", 14069, "SP", 2153.8647, NAN),
        ("ca_p129_kennetcook", "Kennetcook #2", 12718, "DTS", 1.0668, NAN),
        ("usgs_florida_hole5", "HOLE 5", 807, "POR(NEU)", 3.9, NAN),
        ("au_sa_6628-21945", "PN103351", 4910, "DEEP", 0.05, -10.433),
        ("anon_las3_multisection", "DUMMY WELL", 166, "L1_G", 2968, 22.5311),
        ("anon_las3_reshape2", "DUMMY WELL", 93, "Rate_Of_Penetration", 18127.25, 1.1836),
        ("volve_15_9-19_sr_comp", "15/9-19", 29754, "GR", 102.3092, 5.8235),
    ],
)
def test_field_file_matches_its_raw_text(name, well_name, rows, curve, depth, value, data):
    well = read_wells(data / "field/las" / f"{name}.las")[0]
    assert (well.name, well.row_count) == (well_name, rows)
    np.testing.assert_array_equal(well.values(curve)[well.depth == depth], [value])


@given(
    st.lists(st.floats(-900, 900), min_size=1, max_size=40), st.sampled_from(["r", ".3f", ".17e", "+.25f"])
)
def test_numbers_are_read_as_python_reads_them(values, style):
    cells = [repr(value) if style == "r" else format(value, style) for value in values]
    rows = "".join(f"{row} {cell}\n" for row, cell in enumerate(cells)).encode()
    assert DataReader(rows, 2, wrapped=False).read().numbers[1].tolist() == list(map(float, cells))


@pytest.mark.parametrize("mark", [" ", ",", "\t"])
@pytest.mark.parametrize("stray", ["7", "inf"])
def test_a_long_row_never_makes_up_for_a_short_one(tmp_path, mark, stray):
    rows = f"{ROWS}101.5 90.0\n{stray} 102.0 95.0 0.05\n".replace(" ", mark)
    with pytest.raises(BadFile, match="has 4 values"):
        opened(tmp_path, las_text(CURVES, rows))


@pytest.mark.parametrize("cell", ["6_0", "0x3C", "inf", "60\x1b", "6e"])
def test_a_cell_that_only_resembles_a_number_is_missing(tmp_path, cell):
    well = opened(tmp_path, las_text(CURVES, ROWS.replace("60.0", cell)))
    assert_curves(well, **BASE | {"GR": [45, NAN, 75]})
