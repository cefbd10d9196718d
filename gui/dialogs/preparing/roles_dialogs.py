"""Which curve plays each role in each well, and grouping mnemonics under one name in every well."""

from collections import Counter
from typing import Any

from pandas import DataFrame
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QWidget

from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.logs.processing.aliases import (
    aliases_of,
    group_curves,
    keep_alias,
    kept_aliases,
    make_alias,
    without_alias,
)
from lithoscope.engine.logs.roles.matrix import LIMESTONE, MATRICES
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import has_role, role_curves, with_auto_role, with_role
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    CheckList,
    Choice,
    button,
    check,
    count_text,
    form_of,
    label,
    row,
    selected_in_one_column,
    tip,
)
from lithoscope.gui.widgets.table_model import Role
from lithoscope.gui.widgets.table_view import TableView
from lithoscope.gui.widgets.theme import ink
from lithoscope.gui.widgets.well_search import sort_wells

_AUTOMATIC = ""


class RolesDialog(Dialog):
    """Each assignment takes effect at once, and can be undone."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Curves and roles", None)
        self._workspace, self.table = workspace, TableView()
        self.table.setShowGrid(True)
        self.table.selectionModel().selectionChanged.connect(self._offer)
        self.curve = Choice(help="The curve that plays the role in the selected wells", none="No curve")
        self.unit = Choice(help="The unit that its values are really in")
        self.matrix = Choice(
            {"": "Matrix: automatic", **{m: m.title() for m in MATRICES}},
            "The matrix that the porosity was computed on",
        )
        self.assign, self.what = button("Assign", self._assign), label("", wraps=False)
        about = "Select cells in one column, or click its heading, then assign a curve. Blue is your choice."
        choices = row(self.what, self.curve, self.unit, self.matrix, self.assign, None)
        self.body.add(label(about, muted=True), self.table, choices)
        workspace.changed.connect(self._list_roles)
        self._offer()
        self._list_roles()
        self.resize(1040, 520)

    def _list_roles(self) -> None:
        wells = self._workspace.wells
        self.work_then_show(
            self._workspace.jobs, lambda: _make_role_table(wells), lambda found: self._show(*found)
        )

    def _show(self, wells: list[Well], table: DataFrame) -> None:
        self._wells, self._roles = wells, list(table.columns[1:])

        def style(row: int, column: int, role: int) -> Any:
            if not column:
                return None
            name = self._roles[column - 1]
            if role != Role.ForegroundRole:
                return tip(ROLES[name].description) if role == Role.ToolTipRole else None
            if chosen := wells[row].roles.get(name):
                return QColor(ink().accent if chosen.by_user else ink().text)
            return QColor(ink().muted)

        self.table.show_table(table, style)
        self._offer()

    def _read_selection(self) -> tuple[str, list[Well]]:
        column, rows = selected_in_one_column(self.table)
        if not column:
            return "", []
        return self._roles[column - 1], [self._wells[at] for at in rows]

    def _offer(self) -> None:
        role, wells = self._read_selection()
        for widget in self.curve, self.unit, self.assign:
            widget.setEnabled(bool(role))
        self.matrix.setEnabled(bool(role) and ROLES[role].has_matrix)
        self.what.setText(f"{role} in {count_text(len(wells), 'well')}:" if role else "No role selected:")
        self.curve.offer({_AUTOMATIC: "Automatic"} | {name: name for well in wells for name in well.headings})
        self.unit.offer(
            {"": "Unit: automatic", **{unit: unit for unit in (ROLES[role].units if role else ()) if unit}}
        )
        if wells and (chosen := wells[0].roles.get(role)):
            self.curve.choose(chosen.curve or None)

    def _assign(self) -> None:
        role, wells = self._read_selection()
        curve, unit = self.curve.value, self.unit.value
        matrix = self.matrix.value if self.matrix.isEnabled() else ""
        keys = [well.key for well in wells if not curve or curve in well.headings]

        def assign(well: Well) -> Well:
            if curve == _AUTOMATIC:
                return with_auto_role(well, role)
            return with_role(well, role, curve, unit, matrix)

        lacking = len(wells) - len(keys)
        self.complain(
            f"Left as they were, having no {curve}: {count_text(lacking, 'well')}." if lacking else ""
        )
        self._workspace.change_wells(f"Assign {role}", keys, assign)


def _make_role_table(wells: list[Well]) -> tuple[list[Well], DataFrame]:
    """The wells in the table's order, and the table. Roles that are in use come first."""
    wells = sort_wells(wells)
    used = {role for well in wells for role in well.roles}
    roles = sorted(ROLES, key=lambda role: role not in used)
    rows = [[well.name, *(_describe_role(well, role) for role in roles)] for well in steps(wells)]
    return wells, make_table("Roles", ["Well", *roles], rows)


def _describe_role(well: Well, role: str) -> str:
    chosen = well.roles.get(role)
    if not (chosen and chosen.curve):
        return "computed" if has_role(well, role) else "–"
    marks = [
        chosen.unit if chosen.unit != ROLES[role].unit else "",
        chosen.matrix if chosen.matrix != LIMESTONE else "",
    ]
    first = f"{chosen.curve} ({', '.join(filter(None, marks))})" if any(marks) else chosen.curve
    return " + ".join([first, *role_curves(well, role)[1:]])


class GroupDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Group curves", "Group")
        self._workspace, wells = workspace, workspace.wells
        self._kept = {alias.name: alias for alias in kept_aliases()}
        self._aliases = self._kept | {alias.name: alias for alias in aliases_of(wells)}
        self.name = QComboBox(editable=True, placeholderText="A role, or a name of your own")
        self.name.addItems(list(dict.fromkeys([*self._aliases, *ROLES])))
        self.name.setCurrentIndex(-1)
        counts = Counter(
            name for well in wells for name in {each.mnemonic for each in well.headings.values()}
        )
        counts.update({curve: 0 for alias in self._aliases.values() for curve in alias.curves})
        self.curves = CheckList("Where a well has several of them, they are spliced.")
        self.curves.offer(
            {name: f"{name} ({count_text(counts[name], 'well')})" for name in sorted(counts)}, ()
        )
        self.keep = check("Keep for later projects", "Wells that you open from now on are treated the same.")
        self.remove = self.buttons.addButton("Ungroup", self.buttons.ButtonRole.ResetRole)
        self.remove.clicked.connect(lambda: self.attempt(self._ungroup))
        form = form_of({"Role or name": self.name, "Curves": self.curves, "": self.keep})
        about = (
            "Choose a role or type a name, and tick the mnemonics that it goes by. "
            "This holds for every well, and a model trained afterwards takes it to new wells."
        )
        self.body.add(label(about, muted=True), form)
        self.name.currentTextChanged.connect(self._show_alias)
        self._show_alias()
        self.resize(480, 500)

    def apply(self) -> None:
        alias = make_alias(self.name.currentText(), self.curves.ticked)
        should_keep, was_kept = self.keep.isChecked(), alias.name in self._kept

        def group(project: Project) -> Project:
            return project.with_wells(group_curves(project.wells.values(), *alias))

        def remember() -> None:
            if should_keep or was_kept:
                keep_alias(alias.name, alias.curves if should_keep else ())

        self._workspace.change(f"Group curves as {alias.name}", group, remember)

    def _show_alias(self) -> None:
        alias = self._aliases.get(self.name.currentText())
        self.remove.setEnabled(alias is not None)
        if alias:
            self.curves.tick(alias.curves)
            self.keep.setChecked(alias.name in self._kept)

    def _ungroup(self) -> None:
        name, workspace = self.name.currentText(), self._workspace
        if name in self._kept:
            keep_alias(name)
        workspace.change_wells(f"Ungroup {name}", workspace.project.wells, lambda w: without_alias(w, name))
        self.accept()
