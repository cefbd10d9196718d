"""Which zones are marine, from the words and codes that people use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.formats.cells import NO, YES, is_blank
from lithoscope.engine.formats.tables.table import Table, Unusable
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.well import Well

_NONMARINE = re.compile(r"no[nt]marine\w*|nm|continental|terrestrial|fluvial|alluvial|lacustrine|a?eolian")
_MARINE = re.compile(r"(shallow|deep|open|restricted|marginal)?marine|m")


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


def apply_environments(environments: Mapping[str, bool], wells: Sequence[Well]) -> list[Well]:
    """The wells that these change. A ready-made NM-M column gives way where they contradict it."""
    changed = []
    for well in wells:
        if not environments.items() <= well.environments.items():
            differs = any(well.environments.get(zone, new) != new for zone, new in environments.items())
            roles = {role: chosen for role, chosen in well.roles.items() if role != "NM-M" or not differs}
            changed.append(replace(well, environments={**well.environments, **environments}, roles=roles))
    return changed
