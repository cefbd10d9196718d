"""Running means and medians over lengths of a well, whatever its sampling. Values are log by sample."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.progress import checkpoint

_KNOTS = 4  # medians worked out in each reach; between them they are interpolated
_MOST_SORTED = 400


class Windows:
    """Windows that stay within a part: a run of samples with the same number in `parts`."""

    def __init__(self, depth: Floats, parts: Ints) -> None:
        starts, stops = equal_runs(parts)
        self._first, self._last = np.repeat(starts, stops - starts), np.repeat(stops, stops - starts)
        self._depth = depth

    def means(self, values: Floats, *spans: tuple[float, float]) -> list[Floats]:
        """For each span of offsets down from the sample, skipping NaN. Edge samples count in part."""
        missing = np.isnan(values)
        if self._last[0] == len(self._depth) and min(min(-a, b) for a, b in spans) > np.ptp(self._depth):
            # Every window holds every sample, as a baseline's does in a short well.
            count = (~missing).sum(axis=1, keepdims=True)
            mean = np.where(missing, 0.0, values).sum(axis=1, keepdims=True) / np.where(count, count, np.nan)
            return [np.broadcast_to(mean, values.shape)] * len(spans)
        # Logs without nulls share the last row's count.
        gappy = missing.any(axis=1)
        counts = len(values) + np.where(gappy, np.cumsum(gappy) - 1, gappy.sum())
        terms = np.vstack([np.where(missing, 0.0, values), ~missing[gappy], np.ones(len(self._depth))])
        totals = np.cumsum(terms, axis=1)

        def total_to(offset: float) -> Floats:
            checkpoint()
            place = self._place(offset)
            row = np.minimum(place.astype(int), len(place) - 1)
            return totals.take(row, axis=1) - terms.take(row, axis=1) * (row + 1 - place)

        sums = (total_to(stop) - total_to(start) for start, stop in spans)
        return [each[: len(values)] / np.where(each[counts] > 1e-6, each[counts], np.nan) for each in sums]

    def counts(self, present: Mask, reach: float) -> Ints:
        """How many samples within `reach` of each are present. It takes no notice of parts."""
        if reach > self._depth[-1] - self._depth[0]:
            return np.broadcast_to(present.sum(axis=1, keepdims=True), present.shape)
        totals = np.zeros((len(present), len(self._depth) + 1), np.int32)
        np.cumsum(present, axis=1, out=totals[:, 1:])
        starts, stops = (np.searchsorted(self._depth, self._depth + offset) for offset in (-reach, reach))
        return totals.take(stops, axis=1) - totals.take(starts, axis=1)

    def _place(self, offset: float) -> Floats:
        """Where the offset falls, on a scale on which sample i runs from i to i + 1."""
        middles = np.arange(len(self._depth)) + 0.5
        if not offset:
            return middles
        place = np.interp(self._depth + offset, self._depth, middles, left=0, right=len(middles))
        return np.clip(place, self._first, self._last)


def running_median(depth: Floats, values: Floats, reach: float) -> Floats:
    """Within `reach` of each sample, skipping NaN."""
    spacing = reach / _KNOTS
    middle = (depth[0] + depth[-1]) / 2
    knots = middle + spacing * np.unique(np.round((depth - middle) / spacing))
    medians = np.empty((len(values), len(knots)))
    for knot, (start, stop) in enumerate(np.searchsorted(depth, knots[:, None] + [-reach, reach])):
        ranked = np.sort(values[:, start : stop : (stop - start) // _MOST_SORTED + 1])  # NaN sorts last
        medians[:, knot] = ranked[np.arange(len(values)), (~np.isnan(ranked)).sum(axis=1) // 2]
    return np.array([np.interp(depth, knots, each) for each in medians])
