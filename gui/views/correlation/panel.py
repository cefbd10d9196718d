"""Several wells side by side, flattened on a top, with tops joined between them."""

from dataclasses import replace

from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.plotting.tracks.plot_pane import PlotPane, contents_of
from lithoscope.gui.plotting.tracks.tools import Tools
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import CheckList, Choice, Dialog, button, label, row

_MOST = 60
_UNCHOSEN = 8


def section_wells(workspace: Workspace) -> list[Well]:
    """Those chosen for the section; else the selected wells, if there are several; else the first few."""
    wells = workspace.project.wells
    chosen = [wells[key] for key in workspace.project.layout.get("section", []) if key in wells]
    return (chosen or (workspace.selection if len(workspace.selection) > 1 else workspace.wells[:_UNCHOSEN]))[
        :_MOST
    ]


class Correlation(PlotPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.choose = button("Wells and order…", lambda: SectionDialog(self, workspace).open())
        self.flatten = Choice(help="The top that is drawn level across the wells")
        self.flatten.activated.connect(lambda: workspace.edit_layout("Flatten", flatten=self.flatten.value))
        self.tracks = Choice(
            {1: "First track", 2: "Two tracks", 99: "All tracks"}, "How much of the log view to show"
        )
        self.tracks.activated.connect(self.outdate)
        for widget in self.choose, QLabel("  Flatten on "), self.flatten, self.tracks:
            self.bar.addWidget(widget)
        self.add_zoom_actions()
        Tools(self.canvas, workspace)

    def refresh(self) -> str | None:
        wells = section_wells(self.workspace)
        if len(self.workspace.wells) < 2:
            return "Open two wells or more to correlate them."
        names = zone_names(wells)
        self.flatten.offer({"": "Measured depth", **{name: name for name in names}})
        self.flatten.choose(self.workspace.project.layout.get("flatten", names[0] if names else ""))
        datums = [_depth_of(well, self.flatten.value) if self.flatten.value else 0.0 for well in wells]
        lacking = ", ".join(well.name for well, datum in zip(wells, datums, strict=True) if datum is None)
        self.readout.setText(
            lacking and f"Hung from the top of the log, for want of {self.flatten.value}: {lacking}"
        )
        contents = contents_of(self.workspace)
        template = replace(contents.template, tracks=contents.template.tracks[: self.tracks.value])
        contents = replace(contents, template=template, brief=True)
        pairs = list(zip(wells, datums, strict=True))
        self.show_later(
            lambda: [Panel(well, contents, well.depth[0] if d is None else d) for well, d in steps(pairs)]
        )
        return None


def _depth_of(well: Well, name: str) -> float | None:
    return next((top.depth for top in well.tops if name_key(top.name) == name_key(name)), None)


class SectionDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Wells of the section")
        self._workspace = workspace
        shown = section_wells(workspace)
        self.wells = CheckList()
        self.wells.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.wells.offer(
            {well.key: well.name for well in (*shown, *workspace.wells)}, [well.key for well in shown]
        )
        self.body.addWidget(
            label(f"Tick up to {_MOST} wells and drag them into order. With none, it follows the selection.")
        )
        self.body.addWidget(self.wells)
        up, down = button("Move up", lambda: self._move(-1)), button("Move down", lambda: self._move(1))
        self.body.addLayout(row(up, down, None, button("Untick all", lambda: self.wells.tick([]))))
        self.resize(380, 480)

    def apply(self) -> None:
        self._workspace.edit_layout("Choose section", section=self.wells.ticked)

    def _move(self, down: int) -> None:
        at = self.wells.currentRow()
        if at >= 0 and 0 <= at + down < self.wells.count():
            self.wells.insertItem(at + down, self.wells.takeItem(at))
            self.wells.setCurrentRow(at + down)
