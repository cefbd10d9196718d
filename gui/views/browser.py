"""The well browser: search and select wells, and read what is known about the first."""

import heapq
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QPlainTextEdit, QSplitter, QTableView

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Staleness, Workspace
from lithoscope.gui.widgets.forms import (
    add_tooltip,
    button,
    count_text,
    label,
    make_compact,
    row,
    selected_rows,
    tip,
)
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.stages import list_stages, next_stage
from lithoscope.gui.widgets.table_model import Index, Role, WellTable
from lithoscope.gui.widgets.theme import ink
from lithoscope.gui.widgets.well_search import find_wells

HEADINGS = "Well", "Core", "Tops", "Result"
_RESULT = HEADINGS.index("Result")
_CHECKING = "…"
_MARKS = {"ok": "✓", "needs a look": "check"}
_WIDEST_NAME = 300  # pixels


class WellList(WellTable):
    """Each well's name, and at a glance its core, tops and result."""

    headings = HEADINGS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.staleness = Staleness(self, workspace)

    def rebuild(self, search: str, column: int, descending: bool) -> None:
        wells = find_wells(self._workspace.wells, search)
        if descending and column == 0:
            wells.reverse()
        if column > 0:
            wells.sort(key=lambda well: self._mark(well, column), reverse=not descending)
        self.beginResetModel()
        self.wells = wells
        self.endResetModel()

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        well, column = self.wells[index.row()], index.column()
        if role == Role.DisplayRole:
            return self._text(well, column)
        if role == Role.ToolTipRole and not column:
            return tip("\n".join([well.name, *well.sources[:3]]))
        if role == Role.TextAlignmentRole and column:
            return Qt.AlignmentFlag.AlignCenter
        if (
            role == Role.ForegroundRole
            and column == _RESULT
            and self._text(well, column) not in ("✓", _CHECKING)
        ):
            return QColor(ink().warning)
        return None

    def _text(self, well: Well, column: int) -> str:
        if column == 0:
            return well.name
        is_stale = column == _RESULT and self.staleness.is_stale(well.key)
        if is_stale is None:
            return _CHECKING
        return "stale" if is_stale else self._mark(well, column)

    def _mark(self, well: Well, column: int) -> str:
        if HEADINGS[column] == "Tops":
            return "✓" if well.tops else ""
        if HEADINGS[column] == "Core":
            if well.core.descriptions:
                return "✓"
            return "plugs" if well.core.plugs else ""
        if not (result := self._workspace.results.get(well.key)):
            return ""
        return _MARKS.get(result.review.outcome, result.review.outcome)


class Browser(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.search = QLineEdit(placeholderText="Search by name or UWI", clearButtonEnabled=True)
        self.search.textChanged.connect(self.outdate)
        self.addAction("Search wells", "Ctrl+F", self.search.setFocus)
        self.list, self.table = WellList(workspace), QTableView(showGrid=False, wordWrap=False)
        self.table.setModel(self.list)
        self.list.staleness.checked.connect(self.table.viewport().update)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setTabKeyNavigation(False)
        make_compact(self.table)
        self.table.selectionModel().selectionChanged.connect(self._tell_selection)
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, heading in enumerate(HEADINGS[1:], start=1):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(heading) + 13)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sectionPressed.disconnect()  # a heading sorts, and selects nothing
        header.sortIndicatorChanged.connect(self.outdate)
        self.count, self.about = label("", muted=True), QPlainTextEdit(readOnly=True)
        parts = QSplitter(Qt.Orientation.Vertical)
        parts.addWidget(self.table)
        parts.addWidget(self.about)
        parts.setSizes([400, 190])
        self.next = button("", lambda: workspace.command_wanted.emit(self._next_command))
        self.next.setMinimumWidth(self.fontMetrics().horizontalAdvance("Next: Predict a curve…") + 14)
        overview = button(
            "Overview", lambda: workspace.wanted.emit("Overview"), "What is there, and what is missing"
        )
        self.body.add(self.search, parts, self.count, row(self.next, overview, stretch=[1]), main=parts)
        self._next_command = ""
        self._is_syncing = False
        workspace.selected.connect(self._show_selection)

    def refresh(self) -> str | None:
        if not self.workspace.project.wells:
            return "No wells are open."
        header, scrolled = self.table.horizontalHeader(), self.table.verticalScrollBar().value()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.list.rebuild(self.search.text(), header.sortIndicatorSection(), descending)
        self._fit_names()
        self._show_next_stage()
        self._show_selection(reveal=False)
        self.table.verticalScrollBar().setValue(scrolled)
        return None

    def _fit_names(self) -> None:
        """Be wide enough for the longest name, within reason."""
        longest = heapq.nlargest(20, (well.name for well in self.workspace.wells), key=len)
        names = min(max(map(self.fontMetrics().horizontalAdvance, longest)), _WIDEST_NAME) + 12
        marks = sum(map(self.table.columnWidth, range(1, len(HEADINGS))))
        self.table.setMinimumWidth(names + marks + self.table.verticalScrollBar().sizeHint().width())

    def _show_next_stage(self) -> None:
        stage = next_stage(list_stages(self.workspace))
        self._next_command, text = next(iter(stage.commands.items()))
        self.next.setText(f"Next: {text}")
        add_tooltip(self.next, stage.state)

    def _tell_selection(self) -> None:
        if not self._is_syncing:
            rows = selected_rows(self.table)
            self._is_syncing = True
            self.workspace.select(list(dict.fromkeys(self.list.wells[row].key for row in rows)))
            self._is_syncing = False

    def _show_selection(self, reveal: bool = True) -> None:
        selection, well = self.workspace.selection, self.workspace.well
        if not self._is_syncing:
            keys = {well.key for well in selection}
            chosen, spans = np.array([well.key in keys for well in self.list.wells], bool), QItemSelection()
            for start, stop in zip(*equal_runs(chosen), strict=True):
                if chosen[start]:
                    spans.select(self.list.index(start, 0), self.list.index(stop - 1, len(HEADINGS) - 1))
            self._is_syncing = True
            self.table.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self._is_syncing = False
            if reveal and chosen.any():
                self.table.scrollTo(self.list.index(int(chosen.argmax()), 0))
        total, shown = len(self.workspace.project.wells), len(self.list.wells)
        listed = count_text(total, "well") if shown == total else f"{shown:,} of {count_text(total, 'well')}"
        self.count.setText(f"{listed}, {len(selection):,} selected")
        self.about.setPlainText(self._describe_well(well) if well else "")

    def _describe_well(self, well: Well) -> str:
        lines = [f"{well.name}{f'  (UWI {well.uwi})' if well.uwi and well.uwi != well.name else ''}"]
        lines.append(f"{count_text(well.row_count, 'sample')}, depth in {well.depth_unit}")
        if result := self.workspace.results.get(well.key):
            review = result.review
            lines += [
                f"⚠ {reason[0].upper()}{reason[1:]}"
                for reason in filter(None, (review.problem, *review.reasons))
            ]
        lines += [f"• {note}" for note in well.notes]
        roles = [
            role if role == chosen.curve else f"{role}\u00a0←\u00a0{chosen.curve}"
            for role, chosen in well.roles.items()
            if chosen.curve
        ]
        return "\n".join([*lines, f"Roles: {', '.join(roles) or 'none recognised'}"])
