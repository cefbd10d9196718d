"""What edits do to a log's values, including edits of the same reading in another form."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isclose

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.roles.matrix import LIMESTONE, bulk_density, density_porosity
from lithoscope.engine.wells.depths import in_ranges, resample, usual_step
from lithoscope.engine.wells.well import LogEdit, Well

CURVE_PREFIX = "curve:"
OTHER_FORM = {"DPHI": "RHOB", "RHOB": "DPHI"}
"""Density and its porosity are one reading."""
READY_MADE = {"PHI": {"NPHI": 50.0, "DPHI": 50.0}, "N-D": {"NPHI": 100.0, "DPHI": -100.0}}
"""Roles that a file may hold ready made, with the weight of each porosity in them."""

_SPIKE_SPREADS = 4.0
_MOST_WINDOW_ROWS = 201
_SAME_OFFSET = 0.2  # as a share; one that is converted by hand is rounded


def apply_edits(depth: Floats, values: Floats, edits: Iterable[LogEdit]) -> Floats:
    """The values after each edit in turn. With no edits, it is the same array."""
    for edit in edits:
        inside = in_ranges(depth, [(edit.top, edit.base)])
        if edit.kind == "shift":
            values = _shift_interval(depth, values, inside, edit.shift)
        elif edit.kind == "despike":
            values = np.where(inside, _remove_spikes(depth, values, edit.window), values)
        elif edit.kind == "gain":
            values = np.where(inside, values * edit.gain + edit.offset, values)
        else:
            values = np.where(inside, np.nan, values)
    return values


def edits_of(well: Well, log: str) -> list[LogEdit]:
    """The edits that act on a role or on `curve:NAME`, in order.

    RHOB and DPHI take each other's. An edit that was made to both counts once.
    """
    own = [edit for edit in well.log_edits if edit.log == log]
    if log not in OTHER_FORM:
        return own
    edits = _without_repeats(well.log_edits, OTHER_FORM[log], own)
    return [edit_as(log, edit) for edit in edits if edit.log in OTHER_FORM]


def edit_as(role: str, edit: LogEdit) -> LogEdit:
    """What an edit of a porosity or of density amounts to in another form.

    For PHI and N-D it holds the offset alone, since they mix two logs.
    """
    if role == edit.log:
        return edit
    if role in READY_MADE:
        porosity = edit_as("DPHI", edit) if edit.log == "RHOB" else edit
        return edit._replace(log=role, offset=porosity.offset * READY_MADE[role][porosity.log])
    if edit.kind != "gain":
        return edit._replace(log=role)
    # The forms are linear in each other, so the gain stays, and the offset is what the edit makes of zero.
    edited_zero = convert_form(np.zeros(1), edit.log) * edit.gain + edit.offset
    return edit._replace(log=role, offset=float(convert_form(edited_zero, role)[0]))


def mix_porosities(role: str, neutron: Floats, density: Floats) -> Floats:
    """PHI or N-D, in per cent, from the two porosities as fractions."""
    weights = READY_MADE[role]
    return weights["NPHI"] * (neutron + weights["DPHI"] / weights["NPHI"] * density)


def convert_form(values: Floats, role: str) -> Floats:
    """RHOB from DPHI, or DPHI from RHOB. The role is the one wanted."""
    return density_porosity(values) if role == "DPHI" else bulk_density(values, LIMESTONE)


def without_edits_repeated_in(well: Well, ready_made: str) -> Well:
    """The well without those edits of its porosities and density that were also made to PHI or to N-D."""
    edits, own = well.log_edits, edits_of(well, ready_made)
    for role in "NPHI", "DPHI", "RHOB":
        edits = _without_repeats(edits, role, own)
    return replace(well, log_edits=edits)


def with_calibrated_curves(well: Well) -> Well:
    """A copy to judge roles and units by, whose curves hold the gains and offsets that they were given."""
    gains = [edit for edit in well.log_edits if edit.kind == "gain" and edit.log.startswith(CURVE_PREFIX)]
    if not gains:
        return well
    log_sets = []
    for log_set in well.log_sets:
        samples = log_set.data.load()
        columns = {
            name: apply_edits(samples.depth, values, [e for e in gains if e.log == CURVE_PREFIX + name])
            for name, values in samples.columns.items()
        }
        log_sets.append(replace(log_set, data=replace(samples, columns=columns)))
    return replace(well.with_log_sets(log_sets), log_edits=())


def _without_repeats(edits: Sequence[LogEdit], role: str, others: Sequence[LogEdit]) -> tuple[LogEdit, ...]:
    """Each of `others`, which are of another form, removes one edit of the role that says the same."""
    kept = list(edits)
    for other in others:
        repeats = (edit for edit in kept if edit.log == role and _are_same(edit_as(other.log, edit), other))
        if repeat := next(repeats, None):
            kept.remove(repeat)
    return tuple(kept)


def _are_same(first: LogEdit, second: LogEdit) -> bool:
    is_same_offset = isclose(first.offset, second.offset, rel_tol=_SAME_OFFSET, abs_tol=1e-9)
    return is_same_offset and first._replace(offset=second.offset) == second


def _shift_interval(depth: Floats, values: Floats, inside: np.ndarray, shift: float) -> Floats:
    """The interval covers what lies where it lands, and leaves a gap behind."""
    moved = resample(depth + shift, np.where(inside, values, np.nan), depth)
    return np.where(np.isnan(moved) & ~inside, values, moved)


def _remove_spikes(depth: Floats, values: Floats, window: float) -> Floats:
    """Hampel's filter: a sample that is far from the median around it becomes that median."""
    present = np.flatnonzero(~np.isnan(values))
    reach = int(np.clip(round(window / (usual_step(depth) or window) / 2), 1, _MOST_WINDOW_ROWS // 2))
    if len(present) <= 2 * reach:
        return values
    known = values[present]
    windows = sliding_window_view(np.pad(known, reach, mode="reflect"), 2 * reach + 1)
    median = np.median(windows, axis=1)
    spread = 1.4826 * np.median(np.abs(windows - median[:, None]), axis=1)
    # In a very even bed, ordinary noise would count as spikes.
    is_spike = np.abs(known - median) > _SPIKE_SPREADS * np.maximum(spread, np.median(spread))
    result = values.copy()
    result[present[is_spike]] = median[is_spike]
    return result
