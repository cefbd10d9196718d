"""A project's results as files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import CurveRun, check_gives_facies
from lithoscope.engine.formats.atomic import StrPath, refuse_source
from lithoscope.engine.formats.export.beds import export_intervals
from lithoscope.engine.formats.export.files import Export, choose_contents, facies_export, rows_within
from lithoscope.engine.formats.export.options import ExportKeywords, ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.export_folder import ExportFolder
from lithoscope.engine.workflows.pay_job import PayJob
from lithoscope.engine.workflows.realisations import add_realisations

NOT_EXPORTED = "was not exported."
"""In the note on each well that has no file or beds."""


def stale_wells(project: Project, run_key: str, wells: Sequence[Well]) -> list[Well]:
    return [well for well in steps(wells) if project.is_stale(run_key, well.key)]


def export_wells(
    project: Project,
    run_key: str,
    wells: Sequence[Well],
    folder: StrPath,
    *,
    overwrite: bool = True,
    **options: Unpack[ExportKeywords],
) -> list[str]:
    """Write one LAS a well, with the run's facies or curve. Returns notes for the user.

    Only a well's own unedited export is ever replaced, and with `overwrite=False` not even that.
    """
    run, chosen, notes = project.runs[run_key], ExportOptions(**options), list[str]()
    predicted = _wells_within(_wells_with_results(project, run_key, wells, notes), chosen.limit, notes)
    if chosen.lump is True:
        chosen = replace(chosen, lump=project.saved_lumps(check_gives_facies(run.model).scheme))
    exports = ExportFolder(folder, project.sources, run.model, overwrite)
    has_flags = chosen.includes("net-flags") and not isinstance(run, CurveRun)
    pay = PayJob.choose(check_gives_facies(run.model), project, {}, has_own_wells=True) if has_flags else None
    with exports.writing(chosen, with_summary=False) as writer:
        for number, well in enumerate(steps(predicted, "Exporting")):
            if isinstance(run, CurveRun):
                export = Export(choose_contents(well, {}, chosen, Stamp.of(well, exports.subject)), [])
            else:
                log = _facies_log(project, run_key, well)
                export = facies_export(well, log, chosen, run.held_out.get(well.key))
                export = add_realisations(export, run.model, log, chosen)
                export = pay.add_flags(export, well, log) if pay else export
            exports.publish(well.key, writer.write(number, export, project.results[run_key][well.key].review))
    if problems := [review.problem for review in exports.reviews.values() if review.problem]:
        written = len(exports.reviews) - len(problems)
        raise BadFile(
            f"{written:,} of {len(exports.reviews):,} wells were exported. {' '.join(problems[:3])}"
        )
    return notes + [note for review in exports.reviews.values() for note in review.export_notes]


def exports_at_risk(
    project: Project, run_key: str, wells: Sequence[Well], folder: StrPath, **options: Unpack[ExportKeywords]
) -> list[str]:
    """The earlier exports that `export_wells` would replace, so that the user can be asked first."""
    model, chosen = project.runs[run_key].model, ExportOptions(**options)
    exports, name = ExportFolder(folder, project.sources, model), model.name
    names = (exports.reserve_name(chosen.name_for(well, name), Stamp.of(well)) for well in steps(wells))
    return [name for name in names if (exports.path / name).exists()]


def export_beds(
    project: Project, run_key: str, wells: Sequence[Well], path: StrPath, **options: Unpack[ExportKeywords]
) -> list[str]:
    """The wells' facies intervals as one table, lumped and limited as asked. Returns notes for the user."""
    chosen, scheme, notes = ExportOptions(**options), project.facies_runs[run_key].model.scheme, list[str]()
    lump = project.saved_lumps(scheme) if chosen.lump is True else chosen.lump or {}
    refuse_source(path, project.sources)
    wells = _wells_with_results(project, run_key, wells, notes)
    logs = ((well, _facies_log(project, run_key, well)) for well in steps(wells, "Exporting"))
    unused_paint = export_intervals(
        logs, path, lump=lump, only_zones=chosen.only_zones, only_depths=chosen.only_depths
    )
    return notes + unused_paint


def _wells_within(wells: Sequence[Well], limit: Selection, notes: list[str]) -> list[Well]:
    """Those that have samples in the zones and depths. The others are noted."""
    limit.check(wells)
    limit.with_units_of(wells)  # which refuses depths where the wells' units differ
    found = []
    for well in wells:
        try:
            rows_within(well, limit)
            found.append(well)
        except LithoscopeError as error:
            notes.append(f"{well.name} {NOT_EXPORTED} {error}")
    if wells and not found:
        raise LithoscopeError(f"No well has samples {limit}. Choose other zones or depths.")
    return found


def _wells_with_results(
    project: Project, run_key: str, wells: Sequence[Well], notes: list[str]
) -> list[Well]:
    """The wells as the project has them. One without a result is noted, and a stale one is refused."""
    again = "Predict" if run_key in project.curve_runs else "Classify"
    if stale := [well.name for well in stale_wells(project, run_key, wells)]:
        raise LithoscopeError(
            f"The inputs of {', '.join(stale[:5])} have changed. {again} again, then export."
        )
    found = []
    for well in (project.wells[each.key] for each in wells):
        result = project.result(run_key, well.key)
        if problem := result.review.problem if result else f"{again} it.":
            notes.append(f"{well.name} {NOT_EXPORTED} {problem}")
        else:
            found.append(well)
    return found


def _facies_log(project: Project, run_key: str, well: Well) -> FaciesLog:
    if not (log := project.facies_log(run_key, well.key)):
        raise LithoscopeError(f"{well.name} has no facies on its present depths. Classify it again.")
    return log
