"""Which well each row of a table belongs to."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.tables.beds import Unusable
from lithoscope.engine.wells.matching import Key, WellFinder, keys_of, keys_sought, named_outright
from lithoscope.engine.wells.well import Well

Names = tuple[str, str]
"""A well's name and UWI, as a row gives them."""


class Match(NamedTuple):
    rows: dict[Well, list[int]]
    unmatched: list[int]
    strangers: str
    """Some of the names that match no well."""
    doubles: str
    """Some that match several."""

    @property
    def notes(self) -> list[str]:
        notes = {
            f"No open well matches {self.strangers}.": self.strangers,
            f"More than one well matches {self.doubles}; give their UWIs.": self.doubles,
        }
        return [note for note, applies in notes.items() if applies]

    def usable_rows(self) -> dict[Well, list[int]]:
        if self.rows or not self.unmatched:
            return self.rows
        cause = (
            f"more than one well matches {self.doubles}"
            if self.doubles
            else f"no open well matches {self.strangers}"
        )
        raise Unusable(f"{cause}. Check the names, or open those wells first")


class Owners:
    def __init__(self, names: Iterable[Names], carry_down: bool) -> None:
        """With `carry_down`, a row that names no well belongs to the one above."""
        self._groups: dict[Names, list[int]] = {}
        self.carried: list[int] = []
        above = "", ""
        for row, own in enumerate(names):
            if any(own) or not carry_down:
                above = own
            else:
                self.carried.append(row)
            self._groups.setdefault(above, []).append(row)

    def match_all(self, finder: WellFinder) -> Match:
        return self._match(self._groups, finder)

    def match_only(self, wells: Sequence[Well]) -> Match:
        """The rows that may mean these wells, in a time that does not grow with the table."""
        keys = (key for well in wells for key in keys_of(well))
        return self._match(
            dict.fromkeys(names for key in keys for names in self._index.get(key, ())), WellFinder(wells)
        )

    @cached_property
    def _index(self) -> dict[Key, list[Names]]:
        index: dict[Key, list[Names]] = {}
        for names in self._groups:
            for key in keys_sought(*names):
                index.setdefault(key, []).append(names)
        return index

    def _match(self, groups: Collection[Names], finder: WellFinder) -> Match:
        found = {names: finder.find(*names) for names in steps(groups)}
        claims: dict[Well, list[Names]] = {}
        for names, wells in found.items():
            if len(wells) == 1:
                claims.setdefault(wells[0], []).append(names)
        for well, own in claims.items():
            # A file may be named after one well and hold another, whose own name then counts for more.
            if len(own) > 1 and (outright := [names for names in own if named_outright(well, *names)]):
                found |= {names: [] for names in own if names not in outright}
                claims[well] = outright
        return Match(
            {well: self._rows_of(own) for well, own in claims.items()},
            self._rows_of(names for names, wells in found.items() if len(wells) != 1),
            list_first_few([name or uwi or "(blank)" for (name, uwi), wells in found.items() if not wells]),
            list_first_few([name or uwi for (name, uwi), wells in found.items() if len(wells) > 1]),
        )

    def _rows_of(self, groups: Iterable[Names]) -> list[int]:
        return sorted(row for names in groups for row in self._groups[names])
