"""The rows of a table of tops or core as beds, and their levels, such as groups, formations and members."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE, ends_zone


class Bed(NamedTuple):
    """In measured depth and the well's unit. The base is NaN where none is given."""

    top: float
    base: float
    label: str
    row: int
    """Its number as the user sees it."""
    rank: int = 0
    """Its level in the stratigraphy. Finer units have higher ranks."""
    level: str = ""
    """The level that the table states for it, such as Formation."""

    def __str__(self) -> str:
        depths = f"{self.top:.10g}" + ("" if math.isnan(self.base) else f" to {self.base:.10g}")
        return f"row {self.row} ({depths})"


def sort_beds(well: Well, beds: Sequence[Bed]) -> list[Bed]:
    """From the top down. Of those that start together, the coarsest and then the thinnest comes first."""
    for bed in beds:
        if bed.base < bed.top:
            raise Unusable(f"in {well.name}, {bed} has its base above its top. Correct it")
    return sorted(beds, key=lambda bed: (bed.top, bed.rank, bed.top if math.isnan(bed.base) else bed.base))


def rows_of_one_set(table: Table, rows: RowsByWell, option: str, usual: str = "") -> RowsByWell:
    """Where a table holds several interpretations of a well, the rows of the one that the user means.

    `option` is how the command line chooses one. Failing that, it is the one with `usual` in its name.
    """
    if not table.has("set"):
        return rows
    by_well = [dict.fromkeys(table.text(row, "set") for row in own) for own in rows.values()]
    sets = list(dict.fromkeys(name for own in by_well for name in own if name))
    chosen = [name for name in sets if name_key(name) == name_key(table.choices.level)]
    if not chosen and all(len(own.keys() - {""}) < 2 for own in by_well):
        return rows
    table.levels = sets
    if not table.choices.level and usual:
        chosen = [name for name in sets if usual in name.casefold()]
    if len(chosen) != 1:
        raise Unusable(
            f"its column {table.heading('set')} holds several sets: {', '.join(sets[:12])}. "
            f"Choose one ({option})"
        )
    table.level = chosen[0]
    if not table.choices.level:
        others = ", ".join(name for name in sets if name != chosen[0])
        table.assumptions.append(f"The set {chosen[0]} was read, and not {others}.")
    kept = {well: [row for row in own if table.text(row, "set") == chosen[0]] for well, own in rows.items()}
    return {well: own for well, own in kept.items() if own}


_SPELLINGS = {
    "Supergroup": r"supergroup|supergp|sgp",
    "Group": r"group|gp|grp|gr|gruppe|groep",
    "Subgroup": r"subgroup|subgp",
    "Formation": r"formation|fm|fmn|formasjon|formatie",
    "Member": r"member|mbr|mb|mem|ledd|laagpakket",
    "Bed": r"bed",
    "Zone": r"zone",
    "Subzone": r"subzone",
}
_IN_NAMES = ("Supergroup", "Group", "Subgroup", "Formation", "Member")
_COARSER = "(a coarser unit)"


@lru_cache(4096)
def level_spelled(text: str) -> str:
    """The level that a heading or a cell names, such as Formation for FM, or ""."""
    key = name_key(text).removesuffix("name")
    return next((level for level, spellings in _SPELLINGS.items() if re.fullmatch(spellings, key)), "")


@lru_cache(4096)
def level_in_name(name: str) -> str:
    """The level of a unit that is called HAZEL FM or Great Gp. Top, or ""."""
    levels = map(level_spelled, reversed(re.findall(r"[^\W_]+", name)[1:]))
    return next((level for level in levels if level in _IN_NAMES), "")


def order_levels(levels: Iterable[str]) -> list[str]:
    """Each once, coarsest first. Of levels with other names than the usual, the coarser has fewer rows."""
    counts = Counter(filter(None, levels))
    if counts.keys() <= _SPELLINGS.keys():
        return [level for level in _SPELLINGS if level in counts]
    if all(re.search(r"\d", level) for level in counts):
        return sorted(counts, key=lambda level: [int(number) for number in re.findall(r"\d{1,9}", level)])
    return sorted(counts, key=lambda level: (counts[level], level))


def rank_by_nesting(beds: Sequence[Bed]) -> list[Bed]:
    """A bed that lies within a thicker one is of a finer level than that one."""
    ranked: list[Bed] = []
    enclosing: list[Bed] = []
    for bed in sorted(beds, key=lambda bed: (bed.top, -bed.base if bed.base > bed.top else 0.0, bed.rank)):
        if bed.base > bed.top:
            while enclosing and enclosing[-1].base < bed.base - TOLERANCE:
                enclosing.pop()
            parent = enclosing[-1] if enclosing else None
            if parent and parent.base - parent.top > bed.base - bed.top + TOLERANCE:
                bed = bed._replace(rank=max(bed.rank, parent.rank + 1))
            enclosing.append(bed)
        ranked.append(bed)
    return sorted(ranked, key=lambda bed: bed.row)


def finest_tops(beds: Sequence[Bed], overlaps: list[tuple[Bed, Bed]]) -> list[Top]:
    """Tops that give each depth its finest unit, from sorted beds. Beds that clash go in `overlaps`.

    Where a unit ends and no other starts, the unit around it resumes, or else a BASE ends the zone.
    """
    tops: list[Top] = []
    entered: list[Bed] = []
    without_thickness = {bed.row for bed in beds if bed.base == bed.top}  # they enclose no other unit

    def leave_beds_above(depth: float) -> None:
        while ends := [bed.base for bed in entered if bed.base <= depth + TOLERANCE]:
            end = min(ends)
            outermost = next(at for at, bed in enumerate(entered) if bed.base <= end + TOLERANCE)
            del entered[outermost:]
            if end < depth - TOLERANCE:
                tops.append(Top(entered[-1].label if entered else BASE, end))

    for bed in beds:
        leave_beds_above(bed.top)
        while entered and (entered[-1].rank >= bed.rank or entered[-1].row in without_thickness):
            if (above := entered.pop()).base > bed.top + TOLERANCE and above.label != bed.label:
                overlaps.append((above, bed))
        top = Top(bed.label, bed.top)
        if entered and tops[-1] == (entered[-1].label, bed.top):
            tops.pop()
        if ends_zone(top.name):
            tops.append(Top(entered[-1].label, bed.top) if entered else top)
        else:
            tops.append(top)
            entered.append(bed if bed.base > bed.top else bed._replace(base=math.nan))
    leave_beds_above(math.inf)
    return list(dict.fromkeys(tops))


def tops_of_level(beds: Sequence[Bed], rank: int) -> list[Top]:
    """The tops of one level alone, from sorted beds. A unit also ends where a coarser one starts or ends."""
    own = []
    for bed in beds:
        if bed.rank <= rank:
            own.append(bed if bed.rank == rank else bed._replace(label=_COARSER))
    tops: list[Top] = []
    for top in finest_tops(own, []):
        top = top._replace(name=BASE) if top.name == _COARSER else top
        if not ends_zone(top.name) or (tops and not ends_zone(tops[-1].name)):
            tops.append(top)
    return tops
