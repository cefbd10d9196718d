"""Free-text core descriptions, grouped by the rock that each names, for the user to confirm."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.cored_well import samples_by_label
from lithoscope.engine.wells.scheme import Scheme, suggest_groups
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import count_text, label, tip

MOST_WORDINGS = 20_000
_WORDING, _SAMPLES, _FACIES = range(3)


class GroupingDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        labels = workspace.project.core_labels
        if not labels:
            raise LithoscopeError("There are no core descriptions to group. Import core first.")
        if len(labels) > MOST_WORDINGS:
            raise LithoscopeError(f"The core has over {MOST_WORDINGS:,} wordings. Import a column of facies.")
        super().__init__(parent, "Group core descriptions", "Group")
        self._workspace = workspace
        self._counts: Mapping[str, int] = {}
        rocks, self._like = suggest_groups(labels, workspace.project.scheme)
        groups = sorted(rocks.items(), key=lambda pair: pair[1])
        self._wordings = [wording for wording, _ in groups]
        self.table = QTableWidget(len(groups), 3)
        self.table.setHorizontalHeaderLabels(["Description", "Samples", "Facies"])
        self.table.verticalHeader().hide()
        self.table.setWordWrap(False)
        self.table.horizontalHeader().setSectionResizeMode(_WORDING, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(_FACIES, 180)
        for number, (wording, rock) in enumerate(groups):
            self.table.setItem(number, _WORDING, _make_fixed_item(wording))
            self.table.setItem(number, _FACIES, QTableWidgetItem(rock or Scheme.UNGROUPED))
        self.table.itemChanged.connect(self._copy_to_selected)
        self.summary = label("")
        explanation = (
            "Each description keeps its facies, or is given the main rock that it names. To change one, "
            "type over its facies. "
            "Select several first to change them together."
        )
        self.body.add(label(explanation, muted=True), self.table, self.summary)
        self._summarise()
        self.work_then_show(workspace.jobs, partial(samples_by_label, workspace.wells), self._show_counts)
        self.resize(820, 560)

    def apply(self) -> None:
        self.table.setCurrentCell(-1, -1)  # takes in a cell that is still being typed
        scheme = Scheme.from_groups(self._read_groups(), self._like)
        self._workspace.change("Group descriptions", lambda project: project.with_scheme(scheme, keep=True))

    def _read_groups(self) -> dict[str, str]:
        items = (self.table.item(number, _FACIES) for number in range(len(self._wordings)))
        names = (item.text().strip() if item else "" for item in items)
        return dict(zip(self._wordings, names, strict=True))

    def _copy_to_selected(self, changed: QTableWidgetItem) -> None:
        with QSignalBlocker(self.table):
            for item in self.table.selectedItems() if changed.isSelected() else ():
                if item.column() == _FACIES:
                    item.setText(changed.text())
        self._summarise()

    def _show_counts(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        with QSignalBlocker(self.table):
            for number, wording in enumerate(self._wordings):
                item = _make_fixed_item(f"{counts.get(wording, 0):,}")
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.table.setItem(number, _SAMPLES, item)
        self._summarise()

    def _summarise(self) -> None:
        totals = Counter[str]()
        for wording, name in self._read_groups().items():
            totals[name or Scheme.UNGROUPED] += self._counts.get(wording, 0)
        listed = ", ".join(f"{name} {count:,}" for name, count in totals.most_common(20))
        wordings = count_text(len(self._wordings), "description")
        self.summary.setText(f"{wordings} become {len(totals)} facies. Samples: {listed}.")


def _make_fixed_item(text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    item.setToolTip(tip(text))
    return item
