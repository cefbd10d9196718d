"""Merging, splitting, naming and recolouring electrofacies. Each gives a new model."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.clusters.finding import FieldSample, cluster_map_of
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.methods.clustering.splitting import split_cluster
from lithoscope.engine.wells.looks import NEUTRAL_PATTERNS, choose_look, shades_of
from lithoscope.engine.wells.scheme import Facies
from lithoscope.engine.wells.well import Well


def merge_electrofacies(model: Model, codes: Collection[int], name: str = "") -> Model:
    """One electrofacies in place of several. It has the code, colour and name of the first in the scheme."""
    chosen = [_find_facies(model, code) for code in codes]
    merged = [facies for facies in model.scheme.facies if facies in chosen]
    if not 2 <= len(merged) < len(model.scheme.facies):
        raise LithoscopeError("Choose two electrofacies or more to merge, but not all of them.")
    scheme = model.scheme.merge_facies(codes, name or merged[0].name)
    return _update_count_in_name(model.with_scheme(scheme, dict.fromkeys(codes, merged[0].code)))


def split_electrofacies(model: Model, wells: Collection[Well], code: int) -> Model:
    """The model with one electrofacies split in two. Give the wells in which the model was found."""
    parent, components = _find_facies(model, code), cluster_map_of(model).components
    sample = FieldSample.draw(wells, model.recipe, like=model)
    clusters = [cluster for cluster, own in enumerate(model.class_codes) if own == code]
    before = components.assign(sample.subset)
    split = split_cluster(components, sample.subset, clusters, model.recipe.seed)
    if not np.isin(before[split.assign(sample.subset) == split.count - 1], clusters).any():
        raise LithoscopeError(f"{parent.name} has too few samples to be split.")
    new_code = max(model.scheme.codes) + 1
    look = choose_look(
        shades_of(parent.colour), NEUTRAL_PATTERNS, [each.look for each in model.scheme.facies]
    )
    child = replace(
        parent,
        code=new_code,
        name=f"Electrofacies {new_code}",
        colour=look.colour,
        pattern=look.pattern,
        merges=(),
    )
    facies = list(model.scheme.facies)
    facies.insert(facies.index(parent) + 1, replace(child, neighbours=(code,)))
    scheme = replace(model.scheme, facies=tuple(facies))
    # All that a model holds by cluster or by well is learnt again, as it now has one cluster more.
    relearnt = sample.assemble_model(split, model.recipe, scheme)
    class_codes = (*model.class_codes, new_code)
    return _update_count_in_name(replace(relearnt, name=model.name, id=model.id, class_codes=class_codes))


def restyle_electrofacies(model: Model, code: int, name: str = "", colour: str = "") -> Model:
    """The model with a new name for one electrofacies, or a new colour as #rrggbb, or both."""
    old = _find_facies(model, code)
    if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise LithoscopeError(f"{colour} is not a colour. Write it as #rrggbb.")
    new = replace(old, name=name.strip() or old.name, colour=colour.lower() or old.colour)
    facies = tuple(new if each is old else each for each in model.scheme.facies)
    return model.with_scheme(replace(model.scheme, facies=facies))


def _find_facies(model: Model, code: int) -> Facies:
    if not isinstance(model, ClusterModel):
        raise LithoscopeError(f"{model.name} was trained on core. Edit its scheme, and train it again.")
    if code not in model.scheme.codes:
        raise LithoscopeError(f"There is no electrofacies {code}. Choose from {model.scheme.codes}.")
    return model.scheme[code]


def _update_count_in_name(model: Model) -> Model:
    return replace(model, name=re.sub(r"^\d+(?= electrofacies)", str(len(model.scheme.codes)), model.name))
