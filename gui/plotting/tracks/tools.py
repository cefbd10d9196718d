"""What the mouse does in the tracks: scroll, select depths, paint facies, move tops and shift core."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QInputDialog, QMenu

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.core import CoreShift
from lithoscope.engine.wells.cored_well import (
    LARGEST_SHIFT_M,
    cored_intervals,
    split_core,
    with_core_shifts,
)
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE, with_tops, zone_names
from lithoscope.engine.workflows.predicting import paint_facies
from lithoscope.gui.plotting.tracks.canvas import Canvas
from lithoscope.gui.plotting.tracks.column import View
from lithoscope.gui.plotting.tracks.section import Place
from lithoscope.gui.state.workspace import Workspace

TOOLS = {
    "pan": (
        "Scroll",
        "Drag to scroll, or click a depth. Ctrl and the wheel zoom; Shift and a drag select depths.",
    ),
    "select": ("Select depths", "Drag over a depth range to light it up in every view. Click to clear."),
    "paint": ("Paint facies", "Drag to paint a facies over an interval. The prediction is kept underneath."),
    "tops": ("Edit tops", "Drag a top to move it. Double-click a top to rename it, or elsewhere to add one."),
    "core": ("Shift core", "Drag a cored interval up or down. Right-click in it to split it."),
}
_CURSORS = {
    "pan": Qt.CursorShape.ArrowCursor,
    "tops": Qt.CursorShape.SplitVCursor,
    "core": Qt.CursorShape.SizeVerCursor,
}
_REACH = 6  # pixels within which a top can be picked up


class _Press(NamedTuple):
    tool: str
    point: QPointF
    place: Place
    top: float
    """Of the canvas's range."""


class Tools(QObject):
    def __init__(self, canvas: Canvas, workspace: Workspace, brush: Callable[[], str] = str) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace, self._brush = canvas, workspace, brush
        self._tool = "pan"
        self._press: _Press | None = None
        canvas.viewport().installEventFilter(self)

    def use(self, tool: str) -> None:
        self._tool = tool
        self._canvas.viewport().setCursor(_CURSORS.get(tool, Qt.CursorShape.CrossCursor))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            self._offer_menu(event)
            return True
        if not isinstance(event, QMouseEvent):
            return False
        point, left = event.position(), event.button() == Qt.MouseButton.LeftButton
        place = self._canvas.under(point) if self._canvas.body.contains(point) else None
        if event.type() == QEvent.Type.MouseMove:
            self._follow_drag(point)
        elif event.type() == QEvent.Type.MouseButtonPress and left and place:
            tool = "select" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self._tool
            self._press = _Press(tool, point, place, self._canvas.top)
        elif event.type() == QEvent.Type.MouseButtonRelease and left:
            self._finish_drag(point)
        elif event.type() == QEvent.Type.MouseButtonDblClick and self._tool == "tops" and place:
            self._name_top(place.panel.well, place.view, point.y())
        return False

    def _follow_drag(self, point: QPointF) -> None:
        canvas = self._canvas
        canvas.point_at(point)
        if not self._press:
            return
        tool, start, (panel, _, view), top = self._press
        if tool == "pan":
            canvas.scroll_to(top + (start.y() - point.y()) * (canvas.base - canvas.top) / view.height)
        elif tool == "core":
            if moved := _dragged_core(panel.well, view, start.y(), point.y()):
                self._preview_core(self._press.place, with_core_shifts(panel.well, [moved]))
                canvas.pointed.emit(f"Shift: {moved.shift:+.2f} {panel.well.depth_unit}")
        elif tool != "tops" or _top_near(panel.well, view, start.y()):
            canvas.dragged = start.y(), point.y()
            canvas.viewport().update()

    def _finish_drag(self, point: QPointF) -> None:
        press, self._press, self._canvas.dragged = self._press, None, None
        self._canvas.viewport().update()
        if press is None or not (well := self._workspace.project.wells.get(press.place.panel.well.key)):
            return
        tool, start, view = press.tool, press.point.y(), press.place.view
        is_click = abs(point.y() - start) <= 2
        top, base = sorted(_nearest_sample_edge(view, y) for y in (start, point.y()))
        if tool == "core":
            self._preview_core(press.place, press.place.panel.well)
        if tool == "select":
            inside = (well.depth >= top) & (well.depth < base)
            self._workspace.highlight_samples({} if is_click else {well.key: np.flatnonzero(inside)})
        if is_click:
            # In a correlation it would change the selection, and with it the wells that are shown.
            if tool in ("pan", "select") and len(self._canvas.panels) == 1:
                self._pick_sample(well, view, start)
            return
        if tool == "paint" and base > top:
            self._paint(well, top, base)
        elif tool == "tops" and (picked := _top_near(well, view, start)):
            moved_top = picked._replace(depth=_nearest_sample_edge(view, point.y()))
            self._change_top("Move top", well, picked, moved_top)
        elif tool == "core" and (moved := _dragged_core(well, view, start, point.y())):
            shifted = with_core_shifts(well, [moved])
            self._preview_core(press.place, shifted)
            self._workspace.edit_wells("Shift core", [shifted])

    def _pick_sample(self, well: Well, view: View, y: float) -> None:
        if (sample := int(view.sampling.at(view.depth_of(y)))) >= 0:
            self._workspace.pick_depth(well.key, view.sampling.depth[sample])

    def _paint(self, well: Well, top: float, base: float) -> None:
        run, label = self._workspace.run, self._brush()
        painted = paint_facies(well, run.model if run else None, top, base, label)
        if painted.paint != well.paint:
            self._workspace.edit_wells("Paint facies" if label else "Erase paint", [painted])

    def _preview_core(self, place: Place, well: Well) -> None:
        for column in place.panel.columns:
            column.move_core(well.core)
        self._canvas.redraw()

    def _split_core(self, well_key: str, core_depth: float) -> None:
        try:
            well = split_core(self._workspace.project.wells[well_key], core_depth)
        except LithoscopeError as error:
            self._workspace.say(str(error))
        else:
            self._workspace.edit_wells("Split core", [well])

    def _change_top(self, text: str, well: Well, old: Top | None, new: Top | None) -> None:
        well = self._workspace.project.wells[well.key]
        tops = [top for top in well.tops if top != old] + ([new] if new else [])
        self._workspace.edit_wells(text, [with_tops(well, tops)])

    def _name_top(self, well: Well, view: View, y: float) -> None:
        old = _top_near(well, view, y)
        title, depth = ("Rename top", old.depth) if old else ("Add top", _nearest_sample_edge(view, y))
        names = list(dict.fromkeys([old.name if old else "", *zone_names(self._workspace.wells), BASE]))
        name, agreed = QInputDialog.getItem(
            self._canvas, title, f"Top at {depth:g} {well.depth_unit} MD:", names
        )
        if agreed and name.strip():
            self._change_top(title, well, old, Top(name.strip(), depth))

    def _offer_menu(self, event: QContextMenuEvent) -> None:
        if not (place := self._canvas.under(QPointF(event.pos()))):
            return
        well, view, y = place.panel.well, place.view, event.y()
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        top = _top_near(well, view, y)
        menu.addAction(
            "Rename this top…" if top else "Add a top here…", lambda: self._name_top(well, view, y)
        )
        if top:
            menu.addAction("Delete this top", lambda: self._change_top("Delete top", well, top, None))
        if cored := _core_at(well, view.depth_of(y)):
            core_depth = round(view.depth_of(y) - cored.shift, 2)
            menu.addAction("Split the core here", lambda: self._split_core(well.key, core_depth))
        menu.popup(event.globalPos())


def _core_at(well: Well, depth: float) -> CoreShift | None:
    """The cored interval that now lies at a log depth."""
    return next((each for each in cored_intervals(well) if each.top <= depth - each.shift < each.base), None)


def _dragged_core(well: Well, view: View, start: float, end: float) -> CoreShift | None:
    """The interval that was picked up, with its new shift. Matching by eye is fitting too."""
    if not (picked := _core_at(well, view.depth_of(start))):
        return None
    shift = round(picked.shift + view.depth_of(end) - view.depth_of(start), 2)
    limit = LARGEST_SHIFT_M / well.metres - 1
    return picked._replace(shift=min(max(shift, -limit), limit), fitted=True)


def _top_near(well: Well, view: View, y: float) -> Top | None:
    drawn = [top for top in well.tops if not view.scale.hides(top.depth)]
    nearest = min(drawn, key=lambda top: abs(view.y_of(top.depth) - y), default=None)
    return nearest if nearest and abs(view.y_of(nearest.depth) - y) <= _REACH else None


def _nearest_sample_edge(view: View, y: float) -> float:
    depth, sampling = view.depth_of(y), view.sampling
    above = max(int(np.searchsorted(sampling.depth, depth)) - 1, 0)
    edges = [*sampling.depth[above : above + 2], sampling.bases[above]]
    return float(min(edges, key=lambda edge: abs(edge - depth)))
