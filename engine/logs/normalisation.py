"""Two-point normalisation of a log to a reference well."""

from collections.abc import Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.well import Normalisation, Well
from lithoscope.engine.wells.zones import in_zones

PERCENTILES = (10, 90)
_FEWEST = 10  # samples; with fewer, percentiles are noise and the zone is left as logged


def normalisation_to(reference: Well, name: str, values: Floats, zones: Sequence[str] = ()) -> Normalisation:
    """Match the reference's `values` of an input in each of the zones, or over the whole log if none."""
    found = [(zone, _ends(values[_inside(reference, zone)])) for zone in zones or [""]]
    targets = tuple((zone, *ends) for zone, ends in found if ends)
    if not targets:
        raise LithoscopeError(
            f"{reference.name} has too little {name} there to be a reference. Choose another."
        )
    return Normalisation(name, reference.name, targets)


def apply_normalisation(
    well: Well, values: Floats, normalisation: Normalisation, logarithmic: bool
) -> Floats:
    """The values stretched and shifted, zone by zone, so that their percentiles are the reference's."""
    result = values.copy()
    scale, unscale = (np.log, np.exp) if logarithmic else (np.positive, np.positive)
    for zone, *target in normalisation.targets:
        inside = _inside(well, zone)
        if ends := _ends(values[inside]):
            (low, high), (new_low, new_high) = scale(ends), scale(target)
            result[inside] = unscale(
                new_low + (scale(values[inside]) - low) * (new_high - new_low) / (high - low)
            )
    return result


def _inside(well: Well, zone: str) -> Mask:
    return in_zones(well, [zone]) if zone else np.ones(well.row_count, bool)


def _ends(values: Floats) -> tuple[float, float] | None:
    values = values[~np.isnan(values)]
    if len(values) < _FEWEST:
        return None
    low, high = np.percentile(values, PERCENTILES)
    return (float(low), float(high)) if high > low else None
