"""The depth track, and the zones beside it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import is_marine, zones_of
from lithoscope.gui.plotting.tracks.column import Column, View, draw_level_lines, text_width, write
from lithoscope.gui.plotting.tracks.depth_scale import DepthScale
from lithoscope.gui.widgets.theme import plot_font, translucent

_REFERENCE_HELP = {
    "MD": "Measured depth, along the hole.",
    "TVD": "True vertical depth below the point that measured depth starts from.",
    "TVDSS": "True vertical depth below sea level.",
}
_ENVIRONMENT_COLOURS = {True: "#4a90d9", False: "#d9a04a", None: "#8c96a1"}


class DepthColumn(Column):
    pinned = True

    def __init__(self, well: Well, scale: DepthScale | None = None) -> None:
        self._scale = scale or DepthScale(well)
        self.title, self.subtitle = self._scale.reference, well.depth_unit
        self.help = self._scale.note or _REFERENCE_HELP[self.title]
        self.width = max(48, text_width(f"{well.depth[-1]:.1f}") + 8)

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        major, minor = view.tick_heights
        painter.setPen(QPen(QColor(view.ink.frame), 0))
        draw_level_lines(painter, box.right() - 3, box.right(), minor)
        for depth, y in zip(view.ticks[0].tolist(), major, strict=True):
            if box.top() + 5 < y < box.bottom() - 5:
                write(
                    painter,
                    QRectF(box.left(), y - 8, box.width() - 2, 16),
                    f"{depth + 0.0:.8g}",
                    view.ink.text,
                )

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        return [(self.subtitle, f"{self._scale.from_md(depth):.1f}")]


class ZoneColumn(Column):
    title = "Zone"
    help = "Marine zones are blue and nonmarine ones tan."

    def __init__(self, well: Well) -> None:
        self._zones = zones_of(well)
        self._is_marine = {zone.label: is_marine(well, zone.label) for zone in self._zones}
        self._ends = np.array([(zone.top, zone.base) for zone in self._zones])
        self.width = min(max([40, *(text_width(zone.label, 10) + 9 for zone in self._zones)]), 96)

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        painter.setFont(plot_font(10))
        painter.setPen(QColor(view.ink.text))
        heights = view.y_of(np.clip(self._ends, view.top, view.base)).tolist()
        for (top, base, name), (upper, lower) in zip(self._zones, heights, strict=True):
            if base > view.top and top < view.base:
                band = QRectF(box.left(), upper, box.width(), lower - upper)
                painter.fillRect(band, translucent(_ENVIRONMENT_COLOURS[self._is_marine[name]], 48))
                if band.height() >= 36:
                    painter.drawText(band.adjusted(3, 1, -1, 0), Qt.TextFlag.TextWordWrap, name)
                elif band.height() >= 9:
                    line = QRectF(
                        band.left() + 3, upper - 2 + min(band.height() - 9, 3), band.width() - 4, 14
                    )
                    write(painter, line, name, view.ink.text, 10, align=Qt.AlignmentFlag.AlignLeft)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        return [("Zone", zone.label) for zone in self._zones if zone.top <= depth < zone.base]
