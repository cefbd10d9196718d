"""Logs that are not of rock: casing, and tools that stuck."""

from collections.abc import Iterable

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.logs.flat_lines import MEASURED_ROLES, with_screen
from lithoscope.engine.logs.roles import has_role, role_values
from lithoscope.engine.wells.well import Well, describe_depths

_STEEL_SLOWNESS = 54.5, 59.0  # us/ft
_STEEL_SPREAD = 0.6  # us/ft, as a median deviation; tight carbonate varies more
_SHORTEST_CASING_M = 10.0
_LONGEST_SKIP_M = 3.0  # collars and cycle skips interrupt the casing's arrival
_LEAST_STEEL_SHARE = 0.75


def find_casing(well: Well) -> Mask:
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


def describe_suspect_logs(
    well: Well, roles: Iterable[str] = MEASURED_ROLES, within: Mask | bool = True
) -> list[str]:
    """Where the well is in casing, and where these roles are flat-lined, as clauses for a review."""
    casing = find_casing(well) & within
    found = [f"it is logged in casing at {describe_depths(well, casing)}"] if casing.any() else []
    screened, as_logged = with_screen(well, True), with_screen(well, False)
    for role in dict.fromkeys(roles):
        if role in MEASURED_ROLES and has_role(well, role):
            is_flat = np.isnan(role_values(screened, role)) & ~casing & within
            if is_flat.any() and (is_flat := is_flat & ~np.isnan(role_values(as_logged, role))).any():
                found.append(f"{role} is flat-lined at {describe_depths(well, is_flat)}")
    return found


def _shows_tight_rock(well: Well, rows: slice) -> bool:
    """Rock as fast as steel is dense and holds little water."""
    density, neutron = role_values(well, "RHOB")[rows], role_values(well, "NPHI")[rows]
    is_logged = ~np.isnan(density) | ~np.isnan(neutron)
    is_tight = is_logged & ~((density < 2.4) | (density > 3.1) | (neutron > 0.18))
    return bool(is_tight.sum() > 0.5 * is_logged.sum() and is_tight.mean() > 0.2)
