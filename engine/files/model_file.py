"""Models on disk."""

import zipfile
from collections.abc import Iterable

from lithoscope.engine.files.atomic import StrPath, atomic_write
from lithoscope.engine.files.records import opened, read_record, write_manifest, write_record
from lithoscope.engine.training.model import Model

VERSION = 1


def save_model(model: Model, path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    with atomic_write(path, sources) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        write_manifest(archive, "model", VERSION)
        write_record(archive, model)


def load_model(path: StrPath) -> Model:
    with opened(path, "model", VERSION) as archive:
        return read_record(archive, Model)
