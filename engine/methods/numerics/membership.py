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


def grid_of(X: Floats) -> Floats:
    """(inputs, 101) even steps over each input's range. A constant or absent input gets a range of 1."""
    low, high = np.nan_to_num(np.fmin.reduce(X)), np.nan_to_num(np.fmax.reduce(X))
    return np.linspace(low, np.where(high > low, high, low + 1), DIVISIONS + 1, axis=1)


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
