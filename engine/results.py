"""Wells classified within a project, and whether their results still hold."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from lithoscope.engine.errors import LithoscopeError
from lithoscope.engine.files.records import pack
from lithoscope.engine.files.vault import Stored
from lithoscope.engine.parallel import in_parallel
from lithoscope.engine.training.model import Model
from lithoscope.engine.training.review import Review, classify_and_review
from lithoscope.engine.wells.facies_log import FaciesLog
from lithoscope.engine.wells.well import Well


@dataclass(frozen=True)
class Result:
    review: Review
    signature: str = ""
    """Of all that could affect the well's inputs. While it holds, no sample need be loaded to check them."""
    basis: str = ""
    """Of the inputs themselves, and of the model's facies codes."""
    log: Stored[FaciesLog] | None = None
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
            bool(self.log) and self.signature != _signature(model, well) and self.basis != _basis(model, well)
        )


def classify_wells(model: Model, wells: Sequence[Well], jobs: int | None = None) -> dict[str, Result]:
    """By well key. A well that cannot be classified is reported in its review, and stops no other."""
    found = in_parallel(partial(_classified, model), wells, "Classifying", jobs)
    return {
        well.key: replace(result, log=Stored.put(FaciesLog, packed) if packed else None)
        for well, (result, packed) in zip(wells, found, strict=True)
    }


def _classified(model: Model, well: Well) -> tuple[Result, bytes]:
    try:
        log, review = classify_and_review(model, well)
    except LithoscopeError as error:
        return Result(Review(well.name, str(error))), b""
    return Result(review, _signature(model, well), _basis.__wrapped__(model, well)), pack(log)


def _signature(model: Model, well: Well) -> str:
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
def _basis(model: Model, well: Well) -> str:
    logs = model.preparation.logs(well)
    columns = np.column_stack(
        [part for part in logs if isinstance(part, np.ndarray) and len(part) == len(logs.depth)]
    )
    return _digest(np.where(np.isnan(columns), np.inf, columns).tobytes() + repr(model.class_codes).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()
