"""The rows of a table of tops or core as beds, each in its well."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.wells.well import Well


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


def rows_of_one_set(table: Table, rows: RowsByWell) -> RowsByWell:
    """Where a table holds several interpretations of a well, the rows of the one that the user means."""
    if not table.has("set"):
        return rows
    by_well = [dict.fromkeys(table.text(row, "set") for row in own) for own in rows.values()]
    sets = list(dict.fromkeys(name for own in by_well for name in own if name))
    chosen = [name for name in sets if name_key(name) == name_key(table.choices.level)]
    if not chosen and all(len(own.keys() - {""}) < 2 for own in by_well):
        return rows
    table.levels = sets
    if not table.choices.level and table.has("facies"):
        chosen = [name for name in sets if "facies" in name.casefold()]
    if len(chosen) != 1:
        option = "--core-set" if table.has("facies") else "--level"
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
