"""What every clustering leaves behind: points or Gaussians, each of which belongs to a cluster."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, blocks


@dataclass(frozen=True, eq=False)
class Components:
    """A sample belongs to the cluster of the component that fits it best."""

    centres: Floats
    labels: Ints
    """The cluster of each, from 0."""
    variance: float = 1.0
    """Of every component in every direction, unless there are `whitening` matrices."""
    whitening: Floats | None = None
    """For Gaussians: the Cholesky factor of each one's precision."""
    log_weights: Floats | None = None
    hits: Ints | None = None
    """For a self-organising map: rows by columns, how many samples fell on each node."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def nearest(self, points: Floats) -> Ints:
        """The component that fits each point best."""
        return np.concatenate([self._log_fit(points[block]).argmax(axis=0) for block in self._blocks(points)])

    def assign(self, points: Floats) -> Ints:
        return self.labels[self.nearest(points)]

    def scores(self, points: Floats) -> Floats:
        """Points by clusters: the log-likelihood under each cluster's best component, but for a constant."""
        members = [np.flatnonzero(self.labels == cluster) for cluster in range(self.count)]
        scores = np.empty((len(points), self.count), np.float32)
        for block in self._blocks(points):
            fit = self._log_fit(points[block])
            for cluster, rows in enumerate(members):
                scores[block, cluster] = fit[rows].max(axis=0, initial=-np.inf)
        return scores

    def _blocks(self, points: Floats) -> Iterator[slice]:
        return blocks(len(points), max(500_000 // len(self.centres), 64))

    def _log_fit(self, points: Floats) -> Floats:
        """Components by points."""
        centres, points = self.centres.astype(np.float32), points.astype(np.float32)
        if self.whitening is None or self.log_weights is None:
            # The least |x - c|² is the largest x.c - |c|² / 2, which is one matrix product.
            terms = np.column_stack([centres, -0.5 * (centres**2).sum(axis=1)]) / np.float32(self.variance)
            return terms @ np.column_stack([points, np.ones(len(points), np.float32)]).T
        whitened = (points - centres[:, None]) @ self.whitening.astype(np.float32)
        volumes = np.log(np.diagonal(self.whitening, axis1=1, axis2=2)).sum(axis=1)
        return (self.log_weights + volumes)[:, None] - 0.5 * np.einsum("cpd,cpd->cp", whitened, whitened)
