"""Trees and a network that vote. It is one member of a `Committee`, and the whole of a format 1 model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, blocks
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.fitted import Fitted, WellLogs
from lithoscope.engine.methods.numerics.network import Layers
from lithoscope.engine.methods.numerics.trees import Trees

_SQUASH = 2.5  # scaled features stay within this many spreads of the median, so that a spike counts little


class Coding(NamedTuple):
    """How features are scaled for the network and the discriminant."""

    centre: Floats
    gain: Floats
    missing_indicator_columns: Ints
    """For each source that a well may lack, a column that goes missing with it."""

    def scale(self, X: Floats) -> tuple[Floats, Mask]:
        """The columns in spreads from their medians, 0 where missing; and which are missing."""
        scaled = ((X - self.centre) * (self.gain / _SQUASH)).astype(np.float32, copy=False)
        missing = np.isnan(scaled)
        np.copyto(scaled, 0.0, where=missing)
        np.tanh(scaled, out=scaled)
        scaled *= _SQUASH
        return scaled, missing

    def network_inputs(self, scaled: Floats, missing: Mask) -> Floats:
        return np.hstack([scaled, missing[:, self.missing_indicator_columns]])


@dataclass(frozen=True, eq=False)
class Ensemble(Fitted):
    classes_: np.ndarray
    trees: Trees
    coding: Coding
    network: Layers
    network_vote: float
    class_weights: Floats

    def feature_blocks(self, logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
        return context.feature_blocks(logs, may_thin=False)

    def predict_proba(self, X: Floats) -> Floats:
        X = X[:, : len(self.coding.centre)]
        return np.concatenate([self.vote(X[block], *self.coding.scale(X[block])) for block in blocks(len(X))])

    def refine(self, probabilities: Floats, logs: WellLogs) -> Floats:
        return context.smooth_probabilities(probabilities, logs)

    def known_settings(self) -> dict[str, Any]:
        """Format 1 had neither, so today's defaults would misdescribe it."""
        return {"adapt": False, "offset_wells": False}

    def vote(self, X: Floats, scaled: Floats, missing: Mask) -> Floats:
        """Probabilities for a block of features, given also as `Coding.scale` leaves them."""
        by_trees = self.trees.probabilities(X)
        by_network = self.network.probabilities(self.coding.network_inputs(scaled, missing))
        mixed = (1 - self.network_vote) * by_trees + self.network_vote * by_network
        weighted = mixed[:, : len(self.classes_)] * self.class_weights
        return weighted / weighted.sum(axis=1, keepdims=True)
