"""The command that finds electrofacies."""

import warnings
from argparse import Namespace
from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.cli.choices import parse_pairs
from lithoscope.engine.cli.learning import open_training_wells, save_trained, scheme_of, shared_recipe
from lithoscope.engine.cli.terminal import show_table
from lithoscope.engine.learning.clusters.finding import FieldSample, doubts_about
from lithoscope.engine.methods.registry import DEFAULT_METHOD
from lithoscope.engine.summaries.clusters import summarise_electrofacies


def electrofacies(options: Namespace) -> None:
    settings = {
        name.rpartition(".")[2]: value for name, value in parse_pairs(options.set, "NAME=VALUE").items()
    }
    recipe = replace(shared_recipe(options), method=options.method or DEFAULT_METHOD, settings=settings)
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
    save_trained(model, wells, options)
