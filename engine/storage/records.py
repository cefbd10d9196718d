"""Dataclasses to bytes and back, as JSON and NumPy arrays in a zip. Reading runs no code from the file."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cattrs
import numpy as np
from cattrs.preconf.json import make_converter

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.atomic import StrPath
from lithoscope.engine.methods.classifiers.ensemble import Ensemble
from lithoscope.engine.methods.fitted import Fitted
from lithoscope.engine.methods.registry import METHODS, classifier_class

T = TypeVar("T")
RECORD = "record.json"
_MANIFEST = "manifest.json"
_LARGEST_PART = 4 << 30


@cache
def converter() -> cattrs.Converter:
    made = make_converter()
    made.register_unstructure_hook(bytes, lambda data: np.frombuffer(data, np.uint8))
    made.register_structure_hook(bytes, lambda array, _: array.tobytes())
    made.register_structure_hook_func(lambda kind: kind in (np.ndarray, Floats, Ints, Mask), _array)
    made.register_unstructure_hook_func(lambda kind: kind is Fitted, _estimator_record)
    made.register_structure_hook_func(lambda kind: kind is Fitted, _estimator)
    return made


def write_record(archive: zipfile.ZipFile, value: object) -> None:
    arrays: list[np.ndarray] = []

    def reference(item: np.ndarray | np.generic) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        arrays.append(item)
        return {"$array": len(arrays) - 1}

    archive.writestr(RECORD, json.dumps(converter().unstructure(value), default=reference))
    for number, array in enumerate(arrays):
        with archive.open(f"{number}.npy", "w", force_zip64=array.nbytes > 1 << 30) as part:
            np.save(part, array, allow_pickle=False)


def read_record(archive: zipfile.ZipFile, kind: type[T]) -> T:
    def resolved(item: dict[str, Any]) -> Any:
        if not isinstance(item.get("$array"), int):
            return item
        return np.load(io.BytesIO(read_part(archive, f"{item['$array']}.npy")), allow_pickle=False)

    return converter().structure(json.loads(read_part(archive, RECORD), object_hook=resolved), kind)


def read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _LARGEST_PART:
        raise BadFile(f"A part of this file is over the limit of {_LARGEST_PART >> 30} GB.")
    return archive.read(name)


def pack(value: object) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        write_record(archive, value)
    return buffer.getvalue()


def unpack(data: bytes, kind: type[T]) -> T:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return read_record(archive, kind)


def write_manifest(archive: zipfile.ZipFile, what: str, version: int) -> None:
    archive.writestr(_MANIFEST, json.dumps({"format": f"lithoscope-{what}", "version": version}))


@contextmanager
def open_archive(path: StrPath, what: str, version: int) -> Iterator[zipfile.ZipFile]:
    """A project or model file of a version that this program reads. Damage found inside becomes BadFile."""
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(read_part(archive, _MANIFEST))
            if manifest["format"] != f"lithoscope-{what}":
                raise BadFile(f"{name} is a {manifest['format']} file, not a Lithoscope {what}.")
            if manifest["version"] > version:
                raise BadFile(f"{name} was saved by a newer Lithoscope. Upgrade to open it.")
            yield archive
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror or error}.") from error
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
        *(LookupError, ValueError, TypeError, AttributeError, cattrs.BaseValidationError),
    ) as error:
        raise BadFile(f"{name} is damaged, or is not a Lithoscope {what}.") from error


def _array(value: object, _: object) -> np.ndarray:
    if not isinstance(value, np.ndarray):
        raise TypeError("not an array")
    return value


def _is_fitted_state(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z]\w*_", name))


def _estimator_record(estimator: Any) -> dict[str, Any]:
    if isinstance(estimator, Ensemble):
        return {"ensemble": converter().unstructure(estimator)}
    return {
        "method": next(method for method, name in METHODS.items() if name == type(estimator).__name__),
        "settings": estimator.get_params(),
        "state": {name: value for name, value in vars(estimator).items() if _is_fitted_state(name)},
    }


def _estimator(record: dict[str, Any], _: object) -> Any:
    if "ensemble" in record:
        return converter().structure(record["ensemble"], Ensemble)
    estimator: Any = classifier_class(record["method"])(**record["settings"])
    estimator.__dict__.update(
        {name: value for name, value in record["state"].items() if _is_fitted_state(name)}
    )
    return estimator
