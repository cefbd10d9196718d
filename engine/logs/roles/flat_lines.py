"""Stretches in which a tool stuck at one value."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask, true_runs
from lithoscope.engine.wells.well import Well

MEASURED_ROLES = ("GR", "NPHI", "DPHI", "RHOB", "PHI", "N-D", "PE", "RT", "RM", "RS", "DT", "DTS")

_SHORTEST_M = 10.0  # sound logs hold a value for a few metres, at splices and at their ends
_SHORTEST_GLARING_M = 3.0
_GLARING_SHARE = 0.05  # of a short log
_FEWEST_SAMPLES = 20
_MOST_LEVELS = 8  # a log with more flat stretches, that are most of it, was blocked on purpose
_COARSE_DIGIT = 0.003  # of the reading, as 0.01 g/cm3 is
_HOLD_MARGIN = 3
_ROWS_AROUND = 50
_RESISTIVITY_SCALE = 0.21, 1000.0  # ohm.m; beyond it a flat line is rock that is off the tool's scale


def find_flat_lines(well: Well, role: str, values: Floats) -> Mask:
    """Where a role's values, in its fixed unit, do not change over a length that no rock could match."""
    flat = np.zeros(len(values), bool)
    if role not in MEASURED_ROLES:
        return flat
    is_repeated = values[1:] == values[:-1]
    if np.count_nonzero(is_repeated) < _FEWEST_SAMPLES - 1:
        return flat
    starts, stops = true_runs(is_repeated)
    stops = stops + 1  # the last row of a stretch is not itself repeated
    levels, counts, logged = values[starts], stops - starts, np.count_nonzero(~np.isnan(values))
    is_held = counts >= _FEWEST_SAMPLES // 4
    if is_held.sum() > _MOST_LEVELS and counts[is_held].sum() > 0.9 * logged:
        return flat
    is_glaring = (levels == 0) & (role in ("GR", "NPHI"))
    is_glaring |= counts >= _GLARING_SHARE * logged
    shortest = np.where(is_glaring, _SHORTEST_GLARING_M, _SHORTEST_M)
    lengths = (well.depth[stops - 1] - well.depth[starts]) * well.metres
    is_flat = (lengths >= shortest) & (counts >= _FEWEST_SAMPLES)
    if role in ("RT", "RM", "RS") and counts[0] < logged:
        is_flat &= (levels > _RESISTIVITY_SCALE[0]) & (levels < _RESISTIVITY_SCALE[1])
    for start, stop in zip(starts[is_flat], stops[is_flat], strict=True):
        flat[start:stop] = not _is_only_rounded(values, start, stop, counts[~is_flat].max(initial=1))
    return flat


def with_screen(well: Well, screen: bool) -> Well:
    if screen == well.exclusions.screen:
        return well
    return replace(well, exclusions=replace(well.exclusions, screen=screen))


def _is_only_rounded(values: Floats, start: int, stop: int, longest_sound_hold: int) -> bool:
    """Whether a stretch is even rock in a coarsely rounded log.

    Such a log comes to the value, or leaves it, by its last digit, and holds others for nearly as long.
    """
    if stop - start > _HOLD_MARGIN * longest_sound_hold:
        return False
    around = values[max(start - _ROWS_AROUND, 0) : stop + _ROWS_AROUND]
    steps = np.abs(np.diff(around))
    digit = steps[steps > 0].min(initial=np.inf)
    beside = values[[row for row in (start - 1, stop) if 0 <= row < len(values)]]
    is_coarse = digit >= _COARSE_DIGIT * (abs(values[start]) or np.nanmedian(np.abs(values)))
    return bool(is_coarse and (np.abs(beside - values[start]) < 2.5 * digit).any())
