"""The scoresheet of a target that is modelled as log10, whose expected values are scored too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.evaluation.run import BaseRun, CurveRun
from lithoscope.engine.evaluation.scoresheet import CurveScoresheet
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.examples import Training


class LogCurveScoresheet(CurveScoresheet):
    def __init__(self, training: Training) -> None:
        super().__init__(training)
        self._means = [np.full(len(example.labels), np.nan, np.float32) for example in training.examples]

    def add_held_out(self, model: CurveModel, seen: Training, masks: Sequence[Mask]) -> None:
        super().add_held_out(model, seen, masks)
        for means, example, features, mask in zip(
            self._means, seen.examples, seen.features, masks, strict=True
        ):
            if mask.any() and (found := model.expect_held_out(example, features)) is not None:
                means[mask] = found[mask]

    def make_run(self, run: BaseRun) -> CurveRun:
        scored = super().make_run(run)
        if not (samples := scored.held_out):
            return scored
        means = np.empty(len(samples.row), np.float32)
        for number in samples.wells:
            is_own = samples.well == number
            means[is_own] = self._means[number][samples.row[is_own]]
        return replace(scored, held_out_means=means)
