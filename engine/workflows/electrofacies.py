"""Electrofacies in a project, where a change to them shows at once in every classified well."""

from collections.abc import Sequence
from dataclasses import replace

from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.model import Model
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.classifying import change_model, classify_wells


def add_electrofacies(project: Project, run: Run, wells: Sequence[Well]) -> Project:
    """With a new run of electrofacies, and those wells classified by it."""
    run = run.with_name(project.free_name(run.name))
    return project.with_runs([run]).with_results(run.key, classify_wells(run.model, wells))


def change_electrofacies(project: Project, run_key: str, model: Model) -> Project:
    """With a run's model replaced. Its wells are classified again unless only names or colours changed."""
    run = project.runs[run_key]
    if model.name != run.name:
        model = replace(model, name=project.free_name(model.name))
    if model.predictor is run.model.predictor and model.class_codes == run.model.class_codes:
        return project.with_runs([replace(run, model=model)])
    return change_model(project, run_key, model)


def wells_found_in(project: Project, model: Model) -> list[Well]:
    """Those of the project's wells that the electrofacies were found in, or failing those, all of them."""
    names, digests = set(model.wells), set(model.digests)
    wells = list(project.wells.values())
    return [well for well in wells if well.name in names or well.digest in digests] or wells
