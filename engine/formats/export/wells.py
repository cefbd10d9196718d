"""Well heads, surveys and core shifts, as tables that can be imported again."""

from collections.abc import Iterator, Sequence
from math import nan

import numpy as np

from lithoscope.engine.base.tables import Cell
from lithoscope.engine.formats.las.header_text import export_depths
from lithoscope.engine.formats.tables.depths import usual_unit
from lithoscope.engine.logs.vertical import vertical_depth_or_nan
from lithoscope.engine.wells.cored_well import cored_intervals
from lithoscope.engine.wells.well import Well

Rows = tuple[Sequence[str], Sequence[Sequence[Cell]]]
"""Headings, and the rows under them."""
_DECIMALS = 4


def well_head_rows(wells: Sequence[Well]) -> Rows:
    rows: list[list[Cell]] = []
    for well in wells:
        place = [nan] * 4
        if well.location:
            start = 2 if well.location.geographic else 0
            place[start : start + 2] = well.location[:2]
        depths = _in_usual_unit(well, [nan if well.elevation is None else well.elevation, well.depth[-1]])
        rows.append([well.name, well.uwi, *place, *depths, _stated_unit(well)])
    return ("Well", "UWI", "X (m)", "Y (m)", "Longitude", "Latitude", "KB", "Last log MD", "Depth unit"), rows


def survey_rows(wells: Sequence[Well]) -> Rows:
    headings = "Well", "UWI", "MD", "Inclination", "Azimuth", "TVD", "TVDSS", "Depth unit"
    return headings, [row for well in wells for row in _station_rows(well)]


def core_shift_rows(wells: Sequence[Well]) -> Rows:
    """Every cored interval at its core depths, with what is added to those to give log depths."""
    rows: list[list[Cell]] = [
        [well.name, _stated_unit(well), *_in_usual_unit(well, each[:3]), "yes" if each.fitted else "no"]
        for well in wells
        for each in cored_intervals(well)
    ]
    return ("Well", "Unit", "Top", "Base", "Shift", "Fitted"), rows


def _station_rows(well: Well) -> Iterator[list[Cell]]:
    if not (survey := well.survey):
        return
    angles = [np.full(len(survey.md), nan) if a is None else a for a in (survey.inclination, survey.azimuth)]
    vertical = [
        export_depths(well, vertical_depth_or_nan(well, each, survey.md)) for each in ("TVD", "TVDSS")
    ]
    for station in np.column_stack([export_depths(well, survey.md), *angles, *vertical]).round(_DECIMALS):
        yield [well.name, well.uwi, *station.tolist(), _stated_unit(well)]


def _in_usual_unit(well: Well, depths: Sequence[float]) -> list[float]:
    return export_depths(well, np.array(depths, float)).round(_DECIMALS).tolist()


def _stated_unit(well: Well) -> str:
    return "" if well.depth_unit_guessed else usual_unit(well.depth_unit)
