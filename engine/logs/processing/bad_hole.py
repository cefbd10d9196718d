"""Samples that are left out: for washouts, casing or a stuck tool, or by zone or depth range."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypedDict, Unpack

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask, equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.roles.flat_lines import MEASURED_ROLES, with_screen
from lithoscope.engine.logs.roles.values import has_role, role_values
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.well import Exclusions, Well, describe_depths
from lithoscope.engine.wells.zones import in_zones

Sections = tuple[tuple[float, float], ...]
"""The top and the gauge, in inches, of each hole section, from the top down."""

_BLOCK_M = 2.0
_GAUGES = np.arange(3.0, 40.0, 0.25)
_NARROWING_M = 25.0  # of hole at a steady new size, before it counts as a section
_WIDENING_M = 60.0  # more, because holes seldom widen downward except by washing out
_UNDER_GAUGE_WEIGHT = 3.0  # a caliper reads over gauge far more often than under
_GAUGE_PERCENTILE = 25
_BIT_SIZE = re.compile(
    r'(\d+(?:[.,]\d+)?)(?:[ -](\d\d?)/([1-9]\d?))?\s*(?:in|")?(?:\s*from\s*(-?\d+(?:[.,]\d+)?))?'
)
_BIT_INCHES = 2.0, 42.0

_STEEL_SLOWNESS = 54.5, 59.0  # us/ft
_STEEL_SPREAD = 0.6  # us/ft, as a median deviation; tight carbonate varies more
_SHORTEST_CASING_M = 10.0
_LONGEST_SKIP_M = 3.0  # collars and cycle skips interrupt the casing's arrival
_LEAST_STEEL_SHARE = 0.75


class Rules(TypedDict, total=False):
    """The fields of `Exclusions`, in the forms that `leave_out` takes."""

    zones: str | Iterable[str]
    ranges: Iterable[tuple[float, float]]
    washout: float | None
    density_correction: float | None
    bit_sizes: str | Iterable[tuple[float, float]]
    screen: bool


def leave_out(well: Well, **rules: Unpack[Rules]) -> Well:
    """The well with these of its `Exclusions` changed: `leave_out(well, washout=2, bit_sizes="8.5")`."""
    changes: dict[str, Any] = dict(rules)
    if isinstance(typed := rules.get("bit_sizes"), str):
        changes["bit_sizes"] = parse_bit_sizes(typed)
    for name in "washout", "density_correction":
        if (limit := changes.get(name)) is not None and not limit > 0:
            raise LithoscopeError(f"The limit of {name.replace('_', ' ')} must be over 0, not {limit}.")
    for name in changes.keys() & {"ranges", "bit_sizes"}:
        changes[name] = tuple((float(first), float(second)) for first, second in changes[name])
    if (zones := rules.get("zones")) is not None:
        changes["zones"] = (zones,) if isinstance(zones, str) else tuple(zones)
    return replace(well, exclusions=replace(well.exclusions, **changes))


def left_out_mask(well: Well) -> Mask:
    rules = well.exclusions
    mask = in_zones(well, rules.zones) if rules.zones else np.zeros(well.row_count, bool)
    for top, base in rules.ranges:
        mask |= (well.depth >= top) & (well.depth < base)
    if rules.washout is not None:
        mask |= washout(well) > rules.washout
    if rules.density_correction is not None:
        mask |= np.abs(role_values(well, "DRHO")) > rules.density_correction
    if rules.screen:
        mask |= _find_casing(well)
    return mask


def shared_rules(wells: Sequence[Well]) -> Exclusions:
    """The bad-hole rules of all the wells that they could apply to, which a model takes to new wells."""

    def loosest(rule: str, role: str) -> float | None:
        able = [well for well in wells if has_role(well, role)] or wells
        limits = [getattr(well.exclusions, rule) for well in able]
        return None if None in limits else max(limits, default=None)

    return Exclusions(
        washout=loosest("washout", "CALI"),
        density_correction=loosest("density_correction", "DRHO"),
        screen=any(well.exclusions.screen for well in wells),
    )


def combine_rules(own: Exclusions, models: Exclusions) -> Exclusions:
    """A well's own rules, and a model's where it has none."""
    return replace(
        own,
        washout=own.washout or models.washout,
        density_correction=own.density_correction or models.density_correction,
        screen=own.screen and models.screen,
    )


# Washouts


def washout(well: Well) -> Floats:
    """Caliper minus gauge, in inches. Gauge is a typed bit size, else the BS curve, else the caliper's."""
    caliper, gauge = role_values(well, "CALI"), _gauge_at(well, well.exclusions.bit_sizes)
    gauge = np.where(np.isnan(gauge), role_values(well, "BS"), gauge)
    if (np.isnan(gauge) & ~np.isnan(caliper)).any():
        gauge = np.where(np.isnan(gauge), _gauge_at(well, hole_sections(well)), gauge)
    return caliper - gauge


def hole_sections(well: Well) -> Sections:
    """The top and the gauge, in inches, of each hole section that the caliper shows."""
    caliper = role_values(well, "CALI")
    logged = ~np.isnan(caliper)
    return _find_sections(well.depth[logged].tobytes(), caliper[logged].tobytes(), well.metres)


@lru_cache(maxsize=16)
def _find_sections(depth_bytes: bytes, caliper_bytes: bytes, metres: float) -> Sections:
    depth, caliper = np.frombuffer(depth_bytes), np.frombuffer(caliper_bytes)
    if not len(depth):
        return ()
    starts, stops = equal_runs((depth - depth[0]) * metres // _BLOCK_M)
    gauges = _fit_gauges(np.minimum.reduceat(caliper, starts))
    firsts = equal_runs(gauges)[0]
    tops = [0]
    for block in firsts[1:]:
        around = np.arange(starts[block - 1], stops[block])
        upper, lower = _GAUGES[gauges[block - 1]], _GAUGES[gauges[block]]
        gain = _misfit(caliper[around] - upper) - _misfit(caliper[around] - lower)
        tops.append(max(around[np.argmin(np.cumsum(gain) - gain)], tops[-1] + 1))
    return tuple(
        (float(depth[top]), round(float(np.percentile(caliper[top:base], _GAUGE_PERCENTILE)), 2))
        for top, base in zip(tops, [*tops[1:], len(depth)], strict=True)
        if top < base
    )


def _misfit(excess: Floats) -> Floats:
    """Any washout counts the same, so that only a steady caliper can earn a section of its own."""
    return np.where(excess > 0, np.minimum(excess, 1.0), _UNDER_GAUGE_WEIGHT * np.minimum(-excess, 1.0))


def _fit_gauges(caliper: Floats) -> Ints:
    """For each block, its place in `_GAUGES`, by Viterbi's algorithm with a price on each change."""
    misfits = _BLOCK_M * _misfit(caliper[:, None] - _GAUGES)
    totals = np.empty_like(misfits)
    totals[0] = misfits[0]
    for block in range(1, len(caliper)):
        above = totals[block - 1]
        narrowed = np.minimum.accumulate(above[::-1])[::-1] + _NARROWING_M
        totals[block] = misfits[block] + np.minimum(np.minimum(above, narrowed), above.min() + _WIDENING_M)
    places = np.arange(len(_GAUGES))
    path = np.full(len(caliper), totals[-1].argmin())
    for block in range(len(caliper) - 2, -1, -1):
        prices = np.where(places > path[block + 1], _NARROWING_M, _WIDENING_M)
        prices[path[block + 1]] = 0.0
        path[block] = (totals[block] + prices).argmin()
    return path


def _gauge_at(well: Well, sections: Sequence[tuple[float, float]]) -> Floats:
    ordered = sorted(sections)
    gauges = np.array([np.nan, *(gauge for _, gauge in ordered)])
    return gauges[np.searchsorted([top for top, _ in ordered], well.depth + TOLERANCE, side="right")]


def parse_bit_sizes(text: str) -> Sections:
    """From text such as `12.25; 8 1/2 from 1575`. Sizes are in inches, and the first needs no depth."""
    sections = {}
    for part in filter(None, map(str.strip, re.split(r";|,\s", text))):
        match = _BIT_SIZE.fullmatch(part)
        size = float(match[1].replace(",", ".")) + int(match[2] or 0) / int(match[3] or 1) if match else 0.0
        top = float(match[4].replace(",", ".")) if match and match[4] else -np.inf
        if not _BIT_INCHES[0] <= size <= _BIT_INCHES[1] or top in sections:
            raise LithoscopeError(
                f"{part} is not a bit size in inches with a depth of its own. Type 12.25; 8.5 from 1575."
            )
        sections[top] = size
    return tuple(sorted(sections.items()))


def format_bit_sizes(sections: Sections) -> str:
    return "; ".join(f"{size:g}" + (f" from {top:.10g}" if top > -np.inf else "") for top, size in sections)


# Casing and flat lines


def describe_suspect_logs(
    well: Well, roles: Iterable[str] = MEASURED_ROLES, within: Mask | bool = True
) -> list[str]:
    """Where the well is in casing, and where these roles are flat-lined, as clauses for a review."""
    casing = _find_casing(well) & within
    found = [f"it is logged in casing at {describe_depths(well, casing)}"] if casing.any() else []
    screened, as_logged = with_screen(well, True), with_screen(well, False)
    for role in dict.fromkeys(roles):
        if role in MEASURED_ROLES and has_role(well, role):
            is_flat = np.isnan(role_values(screened, role)) & ~casing & within
            if is_flat.any() and (is_flat := is_flat & ~np.isnan(role_values(as_logged, role))).any():
                found.append(f"{role} is flat-lined at {describe_depths(well, is_flat)}")
    return found


def _find_casing(well: Well) -> Mask:
    """Where the sonic steadily reads steel, and no density or neutron log shows tight rock."""
    casing = np.zeros(well.row_count, bool)
    if not has_role(well, "DT"):
        return casing
    well = with_screen(well, False)
    sonic = role_values(well, "DT")
    rows = np.flatnonzero((sonic >= _STEEL_SLOWNESS[0]) & (sonic <= _STEEL_SLOWNESS[1]))
    if len(rows) < 2:
        return casing
    depth = well.depth * well.metres
    breaks = np.flatnonzero(np.diff(depth[rows]) > _LONGEST_SKIP_M)
    tops, bases = rows[np.append(0, breaks + 1)], rows[np.append(breaks, -1)]
    is_long = depth[bases] - depth[tops] >= _SHORTEST_CASING_M
    for top, base in zip(tops[is_long], bases[is_long], strict=True):
        here = slice(top, base + 1)
        steel = sonic[rows[(rows >= top) & (rows <= base)]]
        is_steady = np.median(np.abs(steel - np.median(steel))) <= _STEEL_SPREAD
        if is_steady and len(steel) >= _LEAST_STEEL_SHARE * (base + 1 - top):
            casing[here] = not _shows_tight_rock(well, here)
    return casing


def _shows_tight_rock(well: Well, rows: slice) -> bool:
    """Rock as fast as steel is dense and holds little water."""
    density, neutron = role_values(well, "RHOB")[rows], role_values(well, "NPHI")[rows]
    is_logged = ~np.isnan(density) | ~np.isnan(neutron)
    is_tight = is_logged & ~((density < 2.4) | (density > 3.1) | (neutron > 0.18))
    return bool(is_tight.sum() > 0.5 * is_logged.sum() and is_tight.mean() > 0.2)
