"""Where a model's core lay, which is where its predictions mean something.

Core is cut in the reservoir, and logs run from the surface. Logs alone cannot tell a shallow sand from the
reservoir's, so a model keeps to the place of its core: by zone, else by TVDSS, else by depth.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import BASE, zones_of

WIDEST_MARGIN_M = 300.0
_NARROWEST_MARGIN_M = 30.0
# In standard deviations between the cored wells. More lies below, as deviation only ever adds measured depth.
_SPREADS_ABOVE, _SPREADS_BELOW = 2.0, 3.0
_WHOLE_SECTION_M = 1000.0  # of labels in one well, which is no reservoir
_SLICE_M = 25.0  # a label stands for so much section, so that cuttings count as fully as a log does
_STRAY_SHARE = 0.01  # of the labels
_LOG_END_M = 30.0  # a first or last top that is so near the end of the log may only mark that end

Ranges = tuple[tuple[float, float], ...]
"""Tops and bases in metres, margins included, in order and without overlaps."""


class ZoneRanges(NamedTuple):
    """Where core lay within one zone, in depths that count from its top and from its base."""

    from_top: Ranges
    from_base: Ranges


class _ZoneInWell(NamedTuple):
    key: str
    rows: Ints
    top: float
    base: float
    """Measured depths in the well's unit; NaN for an end that was not picked in the rock."""


@dataclass(frozen=True)
class CoredDepths:
    measured: Ranges
    tvd: Ranges
    """A cored well whose path is unknown counts as vertical."""
    tvdss: Ranges
    """Empty unless most of the cored wells have TVDSS."""
    zones: Mapping[str, ZoneRanges]
    """By `zone_key`, for every zone that the cored wells have. One that was never cored has no ranges."""

    @classmethod
    def learn(cls, examples: Sequence[Example]) -> Self | None:
        """None where the labels run through kilometres of section, and so may hold at any depth."""
        measured, tvd, tvdss, lengths = [], [], [], []
        from_top, from_base = defaultdict(list), defaultdict(list)
        for example in examples:
            well, logs, cored = example.well, example.logs, example.labelled
            measured.append(logs.depth[cored])
            tvd.append(depth := _tvd_or_md(well)[cored])
            if logs.tvdss is not None and np.isfinite(logs.tvdss[cored]).all():
                depth = logs.tvdss[cored]
                tvdss.append(depth)
            lengths.append(len(np.unique(depth // _SLICE_M)) * _SLICE_M)
            for zone in _find_zones(well) if logs.zone is not None else ():
                below_top, below_base = _place_core(well, zone, cored)
                from_top[zone.key].append(below_top)
                from_base[zone.key].append(below_base)
        long_wells = np.count_nonzero(np.array(lengths) >= _WHOLE_SECTION_M)
        if long_wells >= max(len(lengths) / 3, 2) or np.mean(lengths) >= _WHOLE_SECTION_M:
            return None
        return cls(
            _find_ranges(measured),
            _find_ranges(tvd),
            _find_ranges(tvdss) if 2 * len(tvdss) >= len(measured) else (),
            {key: ZoneRanges(_find_ranges(from_top[key]), _find_ranges(from_base[key])) for key in from_top},
        )

    def mask(self, well: Well, logs: WellLogs) -> Mask:
        """Which of a well's samples lie where the core did."""
        if logs.zone is None:
            return self._mask_by_depth(well, logs)
        zones, inside = zones_of(well), logs.zone >= 0
        # A zone of a reservoir's thickness counts whole. One that is thick, or has no end, may hold anything.
        is_thick = (zones.bases - zones.tops) * well.metres > WIDEST_MARGIN_M
        if not is_thick.any() and all(zone_key(label) in self.zones for label in zones.labels):
            return inside
        found, at_depth = list(_find_zones(well)), self._mask_by_depth(well, logs)
        cored = [number for number, zone in enumerate(found) if any(self.zones.get(zone.key, ()))]
        for number, zone in enumerate(found):
            if not inside[zone.rows].any():
                # A zone that no cored well has, and that lies among theirs, can be judged only by its depth.
                if zone.key not in self.zones and cored and cored[0] < number < cored[-1]:
                    inside[zone.rows] = at_depth[zone.rows] & ~is_thick[number]
            elif is_thick[number]:
                ends = zip(_measure_in_zone(well, zone), self.zones.get(zone.key, ()), strict=False)
                near = [_is_within(below, cores) for below, cores in ends if len(below) and cores]
                inside[zone.rows] = np.any(near, axis=0) if near else at_depth[zone.rows]
        return inside

    def describe(self, well: Well, logs: WellLogs) -> str:
        """The depths by which a well without zones is judged, in its own unit."""
        reference, _, ranges = self._choose_depth(well, logs)
        texts = [f"{top / well.metres:.0f} to {base / well.metres:.0f}" for top, base in ranges]
        others = f", the first 3 of {len(texts):,} ranges" if texts[3:] else ""
        return f"{', '.join(texts[:3])} {well.depth_unit} {reference}{others}"

    def _mask_by_depth(self, well: Well, logs: WellLogs) -> Mask:
        _, depth, ranges = self._choose_depth(well, logs)
        return np.where(np.isnan(depth), _is_within(logs.depth, self.measured), _is_within(depth, ranges))

    def _choose_depth(self, well: Well, logs: WellLogs) -> tuple[str, Floats, Ranges]:
        if self.tvdss and logs.tvdss is not None:
            return "TVDSS", logs.tvdss, self.tvdss
        if "TVD" in depth_references(well):
            return "TVD", _tvd_or_md(well), self.tvd
        return "MD", logs.depth, self.measured


def _tvd_or_md(well: Well) -> Floats:
    """In metres."""
    with suppress(MissingCurve):
        tvd = vertical_depth(well, "TVD")
        return np.where(np.isnan(tvd), well.depth, tvd) * well.metres
    return well.depth * well.metres


def _find_ranges(wells: Sequence[Floats]) -> Ranges:
    """The wells' cored depths, with margins that grow with how far the wells differ."""
    wells = [depth for depth in wells if len(depth)]
    if not wells:
        return ()

    def margin(ends: list[float], spreads: float) -> float:
        spread = float(np.std(ends, ddof=1)) if len(ends) > 1 else 0.0
        narrowest = max(WIDEST_MARGIN_M / len(ends), _NARROWEST_MARGIN_M)  # few wells may agree by chance
        return min(max(spreads * spread, narrowest), WIDEST_MARGIN_M)

    # A few labels far from all the rest, such as sidewall samples, vouch for little around them.
    parts = _split_at_gaps(wells, WIDEST_MARGIN_M)
    least = min(_STRAY_SHARE * sum(map(len, parts)), max(map(len, parts)))
    strays = [(part[0], part[-1]) for part in parts if len(part) < least]
    wells = [own[~_is_within(own, _widen(strays, 1.0, 1.0))] for own in wells]
    above = margin([own.min() for own in wells if len(own)], _SPREADS_ABOVE)
    below = margin([own.max() for own in wells if len(own)], _SPREADS_BELOW)
    parts = _split_at_gaps(wells, above + below)
    cores = _widen([(part[0], part[-1]) for part in parts], above, below)
    return _widen([*cores, *_widen(strays, _NARROWEST_MARGIN_M, _NARROWEST_MARGIN_M)], 0.0, 0.0)


def _split_at_gaps(wells: Sequence[Floats], gap: float) -> list[Floats]:
    """All the wells' depths in order, cut wherever two lie further apart than this."""
    depth = np.sort(np.concatenate(wells))
    return np.split(depth, np.flatnonzero(np.diff(depth) > gap) + 1)


def _widen(spans: Iterable[tuple[float, float]], above: float, below: float) -> Ranges:
    """With these margins, and joined where they then overlap."""
    ranges: list[tuple[float, float]] = []
    for top, base in sorted(
        (round(float(top) - above, 1), round(float(base) + below, 1)) for top, base in spans
    ):
        if ranges and top <= ranges[-1][1]:
            top, base = ranges[-1][0], max(base, ranges.pop()[1])
        ranges.append((top, base))
    return tuple(ranges)


def _is_within(depth: Floats, ranges: Ranges) -> Mask:
    return np.searchsorted(np.ravel(ranges), depth) % 2 == 1


def _find_zones(well: Well) -> Iterator[_ZoneInWell]:
    """The first zone is open if it starts at the surface or with the log, and the last if it ends so."""
    zones, near = zones_of(well), _LOG_END_M / well.metres
    index = zones.index_at(well.depth)
    for number, (top, base, name) in enumerate(zones):
        if number == 0 and (top <= near or abs(top - well.depth[0]) <= near):
            top = np.nan
        if number == len(zones) - 1:
            is_picked = name_key(well.tops[-1].name) == name_key(BASE) and abs(base - well.depth[-1]) > near
            base = base if is_picked else np.nan
        yield _ZoneInWell(zone_key(name), np.flatnonzero(index == number), top, base)


def _place_core(well: Well, zone: _ZoneInWell, cored: Mask) -> tuple[Floats, Floats]:
    """As `_measure_in_zone`, for its core. A thin zone counts whole, and a thick one from its nearer end."""
    rows = zone.rows[cored[zone.rows]]
    below_top, below_base = _measure_in_zone(well, zone._replace(rows=rows))
    if not (len(below_top) and len(below_base)):
        return below_top, below_base
    if (thickness := below_top[0] - below_base[0]) <= WIDEST_MARGIN_M:
        whole = np.linspace(0, thickness, len(rows) + 10)
        return whole, whole - thickness
    is_nearer_top = below_top <= -below_base
    return below_top[is_nearer_top], below_base[~is_nearer_top]


def _measure_in_zone(well: Well, zone: _ZoneInWell) -> tuple[Floats, Floats]:
    """The samples' depths below the zone's top and below its base, in metres; none for an open end.

    They are vertical if the path is known, so that a horizontal hole stays in its reservoir.
    """
    depth = np.append([zone.top, zone.base], well.depth[zone.rows])
    with suppress(MissingCurve):
        vertical = vertical_depth(well, depth_references(well)[-1], depth)
        depth = vertical if np.array_equal(np.isnan(vertical), np.isnan(depth)) else depth
    below_top, below_base = ((depth[2:] - end) * well.metres for end in depth[:2])
    return below_top[~np.isnan(below_top)], below_base[~np.isnan(below_base)]
