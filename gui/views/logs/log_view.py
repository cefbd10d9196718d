"""The selected well's log plot."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox

from lithoscope.engine.base.names import zone_key
from lithoscope.engine.wells.cored_well import cored_intervals
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.plotting.patterns import facies_icon
from lithoscope.gui.plotting.tracks.panel import Panel
from lithoscope.gui.plotting.tracks.pdf import SCALES
from lithoscope.gui.plotting.tracks.plot_pane import PlotPane, contents_of
from lithoscope.gui.plotting.tracks.template import AUTOMATIC, templates
from lithoscope.gui.plotting.tracks.tools import TOOLS, Tools
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.views.logs.track_editor import TrackEditor
from lithoscope.gui.widgets.forms import Choice, fit_letters, tip


class LogView(PlotPane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.template = Choice([AUTOMATIC, *templates()], "Which tracks are shown")
        self.template.activated.connect(self._use_template)
        self.bar.addWidget(self.template)
        self.add_action("tracks", "Edit tracks", lambda: TrackEditor(self, workspace).open())
        self.bar.addSeparator()
        self.bar.addWidget(self.reference)
        self.go_to = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        fit_letters(self.go_to, 9)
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
        self.brush = Brush()
        self._tools, group = Tools(self.canvas, workspace, lambda: self.brush.value), QActionGroup(self)
        self.tool_actions = {}
        for tool, (text, help) in TOOLS.items():
            action = self.tool_actions[tool] = self.add_action(tool, text, self._use_tool)
            action.setToolTip(tip(f"{text}. {help}"))
            action.setCheckable(True)
            group.addAction(action)
        self.footer.insertWidget(0, self.brush)
        self.tool_actions["pan"].trigger()
        workspace.depth_picked.connect(self.panels_shown)

    def panels_shown(self) -> None:
        """Mark the picked depth, and scroll to it once, as soon as its well is drawn."""
        canvas, picked = self.canvas, self.workspace.picked
        if picked is None:
            canvas.picked = None
        elif picked is not canvas.picked and canvas.panels and canvas.panels[0].well.key == picked[0]:
            canvas.picked = picked
            canvas.bring_into_view(canvas.panels[0].on_axis(picked[1]))
        canvas.viewport().update()

    def refresh(self) -> str | None:
        well, run = self.workspace.well, self.workspace.run
        if well is None:
            return "Open a well to see its logs."
        contents = contents_of(self.workspace)
        shown = self.canvas.panels[0] if self.canvas.panels else None
        if (
            shown
            and shown.well is well
            and contents.has_same_columns(shown.contents)
            and contents.reference != shown.scale.wanted
        ):
            self.show_later(lambda: [shown.with_reference(contents.reference)])
        else:
            self.show_later(lambda: [Panel(well, contents, earlier=shown)])
        chosen = contents.template.name if contents.template else AUTOMATIC
        self.template.offer([AUTOMATIC, *templates(), chosen])
        self.template.choose(chosen)
        with QSignalBlocker(self.go_to):
            self.go_to.clear()
            self.go_to.addItems([top.name for top in well.tops])
            self.go_to.setCurrentIndex(-1)
        scheme = self.workspace.project.scheme_in_use
        self.brush.offer_facies(scheme, run.model.id if run else "")
        for tool, is_usable in ("paint", bool(scheme)), ("core", bool(cored_intervals(well))):
            if not is_usable and self.tool_actions[tool].isChecked():
                self.tool_actions["pan"].trigger()
            self.tool_actions[tool].setEnabled(is_usable)
        return None

    @property
    def _metres_of_screen(self) -> float:
        return self.canvas.body.height() / self.physicalDpiY() * 0.0254

    def _use_tool(self) -> None:
        tool = next(tool for tool, action in self.tool_actions.items() if action.isChecked())
        self._tools.use(tool)
        if tool == "paint" and self.brush.isHidden():
            self.brush.leave_erase()
        self.brush.setVisible(tool == "paint")
        self.readout.setText(TOOLS[tool][1])

    def _use_template(self) -> None:
        if self.template.value == AUTOMATIC:
            self.workspace.edit_layout("Change tracks", template=None)
        elif chosen := templates().get(self.template.value):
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
        """To a top, or to a depth in the terms that the plot is drawn in."""
        text, picked = self.go_to.currentText().strip(), self.go_to.currentIndex()
        if not (text and self.canvas.panels):
            return
        panel = self.canvas.panels[0]
        well = panel.well
        tops = [top for top in well.tops[picked : picked + 1] if top.name == text]
        tops += [top for top in well.tops if zone_key(top.name) == zone_key(text)]
        try:
            if tops:
                place = panel.on_axis(tops[0].depth)
            else:
                place = panel.to_axis(float(text.removesuffix(well.depth_unit).replace(",", ".")))
        except ValueError:
            self.readout.setText(f"{text} is neither a depth nor a top of this well.")
            return
        first, last = self.canvas.extent
        if not first <= place <= last:
            ends = f"{panel.from_axis(first):g} to {panel.from_axis(last):g}"
            self.readout.setText(f"The logs run from {ends} {well.depth_unit} {panel.scale.reference}.")
            return
        span = min(self.canvas.base - self.canvas.top, (last - first) / 2)
        self.canvas.set_range(place - span / 2, place + span / 2)


class Brush(Choice):
    """Its value is a facies' name, or "" to erase. It follows a facies by its code when names change."""

    def __init__(self) -> None:
        super().__init__(help="The facies to paint")
        self._scheme: Scheme | None = None
        self._model_id = ""

    def offer_facies(self, scheme: Scheme | None, model_id: str) -> None:
        if scheme == self._scheme and model_id == self._model_id:
            return
        old = {each.name: each.code for each in self._scheme.facies} if self._scheme else {}
        facies = scheme.facies if scheme else ()
        names = {each.code: each.name for each in facies}
        if model_id == self._model_id and self.value in old and old[self.value] in names:
            wanted = names[old[self.value]]
        else:  # another model may give the same codes to other rocks
            wanted = self.value if self.value in names.values() else next(iter(names.values()), "")
        self._scheme, self._model_id = scheme, model_id
        self.offer({name: name for name in names.values()} | ({"": "Erase"} if facies else {}))
        self.choose(wanted)
        for index, each in enumerate(facies):
            self.setItemIcon(index, facies_icon(each))

    def leave_erase(self) -> None:
        """A tool that has just been picked up must not rub anything out."""
        if not self.value:
            self.setCurrentIndex(0)
