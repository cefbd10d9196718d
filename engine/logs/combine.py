"""The curves of two files of one well, on one set of depths. Nothing is interpolated or overwritten."""

from dataclasses import replace
from itertools import count

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.matrix import curve_matrix
from lithoscope.engine.logs.units import unit_key
from lithoscope.engine.wells.curve import Heading, Samples, has_value
from lithoscope.engine.wells.depths import TOLERANCE, usual_step
from lithoscope.engine.wells.facies_curves import facies_family, free_name
from lithoscope.engine.wells.well import Well


def depth_in(well: Well, other: Well) -> Floats:
    """The other well's depths, in this well's unit."""
    same = other.depth_unit == well.depth_unit
    return other.depth if same else np.round(other.depth * (other.metres / well.metres), 6)


def matching_rows(known: Floats, new: Floats) -> Ints:
    """For each new depth, a known row of its own less than half a sample away, or -1."""
    if np.array_equal(known, new):
        return np.arange(len(new))
    reach = min(filter(None, [usual_step(known), usual_step(new)]), default=0.0) / 2
    nearest = np.searchsorted((known[1:] + known[:-1]) / 2, new)
    repeat = np.arange(len(new)) - np.searchsorted(new, new)
    rows = (np.searchsorted(known, known[nearest]) + repeat).clip(max=len(known) - 1)
    rows[np.abs(known[rows] - new) > max(reach - TOLERANCE, TOLERANCE)] = -1
    alone = np.zeros(len(new), bool)
    alone[np.unique(rows, return_index=True)[1]] = True
    return np.where(alone, rows, -1)


def namesakes(well: Well, curve: Heading, values: np.ndarray) -> list[str]:
    """The well's curves that have this one's mnemonic and type."""
    key = name_key(curve.mnemonic)
    same = (name for name, own in well.headings.items() if name_key(own.mnemonic) == key)
    return [name for name in same if well.values(name).dtype.kind == values.dtype.kind]


def combine_curves(known: Well, new: Well, source: str) -> Well:
    """The known well with the new one's curves; the same object if they add nothing."""
    depth, samples = depth_in(known, new), known.samples
    rows = matching_rows(samples.depth, depth)
    shift = float(np.abs(samples.depth[rows] - depth)[rows >= 0].max(initial=0.0))
    extra = depth[rows < 0]
    order = np.argsort(np.concatenate([samples.depth, extra]), kind="stable")
    place = np.empty(len(order), int)
    place[order] = np.arange(len(order))
    rows[rows < 0] = samples.count + np.arange(len(extra))
    columns = {
        n: _spread(values, place[: samples.count], len(order)) for n, values in samples.columns.items()
    }
    curves, roles, notes, changed = dict(known.headings), dict(known.roles), [], False
    for name, (curve, apart) in _incoming(known, new).items():
        checkpoint()
        values = _spread(new.values(name), place[rows], len(order))
        has = has_value(values)
        twins = [] if apart else namesakes(known, curve, values)
        if any(np.array_equal(columns[twin][has], values[has]) for twin in twins):
            continue
        changed = True
        fits = (t for t in twins if _alike(known, t, new, name) and not _clash(columns[t], values))
        if target := next(fits, None):
            columns[target] = np.where(has, values, columns[target])
        else:
            names = (curve.mnemonic + (f":{number}" if number > 1 else "") for number in count(1))
            target = next(free for free in names if free not in curves)
            curves[target], columns[target] = curve, values
            if twins:
                notes.append(
                    f"{curve.mnemonic} from {source} differs from {twins[0]}, and is kept as {target}."
                )
        for role, chosen in new.roles.items():
            if chosen.curve == name:
                playing = roles.setdefault(role, chosen._replace(curve=target)).curve
                if playing not in ("", target) and (has & ~has_value(columns[playing])).any():
                    notes.append(
                        f"{role} stays with {playing}, though {target} has values where that has none."
                    )
    if not changed:
        return known
    notes += _sampling_notes(known, depth, extra, shift, source)
    data = Samples(np.concatenate([samples.depth, extra])[order], columns, _header(known, new, source))
    notes = list(dict.fromkeys([*known.notes, *new.notes, *notes]))
    return replace(known.with_samples(data, curves), roles=roles, notes=tuple(notes))


def _incoming(known: Well, new: Well) -> dict[str, tuple[Heading, bool]]:
    """Each curve to bring over, as it will be called, and whether it must stay apart from its namesakes."""
    incoming = {name: (curve, False) for name, curve in new.headings.items()}
    for chosen in new.roles.values():
        # The header that gave the matrix stays behind, so the curve must say it.
        if chosen.matrix and curve_matrix(curve := new.headings[chosen.curve]) != chosen.matrix:
            description = f"{curve.description} ({chosen.matrix} matrix)".strip()
            incoming[chosen.curve] = curve._replace(description=description), False
    taken, legends = list(known.headings), {curve.legend for curve in known.headings.values()}
    for name, curve in new.headings.items():
        if curve.legend:
            base = free_name([*taken, *set(new.headings) - set(facies_family(name, new.headings))])
            base = base if facies_family(name, taken) else name
            for member in facies_family(name, new.headings):
                if curve.legend in legends:
                    incoming.pop(member, None)
                else:
                    taken.append(base + member[len(name) :])
                    incoming[member] = new.headings[member]._replace(mnemonic=taken[-1]), True
    return incoming


def _header(known: Well, new: Well, source: str) -> str:
    """The known header, and the new one as comments, unless it is an export and so a copy."""
    lines = [] if any(curve.legend for curve in new.headings.values()) else new.samples.header.splitlines()
    comments = "".join(f"# {line}\n" for line in lines)
    return known.samples.header + (f"~Other\n# The header of {source}\n{comments}" if lines else "")


def _spread(values: np.ndarray, rows: Ints, size: int) -> np.ndarray:
    if len(values) == size:
        return values
    spread = np.full(size, np.nan if values.dtype.kind == "f" else "", values.dtype)
    spread[rows] = values
    return spread


def _clash(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((has_value(first) & has_value(second) & (first != second)).any())


def _alike(known: Well, own: str, new: Well, other: str) -> bool:
    """Whether two runs of a curve can share a column: they are read in the same way."""
    mine = {role: chosen for role, chosen in known.roles.items() if chosen.curve == own}
    theirs = {role: chosen for role, chosen in new.roles.items() if chosen.curve == other}
    if shared := mine.keys() & theirs.keys():
        return all(mine[role][1:3] == theirs[role][1:3] for role in shared)
    return unit_key(known.headings[own].unit) == unit_key(new.headings[other].unit)


def _sampling_notes(known: Well, depth: Floats, extra: Floats, shift: float, source: str) -> list[str]:
    notes = []
    if shift > 10 * TOLERANCE:
        notes.append(
            f"Samples from {source} moved by up to {shift:.3g} {known.depth_unit}, to the nearest depths."
        )
    between = np.count_nonzero((extra > known.depth[0]) & (extra < known.depth[-1]))
    steps = usual_step(known.depth), usual_step(depth)
    if between or not np.isclose(*steps, rtol=0.02):
        notes.append(
            f"The step of {source} is {steps[1]:.4g} against {steps[0]:.4g} {known.depth_unit} here. "
            "Nothing was interpolated, so some depths have only one file's curves."
        )
    return notes
