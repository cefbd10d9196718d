"""Choosing samples by zone, depth and cut-off, with a count. Training, charts and summaries share it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.selections import Selection, format_depth_ranges, parse_depth_ranges
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    CheckList,
    Choice,
    add_tooltip,
    button,
    count_text,
    fit_letters,
    label,
    row,
    show_text,
)

_SEVERAL = ("several",)
_TYPING_PAUSE_MS = 250


class SelectionEditor(QWidget):
    """`wells` gives the wells that the selection is counted in. Call `recount` when they change."""

    changed = Signal()

    def __init__(self, workspace: Workspace, wells: Callable[[], Sequence[Well]]) -> None:
        super().__init__()
        self._workspace, self._wells, self._given = workspace, wells, Selection()
        self._zone_names = zone_names(workspace.wells)
        self.zone = Choice(none="All zones")
        fit_letters(self.zone, 0)
        self.zones = CheckList()
        self.zones.setMaximumHeight(110)
        self.depths = QLineEdit(placeholderText="All, or 2800 to 2950")
        add_tooltip(self.depths, "Measured depths, in the wells' unit. Put a semicolon between ranges.")
        self.where = QLineEdit(placeholderText="None, or PHI < 40 and GR < 90")
        add_tooltip(self.where, "Any condition on curves, roles, zones and formulas, as in the calculator.")
        self.lasso = label("")
        self.drop_lasso = button("Remove", self._remove_lasso)
        self.count = label("")

        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._lasso_row = row(self.lasso, None, self.drop_lasso)
        self._form.addRow("Zones", self.zone)
        self._form.addRow("", self.zones)
        self._form.addRow("Depths", self.depths)
        self._form.addRow("Cut-off", self.where)
        self._form.addRow("Lasso", self._lasso_row)
        self._form.addRow(self.count)

        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        for editor in self.depths, self.where:
            editor.textEdited.connect(lambda: self._pause.start())
        self.zone.activated.connect(self._announce)
        self.zones.itemChanged.connect(self._announce)
        self.destroyed.connect(lambda jobs=None, owner=self._pause: workspace.jobs.drop(owner))
        self.show_selection(Selection())

    @property
    def selection(self) -> Selection:
        """Raises LithoscopeError if the depths cannot be read."""
        zone = self.zone.value
        zones: tuple[str, ...] = (zone,) if zone else ()
        if zone == _SEVERAL:
            zones = tuple(self.zones.ticked)
        depths, where = parse_depth_ranges(self.depths.text()), self.where.text().strip()
        return Selection(self._given.wells, zones, depths, where, self._given.lasso)

    def hide_cut_off(self, label_width: int) -> None:
        """Where only zones and depths can be chosen, among other rows whose labels are so wide."""
        self._form.setRowVisible(self.where, False)
        self._form.labelForField(self.zone).setMinimumWidth(label_width)

    def show_selection(self, selection: Selection) -> None:
        self._given = selection
        # A zone that no well has any longer stays chosen. Dropping it would select every sample unasked.
        names = {name: name for name in (*self._zone_names, *selection.zones)}
        self.zone.offer(dict[object, str](names.items()) | {_SEVERAL: "Several zones…"})
        self.zone.setEnabled(bool(names))
        self.zone.choose(_SEVERAL if selection.zones[1:] else next(iter(selection.zones), None))
        self.zones.offer(names, selection.zones)
        self.depths.setText(format_depth_ranges(selection.depths))
        self.where.setText(selection.where)
        self.recount()

    def recount(self) -> None:
        lasso, wells = self._given.lasso, list(self._wells())
        self._form.setRowVisible(self.zones, self.zone.value == _SEVERAL)
        self._form.setRowVisible(self._lasso_row, lasso is not None)
        self.lasso.setText(f"On {lasso.x} and {lasso.y}" if lasso else "")
        try:
            selection = self.selection
        except LithoscopeError as error:
            self._workspace.jobs.drop(self._pause)
            self._show_count((str(error), False))
        else:
            self._workspace.jobs.quietly(self._pause, lambda: _count(selection, wells), self._show_count)

    def _show_count(self, outcome: tuple[str, bool]) -> None:
        text, is_usable = outcome
        show_text(self.count, text, is_warning=not is_usable)

    def _announce(self) -> None:
        self.recount()
        self.changed.emit()

    def _remove_lasso(self) -> None:
        self._given = replace(self._given, lasso=None)
        self._announce()


def _count(selection: Selection, wells: Sequence[Well]) -> tuple[str, bool]:
    """What to say of the selection, and whether it is usable."""
    total = sum(well.row_count for well in wells)
    if not selection:
        return f"All {count_text(total, 'sample')}, in {count_text(len(wells), 'well')}.", True
    try:
        replace(selection, wells=()).check(wells)
        samples, in_wells = selection.with_units_of(wells).count(wells)
    except LithoscopeError as error:
        return str(error), False
    return f"{samples:,} of {count_text(total, 'sample')}, in {count_text(in_wells, 'well')}.", samples > 0


class SelectionDialog(Dialog):
    """Changes the project's selection, which charts and statistics follow."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Select samples", "Apply")
        self._workspace = workspace
        self.editor = SelectionEditor(workspace, lambda: workspace.wells)
        self.editor.show_selection(workspace.project.selection)
        everything = button("Select everything", lambda: self.editor.show_selection(Selection()))
        about = label("Charts and statistics use only these samples. Pay has its own cut-offs.", muted=True)
        self.body.add(about, self.editor, row(everything, None))
        self.setMinimumWidth(440)

    def apply(self) -> None:
        self._workspace.edit("Select samples", self._workspace.project.with_selection(self.editor.selection))


class SelectionButton(QPushButton):
    """Shows the project's selection in a view, and opens the dialog that changes it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(autoDefault=False)
        self._workspace = workspace
        self.clicked.connect(lambda: SelectionDialog(self.window(), workspace).open())
        workspace.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        text = str(self._workspace.project.selection)
        shown = self.fontMetrics().elidedText(text[0].upper() + text[1:], Qt.TextElideMode.ElideRight, 190)
        self.setText(shown.replace("&", "&&"))
        add_tooltip(self, f"In use: {text}. Click to choose samples by zone, depth or cut-off.")
