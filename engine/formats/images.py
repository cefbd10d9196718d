"""Core photographs: which well and depths each shows, and the upright JPEG that a project keeps of it."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.formats.core_tables import CoreTable
from lithoscope.engine.formats.text import open_within_limit
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.matching import well_key
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp"
MOST_PHOTOS = 5000
MOST_BYTES = 400 << 20
MOST_PIXELS = 150_000_000
LONGEST_M = 50.0
"""Of the core in one photograph."""
KEPT_SIZE = 512, 4096
THUMBNAIL_SIZE = 64, 128

_BEYOND_LOGS_M = 50.0
_DEPTH = r"(\d+(?:[.,]\d+)?)\s*(m|ft|'|)"
_DEPTH_RANGE = re.compile(rf"(?<![\d.,])(?={_DEPTH}[\s_–-]*(?:[\s_–-]|to)[\s_]*{_DEPTH})", re.IGNORECASE)
_UNITS = {"m": "m", "ft": "ft", "'": "ft"}


class Placement(NamedTuple):
    """Its top and base are core depths in the well's unit."""

    path: Path
    well: Well
    top: float
    base: float


def place_photos(paths: Iterable[Path], wells: Sequence[Well], default: Well | None) -> list[Placement]:
    """Where each photograph goes. A path is an image, a folder of them, or a table of File, Top and Base.

    `default` takes those whose name or row names no well.
    """
    images: list[Path] = []
    placed: dict[Path, Placement] = {}
    for path in paths:
        if path.is_dir():
            inside = sorted(each for each in path.iterdir() if not each.name.startswith("."))
            images += [each for each in inside if each.suffix.lower() in IMAGE_SUFFIXES]
        elif path.suffix.lower() in IMAGE_SUFFIXES:
            images.append(path)
        else:
            placed |= {each.path.resolve(): each for each in _place_by_table(path, wells, default)}
    images = [path for path in dict.fromkeys(images) if path.resolve() not in placed]
    if not 0 < len(images) + len(placed) <= MOST_PHOTOS:
        raise BadFile(
            f"Found {len(images) + len(placed):,} photographs. "
            f"Choose 1 to {MOST_PHOTOS:,} JPEG, PNG or TIFF files."
        )
    return [*placed.values(), *(_place_by_name(path, wells, default) for path in images)]


def find_named_photos(folder: Path) -> list[Path]:
    """The images in a folder whose names give a length of core with its unit, unlike a scan or a logo."""

    def names_core(path: Path) -> bool:
        ranges = _ranges_in_name(path)
        return any(unit and 0 < (base - top) * METRES[unit] <= LONGEST_M for top, base, unit in ranges)

    images = (path for path in folder.glob("[!.]*") if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted(filter(names_core, images))


def read_photo(path: Path) -> tuple[bytes, bytes]:
    """The image and its thumbnail, as JPEG. One that is wider than it is high has its top on the left."""
    from PIL import Image, ImageOps

    too_large = BadFile(f"{path.name} has over {MOST_PIXELS // 10**6} million pixels. Save it smaller.")
    with open_within_limit(path, MOST_BYTES) as file, warnings.catch_warnings(action="ignore"):
        try:
            opened = Image.open(file, formats=("JPEG", "PNG", "TIFF", "BMP", "WEBP"))
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            opened.draft("RGB", _kept_size(opened))
            image = ImageOps.exif_transpose(_shrink_image(opened))
        except Image.DecompressionBombError:
            raise too_large from None
        except BadFile:
            raise
        except Exception as error:  # Pillow raises whatever a damaged file leads to
            raise BadFile(
                f"{path.name} is damaged, or is not an image. Save it again as JPEG or PNG."
            ) from error
    if image.width > image.height:
        image = image.transpose(Image.Transpose.ROTATE_270)
    jpegs = io.BytesIO(), io.BytesIO()
    for jpeg, (width, height) in zip(jpegs, (KEPT_SIZE, THUMBNAIL_SIZE), strict=True):
        image = image.resize((min(image.width, width), min(image.height, height)))
        image.save(jpeg, "JPEG", quality=88)
    return jpegs[0].getvalue(), jpegs[1].getvalue()


def _kept_size(image: "Image") -> tuple[int, int]:
    return KEPT_SIZE if image.height >= image.width else KEPT_SIZE[::-1]


def _shrink_image(image: "Image") -> "Image":
    """As RGB, and no larger than is kept. It comes first, so that no other step copies the whole image."""
    image.load()
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256)
    if image.mode not in ("RGB", "L"):
        image = image.convert("RGB")
    width, height = _kept_size(image)
    return image.resize((min(image.width, width), min(image.height, height))).convert("RGB")


def _place_by_table(path: Path, wells: Sequence[Well], default: Well | None) -> list[Placement]:
    table, placements = CoreTable(path, ("file", "top", "base")), []
    beside = {each.name.casefold(): each for each in path.parent.iterdir()}
    for row, owner in table.find_owners(wells).items():
        written = PureWindowsPath(table.cell(row, "file"))
        image = path.parent / written.as_posix()
        if not os.path.isfile(image):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            # The table may come from another machine, or leave out the extension.
            names = (written.name.casefold() + suffix for suffix in ("", *IMAGE_SUFFIXES))
            if not (found := [beside[name] for name in names if name in beside]):
                raise BadFile(f'{path.name} lists "{written}", which is not there. Put it beside the table.')
            image = found[0]
        well = owner or _well_in_name(image, wells, default)
        placement = Placement(image, well, table.length(row, "top", well), table.length(row, "base", well))
        if problem := _problem_with(placement):
            raise BadFile(f"{path.name}: {problem}")
        placements.append(placement)
    return placements


def _place_by_name(path: Path, wells: Sequence[Well], default: Well | None) -> Placement:
    """By the last pair of numbers that can be a length of this well's core."""
    well, candidates = _well_in_name(path, wells, default), []
    for top, base, unit in _ranges_in_name(path):
        ends = (round(end * METRES[unit or well.depth_unit] / well.metres, 6) for end in (top, base))
        candidates.append(Placement(path, well, *ends))
    for placement in reversed(candidates):
        if not _problem_with(placement):
            return placement
    if lengths := [each for each in candidates if 0 < (each.base - each.top) * well.metres <= LONGEST_M]:
        raise BadFile(_problem_with(lengths[-1]))
    raise BadFile(
        f"The name of {path.name} gives no top and base. Name it like WELL_2208.5-2209.5m.jpg, "
        "or import a table with the columns File, Top and Base."
    )


def _ranges_in_name(path: Path) -> Iterator[tuple[float, float, str]]:
    """Each pair of numbers that could be a top and a base, and its unit or ""."""
    for top, top_unit, base, base_unit in _DEPTH_RANGE.findall(path.stem):
        unit = _UNITS.get((base_unit or top_unit).lower(), "")
        yield float(top.replace(",", ".")), float(base.replace(",", ".")), unit


def _well_in_name(path: Path, wells: Sequence[Well], default: Well | None) -> Well:
    """The well with the longest name that the file's name, or else its folder's, starts with."""
    for text in path.stem, path.resolve().parent.name:
        words = well_key(text)
        named = [well for well in wells if (key := well_key(well.name)) and words[: len(key)] == key]
        if named:
            return max(named, key=lambda well: len(well_key(well.name)))
    if default is None:
        raise BadFile(
            f"Nothing says which well {path.name} is from. Start its name with the well's, or list it in a "
            f"table with a column headed Well. The wells are {list_first_few([well.name for well in wells])}."
        )
    return default


def _problem_with(placement: Placement) -> str:
    path, well, top, base = placement
    where = f"{path.name} is placed at {top:g} to {base:g} {well.depth_unit}"
    if not 0 < (base - top) * well.metres <= LONGEST_M:
        return f"{where}. Its base must be below its top, by at most {LONGEST_M:g} m."
    first, last, margin = well.depth[0], well.depth[-1], _BEYOND_LOGS_M / well.metres
    if base < first - margin or top > last + margin:
        return f"{where}, but {well.name} is logged from {first:g} to {last:g}. Check its well and its unit."
    return ""
