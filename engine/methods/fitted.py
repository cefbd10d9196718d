"""What classifying asks of a fit. It leaves out scikit-learn, which takes most of a second to load."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.progress import checkpoint


class WellLogs(NamedTuple):
    """One well as a classifier may see it, which is without its core. Lengths are in metres."""

    depth: Floats
    names: tuple[str, ...]
    values: Floats
    """One column per name; NaN where missing, left out, or outside the model's zones."""
    zone_top: Floats
    zone_base: Floats

    def at(self, rows: Ints) -> Self:
        return self._replace(
            depth=self.depth[rows],
            values=self.values[rows],
            zone_top=self.zone_top[rows],
            zone_base=self.zone_base[rows],
        )


class Fitted(Protocol):
    """A fitted `Classifier`, or what its `for_storage` gives."""

    @property
    def classes_(self) -> np.ndarray: ...
    def features(self, logs: WellLogs) -> Floats: ...
    def predict_proba(self, X: Any) -> Floats: ...
    def refine(self, probabilities: Floats, logs: WellLogs) -> Floats: ...


def blocks(count: int, size: int = 2048) -> Iterator[slice]:
    """Slices that cover `count` samples, with a chance to cancel before each."""
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, start + size)
