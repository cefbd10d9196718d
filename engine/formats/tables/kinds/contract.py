"""What a kind of table must say: its fields, how it is recognised, and what it does to wells."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.tables.grid import LasColumn
from lithoscope.engine.formats.tables.guess import ColumnGuess, headed_columns
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.wells.matching import Key
from lithoscope.engine.wells.well import Well

AnyProject = Any
"""A `Project`. That is of a later layer, so a kind may call its methods but cannot import it."""


class Imported(NamedTuple):
    project: AnyProject
    message: str
    doubts: list[str]


class TableKind:
    """A new kind needs `name`, `fields`, `needed`, `recognises` and `apply`. `zones.py` is an example."""

    name: str
    """Of its file, of its line in the registry, and of its keyword in `Opening` if it has one."""
    fields: tuple[str, ...] = ()
    """In the order that they are shown."""
    needed: tuple[tuple[str, ...], ...] = ()
    """The sets of fields of which a table needs one. A kind with none has no preview."""
    headings: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Patterns for the fields that neither `headings.py` nor another kind has, written as they are there."""
    numeric_fields: tuple[str, ...] = ()
    """Those of its `headings` that hold only numbers."""
    is_by_well = True
    """Whether each row belongs to a well, which the fields well and uwi name."""
    has_one_row_a_well = False
    """Otherwise a row that names no well belongs to the one above."""
    reads_every_column = False
    holds_wells = False
    """Whether it is opened as wells, and not imported into them."""
    brings_core_labels = False
    """Whether the window then offers to group or merge them."""
    depth_choices: tuple[str, ...] = ()
    """Which of the `unit` and the `reference` of its depths the preview offers."""
    keywords: ClassVar[Mapping[str, str]] = {}
    """For fields of `TableChoices`, the keywords of `Opening` that set them for this kind alone."""
    overruled_by: tuple[str, ...] = ()
    """Kinds that `Opening` applies before this one, and again after it."""
    las_sections: tuple[str, ...] = ()
    """Patterns for the sections of a LAS 3.0 file that it can read, best first."""
    las_sign = ""
    """A pattern for the sections by which a LAS file without logs is recognised as of this kind."""
    las_columns: ClassVar[Mapping[str, LasColumn]] = {}
    """By heading, further columns for what a LAS header says of each row."""

    def recognises(self, layout: Layout) -> bool:
        """Whether a sheet's headings say that it is of this kind."""
        return False

    def may_be(self, layout: Layout) -> bool:
        """Whether a sheet that no kind recognises is likely to be of this one."""
        return False

    def reshape(self, layout: Layout) -> Layout:
        """The sheet with a column for each field, if it is laid out in another way."""
        return layout

    def rate_sheet(self, layout: Layout) -> int:
        """Of a workbook, the sheet that rates highest is read."""
        found = headed_columns(layout, self.fields)
        needed = {field for fields in self.needed for field in fields}
        return sum(found[field] is not None for field in needed)

    def guess_columns(self, guess: ColumnGuess) -> None:
        """Find by their contents the columns that no heading gives."""

    def check(self, table: Table) -> None:
        """Raise `Unusable` for a table that has been mistaken for this kind."""

    def measurements(self, table: Table) -> dict[str, tuple[int, str]]:
        """By name, the position and unit of each column that it reads beside its fields."""
        return {}

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        """The wells that the table changes. Unless it `is_by_well`, every well is given, with no rows."""
        raise NotImplementedError

    def apply_in_batch(self, table: Table, wells: Sequence[Well]) -> list[Well]:
        """As `apply`, to a few wells out of many, for a kind that is not by well."""
        return self.apply(table, {well: [] for well in wells})

    def batch_notes(self, table: Table, met: Collection[Key]) -> list[str]:
        """What is said once, at the end of a batch. `met` has the `keys_met` of all its wells."""
        return []

    def apply_to_project(self, table: Table, project: AnyProject) -> AnyProject:
        """The project, whose wells have had the table, with what it keeps of the table itself."""
        return project

    def read_without_preview(self, path: Path) -> Callable[[AnyProject], Imported]:
        """For a kind that has no preview: read the file, and give the change that it makes to a project."""
        raise NotImplementedError


class AddableKind(TableKind):
    """A kind that a well may have already. The table is then added to the well's own, or replaces them."""

    depth_choices = ("unit", "reference")

    def read_wells(self, table: Table, rows: RowsByWell) -> list[Well]:
        """The wells that the table changes, with the table in place of their own."""
        raise NotImplementedError

    def is_held_by(self, well: Well) -> bool:
        raise NotImplementedError

    def add(self, old: Well, new: Well) -> tuple[Well, str]:
        """From a well as it is and with the table alone: the well with both, and what that overwrites."""
        raise NotImplementedError

    def supersedes(self, table: Table, old: Well, new: Well) -> bool:
        """Whether the table replaces the well's own without the user's being asked."""
        return False

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        """With no choice by the user the table is added, unless that would overwrite something."""
        olds = {well.key: well for well in rows}
        changed, clashes = [], {}
        for new in self.read_wells(table, rows):
            checkpoint()
            old = olds[new.key]
            if self.is_held_by(old) and not self.supersedes(table, old, new):
                table.holders.append(old.name)
                joined, clash = self.add(old, new)
                new = new if table.choices.existing == "replace" else joined
                if clash:
                    clashes[old.name] = clash
            if new is not old:
                changed.append(new)
        table.overlaps_existing = bool(clashes)
        if clashes and not table.choices.existing:
            name, clash = next(iter(clashes.items()))
            raise Unusable(
                f"it differs from the {self.name} already in {list_first_few(list(clashes))}: "
                f"{name} has {clash}. "
                f"Choose Add (--add {self.name}), which overwrites only where they overlap, "
                f"or Replace (--replace {self.name}), which keeps only the table's"
            )
        return changed
