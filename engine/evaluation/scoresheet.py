"""Held-out predictions gathered fold by fold, from any thread, and the run that they make."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.evaluation.metrics import Comparison, HeldOutSamples, ratio, six_metrics
from lithoscope.engine.evaluation.pe_scoring import ALL, VARIANTS, make_variants
from lithoscope.engine.evaluation.run import AnyRun, BaseRun, CurveRun, Run
from lithoscope.engine.learning.curves.labels import CurveLabels
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.examples import Example, Training
from lithoscope.engine.learning.facies.expectation import CoreScore
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.predictor import Prediction
from lithoscope.engine.logs.depth_matching import off_depth_notes
from lithoscope.engine.logs.inputs.values import input_of_column
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well

_IMPORTANCE_SAMPLES = 1500  # a well; it is thinned to this many before each input is shuffled


class Scoresheet(Protocol):
    """`seen` is the training as a model had it, and `masks` are the samples of each well that count."""

    def find_unscorable_wells(self) -> dict[str, str]:
        """The wells whose labels could not judge a model: the reason, by well key."""

    def list_logs_to_score(self, examples: Sequence[Example]) -> list[WellLogs]:
        """All the logs that a model will be shown, to be scored on these wells."""

    def add_held_out(self, model: Any, seen: Training, masks: Sequence[Mask]) -> None: ...

    def add_trained(self, model: Any, seen: Training, masks: Sequence[Mask]) -> None: ...

    def make_run(self, run: BaseRun) -> AnyRun:
        """That run with its scores, and notes on them."""


class CurveScoresheet:
    def __init__(self, training: Training) -> None:
        assert isinstance(training.subject, CurveLabels)
        self._examples, self._target = training.examples, training.subject.target
        self._parts: list[HeldOutSamples] = []

    def find_unscorable_wells(self) -> dict[str, str]:
        return {}

    def list_logs_to_score(self, examples: Sequence[Example]) -> list[WellLogs]:
        return [example.logs for example in examples]

    def add_held_out(self, model: CurveModel, seen: Training, masks: Sequence[Mask]) -> None:
        for number, (example, mask) in enumerate(zip(self._examples, masks, strict=True)):
            if len(rows := np.flatnonzero(mask & example.labelled)):
                *found, mean = model.predict_held_out(seen.examples[number], seen.features[number])
                scaled = [self._target.to_model_scale(each[rows]) for each in (example.labels, *found)]
                wells = np.full(len(rows), number, np.int32)
                self._parts.append(
                    HeldOutSamples(
                        wells,
                        rows.astype(np.int32),
                        *(each.astype(np.float32) for each in (*scaled, mean[rows])),
                    )
                )

    def add_trained(self, model: CurveModel, seen: Training, masks: Sequence[Mask]) -> None:
        """A curve has no score on its training samples."""

    def make_run(self, run: BaseRun) -> CurveRun:
        notes, held_out = list(run.notes), None
        if self._parts:
            samples = HeldOutSamples.join(sorted(self._parts, key=lambda part: (part.well[0], part.row[0])))
            is_predicted = ~np.isnan(samples.predicted)
            notes += _note_unpredicted(int(np.count_nonzero(~is_predicted)), "predicted")
            held_out = samples.where(is_predicted) if is_predicted.any() else None
        if run.fitted_shifts:
            notes.append(
                f"The depth shifts of {list_first_few(run.fitted_shifts)} were fitted to their own core, "
                "which flatters their scores."
            )
        run = replace(run, split=run.split if held_out else "none", notes=tuple(notes))
        return CurveRun(**vars(run), held_out=held_out)


class FaciesScoresheet:
    def __init__(self, training: Training) -> None:
        self._examples = training.examples
        self._tests, self._trains = _Classified(training.examples), _Classified(training.examples)

    def find_unscorable_wells(self) -> dict[str, str]:
        reasons = {}
        for example in self._examples:
            cored_facies = np.unique(example.labels[example.labelled & ~example.painted])
            if len(cored_facies) == 0:
                reasons[example.well.key] = "its labels are painted"
            elif len(cored_facies) == 1:
                reasons[example.well.key] = "its core is all one facies"
        return reasons

    def list_logs_to_score(self, examples: Sequence[Example]) -> list[WellLogs]:
        return [variant.logs for example in examples for variant in make_variants(example.logs).values()]

    def add_held_out(self, model: Model, seen: Training, masks: Sequence[Mask]) -> None:
        self._tests.add(model, seen, masks)
        self._tests.shuffle_inputs(model, seen, masks)

    def add_trained(self, model: Model, seen: Training, masks: Sequence[Mask]) -> None:
        self._trains.add(model, seen, masks)

    def make_run(self, run: BaseRun) -> Run:
        model, notes = run.model, list(run.notes)
        assert isinstance(model, Model)
        scores = {"train": self._trains.comparisons(), "test": self._tests.comparisons()}
        if test := scores["test"].get(ALL):
            if run.split == "wells":
                model = _record_held_out_wells(model, self._examples, test, self._tests.estimates)
            notes += _note_scores(model, test) + _note_core_off_depth(self._examples, test)
        return Run(
            **vars(replace(run, model=model, notes=tuple(notes))),
            scores=scores,
            held_out=self._tests.facies_logs(model),
            importance=self._tests.importance(),
        )


class _Classified:
    """The facies of one set, train or test: each sample as classified by the fold that stands for it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._predictions: dict[str, dict[int, Prediction]] = defaultdict(dict)
        self._scored: dict[tuple[str, int], Mask] = {}
        self._unfamiliar = [np.zeros(len(example.labels), bool) for example in examples]
        self._inside = [np.ones(len(example.labels), bool) for example in examples]
        self._lost: dict[str, int] = defaultdict(int)
        self._shuffled_count = 0
        self._lock = threading.Lock()
        self.estimates: dict[int, float] = {}
        """By well number, for wells held out whole: the share correct that the fold's model expected."""

    def add(self, model: Model, seen: Training, masks: Sequence[Mask]) -> None:
        for number, (example, rows) in enumerate(zip(self._examples, masks, strict=True)):
            if not rows.any():
                continue
            checkpoint()
            logs = model.read_held_out_logs(seen.examples[number])
            is_as_seen = logs.values is seen.examples[number].logs.values
            features = seen.features[number] if is_as_seen else model.find_features(logs)
            usual, unfamiliar = model.predict(logs, features), model.familiarity.unfamiliar(logs)
            cored = rows & example.labelled & ~example.painted
            for name, variant in make_variants(logs).items():
                prediction = usual if variant.logs is logs else model.predict(variant.logs)
                if logs.names != example.logs.names:  # the fold lacks an input, or a category of one
                    columns = np.equal.outer(logs.names, example.logs.names)
                    prediction = prediction._replace(used=prediction.used @ columns)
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
                self.estimates[number] = model.expect_share(logs, features, choice, confidence)

    def _keep_rows(self, variant: str, number: int, prediction: Prediction, rows: Mask) -> None:
        if rows.all():
            self._predictions[variant][number] = prediction
            return
        probabilities, choice, used = prediction
        blank = Prediction(probabilities * np.nan, np.full_like(choice, -1), np.zeros_like(used))
        for whole, part in zip(self._predictions[variant].setdefault(number, blank), prediction, strict=True):
            whole[rows] = part[rows]

    def shuffle_inputs(self, model: Model, seen: Training, masks: Sequence[Mask]) -> None:
        """Count the correct samples that are lost when each input is shuffled within its well."""
        random = np.random.default_rng(model.recipe.seed)
        for example, own, rows in zip(self._examples, seen.examples, masks, strict=True):
            step = len(rows) // _IMPORTANCE_SAMPLES + 1
            labels = np.where(rows & ~example.painted, example.labels, -1)[::step]
            if not (cored := labels >= 0).any():
                continue
            logs, names = own.logs.at(np.arange(0, len(rows), step)), model.preparation.inputs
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
    columns = np.flatnonzero([input_of_column(each) == name for each in logs.names])
    values = logs.values.copy()
    rows = np.flatnonzero(~np.isnan(values[:, columns]).all(axis=1))
    values[np.ix_(rows, columns)] = values[np.ix_(random.permutation(rows), columns)]
    return logs._replace(values=values)


def _record_held_out_wells(
    model: Model, examples: Sequence[Example], test: Comparison, estimates: Mapping[int, float]
) -> Model:
    scores, errors = list[CoreScore | None](), []
    for number, example in enumerate(examples):
        own = test.where(test.well == number)
        if own.pivot.any():
            scores.append(CoreScore(own.pivot, own.thickest_miss(example.logs.depth)))
            errors.append(float(np.trace(own.pivot) / own.pivot.sum()) - estimates[number])
        else:
            scores.append(None)
    return replace(model.with_errors(errors), held_out_scores=tuple(scores))


def _note_core_off_depth(examples: Sequence[Example], test: Comparison) -> list[str]:
    """The search is slow, so only the wells that score poorly are searched."""
    is_right = test.actual == test.predicted
    correct = ratio(np.bincount(test.well, is_right), np.bincount(test.well))
    poor = np.flatnonzero(correct <= max(is_right.mean(), 0.5)).tolist()
    return [note for number in poor for note in _note_one_core(examples[number].well)]


@lru_cache(maxsize=64)
def _note_one_core(well: Well) -> list[str]:
    return off_depth_notes([well])


def _note_scores(model: Model, test: Comparison) -> list[str]:
    notes = _note_unpredicted(test.unclassified, "classified")
    correct, baseline = six_metrics(test.pivot, model.scheme).correct, test.share_of(model.commonest)
    if correct <= baseline:
        notes.append(
            f"{model.name} gets {correct:.2f} correct, and always guessing "
            f"{model.scheme.facies[model.commonest].name} would get {baseline:.2f}."
        )
    return notes


def _note_unpredicted(count: int, done: str) -> list[str]:
    if not count:
        return []
    return [
        f"{count} held-out samples could not be {done}, and are not in the scores. "
        "They have too few logs, or lie far from the depths of all the other core."
    ]
