"""Which zones are marine, from the words and codes that people use."""

import re
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.formats.cells import NO, YES, is_blank
from lithoscope.engine.formats.tables.guess import ColumnGuess, has_fields, is_headless
from lithoscope.engine.formats.tables.kinds.contract import AnyProject, TableKind
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.logs.roles.values import role_values
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import with_parameters

_NONMARINE = re.compile(r"no[nt]marine\w*|nm|continental|terrestrial|fluvial|alluvial|lacustrine|a?eolian")
_MARINE = re.compile(r"(shallow|deep|open|restricted|marginal)?marine|m")


class ZonesKind(TableKind):
    name = "zones"
    fields = ("zone", "environment")
    needed = (fields,)
    headings: ClassVar = {"environment": (r"\w*environment\w*|env|nmm|(is)?(non)?marine\w*|setting",)}
    is_by_well = False

    def recognises(self, layout: Layout) -> bool:
        return has_fields(layout, *self.fields) and not has_fields(layout, "colour")

    def may_be(self, layout: Layout) -> bool:
        if not is_headless(layout) or any(map(layout.is_numeric, range(len(layout.headings)))):
            return False
        return any("marine" in cell.casefold() for row in layout.sample for cell in row)

    def guess_columns(self, guess: ColumnGuess) -> None:
        guess.fill("environment", [at for at in guess.free_texts() if _speaks_of_the_sea(guess.layout, at)])
        guess.fill("zone", guess.free_texts())
        numbered = guess.free_numbers() if is_headless(guess.layout) else []
        guess.fill("environment", guess.free_texts() + numbered)

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        parameters = ParameterTable.of_environments(read_environments(table))
        joined = {well: parameters.over(well.settings.parameters) for well in rows}
        return [with_parameters(well, own) for well, own in joined.items() if own != well.settings.parameters]

    def apply_to_project(self, table: Table, project: AnyProject) -> AnyProject:
        return project.with_parameters(ParameterTable.of_environments(read_environments(table)))


KIND = ZonesKind()


@once_per_table
def read_environments(table: Table) -> dict[str, bool]:
    """Whether each zone is marine, by `zone_key`."""
    positions = range(len(table.body))
    rows = [(table.row_number(at), table.cell(at, "zone"), table.cell(at, "environment")) for at in positions]
    table.note_rows("Rows with no environment", [at for at in positions if not table.text(at, "environment")])
    stated = [
        (number, zone, cell, name_key(label_of(cell.replace(",", "."))))
        for number, zone, cell in rows
        if zone and not is_blank(cell)
    ]
    asks = name_key(table.heading("environment")).removeprefix("is")
    if asks in ("marine", "nonmarine") and all(key != "2" for *_, key in stated):
        answers = {word: (word in YES) == (asks == "marine") for word in YES + NO}
    else:
        answers = {"1": False, "2": True}  # as in NM-M
    found: dict[str, bool] = {}
    for number, zone, cell, key in stated:
        marine = False if _NONMARINE.fullmatch(key) else True if _MARINE.fullmatch(key) else answers.get(key)
        if marine is None:
            raise Unusable(
                f'row {number} gives the environment of {zone} as "{cell}". Write marine or nonmarine'
            )
        if found.setdefault(zone_key(zone), marine) != marine:
            raise Unusable(
                f"{zone} is both marine and nonmarine, the second time in row {number}. Correct one"
            )
    if not found:
        raise Unusable("no row gives a zone and its environment. Check the columns")
    return found


def _speaks_of_the_sea(layout: Layout, at: int) -> bool:
    return all(re.search(r"(?i)marine|continental|^n?m$", cell) for cell in layout.column(at))


def with_voted_environments(wells: Sequence[Well], zone_curve: str) -> list[Well]:
    """The wells of a table of logs. Each zone is what NM-M says that most of its samples are."""
    votes: dict[str, float] = {}
    for well in wells:
        if zone_curve and "NM-M" in well.roles:
            marine, zones = role_values(well, "NM-M") - 1.5, well.values(zone_curve)
            for start, stop in zip(*equal_runs(zones), strict=True):
                key = zone_key(label_of(zones[start]))
                votes[key] = votes.get(key, 0.0) + float(np.nansum(marine[start:stop]))
    environments = {key: vote > 0 for key, vote in votes.items() if key and vote}
    parameters = ParameterTable.of_environments(environments)
    return [well.with_settings(parameters=parameters) for well in wells]
