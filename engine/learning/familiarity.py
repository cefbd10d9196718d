"""What the training logs looked like, so that a model can say when a well is unlike them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, Floats, Mask, blocks
from lithoscope.engine.logs.inputs.values import are_measured
from lithoscope.engine.methods.fitted import WellLogs

_LANDMARKS = 256
_POOL = 8_000
_MARGIN = 1.5  # times the radius within which the landmarks cover the training samples
_LEAST_SPREAD = 0.15  # of a log's standard deviation: how much wells are taken to differ at the very least
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Familiarity:
    """Apart from `centre` and `scale`, all is in standard deviations of the training samples."""

    centre: Floats
    scale: Floats
    landmarks: Floats
    """Points spread so that every training sample is near one."""
    reach: float
    usual_level: Floats
    level_spread: Floats
    """How much each log's level differs between the training wells."""

    @classmethod
    def learn(cls, wells: Sequence[WellLogs], trained: Sequence[Mask]) -> Self:
        pool = np.concatenate(
            [_measured_values(logs)[rows] for logs, rows in zip(wells, trained, strict=True)]
        )
        pool = np.ma.masked_invalid(pool[:: len(pool) // _POOL + 1])
        centre, scale = pool.mean(axis=0).filled(0.0), pool.std(axis=0).filled(1.0)
        scale[scale < 1e-9] = 1.0
        landmarks, radius = _choose_landmarks(((pool - centre) / scale).filled(0.0))
        levels = np.ma.masked_invalid(
            [(_find_levels(_measured_values(logs.keep_inside())) - centre) / scale for logs in wells]
        )
        # Few wells understate how much wells differ.
        spread = np.maximum(levels.std(axis=0).filled(0.0), _LEAST_SPREAD) * (1 + 1 / len(wells))
        reach = max(_MARGIN * radius, 1.5)
        return cls(centre, scale, landmarks.round(1), reach, levels.mean(axis=0).filled(0.0), spread)

    def unfamiliar(self, logs: WellLogs) -> Mask:
        """Which samples are far from every landmark, in the logs that they have."""
        measured, found = are_measured(logs.names), np.empty(len(logs.depth), bool)
        for block in blocks(len(found), _BLOCK):
            values = ((logs.values[block, measured] - self.centre) / self.scale).astype(np.float32).T
            present = ~np.isnan(values)
            values[~present] = 0.0
            nearest = (self._distance_terms @ np.concatenate([present, values])).min(axis=0)
            found[block] = nearest + (values**2).sum(axis=0) > self.reach**2
        return found

    @cached_property
    def _distance_terms(self) -> Floats:
        """The parts of a square distance, (landmark - sample) ** 2, that depend on the landmark."""
        return np.hstack([self.landmarks**2, -2 * self.landmarks]).astype(np.float32)

    def shifts(self, logs: WellLogs) -> dict[str, float]:
        """For each log, how far its level is from the training wells', in units of their own spread."""
        logs = logs.keep_inside()
        logs = logs.at(slice(None, None, len(logs.depth) // LONG_BLOCK + 1))
        levels = (_find_levels(_measured_values(logs)) - self.centre) / self.scale
        names = compress(logs.names, are_measured(logs.names))
        return dict(zip(names, ((levels - self.usual_level) / self.level_spread).tolist(), strict=True))


def _measured_values(logs: WellLogs) -> Floats:
    return logs.values[:, are_measured(logs.names)]


def _find_levels(values: Floats) -> Floats:
    """The mean of five percentiles, which feels a shifted baseline where the median alone does not."""
    ranks = (~np.isnan(values)).sum(axis=0) * np.array([[1], [3], [5], [7], [9]]) // 10
    return np.sort(values, axis=0)[ranks, np.arange(values.shape[1])].mean(axis=0)  # NaN sorts last


def _choose_landmarks(points: Floats) -> tuple[Floats, float]:
    """Farthest-point sampling, so that rare rock gets landmarks too; and the radius that they cover."""
    chosen, distances, squares = [0], np.full(len(points), np.inf), (points**2).sum(axis=1)
    for _ in range(min(_LANDMARKS, len(points))):
        distances = np.minimum(distances, squares + squares[chosen[-1]] - 2 * points @ points[chosen[-1]])
        chosen.append(int(distances.argmax()))
    return points[chosen[:-1]], float(np.sqrt(max(distances.max(), 0.0)))
