"""Panels side by side: their places, names and headers, the lines between tops, and a figure of it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.base.names import zone_key
from lithoscope.gui.plotting.legend import legend_height, paint_legend
from lithoscope.gui.plotting.patterns import on_paper
from lithoscope.gui.plotting.tracks.column import View, text_width, write
from lithoscope.gui.plotting.tracks.panel import Panel, legend_of
from lithoscope.gui.widgets.theme import Ink, plot_font, translucent

TITLE_HEIGHT = 22
_GAP = 44
_LEAST_HEIGHT = 360
_MOST_SPARE = 90  # that each well of several takes on screen


class Place(NamedTuple):
    panel: Panel
    box: QRectF
    view: View


def least_width(panels: Sequence[Panel]) -> float:
    return sum(round(panel.width) + _GAP for panel in panels) - _GAP


def head_height(panels: Sequence[Panel]) -> float:
    return TITLE_HEIGHT + max((panel.header_height for panel in panels), default=0)


def lay_out(
    panels: Sequence[Panel],
    body: QRectF,
    span: tuple[float, float],
    density: float,
    ink: Ink,
    fill: bool = False,
) -> list[Place]:
    """From the left of `body`, and past its right if they need more. `span` is on the shared axis."""
    spare = max(body.width() - least_width(panels), 0) / max(len(panels), 1)
    if len(panels) > 1 and not fill:
        spare = min(spare, _MOST_SPARE)
    places, left = [], body.left()
    for panel in panels:
        box = QRectF(round(left), body.top(), round(panel.width) + int(spare), body.height())
        places.append(Place(panel, box, panel.view(*span, body, density, ink)))
        left += box.width() + _GAP
    return places


def paint_heads(painter: QPainter, places: Sequence[Place], seen: QRectF, ink: Ink) -> None:
    """The names and headers of the wells that can be seen, above `seen`."""
    top = seen.top() - head_height([place.panel for place in places])
    in_sight = [place for place in places if place.box.intersects(seen)]
    for panel, box, _ in in_sight:
        header = QRectF(box.left(), top + TITLE_HEIGHT, box.width(), seen.top() - top - TITLE_HEIGHT)
        panel.paint_header(painter, header, ink, seen if len(places) == 1 else None)
    names: list[QRectF] = []
    for panel, box, _ in sorted(in_sight, key=lambda place: not seen.contains(place.box)):
        # The name of a well that is partly scrolled away slides into sight whole, unless another is there.
        name = QRectF(0, top, min(text_width(panel.well.name, 13, True) + 4, seen.width()), TITLE_HEIGHT)
        left = box.intersected(seen).center().x() - name.width() / 2
        name.moveLeft(min(max(left, seen.left()), seen.right() - name.width()))
        if not any(name.intersects(other) for other in names):
            write(painter, name, panel.well.name, ink.text, 13, True)
            names.append(name)


def paint_ties(painter: QPainter, places: Sequence[Place], body: QRectF, ink: Ink) -> None:
    """Join each top to its namesake in the next well."""
    painter.save()
    painter.setClipRect(body, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(translucent(ink.text, 190), 1))
    for left, right in pairwise(places):
        if right.box.left() > body.left() and left.box.right() < body.right():
            starts, ends = _heights_of_tops(left), _heights_of_tops(right)
            for name in starts.keys() & ends.keys():
                painter.drawLine(QLineF(left.box.right(), starts[name], right.box.left(), ends[name]))
    painter.restore()


def _heights_of_tops(place: Place) -> dict[str, float]:
    panel, _, view = place
    heights = list(zip(panel.tops, panel.heights_of_tops(view), strict=True))
    return {zone_key(top.name): y for top, y in reversed(heights)}


def paint_section(
    painter: QPainter,
    box: QRectF,
    panels: Sequence[Panel],
    span: tuple[float, float],
    ink: Ink,
    note: str = "",
) -> None:
    """Every well whole in `box`, with the legend. What does not fit is drawn smaller, never cut off."""
    shrink = min(1.0, box.width() / max(least_width(panels) + 2, 1), box.height() / _LEAST_HEIGHT)
    painter.save()
    painter.fillRect(box, QColor(ink.paper))
    painter.translate(box.topLeft())
    painter.scale(shrink, shrink)
    page = QRectF(0, 0, box.width() / shrink - 1, box.height() / shrink - 1)
    entries = legend_of(panels)
    painter.setFont(plot_font())
    note_flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignBottom
    footer = legend_height(entries, page.width())
    if note:
        painter.setPen(QColor(ink.warning))
        painter.drawText(page, note_flags, note)
        footer += round(painter.boundingRect(page, note_flags, note).height())
    body = page.adjusted(0, head_height(panels), 0, -footer)
    body.setHeight(max(body.height(), 1))
    density = 4 * shrink if on_paper(painter) else painter.deviceTransform().m22()
    places = lay_out(panels, body, span, density, ink, fill=True)
    for panel, part, view in places:
        panel.print_tracks(painter, part, view)
    paint_heads(painter, places, body, ink)
    paint_ties(painter, places, body, ink)
    paint_legend(painter, entries, QRectF(0, body.bottom(), page.width(), footer), ink)
    painter.restore()
