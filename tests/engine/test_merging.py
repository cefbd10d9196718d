from dataclasses import replace

import numpy as np
import pytest
from las_samples import NAN, assert_curves, case, facies_log, made

from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.export.files import export_las
from lithoscope.engine.formats.las.legend import exported_logs
from lithoscope.engine.formats.las.write import joined_curves
from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.logs.roles.values import role_values, with_role
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.paint import Paint, painted_labels
from lithoscope.engine.wells.well import Top
from lithoscope.engine.workflows.opening import open_wells

DEPTH, GR, PE = [100, 100.5, 101], {"GR.API": [45, 60, 75]}, {"PE.B/E": [3.1, 4.2, 5.5]}
UWI = "UWI. 15-067-20311 :"


def test_files_of_one_well_merge_and_keep_the_users_work(tmp_path):
    beds = Intervals((Interval(100, 101, "3"),))
    known = replace(
        made(tmp_path, GR, items=UWI), tops=(Top("A", 100),), core=Core(beds), paint=(Paint(None, beds),)
    )
    known = with_role(known, "GR", None)
    (well,) = merge_wells([known], [made(tmp_path, PE, name="T-1", items="API. 15067203110000 :")])
    assert_curves(well, DEPTH, GR=[45, 60, 75], PE=[3.1, 4.2, 5.5])
    assert (well.key, well.tops, well.core.descriptions, painted_labels(well.paint)) == (
        known.key,
        known.tops,
        beds,
        beds,
    )
    assert (well.roles["GR"].curve, well.roles["PE"].curve, len(well.sources)) == ("", "PE", 2)


def test_runs_join_into_one_curve(tmp_path):
    (well,) = merge_wells([], [made(tmp_path, {"GR.API": [80, 90.5]}, [101.5, 102]), made(tmp_path, GR | PE)])
    assert [each.data.count for each in well.log_sets] == [2, 3]
    assert role_values(well, "GR").tolist() == [45, 60, 75, 80, 90.5]
    (first, gamma), (second, _) = joined_curves(well)
    assert (first.mnemonic, second.mnemonic, gamma.tolist()) == ("GR", "PE", [45, 60, 75, 80, 90.5])


def test_runs_in_different_units_never_share_a_curve(tmp_path):
    runs = made(tmp_path, {"NPHI.V/V": [0.2, 0.3]}), made(tmp_path, {"NPHI.%": [20, 30]}, [101, 101.5])
    (well,) = merge_wells([], runs)
    assert_curves(well, [*DEPTH, 101.5], **{"NPHI": [0.2, 0.3, NAN, NAN], "NPHI:2": [NAN, NAN, 20, 30]})


def test_repeat_pass_is_kept_beside_the_first(tmp_path):
    passes = made(tmp_path, GR, items=UWI), made(tmp_path, {"GR.API": [46, 61, 76]}, items=UWI)
    (well,) = merge_wells([], passes)
    assert_curves(well, DEPTH, **{"GR": [45, 60, 75], "GR:2": [46, 61, 76]})
    assert merge_wells([well], passes) == []


def test_metres_meet_feet_and_the_matrix_comes_along(tmp_path):
    metric = made(
        tmp_path, {"NPHI.V/V": [0.2] * 3}, [30.48, 30.632, 30.785], unit="M", parameters="MATR. SAND :"
    )
    (well,) = merge_wells([made(tmp_path, GR)], [metric])
    assert well.depth.tolist() == DEPTH
    export_las(well, facies_log(well), tmp_path / "out.las")
    for found in well, read_wells(tmp_path / "out.las")[0]:
        np.testing.assert_allclose(role_values(found, "NPHI"), 0.155)


def test_coarser_log_is_sampled_at_the_finer_step_and_kept_as_it_came(tmp_path):
    coarse = made(tmp_path, {"PE.B/E": [3.5, 4, 5]}, [100, 101, 102])
    (well,) = merge_wells([made(tmp_path, GR)], [coarse])
    assert_curves(well, [*DEPTH, 101.5, 102], GR=[45, 60, 75, NAN, NAN], PE=[3.5, 3.75, 4, 4.5, 5])
    assert well.curves["PE"].values.tolist() == [3.5, 4, 5] and merge_wells([well], [coarse]) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"items": UWI}, {"items": "UWI. 15-067-20312 :"}),
        ({"items": "FLD. Hugoton : field"}, {"items": "FLD. Panoma : field"}),
        ({"items": "LATI. 37 :\nLONG. -101 :"}, {"items": "LATI. 38 :\nLONG. -101 :"}),
        ({}, {"columns": {"GR.API": [46, 61, 76]}}),
        ({}, {"depth": [5000, 5000.5, 5001]}),
        ({"name": "1-12"}, {"name": "11-2"}),
        ({"items": UWI}, {"items": UWI, "name": "TEASEL 1 ST", "columns": {"GR.API": [46, 61, 76]}}),
    ],
)
def test_namesakes_stay_apart(first, second, tmp_path):
    wells = [made(tmp_path, GR, **first), made(tmp_path, **{"columns": PE} | second)]
    assert [well.key for well in merge_wells([], wells)] == [well.key for well in wells]


def test_opening_again_changes_nothing():
    assert merge_wells([case(22)], [case(22)]) == []


def test_own_exports_add_only_their_facies(tmp_path):
    well = known = case(5)
    for seed in 0, 1:
        export_las(known, facies_log(known, seed=seed), tmp_path / f"{seed}.las")
        (well,) = merge_wells([well], read_wells(tmp_path / f"{seed}.las"))
    assert merge_wells([well], read_wells(tmp_path / "1.las")) == []
    assert [name for name in well.headings if not name.startswith("FACIES_")] == ["GR", "FACIES"]
    for seed, log in enumerate(exported_logs(well).values()):
        np.testing.assert_allclose(log.confidence, facies_log(known, seed=seed).confidence, atol=1e-4)
    assert list(exported_logs(well)) == ["FACIES_2", "FACIES_3"]


@pytest.mark.parametrize("order", [(2, 30), (30, 2)])
def test_log_of_facies_changes_is_core_for_its_well(order):
    (well,) = merge_wells([], [case(number) for number in order])
    columns = {"GR": [45, 60, 75], "NPHI": [0.21, 0.18, 0.12], "Facies": [0, 0, 11]}
    assert {name: well.values(name).tolist() for name in well.headings} == columns
    assert with_core_curve(well, "facies").core.descriptions.items == (
        (100, 100.75, "0"),
        (100.75, 103, "11"),
    )
    assert merge_wells([well], [case(number) for number in order]) == []


def test_a_thousand_namesakes_are_not_all_compared_with_each_other():
    first, loads = case(2), []

    class Counted(Samples):
        def load(self):
            loads.append(1)
            return self

    columns = [{**first.samples.columns, "GR": np.full(3, 1.01**number)} for number in range(1000)]
    wells = [
        replace(first.with_samples(Counted(first.depth, c)), key=str(id(c)), sources=()) for c in columns
    ]
    assert len(merge_wells([], wells)) == 1000 and len(loads) < 100_000


@pytest.mark.parametrize(
    ("name", "uwi", "asked", "matches"),
    [
        ("LUKE G U", "", "luke_g.u.", True),
        ("VARNER #1-29", "", "Varner No. 1 29", True),
        ("L07-01", "", "L7-1", True),
        ("16/2-6", "", "16_2-6", True),
        ("16/2-6", "", "1626", True),
        ("16/2-16", "", "16/21-6", False),
        ("SMITH 1", "", "SMITH 1A", False),
        ("A", "05-123-45678", "5123456780000", True),
        ("A", "05-123-45678", "05123456780100", False),
        ("A", "100/01-01-073-05W5/00", "100010107305W500", True),
    ],
)
def test_well_lookup(name, uwi, asked, matches):
    assert bool(WellFinder([replace(case(2), name=name, uwi=uwi)]).find(asked)) == matches


@pytest.mark.parametrize("name", ["SMITH 1 - 12", "Smith 1 #12", "SMITH 1 No. 12", "smith_1__12"])
def test_numbers_in_a_name_stay_apart_however_they_are_separated(field, name):
    wells = [replace(field[0], name=own, key=own) for own in ("SMITH 1-12", "SMITH 112", "SMITH 11 - 2")]
    assert WellFinder(wells).find(name) == wells[:1]


def test_runs_hand_over_where_the_command_line_says(tmp_path, capsys):
    for value, top in (40, 100), (90, 104):
        made(
            tmp_path,
            {"GR.API": value + np.arange(12) % 2},
            top + np.arange(12) / 2,
            items="UWI. 1505521234 :",
        )
    files = sorted(tmp_path.iterdir())

    def first_of_lower_run(*splices):
        (well,) = open_wells(files, splice=splices)
        return well.depth[np.argmax(role_values(well, "GR") > 60)]

    assert first_of_lower_run() == 106
    assert first_of_lower_run("GR at=105") == first_of_lower_run("gr=GR,GR:2 at=105 well=Teasel 1") == 105
    assert first_of_lower_run("GR=GR:2,GR") == 104
    assert main(["inspect", *map(str, files), "--splice", "GR=GR:2,GR"]) == 0
    assert "spliced with GR\n" in capsys.readouterr().out
    for splice, cause in (
        ("GR", "not a splice"),
        ("GR=GR,GX", "no curve called GX"),
        ("GR at=1,2", "one depth"),
    ):
        assert main(["inspect", *map(str, files), "--splice", splice]) == 1
        assert cause in capsys.readouterr().err
    assert main(["inspect", str(files[0]), "--splice", "GR at=105"]) == 1
    assert "only one run" in capsys.readouterr().err
