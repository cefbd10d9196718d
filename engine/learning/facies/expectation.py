"""How much of a new well a model can expect to get right, and how it did on the wells held out from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs

_MOST_SAMPLES = 256
_LEAST_SPREAD = 0.15  # of a log's standard deviation over all facies
_WORST_MISFIT = 9.0  # three standard deviations, squared
_MISFIT_WEIGHT = 0.05
_GAP_WEIGHT = 0.3
_CONFIDENCE_WEIGHT = 0.4
_AGREEMENT_WEIGHT = 0.5
_USUAL_ERROR = 0.1  # of an estimate, until held-out wells say otherwise
_PRIOR_WELLS = 2
_RANGE_DEVIATIONS = 1.28  # four wells in five


class MissedBed(NamedTuple):
    """Cored rock of one facies, none of which was given that facies. Depths are in metres."""

    position: int
    top: float
    base: float
    thickness: float
    """Without any other rock between the top and the base."""


class CoreScore(NamedTuple):
    """One well against its core."""

    pivot: Ints
    """Counts, with core in rows and predictions in columns."""
    missed: MissedBed | None
    """The thickest."""


class ExpectedShare(NamedTuple):
    expected: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Expectation:
    centres: Floats
    spreads: Floats
    """Class by measured log, in the training samples."""
    errors: tuple[float, ...] = ()
    """For each held-out well, its true share correct less its `estimate`."""

    @classmethod
    def learn(cls, examples: Sequence[Example], classes: int) -> Self:
        measured = are_measured(examples[0].logs.names)
        values = np.concatenate([each.logs.values[each.labels >= 0][:, measured] for each in examples])
        labels = np.concatenate([each.labels[each.labels >= 0] for each in examples])
        present, members = ~np.isnan(values), np.eye(classes)[labels].T
        values = np.nan_to_num(values)
        with np.errstate(invalid="ignore", divide="ignore"):
            counts, sums, squares = members @ present, members @ values, members @ values**2
            overall = squares.sum(axis=0) / counts.sum(axis=0) - (sums.sum(axis=0) / counts.sum(axis=0)) ** 2
            variances = np.maximum(squares / counts - (sums / counts) ** 2, _LEAST_SPREAD**2 * overall)
            return cls(sums / counts, np.sqrt(variances.clip(1e-12)))

    def measure_misfit(self, logs: WellLogs, rows: Ints, classes: Ints) -> float:
        """The mean square distance of the logs from those of their classes. In training it is about 1."""
        values = logs.values[rows][:, are_measured(logs.names)]
        scores = (values - self.centres[classes]) / self.spreads[classes]
        squares = np.minimum(scores[~np.isnan(scores)] ** 2, _WORST_MISFIT)
        return float(squares.sum()) / len(squares) if len(squares) else 1.0

    def find_range(self, estimate: float, widening: float = 1.0) -> ExpectedShare:
        """The estimate, corrected and given a range by how the held-out wells turned out."""
        bias, deviation = self._bias_and_deviation
        expected, reach = min(max(estimate + bias, 0.0), 1.0), _RANGE_DEVIATIONS * deviation * widening
        return ExpectedShare(expected, max(expected - reach, 0.0), min(expected + reach, 1.0))

    @cached_property
    def _bias_and_deviation(self) -> tuple[float, float]:
        errors, count = np.array(self.errors), len(self.errors) + _PRIOR_WELLS
        bias = float(errors.sum()) / count
        variance = (((errors - bias) ** 2).sum() + _PRIOR_WELLS * _USUAL_ERROR**2) / count
        return bias, float(np.sqrt(variance * (1 + 1 / count)))


def thin_classified(choice: Ints) -> Ints:
    """As many of the classified rows as an estimate needs."""
    rows = np.flatnonzero(choice >= 0)
    return rows[:: max(len(rows) // _MOST_SAMPLES + 1, min(len(rows) // 100, 4))]


def estimate_share(confidence: float, agreement: float | None, misfit: float, unusual_gap: float) -> float:
    """The share correct that the signs suggest. The weights were chosen on the fields of docs/accuracy.md."""
    if agreement is not None:
        confidence = _CONFIDENCE_WEIGHT * confidence + _AGREEMENT_WEIGHT * agreement
    return confidence - _MISFIT_WEIGHT * (misfit - 1) - _GAP_WEIGHT * unusual_gap
