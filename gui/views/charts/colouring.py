"""What the colours of a crossplot stand for: facies, wells, zones or a third curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.summaries.statistics import Pool
from lithoscope.engine.wells.scheme import COLOURS, Facies
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zone_names, zones_of
from lithoscope.gui.plotting.legend import Entry
from lithoscope.gui.views.charts.axes import describe_axis
from lithoscope.gui.views.charts.source import Source

OTHER_COLOURS = {"well": "Well", "zone": "Zone", "curve": "A third curve", "none": "One colour"}
_MOST_IN_LEGEND = 24
_BANDS = 10
_BAND_COLOURS = [
    shade.name() for shade in pg.colormap.get("viridis").map(np.linspace(0, 1, _BANDS), "qcolor")
]


class ColouredPool(NamedTuple):
    pool: Pool
    groups: Sequence[Facies]
    """What each of the pool's labels stands for, and its look."""
    legend: list[Entry]


def pool_with_colours(
    source: Source, inputs: Sequence[str], by: str, third: str, complete: bool = True
) -> ColouredPool:
    if by == "curve":
        return _colour_by_curve(source, inputs, third, complete)
    if by == "well":
        numbers = {well.key: number for number, well in enumerate(source.wells)}
        pool = source.pool(inputs, lambda well: np.full(well.row_count, numbers[well.key]), complete)
        return _name_groups(pool, [well.name for well in source.wells])
    if by == "zone":
        names = zone_names(source.wells)
        places = {zone_key(name): place for place, name in enumerate(names)}

        def zone_numbers(well: Well) -> Ints:
            zones = zones_of(well)
            numbers = np.array([*(places[zone_key(zone.label)] for zone in zones), len(names)])
            return numbers[zones.index_at(well.depth)]

        return _name_groups(source.pool(inputs, zone_numbers, complete), [*names, "No zone"])
    facies = source.scheme.facies
    legend = [(each.label, each) for each in facies] if source.scheme.name else []
    return ColouredPool(source.pool(inputs, None, complete), facies, legend)


def _name_groups(pool: Pool, names: Sequence[str]) -> ColouredPool:
    """Only the groups that have samples, so that the few colours go furthest."""
    present, labels = np.unique(pool.labels, return_inverse=True)
    groups = [
        Facies(place, names[number], COLOURS[place % len(COLOURS)]) for place, number in enumerate(present)
    ]
    legend = [(group.name, group) for group in groups] if len(groups) <= _MOST_IN_LEGEND else []
    return ColouredPool(replace(pool, labels=labels), groups, legend)


def _colour_by_curve(source: Source, inputs: Sequence[str], third: str, complete: bool) -> ColouredPool:
    axis = describe_axis(source.wells, third)
    pool = source.pool(
        [*inputs, third], lambda well: np.where(np.isnan(input_values(well, third)), -1, 0), complete
    )
    values = axis.to_plot(pool.values[:, -1])
    low, high = np.percentile(values, (1, 99)).tolist() if len(values) else (0, 1)
    edges = np.linspace(low, high, _BANDS + 1)
    ends = [f"{edge:.3g}" if abs(edge) < 1000 else f"{edge:.0f}" for edge in axis.from_plot(edges)]
    names = [f"{axis.title} under {ends[1]}", *(f"to {end}" for end in ends[2:-1]), f"over {ends[-2]}"]
    groups = [Facies(band, name, _BAND_COLOURS[band]) for band, name in enumerate(names)]
    banded = replace(pool, values=pool.values[:, :-1], labels=np.digitize(values, edges[1:-1]))
    return ColouredPool(banded, groups, [(group.name, group) for group in groups])
