"""What the log view and the correlation panel share: a canvas, its legend, and the zoom controls."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolBar, QWidget

from lithoscope.engine.logs.vertical import DEPTH_REFERENCES
from lithoscope.gui.plotting.legend import Legend
from lithoscope.gui.plotting.tracks.canvas import Canvas
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.panel import Panel, legend_of
from lithoscope.gui.plotting.tracks.section import least_width, paint_section
from lithoscope.gui.plotting.tracks.template import template_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, column, label, row, show_text, tip
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.theme import icon, ink


def contents_of(workspace: Workspace) -> Contents:
    project, run = workspace.project, workspace.run
    others = [key for key in project.facies_runs if project.layout.get("compare") and run and key != run.key]
    runs = [run.key, *others] if run else []
    return Contents(project, template_of(project.layout), runs, project.layout.get("depth", "MD"))


class PlotPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.bar, self.canvas, self.legend = QToolBar(iconSize=QSize(18, 18)), Canvas(), Legend()
        self.readout = label("")
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self._sheet = QWidget()
        layout = QGridLayout(self._sheet)
        layout.addWidget(self.canvas, 0, 0)
        layout.addWidget(self.canvas.depth_bar, 0, 1)
        layout.addWidget(self.canvas.sideways_bar, 1, 0)
        layout.addWidget(self.legend, 2, 0, 1, 2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.footer = row(self.readout)
        self.note = label("")
        self.note.hide()
        self._notes: list[str] = []
        self.reference = Choice(
            DEPTH_REFERENCES, "Measured depth, true vertical depth, or true vertical depth below sea level"
        )
        self.reference.activated.connect(
            lambda: workspace.edit_layout("Change depth", depth=self.reference.value)
        )
        self.body.addLayout(column(self.bar, self.note, self._sheet, self.footer))
        self.body.setSpacing(2)
        self.canvas.pointed.connect(self.readout.setText)
        workspace.highlighted.connect(lambda: self.canvas.show_highlight(workspace.highlight))
        workspace.begun.connect(lambda: self.canvas.show_panels(()))
        self.canvas.show_highlight(workspace.highlight)

    def figure_size(self) -> QSize:
        return QSize(max(round(least_width(self.canvas.panels)) + 2, 800), 700)

    def figure_span(self) -> tuple[float, float]:
        """The depths that an exported figure shows: those in view."""
        return self.canvas.top, min(self.canvas.base, self.canvas.extent[1])

    def paint_figure(self, painter: QPainter, box: QRectF) -> None:
        paint_section(painter, box, self.canvas.panels, self.figure_span(), ink(), " ".join(self._notes))

    def panels_shown(self) -> None:
        """Called when newly built panels are on the canvas."""

    def add_action(
        self, picture: str, text: str, action: Callable[[], object], keys: Sequence[str] = ()
    ) -> QAction:
        made = self.bar.addAction(icon(picture), text)
        made.setShortcuts([QKeySequence(key) for key in keys])
        made.setToolTip(tip(f"{text} ({keys[0]})" if keys else text))
        made.triggered.connect(lambda: action())
        self.addAction(made)
        return made

    def add_zoom_actions(self) -> None:
        self.add_action("zoom-in", "Zoom in", lambda: self.canvas.zoom(1.6), ["Ctrl++", "Ctrl+="])
        self.add_action("zoom-out", "Zoom out", lambda: self.canvas.zoom(1 / 1.6), ["Ctrl+-"])
        self.add_action("fit", "Show all depths", self.canvas.show_all, ["Ctrl+0"])

    def show_later(self, build: Callable[[], list[Panel]], notes: Sequence[str] = ()) -> None:
        """Build panels on a worker, as long wells take a while. `notes` stand above them."""
        self.reference.choose(self.workspace.project.layout.get("depth", "MD"))

        def show(panels: list[Panel]) -> None:
            said = self._notes = [
                *filter(None, notes),
                *dict.fromkeys(note for panel in panels for note in panel.notes),
            ]
            more = f" Point here to read all {len(said)} notes." if said[2:] else ""
            show_text(self.note, " ".join(said[:2]) + more, is_warning=True)
            self.note.setToolTip(tip("\n".join(said)))
            self.note.setVisible(bool(said))
            self.legend.show_entries(legend_of(panels))
            # The canvas must have its final height before the logs are fitted to it.
            for layout in self._sheet.layout(), self.body, self._sheet.layout():
                if layout:
                    layout.activate()
            self.canvas.show_panels(panels)
            self.panels_shown()

        self.workspace.jobs.quietly(self, build, show)
