"""Models on disk."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.learning.model import Model
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.storage.archives import (
    check_draft,
    open_archive,
    read_record,
    write_manifest,
    write_record,
)
from lithoscope.engine.storage.migrations import upgrade_model
from lithoscope.engine.storage.records import Record, from_record, to_record

if TYPE_CHECKING:
    from lithoscope.engine.learning.curves.model import CurveModel


CORE_SUMMARY = (
    "holds a summary of its cored wells: their facies by depth and, perhaps, their logs averaged over about "
    "a metre. It classifies better with that, but whoever is given the file can read it."
)


def save_model(
    model: Model | CurveModel,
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


def load_model(path: StrPath) -> Model | CurveModel:
    """Open a model of facies or of a curve, saved by this or any earlier Lithoscope."""
    with open_archive(path, "model") as (archive, version):
        record = upgrade_model(read_record(archive), version)
        # Each model is tried out, so that parts which do not fit together show up now, as damage, and not
        # in the middle of a batch.
        return _read_curve_model(record) if "target" in record else _read_facies_model(record)


def _read_facies_model(record: Record) -> Model:
    model = from_record(record, Model)
    logs = _make_trial_logs(model.preparation.columns)
    model.predict(logs)
    model.familiarity.unfamiliar(logs)
    return model


def _read_curve_model(record: Record) -> CurveModel:
    from lithoscope.engine.learning.curves.model import CurveModel  # classifying starts sooner without it

    model = from_record(record, CurveModel)
    logs = _make_trial_logs(model.preparation.columns)
    for fit in model.fit, *(each.fit for each in model.held_out_fits):
        model.with_range(fit.estimate(fit.features(logs)))
    model.familiarity.unfamiliar(logs)
    return model


def _make_trial_logs(names: tuple[str, ...]) -> WellLogs:
    depth = np.arange(3.0)
    return WellLogs(depth, names, np.ones((len(depth), len(names))), zone_top=depth, zone_base=depth + 1)
