"""The digests and lineages that an older project lacks. They need today's types, and so follow migration."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lithoscope.engine.base.digests import Digests
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import AnyRun, CurveRun
from lithoscope.engine.learning.boreholes import TrainingWells
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.model import record_well
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result, digest_reviewed
from lithoscope.engine.storage.migrations import STILL_CURRENT
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.predictions import curve_names
from lithoscope.engine.wells.well import Well


def fill_in_digests(project: Project) -> Project:
    wells = dict(project.wells)
    for run in project.curve_runs.values():  # oldest first, as a later model may read an earlier one's curve
        for key, result in project.results[run.key].items():
            if not result.review.problem:
                wells[key] = _with_lineage(wells[key], run.model)
    results = {
        run.key: {
            key: _fill_in_result(run, result, wells[key])
            for key, result in steps(project.results[run.key].items(), "Upgrading the project")
        }
        for run in project.runs.values()
    }
    project = replace(project, wells=wells, results=results)
    project = project.with_runs(_fill_in_training_wells(project, run) for run in project.runs.values())
    for run_key, found in results.items():
        project = project.with_results(run_key, found)  # which reviews again those whose core has moved
    return project


def _with_lineage(well: Well, model: CurveModel) -> Well:
    names, lineage = curve_names(model.target.name), model.lineage_in(well)

    def fill_in(name: str, heading: Heading) -> Heading:
        is_predicted = name in names and heading.origin == "model"
        return heading._replace(lineage=heading.lineage or lineage) if is_predicted else heading

    return well.with_log_sets(
        replace(each, headings={name: fill_in(name, heading) for name, heading in each.headings.items()})
        for each in well.log_sets
    )


def _fill_in_result(run: AnyRun, result: Result, well: Well) -> Result:
    model, inputs = run.model, result.inputs
    if inputs.records == STILL_CURRENT:
        inputs = inputs._replace(records=model.digest_settings(well))
        with suppress(LithoscopeError):
            inputs = inputs._replace(values=inputs.values or model.digest_inputs(well, model.read_logs(well)))
    # A review did not follow a core shift.
    reviewed = result.reviewed or ("" if well.core.shifts else digest_reviewed(model, well))
    return replace(result, inputs=inputs, reviewed=reviewed)


def _fill_in_training_wells(project: Project, run: AnyRun) -> AnyRun:
    """What the run does not show to have changed is taken to be as it was in training."""
    model, items = run.model, list(run.model.training_wells.items)
    for number, key in enumerate(run.well_keys):
        if not (well := project.wells.get(key)) or items[number].labels.values:
            continue
        with suppress(LithoscopeError):
            labels, logs = model.subject.read_labels(well), model.subject.read_logs(model.preparation, well)
            now, old = (
                record_well(
                    model.subject, Example(well, logs, labels, np.zeros(len(labels), bool)), model.preparation
                ),
                items[number],
            )
            is_stale = project.is_stale(run.key, key)
            items[number] = old._replace(
                uwi=old.uwi or now.uwi,
                fingerprints=old.fingerprints or now.fingerprints,
                inputs=old.inputs if old.inputs.values or is_stale else now.inputs,
                labels=now.labels if _has_scored_labels(run, number, labels) else Digests(values="changed"),
            )
    changed: Any = replace(model, training_wells=TrainingWells(tuple(items)))
    return replace(run, model=changed)


def _has_scored_labels(run: AnyRun, number: int, labels: np.ndarray) -> bool:
    """Whether a training well still has the labels that the run was scored against."""
    if isinstance(run, CurveRun):
        if not (samples := run.held_out):
            return True
        rows, scored = samples.row[samples.well == number], samples.measured[samples.well == number]
        labels = run.model.target.to_model_scale(labels)
    elif score := run.score() or run.score("train"):
        rows, scored = score.row[score.well == number], score.actual[score.well == number]
    else:
        return True
    return bool((rows < len(labels)).all() and np.allclose(labels[rows], scored, atol=1e-4))
