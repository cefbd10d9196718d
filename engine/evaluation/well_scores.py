"""Any classified well against its core, whether it was blind or in training."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell, make_table, title_of, with_title
from lithoscope.engine.evaluation.metrics import (
    COMMONEST_WORDS,
    METRIC_NAMES,
    Comparison,
    Metrics,
    as_record,
    six_metrics,
)
from lithoscope.engine.evaluation.score_tables import pivot_table, with_baseline
from lithoscope.engine.learning.facies.model import ClusterModel, Model
from lithoscope.engine.logs.depth_matching import fitted_shift_note
from lithoscope.engine.wells.cored_well import core_positions
from lithoscope.engine.wells.predictions import FaciesLog, refuse_own_prediction
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

BLIND = "blind"
HELD_OUT = "held out"
IN_TRAINING = "in training"


@dataclass(frozen=True, eq=False, repr=False)
class WellScore:
    """One well's predicted facies against its core. Painted facies play no part."""

    well: str
    scored_on: str
    """Blind, held out, or in training, where agreement proves little."""
    comparison: Comparison
    scheme: Scheme
    commonest: float
    """The share that would be correct if every sample were given the commonest facies of training."""
    unknown: int = 0
    """Classified samples whose core is of a facies that the model lacks. They count as wrong."""
    notes: tuple[str, ...] = ()

    @property
    def metrics(self) -> Metrics:
        """The six metrics."""
        found, known = six_metrics(self.comparison.pivot, self.scheme), self.comparison.pivot.sum()
        share = float(known / (known + self.unknown))
        return found._replace(correct=found.correct * share, close=found.close * share)

    def pivot_table(self, mode: str = "counts") -> DataFrame:
        """Core in rows against predictions in columns."""
        table = pivot_table(self.comparison, self.scheme, mode)
        return with_title(table, f"{self.well}, {self.scored_on}. {title_of(table)}")

    def record(self) -> dict[str, Any]:
        """As plain data, for JSON."""
        return {
            "well": self.well,
            "scored_on": self.scored_on,
            **as_record(self.metrics),
            "commonest": self.commonest,
            "codes": list(self.scheme.codes),
            "pivot": self.comparison.pivot.tolist(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        figures = f"{self.metrics.correct:.2f} correct, against {self.commonest:.2f} for the commonest facies"
        return f"<WellScore {self.well}, {self.scored_on}: {figures}>"


def score_well(model: Model, well: Well, log: FaciesLog | None = None) -> WellScore:
    """The model's facies against the well's core. Without `log`, the well is classified first."""
    if isinstance(model, ClusterModel):
        raise LithoscopeError(f"{model.name} was found without core, so core cannot score it.")
    if not well.core.descriptions:
        raise LithoscopeError(f"{well.name} has no core facies. Import a core table, or name their curve.")
    refuse_own_prediction(well, well.core.curve)
    if log and not (log.belongs_to(well) and log.model_id == model.id):
        raise LithoscopeError(
            f"That log is not {model.name}'s on the depths of {well.name}. Classify it again."
        )
    if log and log.edited is not None and log.edited.any():
        raise LithoscopeError("Painted facies would flatter the score. Give the log without its paint.")
    if score := compare_with_core(model, well, log or model.classify(well)):
        return score
    raise LithoscopeError(
        f"No classified sample of {well.name} has core of a facies in {model.scheme.name}. "
        "Check the core's depths and labels."
    )


def compare_with_core(model: Model, well: Well, log: FaciesLog, scored_on: str = "") -> WellScore | None:
    """None if no sample has both core and a prediction."""
    if not model.subject.is_in(well):
        return None
    scheme = log.scheme
    labels, choice = core_positions(well, scheme), scheme.positions(log.codes)
    comparison = Comparison.of_well(0, well.depth * well.metres, labels, choice, log.probabilities)
    if not (known := int(comparison.pivot.sum())):
        return None
    unknown = _count_unknown_core(well, scheme, choice >= 0)
    notes = []
    if unknown:
        notes.append(f"{unknown:,} samples are of facies that the model lacks, and count as wrong")
    if shifted := fitted_shift_note(well):
        notes.append(shifted)
    commonest = comparison.share_of(model.commonest) * known / (known + unknown)
    scored_on = scored_on or (IN_TRAINING if log.trained_here else BLIND)
    return WellScore(well.name, scored_on, comparison, scheme, commonest, unknown, tuple(notes))


def _count_unknown_core(well: Well, scheme: Scheme, is_classified: Mask) -> int:
    """How many of the classified samples have core of a facies that the scheme lacks."""
    beds = well.core.facies
    if not (unknown_labels := scheme.unknown(beds.labels)):
        return 0
    numbers = [number for number, bed in enumerate(beds) if bed.label in unknown_labels]
    return int(np.isin(beds.index_at(well.depth[is_classified]), numbers).sum())


def score_table(scores: Iterable[WellScore]) -> DataFrame:
    """One row for each of the wells' scores."""
    rows: list[list[Cell]] = [
        [
            *(score.well, score.scored_on, int(score.comparison.pivot.sum()) + score.unknown),
            *with_baseline(score.metrics, score.commonest),
            "; ".join(score.notes),
        ]
        for score in scores
    ]
    headings = ["Well", "Scored", "Samples", *with_baseline(METRIC_NAMES, COMMONEST_WORDS[0]), "Notes"]
    return make_table("Classified wells against their core", headings, rows)
