"""A well's facies logs, cut into zones and measured vertically where that can be done."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import zone_key
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.vertical import thickness_reference
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL, ZoneSlice, slice_zones
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

FINAL, CORE, HELD_OUT, PREDICTION = LOGS = "Final", "Core", "Held out at core", "Prediction"
"""The facies logs that are summed up. The third is what a model that never saw the core makes of it."""


@dataclass(frozen=True)
class FieldFrame:
    """What the wells of one set of tables share."""

    scheme: Scheme
    zones: Sequence[str]
    """All of them together, and then each from the top down."""
    unit: str
    """Of the field's thicknesses."""
    selection: Selection
    layers: int

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {zone_key(name): number for number, name in enumerate(self.zones)}

    def zone_number(self, name: str) -> int:
        """Its place in `zones`, or -1."""
        return self._numbers.get(zone_key(name), -1)


class ZonedWell(NamedTuple):
    """The samples of all its zones together, and then again those of each zone."""

    well: Well
    reference: str
    """Of its thicknesses: MD, TVD or TVDSS."""
    logs: Mapping[str, Ints]
    """By one of `LOGS`: at each of the well's depths, the place of its facies in the scheme, or -1."""
    rows: Ints
    zones: Ints
    """For each of the `rows`, the place of its zone in the frame."""
    metres: Floats
    """For each of the `rows`, its thickness within that zone."""


def zone_well(well: Well, logs: Mapping[str, Floats], frame: FieldFrame) -> ZonedWell:
    """`logs` hold codes. A well whose path is unknown where it has facies is measured along hole."""
    positions = {name: frame.scheme.positions(codes) for name, codes in logs.items()}

    def cut(reference: str) -> ZonedWell:
        slices: list[ZoneSlice] = slice_zones(well, frame.selection, reference, 0.0)
        rows = np.concatenate([np.empty(0, int), *(each.rows for each in slices)])
        numbers = [frame.zone_number(each.zone) if at else 0 for at, each in enumerate(slices)]
        zones = np.repeat(np.array(numbers, int), [len(each.rows) for each in slices])
        metres = np.concatenate([np.empty(0), *(each.thickness for each in slices)]) * well.metres
        has_facies = positions[FINAL][rows] >= 0
        return ZonedWell(well, reference, positions, rows[has_facies], zones[has_facies], metres[has_facies])

    with suppress(MissingCurve):
        if not np.isnan((zoned := cut(thickness_reference(well))).metres).any():
            return zoned
    return cut("MD")


def list_zones(names: Iterable[str], selection: Selection) -> list[str]:
    """For a `FieldFrame`."""
    wanted = set(map(zone_key, selection.zones))
    return [WHOLE_WELL, *(name for name in names if not wanted or zone_key(name) in wanted)]


def join_references(references: Iterable[str]) -> str:
    """TVD and TVDSS give the same thicknesses."""
    return " and ".join(sorted({"MD" if each == "MD" else "TVD" for each in references}, reverse=True))
