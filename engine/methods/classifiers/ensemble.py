"""The boosted method once it is fitted: trees and a network that vote."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.methods.classifiers import context
from lithoscope.engine.methods.fitted import WellLogs, blocks
from lithoscope.engine.methods.numerics.network import Layers
from lithoscope.engine.methods.numerics.trees import Trees

_SQUASH = 2.5  # in spreads: the furthest that a reading can pull the network


class Coding(NamedTuple):
    centre: Floats
    gain: Floats
    telltales: Ints
    """For each source that a well may lack, a column that goes missing with it."""

    def of(self, X: Floats) -> Floats:
        """For the network: scaled columns, at their median where missing, and which sources are missing."""
        scaled = np.tanh(((X - self.centre) * (self.gain / _SQUASH)).astype(np.float32, copy=False))
        missing = np.isnan(scaled)
        scaled[missing] = 0.0
        return np.hstack([_SQUASH * scaled, missing[:, self.telltales]])


@dataclass(frozen=True, eq=False)
class Ensemble:
    classes_: np.ndarray
    trees: Trees
    coding: Coding
    network: Layers
    network_vote: float
    class_weights: Floats

    def features(self, logs: WellLogs) -> Floats:
        return context.features(logs)

    def predict_proba(self, X: Floats) -> Floats:
        return np.concatenate([self._voted(X[block]) for block in blocks(len(X))])

    def refine(self, probabilities: Floats, logs: WellLogs) -> Floats:
        return context.smooth_probabilities(probabilities, logs)

    def _voted(self, X: Floats) -> Floats:
        by_trees, by_network = self.trees.probabilities(X), self.network.probabilities(self.coding.of(X))
        mixed = (1 - self.network_vote) * by_trees + self.network_vote * by_network
        weighted = mixed[:, : len(self.classes_)] * self.class_weights
        return weighted / weighted.sum(axis=1, keepdims=True)
