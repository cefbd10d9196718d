"""A table of reference elevations, from which depth is measured. Other tables may give them in passing."""

import math
from dataclasses import replace

from lithoscope.engine.formats.tables.depths import length_reader, usual_unit
from lithoscope.engine.formats.tables.guess import ColumnGuess, has_fields
from lithoscope.engine.formats.tables.kinds.contract import TableKind
from lithoscope.engine.formats.tables.layout import Layout, elevation_in_title
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.logs.vertical import is_possible_elevation
from lithoscope.engine.wells.well import Well


class ElevationsKind(TableKind):
    name = "elevations"
    fields = ("well", "uwi", "elevation")
    needed = (("elevation",),)
    has_one_row_a_well = True
    depth_choices = ("unit",)

    def may_be(self, layout: Layout) -> bool:
        return has_fields(layout, "elevation")

    def guess_columns(self, guess: ColumnGuess) -> None:
        heights = [at for at in guess.free_numbers() if guess.layout.reference(at) == "elevation"]
        guess.fill("elevation", heights)

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        if not (elevations := read_elevations(table, rows)):
            raise Unusable("no row has an elevation. Write it as a number, under the heading KB")
        return [replace(well, elevation=new) for well, new in elevations.items() if new != well.elevation]


KIND = ElevationsKind()


def with_stated_elevations(table: Table, rows: RowsByWell) -> dict[Well, Well]:
    """Those wells that have no elevation, with any that a table of tops gives them in passing."""
    if not table.has("elevation") and table.names_wells:
        return {}
    lacking = {well: own for well, own in rows.items() if well.elevation is None}
    try:
        elevations = read_elevations(
            table, lacking, table.choices.unit or length_reader(table, ("top",)).unit
        )
    except Unusable:  # the tops may well not need it
        return {}
    return {well: replace(well, elevation=elevation) for well, elevation in elevations.items()}


def titled_elevation(table: Table, well: Well, table_unit: str) -> float | None:
    """In the well's unit. `table_unit` is that of the table's depths, if it is known."""
    metres = elevation_in_title(table.layout, table_unit or usual_unit(well.depth_unit))
    return None if metres is None else round(metres / well.metres, 6)


def read_elevations(table: Table, rows: RowsByWell, table_unit: str = "") -> dict[Well, float]:
    if not table.has("elevation"):
        only = next(iter(rows)) if len(rows) == 1 and not table.names_wells else None
        elevation = titled_elevation(table, only, table_unit) if only else None
        return {} if only is None or elevation is None else {only: elevation}
    lengths, elevations = length_reader(table, ("elevation",)), {}
    lengths.unit = lengths.unit or table_unit
    for well, own in rows.items():
        stated = (lengths.length(row, "elevation", well.depth_unit) for row in own)
        found = sorted({value for value in stated if not math.isnan(value)})
        if len(found) > 1:
            raise Unusable(f"it gives {well.name} the elevations {found[0]:g} and {found[1]:g}. Correct one")
        if found and not is_possible_elevation(found[0] * well.metres):
            raise Unusable(
                f"{well.name} cannot be {found[0]:g} {well.depth_unit} above sea level. Correct it"
            )
        if found:
            elevations[well] = found[0]
    if lengths.assumed:
        table.assumptions.append("The elevations have no unit, so each is taken to be in its well's.")
    return elevations
