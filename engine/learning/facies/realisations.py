"""Equally likely facies logs, drawn from a prediction's probabilities in beds as thick as the core's."""

from __future__ import annotations  # naming np.random would import it, which classifying does without

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.wells.depths import usual_step

_NOISE_LENGTHS_M = np.geomspace(0.15, 40, 9)
_MOST_FITTED = 12_000  # samples
_FITTED_A_WELL = 1500


def draw_classes(
    depth: Floats, probabilities: Floats, noise_length: float, random: np.random.Generator
) -> Ints:
    """One realisation, with -1 where the probabilities are NaN. Depths are in metres.

    Each class's log-probability gets Gumbel noise and the highest wins, which draws every class as often as
    its probability says. The noise changes smoothly with depth, so that draws come in beds.
    """
    from scipy.special import log_ndtr

    noise = _smooth_noise(probabilities.shape, noise_length / (usual_step(depth) or 1.0), random)
    with np.errstate(divide="ignore"):
        scores = np.log(probabilities) - np.log(-log_ndtr(noise))
    return np.where(np.isnan(probabilities[:, 0]), -1, np.nan_to_num(scores).argmax(axis=1))


def fit_noise_length(wells: Sequence[tuple[Floats, Floats, Ints]]) -> float:
    """The length at which realisations of held-out wells change facies as often as their core does.

    Each well is its depths, probabilities and labels.
    """
    random, in_core, drawn = np.random.default_rng(0), 0, np.zeros(len(_NOISE_LENGTHS_M))
    every = sum(min(int((labels >= 0).sum()), _FITTED_A_WELL) for *_, labels in wells) // _MOST_FITTED + 1
    for depth, probabilities, labels in wells[::every]:
        checkpoint()
        rows = np.flatnonzero((labels >= 0) & ~np.isnan(probabilities[:, 0]))
        rows = rows[max(len(rows) - _FITTED_A_WELL, 0) // 2 :][:_FITTED_A_WELL]
        if not len(rows):
            continue
        adjacent = np.diff(rows) == 1
        in_core += int(np.count_nonzero(np.diff(labels[rows])[adjacent]))
        for position, length in enumerate(_NOISE_LENGTHS_M):
            classes = draw_classes(depth[rows], probabilities[rows], length, random)
            drawn[position] += np.count_nonzero(np.diff(classes)[adjacent])
    falling = np.minimum.accumulate(drawn)
    return float(np.exp(np.interp(in_core, falling[::-1], np.log(_NOISE_LENGTHS_M[::-1]))))


def _smooth_noise(shape: tuple[int, ...], length: float, random: np.random.Generator) -> Floats:
    """Standard normal columns, alike over about `length` rows."""
    reach = max(int(1.5 * length), 1)
    kernel = np.exp(-2 * (np.arange(-reach, reach + 1) / length) ** 2)
    white = random.standard_normal((shape[0] + 2 * reach, shape[1]))
    size = 1 << len(white).bit_length()
    spectrum = np.fft.rfft(white, size, axis=0) * np.fft.rfft(kernel / np.linalg.norm(kernel), size)[:, None]
    return np.fft.irfft(spectrum, size, axis=0)[2 * reach : len(white)]
