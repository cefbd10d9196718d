"""The keywords that open wells, and projects among the files."""

from typing import get_type_hints
from unittest import mock

from lithoscope.engine import Project, save_project
from lithoscope.engine.storage import project_file
from lithoscope.engine.workflows.opening import Opening, OpeningKeywords, find_project, open_model, open_wells


def test_the_keywords_are_the_fields_of_opening():
    assert get_type_hints(OpeningKeywords) == get_type_hints(Opening)
    assert not OpeningKeywords.__required_keys__


def test_a_project_is_loaded_once_until_it_is_saved_again(field, run, tmp_path):
    path = tmp_path / "field.lithoscope"
    save_project(Project().with_wells(field[:2]).with_runs([run]), path)
    with mock.patch.object(project_file, "load_project", wraps=project_file.load_project) as load:
        assert open_model(path).id == run.model.id
        assert len(open_wells(path)) == len(find_project([path]).wells) == 2
        assert load.call_count == 1
    save_project(Project().with_wells(field[:3]), path)
    assert len(open_wells(path)) == 3
