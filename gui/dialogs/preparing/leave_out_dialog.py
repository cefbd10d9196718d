"""Leaving out samples by zone, depth range or bad hole."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lithoscope.engine.logs.inputs.selections import format_depth_ranges, parse_depth_ranges
from lithoscope.engine.logs.processing.bad_hole import (
    Rules,
    describe_suspect_logs,
    format_bit_sizes,
    hole_sections,
    leave_out,
    parse_bit_sizes,
)
from lithoscope.engine.logs.roles.values import has_role
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, add_tooltip, check, form_of, label, number
from lithoscope.gui.widgets.well_search import well_scopes


class LeaveOutDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Leave out samples", "Apply")
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        well, rules = self._well, self._well.exclusions
        self.scope = Choice(well_scopes(workspace.selection or [well], workspace.wells, "well"))
        self.zones = CheckList()
        self.zones.offer(zone_names(workspace.wells), rules.zones)
        self.washout = number(
            rules.washout or 0,
            0,
            30,
            2,
            "Caliper over bit size, or over the gauge of its hole section if that is not known.",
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
            format_depth_ranges(rules.ranges),
            placeholderText="2800 to 2810; 2950 to 2962.5",
        )
        form = form_of({"Apply to": self.scope, "Zones": self.zones})
        for text, editor, role in (
            ("Washout over", self.washout, "CALI"),
            ("Density correction over", self.correction, "DRHO"),
        ):
            possible = any(has_role(each, role) for each in workspace.wells)
            editor.setSpecialValueText("No limit" if possible else f"No well has {role}")
            editor.setEnabled(possible)
            form.addRow(text, editor)
        form.addRow(label(f"In {well.name} only", bold=True))
        form.addRow(f"Depth ranges ({well.depth_unit})", self.ranges)
        self.bits = QLineEdit(format_bit_sizes(rules.bit_sizes))
        add_tooltip(self.bits, "Such as 12.25; 8.5 from 1575. If empty, the sections shown in grey are used.")
        form.addRow("Bit sizes (in)", self.bits)
        self.screen_logs = check("Leave out casing, and ignore flat-lined logs", "", rules.screen)
        self.suspects = label("", muted=True)
        form.insertRow(4, self.screen_logs)
        form.insertRow(5, self.suspects)
        self.work_then_show(workspace.jobs, self._describe_hole, self._show_hole)
        about = "These samples are greyed in the tracks, and are not trained on, scored or classified."
        self.body.add(label(about, muted=True), form)
        self.resize(600, 520)

    def apply(self) -> None:
        workspace, key = self._workspace, self._well.key
        shared: Rules = {
            "zones": self.zones.ticked,
            "washout": self.washout.value() or None,
            "density_correction": self.correction.value() or None,
            "screen": self.screen_logs.isChecked(),
        }
        own: Rules = {
            "ranges": parse_depth_ranges(self.ranges.text()),
            "bit_sizes": parse_bit_sizes(self.bits.text()),
        }

        def set_rules(well: Well) -> Well:
            return leave_out(well, **(shared | own if well.key == key else shared))

        workspace.change_wells("Leave out samples", [well.key for well in self.scope.value], set_rules)

    def _describe_hole(self) -> tuple[str, str]:
        well = self._well
        sections = tuple((round(top), round(gauge, 1)) for top, gauge in hole_sections(well))
        gauge = "From the BS curve" if has_role(well, "BS") else format_bit_sizes(sections)
        return gauge, "".join(f"In {well.name}, {each}. " for each in describe_suspect_logs(well))

    def _show_hole(self, found: tuple[str, str]) -> None:
        self.bits.setPlaceholderText(found[0] or "12.25; 8.5 from 1575")
        self.suspects.setText(found[1] or f"Neither was found in {self._well.name}.")
