"""Facies without core: groups of the nodes of a self-organising map."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.predictor import Fit, Predictor
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.variants import input_sets, input_sets_to_fit, rows_with
from lithoscope.engine.logs.inputs import default_inputs
from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS

_SHALE_INDICATORS = ("GR", "Th", "K", "N-D", "NPHI", "DT")  # best first; each rises with clay
_CLEAN_TO_SHALY = np.array([(247, 224, 90), (235, 152, 78), (111, 174, 118), (74, 111, 150), (72, 64, 84)])


def find_electrofacies(wells: Collection[Well], groups: int, recipe: Recipe | None = None) -> Model:
    """A model of `groups` electrofacies, numbered from the cleanest to the shaliest. It uses no core."""
    wells = sorted(wells, key=lambda well: well.name)
    recipe = replace(recipe or Recipe(), method="som", equalise=False, use_edits=False)
    recipe = replace(
        recipe, inputs=recipe.inputs or tuple(n for n in default_inputs(wells) if n not in ZONE_INPUTS)
    )
    if groups < 2:
        raise LithoscopeError("Ask for two electrofacies or more.")
    preparation = Preparation.learn(wells, recipe, [np.ones(well.row_count, bool) for well in wells])
    if not set(preparation.inputs) & set(ZONE_INPUTS):
        preparation = replace(preparation, zones=())
    names, scheme = preparation.columns, _scheme(groups)
    logs = [preparation.logs(well) for well in steps(wells, "Reading logs")]
    values = np.concatenate([each.values for each in logs])
    has = input_sets(values, names)
    sets = input_sets_to_fit(has[has.any(axis=1)], names) if has.any() else []
    if not sets:
        raise LithoscopeError("Too few samples have the same inputs. Choose fewer inputs.")
    labels, fits = np.full(len(values), -1), list[Fit]()
    for columns in steps(sets, "Finding electrofacies"):
        rows = rows_with(has, columns)
        som = recipe.estimator()
        assert isinstance(som, SomClassifier)
        if not fits:
            here = values[np.ix_(rows, columns)]
            shaliness = _shaliness(here, [name for name, kept in zip(names, columns, strict=True) if kept])
            labels[rows] = som.fit_unlabelled(here, groups, shaliness).predict(here)
        elif len(rows := rows[labels[rows] >= 0]):
            # Maps on fewer logs learn the fullest map's groups, so that a code means one rock everywhere.
            som.fit(values[np.ix_(rows, columns)], labels[rows])
        else:
            continue
        fits.append(Fit(columns, som))
    by_well = np.split(labels, np.cumsum([well.row_count for well in wells])[:-1])
    examples = [
        Example(*parts, np.zeros(len(parts[2]), bool)) for parts in zip(wells, logs, by_well, strict=True)
    ]
    model = Model.assemble(examples, recipe, preparation, scheme, Predictor(tuple(fits), groups))
    return replace(model, name=f"{groups} electrofacies", from_core=False)


def map_nodes(model: Model, well: Well) -> Ints:
    """The node that each sample falls on, in the fullest map of a `som` model; -1 if it lacks an input."""
    fit, logs = model.predictor.fits[0], model.preparation.logs(well)
    assert isinstance(fit.estimator, SomClassifier)
    values = logs.values[:, fit.inputs]
    nodes, complete = np.full(len(values), -1), ~np.isnan(values).any(axis=1)
    if complete.any():
        nodes[complete] = fit.estimator.nodes(values[complete])
    return nodes


def _shaliness(values: Floats, names: list[str]) -> Floats:
    return values[:, next((names.index(name) for name in _SHALE_INDICATORS if name in names), 0)]


def _scheme(groups: int) -> Scheme:
    along = np.linspace(0, len(_CLEAN_TO_SHALY) - 1, groups)
    colours = np.array(
        [np.interp(along, range(len(_CLEAN_TO_SHALY)), band) for band in _CLEAN_TO_SHALY.T], int
    ).T
    facies = (
        replace(
            Facies.with_default_look(code - 1, code, f"Electrofacies {code}"),
            colour="#{:02x}{:02x}{:02x}".format(*colour),
            neighbours=tuple(other for other in (code - 1, code + 1) if 1 <= other <= groups),
        )
        for code, colour in enumerate(colours, start=1)
    )
    return Scheme("Electrofacies", tuple(facies))
