"""Classifying the wells of a project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import in_parallel
from lithoscope.engine.evaluation.review import Review, classify_and_review
from lithoscope.engine.learning.model import Model
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result, digest_inputs, digest_settings
from lithoscope.engine.storage.curve_store import Stored, pack_object
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well


def classify_wells(model: Model, wells: Sequence[Well], jobs: int | None = None) -> dict[str, Result]:
    """Each well's result, which holds its `log` of facies and its `review`, by the well's key.

    A well that cannot be classified is reported in its review, and stops no other.
    """
    found = in_parallel(partial(_classify_and_pack, model), wells, "Classifying", jobs)
    return {
        well.key: replace(result, log=Stored.put(FaciesLog, packed) if packed else None)
        for well, (result, packed) in zip(wells, found, strict=True)
    }


def change_model(project: Project, run_key: str, model: Model) -> Project:
    """With a run's model replaced, and the wells that the run has classified done again."""
    project = project.with_runs([replace(project.runs[run_key], model=model)])
    wells = [project.wells[key] for key in project.results.get(run_key, {})]
    return project.with_results(run_key, classify_wells(model, wells))


def _classify_and_pack(model: Model, well: Well) -> tuple[Result, bytes]:
    try:
        log, review = classify_and_review(model, well)
    except LithoscopeError as error:
        return Result(Review(well.name, str(error))), b""
    inputs_digest = digest_inputs.__wrapped__(model, well)  # its cache would keep every well in memory
    return Result(review, digest_settings(model, well), inputs_digest), pack_object(log)
