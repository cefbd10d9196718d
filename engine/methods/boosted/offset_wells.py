"""What the logs do not hold: the facies that cored wells have in the same zone, or nearby at the same depth.

Both give odds: how many times commoner each facies is there than in all the core.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.methods.fitted import CoredWell, WellLogs
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Location

SLICE_M = 5.0
DEPTH_SPREAD_M = 25.0  # the standard deviation of the window over which slices of core count
_DEEPEST_M = 20_000.0
_LEAST_ZONE_ODDS = 0.1  # a facies that no core shows in a zone may still be there
_FIELD_WEIGHT = 0.15  # of the whole field's shares, where a well in the very same place counts 1
_UNPLACED_WEIGHT = 0.15  # of a well whose distance is not known
_MOST_SPACED = 500  # wells from which the usual spacing is found


@dataclass(frozen=True, eq=False)
class ZoneOdds:
    odds: Floats
    """(zones, classes)"""

    @classmethod
    def learn(cls, wells: Sequence[CoredWell], classes: int) -> Self | None:
        """None unless the core lies in two zones or more."""
        zoned = [(logs.zone, labels) for logs, labels in wells if logs.zone is not None]
        if not zoned:
            return None
        zone, labels = map(np.concatenate, zip(*zoned, strict=True))
        known = (zone >= 0) & (labels >= 0)
        if len(np.unique(zone[known])) < 2:
            return None
        counts = np.zeros((zone[known].max() + 1, classes))
        np.add.at(counts, (zone[known], labels[known]), 1)
        return cls(_LEAST_ZONE_ODDS + (1 - _LEAST_ZONE_ODDS) * _odds(counts, counts.sum(axis=0), 1.0))

    def odds_in(self, logs: WellLogs) -> tuple[Floats, Ints]:
        """A table of odds, and each sample's row in it."""
        table = np.vstack([self.odds, np.ones(self.odds.shape[1])])
        if logs.zone is None:
            return table, np.full(len(logs.depth), -1)
        return table, np.minimum(logs.zone, len(self.odds))


@dataclass(frozen=True, eq=False)
class NearbyCore:
    """Each cored well's facies in slices of depth: one entry for each well, slice and facies."""

    by_tvdss: bool
    """Whether depths are TVDSS. They are measured depths if most of the cored wells have no TVDSS."""
    well: Ints
    level: Ints
    """The slice's top, counted in slices."""
    facies: Ints
    fill: Floats
    """The share of the slice that the facies fills."""
    totals: Floats
    """The sum of `fill` for each class."""
    places: Floats
    """(wells, 2); NaN where unknown."""
    geographic: bool
    spacing: float
    """The usual distance from a cored well to the next, in the unit of `places`."""

    @classmethod
    def learn(cls, wells: Sequence[CoredWell], classes: int) -> Self | None:
        """None unless two cored wells or more have such depths."""
        by_tvdss = 2 * sum(logs.tvdss is not None for logs, _ in wells) >= len(wells)
        entries, locations = [], list[Location | None]()
        for logs, labels in wells:
            depth = logs.tvdss if by_tvdss else logs.depth
            if depth is None or not (known := (labels >= 0) & (np.abs(depth) < _DEEPEST_M)).any():
                continue
            levels = (depth[known] // SLICE_M).astype(int)
            keys, counts = np.unique(levels * classes + labels[known], return_counts=True)
            level, facies = np.divmod(keys, classes)
            # A horizontal hole passes through much of one slice, and still counts as one well.
            logged = np.bincount(levels - level[0])[level - level[0]]
            fill = counts / np.maximum(logged, SLICE_M / max(usual_step(logs.depth), 1e-6))
            entries.append((np.full(len(keys), len(locations)), level, facies, fill))
            locations.append(logs.location)
        if len(entries) < 2:
            return None
        well, level, facies, fill = map(np.concatenate, zip(*entries, strict=True))
        kinds = [location.geographic for location in locations if location]
        geographic = 2 * sum(kinds) > len(kinds)
        places = np.array(
            [
                (each.x, each.y) if each and each.geographic == geographic else (np.nan, np.nan)
                for each in locations
            ],
            float,
        )
        totals = np.bincount(facies, fill, classes).astype(float)
        spacing = _usual_spacing(places, geographic)
        return cls(by_tvdss, well, level, facies, fill, totals, places, geographic, spacing)

    def odds_in(self, logs: WellLogs) -> tuple[Floats, Ints]:
        """A table of odds, and each sample's row in it. Far from any core, the odds are even."""
        classes, reach = len(self.totals), int(4 * DEPTH_SPREAD_M / SLICE_M)
        depth = logs.tvdss if self.by_tvdss else logs.depth
        if depth is None:
            return np.ones((1, classes)), np.full(len(logs.depth), -1)
        first, count = self.level.min() - reach, np.ptp(self.level) + 2 * reach + 1
        weights = self.fill * self._well_weights(logs)[self.well]
        by_class = np.bincount(self.facies * count + self.level - first, weights, classes * count)
        window = np.exp(-0.5 * (np.arange(-reach, reach + 1) * SLICE_M / DEPTH_SPREAD_M) ** 2)
        core = np.array(
            [np.convolve(each, window / window.sum(), "same") for each in by_class.reshape(classes, -1)]
        )
        table = np.vstack([_odds(core.T, self.totals, _FIELD_WEIGHT), np.ones(classes)])
        rows = np.floor(depth / SLICE_M) - first
        return table, np.where((rows >= 0) & (rows < count), rows, -1).astype(int)

    def _well_weights(self, logs: WellLogs) -> Floats:
        if not logs.location or logs.location.geographic != self.geographic or not self.spacing:
            return np.full(len(self.places), _UNPLACED_WEIGHT)
        distances = _distances(self.places, np.array(logs.location[:2]), self.geographic)
        return np.nan_to_num(1 / (1 + (distances / self.spacing) ** 2), nan=_UNPLACED_WEIGHT)


def _odds(amounts: Floats, totals: Floats, field_weight: float) -> Floats:
    """Each row's shares over the field's, with `field_weight` of the field's own mixed into the row."""
    shares = np.maximum(totals / totals.sum(), 1e-9)
    return (amounts / shares + field_weight) / (amounts.sum(axis=1, keepdims=True) + field_weight)


def _distances(places: Floats, place: Floats, geographic: bool) -> Floats:
    east, north = (places - place).T
    if geographic:
        east = ((east + 180) % 360 - 180) * np.cos(np.radians(place[1]))
    return np.hypot(east, north)


def _usual_spacing(places: Floats, geographic: bool) -> float:
    """The median distance to the nearest other place, or 0 if there are not two."""
    places = np.unique(places[~np.isnan(places[:, 0])], axis=0)
    if len(places) < 2:
        return 0.0
    some = places[:: len(places) // _MOST_SPACED + 1]
    return float(np.median([np.partition(_distances(places, each, geographic), 1)[1] for each in some]))
