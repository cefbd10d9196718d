"""Log edits. They are stored as steps, and the curves themselves never change."""

import re
from dataclasses import replace
from math import inf, isfinite

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX, OTHER_FORM, READY_MADE, edit_as
from lithoscope.engine.logs.processing.splicing import assignment_of, find_log
from lithoscope.engine.logs.roles.curve_units import judged_unit
from lithoscope.engine.logs.roles.recognition import role_of
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import has_role, recognise_repaired_curves
from lithoscope.engine.wells.well import LogEdit, Well

KINDS = {
    "shift": "Depth shift",
    "despike": "Despike",
    "blank": "Blank an interval",
    "gain": "Gain and offset",
}
DESPIKE_WINDOW_M = 1.5

_AMOUNTS = {"shift": {"shift"}, "despike": {"window"}, "blank": set(), "gain": {"gain", "offset"}}


def edit_log(well: Well, log: str, kind: str, top: float = -inf, base: float = inf, **amounts: float) -> Well:
    """The well with one more edit of a role or a curve: `edit_log(well, "GR", "shift", shift=1.5)`.

    The kinds are `shift` (by `shift`, downward), `despike` (over `window`), `blank`, and `gain` (by `gain`,
    then `offset`). Lengths are in the well's depth unit. A role's offset is in the role's fixed unit.
    An edit of RHOB or DPHI reaches the other, and an edit of either or of NPHI reaches PHI and N-D.
    """
    if kind not in KINDS:
        raise LithoscopeError(f"There is no edit called {kind}. Choose from {', '.join(KINDS)}.")
    if unknown := amounts.keys() - _AMOUNTS[kind]:
        allowed = ", ".join(["top", "base", *sorted(_AMOUNTS[kind])])
        raise LithoscopeError(f"{KINDS[kind]} takes {allowed}, and not {min(unknown)}.")
    if not all(map(isfinite, amounts.values())) or amounts.get("gain") == 0 or amounts.get("window", 1) <= 0:
        raise LithoscopeError("An edit needs finite numbers, a gain other than 0 and a window over 0.")
    if not top < base or base <= well.depth[0] or top > well.depth[-1]:
        logged = f"{well.depth[0]:g} to {well.depth[-1]:g} {well.depth_unit}"
        raise LithoscopeError(f"{top:g} to {base:g} holds no sample of {well.name}. It is logged {logged}.")
    if kind == "despike":
        amounts.setdefault("window", round(DESPIKE_WINDOW_M / well.metres, 1))
    edit = LogEdit(log, kind, top, base, **amounts)
    return _repair_lost_role(well, log.strip().upper(), edit) or _add_edit(well, log, edit)


def remove_log_edit(well: Well, edit: LogEdit) -> Well:
    """The well without one of its `log_edits`."""
    edits = list(well.log_edits)
    if edit in edits:
        edits.remove(edit)
    return recognise_repaired_curves(replace(well, log_edits=tuple(edits)), [edit])


def edited_logs(well: Well) -> list[str]:
    """The roles and the `curve:NAME`s whose values the user has changed, by an edit or a splice."""
    spliced = (log for log, splice in well.splices.items() if splice.by_user and len(splice.runs) > 1)
    logs = [*(edit.log for edit in well.log_edits), *spliced]
    reached = [OTHER_FORM[log] for log in logs if log in OTHER_FORM]
    if {"NPHI", *OTHER_FORM}.intersection(logs):
        reached += READY_MADE
    return list(dict.fromkeys([*logs, *(role for role in reached if assignment_of(well, role))]))


def _add_edit(well: Well, name: str, edit: LogEdit) -> Well:
    """A role that is only computed passes its edit to the log that it is computed from."""
    role = name.strip().upper()
    if role in OTHER_FORM and has_role(well, role) and not assignment_of(well, role):
        edit = edit_as(OTHER_FORM[role], edit._replace(log=role))
    else:
        edit = edit._replace(log=find_log(well, name))
    if edit.log.startswith(CURVE_PREFIX) and well.values(edit.log[len(CURVE_PREFIX) :]).dtype.kind != "f":
        raise LithoscopeError(f"{name} in {well.name} holds text. Only numbers can be edited.")
    return recognise_repaired_curves(replace(well, log_edits=(*well.log_edits, edit)), [edit])


def _repair_lost_role(well: Well, role: str, edit: LogEdit) -> Well | None:
    """The well in which the edit gives a curve the role that its impossible values had cost it, if any."""
    if edit.kind != "gain" or role not in ROLES or role in well.roles:
        return None
    for curve, heading in well.headings.items():
        if role_of(heading) == role and well.values(curve).dtype.kind == "f":
            conversion = ROLES[role].conversions[judged_unit(well, role, curve)[0]]
            own = edit._replace(offset=edit.offset / conversion.scale)
            repaired = _add_edit(well, CURVE_PREFIX + curve, own)
            if conversion.form == "linear" and role in repaired.roles:
                return repaired
    return None


def parse_edit(text: str) -> tuple[str, str, str, dict[str, float]]:
    """The well (or ""), log, kind and numbers in text such as `GR shift=1.5 top=2800 well=STUART`."""
    step, _, well = text.partition(" well=")
    log, *words = re.split(r"[\s,]+", step.strip())
    try:
        numbers = {word.partition("=")[0]: float(word.partition("=")[2]) for word in words if "=" in word}
    except ValueError:
        numbers, words = {}, []
    kinds = {word.partition("=")[0].replace("offset", "gain") for word in words} & KINDS.keys()
    if len(kinds) != 1 or any("=" not in word and word not in ("despike", "blank") for word in words):
        raise LithoscopeError(
            f'"{text}" is not one edit. Write it as "GR shift=1.5", "RHOB despike", '
            '"NPHI blank top=2800 base=2810" or "GR gain=1.1 offset=-5", and add well=NAME for one well.'
        )
    return well.strip(), log, kinds.pop(), numbers


def describe_edit(edit: LogEdit, depth_unit: str) -> str:
    unit = ROLES[edit.log].unit if edit.log in ROLES else ""
    action = {
        "shift": f"move {'down' if edit.shift >= 0 else 'up'} {abs(edit.shift):g} {depth_unit}",
        "despike": f"despike over {edit.window:g} {depth_unit}",
        "blank": "blank",
        "gain": f"gain {edit.gain:g}, offset {edit.offset:g} {unit}".strip(),
    }[edit.kind]
    if isfinite(edit.top):
        action += f" from {edit.top:.10g}"
    if isfinite(edit.base):
        action += f" to {edit.base:.10g}"
    return f"{edit.log.removeprefix(CURVE_PREFIX)}: {action}"
