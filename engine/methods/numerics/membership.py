"""Membership functions: a kernel density for each input and facies, scaled to a peak of 1."""

from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint

DIVISIONS = 100
USUAL_WINDOW = 0.04
"""The starting point of Dubois and others (2004), as a share of an input's range."""

# Samples are first gathered in bins far narrower than any window, so that smoothing costs the same
# however many there are.
_BINS = 1000
_TAIL = 0.02  # of a class, at each end
_SPIKE_GAP = 0.5  # between a spike and the nearest other reading, as a share of the range without tails


def grid_of(X: Floats, labels: Ints) -> Floats:
    """(inputs, 101) even steps over each input's range, spikes apart. A constant or absent input spans 1."""
    low, high = np.array([_range_without_spikes(values, labels) for values in X.T]).T
    return np.linspace(low, np.where(high > low, high, low + 1), DIVISIONS + 1, axis=1)


def _range_without_spikes(values: Floats, labels: Ints) -> tuple[float, float]:
    """A spike stands apart, beyond the bulk of every class. A rare facies that reads oddly is none."""
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    if not len(values):
        return 0.0, 0.0
    ends = []
    for label in np.unique(labels):
        own = values[labels == label]
        if len(own) > 2:
            ends += [np.quantile(own, _TAIL, method="higher"), np.quantile(own, 1 - _TAIL, method="lower")]
    if not ends or not np.ptp(ends):
        return values.min(), values.max()
    low, high, gap = min(ends), max(ends), _SPIKE_GAP * np.ptp(ends)
    return -_end_of_tail(-values[values <= low], gap), _end_of_tail(values[values >= high], gap)


def _end_of_tail(tail: Floats, gap: float) -> float:
    """The highest value before the first gap that is so wide."""
    tail = np.sort(tail)
    return tail[np.argmax(np.diff(tail, append=np.inf) > gap)]


def _locate_in_grid(values: Floats, grid: Floats, divisions: int) -> tuple[Ints, Floats]:
    """The division that each value is in, and how far along it. Beyond the grid is at its end."""
    position = np.clip((values - grid[0]) / (grid[-1] - grid[0]), 0, 1) * divisions
    division = np.minimum(position.astype(int), divisions - 1)
    return division, position - division


def histograms(values: Floats, labels: Ints, classes: int, grid: Floats) -> Floats:
    """One input's samples by class and fine bin. A class that has none takes those of all classes."""
    known = ~np.isnan(values)
    division, along = _locate_in_grid(values[known], grid, _BINS)
    cell, size = labels[known] * (_BINS + 1) + division, classes * (_BINS + 1)
    counts = (np.bincount(cell, 1 - along, size) + np.bincount(cell + 1, along, size)).reshape(classes, -1)
    return np.where(counts.any(axis=1, keepdims=True), counts, counts.sum(axis=0))


@lru_cache(maxsize=16)
def _kernel(window: float) -> Floats:
    """Gaussian weights from fine bins to the grid, with a standard deviation of `window` of the range."""
    apart = np.linspace(0, 1, _BINS + 1)[:, None] - np.linspace(0, 1, DIVISIONS + 1)
    return np.exp(-0.5 * np.minimum((apart / window) ** 2, 400))  # subnormal numbers are slow


def smooth_histograms(counts: Floats, window: float) -> Floats:
    """(classes, 101) membership functions from `histograms`."""
    density = counts @ _kernel(window)
    peak = density.max(axis=1, keepdims=True)
    return density / np.where(peak > 0, peak, 1)


def membership_functions(X: Floats, labels: Ints, classes: int, grid: Floats, windows: Floats) -> Floats:
    """(inputs, classes, 101)."""
    functions = []
    for values, points, window in zip(X.T, grid, windows, strict=True):
        checkpoint()
        functions.append(smooth_histograms(histograms(values, labels, classes, points), window))
    return np.stack(functions)


def read_degrees(values: Floats, grid: Floats, functions: Floats) -> Floats:
    """(samples, classes) degrees of membership for one input; zero where it is missing."""
    division, along = _locate_in_grid(np.nan_to_num(values), grid, DIVISIONS)
    found = functions[:, division] * (1 - along) + functions[:, division + 1] * along
    return (found * ~np.isnan(values)).T


def degrees(X: Floats, grid: Floats, functions: Floats) -> Floats:
    """(samples, inputs, classes) degrees of membership."""
    return np.stack([read_degrees(*each) for each in zip(X.T, grid, functions, strict=True)], axis=1)
