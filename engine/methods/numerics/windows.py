"""Running means and medians over lengths of a well, whatever its sampling. Values are log by sample."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.progress import checkpoint

Span = tuple[float, float]

_KNOTS = 4  # medians worked out in each reach; between them they are interpolated
_MOST_SORTED = 400
_MOST_VALUES = 1 << 12  # averaged at a time, so that the working arrays stay in the processor's cache


class _Edges(NamedTuple):
    """Where some spans start and stop for every sample. Sample i is taken to run from i to i + 1."""

    rows: Ints
    """(start or stop, spans, samples)"""
    share_beyond: Floats
    """How much of each of those rows lies below the edge."""
    widths: Floats
    """(spans, samples), in samples; NaN for an empty window."""


class Windows:
    """Windows that stay within a part: a run of samples with the same number in `parts`."""

    def __init__(self, depth: Floats, parts: Ints | None = None) -> None:
        self._depth, self._parts = depth, parts
        self._edges: dict[tuple[Span, ...], _Edges] = {}

    def means(self, values: Floats, *spans: Span) -> list[Floats]:
        """For each span of offsets down from the sample, skipping NaN. Edge samples count in part."""
        shortest_reach = min(min(-start, stop) for start, stop in spans)
        if shortest_reach > abs(self._depth[-1] - self._depth[0]) and self._limits is None:
            # Every window holds every sample, as a baseline's does in a short well.
            missing = np.isnan(values)
            count = (~missing).sum(axis=1, keepdims=True)
            mean = np.where(missing, 0.0, values).sum(axis=1, keepdims=True) / np.where(count, count, np.nan)
            return [mean.repeat(len(self._depth), axis=1)] * len(spans)
        if spans not in self._edges:
            self._edges[spans] = self._find_edges(spans)
        found = np.empty((len(values), len(spans), len(self._depth)))
        at_once = _MOST_VALUES // len(self._depth) + 1
        for first in range(0, len(values), at_once):
            checkpoint()
            some = slice(first, first + at_once)
            found[some] = _average_between(self._edges[spans], values[some])
        return list(found.swapaxes(0, 1))

    def counts(self, present: Mask, reach: float) -> Ints:
        """How many samples within `reach` of each are present. It takes no notice of parts."""
        if reach > self._depth[-1] - self._depth[0]:
            return present.sum(axis=1, keepdims=True).repeat(len(self._depth), axis=1)
        totals = np.zeros((len(present), len(self._depth) + 1), np.int32)
        np.cumsum(present, axis=1, out=totals[:, 1:])
        starts, stops = (np.searchsorted(self._depth, self._depth + offset) for offset in (-reach, reach))
        return totals.take(stops, axis=1) - totals.take(starts, axis=1)

    def _find_edges(self, spans: tuple[Span, ...]) -> _Edges:
        count, offsets = len(self._depth), np.array(spans, float).T
        middles = np.arange(0.5, count)
        places = np.interp(self._depth + offsets[:, :, None], self._depth, middles, left=0, right=count)
        places[offsets == 0] = middles  # where a depth repeats, interpolation would give the last of them
        if self._limits is not None:
            first, last = self._limits
            places = np.minimum(np.maximum(places, first), last)
        rows = np.minimum(places.astype(int), count - 1)
        return _Edges(rows, rows + 1 - places, _blank_if_empty(places[1] - places[0]))

    @cached_property
    def _limits(self) -> tuple[Floats, Floats] | None:
        """Where each sample's part starts and stops; None if there is only one part."""
        if self._parts is None or (self._parts == self._parts[0]).all():
            return None
        starts, stops = equal_runs(self._parts)
        return starts.astype(float).repeat(stops - starts), stops.astype(float).repeat(stops - starts)


def _average_between(edges: _Edges, values: Floats) -> Floats | float:
    """(logs, spans, samples)"""
    missing = np.isnan(values)
    if not missing.any():
        return _sum_between(edges, values) / edges.widths
    if missing.all():
        return np.nan
    counts = _sum_between(edges, ~missing)
    return _sum_between(edges, np.where(missing, 0.0, values)) / _blank_if_empty(counts)


def _sum_between(edges: _Edges, values: np.ndarray) -> Floats:
    terms = np.ascontiguousarray(values, float)
    excess = terms.take(edges.rows, axis=1)
    excess *= edges.share_beyond
    totals = terms.cumsum(axis=1).take(edges.rows, axis=1)
    totals -= excess
    return totals[:, 1] - totals[:, 0]


def _blank_if_empty(counts: Floats) -> Floats:
    counts[counts <= 1e-6] = np.nan
    return counts


def running_median(depth: Floats, values: Floats, reach: float) -> Floats:
    """Within `reach` of each sample, skipping NaN."""
    spacing = reach / _KNOTS
    if depth[-1] - depth[0] < reach - spacing:  # every window holds every sample
        return _median(values)[:, None].repeat(len(depth), axis=1)
    middle = (depth[0] + depth[-1]) / 2
    nearest = np.round((depth - middle) / spacing)
    knots = middle + spacing * nearest[equal_runs(nearest)[0]]
    medians = np.empty((len(values), len(knots)))
    for knot, (start, stop) in enumerate(np.searchsorted(depth, knots[:, None] + [-reach, reach])):
        medians[:, knot] = _median(values[:, start:stop])
    return np.array([np.interp(depth, knots, each) for each in medians])


def _median(values: Floats) -> Floats:
    ranked = np.sort(values[:, :: values.shape[1] // _MOST_SORTED + 1])  # NaN sorts last
    return ranked[np.arange(len(values)), (~np.isnan(ranked)).sum(axis=1) // 2]
