"""What other programs need of an export."""

from dataclasses import replace

import lascheck
import lasio
import numpy as np
import pandas as pd
import pytest
from las_samples import facies_log, las_text, made, opened

from lithoscope.engine import Selection
from lithoscope.engine.formats.export.beds import facies_intervals
from lithoscope.engine.formats.export.files import convert, export_las
from lithoscope.engine.formats.las.legend import exported_logs
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import LogEdit, Top


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.las"


@pytest.mark.parametrize("value", ["1.5E-07", "0.00000015", "1.2345678901234567e-30"])
def test_lines_end_in_cr_lf_without_tabs_or_exponents(value, tmp_path, out):
    text = las_text(["K.MD\t:\tPermeability"], f"1\t{value}\n2\t3\n", unit="feet").replace("DEPT.", "MD.")
    well = opened(tmp_path, text)
    export_las(well, facies_log(well), out)
    written = out.read_bytes()
    assert written.count(b"\n") == written.count(b"\r\n") and b"\t" not in written and written.isascii()
    assert b"e" not in written.partition(b"~ASCII")[2].lower()
    assert read_wells(out)[0].values("K")[0] == float(value)
    assert lascheck.read(str(out)).check_conformity()


def test_tenths_of_an_inch_become_feet(tmp_path, out):
    well = made(tmp_path, {"GR.API": [1, 2]}, [12000, 12060], unit=".1IN")
    convert(replace(well, tops=(Top("A", 12060),)), out)
    again = read_wells(out)[0]
    assert (again.depth_unit, again.depth.tolist(), again.tops) == ("ft", [100, 100.5], (Top("A", 100.5),))


@pytest.mark.parametrize("name", ["Скважина 1", "Åsgard µ", "大庆 7"])
def test_header_text_reads_back_here_and_in_lasio(name, tmp_path, out):
    convert(made(tmp_path, {"GR.API": [1, 2]}, name=name), out)
    assert read_wells(out)[0].name == lasio.read(out).well.WELL.value == name
    assert lascheck.read(str(out)).check_conformity()


def test_short_names_stay_distinct_when_cut(tmp_path, out):
    well = made(tmp_path, {"RESISTIVITY_A.OHMM": [1, 2], "RESISTIVITY_B.OHMM": [3, 4], "RESISTIV_2.": [5, 6]})
    notes = export_las(well, facies_log(well), out, short_names=True, probabilities=True)
    again = read_wells(out)[0]
    assert len({name[:10] for name in again.headings}) == len(again.headings)
    assert again.values("RESISTIV_3").tolist() == [3, 4] and "FAC" in exported_logs(again)
    assert "RESISTIVITY_B is RESISTIV_3" in notes[0]


def test_a_guessed_depth_unit_is_not_stated(tmp_path, out):
    well = replace(made(tmp_path, {"GR.API": [1, 2]}), depth_unit_guessed=True, tops=(Top("A", 100),))
    assert "--depth-unit" in convert(well, out)[0]
    assert ".FT" not in out.read_text().replace("# DEPT.FT", "")
    assert facies_intervals(well, facies_log(well).as_final(well), Selection())[0][5] == ""


@pytest.mark.parametrize("suffix", [".las", ".csv", ".xlsx"])
def test_the_survey_s_tvd_keeps_its_name(suffix, tmp_path, out):
    well, path = made(tmp_path, {"TVD.FT": [7, 8]}), out.with_suffix(suffix)
    convert(replace(well, survey=Survey(np.array([0.0, 200.0]), np.array([0.0, 100.0]))), path)
    table = {".las": lasio.read, ".csv": pd.read_csv, ".xlsx": pd.read_excel}[suffix](path)
    assert (list(table["TVD"]), list(table["TVD_ORIG"])) == ([50, 50.25], [7, 8])


@pytest.mark.parametrize("tops", [(), (Top("New: one", 1.5),)])
def test_the_present_tops_replace_the_source_s(tops, tmp_path, out):
    well = opened(tmp_path, las_text(["GR.API"], "1 2\n2 3\n", parameters="~Tops\nOLD.FT 1 : top"))
    assert well.tops == (Top("OLD", 1),)
    convert(replace(well, tops=tops), out)
    assert read_wells(out)[0].tops == tops and "OLD" not in out.read_text()


def test_an_edited_log_is_declared_and_can_be_written(tmp_path, out):
    well = replace(made(tmp_path, {"GR.API": [10, 20]}), log_edits=(LogEdit("GR", "gain", gain=2),))
    export_las(well, facies_log(well), out, curves=("original", "computed"))
    las = lasio.read(out)
    assert (list(las["GR"]), list(las["GR_ED"])) == ([10, 20], [20, 40]) and "Edited in" in las.other
    convert(well, out.with_suffix(".csv"))
    assert list(pd.read_csv(out.with_suffix(".csv"))["GR_ED"]) == [20, 40]
