"""How far to trust a classified well: the share correct to expect, and whether it needs a look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf, isnan, nan
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Ints, Mask
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.evaluation.metrics import COMMONEST_WORDS, six_metrics
from lithoscope.engine.evaluation.pe_scoring import OPTIONAL_INPUT
from lithoscope.engine.evaluation.well_scores import BLIND, HELD_OUT, IN_TRAINING, compare_with_core
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.expectation import CoreScore
from lithoscope.engine.learning.facies.log_checks import Correction
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.familiarity import Familiarity
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.processing.bad_hole import describe_suspect_logs
from lithoscope.engine.methods.fitted import WellLogs
from lithoscope.engine.wells.predictions import FaciesLog, PredictedCurve
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

Symptoms = dict[str, float]
"""Each in words, with its size over its limit."""

_MOST_UNFAMILIAR = 0.1  # of the samples
_MOST_SHIFT = 2.75  # spreads of the training wells' levels
_LEAST_CONFIDENCE = 0.45
_LEAST_CORRECT = 0.4  # of the core, or of its key facies
_MOST_UNDER_COMMONEST = 0.05
_THICKEST_MISS_M = 30.0
_LEAST_CORED = 20  # samples; a score on fewer is chance


@dataclass(frozen=True, repr=False)
class Review:
    """How far to trust one classified well. A figure that does not apply is NaN."""

    well: str
    problem: str = ""
    """Why the well has no result."""
    concern: float = 0.0
    """The worst symptom over its limit, so that from 1 up the well needs a look."""
    reasons: tuple[str, ...] = ()
    classified: float = nan
    unfamiliar: float = nan
    confidence: float = nan
    proportion_gap: float = nan
    """The share of samples that would have to change facies to give the training proportions."""
    missing: tuple[str, ...] = ()
    trained_here: bool = False
    file: str = ""
    """The LAS that a batch wrote."""
    export_notes: tuple[str, ...] = ()
    reader_notes: tuple[str, ...] = ()
    expected: float = nan
    """The share correct to expect, from the logs alone."""
    expected_low: float = nan
    expected_high: float = nan
    """Four wells in five should fall between these."""
    correct: float = nan
    """The real share correct, where there is core."""
    commonest: float = nan
    """What always guessing the commonest facies would score on that core."""
    key_correct: float = nan
    scored_on: str = ""
    """What `correct` rests on: held out, blind or in training."""
    correction: Correction | None = None
    """For a log that seems miscalibrated."""
    why_outside: str = ""
    """Which of its depths lie outside the model's cored interval. They play no part in the other figures."""

    @property
    def outcome(self) -> str:
        """Failed, needs a look, or ok."""
        return "failed" if self.problem else "needs a look" if self.concern >= 1 else "ok"

    @property
    def share_correct(self) -> float:
        """The real share if it was honestly measured, and otherwise the expected one."""
        return self.correct if self.scored_on in (HELD_OUT, BLIND) else self.expected

    @property
    def why(self) -> str:
        return self.problem or ". ".join(filter(None, ["; ".join(self.reasons), self.why_outside]))

    def describe_share(self) -> str:
        if self.scored_on in (HELD_OUT, BLIND):
            return f"{self.correct:.2f} correct {self.scored_on}"
        if isnan(self.expected):
            return ""
        return f"expect {self.expected:.2f} correct ({self.expected_low:.2f} to {self.expected_high:.2f})"

    def __repr__(self) -> str:
        parts = self.outcome, self.describe_share(), self.problem, *self.reasons[:1]
        return f"<Review {self.well}: {'; '.join(filter(None, parts))}>"


def review_well(model: Model, well: Well) -> Review:
    """Classify the well, and say how far to trust the result."""
    return classify_and_review(model, well)[1]


def classify_and_review(model: Model, well: Well, logs: WellLogs | None = None) -> tuple[FaciesLog, Review]:
    doubts, logs = model.check_well(well), logs or model.read_logs(well)
    features = model.find_features(logs)
    log = model.classify_logs(well, logs, features)
    review, choice = _review_facies(model, well, logs, log, doubts), _choice_inside(log)
    # An estimate would flatter a well that the model has seen, and means nothing outside the cored interval.
    if review.scored_on == HELD_OUT or (choice < 0).all():
        return log, review
    estimate = model.expect_share(logs, features, choice, review.confidence)
    # Confidence means little in rock that the model has never met.
    estimate *= 1 - max(review.unfamiliar - _MOST_UNFAMILIAR, 0.0) / 2
    expected, low, high = model.find_range(estimate, int((choice >= 0).sum()))
    return log, replace(review, expected=expected, expected_low=low, expected_high=high)


def predict_and_review(
    model: CurveModel, well: Well, fill_gaps: bool = False, logs: WellLogs | None = None
) -> tuple[PredictedCurve, Review]:
    doubts, logs = model.check_well(well), logs or model.read_logs(well)
    curve = model.predict_logs(well, logs, fill_gaps)
    review, symptoms = _review_logs(model, well, logs, ~np.isnan(curve.values), curve.unfamiliar, doubts)
    review = replace(review, trained_here=curve.held_out is not None, why_outside=curve.why_outside)
    return curve, _with_reasons(review, symptoms)


def rescore_review(
    review: Review, model: Model, well: Well, log: FaciesLog, held_out: FaciesLog | None
) -> Review:
    """The review of a log that still holds, for a well whose core or name has changed.

    `held_out` is the well as classified by a model that never saw it, which its new core can still judge.
    """
    return replace(
        _review_facies(model, well, model.read_logs(well), log, model.check_well(well), held_out),
        expected=review.expected,
        expected_low=review.expected_low,
        expected_high=review.expected_high,
    )


def _choice_inside(log: FaciesLog) -> Ints:
    """Each sample's place in the scheme; -1 outside the cored interval, even if it was classified there."""
    choice = log.scheme.positions(log.codes)
    return choice if log.outside is None else np.where(log.outside, -1, choice)


def _review_logs(
    model: BaseModel, well: Well, logs: WellLogs, is_predicted: Mask, unfamiliar: Mask, doubts: list[str]
) -> tuple[Review, Symptoms]:
    """What may be wrong with a well's logs, whatever is predicted from them."""
    is_judged = is_predicted if logs.inside is None else is_predicted & logs.inside
    predicted, judged = np.count_nonzero(is_predicted), np.count_nonzero(is_judged)
    review = Review(well.name, classified=predicted / len(is_predicted))
    if predicted > judged:
        doubts = [
            *doubts,
            f"{1 - judged / predicted:.0%} of its {model.subject.plural} lie outside the cored interval",
        ]
    if not judged:
        return review, dict.fromkeys(doubts, 1.0)
    share, missing = np.count_nonzero(unfamiliar & is_judged) / judged, model.missing_inputs(well, logs)
    symptoms = _find_log_symptoms(model.familiarity, logs, share, missing)
    symptoms |= dict.fromkeys(doubts + _find_bad_logging(model.preparation, well, logs, missing), 1.0)
    return replace(review, unfamiliar=share, missing=tuple(missing)), symptoms


def _review_facies(
    model: Model,
    well: Well,
    logs: WellLogs,
    log: FaciesLog,
    doubts: list[str],
    held_out: FaciesLog | None = None,
) -> Review:
    """All but the share correct to expect."""
    review, symptoms = _review_logs(model, well, logs, ~np.isnan(log.codes), log.unfamiliar, doubts)
    review = replace(review, trained_here=log.trained_here, why_outside=log.why_outside)
    choice = _choice_inside(log)
    if not len(rows := np.flatnonzero(choice >= 0)):
        return _with_reasons(review, symptoms)
    confidence = float(log.probabilities[rows, choice[rows]].sum(dtype=float)) / len(rows)
    gap, correction = model.proportion_gap(choice), None
    symptoms[f"mean confidence is only {confidence:.2f}"] = _LEAST_CONFIDENCE / confidence
    symptoms["facies proportions are unusual"] = gap / min(1.25 * model.training_gaps[1], 0.7)
    if model.log_checks:
        concern, worst = model.log_checks.find_worst(logs, well.location, model.preparation.logarithms)
        if worst and concern >= 1:
            correction, symptoms[worst.describe_fault()] = worst, concern
    review = replace(review, confidence=confidence, proportion_gap=gap, correction=correction)
    return _with_reasons(_add_core_score(review, model, well, logs, log, held_out, symptoms), symptoms)


def _with_reasons(review: Review, symptoms: Symptoms) -> Review:
    worst_first = sorted(symptoms, key=lambda reason: -symptoms[reason])
    reasons = tuple(reason for reason in worst_first if symptoms[reason] >= 1)
    return replace(review, concern=float(max(symptoms.values())), reasons=reasons)


def _find_log_symptoms(
    familiarity: Familiarity, logs: WellLogs, unfamiliar: float, missing: Iterable[str]
) -> Symptoms:
    symptoms = {f"{unfamiliar:.0%} of samples are unlike any in training": unfamiliar / _MOST_UNFAMILIAR}
    if missing := list(missing):
        symptoms[f"it has no {', '.join(missing)}"] = len(missing) - 0.5 * (OPTIONAL_INPUT in missing)
    for name, shift in familiarity.shifts(logs).items():
        if not isnan(shift):
            side = "higher" if shift > 0 else "lower"
            symptoms[f"{name} reads {side} than in the training wells"] = abs(shift) / _MOST_SHIFT
    return symptoms


def _find_bad_logging(
    preparation: Preparation, well: Well, logs: WellLogs, missing: Sequence[str]
) -> list[str]:
    """Casing and flat lines. They are blanked, so only blanks at the model's depths are searched."""
    is_blank = np.isnan(logs.values[:, [name not in missing for name in logs.names]]).any(axis=1)
    if logs.inside is not None:
        is_blank &= logs.inside
    if is_blank.any() and (interval := replace(preparation.selection, where="", lasso=None)):
        is_blank &= interval.mask(well)
    if not (is_blank.any() and well.exclusions.screen):
        return []
    roles = [role for each in preparation.definitions for role in each.requires]
    return describe_suspect_logs(well, roles, within=np.asarray(is_blank))


def _add_core_score(
    review: Review,
    model: Model,
    well: Well,
    logs: WellLogs,
    log: FaciesLog,
    held_out: FaciesLog | None,
    symptoms: Symptoms,
) -> Review:
    """With the well's score, if it has one. What is poor about the score joins `symptoms`."""
    number, score = model.find_training_well(well, logs) if log.trained_here else None, None
    if number is not None:
        change = model.find_change(number, well)
        if not change or (change == "labels" and not well.core.descriptions):  # its core was not opened
            score = model.held_out_scores[number] if model.held_out_scores else None
        elif change == "labels" and model.training_wells.items[number].labels.values:
            symptoms["its labels have changed since the model was trained, so the model is stale"] = 1.0
    if score:
        scored_on, metrics = HELD_OUT, six_metrics(score.pivot, model.scheme)
        commonest = float(score.pivot[model.commonest].sum() / score.pivot.sum())
    elif found := compare_with_core(model, well, held_out or log, HELD_OUT if held_out else ""):
        scored_on, metrics, commonest = found.scored_on, found.metrics, found.commonest
        score = CoreScore(found.comparison.pivot, found.comparison.thickest_miss(logs.depth))
    else:
        return review
    if score.pivot.sum() < _LEAST_CORED:
        return review
    review = replace(
        review,
        correct=metrics.correct,
        commonest=commonest,
        key_correct=metrics.key_correct,
        scored_on=scored_on,
    )
    if scored_on != IN_TRAINING:
        symptoms |= _find_score_symptoms(review, model, well, score)
    return review


def _find_score_symptoms(review: Review, model: Model, well: Well, score: CoreScore) -> Symptoms:
    how, facies = review.scored_on, model.scheme.facies
    poor = f"{how}, only {review.correct:.2f} of its core is matched"
    symptoms = {poor: _LEAST_CORRECT / max(review.correct, 0.1)}
    worse = (
        f"{how}, it scores under the {review.commonest:.2f} of always guessing {facies[model.commonest].name}"
    )
    symptoms[worse] = min((review.commonest - review.correct) / _MOST_UNDER_COMMONEST, 2.0)
    if score.pivot[[each.key for each in facies]].sum() >= _LEAST_CORED:
        poor = f"{how}, only {review.key_correct:.2f} of its key facies are found"
        symptoms[poor] = _LEAST_CORRECT / max(review.key_correct, 0.1)
    if score.missed:
        position, top, base, thickness = score.missed
        depths = f"{top / well.metres:.0f} to {base / well.metres:.0f} {well.depth_unit}"
        missed = f"{how}, none of the {facies[position].name} from {depths} is found"
        symptoms[missed] = min(thickness / _THICKEST_MISS_M, 2.0)
    return symptoms


def urgency(review: Review) -> tuple[bool, float, float]:
    """A sort key: failures first, then the lowest share correct, or without one the greatest concern."""
    share = review.share_correct
    return not review.problem, inf if isnan(share) else share, -review.concern


def review_table(reviews: Iterable[Review], files: bool = False) -> DataFrame:
    """One row a well. Those that are least to be trusted come first."""
    return make_table("Wells, least trusted first", *review_rows(reviews, files))


def review_rows(reviews: Iterable[Review], files: bool = False) -> tuple[list[str], list[list[Cell]]]:
    """The headings and rows of `review_table`. A batch writes them without loading pandas."""
    rows = [list(_describe_review(review, files).values()) for review in sorted(reviews, key=urgency)]
    return list(_describe_review(Review(""), files)), rows


def _describe_review(review: Review, files: bool) -> dict[str, Cell]:
    cells: dict[str, Cell] = {
        "Well": review.well,
        "Outcome": review.outcome,
        "Expected correct": review.expected,
        "Expected from": review.expected_low,
        "Expected to": review.expected_high,
        "Correct in core": review.correct,
        COMMONEST_WORDS[0]: review.commonest,
        "Key facies correct": review.key_correct,
        "Scored": review.scored_on,
        "Concern": nan if review.problem else review.concern,
        "Unlike training %": 100 * review.unfamiliar,
        "Confidence": review.confidence,
        "Proportion gap": review.proportion_gap,
        "Classified %": 100 * review.classified,
        "Missing inputs": ", ".join(review.missing),
        "In training": "yes" if review.trained_here else "",
        "Correction": str(review.correction or ""),
        "Why": review.why,
    }
    if files:
        cells |= {"File": review.file, "Notes": " ".join(review.export_notes + review.reader_notes)}
    return cells
