"""Logging runs, spliced into one log: which curves they are, and which is used at each depth."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lithoscope.engine.base.arrays import Mask, equal_runs
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key, split_list
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles.matrix import on_limestone
from lithoscope.engine.logs.roles.recognition import recognise_role, role_of, valid_values
from lithoscope.engine.logs.roles.units import ROLES, factor_between, unit_key
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.depths import TOLERANCE, usual_step
from lithoscope.engine.wells.well import Assignment, LoggingRun, Splice, Well, curve_named

_SHORTEST_UNLOGGED_M = 30.0  # a shorter hole in a curve was probably edited out of it
_MOST_DISAGREEMENT = 0.3  # of the interquartile range
_MOST_RUNS_IN_A_FILE = 12


def assignment_of(well: Well, role: str) -> Assignment | None:
    """The curve that plays a role, if there is one. The curve that holds the core plays none."""
    chosen = well.roles.get(role)
    return chosen if chosen and chosen.curve not in ("", well.core.curve) else None


def find_log(well: Well, name: str) -> str:
    """The role of this name, if a curve plays it in the well. Otherwise `curve:` and the curve's name."""
    for role, chosen in well.roles.items():
        if role.casefold() == name.strip().casefold() and chosen.curve:
            return role
    return CURVE_PREFIX + curve_named(well, name.removeprefix(CURVE_PREFIX))


def splice_of(well: Well, log: str) -> Splice:
    """The runs of a role, or of `curve:NAME`. There are none if no curve plays the role."""
    stored = well.splices.get(log)
    if stored and not all(run.curve in well.headings for run in stored.runs):
        stored = None
    if log.startswith(CURVE_PREFIX):
        runs = [LoggingRun(curve) for curve in _find_namesakes(well, log.removeprefix(CURVE_PREFIX))]
        if stored:
            return stored._replace(runs=(*stored.runs, *(run for run in runs if run not in stored.runs)))
        return Splice(order_runs(well, runs))
    if not (chosen := assignment_of(well, log)):
        return Splice(())
    first = LoggingRun(chosen.curve, chosen.unit, chosen.matrix)
    return stored if stored and stored.runs[0] == first else Splice((first,))


def spliced_logs(well: Well) -> dict[str, Splice]:
    """The roles and the plain curves that have more than one run."""
    splices = {role: splice_of(well, role) for role in well.roles}
    playing = {run.curve for splice in splices.values() for run in splice.runs}
    logs = [CURVE_PREFIX + curve for curve in well.headings if curve not in playing]
    splices |= {log: splice_of(well, log) for log in logs}
    return {log: splice for log, splice in splices.items() if len(splice.runs) > 1}


def splice_runs(well: Well, log: str, curves: Sequence[str], depths: Sequence[float] = ()) -> Well:
    """The well with a role's or a curve's runs in this order: `splice_runs(well, "GR", ["GR:2", "GR"])`.

    The first run that has a value is used. Given `depths`, each run hands over to the next at its depth.
    """
    log, names = find_log(well, log), [curve_named(well, curve) for curve in curves]
    known = {run.curve: run for run in splice_of(well, log).runs}
    if sorted(names) != sorted(known):
        raise LithoscopeError(f"List each run of {log} in {well.name} once. They are {', '.join(known)}.")
    is_ordered = all(upper < lower for upper, lower in pairwise([-np.inf, *depths, np.inf]))
    if len(depths) not in (0, len(names) - 1) or not is_ordered:
        raise LithoscopeError("Give one depth between each run and the next, from the top down, or none.")
    runs = tuple(known[name] for name in names)
    return with_splice(well, log, Splice(runs, tuple(map(float, depths)), by_user=True))


def parse_splice(text: str) -> tuple[str, str, list[str], list[float]]:
    """The well (or ""), log, runs and depths in text such as `GR=GR,GR:2 at=2850 well=STUART`."""
    splice, _, well = text.partition(" well=")
    runs, has_depths, listed = splice.partition(" at=")
    log, _, curves = runs.partition("=")
    try:
        depths = [float(depth) for depth in listed.split(",")] if has_depths else []
    except ValueError:
        log, depths = "", []
    if not log.strip() or not (curves.strip() or depths):
        raise LithoscopeError(
            f'"{text}" is not a splice. Write it as "GR at=2850", "GR=GR:2,GR" or "GR=GR,GR:2 at=2850", '
            "and add well=NAME for one well."
        )
    return well.strip(), log.strip(), list(split_list(curves)), depths


def with_splice(well: Well, log: str, splice: Splice, by_user: bool = False) -> Well:
    """A role's first run is also its assignment, which is the user's if either they or `by_user` say so."""
    roles, splices = dict(well.roles), {name: each for name, each in well.splices.items() if name != log}
    if not log.startswith(CURVE_PREFIX):
        by_user = by_user or splice.by_user or (log in roles and roles[log].by_user)
        roles[log] = Assignment(*splice.runs[0], by_user=by_user)
    if len(splice.runs) > 1:
        splices[log] = splice
    return replace(well, roles=roles, splices=splices)


def order_runs(well: Well, runs: Sequence[LoggingRun]) -> tuple[LoggingRun, ...]:
    """The finest first, then from the top down, since a lower run begins inside the casing above it.

    The runs of one file keep their order. The order in which files were opened plays no part.
    """
    if len(runs) < 2 or len(well.log_sets) < 2:
        return tuple(runs)
    ranks: dict[str, tuple[float, float, int, bytes]] = {}
    for log_set in well.log_sets:
        if own := [run.curve for run in runs if run.curve in log_set.headings]:
            samples = log_set.data.load()
            values = samples.columns[own[0]]
            depth = samples.depth[has_value(values)] * well.metres
            step = max(round(usual_step(depth), 2), 0.16)
            top = round(float(depth[0]), 2) if len(depth) else np.inf
            ranks |= dict.fromkeys(own, (step, top, -len(depth), values.tobytes()))
    return tuple(sorted(runs, key=lambda run: ranks[run.curve]))


def splice_values(well: Well, splice: Splice, columns: Sequence[np.ndarray]) -> np.ndarray:
    """One log from its runs' values, which are on the well's axis and in one unit."""
    if len(columns) == 1:
        return columns[0]
    used = choose_runs(well, splice, columns)
    spliced = columns[0].astype(np.result_type(*columns))
    for number, values in enumerate(columns[1:], 1):
        np.copyto(spliced, values, where=used == number)
    return spliced


def choose_runs(well: Well, splice: Splice, columns: Sequence[np.ndarray]) -> np.ndarray:
    """At each depth, the position of the run that is used."""
    present = [has_value(values) for values in columns]
    for log_set in well.log_sets:
        own = [number for number, run in enumerate(splice.runs) if run.curve in log_set.headings]
        for number in own[:-1]:
            present[number] |= _find_short_holes(well, present[number])
    used = np.zeros(len(present[0]), np.int16)
    for number in reversed(range(len(present))):
        np.copyto(used, number, where=present[number])
    if splice.depths:
        handovers = np.searchsorted(well.depth + TOLERANCE, splice.depths).tolist()
        for number, (start, stop) in enumerate(pairwise([0, *handovers, len(used)])):
            np.copyto(used[start:stop], number, where=present[number][start:stop])
    return used


def find_runs_in_file(well: Well) -> Well:
    """The well, as just read, with each role carried on by curves that were logged where its own was not."""
    suggested = [role_of(heading) for heading in well.headings.values()]
    for role, chosen in well.roles.items():
        if suggested.count(role) < 2 or chosen.by_user or role in well.splices:
            continue
        runs, tried = [LoggingRun(chosen.curve, chosen.unit, chosen.matrix)], {chosen.curve}
        logged = has_value(well.values(chosen.curve))
        while len(tried) < _MOST_RUNS_IN_A_FILE:
            unlogged = ~(logged | _find_short_holes(well, logged))
            if not unlogged.any() or not (run := _recognise_without(well, role, tried)):
                break
            tried.add(run.curve)
            present = has_value(well.values(run.curve))
            if (present & unlogged).any() and not _is_another_tool(well, role, runs[0], run):
                runs.append(run)
                logged = logged | present
        if len(runs) > 1:
            note = f"{role} is spliced from {', '.join(run.curve for run in runs)}."
            well = replace(with_splice(well, role, Splice(tuple(runs))), notes=(*well.notes, note))
    return well


def _is_another_tool(well: Well, role: str, first: LoggingRun, second: LoggingRun) -> bool:
    """Whether the second was logged mostly alongside the first, and reads differently."""
    one, other = (valid_values(well, role, run.curve, run.unit) for run in (first, second))
    if ROLES[role].has_matrix:
        one, other = on_limestone(role, one, first.matrix), on_limestone(role, other, second.matrix)
    both = has_value(one) & has_value(other)
    if 2 * both.sum() <= min(has_value(one).sum(), has_value(other).sum()):
        return False
    spread = np.ptp(np.percentile(one[both], [25, 75]))
    return bool(np.median(np.abs(one - other)[both]) > _MOST_DISAGREEMENT * spread)


def _recognise_without(well: Well, role: str, curves: set[str]) -> LoggingRun | None:
    chosen = recognise_role(well.with_log_sets(each.without(curves) for each in well.log_sets), role)
    return LoggingRun(chosen.curve, chosen.unit, chosen.matrix) if chosen else None


def _find_short_holes(well: Well, present: Mask) -> Mask:
    starts, stops = equal_runs(present)
    is_inner = (starts > 0) & (stops < len(present))
    is_short = (well.depth[stops - 1] - well.depth[starts]) * well.metres < _SHORTEST_UNLOGGED_M
    return np.repeat(is_inner & is_short & ~present[starts], stops - starts)


def _find_namesakes(well: Well, curve: str) -> list[str]:
    """GR stands for GR:2 as well, if one unit converts to the other. GR:2 stands only for itself."""
    own, found = well.headings[curve], [curve]
    if curve != own.mnemonic or own.legend:
        return found
    for name, other in well.headings.items():
        if name == curve or other.mnemonic.casefold() != own.mnemonic.casefold() or other.legend:
            continue
        is_same_unit = unit_key(other.unit) == unit_key(own.unit) or not name_key(other.unit + own.unit)
        converts = is_same_unit or factor_between(other.unit, own.unit) is not None
        if converts and well.values(name).dtype.kind == well.values(curve).dtype.kind:
            found.append(name)
    return found
