"""Which well each row of a table belongs to."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from lithoscope.engine.base.names import list_first_few, name_key, zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.tables.layout import well_in_file_name, wells_named
from lithoscope.engine.formats.tables.table import Table, Unusable
from lithoscope.engine.wells.matching import Key, WellFinder, keys_of, keys_sought, named_outright, well_key
from lithoscope.engine.wells.well import Well

Names = tuple[str, str]
"""A well's name and UWI, as a row gives them."""


class Match(NamedTuple):
    rows: dict[Well, list[int]]
    unmatched: list[int]
    unmatched_names: str
    """Some of the names that match no well."""
    ambiguous_names: str
    """Some that match several."""

    @property
    def notes(self) -> list[str]:
        notes = [f"No open well matches {self.unmatched_names}."] if self.unmatched_names else []
        if self.ambiguous_names:
            notes.append(f"More than one well matches {self.ambiguous_names}; give their UWIs.")
        return notes

    def usable_rows(self) -> dict[Well, list[int]]:
        if self.rows or not self.unmatched:
            return self.rows
        cause = (
            f"more than one well matches {self.ambiguous_names}"
            if self.ambiguous_names
            else f"no open well matches {self.unmatched_names}"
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

    def match_only(self, wells: Sequence[Well]) -> Match:
        """The rows that may mean these wells, in a time that does not grow with the table."""
        finder, index = WellFinder(wells), self._index
        groups = {names: None for key in finder.keys for names in index.get(key, ())}
        return self.match(finder, groups)

    @cached_property
    def _index(self) -> dict[Key, list[Names]]:
        index: dict[Key, list[Names]] = {}
        for names in self._groups:
            for key in keys_sought(*names):
                index.setdefault(key, []).append(names)
        return index

    def match(self, finder: WellFinder, only: Collection[Names] | None = None) -> Match:
        found = {names: finder.find(*names) for names in steps(self._groups if only is None else only)}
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


def keys_met(well: Well) -> list[Key]:
    """All that a row might call the well or one of its zones."""
    return [*keys_of(well), *(("zone", zone_key(top.name)) for top in well.tops)]


def implied_well(table: Table, wells: Sequence[Well], alone: bool) -> Well | None:
    """The well of a table whose rows name none: the one in its title, its sheet's name or its file's.

    Failing those it is the only well, if `alone` says that there are no others, and if the title allows.
    """
    titled, stem = wells_named(table.layout.title), table.path.stem
    finder = WellFinder(wells)
    for name in filter(None, [*titled, table.layout.sheet, stem, well_in_file_name(stem)]):
        if len(found := finder.find(name) or _ending_in(name, wells)) == 1:
            return found[0]
    if alone and len(wells) == 1 and not titled and _names_a_neighbour(well_in_file_name(stem), wells[0]):
        raise Unusable(
            f"it is named for the well {well_in_file_name(stem)}, and {wells[0].name} is open. "
            "Rename the file, or choose the well"
        )
    if not alone or not titled:
        return wells[0] if alone and len(wells) == 1 else None
    # Tops and core are checked against the logs' depths, but any survey would fit any well.
    if len(wells) == 1 and (table.has("top") or any(_may_mean(name, wells[0]) for name in titled)):
        table.notes.append(f"Its title names the well {titled[0]}, which is taken to be {wells[0].name}.")
        return wells[0]
    raise Unusable(
        f"no open well matches {titled[0]}, which its title names. Correct the name, or choose the well"
    )


def _ending_in(name: str, wells: Sequence[Well]) -> list[Well]:
    """F-12 is short for 15/9-F-12."""
    key = well_key(name)
    return [
        well
        for well in wells
        if len(key) > 1 and key[0].isalpha() and well_key(well.name)[-len(key) :] == key
    ]


def _may_mean(name: str, well: Well) -> bool:
    """Logs are often named for the last sidetrack, or filed under the well's licence or number."""
    starts_alike = all(one == other for one, other in zip(well_key(name), well_key(well.name), strict=False))
    is_in_file_name = any(name_key(name) in name_key(PurePath(source).stem) for source in well.sources)
    is_unknown_api = not well.uwi and name_key(name).isdigit() and len(name) > 9
    return starts_alike or is_in_file_name or is_unknown_api


def _names_a_neighbour(name: str, well: Well) -> bool:
    """F-12 is a neighbour of 15/9-F-11: the names are alike up to a number that differs."""
    key, own = well_key(name), well_key(well.name)
    if len(key) < 2 or _may_mean(name, well):
        return False
    starts = [0] if key[0].isdigit() else range(len(own))
    for start in starts:
        for place, (part, own_part) in enumerate(zip(key, own[start:], strict=False)):
            if part != own_part:
                if place and part.isdigit() and own_part.isdigit():
                    return True
                break
    return False
