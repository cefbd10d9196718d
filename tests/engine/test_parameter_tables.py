"""Reading and writing the table of parameters."""

import warnings
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, LithoscopeWarning, Project, Well
from lithoscope.engine.formats import parameters as formats
from lithoscope.engine.formats.parameters import load_parameters, parameter_rows, save_parameters
from lithoscope.engine.formats.well_files import guess_kind
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.workflows.opening import Opening, SharedTables, with_table
from lithoscope.engine.workflows.well_stream import WellStream

EXAMPLE = "Well,Zone,Facies,RW,CEMENT\n,,,0.04,2\n,B1 LM,,0.09,\n,,Dolomite,,2.2\n"
LAS = (
    "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\nWELL. {} :\nUWI. {} :\n"
    "~C\nDEPT.M :\nGR.API :\n~A\n100 50\n101 60\n102 70\n103 80\n"
)


def table(*cells):
    return ParameterTable(tuple(ParameterCell(*cell) for cell in cells))


EXPECTED = table(("RW", 0.04), ("CEMENT", 2), ("RW", 0.09, "", "B1 LM"), ("CEMENT", 2.2, "", "", "Dolomite"))


@pytest.fixture
def write(tmp_path):
    def write(text, name="p.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def logs(write):
    write("Well,Zone,Top\nSmith 1,A1,100\nSmith 1,B1 LM,102\nJones,A1,100\n", "tops.csv")
    return [
        write(LAS.format("Smith 1", "15-187-20001"), "a.las"),
        write(LAS.format("Jones", "15-187-20002"), "b.las"),
    ]


def small_well(name, uwi="", **curves):
    frame = pd.DataFrame({"GR": np.full(4, 50.0), **curves}, pd.Index(100.0 + np.arange(4), name="DEPTH"))
    return replace(Well.from_dataframe(frame, name, "m", tops={"A1": 100, "B1 LM": 102}), uwi=uwi)


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE,
        EXAMPLE.replace(",", "\t"),
        EXAMPLE.replace(",", ";").replace(".", ","),
        EXAMPLE.replace(",", "\t").replace(".", ","),
        "Parameters of the field\n\n" + EXAMPLE.replace("\n", "\n\n,,,,\n"),
        "Well,Zone,Facies,RW,CEMENT\n*,All,(all),0.04,2\nAll wells,B1 LM,*,0.09,-\nany,-,Dolomite,n/a,2.2\n",
        "RW,Facies,CEMENT,Formation\n0.04,,2\n0.09,,,B1 LM\n,Dolomite,2.2\n",
        EXAMPLE + ",b1_lm,,0.090,\n",
    ],
)
def test_the_example_reads_the_same_however_it_is_saved(write, text):
    assert load_parameters(write(text)) == EXPECTED
    assert guess_kind(write(text)) == "parameters"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("RW,M\n0.04,2\n", [("RW", 0.04), ("M", 2)]),
        ("Facies,M\n3.0,2\n4,2.125\n", [("M", 2, "", "", "3"), ("M", 2.125, "", "", "4")]),
        (
            "Well,OWC (ft)\nA,8200\n,8100 ft\n",
            [("OWC", 8200, "A", "", "", "ft"), ("OWC", 8100, "", "", "", "ft")],
        ),
        (
            "Zone,PHI_CUT [%]\nA,8\nB,9 %\n",
            [("PHI_CUT", 8, "", "A", "", "%"), ("PHI_CUT", 9, "", "B", "", "%")],
        ),
        ("Zone;CUT %\nA;8,5 %\n", [("CUT", 8.5, "", "A", "", "%")]),
        (
            "Zone,CUT (v/v)\nA,8%\nB,.1\n",
            [("CUT", 0.08, "", "A", "", "v/v"), ("CUT", 0.1, "", "B", "", "v/v")],
        ),
        ("Zone,RHOMA\n,kg/m3\nA,2650\n", [("RHOMA", 2650, "", "A", "", "kg/m3")]),
        ("Zone,LITH_FACTOR,API\nA,1,35\n", [("LITH_FACTOR", 1, "", "A"), ("API", 35, "", "A")]),
        ("Zone,MARINE\nA,yes\nB,nonmarine\n", [("MARINE", 1, "", "A"), ("MARINE", 0, "", "B")]),
        ("Well,Zone,RW\nA,X,0.1\n,Y,0.2\n", [("RW", 0.1, "A", "X"), ("RW", 0.2, "", "Y")]),
        ("Zone,RW\nNA,0.1\nM,0.2\n", [("RW", 0.1, "", "NA"), ("RW", 0.2, "", "M")]),
    ],
)
def test_keys_units_and_values(write, text, cells):
    assert load_parameters(write(text)) == table(*cells)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (EXAMPLE.replace("0.09", "0.O9"), r'row 3 has "0.O9" for RW'),
        ("Zone,RW,M\nA,0.O9,2\n", r'row 2 has "0.O9" for RW'),
        (EXAMPLE.replace("2.2", "high"), r'row 4 has "high" for CEMENT'),
        (EXAMPLE.replace("2.2", "#DIV/0!"), r'row 4 has "#DIV/0!" for CEMENT'),
        (EXAMPLE.replace("B1 LM", "#REF!"), r'row 3 has "#REF!" for Zone'),
        (EXAMPLE.replace("0.09", "0,09"), "row 3 has more cells"),
        (
            EXAMPLE + "All,B1_LM,,0.1,\n",
            "rows 3 and 5 are both for all wells, B1_LM, but give RW as 0.09 and 0.1",
        ),
        ("Zone;RW;M\nA;0,04;2.125\n", "decimals or thousands"),
        ("Zone,CUT\nA,8%\nB,0.1\n", r'row 3 has "0.1" for CUT, beside cells in %'),
        ("Zone,CUT (%)\nA,8%\nB,0.1\n", r'row 3 has "0.1"'),
        ("Zone,OWC (ft)\nA,2500 m\n", "the column is in ft"),
        ("Zone,RW,rw\nA,1,2\n", "two columns are headed rw"),
        ("Zone,RW,\nA,1,2\n", "column 3 has numbers, but no name"),
        ("Zone,GR\nA,1\n", "another name"),
        ("Well,Zone,Top\nA,X,100\n", "by depth"),
        ("Well,Top,Base,RW\nA,100,200,0.1\n", "by depth"),
        ("Parameter,Value\nRW,0.04\nM,2\n", "down a column"),
        ("Well: A-1\nZone,RW\nX,0.1\n", "names the well A-1"),
        ("Zone RW M\nA 0.1 2\nB 2.2\n", "spaces do not show"),
        ("Facies,Facies code,M\nSand,1,2\n,2,2.2\n", "Keep one column for the facies"),
        ("Zone,Comment\nA,wet\n", "no column holds numbers"),
    ],
)
def test_a_fault_is_refused_with_its_cause(write, text, cause):
    with pytest.raises(LithoscopeError, match=cause):
        load_parameters(write(text))


def test_a_table_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(formats, "MOST_VALUES", 3)
    with pytest.raises(LithoscopeError, match="more than 3 values"):
        load_parameters(write(EXAMPLE))


def test_a_column_of_words_is_passed_over_with_a_note(write):
    with pytest.warns(LithoscopeWarning, match="Comment holds words"):
        found = load_parameters(write("Zone,Comment,RW\nA,from DST 2,0.1\nB,2019,0.2\n"))
    assert found == table(("RW", 0.1, "", "A"), ("RW", 0.2, "", "B"))


def test_a_per_cent_cell_of_a_workbook_is_what_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in ("Zone", "CUT", "SW_CUT (%)"), ("A", 0.08, 0.5):
        book.active.append(row)
    book.active["B2"].number_format = book.active["C2"].number_format = "0%"
    book.save(tmp_path / "p.xlsx")
    with pytest.warns(LithoscopeWarning, match="kept as a fraction"):
        found = load_parameters(tmp_path / "p.xlsx")
    assert found == table(("CUT", 0.08, "", "A", "", "v/v"), ("SW_CUT", 50, "", "A", "", "%"))


@pytest.mark.filterwarnings("ignore:.*kept as a fraction")
@pytest.mark.parametrize(
    ("heading", "cell", "formula"),
    [
        ("P (feet)", "333", "DEPTH < P"),
        ("P [ft TVDSS]", "333", "DEPTH < P"),
        ("P", "333 ftMD", "DEPTH < P"),
        ("P (KG/M3)", "2350", "RHOB < P"),
        ("P (us/m)", "246", "DT < P"),
        ("P [%]", "12", "PHIT < P"),
        ("P", "12 %", "PHIT < P"),
        ("P", "12 %", "PHIT - P < 0"),
        ("P", "12 %", "PHIT * 100 < P"),
    ],
)
def test_a_limit_picks_the_same_rock_however_its_unit_is_written(write, heading, cell, formula):
    steps = np.arange(4.0)
    well = small_well("A", RHOB=2.2 + steps / 10, DT=60 + 10 * steps, PHIT=0.05 + steps / 20)
    parameters = load_parameters(write(f"Well,{heading}\nA,{cell}\n"))
    project = Project().with_wells([well]).with_parameters(parameters).with_formula(f"X = {formula}")
    assert input_values(project.wells[well.key], "X").tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx"])
def test_what_is_saved_reads_back_the_same(tmp_path, name):
    odd = table(
        ("Rw (75F)", 1e-5, "=A1", "1.10"),
        ("OWC", -2650.125, "#1 Smith", "", "07a", "ft"),
        ("M", 2.125, "", "A, upper", "Grès"),
    )
    for each in EXPECTED, odd:
        save_parameters(each, tmp_path / name)
        assert load_parameters(tmp_path / name) == each
        assert guess_kind(tmp_path / name) == "parameters"
    assert parameter_rows(EXPECTED)[1][1] == ["", "B1 LM", "", 0.09, ""]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Well,Zone,PHI_CUT,PERM_CUT\nA,X,0.08,0.1\n", "parameters"),
        ("Well,RW,OWC (ft TVDSS)\nA,0.04,8200\nB,0.05,8300\n", "parameters"),
        ("Zone,a,m,n\nX,1,2,2\n", "parameters"),
        ("Facies,CEMENT\n1,2\n2,2.2\n", "parameters"),
        ("Zone,MARINE,RW\nX,1,0.1\n", "parameters"),
        ("Zone,Marine\nX,1\nY,0\n", "zones"),
        ("Well,Zone,Top\nA,X,100\n", "tops"),
        ("Well,Zone,TVDSS\nA,X,100\n", "tops"),
        ("Well,A,B,C\nSmith,100,200,300\nJones,110,210,310\n", "tops"),
        ("Well,Zone,Facies,Top,Base\nA,X,Sand,100,101\n", "core"),
        ("Well,KB\nA,12.5\n", "elevations"),
        ("Well,X,Y\nA,500000,6000000\n", "locations"),
        ("Code,Facies\n1,Sand\n2,Shale\n", "scheme"),
        ("Well,Depth,Zone,GR,RW\nA,100,X,50,0.1\nA,101,X,60,0.1\n", "logs"),
    ],
)
def test_it_is_told_from_other_kinds(write, text, kind):
    assert guess_kind(write(text)) == kind


def test_opened_wells_and_a_batch_take_the_same_values_and_notes(write, logs, tmp_path):
    path = write("Well,Zone,RW\n,,0.04\n,B1 LM,0.09\n1518720002,,0.2\nSmyth,,0.3\n,C,0.5\n")
    options = {"parameters": path, "tops": tmp_path / "tops.csv", "define": ["X = RW"]}
    with pytest.warns(LithoscopeWarning) as together:
        wells = engine.open_wells(logs, **options)
    with pytest.warns(LithoscopeWarning) as in_turn:
        stream = WellStream.of(logs, Opening(**options))
        found = dict(stream.run(lambda _, well, doubts: (input_values(well, "X").tolist(), doubts), "", 1))
    expected = [[0.04, 0.04, 0.09, 0.09], [0.2] * 4]
    assert list(found.values()) == [(values, []) for values in expected]
    assert [input_values(w, "X").tolist() for w in Project().with_wells(wells).wells.values()] == expected
    for caught in together, in_turn:
        assert [str(each.message) for each in caught if "p.csv" in str(each.message)] == [
            "p.csv: No open well matches Smyth, so those rows are not used.",
            "p.csv: No open well has the zone C, so those rows are not used.",
        ]


def test_a_table_is_not_mixed_with_one_in_another_unit(write):
    well = small_well("A").with_settings(parameters=table(("OWC", 2500, "", "", "", "m")))
    with pytest.raises(LithoscopeError, match="OWC is in ft in one table of parameters, and in m in another"):
        with_table([well], write("Zone,OWC (ft)\nA1,8200\n"), "parameters")
    with pytest.warns(LithoscopeWarning, match="overrules 1 of the values"):
        (well,) = with_table([well], write("Zone,OWC (ft)\n,8200\n"), "parameters")
    assert well.settings.parameters == table(("OWC", 8200, "", "", "", "ft"))


def test_a_uwi_outranks_a_name(write):
    wells = [small_well("Smith 1", "15-187-20001"), small_well("Jones", "15-187-20002")]
    path = write("Well,UWI,RW\nSmith One,1518720001,0.1\nJones,1518729999,0.2\n")
    with pytest.warns(LithoscopeWarning, match="No open well matches 1518729999"):
        assert load_parameters(path, wells) == table(("RW", 0.1, "Smith 1"), ("RW", 0.2, "1518729999"))
    with pytest.raises(LithoscopeError, match="names in two ways"):
        load_parameters(write("Well,RW\nSmith 1,0.1\n1518720001,0.2\n"), wells)


@pytest.mark.parametrize("named", ["W {}", "15187{:05}"])
def test_a_batch_gives_each_well_its_own_row_of_a_long_table(write, named):
    path = write("Well,RW\n,0.04\n" + "".join(f"{named.format(n)},{n}\n" for n in range(1, 5000)))
    opening = Opening(parameters=path, zones=write("Zone,Marine\nA1,yes\n", "z.csv"), define=["X = RW"])
    with warnings.catch_warnings(action="error"):
        tables = SharedTables.check(opening, [], alone=False)
        for n in range(1, 200):
            well = small_well(f"W {n}", f"15187{n:05}")
            assert input_values(tables.complete([well])[0][0], "X")[0] == n
