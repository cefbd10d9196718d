"""A table of tops, core or plugs for a well that has some already."""

import random

import numpy as np
import pytest
from las_samples import NAN, las_text

from lithoscope import engine
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.cli.main import main
from lithoscope.engine.wells.zones import with_level, zones_of
from lithoscope.engine.workflows.opening import Opening
from lithoscope.engine.workflows.well_stream import WellStream

HEADINGS = {"tops": "Zone,Top (m),Base", "core": "Top (m),Base,Facies", "plugs": "Depth (m),Por (%)"}


@pytest.fixture
def logs(tmp_path):
    rows = "".join(f"{depth} 50\n" for depth in range(900, 1200, 7))
    (tmp_path / "a.las").write_text(las_text(["GR.GAPI"], rows, "A-1", unit="M"))
    return tmp_path / "a.las"


@pytest.fixture
def table(tmp_path):
    """Writes rows that are separated by spaces, under headings."""

    def write(headings, rows):
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}.csv"
        path.write_text("\n".join([f"Well,{headings}", *(f"A-1,{row}" for row in rows.split())]))
        return path

    return write


def held(well, kind):
    """In the form of a table's rows."""
    if kind == "tops":
        return " ".join(f"{name},{depth:g}" for name, depth in well.tops)
    if kind == "core":
        return " ".join(f"{top:g},{base:g},{label}" for top, base, label in well.core.descriptions)
    columns = well.core.plugs.depth, *(each.values for each in well.core.plugs.measurements.values())
    return " ".join(",".join(f"{value:g}" for value in row) for row in zip(*columns, strict=True))


@pytest.mark.parametrize(
    ("kind", "first", "second", "both"),
    [
        ("core", "1000,1010,S", "1010,1020,C", "1000,1010,S 1010,1020,C"),
        ("core", "1000,1010,S 1030,1040,S", "1015,1020,C", "1000,1010,S 1015,1020,C 1030,1040,S"),
        ("core", "1000,1010,S", "1005,1020,S", "1000,1005,S 1005,1020,S"),
        ("core", "1000,1010,S 1010,1020,C", "1000,1010.001,S", "1000,1010,S 1010,1020,C"),
        ("tops", "A,1000 B,1010", "C,1020 D,1030", "A,1000 B,1010 C,1020 D,1030"),
        ("tops", "C,1020 D,1030", "A,1000 B,1010", "A,1000 B,1010 C,1020 D,1030"),
        ("tops", "A,1000 C,1020", "B,1010", "A,1000 B,1010 C,1020"),
        ("tops", "A,1000 C,1020", "A,1000 B,1010 C,1020", "A,1000 B,1010 C,1020"),
        ("tops", "A,1000,1010", "B,1010,1020", "A,1000 B,1010 BASE,1020"),
        ("tops", "B,1010,1020", "A,1000,1010 C,1030,1040", "A,1000 B,1010 BASE,1020 C,1030 BASE,1040"),
        ("plugs", "1000,20 1002,21", "1001,22 1003,23", "1000,20 1001,22 1002,21 1003,23"),
        ("plugs", "1000,20 1000,21", "1000,20 1000,21 1001,5", "1000,20 1000,21 1001,5"),
    ],
)
def test_what_contradicts_nothing_is_added(kind, first, second, both, logs, table):
    paths = [table(HEADINGS[kind], rows) for rows in (first, second)]
    assert held(engine.open_wells(logs, **{kind: paths})[0], kind) == both
    assert held(engine.open_wells(logs, **{kind: paths * 2})[0], kind) == both
    assert held(engine.open_wells(logs, **{kind: paths}, replace=kind)[0], kind) == held(
        engine.open_wells(logs, **{kind: paths[1]})[0], kind
    )


@pytest.mark.parametrize(
    ("kind", "first", "second", "added"),
    [
        ("core", "1000,1020,S", "1005,1010,C", "1000,1005,S 1005,1010,C 1010,1020,S"),
        ("tops", "A,1000 B,1010 C,1020", "B,1012", "A,1000 B,1012 C,1020"),
        ("tops", "A,1000 B,1010", "X,1010", "A,1000 X,1010"),
        ("tops", "A,1000 B,1010 C,1040", "X,1005 Y,1020", "A,1000 X,1005 B,1010 Y,1020 C,1040"),
        ("tops", "A,1000 B,1010 C,1020", "A,1002 C,1022", "A,1002 B,1010 C,1022"),
        ("tops", "A,1000,1040", "X,1010,1020", "A,1000 X,1010 A,1020 BASE,1040"),
        ("tops", "A,1000,1010", "A,1000,1020", "A,1000 BASE,1020"),
        ("tops", "A,1000,1020", "A,1000,1010", "A,1000 BASE,1010"),
        ("plugs", "1000,20 1001,21", "1001,25 1002,22", "1000,20 1001,25 1002,22"),
        (
            "plugs",
            "1000,1 1002,2 1004,3",
            "1001,1 1003,2 1005,3",
            "1000,1 1001,1 1002,2 1003,2 1004,3 1005,3",
        ),
    ],
)
def test_an_overlap_needs_a_choice(kind, first, second, added, logs, table):
    paths = [table(HEADINGS[kind], rows) for rows in (first, second)]
    with pytest.raises(BadFile, match=f"already in A-1: .*--add {kind}.*--replace {kind}"):
        engine.open_wells(logs, **{kind: paths})
    assert held(engine.open_wells(logs, **{kind: paths}, add=kind)[0], kind) == added


@pytest.mark.parametrize("kind", HEADINGS)
def test_random_tables_lose_nothing_unasked(kind, logs, table):
    rng, probes, accepted = random.Random(0), np.arange(1000.5, 1100, 5), 0

    def random_rows():
        depths = sorted(rng.sample(range(1000, 1100, 10), rng.randint(1, 3)))
        if kind == "tops":
            has_bases = rng.random() < 0.5
            return " ".join(
                f"Z{top + rng.choice((0, 0, 10))},{top},{top + 5 if has_bases else ''}" for top in depths
            )
        forms = {"core": "{0},{1},F{2}", "plugs": "{0},{2}"}
        return " ".join(forms[kind].format(top, top + 10, rng.randint(1, 2)) for top in depths)

    def facts(well):
        if kind == "plugs":
            return set(held(well, kind).split())
        beds = well.core.descriptions if kind == "core" else zones_of(well)
        if kind == "tops":
            return {(bed.top, bed.label) for bed in beds}
        return {
            (depth, beds.items[at].label)
            for depth, at in zip(probes, beds.index_at(probes), strict=True)
            if at >= 0
        }

    for _ in range(60):
        paths = [table(HEADINGS[kind], random_rows()) for _ in range(2)]
        first, second = (facts(engine.open_wells(logs, **{kind: path})[0]) for path in paths)
        assert second <= facts(engine.open_wells(logs, **{kind: paths}, add=kind)[0])
        try:
            (both,) = engine.open_wells(logs, **{kind: paths})
        except BadFile:
            continue
        accepted += 1
        assert facts(both) == first | second
        assert held(engine.open_wells(logs, **{kind: paths * 2})[0], kind) == held(both, kind)
    assert 15 < accepted < 60


def test_plugs_gain_measurements_and_keep_one_unit(logs, table):
    paths = [
        table("Depth (m),Por (%),Perm (mD)", "1000,20,5"),
        table("Depth (m),POR,Perm (D),Grain density", "1000,0.2,,2.65 1001,0.25,1,2.7"),
    ]
    (well,) = engine.open_wells(logs, plugs=paths * 2)
    found = well.core.plugs.measurements
    assert list(found) == ["Por", "Perm", "Perm in D", "Grain density"]
    np.testing.assert_array_equal(
        [each.values for each in found.values()], [[20, 25], [5, NAN], [NAN, 1], [2.65, 2.7]]
    )


def test_tight_plugs_with_no_unit_are_not_taken_for_fractions(logs, table):
    paths = [table("Depth (m),Por (%)", "1000,12"), table("Depth (m),Por", "1001,0.8 1002,0.9")]
    (well,) = engine.open_wells(logs, plugs=paths)
    assert well.core.plugs.measurements["Por"].values.tolist() == [12, 0.8, 0.9]


@pytest.mark.filterwarnings("ignore::lithoscope.engine.base.errors.LithoscopeWarning")
def test_each_sheet_of_plugs_keeps_its_shifts(logs, table):
    headings = "Depth (m),Shift,Por"
    upper, lower = table(headings, "1000,2,20 1009.9,2,21"), table(headings, "1010,-1,22 1020,-1,23")
    for paths in [upper, lower], [lower, upper], [upper, lower, upper]:
        core = engine.open_wells(logs, plugs=paths)[0].core
        assert core.to_log_depth(core.plugs.depth).tolist() == [1002, 1011.9, 1009, 1019]
    with pytest.raises(BadFile, match="a shift of 2 m"):
        engine.open_wells(logs, plugs=[upper, table(headings, "1005,3,20")])


def test_tops_are_added_level_by_level(logs, table):
    upper = table("Zone,Top (m)", "Great_Gp,1000 Hazel_Fm,1000 Ivy_Fm,1010")
    lower = table("Zone,Top (m)", "Small_Gp,1050 Oak_Fm,1050")
    (well,) = engine.open_wells(logs, tops=[upper, lower, upper], level="group")
    assert held(well, "tops") == "Great_Gp,1000 Small_Gp,1050"
    assert held(with_level(well, "Finest"), "tops") == "Hazel_Fm,1000 Ivy_Fm,1010 Oak_Fm,1050"
    (well,) = engine.open_wells(logs, tops=[table("Zone,Top (m)", "Seabed,950"), upper])
    assert held(well, "tops") == "Seabed,950 Hazel_Fm,1000 Ivy_Fm,1010"


def test_one_level_agrees_with_the_table_of_all(logs, table):
    ranked = table("Zone,Top (m),Level", "Great,1000,Group Hazel,1000,Formation Ivy,1010,Formation")
    group = table("Zone,Top (m)", "Great,1000")
    for paths in [group, ranked], [ranked, group]:
        (well,) = engine.open_wells(logs, tops=paths)
        assert (held(well, "tops"), held(with_level(well, "Group"), "tops")) == (
            "Hazel,1000 Ivy,1010",
            "Great,1000",
        )


def test_tables_agree_with_the_columns_that_were_sampled_from_them(table):
    logs = table("Depth (m),GR,Formation,Facies", "1000,50,A,S 1001,50,A,S 1002,50,B,C 1003,50,B,C")
    tops = table(HEADINGS["tops"], "A,990 B,1001.4 C,1050")
    with pytest.warns(engine.LithoscopeWarning, match="in the logs' own file"):
        (well,) = engine.open_wells(
            logs, tops=tops, core=table(HEADINGS["core"], "999,1001.4,S 1001.4,1004,C")
        )
    assert (held(well, "tops"), held(well, "core")) == ("A,990 B,1001.4 C,1050", "999,1001.4,S 1001.4,1004,C")
    assert well.core.curve == "Facies"  # and so still no input
    with pytest.raises(BadFile, match="C from 1002 to 1004 m"):
        engine.open_wells(logs, core=table(HEADINGS["core"], "1000,1004,S"))


@pytest.mark.parametrize(
    "section",
    ["~Tops\nA.M 1000 :\nC.M 1020 :\n", "~Tops_Definition\nTOPN. :\nTOPT.M :\n~Tops_Data\nA,1000\nC,1020\n"],
)
def test_a_table_supersedes_the_tops_in_a_header(section, logs, table):
    logs.write_text(logs.read_text().replace("~A", f"{section}~A"))
    same, deeper, other = (table(HEADINGS["tops"], rows) for rows in ("A,1000 C,1020", "D,1030", "X,1010"))
    assert held(engine.open_wells(logs, tops=[same, deeper])[0], "tops") == "A,1000 C,1020 D,1030"
    assert held(engine.open_wells(logs, tops=other, add="tops")[0], "tops") == "A,1000 X,1010 C,1020"
    with pytest.warns(engine.LithoscopeWarning, match="--add tops"):
        assert held(engine.open_wells(logs, tops=other)[0], "tops") == "X,1010"
    with pytest.raises(BadFile, match="the top of D"):
        engine.open_wells(logs, tops=[deeper, table(HEADINGS["tops"], "D,1035")])


def test_the_command_line_beside_a_project(logs, table, tmp_path, capsys):
    first, second, moved = (table(HEADINGS["tops"], rows) for rows in ("A,1000", "B,1010", "A,1005"))
    project, output = tmp_path / "p.lithoscope", tmp_path / "out.csv"
    engine.save_project(engine.Project().with_wells(engine.open_wells(logs, tops=first)), project)

    def exported(*options):
        assert main(list(map(str, ["tops", project, *options, "-o", output]))) == 0
        return [tuple(line.split(",")[2:4]) for line in output.read_text().splitlines()[1:]]

    assert exported("--tops", first, "--tops", second) == [("A", "1000.0"), ("B", "1010.0")]
    assert exported("--tops", second, "--replace", "tops,core") == [("B", "1010.0")]
    assert exported("--tops", second, "--tops", moved, "--add", "tops") == [("A", "1005.0"), ("B", "1010.0")]
    assert not capsys.readouterr().err
    assert main(list(map(str, ["tops", project, "--tops", moved, "-o", output]))) == 1
    assert "the top of A at 1000 m" in capsys.readouterr().err


def test_a_batch_follows_the_same_rule(logs, table):
    paths = [table(HEADINGS["tops"], rows) for rows in ("A,1000 B,1010", "B,1020")]

    def outcome(**options):
        stream = WellStream.of([logs], Opening(tops=paths, **options))
        ((_, found),) = stream.run(lambda _, well, doubts: held(well, "tops"), "", 1)
        return found

    assert "--replace tops" in outcome().problem
    assert (outcome(add="tops"), outcome(replace=["tops"])) == ("A,1000 B,1020", "B,1020")


@pytest.mark.parametrize("options", [{"add": "survey"}, {"add": "core", "replace": "tops,core"}])
def test_a_senseless_choice_is_refused(options, logs):
    with pytest.raises(LithoscopeError, match="Choose"):
        engine.open_wells(logs, **options)
