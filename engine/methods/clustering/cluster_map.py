"""Electrofacies once they are found: how logs are scaled, and the components that samples are matched to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, rows_by_pattern, softmax
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.clustering.components import Components
from lithoscope.engine.methods.fitted import Fitted, WellLogs
from lithoscope.engine.methods.numerics.windows import Windows
from lithoscope.engine.wells.depths import stretch_numbers, usual_step

_SQUASH = 5.0  # in spreads: the furthest that any reading can stand from the middle
_SMOOTHING_HALF_WINDOW_M = 0.4
_LEAST_CONTINUITY = 0.6  # the correlation between successive samples, below which smoothing would mix rocks
_LEVELLING_SHARE = 0.45
_MOST_LEVELLING = 0.4  # in spreads, so that a well of one rock never passes for the usual mixture
_MOST_POOLED = 20_000


@dataclass(frozen=True, eq=False)
class LogScaling:
    """Brings logs to one scale, on which spikes and differences between tools count for little."""

    centre: Floats
    spread: Floats
    is_continuous: bool
    """Whether successive samples are alike, so that despiking and smoothing keep the rock."""
    usual_length: float
    """Of the wells, in metres. A shorter log is levelled less. It is 0 if none is levelled."""
    gain: Floats
    covariance: Floats
    """Of the scaled logs, by which a missing one is estimated from the others."""

    @classmethod
    def learn(cls, wells: Sequence[WellLogs]) -> Self:
        pool = _pool([logs.values for logs in wells])
        low, centre, high = np.nan_to_num(np.nanpercentile(pool, [5, 50, 95], axis=0))
        spread = np.where(high > low, (high - low) / 3.3, np.nan_to_num(np.nanstd(pool, axis=0)))
        lengths = [_logged_length(logs) for logs in wells]
        scaling = cls(
            centre,
            np.where(spread > 1e-9, spread, 1.0),
            _continuity(wells) > _LEAST_CONTINUITY,
            float(np.median(lengths)) if len(wells) > 1 else 0.0,
            np.ones(len(centre)),
            np.eye(len(centre)),
        )
        pool = np.ma.masked_invalid(_pool([scaling.scale(logs) for logs in wells]))
        gain = 1 / np.maximum(pool.std(axis=0).filled(1.0), 0.3)
        covariance = np.atleast_2d(np.ma.cov(pool * gain, rowvar=False).filled(0.0))
        sizes, directions = np.linalg.eigh(covariance)  # estimated pair by pair, it may not be positive
        return replace(scaling, gain=gain, covariance=(directions * sizes.clip(0.02)) @ directions.T)

    def scale(self, logs: WellLogs) -> Floats:
        """One column per log, and NaN where it is missing."""
        checkpoint()
        scaled = _SQUASH * np.tanh((logs.values - self.centre) / (_SQUASH * self.spread))
        measured = are_measured(logs.names) & ~np.isnan(scaled).all(axis=0)
        if self.is_continuous and len(scaled) > 2:
            scaled[:, measured] = _smooth(logs.depth, scaled[:, measured])
        if self.is_continuous and self.usual_length:
            share = _LEVELLING_SHARE * min(_logged_length(logs) / self.usual_length, 1.0)
            levels = np.nanmedian(scaled[:, measured], axis=0)
            scaled[:, measured] -= np.clip(share * levels, -_MOST_LEVELLING, _MOST_LEVELLING)
        return scaled * self.gain

    def fill_missing(self, scaled: Floats) -> Floats:
        """Each missing log is what the sample's other logs would lead one to expect."""
        filled = np.array(scaled)
        for present, rows in rows_by_pattern(~np.isnan(scaled)):
            if present.all():
                continue
            known = self.covariance[np.ix_(present, present)] + 0.05 * np.eye(present.sum())
            slopes = np.linalg.solve(known, self.covariance[np.ix_(present, ~present)])
            filled[np.ix_(rows, ~present)] = scaled[np.ix_(rows, present)] @ slopes
        return filled

    def unscale(self, scaled: Floats) -> Floats:
        """Back in the logs' own units, as a well at the usual level would read."""
        squashed = np.clip(scaled / (self.gain * _SQUASH), -0.999, 0.999)
        return self.centre + _SQUASH * self.spread * np.arctanh(squashed)


@dataclass(frozen=True, eq=False)
class ClusterMap(Fitted):
    """The fit of an electrofacies model."""

    scaling: LogScaling
    components: Components

    @property
    def classes_(self) -> np.ndarray:
        return np.arange(self.components.count)

    def feature_blocks(self, logs: WellLogs) -> Iterator[tuple[slice, Floats]]:
        yield slice(None), self.scaling.scale(logs)

    def predict_proba(self, X: Floats) -> Floats:
        """Membership of each cluster. It is less decided where logs are missing."""
        share_present = (~np.isnan(X)).mean(axis=1, keepdims=True).clip(0.05)
        return softmax(self.components.scores(self.scaling.fill_missing(X)) * share_present, axis=1)


def _pool(by_well: Sequence[Floats]) -> Floats:
    every = sum(map(len, by_well)) // _MOST_POOLED + 1
    return np.concatenate([values[::every] for values in by_well])


def _logged_length(logs: WellLogs) -> float:
    return float((~np.isnan(logs.values)).any(axis=1).sum() * usual_step(logs.depth))


def _continuity(wells: Sequence[WellLogs]) -> float:
    """How alike successive samples are: near 1 for logs, and 0 for samples in no order."""
    measured = are_measured(wells[0].names)
    values = np.ma.masked_invalid(_pool([logs.values[:, measured] for logs in wells]))
    changes = np.ma.masked_invalid(_pool([np.diff(logs.values[:, measured], axis=0) for logs in wells]))
    usual_deviation = np.ma.median(np.abs(values - np.ma.median(values, axis=0)), axis=0)
    ratios = np.ma.median(np.abs(changes), axis=0) / usual_deviation
    return float(np.ma.filled(np.ma.median(1 - ratios**2 / 2), 0.0))


def _smooth(depth: Floats, values: Floats) -> Floats:
    """Without one-sample spikes, and averaged over about a tool's resolution. No gap is bridged."""
    parts = stretch_numbers(depth)
    above, middle, below = values[:-2], values[1:-1], values[2:]
    medians = np.clip(middle, np.minimum(above, below), np.maximum(above, below))
    usable = ~np.isnan(medians) & (parts[:-2] == parts[2:])[:, None]
    despiked = np.vstack([values[:1], np.where(usable, medians, middle), values[-1:]])
    reach = (-_SMOOTHING_HALF_WINDOW_M, _SMOOTHING_HALF_WINDOW_M)
    (smooth,) = Windows(depth, parts).means(despiked.T, reach)
    return np.where(np.isnan(values), np.nan, smooth.T)
