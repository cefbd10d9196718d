"""What the readers assumed or repaired, across all wells, with the remedy for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QTimer
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.logs.inputs.plug_choice import left_out_note
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import count_text, label, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView, table_buttons
from lithoscope.gui.widgets.theme import ink

REMEDIES = (
    (r"^Plugs left out", "Show the plugs", "View Plugs"),
    (r"\btops?\b", "Import tops again", "Tops"),
    (r"\bsplice|\boverlap", "Move the splice", "Splice runs"),
    (r"\bmerged\b", "Split the well", "Split the well"),
    (r"\bcore\b|\bfacies\b", "Choose the core curve", "Core from a curve"),
    (
        r"matrix|\bunit\b|\brole\b|\b(read|taken|used) as\b|computed",
        "Set its role or unit",
        "Curves and roles",
    ),
    (r"missing|\brows?\b|\bnull\b|\bcells\b", "List the values", "View Values"),
    (r"", "Read the header", "View Header"),
)
"""Notes are sentences. The first pattern found in one gives the text of its remedy, and the command."""
_REMEDY_COLUMN = 2
_MOST_ROWS = 500
_COUNTS = re.compile(r"(?<![\w/:.])-?\d[\d,]*(\.\d+)?(?!\w)")


class Assumption(NamedTuple):
    text: str
    wells: list[Well]
    remedy: str
    command: str


def list_assumptions(wells: Sequence[Well], search: str = "") -> list[Assumption]:
    """The commonest first. Notes that differ only in their figures are one, shown as in its first well."""
    alike: dict[str, dict[Well, str]] = defaultdict(dict)
    for well in steps(wells):
        for note in _notes_on(well):
            if search.casefold() in f"{well.name} {note}".casefold():
                alike[_COUNTS.sub("#", note)].setdefault(well, note)
    found = []
    for notes_by_well in sorted(alike.values(), key=len, reverse=True):
        (first, text), *others = notes_by_well.items()
        remedy = next(each[1:] for each in REMEDIES if re.search(each[0], text, re.IGNORECASE))
        if any(note != text for _, note in others):
            text += f" (In {first.name}; the figures differ in the others.)"
        found.append(Assumption(text, list(notes_by_well), *remedy))
    return found


def _notes_on(well: Well) -> list[str]:
    notes = list(well.notes)
    if well.tops and well.tops_unit_assumed:
        notes.append(f"The table of tops stated no unit, so they were taken to be in {well.depth_unit}.")
    if note := left_out_note(well):
        notes.append(note)
    return notes


class AssumptionsPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.caption, self.table = label(""), TableView()
        self.search = QLineEdit(placeholderText="Search notes and wells", clearButtonEnabled=True)
        self.search.textChanged.connect(self.outdate)
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.clicked.connect(self._follow)
        self.table.setWordWrap(True)
        self.table.setShowGrid(True)
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._fit_rows_in_sight)
        self.table.horizontalHeader().sectionResized.connect(lambda: self._refit.start())
        self.table.verticalScrollBar().valueChanged.connect(self._fit_rows_in_sight)
        buttons = table_buttons(self.table, workspace, "assumptions")
        self.body.add(row(self.search, buttons), self.table, self.caption)
        self.assumptions: list[Assumption] = []
        self._wells_width = 0

    def refresh(self) -> str | None:
        wells, search = self.workspace.wells, self.search.text().strip()
        if not any(map(_notes_on, wells)):
            return "Every file was read as it stands. Nothing had to be assumed or repaired."
        self.workspace.jobs.quietly(self, lambda: list_assumptions(wells, search), self._show)
        return None

    def _show(self, found: list[Assumption]) -> None:
        self.assumptions = found[:_MOST_ROWS]
        rows = [[each.text, _name_wells(each.wells), each.remedy] for each in self.assumptions]

        def style(row: int, column: int, role: int) -> Any:
            return QColor(ink().accent) if (column, role) == (_REMEDY_COLUMN, Role.ForegroundRole) else None

        self.table.show_table(make_table("Assumptions", ["Note", "Wells", "Remedy"], rows), style)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._wells_width = self.table.columnWidth(1)
        self._fit_columns()
        more = f" The commonest {_MOST_ROWS} are listed; search for the rest." if found[_MOST_ROWS:] else ""
        self.caption.setText(
            f"{count_text(len(found), 'note')}.{more} Click one to select its wells, or click its remedy."
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        self.table.setColumnWidth(1, min(self._wells_width, self.width() // 4))
        self._refit.start()

    def _fit_rows_in_sight(self) -> None:
        first = max(self.table.rowAt(0), 0)
        for at in range(first, min(first + 45, len(self.assumptions))):
            self.table.resizeRowToContents(at)

    def _follow(self, index: QModelIndex) -> None:
        assumption = self.assumptions[index.row()]
        self.workspace.select([well.key for well in assumption.wells])
        if index.column() == _REMEDY_COLUMN:
            self.workspace.command_wanted.emit(assumption.command)


def _name_wells(wells: list[Well]) -> str:
    names = list_first_few([well.name for well in wells], 3)
    return f"{len(wells):,}: {names}" if wells[1:] else names
