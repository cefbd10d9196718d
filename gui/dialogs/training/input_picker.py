"""Choosing inputs among the logs, curves, formulas and zones of some wells, each with its scale."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.learning.input_choice import find_input
from lithoscope.engine.logs.inputs.standard import INPUTS, SCALES, SKEWED
from lithoscope.engine.logs.inputs.values import available_inputs, input_name_of
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.jobs import Jobs
from lithoscope.gui.widgets.forms import KEY, CheckList, Choice, column, label, row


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
        self.setLayout(layout := column(self.list, row(self.caption, self.scale)))
        layout.setContentsMargins(0, 0, 0, 0)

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
        self.list.offer({name: name for name in self._counts}, ticked, tips)
        self._suggest_scales()

    def take_logarithms(self, is_wanted: bool) -> None:
        """If not, no input is modelled as a logarithm unless the user says so."""
        self._takes_logarithms = is_wanted
        self._show_scales()

    def stop(self) -> None:
        self._jobs.drop(self)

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
