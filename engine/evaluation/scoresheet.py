"""Predictions gathered fold by fold, and compared with core."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.learning.examples import Example, without_pe
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.predictor import Prediction
from lithoscope.engine.wells.depths import sample_bases
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme

_IMPORTANCE_SAMPLES = 1500  # a well; it is thinned to this many before each input is shuffled


class Scoresheet:
    """Takes predictions, each for the samples that its fold stands for, from any thread."""

    def __init__(self, examples: Sequence[Example], scheme: Scheme) -> None:
        self._examples, self._classes = examples, len(scheme.facies)
        self._predictions: dict[str, dict[int, Prediction]] = defaultdict(dict)
        self._covered = [np.zeros(len(example.labels), bool) for example in examples]
        self._unfamiliar = [mask.copy() for mask in self._covered]
        self._lost: dict[str, int] = defaultdict(int)
        self._probed = 0
        self._lock = threading.Lock()

    def add(self, model: Model, masks: Sequence[Mask]) -> None:
        for number, (example, rows) in enumerate(zip(self._examples, masks, strict=True)):
            if not rows.any():
                continue
            checkpoint()
            found = {"all": model.predict(example.logs)}
            if "PE" in example.logs.names:
                found["NoPE"] = (
                    model.predict(without_pe(example.logs)) if _has_pe(example).any() else found["all"]
                )
            unfamiliar = model.familiarity.unfamiliar(example.logs)
            with self._lock:
                for variant, (probabilities, choice, used) in found.items():
                    blank = Prediction(probabilities * np.nan, choice * 0 - 1, np.zeros_like(used))
                    kept = self._predictions[variant].setdefault(number, blank)
                    for whole, part in zip(kept, found[variant], strict=True):
                        whole[rows] = part[rows]
                self._covered[number] |= rows
                self._unfamiliar[number] |= rows & unfamiliar

    def probe(self, model: Model, masks: Sequence[Mask]) -> None:
        """Count the correct samples that are lost when each input is shuffled within its well."""
        random = np.random.default_rng(model.recipe.seed)
        for example, rows in zip(self._examples, masks, strict=True):
            thin = slice(None, None, len(rows) // _IMPORTANCE_SAMPLES + 1)
            labels = np.where(rows & ~example.painted, example.labels, -1)[thin]
            if not (labels >= 0).any():
                continue
            logs = example.logs.at(np.arange(len(rows))[thin])
            right = [
                int(
                    (
                        (model.predictor.predict(logs._replace(values=values)).choice == labels)
                        & (labels >= 0)
                    ).sum()
                )
                for values in [
                    logs.values,
                    *(_shuffled(logs.values, i, random) for i in range(len(logs.names))),
                ]
            ]
            checkpoint()
            with self._lock:
                self._probed += thin.step * int((labels >= 0).sum())
                for name, count in zip(logs.names, right[1:], strict=True):
                    self._lost[name] += thin.step * (right[0] - count)

    def importance(self) -> dict[str, float]:
        return {name: lost / self._probed for name, lost in self._lost.items()}

    def comparisons(self) -> dict[str, Comparison]:
        found = {variant: self._compared(variant, False) for variant in self._predictions}
        if "NoPE" in found:
            found["PE"] = self._compared("all", True)
        return {
            variant: found[variant]
            for variant in ("PE", "NoPE", "all")
            if variant in found and len(found[variant].row)
        }

    def facies_logs(self, model: Model) -> dict[str, FaciesLog]:
        logs = {}
        for number, prediction in self._predictions.get("all", {}).items():
            example = self._examples[number]
            log = model.facies_log(example.well, example.logs, prediction)
            unfamiliar = self._unfamiliar[number] & (prediction.choice >= 0)
            logs[example.well.key] = replace(log, unfamiliar=unfamiliar, trained_here=False)
        return logs

    def _compared(self, variant: str, with_pe: bool) -> Comparison:
        parts = []
        for number, (probabilities, choice, _) in sorted(self._predictions[variant].items()):
            example = self._examples[number]
            scored = self._covered[number] & (example.labels >= 0) & ~example.painted
            rows = np.flatnonzero(scored & _has_pe(example) if with_pe else scored)
            thickness = sample_bases(example.logs.depth) - example.logs.depth
            confidence = probabilities[rows, choice[rows]]
            parts.append(
                (rows * 0 + number, rows, thickness[rows], example.labels[rows], choice[rows], confidence)
            )
        kinds = np.int16, np.int32, np.float32, np.int8, np.int8, np.float32
        columns = zip(zip(*parts, strict=True), kinds, strict=True)
        return Comparison(self._classes, *(np.concatenate(column).astype(kind) for column, kind in columns))


def _has_pe(example: Example) -> Mask:
    return ~np.isnan(example.logs.values[:, example.logs.names.index("PE")])


def _shuffled(values: Floats, column: int, random: np.random.Generator) -> Floats:
    values, present = values.copy(), ~np.isnan(values[:, column])
    values[present, column] = random.permutation(values[present, column])
    return values
