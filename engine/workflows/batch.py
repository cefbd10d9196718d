"""Folders of wells, from LAS to LAS."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.evaluation.review import Review, classify_and_review
from lithoscope.engine.formats.atomic import StrPath, numbered_draft
from lithoscope.engine.formats.export.files import Export, facies_export
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp
from lithoscope.engine.formats.las.write import write_las_draft
from lithoscope.engine.formats.well_files import find_real_files
from lithoscope.engine.learning.model import Model
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.export_folder import ExportFolder, exporting_into
from lithoscope.engine.workflows.opening import Opening, Paths, flatten_paths
from lithoscope.engine.workflows.realisations import add_realisations
from lithoscope.engine.workflows.well_stream import Failure, WellStream


def classify_files(
    model: Model,
    paths: Paths,
    folder: StrPath,
    tops: StrPath | None = None,
    *,
    jobs: int | None = None,
    overwrite: bool = True,
    everywhere: bool = False,
    **options: Any,
) -> list[Review]:
    """Write one LAS a well and `summary.csv` to `folder`. A bad well is reported, and stops no other.

    The options are those of `Opening` and `ExportOptions`. Only a well's own unedited export is ever
    replaced, and with `overwrite=False` not even that.
    With `everywhere`, rock outside the cored interval is classified too.
    """
    if not isinstance(model, Model):
        raise LithoscopeError(f"{model.name} predicts a curve, and not facies. Use predict_files with it.")
    options["tops"] = tops
    opening = Opening.take_from(options)
    chosen = ExportOptions(**options)
    prepare = partial(_classify_for_export, model.with_everywhere() if everywhere else model, chosen)
    return export_batch(prepare, model.name, paths, folder, opening, chosen, jobs, overwrite)


def _classify_for_export(model: Model, options: ExportOptions, well: Well) -> tuple[Export, Review]:
    log, review = classify_and_review(model, well)
    export = facies_export(model.preparation.with_model_formulas(well), log, options)
    return add_realisations(export, model, log, options), review


class _Draft(NamedTuple):
    path: Path
    wanted_name: str
    stamp: Stamp
    review: Review


@dataclass(frozen=True)
class _Exporter:
    prepare: Callable[[Well], tuple[Export, Review]]
    model_name: str
    options: ExportOptions
    guard: Path

    def __call__(self, number: int, well: Well, doubts: list[str]) -> _Draft:
        (contents, notes), review = self.prepare(well)
        if doubts:
            review = replace(review, concern=max(review.concern, 1.0), reasons=(*review.reasons, *doubts))
        draft = numbered_draft(self.guard, number)
        notes = notes + write_las_draft(contents, draft)
        review = replace(review, export_notes=tuple(notes), reader_notes=well.notes)
        assert contents.stamp
        return _Draft(draft, self.options.name_for(well, self.model_name), contents.stamp, review)


def export_batch(
    prepare: Callable[[Well], tuple[Export, Review]],
    model_name: str,
    paths: Paths,
    folder: StrPath,
    opening: Opening,
    options: ExportOptions,
    jobs: int | None = None,
    overwrite: bool = True,
    subject: str = "facies",
) -> list[Review]:
    """Write what `prepare` makes of each well, and a summary. A bad well is reported, and stops no other."""
    files = _source_files(paths, Path(folder).resolve())
    stream = WellStream.of(files, opening)
    sources: list[StrPath] = [*files, *opening.tables.values()]
    sources += [path for well in stream.sources if isinstance(well, Well) for path in well.files_read]
    title = "Classifying" if subject == "facies" else f"Predicting {subject}"
    with exporting_into(
        ExportFolder(folder, sources, overwrite, subject), model_name, True, set(sources)
    ) as exports:
        exports.reviews.update((failure, Review(*failure)) for failure in stream.unreadable)
        for number, found in stream.run(_Exporter(prepare, model_name, options, exports.guard), title, jobs):
            if found is None:
                exports.withdraw(number)
            elif isinstance(found, Failure):
                exports.reviews[number] = Review(*found)
            else:
                exports.publish(number, *found)
    return list(exports.reviews.values())


def _source_files(given: Paths, folder: Path) -> list[Path]:
    """Earlier results in a subfolder of the wells' own are not wells."""
    paths = flatten_paths([given])
    if folder.is_file():
        raise BadFile(f"{folder} is a file. Name a folder for the results.")
    inside = any(path.is_dir() and path.resolve() in folder.parents for path in paths)
    files = [path for path in find_real_files(paths).values() if not (inside and path.parent == folder)]
    if not files or any(path.parent == folder and path.suffix.lower() == ".las" for path in files):
        raise BadFile(f"{folder} holds the source files, which are never overwritten. Choose another folder.")
    return files
