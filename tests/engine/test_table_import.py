from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from las_samples import CASES, NAN, assert_curves, case, noted
from well_changes import environments_of

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.formats.schemes import BUILT_IN, load_scheme, write_scheme
from lithoscope.engine.formats.tables.kinds.zones import read_environments
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.formats.tables.registry import previewed_kinds
from lithoscope.engine.formats.tables.table import TableChoices
from lithoscope.engine.formats.well_files import find_files, guess_kind, read_wells
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.curve import Samples

WELL = replace(case(2), uwi="15-067-20311").with_samples(Samples(np.arange(1000, 1300, 0.5), {}))
OTHER = replace(WELL, name="SORREL 2", uwi="", key="other")
TOPS = "Well,Zone,Top\nTEASEL 1,A1 SH,1000.5\nTEASEL 1,A1 LM,1250\n"


@pytest.fixture
def table(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        TOPS,
        TOPS.replace(",", ";").replace(".", ","),
        TOPS.replace(",", "\t").encode("utf-16"),
        TOPS.replace(",", "|").replace("\n", "\r"),
        TOPS.replace(",", "   "),
        "sep=;\n" + TOPS.replace(",", ";").replace("1000.5", "1.000,5").replace("1250", "1.250"),
        TOPS.replace(",", ";").replace("1000.5", "1\u00a0000,5"),
        TOPS.replace("1000.5", '"1,000.5"').replace("1250", '"1,250"'),
        "Tops, picked 2031,,\nBy,AB,\n,,\n" + TOPS + "\n\nEnd of report\n",
        TOPS.partition("\n")[2],
        TOPS.replace("Well,Zone,Top", "Brunn,Enhet,Djup"),
        TOPS.replace("TEASEL 1", "teasel-01"),
        TOPS.replace("TEASEL 1,A1 LM", ",A1 LM"),
        TOPS + TOPS,
        TOPS + "TEASEL 1,B1 SH,absent\nTEASEL 1,B1 LM,-999.25\n",
        "API,Formation,TVD,MD\n15067203110000,A1 LM,1200,1250\n15067203110000,A1 SH,990,1000.5\n",
        "Well,Zone,Top (m)\nTEASEL 1,A1 SH,304.9524\nTEASEL 1,A1 LM,381\n",
        "Well,Zone,Top\n,,m\nTEASEL 1,A1 SH,304.9524\nTEASEL 1,A1 LM,381\n",
        "Depths in metres\nWell,Zone,Top\nTEASEL 1,A1 SH,304.9524\nTEASEL 1,A1 LM,381\n",
        "Well,Unit,Name,Top\nTEASEL 1,ft,A1 SH,1000.5\nTEASEL 1,m,A1 LM,381\n",
        "Well,Zone,Top\nTEASEL 1,A1 SH,1000.5'\nTEASEL 1,A1 LM,381 m\n",
        "Well,KB,A1 SH,A1 LM\nTEASEL 1,12,1000.5,1250\nSORREL 2,11,,\n",
        "# Unit in X and Y direction: m\n# Unit in depth: ft\nVERSION 2\nBEGIN HEADER\nZ\nMD\nSurface\nWell\n"
        'END HEADER\n-900 1000.5 "A1 SH" "TEASEL 1"\n-999 1250 "A1 LM" "TEASEL 1"\n',
    ],
)
def test_tops_however_they_are_saved(content, table):
    (well,) = preview_table(table(content), "tops", [WELL, OTHER]).apply()
    assert (well.key, well.tops) == (WELL.key, (("A1 SH", 1000.5), ("A1 LM", 1250)))


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("tops", "Well;Zone;Top\nTEASEL 1;A;1,250\n", "row 2, 1,250 could have decimals or thousands"),
        ("tops", "Well,Zone,Top\nTEASEL 1,A,1250,5\n", "row 2 has more cells"),
        ("tops", "Well,Zone,Top\nTEASEL 1,A,12x0\n", 'row 2 has "12x0"'),
        ("tops", "Well,Zone,TVDSS\nTEASEL 1,A,1250\n", "measured depth"),
        ("tops", "Well,Zone,Top\nTEASEL 1,A,381\n", "another unit"),
        ("tops", "Well,Zone,Top\nTEASEL 1,A,-1100\n", "elevation"),
        ("tops", "Well,Zone,Top\nDOCK 9,A,1250\n", "no open well matches DOCK 9"),
        ("tops", "Zone,Top\nA,1250\n", "no column names the well"),
        (
            "core",
            "Well,Top,Base,Facies\nTEASEL 1,1010,1005,3\n",
            r"row 2 \(1010 to 1005\) has its base above",
        ),
        (
            "core",
            "Well,Top,Base,Facies\nTEASEL 1,1000,1009,3\nTEASEL 1,1005,1010,4\n",
            "row 2 .* overlaps row 3",
        ),
        ("core", "Well,Depth,Facies\nTEASEL 1,1000,3\nTEASEL 1,1000,4\n", "one depth two facies"),
        ("zones", "Zone,Environment\nA,marine\nB,deltaic\n", 'row 3 .* "deltaic"'),
        ("zones", "Zone,Environment\nA,marine\na,NM\n", "both marine and nonmarine"),
    ],
)
def test_problem_names_the_cause_and_still_shows_the_table(kind, content, cause, table):
    preview = preview_table(table(content), kind, [WELL, OTHER])
    assert preview.rows and preview.problem
    with pytest.raises(BadFile, match=cause):
        preview.apply()


def test_stray_quote_does_not_swallow_rows(table):
    with pytest.raises(BadFile, match="row 2, opens a quotation"):
        preview_table(table(TOPS.replace("A1 SH", '"A1 SH')), "tops", [WELL])


def test_user_overrides_columns_unit_and_well(table):
    path = table("Zone,Top,Other pick\nA,1100,381\n")
    (well,) = preview_table(path, "tops", [WELL, OTHER], TableChoices({"top": 2}, "m"), OTHER).apply()
    assert (well.name, well.tops) == ("SORREL 2", (("A", 1250),))
    assert preview_table(path, "tops", [WELL]).apply()[0].tops == (("A", 1100),)


def test_unmatched_and_ambiguous_rows_are_listed(table):
    wells = [WELL, OTHER, replace(OTHER, key="twin")]
    preview = preview_table(table(TOPS + "DOCK 9,A,1\nSORREL 2,A,1100\n"), "tops", wells)
    assert preview.unmatched == [2, 3] and noted(preview, "DOCK 9") and noted(preview, "More than one")
    assert preview_table(table(TOPS), "tops", preview.apply()).apply() == []


def test_bases_end_zones(table):
    (well,) = preview_table(
        table("Zone,Top,Base\nA,1000,1010\nB,1010,1020\nC,1030,1040\n"), "tops", [WELL]
    ).apply()
    assert well.tops == (("A", 1000), ("B", 1010), ("BASE", 1020), ("C", 1030), ("BASE", 1040))


def test_workbook_with_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Author", "AB"], ["Year", 2031]:
        book.active.append(row)
    sheet = book.create_sheet("Picks")
    for row in ["Tops"], [], [None, "UWI", "Zone", "MD"], [None, 15067203110000, "A", 1000.5]:
        sheet.append(row)
    book.save(tmp_path / "tops.xlsx")
    assert preview_table(tmp_path / "tops.xlsx", "tops", [WELL, OTHER]).apply()[0].tops == (("A", 1000.5),)
    (tmp_path / "tops.xlsx").write_bytes(b"PK broken")
    with pytest.raises(BadFile, match="damaged"):
        preview_table(tmp_path / "tops.xlsx", "tops", [WELL])


@pytest.mark.parametrize(
    ("content", "core"),
    [
        ("From,To,Lithology\n1000,1002,Sand\n1002,1003,\n", [(1000, 1002, "Sand")]),
        ("TEASEL 1;1000;1002,5;3,0\nTEASEL 1;1003;1004;0\n", [(1000, 1002.5, "3"), (1003, 1004, "0")]),
        ("Depth,Facies\n1000,3\n1000.5,3\n1001,4\n", [(1000, 1001, "3"), (1001, 1001.5, "4")]),
        ("Depth,Facies\n1000.1,3\n1020,3\n", [(999.85, 1000.35, "3"), (1019.75, 1020.25, "3")]),
        ("Top,Facies\n1000,3\n1020,4\n1021,\n", [(1000, 1020, "3"), (1020, 1021, "4")]),
    ],
)
def test_core_as_intervals_samples_plugs_or_tops(content, core, table):
    assert list(preview_table(table(content), "core", [WELL]).apply()[0].core.descriptions) == core


@pytest.mark.parametrize(
    "content",
    [
        "Zone,Environment\nA1 SH,Non-Marine\nA1 LM,MARINE\n",
        "A1 SH;continental\nA1 LM;shallow marine\n",
        "Formation,NM_M\nA1 SH,1\nA1 LM,2\n",
        "Zone,Marine?\nA1 SH,0\nA1 LM,1\n",
        "Zone,Nonmarine\nA1 SH,yes\nA1 LM,no\n",
    ],
)
def test_zones(content, table):
    preview = preview_table(table(content), "zones", [WELL])
    assert (
        read_environments(preview.table)
        == environments_of(preview.apply()[0])
        == {"a1sh": False, "a1lm": True}
    )
    assert guess_kind(table(content)) == "zones"


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ("Well,Northing (ft),Easting (ft)\nTEASEL 1,2000,1000\n", (304.8, 609.6, False)),
        ("Well;Lat;Long\nTEASEL 1;37,5;\u2212101,25\n", (-101.25, 37.5, True)),
        ("Well,Latitude,Longitude\nTEASEL 1,3.75E+01,101°15'W\n", (-101.25, 37.5, True)),
    ],
)
def test_locations(content, place, table):
    assert preview_table(table(content), "locations", [WELL]).apply()[0].location == place
    assert guess_kind(table(content)) == "locations"


def test_las_3_tops_as_a_table():
    (well,) = preview_table(CASES / "03_las3_tops.las", "tops", [case(2)]).apply()
    assert well.tops == (("Burdock Lime", 100), ("Yarrow Shale", 100.5))


def test_table_of_logs(table):
    content = (
        "Logs\nWell;MD;GR;NPHI (%);Lithology\n;m;API;;\n"
        "007;10,2;50,5;20;Sand\nB;1;-999,25;;\n007;10,1;n/a;25;Sand\n"
    )
    first, second = read_wells(table(content))
    assert_curves(first, [10.1, 10.2], GR=[NAN, 50.5], NPHI=[25, 20], Lithology=["Sand", "Sand"])
    assert (first.name, first.depth_unit, first.roles["NPHI"].unit, first.core.descriptions.labels) == (
        "007",
        "m",
        "%",
        {"Sand"},
    )
    assert not second.roles and not second.core.descriptions
    with pytest.raises(BadFile, match="import it as tops"):
        read_wells(table(TOPS))


def test_first_column_is_the_depth_even_beside_an_md_curve(table):
    (well,) = read_wells(table("DEPT,GR,DEPTH_MD\n100,45,\n100.5,60,100.49\n"))
    assert_curves(well, [100, 100.5], GR=[45, 60], DEPTH_MD=[NAN, 100.49])


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_built_in_scheme_is_distinct_and_reads_back(name, suffix, tmp_path):
    scheme, path = load_scheme(name), tmp_path / f"mine{suffix}"
    assert (
        len({f.pattern for f in scheme.facies}) == len({f.colour for f in scheme.facies}) == len(scheme.codes)
    )
    write_scheme(scheme, path)
    assert load_scheme(path) == scheme and guess_kind(path) == "scheme"


def test_the_reports_neighbours_and_merged_codes():
    pairs = np.argwhere(np.triu(load_scheme("council-grove-8").close, 1)) + 1
    assert pairs.tolist() == [[1, 2], [3, 4], [4, 5], [5, 6], [5, 7], [6, 7], [6, 8], [7, 8]]
    merged = load_scheme("council-grove-9-to-8")
    for facies, code in zip(load_scheme("council-grove-9").facies, [1, 1, 2, 3, 4, 5, 6, 7, 8], strict=True):
        assert merged.code_of(str(facies.code)) == merged.code_of(facies.name) == code


def test_scheme_as_typed(table):
    content = 'My facies\nFacies;Name;Color;Pay;Neighbors\n1;Sand;Yellow;x;Shale\n2;Shale;"10, 20, 30";;\n'
    sand, shale = load_scheme(table(content)).facies
    assert (sand.colour, sand.key, sand.neighbours, shale.colour, shale.key) == (
        "#ffff00",
        True,
        (2,),
        "#0a141e",
        False,
    )
    with pytest.raises(BadFile, match='row 3 has the colour "sandy"'):
        load_scheme(table(content.replace("Yellow", "sandy")))
    with pytest.raises(BadFile, match="council-grove-8"):
        load_scheme("council-grove-7")


CELLS = [
    "Well",
    "Zone",
    "Top",
    "Base",
    "Facies",
    "GR",
    "X",
    "Y",
    "Code",
    "Name",
    "Marine",
    "TEASEL 1",
    "m",
    "#",
]
CELLS += ["", "", "1000", "1000.5", "1,250", "-999", "1e999", "3", '"', "é", "\0"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6), st.sampled_from(",;\t "))
def test_any_table_gives_a_result_or_a_clear_error(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    imports = [
        lambda path, kind=kind: preview_table(path, kind, [WELL]).apply() for kind in previewed_kinds()
    ]
    for reader in guess_kind, read_wells, load_scheme, *imports:
        try:
            reader(path)
        except LithoscopeError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("name", "well", "count", "first"),
    [
        ("tables/tops_au_poseidon_1.csv", "", 13, ("Sea Bed", 520.4)),
        ("tables/tops_au_sa_6628-21945.csv", "6628-21945", 8, ("Quaternary rocks", 0)),
        ("tables/tops_nl_l07-01.csv", "L07-01", 42, ("Upper North Sea Group", 0)),
        ("tables/tops_no_eos_picks.csv", "", 38, ("Seabed", 338)),
        ("tables/tops_penobscot_l30.txt", "", 9, ("Wyandot", 867.156)),
        ("tables/tops_petrel_export.txt", "P-108", 6, ("Lower Windsor", 465)),
        ("tables/tops_tx_wolfcamp.csv", "42303347740000", 4, ("WFMPA", 6993.5)),
        ("tables/tops_volve_19sr_npd.csv", "", 23, ("UTSIRA FM", 846)),
        ("tables/lith_au_sa_6628-21945.csv", "6628-21945", 59, (4.5, 6)),
        ("tables/lith_ca_cuttings.xlsx", "", 155, (280, 282)),
        ("tables/lith_ca_p63_cuttings.csv", "", 55, (0, 3.2004)),
        ("las/ca_p129_cuttings_las3.las", "P-129", 155, (280, 282)),
    ],
)
def test_field_table(name, well, count, first, data):
    path, logs = data / "field" / name, Samples(np.arange(9000.0), {})
    kind = guess_kind(path)
    assert kind == ("tops" if "tops_" in name else "core")
    (found,) = preview_table(
        path, kind, [replace(WELL, name=well, uwi="", depth_unit="m").with_samples(logs)]
    ).apply()
    beds = found.tops or found.core.descriptions.items
    assert (len(beds), beds[0][:2]) == (count, first)


def test_panoma_table_and_las_files_give_the_same_inputs(data):
    tabled = {well.name: well for well in read_wells(data / "panoma/facies_vectors.csv")}
    assert sum(well.row_count for well in tabled.values()) == 4149
    assert sum((well.core.descriptions.index_at(well.depth) >= 0).sum() for well in tabled.values()) == 4149
    assert sum("PE" in well.roles for well in tabled.values()) == 8
    wells = [read_wells(path)[0] for path in find_files([data / "panoma/las"])]
    for kind in "tops", "zones", "core":
        wells = preview_table(data / f"panoma/{kind}.csv", kind, wells).apply()
    logged = next(well for well in wells if well.name == "NEWBY")
    rows = np.searchsorted(logged.depth, tabled["NEWBY"].depth)
    for name in "GR", "PHI", "N-D", "PE", "Rta":
        np.testing.assert_allclose(
            input_values(logged, name)[rows], input_values(tabled["NEWBY"], name), atol=1e-3
        )
    assert logged.tops[:-1] == tabled["NEWBY"].tops[:-1]
    assert logged.core.descriptions == tabled["NEWBY"].core.descriptions
    assert environments_of(logged) == environments_of(tabled["NEWBY"])
