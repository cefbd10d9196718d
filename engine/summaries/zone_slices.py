"""A well cut into zones, with how much of each sample lies in each, along hole or vertically."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.selections import Selection
from lithoscope.engine.logs.vertical import vertical_depth
from lithoscope.engine.wells.depths import METRES, sample_bases
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of

WHOLE_WELL = "All zones"
Spans = list[tuple[float, float]]


class ZoneSlice(NamedTuple):
    """Depths and thicknesses are in the chosen reference, and in the well's unit."""

    zone: str
    top: float
    base: float
    gross: float
    """Less than base minus top if the zone comes in several parts."""
    rows: Ints
    thickness: Floats
    """Of each of those samples, within the zone."""


def slice_zones(well: Well, selection: Selection, reference: str, zone_thickness_m: float) -> list[ZoneSlice]:
    """All the zones together, and then each. A sample that a top cuts is shared between two."""
    tops, bases = well.depth, sample_bases(well.depth)
    logged = float(tops[0]), float(bases[-1])
    zones = (
        _even_zones(logged, zone_thickness_m / well.metres)
        if zone_thickness_m
        else _named_zones(well, logged[1])
    )
    if selection.zones:
        wanted = set(map(zone_key, selection.zones))
        zones = {name: spans for name, spans in zones.items() if zone_key(name) in wanted}
    every = sorted(span for spans in zones.values() for span in spans)
    zones = {WHOLE_WELL: every if zones or selection.zones else [logged], **zones}
    if selection.depths:
        factor = METRES.get(selection.depth_unit, well.metres) / well.metres
        ranges = [(top * factor, base * factor) for top, base in selection.depths]
        zones = {name: _overlaps(spans, ranges) for name, spans in zones.items()}
    scale = _Scale(well, reference, [tops, bases, *(np.array(spans).ravel() for spans in zones.values())])
    return [_slice(name, spans, tops, bases, scale) for name, spans in zones.items() if spans]


class _Scale:
    """Measured depth as the chosen reference. Where a hole turns up, no vertical depth counts twice."""

    def __init__(self, well: Well, reference: str, depths: list[Floats]) -> None:
        self._is_measured = reference == "MD"
        if not self._is_measured:
            self._md = np.unique(np.concatenate(depths))
            vertical = vertical_depth(well, reference, self._md)
            if np.isnan(vertical).all():
                raise MissingCurve(f"The survey of {well.name} does not reach its logs. Check its unit.")
            self._deepest = np.where(np.isnan(vertical), np.nan, np.fmax.accumulate(vertical))

    def at(self, md: Floats) -> Floats:
        return md if self._is_measured else self._deepest[np.searchsorted(self._md, md)]


def _slice(name: str, spans: Spans, tops: Floats, bases: Floats, scale: _Scale) -> ZoneSlice:
    rows, thickness = [], []
    for top, base in spans:
        own = np.arange(np.searchsorted(bases, top, side="right"), np.searchsorted(tops, base))
        rows.append(own)
        thickness.append(scale.at(np.minimum(bases[own], base)) - scale.at(np.maximum(tops[own], top)))
    ends = scale.at(np.array(spans))
    gross = float((ends[:, 1] - ends[:, 0]).sum())
    return ZoneSlice(
        name, float(ends[0, 0]), float(ends[-1, 1]), gross, np.concatenate(rows), np.concatenate(thickness)
    )


def _named_zones(well: Well, log_base: float) -> dict[str, Spans]:
    """A last zone that no top ends is taken down to the base of the log."""
    zones: dict[str, Spans] = {}
    for top, base, name in zones_of(well):
        if (base := log_base if np.isinf(base) else base) > top:
            zones.setdefault(name, []).append((top, base))
    return zones


def _even_zones(logged: tuple[float, float], thickness: float) -> dict[str, Spans]:
    edges = thickness * np.arange(np.floor(logged[0] / thickness), np.ceil(logged[1] / thickness) + 1)
    spans = _overlaps(list(pairwise(edges.tolist())), [logged])
    return {f"{top:.0f} to {base:.0f}": [(top, base)] for top, base in spans}


def _overlaps(spans: Spans, ranges: Spans) -> Spans:
    """The parts of the spans that lie in any of the ranges, each counted once."""
    parts, reached = [], -np.inf
    for top, base in sorted((max(a, c), min(b, d)) for a, b in spans for c, d in ranges):
        if base > max(top, reached):
            parts.append((max(top, reached), base))
            reached = base
    return parts
