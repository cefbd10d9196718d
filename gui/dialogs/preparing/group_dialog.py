"""Grouping mnemonics under one name, or giving them a role, in every well."""

from collections import Counter

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from lithoscope.engine.logs.processing.aliases import (
    aliases_of,
    group_curves,
    keep_alias,
    kept_aliases,
    make_alias,
    without_alias,
)
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.project.project import Project
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, check, count_text, label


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
        form = QFormLayout()
        form.addRow("Role or name", self.name)
        form.addRow("Curves", self.curves)
        form.addRow("", self.keep)
        about = (
            "Choose a role or type a name, and tick the mnemonics that it goes by. "
            "This holds for every well, and a model trained afterwards takes it to new wells."
        )
        self.body.addWidget(label(about, muted=True))
        self.body.addLayout(form)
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
