"""Merging and renaming wells."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from lithoscope.engine.logs.merging.wells import combine_wells, rename_well
from lithoscope.engine.project.project import Project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, count_text, label


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Merge wells", "Merge")
        self._workspace, self._keys = workspace, [well.key for well in workspace.selection]
        if len(self._keys) < 2:
            self.body.addWidget(label("Select two or more wells in the list first, with Ctrl held down."))
            self.ok.setEnabled(False)
            return
        spans = {
            w.key: f"{w.name} ({w.depth[0]:g} to {w.depth[-1]:g} {w.depth_unit})" for w in workspace.selection
        }
        self.into, form = Choice(spans), QFormLayout()
        form.addRow("Merge into", self.into)
        about = (
            f"The logs of {count_text(len(spans), 'well')} become runs of one borehole. "
            "It has the name of this one, and the tops, core and paint of all. "
            "Where they conflict, this one wins."
        )
        self.body.addWidget(label(about, muted=True))
        self.body.addLayout(form)

    def apply(self) -> None:
        keys = list(dict.fromkeys([self.into.value, *self._keys]))

        def merge(project: Project) -> Project:
            wells = [project.wells[key] for key in keys if key in project.wells]
            if len(wells) < 2:
                return project
            return project.without_wells([well.key for well in wells[1:]]).with_wells([combine_wells(*wells)])

        workspace = self._workspace
        workspace.change("Merge wells", merge, lambda: workspace.select(keys[:1]))


class RenameDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Rename the well", "Rename")
        self._workspace, self._well = workspace, workspace.well or workspace.wells[0]
        self.name, form = QLineEdit(self._well.name), QFormLayout()
        self.name.setMinimumWidth(280)
        self.name.selectAll()
        form.addRow("Name", self.name)
        self.body.addLayout(form)

    def apply(self) -> None:
        name = rename_well(self._well, self.name.text()).name
        self._workspace.change_wells(
            "Rename the well", [self._well.key], lambda well: rename_well(well, name)
        )
