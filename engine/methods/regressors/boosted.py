"""The default way to predict a curve: three unlike models, whose errors partly cancel."""

from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.methods.contract import Setting
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.methods.numerics import trees
from lithoscope.engine.methods.regressors.blend import Blend, Columns, features_in_context
from lithoscope.engine.methods.regressors.contract import Regressor, TrainingSet
from lithoscope.engine.methods.regressors.forest import Forest
from lithoscope.engine.methods.regressors.moments import Scaling, solve_lines
from lithoscope.engine.methods.regressors.rock_types import RockTypes

_TREES = {
    "objective": "huber",
    "alpha": 0.3,
    "learning_rate": 0.2,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 10,
}
_FOREST_SIZE = 12
_SOFTNESS = 3.0
_TREND_SHARE = 0.2
_CONTEXT_NOISE = 0.15  # in spreads of each log
_OUTAGE = 0.03  # how often each log is hidden from a training sample
_MOST_PAIRED = 7
_ALL_KEPT = 1500  # samples
_THINNING = 6  # beyond those, one in so many is enough, as neighbours are much alike


@dataclass(eq=False, repr=False)
class BoostedRegressor(Regressor):
    """Boosted trees that read the logs around each sample, blended with regressions on like wells."""

    rounds: int = 120
    regression_vote: float = 0.25
    max_samples: int = 9000
    random_state: int = 0

    title = "Boosted trees with matched wells"
    summary = (
        "Trees that read the logs above and below each sample, averaged with simple regressions on the "
        "training wells and rock most like it. Best on new wells."
    )
    settings = (
        Setting("rounds", "Rounds", "Each round adds one small tree.", 1, 1000),
        Setting(
            "regression_vote",
            "Regressions' share",
            "The share of the vote given to the matched regressions, which extrapolate better than trees.",
            0,
            1,
        ),
        Setting(
            "max_samples",
            "Most training samples",
            "The samples are thinned to at most this number.",
            100,
            100_000,
        ),
    )

    def features(self, logs: WellLogs) -> Floats:
        return features_in_context(logs)

    def _predict(self, X: Floats) -> Floats:
        return self.fit_.estimate(X, is_one_well=False).values  # type: ignore[call-arg]

    def _fit(self, training: TrainingSet) -> Blend:
        random, count = np.random.default_rng(self.random_state), training.log_count
        wanted = _ALL_KEPT + (len(training.y) - _ALL_KEPT) // _THINNING
        rows = _thin_by_well(training.wells, min(max(wanted, _ALL_KEPT), self.max_samples))
        X, y, wells = training.X[rows], training.y[rows], training.wells[rows]
        mean, spread = float(y.mean()), float(y.std()) or 1.0
        y = (y - mean) / spread
        scaling = Scaling.learn(X[:, :count], _SOFTNESS)
        scaled = scaling.scale(X).astype(np.float32)
        filled = scaling.fill(scaled)
        rock_types = RockTypes.learn(filled[:, :count], filled, y, wells, self.random_state)
        columns = _choose_columns(filled[:, :count], rock_types)

        scaled = _augment_samples(scaled, count, random)
        filled = scaling.fill(scaled)
        rest = y - _TREND_SHARE * columns.trend_of(filled)
        options = {**_TREES, "seed": int(random.integers(1 << 30))}
        boosted = trees.grow(columns.for_trees(scaled, filled), rest, None, 1, self.rounds, **options)
        forest = Forest.grow(columns.for_forest(scaled, filled), rest, _FOREST_SIZE, self.random_state)
        votes = np.append((1 - self.regression_vote) * np.array([0.5, 0.5]), self.regression_vote)
        return Blend(scaling, mean, spread, columns, boosted, forest, rock_types, _TREND_SHARE, votes)


def _thin_by_well(wells: Ints, most: int) -> Ints:
    """About `most` rows, evenly spaced. Wells differ more than samples do, so a short one counts for more."""
    counts = np.bincount(wells)
    if len(wells) <= most:
        return np.arange(len(wells))
    shares = np.sqrt(counts)
    quotas = np.minimum(np.ceil(most * shares / shares.sum()), counts).astype(int)
    members = np.split(np.argsort(wells, kind="stable"), np.cumsum(counts)[:-1])
    return np.concatenate(
        [own[np.arange(quota) * len(own) // quota] for own, quota in zip(members, quotas, strict=True)]
    )


def _choose_columns(logs: Floats, rock_types: RockTypes) -> Columns:
    every_log = np.ones(logs.shape[1], bool)
    sums = rock_types.sums.sum(axis=(0, 1))[None]
    trend = solve_lines(sums, every_log, damping=0.01).coefficients[0]
    paired = np.sort(np.argsort(-rock_types.emphasis[: logs.shape[1]])[:_MOST_PAIRED])
    return Columns(paired[np.array(np.triu_indices(len(paired), 1))], trend.astype(np.float32))


def _augment_samples(scaled: Floats, log_count: int, random: np.random.Generator) -> Floats:
    """The samples as other wells might give them: among slightly other rock, and with logs missing."""
    rough = scaled.copy()
    rough[:, log_count:] += _CONTEXT_NOISE * random.standard_normal(rough[:, log_count:].shape, np.float32)
    is_hidden = random.random((len(rough), log_count)) < _OUTAGE
    rough[np.tile(is_hidden, rough.shape[1] // log_count)] = np.nan
    return rough
