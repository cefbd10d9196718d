"""Log edits. They are stored as steps, and the curves themselves never change."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import inf, isfinite

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.axis import resample
from lithoscope.engine.wells.depths import TOLERANCE, usual_step
from lithoscope.engine.wells.log_steps import LogEdit
from lithoscope.engine.wells.well import Well, curve_named

CURVE_PREFIX = "curve:"
KINDS = {
    "shift": "Depth shift",
    "despike": "Despike",
    "blank": "Blank an interval",
    "gain": "Gain and offset",
}
DESPIKE_WINDOW_M = 1.5

_SPIKE_SPREADS = 4.0
_MOST_WINDOW_ROWS = 201
_AMOUNTS = {"shift": {"shift"}, "despike": {"window"}, "blank": set(), "gain": {"gain", "offset"}}


def edit_log(well: Well, log: str, kind: str, top: float = -inf, base: float = inf, **amounts: float) -> Well:
    """The well with one more edit of a role or a curve: `edit_log(well, "GR", "shift", shift=1.5)`.

    The kinds are `shift` (by `shift`, downward), `despike` (over `window`), `blank`, and `gain` (by `gain`,
    then `offset`). Lengths are in the well's depth unit. A role's offset is in the role's fixed unit.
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
    edit = LogEdit(find_log(well, log), kind, top, base, **amounts)
    if edit.log.startswith(CURVE_PREFIX) and well.values(edit.log[len(CURVE_PREFIX) :]).dtype.kind != "f":
        raise LithoscopeError(f"{log} in {well.name} holds text. Only numbers can be edited.")
    return replace(well, log_edits=(*well.log_edits, edit))


def remove_log_edit(well: Well, edit: LogEdit) -> Well:
    """The well without one of its `log_edits`."""
    edits = list(well.log_edits)
    if edit in edits:
        edits.remove(edit)
    return replace(well, log_edits=tuple(edits))


def find_log(well: Well, name: str) -> str:
    """The role of this name, if a curve plays it in the well. Otherwise `curve:` and the curve's name."""
    for role, chosen in well.roles.items():
        if role.casefold() == name.strip().casefold() and chosen.curve:
            return role
    return CURVE_PREFIX + curve_named(well, name.removeprefix(CURVE_PREFIX))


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


def apply_edits(depth: Floats, values: Floats, edits: Iterable[LogEdit]) -> Floats:
    """The values after each edit in turn. With no edits, it is the same array."""
    for edit in edits:
        inside = (depth + TOLERANCE >= edit.top) & (depth + TOLERANCE < edit.base)
        if edit.kind == "shift":
            values = _shift_interval(depth, values, inside, edit.shift)
        elif edit.kind == "despike":
            values = np.where(inside, _remove_spikes(depth, values, edit.window), values)
        elif edit.kind == "gain":
            values = np.where(inside, values * edit.gain + edit.offset, values)
        else:
            values = np.where(inside, np.nan, values)
    return values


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
