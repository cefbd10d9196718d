"""Wells against curves, as a table whose cells show where in each well a curve has values."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import has_role, role_curves, role_values
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.well import Well
from lithoscope.gui.widgets.forms import tip
from lithoscope.gui.widgets.table_model import Index, Role
from lithoscope.gui.widgets.theme import ink

_SLICES = 60  # of a well, in the strip that shows where it was logged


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


class CoverageTable(QAbstractTableModel):
    """Coverage is filled in for the wells that come into sight."""

    def __init__(self) -> None:
        super().__init__()
        self.wells: list[Well] = []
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

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.wells)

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


def _format_share(share: float) -> str:
    """Only a whole curve is 100 %, and only an empty one 0 %."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


class CoverageStrips(QStyledItemDelegate):
    """Under each cell's text, a strip with the top of the well at its left."""

    def __init__(self, table: CoverageTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if coverage := self._table.coverage(index):
            cell = QRectF(option.rect)
            left, top, width = cell.left() + 3, cell.bottom() - 4, cell.width() - 6
            painter.fillRect(QRectF(left, top, width, 3), QColor(ink().grid))
            for start, stop in coverage.spans:
                strip = QRectF(left + start * width, top, (stop - start) * width, 3)
                painter.fillRect(strip, QColor(ink().accent))
