"""Wells classified within a project, and whether their results still hold."""

import hashlib
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.learning.model import Model
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well


class SavedLog(Protocol):
    """A facies log that is loaded only when it is needed."""

    def load(self) -> FaciesLog: ...


@dataclass(frozen=True)
class Result:
    review: Review
    signature: str = ""
    """Of all that could affect the well's inputs. While it holds, no sample need be loaded to check them."""
    basis: str = ""
    """Of the inputs themselves, and of the model's facies codes."""
    log: SavedLog | None = None
    """None if the well could not be classified."""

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
            and self.signature != digest_settings(model, well)
            and self.basis != digest_inputs(model, well)
        )


def digest_settings(model: Model, well: Well) -> str:
    parts = (
        well.data.digest,
        dict(well.roles),
        well.core_curve,
        well.tops,
        dict(well.environments),
        well.exclusions,
    )
    return _digest(repr((parts, model.class_codes)).encode())


@lru_cache(maxsize=256)
def digest_inputs(model: Model, well: Well) -> str:
    logs = model.preparation.logs(well)
    columns = np.column_stack(
        [part for part in logs if isinstance(part, np.ndarray) and len(part) == len(logs.depth)]
    )
    return _digest(np.where(np.isnan(columns), np.inf, columns).tobytes() + repr(model.class_codes).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
