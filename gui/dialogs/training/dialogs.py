"""The dialogs that train classifiers, run the comparison study, and find electrofacies."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QGroupBox, QStackedWidget, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import SPLITS, Run
from lithoscope.engine.evaluation.validation import evaluate
from lithoscope.engine.formats.schemes import fitting_schemes
from lithoscope.engine.learning.electrofacies import find_electrofacies
from lithoscope.engine.learning.examples import core_labels
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs import default_inputs
from lithoscope.engine.methods.registry import DEFAULT_METHOD, METHODS, classifier_class
from lithoscope.engine.wells.paint import painted_labels
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS
from lithoscope.engine.workflows.study import study_recipes
from lithoscope.gui.dialogs.training.classifying import classify
from lithoscope.gui.dialogs.training.recipe_dialog import RecipeDialog
from lithoscope.gui.dialogs.training.settings_form import SettingsForm
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import CheckList, Choice, check, column, label, number

_SPLIT_HELP = (
    "Holding out whole wells shows how the model will do on the next well; with one cored well, depth blocks "
    "are held out. The report's random split puts each test sample's neighbours in training, and flatters."
)


class _CoreDialog(RecipeDialog):
    """A run that learns from core."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str, verb: str) -> None:
        wells = sorted(
            (well for well in workspace.wells if well.core.descriptions or painted_labels(well.paint)),
            key=lambda well: well.name,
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
        self.split = Choice({key: text for key, text in SPLITS.items() if key != "blocks"}, _SPLIT_HELP)
        self.form.addRow("Scheme", self.scheme)
        self.form.addRow("Validation", self.split)
        self.form.addRow("Seed", self.seed)

    def run_all(self, title: str, recipes: Sequence[Recipe]) -> None:
        wells, scheme, split, workspace = (
            self.chosen_wells,
            self.scheme.value,
            self.split.value,
            self.workspace,
        )
        for recipe in recipes:
            recipe.estimator()  # a bad setting is reported while the dialog is still open
        if scheme != workspace.project.scheme:
            workspace.edit("Choose scheme", workspace.project.with_scheme(scheme))
        scheme = workspace.project.core_scheme

        def announce() -> None:
            workspace.wanted.emit("Results")
            workspace.say(
                "Trained. Select wells and press Classify.", workspace.run.notes if workspace.run else ()
            )

        self.start(
            title, lambda: [evaluate(wells, recipe, scheme, split) for recipe in steps(recipes)], announce
        )


class TrainDialog(_CoreDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Train", "Train")
        self.methods, pages = (
            CheckList("Tick the methods to run. Click one to see its settings."),
            QStackedWidget(),
        )
        self.methods.offer(
            {name: f"{classifier_class(name).title} ({name})" for name in METHODS}, [DEFAULT_METHOD]
        )
        self.methods.setFixedHeight(self.methods.sizeHintForRow(0) * len(METHODS) + 6)
        self.settings = {name: SettingsForm(name) for name in METHODS}
        for form in self.settings.values():
            pages.addWidget(form)
        self.methods.currentRowChanged.connect(pages.setCurrentIndex)
        self.methods.setCurrentRow(list(METHODS).index(DEFAULT_METHOD))
        group = QGroupBox()
        group.setLayout(column(pages))
        self.columns.addLayout(column(label("Methods", bold=True), self.methods, group), 5)
        self.equalise = check(
            "Equalise classes",
            "Redraw the training samples so that rare facies count as much as common ones.",
        )
        self.use_edits = check(
            "Learn from painted facies too",
            "Painted intervals train the model, but are never scored against.",
        )
        self.use_edits.setEnabled(any(painted_labels(well.paint) for well in self.chosen_wells))
        self._unit = self.chosen_wells[0]
        self.min_bed = number(
            0,
            0,
            1e5,
            2,
            "The most probable facies log with no bed thinner than this.",
            f" {self._unit.depth_unit}",
        )
        self.min_bed.setSpecialValueText("None")
        self.form.addRow("Minimum bed", self.min_bed)
        self.form.addRow(self.equalise)
        self.form.addRow(self.use_edits)
        self.columns.addLayout(column(label("Options", bold=True), self.form, None), 4)
        self.resize(1080, 500)

    def apply(self) -> None:
        if not self.methods.ticked:
            raise LithoscopeError("Tick at least one method.")
        shared = replace(
            self.recipe(),
            equalise=self.equalise.isChecked(),
            use_edits=self.use_edits.isChecked(),
            min_bed=self.min_bed.value() * self._unit.metres,
        )
        self.run_all(
            "Train",
            [replace(shared, method=m, settings=self.settings[m].changed) for m in self.methods.ticked],
        )


class StudyDialog(_CoreDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Comparison study", "Run the study")
        self.split.choose("random")
        self.preset.choose("Dubois 2004")
        self.body.addLayout(self.form)
        about = (
            "As Dubois, Bohling and Chakrabarti (2004): the Bayes, fuzzy and network classifiers "
            "on one shared split, "
            "with and without PE, then the network with log10 switched, and with equalised classes."
        )
        self.body.insertWidget(0, label(about, muted=True))
        self.resize(560, 520)

    def apply(self) -> None:
        self.run_all("Run the study", study_recipes(self.chosen_wells, self.recipe()))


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

        self.start("Find electrofacies", lambda: [Run(find_electrofacies(wells, groups, recipe))], show)
