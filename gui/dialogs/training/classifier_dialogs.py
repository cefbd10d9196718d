"""The dialogs that train classifiers, and run the comparison study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.costs import load_costs
from lithoscope.engine.formats.schemes import fitting_schemes
from lithoscope.engine.learning.recipe import Recipe, study_recipes
from lithoscope.engine.methods.registry import METHODS, classifier_class
from lithoscope.engine.storage.records import to_record
from lithoscope.engine.wells.cored_well import core_labels
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.training.recipe_dialog import RecipeDialog
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets import file_dialogs
from lithoscope.gui.widgets.forms import Choice, check, label, number
from lithoscope.gui.widgets.well_search import sort_wells

_DECISIONS = {"likeliest": "Likeliest facies", "neighbours": "Neighbours", "costs": "Cost table…"}
_DECISION_HELP = (
    "How probabilities become a facies. By neighbours, a near miss counts as half a mistake. "
    "A cost table gives the cost of each confusion."
)
_SPLIT_HELP = (
    "Holding out whole wells shows how the model will do on the next well; with one cored well, depth blocks "
    "are held out. The random split of Dubois and others (2004) puts each test sample's neighbours in "
    "training, and flatters."
)


class _CoreDialog(RecipeDialog):
    """A run that learns from core."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str, verb: str) -> None:
        wells = sort_wells(
            well for well in workspace.wells if well.core.descriptions or painted_labels(well.paint)
        )
        if not wells:
            raise LithoscopeError(
                "No well has core facies yet. Use File > Import > Core, or Core from a curve. "
                "With no core at all, use Facies > Find electrofacies."
            )
        super().__init__(parent, workspace, title, verb, wells)
        project, labels = workspace.project, core_labels(wells)
        known = (*filter(None, [project.scheme]), *project.schemes, *fitting_schemes(labels))
        fitting = {
            scheme: scheme.name for scheme in known if scheme == project.scheme or not scheme.unknown(labels)
        }
        self.scheme = Choice(
            fitting,
            "Names, colours, neighbours and key facies. Those that fit the core are listed.",
            "From the labels",
        )
        self.scheme.choose(project.scheme)
        self.form.addRow("Scheme", self.scheme)
        self.add_validation_rows(_SPLIT_HELP)
        self.split.choose(self.last.get("split"))

    def choices(self) -> dict[str, Any]:
        return super().choices() | {"split": self.split.value}

    def run_all(self, title: str, recipes: Sequence[Recipe]) -> None:
        scheme, workspace = self.scheme.value, self.workspace
        for recipe in recipes:
            recipe.estimator()  # a bad setting is reported while the dialog is still open
        if scheme != workspace.project.scheme:
            workspace.edit("Choose scheme", workspace.project.with_scheme(scheme))

        def add_runs(runs: list[Run]) -> None:
            best = max(runs, key=lambda run: np.nan_to_num(run.metrics().correct))
            workspace.add_runs(title, runs, best)
            workspace.wanted.emit("Scores")
            workspace.say("Trained. Select wells and press Classify.", best.notes)

        self.train(title, recipes, workspace.project.core_scheme, add_runs)


class TrainDialog(_CoreDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Train", "Train")
        last = self.last_recipe
        self.equalise = check(
            "Equalise classes",
            "Redraw the training samples so that rare facies count as much as common ones.",
            last.equalise,
        )
        self.use_edits = check(
            "Learn from painted facies too",
            "Painted intervals train the model, but are never scored against.",
        )
        self.use_edits.setEnabled(any(painted_labels(well.paint) for well in workspace.wells))
        self.use_edits.setChecked(last.use_edits and self.use_edits.isEnabled())
        self.everywhere = check(
            "Classify everywhere",
            "Also outside the zones and depths in which the core lies.",
            last.everywhere,
        )
        self._first_well = (self.chosen_wells or workspace.wells)[0]
        self.min_bed = number(
            last.min_bed / self._first_well.metres,
            0,
            1e5,
            2,
            "The most probable facies log with no bed thinner than this.",
            f" {self._first_well.depth_unit}",
        )
        self.min_bed.setSpecialValueText("None")
        self.decision, self._costs = Choice(_DECISIONS, _DECISION_HELP, chosen=last.decision), last.costs
        self.decision.activated.connect(lambda: self.attempt(self._choose_costs))
        self.form.addRow("Decide by", self.decision)
        self.form.addRow("Minimum bed", self.min_bed)
        self.form.addRow(self.equalise)
        self.form.addRow(self.use_edits)
        self.form.addRow(self.everywhere)
        self.methods = self.add_methods_and_options({name: classifier_class(name) for name in METHODS})

    def first_choices(self, wells: Sequence[Well]) -> Mapping[str, Any]:
        """A project from a script or an earlier Lithoscope holds no choices, but its run tells them."""
        run = self.workspace.run
        if not (run and set(run.well_keys) & self.workspace.project.wells.keys()):
            return {}
        recipe = run.model.recipe
        return {
            "unticked": [well.key for well in wells if well.key not in run.well_keys],
            "preset": "My choice" if recipe.inputs else "Automatic",
            "recipe": to_record(recipe),
            "settings": {recipe.method: recipe.settings},
        }

    def choices(self) -> dict[str, Any]:
        return super().choices() | {"settings": self.methods.settings}

    def recipe(self) -> Recipe:
        return replace(
            super().recipe(),
            decision=self.decision.value,
            costs=self._costs if self.decision.value == "costs" else None,
            equalise=self.equalise.isChecked(),
            use_edits=self.use_edits.isChecked(),
            everywhere=self.everywhere.isChecked(),
            min_bed=self.min_bed.value() * self._first_well.metres,
        )

    def apply(self) -> None:
        self.run_all("Train", self.methods.make_recipes(self.recipe()))

    def _choose_costs(self) -> None:
        """If the user picks no usable table, an earlier one stays."""
        if self.decision.value != "costs":
            return
        try:
            if path := file_dialogs.file(self, "The cost of each mistake", file_dialogs.TABLES):
                self._costs = load_costs(path)
        finally:
            if self._costs is None:
                self.decision.choose("likeliest")


class StudyDialog(_CoreDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Comparison study", "Run the study")
        self.split.choose(self.last.get("split", "random"))
        self.preset.choose(self.last.get("preset", "Dubois 2004"))
        self.body.addLayout(self.form)
        about = (
            "As Dubois, Bohling and Chakrabarti (2004): the Bayes, fuzzy and network classifiers "
            "on one shared split, "
            "with and without PE, then the network with log10 switched, and with equalised classes."
        )
        self.body.insertWidget(0, label(about, muted=True))
        self.resize(600, 620)

    def apply(self) -> None:
        self.run_all("Run the study", study_recipes(self.chosen_wells, self.recipe()))
