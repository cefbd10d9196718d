"""What every kind of run asks for: wells, inputs, samples and a seed. Each reopens as it was last left."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.logs.inputs.values import default_inputs
from lithoscope.engine.storage.records import from_record, to_record
from lithoscope.engine.wells.well import Well
from lithoscope.gui.dialogs.training.input_picker import InputPicker
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, button, check, column, label, number, row
from lithoscope.gui.widgets.selection_editor import SelectionEditor
from lithoscope.gui.widgets.well_search import spread_sample

_MANY_WELLS = 200
_SHOWING_MS = 40
_AUTOMATIC = "Automatic"
_OWN = "My choice"


class RecipeDialog(Dialog):
    """Subclasses add to `choices`, and find what they added last time in `last`."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, verb: str, wells: Sequence[Well]
    ) -> None:
        super().__init__(parent, title, verb)
        self.workspace = workspace
        self.last: Mapping[str, Any] = workspace.choices.get(title) or self.first_choices(wells)
        self.last_recipe = _read_recipe(self.last)
        self._unticked = set(self.last.get("unticked", ()))
        self._offered: list[str] = []
        self._next_step: Callable[[], None] = self.offer_inputs
        self._turn = QTimer(self, singleShot=True, interval=_SHOWING_MS)
        self._turn.timeout.connect(lambda: self._next_step())
        self.finished.connect(self._turn.stop)
        self.wells, self.picker = CheckList("Untick a well to keep it blind."), InputPicker(workspace.jobs)
        self.inputs = self.picker.list
        self.samples = SelectionEditor(workspace, lambda: self.chosen_wells)
        self.preset = Choice(
            [_AUTOMATIC, *PRESETS, _OWN], "Automatic takes the logs that most of the wells have."
        )
        self.log10 = check(
            "log10 of GR and resistivity",
            "These logs are skewed, and most methods do better on their logarithms.",
            self.last_recipe.log10,
        )
        help = "The same recipe and seed always give the same result."
        self.seed = number(self.last_recipe.seed, 0, 2**31 - 1, 0, help)

        self.form, self.columns = QFormLayout(), QHBoxLayout()
        self.form.addRow(self.samples)
        selected = button(
            "Selected",
            lambda: self._tick([well.key for well in workspace.selection]),
            "Those selected in the browser",
        )
        every = button("All", lambda: self._tick(self._offered))
        self.columns.addLayout(column(label("Wells", bold=True), self.wells, row(every, selected)), 3)
        self.columns.addLayout(column(label("Inputs", bold=True), self.preset, self.picker, self.log10), 3)
        self.columns.setSpacing(10)
        self.body.addLayout(self.columns, 1)

        self.preset.choose(self.last.get("preset"))
        self.picker.scales = dict(self.last_recipe.scales)
        self.inputs.offer({name: name for name in self.last_recipe.inputs}, self.last_recipe.inputs)
        self.offer_wells(wells)
        self.picker.take_logarithms(self.log10.isChecked())
        self.log10.toggled.connect(self.picker.take_logarithms)
        self.samples.show_selection(self.last_recipe.selection)
        self.wells.itemChanged.connect(self._follow_ticks)
        self.preset.currentIndexChanged.connect(self._follow_preset)
        self.inputs.itemChanged.connect(lambda: self.preset.choose(_OWN))
        self.finished.connect(self.picker.stop)
        self.accepted.connect(lambda: workspace.choices.update({title: self.choices()}))

    @property
    def chosen_wells(self) -> list[Well]:
        return self.workspace.find_wells(key for key in self._offered if key not in self._unticked)

    def recipe(self) -> Recipe:
        for what, chosen in ("well", self.wells), ("input", self.inputs):
            if not chosen.ticked:
                raise LithoscopeError(f"Tick at least one {what}.")
        inputs = tuple(self.inputs.ticked)
        return Recipe(
            inputs=inputs,
            log10=self.log10.isChecked(),
            seed=int(self.seed.value()),
            scales={name: scale for name, scale in self.picker.scales.items() if name in inputs},
            selection=self.samples.selection,
        )

    def choices(self) -> dict[str, Any]:
        """What to reopen with, as JSON."""
        self._note_unticked()
        recipe = to_record(self.recipe())
        return {"unticked": sorted(self._unticked), "preset": self.preset.value, "recipe": recipe}

    def first_choices(self, wells: Sequence[Well]) -> Mapping[str, Any]:
        """Where this dialog has not been used before, the wells kept blind from Train stay blind."""
        return {"unticked": self.workspace.choices.get("Train", {}).get("unticked", ())}

    def automatic_inputs(self, wells: Sequence[Well]) -> Sequence[str]:
        return default_inputs(wells)

    def offer_wells(self, wells: Sequence[Well]) -> None:
        """All are ticked, but for those that the user has unticked, now or last time."""
        self._do_in_turn(partial(self._list_wells, wells), len(wells))

    def _list_wells(self, wells: Sequence[Well]) -> None:
        self._offered = [well.key for well in wells]
        self.wells.offer({well.key: well.name for well in wells}, set(self._offered) - self._unticked)
        longest = max((well.name for well in wells), key=len, default="")
        self.wells.setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 56, 260))
        self._do_in_turn(self.offer_inputs, len(wells))

    def _do_in_turn(self, step: Callable[[], None], well_count: int) -> None:
        """With many wells the dialog is drawn first, so that the window does not seem to hang."""
        self._turn.stop()
        if well_count > _MANY_WELLS:
            self._next_step = step
            self._turn.start()
        else:
            step()

    def offer_inputs(self) -> None:
        wells = spread_sample(self.chosen_wells)
        presets = {_AUTOMATIC: self.automatic_inputs(wells), **PRESETS}
        self.picker.offer(wells, presets.get(self.preset.value, self.inputs.ticked))
        self.samples.recount()

    def _note_unticked(self) -> None:
        self._unticked = (self._unticked | set(self._offered)) - set(self.wells.ticked)

    def _tick(self, keys: list[str]) -> None:
        self.wells.tick(keys)
        self._follow_ticks()

    def _follow_ticks(self) -> None:
        self._note_unticked()
        self.offer_inputs()

    def _follow_preset(self) -> None:
        if self.preset.value != _OWN:
            self.offer_inputs()


def _read_recipe(choices: Mapping[str, Any]) -> Recipe:
    try:
        return from_record(choices["recipe"], Recipe)
    except (KeyError, TypeError, ValueError):  # there is none, or another version of Lithoscope wrote it
        return Recipe()
