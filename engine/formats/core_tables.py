"""Tables of lengths of core, each with a top and a base: photographs, and shifts."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.formats.tables.headings import is_vertical
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.lengths import LengthReader
from lithoscope.engine.formats.tables.table import Table, TableChoices, Unusable
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.cored_intervals import with_core_shifts
from lithoscope.engine.wells.matching import keys_of, keys_sought
from lithoscope.engine.wells.well import Well

MOST_ROWS = 20_000

_HEADINGS = {
    "Top": r"(core|depth)?(top|from|start)",
    "Base": r"(core|depth)?(base|bot|to(depth|md)?(m|ft)?$|end)",
    "Shift": r"(core|depth)?shift",
    "File": r".*(file|photo|image|picture|path)",
    "Well": r"well|uwi|borehole",
    "Fitted": r"fitted",
}
_LENGTHS = "Top", "Base", "Shift"


class CoreTable:
    """Its columns are found by their headings, never by their position."""

    def __init__(self, path: Path, needed: Sequence[str]) -> None:
        self.name = path.name
        sheets = layouts(path)
        layout = next((each for each in sheets if set(needed) <= _find_columns(each).keys()), None)
        if layout is None:
            found = list_first_few([heading for heading in sheets[0].headings if heading]) or "no headings"
            raise BadFile(
                f"{path.name} needs one column each headed {', '.join(needed)}, in measured depth. "
                f"It has {found}."
            )
        self._table = Table(path, layout, TableChoices())
        self._table.columns = {field.lower(): at for field, at in _find_columns(layout).items()}
        if len(self) > MOST_ROWS:
            raise BadFile(f"{path.name} has more than {MOST_ROWS:,} rows. Split it by well.")
        self._lengths = LengthReader(self._table, [field.lower() for field in _LENGTHS])
        self.well_names: list[str] = []
        """Each row's. A well's name is often given only on its first row."""
        name = ""
        for row in range(len(self)):
            name = self.text(row, "Well") or name
            self.well_names.append(name)

    def __len__(self) -> int:
        return len(self._table.body)

    def text(self, row: int, field: str) -> str:
        return self._table.cell(row, field.lower())

    def length(self, row: int, field: str, well: Well) -> float:
        """In the well's depth unit, which is also assumed where the table states none."""
        try:
            value = self._lengths.length(row, field.lower(), well.depth_unit)
            reference = self._lengths.reference(row, field.lower())
        except Unusable as error:
            raise BadFile(f"{self.name}: {error}.") from None
        if math.isnan(value):
            raise BadFile(
                f"Row {self._table.row_number(row)} of {self.name} has no number for {field}. Fill it in."
            )
        if reference != "MD":
            raise BadFile(f"{self.name} gives {field} as {reference}. Give core depths, along the hole.")
        return value

    def wells_named(self, row: int, wells: Sequence[Well]) -> list[Well]:
        for key in keys_sought(self.well_names[row]):
            if named := [well for well in wells if key in keys_of(well)]:
                return named
        return []

    def owner(self, row: int, wells: Sequence[Well]) -> Well | None:
        """The well that the row names, or None if it names none."""
        if not (name := self.well_names[row]):
            return None
        if len(named := self.wells_named(row, wells)) == 1:
            return named[0]
        known = list_first_few([well.name for well in wells])
        raise BadFile(f"{self.name} names {name}, which is not exactly one of the wells: {known}.")


def read_core_shifts(path: Path, wells: Sequence[Well], are_all: bool = True) -> list[Well]:
    """The wells, with the shifts of a table headed Well, Top, Base and Shift.

    A row that names none of them is refused if they `are_all` the wells, and otherwise passed over.
    """
    table = CoreTable(path, _LENGTHS)
    shifts: dict[Well, list[CoreShift]] = {}
    for row in range(len(table)):
        if not are_all and table.well_names[row] and not table.wells_named(row, wells):
            continue
        well = table.owner(row, wells) or (wells[0] if are_all and len(wells) == 1 else None)
        if well is None:
            raise BadFile(f"{path.name} does not say which well each shift is for. Add a column headed Well.")
        top, base, shift = (table.length(row, field, well) for field in _LENGTHS)
        is_fitted = table.text(row, "Fitted").lower() in ("yes", "y", "true", "1")
        earlier = shifts.setdefault(well, [])
        if base <= top or any(top < other.base and other.top < base for other in earlier):
            raise BadFile(
                f"In {path.name}, {top:g} to {base:g} of {well.name} is upside down or overlaps another. "
                "Give each cored interval once, from its top to its base."
            )
        earlier.append(CoreShift(top, base, shift, is_fitted))
    return [with_core_shifts(well, shifts[well]) if well in shifts else well for well in wells]


def _find_columns(layout: Layout) -> dict[str, int]:
    """The fields that exactly one heading names."""
    usable = {at: name_key(heading) for at, heading in enumerate(layout.headings) if not is_vertical(heading)}
    columns = {}
    for field, pattern in _HEADINGS.items():
        matches = [at for at, key in usable.items() if re.match(pattern, key)]
        if len(matches) == 1:
            columns[field] = matches[0]
    return columns
