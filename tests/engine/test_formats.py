"""Files saved by earlier releases, and the schemas that keep today's files readable."""

import json
import pkgutil
import zipfile
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from lithoscope.engine import LithoscopeError, load_model, load_project, save_model, save_project
from lithoscope.engine.base.errors import StaleScores
from lithoscope.engine.evaluation.score_tables import recipe_table
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.records import SchemaMismatch, new_converter, stored_fields
from lithoscope.engine.storage.schemas import PLAIN_FITS, SCHEMAS, STORED_WITH_KIND
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.well import Location

FORMATS = Path(__file__).parent / "formats"
METHODS_OF_VERSION_1 = ["boosted", "bayes", "fuzzy", "ann", "hybrid", "som", "rbf", "som"]


@pytest.fixture(params=["as saved", "saved again"])
def old_project(request, tmp_path):
    project = load_project(FORMATS / "synthetic-1.lithoscope")
    if request.param == "as saved":
        return project
    save_project(project, tmp_path / "again")
    return load_project(tmp_path / "again")


def test_every_method_of_version_1_classifies_as_it_did(old_project):
    well = list(old_project.wells.values())[-1]
    assert [run.model.recipe.method for run in old_project.runs.values()] == METHODS_OF_VERSION_1
    for key, run in old_project.runs.items():
        saved, again = old_project.facies_log(key, well.key), run.model.classify(well)
        assert not old_project.is_stale(key, well.key)
        np.testing.assert_allclose(again.probabilities, saved.probabilities, atol=2e-3)
        np.testing.assert_array_equal(again.codes, saved.codes)


def test_a_project_of_version_1_opens_whole(old_project):
    shifted, _, painted = old_project.wells.values()
    run = next(iter(old_project.runs.values()))
    assert shifted.core.facies.items[0] == (2760.5, 2767.5, "2")
    assert (shifted.exclusions.washout, shifted.exclusions.ranges) == (2.0, ((2761.5, 2764.0),))
    assert shifted.curves["ILD"].unit == "OHMM" and shifted.roles["PE"].by_user
    assert shifted.tops[1] == ("C1 LM", 2772.0) and shifted.location.geographic
    assert all(paint.beds.items[0].label == "Dolomite" for paint in painted.paint)
    for each in old_project.runs.values():
        assert any(paint.scheme == each.model.scheme for paint in painted.paint)
    assert [old_project.is_stale(run.key, key) for key in old_project.wells] == [True, False, False]
    with pytest.warns(StaleScores):
        assert run.metrics().correct == 0.348 and run.held_out[painted.key].belongs_to(painted)
    assert (
        old_project.scheme.name == "council-grove-8" and old_project.settings.normalisations[0].input == "GR"
    )


def test_a_model_of_version_1_classifies_as_it_did(old_project):
    model, well = load_model(FORMATS / "synthetic-1.lithomodel"), list(old_project.wells.values())[-1]
    saved = old_project.facies_log(next(iter(old_project.runs)), well.key)
    np.testing.assert_allclose(model.classify(well).probabilities, saved.probabilities, atol=2e-3)


def test_an_old_run_reports_the_settings_that_it_was_fitted_with(old_project):
    runs = {run.model.recipe.method: run for run in old_project.runs.values()}
    choices = {method: dict(recipe_table(run).to_numpy().tolist()) for method, run in runs.items()}
    assert (choices["hybrid"]["Optimiser"], choices["hybrid"]["Damping"]) == ("lbfgs", "0.2")
    assert choices["boosted"]["Adapt to the field"] == "False"


def stored_types(hint):
    """The type, if it has a schema, and all the types that are stored within it."""
    if getattr(hint, "__name__", "") in SCHEMAS:
        return {hint}.union(*(stored_types(field) for _, _, field in stored_fields(hint)))
    return set().union(*map(stored_types, get_args(hint)))


def test_each_schema_names_every_field_of_exactly_one_type():
    roots = [Project, Samples, *map(pkgutil.resolve_name, [*PLAIN_FITS.values(), *STORED_WITH_KIND.values()])]
    kinds = set().union(*map(stored_types, roots))
    assert sorted(kind.__name__ for kind in kinds) == sorted(SCHEMAS)


def test_a_field_that_its_schema_lacks_is_noticed(monkeypatch):
    monkeypatch.setitem(SCHEMAS, "Location", "x y")
    with pytest.raises(SchemaMismatch, match="geographic"):
        new_converter().unstructure(Location(1, 2))


@pytest.mark.parametrize("change", [lambda recipe: recipe.pop("log10"), lambda recipe: recipe.update(log=0)])
def test_a_missing_or_unknown_key_is_an_error_and_never_a_default(run, tmp_path, change):
    save_model(run.model, tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(parts["record.json"])
    change(record["recipe"])
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        for name, content in (parts | {"record.json": json.dumps(record)}).items():
            archive.writestr(name, content)
    with pytest.raises(LithoscopeError, match="damaged"):
        load_model(tmp_path / "model")
