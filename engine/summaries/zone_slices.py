"""A well cut into zones, with how much of each sample lies in each, along hole or vertically."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.vertical import vertical_depth
from lithoscope.engine.wells.depths import TOLERANCE, overlap_ranges, sample_bases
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
    climb: float
    """How far the hole rises within the zone."""
    measured: tuple[float, float]
    """Its top and base in MD."""

    def by_sample(self, count: int) -> Floats:
        """The thickness within the zone of each of the well's samples."""
        return np.bincount(self.rows, self.thickness, count).astype(float)


def slice_zones(well: Well, selection: Selection, reference: str, zone_thickness_m: float) -> list[ZoneSlice]:
    """All the zones together, and then each. A sample that a top cuts is shared between two."""
    tops, bases = well.depth, sample_bases(well.depth)
    logged = float(tops[0]), float(bases[-1])
    zones = (
        _even_zones(well, logged, reference, zone_thickness_m / well.metres)
        if zone_thickness_m
        else _named_zones(well, logged[1])
    )
    if selection.zones:
        wanted = set(map(zone_key, selection.zones))
        zones = {name: spans for name, spans in zones.items() if zone_key(name) in wanted}
    every = sorted(span for spans in zones.values() for span in spans)
    has_zones = (zones and not zone_thickness_m) or selection.zones
    zones = {WHOLE_WELL: every if has_zones else [logged], **zones}
    if selection.depths:
        ranges = selection.depths_in(well)
        zones = {name: overlap_ranges(spans, ranges) for name, spans in zones.items()}
    path = None
    if reference != "MD":
        md = np.unique(np.concatenate([tops, bases, *(np.ravel(spans) for spans in zones.values())]))
        path = _Path(md, _find_vertical(well, reference, md))
    return [_slice(name, spans, tops, bases, path) for name, spans in zones.items() if spans]


class _Path(NamedTuple):
    """The hole at every depth where a sample or a zone begins or ends."""

    md: Floats
    vertical: Floats

    def between(self, top: float, base: float) -> "_Path":
        part = slice(np.searchsorted(self.md, top), np.searchsorted(self.md, base, side="right"))
        return _Path(self.md[part], self.vertical[part])


def _find_vertical(well: Well, reference: str, md: Floats) -> Floats:
    vertical = vertical_depth(well, reference, md)
    if np.isnan(vertical).all():
        raise MissingCurve(f"The survey of {well.name} does not reach its logs. Check its unit.")
    return vertical


def _slice(name: str, spans: Spans, tops: Floats, bases: Floats, path: _Path | None) -> ZoneSlice:
    """Vertically, each depth of the zone counts once, where the hole first reaches it, going down or up."""
    rows, thickness, gross, climb = [], [], 0.0, 0.0
    covered: Spans = []
    for top, base in spans:
        own = np.arange(np.searchsorted(bases, top, side="right"), np.searchsorted(tops, base))
        upper, lower = np.maximum(tops[own], top), np.minimum(bases[own], base)
        rows.append(own)
        if path is None:
            thickness.append(lower - upper)
            gross += base - top
            covered.append((top, base))
            continue
        md, vertical = path.between(top, base)
        highest, deepest = np.minimum.accumulate(vertical), np.maximum.accumulate(vertical)
        gained = deepest - highest
        for above, below in overlap_ranges(covered, [(highest[-1], deepest[-1])]):
            gained -= deepest.clip(above, below) - highest.clip(above, below)
        thickness.append(gained[np.searchsorted(md, lower)] - gained[np.searchsorted(md, upper)])
        gross, climb = gross + gained[-1], max(climb, (deepest - vertical).max())
        covered.append((highest[-1], deepest[-1]))
    ends = np.array(covered)
    return ZoneSlice(
        name,
        top=float(ends.min()),
        base=float(ends.max()),
        gross=float(gross),
        rows=np.concatenate(rows),
        thickness=np.concatenate(thickness),
        climb=float(climb),
        measured=(min(top for top, _ in spans), max(base for _, base in spans)),
    )


def _named_zones(well: Well, log_base: float) -> dict[str, Spans]:
    """A last zone that no top ends is taken down to the base of the log."""
    zones: dict[str, Spans] = {}
    for top, base, name in zones_of(well):
        if (base := log_base if np.isinf(base) else base) > top:
            zones.setdefault(name, []).append((top, base))
    return zones


def _even_zones(
    well: Well, logged: tuple[float, float], reference: str, thickness: float
) -> dict[str, Spans]:
    """Layers of one thickness in the reference, as the measured depths in which the hole lies in each."""
    md = np.array(logged)
    if reference != "MD":
        md = np.linspace(*logged, min(int((logged[1] - logged[0]) * well.metres * 4), 200_000) + 2)
    level = _find_vertical(well, reference, md)
    md, level = md[~np.isnan(level)], level[~np.isnan(level)]
    layers, cuts = np.floor(level / thickness), [md[0], md[-1]]
    for row in np.flatnonzero(np.diff(layers)):
        first, last = sorted(layers[row : row + 2])
        share = (thickness * np.arange(first + 1, last + 1) - level[row]) / (level[row + 1] - level[row])
        cuts += (md[row] + share * (md[row + 1] - md[row])).tolist()
    zones: dict[str, Spans] = {}
    for top, base in pairwise(sorted(cuts)):
        if base - top > TOLERANCE:
            layer = np.interp((top + base) / 2, md, level) // thickness
            above, below = np.clip([layer * thickness, (layer + 1) * thickness], level.min(), level.max())
            zones.setdefault(f"{above:.0f} to {below:.0f}", []).append((float(top), float(base)))
    return zones
