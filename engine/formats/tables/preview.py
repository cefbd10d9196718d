"""A table as it would be imported, for the user to check and correct first."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.depth_marks import LENGTHS, REFERENCES, length_unit_spelled
from lithoscope.engine.formats.tables.depths import CROSSINGS
from lithoscope.engine.formats.tables.guess import ColumnGuess, rival_columns
from lithoscope.engine.formats.tables.headings import DEPTH_FIELDS, field_label
from lithoscope.engine.formats.tables.kinds.contract import TableKind
from lithoscope.engine.formats.tables.layout import layouts
from lithoscope.engine.formats.tables.owners import Owners, implied_well
from lithoscope.engine.formats.tables.registry import previewed_kinds, table_kind
from lithoscope.engine.formats.tables.table import Columns, RowsByWell, Table, TableChoices, Unusable
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.well import Well

_EXISTING = ("add", "replace")


def preview_table(
    path: StrPath,
    kind: str,
    wells: Sequence[Well],
    choices: TableChoices | None = None,
    well: Well | None = None,
) -> "TablePreview":
    """Read a table as one of the `previewed_kinds`. `well` is the one that takes rows which name none."""
    if kind not in (known := previewed_kinds()):
        raise LithoscopeError(f"There is no kind of table called {kind}. Choose from {', '.join(known)}.")
    choices = _normalise_choices(choices or TableChoices())
    return TablePreview(Path(path), table_kind(kind), wells, choices, well)


def _normalise_choices(choices: TableChoices) -> TableChoices:
    unit = length_unit_spelled(choices.unit)
    reference = {name_key(each): each for each in REFERENCES}.get(name_key(choices.reference), "")
    crossing = choices.crossing.casefold() if choices.crossing.casefold() in CROSSINGS else ""
    for what, given, understood, known in (
        ("depth unit", choices.unit, unit, LENGTHS),
        ("depth reference", choices.reference, reference, REFERENCES),
        ("crossing", choices.crossing, crossing, CROSSINGS),
        ("way of importing", choices.existing, choices.existing in _EXISTING, _EXISTING),
    ):
        if given and not understood:
            raise LithoscopeError(f"There is no {what} called {given}. Choose from {', '.join(known)}.")
    return replace(choices, unit=unit, reference=reference, crossing=crossing)


class TablePreview:
    """What was understood of a table. If it cannot be applied as it stands, `problem` says why."""

    def __init__(
        self, path: Path, kind: TableKind, wells: Sequence[Well], choices: TableChoices, well: Well | None
    ) -> None:
        self.kind = kind
        self.unmatched: list[int] = []
        self.problem = ""
        sheets = list(map(kind.reshape, layouts(path, kind.name, choices.encoding)))
        layout = max(sheets, key=kind.rate_sheet)
        self.table = table = Table(path, layout, choices, kind.reads_every_column)
        if passed_over := [other.sheet for other in sheets if other is not layout]:
            table.assumptions.append(f"The sheet {layout.sheet} was read, and not {', '.join(passed_over)}.")
        self.headings = table.headings
        guess = ColumnGuess(layout, kind.fields)
        if kind.is_by_well:
            guess.find_wells(WellFinder(wells))
        kind.guess_columns(guess)
        self.columns = table.columns = guess.columns
        self._changed: list[Well] = []
        self._are_columns_settled = False
        try:
            self._settle_columns()
            self._changed = kind.apply(table, self._rows_by_well(wells, well))
        except Unusable as error:
            self.problem = f"{path.name}: {error}."

    @cached_property
    def rows(self) -> list[list[str]]:
        """The cells under the headings."""
        return [cells[: len(self.headings)] for _, cells in self.table.body]

    @property
    def notes(self) -> list[str]:
        """What is amiss, and then what was taken for granted."""
        return list(dict.fromkeys([*self.table.notes, *self.table.assumptions]))

    @property
    def doubts(self) -> list[str]:
        """Those of `notes` that say what is amiss."""
        return list(dict.fromkeys(self.table.notes))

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
        table = self.table
        table.notes, table.assumptions, table.holders = [], [], []
        try:
            self._settle_columns()
            if not self.kind.is_by_well:
                found = self.kind.apply_in_batch(table, wells)
            elif table.names_wells:
                rows = self._owners.match_only(wells).usable_rows()
                found = self.kind.apply(table, rows) if rows else []
            else:
                only = implied_well(table, wells, alone) if wells else None
                found = self.kind.apply(table, {only: list(range(len(table.body)))}) if only else []
            changed = {well.key: well for well in found}
        except Unusable as error:
            raise BadFile(f"{table.path.name}: {error}.") from None
        return [changed.get(well.key, well) for well in wells]

    def __repr__(self) -> str:
        return f"<TablePreview of {self.kind.name}: {len(self.table.body)} rows of {self.table.path.name}>"

    def _settle_columns(self) -> None:
        if not self._are_columns_settled:
            self._choose_columns()
            self._check_shape()
            self._are_columns_settled = True

    def _choose_columns(self) -> None:
        """Put the user's choices in place of the guesses. One for another kind of table is passed over."""
        chosen: Columns = {}
        for field, column in self.table.choices.columns.items():
            if field in self.kind.fields:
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
        table, layout = self.table, self.table.layout
        if table.overflowing_row:
            raise Unusable(
                f"row {table.overflowing_row} has more cells than headings. "
                "Quote any cell that holds the separator"
            )
        chosen = [at for at in self.columns.values() if at is not None]
        if not set(chosen) <= set(range(len(self.headings))) or len(set(chosen)) < len(chosen):
            raise Unusable(f"each field needs a column of its own, out of {len(self.headings)}. Choose again")
        self.kind.check(table)
        if not any(table.has(*fields) for fields in self.kind.needed):
            missing = [field for field in self.kind.needed[0] if not table.has(field)]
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
    def _owners(self) -> Owners:
        return Owners(self.table.row_names(), carry_down=not self.kind.has_one_row_a_well)

    def _rows_by_well(self, wells: Sequence[Well], chosen: Well | None) -> RowsByWell:
        table = self.table
        if not self.kind.is_by_well:
            return {well: [] for well in wells}
        if table.names_wells:
            match = self._owners.match(WellFinder(wells))
            carried = [row for row in self._owners.carried if table.cell(row, "top")]
            table.note_rows("Rows that name no well, taken as the well above", carried)
            self.unmatched = match.unmatched
            table.notes += match.notes
            return match.usable_rows()
        self.unmatched = list(range(len(table.body)))
        only = chosen or implied_well(table, wells, alone=True)
        if only is None:
            raise Unusable("no column names the well. Add one headed Well, or choose the well")
        self.unmatched = []
        table.assumptions.append(f"No column names the well, so every row goes to {only.name}.")
        return {only: list(range(len(table.body)))}
