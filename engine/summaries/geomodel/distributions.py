"""How thick the beds of each facies are, and what porosity, permeability and saturation it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.curves.target import Target, find_target
from lithoscope.engine.logs.inputs.plug_values import with_all_plugs
from lithoscope.engine.logs.roles.curve_units import FRACTION
from lithoscope.engine.summaries.geomodel.zoned_well import (
    CORE,
    FINAL,
    LOGS,
    PREDICTION,
    FieldFrame,
    ZonedWell,
)
from lithoscope.engine.summaries.pay import LEAST_PERMEABILITY
from lithoscope.engine.summaries.plug_fits import (
    choose_permeability,
    choose_porosity,
    find_porosity,
    read_pairs,
)
from lithoscope.engine.wells.depths import METRES, TOLERANCE, stretch_numbers
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

POROSITY, PERMEABILITY, SATURATION = PROPERTIES = "Porosity", "log10 permeability (mD)", "Sw"
PLUGS = "Plugs"
"""In place of a log: measurements on plugs, by the final facies at their depths."""
PERCENTILES = ("P10", "P50", "P90")
_SHARES = (0.1, 0.5, 0.9)
_DECIMALS = 4


class Values(NamedTuple):
    """Of beds, samples or plugs."""

    zones: Ints
    positions: Ints
    """Of their facies in the scheme."""
    values: Floats
    weights: Floats


def measure_beds(zoned: ZonedWell) -> dict[str, Values]:
    """By log, each bed's thickness in metres. A top ends a bed in its zone, but not in all zones."""
    rows, zones, found = zoned.rows, zoned.zones, {}
    if not len(rows):
        return {}
    stretches = stretch_numbers(zoned.well.depth)[rows]
    is_broken = (np.diff(zones) != 0) | (np.abs(np.diff(rows)) > 1) | (np.diff(stretches) != 0)
    for name, log in zoned.logs.items():
        starts = np.flatnonzero(np.append(True, is_broken | (np.diff(log[rows]) != 0)))
        metres, positions = np.add.reduceat(zoned.metres, starts), log[rows[starts]]
        is_bed = (positions >= 0) & (metres > TOLERANCE)
        found[name] = Values(zones[starts][is_bed], positions[is_bed], metres[is_bed], np.ones(is_bed.sum()))
    return found


def bed_table(wells: Sequence[Mapping[str, Values]], frame: FieldFrame) -> DataFrame:
    found = []
    for number, log in enumerate(LOGS):
        for zone, position, metres, _ in _group([well[log] for well in wells if log in well]):
            figures = np.append(np.quantile(metres, _SHARES), metres.mean()) / METRES[frame.unit]
            place: list[Cell] = [frame.zones[zone], frame.scheme.facies[position].name, log]
            found.append(
                ((zone, position, number), [*place, len(metres), *figures.round(_DECIMALS).tolist()])
            )
    headings = ["Zone", "Facies", "Log", "Beds", *PERCENTILES, "Mean", "Unit"]
    title = "Beds and their thickness. P10 is the thin end"
    return make_table(title, headings, ([*row, frame.unit] for _, row in sorted(found)))


def find_plug_targets(wells: Sequence[Well]) -> dict[str, Target]:
    """The fullest porosity and permeability of the wells' core, where there are any."""
    cored = [w for w in wells if w.core.plugs or any("core" in name.casefold() for name in w.headings)]
    targets = {}
    with suppress(LithoscopeError):
        targets[POROSITY] = find_porosity(cored, choose_porosity(cored), FRACTION)
    with suppress(LithoscopeError):
        target = find_target([with_all_plugs(well) for well in cored], choose_permeability(cored), "log")
        targets[PERMEABILITY] = replace(target, unit="mD")
    return targets


def measure_properties(
    zoned: ZonedWell, curves: Mapping[str, Floats], plugs: Mapping[str, Target]
) -> dict[tuple[str, str], Values]:
    """By property and log. `curves` are by property, and permeability is in mD."""
    found = {}
    for name, curve in curves.items():
        values = _on_scale(name, curve[zoned.rows])
        for log in zoned.logs.keys() & {FINAL, CORE, PREDICTION}:
            positions = zoned.logs[log][zoned.rows]
            is_known = (positions >= 0) & np.isfinite(values) & (zoned.metres > 0)
            own = zoned.zones[is_known], positions[is_known], values[is_known], zoned.metres[is_known]
            found[name, log] = Values(*own)
    for name, target in plugs.items():
        if target.is_in(zoned.well):
            found[name, PLUGS] = _measure_plugs(zoned, name, target)
    return found


def _measure_plugs(zoned: ZonedWell, name: str, target: Target) -> Values:
    well = zoned.well
    rows, pairs = read_pairs(well, target, target)
    values = _on_scale(name, pairs[:, 0])
    is_used = (rows >= 0) & np.isfinite(values) & ((values < 1) | (name != POROSITY))
    if target.source == "plugs" and well.core.plugs:
        is_used &= well.core.plugs.is_used
    rows, values, parts = rows[is_used], values[is_used], []
    for is_part in zoned.zones == 0, zoned.zones > 0:
        zone_of_row = np.full(well.row_count, -1)
        zone_of_row[zoned.rows[is_part]] = zoned.zones[is_part]
        is_in = zone_of_row[rows] >= 0
        parts.append((zone_of_row[rows[is_in]], zoned.logs[FINAL][rows[is_in]], values[is_in]))
    zones, positions, values = map(np.concatenate, zip(*parts, strict=True))
    return Values(zones, positions, values, np.ones(len(values)))


def _on_scale(name: str, values: Floats) -> Floats:
    return np.log10(np.maximum(values, LEAST_PERMEABILITY)) if name == PERMEABILITY else values


def property_table(wells: Sequence[Mapping[tuple[str, str], Values]], frame: FieldFrame) -> DataFrame:
    found = []
    for first, name in enumerate(PROPERTIES):
        for last, log in enumerate((FINAL, CORE, PLUGS, PREDICTION)):
            parts = [well[name, log] for well in wells if (name, log) in well]
            for zone, position, values, weights in _group(parts):
                mean = np.average(values, weights=weights)
                spread = (
                    np.sqrt(np.average((values - mean) ** 2, weights=weights)) if values[1:].size else np.nan
                )
                percentiles = np.quantile(values, _SHARES, weights=weights, method="inverted_cdf")
                figures = np.round([mean, spread, *percentiles], _DECIMALS).tolist()
                place: list[Cell] = [name, frame.zones[zone], frame.scheme.facies[position].name, log]
                found.append(((first, zone, position, last), [*place, len(values), *figures]))
    headings = ["Property", "Zone", "Facies", "Log", "Count", "Mean", "SD", *PERCENTILES]
    title = "Properties by facies, weighted by thickness. P10 is the low end"
    return make_table(title, headings, (row for _, row in sorted(found)), 3)


def _group(parts: Sequence[Values]) -> Iterator[tuple[int, int, Floats, Floats]]:
    """The values and weights of each zone and facies."""
    if not any(len(part.values) for part in parts):
        return
    zones, positions, values, weights = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((positions, zones))
    is_new = (np.diff(zones[order]) != 0) | (np.diff(positions[order]) != 0)
    for own in np.split(order, np.flatnonzero(is_new) + 1):
        yield int(zones[own[0]]), int(positions[own[0]]), values[own], weights[own]
