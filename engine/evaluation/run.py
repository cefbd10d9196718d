"""A model together with how it scored."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.evaluation.metrics import Comparison, Metrics, six_metrics
from lithoscope.engine.learning.model import Model, digest_logs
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
class Run:
    """A trained `model`, and how its recipe scored on samples that played no part in it."""

    model: Model
    split: str = "none"
    """A key of SPLITS."""
    scores: Mapping[str, Mapping[str, Comparison]] = field(default_factory=dict)
    """By set (train or test), then by variant."""
    well_keys: tuple[str, ...] = ()
    """What `Comparison.well` counts, as does `model.wells`."""
    held_out: Mapping[str, FaciesLog] = field(default_factory=dict)
    """By well key: each sample as classified by a model that never saw its label."""
    importance: Mapping[str, float] = field(default_factory=dict)
    """By input: how much the share correct falls on held-out samples when it is shuffled."""
    notes: tuple[str, ...] = ()
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    fitted_shifts: tuple[str, ...] = ()
    """The tested wells whose core was shifted to fit their own logs, which flatters their scores."""

    def __repr__(self) -> str:
        if not self.score():
            return f"<Run {self.name}: not validated>"
        figures = (
            f"{self.metrics().correct:.3f} correct, against {self.baseline():.3f} for the commonest facies"
        )
        return f"<Run {self.name}: {figures}; {SPLITS[self.split].lower()}>"

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def unused_curves(self) -> tuple[str, ...]:
        """The curves of the training wells that no input reads."""
        return self.model.unused_curves

    @property
    def optimistic(self) -> bool:
        """Whether its test samples come from wells that it was also trained on."""
        return self.split in ("random", "blocks")

    def score(self, set_: str = "test", variant: str = "all") -> Comparison | None:
        """Core against prediction in the test or train set; None if there is no such score."""
        return self.scores.get(set_, {}).get(variant)

    def metrics(self, set_: str = "test", variant: str = "all") -> Metrics:
        """The six metrics; all NaN where there is no such score."""
        score = self.score(set_, variant)
        return six_metrics(score.pivot, self.model.scheme) if score else Metrics(*[np.nan] * 6)

    def baseline(self, set_: str = "test", variant: str = "all") -> float:
        """The share correct from always guessing the facies that is commonest in training."""
        score = self.score(set_, variant)
        return score.share_of(self.model.commonest) if score else np.nan

    def basis(self, set_: str) -> str:
        """What a score rests on, to be shown wherever it is."""
        if set_ != "test":
            return "Training samples (no guide to other wells)"
        shifted = f"; core shifted to fit the logs in {len(self.fitted_shifts)} of the wells (optimistic)"
        return SPLITS[self.split] + (shifted if self.fitted_shifts else "")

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
        if well.key not in self.held_out:
            return False
        digest = dict(zip(self.well_keys, self.model.inputs_digests, strict=False)).get(well.key)
        if not self.held_out[well.key].belongs_to(well):
            return True
        return digest is not None and digest != _digest_inputs(self.model, well)

    def rows_by_well(self, samples: Comparison) -> dict[str, Ints]:
        return {self.well_keys[well]: samples.row[samples.well == well] for well in np.unique(samples.well)}

    def with_name(self, name: str) -> Self:
        return replace(self, model=replace(self.model, name=name))

    def with_scheme(self, scheme: Scheme, new_codes: Mapping[int, int] | None = None) -> Self:
        """With new names, colours, neighbours or key facies. Only a run without scores may merge facies."""
        held_out = {key: replace(log, scheme=scheme) for key, log in self.held_out.items()}
        return replace(self, model=self.model.with_scheme(scheme, new_codes), held_out=held_out)


@lru_cache(maxsize=256)
def _digest_inputs(model: Model, well: Well) -> str:
    return digest_logs(model.preparation.logs(well))
