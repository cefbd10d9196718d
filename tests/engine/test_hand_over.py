import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from study_wells import BEDS, FINAL_OF_A, SOURCES_OF_A, study_project, study_run, study_well, well_of

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Selection
from lithoscope.engine.base.progress import Cancelled
from lithoscope.engine.cli.main import main
from lithoscope.engine.logs.inputs.lineage import PREDICTED_FACIES, lineage_of
from lithoscope.engine.wells.well import Location, Top
from lithoscope.engine.workflows.hand_over.writing import write_hand_over


def hand_over(project, folder, **options):
    """With a stand-in for the report, which is slow to print and has tests of its own."""
    return write_hand_over(
        project.with_hand_over_options(**options), folder, lambda path, _: path.write_text("PDF")
    )


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def logs_of(folder, name):
    return lasio.read(folder / "las" / f"{name}.las").df()


def test_the_command_writes_the_whole_folder_without_a_display(tmp_path):
    engine.save_project(study_project().with_pay_options(pay="SW < 0.5"), tmp_path / "p.lithoscope")
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment |= {"QT_QPA_PLATFORM": "xcb"} if sys.platform == "linux" else {}
    program, out = "from lithoscope.engine.cli.main import main; raise SystemExit(main())", tmp_path / "out"
    arguments = [
        "hand-over",
        tmp_path / "p.lithoscope",
        "-o",
        out,
        "--title",
        "Block 9",
        "--leave-out",
        "model",
    ]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    tables = ["intervals", "legend", "zones", "tops", "well_heads", "surveys", "core_shifts"]
    others = [
        "las/A.las",
        "las/B.las",
        "tops_petrel.txt",
        "tables.xlsx",
        "report.pdf",
        "README.txt",
        "checksums.txt",
    ]
    assert set(contents(out)) == {*others, *(f"{name}.csv" for name in tables)}
    logs, readme = logs_of(out, "A"), (out / "README.txt").read_text()
    assert list(logs) == [
        "TVDSS",
        "ZONE",
        "FACIES",
        "FACIES_SRC",
        "PROB_10",
        "PROB_20",
        "PROB_30",
        "PHIE",
        "SW",
        "PERM",
        "NET_FLAG",
        "RES_FLAG",
        "PAY_FLAG",
    ]
    assert (logs.FACIES == FINAL_OF_A).all() and (logs.FACIES_SRC == SOURCES_OF_A).all()
    assert logs.loc[1015, ["PROB_10", "PROB_30", "NET_FLAG"]].tolist() == [0, 1, 0]
    assert logs_of(out, "B").loc[1060, ["TVDSS", "ZONE"]].tolist() == [510, 2] and logs.TVDSS.isna().all()
    assert all(name.rstrip("0123456789") in readme for name in (*logs, *others[2:5], *tables))
    pay = pd.read_excel(out / "tables.xlsx", "Pay").set_index(["Well", "Zone"])
    assert pay.loc[("A", "All zones"), "Net pay"] == logs.PAY_FLAG.sum() == 27
    assert PdfReader(out / "report.pdf").metadata.title == "Block 9"


@pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
def test_its_tables_can_be_imported_again(tmp_path):
    project = study_project()
    project = project.with_wells([replace(well_of(project, "B"), location=Location(435000.5, 6478000.0))])
    hand_over(
        project.with_parameters(engine.ParameterTable((engine.ParameterCell("RW", 0.05, zone="Lower"),))),
        tmp_path,
    )
    for name in "AB":
        study_well(name).to_dataframe().assign(WELL=name).to_csv(tmp_path / f"logs-{name}.csv")
    (tmp_path / "core.csv").write_text("Well,Top,Base,Facies\nA,1010,1020,Shale\n")
    names = {"tops": "tops", "survey": "surveys", "locations": "well_heads", "core": "core"}
    tables = {kind: tmp_path / f"{name}.csv" for kind, name in names.items()}
    tables |= {kind: tmp_path / f"{kind}.csv" for kind in ("core_shifts", "parameters")}
    a, b = engine.open_wells(*sorted(tmp_path.glob("logs-*")), depth_unit="m", **tables)
    assert a.core.facies.items == ((1012, 1022, "Shale"),) and a.tops == well_of(project, "A").tops
    assert (b.location, engine.vertical_depth(b, "TVDSS")[0]) == (Location(435000.5, 6478000.0), 480)
    assert a.settings.parameters.value("RW", "A", "Lower") == 0.05


def test_a_zone_has_one_code_in_every_well(tmp_path):
    project = study_project()
    hand_over(project.with_wells([engine.with_tops(well_of(project, "A"), [Top("LOWER", 1000)])]), tmp_path)
    assert (
        set(logs_of(tmp_path, "A").ZONE) == {2}
        and logs_of(tmp_path, "B").ZONE.tolist() == [1] * 60 + [2] * 60
    )
    assert pd.read_csv(tmp_path / "zones.csv").Zone.str.lower().tolist() == ["upper", "lower"]


@pytest.mark.parametrize("names", [{"facies": "LITH"}, {"FACIES": "LITH", "FACIES_SRC": "ORIGIN"}])
def test_curves_can_be_renamed_and_the_core_is_still_known(tmp_path, names):
    hand_over(study_project(), tmp_path, names=names | {"PROB": "P"}, curves=["GR"])
    assert {"LITH", names.get("FACIES_SRC", "LITH_SRC"), "P10", "GR"} <= set(logs_of(tmp_path, "A"))
    (well,) = engine.open_wells(tmp_path / "las" / "A.las", label="LITH")
    assert well.core.descriptions.items == ((1012, 1020, "30"),)
    with pytest.raises(LithoscopeError, match="own prediction"):
        engine.open_wells(tmp_path / "las" / "B.las", label="LITH")


def test_a_table_of_its_curves_still_shows_which_rest_on_the_facies(tmp_path):
    hand_over(study_project(), tmp_path)
    well = engine.Well.from_dataframe(logs_of(tmp_path, "A"), "A", "m")
    assert [
        name for name in ("PROB_10", "NET_FLAG", "PHIE") if PREDICTED_FACIES in lineage_of(well, [name])
    ] == [
        "PROB_10",
        "NET_FLAG",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"names": {"SW": "PHIE"}}, "two curves called PHIE"),
        ({"names": {"SW": "S W"}}, "cannot be a LAS mnemonic"),
        ({"names": {"GR": "GAMMA"}}, "no curve GR"),
        ({"curves": ["NOPE"]}, "NOPE"),
        ({"leave_out": ["plots"]}, "no section plots"),
        ({"selection": Selection(zones="Middle")}, "no zone called Middle"),
        ({"selection": Selection(depths=[(1, 2)])}, "No well can be handed over"),
    ],
)
def test_faulty_choices_are_refused_and_write_nothing(tmp_path, options, words):
    with pytest.raises(LithoscopeError, match=words):
        hand_over(study_project(), tmp_path, **options)
    assert not contents(tmp_path)


def test_a_limit_and_a_lumping_reach_every_file(tmp_path):
    project = study_project().with_lumping({"Fines": ["Silt", "Shale"]}).with_pay_options(net=["Silt"])
    project = project.with_pay_options(selection=Selection(depths=[(1000, 1070)]))
    hand_over(project, tmp_path, selection=Selection(wells="A", zones="Lower"))
    logs = logs_of(tmp_path, "A")
    assert (logs.index[0], set(logs.FACIES), logs.NET_FLAG.sum()) == (1060, {20}, 10)
    assert pd.read_csv(tmp_path / "legend.csv").Name.tolist() == ["Sand", "Fines"]
    assert pd.read_csv(tmp_path / "intervals.csv")[["Top", "Base", "Facies"]].to_numpy().tolist() == [
        [1060, 1120, "Fines"]
    ]
    sheets = pd.read_excel(tmp_path / "tables.xlsx", None)
    assert sheets["Pay"].Net.tolist() == [10, 10] and set(sheets["Fractions"].Thickness) == {60}
    with pytest.raises(LithoscopeError, match="even zones"):
        hand_over(project.with_pay_options(zone_thickness=50), tmp_path, selection=Selection(zones="Lower"))


def test_what_is_stale_failed_or_unchecked_is_listed_before_and_dealt_with(tmp_path, capsys):
    run, project = study_run()[0], study_project()
    failing = [engine.with_role(study_well(*each), "GR", None) for each in (("CORED", BEDS[0]), ("BARE",))]
    project = project.with_wells(failing).with_results(
        run.key, engine.classify_wells(run.model, failing, jobs=1)
    )
    edited = engine.edit_log(well_of(project, "B"), "GR", "gain", gain=0.001, offset=120)
    project = project.with_wells([edited, study_well("NEW", seed=9)]).with_pay_options(depth="TVD")
    found = {(each.kind, each.subject) for each in engine.check_hand_over(project)}
    assert found >= {
        ("Failed", "CORED"),
        ("Failed", "BARE"),
        ("Failed", "A"),
        ("Stale", "B"),
        ("Not checked", "NEW"),
    }
    engine.save_project(project, tmp_path / "p")
    assert main(["hand-over", str(tmp_path / "p"), "--check"]) == 1
    assert "Stale: B. Its inputs have changed" in capsys.readouterr().out
    handed = hand_over(project, tmp_path)
    assert handed.wells == ["A", "B", "CORED", "NEW"] and ("Stale", "B") not in {
        each[:2] for each in handed.findings
    }
    assert set(logs_of(tmp_path, "B").FACIES) == {30} and "NET_FLAG" not in logs_of(tmp_path, "A")
    assert logs_of(tmp_path, "CORED").FACIES.dropna().tolist() == [10] * 40
    assert "Failed: BARE. It cannot be classified, so it is left out" in (tmp_path / "README.txt").read_text()


def test_a_sound_project_has_nothing_to_list():
    project = study_project()
    assert engine.check_hand_over(project.without_wells([well_of(project, "A").key])) == []


def test_handing_over_again_updates_the_folder_and_loses_nothing(tmp_path):
    project = study_project()
    hand_over(project, tmp_path)
    first = contents(tmp_path)
    assert not hand_over(project, tmp_path).notes and contents(tmp_path).keys() == first.keys()
    (tmp_path / "tops.csv").write_text("mine")
    hand_over(project.with_pay_options(net=["Silt"]), tmp_path)
    second = contents(tmp_path)
    assert second.keys() - first.keys() == {"tops_2.csv", "superseded/las/A.las"}  # A holds paint
    assert (second["tops.csv"], second["superseded/las/A.las"]) == (b"mine", first["las/A.las"])
    assert logs_of(tmp_path, "B").NET_FLAG[1050] == 1 and b"tops_2.csv" in second["README.txt"]
    hand_over(project.with_pay_options(net=["Silt"]), tmp_path, selection=Selection(wells="A"))
    assert contents(tmp_path)["superseded/las/B.las"] == second["las/B.las"]
    assert [path.name for path in (tmp_path / "las").iterdir()] == ["A.las"]


def test_a_well_keeps_its_file_and_another_field_is_refused(tmp_path):
    project = study_project()
    twins = project.with_wells(replace(well, name="W") for well in project.wells.values())
    assert "share a name" in str(hand_over(twins, tmp_path).findings)
    hand_over(twins.without_wells([well_of(project, "A").key]), tmp_path)
    assert [path.name for path in (tmp_path / "las").iterdir()] == ["W_2.las"]
    with pytest.raises(LithoscopeError, match="hand-over of other wells"):
        hand_over(project, tmp_path)


def test_a_cancelled_or_blocked_hand_over_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    hand_over(study_project(), tmp_path)
    before, changed, replace_file = (
        contents(tmp_path),
        study_project().with_pay_options(net=["Silt"]),
        Path.replace,
    )

    def cancel(*_):
        raise Cancelled

    def replace_unless_open(path, target):
        if path == tmp_path / "tables.xlsx":
            raise PermissionError(13, "Permission denied")
        return replace_file(path, target)

    with pytest.raises(Cancelled):
        write_hand_over(changed, tmp_path, cancel)
    monkeypatch.setattr(Path, "replace", replace_unless_open)
    with pytest.raises(LithoscopeError, match=r"tables\.xlsx.*Close it"):
        hand_over(changed, tmp_path)
    assert contents(tmp_path) == before


def test_a_file_that_the_project_has_read_is_never_replaced(tmp_path):
    hand_over(study_project(), tmp_path)
    project = replace(study_project(), tables=(str(tmp_path / "tops.csv"),))
    before = (tmp_path / "tops.csv").read_bytes()
    hand_over(project, tmp_path, selection=Selection(wells="A"))
    assert (tmp_path / "tops.csv").read_bytes() == before != (tmp_path / "tops_2.csv").read_bytes()


def test_both_porosities_are_handed_over_and_a_mixture_is_named(tmp_path):
    well = study_well("A")
    gap = np.where(well.depth < 1060, well.values("PHIE"), np.nan)
    well = well.with_samples(
        replace(well.samples, columns={**well.samples.columns, "PHIE": gap, "PHIT": np.full(120, 0.3)})
    )
    hand_over(
        engine.Project().with_wells([well]).with_runs([study_run()[0]]).with_pay_options(net=["all"]),
        tmp_path,
    )
    assert logs_of(tmp_path, "A").loc[[1000, 1100], ["PHIT", "PHIE", "PORO"]].fillna(
        0
    ).to_numpy().tolist() == [
        [0.3, 0.2, 0.2],
        [0.3, 0, 0.3],
    ]
    assert "Porosity pools PHIE and PHIT" in " ".join(
        pd.read_excel(tmp_path / "tables.xlsx", "About the tables").Note
    )
