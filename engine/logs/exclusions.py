"""Samples that are left out: by zone, by depth range, for bad hole, or in casing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.hole import Sections, washout
from lithoscope.engine.logs.roles import has_role, role_values
from lithoscope.engine.logs.screening import find_casing
from lithoscope.engine.wells.well import Exclusions, Well
from lithoscope.engine.wells.zones import in_zones

_BIT_SIZE = re.compile(
    r'(\d+(?:[.,]\d+)?)(?:[ -](\d\d?)/([1-9]\d?))?\s*(?:in|")?(?:\s*from\s*(-?\d+(?:[.,]\d+)?))?'
)
_BIT_INCHES = 2.0, 42.0


def leave_out(well: Well, **rules: Any) -> Well:
    """The well with these of its `Exclusions` changed: `leave_out(well, washout=2, bit_sizes="8.5")`."""
    if isinstance(rules.get("bit_sizes"), str):
        rules["bit_sizes"] = parse_bit_sizes(rules["bit_sizes"])
    for name in "washout", "density_correction":
        if rules.get(name) is not None and not rules[name] > 0:
            raise LithoscopeError(f"The limit of {name.replace('_', ' ')} must be over 0, not {rules[name]}.")
    for name in rules.keys() & {"ranges", "bit_sizes"}:
        rules[name] = tuple((float(first), float(second)) for first, second in rules[name])
    if "zones" in rules:
        rules["zones"] = (rules["zones"],) if isinstance(rules["zones"], str) else tuple(rules["zones"])
    return replace(well, exclusions=replace(well.exclusions, **rules))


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
        mask |= find_casing(well)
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
