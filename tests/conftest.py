import os
import sys
import tempfile
import warnings
from pathlib import Path

import pytest

from lithoscope.engine import LithoscopeWarning, Recipe, demo_field, evaluate, load_scheme, open_wells
from lithoscope.engine.base import parallel
from lithoscope.engine.workflows.demo import write_field

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where offscreen Qt finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
_CONFIG = tempfile.TemporaryDirectory(prefix="lithoscope-config-")
os.environ["LITHOSCOPE_CONFIG"] = _CONFIG.name  # so that no test reads or changes the user's own aliases


@pytest.fixture(autouse=True)
def no_forking_from_earlier_commands(monkeypatch):
    """The command line allows forking for the rest of its process, which here goes on to other tests."""
    monkeypatch.setattr(parallel, "may_fork", False)


@pytest.fixture(scope="session")
def data():
    """The folder of real wells, which are no part of the project."""
    if not os.environ.get("LITHOSCOPE_DATA"):
        pytest.skip("LITHOSCOPE_DATA is not set")
    return Path(os.environ["LITHOSCOPE_DATA"]).resolve()


@pytest.fixture(scope="session")
def field():
    """Ten synthetic wells: eight cored, five of those with PE."""
    return demo_field(10, seed=1, cycles=4)


@pytest.fixture(scope="session")
def scheme():
    return load_scheme("council-grove-8")


@pytest.fixture(scope="session")
def run(field, scheme):
    return evaluate(field, Recipe("bayes"), scheme)


@pytest.fixture(scope="session")
def field_files(field, tmp_path_factory):
    """The field as a folder that holds las/, tops.csv, zones.csv and core.csv."""
    folder = tmp_path_factory.mktemp("field")
    write_field(field, folder)
    return folder


@pytest.fixture(scope="session")
def panoma(data):
    tables = {kind: data / "panoma" / f"{kind}.csv" for kind in ("tops", "zones", "core")}
    with warnings.catch_warnings(action="ignore", category=LithoscopeWarning):
        return open_wells(data / "panoma" / "las", data / "panoma" / "uncored", **tables)
