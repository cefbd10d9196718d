"""The commands that write facies logs: classify and demo."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.parallel import allow_forking
from lithoscope.engine.cli.choices import batch_keywords, model_of
from lithoscope.engine.cli.terminal import remark, show, show_table
from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.storage.model_file import save_model
from lithoscope.engine.workflows.batch import classify_files
from lithoscope.engine.workflows.export_folder import SUMMARY

_MOST_REMARKS = 20


def classify(options: Namespace) -> int:
    keywords: dict[str, Any] = batch_keywords(options)
    model = model_of(options)
    if options.min_bed is not None:
        recipe = replace(model.recipe, min_bed=options.min_bed)
        model = replace(model, name=recipe.title, recipe=recipe)  # so that the export says so
    allow_forking()
    return report_batch(classify_files(model, options.wells, options.output, **keywords), options.output)


def demo(options: Namespace) -> int:
    from lithoscope.engine.evaluation.score_tables import summary_table
    from lithoscope.engine.evaluation.validation import evaluate
    from lithoscope.engine.formats.schemes import load_scheme
    from lithoscope.engine.learning.recipe import Recipe
    from lithoscope.engine.workflows.demo import demo_field
    from lithoscope.engine.workflows.demo_files import write_field
    from lithoscope.engine.workflows.opening import open_wells

    recipe, folder, inputs = Recipe(seed=options.seed), options.output, options.output / "synthetic-field"
    if options.wells < 2:
        raise LithoscopeError("--wells must be 2 or more.")
    files, tables = write_field(demo_field(options.wells, options.seed), inputs)
    show(f"Wrote {len(files)} synthetic wells, with tops, zones and core, to {inputs}.")
    wells = open_wells(*files, tops=tables["tops"], zones=tables["zones"], core=tables["core"])
    run = evaluate(wells, recipe, load_scheme("council-grove-8"))
    show("\nSynthetic data: these scores say nothing about real wells.")
    show_table(summary_table([run]))
    save_model(run.model, folder / "synthetic.lithomodel", core_summary=True)
    return report_batch(classify_files(run.model, files, folder, tables["tops"]), folder)


def report_batch(reviews: Sequence[Review], folder: Path, verb: str = "Classified") -> int:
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
