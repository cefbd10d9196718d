"""Roles: what a curve measures, in one fixed unit and on one matrix, whoever logged it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.conversions import factor_between
from lithoscope.engine.logs.editing import CURVE_PREFIX, apply_edits
from lithoscope.engine.logs.flat_lines import find_flat_lines
from lithoscope.engine.logs.matrix import LIMESTONE, MATRICES, bulk_density, density_porosity, on_limestone
from lithoscope.engine.logs.recognition import (
    judged_matrix,
    judged_unit,
    note_logs_without_role,
    recognise_roles,
    valid_values,
)
from lithoscope.engine.logs.splicing import (
    assignment_of,
    find_runs_in_file,
    order_runs,
    splice_of,
    splice_values,
    with_splice,
)
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.log_steps import LogEdit, LoggingRun, Splice
from lithoscope.engine.wells.well import Assignment, Well, curve_named

_STAND_INS = {"DPHI": "RHOB", "RHOB": "DPHI"}


def has_role(well: Well, role: str) -> bool:
    """Whether a curve plays the role, or it can be computed. It loads no samples."""
    if role.startswith(CURVE_PREFIX):
        return bool(role_curves(well, role))
    return bool(assignment_of(well, role) or assignment_of(well, _STAND_INS.get(role, "")))


def role_curves(well: Well, role: str) -> list[str]:
    """The curves that play a role, in order of preference."""
    return [run.curve for run in splice_of(well, role).runs]


def role_values(well: Well, role: str) -> Floats:
    """A new array in the role's fixed unit, on limestone matrix, spliced and edited.

    It is NaN where the log is missing, impossible or flat-lined.
    """
    if not has_role(well, role):
        return np.full(well.row_count, np.nan)
    values = _read_role(well, role)
    if role in _STAND_INS and (rows := _find_stand_in_files(well, role)):
        other = _read_role(well, _STAND_INS[role])
        computed = density_porosity(other) if role == "DPHI" else bulk_density(other, LIMESTONE)
        usable = np.isnan(values) & np.any(rows, axis=0)
        values[usable] = ROLES[role].blank_impossible(computed)[usable]
    return values


def run_values(well: Well, log: str, run: LoggingRun) -> np.ndarray:
    """One run of a role or of `curve:NAME`, with the edits of its own curve."""
    values = well.values(run.curve)
    if edits := [edit for edit in well.log_edits if edit.log == CURVE_PREFIX + run.curve]:
        values = apply_edits(well.depth, values, edits)
    if log.startswith(CURVE_PREFIX):
        wanted = well.headings[log.removeprefix(CURVE_PREFIX)].unit
        factor = factor_between(well.headings[run.curve].unit, wanted)
        return values if factor in (None, 1.0) or values.dtype.kind != "f" else values * factor
    entry = ROLES[log]
    values = entry.blank_impossible(entry.to_fixed_unit(values, run.unit))
    if well.exclusions.screen:
        values[find_flat_lines(well, log, values)] = np.nan
    return on_limestone(log, values, run.matrix) if entry.has_matrix else values


def curve_values(well: Well, name: str) -> np.ndarray:
    """A plain curve in its own unit, spliced with its namesakes and edited. It may be read-only."""
    log = CURVE_PREFIX + name
    splice = splice_of(well, log)
    values = splice_values(well, splice, [run_values(well, log, run) for run in splice.runs])
    for edit in well.log_edits:
        runs = splice_of(well, edit.log).runs if edit.log in ROLES else ()
        for run in (run for run in runs if run.curve == name):
            values = apply_edits(well.depth, values, [_in_own_unit(edit, run)])
    return values


def _in_own_unit(edit: LogEdit, run: LoggingRun) -> LogEdit:
    """A role's edit, for one of its curves. No gain or offset carries over to a conductivity."""
    conversion = ROLES[edit.log].conversions.get(run.unit)
    if conversion and conversion.form == "linear":
        return edit._replace(offset=edit.offset / conversion.scale)
    return edit._replace(gain=1.0, offset=0.0)


def with_role(well: Well, role: str, curve: str | None, unit: str = "", matrix: str = "") -> Well:
    """The well with this curve playing the role, with other runs of its mnemonic. None means none."""
    if role not in ROLES:
        raise LithoscopeError(f"There is no role called {role}. Choose from {', '.join(ROLES)}.")
    if curve is None:
        return replace(
            _without_role(well, role), roles={**well.roles, role: Assignment("", "", by_user=True)}
        )
    curve = curve_named(well, curve)
    runs = [judge_run(well, role, curve, unit, matrix)]
    for other in splice_of(well, CURVE_PREFIX + curve).runs:
        if other.curve != curve:
            with suppress(LithoscopeError):
                runs.append(judge_run(well, role, other.curve, unit, matrix))
    return note_logs_without_role(with_splice(well, role, Splice(order_runs(well, runs)), by_user=True))


def with_auto_role(well: Well, role: str) -> Well:
    """The well with the role worked out from each file's curves again."""
    well, runs = _without_role(well, role), list[LoggingRun]()
    for log_set in well.log_sets:
        alone = replace(well.with_log_sets([log_set]), roles={}, splices={})
        runs += splice_of(find_runs_in_file(recognise_roles(alone)), role).runs
    return with_splice(well, role, Splice(order_runs(well, runs))) if runs else well


def judge_run(well: Well, role: str, curve: str, unit: str = "", matrix: str = "") -> LoggingRun:
    """How a curve is to be read as the role. It is refused if it cannot be."""
    entry = ROLES[role]
    if curve == well.core.curve or well.values(curve).dtype.kind != "f":
        what = "its core facies" if curve == well.core.curve else "text"
        raise LithoscopeError(f"{curve} in {well.name} holds {what}, so it cannot be {role}. Choose another.")
    known = entry.unit_spelled(unit) if unit else judged_unit(well, role, curve)[0]
    if known is None:
        raise LithoscopeError(f"{role} cannot be in {unit}. Choose from {', '.join(entry.units)}.")
    if matrix and matrix not in MATRICES:
        raise LithoscopeError(f"There is no matrix called {matrix}. Choose from {', '.join(MATRICES)}.")
    if np.isnan(valid_values(well, role, curve, known)).all():
        raise LithoscopeError(
            f"{curve} in {well.name} has no value that is possible for {role} in {known or 'any unit'}. "
            "Choose another curve or unit."
        )
    if not entry.has_matrix:
        return LoggingRun(curve, known)
    own_file = well.with_log_sets(each for each in well.log_sets if curve in each.headings)
    roles = {name: chosen for name, chosen in well.roles.items() if chosen.curve in own_file.headings}
    return LoggingRun(
        curve, known, matrix or judged_matrix(own_file, role, Assignment(curve, known), roles)[0]
    )


def _without_role(well: Well, role: str) -> Well:
    return replace(
        well,
        roles={name: chosen for name, chosen in well.roles.items() if name != role},
        splices={name: splice for name, splice in well.splices.items() if name != role},
    )


def _read_role(well: Well, role: str) -> Floats:
    splice = splice_of(well, role)
    if not splice.runs:
        return np.full(well.row_count, np.nan)
    values = splice_values(well, splice, [run_values(well, role, run) for run in splice.runs])
    return apply_edits(well.depth, values, [edit for edit in well.log_edits if edit.log == role])


def _find_stand_in_files(well: Well, role: str) -> list[Mask]:
    """For each file that has density but not its porosity, or the reverse: the rows that it spans."""
    own, others = set(role_curves(well, role)), set(role_curves(well, _STAND_INS[role]))
    depths = [
        log_set.data.load().depth
        for log_set in well.log_sets
        if own.isdisjoint(log_set.headings) and not others.isdisjoint(log_set.headings)
    ]
    margin = usual_step(well.depth) if depths else 0.0
    return [(well.depth >= depth[0] - margin) & (well.depth <= depth[-1] + margin) for depth in depths]
