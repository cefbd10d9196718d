import csv
import shutil
from dataclasses import replace

import lascheck
import lasio
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from las_samples import CASES, NAN, assert_curves, case, facies_log, las_text, made, opened
from well_changes import with_paint

from lithoscope.engine import Selection
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.export.beds import export_intervals, facies_intervals
from lithoscope.engine.formats.export.files import convert, export_las
from lithoscope.engine.formats.las.legend import exported_logs
from lithoscope.engine.formats.spreadsheets import safe_cell, write_table
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.scheme import Facies, Scheme

SEEDED = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.las"


@pytest.mark.parametrize("number", [1, 2, 3, 5, 8, 13, 15, 18, 21, 22, 25, 26, 27])
def test_export_conforms_and_lasio_reads_it(number, out):
    well = case(number)
    log = facies_log(well)
    export_las(well, log, out, probabilities=True)
    checked = lascheck.read(str(out))
    assert checked.check_conformity(), checked.get_non_conformities()
    las = lasio.read(out)
    assert (las.version.VERS.value, las.version.WRAP.value, las.well.STEP.value) == (2, "NO", 0.5)
    assert las.data.dtype == float
    np.testing.assert_array_equal(las.data[:, 0], well.depth)
    np.testing.assert_array_equal(las.data[:, len(well.headings) + 1], log.codes)
    np.testing.assert_allclose(las.data[:, -8:], log.probabilities, atol=5e-5)


def test_every_header_line_and_row_is_kept(out):
    export_las(case(23), facies_log(case(23)), out)
    written = out.read_text().splitlines()
    for line in (CASES / "23_export_fidelity.las").read_text().splitlines():
        assert line.startswith("~") or any(new.startswith(line) for new in written), line


def test_irregular_depths_have_step_zero_and_a_true_stop(out):
    convert(case(17), out)
    assert [lasio.read(out).well[item].value for item in ("STRT", "STOP", "STEP")] == [100, 107, 0]


def test_version_1_2_header_is_turned_round(tmp_path, out):
    content = las_text(["GR.API"], "1 2\n", items="DATE. LOG DATE: 12:30 today").replace("2.0", "1.2")
    convert(opened(tmp_path, content.replace("TEASEL 1 : well", "WELL: TEASEL 1")), out)
    assert [lasio.read(out).well[item].value for item in ("WELL", "DATE")] == ["TEASEL 1", "12:30 today"]


@pytest.mark.parametrize("probabilities", [False, True])
@pytest.mark.parametrize("facies_only", [False, True])
def test_reopened_export_shows_the_same_column(probabilities, facies_only, tmp_path, out):
    well = made(tmp_path, {"GR.API": np.arange(50.0)})
    well = with_paint(well, Intervals((Interval(102, 104, "Mudstone"),)))
    log = facies_log(well)
    export_las(well, log, out, probabilities=probabilities, facies_only=facies_only)
    again, log = read_wells(out)[0], log.with_paint(well)
    found = exported_logs(again)["FACIES"]
    assert ("GR" in again.headings) != facies_only and found.codes[4:8].tolist() == [4] * 4
    for field in "codes", "second", "unfamiliar", "variant", "edited":
        np.testing.assert_array_equal(getattr(found, field), getattr(log, field))
    np.testing.assert_allclose(found.confidence, log.confidence, atol=5e-5)
    for field in "scheme", "variants", "model_name", "model_id", "method":
        assert getattr(found, field) == getattr(log, field)


def test_existing_facies_curve_is_never_replaced(tmp_path, out):
    well = made(tmp_path, {"Facies.": [7, 7, 8], "FACIES_2_CONF.": [1, 1, 1]})
    assert "FACIES_3" in export_las(well, facies_log(well), out)[0]
    assert read_wells(out)[0].values("Facies").tolist() == [7, 7, 8]
    assert exported_logs(well.with_log_sets([replace(well.log_sets[0], data=None)])) == {}


def test_null_of_zero_does_not_swallow_facies_zero(tmp_path, out):
    well = opened(tmp_path, las_text(["GR.API"], "1 0\n2 50\n", null="0"))
    export_las(well, facies_log(well, Scheme("one", (Facies(0, "Shale", "#000000"),))), out)
    np.testing.assert_array_equal(lasio.read(out).data[:, :3], [[1, NAN, NAN], [2, 50, 0]])


def test_source_is_never_overwritten(out):
    shutil.copy(CASES / "02_las3_comma.las", out)
    well = read_wells(out)[0]
    with pytest.raises(BadFile, match="source"):
        export_las(well, facies_log(well), out)
    assert out.read_bytes() == (CASES / "02_las3_comma.las").read_bytes()


def test_convert_to_csv(tmp_path):
    convert(case(5), tmp_path / "out.csv")
    lines = ["DEPT,GR,FACIES", "100.0,45.0,fine sand", "100.5,,", "101.0,75.0,mudstone"]
    assert (tmp_path / "out.csv").read_text().splitlines() == lines
    with pytest.raises(BadFile, match="End the name"):
        convert(case(5), tmp_path / "out.pdf")


@SEEDED
@given(
    st.lists(
        st.one_of(st.floats(-990, 990), st.just(NAN), st.integers(-(10**5), 10**9).map(lambda n: n / 1024)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([0, 1, 3, 6, 20]),
)
def test_any_numbers_read_back_exactly(tmp_path_factory, values, decimals):
    path, values = tmp_path_factory.getbasetemp() / "numbers.las", np.round(values, decimals)
    depth = np.arange(len(values)) * 0.1524
    convert(case(30).with_samples(Samples(depth, {"V": values})), path)
    assert_curves(read_wells(path)[0], depth, V=values)


@SEEDED
@given(st.text(" :.~#%3A|\"'=\n\t\u2028é12", min_size=1, max_size=12))
def test_users_text_reads_back_exactly(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text.las"
    well = case(30).with_samples(Samples(case(30).depth, {"Facies": np.array([text, "", "x"])}))
    scheme = Scheme(text, (Facies(-1, text, "#102030", "dots", merges=(text, "x")),))
    export_las(well, replace(facies_log(well, scheme), model_name=text), path)
    again = read_wells(path)[0]
    log = exported_logs(again)["FACIES_2"]
    assert (log.scheme, log.model_name, again.values("Facies")[0]) == (scheme, text, text)


@pytest.mark.parametrize("name", ["beds.csv", "beds.xlsx"])
def test_intervals_stop_at_gaps_and_are_refused_as_core(name, tmp_path):
    well = replace(made(tmp_path, {"GR.API": [1] * 5}, [100, 100.5, 101, 101.5, 110]), name="=1+1")
    log = replace(facies_log(well), codes=np.array([4, 4, NAN, 5, 5]))
    export_intervals([(well, log)], tmp_path / name)
    assert [row[1:4] for row in facies_intervals(well, log.as_final(well), Selection())] == [
        (100, 101, "Mudstone"),
        (101.5, 102, "Wackestone"),
        (110, 110.5, "Wackestone"),
    ]
    with pytest.raises(BadFile, match="own predictions"):
        preview_table(tmp_path / name, "core", [well]).apply()


def test_text_never_becomes_a_formula(tmp_path):
    row = ["=1+1", "-2+3", "@A1", -2.5, np.float64(-3), NAN, "é"]
    write_table(tmp_path / "t.csv", ["+h"], [row])
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["'+h"], ["'=1+1", "'-2+3", "'@A1", "-2.5", "-3.0", "", "é"]]
    write_table(tmp_path / "t.xlsx", ["+h"], [row])
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [cell.value for cell in cells] == [*row[:5], None, "é"]
    assert "".join(cell.data_type for cell in cells) == "sssnnns"
    assert (safe_cell("-1.5"), safe_cell(" =A1")) == ("-1.5", "' =A1")


def test_well_from_a_table_exports_and_merges_with_its_export(data, out):
    well = replace(read_wells(data / "panoma/facies_vectors.csv")[0], depth_unit_guessed=False)
    export_las(well, facies_log(well), out)
    again = read_wells(out)[0]
    assert (again.name, again.depth_unit, again.roles) == ("SHRIMPLIN", "ft", well.roles)
    (merged,) = merge_wells([well], [again])
    assert merged.row_count == 471 and all(
        n.startswith("FACIES_2") for n in merged.headings.keys() - well.headings
    )


@pytest.mark.parametrize(
    "name", ["kgs_wellington_1-32_las3", "usgs_florida_hole5", "nl_l07-01", "au_sa_6628-21945"]
)
def test_lasio_reads_the_export_of_an_awkward_file(name, data, out):
    well = read_wells(data / f"field/las/{name}.las")[0]
    log = facies_log(well)
    export_las(well, log, out)
    las = lasio.read(out)
    expected = np.column_stack([well.depth, *well.samples.columns.values(), log.codes])
    np.testing.assert_array_equal(las.data[:, : expected.shape[1]], expected)
    assert (las.well.WELL.value, read_wells(out)[0].tops) == (well.name, well.tops)
