"""Choosing a committee's weighting by how well it classifies training wells that were held out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, softmax
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.methods.boosted import context
from lithoscope.engine.methods.boosted.committee import Committee, Weighting
from lithoscope.engine.methods.fitted import Trial
from lithoscope.engine.methods.numerics.windows import Windows

_SCORE_ERROR = 0.01  # assumed for one well; for n wells it is this over the square root of n
# Of macro F1 in the score, so that a weighting does not win by dropping the rare facies. Without it, hugin's
# calibration error in tests/benchmarks/accuracy.py is 0.02 higher on each of five seeds.
_F1_WEIGHT = 0.1
# Another vote must beat the trees by this many times the assumed error of a score. The margin is wide because
# the trees of the trials are weaker than those of the full fit.
_TREES_LEAD = 7.0
_LEAST_GAIN = 0.5  # any other aid must raise the score by this many times its assumed error
_VOTERS = ("trees", "linear", "relative")
_TREE_SHARES = (0.75, 0.5, 0.25, 0.0)
_CORRELATION_SHARES = (0.3, 0.6, 0.85)
_POWERS = (0.25, 0.5)
_SMOOTHINGS_M = (0.6, 1.5, 4.0)


def choose_weighting(trials: Sequence[Trial], classes: int, thin_beds: bool = False) -> Weighting:
    """One choice after another. Options that score about as well as the best are averaged."""
    held_out = _HeldOut(trials, classes)
    weighting = held_out.choose_voters()
    if "correlation" in held_out.readings:
        weighting = held_out.improve(weighting, "correlation", _CORRELATION_SHARES)
    if "zone" in held_out.readings:
        weighting = held_out.improve(weighting, "zone", _POWERS)
    committees = [trial.fit for trial in trials if isinstance(trial.fit, Committee)]
    if all(each.nearby and each.nearby.by_tvdss for each in committees):
        weighting = held_out.improve(weighting, "nearby", _POWERS)
    if not thin_beds:
        weighting = held_out.improve(weighting, "smoothing", _SMOOTHINGS_M)
    return weighting


def apply_weighting(committee: Committee, weighting: Weighting) -> Committee:
    """The committee with that weighting, and without what it learnt of the wells but now has no use for."""
    return replace(
        committee,
        weighting=weighting,
        correlation=committee.correlation if weighting.correlation else None,
        zones=committee.zones if weighting.zone else None,
        nearby=committee.nearby if weighting.nearby else None,
    )


class _HeldOut:
    """Every reading of the held-out samples, worked out once, so that a weighting is quick to score."""

    def __init__(self, trials: Sequence[Trial], classes: int) -> None:
        by_trial = [_readings(trial, classes) for trial in trials]
        self.readings = {
            name: np.concatenate([each[name] for each in by_trial])
            for name in by_trial[0]
            if all(name in each for each in by_trial)
        }
        self._classes = classes
        self._error = _SCORE_ERROR / np.sqrt(len(trials))
        self._labels = np.concatenate([trial.labels[trial.labels >= 0] for trial in trials])
        self._windows = _windows_over(trials)
        self._smoothed = {
            name: context.smooth_twice(self._windows, self.readings[name], Weighting().smoothing)
            for name in _VOTERS
        }

    def choose_voters(self) -> Weighting:
        mixes = [(1.0, 0.0, 0.0)]
        for trees in _TREE_SHARES:
            mixes += [(trees, 1 - trees, 0.0), (trees, 0.0, 1 - trees)]
        scores = np.array([self._score(Weighting(*mix)) for mix in mixes])
        if scores.max() <= scores[0] + _TREES_LEAD * self._error:
            return Weighting(*mixes[0])
        shares = self._weigh(scores) @ mixes
        return Weighting(*shares.tolist())

    def improve(self, weighting: Weighting, name: str, options: Sequence[float]) -> Weighting:
        """The weighting with a new value for that field, if an option beats the present one."""
        values = (getattr(weighting, name), *options)
        scores = np.array([self._score(weighting._replace(**{name: value})) for value in values])
        if scores.max() <= scores[0] + _LEAST_GAIN * self._error:
            return weighting
        return weighting._replace(**{name: float(self._weigh(scores) @ values)})

    def _weigh(self, scores: Floats) -> Floats:
        return softmax(scores / self._error, axis=0)

    def _score(self, weighting: Weighting) -> float:
        checkpoint()
        if weighting.correlation or weighting.smoothing != Weighting().smoothing:
            found = _mix_voters(self.readings, weighting)
            if weighting.correlation:
                share = weighting.correlation_share(self.readings["shortness"])
                found = found + share * (self.readings["correlation"] - found)
            found = context.smooth_twice(self._windows, found, weighting.smoothing)
        else:
            found = _mix_voters(self._smoothed, weighting)
        for name in "zone", "nearby":
            if power := getattr(weighting, name):
                found = found * self.readings[name] ** power
        return score_choices(self._labels, found.argmax(axis=1), self._classes)


def score_choices(labels: Ints, choices: Ints, classes: int) -> float:
    """The share correct, and a little of macro F1."""
    pivot = np.bincount(labels * classes + choices, minlength=classes**2).reshape(classes, -1)
    cored = pivot.any(axis=1)
    f1 = 2 * pivot.diagonal()[cored] / (pivot.sum(axis=0) + pivot.sum(axis=1))[cored]
    return float(pivot.trace() / pivot.sum() + _F1_WEIGHT * f1.mean())


def _mix_voters(votes: dict[str, Floats], weighting: Weighting) -> Floats:
    return (
        weighting.trees * votes["trees"]
        + weighting.linear * votes["linear"]
        + weighting.relative * votes["relative"]
    )


def _readings(trial: Trial, classes: int) -> dict[str, Floats]:
    """What each voter, and each source of odds, says of the trial's scored samples."""
    committee, scored = trial.fit, trial.labels >= 0
    assert isinstance(committee, Committee)
    found: dict[str, Floats] = {}
    features = trial.features[scored]
    for name, shares in zip(_VOTERS, np.eye(len(_VOTERS)), strict=True):
        alone = replace(committee, weighting=Weighting(*shares))
        found[name] = np.zeros((len(features), classes), np.float32)
        found[name][:, committee.classes_] = alone.predict_proba(features)
    if committee.correlation:
        by_cell, cell_of = committee.correlation.probabilities(trial.logs, scored)
        found["correlation"] = by_cell[cell_of[scored]]
        found["shortness"] = committee.shortness(trial.logs)[scored]
    for name, source in ("zone", committee.zones), ("nearby", committee.nearby):
        if source:
            odds, rows = source.odds_in(trial.logs)
            found[name] = odds[rows[scored]].astype(np.float32)
    return found


def _windows_over(trials: Sequence[Trial]) -> Windows:
    """Windows over the scored samples of all the trials, laid end to end."""
    depths, parts = [], []
    base, last_part = 0.0, 0
    for trial in trials:
        rows = np.flatnonzero(trial.labels >= 0)
        depths.append(trial.logs.depth[rows] - trial.logs.depth[rows[0]] + base + 1000.0)
        parts.append(context.unbroken_parts(trial.logs, rows) + last_part + 1)
        base, last_part = depths[-1][-1], parts[-1][-1]
    return Windows(np.concatenate(depths), np.concatenate(parts))
