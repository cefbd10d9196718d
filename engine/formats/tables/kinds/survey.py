"""A table of deviation surveys: measured depth with inclination and azimuth, or with vertical depth."""

import math
import re
from dataclasses import replace
from typing import ClassVar

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.cells import is_number
from lithoscope.engine.formats.tables.depths import LengthReader, in_other_unit, length_reader, usual_unit
from lithoscope.engine.formats.tables.guess import has_fields
from lithoscope.engine.formats.tables.kinds.contract import TableKind
from lithoscope.engine.formats.tables.kinds.elevations import titled_elevation
from lithoscope.engine.formats.tables.kinds.logs import log_roles
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.logs.vertical import reach_beyond
from lithoscope.engine.wells.survey import UPRIGHT_DEGREES, Stations, Survey, place_survey
from lithoscope.engine.wells.well import Well

MOST_STATIONS = 200_000  # in one well

_QUADRANT = re.compile(r"(?i)([NS])\s*([\d.,]+)\s*°?\s*([EW])")
_SAME_TOTAL_DEPTH = 0.03  # the logs end within this share of the survey's end
_SHALLOW_M = 600.0  # a hole that is upright deeper down may have been deviated above


class SurveyKind(TableKind):
    name = "survey"
    fields = ("well", "uwi", "md", "inclination", "azimuth", "tvd", "tvdss")
    needed = (("md", "inclination"), ("md", "tvd"), ("md", "tvdss"))
    headings: ClassVar = {
        "inclination": (
            r"(hole|well)?(inc|incl|inclin\w*|devi?|deviation|drift|angle)(angle)?(deg\w*)?|hdev|зенит\w*",
        ),
        "azimuth": (
            r"(az|azi|azm|azim\w*)(gn|grid|gridnorth)(deg\w*)?",
            r"(hole|true|grid)?(h?az|h?azi|azm|azim\w*|direction|bearing)(tn|true)?(deg\w*)?|азимут\w*",
        ),
    }
    numeric_fields = ("inclination", "azimuth")
    depth_choices = ("unit",)
    overruled_by = ("elevations",)  # it may need them, and may state others of its own
    las_sections = ("inclin", "survey", "deviat")
    las_sign = "|".join(las_sections)

    def recognises(self, layout: Layout) -> bool:
        if not any(has_fields(layout, *fields) for fields in self.needed) or log_roles(layout):
            return False
        has_names = has_fields(layout, "top", "zone") or has_fields(layout, "facies")
        return not has_names or has_fields(layout, "inclination", "azimuth")

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        lengths = length_reader(table, ("md", "tvd", "tvdss"))
        changed = []
        for well, own in rows.items():
            if len(own) > MOST_STATIONS:
                raise Unusable(
                    f"the survey of {well.name} has more than {MOST_STATIONS:,} stations. Thin it out"
                )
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
            if well.elevation is not None and elevation is not None and abs(elevation - well.elevation) > 0.5:
                table.notes.append(
                    f"The survey puts the rig floor of {well.name} at {elevation:g} {well.depth_unit} "
                    f"above sea level, which replaces {well.elevation:g}."
                )
            if not well.survey or (survey.digest, elevation) != (well.survey.digest, well.elevation):
                changed.append(replace(well, survey=survey, elevation=elevation))
        if table.has("inclination") and not table.has("azimuth"):
            table.assumptions.append("There is no azimuth, so the hole is taken to keep one direction.")
        return changed


KIND = SurveyKind()


def _read_survey(
    table: Table, lengths: LengthReader, well: Well, rows: list[int]
) -> tuple[Survey, float | None]:
    """The survey, and the well's reference elevation with it."""
    stations = _read_stations(table, lengths, well, [row for row in rows if _is_station(table, row)])
    without_depth = [row for row in rows if not _is_station(table, row) and _has_path_numbers(table, row)]
    table.note_rows("Stations left out for lack of a depth", without_depth)
    titled = titled_elevation(table, well, lengths.unit) if _is_of_one_well(table) else None
    survey, elevation = place_survey(stations, well.elevation if titled is None else titled)
    if stations.inclination is not None and survey.md[0] < (top := stations.md.min()):
        is_slanted = stations.inclination[stations.md.argmin()] >= UPRIGHT_DEGREES
        if is_slanted or (elevation != well.elevation and titled is None and top * well.metres > _SHALLOW_M):
            table.assumptions.append(
                f"Nothing ties in the survey of {well.name}, so the hole is taken as vertical down to its "
                f"first station, at {top:g} {well.depth_unit}."
            )
    return survey, elevation


@once_per_table
def _is_of_one_well(table: Table) -> bool:
    rows = range(len(table.body))
    names = table.cells(rows, "well"), table.cells(rows, "uwi"), table.caption_of_each_row()
    return all(len(set(column) - {""}) < 2 for column in names)


def _read_stations(table: Table, lengths: LengthReader, well: Well, rows: list[int]) -> Stations:
    md, tvd, subsea = (
        np.array([lengths.length(row, field, well.depth_unit) for row in rows])
        if table.has(field)
        else np.full(len(rows), np.nan)
        for field in ("md", "tvd", "tvdss")
    )
    references = {
        field: table.layout.reference(at)
        for field in ("tvd", "tvdss")
        if (at := table.columns[field]) is not None
    }
    if references.get("tvd") in ("TVDSS", "elevation"):
        tvd, subsea, references["tvdss"] = np.full(len(rows), np.nan), tvd, references["tvd"]
    is_height = references.get("tvdss") == "elevation"
    if not table.has("inclination"):
        known = ~np.isnan(md)
        return Stations(md[known], None, None, tvd[known], subsea[known], is_height)
    inclination, azimuth = _read_angles(table, rows, "inclination"), _read_angles(table, rows, "azimuth")
    azimuth[np.isnan(azimuth) & ((inclination == 0) | (not table.has("azimuth")))] = 0.0
    whole = ~np.isnan(md + inclination + azimuth)
    last = np.flatnonzero(whole).max(initial=0)  # below it, contractors list their tools by depth
    incomplete = [rows[at] for at in range(last) if not whole[at]]
    table.note_rows("Stations left out for lack of an angle", incomplete)
    return Stations(md[whole], inclination[whole], azimuth[whole], tvd[whole], subsea[whole], is_height)


def _is_station(table: Table, row: int) -> bool:
    """A row with two numbers is one even if its depth is mistyped, so that the fault is named."""
    md = table.cell(row, "md")
    return is_number(md) or (any(map(str.isdigit, md)) and _has_path_numbers(table, row))


def _has_path_numbers(table: Table, row: int) -> bool:
    return any(is_number(table.cell(row, field)) for field in ("inclination", "tvd", "tvdss"))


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
