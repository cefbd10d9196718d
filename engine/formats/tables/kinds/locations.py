"""A table of where wells are: their coordinates, and the elevation from which depth is measured."""

from dataclasses import replace
from typing import ClassVar

from lithoscope.engine.formats.tables.depths import LengthReader, length_reader
from lithoscope.engine.formats.tables.guess import has_fields, headed_columns
from lithoscope.engine.formats.tables.kinds.contract import TableKind
from lithoscope.engine.formats.tables.kinds.elevations import read_elevations
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.table import RowsByWell, Table, Unusable
from lithoscope.engine.formats.well_header import geographic_location, parse_degrees, projected_location
from lithoscope.engine.wells.well import Location, Well

_ANGLES = ("longitude", "latitude")
_SITE = r"(surface|surf|utm|wellhead)?"


class LocationsKind(TableKind):
    name = "locations"
    fields = ("well", "uwi", "x", "y", *_ANGLES, "elevation")
    needed = (("x", "y"), _ANGLES)
    headings: ClassVar = {
        "x": (rf"{_SITE}(x|easting|east|ew)(loc|coord|coordinate|utm)?|utme",),
        "y": (rf"{_SITE}(y|northing|north|ns)(loc|coord|coordinate|utm)?|utmn",),
        "longitude": (r"(surface|surf)?(longitude|long?|lng)(dd|deg|nad\d+|wgs\d+)?|ewdecdeg",),
        "latitude": (r"(surface|surf)?(latitude|lati?)(dd|deg|nad\d+|wgs\d+)?|nsdecdeg",),
    }
    numeric_fields = ("x", "y")
    has_one_row_a_well = True

    def recognises(self, layout: Layout) -> bool:
        return has_fields(layout, "x", "y") or has_fields(layout, *_ANGLES)

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        lengths = length_reader(table, ("x", "y"))
        places = {row: _read_location(table, row, lengths) for own in rows.values() for row in own}
        table.note_rows("Rows with no usable location", [row for row, place in places.items() if not place])
        if not any(places.values()):
            raise Unusable(
                "no row has a location. Write X and Y as numbers, or angles as -101.25 or 101 15 00 W"
            )
        elevations, changed = read_elevations(table, rows), []
        for well, own in rows.items():
            found = list(dict.fromkeys(filter(None, map(places.get, own))))
            if len(found) > 1:
                table.notes.append(f"{well.name} has {len(found)} locations; the first is used.")
            location, elevation = next(iter(found), well.location), elevations.get(well, well.elevation)
            if (location, elevation) != (well.location, well.elevation):
                changed.append(replace(well, location=location, elevation=elevation))
        return changed


KIND = LocationsKind()


def is_list_of_wells(layout: Layout) -> bool:
    """Whether its only depth is an elevation, as in a table of well heads."""
    top = headed_columns(layout, ("top",))["top"]
    return KIND.recognises(layout) and (top is None or layout.reference(top) == "elevation")


def _read_location(table: Table, row: int, lengths: LengthReader) -> Location | None:
    angles = (parse_degrees(table.cell(row, field)) for field in _ANGLES)
    return geographic_location(*angles) or projected_location(
        lengths.length(row, "x", "m"), lengths.length(row, "y", "m")
    )
