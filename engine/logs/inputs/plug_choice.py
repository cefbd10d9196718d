"""Leaving plugs out of fits, training, formulas and depth matching, and bringing them back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.logs.inputs.plug_values import rows_of_plugs
from lithoscope.engine.logs.inputs.selections import Selection, parse_depth_ranges
from lithoscope.engine.wells.depths import SAME_DEPTH_M
from lithoscope.engine.wells.well import Well

Depths = float | Sequence[float | tuple[float, float]]

_WELL_AT_DEPTHS = re.compile(r"(?P<well>[^<>=]+) at +(?P<depths>-?\d[^<>=]*)")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


def leave_out_plugs(
    wells: Sequence[Well], well: str = "", depths: Depths = (), where: str = ""
) -> list[Well]:
    """All the wells, without the use of the plugs that meet every one of these that is given.

    `depths` are core depths in the `well`, each that of a plug or a top and base. `where` is a condition
    such as `"Kh > 5000 and Porosity < 10"`, which is tried on each plug that lies within the logs.
    """
    if not (well or where or _listed(depths)):
        raise LithoscopeError("Say which plugs to leave out: a well and depths, or a condition.")
    return mark_plugs(wells, _find_plugs(wells, well, depths, where), is_left_out=True)


def bring_back_plugs(
    wells: Sequence[Well], well: str = "", depths: Depths = (), where: str = ""
) -> list[Well]:
    """The reverse of `leave_out_plugs`. If no plugs are named, all come back."""
    return mark_plugs(wells, _find_plugs(wells, well, depths, where), is_left_out=False)


def mark_plugs(wells: Sequence[Well], numbers: Mapping[str, Ints], is_left_out: bool) -> list[Well]:
    """`numbers` says, by well key, which of its plugs. A well that does not change is the same object."""
    marked = []
    for well in wells:
        if (plugs := well.core.plugs) and well.key in numbers:
            flags = ~plugs.is_used
            if (flags[numbers[well.key]] != is_left_out).any():
                flags[numbers[well.key]] = is_left_out
                well = _with_left_out(well, flags)
        marked.append(well)
    return marked


def parse_plugs(text: str) -> tuple[str, Depths, str]:
    """The well, depths and condition, from `A-1 at 2851.25; 2860 to 2861` or from `Porosity > 40`."""
    if not (found := _WELL_AT_DEPTHS.fullmatch(text.strip())):
        return "", (), text.strip()
    parts = filter(None, map(str.strip, re.split(r";|,\s", found["depths"])))
    ranges = (f"{part} to {part}" if _NUMBER.fullmatch(part) else part for part in parts)
    return found["well"], parse_depth_ranges(";".join(ranges)), ""


def left_out_note(well: Well) -> str:
    """A sentence on the well's plugs that are left out, or ""."""
    if not (plugs := well.core.plugs) or plugs.is_used.all():
        return ""
    depths = [f"{depth:.10g}" for depth in plugs.depth[~plugs.is_used]]
    return (
        f"Plugs left out of fits, training, formulas and depth matching in {well.name}: {len(depths):,} of "
        f"{len(plugs.depth):,}, at core depths in {well.depth_unit} of {list_first_few(depths, 12)}."
    )


def _with_left_out(well: Well, flags: Mask) -> Well:
    assert well.core.plugs
    return replace(well, core=replace(well.core, plugs=well.core.plugs.with_left_out(flags)))


def _find_plugs(wells: Sequence[Well], name: str, depths: Depths, where: str) -> dict[str, Ints]:
    selection = Selection(wells=(name,) if name else (), where=where)
    selection.check(wells)
    selection = selection.with_units_of(wells)
    chosen = [well for well in wells if well.core.plugs and selection.includes(well)]
    if not chosen:
        raise LithoscopeError(f"There are no plugs{name and ' in '}{name}. Import a table of plugs first.")
    listed = _listed(depths)
    if listed and len(chosen) > 1:
        raise LithoscopeError("Name the well that those depths are in.")
    found: dict[str, Ints] = {}
    for well in chosen:
        assert well.core.plugs
        meets = _meet_condition(well, selection) if where else np.ones(len(well.core.plugs.depth), bool)
        if listed:
            meets &= np.any([_lie_at(well, each) for each in listed], axis=0)
        found[well.key] = np.flatnonzero(meets)
    return found


def _listed(depths: Depths) -> list[float | tuple[float, float]]:
    return [depths] if isinstance(depths, int | float) else list(depths)


def _lie_at(well: Well, depths: float | tuple[float, float]) -> Mask:
    assert well.core.plugs
    own, slack = well.core.plugs.depth, SAME_DEPTH_M / well.metres
    top, base = np.min(depths), np.max(depths)
    distances = np.maximum(top - own, own - base).clip(0)
    if distances.min() > slack:
        asked = f"{top:.10g}" if top == base else f"{top:.10g} to {base:.10g}"
        raise LithoscopeError(
            f"{well.name} has no plug at a core depth of {asked} {well.depth_unit}. "
            f"The nearest is at {own[distances.argmin()]:.10g}."
        )
    return distances <= distances.min() + 1e-6


def _meet_condition(well: Well, selection: Selection) -> Mask:
    """A condition reads the mean of the plugs at a log sample, so those that share one take turns."""
    rows = rows_of_plugs(well)
    meets, waiting = np.zeros(len(rows), bool), np.flatnonzero(rows >= 0)
    while len(waiting):
        turn = waiting[np.unique(rows[waiting], return_index=True)[1]]
        alone = _with_left_out(well, ~np.isin(np.arange(len(rows)), turn))
        meets[turn] = selection.mask(alone)[rows[turn]]
        waiting = np.setdiff1d(waiting, turn)
    return meets
