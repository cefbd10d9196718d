"""Applying a model of facies, electrofacies or a curve to the wells of a project, and painting over it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.review import Review, classify_and_review, predict_and_review
from lithoscope.engine.evaluation.run import AnyModel, Run, check_gives_facies
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result
from lithoscope.engine.storage.curve_store import Stored, pack_object, spill_to_disk
from lithoscope.engine.wells.intervals import Interval
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.paint import add_paint
from lithoscope.engine.wells.predictions import FaciesLog, curve_names, without_prediction
from lithoscope.engine.wells.well import Well


def classify_wells(model: Model, wells: Sequence[Well], jobs: int | None = None) -> dict[str, Result]:
    """Each well's result, which holds its `log` of facies and its `review`, by the well's key.

    A well that cannot be classified is reported in its review, and stops no other.
    """
    check_gives_facies(model)
    found = in_parallel(partial(_classify_and_pack, model), wells, "Classifying", jobs)
    return {
        well.key: replace(result, log=Stored.put(FaciesLog, packed) if packed else None)
        for well, (result, packed) in zip(wells, found, strict=True)
    }


def classify_missing(project: Project, wells: Sequence[Well]) -> Project:
    """With those of the wells classified that have no facies from the run in use, or only stale ones."""
    if not (run := project.run_in_use):
        return project
    due = [well for well in steps(wells) if not has_facies(project, run.key, well.key)]
    found = classify_wells(run.model, due)
    new = {key: result for key, result in found.items() if result != project.result(run.key, key)}
    return project.with_results(run.key, new) if new else project


def has_facies(project: Project, run_key: str, well_key: str) -> bool:
    """Whether the well has been classified, and that still holds."""
    result = project.result(run_key, well_key)
    return bool(result and result.log) and not project.is_stale(run_key, well_key)


def predict_in_project(
    project: Project,
    run_key: str,
    well_keys: Sequence[str] | None = None,
    fill_gaps: bool = False,
    jobs: int | None = None,
) -> Project:
    """The project with a curve run's prediction among the curves of those wells, or of all.

    It replaces any earlier prediction of the same target. A well that cannot be predicted is reported in
    `curve_reviews`, and stops no other.
    """
    if run_key not in project.curve_runs:
        raise LithoscopeError("That model of a curve is not in the project. Train it, or open it.")
    model = project.curve_runs[run_key].model
    if fill_gaps:
        model.check_can_fill()
    keys = project.wells if well_keys is None else well_keys
    wells = [project.wells[key] for key in keys if key in project.wells]
    outcomes = in_parallel(partial(_predict_curve, model, fill_gaps), wells, "Predicting", jobs)
    changed, results = {}, {}
    for well, (result, curves) in zip(wells, outcomes, strict=True):
        results[well.key] = result
        if curves:
            changed[well.key] = spill_to_disk(without_prediction(well, model.target.name).add_log_set(curves))
    # A well holds one prediction of a target, so the results that stood for the old one go with it.
    kept = dict(project.results)
    for key, run in project.curve_runs.items():
        if key in kept and curve_names(run.model.target.name) == curve_names(model.target.name):
            kept[key] = {well: result for well, result in kept[key].items() if well not in changed}
    return replace(project, results=kept).with_wells(changed.values()).with_results(run_key, results)


def predicted_wells(project: Project, run_key: str) -> list[Well]:
    """Those that hold this curve run's prediction, unless it is stale."""
    reviews = project.curve_reviews.get(run_key, {})
    return [project.wells[key] for key, review in reviews.items() if not review.problem]


def change_model(project: Project, run_key: str, model: AnyModel) -> Project:
    """With a run's model replaced, and the wells that the run has been applied to done again."""
    run: Any = project.runs[run_key]
    project = project.with_runs([replace(run, model=model)])
    wells = [project.wells[key] for key in project.results.get(run_key, {})]
    if isinstance(model, Model):
        return project.with_results(run_key, classify_wells(model, wells))
    filled = curve_names(model.target.name).filled
    for fill_gaps in False, True:
        if keys := [well.key for well in wells if (filled in well.headings) == fill_gaps]:
            project = predict_in_project(project, run_key, keys, fill_gaps)
    return project


def switch_everywhere(project: Project, run_key: str) -> Project:
    """Whether a run predicts outside its cored interval. The wells that it has been applied to follow."""
    if not (run := project.runs.get(run_key)):
        return project
    return change_model(project, run_key, run.model.with_everywhere(not run.model.recipe.everywhere))


def add_electrofacies(project: Project, run: Run, wells: Sequence[Well]) -> Project:
    """With a new run of electrofacies, and those wells classified by it."""
    return project.with_new_run(run).with_results(run.key, classify_wells(run.model, wells))


def change_electrofacies(project: Project, run_key: str, model: Model) -> Project:
    """With a run's model replaced. Its wells are classified again unless only names or colours changed."""
    run = project.facies_runs[run_key]
    if model.name != run.name:
        model = replace(model, name=project.free_name(model.name))
    if model.predictor is run.model.predictor and model.class_codes == run.model.class_codes:
        return project.with_runs([replace(run, model=model)])
    return change_model(project, run_key, model)


def wells_found_in(project: Project, model: Model) -> list[Well]:
    """Those of the project's wells that the electrofacies were found in, or failing those, all of them."""
    wells = list(project.wells.values())
    return [well for well in wells if model.training_wells.find(well) is not None] or wells


def _classify_and_pack(model: Model, well: Well) -> tuple[Result, bytes]:
    try:
        logs = model.read_logs(well)
        log, review = classify_and_review(model, well, logs)
    except LithoscopeError as error:
        return Result(Review(well.name, str(error))), b""
    return Result.of(model, well, logs, review), pack_object(log)


def _predict_curve(model: CurveModel, fill_gaps: bool, well: Well) -> tuple[Result, LogSet | None]:
    try:
        logs = model.read_logs(well)
        curve, review = predict_and_review(model, well, fill_gaps, logs)
        well = curve.add_to(well)
    except LithoscopeError as error:
        return Result(Review(well.name, str(error))), None
    return Result.of(model, well, logs, review), well.log_sets[-1]


def paint_facies(well: Well, model: Model | None, top: float, base: float, facies: str) -> Well:
    """The well with a facies, by name, painted between two measured depths. An empty name erases.

    The paint holds for every model of this model's scheme.
    """
    if base < top:
        raise LithoscopeError(f"The base, {base:g}, is above the top, {top:g}. Give the top first.")
    if model and facies and model.scheme.unknown([facies]):
        names = ", ".join(each.name for each in model.scheme.facies)
        raise LithoscopeError(f"{model.name} has no facies called {facies}. Choose from {names}.")
    if model and facies not in ("", *(each.name for each in model.scheme.facies)):
        facies = model.scheme[model.scheme.code_of(facies)].name
    scheme = model.scheme if model else None
    return replace(well, paint=add_paint(well.paint, scheme, Interval(top, base, facies)))
