"""The boosted method once it is fitted: several readings of a well, and the say that each has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Ints, Mask, blocks
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.boosted.correlation import Correlation
from lithoscope.engine.methods.boosted.discriminant import Discriminant
from lithoscope.engine.methods.boosted.ensemble import Ensemble
from lithoscope.engine.methods.boosted.offset_wells import NearbyCore, ZoneOdds
from lithoscope.engine.methods.fitted import BesideLogs, Fitted, WellLogs

AMPLE_BASELINE_M = 400.0
# A baseline's length over that of the training wells' baselines: where doubt starts, and where it is full.
_SHORTER = (0.8, 0.4)
_LONGER = (2.0, 4.0)
_MOST_DOUBT = 0.75
# A longer baseline misleads less than a shorter one. On whole logs in tests/benchmarks/short_logs.py, the
# model of sandy pieces gets 0.013 less correct at 0, and that of 60 m pieces 0.014 less at 1.
_DOUBT_IF_LONGER = 0.6


class Weighting(NamedTuple):
    """How much say each reading has. The first three sum to 1."""

    trees: float = 0.7
    """The trees and the network."""
    linear: float = 0.15
    relative: float = 0.15
    """The linear discriminant when it is blind to the logs' levels, and so to their calibration."""
    correlation: float = 0.0
    """Its share of the final vote."""
    zone: float = 0.0
    """The power to which the zone's odds are raised."""
    nearby: float = 0.0
    """The power to which the odds in nearby core are raised."""
    smoothing: float = context.SMOOTHING_HALF_WINDOW_M

    def correlation_share(self, shortness: Floats) -> Floats:
        """Correlation leans on baselines too, so a short log gives it less say."""
        return self.correlation * (1 - _MOST_DOUBT * shortness)


class BaselineLengths(NamedTuple):
    """How much log lay behind the baselines in training.

    A baseline from much less log, or much more, means something else: in a log of the reservoir alone, the
    sand is its own baseline, and looks like nothing special.
    """

    columns: Mask
    """(logs, features): the features that rest on each log's baselines."""
    shortest: Floats
    longest: Floats

    def doubt(self, lengths: Floats) -> Floats:
        """From 0 to 1, for each sample and log."""
        too_long = _ramp(np.minimum(lengths, AMPLE_BASELINE_M) / self.longest, *_LONGER)
        return np.maximum(_ramp(lengths / self.shortest, *_SHORTER), _DOUBT_IF_LONGER * too_long)


@dataclass(frozen=True, eq=False)
class Committee(Fitted):
    ensemble: Ensemble
    discriminant: Discriminant
    levels: Mask
    """The features that are logs as they read."""
    baselines: BaselineLengths
    weighting: Weighting
    without_baselines: Ensemble | None = None
    """Trees and a network that never saw a baseline, for logs that are too short to have a true one."""
    correlation: Correlation | None = None
    zones: ZoneOdds | None = None
    nearby: NearbyCore | None = None

    @property
    def classes_(self) -> np.ndarray:
        return self.ensemble.classes_

    def feature_blocks(self, logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
        return context.feature_blocks(logs)

    def predict_proba(self, X: Floats) -> Floats:
        found = [self._vote_discounting_baselines(X[block]) for block in blocks(len(X))]
        return np.concatenate(found)

    def refine(self, probabilities: Floats, logs: WellLogs) -> Floats:
        weighting, classified = self.weighting, ~np.isnan(probabilities[:, 0])
        if self.correlation and classified.any():
            by_cell, cell_of = self.correlation.probabilities(logs, classified)
            shortness = self.shortness(logs)
            for block in blocks(len(probabilities), LONG_BLOCK):
                share = weighting.correlation_share(shortness[block])
                probabilities[block] += share * (by_cell[cell_of[block]] - probabilities[block])
        probabilities = context.smooth_probabilities(probabilities, logs, weighting.smoothing)
        if self.zones:
            _weigh_by_odds(probabilities, *self.zones.odds_in(logs), weighting.zone)
        if self.nearby and weighting.nearby:
            _weigh_by_odds(probabilities, *self.nearby.odds_in(logs), weighting.nearby)
        return probabilities

    def reads_beside_logs(self) -> set[BesideLogs]:
        read: set[BesideLogs] = set()
        if self.zones:
            read.add("zone")
        if self.nearby:
            read.add("location")
            if self.nearby.by_tvdss:
                read.add("tvdss")
        return read

    def measure_agreement(self, X: Floats, classes: Ints) -> float:
        """How often any two agree: the decision, the linear reading, and the one blind to log levels."""
        scaled, missing = self.ensemble.coding.scale(X[:, : len(self.levels)])
        linear, relative = (
            self.classes_[self.discriminant.probabilities(scaled, ~hidden).argmax(axis=1)]
            for hidden in (missing, missing | self.levels)
        )
        return float(np.mean([classes == linear, classes == relative, linear == relative]))

    def has_core_summary(self) -> bool:
        return bool(self.correlation or self.nearby)

    def without_core_summary(self) -> Self:
        """Without the cored wells' facies and logs by depth, and so without the aids that need them."""
        weighting = self.weighting._replace(correlation=0.0, nearby=0.0)
        return replace(self, weighting=weighting, correlation=None, nearby=None)

    def shortness(self, logs: WellLogs) -> Floats:
        """(samples, 1): from 0 where the log is as long as the training wells', to 1 where far shorter."""
        lengths = context.logged_lengths(logs)[:, None]
        return _ramp(lengths / self.baselines.shortest.max(), *_SHORTER)

    def _vote_discounting_baselines(self, X: Floats) -> Floats:
        """Where baselines are in doubt, most of the vote is taken again without them."""
        X, lengths = X[:, : len(self.levels)], X[:, len(self.levels) :]
        found = self._vote(X, self.weighting)
        if self.without_baselines is None:
            return found
        logged = ~np.isnan(X[:, self.levels])
        doubt = self.baselines.doubt(lengths) * logged
        if not doubt.any():
            return found
        share = _MOST_DOUBT * doubt.max(axis=1, keepdims=True)
        doubts_all = ((doubt > 0) == logged).all(axis=1)
        if len(rows := np.flatnonzero(doubts_all)):
            local = X[:, ~self.baselines.columns.any(axis=0)][rows]
            found[rows] += share[rows] * (self.without_baselines.predict_proba(local) - found[rows])
        if len(rows := np.flatnonzero(doubt.any(axis=1) & ~doubts_all)):
            hidden = np.where((doubt[rows] > 0) @ self.baselines.columns, np.nan, X[rows])
            found[rows] += share[rows] * (self._vote(hidden, self.weighting) - found[rows])
        return found

    def _vote(self, X: Floats, weighting: Weighting) -> Floats:
        scaled, missing = self.ensemble.coding.scale(X)
        found = np.zeros((len(X), len(self.classes_)), order="F")
        if weighting.trees:
            found += weighting.trees * self.ensemble.vote(X, scaled, missing)
        if weighting.linear:
            found += weighting.linear * self.discriminant.probabilities(scaled, ~missing)
        if weighting.relative:
            found += weighting.relative * self.discriminant.probabilities(scaled, ~(missing | self.levels))
        return found / found.sum(axis=1, keepdims=True)


def _ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at the start and before it, 1 at the end and beyond."""
    return ((values - start) / (end - start)).clip(0, 1)


def _weigh_by_odds(probabilities: Floats, odds: Floats, rows: Ints, power: float) -> None:
    """In place. Each sample has a row of the odds, which are raised to that power."""
    weights = odds.astype(np.float32) ** power
    for block in blocks(len(probabilities), LONG_BLOCK):
        weighted = probabilities[block] * weights[rows[block]]
        probabilities[block] = weighted / weighted.sum(axis=1, keepdims=True)
