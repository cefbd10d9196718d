"""A survey whose depths from sea level tie it in, or give the height of its rig floor."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.depths import TOLERANCE
from lithoscope.engine.wells.survey import Survey, can_tie_in, survey_from_stations

UPRIGHT_DEGREES = 3.0
_STEEPEST_CLIMB = 0.2  # for each unit of measured depth, over a whole survey: an inclination of 101.5 degrees
_SAME_ELEVATION = 0.02
_SLACK = 2.0  # by which rounding may part two statements of a depth


class Stations(NamedTuple):
    """A survey's columns, in the well's unit, with NaN where a file gives no depth."""

    md: Floats
    inclination: Floats | None
    azimuth: Floats | None
    tvd: Floats
    subsea: Floats
    """Depths below sea level or heights above it, as the file has them."""
    is_headed_height: bool = False


def place_survey(stations: Stations, elevation: float | None) -> tuple[Survey, float | None]:
    """The survey, and the reference elevation: the one given, unless the stations prove another."""
    md, inclination, azimuth, tvd, subsea, _ = stations
    has_tvd, has_subsea = ~np.isnan(tvd), ~np.isnan(subsea)
    if inclination is None and not has_tvd.any():
        survey = None
    elif inclination is None:
        survey = survey_from_stations(md[has_tvd], tvd=tvd[has_tvd])
    else:
        survey = survey_from_stations(md, inclination, azimuth, tvd)
    if not has_subsea.any():
        if survey is None:
            raise LithoscopeError("no station has an inclination or a vertical depth. Check the columns.")
        return survey, elevation
    tvdss = subsea * _downward_sign(stations, survey, elevation)
    if survey is None:
        at_rig_floor = tvdss[has_subsea & (md == 0)]
        elevation = -float(at_rig_floor[0]) if len(at_rig_floor) else elevation
        return _tie_to_sea(md[has_subsea], None, None, tvdss[has_subsea], elevation), elevation
    implied = survey.tvd_at(md[has_subsea]) - tvdss[has_subsea]
    if inclination is not None and not has_tvd.any() and (top := md.min()) > TOLERANCE:
        tilt = inclination[md.argmin()]
        # Untied, the first station is too deep by as much as the implied rig floor is too high.
        is_tied = elevation is not None and can_tie_in(top, tilt, top - implied[0] + elevation)
        if is_tied or tilt >= UPRIGHT_DEGREES:
            return _tie_to_sea(md, inclination, azimuth, tvdss, elevation), elevation
    rig_floor = round(float(np.median(implied)), 3)
    is_proved = len(implied) > 1 and np.ptp(implied) < _SLACK
    is_known = elevation is not None and abs(rig_floor - elevation) < _SAME_ELEVATION
    return survey, rig_floor if is_proved and not is_known else elevation


def _tie_to_sea(
    md: Floats, inclination: Floats | None, azimuth: Floats | None, tvdss: Floats, elevation: float | None
) -> Survey:
    """It keeps its TVDSS, whatever elevation the well is given later. Until it has one, TVD is unknown."""
    if elevation is None:
        elevation = float(np.nanmin(md - tvdss))  # any that the stations allow would do
    tvd = tvdss + elevation
    if (is_too_deep := tvd > md + _SLACK).any():
        at = is_too_deep.argmax()
        raise LithoscopeError(
            f"the reference elevation of {elevation:g} puts the station at {md[at]:g} at a TVD of "
            f"{tvd[at]:g}, which is more. Check the elevation and the columns."
        )
    survey = survey_from_stations(md, inclination, azimuth, tvd)
    return replace(survey, rig_floor=elevation) if md.min() > TOLERANCE else survey


def _downward_sign(stations: Stations, survey: Survey | None, elevation: float | None) -> float:
    """1 for depths below sea level, and -1 for heights above it. Files put either under any heading.

    A lateral may climb, so the direction alone cannot tell. Each test counts only if just one sign passes it.
    """
    known = np.flatnonzero(~np.isnan(stations.subsea))
    known = known[np.argsort(stations.md[known], kind="stable")]
    md, subsea = stations.md[known], stations.subsea[known]

    def misfit(sign: float) -> float:
        return float(np.ptp(survey.tvd_at(md) - sign * subsea)) if survey else 0.0

    def follows_path(sign: float) -> bool:
        return misfit(sign) <= 2 * misfit(-sign) + 0.2

    def is_within_hole(sign: float) -> bool:
        rig_floor = -sign * subsea[0] if md[0] == 0 else elevation
        if rig_floor is None:
            return True
        tvd = sign * subsea + rig_floor
        return bool(((tvd >= -_SLACK) & (tvd <= md + _SLACK)).all())

    def climbs_gently_at_most(sign: float) -> bool:
        return bool(sign * (subsea[0] - subsea[-1]) <= _STEEPEST_CLIMB * (md[-1] - md[0]))

    def puts_rig_floor_nearer(sign: float) -> bool:
        if survey is None or np.isnan(stations.tvd).all():
            return True
        # The height of the first station above the sea, were the rig floor where it is said to be.
        height = (elevation or 0.0) - survey.tvd_at(md[:1])[0]
        return bool(sign * subsea[0] * height <= 0)

    tests: tuple[Callable[[float], bool], ...]
    tests = follows_path, is_within_hole, climbs_gently_at_most, puts_rig_floor_nearer
    for passes in tests:
        if passes(1.0) != passes(-1.0):
            return 1.0 if passes(1.0) else -1.0
    # As for a curve, a lateral is below sea level unless it is headed as a height and is above 0.
    return -1.0 if stations.is_headed_height or np.median(subsea) < 0 else 1.0
