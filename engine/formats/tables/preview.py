"""A table as it would be imported, for the user to check and correct first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.depth_marks import LENGTHS, REFERENCES, length_unit_spelled
from lithoscope.engine.formats.tables.core import apply_core
from lithoscope.engine.formats.tables.depths import CROSSINGS
from lithoscope.engine.formats.tables.environments import apply_environments, read_environments
from lithoscope.engine.formats.tables.existing import EXISTING, join_existing
from lithoscope.engine.formats.tables.guess import (
    guessed_columns,
    headed_columns,
    melt_wide_tops,
    rival_columns,
)
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, FIELDS, field_label
from lithoscope.engine.formats.tables.kinds import holds_plugs
from lithoscope.engine.formats.tables.layout import Layout, layouts
from lithoscope.engine.formats.tables.locations import ANGLES, apply_elevations, apply_locations
from lithoscope.engine.formats.tables.owners import Names, Owners, implied_well
from lithoscope.engine.formats.tables.plugs import apply_plugs, measurement_columns
from lithoscope.engine.formats.tables.surveys import apply_surveys
from lithoscope.engine.formats.tables.table import Columns, RowsByWell, Table, TableChoices, Unusable
from lithoscope.engine.formats.tables.tops import apply_tops
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.predictions import refuse_predicted_table
from lithoscope.engine.wells.well import Well

_READERS: dict[str, Callable[[Table, RowsByWell], list[Well]]] = {
    "tops": apply_tops,
    "core": apply_core,
    "plugs": apply_plugs,
    "survey": apply_surveys,
    "locations": apply_locations,
    "elevations": apply_elevations,
}
_NEEDED: dict[str, list[tuple[str, ...]]] = {
    "tops": [("zone", "top")],
    "zones": [("zone", "environment")],
    "core": [("top", "facies")],
    "plugs": [("depth",), ("log_depth",)],
    "survey": [("md", "inclination"), ("md", "tvd"), ("md", "tvdss")],
    "locations": [("x", "y"), ANGLES],
    "elevations": [("elevation",)],
}
"""For each kind, the sets of fields of which a table needs one."""


def preview_table(
    path: StrPath,
    kind: str,
    wells: Sequence[Well],
    choices: TableChoices | None = None,
    well: Well | None = None,
) -> "TablePreview":
    """Read a table of one of the kinds in `FIELDS`. `well` is the one that takes rows which name none."""
    if kind not in FIELDS:
        raise LithoscopeError(f"There is no kind of table called {kind}. Choose from {', '.join(FIELDS)}.")
    return TablePreview(Path(path), kind, wells, _normalise_choices(choices or TableChoices()), well)


def _normalise_choices(choices: TableChoices) -> TableChoices:
    unit = length_unit_spelled(choices.unit)
    reference = {name_key(each): each for each in REFERENCES}.get(name_key(choices.reference), "")
    crossing = choices.crossing.casefold() if choices.crossing.casefold() in CROSSINGS else ""
    for what, given, understood, known in (
        ("depth unit", choices.unit, unit, LENGTHS),
        ("depth reference", choices.reference, reference, REFERENCES),
        ("crossing", choices.crossing, crossing, CROSSINGS),
        ("way of importing", choices.existing, choices.existing in EXISTING, EXISTING),
    ):
        if given and not understood:
            raise LithoscopeError(f"There is no {what} called {given}. Choose from {', '.join(known)}.")
    return replace(choices, unit=unit, reference=reference, crossing=crossing)


class TablePreview:
    """What was understood of a table. If it cannot be applied as it stands, `problem` says why."""

    def __init__(
        self, path: Path, kind: str, wells: Sequence[Well], choices: TableChoices, well: Well | None
    ) -> None:
        self.kind, self.fields = kind, FIELDS[kind]
        self.unmatched: list[int] = []
        self.environments: dict[str, bool] = {}
        self.problem = ""
        layout, passed_over = _best_sheet(path, kind, choices.encoding)
        self._table = table = Table(path, layout, choices)
        if passed_over:
            table.assumptions.append(f"The sheet {layout.sheet} was read, and not {', '.join(passed_over)}.")
        self.headings = table.headings
        self.columns = table.columns = guessed_columns(layout, kind, WellFinder(wells))
        self._changed: list[Well] = []
        self._are_columns_settled = False
        try:
            self._settle_columns()
            if kind == "zones":
                self.environments = read_environments(table)
                self._changed = apply_environments(self.environments, wells)
            else:
                self._changed = self._read(self._rows_by_well(wells, well))
        except Unusable as error:
            self.problem = f"{path.name}: {error}."

    @cached_property
    def rows(self) -> list[list[str]]:
        """The cells under the headings."""
        return [cells[: len(self.headings)] for _, cells in self._table.body]

    @property
    def notes(self) -> list[str]:
        """What is amiss, and then what was taken for granted."""
        return list(dict.fromkeys([*self._table.notes, *self._table.assumptions]))

    @property
    def doubts(self) -> list[str]:
        """Those of `notes` that say what is amiss."""
        return list(dict.fromkeys(self._table.notes))

    @property
    def levels(self) -> list[str]:
        """The levels of tops, or the sets of tops or core, that there are to choose from."""
        return self._table.levels

    @property
    def level(self) -> str:
        """Which of `levels` was used, or "" if the user must choose."""
        return self._table.level

    @property
    def holders(self) -> list[str]:
        """The names of the wells whose own tops, core or plugs the table would add to or replace."""
        return self._table.holders

    @property
    def overlaps_existing(self) -> bool:
        """Whether the user must choose between adding and replacing."""
        return self._table.overlaps_existing

    @property
    def measurements(self) -> dict[str, tuple[int, str]]:
        """For plugs, the position and unit of each column of measurements, by its name."""
        taken = [at for at in self.columns.values() if at is not None]
        return measurement_columns(self._table.layout, taken) if self.kind == "plugs" else {}

    def apply(self) -> list[Well]:
        """The wells that the table changes."""
        if self.problem:
            raise BadFile(self.problem)
        return list(self._changed)

    def apply_to(self, wells: Sequence[Well], alone: bool) -> list[Well]:
        """Other wells with the table applied, in a time that does not grow with the table.

        A well that it does not name comes back as it is. `alone` says that these are all the wells.
        Afterwards `doubts` has what was amiss in their rows.
        """
        table = self._table
        table.notes, table.assumptions, table.holders = [], [], []
        try:
            self._settle_columns()
            if self.kind == "zones":
                found = apply_environments(self.environments or read_environments(table), wells)
            elif table.names_wells:
                rows = self._owners.match_only(wells).usable_rows()
                found = self._read(rows) if rows else []
            else:
                only = implied_well(table, wells, alone) if wells else None
                found = self._read({only: list(range(len(self._table.body)))}) if only else []
            changed = {well.key: well for well in found}
        except Unusable as error:
            raise BadFile(f"{table.path.name}: {error}.") from None
        return [changed.get(well.key, well) for well in wells]

    def __repr__(self) -> str:
        return f"<TablePreview of {self.kind}: {len(self._table.body)} rows of {self._table.path.name}>"

    def _read(self, rows: RowsByWell) -> list[Well]:
        return join_existing(self._table, self.kind, rows, _READERS[self.kind](self._table, rows))

    def _settle_columns(self) -> None:
        if not self._are_columns_settled:
            self._choose_columns()
            self._check_shape()
            self._are_columns_settled = True

    def _choose_columns(self) -> None:
        """Put the user's choices in place of the guesses. One for another kind of table is passed over."""
        chosen: Columns = {}
        for field, column in self._table.choices.columns.items():
            if field in self.fields:
                chosen[field] = self._position_of(column) if isinstance(column, str) else column
        for field, at in self.columns.items():
            if field not in chosen and at is not None and at in chosen.values():
                self.columns[field] = None
        self.columns.update(chosen)

    def _position_of(self, heading: str) -> int:
        """Of the column with a heading, or else with a number, counted from 1."""
        found = [at for at, own in enumerate(self.headings) if own == heading]
        found = found or [at for at, own in enumerate(self.headings) if name_key(own) == name_key(heading)]
        if len(found) == 1:
            return found[0]
        if heading.isdecimal() and len(heading) < 6:
            return int(heading) - 1
        count = "more than one" if found else "no"
        raise Unusable(
            f"it has {count} column headed {heading}. Choose from {self._list_headings}, or give a number"
        )

    @property
    def _list_headings(self) -> str:
        return ", ".join(self.headings[:20])

    def _check_shape(self) -> None:
        table, layout = self._table, self._table.layout
        if table.overflowing_row:
            raise Unusable(
                f"row {table.overflowing_row} has more cells than headings. "
                "Quote any cell that holds the separator"
            )
        chosen = [at for at in self.columns.values() if at is not None]
        if not set(chosen) <= set(range(len(self.headings))) or len(set(chosen)) < len(chosen):
            raise Unusable(f"each field needs a column of its own, out of {len(self.headings)}. Choose again")
        if self.kind == "core":
            try:
                refuse_predicted_table(self.headings, "it")
            except LithoscopeError as error:
                raise Unusable(str(error).rstrip(".")) from None
        if self.kind == "tops" and "zone" not in table.choices.columns and self._holds_plugs:
            raise Unusable("it holds measurements on core plugs, and not tops. Import it as plugs")
        if not any(table.has(*fields) for fields in _NEEDED[self.kind]):
            missing = [field for field in _NEEDED[self.kind][0] if not table.has(field)]
            example = ",".join(f"{field}=HEADING" for field in missing)
            raise Unusable(
                f"no column gives the {' or the '.join(missing)}, among {self._list_headings}. "
                f"Choose it (--columns {example}), or fill one headed {field_label(missing[0])}"
            )
        for field in set(DEPTH_FIELDS) - set(table.choices.columns):
            if (at := self.columns.get(field)) is None:
                continue
            if rivals := [other for other in rival_columns(layout, field, at) if other not in chosen]:
                raise Unusable(
                    f"columns {at + 1} ({self.headings[at]}) and "
                    f"{rivals[0] + 1} ({self.headings[rivals[0]]}) "
                    f"could each give the {field}. Choose one (--columns {field}={at + 1})"
                )

    @cached_property
    def _holds_plugs(self) -> bool:
        """A plug's row may name its formation, but a table of tops names each zone once in a well."""
        if not holds_plugs(self._table.layout):
            return False
        first_rows = enumerate(islice(self._row_names(), 200))
        names = [(own, self._table.cell(row, "zone")) for row, own in first_rows]
        is_one_row_a_zone = self._table.has("zone") and len(set(names)) > 0.8 * len(names)
        is_headed = headed_columns(self._table.layout, ("zone",))["zone"] is not None
        return not (is_headed and is_one_row_a_zone)

    def _row_names(self) -> Iterator[Names]:
        table = self._table
        if table.has("well") or table.has("uwi"):
            rows = range(len(table.body))
            return zip(table.cells(rows, "well"), table.cells(rows, "uwi"), strict=True)
        return ((name, "") for name in table.caption_of_each_row())

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self._row_names(), carry_down=self.kind not in ("locations", "elevations"))

    def _rows_by_well(self, wells: Sequence[Well], chosen: Well | None) -> RowsByWell:
        table = self._table
        if table.names_wells:
            match = self._owners.match_all(WellFinder(wells))
            carried = [row for row in self._owners.carried if table.cell(row, "top")]
            table.note_rows("Rows that name no well, taken as the well above", carried)
            self.unmatched = match.unmatched
            table.notes += match.notes
            return match.usable_rows()
        self.unmatched = list(range(len(self._table.body)))
        only = chosen or implied_well(table, wells, alone=True)
        if only is None:
            raise Unusable("no column names the well. Add one headed Well, or choose the well")
        self.unmatched = []
        table.assumptions.append(f"No column names the well, so every row goes to {only.name}.")
        return {only: list(range(len(self._table.body)))}


def _best_sheet(path: Path, kind: str, encoding: str) -> tuple[Layout, list[str]]:
    """The sheet with most of the fields that are needed, and the names of the others."""
    needed = {field for fields in _NEEDED[kind] for field in fields}

    def merit(layout: Layout) -> int:
        found = headed_columns(layout, FIELDS[kind])
        return sum(found[field] is not None for field in needed) + (kind == "plugs" and holds_plugs(layout))

    sheets = [
        melt_wide_tops(layout) if kind == "tops" else layout for layout in layouts(path, kind, encoding)
    ]
    best = max(sheets, key=merit)
    return best, [layout.sheet for layout in sheets if layout is not best]
