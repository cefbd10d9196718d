"""Models on disk."""

import zipfile
from collections.abc import Iterable

import numpy as np

from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.model import Model
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.storage.archives import open_archive, read_record, write_manifest, write_record
from lithoscope.engine.storage.migrations import upgrade_model
from lithoscope.engine.storage.records import from_record, to_record


def save_model(model: Model | CurveModel, path: StrPath, sources: Iterable[StrPath] = ()) -> None:
    """Write a model as data. It holds no source curves. None of `sources` is ever overwritten."""
    with atomic_write(path, sources) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        write_manifest(archive, "model")
        write_record(archive, to_record(model))


def load_model(path: StrPath) -> Model | CurveModel:
    """Open a model of facies or of a curve, saved by this or any earlier Lithoscope."""
    with open_archive(path, "model") as (archive, version):
        record = upgrade_model(read_record(archive), version)
        model = from_record(record, CurveModel) if "target" in record else from_record(record, Model)
        # Parts that do not fit together show up now, as damage, and not in the middle of a batch.
        depth, names = np.arange(3.0), model.preparation.columns
        logs = WellLogs(depth, names, np.ones((3, len(names))), depth, depth + 1)
        if isinstance(model, Model):
            model.predict(logs)
        else:
            for fit in model.fit, *(each.fit for each in model.held_out_fits):
                model.with_range(fit.estimate(fit.features(logs)))
        model.familiarity.unfamiliar(logs)
        return model
