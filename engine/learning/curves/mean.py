"""The expected value of a target that is modelled as log10, whose prediction is only a geometric mean."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats

_ERRORS_KEPT = 40  # quantiles, so that no single wild error is among them
_CEILINGS = (100, 99.5, 99, 98, 95, 90)  # percentiles of the measured values
_EVEN_TRUST = 10  # samples, at which a well's own ratio counts as much as that of all the wells


class Residuals(NamedTuple):
    """One well's measured values beside a fit's, on the model's scale."""

    measured: Floats
    predicted: Floats
    spread: Floats

    @property
    def relative(self) -> Floats:
        """Measured less predicted, over the spread that the fit expected."""
        return (self.measured - self.predicted) / np.maximum(self.spread, 1e-12)


def pool_wells(wells: Sequence[Residuals]) -> tuple[Residuals, Floats]:
    """All their samples, and weights by which a long well does not outvote the rest."""
    weights = [np.full(len(well.measured), len(well.measured) ** -0.5) for well in wells]
    return Residuals(*np.hstack(wells, dtype=float)), np.concatenate(weights)


class Smearing(NamedTuple):
    """Duan's smearing estimate: the mean of a prediction with each known error added to it in turn.

    Unlimited, it is several times too high, as it gives the best rock the errors of rock that was better
    than it looked. Hence the ceiling.
    """

    errors: Floats
    """Evenly spaced quantiles of the relative errors."""
    ceiling: float
    """As log10: the most that a prediction and an error can come to."""
    gain: float
    """What makes the total equal the measured total."""

    @classmethod
    def learn(cls, wells: Sequence[Residuals]) -> Self:
        samples, weights = pool_wells(wells)
        shares = (np.arange(_ERRORS_KEPT) + 0.5) / _ERRORS_KEPT
        errors = np.quantile(samples.relative, shares, weights=weights, method="inverted_cdf")
        measured, trials = 10.0**samples.measured, []
        for ceiling in np.percentile(samples.measured, _CEILINGS).tolist():
            means = cls(errors, ceiling, 1.0).expect(samples.predicted, samples.spread)
            gain = float(weights @ measured / (weights @ means))
            # Poisson's likelihood is greatest at the true mean, whatever the scatter about it.
            likelihood = weights @ (measured * np.log(gain * means))
            trials.append((likelihood, cls(errors, ceiling, gain)))
        return max(trials, key=lambda trial: trial[0])[1]

    def expect(self, predicted: Floats, spread: Floats) -> Floats:
        """In the target's unit, from the model's scale."""
        total = np.zeros(len(predicted))
        for error in self.errors:
            total += np.exp(np.log(10) * np.minimum(predicted + error * spread, self.ceiling))
        return self.gain * total / len(self.errors)


class MeanCalibration(NamedTuple):
    """The final fit errs less in its own wells than in new ones, so each kind has its own smearing."""

    new_wells: Smearing
    training_wells: Smearing
    well_gains: tuple[float, ...]
    """For each training well: what brings its total to that of its own measurements."""
    largest: float
    """Of the measured values. No expected value is greater."""

    @classmethod
    def learn(cls, held_out: Sequence[Residuals], trained: Sequence[Residuals]) -> Self:
        """From fits that never saw the samples, and from the final fit in each training well."""
        smearing, gains = Smearing.learn(trained), []
        for measured, predicted, spread in trained:
            ratio = np.sum(10.0**measured) / smearing.expect(predicted, spread).sum()
            gains.append(float(ratio ** (len(measured) / (len(measured) + _EVEN_TRUST))))
        largest = 10.0 ** max(float(well.measured.max()) for well in trained)
        return cls(Smearing.learn(held_out), smearing, tuple(gains), largest)

    def expect(self, predicted: Floats, spread: Floats, well: int | None = None) -> Floats:
        """Given the place of a training `well`, the prediction is taken to be the final fit's."""
        if well is None:
            means = self.new_wells.expect(predicted, spread)
        else:
            means = self.well_gains[well] * self.training_wells.expect(predicted, spread)
        return np.minimum(means, self.largest)
