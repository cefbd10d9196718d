"""Samples that the interpreter has left out: by zone, by depth range, or for bad hole."""

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.logs.roles import role_values
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import in_zones

_HOLE_SECTION = 100.0  # metres over which the hole is taken to have one gauge


def left_out_mask(well: Well) -> Mask:
    rules = well.exclusions
    mask = in_zones(well, rules.zones) if rules.zones else np.zeros(well.row_count, bool)
    for top, base in rules.ranges:
        mask |= (well.depth >= top) & (well.depth < base)
    if rules.washout is not None:
        mask |= washout(well) > rules.washout
    if rules.density_correction is not None:
        mask |= np.abs(role_values(well, "DRHO")) > rules.density_correction
    return mask


def washout(well: Well) -> Floats:
    """Caliper minus bit size, in inches. With no bit size, the caliper's local lower quartile stands in."""
    caliper, gauge = role_values(well, "CALI"), role_values(well, "BS").copy()
    section = (well.depth * well.metres // _HOLE_SECTION).astype(int)
    unknown = np.isnan(gauge) & ~np.isnan(caliper)
    for number in np.unique(section[unknown]):
        here = unknown & (section == number)
        gauge[here] = np.percentile(caliper[here], 25)
    return caliper - gauge
