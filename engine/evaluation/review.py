"""Whether a classified well needs a look, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import zones_of

if TYPE_CHECKING:
    from pandas import DataFrame

    from lithoscope.engine.learning.model import Model

_UNFAMILIAR = 0.1  # of the samples
_SHIFT = 2.75  # spreads of the training wells' levels
_CONFIDENCE = 0.45
_LEAST_PROPORTION_GAP = 0.25


@dataclass(frozen=True)
class Review:
    well: str
    problem: str = ""
    """Why the well has no result."""
    concern: float = 0.0
    """The worst symptom over its limit, so that from 1 up the well needs a look."""
    reasons: tuple[str, ...] = ()
    classified: float = np.nan
    unfamiliar: float = np.nan
    confidence: float = np.nan
    proportion_gap: float = np.nan
    """The share of samples that would have to change facies to give the training proportions."""
    missing: tuple[str, ...] = ()
    trained_here: bool = False
    file: str = ""
    """The LAS that a batch wrote."""
    export_notes: tuple[str, ...] = ()
    reader_notes: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        return "failed" if self.problem else "needs a look" if self.concern >= 1 else "ok"


def classify_and_review(model: Model, well: Well) -> tuple[FaciesLog, Review]:
    logs = model.preparation.logs(well)
    log = model.classify_logs(well, logs)
    classified = ~np.isnan(log.codes)
    unfamiliar, confidence = (
        float(log.unfamiliar[classified].mean()),
        float(log.confidence[classified].mean()),
    )
    counts = model.class_counts @ model.merging
    usual = counts.sum(axis=0) / counts.sum()
    # A well of one facies, such as a collection of samples, says nothing of how wells differ.
    varied = counts[(counts > 0).sum(axis=1) > 1]
    gaps = np.abs(varied / varied.sum(axis=1, keepdims=True) - usual).sum(axis=1) / 2
    found = np.bincount(log.scheme.positions(log.codes[classified]), minlength=len(usual)) / classified.sum()
    gap = float(np.abs(found - usual).sum() / 2)
    missing = model.missing_inputs(well)
    symptoms = {
        f"{unfamiliar:.0%} of samples are unlike any in training": unfamiliar / _UNFAMILIAR,
        f"mean confidence is only {confidence:.2f}": _CONFIDENCE / confidence,
        "facies proportions are unusual": gap / min(1.25 * gaps.max(initial=_LEAST_PROPORTION_GAP), 0.7),
        # Classifying without PE is routine, and is validated as NoPE.
        f"it has no {', '.join(missing)}": len(missing) - 0.5 * ("PE" in missing),
    }
    for name, shift in model.familiarity.shifts(logs).items():
        if not np.isnan(shift):
            symptoms[f"{name} reads {'higher' if shift > 0 else 'lower'} than in the training wells"] = (
                abs(shift) / _SHIFT
            )
    symptoms |= _zone_symptoms(model, well)
    reasons = tuple(
        reason for reason in sorted(symptoms, key=lambda reason: -symptoms[reason]) if symptoms[reason] >= 1
    )
    figures = float(classified.mean()), unfamiliar, confidence, gap
    return log, Review(
        well.name, "", float(max(symptoms.values())), reasons, *figures, tuple(missing), log.trained_here
    )


def _zone_symptoms(model: Model, well: Well) -> dict[str, float]:
    trained, zones = set(map(name_key, model.preparation.zones)), zones_of(well).items
    if trained and not well.tops:
        return {"it has no tops, so it may reach outside the zones trained on": 1.0}
    known = [number for number, zone in enumerate(zones) if name_key(zone.label) in trained]
    symptoms = {}
    if known and (
        between := [z.label for z in zones[known[0] : known[-1]] if name_key(z.label) not in trained]
    ):
        symptoms[f"{', '.join(between[:4])} is not a zone of the model, and is left unclassified"] = 1.0
    if known and np.isinf(zones[known[-1]].base) and "RPos" in model.preparation.inputs:
        symptoms[f"no top ends {zones[-1].label}, so it is taken to reach the bottom of the log"] = 1.0
    return symptoms


def urgency(review: Review) -> tuple[bool, float]:
    return not review.problem, -review.concern


def review_table(reviews: Iterable[Review], files: bool = False) -> DataFrame:
    """The wells that most need a look come first."""
    return make_table("Wells, by need of a look", *review_rows(reviews, files))


def review_rows(reviews: Iterable[Review], files: bool = False) -> tuple[list[str], list[list[Cell]]]:
    """The headings and rows of `review_table`. A batch writes them without loading pandas."""
    rows: list[list[Cell]] = [
        [
            *(review.well, review.outcome, np.nan if review.problem else review.concern),
            *(100 * review.unfamiliar, review.confidence, review.proportion_gap, 100 * review.classified),
            *(", ".join(review.missing), "yes" if review.trained_here else ""),
            review.problem or "; ".join(review.reasons),
            *([review.file, " ".join(review.export_notes + review.reader_notes)] if files else []),
        ]
        for review in sorted(reviews, key=urgency)
    ]
    headings = (
        "Well",
        "Outcome",
        "Concern",
        "Unlike training %",
        "Confidence",
        "Proportion gap",
        "Classified %",
    )
    return (
        [*headings, "Missing inputs", "In training", "Why", *(["File", "Notes"] if files else [])],
        rows,
    )
