"""How much there is of each facies: by well and zone, and by layer from the top of a zone to its base."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.logs.vertical import vertical_depth
from lithoscope.engine.summaries.geomodel.zoned_well import (
    FINAL,
    LOGS,
    FieldFrame,
    ZonedWell,
    join_references,
)
from lithoscope.engine.summaries.zone_pay import WHOLE_FIELD
from lithoscope.engine.wells.depths import METRES, TOLERANCE, sample_bases, split_samples
from lithoscope.engine.wells.zones import zones_of

if TYPE_CHECKING:
    from pandas import DataFrame

FRACTION_KEYS = ("Well", "Zone", "Log", "Thickness", "Unit", "Depths")
LAYER_KEYS = ("Zone", "Log", "Layer", "From", "To", "Wells")
"""The columns that come before those of the facies."""
_DECIMALS = 4


class WellThicknesses(NamedTuple):
    well: str
    unit: str
    reference: str
    metres: Floats
    """By zone, log and facies."""

    def has(self, log: str) -> bool:
        return bool(self.metres[0, LOGS.index(log)].sum() > TOLERANCE)


def measure_thicknesses(zoned: ZonedWell, frame: FieldFrame) -> WellThicknesses:
    metres = np.zeros((len(frame.zones), len(LOGS), len(frame.scheme.facies) + 1))
    for name, positions in zoned.logs.items():
        np.add.at(metres[:, LOGS.index(name)], (zoned.zones, positions[zoned.rows]), zoned.metres)
    return WellThicknesses(zoned.well.name, zoned.well.depth_unit, zoned.reference, metres[..., :-1])


def fraction_table(wells: Sequence[WellThicknesses], frame: FieldFrame) -> DataFrame:
    """The whole field comes first. Fractions are of the rock that has a facies in that log."""
    rows: list[list[Cell]] = []
    if wells:
        references = join_references(each.reference for each in wells)
        total = np.sum([each.metres for each in wells], axis=0)
        wells = [WellThicknesses(WHOLE_FIELD, frame.unit, references, total), *wells]
    for well, unit, reference, metres in wells:
        totals = metres.sum(axis=2)
        for zone, log in np.argwhere(totals > TOLERANCE).tolist():
            thickness = round(float(totals[zone, log]) / METRES[unit], _DECIMALS)
            fractions = (metres[zone, log] / totals[zone, log]).round(_DECIMALS).tolist()
            rows.append([well, frame.zones[zone], LOGS[log], thickness, unit, reference, *fractions])
    headings = [*FRACTION_KEYS, *frame.scheme.headings_beside(FRACTION_KEYS)]
    return make_table("Facies fractions, by thickness", headings, rows)


def measure_layers(zoned: ZonedWell, frame: FieldFrame) -> Floats:
    """By zone, log, layer and facies: the share of that layer's thickness in this well.

    A zone is cut into equal layers between its top and its base, so one with no base has none.
    """
    well, layers = zoned.well, frame.layers
    shares = np.zeros((len(frame.zones), len(LOGS), layers, len(frame.scheme.facies) + 1), np.float32)
    if not (spans := _layered_spans(zoned, frame)):
        return shares[..., :-1]
    numbers, tops, bases = map(np.array, zip(*spans, strict=True))
    md = np.unique(np.concatenate([well.depth, sample_bases(well.depth), tops, bases]))
    vertical = vertical_depth(well, zoned.reference, md)
    md, vertical = md[~np.isnan(vertical)], np.maximum.accumulate(vertical[~np.isnan(vertical)])

    def deepest_at(depth: Floats) -> Floats:
        """Where the hole climbs, each vertical depth counts where it is first reached."""
        return np.interp(depth, md, vertical, np.nan, np.nan)

    uppers, heights = deepest_at(tops), (deepest_at(bases) - deepest_at(tops)) / layers
    edges = np.interp(uppers[:, None] + heights[:, None] * np.arange(layers + 1), vertical, md)
    cuts = np.concatenate([edges.ravel(), np.ravel(frame.selection.depths_in(well))])
    rows, above, below = split_samples(well.depth, cuts)
    middles = (above + below) / 2
    span = np.searchsorted(tops, middles) - 1
    is_inside = (span >= 0) & (middles < bases[span]) & (heights[span] > TOLERANCE)
    is_inside &= frame.selection.holds_depths(well, middles)
    rows, span = rows[is_inside], span[is_inside]
    above, middles, below = above[is_inside], middles[is_inside], below[is_inside]
    layer = ((deepest_at(middles) - uppers[span]) / heights[span]).astype(int).clip(0, layers - 1)
    share = (deepest_at(below) - deepest_at(above)) / heights[span]
    for name, positions in zoned.logs.items():
        np.add.at(shares[:, LOGS.index(name)], (numbers[span], layer, positions[rows]), share)
    return shares[..., :-1]


def _layered_spans(zoned: ZonedWell, frame: FieldFrame) -> list[tuple[int, float, float]]:
    """Each zone's number, top and base. In a field without tops, all that has a facies is one zone."""
    well = zoned.well
    if frame.zones[1:]:
        zones = ((frame.zone_number(name), top, base) for top, base, name in zones_of(well))
        return [(number, top, base) for number, top, base in zones if number > 0 and base < np.inf]
    rows = zoned.rows[zoned.logs[FINAL][zoned.rows] >= 0]
    return [(0, well.depth[rows[0]], sample_bases(well.depth)[rows[-1]])] if len(rows) else []


class LayerTotals:
    """Every well counts alike in a layer, however thick its zone is, as in a proportional grid."""

    def __init__(self, frame: FieldFrame) -> None:
        self._frame = frame
        self._shares = np.zeros((len(frame.zones), len(LOGS), frame.layers, len(frame.scheme.facies)))
        self._wells = np.zeros(self._shares.shape[:-1], int)

    def add(self, shares: Floats) -> None:
        self._shares += shares
        self._wells += shares.any(axis=3)

    def table(self) -> DataFrame:
        frame, rows = self._frame, list[list[Cell]]()
        for zone, log, layer in np.argwhere(self._wells).tolist():
            shares = self._shares[zone, log, layer]
            ends = [round(edge / frame.layers, _DECIMALS) for edge in (layer, layer + 1)]
            fractions = (shares / shares.sum()).round(_DECIMALS).tolist()
            wells = int(self._wells[zone, log, layer])
            rows.append([frame.zones[zone], LOGS[log], layer + 1, *ends, wells, *fractions])
        title = "Vertical proportions. A zone runs from 0 at its top to 1 at its base"
        return make_table(title, [*LAYER_KEYS, *frame.scheme.headings_beside(LAYER_KEYS)], rows)
