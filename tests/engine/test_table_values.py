"""What a table's cells mean: numbers, per cent signs, shifts, depths from sea level, picks and encodings."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from las_samples import CASES, NAN, case, las_text, noted, opened

from lithoscope import engine
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.well_files import guess_kind, read_wells
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.intervals import Intervals

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.base.errors.LithoscopeWarning")


def logged(top, base, step=0.5, **more):
    well = replace(case(2), name="A-1", uwi="", depth_unit="m", **more)
    return well.with_samples(Samples(np.arange(top, base, step, dtype=float), {}))


WELL = logged(900, 3000, elevation=None)
CORED = with_core_facies(WELL, Intervals().paint(1000, 1010, "Sand"))


@pytest.fixture
def table(tmp_path):
    def write(content, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text(content, encoding=encoding)
        return tmp_path / name

    return write


def read(path, kind, well=WELL):
    (found,) = preview_table(path, kind, [well]).apply()
    return found


def measured(well):
    return {name: (each.unit, each.values.tolist()) for name, each in well.core.plugs.measurements.items()}


@pytest.mark.parametrize("sign", ["", "-"])
@pytest.mark.parametrize(
    ("headings", "first", "last"),
    [
        ("MD,TVDSS", "", ""),
        ("MD,Z", "", ""),
        ("MD,TVD,TVDSS", "1271,", "1264,"),
        ("MD,Inc,Azi,TVDSS", "90.802,0,", "90.802,0,"),
        ("MD,Inc,Azi,TVD,Z", "90.802,0,1271,", "90.802,0,1264,"),
    ],
)
def test_a_toe_up_lateral_stays_below_the_sea(headings, first, last, sign, table):
    path = table(f"{headings}\n2000,{first}{sign}1240\n2500,{last}{sign}1233\n")
    well = read(path, "survey", replace(WELL, elevation=31.0))
    assert well.elevation == 31
    assert vertical_depth(well, "TVDSS", [2000, 2500]) == pytest.approx([1240, 1233], abs=0.01)


@pytest.mark.parametrize(
    ("content", "elevation", "tvdss"),
    [
        ("MD,TVDSS\n2000,1240\n2500,1233\n", 1500.0, -1240),  # as depths they would lie below their MD
        ("MD,Z\n3000,200\n3500,207\n", 1500.0, -200),
        ("MD,TVDSS\n3000,200\n3500,193\n", 1500.0, 200),
        ("MD,TVDSS\n3000,600\n3500,200\n", 1500.0, -600),
        ("MD,TVDSS\n2000,-1240\n2500,-1233\n", None, 1240),
        ("MD,TVD,TVDSS\n2000,1271,-1240\n2500,1271,-1240\n", None, 1240),
    ],
)
def test_heights_are_told_from_depths(content, elevation, tvdss, table):
    well = read(table(content), "survey", replace(WELL, elevation=elevation))
    assert vertical_depth(well, "TVDSS", well.survey.md[:1]) == pytest.approx([tvdss])


@pytest.mark.parametrize("source", ["header", "title", "elevations", "elevations over header", "locations"])
@pytest.mark.parametrize(
    "stations",
    [
        "MD,Inc,Azi,TVDSS\n2600,60,0,2300\n2800,60,0,2400\n",
        "MD,Inc,Azi,Z\n2800,60,0,-2400\n2600,60,0,-2300\n",
        "MD,Inc,Azi,TVDSS\n2600,60,0,2300\n2800,60,0,\n",
        "MD,Inc,Azi,TVDSS\n2600,60,0,\n2800,60,0,2400\n",
        "Well,MD,TVDSS\nA-1,2600,2300\nA-1,2800,2400\n",
    ],
)
def test_a_deep_survey_is_tied_in_by_its_tvdss(stations, source, table):
    header = {"header": "EKB.M 31 :", "elevations over header": "EKB.M 25 :"}.get(source, "")
    logs = table(las_text(["GR.GAPI"], "2600 50\n2800 60\n", "A-1", parameters=header, unit="M"), "a.las")
    options = {"survey": table(("KB: 31 m\n" if source == "title" else "") + stations, "survey.csv")}
    if source not in ("header", "title"):
        options[source.split()[0]] = table("Well,X,Y,KB (m)\nA-1,400000,6000000,31\n")
    (well,) = engine.open_wells(logs, **options)
    assert well.elevation == 31
    assert vertical_depth(well, "TVD") == pytest.approx([2331, 2431])


def test_a_deep_survey_invents_no_elevation(table):
    path = table("MD,Inc,Azi,TVDSS\n2600,60,0,2300\n2800,60,0,2400\n")
    bare = read(path, "survey")
    assert bare.elevation is None and depth_references(bare) == ("MD", "TVDSS")
    with pytest.raises(BadFile, match="Check the elevation"):
        read(path, "survey", replace(WELL, elevation=400.0))
    tied = read(path, "survey", replace(WELL, elevation=25.0))
    for well in bare, tied:
        (later,) = preview_table(table("Well,KB\nA-1,31\n"), "elevations", [well]).apply()
        assert vertical_depth(well, "TVDSS", [2600]) == pytest.approx([2300])
        assert vertical_depth(later, "TVD", [2600, 2800]) == pytest.approx([2331, 2431])


def test_an_untied_survey_starts_as_a_vertical_hole(table):
    well = read(table("MD,Inc,Azi\n2600,60,0\n2800,60,0\n"), "survey")
    assert vertical_depth(well, "TVD", [1000, 2600, 2800]) == pytest.approx([1000, 2600, 2700], abs=0.001)
    well = read(table("MD,Inc,Azi,TVD\n2600,60,0,\n2800,60,0,2431\n"), "survey")
    assert vertical_depth(well, "TVD", [2600]) == pytest.approx([2331])


def test_a_station_without_a_depth_is_named(table):
    preview = preview_table(table("MD,Inc,Azi\n0,0,0\nn/a,5,0\n3000,9,0\n"), "survey", [WELL])
    assert preview.doubts == ["Stations left out for lack of a depth: 3."]


def test_numbers_may_end_in_a_point(table):
    plugs = read(table("Depth,Perm\n1000.,114.\n1001. m,<1.\n1002,1195.*\n1003,12. mD\n"), "plugs")
    assert measured(plugs) == {"Perm": ("mD", [114, 1, 1195, 12])}
    assert plugs.core.plugs.depth.tolist() == [1000, 1001, 1002, 1003]
    tops = read(table("KB: 100. ft\nZone,Top\nA,1000. m\nB,4000. ft\n"), "tops")
    assert (tops.tops, tops.elevation) == ((("A", 1000), ("B", 1219.2)), 30.48)
    core = read(table("Top,Base,Facies\n1000.,1002.,3.\n"), "core").core
    assert list(core.descriptions) == [(1000, 1002, "3")]
    assert read(table("Well,Lat,Long\nA-1,37.,-101.\n"), "locations").location == (-101, 37, True)
    assert read(table("MD,Inc,Azi\n0.,60.°,0.\n3000.,60.,N5.E\n"), "survey").survey.inclination[0] == 60
    (well,) = read_wells(table("Depth,GR\n1000. m,114.\n1001. m,9.\n"))
    assert (well.depth.tolist(), well.values("GR").tolist()) == ([1000, 1001], [114, 9])


def test_real_sheets_give_every_permeability(data):
    found = {}
    for path in (data / "core/q204-plugs").glob("*.csv"):
        plugs = preview_table(path, "plugs", [WELL], well=WELL).apply()[0].core.plugs
        found[path.stem] = next(iter(plugs.measurements.values())).values
    assert sum(np.isfinite(values).sum() for values in found.values()) == 1008
    assert np.nanmean(found["204_20_6A"]) == pytest.approx(216, abs=0.5)


def test_a_stray_misprint_costs_only_its_own_row(table):
    rows = "".join(f"{1000.25 + row},41.000\n" for row in range(20))
    preview = preview_table(table(f'Depth,Perm\n{rows}"1030,25",7\n1031.5D,8\n'), "plugs", [WELL])
    assert measured(preview.apply()[0]) == {"Perm": ("", [41] * 20 + [7])}
    assert preview.doubts == ['Rows left out, since a depth is not a number: 23 ("1031.5D").']
    with pytest.raises(BadFile, match="1,250 could have decimals or thousands"):
        read(table(f'Depth,Perm\n{rows}"1030,25","1,250"\n'), "plugs")


@pytest.mark.parametrize(
    ("heading", "cells", "doubt"),
    [
        ("Perm", ["1O", "2O"], "Perm that are not numbers count as not measured: 2"),
        ("Perm (D)", ["1", "20 mD"], "count as not measured: 1 (20 mD)"),
        ("Perm", ["5", *"abcdefg"], "Perm is not read, since most of its cells are text"),
        ("", ["5", "6"], "Column 3 is not read, since it has no heading"),
    ],
)
def test_no_measurement_is_lost_without_a_word(heading, cells, doubt, table):
    rows = "".join(f"{1000 + row},20,{cell},x\n" for row, cell in enumerate(cells))
    preview = preview_table(table(f"Depth,Por,{heading},Sample\n{rows}"), "plugs", [WELL])
    assert len(preview.doubts) == 1 and doubt in preview.doubts[0]


def test_a_well_without_a_readable_plug_is_named(table):
    wells = [WELL, replace(WELL, name="B-2", key="other")]
    preview = preview_table(table("Well,Depth,Por\nA-1,1000,20\nB-2,1000,NMP\n"), "plugs", wells)
    assert noted(preview, "No row of B-2")


@pytest.mark.parametrize(
    ("heading", "formats", "expected"),
    [
        ("Por", ("0.0%", "0%"), ("%", [18.5, 7])),
        ("Por (%)", ("0.00%", "0.00%;[Red]-0.00%"), ("%", [18.5, 7])),
        ("Por (frac)", ("0.0%", "General"), ("frac", [0.185, 0.07])),
        ("Por", ("0.0%", "General"), ("%", [18.5, 7])),
        ("Por (%)", ('0.000"%"', r"0.00\%"), ("%", [0.185, 0.07])),
    ],
)
def test_cells_formatted_as_percentages(heading, formats, expected, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "sheet.xlsx"
    for row in ["Depth (m)", heading], [1000, 0.185], [1001, 0.07]:
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = formats
    book.save(path)
    assert measured(read(path, "plugs")) == {"Por": expected}
    (well,) = read_wells(path)
    assert (well.headings["Por"].unit, well.values("Por").tolist()) == expected


def test_percentages_in_an_old_workbook():
    well = read(Path(__file__).parent / "workbooks/percentages.xls", "plugs")
    assert measured(well) == {"Por": ("%", [18.5, 7]), "Sw": ("", [40, 55.5])}


@pytest.mark.parametrize(
    "content",
    [
        "Depth,NPHI,VSH\n100,20.0%,5%\n101,0.5%,-\n102,,10%\n",
        "Depth;NPHI;VSH\n100;20,0 %;5 %\n101;0,500 %;\n102;-999,25%;10 %\n",
        "Depth,NPHI (v/v),VSH\n100,20%,5%\n101,0.005,n/a\n102,,10%\n",
    ],
)
def test_per_cent_signs_in_a_table_of_logs(content, table):
    (well,) = read_wells(table(content))
    np.testing.assert_allclose(role_values(well, "NPHI"), [0.2, 0.005, NAN])
    np.testing.assert_array_equal(well.values("VSH"), [5, NAN, 10])
    assert (well.headings["VSH"].unit, guess_kind(table(content))) == ("%", "logs")


@pytest.mark.parametrize(
    ("title", "heading", "cell", "shift"),
    [
        ("", "Shift (cm)", "45", 0.45),
        ("", "Shift_mm", "450", 0.45),
        ("", "Shift in cm", "45", 0.45),
        ("", "Shift (in)", "18", 0.4572),
        ("", "Core shift [inches]", "-18.", -0.4572),
        ("", "Shift (ft)", "1.5", 0.4572),
        ("", "Shift", "18 in", 0.4572),
        ("", "Shift", '18"', 0.4572),
        ("", "Shift", "2", 2),
        ("Depths in metres\n", "Shift (in)", "18", 0.4572),
        ("Shifts in inches\n", "Shift", "18", 0.4572),
    ],
)
def test_a_shift_has_its_own_unit(title, heading, cell, shift, table):
    (well,) = engine.load_core_shifts([CORED], table(f"{title}Top,Base,{heading}\n1000,1010,{cell}\n"))
    assert well.core.shifts == ((1000, 1010, shift, False),)
    core = read(table(f"{title}Depth,{heading},Por\n1000,{cell},20\n"), "plugs").core
    assert (list(core.plugs.measurements), core.shifts[0].shift) == (["Por"], shift)


@pytest.mark.parametrize(
    ("content", "shift"),
    [
        ("Top (ft),Base (ft),Shift\n3280,3320,10\n", 3.048),
        ("Top,Base,Shift\nm,m,in\n1000,1010,18\n", 0.4572),
        ("Unit,Top,Base,Shift (cm)\nm,1000,1010,45\n", 0.45),
    ],
)
def test_where_a_shifts_unit_is_stated(content, shift, table):
    assert engine.load_core_shifts([CORED], table(content))[0].core.facies.tops == pytest.approx(
        [1000 + shift]
    )


@pytest.mark.parametrize(
    ("well", "content", "cause"),
    [
        (
            CORED,
            "Top,Base,Shift\n1000,1010,1\n1010,1020,2\n",
            "1010 to 1020 m .* Its core is at 1000 to 1010",
        ),
        (WELL, "Top,Base,Shift\n1000,1010,1\n", "Import its core first"),
        (CORED, "Top,Base,Shift (samples)\n1000,1010,1\n", "samples, which is no length"),
    ],
)
def test_a_shift_that_cannot_move_core_is_refused(well, content, cause, table):
    with pytest.raises(BadFile, match=cause):
        engine.load_core_shifts([well], table(content))


@pytest.mark.parametrize(
    ("line", "place", "name", "elevation"),
    [
        ("GULL 12 461200 5932100", "461200 5932100", "GULL 12", None),
        ("GULL 12 461200 5932100 25", "461200 5932100", "GULL 12", 25),
        ("GULL 461200 5932100 25", "461900 5932800", "GULL", 25),
        ("GULL 461200 5932100 -999", "461200 5932100", "GULL", None),
        ("GULL 12 4612 593", "4612 593", "GULL 12", None),
        ("GULL 12 0 0", "461200 5932100", "GULL 12", None),
        ("GULL 0 0 25", "461200 5932100", "GULL", 25),
    ],
)
def test_an_rms_wells_name_may_end_in_a_number(line, place, name, elevation, table):
    rows = f"{place} 975 1000 90\n{place} 976 1001 30\n"
    (well,) = read_wells(table(f"1.0\nOil\n{line}\n2\nMD UNK lin\nGR UNK lin\n{rows}", "a.rmswell"))
    assert (well.name, well.elevation) == (name, elevation)


@pytest.mark.parametrize(
    "heading", ["VERSION 2\nBEGIN HEADER\nMD\nType\nSurface\nWell\nEND HEADER", "MD PickType Surface Well"]
)
def test_faults_are_not_tops(heading, table):
    rows = '1000 Horizon "A" "A-1"\n1050 Fault "F1" "A-1"\n1100 Other "B" "A-1"\n1150 FAULT "F2" "A-1"\n'
    preview = preview_table(table(f"{heading}\n{rows}"), "tops", [WELL])
    assert preview.apply()[0].tops == (("A", 1000), ("B", 1100)) and noted(preview, "F1, F2")


def test_a_picks_type_is_not_its_name(table):
    with pytest.raises(BadFile, match="no column gives the zone"):
        read(table("Well,Type,MD\nA-1,Horizon,1000\nA-1,Other,1100\n"), "tops")


def las_3(rows, reference="", elevation="EKB.FT 30 :", survey="0,60,0\n200,60,0\n"):
    logs = (CASES / "03_las3_tops.las").read_text().partition("~Tops")[0]
    text = logs.replace("~Log_Definition", f"{elevation}\n~Log_Definition")
    text += f"~Inclinometry_Definition\nMD.FT :\nDEVI.DEG :\nAZIM.DEG :\n~Inclinometry_Data\n{survey}"
    text += f"~Tops_Parameter\nTOPDR. {reference} : Tops depth reference {{S}}\n"
    return text + f"~Tops_Definition\nTOPT.FT :\nTOPB.FT :\nTOPN. :\n~Tops_Data | Tops_Definition\n{rows}"


@pytest.mark.parametrize(
    ("reference", "rows"),
    [
        ("", "100,100.4,A\n100.6,101,B\n"),
        ("Log depth", "100,100.4,A\n100.6,101,B\n"),
        ("TVD", "50,50.2,A\n50.3,50.5,B\n"),
        ("Subsea", "20,20.2,A\n20.3,20.5,B\n"),
        ("Subsea", "-20,-20.2,A\n-20.3,-20.5,B\n"),
        ("TVDSS", "20,20.2,A\n20.3,20.5,B\n"),
        ("Elevation", "-20,-20.2,A\n-20.3,-20.5,B\n"),
    ],
)
def test_las_3_tops_have_bases_and_a_reference(reference, rows, tmp_path):
    well = opened(tmp_path, las_3(rows, reference), "a.las")
    assert well.tops == (("A", 100), ("BASE", 100.4), ("B", 100.6), ("BASE", 101))
    assert read(tmp_path / "a.las", "tops", replace(well, tops=())).tops == well.tops
    assert main(["convert", str(tmp_path / "a.las"), "-o", str(tmp_path / "b.las")]) == 0
    assert read_wells(tmp_path / "b.las")[0].tops == well.tops


def test_a_unit_of_no_thickness_does_not_resume_below_a_finer_one(table):
    well = read(table("Zone,Top,Base\nThin Gp,1000,1000\nOak Fm,1010,1020\n"), "tops")
    assert well.tops == (("Thin Gp", 1000), ("Oak Fm", 1010), ("BASE", 1020))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (las_3("100,101,A\n", "Subsea", survey=""), "Import its survey"),
        (las_3("100,101,A\n", "Subsea", elevation=""), "no reference elevation"),
        (las_3("100,101,A\n", "TWT"), "not measured from the rig floor"),
        (las_text(["GR.GAPI"], "100 1\n101 2\n~Tops\nTOPDR. Subsea :\nA.FT 100 :\n"), "depths are Subsea"),
    ],
    ids=["no survey", "no elevation", "time", "items"],
)
def test_las_tops_that_cannot_be_placed_are_not_read(text, cause, tmp_path):
    well = opened(tmp_path, text)
    assert not well.tops and noted(well, cause)


@pytest.mark.parametrize(
    ("logs", "depths"),
    [
        ((0, 20, 0.1), (0, 10, 20)),
        ((0, 20, 0.1), (0, 20)),
        ((0, 100, 1), (0, 50, 100, 105)),
        ((5, 20, 1), (4.8, 20)),
    ],
)
def test_tops_at_the_ends_of_the_logs_are_in_their_unit(logs, depths, table):
    rows = "".join(f"Z{at},{depth}\n" for at, depth in enumerate(depths))
    assert tuple(top.depth for top in read(table(f"Zone,Top\n{rows}"), "tops", logged(*logs)).tops) == depths


def test_tops_in_feet_are_still_refused_in_a_shallow_log(table):
    with pytest.raises(BadFile, match="another unit"):
        read(table("Zone,Top\nA,0\nB,33\nC,62\n"), "tops", logged(0, 20, 0.1))


@pytest.mark.parametrize("units", [("us/ft", "degC", "g/cc"), ("µs/ft", "°C", "g/cc")])
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "A-1"),
        ("cp1252", "Sleipner Øst"),
        ("cp1250", "Dębno Wałbrzych"),
        ("cp1250", "Hódmezővásárhely"),
        ("cp1254", "Batı Raman kireçtaşı, Sayındere"),
        ("utf-8", "Łódź"),
    ],
)
def test_names_beside_unit_signs_are_decoded(encoding, name, units, tmp_path):
    curves = [f"{curve}.{unit}" for curve, unit in zip(("DT", "TEMP", "RHOB"), units, strict=True)]
    well = opened(tmp_path, las_text(curves, "100 80 30 2.4\n101 81 31 2.5\n", name).encode(encoding))
    assert (well.name, tuple(each.unit for each in well.headings.values())) == (name, units)


@pytest.mark.parametrize("unit", ["µs/ft", "°", "°F", "ºC", "g/cm³", "m²/m", "µR/h"])
def test_a_lone_unit_sign_is_decoded(unit, table):
    (well,) = read_wells(table(f"Depth,Log ({unit})\n100,1\n101,2\n", encoding="cp1252"))
    assert well.headings["Log"].unit == unit
