"""The neural network of Dubois and others (2004) and Aliouane and others (2013)."""

from dataclasses import dataclass
from itertools import product
from math import ceil
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state

from lithoscope.engine.base.arrays import Floats, Ints, blocks
from lithoscope.engine.base.progress import steps
from lithoscope.engine.methods.contract import Classifier, Setting, mean_and_scale
from lithoscope.engine.methods.numerics import network
from lithoscope.engine.methods.numerics.adam import train_together
from lithoscope.engine.methods.numerics.sampling import cap_rows, capped_by_class, folds

_SEARCHED_UNITS = (10, 25, 50)
_SEARCHED_DAMPING = (10.0, 3.0, 1.0, 0.3, 0.1, 0.01)
_FOLDS = 3
_MOST_SEARCHED = 4000
_MOST_SCALED = 8000
_MOST_POOLED = 40_000
_BATCHES_IN_AN_ITERATION = 2
_CAUTIOUS_DAMPING = 6.0
_ONE_NETWORK = {"networks": 1, "caution": 0.0, "search": False}
_AS_PUBLISHED = {"iterations": 100, "optimiser": "lbfgs", **_ONE_NETWORK}


@dataclass(eq=False, repr=False)
class NetworkClassifier(Classifier):
    """Minimises cross-entropy summed over samples + damping * the sum of squared weights, as R's nnet."""

    units: int = 50
    damping: float = 0.01
    iterations: int = 220
    networks: int = 10
    caution: float = 0.35
    search: bool = False
    max_samples: int = 8000
    random_state: int = 0
    optimiser: str = "adam"

    title = "Neural network"
    summary = (
        "One hidden layer of sigmoid units: the best of the three that Dubois and others (2004) compared."
    )
    settings: ClassVar[tuple[Setting, ...]] = (
        Setting(
            "units",
            "Hidden units",
            "More units can draw more intricate boundaries between facies, and take longer to train.",
            1,
            200,
        ),
        Setting(
            "damping",
            "Damping",
            "Holds the weights down to prevent overtraining. Raise it if the training wells score far "
            "better than held-out ones.",
            0,
            100,
        ),
        Setting(
            "iterations",
            "Iterations",
            "How long to train. An iteration is two small batches for adam, or one step over all the samples "
            "for lbfgs.",
            1,
            10_000,
        ),
        Setting(
            "optimiser",
            "Optimiser",
            "How the weights are found. Both reach like scores: adam is several times quicker, and lbfgs "
            "is nearer to the published networks.",
            choices=("adam", "lbfgs"),
        ),
        Setting(
            "networks",
            "Networks averaged",
            "Networks trained from different random starts, whose probabilities are averaged. More are "
            "steadier and slower; the published networks are single.",
            1,
            25,
        ),
        Setting(
            "caution",
            "Caution",
            "The share of the vote given to one more, heavily damped network. It settles samples on which "
            "the others disagree, which helps in new wells. The presets use none.",
            0,
            0.9,
        ),
        Setting(
            "search",
            "Search size and damping",
            "Choose hidden units and damping, in place of those given, by holding out parts of the "
            "training data. Training takes about three times as long.",
        ),
        Setting(
            "max_samples",
            "Most training samples",
            "Above this number for each network, the samples are thinned, the commonest facies first. "
            "Every facies keeps its share of the weight.",
            100,
            50_000,
        ),
    )
    presets = {  # noqa: RUF012
        "Dubois 2004": {"units": 50, "damping": 0.1, **_AS_PUBLISHED},
        # They name no size or damping: this is a small network with next to none.
        "Aliouane 2013": {"units": 10, "damping": 0.001, **_AS_PUBLISHED},
    }
    calibration_folds = 2
    calibration_share = 0.5
    # Inputs that repeat each other, as PHI, NPHI and RHOB do, leave only noise to magnify.
    _LEAST_VARIANCE = 0.1

    def lighter_settings(self) -> dict[str, Any]:
        return {"networks": ceil(self.networks / 4), "iterations": ceil(self.iterations / 3)}

    def _learn_coding(self, X: Floats, labels: Ints) -> None:
        """Prepare `_encode`."""

    def _encode(self, X: Floats) -> Floats:
        """What the network is told about each sample, before scaling."""
        return X

    def _scale(self, X: Floats) -> Floats:
        return np.vstack([(self._encode(X[block]) - self.mean_) @ self.scaling_ for block in blocks(len(X))])

    def _learn_scaling(self, X: Floats) -> None:
        """Standardise and decorrelate, so that a small difference between two like logs can count."""
        coded = self._encode(X)
        self.mean_, scale = mean_and_scale(coded)
        standard = (coded - self.mean_) / scale
        variances, axes = np.linalg.eigh(standard.T @ standard / len(X))
        whitening = axes / np.sqrt(np.maximum(variances, self._LEAST_VARIANCE)) @ axes.T
        self.scaling_ = whitening / scale[:, None]

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        random = check_random_state(self.random_state)
        self.units_, self.damping_ = self.units, self.damping
        if self.search:
            self.units_, self.damping_ = self._search_size(X, labels, wells, random)
        self._learn_coding(X, labels)
        self._learn_scaling(X[cap_rows(len(X), _MOST_SCALED, random)])
        dampings = [self.damping_] * self.networks
        votes = [(1 - self.caution) / self.networks] * self.networks
        if self.caution:
            dampings.append(max(self.damping_, _CAUTIOUS_DAMPING))
            votes.append(self.caution)
        train = self._train_by_lbfgs if self.optimiser == "lbfgs" else self._train_by_adam
        trained = train(X, labels, np.array(dampings), random)
        self.hidden_weights_, self.output_weights_ = map(np.stack, zip(*trained, strict=True))
        self.votes_ = np.array(votes)

    def _train_by_adam(
        self, X: Floats, labels: Ints, dampings: Floats, random: np.random.RandomState
    ) -> list[network.Layers]:
        most = max(self.max_samples, min(self.max_samples * self.networks, _MOST_POOLED))
        rows, importance = capped_by_class(labels, most, random)
        importance *= min(self.max_samples / len(rows), 1.0)  # damping counts as much as for one draw
        batches = _BATCHES_IN_AN_ITERATION * self.iterations
        return train_together(
            self._scale(X[rows]),
            labels[rows],
            importance,
            len(self.classes_),
            self.units_,
            dampings,
            batches,
            random,
        )

    def _train_by_lbfgs(
        self, X: Floats, labels: Ints, dampings: Floats, random: np.random.RandomState
    ) -> list[network.Layers]:
        trained = []
        for damping in steps(dampings.tolist()):
            rows, importance = capped_by_class(labels, self.max_samples, random)
            objective = network.Objective(
                self._scale(X[rows]), labels[rows], importance, len(self.classes_), self.units_, damping
            )
            trained.append(network.train(objective, self.iterations, random))
        return trained

    def _search_size(
        self, X: Floats, labels: Ints, wells: np.ndarray | None, random: np.random.RandomState
    ) -> tuple[int, float]:
        """The units and damping that get most held-out samples right; in a tie, the simplest network."""
        rows = cap_rows(len(X), _MOST_SEARCHED, random)
        splits = folds(X[rows], None if wells is None else wells[rows], _FOLDS, random)
        if not splits:
            return self.units, self.damping
        correct = dict.fromkeys(product(_SEARCHED_UNITS, _SEARCHED_DAMPING), 0)
        for (units, damping), (fit, held) in steps(list(product(correct, splits))):
            changes = {"units": units, "damping": damping, **_ONE_NETWORK}
            trial = type(self)(**self.get_params() | changes).fit(X[rows[fit]], labels[rows[fit]])
            correct[units, damping] += np.sum(trial.predict(X[rows[held]]) == labels[rows[held]])
        return max(correct, key=correct.__getitem__)

    def _probabilities(self, X: Floats) -> Floats:
        scaled, networks = self._scale(X), map(network.Layers, self.hidden_weights_, self.output_weights_)
        return np.average([each.probabilities(scaled) for each in networks], axis=0, weights=self.votes_)
