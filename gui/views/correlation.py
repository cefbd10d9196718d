"""Several wells side by side, flattened on a top, with tops joined between them."""

from dataclasses import replace

from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from lithoscope.engine.base.names import list_first_few, zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.plotting.tracks.plot_pane import PlotPane, contents_of
from lithoscope.gui.plotting.tracks.tools import Tools
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import CheckList, Choice, button, label, row
from lithoscope.gui.widgets.well_search import sort_wells

_MOST_WELLS = 60
_FIRST_FEW_WELLS = 8


def section_wells(workspace: Workspace) -> list[Well]:
    """Those chosen for the section; else the selected wells, if there are several; else the first few."""
    chosen = workspace.find_wells(workspace.project.layout.get("section", []))
    selected = workspace.selection if len(workspace.selection) > 1 else []
    return chosen or selected or sort_wells(workspace.wells)[:_FIRST_FEW_WELLS]


class Correlation(PlotPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.choose = button("Wells and order…", lambda: SectionDialog(self, workspace).open())
        self.flatten = Choice(help="The top that is drawn level across the wells")
        self.flatten.setMinimumContentsLength(9)
        self.flatten.activated.connect(lambda: workspace.edit_layout("Flatten", flatten=self.flatten.value))
        self.tracks = Choice(
            {1: "First track", 2: "Two tracks", 99: "All tracks"}, "How much of the log view to show"
        )
        self.tracks.activated.connect(self.outdate)
        self.facies = Choice(
            {"predicted": "Final facies", "held out": "Held out"},
            "Held out shows each cored well as predicted by a model that never saw it",
        )
        self.facies.activated.connect(
            lambda: workspace.edit_layout("Change facies shown", section_facies=self.facies.value)
        )
        widgets = self.choose, self.reference, QLabel(" Flatten on "), self.flatten, self.tracks, self.facies
        for widget in widgets:
            self.bar.addWidget(widget)
        self.add_zoom_actions()
        Tools(self.canvas, workspace)

    def figure_span(self) -> tuple[float, float]:
        """A correlation is exported whole."""
        return self.canvas.extent

    def refresh(self) -> str | None:
        wells = section_wells(self.workspace)
        if len(self.workspace.wells) < 2:
            return "Open two wells or more to correlate them."
        layout, contents = self.workspace.project.layout, contents_of(self.workspace)
        wanted = len(wells)
        wells, reference, notes = _wells_on_one_scale(wells[:_MOST_WELLS], contents.reference)
        if wanted > _MOST_WELLS:
            notes.append(f"Only the first {_MOST_WELLS} of {wanted:,} wells are shown.")
        names = zone_names(wells)
        self.flatten.offer({"": "Nothing", **{name: name for name in names}})
        self.flatten.choose(layout.get("flatten", names[0] if names else ""))
        self.facies.choose(layout.get("section_facies", "predicted"))
        self.facies.setEnabled(bool(contents.runs))
        flatten, track_count = self.flatten.value, self.tracks.value
        contents = replace(contents, reference=reference, brief=self.facies.value)
        if flatten and (lacking := [well.name for well in wells if _depth_of(well, flatten) is None]):
            notes.append(f"Hung from the top of the log, for want of {flatten}: {list_first_few(lacking)}.")

        def build() -> list[Panel]:
            template = contents.template_for(wells)
            brief = replace(contents, template=replace(template, tracks=template.tracks[:track_count]))
            return [Panel(well, brief, _hanging_depth(well, flatten)) for well in steps(wells)]

        self.show_later(build, notes)
        return None


def _wells_on_one_scale(wells: list[Well], reference: str) -> tuple[list[Well], str, list[str]]:
    """The wells to draw, their depth reference, and notes. MD beside vertical depth would mislead."""
    able = [well for well in wells if reference in depth_references(well)]
    if not able:
        return wells, "MD", [f"Drawn in MD: no well has the survey or curve that {reference} needs."]
    unable = [well.name for well in wells if well not in able]
    notes = [f"Not shown, for want of {reference}: {list_first_few(unable)}."] if unable else []
    return able, reference, notes


def _hanging_depth(well: Well, flatten: str) -> float | None:
    if not flatten:
        return None
    depth = _depth_of(well, flatten)
    return float(well.depth[0]) if depth is None else depth


def _depth_of(well: Well, name: str) -> float | None:
    return next((top.depth for top in well.tops if zone_key(top.name) == zone_key(name)), None)


class SectionDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Wells of the section")
        self._workspace = workspace
        shown = section_wells(workspace)[:_MOST_WELLS]
        self.wells = CheckList()
        self.wells.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.wells.offer(
            {well.key: well.name for well in (*shown, *workspace.wells)}, [well.key for well in shown]
        )
        about = f"Tick up to {_MOST_WELLS} wells and drag them into order."
        up, down = button("Move up", lambda: self._move(-1)), button("Move down", lambda: self._move(1))
        buttons = row(up, down, None, button("Untick all", lambda: self.wells.tick([])))
        self.body.add(label(f"{about} With none, it follows the selection."), self.wells, buttons)
        self.resize(380, 480)

    def apply(self) -> None:
        self._workspace.edit_layout("Choose section", section=self.wells.ticked)

    def _move(self, down: int) -> None:
        at = self.wells.currentRow()
        if at >= 0 and 0 <= at + down < self.wells.count():
            self.wells.insertItem(at + down, self.wells.takeItem(at))
            self.wells.setCurrentRow(at + down)
