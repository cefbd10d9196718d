"""The selected well's log plot."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox

from lithoscope.engine.base.names import name_key
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.plotting.tracks.pdf import SCALES
from lithoscope.gui.plotting.tracks.plot_pane import PlotPane, contents_of
from lithoscope.gui.plotting.tracks.template import templates
from lithoscope.gui.plotting.tracks.tools import TOOLS, Tools
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.logs.track_editor import TrackEditor
from lithoscope.gui.widgets.forms import Choice, tip


class LogView(PlotPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.template = Choice(help="Which tracks are shown")
        self.template.activated.connect(self._use_template)
        self.bar.addWidget(self.template)
        self.add_action("tracks", "Edit tracks", lambda: TrackEditor(self, workspace).open())
        self.bar.addSeparator()
        self.go_to = QComboBox(
            editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=9
        )
        self.go_to.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.go_to.setToolTip(tip("Type a depth and press Enter, or pick a top (Ctrl+G)"))
        if line := self.go_to.lineEdit():
            line.setPlaceholderText("Depth or top")
            line.returnPressed.connect(self._go)
        self.go_to.activated.connect(self._go)
        self.bar.addWidget(self.go_to)
        self.addAction("Go to depth or top", "Ctrl+G", self.go_to.setFocus)
        self.scale = Choice({scale: f"1:{scale}" for scale in SCALES}, "The depth scale on this screen")
        self.scale.setMinimumContentsLength(7)
        self.scale.activated.connect(self._use_scale)
        self.canvas.range_changed.connect(self._show_scale)
        self.bar.addWidget(self.scale)
        self.add_zoom_actions()
        self.bar.addSeparator()
        self.brush = Choice(help="The facies to paint")
        self._tools, group = Tools(self.canvas, workspace, lambda: self.brush.value), QActionGroup(self)
        self.tool_actions = {}
        for tool, (text, help) in TOOLS.items():
            action = self.tool_actions[tool] = self.add_action(tool, text, self._use_tool)
            action.setToolTip(tip(f"{text}. {help}"))
            action.setCheckable(True)
            group.addAction(action)
        self.footer.insertWidget(0, self.brush)
        self.tool_actions["pan"].trigger()

    def refresh(self) -> str | None:
        well, run = self.workspace.well, self.workspace.run
        if well is None:
            return "Open a well to see its logs."
        contents = contents_of(self.workspace)
        self.show_later(lambda: [Panel(well, contents)])
        self.template.offer(dict.fromkeys([*templates(), contents.template.name]).keys())
        self.template.choose(contents.template.name)
        with QSignalBlocker(self.go_to):
            self.go_to.clear()
            self.go_to.addItems([top.name for top in well.tops])
            self.go_to.setCurrentIndex(-1)
        scheme = run.model.scheme if run else self.workspace.project.core_scheme
        facies = scheme.facies if scheme else ()
        self.brush.offer(
            {**{each.name: each.name for each in facies}, "": "Erase"}, facies[0].name if facies else ""
        )
        for index, each in enumerate(facies):
            self.brush.setItemIcon(index, facies_icon(each))
        self.tool_actions["paint"].setEnabled(bool(facies))
        return None

    @property
    def _metres_of_screen(self) -> float:
        return self.canvas.body.height() / self.physicalDpiY() * 0.0254

    def _use_tool(self) -> None:
        tool = next(tool for tool, action in self.tool_actions.items() if action.isChecked())
        self._tools.use(tool)
        self.brush.setVisible(tool == "paint")
        self.readout.setText(TOOLS[tool][1])

    def _use_template(self) -> None:
        if chosen := templates().get(self.template.value):
            self.workspace.edit_layout("Change tracks", template=chosen.to_json())

    def _use_scale(self) -> None:
        middle, span = (self.canvas.top + self.canvas.base) / 2, self.scale.value * self._metres_of_screen
        self.canvas.set_range(middle - span / 2, middle + span / 2)

    def _show_scale(self) -> None:
        self.scale.setPlaceholderText(
            f"1:{(self.canvas.base - self.canvas.top) / self._metres_of_screen:.0f}"
        )
        self.scale.setCurrentIndex(-1)
        self.scale.update()

    def _go(self) -> None:
        text, well = self.go_to.currentText().strip(), self.workspace.well
        if not (text and well):
            return
        picked = self.go_to.currentIndex()
        tops = [well.tops[picked]] if picked >= 0 and well.tops[picked].name == text else well.tops
        try:
            named = (top.depth for top in tops if name_key(top.name) == name_key(text))
            depth = next(named, None)
            depth = float(text.removesuffix(well.depth_unit).replace(",", ".")) if depth is None else depth
        except ValueError:
            self.readout.setText(f"{text} is neither a depth nor a top of this well.")
            return
        (first, last), place = self.canvas.extent, depth * well.metres
        if not first <= place <= last:
            self.readout.setText(
                f"The logs run from {well.depth[0]:g} to {well.depth[-1]:g} {well.depth_unit}."
            )
            return
        span = min(self.canvas.base - self.canvas.top, (last - first) / 2)
        self.canvas.set_range(place - span / 2, place + span / 2)
