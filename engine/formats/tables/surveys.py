"""A table of deviation surveys: measured depth with inclination and azimuth, or with vertical depth."""

import math
import re
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.tables.depths import in_other_unit
from lithoscope.engine.formats.tables.lengths import LengthReader, length_reader, usual_unit
from lithoscope.engine.formats.tables.limits import MOST_STATIONS
from lithoscope.engine.formats.tables.locations import elevation_in_title
from lithoscope.engine.formats.tables.numbers import is_number
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.logs.vertical import reach_beyond
from lithoscope.engine.wells.survey import Survey, survey_from_stations
from lithoscope.engine.wells.well import Well

_QUADRANT = re.compile(r"(?i)([NS])\s*([\d.,]+)\s*°?\s*([EW])")
_SAME_TOTAL_DEPTH = 0.03  # the logs end within this share of the survey's end


def apply_surveys(table: Table, rows: RowsByWell) -> list[Well]:
    """The wells whose survey or elevation the table changes."""
    lengths = length_reader(table, ("md", "tvd", "tvdss"))
    changed = []
    for well, own in rows.items():
        if len(own) > MOST_STATIONS:
            raise Unusable(f"the survey of {well.name} has more than {MOST_STATIONS:,} stations. Thin it out")
        try:
            survey, elevation = _read_survey(table, lengths, well, own)
        except LithoscopeError as error:
            raise Unusable(f"in the survey of {well.name}, {str(error).rstrip('.')}") from None
        if lengths.assumed:
            _check_assumed_unit(table, well, survey)
        if well.depth[-1] > (known_to := survey.md[-1] + reach_beyond(well, survey)):
            table.notes.append(
                f"The survey of {well.name} ends at {survey.md[-1]:g} {well.depth_unit}, and its logs at "
                f"{well.depth[-1]:g}. Vertical depth is unknown below {known_to:.0f}."
            )
        if elevation is None and not table.names_wells:
            elevation = elevation_in_title(table, well, lengths.unit)
        elevation = well.elevation if elevation is None else elevation
        if well.elevation is not None and elevation is not None and abs(elevation - well.elevation) > 0.5:
            table.notes.append(
                f"The survey puts the rig floor of {well.name} at {elevation:g} {well.depth_unit} above sea "
                f"level, which replaces {well.elevation:g}."
            )
        if not well.survey or (survey.digest, elevation) != (well.survey.digest, well.elevation):
            changed.append(replace(well, survey=survey, elevation=elevation))
    if table.has("inclination") and not table.has("azimuth"):
        table.assumptions.append("There is no azimuth, so the hole is taken to keep one direction.")
    return changed


def _read_survey(
    table: Table, lengths: LengthReader, well: Well, rows: list[int]
) -> tuple[Survey, float | None]:
    """The survey, and the elevation that its depths from sea level imply."""
    rows = [row for row in rows if _is_station(table, row)]
    md, tvd, subsea = (
        np.array([lengths.length(row, field, well.depth_unit) for row in rows])
        if table.has(field)
        else np.full(len(rows), np.nan)
        for field in ("md", "tvd", "tvdss")
    )
    if table.has("tvd") and table.layout.reference(table.columns["tvd"] or 0) in ("TVDSS", "elevation"):
        tvd, subsea = np.full(len(rows), np.nan), tvd
    if not table.has("inclination"):
        return _survey_without_angles(md, tvd, subsea, well)
    inclination, azimuth = _read_angles(table, rows, "inclination"), _read_angles(table, rows, "azimuth")
    azimuth[np.isnan(azimuth) & ((inclination == 0) | (not table.has("azimuth")))] = 0.0
    is_whole = ~np.isnan(md + inclination + azimuth)
    last = np.flatnonzero(is_whole).max(initial=0)  # below it, contractors list their tools by depth
    incomplete = [rows[at] for at in range(last) if not is_whole[at]]
    table.note_rows("Stations left out for lack of an angle", incomplete)
    survey = survey_from_stations(md[is_whole], inclination[is_whole], azimuth[is_whole], tvd[is_whole])
    return survey, _implied_elevation(survey, md, subsea)


def _is_station(table: Table, row: int) -> bool:
    """A row with two numbers is one even if its depth is mistyped, so that the fault is named."""
    md = table.cell(row, "md")
    others = (table.cell(row, field) for field in ("inclination", "tvd", "tvdss"))
    return is_number(md) or (any(map(str.isdigit, md)) and any(map(is_number, others)))


def _survey_without_angles(
    md: Floats, tvd: Floats, subsea: Floats, well: Well
) -> tuple[Survey, float | None]:
    if not np.isnan(tvd).all():
        survey = survey_from_stations(md[~np.isnan(md + tvd)], tvd=tvd[~np.isnan(md + tvd)])
        return survey, _implied_elevation(survey, md, subsea)
    md, subsea = md[~np.isnan(md + subsea)], _as_depths_below_sea(md, subsea)[~np.isnan(md + subsea)]
    elevation = -float(subsea[md == 0][0]) if (md == 0).any() else well.elevation
    if elevation is None:
        raise LithoscopeError("depths from sea level need the reference elevation. Import that first.")
    return survey_from_stations(md, tvd=subsea + elevation), elevation


def _read_angles(table: Table, rows: list[int], field: str) -> Floats:
    at = table.columns.get(field)
    if at is None:
        return np.full(len(rows), np.nan)
    angles = np.array([_read_angle(table, row, field) for row in rows])
    is_radians = re.search(r"(?i)(?<![a-z])rad(ian)?s?\b", f"{table.headings[at]} {table.layout.units[at]}")
    return np.degrees(angles) if is_radians else angles


def _read_angle(table: Table, row: int, field: str) -> float:
    """A number, or a bearing by quadrant such as N45.5E."""
    bearing = _QUADRANT.fullmatch(table.cell(row, field))
    if not bearing:
        return table.number(row, field)
    angle = table.parse_number(row, bearing[2])
    from_north = angle if bearing[1] in "Nn" else 180 - angle
    return from_north if bearing[3] in "Ee" else 360 - from_north


def _as_depths_below_sea(md: Floats, subsea: Floats) -> Floats:
    """Depths below sea level, from those or from heights above it."""
    known = np.flatnonzero(~np.isnan(md + subsea))
    if not len(known):
        return subsea
    first, last = known[md[known].argmin()], known[md[known].argmax()]
    return subsea if subsea[last] >= subsea[first] else -subsea


def _implied_elevation(survey: Survey, md: Floats, subsea: Floats) -> float | None:
    known = ~np.isnan(md + subsea)
    if known.sum() < 2:
        return None
    elevations = survey.tvd_at(md[known]) - _as_depths_below_sea(md, subsea)[known]
    return round(float(np.median(elevations)), 3) if np.ptp(elevations) < 2 else None


def _check_assumed_unit(table: Table, well: Well, survey: Survey) -> None:
    converted = float(in_other_unit(well, survey.md)[-1])
    if math.isclose(converted, well.depth[-1], rel_tol=_SAME_TOTAL_DEPTH):
        raise Unusable(
            f"the survey of {well.name} ends where its logs do only in another unit. "
            "State the unit, as in MD (m) or MD (ft)"
        )
    table.assumptions.append(
        f"No depth unit is stated, so the well's is used: {usual_unit(well.depth_unit)}."
    )
