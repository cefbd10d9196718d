"""Models on disk."""

import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.evaluation.run import AnyModel
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.storage.archives import (
    check_draft,
    open_archive,
    read_record,
    write_manifest,
    write_record,
)
from lithoscope.engine.storage.migrations import upgrade_model
from lithoscope.engine.storage.records import from_record, to_record

CORE_SUMMARY = (
    "holds a summary of its cored wells: their facies by depth and, perhaps, their logs averaged over about "
    "a metre. It classifies better with that, but whoever is given the file can read it."
)


def save_model(
    model: AnyModel,
    path: StrPath,
    sources: Iterable[StrPath] = (),
    *,
    core_summary: bool | None = None,
) -> None:
    """Write a model as data. It holds no source curves. None of `sources` is ever overwritten.

    `core_summary` says whether to keep any summary of the cored wells. Unsaid, it is kept with a warning.
    """
    if isinstance(model, Model) and model.has_core_summary and not core_summary:
        if core_summary is None:
            note = f"{Path(path).name} {CORE_SUMMARY} Pass core_summary=False to leave it out."
            warnings.warn(note, LithoscopeWarning, stacklevel=2)
        else:
            model = model.without_core_summary()
    with atomic_write(path, sources, kind="model") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            write_manifest(archive, "model")
            write_record(archive, to_record(model))
        check_draft(file, path, load_model)


def load_model(path: StrPath) -> AnyModel:
    """Open a model of facies or of a curve, saved by this or any earlier Lithoscope."""
    with open_archive(path, "model") as (archive, version):
        model: AnyModel = from_record(upgrade_model(read_record(archive), version), AnyModel)  # type: ignore[arg-type]
        # It is tried out, so that parts which do not fit together show up now, as damage, and not in the
        # middle of a batch.
        logs = _make_trial_logs(model.preparation.columns)
        model.familiarity.unfamiliar(logs)
        if isinstance(model, Model):
            model.predict(logs)
        else:
            for fit in model.fit, *(each.fit for each in model.held_out_fits):
                model.with_range(fit.estimate(fit.features(logs)))
        return model


def _make_trial_logs(names: tuple[str, ...]) -> WellLogs:
    depth = np.arange(3.0)
    return WellLogs(depth, names, np.ones((len(depth), len(names))), zone_top=depth, zone_base=depth + 1)
