"""The table of parameters as it is being typed. Its cells are texts, so that a mistake loses nothing."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QComboBox, QCompleter, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.formats.cells import Ambiguous, is_blank
from lithoscope.engine.formats.parameters import (
    KEYS,
    decimal_mark_of,
    join_heading,
    key_of,
    parameter_rows,
    place_of,
    read_cell,
    read_parameters,
    split_heading,
)
from lithoscope.engine.logs.roles.curve_units import spell_fraction
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.matching import WellFinder
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable, places_inherited
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.table_model import RIGHT_ALIGNED, HeadedTable, Index, Role
from lithoscope.gui.widgets.theme import ink, translucent
from lithoscope.gui.widgets.well_search import sort_wells

Row = tuple[str, ...]
WELL, ZONE, FACIES, FIRST_VALUE = range(len(KEYS) + 1)
ALL = "All"
_MOST_STEPS = 100
_ROLES = Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole, Role.BackgroundRole, Role.FontRole


class KnownKeys:
    """A project's wells, zones and facies."""

    def __init__(self, project: Project) -> None:
        self._wells = sort_wells(list(project.wells.values()))
        self._finder = WellFinder(self._wells)
        self._zones = {zone_key(name): name for name in zone_names(self._wells)}
        self._scheme = project.scheme_in_use
        self._found: dict[tuple[int, str], str | None] = {}

    def offered(self, column: int, well: str) -> list[str]:
        """Beside a well, the zones are its own."""
        if column == WELL:
            return [each.name for each in self._wells]
        if column == ZONE:
            return zone_names(self._finder.find(well) or self._wells)
        return [each.name for each in self._scheme.facies] if self._scheme else []

    def name_of(self, column: int, key: str) -> str | None:
        """The project's own name for a key, such as a UWI or a code; None if it matches nothing."""
        if (column, key) not in self._found:
            self._found[column, key] = self._find(column, key) if key else ""
        return self._found[column, key]

    def _find(self, column: int, key: str) -> str | None:
        if column == WELL:
            if not (wells := self._finder.find(key)):
                return None
            # A name that several wells share stands for them all, but a UWI must not come to.
            if len(wells) == 1 and self._finder.find(wells[0].name) == wells:
                return wells[0].name
            return key if wells == self._finder.find(wells[0].name) else None
        if column == ZONE:
            return self._zones.get(zone_key(key))
        if not self._scheme or not (facies := self._scheme.find(key)):
            return None
        # A core label that the scheme merges into a facies stays, as another scheme may keep it apart.
        is_own = label_of(key) == str(facies.code) or key.casefold() == facies.name.casefold()
        return facies.name if is_own and self._scheme.find(facies.name) == facies else key


class ParameterGrid(HeadedTable):
    """Below its rows there is always an empty one to type in."""

    edited = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.known = KnownKeys(project)
        self.headings: Row
        self.headings, self.rows = self._texts_of(project.parameters)
        self.rows.sort(
            key=lambda row: any(row[:FIRST_VALUE])
        )  # the row that all others inherit from is first
        self._undone: list[tuple[Row, list[Row]]] = []
        self._earlier: list[tuple[Row, list[Row]]] = []
        self._rows_by_place: dict[object, list[int]] | None = None
        self._places: dict[Row, tuple[object, ...]] = {}

    @property
    def names(self) -> list[str]:
        return [split_heading(heading)[0] for heading in self.headings[FIRST_VALUE:]]

    def read(self, notes: list[str]) -> ParameterTable:
        """It raises `Unusable` for a mistake."""
        places = [place_of(number, *row[:FIRST_VALUE]) for number, row in enumerate(self.rows, 1)]
        positions = range(FIRST_VALUE, len(self.headings))
        columns = [(self.headings[at], [row[at] for row in self.rows]) for at in positions]
        return read_parameters(places, columns, "", notes)

    def unmatched_keys(self) -> list[str]:
        keys = ((at, row[at]) for row in self.rows for at in range(FIRST_VALUE))
        return [key for at, key in dict.fromkeys(keys) if self.known.name_of(at, key) is None]

    # Changes

    def put_block(self, top: int, left: int, block: Sequence[Sequence[str]]) -> None:
        """With rows added as it needs them. Its numbers may have decimal commas."""
        if (lacking := left + max(map(len, block)) - len(self.headings)) > 0:
            raise LithoscopeError(
                f"The cells need {lacking} more column{'s' * (lacking > 1)}. Add parameters for them, "
                "paste further left, or copy the headings too."
            )
        numbers = [cell.strip() for cells in block for cell in cells[max(FIRST_VALUE - left, 0) :]]
        mark = decimal_mark_of(numbers, "\t")
        rows = [*self.rows, *[self._empty_row] * (top + len(block) - len(self.rows))]
        for at, cells in enumerate(block, top):
            texts = [self._tidy(column, cell, mark) for column, cell in enumerate(cells, left)]
            rows[at] = (*rows[at][:left], *texts, *rows[at][left + len(texts) :])
        self._change(self.headings, rows)

    def clear_cells(self, cells: Iterable[tuple[range, range]]) -> None:
        rows = list(self.rows)
        for positions, columns in cells:
            for at in (at for at in positions if at < len(rows)):
                rows[at] = (*rows[at][: columns.start], *[""] * len(columns), *rows[at][columns.stop :])
        self._change(self.headings, rows)

    def add_row(self, at: int) -> None:
        self._change(self.headings, [*self.rows[:at], self._empty_row, *self.rows[at:]])

    def delete_rows(self, positions: Collection[int]) -> None:
        self._change(self.headings, [row for at, row in enumerate(self.rows) if at not in positions])

    def name_column(self, column: int, name: str, unit: str) -> None:
        """The column after the last is a new one."""
        others = [own.casefold() for at, own in enumerate(self.names, FIRST_VALUE) if at != column]
        if name.casefold() in [*others, *map(str.casefold, KEYS)]:
            raise LithoscopeError(f"There is a column called {name} already. Choose another name.")
        headings = (*self.headings[:column], join_heading(name, unit), *self.headings[column + 1 :])
        self._change(headings, [(*row, "")[: len(headings)] for row in self.rows])

    def delete_columns(self, columns: Collection[int]) -> None:
        def without(row: Row) -> Row:
            return tuple(cell for at, cell in enumerate(row) if at not in columns)

        self._change(without(self.headings), list(map(without, self.rows)))

    def count_left_by(self, table: ParameterTable) -> int:
        """How many of its values of that table's parameters the table says nothing of."""
        headings, rows = self._texts_of(table)
        given = {self._place_of(row): row for row in rows}
        return sum(
            bool(row[own]) and not (self._place_of(row) in given and given[self._place_of(row)][at])
            for at, own in self._own_columns(headings).items()
            for row in self.rows
        )

    def take(self, table: ParameterTable, replaces: bool) -> None:
        """Lay a table over its own. If it `replaces`, nothing else is left of that table's parameters."""
        new_headings, new_rows = self._texts_of(table)
        headings, columns = list(self.headings), self._own_columns(new_headings)
        cleared = set(columns.values()) if replaces else set()
        for at, heading in list(enumerate(new_headings))[FIRST_VALUE:]:
            if (
                at in columns
                and not split_heading(heading)[1]
                and not spell_fraction(split_heading(headings[columns[at]])[1])
            ):
                continue  # its values are in the unit that the column has
            if at not in columns:
                columns[at] = len(headings)
                headings.append(heading)
            elif not replaces and split_heading(heading)[1] != split_heading(headings[columns[at]])[1]:
                raise LithoscopeError(
                    f"{heading} cannot be added to {headings[columns[at]]}. Give them the same unit."
                )
            headings[columns[at]] = heading
        padding = [""] * (len(headings) - len(self.headings))
        rows = [["" if at in cleared else cell for at, cell in enumerate(row)] + padding for row in self.rows]
        by_place = {self._place_of(row): at for at, row in enumerate(self.rows)}
        for new in new_rows:
            # Two of its rows may turn out to be one facies. Both stay, to be refused if they disagree.
            if (own := by_place.pop(self._place_of(new), len(rows))) == len(rows):
                rows.append([*new[:FIRST_VALUE], *[""] * (len(headings) - FIRST_VALUE)])
            for at, column in columns.items():
                rows[own][column] = new[at] or rows[own][column]
        self._change(tuple(headings), [tuple(row) for row in rows if any(row[FIRST_VALUE:])])

    def undo(self) -> None:
        if self._earlier:
            self._undone.append((self.headings, self.rows))
            self._show(*self._earlier.pop())

    def redo(self) -> None:
        if self._undone:
            self._earlier.append((self.headings, self.rows))
            self._show(*self._undone.pop())

    def _change(self, headings: Row, rows: list[Row]) -> None:
        if (headings, rows) != (self.headings, self.rows):
            self._earlier, self._undone = [*self._earlier[-_MOST_STEPS:], (self.headings, self.rows)], []
            self._show(headings, rows)

    def _show(self, headings: Row, rows: list[Row]) -> None:
        """A reset would close the cell that is being typed in, so only a change of columns has one."""
        self._rows_by_place, top, old, new = None, self.index(-1, -1), len(self.rows), len(rows)
        if headings != self.headings:
            self.beginResetModel()
            self.headings, self.rows = headings, rows
            self.endResetModel()
        elif new > old:
            self.beginInsertRows(top, old + 1, new)
            self.rows = rows
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(top, new + 1, old)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows
        self.dataChanged.emit(self.index(0, 0), self.index(new, len(headings) - 1))
        self.edited.emit()

    # Texts

    @property
    def _empty_row(self) -> Row:
        return ("",) * len(self.headings)

    def _texts_of(self, table: ParameterTable) -> tuple[Row, list[Row]]:
        headings, rows = parameter_rows(table)
        return tuple(headings), [
            tuple(
                self._tidy(at, cell, ".") if isinstance(cell, str) else _number_text(cell)
                for at, cell in enumerate(row)
            )
            for row in rows
        ]

    def _own_columns(self, headings: Row) -> dict[int, int]:
        """By position among those headings, its column of the same parameter."""
        own = {name.casefold(): at for at, name in enumerate(self.names, FIRST_VALUE)}
        names = {at: split_heading(text)[0].casefold() for at, text in enumerate(headings)}
        return {at: own[name] for at, name in names.items() if at >= FIRST_VALUE and name in own}

    def _tidy(self, column: int, text: str, mark: str) -> str:
        """A key under the project's name for it, or a number with a point. Anything else stays as it is."""
        if not (text := " ".join(text.split())):
            return ""
        if column < FIRST_VALUE:
            return self.known.name_of(column, key_of(text)) or key_of(text)
        if is_blank(text) and not re.search(r"[#?\d]", text):
            return ""
        try:
            value, unit = read_cell(text, mark)
        except Ambiguous as error:
            if "," in text:  # it stays, and is marked; one with a point would pass for a decimal
                return text
            raise LithoscopeError(f"{error}.") from None
        return text if math.isnan(value) else f"{_number_text(value)} {unit}".strip()

    def _place_of(self, row: Row) -> tuple[object, ...]:
        if (keys := row[:FIRST_VALUE]) not in self._places:
            self._places[keys] = ParameterCell("", 0, *keys).key[1:]
        return self._places[keys]

    def _row_inherited(self, row: Row, column: int) -> int | None:
        if self._rows_by_place is None:
            self._rows_by_place = {}
            for at, each in enumerate(self.rows):
                self._rows_by_place.setdefault(self._place_of(each), []).append(at)
        places = places_inherited(*self._place_of(row))
        found = (at for place in places for at in self._rows_by_place.get(place, ()))
        return next((at for at in found if self.rows[at][column]), None)

    def _fault_in(self, column: int, text: str) -> str:
        if column < FIRST_VALUE:
            is_known = self.known.name_of(column, text) is not None
            return "" if is_known else f"The project has no {KEYS[column].lower()} called {text}."
        try:
            is_number = not math.isnan(read_cell(text, decimal_mark_of([], "\t"))[0])
        except Ambiguous as error:
            return f"{error}."
        return "" if is_number else "This is not a number."

    def _looks(self, at: int, column: int) -> Mapping[int, Any]:
        row = self.rows[at]
        if row[column] and (fault := self._fault_in(column, row[column])):
            return {
                Role.DisplayRole: row[column],
                Role.ToolTipRole: tip(fault),
                Role.ForegroundRole: QColor(ink().warning),
                Role.BackgroundRole: translucent(ink().warning, 35),
            }
        if row[column]:
            return {Role.DisplayRole: row[column]}
        slanted = QFont()
        slanted.setItalic(True)
        greyed: dict[int, Any] = {Role.ForegroundRole: QColor(ink().frame), Role.FontRole: slanted}
        if column < FIRST_VALUE:
            return greyed | {Role.DisplayRole: ALL}
        if (source := self._row_inherited(row, column)) is None:
            return {}
        help = tip(f"Inherited from row {source + 1}")
        return greyed | {Role.DisplayRole: self.rows[source][column], Role.ToolTipRole: help}

    # As Qt asks for it

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical and role == Role.DisplayRole:
            return str(section + 1) if section < len(self.rows) else "New"
        return super().headerData(section, orientation, role) if section < len(self.headings) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at, column = index.row(), index.column()
        if role == Role.EditRole:
            return self.rows[at][column] if at < len(self.rows) else ""
        if role == Role.TextAlignmentRole:
            return RIGHT_ALIGNED if column >= FIRST_VALUE else None
        return self._looks(at, column).get(role) if role in _ROLES and at < len(self.rows) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.put_block(index.row(), index.column(), [[str(value)]])
        return True


class KeyEditor(QStyledItemDelegate):
    """Offers the project's wells, zones and facies, and takes any other text too."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        grid = cast(ParameterGrid, index.model())
        well = grid.data(grid.index(index.row(), WELL), Role.EditRole)
        box = QComboBox(parent, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        box.addItems([ALL, *grid.known.offered(index.column(), well)])
        box.setMaxVisibleItems(16)
        completer = cast(QCompleter, box.completer())
        # Completing in the line would turn the well A-1 into A-10.
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        box.activated.connect(lambda: self._finish(box))
        if line := box.lineEdit():  # while its list is open, Enter does not reach the delegate
            line.returnPressed.connect(lambda: self._finish(box))
        return box

    def _finish(self, box: QComboBox) -> None:
        if box.isVisible():
            self.commitData.emit(box)
            self.closeEditor.emit(box)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        box, text = cast(QComboBox, editor), index.data(Role.EditRole)
        box.setCurrentIndex(box.findText(text))
        box.setEditText(text)
        if line := box.lineEdit():
            line.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, cast(QComboBox, editor).currentText())


def cells_in(text: str) -> list[list[str]]:
    """What a spreadsheet puts on the clipboard. An empty line is a blank cell."""
    rows = [line.split("\t") for line in text.splitlines()]
    with suppress(csv.Error):  # a stray quote is then only a letter
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    return [[re.sub(r"^'(?=[-=+@])", "", cell) for cell in cells or [""]] for cells in rows]


def _number_text(value: float) -> str:
    return repr(value).removesuffix(".0")
