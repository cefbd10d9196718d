"""A few logs against depth, to show what a change would do."""

import html
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles.units import ROLES
from lithoscope.engine.logs.roles.values import curve_values, role_values
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.figure import Figure, show_logarithms
from lithoscope.gui.plotting.tracks.thinning import envelope

_MOST_POINTS = 3000


class Line(NamedTuple):
    name: str
    values: Floats
    colour: str


def log_values(well: Well, log: str) -> Floats:
    """A role, or `curve:NAME`, as it is used."""
    return role_values(well, log) if log in ROLES else curve_values(well, log.removeprefix(CURVE_PREFIX))


def log_title(log: str) -> str:
    return log if log in ROLES else f"{log.removeprefix(CURVE_PREFIX)} (curve)"


def draw_logs(
    figure: Figure, well: Well, log: str, lines: Sequence[Line], span: tuple[float, float]
) -> pg.PlotItem:
    """Each line is drawn over those before it, between the depths of `span`."""
    figure.begin()
    name = log.removeprefix(CURVE_PREFIX)
    unit = ROLES[log].unit if log in ROLES else well.headings[name].unit
    chart = figure.chart(f"{name} ({unit})" if unit else name, f"Depth ({well.depth_unit})")
    chart.invertY(True)
    chart.addLegend(offset=(-4, 4), labelTextColor=figure.colours.text, brush=figure.colours.paper)
    is_logarithmic = log in ROLES and unit == "ohm.m"
    if is_logarithmic:
        show_logarithms(chart.getAxis("bottom"))
    rows = slice(np.searchsorted(well.depth, span[0]), np.searchsorted(well.depth, span[1], side="right"))
    for line in lines if rows.stop > rows.start else ():
        depth, values = well.depth[rows], line.values[rows]
        if len(depth) > _MOST_POINTS:
            depth, values = envelope(depth, values, _MOST_POINTS // 2)
        values = np.log10(values) if is_logarithmic else values
        chart.plot(
            values, depth, pen=pg.mkPen(line.colour), connect="finite", name=html.escape(line.name) or None
        )
    return chart
