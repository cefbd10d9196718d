"""Predicted curves in the wells of a project: making, exporting and removing them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.formats.atomic import StrPath, numbered_draft
from lithoscope.engine.formats.export.files import choose_contents
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las_draft
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.curve_store import spill_to_disk
from lithoscope.engine.wells.predictions import (
    PredictedCurve,
    mnemonic_of,
    stale_targets,
    without_prediction,
)
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.curve_review import predict_and_review
from lithoscope.engine.workflows.export_folder import ExportFolder, exporting_into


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
    outcomes = in_parallel(partial(_predict_or_explain, model, fill_gaps), wells, "Predicting", jobs)
    changed, reviews = [], {}
    for well, (curve, reviews[well.key]) in zip(wells, outcomes, strict=True):
        try:
            changed += [spill_to_disk(curve.add_to(well))] if curve else []
        except LithoscopeError as error:
            reviews[well.key] = Review(well.name, str(error))
    project, replaced = project.with_wells(changed), {well.key for well in changed}
    by_run = {key: dict(project.curve_reviews.get(key, {})) for key in project.curve_runs}
    for key, run in project.curve_runs.items():
        if mnemonic_of(run.model.target.name) == mnemonic_of(model.target.name):
            by_run[key] = {well: review for well, review in by_run[key].items() if well not in replaced}
    by_run[run_key] |= reviews
    return replace(project, curve_reviews=by_run)


def predicted_wells(project: Project, run_key: str) -> list[Well]:
    """Those that hold this run's prediction."""
    reviews = project.curve_reviews.get(run_key, {})
    return [project.wells[key] for key, review in reviews.items() if not review.problem]


def delete_curve_run(project: Project, run_key: str) -> Project:
    """The project without the model, and without the curves that it predicted."""
    if run_key not in project.curve_runs:
        return project
    target, wells = project.curve_runs[run_key].model.target.name, predicted_wells(project, run_key)
    reviewed = [project.wells[key] for key in project.curve_reviews.get(run_key, {})]
    wells += [well for well in reviewed if mnemonic_of(target) in stale_targets(well)]
    project = project.with_wells(without_prediction(well, target) for well in wells)
    return replace(
        project,
        curve_runs={key: run for key, run in project.curve_runs.items() if key != run_key},
        curve_reviews={key: found for key, found in project.curve_reviews.items() if key != run_key},
    )


def export_predicted_wells(project: Project, run_key: str, folder: StrPath, **options: Any) -> list[Review]:
    """Write one LAS for each well that holds the run's prediction, with the choices of `ExportOptions`."""
    run, chosen = project.curve_runs[run_key], ExportOptions(**options)
    subject = mnemonic_of(run.model.target.name)
    with exporting_into(ExportFolder(folder, project.sources, subject=subject), run.name, False) as exports:
        for number, well in enumerate(steps(predicted_wells(project, run_key), "Exporting")):
            stamp, draft = Stamp.of(well, subject), numbered_draft(exports.guard, number)
            notes = write_las_draft(choose_contents(well, {}, chosen, stamp), draft)
            review = replace(project.curve_reviews[run_key][well.key], export_notes=tuple(notes))
            exports.publish(well.key, draft, chosen.name_for(well, run.name), stamp, review)
    return list(exports.reviews.values())


def _predict_or_explain(
    model: CurveModel, fill_gaps: bool, well: Well
) -> tuple[PredictedCurve | None, Review]:
    try:
        return predict_and_review(model, well, fill_gaps)
    except LithoscopeError as error:
        return None, Review(well.name, str(error))
