"""What differs between systems: open files, file names, consoles, and what must be installed."""

import builtins
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from lithoscope.engine import (
    LithoscopeError,
    Project,
    Recipe,
    classify_files,
    load_project,
    open_wells,
    save_project,
    train,
)

CHECKOUT = Path(__file__).parents[2]
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def classify(run, field_files, out):
    return lambda: classify_files(run.model, field_files / "las", out, field_files / "tops.csv")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@on_windows
def test_an_open_summary_stops_a_batch_before_anything_changes(classify, out):
    classify()
    before = contents(out)
    with (out / "summary.csv").open(), pytest.raises(LithoscopeError, match=r"summary\.csv.*Close it"):
        classify()
    assert contents(out) == before


@on_windows
def test_an_open_export_fails_its_well_and_no_other(classify, out):
    classify()
    before = contents(out)
    with (out / "SYNTHETIC_03.las").open():
        (failed,) = (review for review in classify() if review.problem)
    assert failed.well == "SYNTHETIC 03" and "Close it" in failed.problem
    assert contents(out).keys() == before.keys()


@on_windows
def test_a_project_that_another_program_has_open_stays_whole(field, tmp_path):
    path = tmp_path / "field.lithoscope"
    save_project(Project().with_wells(field[:1]), path)
    before = contents(tmp_path)
    with path.open(), pytest.raises(LithoscopeError, match="Close it"):
        save_project(Project().with_wells(field), path)
    assert contents(tmp_path) == before


def test_an_opened_project_can_be_saved_over_itself(field, tmp_path):
    path = tmp_path / "field.lithoscope"
    save_project(Project().with_wells(field[:2]), path)
    opened = load_project(path)
    save_project(opened.with_wells(field[2:3]), path)
    assert len(load_project(path).wells) == 3


def test_a_name_outside_the_code_page_can_be_opened_and_printed(field_files, tmp_path):
    path = tmp_path / "Скважина Ø 井.las"
    shutil.copy(field_files / "las" / "SYNTHETIC_01.las", path)
    path.write_bytes(path.read_bytes().replace(b"SYNTHETIC 01", "Скважина 1".encode()))
    assert open_wells(path)[0].name == "Скважина 1"
    script = "import sys; from lithoscope.engine.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "inspect", path]
    # As on a Western Windows, when the output goes to a file.
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and b"305 rows" in done.stdout, done.stderr


def test_a_missing_openmp_library_is_named_with_its_remedy(field, scheme, monkeypatch):
    real_import = builtins.__import__

    def import_without_openmp(name, *arguments, **options):
        if name == "lightgbm":
            raise OSError("dlopen(lib_lightgbm.dylib): Library not loaded: @rpath/libomp.dylib")
        return real_import(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", import_without_openmp)
    with pytest.raises(LithoscopeError, match="brew install libomp"):
        train(field, Recipe("boosted"), scheme)


def test_the_launcher_refuses_the_pythons_that_the_package_does():
    describe = runpy.run_path(str(CHECKOUT / "packaging" / "launch.py"))["describe_wrong_python"]
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["requires-python"] == ">=3.11,<3.15"
    assert "this is 3.10" in describe((3, 10)) and "this is 3.15" in describe((3, 15))
    assert not describe((3, 11)) and not describe((3, 13))
