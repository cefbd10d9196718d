"""The path of a hole by minimum curvature, from a file's stations, and its place relative to sea level."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.digests import digest_bytes
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.depths import TOLERANCE

UPRIGHT_DEGREES = 3.0

_POINTS_PER_ARC = 32  # at which an arc is searched for a vertical depth
_MOST_POINTS = 200_000  # stations that would need more lie close enough together themselves
_HALVINGS = 40
_ROUNDING = 0.05  # what rounded angles add up to over a whole survey
_MOST_TVD_MISFIT = 0.005  # of the depth, which is more than any method of calculation explains
_KINK = 0.001  # the length in which an untied hole turns from the vertical to its first station
_STEEPEST_CLIMB = 0.2  # for each unit of measured depth, over a whole survey: an inclination of 101.5 degrees
_SAME_ELEVATION = 0.02
_SLACK = 2.0  # by which rounding may part two statements of a depth


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """Two or more stations in order of measured depth. Depths are in the well's unit, angles in degrees."""

    md: Floats
    tvd: Floats
    """Below the point from which `md` is measured."""
    inclination: Floats | None = None
    """Without angles, the hole runs straight from each station to the next."""
    azimuth: Floats | None = None
    rig_floor: float | None = None
    """If only depths from sea level place it: the elevation by which they were turned into `tvd`."""

    @classmethod
    def from_angles(
        cls, md: Floats, inclination: Floats, azimuth: Floats, tie_in: float | None = None
    ) -> Self:
        """`tie_in` is the first station's TVD. Without one, the hole is vertical down to that station."""
        if tie_in is None and md[0] > TOLERANCE:
            above = [0.0, md[0] - _KINK] if inclination[0] and md[0] > 2 * _KINK else [0.0]
            md = np.append(above, md)
            inclination, azimuth = (np.append(np.zeros(len(above)), each) for each in (inclination, azimuth))
        start = float(md[0]) if tie_in is None else tie_in
        untied = cls(md, np.zeros(len(md)), inclination, azimuth)
        return replace(untied, tvd=start + np.append(0.0, np.cumsum(untied._drops)))

    @cached_property
    def digest(self) -> str:
        """The same for surveys whose stations are the same."""
        columns = (self.md, self.tvd, self.inclination, self.azimuth)
        return digest_bytes(b"".join(values.tobytes() for values in columns if values is not None))

    def scale_by(self, factor: float) -> Self:
        """The same survey in another depth unit."""
        rig_floor = self.rig_floor and self.rig_floor * factor
        return replace(self, md=self.md * factor, tvd=self.tvd * factor, rig_floor=rig_floor)

    def tvd_at(self, md: Floats) -> Floats:
        """TVD at any measured depths. Beyond the first and last stations, the hole runs straight on."""
        inside = np.clip(md, self.md[0], self.md[-1])
        arc = np.clip(np.searchsorted(self.md, inside, side="right") - 1, 0, len(self.md) - 2)
        fraction = (inside - self.md[arc]) / (self.md[arc + 1] - self.md[arc])
        beyond = md - inside
        upper_slope, lower_slope = self._end_slopes
        extension = beyond * np.where(beyond < 0, upper_slope, lower_slope)
        return self.tvd[arc] + self._drop_along(arc, fraction) + fraction * self._misfits[arc] + extension

    def md_at(self, tvd: float) -> list[float]:
        """Every measured depth at which the hole, run straight on at both ends, meets a vertical depth."""
        md, drawn = self._outline
        sides = np.sign((drawn - tvd).round(6))
        touches = md[(sides == 0) & np.append(True, sides[:-1] != 0)]
        crossed = np.flatnonzero(sides[:-1] * sides[1:] < 0)
        above, below = md[crossed], md[crossed + 1]
        for _ in range(_HALVINGS):
            middle = (above + below) / 2
            is_above = np.sign(self.tvd_at(middle) - tvd) == sides[crossed]
            above, below = np.where(is_above, middle, above), np.where(is_above, below, middle)
        found = [*touches.tolist(), *above.tolist()]
        upper_slope, lower_slope = self._end_slopes
        if sides[0] > 0 and upper_slope > TOLERANCE:
            found.append(float(md[0] + (tvd - drawn[0]) / upper_slope))
        if sides[-1] < 0 and lower_slope > TOLERANCE:
            found.append(float(md[-1] + (tvd - drawn[-1]) / lower_slope))
        return sorted(round(depth, 6) for depth in found)

    @cached_property
    def _drops(self) -> Floats:
        """The vertical depth gained over each whole arc."""
        count = len(self.md) - 1
        return self._drop_along(np.arange(count), np.ones(count))

    @cached_property
    def _misfits(self) -> Floats:
        """What each arc lacks of reaching the next station, where the stations' TVD is a file's own."""
        return np.diff(self.tvd) - self._drops

    @cached_property
    def _outline(self) -> tuple[Floats, Floats]:
        """Measured and vertical depths close enough together to show where an arc turns back up."""
        if self.inclination is None:
            return self.md, self.tvd
        arcs = len(self.md) - 1
        points_per_arc = min(_POINTS_PER_ARC, _MOST_POINTS // arcs + 1)
        positions = np.linspace(0, arcs, arcs * points_per_arc + 1)
        md = np.interp(positions, np.arange(len(self.md)), self.md)
        return md, self.tvd_at(md)

    @cached_property
    def _end_slopes(self) -> tuple[float, float]:
        """Vertical depth gained for each unit of measured depth, above the survey and below it."""
        if self.inclination is not None:
            return float(self._directions[0, 2]), float(self._directions[-1, 2])
        # A curve's values are rounded, so its slope is taken over several samples.
        span = min(10, len(self.md) - 1)
        slopes = (self.tvd[span:] - self.tvd[:-span]) / (self.md[span:] - self.md[:-span])
        return float(slopes[0]), float(slopes[-1])

    @cached_property
    def _directions(self) -> Floats:
        """At each station, the unit vector along the hole: north, east and down."""
        tilt, bearing = np.radians(np.array([self.inclination, self.azimuth]))
        return np.column_stack([np.sin(tilt) * np.cos(bearing), np.sin(tilt) * np.sin(bearing), np.cos(tilt)])

    @cached_property
    def _doglegs(self) -> Floats:
        """The angle through which each arc turns, in radians. It is never quite 0, so it can divide."""
        chords = np.linalg.norm(np.diff(self._directions, axis=0), axis=1)
        return np.maximum(2 * np.arcsin(np.minimum(chords / 2, 1.0)), 1e-9)

    def _drop_along(self, arc: np.ndarray, fraction: Floats) -> Floats:
        """The vertical depth gained over a fraction of each arc: the integral of its direction."""
        if self.inclination is None:
            return fraction * (self.tvd[arc + 1] - self.tvd[arc])
        dogleg, down = self._doglegs[arc], self._directions[:, 2]
        half_turn = fraction * dogleg / 2
        radius = (self.md[arc + 1] - self.md[arc]) / dogleg
        blend = np.sin(dogleg - half_turn) * down[arc] + np.sin(half_turn) * down[arc + 1]
        return 2 * radius * np.sin(half_turn) * blend / np.sin(dogleg)

    def __repr__(self) -> str:
        return f"<Survey: {len(self.md)} stations from {self.md[0]:g} to {self.md[-1]:g}>"


def survey_from_stations(
    md: Floats, inclination: Floats | None = None, azimuth: Floats | None = None, tvd: Floats | None = None
) -> Survey:
    """A survey from stations as a file lists them, or a LithoscopeError that names the faulty one.

    With angles, the file's own `tvd` (NaN where it has none) gives the tie-in and checks the rest.
    """
    columns = [np.full(len(md), np.nan) if each is None else each for each in (inclination, azimuth, tvd)]
    md, tilt, bearing, stated = _order_stations(np.column_stack([md, *columns])).T.copy()
    if inclination is None:
        if (is_too_steep := np.abs(np.diff(stated)) > 1.01 * np.diff(md) + 1).any():
            raise LithoscopeError(
                f"TVD changes faster than MD below {md[is_too_steep.argmax()]:g}. Check the columns."
            )
        return Survey(md, stated)
    if (is_impossible := ~((tilt >= 0) & (tilt < 180) & (np.abs(bearing) <= 720))).any():
        at = is_impossible.argmax()
        raise LithoscopeError(
            f"the station at {md[at]:g} has inclination {tilt[at]:g} and azimuth {bearing[at]:g}. "
            "Check the columns."
        )
    first = np.isnan(stated).argmin()
    tie_in = float(stated[first] - Survey.from_angles(md, tilt, bearing % 360, 0.0).tvd[first])
    is_tied = can_tie_in(md[0], tilt[0], tie_in) and (first == 0 or md[0] > TOLERANCE)
    survey = Survey.from_angles(md, tilt, bearing % 360, tie_in if is_tied else None)
    return _compare_with_file(survey, md, stated)


def can_tie_in(md: float, inclination: float, tvd: float) -> bool:
    """A TVD beyond its MD, or well short of it in a shallow upright hole, is from another datum."""
    most_shortfall = md * (0.01 if inclination < 1 and md < 600 else 0.9)
    return -0.5 <= md - tvd <= most_shortfall + 0.5


def _compare_with_file(survey: Survey, md: Floats, stated: Floats) -> Survey:
    """Refuse angles that contradict the file's TVD. Where the two differ only by rounding, keep the file's.

    The contractor worked from angles that were not yet rounded, and other programs show those depths.
    """
    misfit = survey.tvd_at(md) - stated
    if np.isnan(misfit).all():
        return survey
    if len(md) == len(survey.md) and (np.abs(misfit) < _ROUNDING).all() and (stated.round(1) != stated).any():
        return replace(survey, tvd=stated)
    misfit -= misfit[~np.isnan(misfit)][0]
    if (is_off := np.abs(misfit) > 1 + _MOST_TVD_MISFIT * md).any():
        at = is_off.argmax()
        raise LithoscopeError(
            f"the angles put the station at {md[at]:g} at a TVD of {stated[at] + misfit[at]:.1f}, "
            f"and the file at {stated[at]:g}. Check the columns and their units."
        )
    return survey


def _order_stations(stations: Floats) -> Floats:
    """From the top down, and each once. Depths that go back are two surveys in one, or a mistyped depth."""
    if len(stations) > 1 and (np.diff(stations[:, 0]) <= 0).all():
        stations = stations[::-1]
    steps = np.diff(stations[:, 0])
    if (goes_back := steps < -TOLERANCE).any():
        above, below = stations[goes_back.argmax() :, 0][:2]
        raise LithoscopeError(
            f"depth goes back from {above:g} to {below:g}. List one hole, in order of depth."
        )
    stations = stations[np.append(steps > TOLERANCE, True)] if len(stations) else stations
    if len(stations) < 2:
        raise LithoscopeError("there are fewer than two stations. Check the columns.")
    return stations


# Depths from sea level, which tie a survey in or give the height of its rig floor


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

    for passes in follows_path, is_within_hole, climbs_gently_at_most, puts_rig_floor_nearer:
        if passes(1.0) != passes(-1.0):
            return 1.0 if passes(1.0) else -1.0
    # As for a curve, a lateral is below sea level unless it is headed as a height and is above 0.
    return -1.0 if stations.is_headed_height or np.median(subsea) < 0 else 1.0
