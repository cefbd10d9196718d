"""A table as it would be imported, for the user to check and correct first."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats import coordinates
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.tables import numbers
from lithoscope.engine.formats.tables.beds import Bed, Unusable, core_from, depth_notes, tops_from
from lithoscope.engine.formats.tables.environments import environments_from
from lithoscope.engine.formats.tables.guess import guessed_columns, headed_columns, melt_wide_tops
from lithoscope.engine.formats.tables.headings import FIELDS, columns_for, is_vertical
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.lengths import Lengths
from lithoscope.engine.formats.tables.owners import Owners
from lithoscope.engine.logs.units import depth_unit_spelled
from lithoscope.engine.wells.core_curves import with_core_facies
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.well import Location, Well
from lithoscope.engine.wells.zones import with_tops

MOST_ROWS = 2_000_000
_NEEDED = {
    "tops": ("zone", "top"),
    "zones": FIELDS["zones"],
    "core": ("top", "facies"),
    "locations": ("x", "y"),
}
_ANGLES = ("longitude", "latitude")


def preview_table(
    path: StrPath,
    kind: str,
    wells: Sequence[Well],
    columns: Mapping[str, int | None] | None = None,
    unit: str = "",
    well: Well | None = None,
) -> "TablePreview":
    """Read a table of tops, zones, core or locations. The last three arguments override what is guessed."""
    if kind not in FIELDS:
        raise LithoscopeError(f"There is no kind of table called {kind}. Choose from {', '.join(FIELDS)}.")
    if unit and not depth_unit_spelled(unit):
        raise LithoscopeError(f"There is no depth unit called {unit}. Choose from {', '.join(METRES)}.")
    return TablePreview(Path(path), kind, wells, columns or {}, depth_unit_spelled(unit), well)


class TablePreview:
    def __init__(
        self,
        path: Path,
        kind: str,
        wells: Sequence[Well],
        columns: Mapping[str, int | None],
        unit: str,
        well: Well | None,
    ) -> None:
        self.kind, self.fields = kind, FIELDS[kind]
        self.notes: list[str] = []
        self.unmatched: list[int] = []
        self.environments: dict[str, bool] = {}
        self.problem = ""
        self._path, self._wells, self._finder = path, wells, WellFinder(wells)
        self._layout = layout = self._best_sheet(path)
        body = list(islice(layout.body, MOST_ROWS + 1))
        if len(body) > MOST_ROWS:
            raise BadFile(f"{path.name} has more than {MOST_ROWS:,} rows. Split it into smaller files.")
        self.headings = [heading or f"Column {at}" for at, heading in enumerate(layout.headings, 1)]
        self.rows = [cells[: len(self.headings)] for _, cells in body]
        self.columns = guessed_columns(layout, kind, self._finder) | dict(columns)
        self.unit = unit
        self._body, self._numbers = body, [number for number, _ in body]
        self._overflowing = next((number for number, cells in body if layout.overflows(cells)), None)
        self._read_lengths: Lengths | None = None
        self._changed: list[Well] = []
        try:
            self._check_shape()
            if kind == "zones":
                self._changed = self._with_zones()
            else:
                rows = self._rows_by_well(well or self._implied_well(wells, self._finder, alone=True))
                self._changed = self._with_locations(rows) if kind == "locations" else self._with_beds(rows)
        except Unusable as error:
            self.problem = f"{path.name}: {error}."

    def apply(self) -> list[Well]:
        """The wells that the table changes."""
        if self.problem:
            raise BadFile(self.problem)
        return list(self._changed)

    def _best_sheet(self, path: Path) -> Layout:
        def merit(layout: Layout) -> int:
            found = headed_columns(layout, self.fields)
            return sum(found.get(field) is not None for field in (*_NEEDED[self.kind], *_ANGLES))

        sheets = [
            melt_wide_tops(layout) if self.kind == "tops" else layout for layout in layouts(path, self.kind)
        ]
        best = max(sheets, key=merit)
        if others := [layout.sheet for layout in sheets if layout is not best]:
            self.notes.append(f"The sheet {best.sheet} was read, and not {', '.join(others)}.")
        return best

    def _has(self, *fields: str) -> bool:
        return all(self.columns.get(field) is not None for field in fields)

    def _cell(self, row: int, field: str) -> str:
        at = self.columns.get(field)
        return "" if at is None else self.rows[row][at]

    def _check_shape(self) -> None:
        if self._overflowing:
            raise Unusable(
                f"row {self._overflowing} has more cells than headings. "
                "Quote any cell that holds the separator"
            )
        chosen = [at for at in self.columns.values() if at is not None]
        if not set(chosen) <= set(range(len(self.headings))) or len(set(chosen)) < len(chosen):
            raise Unusable(f"each field needs a column of its own, out of {len(self.headings)}. Choose again")
        for field in () if self._has(*_ANGLES) else _NEEDED[self.kind]:
            if field == "top" and not self._has(field) and any(map(is_vertical, self.headings)):
                raise Unusable(
                    "no column holds measured depth, and logs are not on vertical depth. Add one, headed MD"
                )
            if not self._has(field):
                listed = ", ".join(self.headings[:12])
                raise Unusable(
                    f"no column gives the {field}, among {listed}. Fill one headed {field.title()}"
                )

    def _implied_well(self, wells: Sequence[Well], finder: WellFinder, alone: bool) -> Well | None:
        named = wells if alone and len(wells) == 1 else finder.find(self._layout.sheet or self._path.stem)
        return named[0] if len(named) == 1 else None

    def apply_to(self, wells: Sequence[Well], alone: bool) -> list[Well]:
        """Other wells with their tops or core, in a time that does not grow with the table.

        A well that it does not name comes back as it is. `alone` says that these are all the wells.
        Afterwards `notes` has what was amiss in their rows.
        """
        self.notes = []
        try:
            self._check_shape()
            if self._names_wells:
                rows = self._owners.match_only(wells).usable_rows()
            else:
                only = self._implied_well(wells, WellFinder(wells), alone)
                rows = {only: list(range(len(self.rows)))} if only else {}
            found = self._with_beds(rows, remark_on_unit=False) if rows else []
            changed = {well.key: well for well in found}
        except Unusable as error:
            raise BadFile(f"{self._path.name}: {error}.") from None
        return [changed.get(well.key, well) for well in wells]

    @property
    def _names_wells(self) -> bool:
        return self._has("well") or self._has("uwi")

    @cached_property
    def _owners(self) -> Owners:
        names = ((self._cell(row, "well"), self._cell(row, "uwi")) for row in range(len(self.rows)))
        return Owners(names, carry_down=self.kind != "locations")

    def _rows_by_well(self, only: Well | None) -> dict[Well, list[int]]:
        if self._names_wells:
            match = self._owners.match_all(self._finder)
            carried = [row for row in self._owners.carried if self._cell(row, "top")]
            self._note("Rows that name no well, taken as the well above", carried)
            self.unmatched, self.notes = match.unmatched, self.notes + match.notes
            return match.usable_rows()
        if only is None:
            self.unmatched = list(range(len(self.rows)))
            raise Unusable("no column names the well. Add one headed Well, or choose the well")
        self.notes.append(f"No column names the well, so every row goes to {only.name}.")
        return {only: list(range(len(self.rows)))}

    def _note(self, what: str, rows: Sequence[int]) -> None:
        if rows:
            self.notes.append(f"{what}: {list_first_few([str(self._numbers[row]) for row in rows])}.")

    def _lengths(self, *fields: str) -> Lengths:
        columns = {field: self.columns[field] for field in fields}
        self._read_lengths = self._read_lengths or Lengths(self._layout, self._body, columns, self.unit)
        self.unit = self._read_lengths.unit
        return self._read_lengths

    def _label(self, row: int) -> str:
        cell = self._cell(row, "zone" if self.kind == "tops" else "facies")
        text = "" if numbers.is_blank(cell) else " ".join(cell.split())
        return text if self.kind == "tops" else label_of(re.sub(r"^(-?\d+),0+$", r"\1", text))

    def _with_beds(self, rows: Mapping[Well, list[int]], remark_on_unit: bool = True) -> list[Well]:
        lengths = self._lengths("top", "base")
        heading = self.headings[self.columns["top"] or 0]
        form = (
            "intervals" if self._has("base") else "tops" if re.search("(?i)top|from", heading) else "samples"
        )
        beds: dict[Well, list[Bed]] = {}
        skipped = []
        for well, own in rows.items():
            for row in own:
                if row % 500 == 0:
                    checkpoint()
                top, base = (lengths.at(row, field, well.depth_unit) for field in ("top", "base"))
                bed = Bed(top, base, self._label(row), self._numbers[row])
                thin = self.kind == "core" and form == "intervals" and not (base > top or base < top)
                if math.isnan(top) or thin or not bed.label:
                    skipped.append(row)
                if not math.isnan(top) and not thin and (bed.label or self.kind == "core"):
                    beds.setdefault(well, []).append(bed)
        self._note("Rows left out for lack of a depth, a thickness or a name", skipped)
        if len(skipped) == sum(map(len, rows.values())):
            raise Unusable("no row has both its depths and its name. Check the columns")
        self.notes += depth_notes(beds, lengths.assumed)
        if lengths.assumed and remark_on_unit:
            units = {"m" if well.depth_unit == "m" else "ft" for well in beds}
            self.notes.append(
                f"No depth unit is stated, so the well's is used: {' or '.join(sorted(units))}."
            )
            self.unit = units.pop() if len(units) == 1 else ""
        if self.kind == "tops":
            after = [with_tops(well, tops_from(well, own, self.notes)) for well, own in beds.items()]
            return [
                new
                for new, old in zip(after, beds, strict=True)
                if (new.tops, new.roles) != (old.tops, old.roles)
            ]
        if columns_for("description", [label := self.headings[self.columns["facies"] or 0]]):
            self.notes.append(
                f"Facies are taken from {label}, so each different wording is a facies of its own."
            )
        if form != "intervals":
            how = "holds down to the next row" if form == "tops" else "is taken as a sample at its depth"
            self.notes.append(f"There is no base column, so each facies {how}.")
        cores = {well: core_from(well, own, form) for well, own in beds.items()}
        return [
            with_core_facies(well, core)
            for well, core in cores.items()
            if core and core != well.core.descriptions
        ]

    def _with_zones(self) -> list[Well]:
        rows = [
            (n, self._cell(row, "zone"), self._cell(row, "environment"))
            for row, n in enumerate(self._numbers)
        ]
        self._note(
            "Rows with no environment", [at for at, row in enumerate(rows) if numbers.is_blank(row[2])]
        )
        self.environments = environments_from(self.headings[self.columns["environment"] or 0], rows)
        changed = []
        for well in self._wells:
            if not self.environments.items() <= well.environments.items():
                # A ready-made NM-M column gives way where the table contradicts it.
                differs = any(
                    well.environments.get(zone, new) != new for zone, new in self.environments.items()
                )
                roles = {role: chosen for role, chosen in well.roles.items() if role != "NM-M" or not differs}
                changed.append(
                    replace(well, environments={**well.environments, **self.environments}, roles=roles)
                )
        return changed

    def _with_locations(self, rows: Mapping[Well, list[int]]) -> list[Well]:
        lengths = self._lengths("x", "y")
        places = {row: self._location(row, lengths) for own in rows.values() for row in own}
        self._note("Rows with no usable location", [row for row, place in places.items() if not place])
        if not any(places.values()):
            raise Unusable(
                "no row has a location. Write X and Y as numbers, or angles as -101.25 or 101 15 00 W"
            )
        changed = []
        for well, own in rows.items():
            found = list(dict.fromkeys(filter(None, map(places.get, own))))
            if len(found) > 1:
                self.notes.append(f"{well.name} has {len(found)} locations; the first is used.")
            if found and found[0] != well.location:
                changed.append(replace(well, location=found[0]))
        return changed

    def _location(self, row: int, lengths: Lengths) -> Location | None:
        angles = (coordinates.degrees(self._cell(row, field)) for field in _ANGLES)
        return coordinates.geographic(*angles) or coordinates.projected_location(
            *(lengths.at(row, f, "m") for f in "xy")
        )
