"""A well's depths as MD, TVD or TVDSS, from its survey or else from a curve of vertical depth.

All are in the well's depth unit and grow downward, so TVDSS is positive below sea level.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.roles.values import has_role, role_values
from lithoscope.engine.wells.survey import UPRIGHT_DEGREES, Survey
from lithoscope.engine.wells.well import Well

DEPTH_REFERENCES = ("MD", "TVD", "TVDSS")
_LEAST_REACH_M = 50.0
_REACH_SHARE = 0.05


def depth_references(well: Well) -> tuple[str, ...]:
    """Those of MD, TVD and TVDSS that the well can give. It loads no samples."""
    return tuple(each for each in DEPTH_REFERENCES if each == "MD" or _source_of(well, each))


def vertical_depth(well: Well, reference: str = "TVD", md: ArrayLike | None = None) -> Floats:
    """TVD, TVDSS or MD at measured depths, by default the well's own. NaN where the path is unknown.

    Raises MissingCurve, with the remedy, if the reference is not among the well's `depth_references`.
    """
    measured = well.depth if md is None else np.asarray(md, float)
    if reference == "MD":
        return measured
    path = hole_path(well, reference)
    is_known = is_on_path(well, path, measured)
    return np.where(is_known, path.tvd_at(np.where(is_known, measured, path.md[0])), np.nan)


def vertical_depth_or_nan(well: Well, reference: str, md: Floats) -> Floats:
    """As `vertical_depth`, but all NaN if the well cannot give it."""
    try:
        return vertical_depth(well, reference, md)
    except MissingCurve:
        return np.full(len(md), np.nan)


def thickness_reference(well: Well) -> str:
    """TVD or TVDSS if the well can give its thicknesses vertically, and otherwise MD."""
    return next(iter(depth_references(well)[1:]), "MD")


def measured_depths(well: Well, depth: float, reference: str = "TVD") -> list[float]:
    """Every measured depth at which the hole is at a vertical depth: none, one, or more if it turns up."""
    if reference == "MD":
        return [depth]
    path = hole_path(well, reference)
    return [md for md in path.md_at(depth) if is_on_path(well, path, np.array(md))]


def with_elevation(well: Well, elevation: float | None) -> Well:
    """The well with the height above sea level, in its depth unit, from which its depths are measured."""
    if elevation is not None and not is_possible_elevation(elevation * well.metres):
        raise LithoscopeError(
            f"{well.name} cannot be {elevation:g} {well.depth_unit} above sea level. Correct it."
        )
    return replace(well, elevation=elevation)


def is_possible_elevation(metres: float) -> bool:
    return -500 <= metres <= 6000


def hole_path(well: Well, reference: str) -> Survey:
    """The hole, with its vertical depths as TVD or as TVDSS."""
    if reference not in DEPTH_REFERENCES[1:]:
        raise LithoscopeError(f"There is no vertical depth called {reference}. Choose TVD or TVDSS.")
    source = _source_of(well, reference)
    if not source:
        raise MissingCurve(_explain_absence(well, reference))
    path = well.survey if source == "survey" and well.survey else _path_from_curve(well, source)
    # The height above the sea from which the path's depths count, and that from which they are wanted.
    rig_floor = well.elevation or 0.0
    given = 0.0 if source == "TVDSS" else rig_floor if path.rig_floor is None else path.rig_floor
    shift = (0.0 if reference == "TVDSS" else rig_floor) - given
    return replace(path, tvd=path.tvd + shift) if shift else path


def reach_beyond(well: Well, path: Survey) -> float:
    """How far past its survey or curve a hole is taken to run straight on. Further on, TVD is unknown."""
    return max(_LEAST_REACH_M / well.metres, _REACH_SHARE * float(path.md[-1] - path.md[0]))


def is_on_path(well: Well, path: Survey, md: Floats) -> np.ndarray:
    """Which measured depths the path vouches for. Above a path that starts upright, the hole is too."""
    reach = reach_beyond(well, path)
    start = 0.0 if _starts_upright(well, path) else path.md[0]
    return (md >= start - reach) & (md <= path.md[-1] + reach)


def _starts_upright(well: Well, path: Survey) -> bool:
    """A curve of vertical depth has no angles, so its first stretch is measured."""
    if path.inclination is not None:
        return bool(path.inclination[0] < UPRIGHT_DEGREES)
    end = min(np.searchsorted(path.md, path.md[0] + _LEAST_REACH_M / well.metres), len(path.md) - 1)
    slope = (path.tvd[end] - path.tvd[0]) / (path.md[end] - path.md[0])
    return bool(abs(slope - 1) < 1 - np.cos(np.radians(UPRIGHT_DEGREES)))


def _source_of(well: Well, reference: str) -> str:
    """The word survey, the role of a curve, or "" if the well cannot give the reference."""
    has_elevation = well.elevation is not None
    if well.survey and (has_elevation or reference == ("TVD" if well.survey.rig_floor is None else "TVDSS")):
        return "survey"
    if has_role(well, reference):
        return reference
    other = "TVD" if reference == "TVDSS" else "TVDSS"
    return other if has_elevation and has_role(well, other) else ""


def _path_from_curve(well: Well, role: str) -> Survey:
    vertical = role_values(well, role) / well.metres
    has_value = ~np.isnan(vertical)
    md, first = np.unique(well.depth[has_value], return_index=True)
    if len(md) < 2:
        raise MissingCurve(f"The {role} curve of {well.name} is empty. Import the well's deviation survey.")
    return Survey(md, vertical[has_value][first])


def _explain_absence(well: Well, reference: str) -> str:
    if len(depth_references(well)) > 1:
        return (
            f"{well.name} has no reference elevation, which {reference} needs. "
            "Import a table with the columns Well and KB."
        )
    return f"{well.name} has no deviation survey or curve of vertical depth. Import its survey."
