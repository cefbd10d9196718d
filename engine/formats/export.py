"""Wells and facies, handed over as LAS or as tables."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lithoscope.engine.base.errors import BadFile, LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.las.facies import exported_logs, facies_curves
from lithoscope.engine.formats.las.write import write_las
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.wells.facies_curves import free_name
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well

__all__ = [
    "INTERVAL_HEADINGS",
    "convert",
    "export_intervals",
    "export_las",
    "exported_logs",
    "facies_intervals",
]

INTERVAL_HEADINGS = ("Well", "Top", "Base", "Facies", "Code", "Unit", "UWI")


def export_las(
    well: Well, log: FaciesLog, path: StrPath, probabilities: bool = False, facies_only: bool = False
) -> list[str]:
    """Write LAS 2.0 with the well's curves unchanged, then its facies. Returns notes for the user."""
    name = free_name([well.index.mnemonic, *well.headings])
    notes = [] if name == "FACIES" else [f"{well.name} already has a FACIES curve, so the new one is {name}."]
    curves = facies_curves(_final_log(well, log), name, probabilities)
    return notes + write_las(well, path, curves, own_curves=not facies_only)


def convert(well: Well, path: StrPath) -> None:
    """Write the well as LAS 2.0 or as a table: depth ascending and first, then each curve as read."""
    suffix = Path(path).suffix.lower()
    if suffix == ".las":
        write_las(well, path, {})
    elif suffix in (".csv", ".xlsx"):
        write_table(path, [well.index.mnemonic, *well.headings], _sample_rows(well), well.sources)
    else:
        raise BadFile(f"Cannot write {Path(path).name}. End the name with .las, .csv or .xlsx.")


def facies_intervals(well: Well, log: FaciesLog) -> list[tuple[str, float, float, str, int, str, str]]:
    """A row under `INTERVAL_HEADINGS` for each bed, edits included. No bed reaches across a gap."""
    beds = Intervals.from_samples(well.depth, _final_log(well, log).codes)
    names = {str(facies.code): facies.name for facies in log.scheme.facies}
    return [
        (well.name, top, round(base, 10), names[code], int(code), well.depth_unit, well.uwi)
        for top, base, code in beds
    ]


def export_intervals(pairs: Iterable[tuple[Well, FaciesLog]], path: StrPath) -> None:
    """Write the beds of all the wells as one CSV or xlsx table, which imports again as core."""
    rows, sources = [], set[str]()
    for well, log in pairs:
        checkpoint()
        rows += facies_intervals(well, log)
        sources.update(well.sources)
    write_table(path, INTERVAL_HEADINGS, rows, sources)


def _final_log(well: Well, log: FaciesLog) -> FaciesLog:
    if not log.belongs_to(well):
        raise LithoscopeError(
            f"These facies are another well's, or the depths of {well.name} have changed. Classify it again."
        )
    return log.with_paint(well)


def _sample_rows(well: Well) -> Iterator[tuple[object, ...]]:
    columns = [well.depth, *well.samples.columns.values()]
    for start in range(0, well.row_count, 1000):
        yield from zip(*(values[start : start + 1000].tolist() for values in columns), strict=True)
