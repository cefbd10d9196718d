"""The commands that train: train, evaluate and study."""

import json
import warnings
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import list_first_few, name_key, split_list
from lithoscope.engine.base.progress import steps
from lithoscope.engine.cli import curves
from lithoscope.engine.cli.choices import opening_of, parse_pairs, selection_of
from lithoscope.engine.cli.terminal import ask, remark, show, show_table
from lithoscope.engine.evaluation import score_tables, validation
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.atomic import refuse_other_kind, refuse_source
from lithoscope.engine.formats.costs import load_costs
from lithoscope.engine.formats.schemes import load_scheme
from lithoscope.engine.learning.input_choice import unused_curves
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.recipe import Recipe, Value
from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.methods.registry import (
    CLUSTER_METHODS,
    CURVE_METHODS,
    DEFAULT_METHOD,
    METHODS,
    classifier_class,
    clusterer_class,
    regressor_class,
)
from lithoscope.engine.storage.model_file import CORE_SUMMARY, save_model
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.opening import find_project, open_field
from lithoscope.engine.workflows.preparing import normalise
from lithoscope.engine.workflows.study import study_recipes


def train(options: Namespace) -> None:
    (recipe,), scheme = _make_recipes(options, [options.method or DEFAULT_METHOD]), scheme_of(options)
    wells = open_training_wells(options)
    if recipe.target:
        curves.train(wells, recipe, options)
    else:
        save_trained(validation.train(wells, recipe, scheme), wells, options)


def evaluate(options: Namespace) -> None:
    recipes = _make_recipes(options, dict.fromkeys(options.method or [DEFAULT_METHOD]))
    if recipes[0].target:
        curves.evaluate(open_training_wells(options), recipes, options)
    elif repeats := _score_recipes(options, open_training_wells(options), recipes):
        for runs in repeats:
            show_table(score_tables.summary_table(runs))
            if score := runs[0].score():
                pivot = score_tables.pivot_table(score, runs[0].model.scheme)
                show_table(score_tables.with_short_names(pivot))
                show_table(score_tables.well_table(runs[0]))
        if len(thin := score_tables.thin_bed_table([runs[0] for runs in repeats], options.thin)):
            show_table(thin)


def study(options: Namespace) -> None:
    wells = open_training_wells(options)
    if repeats := _score_recipes(options, wells, study_recipes(wells, shared_recipe(options))):
        show_table(score_tables.split_table(repeats[0][0]))
        for runs in repeats:
            show_table(score_tables.summary_table(runs))


def methods(options: Namespace) -> None:
    estimators = [(method, classifier_class(method)()) for method in METHODS]
    for_curves = [(f"{method}, with --target", regressor_class(method)()) for method in CURVE_METHODS]
    for_clusters = [(f"{method}, for electrofacies", clusterer_class(method)()) for method in CLUSTER_METHODS]
    for method, estimator in estimators + for_curves + for_clusters:
        show(f"{method}: {estimator.summary}")
        for setting in estimator.settings:
            choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
            show(f"  {setting.name}={getattr(estimator, setting.name)}  {setting.help}{choices}")


def _score_recipes(options: Namespace, wells: Sequence[Well], recipes: Sequence[Recipe]) -> list[list[Run]]:
    """Runs by recipe and seed; or none, once they have been printed as JSON."""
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
    records = [record for runs in repeats for run in runs for record in score_tables.score_records(run)]
    show(json.dumps(records))
    return []


def open_training_wells(options: Namespace) -> list[Well]:
    opening = opening_of(options)
    wells = open_field(options.wells, opening)
    for log, text in parse_pairs(getattr(options, "normalise", []), "LOG=WELL").items():
        is_whole_name = ":" not in text or WellFinder(wells).find(text)
        reference, _, zones = (text, "", "") if is_whole_name else text.rpartition(":")
        wells = normalise(wells, log, reference, split_list(zones))
    if "output" in options:
        named = [getattr(options, kind, None) for kind in ("scheme", "costs", "core_shifts")]
        read = [path for well in wells for path in well.files_read]
        refuse_source(options.output, [*options.wells, *filter(None, named), *read])
        refuse_other_kind(options.output, "model")
    if noted := [well.name for well in wells if well.notes]:
        note = f"The reader has notes on {list_first_few(noted, 3)}; `inspect` shows them."
        warnings.warn(note, LithoscopeWarning, stacklevel=1)
    return wells


def scheme_of(options: Namespace) -> Scheme | None:
    """The one named, or else the one that a project among the wells reads its core with."""
    if options.scheme:
        return load_scheme(options.scheme)
    project = find_project(options.wells)
    return project.scheme if project else None


def shared_recipe(options: Namespace) -> Recipe:
    presets = {name_key(name): inputs for name, inputs in PRESETS.items()}
    return Recipe(
        inputs=presets.get(name_key(options.inputs), split_list(options.inputs)),
        log10=not options.no_log10,
        equalise=getattr(options, "equalise", False),
        min_bed=getattr(options, "min_bed", 0.0),
        decision=getattr(options, "decision", "likeliest"),
        costs=load_costs(options.costs) if getattr(options, "costs", None) else None,
        everywhere=getattr(options, "everywhere", False),
        seed=options.seed,
        target=getattr(options, "target", "").strip(),
        target_scale=getattr(options, "target_scale", ""),
        scales={name: scale.lower() for name, scale in parse_pairs(options.scale, "INPUT=SCALE").items()},
        selection=selection_of(options),
    )


def _make_recipes(options: Namespace, methods: Iterable[str]) -> list[Recipe]:
    """A setting goes to the method that it names, or else to each that has it."""
    settings: dict[str, dict[str, Value]] = {method: {} for method in methods}
    class_of = regressor_class if getattr(options, "target", "") else classifier_class
    for text in options.set:
        key, equals, value = map(str.strip, text.partition("="))
        only, _, name = key.rpartition(".")
        takers = [
            m for m in settings if only in ("", m) and any(s.name == name for s in class_of(m).settings)
        ]
        if not (equals and takers):
            raise LithoscopeError(
                f"{text} is no setting of {' or '.join(settings)}. `lithoscope-cli methods` lists them."
            )
        for method in takers:
            settings[method][name] = value
    recipes = [
        replace(shared_recipe(options), method=method, settings=own) for method, own in settings.items()
    ]
    for recipe in recipes:  # a bad method or setting is reported before any well is read
        if recipe.target:
            recipe.regressor()
        else:
            recipe.estimator()
    return recipes


def _keeps_core_summary(model: Model, options: Namespace) -> bool:
    """It asks at a terminal. A script cannot be asked, and must get the model that `evaluate` scored."""
    if chosen := getattr(options, "core_summary", None):
        return bool(chosen == "keep")
    if not model.has_core_summary:
        return True
    remark(f"note: This model {CORE_SUMMARY}")
    if (answer := ask("Keep it in the file?")) is None:
        remark("note: It is kept. Before you share the model, train with --core-summary drop.")
    return answer is not False


def save_trained(model: Model, wells: Sequence[Well], options: Namespace) -> None:
    save_model(model, options.output, core_summary=_keeps_core_summary(model, options))
    samples, inputs = int(model.class_counts.sum()), ", ".join(model.recipe.inputs)
    show(f"Trained {model.name} on {samples:,} samples, in {len(model.wells)} of the wells, from {inputs}.")
    if unused := unused_curves([well for well in wells if well.name in model.wells], model.recipe.inputs):
        show(f"Curves not used: {list_first_few(unused, 20)}. --inputs takes any of them.")
    show(f"Saved {Path(options.output)}.")
