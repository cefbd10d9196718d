"""The neural network of both papers."""

from itertools import product

import numpy as np
from sklearn.utils import check_random_state

from lithoscope.engine.arrays import Floats, Ints
from lithoscope.engine.classifiers import network
from lithoscope.engine.classifiers.base import Setting
from lithoscope.engine.classifiers.blockwise import BlockwiseClassifier, mean_and_scale
from lithoscope.engine.classifiers.sampling import capped, capped_by_class, folds
from lithoscope.engine.progress import steps

_SEARCHED_UNITS = (10, 25, 50)
_SEARCHED_DAMPING = (3.0, 1.0, 0.3, 0.1, 0.03)
_FOLDS, _MOST_SEARCHED = 3, 4000


class NetworkClassifier(BlockwiseClassifier):
    """Minimises cross-entropy summed over samples + damping * the sum of squared weights, as R's nnet."""

    title = "Neural network"
    summary = "One hidden layer of sigmoid units: the best of the 2004 report's three classifiers."
    settings: tuple[Setting, ...] = (  # type: ignore[misc]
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
        Setting("iterations", "Iterations", "The most steps that training may take.", 1, 10_000),
        Setting(
            "networks",
            "Networks averaged",
            "Networks trained from different random starts, whose probabilities are averaged. More are "
            "steadier and slower; the papers use one.",
            1,
            25,
        ),
        Setting(
            "search",
            "Search size and damping",
            "Choose hidden units and damping, in place of those given, by holding out parts of the "
            "training data. Training takes about ten times as long.",
        ),
        Setting(
            "max_samples",
            "Most training samples",
            "Above this number, the commonest facies are thinned at random to save time. Each facies "
            "keeps its full weight.",
            100,
            200_000,
        ),
    )
    presets = {  # noqa: RUF012
        "Dubois 2004": {"units": 50, "damping": 0.1, "iterations": 100, "networks": 1, "search": False},
        "Aliouane 2013": {"units": 10, "damping": 0.0, "iterations": 100, "networks": 1, "search": False},
    }

    def __init__(
        self,
        units: int = 50,
        damping: float = 0.1,
        iterations: int = 100,
        networks: int = 1,
        search: bool = False,
        max_samples: int = 20_000,
        random_state: int = 0,
    ) -> None:
        self.units = units
        self.damping = damping
        self.iterations = iterations
        self.networks = networks
        self.search = search
        self.max_samples = max_samples
        self.random_state = random_state

    def _learn_features(self, X: Floats, labels: Ints) -> None:
        self.mean_, self.scale_ = mean_and_scale(X)

    def _features(self, X: Floats) -> Floats:
        """What the input layer sees."""
        return (X - self.mean_) / self.scale_

    def _fit(self, X: Floats, labels: Ints, groups: np.ndarray | None) -> None:
        random = check_random_state(self.random_state)
        self.units_, self.damping_ = self.units, self.damping
        if self.search and len(X) > 1:
            self.units_, self.damping_ = self._searched(X, labels, groups, random)
        self._learn_features(X, labels)
        rows, counts = capped_by_class(labels, self.max_samples, random)
        examples = self._features(X[rows]), labels[rows], counts, len(self.classes_)
        trained = [
            network.train(*examples, self.units_, self.damping_, self.iterations, random)
            for _ in steps(range(self.networks))
        ]
        self.hidden_weights_, self.output_weights_ = map(np.stack, zip(*trained, strict=True))

    def _searched(
        self, X: Floats, labels: Ints, groups: np.ndarray | None, random: np.random.RandomState
    ) -> tuple[int, float]:
        """The units and damping that get most held-out samples right; in a tie, the simplest network."""
        rows = capped(len(X), _MOST_SEARCHED, random)
        splits = folds(len(rows), None if groups is None else groups[rows], _FOLDS, random)
        correct = dict.fromkeys(product(_SEARCHED_UNITS, _SEARCHED_DAMPING), 0)
        for (units, damping), (fit, held) in steps(list(product(correct, splits))):
            changes = {"units": units, "damping": damping, "networks": 1, "search": False}
            trial = type(self)(**self.get_params() | changes).fit(X[rows[fit]], labels[rows[fit]])
            correct[units, damping] += np.sum(trial.predict(X[rows[held]]) == labels[rows[held]])
        return max(correct, key=correct.__getitem__)

    def _probabilities(self, X: Floats) -> Floats:
        features = self._features(X)
        layers = zip(self.hidden_weights_, self.output_weights_, strict=True)
        return np.mean([network.outputs(features, *each) for each in layers], axis=0)
