"""Roles: what a curve measures, in one fixed unit and on one matrix, whoever logged it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.edited_values import (
    CURVE_PREFIX,
    OTHER_FORM,
    READY_MADE,
    apply_edits,
    convert_form,
    edits_of,
    mix_porosities,
    with_calibrated_curves,
    without_edits_repeated_in,
)
from lithoscope.engine.logs.processing.splicing import (
    assignment_of,
    find_runs_in_file,
    order_runs,
    splice_of,
    splice_values,
    with_splice,
)
from lithoscope.engine.logs.roles.curve_units import Reading, header_may_mislead, judge_curve, judged_unit
from lithoscope.engine.logs.roles.flat_lines import find_flat_lines, with_screen
from lithoscope.engine.logs.roles.matrix import MATRICES, SAME_POROSITY, on_limestone, porosities_differ
from lithoscope.engine.logs.roles.recognition import (
    is_preferred_version,
    judged_matrix,
    note_logs_without_role,
    recognise_roles,
    role_of,
    valid_values,
)
from lithoscope.engine.logs.roles.units import ROLES, UPWARD, factor_between
from lithoscope.engine.wells.depths import usual_step
from lithoscope.engine.wells.well import Assignment, LogEdit, LoggingRun, Splice, Well, curve_named


def has_role(well: Well, role: str) -> bool:
    """Whether a curve plays the role, or it can be computed. It loads no samples."""
    if role.startswith(CURVE_PREFIX):
        return bool(role_curves(well, role))
    return bool(assignment_of(well, role) or assignment_of(well, OTHER_FORM.get(role, "")))


def role_curves(well: Well, role: str) -> list[str]:
    """The curves that play a role, in order of preference."""
    return [run.curve for run in splice_of(well, role).runs]


def role_played_by(well: Well, curve: str) -> str:
    """Or "" if it plays none."""
    return next((role for role in well.roles if curve in role_curves(well, role)), "")


def role_values(well: Well, role: str) -> Floats:
    """A new array in the role's fixed unit, on limestone matrix, spliced and edited.

    It is NaN where the log is missing, flat-lined, or impossible even after its edits.
    """
    if not has_role(well, role):
        return np.full(well.row_count, np.nan)
    edits = edits_of(well, role)
    if role in OTHER_FORM and assignment_of(well, OTHER_FORM[role]):
        values = _read_with_other_form(well, role, edits)
    elif role in READY_MADE:
        values = _read_ready_made(well, role, edits)
    else:
        values = _read_runs(well, role, edits)
    return ROLES[role].blank_impossible(apply_edits(well.depth, values, edits)) if edits else values


def run_values(well: Well, log: str, run: LoggingRun, keep_impossible: bool = False) -> np.ndarray:
    """One run of a role or of `curve:NAME`, with the edits of its own curve."""
    values = well.values(run.curve)
    if edits := edits_of(well, CURVE_PREFIX + run.curve):
        values = apply_edits(well.depth, values, edits)
    if log.startswith(CURVE_PREFIX):
        first = log.removeprefix(CURVE_PREFIX)
        if run.curve == first or values.dtype.kind != "f":
            return values
        return values * (factor_between(curve_unit(well, run.curve), curve_unit(well, first)) or 1.0)
    entry = ROLES[log]
    values = entry.to_fixed_unit(values, run.unit)
    if keep_impossible:
        values[np.isinf(values)] = np.nan
    else:
        entry.blank_impossible(values)
    if well.exclusions.screen:
        values[find_flat_lines(well, log, values)] = np.nan
    return on_limestone(log, values, run.matrix) if entry.has_matrix else values


def curve_values(well: Well, name: str) -> np.ndarray:
    """A plain curve in its own unit, spliced with its namesakes and edited. It may be read-only."""
    log = CURVE_PREFIX + name
    splice = splice_of(well, log)
    values = splice_values(well, splice, [run_values(well, log, run) for run in splice.runs])
    for role in well.roles if well.log_edits else ():
        for run in (run for run in splice_of(well, role).runs if run.curve == name):
            values = apply_edits(well.depth, values, [_in_own_unit(e, run) for e in edits_of(well, role)])
    return values


def curve_unit(well: Well, name: str) -> str:
    """The unit that a curve is really in, or "" if that is in doubt. It loads samples only if it must."""
    if not header_may_mislead(well, name) or well.values(name).dtype.kind != "f":
        return well.headings[name].unit
    return judge_curve(well, name, run_values(well, CURVE_PREFIX + name, LoggingRun(name))).unit


def curve_in_unit(well: Well, name: str, unit: str) -> Floats:
    """A plain curve of numbers, converted from the unit that it is really in. "" leaves it as it is.

    It is refused if its own unit is in doubt, or cannot be converted. An elevation keeps its sign.
    """
    values, stated, unit = curve_values(well, name), well.headings[name].unit, unit.removesuffix(UPWARD)
    if not unit:
        return values.copy()
    _, own, quantity = judge_curve(well, name, values)
    reading = Reading(values, own.removesuffix(UPWARD), quantity)
    if stated and own and factor_between(reading.unit, unit) is None:
        reading = Reading(values, stated)  # a unit that the table of roles lacks, or cannot scale to
    return reading.in_unit(unit, name, well).values.copy()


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
    for log_set in with_calibrated_curves(well).log_sets:
        alone = replace(well.with_log_sets([log_set]), roles={}, splices={})
        runs += splice_of(find_runs_in_file(recognise_roles(alone)), role).runs
    return with_splice(well, role, Splice(order_runs(well, runs))) if runs else well


def recognise_repaired_curves(well: Well, edits: Iterable[LogEdit]) -> Well:
    """The well with the roles worked out again that these edits, just made or removed, may decide.

    A gain or an offset can make an impossible curve possible.
    """
    for edit in edits:
        curve = edit.log.removeprefix(CURVE_PREFIX)
        if edit.kind != "gain" or curve == edit.log or curve not in well.headings:
            continue
        role = role_of(well.headings[curve])
        if not role or (role in well.roles and well.roles[role].by_user):
            continue
        judged = with_auto_role(well, role)
        if curve in role_curves(judged, role) and curve not in role_curves(well, role):
            notes = (note for note in well.notes if not note.startswith(f"{curve} is not used as {role}"))
            well = replace(judged, notes=tuple(notes))
        elif curve not in role_curves(judged, role) and edit not in well.log_edits:
            well = judged
    return well


def judge_run(well: Well, role: str, curve: str, unit: str = "", matrix: str = "") -> LoggingRun:
    """How a curve is to be read as the role. It is refused if it cannot be."""
    entry, well = ROLES[role], with_calibrated_curves(well)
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
    matrix = matrix or judged_matrix(replace(own_file, roles=roles), role, Assignment(curve, known))[0]
    return LoggingRun(curve, known, matrix)


def _without_role(well: Well, role: str) -> Well:
    return replace(
        well,
        roles={name: chosen for name, chosen in well.roles.items() if name != role},
        splices={name: splice for name, splice in well.splices.items() if name != role},
    )


def _read_runs(well: Well, role: str, edits: Sequence[LogEdit]) -> Floats:
    """The role's own curves, spliced. Impossible values stay if the edits that follow may repair them."""
    splice = splice_of(well, role)
    if not splice.runs:
        return np.full(well.row_count, np.nan)
    columns = [run_values(well, role, run, keep_impossible=bool(edits)) for run in splice.runs]
    if edits and len(columns) > 1:  # what stays impossible must give way to another run
        repairs = [edit for edit in edits if edit.kind in ("gain", "despike")]
        for values in columns:
            repaired = ROLES[role].blank_impossible(apply_edits(well.depth, values, repairs))
            values[np.isnan(repaired)] = np.nan
    return splice_values(well, splice, columns)


def _read_with_other_form(well: Well, role: str, edits: Sequence[LogEdit]) -> Floats:
    """RHOB or DPHI before its edits. It is computed from the other where that is the better record."""
    other = OTHER_FORM[role]

    def read_other(source: Well) -> Floats:
        values = convert_form(_read_runs(source, other, edits_of(well, other)), role)
        return values if edits else ROLES[role].blank_impossible(values)

    theirs = read_other(well)
    if not assignment_of(well, role):
        return theirs
    own = _read_runs(well, role, edits)
    # A stuck density spoils its porosity. A porosity that is flat beside a live density was only clipped.
    is_screened = well.exclusions.screen and (role == "RHOB" or bool(np.isnan(theirs).all()))
    as_logged = _without_curve_edits(with_screen(well, is_screened))
    theirs_as_logged = theirs if as_logged is well else read_other(as_logged)
    own_as_logged = _read_runs(_without_curve_edits(well), role, edits) if well.log_edits else own
    use_theirs = _find_changes(theirs_as_logged, theirs)
    if _yields_to_other_form(well, role, own_as_logged, theirs_as_logged):
        use_theirs |= ~np.isnan(theirs)
    for rows in _find_stand_in_files(well, role):
        use_theirs |= rows & np.isnan(own)
    return np.where(use_theirs & ~_find_changes(own_as_logged, own), theirs, own)


def _yields_to_other_form(well: Well, role: str, own: Floats, theirs: Floats) -> bool:
    """The form that the user spliced leads. Otherwise RHOB does, over a DPHI that was not made from it."""
    other = OTHER_FORM[role]
    splice, other_splice = splice_of(well, role), splice_of(well, other)
    if splice.by_user != other_splice.by_user:
        return other_splice.by_user
    if role == "RHOB" or well.roles[role].by_user:
        return False
    if is_preferred_version(well, role_curves(well, role)[0], role_curves(well, other)[0]):
        return False
    if well.roles[other].by_user or len(other_splice.runs) > 1:
        return bool((np.abs(own - theirs) > SAME_POROSITY).any())
    return porosities_differ(own, theirs)


def _read_ready_made(well: Well, role: str, edits: Sequence[LogEdit]) -> Floats:
    """PHI or N-D before its own edits, moved by what was done to the porosities that it was made from."""
    values = _read_runs(well, role, edits)
    weights = READY_MADE[role]
    if not any(has_role(well, porosity) for porosity in weights):
        return values
    edited, as_logged = without_edits_repeated_in(well, role), replace(with_screen(well, False), log_edits=())
    before = {porosity: role_values(as_logged, porosity) for porosity in weights}
    after = {porosity: role_values(edited, porosity) for porosity in weights}
    spliced = [name for name in (role, "NPHI", *OTHER_FORM) if splice_of(well, name).by_user]
    if spliced and role not in spliced:
        made = mix_porosities(role, before["NPHI"], before["DPHI"])
        values = np.where(np.isnan(made), values, made)
    is_new = np.zeros(len(values), bool)
    for porosity, weight in weights.items():
        was_missing = np.isnan(before[porosity])
        values = values + weight * np.where(was_missing, 0.0, after[porosity] - before[porosity])
        is_new |= was_missing & ~np.isnan(after[porosity])
    return np.where(is_new, mix_porosities(role, after["NPHI"], after["DPHI"]), values)


def _without_curve_edits(well: Well) -> Well:
    edits = tuple(edit for edit in well.log_edits if not edit.log.startswith(CURVE_PREFIX))
    return well if edits == well.log_edits else replace(well, log_edits=edits)


def _find_changes(before: Floats, after: Floats) -> Mask:
    return (before != after) & ~(np.isnan(before) & np.isnan(after))


def _find_stand_in_files(well: Well, role: str) -> list[Mask]:
    """For each file that has density but not its porosity, or the reverse: the rows that it spans."""
    own, others = set(role_curves(well, role)), set(role_curves(well, OTHER_FORM[role]))
    depths = [
        log_set.data.load().depth
        for log_set in well.log_sets
        if own.isdisjoint(log_set.headings) and not others.isdisjoint(log_set.headings)
    ]
    margin = usual_step(well.depth) if depths else 0.0
    return [(well.depth >= depth[0] - margin) & (well.depth <= depth[-1] + margin) for depth in depths]
