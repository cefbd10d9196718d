"""The inventory: which wells have which logs, over how much of their depth, and in which role."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QLineEdit, QTableView

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import has_role, role_curves, role_values, with_auto_role, with_role
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, button, count_text, label, row, selected_in_one_column, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Index, Role, WellTable
from lithoscope.gui.widgets.table_view import CellDecorator, paint_table
from lithoscope.gui.widgets.theme import ink, translucent
from lithoscope.gui.widgets.well_search import find_wells

_SLICES = 60  # of a well, in the strip that shows where it was logged
_AUTOMATIC = ""
_MOST_IN_FIGURE = 60  # wells
_HELP = "Select cells in one column, or click its heading, to change a role. Blue names are your choices."


class Column(NamedTuple):
    name: str
    is_role: bool
    """If not, it is a curve that plays no role."""


class Coverage(NamedTuple):
    share: float
    spans: list[tuple[float, float]]
    """Where there are values, from 0 at the top of the well to 1 at its base."""


def curves_without_role(well: Well) -> list[str]:
    playing = {chosen.curve for chosen in well.roles.values()}
    playing |= {curve for role in well.splices if role in well.roles for curve in role_curves(well, role)}
    return [name for name in well.headings if name not in playing]


def count_columns(wells: Sequence[Well]) -> dict[Column, int]:
    """How many wells have each: roles first, then the other curves, commonest first. It loads no samples."""
    roles = Counter(role for well in wells for role, chosen in well.roles.items() if chosen.curve)
    mentioned = {role for well in wells for role in well.roles}
    curves = Counter(name for well in steps(wells) for name in curves_without_role(well))
    counts = {Column(role, True): roles[role] for role in ROLES if role in mentioned}
    return counts | {Column(name, False): count for name, count in curves.most_common()}


def measure_coverage(well: Well) -> dict[Column, Coverage]:
    """A role counts only the values that are possible for it."""
    roles = {Column(role, True): role_values(well, role) for role in ROLES if has_role(well, role)}
    curves = {Column(name, False): well.values(name) for name in curves_without_role(well)}
    depth = well.depth
    slices = np.minimum((depth - depth[0]) / (np.ptp(depth) or 1.0) * _SLICES, _SLICES - 1).astype(int)
    found = {}
    for column, values in (roles | curves).items():
        present = has_value(values)
        filled = np.bincount(slices[present], minlength=_SLICES) > 0
        runs = zip(*equal_runs(filled), strict=True)
        spans = [(start / _SLICES, stop / _SLICES) for start, stop in runs if filled[start]]
        found[column] = Coverage(float(present.mean()), spans)
    return found


class CoverageTable(WellTable):
    """Coverage is filled in for the wells that come into sight."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[Column] = []
        self.counts: dict[Column, int] = {}
        self.measured = WeakKeyDictionary[Well, dict[Column, Coverage]]()

    def show_wells(self, wells: list[Well], counts: dict[Column, int]) -> None:
        """What is selected stays so, unless rows or columns have come or gone."""
        keys = [well.key for well in wells]
        if list(counts) == self.columns and keys == [well.key for well in self.wells]:
            self.wells, self.counts = wells, counts
            self.layoutChanged.emit()
            return
        self.beginResetModel()
        self.wells, self.columns, self.counts = wells, list(counts), counts
        self.endResetModel()

    def coverage(self, index: Index) -> Coverage | None:
        return self.measured.get(self.wells[index.row()], {}).get(self.columns[index.column()])

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self.wells[section].name if role == Role.DisplayRole else None
        column = self.columns[section]
        if role == Role.DisplayRole:
            return f"{column.name}\n{self.counts[column]:,} of {len(self.wells):,}"
        if role == Role.ForegroundRole and not column.is_role:
            return QColor(ink().muted)
        if role == Role.ToolTipRole:
            return tip(ROLES[column.name].description if column.is_role else "A curve that plays no role")
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ForegroundRole, Role.ToolTipRole):
            return None
        well, column, coverage = self.wells[index.row()], self.columns[index.column()], self.coverage(index)
        chosen = well.roles.get(column.name) if column.is_role else None
        curve = chosen.curve if chosen else ""
        if role == Role.ForegroundRole:
            return QColor(ink().accent) if chosen and chosen.by_user else None
        if role == Role.ToolTipRole:
            heading = well.headings.get(curve if column.is_role else column.name)
            return heading and tip(f"{heading.mnemonic} ({heading.unit or 'no unit'}) {heading.description}")
        if column.is_role and not curve and has_role(well, column.name):
            curve = "computed"
        elif column.is_role and role_curves(well, column.name)[1:]:
            curve = "spliced"
        return f"{_format_share(coverage.share) if coverage else ''} {curve}".strip()

    def paint_strip(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        """Under the cell's text, with the top of the well at its left."""
        if coverage := self.coverage(self.index(row, column)):
            left, top, width = cell.left() + 3, cell.bottom() - 4, cell.width() - 6
            painter.fillRect(QRectF(left, top, width, 3), QColor(ink().grid))
            for start, stop in coverage.spans:
                strip = QRectF(left + start * width, top, (stop - start) * width, 3)
                painter.fillRect(strip, QColor(ink().accent))


def _format_share(share: float) -> str:
    """Only a whole curve is 100 %, and only an empty one 0 %."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


class Inventory(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.search = QLineEdit(placeholderText="Search by name or UWI", clearButtonEnabled=True)
        self.search.textChanged.connect(self.outdate)
        self.cells, self.table = CoverageTable(), QTableView(wordWrap=False)
        self.table.setModel(self.cells)
        self.table.setItemDelegate(CellDecorator(self, self.cells.paint_strip))
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        for header in self.table.horizontalHeader(), self.table.verticalHeader():
            header.setHighlightSections(False)  # or Qt looks through thousands of cells for each heading
        self.table.verticalScrollBar().valueChanged.connect(self._measure_wells_in_sight)
        self.table.selectionModel().selectionChanged.connect(self._offer_choices)
        self.what, self.choice, self.assign = label(_HELP), Choice(), button("Assign", self._assign)
        self.choice.setMaximumWidth(280)
        more = button("Units and matrix…", lambda: workspace.command_wanted.emit("Curves and roles"))
        save = button("Save…", self._save, "Save every well's coverage, in percent, as CSV or xlsx")
        assigning = row(self.what, self.choice, self.assign, stretch=[1])
        self.body.add(row(self.search, more, save), self.table, assigning, main=self.table)

    def refresh(self) -> str | None:
        if not (wells := self.workspace.wells):
            return "Open wells to see their curves."
        search = self.search.text()

        def survey() -> tuple[list[Well], dict[Column, int], set[tuple[str, str]]]:
            found = find_wells(wells, search)
            players = {(role, chosen.curve) for well in found for role, chosen in well.roles.items()}
            return found, count_columns(found), players

        self.workspace.jobs.quietly(self, survey, lambda found: self._show(*found))
        return None

    def figure_size(self) -> QSize:
        width = self.table.horizontalHeader().length() + self.table.verticalHeader().width()
        return QSize(min(max(width, 500), 3000), 20 * min(len(self.cells.wells), _MOST_IN_FIGURE) + 110)

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        wells, columns = self.cells.wells[:_MOST_IN_FIGURE], self.cells.columns
        self.cells.measured.update({w: measure_coverage(w) for w in wells if w not in self.cells.measured})
        listing = QStandardItemModel()
        listing.setHorizontalHeaderLabels(
            ["Well", *(self.cells.headerData(at, Qt.Orientation.Horizontal) for at in range(len(columns)))]
        )
        for at, well in enumerate(wells):
            cells = (self.cells.index(at, column) for column in range(len(columns)))
            listing.appendRow([QStandardItem(well.name), *map(self._shade_by_coverage, cells)])
        title = "Share of each well's samples that have a value"
        if len(self.cells.wells) > len(wells):
            title += f": the first {len(wells)} of {len(self.cells.wells):,} wells"
        paint_table(painter, box, listing, list(range(len(wells))), list(range(len(columns) + 1)), title)

    def _shade_by_coverage(self, cell: QModelIndex) -> QStandardItem:
        item = QStandardItem(cell.data())
        if coverage := self.cells.coverage(cell):
            item.setBackground(translucent(ink().accent, round(90 * coverage.share)))
        return item

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure_wells_in_sight()

    def _show(self, wells: list[Well], counts: dict[Column, int], players: set[tuple[str, str]]) -> None:
        self.cells.show_wells(wells, counts)
        for at, column in enumerate(counts):
            texts = [column.name, f"{len(wells):,} of {len(wells):,}"]
            if column.is_role:
                texts += [f"100% {curve}" for role, curve in players if role == column.name]
            if column.is_role and column.name in ("RHOB", "DPHI") and counts[column] < len(wells):
                texts.append("100% computed")
            if column.is_role and any(column.name in well.splices for well in wells[:200]):
                texts.append("100% spliced")
            self.table.setColumnWidth(at, max(map(self.fontMetrics().horizontalAdvance, texts)) + 14)
        self._offer_choices()
        self._measure_wells_in_sight()

    def _measure_wells_in_sight(self) -> None:
        first = max(self.table.rowAt(0), 0)
        count = self.height() // self.table.verticalHeader().defaultSectionSize() + 1
        wells = [well for well in self.cells.wells[first : first + count] if well not in self.cells.measured]

        def show(found: dict[Well, dict[Column, Coverage]]) -> None:
            self.cells.measured.update(found)
            self.table.viewport().update()

        if wells:
            self.workspace.jobs.quietly(
                self.cells, lambda: {w: measure_coverage(w) for w in steps(wells)}, show
            )

    def _selected_cells(self) -> tuple[Column | None, list[Well]]:
        position, rows = selected_in_one_column(self.table)
        if position is None:
            return None, []
        column, wells = self.cells.columns[position], [self.cells.wells[at] for at in rows]
        return column, [well for well in wells if column.is_role or column.name in well.headings]

    def _offer_choices(self) -> None:
        column, wells = self._selected_cells()
        self.choice.setVisible(bool(wells))
        self.assign.setVisible(bool(wells))
        self.choice.offer({})
        if not (column and wells):
            self.what.setText(_HELP)
        elif column.is_role:
            self.what.setText(f"The curve that plays {column.name} in {count_text(len(wells), 'well')}:")
            curves: dict[str | None, str] = {name: name for well in wells for name in well.headings}
            self.choice.offer({_AUTOMATIC: "Automatic", None: "No curve", **curves})
            if chosen := wells[0].roles.get(column.name):
                self.choice.choose(chosen.curve or None)
        else:
            self.what.setText(f"The role of {column.name} in {count_text(len(wells), 'well')}:")
            roles: dict[str | None, str] = {
                name: f"{name}: {role.description}" for name, role in ROLES.items()
            }
            self.choice.offer({None: "None", **roles})

    def _assign(self) -> None:
        column, wells = self._selected_cells()
        if not column:
            return
        role, curve = (column.name, self.choice.value) if column.is_role else (self.choice.value, column.name)
        if role is None:
            return
        lacking = [f"{well.name} has no {curve}." for well in wells if curve and curve not in well.headings]

        def assign(well: Well) -> Well:
            if curve == _AUTOMATIC:
                return with_auto_role(well, role)
            return with_role(well, role, curve) if curve is None or curve in well.headings else well

        message = f"Assigned {role} in {count_text(len(wells) - len(lacking), 'well')}."
        keys = [well.key for well in wells]
        self.workspace.change_wells(
            f"Assign {role}", keys, assign, lambda: self.workspace.say(message, lacking)
        )

    def _save(self) -> None:
        wells, columns, workspace = self.cells.wells, self.cells.columns, self.workspace
        headings = ["Well", *(each.name if each.is_role else f"{each.name} (no role)" for each in columns)]

        def write(path: Path) -> None:
            rows = (_coverage_row(well, columns) for well in steps(wells))
            write_table(path, headings, rows, workspace.project.sources)

        file_dialogs.save_as(self, workspace, "inventory", "inventory", file_dialogs.SPREADSHEETS, write)


def _coverage_row(well: Well, columns: Sequence[Column]) -> list[object]:
    found = measure_coverage(well)
    return [well.name, *(round(100 * found[each].share, 1) if each in found else None for each in columns)]
