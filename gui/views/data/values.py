"""A well as text: its values depth by depth, and the header of each of its files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTableView

from lithoscope.engine.base.arrays import round_keeping_figures
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs.inputs.standard import INPUTS, ZONE
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, button, label, make_compact, row, selected_spans
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import RIGHT_ALIGNED, HeadedTable, Index, Role
from lithoscope.gui.widgets.table_view import copy_rows, offer_copy

Columns = list[tuple[str, str, np.ndarray]]
"""Name, unit and values. Depth comes first."""
_KINDS = {"curves": "Curves, as delivered", "inputs": "Inputs, as models see them"}
_MOST_COPIED_ROWS = 20_000


class Listing(HeadedTable):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Columns = []

    def show_columns(self, columns: Columns) -> None:
        self.beginResetModel()
        self.columns, self.headings = columns, [f"{name}\n{unit}" for name, unit, _ in columns]
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.columns[0][2]) if self.columns else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        values = self.columns[index.column()][2]
        if role == Role.DisplayRole:
            value = values[index.row()]
            return str(value) if values.dtype.kind != "f" else "" if np.isnan(value) else f"{value:.10g}"
        if role == Role.TextAlignmentRole and values.dtype.kind == "f":
            return RIGHT_ALIGNED
        return None


class ValuesPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.caption, self.kind = label("", bold=True, wraps=False), Choice(_KINDS)
        self.kind.activated.connect(self.outdate)
        self.wanted_depth = QLineEdit(placeholderText="Go to depth")
        self.wanted_depth.setMaximumWidth(110)
        self.wanted_depth.returnPressed.connect(self._pick_typed_depth)
        self.listing, self.table = Listing(), QTableView(wordWrap=False)
        self.table.setAlternatingRowColors(True)
        self.table.setModel(self.listing)
        make_compact(self.table)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.table.clicked.connect(self._pick_row)
        offer_copy(self.table, "Copy the selected rows", self._copy)
        save = button("Save…", self._save, "Save the listing as CSV or xlsx")
        self.body.add(row(self.caption, self.kind, None, self.wanted_depth, save), self.table)
        self._shown: tuple[Well, str] | None = None
        workspace.depth_picked.connect(self._show_picked)

    def refresh(self) -> str | None:
        if not (well := self.workspace.well):
            return "Open wells to list their values."
        kind = self.kind.value

        def show(columns: Columns) -> None:
            self._shown = well, kind
            self.caption.setText(well.name)
            self.listing.show_columns(columns)
            width_of = self.fontMetrics().horizontalAdvance
            for at, (name, unit, _) in enumerate(columns):
                self.table.setColumnWidth(at, max(map(width_of, (name, unit, "-0000.00000"))) + 14)
            first = self.listing.index(_find_first_logged(columns), 0)
            self.table.scrollTo(first, QTableView.ScrollHint.PositionAtTop)
            self._show_picked()

        self.workspace.jobs.drop(self)
        if self._shown != (well, kind):
            self.workspace.jobs.quietly(self, lambda: _list_columns(well, kind), show)
        return None

    def _pick_row(self, index: QModelIndex) -> None:
        if self._shown:
            self.workspace.pick_depth(self._shown[0].key, self.listing.columns[0][2][index.row()])

    def _pick_typed_depth(self) -> None:
        try:
            depth = float(self.wanted_depth.text().replace(",", "."))
        except ValueError:
            depth = np.nan
        if not np.isfinite(depth):
            self.workspace.say("Type a depth as a number, such as 2930.5.")
        elif self._shown:
            self.workspace.pick_depth(self._shown[0].key, depth)

    def _show_picked(self) -> None:
        picked = self.workspace.picked
        if picked and self._shown and picked[0] == self._shown[0].key and self.listing.rowCount():
            nearest = int(np.abs(self.listing.columns[0][2] - picked[1]).argmin())
            if nearest != self.table.currentIndex().row():
                self.table.selectRow(nearest)
                self.table.scrollTo(self.listing.index(nearest, 0), QTableView.ScrollHint.PositionAtCenter)

    def _copy(self) -> None:
        for span in selected_spans(self.table)[:1]:
            if span.height() > _MOST_COPIED_ROWS:
                self.workspace.say(
                    f"At most {_MOST_COPIED_ROWS:,} rows are copied. Save the listing instead."
                )
                return
            columns = self.listing.columns
            copy_rows([_headings(columns), *_rows(columns, range(span.top(), span.bottom() + 1))])

    def _save(self) -> None:
        columns, rows, workspace = self.listing.columns, range(self.listing.rowCount()), self.workspace

        def write(path: Path) -> None:
            write_table(path, _headings(columns), _rows(columns, steps(rows)), workspace.project.sources)

        file_dialogs.save_as(self, workspace, "values", self.caption.text(), file_dialogs.SPREADSHEETS, write)


def _list_columns(well: Well, kind: str) -> Columns:
    columns: Columns = [("Depth", well.depth_unit, round_keeping_figures(well.depth, 0, 10))]
    if well.tops:
        zones = zones_of(well)
        labels = np.array([*(zone.label for zone in zones), ""], object)
        columns.append((ZONE, "", labels[zones.index_at(well.depth)]))
    if kind == "curves":
        return columns + [(name, heading.unit, well.values(name)) for name, heading in well.headings.items()]
    units = {name: each.unit for name, each in INPUTS.items() if name != ZONE}
    units |= {formula.name: formula.unit for formula in well.formulas}
    return columns + [
        (name, unit, round_keeping_figures(input_values(well, name), 0, 6))
        for name, unit in units.items()
        if has_input(well, name)
    ]


def _find_first_logged(columns: Columns) -> int:
    """The first row in which most curves have a value. Files often begin with a long run of nulls."""
    step = len(columns[0][2]) // 5000 + 1
    logged = [~np.isnan(values[::step]) for _, _, values in columns if values.dtype.kind == "f"]
    counts = np.sum(logged, axis=0)
    return step * int(np.argmax(counts >= 0.5 * counts.max())) if counts.size else 0


def _headings(columns: Columns) -> list[str]:
    return [f"{name} ({unit})" if unit else name for name, unit, _ in columns]


def _rows(columns: Columns, rows: Iterable[int]) -> Iterator[list[Any]]:
    return ([values[at] for _, _, values in columns] for at in rows)


class HeaderPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.caption = label("", bold=True, wraps=False)
        self.log_set = Choice(help="The well's files, runs or frames")
        self.log_set.activated.connect(self.outdate)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setMaximumWidth(220)
        self.search.textEdited.connect(self._find_first)
        self.search.returnPressed.connect(self._find_next)
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.body.add(row(self.caption, self.log_set, None, self.search), self.text)

    def refresh(self) -> str | None:
        if not (well := self.workspace.well):
            return "Open wells to read their headers."
        self.caption.setText(well.name)
        self.log_set.offer({at: each.name or f"Log set {at + 1}" for at, each in enumerate(well.log_sets)})
        log_set = well.log_sets[self.log_set.value]
        self.workspace.jobs.quietly(self, lambda: _header_text(log_set), self._show_text)
        return None

    def _show_text(self, text: str) -> None:
        if text != self.text.toPlainText():
            self.text.setPlainText(text)

    def _find_first(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self._find_first()


def _header_text(log_set: LogSet) -> str:
    """A table has no header, so its curves are listed."""
    headings = log_set.index, *log_set.headings.values()
    lines = (f"{heading.mnemonic:<24} {heading.unit:<10} {heading.description}" for heading in headings)
    return log_set.data.load().header or "\n".join(lines)
