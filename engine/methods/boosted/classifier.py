"""Boosted trees that read each sample in its well, in a committee that adapts to the field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.boosted.adapting import apply_weighting, choose_weighting
from lithoscope.engine.methods.boosted.committee import (
    AMPLE_BASELINE_M,
    BaselineLengths,
    Committee,
    Weighting,
)
from lithoscope.engine.methods.boosted.correlation import Correlation
from lithoscope.engine.methods.boosted.discriminant import Discriminant
from lithoscope.engine.methods.boosted.ensemble import Coding, Ensemble
from lithoscope.engine.methods.boosted.offset_wells import NearbyCore, ZoneOdds
from lithoscope.engine.methods.contract import Classifier, Setting
from lithoscope.engine.methods.fitted import CoredWell, Fitted, Trial, WellLogs
from lithoscope.engine.methods.numerics import network, trees
from lithoscope.engine.methods.numerics.sampling import capped_by_class

_TREES = {"lambda_l2": 30, "feature_fraction": 0.35, "min_data_in_leaf": 10}
_UNITS = 32
_DAMPING = 1.5
_MOST_ITERATIONS = 60
# In spreads of each column: the shift of a log's level, and the noise for the trees and for the network.
_SHIFT = 0.3
_GAMMA_RAY_SHIFT = 1.0  # where no baseline makes up for its calibration
_TREE_NOISE = 0.2
_NETWORK_NOISE = 0.35
_OUTAGE = 0.08  # how often each log, the tops or the baselines are hidden from a training sample
_ROOM_FOR_COPIES = 1.22  # a small training set is repeated, with new noise, to this many times max_samples
_MOST_COPIES = 3
_FEWEST_OF_A_FACIES = 40  # a rarer facies has its samples repeated, or no tree would give it a leaf
_MOST_FAVOUR = 8.0
_USUAL_LENGTHS = (0.2, 0.8)  # the quantiles of the baselines' lengths in training that raise no doubt


@dataclass(eq=False, repr=False)
class BoostedClassifier(Classifier):
    """Boosted trees, a small network and a linear discriminant that vote. It takes missing values."""

    rounds: int = 50
    rate: float = 0.16
    jitter: float = 1.0
    favour: float = 0.4
    network_vote: float = 0.3
    max_samples: int = 9000
    adapt: bool = True
    offset_wells: bool = True
    random_state: int = 0
    thin_beds: bool = False

    title = "Boosted trees"
    summary = "Many small decision trees that read the logs above and below each sample. Best on new wells."
    takes_missing = True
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
        Setting(
            "adapt",
            "Adapt to the field",
            "Hold out training wells to choose how much say the trees and a simple linear rule have, and "
            "how far to smooth. It needs three wells or more.",
        ),
        Setting(
            "offset_wells",
            "Use offset wells",
            "When adapting, also try the facies that cored wells have in the same zone, nearby at the same "
            "TVDSS, and where their logs correlate. If that helps, the model keeps a summary of those wells.",
        ),
        Setting(
            "thin_beds",
            "Keep thin beds",
            "When adapting, try every aid but longer smoothing, which may score better by losing thin beds.",
        ),
    )

    def features(self, logs: WellLogs) -> Floats:
        return context.features(logs)

    def fit_arguments(self, logs: WellLogs) -> dict[str, Any]:
        return {"layout": context.Layout.of(logs.names)}

    def lighter_settings(self) -> dict[str, Any]:
        return {
            "rounds": -(-self.rounds // 2),
            "rate": min(1.9 * self.rate, 1.0),
            "max_samples": max(self.max_samples * 4 // 9, 100),
        }

    def fit(self, X: Any, y: Any, groups: Any = None, layout: context.Layout | None = None) -> Self:
        """Without a `layout`, each column is taken for a log of its own."""
        self._layout = layout
        try:
            return super().fit(X, y, groups)
        finally:
            del self._layout

    def for_storage(self, wells: Sequence[CoredWell] = (), classes: int = 0) -> Fitted:
        committee = self._committee()
        if not (wells and self.adapt and self.offset_wells):
            return committee
        favour = np.zeros(classes)
        favour[self.classes_] = self.favour_
        return replace(
            committee,
            correlation=Correlation.learn(wells, favour),
            zones=ZoneOdds.learn(wells, classes) if context.uses_tops(wells[0].logs) else None,
            nearby=NearbyCore.learn(wells, classes),
        )

    def adaptation(self, trials: Sequence[Trial], classes: int) -> Callable[[Any], Fitted]:
        weighting = (
            choose_weighting(trials, classes, self.thin_beds) if self.adapt and trials else Weighting()
        )
        return partial(apply_weighting, weighting=weighting)

    def _validate(self, X: Any, **options: Any) -> Any:
        # Features come in single precision, and a field's worth is slow to widen.
        return validate_data(
            self, X, dtype=(np.float64, np.float32), ensure_all_finite="allow-nan", **options
        )

    def _fit(self, X: Floats, labels: Ints, wells: np.ndarray | None) -> None:
        checkpoint()
        random = check_random_state(self.random_state)
        layout = self._layout or context.Layout.plain(X.shape[1])
        self.levels_, self.baseline_columns_ = layout.levels, layout.baselines
        self._learn_baseline_lengths(X[:: len(X) // self.max_samples + 1], layout)
        share = np.bincount(labels) / len(labels)
        self.favour_ = np.minimum(1 + self.favour / (len(share) * share), _MOST_FAVOUR)

        if len(layout.baselines):
            local = np.flatnonzero(~layout.baselines.any(axis=0))
            without = type(self)(**self.get_params()).fit(
                X[:, local], labels, layout=layout.without_baselines()
            )
            self.without_baselines_ = replace(without._committee().ensemble, classes_=self.classes_)

        rows = _draw_evenly(labels, self.max_samples, random)
        X, labels = X[rows, : len(layout.levels)], labels[rows]
        redrawn = share / np.bincount(labels)
        self.class_weights_ = self.favour_ * redrawn
        spread = self._learn_scaling(X, layout)
        scaled, missing = self._coding.scale(X)
        linear = Discriminant.learn(
            np.where(missing, np.nan, scaled), labels, len(labels) * redrawn[labels], self.favour_ * share
        )
        self.means_, self.covariance_, self.priors_ = linear.means, linear.covariance, linear.priors
        self._fit_trees_and_network(X, labels, layout, self.jitter * spread, random)

    def _fit_trees_and_network(
        self, X: Floats, labels: Ints, layout: context.Layout, spread: Floats, random: np.random.RandomState
    ) -> None:
        classes = max(len(self.classes_), 2)
        copies = int(np.clip(round(_ROOM_FOR_COPIES * self.max_samples / len(X)), 1, _MOST_COPIES))
        X, labels = np.tile(X.astype(np.float32), (copies, 1)), np.tile(labels, copies)
        weights = np.full(len(labels), 1 / copies)
        rough = _augment_samples(X, layout, spread, _TREE_NOISE, random)
        options = {**_TREES, "learning_rate": self.rate, "seed": random.randint(1 << 30)}
        grown = trees.grow(rough, labels, weights, classes, self.rounds, **options)
        self.columns_, self.thresholds_, self.scores_ = grown.columns, grown.thresholds, grown.scores
        rough = _augment_samples(X, layout, spread, _NETWORK_NOISE, random)
        inputs = self._coding.network_inputs(*self._coding.scale(rough))
        objective = network.Objective(inputs, labels, weights, classes, _UNITS, _DAMPING)
        iterations = min(self.rounds + 10, _MOST_ITERATIONS)
        self.hidden_weights_, self.output_weights_ = network.train(objective, iterations, random)

    def _learn_baseline_lengths(self, X: Floats, layout: context.Layout) -> None:
        lengths = X[:, len(layout.levels) :].clip(context.LEAST_BASELINE_M, AMPLE_BASELINE_M)
        logged = ~np.isnan(X[:, : lengths.shape[1]])
        usual = np.tile([context.LEAST_BASELINE_M, AMPLE_BASELINE_M], (lengths.shape[1], 1))
        for log in np.flatnonzero(logged.any(axis=0)):
            usual[log] = np.quantile(lengths[logged[:, log], log], _USUAL_LENGTHS)
        self.shortest_, self.longest_ = usual.T.astype(np.float32, order="C")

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
        self.missing_indicator_columns_ = varying[varying.any(axis=1)].argmax(axis=1)
        return spread

    @property
    def _coding(self) -> Coding:
        return Coding(self.centre_, self.gain_, self.missing_indicator_columns_)

    def _committee(self) -> Committee:
        grown = trees.Trees(self.columns_, self.thresholds_, self.scores_)
        layers = network.Layers(self.hidden_weights_, self.output_weights_)
        return Committee(
            Ensemble(self.classes_, grown, self._coding, layers, self.network_vote, self.class_weights_),
            Discriminant(self.means_, self.covariance_, self.priors_),
            self.levels_,
            BaselineLengths(self.baseline_columns_, self.shortest_, self.longest_),
            Weighting(),
            getattr(self, "without_baselines_", None),
        )

    def _probabilities(self, X: Floats) -> Floats:
        return self._committee().predict_proba(X)


def _draw_evenly(labels: Ints, most: int, random: np.random.RandomState) -> Ints:
    """About `most` rows, evenly spaced within each facies, so that every well and bed has its share."""
    quotas = np.bincount(labels[capped_by_class(labels, most, random)[0]]).clip(_FEWEST_OF_A_FACIES)
    rows = []
    for label, quota in enumerate(quotas):
        own = np.flatnonzero(labels == label)
        rows.append(own[(np.arange(quota) * len(own) + random.randint(len(own))) // quota])
    return np.sort(np.concatenate(rows))


def _augment_samples(
    X: Floats, layout: context.Layout, spread: Floats, noise: float, random: np.random.RandomState
) -> Floats:
    """The samples as other wells might have logged them: off calibration, noisy, and with logs missing."""
    checkpoint()
    draws = np.random.default_rng(random.randint(1 << 30))
    shift = np.where(layout.gamma_ray & ~layout.baselines.any(), _GAMMA_RAY_SHIFT, _SHIFT * layout.levels)
    deviation = spread * np.hypot(noise * layout.measured, shift)
    rough = X + draws.standard_normal(X.shape, np.float32) * deviation.astype(np.float32)
    rough[(draws.random((len(X), len(layout.sources))) < _OUTAGE) @ layout.sources] = np.nan
    return rough
