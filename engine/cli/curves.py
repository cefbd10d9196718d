"""What train and evaluate do when they are given --target."""

import json
import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.cli.terminal import show, show_table
from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.learning.curves.validation import evaluate_curve, train_curve
from lithoscope.engine.learning.input_choice import unused_curves
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.storage.model_file import save_model
from lithoscope.engine.summaries import curve_scores
from lithoscope.engine.wells.well import Well


def train(wells: Sequence[Well], recipe: Recipe, options: Namespace) -> None:
    model = train_curve(wells, recipe)
    save_model(model, options.output)
    inputs, target = model.preparation.inputs, model.target
    show(
        f"Trained {model.name} on {model.sample_count:,} samples, in {len(model.wells)} of the wells, "
        f"from {', '.join(inputs)}."
    )
    if target.is_log:
        show(f"{target.name} is modelled as its logarithm.")
    if unused := [name for name in unused_curves(wells, inputs) if name != target.name]:
        show(f"Curves not used: {list_first_few(unused, 20)}. --inputs takes any of them.")
    if (equations := curve_scores.equation_table(CurveRun(model))) is not None:
        show_table(equations)
    show(f"Saved {options.output}.")


def evaluate(wells: Sequence[Well], recipes: Sequence[Recipe], options: Namespace) -> None:
    seeds = range(options.seed, options.seed + max(options.seeds, 1))
    repeats = [replace(recipe, seed=seed) for recipe in recipes for seed in seeds]
    runs = [evaluate_curve(wells, recipe, options.split, options.train_only) for recipe in steps(repeats)]
    for note in (note for run in runs for note in run.notes):
        warnings.warn(note, LithoscopeWarning, stacklevel=1)
    if options.json:
        show(json.dumps([curve_scores.curve_score_record(run) for run in runs]))
        return
    if len(seeds) > 1:
        runs = [run.with_name(f"{run.name}, seed {run.model.recipe.seed}") for run in runs]
    show(f"Inputs: {', '.join(runs[0].model.preparation.inputs)}.\n")
    show_table(curve_scores.curve_summary_table(runs))
    for run in runs[:: len(seeds)]:
        show_table(curve_scores.curve_well_table(run))
