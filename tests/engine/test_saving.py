import errno
import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from well_changes import shift_all

from lithoscope.engine import (
    LithoscopeError,
    Project,
    Recipe,
    classify_wells,
    export_las,
    load_model,
    load_project,
    open_wells,
    save_model,
    save_project,
    train,
    with_role,
)
from lithoscope.engine.base.errors import StaleScores
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.export.files import convert
from lithoscope.engine.logs.inputs.values import input_values, measured_values
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.methods.registry import METHODS
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.well import Exclusions

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(scope="module")
def project(field, run, scheme):
    worked = replace(
        with_role(field[0], "PE", None),
        core=replace(field[0].core, shifts=shift_all(1.5)),
        paint=(Paint(run.model.scheme, Intervals().paint(2900, 2910, "Dolomite")),),
        exclusions=Exclusions(("A1 SH",), ((1.0, 2.0),), 2.0),
    )
    project = (
        Project(layout={"section": [field[1].key]})
        .with_wells([worked, *field[1:]])
        .with_scheme(scheme, keep=True)
    )
    project = project.with_normalisation(
        "GR", normalisation_to(field[1], "GR", measured_values(field[1], "GR"))
    )
    return project.with_runs([run]).with_results(run.key, classify_wells(run.model, field))


def rewritten(path, **parts):
    with zipfile.ZipFile(path) as archive:
        kept = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (kept | parts).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_classifies_the_same(field, scheme, method, tmp_path):
    model = train(field[:2], Recipe(method, inputs=("GR", "PE", "Rta")), scheme)
    save_model(model, tmp_path / "model")
    again = load_model(tmp_path / "model")
    assert (again.recipe, again.scheme, again.preparation) == (model.recipe, model.scheme, model.preparation)
    np.testing.assert_array_equal(
        again.classify(field[9]).probabilities, model.classify(field[9]).probabilities
    )


def test_a_project_comes_back_whole(project, run, tmp_path):
    save_project(project, tmp_path / "p")
    again = load_project(tmp_path / "p")
    (tmp_path / "p").unlink()
    for name in "settings", "scheme", "schemes", "layout":
        assert getattr(again, name) == getattr(project, name)
    for key, well in project.wells.items():
        other = again.wells[key]
        names = {f.name for f in fields(well)} - {"log_sets", "facies_in_use"}
        assert all(getattr(other, name) == getattr(well, name) for name in names)
        np.testing.assert_array_equal(*(input_values(each, "FACIES_FINAL") for each in (well, other)))
        np.testing.assert_equal(dict(other.samples.columns), dict(well.samples.columns))
        np.testing.assert_array_equal(
            *(each.facies_log(run.key, key).probabilities for each in (again, project))
        )
        assert again.is_stale(run.key, key) == project.is_stale(run.key, key)
    with pytest.warns(StaleScores):
        assert again.runs[run.key].metrics() == run.metrics()
    assert sum(again.is_stale(run.key, key) for key in again.wells) == 1


def test_a_project_needs_no_source_file(tmp_path):
    source = shutil.copy(Path(__file__).parent / "las_cases" / "23_export_fidelity.las", tmp_path)
    wells = open_wells(source)
    convert(wells[0], tmp_path / "before.las")
    save_project(Project().with_wells(wells), tmp_path / "p")
    with pytest.raises(LithoscopeError, match="source file"):
        save_project(Project().with_wells(wells), source)
    Path(source).unlink()
    convert(load_project(tmp_path / "p").wells[wells[0].key], tmp_path / "after.las")
    assert (tmp_path / "after.las").read_bytes() == (tmp_path / "before.las").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        (
            "with watching(lambda at, _: at > 0.5 and os.kill(os.getpid(), 9)): save_project(project, path)",
            -9,
        ),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)); save_project(project, path)", 1),
    ],
    ids=["killed", "no room"],
)
def test_a_failed_save_leaves_the_last_one_whole(project, tmp_path, mishap, status):
    path = tmp_path / "p"
    save_project(project, path)
    before = path.read_bytes()
    script = (
        "import os, resource, sys\n"
        "from lithoscope.engine import load_project, save_project\n"
        "from lithoscope.engine.base.progress import watching\n"
        f"path = sys.argv[1]\nproject = load_project(path)\n{mishap}"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert done.returncode == status and (status < 0 or "Nothing was changed there" in done.stderr)
    assert path.read_bytes() == before and len(load_project(path).wells) == 10


def test_a_disk_that_fills_at_the_last_moment_leaves_no_draft(project, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "p.lithoscope").write_text("the last save")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LithoscopeError, match="No space left"):
        save_project(project, tmp_path / "p.lithoscope")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last save"]


@pytest.mark.parametrize(("name", "load"), [("project", load_project), ("model", load_model)])
def test_a_newer_file_is_refused(name, load, tmp_path):
    path = shutil.copy(
        FORMATS / f"synthetic-1.{'lithoscope' if name == 'project' else 'lithomodel'}", tmp_path
    )
    rewritten(path, **{"manifest.json": json.dumps({"format": f"lithoscope-{name}", "version": 99})})
    with pytest.raises(LithoscopeError, match="newer Lithoscope"):
        load(path)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_opening_runs_no_code_from_the_file(run, tmp_path):
    path, sprung, array = tmp_path / "model", tmp_path / "sprung", io.BytesIO()
    np.save(array, np.array([Trap(sprung)], object))
    save_model(run.model, path)
    rewritten(path, **{"0.npy": array.getvalue()})
    (tmp_path / "pickle").write_bytes(pickle.dumps(Trap(sprung)))
    for each in path, tmp_path / "pickle":
        with pytest.raises(LithoscopeError, match="damaged, or is not"):
            load_model(each)
    assert not sprung.exists()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["lithoscope", "lithomodel"]), st.floats(0, 1), st.binary(max_size=6), st.booleans())
def test_a_damaged_file_gives_a_clear_error_or_the_same_content(tmp_path_factory, suffix, place, junk, cut):
    whole, path = (
        (FORMATS / f"synthetic-1.{suffix}").read_bytes(),
        tmp_path_factory.mktemp("damaged") / "file",
    )
    at = int(place * len(whole))
    path.write_bytes(whole[:at] + junk + (b"" if cut else whole[at + len(junk) :]))
    try:
        found = len(load_project(path).wells) if suffix == "lithoscope" else len(load_model(path).wells)
    except LithoscopeError as error:
        assert "file" in str(error)
    else:
        assert found == 3


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_forked_workers_do_not_read_one_anothers_samples():
    script = """
import multiprocessing
from lithoscope.engine.storage.curve_store import Stored

stored = [Stored.put(bytes, bytes([number]) * 20_000) for number in range(8)]

def count_wrong(number):
    own = bytes([number]) * 20_000
    added = [Stored.put(bytes, own) for _ in range(50)]
    return sum(each.read_bytes() != own for each in [stored[number]] * 3000 + added)

with multiprocessing.get_context("fork").Pool(4) as pool:
    print(sum(pool.map(count_wrong, range(8), 1)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"


def test_no_file_is_replaced_by_one_of_another_kind(project, run, field, field_files, tmp_path, capsys):
    saved, model, table = tmp_path / "work.lithoscope", tmp_path / "m.lithomodel", tmp_path / "notes.csv"
    save_project(project, saved)
    save_model(run.model, model)
    table.write_text("Well,Remark\n")
    (unnamed := tmp_path / "work.bak").write_bytes(saved.read_bytes())
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    wells = [str(field_files / "las"), "--core", str(field_files / "core.csv")]
    for command, path in (
        ("train", saved),
        ("train", unnamed),
        ("electrofacies", table),
        ("match-core", saved),
    ):
        assert main([command, *wells, "-o", str(path)]) == 1 and path.name in capsys.readouterr().err
    for write in (
        lambda: save_project(project, model, overwrite=True),
        lambda: save_project(project, table),
        lambda: save_model(run.model, tmp_path / "new.lithoscope"),
        lambda: export_las(field[9], run.model.classify(field[9]), saved),
        lambda: export_las(field[9], run.model.classify(field[9]), table),
    ):
        with pytest.raises(LithoscopeError, match=r"is kept|would be taken for"):
            write()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_what_could_not_be_opened_again_is_not_saved(project, run, field, tmp_path):
    path, log = tmp_path / "work.lithoscope", run.model.classify(field[9])
    save_project(project, path)
    before = path.read_bytes()
    with pytest.raises(LithoscopeError, match="not a FaciesLog"):
        project.with_results(run.key, {field[9].key: log})
    for results in {run.key: {field[9].key: run.model.scheme}}, {"gone": {"x": log.scheme}}:
        damaged = replace(project)
        object.__setattr__(damaged, "results", results)
        with pytest.raises(LithoscopeError, match="could not have been opened again"):
            save_project(damaged, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]
