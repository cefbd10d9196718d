"""Two-point normalisation of a log to a reference well. Samples that are left out play no part in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.wells.depths import in_ranges
from lithoscope.engine.wells.settings import Normalisation
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import in_zones

PERCENTILES = (10, 90)
_FEWEST = 10  # samples; with fewer, percentiles are noise and the zone is left as logged


class Stretch(NamedTuple):
    """What normalising does in one zone of one well. For a logarithmic log, it acts on log10."""

    zone: str
    gain: float
    offset: float


def normalisation_to(reference: Well, name: str, values: Floats, zones: Sequence[str] = ()) -> Normalisation:
    """Match the reference's `values` of an input in each of the zones, or over the whole log if none."""
    targets = _find_targets(reference, values, ~left_out_mask(reference), zones or [""])
    if not targets:
        raise LithoscopeError(
            f"{reference.name} has too little {name} there to be a reference. Choose another."
        )
    return Normalisation(name, reference.name, targets)


def limit_normalisation(
    normalisation: Normalisation,
    reference: Well,
    values: Floats,
    zones: tuple[str, ...],
    depths: tuple[tuple[float, float], ...],
) -> Normalisation:
    """With percentiles from these zones and depths in metres alone, unless the reference has none there."""
    limited = replace(normalisation, only_zones=zones, only_depths=depths)
    own_zones = [zone for zone, *_ in normalisation.targets]
    targets = _find_targets(reference, values, _counted_mask(reference, limited), own_zones)
    return replace(limited, targets=targets) if targets else normalisation


def find_stretches(
    well: Well, values: Floats, normalisation: Normalisation, logarithmic: bool
) -> list[Stretch]:
    """The gain and offset of each zone that has enough samples."""
    kept = _counted_mask(well, normalisation)
    scale = np.log10 if logarithmic else np.positive
    stretches = []
    for zone, *target in normalisation.targets:
        if ends := _percentiles(values[kept & _zone_mask(well, zone)]):
            (low, high), (new_low, new_high) = scale(ends), scale(target)
            gain = float((new_high - new_low) / (high - low))
            stretches.append(Stretch(zone, gain, float(new_low - gain * low)))
    return stretches


def apply_normalisation(
    well: Well, values: Floats, normalisation: Normalisation, logarithmic: bool
) -> Floats:
    """The values stretched and shifted, zone by zone, so that their percentiles are the reference's."""
    result = values.copy()
    for zone, gain, offset in find_stretches(well, values, normalisation, logarithmic):
        inside = _zone_mask(well, zone)
        result[inside] = (
            values[inside] ** gain * 10**offset if logarithmic else values[inside] * gain + offset
        )
    return result


def _find_targets(
    reference: Well, values: Floats, kept: Mask, zones: Sequence[str]
) -> tuple[tuple[str, float, float], ...]:
    found = [(zone, _percentiles(values[kept & _zone_mask(reference, zone)])) for zone in zones]
    return tuple((zone, *ends) for zone, ends in found if ends)


def _counted_mask(well: Well, normalisation: Normalisation) -> Mask:
    """Which samples count towards the percentiles."""
    counted = np.ones(well.row_count, bool) if normalisation.counts_left_out else ~left_out_mask(well)
    if normalisation.only_zones:
        counted &= in_zones(well, normalisation.only_zones)
    if normalisation.only_depths:
        counted &= in_ranges(well.depth * well.metres, normalisation.only_depths)
    return counted


def _zone_mask(well: Well, zone: str) -> Mask:
    return in_zones(well, [zone]) if zone else np.ones(well.row_count, bool)


def _percentiles(values: Floats) -> tuple[float, float] | None:
    values = values[~np.isnan(values)]
    if len(values) < _FEWEST:
        return None
    low, high = np.percentile(values, PERCENTILES)
    return (float(low), float(high)) if high > low else None
