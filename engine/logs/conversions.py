"""From one unit to another, for curves that play no role."""

from functools import lru_cache

from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.units import ROLES
from lithoscope.engine.wells.well import Well

_MILLIDARCIES = {"md": 1.0, "millidarcy": 1.0, "d": 1000.0, "darcy": 1000.0}


@lru_cache(1024)
def factor_between(own: str, wanted: str) -> float | None:
    """What brings values in one unit to another; None if that is not known."""
    if name_key(own) == name_key(wanted):
        return 1.0
    if {name_key(own), name_key(wanted)} <= _MILLIDARCIES.keys():
        return _MILLIDARCIES[name_key(own)] / _MILLIDARCIES[name_key(wanted)]
    for role in ROLES.values() if own and wanted else ():
        spelled = [role.unit_spelled(unit) for unit in (own, wanted)]
        conversions = [role.conversions[unit] for unit in spelled if unit is not None]
        if len(conversions) == 2 and all(each.form == "linear" for each in conversions):
            return conversions[0].scale / conversions[1].scale
    return None


def unit_factor(own: str, wanted: str, curve: str, well: Well) -> float:
    """What brings a curve to the unit wanted. A curve that states no unit is taken as it is."""
    factor = factor_between(own, wanted) if own and wanted else 1.0
    if factor is None:
        raise MissingCurve(
            f"{curve} is in {own} in {well.name}, but is needed in {wanted}. "
            "Correct its unit, or leave it out."
        )
    return factor
