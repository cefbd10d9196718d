"""What every kind of run asks for: wells, inputs, methods, samples and a seed. Each reopens as left."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QFormLayout, QGroupBox, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.evaluation.run import SPLITS, AnyRun
from lithoscope.engine.evaluation.validation import evaluate
from lithoscope.engine.learning.input_choice import find_input
from lithoscope.engine.learning.recipe import Recipe, Value
from lithoscope.engine.logs.inputs.standard import INPUTS, PRESETS, SCALES, SKEWED
from lithoscope.engine.logs.inputs.values import available_inputs, default_inputs, input_name_of
from lithoscope.engine.methods.registry import DEFAULT_METHOD
from lithoscope.engine.storage.records import from_record, to_record
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.jobs import Jobs
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import (
    KEY,
    CheckList,
    Choice,
    button,
    check,
    column,
    fill,
    label,
    number,
    row,
)
from lithoscope.gui.widgets.selection_editor import SelectionEditor
from lithoscope.gui.widgets.settings_form import SettingsForm
from lithoscope.gui.widgets.well_search import spread_sample

Settings = Mapping[str, Mapping[str, Value]]
"""By ticked method, the settings that differ from its defaults."""
_MANY_WELLS = 200
_SHOWING_MS = 40
_AUTOMATIC = "Automatic"
_OWN = "My choice"


class InputPicker(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._wells: Sequence[Well] = ()
        self._counts: dict[str, int] = {}
        self._suggested: dict[str, str] = {}
        self._takes_logarithms = True
        self.scales: dict[str, str] = {}
        """Those that the user has chosen in place of the suggestion."""
        self.list, self.caption = CheckList(), label("")
        self.scale = Choice(help="Logarithmic suits what spans decades. Categories suit codes and names.")
        self.scale.activated.connect(self._choose_scale)
        self.list.itemChanged.connect(self.list.setCurrentItem)
        self.list.itemChanged.connect(self._suggest_scales)
        self.list.currentRowChanged.connect(self._suggest_scales)
        fill(self, column(self.list, row(self.caption, self.scale)))

    @property
    def current(self) -> str:
        item = self.list.currentItem()
        return item.data(KEY) if item else ""

    def offer(self, wells: Sequence[Well], ticked: Collection[str]) -> None:
        """Every input of these wells, apart from the curve that holds their core."""
        labels = {input_name_of(well.core.curve) for well in wells if well.core.curve}
        self._wells, self._suggested = wells, {name: each.scale for name, each in INPUTS.items()}
        self._counts = {name: count for name, count in available_inputs(wells).items() if name not in labels}
        tips = {name: heading.description for well in wells for name, heading in well.headings.items()}
        tips |= {name: each.description for name, each in INPUTS.items()}
        tips |= {formula.name: formula.expression for well in wells[:1] for formula in well.formulas}
        self.list.offer(list(self._counts), ticked, tips)
        self._suggest_scales()

    def take_logarithms(self, is_wanted: bool) -> None:
        """If not, no input is modelled as a logarithm unless the user says so."""
        self._takes_logarithms = is_wanted
        self._show_scales()

    def _suggest_scales(self) -> None:
        """A suggestion needs the samples, so it is made on a worker, and only for inputs in use."""
        wells = self._wells
        names = [name for name in (*self.list.ticked, self.current) if name and name not in self._suggested]

        def show(found: dict[str, str]) -> None:
            self._suggested |= found
            self._show_scales()

        if names:
            self._jobs.quietly(
                self, lambda: {name: _suggest_scale(wells, name) for name in steps(names)}, show
            )
        self._show_scales()

    def _show_scales(self) -> None:
        with QSignalBlocker(self.list):
            for item in map(self.list.item, range(self.list.count())):
                item.setText(self._describe(item.data(KEY)))
        name = self.current
        self.caption.setText(f"Scale of {name}" if name else "Scale")
        self.scale.setEnabled(bool(name))
        suggested = self._suggestion(name)
        self.scale.offer(
            {None: f"{suggested} (suggested)" if suggested else "suggested"} | {s: s for s in SCALES}
        )
        self.scale.choose(self.scales.get(name))

    def _suggestion(self, name: str) -> str:
        scale = "log" if name in SKEWED else self._suggested.get(name, "")
        return "linear" if scale == "log" and not self._takes_logarithms else scale

    def _describe(self, name: str) -> str:
        marks = []
        scale = self.scales.get(name) or self._suggestion(name)
        if scale and (scale != "linear" or name in self.scales):
            marks.append(scale)
        if self._counts.get(name, 0) < len(self._wells):
            marks.append(f"{self._counts[name]} of {len(self._wells)} wells")
        return f"{name}  ({', '.join(marks)})" if marks else name

    def _choose_scale(self) -> None:
        self.scales.pop(self.current, None)
        if self.scale.value:
            self.scales[self.current] = self.scale.value
        self._show_scales()


def _suggest_scale(wells: Sequence[Well], name: str) -> str:
    try:
        return find_input(wells, name).scale
    except LithoscopeError:  # training will say what is wrong with it
        return ""


class MethodPicker(CheckList):
    def __init__(self, estimators: Mapping[str, type[Any]], last: Settings | None) -> None:
        """`estimators` are the classes, by the names of their methods."""
        super().__init__("Tick the methods to run. Click one to see its settings.")
        last = last or {DEFAULT_METHOD: {}}
        self.offer({name: f"{kind.title} ({name})" for name, kind in estimators.items()}, last)
        self.setFixedHeight(self.sizeHintForRow(0) * len(estimators) + 6)
        self.forms = {name: SettingsForm(kind) for name, kind in estimators.items()}
        self._pages = QStackedWidget()
        for name, form in self.forms.items():
            form.fill(last.get(name, {}))
            self._pages.addWidget(form)
        self.currentRowChanged.connect(self._pages.setCurrentIndex)
        self.itemChanged.connect(self.setCurrentItem)
        self.setCurrentRow(list(estimators).index(next(iter(self.ticked), DEFAULT_METHOD)))

    @property
    def settings(self) -> Settings:
        return {name: self.forms[name].changed for name in self.ticked}

    def make_recipes(self, shared: Recipe) -> Sequence[Recipe]:
        if not self.ticked:
            raise LithoscopeError("Tick at least one method.")
        return [replace(shared, method=name, settings=settings) for name, settings in self.settings.items()]

    def lay_out(self) -> QVBoxLayout:
        """The list under its heading, and below it the settings of the method that was clicked."""
        group = QGroupBox()
        group.setLayout(column(self._pages))
        return column(label("Methods", bold=True), self, group)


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
        self.inputs.offer(self.last_recipe.inputs, self.last_recipe.inputs)
        self.offer_wells(wells)
        self.picker.take_logarithms(self.log10.isChecked())
        self.log10.toggled.connect(self.picker.take_logarithms)
        self.samples.show_selection(self.last_recipe.selection)
        self.wells.itemChanged.connect(self._follow_ticks)
        self.preset.currentIndexChanged.connect(self._follow_preset)
        self.inputs.itemChanged.connect(lambda: self.preset.choose(_OWN))
        self.finished.connect(lambda: workspace.jobs.drop(self.picker))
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

    def add_validation_rows(self, help: str) -> None:
        self.split = Choice({key: text for key, text in SPLITS.items() if key != "blocks"}, help)
        self.form.addRow("Validation", self.split)
        self.form.addRow("Seed", self.seed)

    def add_methods_and_options(self, estimators: Mapping[str, type[Any]]) -> MethodPicker:
        """Two more columns: the methods to tick, and `form`."""
        methods = MethodPicker(estimators, self.last.get("settings"))
        self.columns.addLayout(methods.lay_out(), 5)
        self.columns.addLayout(column(label("Options", bold=True), self.form, None), 4)
        self.resize(1200, 540)
        return methods

    def train(
        self, title: str, recipes: Sequence[Recipe], scheme: Scheme | None, add_runs: Callable[..., None]
    ) -> None:
        """On the ticked wells, as they are when the job's turn comes."""
        workspace, keys, split = self.workspace, self.wells.ticked, self.split.value

        def evaluate_each() -> list[AnyRun]:
            wells = workspace.find_wells(keys)
            return [evaluate(wells, recipe, scheme, split) for recipe in steps(recipes)]

        workspace.jobs.run(title, evaluate_each, add_runs)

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
