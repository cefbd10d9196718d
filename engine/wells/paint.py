"""Facies that the interpreter has painted over a model's prediction."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.scheme import Scheme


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


def relabel_paint(
    paint: Iterable[Paint], model_ids: Collection[str], old: Scheme, new: Scheme, new_codes: Mapping[int, int]
) -> tuple[Paint, ...]:
    """These models' paint, with the names that its facies have in an edited scheme."""
    names = {facies.code: facies.name for facies in new.facies}
    renamed = {facies.name: names.get(new_codes.get(facies.code, facies.code)) for facies in old.facies}

    def relabel(bed: Interval) -> Interval:
        return bed._replace(label=renamed.get(bed.label) or bed.label)

    return tuple(
        each._replace(beds=Intervals(tuple(map(relabel, each.beds)))) if each.model_id in model_ids else each
        for each in paint
    )


def painted_labels(paint: Iterable[Paint]) -> Intervals:
    """All the paint that may serve as labels. Where two models' paint overlaps, the later counts."""
    labels = Intervals()
    for each in paint:
        if each.can_train:
            for bed in each.beds:
                labels = labels.paint(*bed)
    return labels
