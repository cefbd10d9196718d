"""What the mouse does in the tracks: scroll, select depths, paint facies and move tops."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QInputDialog, QMenu

from lithoscope.engine.wells.paint import Paint, add_paint, painted_on
from lithoscope.engine.wells.well import Top, Well
from lithoscope.engine.wells.zones import BASE, with_tops, zone_names
from lithoscope.gui.plotting.tracks.canvas import Canvas
from lithoscope.gui.plotting.tracks.column import View
from lithoscope.gui.state.workspace import Workspace

TOOLS = {
    "pan": ("Scroll", "Drag to scroll. Ctrl and the wheel zoom; Shift and a drag select depths."),
    "select": ("Select depths", "Drag over a depth range to light it up in every view. Click to clear."),
    "paint": ("Paint facies", "Drag to paint a facies over an interval. The prediction is kept underneath."),
    "tops": ("Edit tops", "Drag a top to move it. Double-click a top to rename it, or elsewhere to add one."),
}
_CURSORS = {"pan": Qt.CursorShape.ArrowCursor, "tops": Qt.CursorShape.SplitVCursor}
_REACH = 6  # pixels within which a top can be picked up


class Tools(QObject):
    def __init__(self, canvas: Canvas, workspace: Workspace, brush: Callable[[], str] = str) -> None:
        super().__init__(canvas)
        self._canvas, self._workspace, self._brush = canvas, workspace, brush
        self._tool = "pan"
        self._press: tuple[str, QPointF, Well, View, float] | None = None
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
            self._moved(point)
        elif event.type() == QEvent.Type.MouseButtonPress and left and place:
            tool = "select" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self._tool
            self._press = tool, point, place[0].well, place[2], self._canvas.top
        elif event.type() == QEvent.Type.MouseButtonRelease and left:
            self._released(point)
        elif event.type() == QEvent.Type.MouseButtonDblClick and self._tool == "tops" and place:
            self._name_top(place[0].well, place[2], point.y())
        return False

    def _moved(self, point: QPointF) -> None:
        canvas = self._canvas
        if self._press:
            tool, start, well, view, top = self._press
            if tool == "pan":
                span = canvas.base - canvas.top
                top += (start.y() - point.y()) * span / view.height
                canvas.set_range(top, top + span)
            elif tool != "tops" or _top_near(well, view, start.y()):
                canvas.dragged = start.y(), point.y()
        canvas.point_at(point)

    def _released(self, point: QPointF) -> None:
        press, self._press, self._canvas.dragged = self._press, None, None
        self._canvas.viewport().update()
        if press is None:
            return
        tool, start, well, view, _ = press
        well, moved = self._workspace.project.wells[well.key], abs(point.y() - start.y()) > 2
        top, base = sorted(_snapped(view, y) for y in (start.y(), point.y()))
        if tool == "select":
            self._workspace.highlight_samples(
                {well.key: np.flatnonzero((well.depth >= top) & (well.depth < base) & moved)}
            )
        elif tool == "paint" and moved and base > top:
            run = self._workspace.run
            model_id, can_train = (run.model.id, run.model.from_core) if run else ("", True)
            beds = painted_on(well.paint, model_id).paint(top, base, self._brush())
            paint = add_paint(well.paint, Paint(model_id, beds, can_train))
            self._workspace.edit_wells(
                "Paint facies" if self._brush() else "Erase paint", [replace(well, paint=paint)]
            )
        elif tool == "tops" and moved and (picked := _top_near(well, view, start.y())):
            self._change_top("Move top", well, picked, picked._replace(depth=_snapped(view, point.y())))

    def _change_top(self, text: str, well: Well, old: Top | None, new: Top | None) -> None:
        well = self._workspace.project.wells[well.key]
        tops = [top for top in well.tops if top != old] + ([new] if new else [])
        self._workspace.edit_wells(text, [with_tops(well, tops)])

    def _name_top(self, well: Well, view: View, y: float) -> None:
        old = _top_near(well, view, y)
        title, depth = ("Rename top", old.depth) if old else ("Add top", _snapped(view, y))
        names = list(dict.fromkeys([old.name if old else "", *zone_names(self._workspace.wells), BASE]))
        name, agreed = QInputDialog.getItem(
            self._canvas, title, f"Top at {depth:g} {well.depth_unit}:", names
        )
        if agreed and name.strip():
            self._change_top(title, well, old, Top(name.strip(), depth))

    def _offer_menu(self, event: QContextMenuEvent) -> None:
        if not (place := self._canvas.under(QPointF(event.pos()))):
            return
        well, view, y = place[0].well, place[2], event.y()
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        top = _top_near(well, view, y)
        menu.addAction(
            "Rename this top…" if top else "Add a top here…", lambda: self._name_top(well, view, y)
        )
        if top:
            menu.addAction("Delete this top", lambda: self._change_top("Delete top", well, top, None))
        menu.popup(event.globalPos())


def _top_near(well: Well, view: View, y: float) -> Top | None:
    nearest = min(well.tops, key=lambda top: abs(view.y_of(top.depth) - y), default=None)
    return nearest if nearest and abs(view.y_of(nearest.depth) - y) <= _REACH else None


def _snapped(view: View, y: float) -> float:
    """The nearest edge of a sample."""
    depth, sampling = view.depth_of(y), view.sampling
    above = max(int(np.searchsorted(sampling.depth, depth)) - 1, 0)
    edges = [*sampling.depth[above : above + 2], sampling.bases[above]]
    return float(min(edges, key=lambda edge: abs(edge - depth)))
