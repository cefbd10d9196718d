"""The core of two wells that become one."""

from dataclasses import replace

import numpy as np

from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.intervals import Intervals


def combine_core(own: Core, other: Core) -> Core:
    """The other's descriptions are added where they lie wholly above or below."""
    if not (own.descriptions or own.plugs or own.photos):
        return other
    adds_beds = _lie_apart(own.facies, other.facies)
    if not (adds_beds or (other.plugs and not own.plugs) or (other.photos and not own.photos)):
        return own
    # Shifts that came with the plugs also suit descriptions that are still at core depth.
    shares_shifts = not (other.shifts or other.curve or (adds_beds and own.descriptions))
    other = other.at_log_depth()
    overlaps = adds_beds and not _lie_apart(own.descriptions, other.descriptions)
    if not shares_shifts and (overlaps or _would_move(own, other)):
        own = own.at_log_depth()
    if adds_beds:
        beds = Intervals(tuple(sorted([*own.descriptions, *other.descriptions])))
        own = replace(own, descriptions=beds, curve=own.curve or other.curve)
    return replace(own, plugs=own.plugs or other.plugs, photos=own.photos or other.photos)


def _would_move(own: Core, other: Core) -> bool:
    """Whether the shifts of one core reach any part of the other."""
    plugs = other.plugs.depth if other.plugs else np.empty(0)
    depths = np.concatenate([other.descriptions.tops, plugs, [photo.top for photo in other.photos]])
    return bool((own.to_log_depth(depths) != depths).any())


def _lie_apart(beds: Intervals, added: Intervals) -> bool:
    """Whether there are beds to add, and they lie wholly above or below any others."""
    if not beds or not added:
        return bool(added)
    return bool(added.tops[0] >= beds.bases[-1] or added.bases[-1] <= beds.tops[0])
