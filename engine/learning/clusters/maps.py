"""The self-organising map of a `som` model, whether it was trained on core or found electrofacies."""

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.methods.clustering.cluster_map import ClusterMap
from lithoscope.engine.wells.well import Well


class NodeMap(NamedTuple):
    """Each array is rows by columns."""

    facies: Ints
    """As positions in the model's scheme."""
    hits: Ints
    u_matrix: Floats
    planes: dict[str, Floats]
    """By input, what each node reads."""


def node_map(model: Model) -> NodeMap:
    fit, names = model.predictor.fits[0], model.preparation.columns
    hits: Ints
    if isinstance(som := fit.estimator, SomClassifier):
        names = tuple(np.compress(fit.inputs, names).tolist())
        weights, readings, hits = som.weights_, som.codebook(), som.hits_
        facies = (som.node_probabilities_ @ model.merging[som.classes_]).argmax(axis=1)
    elif isinstance(som, ClusterMap) and som.components.hits is not None:
        hits = som.components.hits
        weights = som.components.centres.reshape(*hits.shape, -1)
        readings, facies = som.scaling.unscale(weights), model.merging[som.components.labels].argmax(axis=1)
    else:
        raise LithoscopeError(f"{model.name} has no map to show.")
    planes = {model.preparation.title_of(name): readings[..., at] for at, name in enumerate(names)}
    shape = weights.shape[:2]
    return NodeMap(facies.reshape(shape), hits.reshape(shape), _u_matrix(weights), planes)


def map_nodes(model: Model, well: Well) -> Ints:
    """The node that each sample falls on, as row * columns + column; -1 if it lacks the inputs."""
    fit, logs = model.predictor.fits[0], model.preparation.logs(well)
    nodes = np.full(well.row_count, -1)
    if isinstance(som := fit.estimator, ClusterMap):
        if (usable := ~np.isnan(logs.values).all(axis=1)).any():
            nodes[usable] = som.components.nearest(som.scaling.fill_missing(som.scaling.scale(logs)[usable]))
    elif isinstance(som, SomClassifier):
        values = logs.values[:, fit.inputs]
        if (usable := ~np.isnan(values).any(axis=1)).any():
            nodes[usable] = som.nodes(values[usable])
    return nodes


def _u_matrix(weights: Floats) -> Floats:
    """Each node's mean distance to those above, below and beside it, in standard deviations."""
    padded = np.pad(weights, ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    around = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    apart = np.linalg.norm(around - weights, axis=3)
    return np.nansum(apart, axis=0) / np.maximum(np.isfinite(apart).sum(axis=0), 1)
