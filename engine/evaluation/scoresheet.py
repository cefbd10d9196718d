"""Predictions gathered fold by fold, and compared with core."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.evaluation.metrics import Comparison
from lithoscope.engine.evaluation.pe_scoring import ALL, VARIANTS, make_variants
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.predictor import Prediction
from lithoscope.engine.logs.inputs.values import CATEGORY_MARK
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import FaciesLog

_IMPORTANCE_SAMPLES = 1500  # a well; it is thinned to this many before each input is shuffled


class Scoresheet:
    """Takes predictions, each for the samples that its fold stands for, from any thread."""

    def __init__(self, examples: Sequence[Example], features: Sequence[Floats]) -> None:
        self._examples, self._features = examples, features
        self._predictions: dict[str, dict[int, Prediction]] = defaultdict(dict)
        self._scored: dict[tuple[str, int], Mask] = {}
        self._unfamiliar = [np.zeros(len(example.labels), bool) for example in examples]
        self._inside = [np.ones(len(example.labels), bool) for example in examples]
        self._lost: dict[str, int] = defaultdict(int)
        self._shuffled_count = 0
        self._lock = threading.Lock()
        self.estimates: dict[int, float] = {}
        """By well number, for wells held out whole: the share correct that the fold's model expected."""

    def add(self, model: Model, masks: Sequence[Mask]) -> None:
        for number, (example, rows) in enumerate(zip(self._examples, masks, strict=True)):
            if not rows.any():
                continue
            checkpoint()
            logs = example.logs if model.recipe.everywhere else model.mark_inside(example.well, example.logs)
            usual = model.predict(logs, self._features[number])
            unfamiliar = model.familiarity.unfamiliar(example.logs)
            cored = rows & (example.labels >= 0) & ~example.painted
            for name, variant in make_variants(logs).items():
                prediction = usual if variant.logs is logs else model.predict(variant.logs)
                with self._lock:
                    self._keep_rows(name, number, prediction, rows)
                    scored_before = self._scored.get((name, number), False)
                    self._scored[name, number] = scored_before | (cored & variant.rows)
                    self._unfamiliar[number] |= rows & unfamiliar
                    if logs.inside is not None:
                        self._inside[number][rows] = logs.inside[rows]
            choice = np.where(cored, usual.choice, -1)
            if rows.all() and (choice >= 0).any():
                confidence = float(usual.probabilities[choice >= 0, choice[choice >= 0]].mean())
                self.estimates[number] = model.expect_share(
                    example.logs, self._features[number], choice, confidence
                )

    def _keep_rows(self, variant: str, number: int, prediction: Prediction, rows: Mask) -> None:
        if rows.all():
            self._predictions[variant][number] = prediction
            return
        probabilities, choice, used = prediction
        blank = Prediction(probabilities * np.nan, np.full_like(choice, -1), np.zeros_like(used))
        for whole, part in zip(self._predictions[variant].setdefault(number, blank), prediction, strict=True):
            whole[rows] = part[rows]

    def shuffle_inputs(self, model: Model, masks: Sequence[Mask]) -> None:
        """Count the correct samples that are lost when each input is shuffled within its well."""
        random = np.random.default_rng(model.recipe.seed)
        for example, rows in zip(self._examples, masks, strict=True):
            step = len(rows) // _IMPORTANCE_SAMPLES + 1
            labels = np.where(rows & ~example.painted, example.labels, -1)[::step]
            if not (cored := labels >= 0).any():
                continue
            logs, names = example.logs.at(np.arange(0, len(rows), step)), model.preparation.inputs
            usual = _count_correct(model, logs, labels)
            shuffled = [_count_correct(model, _shuffle_input(logs, name, random), labels) for name in names]
            checkpoint()
            with self._lock:
                self._shuffled_count += step * int(cored.sum())
                for name, count in zip(names, shuffled, strict=True):
                    self._lost[name] += step * (usual - count)

    def importance(self) -> dict[str, float]:
        return {name: lost / self._shuffled_count for name, lost in self._lost.items()}

    def comparisons(self) -> dict[str, Comparison]:
        found = {variant: self._compare(variant) for variant in VARIANTS if variant in self._predictions}
        return {variant: comparison for variant, comparison in found.items() if len(comparison.row)}

    def facies_logs(self, model: Model) -> dict[str, FaciesLog]:
        logs = {}
        for number, prediction in sorted(self._predictions.get(ALL, {}).items()):
            example = self._examples[number]
            log = model.facies_log(
                example.well, example.logs._replace(inside=self._inside[number]), prediction
            )
            unfamiliar = self._unfamiliar[number] & (prediction.choice >= 0)
            logs[example.well.key] = replace(log, unfamiliar=unfamiliar, trained_here=False)
        return logs

    def _compare(self, variant: str) -> Comparison:
        parts = []
        for number, (probabilities, choice, _) in sorted(self._predictions[variant].items()):
            example = self._examples[number]
            labels = np.where(self._scored[variant, number], example.labels, -1)
            parts.append(Comparison.of_well(number, example.logs.depth, labels, choice, probabilities))
        return Comparison.join(parts)


def _count_correct(model: Model, logs: WellLogs, labels: Ints) -> int:
    cored = labels >= 0
    choice = model.predictor.predict(logs, wanted=cored).choice
    return int(np.count_nonzero(choice[cored] == labels[cored]))


def _shuffle_input(logs: WellLogs, name: str, random: np.random.Generator) -> WellLogs:
    """The columns of an input's categories move together."""
    columns = np.flatnonzero([each == name or each.startswith(name + CATEGORY_MARK) for each in logs.names])
    values = logs.values.copy()
    rows = np.flatnonzero(~np.isnan(values[:, columns]).all(axis=1))
    values[np.ix_(rows, columns)] = values[np.ix_(random.permutation(rows), columns)]
    return logs._replace(values=values)
