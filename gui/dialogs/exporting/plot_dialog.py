"""Log plots as PDF."""

from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from lithoscope.gui.dialogs.exporting.scopes import well_scopes
from lithoscope.gui.plotting.paper import PAPERS
from lithoscope.gui.plotting.tracks.pdf import SCALES, write_log_plots
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, check, label


class PlotDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Log plots as PDF", "Save…")
        self._workspace, well = workspace, workspace.well or workspace.wells[0]
        self.wells = Choice(well_scopes(workspace.selection, workspace.wells, "well"))
        self.scale = Choice(
            {scale: f"1:{scale}" for scale in SCALES},
            "True when printed at actual size. 1:240 is 5 inches to 100 ft.",
        )
        self.scale.choose(240 if well.depth_unit == "ft" else 500)
        self.paper = Choice(PAPERS.keys())
        self.lit = check(
            "Only the selected depths", "From the first to the last sample that is lit up in each well."
        )
        self.lit.setEnabled(bool(workspace.highlight))
        form = QFormLayout()
        for text, widget in (
            ("Wells", self.wells),
            ("Scale", self.scale),
            ("Paper", self.paper),
            ("", self.lit),
        ):
            form.addRow(text, widget)
        self.body.addLayout(form)
        self.body.addWidget(label("The tracks are those of the log view.", muted=True))
        self.setMinimumWidth(340)

    def apply(self) -> bool:
        workspace, wells, contents = self._workspace, self.wells.value, contents_of(self._workspace)
        scale, paper = self.scale.value, self.paper.value
        rows = workspace.highlight if self.lit.isChecked() else {}

        def write(path: Path) -> None:
            write_log_plots(path, wells, contents, scale, paper, rows)

        name = wells[0].name if len(wells) == 1 else "log plots"
        return file_dialogs.save_as(self, workspace, "log plots", name, file_dialogs.PDF, write)
