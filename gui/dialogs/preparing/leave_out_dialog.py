"""Leaving out samples by zone, depth range or bad hole."""

import re
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.roles import has_role
from lithoscope.engine.wells.well import Exclusions, Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import CheckList, Choice, Dialog, count_text, label, number

_RANGE = re.compile(r"(-?\d+(?:[.,]\d+)?)\s*(?:-|–|to)\s*(-?\d+(?:[.,]\d+)?)")


class LeaveOutDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Leave out samples", "Apply")
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        well, selected = self._well, workspace.selection or [self._well]
        rules = well.exclusions
        self.scope = Choice(
            {
                "selected": count_text(len(selected), "selected well") if selected[1:] else well.name,
                "all": "All wells",
            }
        )
        self.zones = CheckList()
        self.zones.offer({zone: zone for zone in zone_names(workspace.wells)}, rules.zones)
        self.washout = number(
            rules.washout or 0,
            0,
            30,
            2,
            "Caliper over bit size, or over the hole's usual gauge if there is no BS curve.",
            " in",
        )
        self.correction = number(
            rules.density_correction or 0,
            0,
            2,
            3,
            "A large DRHO, either way, means that the pad lost contact. 0.15 is usual.",
            " g/cm3",
        )
        self.correction.setSingleStep(0.05)
        self.ranges = QLineEdit(
            "; ".join(f"{top:.10g} to {base:.10g}" for top, base in rules.ranges),
            placeholderText="2800 to 2810; 2950 to 2962.5",
        )
        form = QFormLayout()
        form.addRow("Apply to", self.scope)
        form.addRow("Zones", self.zones)
        for text, editor, role in (
            ("Washout over", self.washout, "CALI"),
            ("Density correction over", self.correction, "DRHO"),
        ):
            possible = any(has_role(each, role) for each in workspace.wells)
            editor.setSpecialValueText("No limit" if possible else f"No well has {role}")
            editor.setEnabled(possible)
            form.addRow(text, editor)
        form.addRow(label(f"Depth ranges of {well.name} ({well.depth_unit})"), self.ranges)
        self.body.addWidget(
            label(
                "These samples are greyed in the tracks, and are not trained on, scored or classified.",
                muted=True,
            )
        )
        self.body.addLayout(form)
        self.resize(520, 440)

    def apply(self) -> None:
        workspace, ranges = self._workspace, self._ranges()
        rules = Exclusions(
            tuple(self.zones.ticked), (), self.washout.value() or None, self.correction.value() or None
        )
        wells = workspace.wells if self.scope.value == "all" else workspace.selection or [self._well]

        def ruled(well: Well) -> Well:
            return replace(
                well,
                exclusions=replace(
                    rules, ranges=ranges if well.key == self._well.key else well.exclusions.ranges
                ),
            )

        workspace.edit_wells("Leave out samples", map(ruled, wells))

    def _ranges(self) -> tuple[tuple[float, float], ...]:
        found = []
        for text in filter(None, map(str.strip, re.split(r";|,\s", self.ranges.text()))):
            if not (match := _RANGE.fullmatch(text)):
                raise LithoscopeError(f"{text} is not a depth range. Type it as 2800 to 2810.")
            top, base = sorted(float(end.replace(",", ".")) for end in match.groups())
            found.append((top, base))
        return tuple(found)
