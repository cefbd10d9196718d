"""Which wells a chart draws, and whose facies."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.logs.inputs import INPUTS, has_input
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice
from lithoscope.gui.widgets.pane import Pane

_NO_FACIES = Scheme("", (Facies(0, "Samples", "#5c8fc4"),))


@dataclass(frozen=True)
class Source:
    """A snapshot that a worker can read."""

    wells: list[Well]
    scheme: Scheme
    codes_of: Callable[[Well], Floats | None]

    def positions_of(self, well: Well) -> Ints | None:
        codes = self.codes_of(well)
        return None if codes is None else self.scheme.positions(codes)

    @property
    def inputs(self) -> list[str]:
        return [name for name in INPUTS if any(has_input(well, name) for well in self.wells[:200])]


def source_of(workspace: Workspace, wells: list[Well], facies: str) -> Source:
    project, run, scheme = workspace.project, workspace.run, workspace.project.core_scheme
    if facies == "core" and scheme:
        cored = [well for well in wells if well.core.descriptions]
        return Source(cored, scheme, lambda well: scheme.codes_at(well.core.facies, well.depth))
    if facies == "predicted" and run:
        classified = [well for well in wells if project.result(run.key, well.key)]
        return Source(classified, run.model.scheme, lambda well: project.final_codes(run.key, well.key))
    if facies == "held out" and run:
        held = [w for w in wells if w.key in run.held_out and run.held_out[w.key].belongs_to(w)]
        return Source(held, run.model.scheme, lambda well: run.held_out[well.key].codes)
    return Source(wells, _NO_FACIES, lambda well: np.zeros(well.row_count))


def facies_options(workspace: Workspace) -> dict[str, str]:
    run = workspace.run
    options = {
        ("predicted", "Predicted facies"): run and workspace.project.results.get(run.key),
        ("core", "Core facies"): workspace.project.core_scheme
        and any(well.core.descriptions for well in workspace.wells),
        ("held out", "Held-out prediction"): run and run.held_out,
    }
    return dict(option for option, offered in options.items() if offered)


def input_title(name: str) -> str:
    return f"{name} ({INPUTS[name].unit})" if INPUTS[name].unit else name


class SourcePane(Pane):
    """A chart of all wells or the selected ones, by core or predicted facies."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scope = self.choice({"all": "All wells", "selected": "Selected wells"}, "The wells to draw")
        self.facies = self.choice({}, "Whose facies to draw. Stale results are left out.")
        workspace.selected.connect(self._follow_selection)

    def choice(self, options: dict[str, str], help: str) -> Choice:
        made = Choice(options, help)
        made.currentIndexChanged.connect(self.outdate)
        return made

    def source(self, preferred: str = "core", plain: bool = False) -> Source:
        """`plain` offers samples without facies too."""
        options = facies_options(self.workspace) | ({"none": "No facies"} if plain else {})
        if self.facies.count() <= 1:  # what was the only choice was not the user's
            self.facies.offer({})
        self.facies.offer(options, preferred)
        wells = self.workspace.wells if self.scope.value == "all" else self.workspace.selection
        return source_of(self.workspace, wells, self.facies.value)

    def _follow_selection(self) -> None:
        if self.scope.value == "selected":
            self.outdate()
