"""What every kind of run asks for: wells, inputs and a seed."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs import INPUTS, PRESETS, default_inputs, has_input
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import CheckList, Choice, Dialog, button, check, column, label, number, row

_SURVEYED = 200  # wells looked at to say which inputs they have


class RecipeDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, verb: str, wells: Sequence[Well]
    ) -> None:
        super().__init__(parent, title, verb)
        self.workspace = workspace
        self.wells, self.inputs = CheckList(), CheckList()
        self.wells.offer({well.key: well.name for well in wells}, [well.key for well in wells])
        self.wells.itemChanged.connect(self.offer_inputs)
        self.preset = Choice(
            ["Automatic", *PRESETS, "My choice"], "Automatic takes the logs that most of the wells have."
        )
        self.preset.currentIndexChanged.connect(self._preset_changed)
        self.inputs.itemChanged.connect(lambda: self.preset.choose("My choice"))
        self.log10 = check(
            "log10 of GR and resistivity",
            "These logs are skewed, and most methods do better on their logarithms.",
            True,
        )
        self.seed = number(0, 0, 2**31 - 1, 0, "The same recipe and seed always give the same result.")
        self.form, self.columns = QFormLayout(), QHBoxLayout()
        selected = button(
            "Selected",
            lambda: self._tick([well.key for well in workspace.selection]),
            "Those selected in the browser",
        )
        every = button("All", lambda: self._tick([well.key for well in wells]))
        self.columns.addLayout(column(label("Wells", bold=True), self.wells, row(every, selected)), 3)
        self.columns.addLayout(column(label("Inputs", bold=True), self.preset, self.inputs, self.log10), 3)
        self.columns.setSpacing(10)
        self.body.addLayout(self.columns, 1)
        self.offer_inputs()

    @property
    def chosen_wells(self) -> list[Well]:
        return [self.workspace.project.wells[key] for key in self.wells.ticked]

    def recipe(self) -> Recipe:
        for what, chosen in ("well", self.wells), ("input", self.inputs):
            if not chosen.ticked:
                raise LithoscopeError(f"Tick at least one {what}.")
        return Recipe(
            inputs=tuple(self.inputs.ticked), log10=self.log10.isChecked(), seed=int(self.seed.value())
        )

    def automatic_inputs(self, wells: Sequence[Well]) -> Sequence[str]:
        return default_inputs(wells)

    def offer_inputs(self) -> None:
        wells = self.chosen_wells[:_SURVEYED]
        counts = {name: sum(has_input(well, name) for well in wells) for name in INPUTS}
        ticked = {"Automatic": self.automatic_inputs(wells), **PRESETS}.get(
            self.preset.value, self.inputs.ticked
        )
        texts = {
            name: name if n == len(wells) else f"{name}  ({n} of {len(wells)} wells)"
            for name, n in counts.items()
            if n
        }
        self.inputs.offer(texts, ticked, {name: item.description for name, item in INPUTS.items()})

    def start(self, title: str, work: Callable[[], list[Run]], then: Callable[[], object]) -> None:
        workspace = self.workspace

        def done(runs: list[Run]) -> None:
            project = workspace.project
            for run in runs:
                project = project.with_runs([run.with_name(project.free_name(run.name))])
            workspace.edit(title, project.with_layout(compare=True) if runs[1:] else project)
            workspace.use_run(max(runs, key=lambda run: np.nan_to_num(run.metrics().correct)).key)
            then()

        workspace.jobs.run(title, work, done)

    def _tick(self, keys: list[str]) -> None:
        self.wells.tick(keys)
        self.offer_inputs()

    def _preset_changed(self) -> None:
        if self.preset.value != "My choice":
            self.offer_inputs()
