"""What a table does to the tops, core or plugs that a well has already: it adds to them, or replaces them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.tables.las_sections import has_tops_of_header
from lithoscope.engine.formats.tables.logs import has_tops_of_column
from lithoscope.engine.formats.tables.plugs import BELOW_LAST_PLUG_M
from lithoscope.engine.formats.tables.table import Table, TableChoices, Unusable
from lithoscope.engine.logs.well_parts import SAME_DEPTH_M, add_descriptions, add_plugs, add_tops
from lithoscope.engine.wells.well import Well

EXISTING = ("add", "replace")


class _Kind(NamedTuple):
    held_by: Callable[[Well], object]
    add: Callable[[Well, Well], tuple[Well, str]]
    """From a well as it is and with the table alone: the well with both, and what that overwrites."""


def _add_plugs_and_shifts(old: Well, new: Well) -> tuple[Well, str]:
    well, clash = add_plugs(old, new) if old.core.plugs else (new, "")
    return well, clash or _changed_shift(old, new)


def _changed_shift(old: Well, new: Well) -> str:
    """The first shift, other than 0, that has changed. Its reach past its core's last plug does not count."""
    plugs = old.core.plugs.depth if old.core.plugs else np.empty(0)
    reach = BELOW_LAST_PLUG_M / old.metres
    # A shift changes only where one starts, so those depths and the plugs' are all that need be tried.
    starts = np.array([each.top for each in new.core.shifts])
    own_shifts = old.core.to_log_depth(starts) - starts
    is_inside = np.isclose(old.core.to_log_depth(starts + reach) - starts - reach, own_shifts)
    depths = np.sort(np.concatenate([plugs, starts[is_inside]]))
    before, after = (well.core.to_log_depth(depths) - depths for well in (old, new))
    changed = np.flatnonzero((before != 0) & (np.abs(after - before) * old.metres > SAME_DEPTH_M))
    return "".join(f"a shift of {before[at]:.6g} {old.depth_unit} at {depths[at]:.10g}" for at in changed[:1])


_KINDS = {
    "tops": _Kind(lambda well: well.tops or well.levels, add_tops),
    "core": _Kind(lambda well: well.core.descriptions, add_descriptions),
    "plugs": _Kind(
        lambda well: well.core.plugs or any(each.shift for each in well.core.shifts), _add_plugs_and_shifts
    ),
}
ADDABLE_KINDS = tuple(_KINDS)


def _supersedes_tops_of_logs(choices: TableChoices, old: Well, new: Well) -> bool:
    """Tops that only repeat a header or a column of the logs are not lost, since the well keeps those."""
    if choices.existing or not choices.supersedes_logs or not (old.tops and new.tops):
        return False
    joined, clash = add_tops(old, new)
    lie_apart = new.tops[0].depth >= old.tops[-1].depth or new.tops[-1].depth <= old.tops[0].depth
    if not clash and (lie_apart or joined.tops == new.tops):
        return False
    return has_tops_of_column(old) or has_tops_of_header(old)


def join_existing(table: Table, kind: str, wells: Iterable[Well], replaced: Sequence[Well]) -> list[Well]:
    """From the wells with the table in place of what they had, the wells as the user's choice leaves them.

    With no choice the table is added, unless that would overwrite something.
    """
    if kind not in _KINDS:
        return list(replaced)
    olds, how = {well.key: well for well in wells}, _KINDS[kind]
    changed, clashes = [], {}
    for new in replaced:
        checkpoint()
        old = olds[new.key]
        if not how.held_by(old):
            changed.append(new)
            continue
        if kind == "tops" and _supersedes_tops_of_logs(table.choices, old, new):
            table.assumptions.append(
                "These tops are used in place of those in the logs' own file. To use both, give --add tops."
            )
        else:
            table.holders.append(old.name)
            joined, clash = how.add(old, new)
            new = new if table.choices.existing == "replace" else joined
            if clash:
                clashes[old.name] = clash
        if new is not old:
            changed.append(new)
    table.overlaps_existing = bool(clashes)
    if clashes and not table.choices.existing:
        name, clash = next(iter(clashes.items()))
        raise Unusable(
            f"it differs from the {kind} already in {list_first_few(list(clashes))}: {name} has {clash}. "
            f"Choose Add (--add {kind}), which overwrites only where they overlap, "
            f"or Replace (--replace {kind}), which keeps only the table's"
        )
    return changed
