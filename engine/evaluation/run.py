"""A model together with how it scored."""

import uuid
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError, StaleScores
from lithoscope.engine.evaluation.metrics import (
    Comparison,
    CurveMetrics,
    HeldOutSamples,
    Metrics,
    ratio,
    six_metrics,
)
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.model import BaseModel, Change
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

SPLITS = {
    "wells": "Whole wells held out",
    "random": "Random third held out (optimistic)",
    "blocks": "Depth blocks of one well held out (optimistic for other wells)",
    "none": "Not validated",
}


@dataclass(frozen=True, eq=False, repr=False)
class BaseRun:
    """What every run has, whatever its model has learnt."""

    model: BaseModel
    split: str = "none"
    """A key of SPLITS."""
    well_keys: tuple[str, ...] = ()
    """In the order of `model.wells`, by which its scores number them."""
    notes: tuple[str, ...] = ()
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    fitted_shifts: tuple[str, ...] = ()
    """The tested wells whose core was shifted to fit their own logs, which flatters their scores."""
    changed_wells: Mapping[str, Change] = field(default_factory=dict)
    """By key, what has changed in the training wells since. Its project keeps this true."""

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def is_stale(self) -> bool:
        """Whether its scores are of logs or core that have since changed in its project. Train it again."""
        return bool(self.changed_wells)

    @property
    def optimistic(self) -> bool:
        """Whether its test samples come from wells that it was also trained on."""
        return self.split in ("random", "blocks")

    def describe_validation(self, set_: str = "test") -> str:
        """What a score rests on, to be shown wherever it is."""
        parts = [SPLITS[self.split] if set_ == "test" else "Training samples (no guide to other wells)"]
        if self.fitted_shifts and set_ == "test":
            parts.append(
                f"core shifted to fit the logs in {len(self.fitted_shifts)} of the wells (optimistic)"
            )
        if self.is_stale:
            parts.append(
                f"stale, as the logs or labels of {len(self.changed_wells)} of the wells have changed"
            )
        return "; ".join(parts)

    def _warn_if_stale(self) -> None:
        """A script sees a bare figure or DataFrame, without the words that go beside it elsewhere."""
        if self.is_stale:
            note = f"The scores of {self.name} are stale, as its wells have changed. Train it again."
            warnings.warn(note, StaleScores, stacklevel=1)

    def with_changes_in(self, wells: Mapping[str, Well]) -> Self:
        """With `changed_wells` true of these wells, which are by key."""
        found = {
            key: self.model.find_change(number, wells[key])
            for number, key in enumerate(self.well_keys)
            if key in wells
        }
        changed = {key: change for key, change in {**self.changed_wells, **found}.items() if change}
        return self if changed == self.changed_wells else replace(self, changed_wells=changed)

    def with_name(self, name: str) -> Self:
        return replace(self, model=replace(self.model, name=name))


@dataclass(frozen=True, eq=False, repr=False)
class Run(BaseRun):
    """A trained `model`, and how its recipe scored on samples that played no part in it."""

    model: Model
    scores: Mapping[str, Mapping[str, Comparison]] = field(default_factory=dict)
    """By set (train or test), then by variant."""
    held_out: Mapping[str, FaciesLog] = field(default_factory=dict)
    """By well key: each sample as classified by a model that never saw its label."""
    importance: Mapping[str, float] = field(default_factory=dict)
    """By input: how much the share correct falls on held-out samples when it is shuffled."""

    def __repr__(self) -> str:
        if not self.score():
            return f"<Run {self.name}: not validated>"
        figures = (
            f"{self.metrics().correct:.3f} correct, against {self.baseline():.3f} for the commonest facies"
        )
        return f"<Run {self.name}: {figures}; {self.describe_validation().lower()}>"

    @property
    def unused_curves(self) -> tuple[str, ...]:
        """The curves of the training wells that no input reads."""
        return self.model.unused_curves

    def score(self, set_: str = "test", variant: str = "all") -> Comparison | None:
        """Core against prediction in the test or train set; None if there is no such score."""
        self._warn_if_stale()
        return self.scores.get(set_, {}).get(variant)

    def metrics(self, set_: str = "test", variant: str = "all") -> Metrics:
        """The six metrics; all NaN where there is no such score."""
        score = self.score(set_, variant)
        return six_metrics(score.pivot, self.model.scheme) if score else Metrics(*[np.nan] * 6)

    def baseline(self, set_: str = "test", variant: str = "all") -> float:
        """The share correct from always guessing the facies that is commonest in training."""
        score = self.score(set_, variant)
        return score.share_of(self.model.commonest) if score else np.nan

    def differs_from(self, other: "Run") -> str:
        """Why the two runs' scores cannot be compared, or "" if they can."""
        mine, theirs = self.score(), other.score()
        if not (mine and theirs):
            return ""
        if self.split != other.split:
            return "another validation"
        if self._tested_wells(mine) != other._tested_wells(theirs) or self.model.wells != other.model.wells:
            return "other wells"
        if self.model.preparation.selection != other.model.preparation.selection:
            return "another selection"
        if self.model.scheme.codes != other.model.scheme.codes:
            return "other facies"
        # Inputs decide which samples have enough logs, and a few more or fewer change nothing.
        counts = mine.pivot.sum(axis=1), theirs.pivot.sum(axis=1)
        is_same_rock = np.abs(counts[0] - counts[1]).sum() <= 0.02 * counts[0].sum()
        return "" if is_same_rock or self.split == "random" else "other samples or core"

    def _tested_wells(self, score: Comparison) -> set[str]:
        return {self.model.wells[number] for number in np.unique(score.well)}

    def is_held_out_stale(self, well: Well) -> bool:
        """Whether the well's inputs have changed since it was held out. Only training again renews it."""
        return well.key in self.held_out and _have_logs_changed(
            self.model, self.well_keys.index(well.key), well
        )

    def rows_by_well(self, samples: Comparison) -> dict[str, Ints]:
        return {self.well_keys[well]: samples.row[samples.well == well] for well in np.unique(samples.well)}

    def with_scheme(self, scheme: Scheme, new_codes: Mapping[int, int] | None = None) -> Self:
        """With new names, colours, neighbours or key facies. Only a run without scores may merge facies."""
        held_out = {key: replace(log, scheme=scheme) for key, log in self.held_out.items()}
        return replace(self, model=self.model.with_scheme(scheme, new_codes), held_out=held_out)


@dataclass(frozen=True, eq=False, repr=False)
class CurveRun(BaseRun):
    """A `model` of a curve, and its scores on samples that played no part in it."""

    model: CurveModel
    held_out: HeldOutSamples | None = None

    def __repr__(self) -> str:
        metrics = self.metrics()
        figures = f"held-out RMSE {metrics.rmse:.4g}, R² {metrics.r2:.2f}"
        return f"<CurveRun {self.name}: {figures}; {self.describe_validation().lower()}>"

    def metrics(self) -> CurveMetrics:
        """Over all held-out samples. NaN if the run was not validated."""
        self._warn_if_stale()
        return self.held_out.metrics() if self.held_out else CurveMetrics(0, *[np.nan] * 5)

    def metrics_by_well(self) -> list[tuple[str, CurveMetrics]]:
        """Each held-out well's name and scores."""
        self._warn_if_stale()
        if not (samples := self.held_out):
            return []
        return [(self.model.wells[n], samples.where(samples.well == n).metrics()) for n in samples.wells]

    @property
    def has_means(self) -> bool:
        """Whether expected values were scored, as they are for a target that is modelled as log10."""
        return self.held_out is not None and not np.isnan(self.held_out.mean).all()

    def mean_ratio(self) -> float:
        """The mean of the expected values over that of the measured ones, on all held-out samples.

        At 1, a sum such as K-h is right. NaN unless the target is modelled as log10 and was validated.
        """
        self._warn_if_stale()
        expected, measured = self._totals_by_well()
        return float(ratio(expected.sum(), measured.sum()))

    def mean_ratio_by_well(self) -> list[tuple[str, float]]:
        """Each held-out well's name and `mean_ratio`."""
        self._warn_if_stale()
        ratios, wells = ratio(*self._totals_by_well()), self.held_out.wells if self.held_out else []
        return [(self.model.wells[number], float(ratios[number])) for number in wells]

    def median_well_factor(self) -> float:
        """By how many times the mean of the median held-out well is out, whether high or low."""
        ratios = [each for _, each in self.mean_ratio_by_well()]
        return float(np.exp(np.median(np.abs(np.log(ratios))))) if ratios else np.nan

    def _totals_by_well(self) -> Floats:
        """(2, wells): of the expected values, and of the measured ones."""
        samples, count = self.held_out, len(self.model.wells)
        if not (samples and self.has_means):
            return np.full((2, count), np.nan)
        columns = samples.mean, 10.0 ** samples.measured.astype(float)
        return np.array([np.bincount(samples.well, values, count) for values in columns], float)


AnyModel = Model | CurveModel
AnyRun = Run | CurveRun


@lru_cache(maxsize=256)
def _have_logs_changed(model: Model, number: int, well: Well) -> bool:
    return model.find_change(number, well) == "logs"


def check_gives_facies(model: AnyModel) -> Model:
    if not isinstance(model, Model):
        raise LithoscopeError(
            f"{model.name} predicts {model.target.name}, and not facies. Use predict with it."
        )
    return model


def check_gives_curve(model: AnyModel) -> CurveModel:
    if not isinstance(model, CurveModel):
        raise LithoscopeError(f"{model.name} is a model of facies, and not of a curve. Use classify with it.")
    return model
