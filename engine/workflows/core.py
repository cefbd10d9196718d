"""Core photographs and depth matching, for the window, the command line and scripts alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.formats.core_tables import read_core_shifts
from lithoscope.engine.formats.images import MOST_PHOTOS, place_photos, read_photo
from lithoscope.engine.logs.depth_matching import REACH_M, suggest_core_shifts
from lithoscope.engine.storage.curve_store import Stored
from lithoscope.engine.wells.core import Photo
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADINGS = "Well", "Unit", "Top", "Base", "Shift", "Fitted", "Verdict", "Best fit", "Confidence", "Evidence"


def add_core_photos(wells: Sequence[Well], *paths: StrPath) -> list[Well]:
    """All the wells, with the photographs of images, folders, or tables headed File, Top and Base.

    Without a table, a file's name gives its well and depths, as in 204-19-6_2209-2210m.jpg.
    """
    photos = read_core_photos(wells, paths, wells[0] if len(wells) == 1 else None)
    return [with_photos(well, photos[well.key]) if well.key in photos else well for well in wells]


def read_core_photos(
    wells: Sequence[Well], paths: Iterable[StrPath], default: Well | None
) -> Mapping[str, list[Photo]]:
    """By well key. `default` takes the photographs that name no well."""
    photos: dict[str, list[Photo]] = {}
    placements = place_photos(map(Path, paths), wells, default)
    for path, well, top, base in steps(placements, lambda each: f"Reading {each.path.name}"):
        image, thumbnail = (Stored.put(bytes, jpeg) for jpeg in read_photo(path))
        photos.setdefault(well.key, []).append(Photo(top, base, path.name, image, thumbnail))
    return photos


def with_photos(well: Well, new: Sequence[Photo]) -> Well:
    """The well with these photographs, in place of any that it had of the same depths."""
    depths = {(photo.top, photo.base) for photo in new}
    photos = [*(old for old in well.core.photos if (old.top, old.base) not in depths), *new]
    if len(photos) > MOST_PHOTOS:
        raise LithoscopeError(
            f"A well holds at most {MOST_PHOTOS:,} photographs. Remove some from {well.name}."
        )
    return replace(well, core=replace(well.core, photos=tuple(sorted(photos, key=lambda photo: photo[:3]))))


def load_core_shifts(wells: Sequence[Well], path: StrPath) -> list[Well]:
    """All the wells, with their core shifted by a table headed Well, Top, Base and Shift."""
    return read_core_shifts(Path(path), wells)


def core_shift_table(wells: Iterable[Well], reach: float = REACH_M) -> DataFrame:
    """Each cored interval, with the shift that the logs suggest for it. `load_core_shifts` reads it back."""
    rows: list[list[Cell]] = []
    for well in steps(list(wells)):
        for each in suggest_core_shifts(well, reach):
            top, base, _, was_fitted = each.interval
            fitted = "yes" if was_fitted or each.verdict == "move" else "no"
            best = each.best if each.evidence else float("nan")
            advice: list[Cell] = [each.verdict, best, round(each.confidence, 2), each.evidence]
            rows.append(
                [well.name, well.depth_unit, round(top, 5), round(base, 5), each.shift, fitted, *advice]
            )
    return make_table("Core shifts", _HEADINGS, rows)
