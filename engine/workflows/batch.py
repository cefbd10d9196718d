"""Folders of wells, from LAS to LAS."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.evaluation.review import Review, classify_and_review, predict_and_review
from lithoscope.engine.evaluation.run import AnyModel, check_gives_curve, check_gives_facies
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.export.files import curve_export, facies_export
from lithoscope.engine.formats.export.options import ExportKeywords, ExportOptions
from lithoscope.engine.formats.well_files import find_real_files
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.export_folder import Draft, DraftWriter, ExportFolder
from lithoscope.engine.workflows.opening import (
    Opening,
    OpeningKeywords,
    OpeningKeywordsButTops,
    Paths,
    find_project,
    flatten_paths,
)
from lithoscope.engine.workflows.realisations import add_realisations
from lithoscope.engine.workflows.well_stream import Failure, WellStream

if TYPE_CHECKING:
    from lithoscope.engine.project.project import Project
    from lithoscope.engine.workflows.pay_job import PayJob


class ClassifyKeywords(OpeningKeywordsButTops, ExportKeywords, total=False):
    pass


class PredictKeywords(OpeningKeywords, ExportKeywords, total=False):
    pass


def classify_files(
    model: "Model | Project",
    paths: Paths,
    folder: StrPath,
    tops: StrPath | None = None,
    *,
    jobs: int | None = None,
    overwrite: bool = True,
    everywhere: bool = False,
    **options: Unpack[ClassifyKeywords],
) -> list[Review]:
    """Write one LAS a well and `summary.csv` to `folder`. A bad well is reported, and stops no other.

    The options are those of `Opening` and `ExportOptions`. Only a well's own unedited export is ever
    replaced, and with `overwrite=False` not even that.
    With `everywhere`, rock outside the cored interval is classified too.
    A project gives its run in use, and where they are asked for, its summation and its lumping.
    """
    keywords: dict[str, Any] = {**options, "tops": tops}
    opening, chosen, pay = Opening.take_from(keywords), ExportOptions(**keywords), None
    project = None if isinstance(model, BaseModel) else model
    model = check_gives_facies(model if isinstance(model, BaseModel) else model.model_in_use())
    model = model.with_everywhere() if everywhere else model
    if chosen.lump is True and (owner := project or find_project(flatten_paths([paths]))):
        chosen = replace(chosen, lump=owner.saved_lumps(model.scheme))
    chosen.lumping_of(model.scheme)  # so that a mistake in it is refused once, and not in each well
    if chosen.includes("net-flags"):
        from lithoscope.engine.workflows.pay_job import PayJob  # most batches do without its imports

        saved = find_project(flatten_paths([paths]))
        pay = PayJob.choose(model, saved or project, {}, has_own_wells=bool(saved))
    return export_batch(model, paths, folder, opening, chosen, jobs=jobs, overwrite=overwrite, pay=pay)


def predict_files(
    model: CurveModel,
    paths: Paths,
    folder: StrPath,
    fill_gaps: bool = False,
    *,
    jobs: int | None = None,
    overwrite: bool = True,
    everywhere: bool = False,
    **options: Unpack[PredictKeywords],
) -> list[Review]:
    """Write one LAS a well and `summary.csv` to `folder`. A bad well is reported, and stops no other.

    The options are those of `Opening` and `ExportOptions`. Only a well's own unedited export of the same
    target is ever replaced, and with `overwrite=False` not even that.
    With `everywhere`, a measurement on plugs is predicted outside the cored interval too.
    """
    model = check_gives_curve(model)
    if fill_gaps:
        model.check_can_fill()
    model = model.with_everywhere() if everywhere else model
    keywords: dict[str, Any] = dict(options)
    opening, chosen = Opening.take_from(keywords), ExportOptions(**keywords)
    return export_batch(
        model, paths, folder, opening, chosen, jobs=jobs, overwrite=overwrite, fill_gaps=fill_gaps
    )


@dataclass(frozen=True)
class _Exporter:
    """Predicts one well, and writes its draft."""

    model: AnyModel
    fill_gaps: bool
    writer: DraftWriter
    pay: "PayJob | None"

    def __call__(self, number: int, well: Well, doubts: list[str]) -> Draft:
        model, options = self.model, self.writer.options
        if isinstance(model, CurveModel):
            curve, review = predict_and_review(model, well, self.fill_gaps)
            export = curve_export(well, curve, options)
        else:
            well = self.pay.with_settings(well) if self.pay else well
            log, review = classify_and_review(model, well)
            export = facies_export(model.preparation.with_model_formulas(well), log, options)
            export = add_realisations(export, model, log, options)
            export = self.pay.add_flags(export, well, log) if self.pay else export
        if doubts:
            review = replace(review, concern=max(review.concern, 1.0), reasons=(*review.reasons, *doubts))
        return self.writer.write(number, export, replace(review, reader_notes=well.notes))


def export_batch(
    model: AnyModel,
    paths: Paths,
    folder: StrPath,
    opening: Opening,
    options: ExportOptions,
    *,
    jobs: int | None,
    overwrite: bool = True,
    fill_gaps: bool = False,
    pay: "PayJob | None" = None,
) -> list[Review]:
    """`pay` adds its flags to each file."""
    files = _source_files(paths, Path(folder).resolve())
    stream = WellStream.of(files, opening)
    sources: list[StrPath] = [*files, *opening.tables.values()]
    sources += [path for well in stream.sources if isinstance(well, Well) for path in well.files_read]
    exports = ExportFolder(folder, sources, model, overwrite)
    title = f"Predicting {model.recipe.target}" if model.recipe.target else "Classifying"
    with exports.writing(options, with_summary=True) as writer:
        exports.reviews.update((failure, Review(*failure)) for failure in stream.unreadable)
        for number, found in stream.run(_Exporter(model, fill_gaps, writer, pay), title, jobs):
            if found is None:
                exports.withdraw(number)
            elif isinstance(found, Failure):
                exports.reviews[number] = Review(*found)
            else:
                exports.publish(number, found)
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
