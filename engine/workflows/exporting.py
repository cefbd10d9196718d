"""A project's results as files."""

from collections.abc import Iterator, Sequence
from typing import Any

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath, numbered_draft, refuse_source
from lithoscope.engine.formats.export.files import export_intervals, facies_export
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las_draft
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.export_folder import ExportFolder, exporting_into
from lithoscope.engine.workflows.realisations import add_realisations


def stale_wells(project: Project, run_key: str, wells: Sequence[Well]) -> list[Well]:
    return [well for well in steps(wells) if project.is_stale(run_key, well.key)]


def export_wells(
    project: Project,
    run_key: str,
    wells: Sequence[Well],
    folder: StrPath,
    *,
    overwrite: bool = True,
    **options: Any,
) -> list[str]:
    """Write one LAS a well, with the choices of `ExportOptions`. Returns notes for the user.

    Only a well's own unedited export is ever replaced, and with `overwrite=False` not even that.
    """
    run, chosen, notes = project.runs[run_key], ExportOptions(**options), list[str]()
    logs = _current_logs(project, run_key, wells, notes)
    with exporting_into(ExportFolder(folder, project.sources, overwrite), run.name, False) as exports:
        for number, (well, log) in enumerate(logs):
            export = facies_export(well, log, chosen, run.held_out.get(well.key))
            contents, own_notes = add_realisations(export, run.model, log, chosen)
            draft = numbered_draft(exports.guard, number)
            notes += own_notes + write_las_draft(contents, draft)
            assert contents.stamp
            review = project.results[run_key][well.key].review
            exports.publish(well.key, draft, chosen.name_for(well, run.name), contents.stamp, review)
    if problems := [review.problem for review in exports.reviews.values() if review.problem]:
        written = len(exports.reviews) - len(problems)
        raise BadFile(
            f"{written:,} of {len(exports.reviews):,} wells were exported. {' '.join(problems[:3])}"
        )
    return notes + [note for review in exports.reviews.values() for note in review.export_notes]


def exports_at_risk(
    project: Project, run_key: str, wells: Sequence[Well], folder: StrPath, **options: Any
) -> list[str]:
    """The earlier exports that `export_wells` would replace, so that the user can be asked first."""
    exports, chosen = ExportFolder(folder, project.sources), ExportOptions(**options)
    name = project.runs[run_key].name
    names = (exports.reserve_name(chosen.name_for(well, name), Stamp.of(well)) for well in steps(wells))
    return [name for name in names if (exports.path / name).exists()]


def export_beds(project: Project, run_key: str, wells: Sequence[Well], path: StrPath) -> list[str]:
    """The wells' facies intervals as one table. Returns notes for the user."""
    notes: list[str] = []
    refuse_source(path, project.sources)
    unused_paint = export_intervals(_current_logs(project, run_key, wells, notes), path)
    return notes + unused_paint


def _current_logs(
    project: Project, run_key: str, wells: Sequence[Well], notes: list[str]
) -> Iterator[tuple[Well, FaciesLog]]:
    if stale := [well.name for well in wells if project.is_stale(run_key, well.key)]:
        raise LithoscopeError(
            f"The inputs of {', '.join(stale[:5])} have changed. Classify again, then export."
        )
    return _each_log(project, run_key, wells, notes)


def _each_log(
    project: Project, run_key: str, wells: Sequence[Well], notes: list[str]
) -> Iterator[tuple[Well, FaciesLog]]:
    for well in steps([project.wells[well.key] for well in wells], "Exporting"):
        if not (log := project.facies_log(run_key, well.key)):
            result = project.result(run_key, well.key)
            notes.append(
                f"{well.name} was not exported. {result.review.problem if result else 'Classify it.'}"
            )
            continue
        yield well, log
