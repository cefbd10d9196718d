"""No export destroys another, and the summary describes the folder however a batch ends."""

import csv
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pytest
from well_changes import with_paint

from lithoscope.engine import (
    LithoscopeError,
    Project,
    classify_files,
    classify_wells,
    convert,
    define,
    export_las,
    export_wells,
    open_wells,
    save_model,
    save_project,
)
from lithoscope.engine.base.progress import Cancelled, watching
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.atomic import new_draft
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.workflows.exporting import exports_at_risk


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def classify(run, field_files, out):
    def go(source=field_files / "las", model=run.model, **options):
        return classify_files(model, source, out, field_files / "tops.csv", **options)

    return go


def summary(folder):
    return {
        row["File"]: row
        for row in csv.DictReader((folder / "summary.csv").read_text("utf-8-sig").splitlines())
    }


def project_of(wells, run):
    project = Project().with_wells(wells).with_runs([run])
    return project.with_results(run.key, classify_wells(run.model, wells))


def test_two_wells_whose_files_share_a_name_both_stay(classify, field, out, tmp_path):
    for folder, well in zip("ab", field[8:], strict=True):
        convert(well, tmp_path / folder / "composite.las")
    for folder in "abab":
        classify(tmp_path / folder)
    wells = {name: row["Well"] for name, row in summary(out).items()}
    assert wells == {"composite.las": field[8].name, "composite_facies.las": field[9].name}
    assert {path.name: lasio.read(path).well.WELL.value for path in out.glob("*.las")} == wells


def test_a_batch_replaces_neither_paint_nor_what_another_program_changed(classify, run, field_files, out):
    wells = open_wells(field_files / "las", tops=field_files / "tops.csv")[:3]
    wells[0] = with_paint(wells[0], Intervals().paint(0, 1e5, "Mudstone"), run.model.scheme)
    export_wells(project_of(wells, run), run.key, wells, out)
    painted, changed, plain = sorted(out.iterdir())
    changed.write_bytes(changed.read_bytes() + b"# checked against the cuttings\n")
    before = painted.read_bytes(), changed.read_bytes()
    files = [review.file for review in classify()][:3]
    assert files == [f"{painted.stem}_facies.las", f"{changed.stem}_facies.las", plain.name]
    assert (painted.read_bytes(), changed.read_bytes()) == before


def test_the_window_can_learn_what_would_be_replaced_and_keep_it(run, field, out):
    project = project_of(field[:2], run)
    export_wells(project, run.key, field[:1], out)
    assert exports_at_risk(project, run.key, field[:2], out) == ["SYNTHETIC 01.las"]
    export_wells(project, run.key, field[:2], out, overwrite=False)
    assert len(list(out.iterdir())) == 3


def test_a_cancelled_batch_says_which_model_made_each_file(classify, run, out):
    classify()

    def cancel(*_):
        if sum(b"Second" in path.read_bytes().split(b"_MODEL ")[1][:30] for path in out.glob("*.las")) == 3:
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        classify(model=replace(run.model, name="Second"))
    stated = {name: row["Model"] for name, row in summary(out).items()}
    assert stated == {path.name: lasio.read(path).params.FACIES_MODEL.value for path in out.glob("*.las")}
    assert sorted(stated.values()) == ["Second"] * 3 + ["bayes"] * 7 and not list(out.glob(".*"))


def test_a_killed_batch_leaves_no_false_summary_and_its_drafts_go_later(classify, run, field_files, out):
    classify()
    save_model(run.model, out.parent / "model")
    script = (
        "import os, sys; from lithoscope.engine import classify_files, load_model\n"
        "from lithoscope.engine.base.progress import watching\n"
        "with watching(lambda done, text: text == 'Classifying' and done > 0.3 and os._exit(9)):\n"
        "    classify_files(load_model(sys.argv[1]), *sys.argv[2:])"
    )
    arguments = out.parent / "model", field_files / "las", out, field_files / "tops.csv"
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == 9
    assert {row["Outcome"] for row in summary(out).values()} == {"unknown"} and list(out.glob(".*.part"))
    classify()
    assert "unknown" not in {row["Outcome"] for row in summary(out).values()} and not list(out.glob(".*"))


def test_a_save_clears_abandoned_drafts_but_not_one_being_written(tmp_path):
    (abandoned, file), (in_use, open_file) = new_draft(tmp_path), new_draft(tmp_path)
    file.close()
    with open_file:
        save_project(Project(), tmp_path / "p.lithoscope")
        assert in_use.exists() and not abandoned.exists()


@pytest.fixture
def lock(monkeypatch):
    """Make a file impossible to replace, as Windows does while Excel has it open."""

    def lock(name):
        def refuse(path, target):
            if Path(target).name == name:
                raise PermissionError(13, "Permission denied")
            return os.replace(path, target)  # noqa: PTH105

        monkeypatch.setattr(Path, "replace", refuse)

    return lock


def test_a_locked_summary_stops_the_batch_before_anything_changes(classify, run, out, lock):
    classify()
    before = {path: path.read_bytes() for path in out.iterdir()}
    lock("summary.csv")
    with pytest.raises(LithoscopeError, match="Close it if another program"):
        classify(model=replace(run.model, name="Second"))
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_a_locked_export_fails_its_well_and_no_other(classify, out, lock):
    classify()
    lock("SYNTHETIC_03.las")
    (failed,) = (review for review in classify() if review.problem)
    assert failed.well == "SYNTHETIC 03" and "Close it" in failed.problem and not list(out.glob(".*"))


def test_the_user_chooses_the_name_the_mnemonic_and_the_curves(run, field, out):
    (well,) = define(field[:1], "VSH [v/v] = vsh_linear(GR, 20, 120)")
    curves = "ILD", "core", "zones", "computed", "held-out"
    export_wells(
        project_of([well], run),
        run.key,
        [well],
        out,
        file_name="{model}-{well}",
        mnemonic="LITH",
        curves=curves,
    )
    las = lasio.read(out / "bayes-SYNTHETIC 01.las")
    assert las.keys() == ["DEPT", "ILD", "LITH", "HELD", "CORE_FAC", "ZONE", "VSH"]
    np.testing.assert_array_equal(las["HELD"], run.held_out[well.key].codes)
    np.testing.assert_array_equal(las["CORE_FAC"], run.model.scheme.codes_at(well.core.facies, well.depth))
    np.testing.assert_allclose(las["VSH"], np.clip((well.values("GR") - 20) / 100, 0, 1), atol=1e-6)
    assert open_wells(out)[0].values("ZONE")[0] == well.tops[0].name


def test_facies_of_another_well_are_refused_though_the_depths_match(run, field, out):
    columns = {name: values[::-1] for name, values in field[9].samples.columns.items()}
    other = replace(field[9].with_samples(replace(field[9].samples, columns=columns)), key="other")
    with pytest.raises(LithoscopeError, match="another well's"):
        export_las(other, run.model.classify(field[9]), out)


def test_a_curve_cannot_be_changed_in_place_and_a_changed_copy_is_what_is_exported(field_files, tmp_path):
    (well,) = open_wells(field_files / "las" / "SYNTHETIC_01.las")
    with pytest.raises(ValueError, match="read-only"):
        well.curves["GR"].values[0] = 1.0
    columns = {**well.samples.columns, "GR": 2 * well.values("GR")}
    convert(well.with_samples(replace(well.samples, columns=columns)), tmp_path / "doubled.las")
    np.testing.assert_array_equal(lasio.read(tmp_path / "doubled.las")["GR"], 2 * well.values("GR"))


def test_the_command_line_takes_a_project_formulas_and_a_selection(run, field, scheme, out, tmp_path, capsys):
    project, model = str(tmp_path / "field.lithoscope"), str(tmp_path / "m")
    save_project(Project(scheme=scheme).with_wells(field).with_runs([run]), project)
    assert main(["classify", project, project, "-o", str(out)]) == 0 and len(summary(out)) == 10
    choices = [
        "--inputs",
        "VSH,ILD,PHI",
        "--only-zones",
        "C1 LM,c2 lm",
        "--where",
        "PHI < 12",
        "--method",
        "bayes",
    ]
    assert main(["train", project, "--define", "VSH=(GR-20)/100", *choices, "-o", model]) == 0
    assert "Curves not used: PE" in capsys.readouterr().out
    assert main(["classify", model, project, "--curves", "zones,computed,PHI", "-o", str(out)]) == 0
    (well,) = open_wells(out / "SYNTHETIC 10.las")
    selected = np.isin(well.values("ZONE"), ["C1 LM", "C2 LM"]) & (well.values("PHI") < 12)
    np.testing.assert_array_equal(~np.isnan(well.values("FACIES")), selected)
    assert "VSH" in well.curves
