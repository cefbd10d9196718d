"""The dialog that finds electrofacies."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.electrofacies import find_electrofacies
from lithoscope.engine.logs.inputs import default_inputs
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS
from lithoscope.gui.dialogs.training.classifying import classify
from lithoscope.gui.dialogs.training.recipe_dialog import RecipeDialog
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import column, label, number
from lithoscope.gui.widgets.settings_form import SettingsForm


class ElectrofaciesDialog(RecipeDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Find electrofacies", "Find", workspace.wells)
        self.groups = number(
            4,
            2,
            30,
            0,
            "Numbered from cleanest to shaliest. Name and merge them in Facies > Edit scheme.",
        )
        self.settings = SettingsForm("som")
        self.form.addRow("Electrofacies", self.groups)
        self.form.addRow("Seed", self.seed)
        self.columns.addLayout(column(label("Map", bold=True), self.form, self.settings, None), 4)
        self.resize(800, 440)

    def automatic_inputs(self, wells: Sequence[Well]) -> Sequence[str]:
        return [name for name in default_inputs(wells) if name not in ZONE_INPUTS]

    def apply(self) -> None:
        wells, groups, workspace = self.chosen_wells, int(self.groups.value()), self.workspace
        recipe = replace(self.recipe(), settings=self.settings.changed)

        def show() -> None:
            workspace.wanted.emit("Self-organising map")
            classify(workspace, wells)

        self.start("Find electrofacies", lambda wells: [Run(find_electrofacies(wells, groups, recipe))], show)
