"""Columns that show where the rock is net, reservoir and pay, and where that is not known."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.pay_flags import FLAGS
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.pay import net_flags
from lithoscope.gui.plotting.tracks.column import Column, View, fill_boxes, text_width
from lithoscope.gui.widgets.theme import LEVEL_COLOURS

UNKNOWN = "#9aa3ad"
_LOOKS = dict(zip(FLAGS, zip(("Net", "Res", "Pay"), LEVEL_COLOURS, strict=True), strict=True))


class FlagColumn(Column):
    """Coloured where it is 1, blank where it is 0, and with a grey stripe where it is unknown."""

    pinned = True

    def __init__(self, name: str, flags: Floats) -> None:
        self.title, self._colour = _LOOKS[name]
        self.flags, self.width = flags, text_width(self.title, bold=True) + 5
        self.unknown = np.flatnonzero(np.isnan(flags))
        self.help = (
            f"{name}, as the pay summary counts it. A grey stripe is rock that is unknown or not summed."
        )

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        # By rows and not by marks, which would make thin beds look thicker as the zoom goes out.
        by_row = np.append(np.nan_to_num(self.flags, nan=-1), 0)[view.row_samples].astype(int)
        bands, third = view.bands(box, by_row), box.width() / 3
        fill_boxes(painter, bands.get(1, []), self._colour)
        fill_boxes(painter, [band.adjusted(third, 0, -third, 0) for band in bands.get(-1, [])], UNKNOWN)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        if sample < 0:
            return []
        flag = self.flags[sample]
        return [(self.title, "unknown" if np.isnan(flag) else "yes" if flag else "no")]


def flag_columns(project: Project, well: Well) -> list[Column]:
    """There are none if nothing says what is net."""
    try:
        return [FlagColumn(name, flags) for name, flags in net_flags(project, well).items()]
    except LithoscopeError as error:
        column = FlagColumn("PAY_FLAG", np.full(well.row_count, np.nan))
        column.problems = (f"Net and pay cannot be flagged in {well.name}. {error}",)
        return [column]
