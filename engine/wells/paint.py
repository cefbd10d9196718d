"""Facies that the interpreter has painted over a model's prediction."""

from collections.abc import Iterable
from typing import NamedTuple

from lithoscope.engine.wells.intervals import Intervals


class Paint(NamedTuple):
    """Paint belongs to one model: another may use the same name for another rock."""

    model_id: str
    """Empty where it was painted before there was a model."""
    beds: Intervals
    """Labelled with the names of the facies."""
    can_train: bool = True
    """False on electrofacies, which say nothing about core facies."""


def painted_on(paint: Iterable[Paint], model_id: str) -> Intervals:
    return next((each.beds for each in paint if each.model_id == model_id), Intervals())


def add_paint(paint: Iterable[Paint], new: Paint) -> tuple[Paint, ...]:
    """With the new paint last, in place of what its model had."""
    others = [each for each in paint if each.model_id != new.model_id]
    return (*others, new) if new.beds else tuple(others)


def painted_labels(paint: Iterable[Paint]) -> Intervals:
    """All the paint that may serve as labels. Where two models' paint overlaps, the later counts."""
    labels = Intervals()
    for each in paint:
        if each.can_train:
            for bed in each.beds:
                labels = labels.paint(*bed)
    return labels
