"""The choices from which electrofacies are found: wells, inputs, method and seed."""

from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.clusters.finding import default_cluster_inputs
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.values import available_inputs
from lithoscope.engine.methods.registry import CLUSTER_METHODS, clusterer_class
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, button, count_text, label, number, row, tip
from lithoscope.gui.widgets.selection_editor import SelectionButton
from lithoscope.gui.widgets.settings_form import SettingsForm
from lithoscope.gui.widgets.well_search import spread_sample


class Controls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._settings: dict[str, dict] = {}
        self._is_automatic = True
        self.scope = Choice({"all": "All wells", "selected": "Selected wells"})
        self.method = Choice(
            {name: clusterer_class(name).title.partition(",")[0] for name in CLUSTER_METHODS}
        )
        self.inputs = CheckList()
        self.seed = number(0, 0, 2**31 - 1, 0, "The same choices and seed always give the same result.")
        form = QFormLayout()
        form.addRow("Wells", self.scope)
        form.addRow("Samples", SelectionButton(workspace))
        form.addRow("Method", self.method)
        form.addRow("Seed", row(self.seed, button("Settings…", self._edit_settings)))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(form)
        layout.addWidget(label("Inputs", bold=True))
        layout.addWidget(self.inputs, 1)
        self.scope.activated.connect(self.offer_inputs)
        self.inputs.itemChanged.connect(self._keep_users_choice)
        self.method.currentIndexChanged.connect(self._explain_method)
        self._explain_method()

    @property
    def wells(self) -> list[Well]:
        return self._workspace.wells if self.scope.value == "all" else self._workspace.selection

    def recipe(self) -> Recipe:
        if not self.inputs.ticked:
            raise LithoscopeError("Tick at least one input.")
        return Recipe(
            self.method.value,
            self._settings.get(self.method.value, {}),
            tuple(self.inputs.ticked),
            seed=int(self.seed.value()),
            selection=self._workspace.project.selection,
        )

    def offer_inputs(self) -> None:
        wells = spread_sample(self.wells)
        labels = {well.core.curve for well in wells}
        texts = {
            name: name if count == len(wells) else f"{name}  ({count} of {count_text(len(wells), 'well')})"
            for name, count in available_inputs(wells).items()
            if name not in labels
        }
        self.inputs.offer(texts, default_cluster_inputs(wells) if self._is_automatic else self.inputs.ticked)

    def _keep_users_choice(self) -> None:
        self._is_automatic = False

    def _explain_method(self) -> None:
        self.method.setToolTip(tip(clusterer_class(self.method.value).summary))

    def _edit_settings(self) -> None:
        _SettingsDialog(self, self.method.value, self._settings).open()


class _SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, method: str, settings: dict[str, dict]) -> None:
        kind = clusterer_class(method)
        super().__init__(parent, kind.title)
        self._method, self._settings = method, settings
        self.form = SettingsForm(kind)
        self.form.fill(settings.get(method, {}))
        self.body.addWidget(self.form)
        self.setMinimumWidth(360)

    def apply(self) -> None:
        self._settings[self._method] = dict(self.form.changed)
