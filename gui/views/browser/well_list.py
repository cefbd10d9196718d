"""The wells as rows: name, and at a glance core, tops and result."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.staleness import Staleness
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.theme import ink
from lithoscope.gui.widgets.well_search import find_wells

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
HEADINGS = "Well", "Core", "Tops", "Result"
_RESULT = HEADINGS.index("Result")
_CHECKING = "…"
_MARKS = {"ok": "✓", "needs a look": "check"}


class WellList(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.wells: list[Well] = []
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

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.wells)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (
            HEADINGS[section]
            if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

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
        project, run = self._workspace.project, self._workspace.run
        if not (run and (result := project.result(run.key, well.key))):
            return ""
        return _MARKS.get(result.review.outcome, result.review.outcome)
