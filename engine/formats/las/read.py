"""A LAS file as a well."""

import math
import os
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.formats import well_header
from lithoscope.engine.formats.cells import parse_number
from lithoscope.engine.formats.columns import convert_depth, is_depth, is_time
from lithoscope.engine.formats.las.data import delimiter_of, is_data, split_row
from lithoscope.engine.formats.las.header import Header, Section, curves_of
from lithoscope.engine.formats.las.legend import restore_legends
from lithoscope.engine.formats.las.logs import is_indexed_vertically, read_logs
from lithoscope.engine.formats.options import ReadingOptions
from lithoscope.engine.formats.text import MEGABYTE, text_blocks
from lithoscope.engine.logs.merging.wells import combine_curves
from lithoscope.engine.logs.roles.recognition import recognise_roles, role_of
from lithoscope.engine.logs.roles.units import ROLES, metres_in
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.survey import Stations, place_survey
from lithoscope.engine.wells.well import Location, Top, Well

MOST_BYTES = 1024 * MEGABYTE
_MOST_SECTIONS = 1000
_SURVEY_SECTIONS = "inclin|survey|deviat"
_LOG_UNITS = ("GR", "RT", "RHOB", "DT")


def read_header(path: Path, encoding: str = "") -> Header:
    header = Header(text_blocks(path, MOST_BYTES, heading=rb"\n~[Aa].*\n", encoding=encoding))
    if not header.of_kind("VWCA"):
        raise BadFile(f"{path.name} is not a well log in LAS format: it has no ~Version or ~Curve section.")
    if len(header.sections) > _MOST_SECTIONS:
        raise BadFile(f"{path.name} has more than {_MOST_SECTIONS:,} sections. Split it into smaller files.")
    return header


def read_las(path: Path, options: ReadingOptions) -> Well:
    header = read_header(path, options.encoding)
    sets = log_sections(header)
    if not sets:
        raise BadFile(f"{path.name} {_why_no_logs(header)}")
    if len({item.value for item in header.items("W") if item.mnemonic.upper() == "WELL" and item.value}) > 1:
        raise BadFile(f"{path.name} holds more than one well. Split it into one file a well.")
    # Surveys and other tables share the section type of logs, on depths of their own.
    if len(sets) > 1:
        sets.sort(key=lambda pair: -_log_count(pair[1]))
    well = restore_legends(read_logs(path, header, *sets[0], options), header)
    notes = [*header.notes, *_free_text_notes(header)]
    for data, definition in sets[1:]:
        if _log_count(definition) or curves_of(definition) == curves_of(sets[0][1]):
            well = combine_curves(
                well, read_logs(path, header, data, definition, options), "another data section"
            )
        else:
            listed = ", ".join(curve.mnemonic for curve in curves_of(definition))
            notes.append(f"A data section with no recognised log was not read: {listed}.")
    name, uwi = identity(header)
    if not name and not uwi:
        notes.append("The header names no well, so it is named after the file.")
    text = "".join(f"{s.title}\n{s.text}".removesuffix("\n") + "\n" for s in header.sections)
    tops = tops_of(header, well.depth_unit)
    is_vertical = is_indexed_vertically(header, curves_of(sets[0][1])[0])
    first, *others = well.log_sets
    samples = first.data.load()
    first = replace(first, data=samples.with_source_text(text.removeprefix("\n"), samples.rows))
    well = replace(
        well.with_log_sets([first, *others]),
        name=name or uwi or path.stem,
        uwi=uwi,
        tops=tops,
        location=location_of(header),
        elevation=well_header.elevation_of(header.items("WP"), well.depth_unit),
        sources=(os.path.realpath(path),),
        notes=(*notes, *well.notes),
    )
    well = recognise_roles(_with_survey(well, header))
    if not tops and not table_of(header, "top")[1]:
        return well
    from lithoscope.engine.formats.tables.las_tops import with_own_tops  # tables import this module

    return with_own_tops(well, path, header, is_vertical, options.encoding)


def log_sections(header: Header) -> list[tuple[Section, Section]]:
    """Each section of data against depth, with its definition."""
    pairs = [(s, header.definition(s)) for s in header.sections if s.kind == "A" or "_data" in s.name]
    defined = [(data, definition) for data, definition in pairs if definition]
    return [pair for pair in defined if pair[0].kind == "A"] or [
        (data, definition)
        for data, definition in defined
        if any(is_depth(curve.mnemonic) for curve in curves_of(definition)[:1])
        and not re.match(_SURVEY_SECTIONS, data.name)
    ]


def identity(header: Header) -> tuple[str, str]:
    """The well's name and UWI, or "" where the header has only a placeholder."""
    return well_header.name_and_uwi(header.items("VWP"))


def location_of(header: Header) -> Location | None:
    return well_header.location_of(header.items("VWPO"))


def table_of(header: Header, subject: str) -> tuple[list[Heading], list[list[str]]]:
    """The columns and rows of the LAS 3.0 data sections whose names match a pattern."""
    curves, sections = rows_by_section(header, subject)
    return curves, [row for rows in sections.values() for row in rows]


def rows_by_section(header: Header, subject: str) -> tuple[list[Heading], dict[Section, list[list[str]]]]:
    curves: list[Heading] = []
    sections: dict[Section, list[list[str]]] = {}
    for section in header.sections:
        is_wanted = re.match(subject, section.name) and _holds_table(section)
        definition = header.definition(section) if is_wanted else None
        if definition and curves in ([], curves_of(definition)):
            curves, lines = curves_of(definition), list(filter(is_data, section.lines))
            delimiter = delimiter_of(lines[:20], len(curves))
            rows = (split_row(line, delimiter, len(curves)) for line in lines)
            sections[section] = [
                ["" if cell == header["NULL"].value else cell for cell in row] for row in rows
            ]
    return curves, sections


def _holds_table(section: Section) -> bool:
    """LAS 3.0 heads its data either ~Tops_Data, or ~Tops | Tops_Definition."""
    return "_data" in section.name or "|" in section.title


def tops_of(header: Header, unit: str) -> tuple[Top, ...]:
    """Tops in the given depth unit, from the items of a ~Tops section."""
    items = [
        item._replace(mnemonic=unquote(item.description)) if re.fullmatch(r"TOP\d+", item.mnemonic) else item
        for item in header.items("T")
    ]
    tops = (
        Top(item.mnemonic, item.number * ((metres_in(item.unit) or METRES[unit]) / METRES[unit]))
        for item in items
        if item.mnemonic and -999 < item.number < math.inf
    )
    return tuple(sorted(tops, key=lambda top: top.depth))


def _why_no_logs(header: Header) -> str:
    if header.of_kind("A"):
        return "has no ~Curve section to name its columns. Add one."
    tables = list(filter(_holds_table, header.sections))
    for definition in filter(None, map(header.definition, tables)):
        for index in filter(is_time, curves_of(definition)[:1]):
            return f"is indexed by time ({index.mnemonic}). Export the logs against depth in metres or feet."
    if tables:
        return "holds intervals or tops, and no logs. Open the well's logs, then import it as core or tops."
    return "has no ~A line to mark where its data start. Add one above the first row."


def _log_count(definition: Section) -> int:
    return sum(
        role_of(curve) not in ("", "X", "Y", "TVD", "TVDSS")
        or any(ROLES[role].unit_spelled(curve.unit) for role in _LOG_UNITS)
        for curve in curves_of(definition)
    )


def _free_text_notes(header: Header) -> list[str]:
    lines = (line for kind in "VWCP" for line in header.lines(kind) if not header.item_of(line, kind))
    first = next(filter(is_data, lines), "").strip()
    return [f'Free text in the header is kept as comments, from "{first[:40]}" on.'] if first else []


def _with_survey(well: Well, header: Header) -> Well:
    """With the stations of a LAS 3.0 inclinometry section, or a note of why they cannot be used."""
    curves, rows = table_of(header, _SURVEY_SECTIONS)
    rows = [row for row in rows if len(row) == len(curves)]
    if not rows:
        return well

    def column(pattern: str, is_length: bool) -> Floats | None:
        for at, curve in enumerate(curves):
            if re.fullmatch(pattern, curve.mnemonic.upper()):
                values = np.array([parse_number(row[at]) for row in rows])
                if is_length:
                    return convert_depth(values, curve.unit if metres_in(curve.unit) else unit, unit)
                return np.degrees(values) if curve.unit.casefold().startswith("rad") else values
        return None

    unit = well.depth_unit
    md, tvd, subsea = column("MD|DEPTH?", True), column("TVD", True), column("TVD_?SS|SSTVD", True)
    try:
        if md is None:
            raise BadFile("It has no column called MD.")
        inclination, azimuth = column(r"DEVI?|INC\w*", False), column(r"H?AZ\w*", False)
        tvd, subsea = (np.full(len(md), np.nan) if each is None else each for each in (tvd, subsea))
        survey, elevation = place_survey(Stations(md, inclination, azimuth, tvd, subsea), well.elevation)
        return replace(well, survey=survey, elevation=elevation if well.elevation is None else well.elevation)
    except LithoscopeError as error:
        return replace(well, notes=(*well.notes, f"The survey in the file was not read. {error}"))
