"""Which wells and samples a chart draws, and whose facies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtGui import QHideEvent

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import available_inputs
from lithoscope.engine.summaries.statistics import LabelsOf, Pool, pool_samples
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, label
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.selection_editor import SelectionButton
from lithoscope.gui.widgets.well_search import one_of_each_kind, sort_wells

T = TypeVar("T")
NO_FACIES = Scheme("", (Facies(0, "Samples", "#5c8fc4"),))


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


def source_of(workspace: Workspace, wells: list[Well], facies: str) -> Source:
    project, run, scheme = workspace.project, workspace.run, workspace.project.core_scheme
    if facies == "core" and scheme:
        cored = [well for well in wells if well.core.descriptions]
        return Source(
            cored, scheme, lambda well: scheme.codes_at(well.core.facies, well.depth), project.selection
        )
    if facies == "predicted" and run:
        classified = [well for well in wells if project.result(run.key, well.key)]
        return Source(
            classified,
            run.model.scheme,
            lambda well: project.current_log(run.key, well.key),
            project.selection,
        )
    if facies == "held out" and run:
        held = [well for well in wells if well.key in run.held_out]

        def held_out_codes(well: Well) -> Floats | None:
            return None if run.is_held_out_stale(well) else run.held_out[well.key].codes

        return Source(held, run.model.scheme, held_out_codes, project.selection)
    return Source(wells, NO_FACIES, lambda well: np.zeros(well.row_count), project.selection)


def facies_options(workspace: Workspace) -> dict[str, str]:
    run, options = workspace.run, {}
    if run and workspace.project.results.get(run.key):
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

    def source(self, preferred: str = "core", others: dict[str, str] | None = None) -> Source:
        """`others` are further ways to colour samples, which need no facies."""
        options = facies_options(self.workspace) | (others or {})
        if not self._is_facies_chosen:
            self.facies.offer({})
        self.facies.offer(options, preferred)
        wells = self.workspace.wells if self.scope.value == "all" else self.workspace.selection
        return source_of(self.workspace, sort_wells(wells), self.facies.value)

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
