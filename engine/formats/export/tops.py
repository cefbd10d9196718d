"""Tops, and the legend of a scheme, as files that other programs import."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.formats.tables.depths import usual_unit
from lithoscope.engine.logs.vertical import vertical_depth_or_nan
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import BASE, zones_of

_TOPS_HEADINGS = "Well", "UWI", "Zone", "Top MD", "Base MD", "Top TVD", "Top TVDSS", "Depth unit"
_LEGEND_HEADINGS = "Code", "Name", "Colour", "Red", "Green", "Blue", "Pattern", "Key"
_PETREL_NULL = -999


def export_tops(wells: Iterable[Well], path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    """Write the wells' tops as they now are: to .csv or .xlsx, or to .txt in Petrel's well tops format."""
    wells = list(wells)
    sources = [*sources, *(source for well in wells for source in well.files_read)]
    if not (wells := [well for well in wells if well.tops]):
        raise LithoscopeError("No well has tops to export. Import or pick some first.")
    suffix = Path(path).suffix.lower()
    if suffix in (".csv", ".xlsx"):
        write_table(path, _TOPS_HEADINGS, [row for well in steps(wells) for row in _zone_rows(well)], sources)
    elif suffix == ".txt":
        text = "".join(f"{line}\r\n" for line in _petrel_lines(wells))
        with atomic_write(path, sources, durable=False) as file:
            file.write(text.encode())
    else:
        raise BadFile(
            f"Cannot write tops as {Path(path).name}. End the name with .csv, .xlsx or, for Petrel, .txt."
        )


def export_legend(scheme: Scheme, path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    """Write each facies' code, name and colour, as hexadecimal and as red, green and blue from 0 to 255."""
    rows = [
        (
            each.code,
            each.name,
            each.colour,
            *bytes.fromhex(each.colour[1:]),
            each.pattern,
            "yes" if each.key else "no",
        )
        for each in scheme.facies
    ]
    write_table(path, _LEGEND_HEADINGS, rows, sources)


def _zone_rows(well: Well) -> Iterator[tuple[object, ...]]:
    unit, zones = usual_unit(well.depth_unit), zones_of(well)
    vertical = [vertical_depth_or_nan(well, reference, zones.tops) for reference in ("TVD", "TVDSS")]
    depths = np.column_stack([zones.tops, zones.bases, *vertical]) * well.metres / METRES[unit]
    for zone, own in zip(zones, depths.round(4).tolist(), strict=True):
        yield well.name, well.uwi, zone.label, *own, unit


def _petrel_lines(wells: Sequence[Well]) -> Iterator[str]:
    """Petrel takes one unit for the whole file, and places each top by its well and measured depth."""
    units = {usual_unit(well.depth_unit) for well in wells}
    unit = units.pop() if len(units) == 1 else "m"
    yield from (
        "# Petrel well tops",
        "# Unit in X and Y direction: m",
        f"# Unit in depth: {unit}",
        "VERSION 2",
    )
    yield from ("BEGIN HEADER", "Z", "MD", "Type", "Surface", "Well", "END HEADER")
    for well in steps(wells):
        scale = well.metres / METRES[unit]
        heights = -scale * vertical_depth_or_nan(well, "TVDSS", np.array([top.depth for top in well.tops]))
        above = ""
        for top, height in zip(well.tops, heights.tolist(), strict=True):
            name = f"Base {above}" if top.name == BASE and above else top.name
            z = _PETREL_NULL if math.isnan(height) else round(height, 4)
            yield f"{z} {round(top.depth * scale, 4)} Horizon {_quote(name)} {_quote(well.name)}"
            above = top.name


def _quote(text: str) -> str:
    return '"' + " ".join(text.replace('"', "'").split()) + '"'
