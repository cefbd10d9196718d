"""Predicting a curve for files, from LAS to LAS."""

from functools import partial
from pathlib import Path
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.export.files import Export, choose_contents
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.storage.model_file import load_model
from lithoscope.engine.wells.predictions import PredictedCurve, mnemonic_of, without_prediction
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.batch import export_batch
from lithoscope.engine.workflows.curve_review import predict_and_review
from lithoscope.engine.workflows.opening import Opening, Paths, is_project, open_project_file


def open_curve_model(path: Path) -> CurveModel:
    """The curve model in a model file, or the one in use in a project."""
    if not is_project(path):
        return _require_curve_model(load_model(path))
    project = open_project_file(path)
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
