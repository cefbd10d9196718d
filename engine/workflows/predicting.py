"""Predicting a curve: for files, from LAS to LAS, and for the wells of a project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.drafts import numbered_draft
from lithoscope.engine.formats.export import Export, choose_contents
from lithoscope.engine.formats.export_options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las, write_las_draft
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.curve_store import spill_to_disk
from lithoscope.engine.storage.model_file import load_model
from lithoscope.engine.storage.project_file import load_project
from lithoscope.engine.wells.predicted_curves import PredictedCurve, mnemonic_of, without_prediction
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.batch import export_batch
from lithoscope.engine.workflows.curve_review import predict_and_review
from lithoscope.engine.workflows.export_folder import ExportFolder, exporting_into
from lithoscope.engine.workflows.opening import Opening, Paths, is_project


def open_curve_model(path: Path) -> CurveModel:
    """The curve model in a model file, or the one in use in a project."""
    if not is_project(path):
        return _require_curve_model(load_model(path))
    project = load_project(path)
    if not (runs := project.curve_runs):
        raise LithoscopeError(f"{path.name} has no model of a curve. Train one, and save the project.")
    return runs.get(project.layout.get("curve_run", ""), list(runs.values())[-1]).model


def predict_files(
    model: CurveModel,
    paths: Paths,
    folder: StrPath,
    fill_gaps: bool = False,
    *,
    jobs: int | None = None,
    overwrite: bool = True,
    **options: Any,
) -> list[Review]:
    """Write one LAS a well and `summary.csv` to `folder`. A bad well is reported, and stops no other.

    The options are those of `Opening` and `ExportOptions`. Only a well's own unedited export of the same
    target is ever replaced, and with `overwrite=False` not even that.
    """
    model = _require_curve_model(model)
    if fill_gaps:
        model.check_can_fill()
    opening = Opening.take_from(options)
    chosen, subject = ExportOptions(**options), mnemonic_of(model.target.name)
    prepare = partial(_predict_for_export, model, fill_gaps, chosen)
    return export_batch(prepare, model.name, paths, folder, opening, chosen, jobs, overwrite, subject)


def export_prediction(well: Well, curve: PredictedCurve, path: StrPath, **options: Any) -> list[str]:
    """Write LAS 2.0 with the well's curves unchanged, then the prediction. Returns notes for the user.

    The options are those of `ExportOptions`.
    """
    contents, notes = _prepare_export(well, curve, ExportOptions(**options))
    return notes + write_las(contents, path)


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


def _require_curve_model(model: Any) -> CurveModel:
    if not isinstance(model, CurveModel):
        raise LithoscopeError(f"{model.name} is a model of facies, and not of a curve. Use classify with it.")
    return model


def _prepare_export(well: Well, curve: PredictedCurve, options: ExportOptions) -> Export:
    if not curve.belongs_to(well):
        raise LithoscopeError(f"This prediction is not on the depths of {well.name}. Predict it again.")
    stamp, added = Stamp.of(well, mnemonic_of(curve.target)), curve.curves()
    well = without_prediction(well, curve.target)
    taken = [heading.mnemonic for heading in added if heading.mnemonic in well.headings]
    notes = [f"{well.name} already has a {name} curve, so the new one is numbered." for name in taken]
    return Export(choose_contents(well, added, options, stamp), notes)


def _predict_for_export(
    model: CurveModel, fill_gaps: bool, options: ExportOptions, well: Well
) -> tuple[Export, Review]:
    curve, review = predict_and_review(model, well, fill_gaps)
    return _prepare_export(well, curve, options), review


def _predict_or_explain(
    model: CurveModel, fill_gaps: bool, well: Well
) -> tuple[PredictedCurve | None, Review]:
    try:
        return predict_and_review(model, well, fill_gaps)
    except LithoscopeError as error:
        return None, Review(well.name, str(error))
