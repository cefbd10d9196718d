from dataclasses import replace

import lasio
import numpy as np
import pandas as pd
import pytest
from study_wells import FINAL_OF_A, SAND, SCHEME, SHALE, SILT, SOURCES_OF_A, study_project, well_of

from lithoscope import engine
from lithoscope.engine import LithoscopeError
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.tables.preview import preview_table
from lithoscope.engine.wells.lumping import Lumping
from lithoscope.engine.workflows.exporting import export_beds

FINES = {"Fines": ["Shale", SILT]}


def exported(folder, project=None, name="A", **options):
    project = project or study_project()
    engine.export_wells(project, project.run_in_use.key, [well_of(project, name)], folder, **options)
    return lasio.read(folder / f"{name}.las").df()


def beds_of(path, **options):
    project = study_project()
    export_beds(project, project.run_in_use.key, list(project.wells.values()), path, **options)
    return pd.read_csv(path)


def test_the_final_log_is_paint_then_shifted_core_then_the_prediction(tmp_path):
    project = study_project()
    engine.save_project(project, tmp_path / "p.lithoscope")
    saved = str(tmp_path / "p.lithoscope")
    assert (
        main(["classify", saved, saved, "--curves", "final", "--realisations", "1", "-o", str(tmp_path)]) == 0
    )
    logs = lasio.read(tmp_path / "A.las").df()
    assert (logs.FACIES_FINAL == FINAL_OF_A).all() and (logs.FACIES_SRC == SOURCES_OF_A).all()
    without_core = np.where(SOURCES_OF_A == 2, SAND, FINAL_OF_A)
    assert (without_core == logs.FACIES).all()
    assert (project.final_codes(project.run_in_use.key, well_of(project, "A").key) == without_core).all()
    assert (logs.REAL_001 == FINAL_OF_A)[SOURCES_OF_A > 1].all()


def test_it_keeps_its_names_beside_a_delivered_facies_curve(tmp_path):
    project, well = study_project(), well_of(study_project(), "A")
    well = well.with_samples(replace(well.samples, columns={**well.samples.columns, "FACIES": np.ones(120)}))
    engine.export_las(
        well, project.run_in_use.model.classify(well), tmp_path / "a.las", curves=["original", "final"]
    )
    assert {"FACIES", "FACIES_2", "FACIES_FINAL", "FACIES_SRC"} <= set(lasio.read(tmp_path / "a.las").keys())
    assert engine.open_wells(tmp_path / "a.las", label="FACIES")[0].core.descriptions.items == (
        (1000, 1120, "1"),
    )


@pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
@pytest.mark.parametrize("suffix", [".las", ".csv"])
def test_it_is_core_only_where_its_source_is_core(tmp_path, suffix):
    for name in "AB":
        exported(tmp_path, name=name, curves=["original", "final", "confidence"])
        engine.convert(engine.open_wells(tmp_path / f"{name}.las")[0], tmp_path / f"copy-{name}{suffix}")
    cored, uncored = (
        engine.open_wells(tmp_path / f"copy-{name}{suffix}", depth_unit="m")[0] for name in "AB"
    )
    again = engine.with_core_curve(cored, "FACIES_FINAL")
    assert again.core.descriptions.items == ((1012, 1020, str(SHALE)),)
    assert engine.score_well(study_project().run_in_use.model, again).metrics.correct == 0
    for well, curve in (uncored, "FACIES_FINAL"), (cored, "FACIES"), (cored, "FACIES_SRC"):
        with pytest.raises(LithoscopeError, match="own prediction"):
            engine.with_core_curve(well, curve)
    if suffix == ".csv":
        table = preview_table(tmp_path / "copy-A.csv", "core", [replace(uncored, name="copy-A")])
        with pytest.raises(LithoscopeError, match="own prediction"):
            table.apply()
    (tmp_path / "shifts.csv").write_text("Top,Base,Shift\n1012,1020,2\n")
    with pytest.raises(LithoscopeError, match="at log depth already"):
        engine.load_core_shifts([again], tmp_path / "shifts.csv")


def test_another_programs_source_curve_is_no_sign_of_a_final_log():
    frame = pd.DataFrame(
        {"DEPTH": [1.0, 2, 3], "FACIES": [1, 2, 2], "FACIES_SRC": [7, 7, 2], "GR": [9, 8, 7]}
    )
    assert len(engine.Well.from_dataframe(frame, "W", "m", label="FACIES").core.descriptions) == 2


def test_intervals_give_zone_thickness_tvdss_source_and_confidence(tmp_path):
    beds = beds_of(tmp_path / "beds.csv").set_index("Well")
    assert beds.loc["A", ["Top", "Thickness", "Code", "Zone", "Source"]].to_numpy().tolist() == [
        [1000, 12, SAND, "Upper", "prediction"],
        [1012, 8, SHALE, "Upper", "core"],
        [1020, 5, SILT, "Upper", "paint"],
        [1025, 15, SAND, "Upper", "prediction"],
        [1040, 20, SILT, "Upper", "prediction"],
        [1060, 20, SILT, "Lower", "prediction"],
        [1080, 40, SHALE, "Lower", "prediction"],
    ]
    assert ((beds.Confidence > 0.9) == (beds.Source == "prediction")).all()
    assert beds.Confidence[beds.Source != "prediction"].isna().all()
    vertical = ["Vertical thickness", "Top TVDSS", "Base TVDSS"]
    assert beds.loc["B", vertical].iloc[0].tolist() == [20, 480, 500] and beds.loc["A", vertical].isna().all(
        axis=None
    )
    bare = [
        replace(well, core=replace(well.core, descriptions=type(well.core.descriptions)(), shifts=()))
        for well in study_project().wells.values()
    ]
    (cored,) = preview_table(tmp_path / "beds.csv", "core", bare).apply()
    assert (cored.name, cored.core.descriptions.items) == ("A", ((1012, 1020, "Shale"),))
    beds.drop(columns="Facies").to_csv(tmp_path / "beds.csv")
    with pytest.raises(LithoscopeError, match="Source column holds no facies"):
        preview_table(tmp_path / "beds.csv", "core", bare).apply()


def test_an_export_is_limited_to_zones_and_depths(tmp_path):
    logs = exported(tmp_path, only_zones=["lower"], only_depths=[(1050, 1065), (1070, 1072)])
    assert logs.index.tolist() == list(range(1060, 1072))
    assert logs.GR.notna().tolist() == logs.FACIES.notna().tolist() == [True] * 5 + [False] * 5 + [True] * 2
    header = lasio.read(tmp_path / "A.las").well
    assert (header.STRT.value, header.STOP.value, header.STEP.value) == (1060, 1071, 1)
    beds = beds_of(tmp_path / "beds.csv", only_depths=[(1030.5, 1041.25)])
    assert beds[beds.Well == "B"].Thickness.tolist() == [9.5, 1.25]
    for limit, words in (
        ({"only_zones": ["Middle"]}, "no zone called"),
        ({"only_depths": [(1, 2)]}, "No well has"),
    ):
        with pytest.raises(LithoscopeError, match=words):
            exported(tmp_path, **limit)


def test_lumping_adds_probabilities_and_moves_no_sample():
    project = study_project()
    log = project.facies_log(project.run_in_use.key, well_of(project, "B").key)
    log = replace(log, probabilities=np.tile([0.4, 0.35, 0.25], (120, 1)))
    lumped = Lumping.of(SCHEME, FINES).lump_log(log)
    assert [facies.label for facies in lumped.scheme.facies] == ["10 Sand", "20 Fines"]
    np.testing.assert_allclose(lumped.probabilities, np.tile([0.4, 0.6], (120, 1)))
    assert lumped.codes.tolist() == [SAND] * 40 + [SILT] * 80


def test_a_saved_lumping_reaches_every_facies_curve_only_when_asked_for(tmp_path):
    engine.save_project(study_project().with_lumping(FINES), tmp_path / "p")
    project = engine.load_project(tmp_path / "p")
    assert SHALE in exported(tmp_path / "whole", project).FACIES.to_numpy()
    logs = exported(tmp_path, project, curves=["final", "core", "probabilities"], realisations=1, lump=True)
    assert set(logs[["FACIES", "FACIES_FINAL", "CORE_FAC", "REAL_001"]].stack().dropna()) == {SAND, SILT}
    np.testing.assert_allclose(logs.FACIES_P10 + logs.FACIES_P20, 1, atol=2e-4)
    with pytest.raises(LithoscopeError, match="lumps no facies"):
        exported(tmp_path, lump=True)


@pytest.mark.parametrize(
    ("lumps", "words"),
    [
        ({"A": ["Coal"]}, "no facies Coal"),
        ({"A": [10, 20], "B": [20]}, "in both"),
        ({"Sand": [20, 30]}, "shares its name"),
    ],
)
def test_a_faulty_lumping_is_refused(lumps, words):
    with pytest.raises(LithoscopeError, match=words):
        study_project().with_lumping(lumps)


def test_a_lumping_follows_its_scheme():
    project = study_project().with_lumping(FINES)
    renamed = replace(SCHEME, facies=(*SCHEME.facies[:2], replace(SCHEME.facies[2], name="Mud")))
    assert project.with_scheme_edited(SCHEME, renamed, {}).lumping(renamed).lumps == (
        ("Fines", ("Silt", "Mud")),
    )
    merged = SCHEME.merge_facies([SAND, SILT], "Coarse")
    assert project.lumping(merged).lumps == (("Fines", ("Shale",)),)
    assert project.lumping_as_chosen(merged).find_unlumped(merged) == ["Coarse"]
