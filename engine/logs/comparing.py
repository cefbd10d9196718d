"""What their logs say of two files that may be one borehole."""

from dataclasses import replace
from typing import Literal

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.depth_units import depth_in
from lithoscope.engine.logs.flat_lines import MEASURED_ROLES
from lithoscope.engine.logs.roles import role_values
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.axis import resample
from lithoscope.engine.wells.core_curves import lists_changes
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.own_predictions import predicted_curves
from lithoscope.engine.wells.well import Well

Verdict = Literal["unknown", "same", "repeated", "different"]
"""Repeated logs differ, but as another pass in one hole would."""

_LONGEST_JOIN_M = 10.0, 100.0  # a run's top, in casing, need not look like the run above
_FEWEST_TO_CORRELATE = 20
_LEAST_CORRELATION = 0.7
_RESAMPLED_CORRELATION = 0.95
_DEPTH_MISMATCH_M = 1.5


def compare_logs(known: Well, new: Well) -> Verdict:
    if lists_changes(known) or lists_changes(new):
        return "unknown"
    depth = depth_in(known, new)
    overlap = min(known.depth[-1], depth[-1]) - max(known.depth[0], depth[0])
    pairs = _shared_logs(known, new, depth) if overlap >= 0 else []
    if not pairs:
        return "unknown"
    is_on_own_rows = np.isin(depth.round(2), known.depth.round(2)).mean() * np.ptp(depth) >= 0.9 * overlap
    is_on_own_rows &= np.isclose(usual_step(depth), usual_step(known.depth), rtol=0.001)
    equal = [_are_equal(*pair, is_on_own_rows) for pair in pairs]
    if all(equal):
        return "same"
    shorter, longer = sorted([np.ptp(known.depth), np.ptp(depth)])
    reach = round(_DEPTH_MISMATCH_M / known.metres / (usual_step(known.depth) or np.inf))
    if overlap <= shorter / 2:
        longest_join = np.clip(shorter * known.metres / 10, *_LONGEST_JOIN_M)
        if overlap * known.metres <= longest_join:
            return "unknown"
        # Gamma ray comes first, and is the one log that reads through casing.
        unrelated = [_are_unrelated(*pair, reach) for pair in pairs]
        if unrelated[0] and 2 * sum(unrelated) > len(pairs):
            return "different"
        if overlap * known.metres <= _LONGEST_JOIN_M[1]:
            return "unknown"
    # A sidetrack shares its parent's logs down to the kick-off, so the deepest part decides.
    deepest = [(mine[-len(mine) // 4 :], theirs[-len(mine) // 4 :]) for mine, theirs in pairs]
    if not any(equal) and all(_are_unrelated(*pair, reach) for pair in deepest):
        return "different"
    if any(equal):
        return "same" if 2 * sum(equal) > len(equal) else "repeated"
    return "different" if len(pairs) > 1 and overlap > 0.8 * longer else "repeated"


def _shared_logs(known: Well, new: Well, depth: Floats) -> list[tuple[Floats, Floats]]:
    """Both wells' values of each log, where both have some. Bit size and the like prove nothing."""
    roles = [role for role in MEASURED_ROLES if role in known.roles and role in new.roles]
    known, new = (replace(well, log_edits=()) for well in (known, new))
    logs = [(role_values(known, role), role_values(new, role)) for role in roles]
    logs = [
        (np.log10(mine), np.log10(theirs)) if ROLES[role].unit == "ohm.m" else (mine, theirs)
        for role, (mine, theirs) in zip(roles, logs, strict=True)
    ]
    if not logs:
        mine = {name_key(name): name for name in known.headings}
        names = [name for name in new.headings.keys() - predicted_curves(new) if name_key(name) in mine]
        logs = [(known.values(mine[name_key(name)]), new.values(name)) for name in names]
    pairs = []
    for own, other in logs:
        if own.dtype.kind == other.dtype.kind == "f":
            other = resample(depth, other, known.depth)
            if (both := np.isfinite(own) & np.isfinite(other)).any():
                pairs.append((own[both], other[both]))
    return pairs


def _are_equal(mine: Floats, theirs: Floats, is_on_own_rows: bool) -> bool:
    """But for rounding, and for what sampling at other depths does to a log."""
    if np.allclose(mine, theirs, rtol=1e-4, atol=1e-3):
        return True
    if is_on_own_rows or len(mine) < _FEWEST_TO_CORRELATE:
        return False
    return bool(np.mean((mine - theirs) ** 2) < 2 * (1 - _RESAMPLED_CORRELATION) * mine.var())


def _are_unrelated(mine: Floats, theirs: Floats, reach: int) -> bool:
    if len(mine) < _FEWEST_TO_CORRELATE:
        return False
    reach = min(reach, len(mine) // 4)
    middle = mine[reach : len(mine) - reach]
    with np.errstate(invalid="ignore", divide="ignore"):
        lagged = [np.corrcoef(middle, theirs[lag : lag + len(middle)])[0, 1] for lag in range(2 * reach + 1)]
    return not (np.array(lagged) >= _LEAST_CORRELATION).any()
