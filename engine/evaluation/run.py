"""A model together with how it scored."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.evaluation.metrics import Comparison, Metrics, six_metrics
from lithoscope.engine.learning.model import Model
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme

SPLITS = {
    "wells": "Whole wells held out",
    "random": "Random third held out (optimistic)",
    "blocks": "Depth blocks of one well held out (optimistic for other wells)",
    "none": "Not validated",
}
VARIANTS = {
    "all": "Every sample, with the inputs that it has",
    "PE": "The samples that have PE",
    "NoPE": "Every sample, with PE not used",
}


@dataclass(frozen=True, eq=False)
class Run:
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

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def optimistic(self) -> bool:
        """Whether its test samples come from wells that it was also trained on."""
        return self.split in ("random", "blocks")

    def score(self, set_: str = "test", variant: str = "all") -> Comparison | None:
        return self.scores.get(set_, {}).get(variant)

    def metrics(self, set_: str = "test", variant: str = "all") -> Metrics:
        """All NaN where there is no such score."""
        score = self.score(set_, variant)
        return six_metrics(score.pivot, self.model.scheme) if score else Metrics(*[np.nan] * 6)

    def basis(self, set_: str) -> str:
        """What a score rests on, to be shown wherever it is."""
        return SPLITS[self.split] if set_ == "test" else "Training samples (no guide to other wells)"

    def rows_by_well(self, samples: Comparison) -> dict[str, Ints]:
        return {self.well_keys[well]: samples.row[samples.well == well] for well in np.unique(samples.well)}

    def with_name(self, name: str) -> Self:
        return replace(self, model=replace(self.model, name=name))

    def with_scheme(self, scheme: Scheme, new_codes: Mapping[int, int] | None = None) -> Self:
        """With new names, colours, neighbours or key facies. Only a run without scores may merge facies."""
        held_out = {key: replace(log, scheme=scheme) for key, log in self.held_out.items()}
        return replace(self, model=self.model.with_scheme(scheme, new_codes), held_out=held_out)
