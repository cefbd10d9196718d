"""The commands that train models, and score them on held-out wells."""

from __future__ import annotations

import json
import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.cli import arguments as shared
from lithoscope.engine.cli.arguments import command, flag, option, output
from lithoscope.engine.cli.terminal import ask, remark, show, show_table
from lithoscope.engine.methods.registry import (
    CLUSTER_METHODS,
    CURVE_METHODS,
    DEFAULT_CLUSTER_METHOD,
    DEFAULT_METHOD,
    METHODS,
    classifier_class,
    clusterer_class,
    regressor_class,
)

if TYPE_CHECKING:
    from lithoscope.engine.evaluation.run import AnyModel, CurveRun
    from lithoscope.engine.learning.facies.model import Model
    from lithoscope.engine.learning.recipe import Recipe
    from lithoscope.engine.wells.well import Well


_METHOD_HELP = f"{', '.join(METHODS)} ({DEFAULT_METHOD})"
_CLUSTER_METHOD_HELP = f"{', '.join(CLUSTER_METHODS)} ({DEFAULT_CLUSTER_METHOD})"
_CORE_SUMMARY_HELP = (
    "whether the file keeps any summary of the cored wells that the model uses (asked, or else kept)"
)


@command(
    "Train a model of facies, or with --target of a curve.",
    shared.add_inputs,
    shared.add_labels,
    option("--method", type=str.lower, metavar="M", help=_METHOD_HELP),
    shared.add_training,
    shared.add_target,
    option("--core-summary", choices=("keep", "drop"), help=_CORE_SUMMARY_HELP),
    output("MODEL"),
)
def train(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import open_training_wells, recipes_of, scheme_of
    from lithoscope.engine.learning import training

    (recipe,), scheme = recipes_of(options, [options.method or DEFAULT_METHOD]), scheme_of(options)
    wells = open_training_wells(options)
    _save_trained(training.train(wells, recipe, scheme), wells, options)


def _save_trained(model: AnyModel, wells: Sequence[Well], options: Namespace) -> None:
    from lithoscope.engine.evaluation.run import CurveRun
    from lithoscope.engine.learning.curves.model import CurveModel
    from lithoscope.engine.learning.input_choice import unused_curves
    from lithoscope.engine.storage.model_file import save_model
    from lithoscope.engine.summaries.curve_scores import equation_table

    core_summary = isinstance(model, CurveModel) or _keeps_core_summary(model, options)
    save_model(model, options.output, core_summary=core_summary)
    inputs = model.recipe.inputs
    show(
        f"Trained {model.name} on {model.sample_count:,} samples, in {len(model.wells)} of the wells, "
        f"from {', '.join(inputs)}."
    )
    unused = unused_curves([well for well in wells if well.name in model.wells], inputs)
    if unused := [name for name in unused if name != model.recipe.target]:
        show(f"Curves not used: {list_first_few(unused, 20)}. --inputs takes any of them.")
    if isinstance(model, CurveModel):
        if model.target.is_log:
            show(f"{model.target.name} is modelled as its logarithm.")
        if (equations := equation_table(CurveRun(model))) is not None:
            show_table(equations)
    show(f"Saved {options.output}.")


def _keeps_core_summary(model: Model, options: Namespace) -> bool:
    """It asks at a terminal. A script cannot be asked, and must get the model that `evaluate` scored."""
    from lithoscope.engine.storage.model_file import CORE_SUMMARY

    if chosen := getattr(options, "core_summary", None):
        return bool(chosen == "keep")
    if not model.has_core_summary:
        return True
    remark(f"note: This model {CORE_SUMMARY}")
    if (answer := ask("Keep it in the file?")) is None:
        remark("note: It is kept. Before you share the model, train with --core-summary drop.")
    return answer is not False


@command(
    "Score methods on held-out wells.",
    shared.add_inputs,
    shared.add_labels,
    option("--method", action="append", type=str.lower, metavar="M", help=f"{_METHOD_HELP}; may be repeated"),
    shared.add_training,
    shared.add_target,
    partial(shared.add_scoring, split="wells"),
    option("--thin", type=float, default=1.0, metavar="METRES", help="what counts as a thin bed (1)"),
)
def evaluate(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import open_training_wells, recipes_of
    from lithoscope.engine.evaluation import score_tables

    recipes = recipes_of(options, dict.fromkeys(options.method or [DEFAULT_METHOD]))
    wells = open_training_wells(options)
    if recipes[0].target:
        _show_curve_scores(_score_recipes(options, wells, recipes))
    elif repeats := _score_recipes(options, wells, recipes):
        for runs in repeats:
            show_table(score_tables.summary_table(runs))
            if score := runs[0].score():
                pivot = score_tables.pivot_table(score, runs[0].model.scheme)
                show_table(score_tables.with_short_names(pivot))
                show_table(score_tables.well_table(runs[0]))
        if len(thin := score_tables.thin_bed_table([runs[0] for runs in repeats], options.thin)):
            show_table(thin)


def _show_curve_scores(repeats: list[list[CurveRun]]) -> None:
    from lithoscope.engine.summaries import curve_scores

    if not repeats:
        return
    if len(repeats[0]) > 1:
        repeats = [
            [run.with_name(f"{run.name}, seed {run.model.recipe.seed}") for run in runs] for runs in repeats
        ]
    show(f"Inputs: {', '.join(repeats[0][0].model.preparation.inputs)}.\n")
    show_table(curve_scores.curve_summary_table([run for runs in repeats for run in runs]))
    for runs in repeats:
        show_table(curve_scores.curve_well_table(runs[0]))


def _score_recipes(options: Namespace, wells: Sequence[Well], recipes: Sequence[Recipe]) -> list[list[Any]]:
    """Runs by recipe and seed; or none, once they have been printed as JSON."""
    from lithoscope.engine.cli.choices import scheme_of
    from lithoscope.engine.evaluation import score_tables, validation
    from lithoscope.engine.evaluation.run import Run
    from lithoscope.engine.summaries.curve_scores import curve_score_record

    scheme, seeds = scheme_of(options), range(options.seed, options.seed + max(options.seeds, 1))
    repeats = [
        [
            validation.evaluate(
                wells, replace(recipe, seed=s), scheme, options.split, options.train_only, scores_only=True
            )
            for s in steps(seeds)
        ]
        for recipe in steps(recipes)
    ]
    for note in (note for runs in repeats for note in runs[0].notes):
        warnings.warn(note, LithoscopeWarning, stacklevel=1)
    if not options.json:
        return repeats
    records = []
    for run in (run for runs in repeats for run in runs):
        records += score_tables.score_records(run) if isinstance(run, Run) else [curve_score_record(run)]
    show(json.dumps(records))
    return []


@command(
    "Run the comparison study of Dubois and others (2004).",
    shared.add_inputs,
    shared.add_labels,
    partial(shared.add_scoring, split="random"),
)
def study(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import open_training_wells, recipe_of
    from lithoscope.engine.evaluation import score_tables
    from lithoscope.engine.learning.recipe import study_recipes

    wells = open_training_wells(options)
    if repeats := _score_recipes(options, wells, study_recipes(wells, recipe_of(options))):
        show_table(score_tables.split_table(repeats[0][0]))
        for runs in repeats:
            show_table(score_tables.summary_table(runs))


@command(
    "Make a model of facies without core.",
    shared.add_inputs,
    option("--groups", type=int, default=4, metavar="N", help="how many facies to find (4)"),
    option("--method", type=str.lower, choices=CLUSTER_METHODS, metavar="M", help=_CLUSTER_METHOD_HELP),
    shared.add_settings,
    shared.add_labels,
    flag("--suggest", "print the evidence for 2 to 20 electrofacies"),
    flag("--describe", "print each one's thickness, wells and logs"),
    flag("--name-from-core", "name each after the core facies that is commonest in it"),
    output("MODEL"),
)
def electrofacies(options: Namespace) -> None:
    from lithoscope.engine.cli.choices import open_training_wells, parse_pairs, recipe_of, scheme_of
    from lithoscope.engine.learning.clusters.finding import FieldSample, doubts_about
    from lithoscope.engine.summaries.clusters import summarise_electrofacies

    settings = {
        name.rpartition(".")[2]: value for name, value in parse_pairs(options.set, "NAME=VALUE").items()
    }
    recipe = replace(recipe_of(options), method=options.method or DEFAULT_METHOD, settings=settings)
    wells = open_training_wells(options)
    sample = FieldSample.draw(wells, recipe)
    if options.suggest:
        show_table(sample.compare_counts())
    model = sample.find_model(options.groups)
    wants_core = options.core or options.label or options.name_from_core
    if wants_core or options.describe:
        summary = summarise_electrofacies(model, sample.wells, scheme_of(options))
        show_table(summary.table())
        if wants_core:
            show_table(summary.core_table())
            show_table(summary.naming_score())
        if options.name_from_core:
            model = summary.name_from_core()
    for note in doubts_about(model, wells):
        warnings.warn(note, LithoscopeWarning, stacklevel=1)
    _save_trained(model, wells, options)


@command("List the methods and their settings.")
def methods(options: Namespace) -> None:
    estimators = [(method, classifier_class(method)()) for method in METHODS]
    for_curves = [(f"{method}, with --target", regressor_class(method)()) for method in CURVE_METHODS]
    for_clusters = [(f"{method}, for electrofacies", clusterer_class(method)()) for method in CLUSTER_METHODS]
    for method, estimator in estimators + for_curves + for_clusters:
        show(f"{method}: {estimator.summary}")
        for setting in estimator.settings:
            choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
            show(f"  {setting.name}={getattr(estimator, setting.name)}  {setting.help}{choices}")
