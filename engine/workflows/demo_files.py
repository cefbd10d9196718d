"""A synthetic field as the files that a user would start from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.export.files import convert
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import is_marine, zone_names


def write_field(wells: Sequence[Well], folder: Path) -> tuple[list[Path], dict[str, Path]]:
    """The LAS files, and the tables of tops, zones and core by kind."""
    files = [folder / "las" / f"{well.name.replace(' ', '_')}.las" for well in wells]
    for well, path in steps(list(zip(wells, files, strict=True)), "Writing wells"):
        convert(replace(well, tops=()), path)  # the tops come in their own table
    tables = {kind: folder / f"{kind}.csv" for kind in ("tops", "zones", "core")}
    unit = wells[0].depth_unit
    write_table(
        tables["tops"], ["Well", "Zone", f"Top ({unit})"], [(w.name, *top) for w in wells for top in w.tops]
    )
    write_table(
        tables["zones"],
        ["Zone", "Environment"],
        [(zone, "marine" if is_marine(wells[0], zone) else "nonmarine") for zone in zone_names(wells)],
    )
    headings = ["Well", f"Top ({unit})", f"Base ({unit})", "Facies"]
    write_table(
        tables["core"], headings, [(well.name, *bed) for well in wells for bed in well.core.descriptions]
    )
    return files, tables
