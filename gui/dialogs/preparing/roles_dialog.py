"""Which curve plays each role in each well, to change for one well or many."""

from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.tables import (
    make_table,
)
from lithoscope.engine.logs.matrix import LIMESTONE, MATRICES
from lithoscope.engine.logs.roles import has_role, role_curves, with_auto_role, with_role
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, Dialog, button, count_text, label, row, selected_spans, tip
from lithoscope.gui.widgets.table_view import Role, TableView
from lithoscope.gui.widgets.theme import ink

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
        self.assign, self.what = button("Assign", self._assign), label("")
        self.what.setWordWrap(False)
        self.body.addWidget(
            label(
                "Select cells in one column, or click its heading, then assign a curve. Blue is your choice.",
                muted=True,
            )
        )
        self.body.addWidget(self.table)
        self.body.addLayout(row(self.what, self.curve, self.unit, self.matrix, self.assign, None))
        workspace.changed.connect(self._show)
        self._show()
        self.resize(1040, 520)

    def _show(self) -> None:
        self._wells = wells = sorted(self._workspace.wells, key=lambda well: well.name)
        used = {role for well in wells for role in well.roles}
        self._roles = roles = sorted(ROLES, key=lambda role: role not in used)

        def style(row: int, column: int, role: int) -> Any:
            if not column:
                return None
            well, name = wells[row], roles[column - 1]
            chosen = well.roles.get(name)
            if role == Role.DisplayRole:
                return _describe_role(well, name)
            if role == Role.ForegroundRole:
                return QColor(ink().muted if not chosen else ink().accent if chosen.by_user else ink().text)
            return tip(ROLES[name].description) if role == Role.ToolTipRole else None

        blank = [""] * len(roles)
        self.table.show_table(
            make_table("Roles", ["Well", *roles], [[well.name, *blank] for well in wells]), style
        )
        self._offer()

    def _read_selection(self) -> tuple[str, list[Well]]:
        spans = selected_spans(self.table)
        if (
            len({column for span in spans for column in (span.left(), span.right())}) != 1
            or not spans[0].left()
        ):
            return "", []
        return self._roles[spans[0].left() - 1], [
            w for span in spans for w in self._wells[span.top() : span.bottom() + 1]
        ]

    def _offer(self) -> None:
        role, wells = self._read_selection()
        for widget in self.curve, self.unit, self.assign:
            widget.setEnabled(bool(role))
        self.matrix.setEnabled(bool(role) and ROLES[role].has_matrix)
        self.what.setText(f"{role} in {count_text(len(wells), 'well')}:" if role else "No role selected:")
        self.curve.offer(
            {
                _AUTOMATIC: "Automatic",
                **{name: name for well in wells for name in well.headings},
            }
        )
        self.unit.offer(
            {"": "Unit: automatic", **{unit: unit for unit in (ROLES[role].units if role else ()) if unit}}
        )
        if wells and (chosen := wells[0].roles.get(role)):
            self.curve.choose(chosen.curve or None)

    def _assign(self) -> None:
        (role, wells), curve, workspace = self._read_selection(), self.curve.value, self._workspace
        unit, matrix = self.unit.value, self.matrix.value if self.matrix.isEnabled() else ""
        able = [well for well in wells if not curve or curve in well.headings]

        def assign(well: Well) -> Well:
            return (
                with_auto_role(well, role)
                if curve == _AUTOMATIC
                else with_role(well, role, curve, unit, matrix)
            )

        self.complain(
            f"Left as they were, having no {curve}: {count_text(len(wells) - len(able), 'well')}."
            if able != wells
            else ""
        )
        workspace.change_wells(f"Assign {role}", [well.key for well in able], assign)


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
