"""Models on disk."""

import zipfile
from collections.abc import Iterable

import numpy as np

from lithoscope.engine.classifiers.fitted import WellLogs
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
        model = read_record(archive, Model)
        # Parts that do not fit together show up now, as damage, and not in the middle of a batch.
        depth, names = np.arange(3.0), model.preparation.inputs
        logs = WellLogs(depth, names, np.ones((3, len(names))), depth, depth + 1)
        model.predict(logs)
        model.familiarity.unfamiliar(logs)
        return model
