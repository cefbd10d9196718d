"""The dialog that trains a model of a curve, or of a measurement on plugs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.run import CurveRun
from lithoscope.engine.learning.curves.labels import default_curve_inputs
from lithoscope.engine.learning.curves.target import Target, available_targets, identify_target
from lithoscope.engine.methods.registry import CURVE_METHODS, regressor_class
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.training.recipe_dialog import RecipeDialog
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, row
from lithoscope.gui.widgets.well_search import sort_wells

_SCALES = {
    "": "By its unit and values",
    "linear": "Linear",
    "log": "Logarithmic",
    "fraction": "A fraction or percentage",
}


class CurveDialog(RecipeDialog):
    _target: Target | None = None

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        wells = sort_wells(workspace.wells)
        super().__init__(parent, workspace, "Predict a curve", "Train", wells)
        self._all_wells = wells
        self.log10.setText("log10 of resistivity")
        targets = {
            name: name if count == len(wells) else f"{name}  ({count} of {len(wells)} wells)"
            for name, count in available_targets(wells).items()
        }
        help = "A log, an interpreted curve, a formula or a measurement on plugs."
        self.target = Choice(targets, help, "Choose what to predict")
        self.target.currentIndexChanged.connect(self._offer_for_target)
        help = "Permeability and resistivity are modelled as logarithms, and a fraction stays within 0 and 1."
        self.scale = Choice(_SCALES, help, chosen=self.last.get("scale"))
        self.body.insertLayout(0, row("Target", self.target, "Scale", self.scale, None))
        self.add_validation_rows("Holding out whole wells shows how the model will do on the next well.")
        self.methods = self.add_methods_and_options({name: regressor_class(name) for name in CURVE_METHODS})
        self.picker.scales.setdefault("GR", "linear")
        self.target.choose(self.last.get("target"))

    def choices(self) -> dict[str, Any]:
        own = {"target": self.target.value, "scale": self.scale.value, "settings": self.methods.settings}
        return super().choices() | own

    def automatic_inputs(self, wells: Sequence[Well]) -> Sequence[str]:
        return default_curve_inputs(wells, self._target) if self._target else ()

    def apply(self) -> None:
        if not self.target.value:
            raise LithoscopeError("Choose the target: the curve or plug measurement to predict.")
        shared = replace(self.recipe(), target=self.target.value, target_scale=self.scale.value)
        # Left to choose, training also looks at the samples, for copies of the target.
        if self.preset.value == "Automatic" and shared.scales.keys() <= {"GR"}:
            shared = replace(shared, inputs=())
        recipes = self.methods.make_recipes(shared)
        for recipe in recipes:
            recipe.regressor()  # a bad setting is reported while the dialog is still open
        self.train(f"Training for {shared.target}", recipes, None, partial(_add_runs, self.workspace))

    def _offer_for_target(self) -> None:
        """Only the wells that have the target can train."""
        name, wells = self.target.value, self._all_wells
        self._target = identify_target(wells, name) if name else None
        if self._target:
            wells = list(filter(self._target.is_in, wells))
        self.offer_wells(wells)


def _add_runs(workspace: Workspace, runs: list[CurveRun]) -> None:
    best = min(runs, key=lambda run: run.metrics().rmse)
    workspace.add_runs(f"Train for {best.model.target.name}", runs, best)
    workspace.say(f"Trained. Press Predict to add {best.model.target.name} to wells.", best.notes)
