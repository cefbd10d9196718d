"""Two-point normalisation of a log to a reference well. Samples that are left out play no part in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.exclusions import left_out_mask
from lithoscope.engine.wells.well import Normalisation, Well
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
    kept = ~left_out_mask(reference)
    found = [(zone, _percentiles(values[kept & _zone_mask(reference, zone)])) for zone in zones or [""]]
    targets = tuple((zone, *ends) for zone, ends in found if ends)
    if not targets:
        raise LithoscopeError(
            f"{reference.name} has too little {name} there to be a reference. Choose another."
        )
    return Normalisation(name, reference.name, targets)


def find_stretches(
    well: Well, values: Floats, normalisation: Normalisation, logarithmic: bool
) -> list[Stretch]:
    """The gain and offset of each zone that has enough samples."""
    kept = np.ones(len(values), bool) if normalisation.counts_left_out else ~left_out_mask(well)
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


def _zone_mask(well: Well, zone: str) -> Mask:
    return in_zones(well, [zone]) if zone else np.ones(well.row_count, bool)


def _percentiles(values: Floats) -> tuple[float, float] | None:
    values = values[~np.isnan(values)]
    if len(values) < _FEWEST:
        return None
    low, high = np.percentile(values, PERCENTILES)
    return (float(low), float(high)) if high > low else None
