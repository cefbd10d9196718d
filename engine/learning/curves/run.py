"""A curve model together with how it scored."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.curves.model import CurveModel


class CurveMetrics(NamedTuple):
    """Errors are on the model's scale: in log10 for permeability, and otherwise in the target's unit."""

    samples: int
    rmse: float
    r2: float
    bias: float
    """The mean of predicted less measured."""
    coverage: float
    """The share of measured values that lie inside the 80 % range."""
    width: float
    """The range's mean width."""


@dataclass(frozen=True, eq=False, repr=False)
class HeldOutSamples:
    """Measured values beside those of models that never saw them, on the model's scale."""

    well: Ints
    """A position in the run's `well_keys`."""
    row: Ints
    measured: Floats
    predicted: Floats
    low: Floats
    high: Floats

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    @property
    def wells(self) -> list[int]:
        """Those that have samples here, in order."""
        return np.unique(self.well).tolist()

    def where(self, is_kept: Mask) -> Self:
        return replace(self, **{name: values[is_kept] for name, values in vars(self).items()})

    def metrics(self) -> CurveMetrics:
        errors = self.predicted.astype(float) - self.measured
        squared, variance = float(np.mean(errors**2)), float(np.var(self.measured, dtype=float))
        return CurveMetrics(
            samples=len(errors),
            rmse=squared**0.5,
            r2=1 - squared / variance if variance else np.nan,
            bias=float(errors.mean()),
            coverage=float(np.mean((self.low <= self.measured) & (self.measured <= self.high))),
            width=float(np.mean(self.high - self.low)),
        )

    def __repr__(self) -> str:
        return f"<HeldOutSamples: {len(self.row)}>"


@dataclass(frozen=True, eq=False, repr=False)
class CurveRun:
    """A curve model, and its scores on samples that played no part in it."""

    model: CurveModel
    split: str = "none"
    """A key of `run.SPLITS`."""
    held_out: HeldOutSamples | None = None
    well_keys: tuple[str, ...] = ()
    """In the order of `model.wells`."""
    notes: tuple[str, ...] = ()
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def name(self) -> str:
        return self.model.name

    def metrics(self) -> CurveMetrics:
        """Over all held-out samples. NaN if the run was not validated."""
        return self.held_out.metrics() if self.held_out else CurveMetrics(0, *[np.nan] * 5)

    def metrics_by_well(self) -> list[tuple[str, CurveMetrics]]:
        if not (samples := self.held_out):
            return []
        return [(self.model.wells[n], samples.where(samples.well == n).metrics()) for n in samples.wells]

    def with_name(self, name: str) -> Self:
        return replace(self, model=replace(self.model, name=name))

    def __repr__(self) -> str:
        metrics = self.metrics()
        return f"<CurveRun {self.name}: held-out RMSE {metrics.rmse:.4g}, R² {metrics.r2:.2f}>"
