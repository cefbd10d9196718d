"""Which zones are marine, from the words and codes that people use."""

import re
from collections.abc import Sequence

from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.tables.beds import Unusable
from lithoscope.engine.formats.tables.numbers import is_blank
from lithoscope.engine.wells.intervals import label_of

YES = ("yes", "y", "true", "t", "x", "1")
NO = ("no", "n", "false", "f", "0")
_NONMARINE = re.compile(r"no[nt]marine\w*|nm|continental|terrestrial|fluvial|alluvial|lacustrine|a?eolian")
_MARINE = re.compile(r"(shallow|deep|open|restricted|marginal)?marine|m")


def environments_from(heading: str, rows: Sequence[tuple[int, str, str]]) -> dict[str, bool]:
    """Whether each zone is marine, by `name_key`, from rows of number, zone and environment."""
    stated = [
        (number, zone, cell, name_key(label_of(cell.replace(",", "."))))
        for number, zone, cell in rows
        if zone and not is_blank(cell)
    ]
    asks = name_key(heading).removeprefix("is")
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
        if found.setdefault(name_key(zone), marine) != marine:
            raise Unusable(
                f"{zone} is both marine and nonmarine, the second time in row {number}. Correct one"
            )
    if not found:
        raise Unusable("no row gives a zone and its environment. Check the columns")
    return found
