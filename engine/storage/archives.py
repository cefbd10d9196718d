"""Records to bytes and back, as JSON and NumPy arrays in a zip. Reading runs no code from the file."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import cattrs
import numpy as np

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.storage.schemas import VERSION

_RECORD = "record.json"
_MANIFEST = "manifest.json"
_LARGEST_PART = 4 << 30
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    cattrs.BaseValidationError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write_record(archive: zipfile.ZipFile, record: Any) -> None:
    """The record as JSON, with each of its arrays in a part of its own."""
    arrays: list[np.ndarray] = []

    def refer_to(item: np.ndarray | np.generic) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        arrays.append(item)
        return {"$array": len(arrays) - 1}

    archive.writestr(_RECORD, json.dumps(record, default=refer_to))
    for number, array in enumerate(arrays):
        with archive.open(f"{number}.npy", "w", force_zip64=array.nbytes > 1 << 30) as part:
            np.save(part, array, allow_pickle=False)


def read_record(archive: zipfile.ZipFile) -> Any:
    def load_array(item: dict[str, Any]) -> Any:
        if not isinstance(item.get("$array"), int):
            return item
        return np.load(io.BytesIO(read_part(archive, f"{item['$array']}.npy")), allow_pickle=False)

    return json.loads(read_part(archive, _RECORD), object_hook=load_array)


def write_line(record: Any) -> str:
    """A small record as one line of JSON, with its arrays written out in it."""

    def write_out(item: np.ndarray | np.generic) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        return {"$values": item.tolist(), "$type": item.dtype.name}

    return json.dumps(record, default=write_out)


def read_line(line: bytes) -> Any:
    def make_array(item: dict[str, Any]) -> Any:
        return np.array(item["$values"], item["$type"]) if item.keys() == {"$values", "$type"} else item

    return json.loads(line, object_hook=make_array if b'"$values"' in line else None)


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _LARGEST_PART:
        raise BadFile(f"A part of this file is over the limit of {_LARGEST_PART >> 30} GB.")
    return archive.read(name)


def pack(record: Any) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        write_record(archive, record)
    return buffer.getvalue()


def unpack(data: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return read_record(archive)


def write_manifest(archive: zipfile.ZipFile, what: str) -> None:
    archive.writestr(_MANIFEST, json.dumps({"format": f"lithoscope-{what}", "version": VERSION}))


def check_draft(draft: BinaryIO, path: StrPath, read: Callable[[str], object]) -> None:
    """Read back what is about to become `path`, so that no good file gives way to an unreadable one."""
    draft.flush()
    try:
        read(draft.name)
    except BadFile as error:
        raise BadFile(
            f"{Path(path).name} was not saved, as it could not have been opened again ({error.__cause__}). "
            "Nothing was changed there."
        ) from error


@contextmanager
def open_archive(path: StrPath, what: str) -> Iterator[tuple[zipfile.ZipFile, int]]:
    """A project or model file, and its format version. Damage found inside becomes BadFile."""
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(read_part(archive, _MANIFEST))
            if manifest["format"] != f"lithoscope-{what}":
                raise BadFile(f"{name} is a {manifest['format']} file, not a Lithoscope {what}.")
            if manifest["version"] > VERSION:
                raise BadFile(f"{name} was saved by a newer Lithoscope. Upgrade to open it.")
            yield archive, manifest["version"]
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror or error}.") from error
    except _SIGNS_OF_DAMAGE as error:
        raise BadFile(f"{name} is damaged, or is not a Lithoscope {what}.") from error
