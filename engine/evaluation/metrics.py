"""The six metrics of Dubois and others (2004), and the others that judge a facies log or a curve."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.facies.expectation import MissedBed
from lithoscope.engine.wells.depths import TOLERANCE, sample_bases
from lithoscope.engine.wells.scheme import Scheme

_WIDEST_BREAK_M = 10.0  # of other rock, within what counts as one missed bed


class Metrics(NamedTuple):
    """The six metrics. Those of key facies are NaN where the scheme or the core has none."""

    correct: float
    close: float
    key_correct: float
    key_close: float
    key_ratio: float
    ratio_sd: float


METRIC_WORDS = {
    "correct": ("Correct", "The share of samples whose predicted facies is the core's."),
    "close": ("Within one facies", "The share that are correct, or given a neighbour of the core's facies."),
    "key_correct": (
        "Key facies correct",
        "Of the samples that core puts in a key (pay) facies, the share correct.",
    ),
    "key_close": (
        "Key within one",
        "Of the samples that core puts in a key facies, the share within one facies.",
    ),
    "key_ratio": (
        "Key predicted/actual",
        "Key facies predicted, over key facies in core. Above 1 overstates pay.",
    ),
    "ratio_sd": (
        "SD of predicted/actual",
        "How unevenly facies are over- and under-predicted. 0 keeps proportions.",
    ),
}
METRIC_NAMES = [name for name, _ in METRIC_WORDS.values()]
COMMONEST_WORDS = (
    "Always commonest",
    "The share correct from always guessing the commonest facies of training. A model must beat it.",
)


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """part / whole, and NaN where the whole is 0."""
    return np.asarray(part) / np.where(whole, whole, np.nan)


def as_record(metrics: "Metrics | CurveMetrics") -> dict[str, float | None]:
    return {name: for_json(value) for name, value in metrics._asdict().items()}


def for_json(metric: float) -> float | None:
    """None for a metric that is not defined."""
    return None if np.isnan(metric) else metric


def six_metrics(pivot: Ints, scheme: Scheme) -> Metrics:
    """From counts with core in rows and predictions in columns."""
    key = np.array([facies.key for facies in scheme.facies])
    actual, predicted = pivot.sum(axis=1), pivot.sum(axis=0)
    right, near = np.diag(pivot), (pivot * scheme.close).sum(axis=1)
    ratios = predicted[actual > 0] / actual[actual > 0]
    overall = [float(ratio(count.sum(), actual.sum())) for count in (right, near)]
    of_key = [float(ratio(count[key].sum(), actual[key].sum())) for count in (right, near, predicted)]
    return Metrics._make([*overall, *of_key, float(ratios.std(ddof=1)) if len(ratios) > 1 else np.nan])


class ThinBeds(NamedTuple):
    in_core: int
    found: float
    """The share of thin core beds of which at least half is given the right facies."""
    predicted: int
    real: float
    """The share of thin predicted beds of which at least half is that facies in core."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Core against prediction, sample by sample, in order of well and depth. Facies are scheme positions."""

    classes: int
    well: Ints
    row: Ints
    thickness: Floats
    """Of each sample, in metres."""
    actual: Ints
    predicted: Ints
    """-1 where the sample was not classified."""
    confidence: Floats

    @classmethod
    def of_well(cls, number: int, depth: Floats, labels: Ints, choice: Ints, probabilities: Floats) -> Self:
        """From the samples that have a label. Depths are in metres."""
        rows = np.flatnonzero(labels >= 0)
        return cls(
            classes=probabilities.shape[1],
            well=np.full(len(rows), number, np.int16),
            row=rows.astype(np.int32),
            thickness=(sample_bases(depth) - depth)[rows].astype(np.float32),
            actual=labels[rows].astype(np.int8),
            predicted=choice[rows].astype(np.int8),
            confidence=probabilities[rows, choice[rows]].astype(np.float32),
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        names = [item.name for item in fields(cls)[1:]]
        return cls(parts[0].classes, *(np.concatenate([getattr(part, n) for part in parts]) for n in names))

    def __repr__(self) -> str:
        return f"<Comparison: {np.trace(self.pivot):,} of {len(self.row):,} samples correct>"

    def where(self, mask: Mask) -> Self:
        return replace(self, **{item.name: getattr(self, item.name)[mask] for item in fields(self)[1:]})

    @cached_property
    def pivot(self) -> Ints:
        """Counts, with core in rows and predictions in columns."""
        pairs = (self.actual.astype(int) * self.classes + self.predicted)[self.predicted >= 0]
        return np.bincount(pairs, minlength=self.classes**2).reshape(self.classes, self.classes)

    @property
    def unclassified(self) -> int:
        return int((self.predicted < 0).sum())

    def share_of(self, position: int) -> float:
        """One facies' share of the scored core, which is the score of always guessing it."""
        return float(ratio(self.pivot[position].sum(), self.pivot.sum()))

    def thickest_miss(self, depth: Floats) -> MissedBed | None:
        """In one well with these depths, the most rock of one facies in a row that was all given others."""
        most, thickest = 0.0, None
        for position in np.unique(self.actual).tolist():
            own = self.where((self.actual == position) & (self.predicted >= 0))
            depths, is_missed = depth[own.row], own.predicted != position
            bed = np.cumsum(~is_missed | (np.diff(depths, prepend=-np.inf) > _WIDEST_BREAK_M))
            thickness = np.bincount(bed, own.thickness * is_missed, minlength=1)
            if thickness.max() > most:
                most, missed = float(thickness.max()), depths[(bed == thickness.argmax()) & is_missed]
                thickest = MissedBed(position, float(missed[0]), float(missed[-1]), most)
        return thickest

    @property
    def f1(self) -> Floats:
        """By facies; NaN for one that is neither in core nor predicted."""
        return ratio(2 * np.diag(self.pivot), self.pivot.sum(axis=0) + self.pivot.sum(axis=1))

    def reliability(self, bins: int = 10) -> tuple[Ints, Floats, Floats]:
        """Samples, their mean confidence and their share correct, in equal bins of confidence."""
        scored = self.where(self.predicted >= 0)
        index = np.minimum((scored.confidence * bins).astype(int), bins - 1)
        count = np.bincount(index, minlength=bins)
        confidence, right = (
            np.bincount(index, w, bins) for w in (scored.confidence, scored.actual == scored.predicted)
        )
        return count, ratio(confidence, count), ratio(right, count)

    @property
    def calibration_error(self) -> float:
        """The mean distance between confidence and the share correct."""
        count, confidence, correct = self.reliability()
        return float(ratio(np.nansum(count * np.abs(confidence - correct)), count.sum()))

    def thin_beds(self, thinner_than: float) -> ThinBeds:
        """Beds under a thickness in metres. One that touches a gap has no known thickness."""
        follows_gap = np.ones(len(self.row), bool)
        follows_gap[1:] = (np.diff(self.row) != 1) | (np.diff(self.well) != 0)
        in_core = self._count_thin_beds(self.actual, follows_gap, thinner_than)
        return ThinBeds(*in_core, *self._count_thin_beds(self.predicted, follows_gap, thinner_than))

    def _count_thin_beds(self, facies: Ints, follows_gap: Mask, thinner_than: float) -> tuple[int, float]:
        """How many there are, and the share of them in which core and prediction mostly agree."""
        is_top = follows_gap.copy()
        is_top[1:] |= facies[1:] != facies[:-1]
        bed = np.cumsum(is_top) - 1
        thickness = np.bincount(bed, self.thickness)
        agreed = np.bincount(bed, self.thickness * (self.actual == self.predicted))
        gap_above = follows_gap[is_top]
        gap_below = np.roll(gap_above, -1)  # the first bed follows a gap, and so the last ends at one
        is_thin = ~gap_above & ~gap_below & (facies[is_top] >= 0) & (thickness < thinner_than - TOLERANCE)
        is_matched = 2 * agreed >= thickness - TOLERANCE
        return int(is_thin.sum()), float(ratio(is_matched[is_thin].sum(), is_thin.sum()))


class CurveMetrics(NamedTuple):
    """Errors are on the model's scale: in log10 for permeability, and otherwise in the target's unit."""

    samples: int
    rmse: float
    r2: float
    bias: float
    """The mean of predicted less measured."""
    coverage: float
    """The share of measured values that lie inside the 80 % range."""
    width: float
    """The range's mean width."""


@dataclass(frozen=True, eq=False, repr=False)
class HeldOutSamples:
    """Measured values beside those of models that never saw them, on the model's scale."""

    well: Ints
    """A position in the run's `well_keys`."""
    row: Ints
    measured: Floats
    predicted: Floats
    low: Floats
    high: Floats
    mean: Floats
    """The expected value, in the target's own unit. NaN if the model gives none."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    @property
    def wells(self) -> list[int]:
        """Those that have samples here, in order."""
        return np.unique(self.well).tolist()

    def where(self, is_kept: Mask) -> Self:
        return replace(self, **{name: values[is_kept] for name, values in vars(self).items()})

    def metrics(self) -> CurveMetrics:
        errors = self.predicted.astype(float) - self.measured
        squared, variance = float(np.mean(errors**2)), float(np.var(self.measured, dtype=float))
        return CurveMetrics(
            samples=len(errors),
            rmse=squared**0.5,
            r2=1 - squared / variance if variance else np.nan,
            bias=float(errors.mean()),
            coverage=float(np.mean((self.low <= self.measured) & (self.measured <= self.high))),
            width=float(np.mean(self.high - self.low)),
        )

    def __repr__(self) -> str:
        return f"<HeldOutSamples: {len(self.row)}>"
