"""The comparison study of Dubois, Bohling and Chakrabarti (2004)."""

from collections.abc import Collection
from dataclasses import replace

from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.wells.well import Well


def study_recipes(wells: Collection[Well], shared: Recipe | None = None) -> list[Recipe]:
    """The recipes that Dubois and others (2004) compare.

    These are their three classifiers, then the network without log10 (Table 8) and equalised (Table 7).
    They share a seed, and so a split. Unless named, the inputs are those of theirs that the wells have.
    """
    shared = shared or Recipe()
    usual = default_inputs([well for well in wells if well.core.descriptions])
    inputs = shared.inputs or tuple(name for name in PRESETS["Dubois 2004"] if name in usual)
    bayes, fuzzy, ann = (
        replace(shared, method=name, settings={}, inputs=inputs) for name in ("bayes", "fuzzy", "ann")
    )
    return [bayes, fuzzy, ann, replace(ann, log10=not ann.log10), replace(ann, equalise=not ann.equalise)]
