"""The beds of the final facies log, as one table of intervals."""

from collections.abc import Iterable, Sequence

import numpy as np

from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.base.tables import Cell
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.export.files import check_log
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.vertical import thickness_reference, vertical_depth_or_nan
from lithoscope.engine.wells.depths import split_samples
from lithoscope.engine.wells.final_facies import FaciesSource, note_unused_labels
from lithoscope.engine.wells.lumping import Lumps
from lithoscope.engine.wells.predictions import INTERVAL_HEADINGS, FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of

BED_HEADINGS = (
    *INTERVAL_HEADINGS,
    *("Zone", "Thickness", "Vertical thickness", "Top TVDSS", "Base TVDSS", "Source", "Confidence"),
)
_DECIMALS = 4


def export_intervals(
    pairs: Iterable[tuple[Well, FaciesLog]],
    path: StrPath,
    *,
    lump: Lumps | None = None,
    only_zones: Sequence[str] = (),
    only_depths: Sequence[tuple[float, float]] = (),
) -> list[str]:
    """Write the beds of the wells' final facies as one CSV or xlsx table. Returns notes for the user.

    The keywords are as in `ExportOptions`.
    """
    options = ExportOptions(lump=lump or False, only_zones=only_zones, only_depths=only_depths)
    rows, wells, notes = [], [], []
    for well, log in pairs:
        checkpoint()
        final = options.lumping_of(log.scheme).lump_log(check_log(well, log).as_final(well))
        rows += facies_intervals(well, final, options.limit)
        notes += note_unused_labels(well, log.scheme)
        wells.append(well)
    options.limit.check(wells)
    options.limit.with_units_of(wells)  # which refuses depths where the wells' units differ
    write_table(path, BED_HEADINGS, rows, {source for well in wells for source in well.files_read})
    return notes


def facies_intervals(well: Well, final: FaciesLog, limit: Selection) -> list[Sequence[Cell]]:
    """A row under `BED_HEADINGS` for each bed. A bed ends at a gap, a top or a change of source."""
    assert final.sources is not None
    zones = zones_of(well)
    cuts = np.concatenate([zones.tops, zones.bases, np.ravel(limit.depths_in(well))])
    rows, tops, bases = split_samples(well.depth, cuts)
    is_kept = ~np.isnan(final.codes[rows]) & limit.holds_depths(well, tops)
    rows, tops, bases = rows[is_kept], tops[is_kept], bases[is_kept]
    if not len(rows):
        return []
    kinds = np.column_stack(
        [final.scheme.positions(final.codes)[rows], final.sources[rows], zones.index_at(tops)]
    )
    starts = np.flatnonzero(np.append(True, np.diff(kinds, axis=0).any(axis=1) | (tops[1:] > bases[:-1])))
    ends = np.array([tops[starts], bases[np.append(starts[1:], len(rows)) - 1]])
    thickness = ends[1] - ends[0]
    confidence = np.add.reduceat(final.confidence[rows] * (bases - tops), starts) / thickness
    confidence[kinds[starts, 1] != FaciesSource.PREDICTION] = np.nan
    vertical = np.full_like(ends, np.nan)
    if (reference := thickness_reference(well)) != "MD":
        vertical = vertical_depth_or_nan(well, reference, ends.ravel()).reshape(2, -1)
    below_sea = vertical_depth_or_nan(well, "TVDSS", ends.ravel()).reshape(2, -1)
    figures = np.column_stack([thickness, np.abs(vertical[1] - vertical[0]), *below_sea, confidence])
    unit = "" if well.depth_unit_guessed else well.depth_unit
    zone_names = [*(zone.label for zone in zones), ""]
    source_names = [source.name.lower() for source in FaciesSource]
    beds = zip(
        ends.T.round(10).tolist(), kinds[starts].tolist(), figures.round(_DECIMALS).tolist(), strict=True
    )
    return [
        (
            *(well.name, *depths, final.scheme.facies[at].name, final.scheme.codes[at], unit, well.uwi),
            *(zone_names[zone], *own[:-1], source_names[source], own[-1]),
        )
        for depths, (at, source, zone), own in beds
    ]
