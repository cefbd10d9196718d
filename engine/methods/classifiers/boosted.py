"""Boosted trees that read each sample in its well, steadied by a small network."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.classifiers import context
from lithoscope.engine.methods.classifiers.blockwise import BlockwiseClassifier
from lithoscope.engine.methods.classifiers.ensemble import Coding, Ensemble
from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.fitted import Fitted, WellLogs
from lithoscope.engine.methods.numerics import network, trees
from lithoscope.engine.methods.numerics.sampling import capped_by_class

_TREES = {"lambda_l2": 30, "feature_fraction": 0.35, "min_data_in_leaf": 10}
_UNITS, _DAMPING, _ITERATIONS = 32, 1.5, 60
# In spreads of each column: the shift of a log's level, and the noise for the trees and for the network.
_SHIFT, _TREE_NOISE, _NETWORK_NOISE = 0.3, 0.2, 0.35
_OUTAGE = 0.08  # how often each log, the tops or the baselines are hidden from a training sample
_ROWS_WANTED, _MOST_COPIES = 11_000, 3
_FEWEST_OF_A_FACIES = 40  # fewer are repeated, or no tree would spend a leaf on them
_MOST_FAVOUR = 8.0


class BoostedClassifier(BlockwiseClassifier):
    title = "Boosted trees"
    summary = "Many small decision trees that read the logs above and below each sample. Best on new wells."
    settings = (
        Setting("rounds", "Rounds", "Each round adds one small tree for each facies.", 1, 1000),
        Setting("rate", "Learning rate", "How much each round counts. Lower needs more rounds.", 0.01, 1),
        Setting(
            "jitter",
            "Jitter",
            "How much the training logs are shifted and roughened, so that the model learns the rock and "
            "not the well. Lower it if your logs are normalised and your facies differ only slightly.",
            0,
            3,
        ),
        Setting(
            "favour",
            "Favour rare facies",
            "Raises the probabilities of rare facies, which would otherwise seldom be predicted. "
            "At 0 every facies counts as often as it is in core.",
            0,
            1,
        ),
        Setting(
            "network_vote",
            "Network's share",
            "The share of the vote given to a small neural network, which smooths the trees' steps.",
            0,
            1,
        ),
        Setting(
            "max_samples",
            "Most training samples",
            "Above this number the samples are thinned, the commonest facies first.",
            100,
            50_000,
        ),
    )
    calibration_folds = 2
    calibration_share = 0.5  # it learns much from each further well

    def __init__(
        self,
        rounds: int = 50,
        rate: float = 0.16,
        jitter: float = 1.0,
        favour: float = 0.4,
        network_vote: float = 0.3,
        max_samples: int = 9000,
        random_state: int = 0,
    ) -> None:
        self.rounds = rounds
        self.rate = rate
        self.jitter = jitter
        self.favour = favour
        self.network_vote = network_vote
        self.max_samples = max_samples
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def features(self, logs: WellLogs) -> Floats:
        return context.features(logs)

    def fit_arguments(self, logs: WellLogs) -> dict[str, Any]:
        return {"layout": context.layout(logs)}

    def fit(self, X: Any, y: Any, groups: Any = None, layout: context.Layout | None = None) -> Self:
        """Without a `layout`, each column is taken for a log of its own."""
        self._layout = layout
        try:
            return super().fit(X, y, groups)
        finally:
            del self._layout

    def _validated(self, X: Any, **options: Any) -> Any:
        # Features come in single precision, and a field's worth is slow to widen.
        return validate_data(
            self, X, dtype=(np.float64, np.float32), ensure_all_finite="allow-nan", **options
        )

    def _fit(self, X: Floats, labels: Ints, groups: np.ndarray | None) -> None:
        checkpoint()
        random, classes = check_random_state(self.random_state), max(len(self.classes_), 2)
        every = np.ones(X.shape[1], bool)
        layout = self._layout or context.Layout(every, every, np.diag(every))
        rows = _drawn(labels, self.max_samples, random)
        spread = self._learn_scaling(X[rows], layout)
        share = np.bincount(labels) / len(labels)
        favour = np.minimum(1 + self.favour / (len(share) * share), _MOST_FAVOUR)
        self.class_weights_ = favour * share / np.bincount(labels[rows])  # which also undoes the redrawing

        copies = int(np.clip(round(_ROWS_WANTED / len(rows)), 1, _MOST_COPIES))
        X, labels = np.tile(X[rows].astype(np.float32), (copies, 1)), np.tile(labels[rows], copies)
        weights = np.full(len(labels), 1 / copies)
        rough = _roughened(X, layout, self.jitter * spread, _TREE_NOISE, random)
        options = {**_TREES, "learning_rate": self.rate, "seed": random.randint(1 << 30)}
        grown = trees.grow(rough, labels, weights, classes, self.rounds, **options)
        self.columns_, self.thresholds_, self.scores_ = grown
        rough = _roughened(X, layout, self.jitter * spread, _NETWORK_NOISE, random)
        objective = network.Objective(self._coding.of(rough), labels, weights, classes, _UNITS, _DAMPING)
        self.hidden_weights_, self.output_weights_ = network.train(objective, _ITERATIONS, random)

    def _learn_scaling(self, X: Floats, layout: context.Layout) -> Floats:
        """Prepare `_coding`, and return each column's spread: a standard deviation that ignores spikes."""
        ranked = np.sort(X, axis=0)  # NaN sorts last
        places = np.outer([0, 0.05, 0.5, 0.95, 1], (~np.isnan(X)).sum(axis=0) - 1).astype(int)
        least, low, self.centre_, high, most = np.nan_to_num(np.take_along_axis(ranked, places, axis=0))
        spread = (high - low) / 3.3
        two_valued = ((least == X) | (most == X) | np.isnan(X)).all(axis=0)
        scale = np.where(two_valued | (spread == 0), 0.7 * (most - least), spread)
        # What never varied in training has no say, whatever it reads in a new well.
        self.gain_ = 1 / np.where(scale > 1e-9, scale, np.inf)
        varying = layout.sources & (self.gain_ > 0)
        self.telltales_ = varying[varying.any(axis=1)].argmax(axis=1)
        return spread

    @property
    def _coding(self) -> Coding:
        return Coding(self.centre_, self.gain_, self.telltales_)

    def for_storage(self) -> Fitted:
        grown = trees.Trees(self.columns_, self.thresholds_, self.scores_)
        layers = network.Layers(self.hidden_weights_, self.output_weights_)
        return Ensemble(self.classes_, grown, self._coding, layers, self.network_vote, self.class_weights_)

    def _probabilities(self, X: Floats) -> Floats:
        return self.for_storage().predict_proba(X)


def _drawn(labels: Ints, most: int, random: np.random.RandomState) -> Ints:
    """About `most` rows, evenly spaced within each facies, so that every well and bed has its share."""
    quotas = np.bincount(labels[capped_by_class(labels, most, random)[0]]).clip(_FEWEST_OF_A_FACIES)
    rows = []
    for label, quota in enumerate(quotas):
        own = np.flatnonzero(labels == label)
        rows.append(own[(np.arange(quota) * len(own) + random.randint(len(own))) // quota])
    return np.sort(np.concatenate(rows))


def _roughened(
    X: Floats, layout: context.Layout, spread: Floats, noise: float, random: np.random.RandomState
) -> Floats:
    """The samples as other wells might have logged them: off calibration, noisy, and with logs missing."""
    checkpoint()
    draws = np.random.default_rng(random.randint(1 << 30))
    deviation = spread * np.hypot(noise * layout.measured, _SHIFT * layout.levels)
    rough = X + draws.standard_normal(X.shape, np.float32) * deviation.astype(np.float32)
    rough[(draws.random((len(X), len(layout.sources))) < _OUTAGE) @ layout.sources] = np.nan
    return rough
