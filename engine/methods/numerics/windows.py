"""Running means and medians over lengths of a well, whatever its sampling. Values are log by sample."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.progress import checkpoint

_KNOTS = 4  # medians worked out in each reach; between them they are interpolated
_MOST_SORTED = 400
_MOST_VALUES = 1 << 13  # averaged at a time, so that the working arrays stay in the processor's cache


class _Edge(NamedTuple):
    """One end of every sample's window."""

    place: Floats
    """On a scale on which sample i runs from i to i + 1."""
    row: Ints
    share_beyond: Floats
    """How much of that row lies below the edge."""


class Windows:
    """Windows that stay within a part: a run of samples with the same number in `parts`."""

    def __init__(self, depth: Floats, parts: Ints | None = None) -> None:
        self._depth, self._parts = depth, parts
        self._edges: dict[float, _Edge] = {}

    def means(self, values: Floats, *spans: tuple[float, float]) -> list[Floats]:
        """For each span of offsets down from the sample, skipping NaN. Edge samples count in part."""
        shortest_reach = min(min(-start, stop) for start, stop in spans)
        if shortest_reach > abs(self._depth[-1] - self._depth[0]) and self._limits is None:
            # Every window holds every sample, as a baseline's does in a short well.
            missing = np.isnan(values)
            count = (~missing).sum(axis=1, keepdims=True)
            mean = np.where(missing, 0.0, values).sum(axis=1, keepdims=True) / np.where(count, count, np.nan)
            return [mean.repeat(len(self._depth), axis=1)] * len(spans)
        found, at_once = np.empty((len(spans), *values.shape)), _MOST_VALUES // len(self._depth) + 1
        for first in range(0, len(values), at_once):
            checkpoint()
            self._fill_means(found[:, first : first + at_once], values[first : first + at_once], spans)
        return list(found)

    def _fill_means(self, found: Floats, values: Floats, spans: tuple[tuple[float, float], ...]) -> None:
        logs, missing = len(values), np.isnan(values)
        if missing.all():
            found[:] = np.nan
            return
        # Each log that has nulls is given a second row, which counts its samples.
        (with_nulls,) = missing.any(axis=1).nonzero()
        terms = np.empty((logs + len(with_nulls), len(self._depth)))
        terms[:logs] = values
        if len(with_nulls):
            np.copyto(terms[:logs], 0.0, where=missing)
            terms[logs:] = ~missing[with_nulls]
        totals = terms.cumsum(axis=1)

        def total_to(edge: _Edge) -> Floats:
            excess = terms.take(edge.row, axis=1)
            excess *= edge.share_beyond
            return np.subtract(totals.take(edge.row, axis=1), excess, out=excess)

        for means, (start, stop) in zip(found, spans, strict=True):
            top, base = self._edge_at(start), self._edge_at(stop)
            sums = total_to(base)
            sums -= total_to(top)
            if len(with_nulls) < logs:
                np.divide(sums[:logs], _blank_if_empty(base.place - top.place), out=means)
            if len(with_nulls):
                means[with_nulls] = sums[with_nulls] / _blank_if_empty(sums[logs:])

    def counts(self, present: Mask, reach: float) -> Ints:
        """How many samples within `reach` of each are present. It takes no notice of parts."""
        if reach > self._depth[-1] - self._depth[0]:
            return present.sum(axis=1, keepdims=True).repeat(len(self._depth), axis=1)
        totals = np.zeros((len(present), len(self._depth) + 1), np.int32)
        np.cumsum(present, axis=1, out=totals[:, 1:])
        starts, stops = (np.searchsorted(self._depth, self._depth + offset) for offset in (-reach, reach))
        return totals.take(stops, axis=1) - totals.take(starts, axis=1)

    def _edge_at(self, offset: float) -> _Edge:
        if offset not in self._edges:
            count = len(self._depth)
            place = np.arange(0.5, count)
            if offset:
                place = np.interp(self._depth + offset, self._depth, place, left=0, right=count)
            if offset and self._limits is not None:
                first, last = self._limits
                place = np.minimum(np.maximum(place, first), last)
            row = np.minimum(place.astype(int), count - 1)
            self._edges[offset] = _Edge(place, row, row + 1 - place)
        return self._edges[offset]

    @cached_property
    def _limits(self) -> tuple[Floats, Floats] | None:
        """Where each sample's part starts and stops; None if there is only one part."""
        if self._parts is None or (self._parts == self._parts[0]).all():
            return None
        starts, stops = equal_runs(self._parts)
        return starts.astype(float).repeat(stops - starts), stops.astype(float).repeat(stops - starts)


def _blank_if_empty(counts: Floats) -> Floats:
    counts[counts <= 1e-6] = np.nan
    return counts


def running_median(depth: Floats, values: Floats, reach: float) -> Floats:
    """Within `reach` of each sample, skipping NaN."""
    spacing = reach / _KNOTS
    if depth[-1] - depth[0] < reach - spacing:  # every window holds every sample
        return _median(values)[:, None].repeat(len(depth), axis=1)
    middle = (depth[0] + depth[-1]) / 2
    knots = middle + spacing * np.unique(np.round((depth - middle) / spacing))
    medians = np.empty((len(values), len(knots)))
    for knot, (start, stop) in enumerate(np.searchsorted(depth, knots[:, None] + [-reach, reach])):
        medians[:, knot] = _median(values[:, start:stop])
    return np.array([np.interp(depth, knots, each) for each in medians])


def _median(values: Floats) -> Floats:
    ranked = np.sort(values[:, :: values.shape[1] // _MOST_SORTED + 1])  # NaN sorts last
    return ranked[np.arange(len(values)), (ranked == ranked).sum(axis=1) // 2]
