"""A facies log on a well's own depths, and the model that made it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.wells.paint import painted_in, painted_outside
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class FaciesLog:
    """The facies of one well. Each array has one row for each of its depths."""

    well_key: str
    well_digest: str
    """Of the well's samples, so that the log still fits the well when its file is opened again."""
    depth: Floats
    scheme: Scheme
    codes: Floats
    """NaN where the sample was not classified."""
    probabilities: Floats
    """One column per facies of the scheme, in its order; NaN where the sample was not classified."""
    unfamiliar: Mask
    """Where the logs are unlike anything in training."""
    variant: Ints
    """Which of `variants` classified the sample, or -1."""
    variants: tuple[str, ...]
    """Names such as PE and NoPE, for the inputs that were used."""
    model_name: str
    model_id: str
    method: str
    trained_here: bool = False
    """Whether this well's core was among the training data, so that agreement with it proves little."""
    edited: Mask | None = None
    """Where an interpreter's facies replaced the prediction. Only `with_paint` sets it."""
    outside: Mask | None = None
    """Where the well lies outside the model's cored interval. None if it nowhere does."""
    why_outside: str = ""
    """A sentence on what was done there, and why."""

    @property
    def confidence(self) -> Floats:
        """The model's probability for the facies in `codes`."""
        return self.probabilities[np.arange(len(self.codes)), self.scheme.positions(self.codes)]

    @property
    def second(self) -> Floats:
        """The most likely facies apart from the one in `codes`."""
        others = np.fmax(self.probabilities, 0.0)  # a copy, with 0 for NaN
        others[np.arange(len(others)), self.scheme.positions(self.codes)] = 0.0
        best = others.argmax(axis=1)
        return np.where(others[np.arange(len(others)), best] > 0, np.array(self.scheme.codes)[best], np.nan)

    def belongs_to(self, well: Well) -> bool:
        """Whether it was made for this well, and the well's depths are still the same."""
        is_same_well = self.well_key == well.key or self.well_digest == well.digest
        return is_same_well and np.array_equal(self.depth, well.depth)

    def to_dataframe(self) -> "DataFrame":
        """By depth: the code, its name, the confidence, the unlike-training flag and each probability."""
        import pandas as pd

        names = np.array([*(facies.name for facies in self.scheme.facies), None])
        columns = {
            "Code": self.codes,
            "Facies": names[self.scheme.positions(self.codes)],
            "Confidence": self.confidence,
            "Unlike training": self.unfamiliar,
        }
        columns |= {f"P({name})": values for name, values in zip(names, self.probabilities.T, strict=False)}
        return pd.DataFrame(columns, pd.Index(self.depth, name="DEPTH"))

    def __repr__(self) -> str:
        classified = np.count_nonzero(~np.isnan(self.codes))
        return f"<FaciesLog by {self.model_name}: {classified} of {len(self.codes)} samples classified>"

    def at(self, rows: Ints) -> Self:
        """Those rows alone."""
        parts: dict[str, Any] = {name: a[rows] for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **parts)

    def note_unused_paint(self, well: Well) -> list[str]:
        """A note if the well has paint that `with_paint` leaves out."""
        if not (labels := sorted(painted_outside(well.paint, self.scheme).labels)):
            return []
        return [f"{well.name} is painted with {list_first_few(labels)} in another scheme; that is left out."]

    def with_paint(self, well: Well) -> Self:
        """The log as it is handed over: the well's painted facies laid over the prediction."""
        if not (paint := painted_in(well.paint, self.scheme)):
            return self
        codes = {facies.name: facies.code for facies in self.scheme.facies}
        painted = np.array([*(codes[bed.label] for bed in paint), np.nan])[paint.index_at(well.depth)]
        edited = ~np.isnan(painted)
        return replace(self, codes=np.where(edited, painted, self.codes), edited=edited)
