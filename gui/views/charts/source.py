"""What a chart draws: which inputs on what scales, which wells and samples, and what colours them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import available_inputs, has_input, input_for, input_values
from lithoscope.engine.summaries.statistics import LabelsOf, Pool, pool_samples
from lithoscope.engine.wells.looks import COLOURS
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names, zones_of
from lithoscope.gui.plotting.legend import Entry
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, check, label
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.selection_editor import SelectionButton
from lithoscope.gui.widgets.well_search import one_of_each_kind, sort_wells

T = TypeVar("T")
NO_FACIES = Scheme("", (Facies(0, "Samples", "#5c8fc4"),))
OTHER_COLOURS = {"well": "Well", "zone": "Zone", "curve": "A third curve", "none": "One colour"}
_MOST_IN_LEGEND = len(COLOURS)
_BANDS = 10
_BAND_COLOURS = [
    shade.name() for shade in pg.colormap.get("viridis").map(np.linspace(0, 1, _BANDS), "qcolor")
]


class Axis(NamedTuple):
    name: str
    unit: str = ""
    is_log: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_reversed(self) -> bool:
        """Whether it rises downward when it is the vertical axis, so that porosity rises upward."""
        return self.name in ("RHOB", "DT")

    def to_plot(self, values: Floats) -> Floats:
        if not self.is_log:
            return values
        return np.log10(np.maximum(values, np.min(values[values > 0], initial=1.0)))

    def from_plot(self, values: Floats) -> Floats:
        return 10.0**values if self.is_log else values


def describe_axis(wells: Sequence[Well], name: str, is_log: bool | None = None) -> Axis:
    """With the suggested scale, unless one is given. It may load a well, so it belongs on a worker."""
    found = next((input_for(well, name) for well in wells if has_input(well, name)), None)
    if found is None:
        return Axis(name, "", bool(is_log))
    return Axis(name, found.unit, found.scale == "log" if is_log is None else is_log)


class AxisChoice(QHBoxLayout):
    """An input, and a tick for a log scale, which is suggested until the user changes it."""

    def __init__(self, help: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self.input, self.log = Choice({}, help), check("Log", "A logarithmic scale")
        self.input.setMaximumWidth(self.input.fontMetrics().height() * 9)
        self._scales: dict[str, bool] = {}
        self.addWidget(self.input)
        self.addWidget(self.log)
        self.input.currentIndexChanged.connect(lambda: changed())
        self.log.clicked.connect(lambda is_log: self._scales.update({self.input.value: is_log}))
        self.log.clicked.connect(lambda: changed())

    @property
    def choice(self) -> tuple[str, bool | None]:
        """The arguments of `describe_axis`."""
        name = self.input.value or "GR"
        return name, self._scales.get(name)


class InputMenu(QPushButton):
    """The usual inputs are ticked until the user changes a tick."""

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__("Inputs", autoDefault=False)
        self._changed, self._is_automatic = changed, True
        self.chosen: list[str] = []
        self._menu = QMenu(self)
        self.setMenu(self._menu)

    def offer(self, names: Sequence[str], usual: Sequence[str]) -> None:
        wanted = usual if self._is_automatic else self.chosen
        self.chosen = [name for name in names if name in wanted]
        self.setText(f"Inputs ({len(self.chosen)})")
        self._menu.clear()
        for name in names:
            action = self._menu.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in self.chosen)
            action.triggered.connect(lambda ticked, name=name: self.tick(name, ticked))

    def tick(self, name: str, ticked: bool) -> None:
        self._is_automatic = False
        self.chosen = [*self.chosen, name] if ticked else [each for each in self.chosen if each != name]
        self._changed()


@dataclass(frozen=True)
class Source:
    """A snapshot that a worker can read."""

    wells: list[Well]
    scheme: Scheme
    facies_of: Callable[[Well], FaciesLog | Floats | None]
    """A model's log or bare codes; None where it is missing or stale."""
    selection: Selection

    def codes_of(self, well: Well) -> Floats | None:
        found = self.facies_of(well)
        return found.with_paint(well).codes if isinstance(found, FaciesLog) else found

    def positions_of(self, well: Well) -> Ints | None:
        codes = self.codes_of(well)
        return None if codes is None else self.scheme.positions(codes)

    def pool(self, inputs: Sequence[str], labels_of: LabelsOf | None = None, complete: bool = True) -> Pool:
        return pool_samples(self.wells, inputs, labels_of or self.positions_of, self.selection, complete)

    @property
    def inputs(self) -> list[str]:
        return list(available_inputs(one_of_each_kind(self.wells)))


def _source_of(workspace: Workspace, wells: list[Well], facies: str) -> Source:
    project, run, scheme = workspace.project, workspace.run, workspace.project.core_scheme
    source = partial(Source, selection=project.selection)
    if facies == "core" and scheme:
        cored = [well for well in wells if well.core.descriptions]
        return source(cored, scheme, lambda well: scheme.codes_at(well.core.facies, well.depth))
    if facies == "predicted" and run:
        classified = [well for well in wells if project.result(run.key, well.key)]
        return source(classified, run.model.scheme, lambda well: project.current_log(run.key, well.key))
    if facies == "held out" and run:
        held = [well for well in wells if well.key in run.held_out]

        def held_out_codes(well: Well) -> Floats | None:
            return None if run.is_held_out_stale(well) else run.held_out[well.key].codes

        return source(held, run.model.scheme, held_out_codes)
    return source(wells, NO_FACIES, lambda well: np.zeros(well.row_count))


def facies_options(workspace: Workspace) -> dict[str, str]:
    run, options = workspace.run, {}
    if workspace.results:
        options["predicted"] = "Predicted facies"
    if workspace.project.core_scheme and any(well.core.descriptions for well in workspace.wells):
        options["core"] = "Core facies"
    if run and run.held_out:
        options["held out"] = "Held-out prediction"
    return options


class SourcePane(Pane):
    """A chart of the selected samples in all wells or the selected ones, by core or predicted facies."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scope = self.choice({"all": "All wells", "selected": "Selected wells"}, "The wells to draw")
        self.facies = self.choice({}, "What the colours stand for. Stale results are left out.")
        self.samples = SelectionButton(workspace)
        self.caption = label("", muted=True)
        self._is_facies_chosen = False
        self.facies.activated.connect(self._keep_facies_choice)
        workspace.selected.connect(self._follow_selection)

    def choice(self, options: dict[str, str], help: str) -> Choice:
        made = Choice(options, help)
        made.setMaximumWidth(self.fontMetrics().height() * 12)
        made.currentIndexChanged.connect(self.outdate)
        return made

    def source(
        self,
        preferred: str = "core",
        others: dict[str, str] | None = None,
        titles: dict[str, str] | None = None,
    ) -> Source:
        """`others` are further ways to colour samples, which need no facies. `titles` rename the rest."""
        usual = facies_options(self.workspace)
        options = {key: (titles or {}).get(key, title) for key, title in usual.items()} | (others or {})
        if not self._is_facies_chosen:
            self.facies.offer({})
        self.facies.offer(options, preferred)
        wells = self.workspace.wells if self.scope.value == "all" else self.workspace.selection
        return _source_of(self.workspace, sort_wells(wells), self.facies.value)

    def work_then_draw(self, work: Callable[[], T], draw: Callable[[T], object]) -> None:
        """What the user can mend is said in the caption, and not in a box at every redraw."""
        self.workspace.jobs.quietly(self, work, draw, self._show_refusal)

    def hideEvent(self, event: QHideEvent) -> None:
        """Summing a large field takes long, and the view that is now in front would wait for it."""
        if self.workspace.jobs.drop(self):
            self.outdate()

    def clear(self) -> None:
        """Show nothing, as what was there no longer holds."""
        raise NotImplementedError

    def _show_refusal(self, message: str) -> None:
        self.clear()
        self.caption.setText(message)

    def _keep_facies_choice(self) -> None:
        self._is_facies_chosen = True

    def _follow_selection(self) -> None:
        if self.scope.value == "selected":
            self.outdate()


class ColouredPool(NamedTuple):
    pool: Pool
    groups: Sequence[Facies]
    """What each of the pool's labels stands for, and its look."""
    legend: list[Entry]


def pool_with_colours(
    source: Source, inputs: Sequence[str], by: str, third: str, complete: bool = True
) -> ColouredPool:
    if by == "curve":
        return _colour_by_curve(source, inputs, third, complete)
    if by == "well":
        numbers = {well.key: number for number, well in enumerate(source.wells)}
        pool = source.pool(inputs, lambda well: np.full(well.row_count, numbers[well.key]), complete)
        return _name_groups(pool, [well.name for well in source.wells])
    if by == "zone":
        names = zone_names(source.wells)
        places = {zone_key(name): place for place, name in enumerate(names)}

        def zone_numbers(well: Well) -> Ints:
            zones = zones_of(well)
            numbers = np.array([*(places[zone_key(zone.label)] for zone in zones), len(names)])
            return numbers[zones.index_at(well.depth)]

        return _name_groups(source.pool(inputs, zone_numbers, complete), [*names, "No zone"])
    facies = source.scheme.facies
    legend = [(each.label, each) for each in facies] if source.scheme.name else []
    return ColouredPool(source.pool(inputs, None, complete), facies, legend)


def _name_groups(pool: Pool, names: Sequence[str]) -> ColouredPool:
    """Only the groups that have samples, so that the few colours go furthest."""
    present, labels = np.unique(pool.labels, return_inverse=True)
    groups = [
        Facies(place, names[number], COLOURS[place % len(COLOURS)]) for place, number in enumerate(present)
    ]
    legend = [(group.name, group) for group in groups] if len(groups) <= _MOST_IN_LEGEND else []
    return ColouredPool(replace(pool, labels=labels), groups, legend)


def _colour_by_curve(source: Source, inputs: Sequence[str], third: str, complete: bool) -> ColouredPool:
    axis = describe_axis(source.wells, third)
    pool = source.pool(
        [*inputs, third], lambda well: np.where(np.isnan(input_values(well, third)), -1, 0), complete
    )
    values = axis.to_plot(pool.values[:, -1])
    low, high = np.percentile(values, (1, 99)).tolist() if len(values) else (0, 1)
    edges = np.linspace(low, high, _BANDS + 1)
    ends = [f"{edge:.3g}" if abs(edge) < 1000 else f"{edge:.0f}" for edge in axis.from_plot(edges)]
    names = [f"{axis.title} under {ends[1]}", *(f"to {end}" for end in ends[2:-1]), f"over {ends[-2]}"]
    groups = [Facies(band, name, _BAND_COLOURS[band]) for band, name in enumerate(names)]
    banded = replace(pool, values=pool.values[:, :-1], labels=np.digitize(values, edges[1:-1]))
    return ColouredPool(banded, groups, [(group.name, group) for group in groups])
