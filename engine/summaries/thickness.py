"""Thickness of each facies, by well and zone."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import (
    Cell,
    make_table,
)
from lithoscope.engine.wells.depths import sample_bases
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of

if TYPE_CHECKING:
    from pandas import DataFrame

WHOLE_WELL = "All zones"
CodesOf = Callable[[Well], Floats | None]
"""A well's facies codes, or None to pass it over."""


class Thickness(NamedTuple):
    """Along hole, in the well's depth unit."""

    well: Well
    zone: str
    by_facies: Floats
    """In the order of the scheme."""
    unclassified: float

    def net(self, scheme: Scheme) -> float:
        return float(self.by_facies[[facies.key for facies in scheme.facies]].sum())


def thicknesses(well: Well, codes: Floats, scheme: Scheme) -> list[Thickness]:
    """The whole well, then each zone that has samples. A sample that a top cuts is shared between zones."""
    tops, bases, positions = well.depth, sample_bases(well.depth), scheme.positions(codes)

    def summed(lengths: Floats) -> Floats:
        return np.bincount(positions + 1, lengths, minlength=len(scheme.facies) + 1).astype(float)

    sums = {WHOLE_WELL: summed(bases - tops)}
    for top, base, zone in zones_of(well):
        sums[zone] = sums.get(zone, 0.0) + summed((np.minimum(bases, base) - np.maximum(tops, top)).clip(0))
    return [Thickness(well, zone, found[1:], float(found[0])) for zone, found in sums.items() if found.any()]


def field_thicknesses(wells: Collection[Well], scheme: Scheme, codes_of: CodesOf) -> list[Thickness]:
    coded = ((well, codes_of(well)) for well in steps(wells))
    return [item for well, codes in coded if codes is not None for item in thicknesses(well, codes, scheme)]


def thickness_table(found: Iterable[Thickness], scheme: Scheme) -> DataFrame:
    names = [facies.name for facies in scheme.facies]
    rows: list[list[Cell]] = []
    for item in found:
        gross = float(item.by_facies.sum())
        net = item.net(scheme) if any(facies.key for facies in scheme.facies) else np.nan
        shares = 100 * item.by_facies / (gross or np.nan)
        rows.append(
            [
                *(item.well.name, item.zone, item.well.depth_unit, gross, item.unclassified),
                *(net, 100 * net / (gross or np.nan), *item.by_facies.tolist(), *shares.tolist()),
            ]
        )
    headings = ["Well", "Zone", "Unit", "Classified", "Unclassified", "Net", "Net %", *names]
    return make_table(
        "Thickness along hole; net is the key facies", headings + [f"{name} %" for name in names], rows, 1
    )
