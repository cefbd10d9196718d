"""The commands that write facies logs: classify and demo."""

import gc
import sys
import threading
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base import parallel
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.cli.terminal import remark, show, show_table
from lithoscope.engine.evaluation.review import Review, urgency
from lithoscope.engine.storage.model_file import load_model, save_model
from lithoscope.engine.workflows.batch import SUMMARY, classify_files

_MOST_REMARKS = 20


def classify(options: Namespace) -> int:
    if options.jobs is not None and options.jobs < 1 and options.jobs != -1:
        raise LithoscopeError("--jobs must be 1 or more.")
    parallel.may_fork = sys.platform == "linux" and threading.active_count() == 1
    model = load_model(options.model)
    gc.freeze()  # or each forked worker would copy the pages that the collector touches
    bytes(30 << 20)  # once glibc has freed a block this large, it reuses memory where it would map it afresh
    if options.min_bed is not None:
        recipe = replace(model.recipe, min_bed=options.min_bed)
        model = replace(model, name=recipe.title, recipe=recipe)  # so that the export says so
    forms = options.probabilities, options.facies_only
    return _report(
        classify_files(model, options.wells, options.output, options.tops, *forms, options.jobs),
        options.output,
    )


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
    save_model(run.model, folder / "synthetic.lithomodel")
    return _report(classify_files(run.model, files, folder, tables["tops"]), folder)


def _report(reviews: Sequence[Review], folder: Path) -> int:
    failed = [review for review in reviews if review.problem]
    doubtful = sorted((review for review in reviews if review.reasons), key=urgency)
    remarks = [f"look at {review.well}: {'; '.join(review.reasons)}." for review in doubtful]
    remarks += [f"note: {review.file}: {note}" for review in reviews for note in review.export_notes]
    for text in [f"error: {review.problem}" for review in failed] + remarks[:_MOST_REMARKS]:
        remark(text)
    if len(failed) < len(reviews):
        show(f"Classified {len(reviews) - len(failed):,} of {len(reviews):,} wells into {folder}.")
        show(f"{len(doubtful):,} need a look; {SUMMARY} there has every well's outcome.")
    return int(bool(failed))
