"""Wells classified within a project, and whether their results still hold."""

import hashlib
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review, rescore_review
from lithoscope.engine.learning.model import Model, digest_logs
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well

_NEVER_INPUTS = {"name", "uwi", "core", "paint", "formulas", "sources", "tables", "notes", "key"}
"""Every other field of a well may change what a model sees."""


class SavedLog(Protocol):
    """A facies log that is loaded only when it is needed."""

    def load(self) -> FaciesLog: ...


@dataclass(frozen=True, repr=False)
class Result:
    """One well, as one run classified it."""

    review: Review
    settings_digest: str = ""
    """Of all that could affect the well's inputs. While it holds, no sample need be loaded to check them."""
    inputs_digest: str = ""
    """Of the inputs themselves, and of the model's facies codes."""
    log: SavedLog | None = None
    """None if the well could not be classified."""

    def __repr__(self) -> str:
        return f"<Result for {self.review.well}: {self.review.outcome}>"

    def facies_log(self, model: Model) -> FaciesLog | None:
        """The log under the model's present name and scheme, unless facies have been merged since."""
        if self.log is None:
            return None
        log = self.log.load()
        return replace(
            log,
            model_name=model.name,
            scheme=model.scheme if log.scheme.codes == model.scheme.codes else log.scheme,
        )

    def is_stale(self, model: Model, well: Well) -> bool:
        return (
            bool(self.log)
            and self.settings_digest != digest_settings(model, well)
            and self.inputs_digest != digest_inputs(model, well)
        )

    def rescore(self, model: Model, well: Well) -> "Result":
        """With the review of the well's present core and name. A stale result waits to be made again."""
        log = self.facies_log(model)
        if not log or not log.belongs_to(well) or self.is_stale(model, well):
            return replace(self, review=replace(self.review, well=well.name))
        try:
            return replace(self, review=rescore_review(self.review, model, well, log))
        except LithoscopeError:  # its tops have since become faulty, outside the zones that were classified
            return self


def digest_settings(model: Model, well: Well) -> str:
    settings = [getattr(well, field.name) for field in fields(well) if field.name not in _NEVER_INPUTS]
    parts = [getattr(setting, "digest", setting) for setting in settings]
    if model.recipe.everywhere:
        parts.append("everywhere")
    return _digest(repr((parts, well.core.curve, model.class_codes)).encode())


@lru_cache(maxsize=256)
def digest_inputs(model: Model, well: Well) -> str:
    """In single precision, so that a result still holds when its project is opened on another machine."""
    logs = model.read_logs(well)
    content = repr((digest_logs(logs), model.class_codes)).encode()
    if logs.inside is not None and not logs.inside.all():
        if model.recipe.everywhere:
            content += digest_logs(model.preparation.logs(well, in_any_zone=True)).encode()
        elif model.cored_depths:
            content += logs.inside.tobytes()
    also_read = model.predictor.estimator.reads_beside_logs()
    if "zone" in also_read and logs.zone is not None:
        content += logs.zone.tobytes()
    if "location" in also_read:
        content += repr(logs.location).encode()
    if "tvdss" in also_read and logs.tvdss is not None:
        content += np.nan_to_num(logs.tvdss, nan=np.inf).astype(np.float32).tobytes()
    return _digest(content)


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
