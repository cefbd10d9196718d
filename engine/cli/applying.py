"""The commands that apply a model to wells, and say how far to trust it."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, flag, option, output
from lithoscope.engine.cli.terminal import remark, show, show_table

if TYPE_CHECKING:
    from lithoscope.engine.evaluation.review import Review
    from lithoscope.engine.evaluation.run import Run
    from lithoscope.engine.learning.facies.model import Model
    from lithoscope.engine.project.project import Project


_MOST_REMARKS = 20


@command(
    "Classify wells; write one LAS a well and a summary.",
    shared.add_batch,
    shared.add_core,
    shared.add_everywhere,
    shared.add_export,
    option("--mnemonic", default="", metavar="NAME", help="of the facies curve (FACIES)"),
    shared.add_lumps,
    flag("--lumped", "lump the facies as the project has saved"),
    flag("--probabilities", "add a curve for each facies"),
    flag("--facies-only", "leave out the original curves"),
    option(
        "--realisations",
        type=int,
        default=0,
        metavar="N",
        help="add N equally likely facies logs, as REAL_001 and so on",
    ),
    option("--seed", type=int, default=0, metavar="N", help="of the realisations (0)"),
    option("--min-bed", type=float, metavar="METRES", help="the thinnest bed, in place of the model's"),
    output("FOLDER"),
)
def classify(options: Namespace) -> int:
    from lithoscope.engine.base.parallel import allow_forking
    from lithoscope.engine.cli.choices import batch_keywords, export_keywords, model_of
    from lithoscope.engine.workflows.batch import classify_files
    from lithoscope.engine.workflows.opening import is_project, open_project_file

    keywords = batch_keywords(options) | export_keywords(options)
    model = model_of(options)
    if options.min_bed is not None:
        recipe = replace(model.recipe, min_bed=options.min_bed)
        model = replace(model, name=recipe.title, recipe=recipe)  # so that the export says so
    allow_forking()
    source: Model | Project = model
    if is_project(options.model):  # it lends its summation and its lumping
        project = open_project_file(options.model)
        assert project.run_in_use
        source = project.with_runs([replace(project.run_in_use, model=model)])
    return _report_batch(classify_files(source, options.wells, options.output, **keywords), options.output)


@command(
    "Predict a curve; write one LAS a well and a summary.",
    shared.add_batch,
    shared.add_everywhere,
    shared.add_export,
    flag("--fill", "add the measured curve with its gaps filled"),
    output("FOLDER"),
)
def predict(options: Namespace) -> int:
    from lithoscope.engine.base.parallel import allow_forking
    from lithoscope.engine.cli.choices import batch_keywords, export_keywords
    from lithoscope.engine.workflows.batch import predict_files
    from lithoscope.engine.workflows.opening import open_curve_model

    keywords = batch_keywords(options) | export_keywords(options)
    model = open_curve_model(options.model)
    allow_forking()
    reviews = predict_files(
        model,
        options.wells,
        options.output,
        fill_gaps=options.fill,
        everywhere=options.everywhere,
        **keywords,
    )
    return _report_batch(reviews, options.output, f"Predicted {model.target.name} in")


def _report_batch(reviews: Sequence[Review], folder: Path, verb: str = "Classified") -> int:
    from lithoscope.engine.evaluation.review import urgency
    from lithoscope.engine.workflows.export_folder import SUMMARY

    failed = [review for review in reviews if review.problem]
    doubtful = sorted((review for review in reviews if review.reasons), key=urgency)
    remarks = [f"look at {review.well}: {'; '.join(review.reasons)}." for review in doubtful]
    remarks += [f"note: {review.file}: {note}" for review in reviews for note in review.export_notes]
    if outside := [review for review in reviews if review.why_outside and not review.reasons]:
        others = f" {SUMMARY} says the same of {len(outside) - 1:,} more." if outside[1:] else ""
        remarks.insert(0, f"note: {outside[0].well}: {outside[0].why_outside}{others}")
    for text in [f"error: {review.problem}" for review in failed] + remarks[:_MOST_REMARKS]:
        remark(text)
    if len(failed) < len(reviews):
        show(f"{verb} {len(reviews) - len(failed):,} of {len(reviews):,} wells into {folder}.")
        show(f"{len(doubtful):,} need a look; {SUMMARY} there has every well's outcome.")
    return int(bool(failed))


@command(
    "Do the whole job on a synthetic field.",
    option("--wells", type=int, default=14, metavar="N", help="the size of the field (14)"),
    option("--seed", type=int, default=0, metavar="N"),
    output("FOLDER"),
)
def demo(options: Namespace) -> int:
    from lithoscope.engine.evaluation.score_tables import summary_table
    from lithoscope.engine.evaluation.validation import evaluate
    from lithoscope.engine.formats.schemes import load_scheme
    from lithoscope.engine.learning.recipe import Recipe
    from lithoscope.engine.storage.model_file import save_model
    from lithoscope.engine.workflows.batch import classify_files
    from lithoscope.engine.workflows.demo import demo_field, write_field
    from lithoscope.engine.workflows.opening import open_wells

    recipe, folder, inputs = Recipe(seed=options.seed), options.output, options.output / "synthetic-field"
    if options.wells < 2:
        raise LithoscopeError("--wells must be 2 or more.")
    files, tables = write_field(demo_field(options.wells, options.seed), inputs)
    show(f"Wrote {len(files)} synthetic wells, with tops, zones and core, to {inputs}.")
    wells = open_wells(*files, tops=tables["tops"], zones=tables["zones"], core=tables["core"])
    run = cast("Run", evaluate(wells, recipe, load_scheme("council-grove-8")))
    show("\nSynthetic data: these scores say nothing about real wells.")
    show_table(summary_table([run]))
    save_model(run.model, folder / "synthetic.lithomodel", core_summary=True)
    return _report_batch(classify_files(run.model, files, folder, tables["tops"]), folder)


@command(
    "Score a model against wells' core, blind or in training.",
    shared.add_model,
    shared.add_wells,
    shared.add_core,
    shared.add_everywhere,
    shared.add_json,
)
def score(options: Namespace) -> int:
    from lithoscope.engine.cli.choices import model_of, wells_of
    from lithoscope.engine.evaluation.score_tables import with_short_names
    from lithoscope.engine.evaluation.well_scores import score_table, score_well

    model = model_of(options)
    cored = [well for well in wells_of(options) if well.core.descriptions]
    if not cored:
        raise LithoscopeError("No well has core facies. Give --core or --label.")
    scores = []
    for well in steps(cored, "Scoring"):
        try:
            scores.append(score_well(model, well))
        except LithoscopeError as error:
            remark(f"error: {error}")
    if options.json:
        show(json.dumps([each.record() for each in scores]))
    elif scores:
        show_table(score_table(scores))
        for each in scores:
            show_table(with_short_names(each.pivot_table()))
    return int(len(scores) < len(cored))


@command(
    "Say why one depth is given its facies.",
    shared.add_model,
    shared.add_wells,
    shared.add_core,
    shared.add_everywhere,
    option("--well", default="", metavar="NAME", help="which well, if several are given"),
    option("--depth", type=float, required=True, help="measured depth, in the well's unit"),
)
def why(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import model_of, wells_of
    from lithoscope.engine.evaluation.explanation import explain_depth
    from lithoscope.engine.wells.matching import WellFinder

    model, wells = model_of(options), wells_of(options)
    named = WellFinder(wells).find(options.well) if options.well else wells
    if len(named) != 1:
        raise LithoscopeError(f"Name one well with --well, from {list_first_few([w.name for w in wells])}.")
    explanation = explain_depth(model, named[0], options.depth, wells)
    show(f"{explanation.place}: {explanation.describe()}\n")
    show_table(explanation.driver_table())
    if explanation.similar:
        show_table(explanation.similar_table())
    else:
        show("To see similar cored intervals, add the cored wells, with --core or --label.")
