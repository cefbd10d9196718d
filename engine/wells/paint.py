"""Facies that the interpreter has painted. Paint belongs to a scheme, and holds for every model of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lithoscope.engine.wells.intervals import Interval, Intervals, lay_over
from lithoscope.engine.wells.scheme import Scheme


class Paint(NamedTuple):
    scheme: Scheme | None
    """As it was when the beds were painted. None before there was a model: the names then read as core's."""
    beds: Intervals
    """Labelled with the names of the facies."""

    def is_of(self, scheme: Scheme | None) -> bool:
        if self.scheme and scheme:
            return scheme.is_version_of(self.scheme)
        return self.scheme is None and not (scheme and scheme.found_by)

    def beds_in(self, scheme: Scheme) -> Iterator[tuple[Interval, str]]:
        """Each bed, and the name that its facies has in a scheme; "" if that scheme lacks it."""
        labels = self.beds.labels if self.is_of(scheme) else ()
        names = {label: scheme.name_for(label, self.scheme) for label in labels}
        return ((bed, names.get(bed.label, "")) for bed in self.beds)


def painted_in(paint: Iterable[Paint], scheme: Scheme) -> Intervals:
    """The paint that holds for a scheme, under its present names."""
    layers = ([bed._replace(label=name) for bed, name in each.beds_in(scheme) if name] for each in paint)
    return _flatten(layers)


def painted_outside(paint: Iterable[Paint], scheme: Scheme) -> Intervals:
    """The paint that a scheme has no facies for, as it belongs to another or to a facies that has gone."""
    return _flatten([bed for bed, name in each.beds_in(scheme) if not name] for each in paint)


def painted_labels(paint: Iterable[Paint], scheme: Scheme | None = None) -> Intervals:
    """The paint that may serve as labels, under a scheme's names where it has them.

    Paint on electrofacies says nothing about core facies.
    """
    layers = []
    for each in paint:
        if not (each.scheme and each.scheme.found_by):
            named = each.beds_in(scheme) if scheme else ((bed, "") for bed in each.beds)
            layers.append([bed._replace(label=name or bed.label) for bed, name in named])
    return _flatten(layers)


def add_paint(paint: Sequence[Paint], scheme: Scheme | None, bed: Interval) -> tuple[Paint, ...]:
    """With a bed in place of whatever that scheme had there. An empty label erases."""
    top, base, _ = bed
    layers = [
        each._replace(beds=each.beds.paint(top, base, "")) if each.is_of(scheme) else each for each in paint
    ]
    if not layers or layers[-1].scheme != scheme:
        layers.append(Paint(scheme, Intervals()))
    layers[-1] = layers[-1]._replace(beds=layers[-1].beds.paint(*bed))
    return tuple(each for each in layers if each.beds)


def _flatten(layers: Iterable[Sequence[Interval]]) -> Intervals:
    """Where two layers overlap, the later counts."""
    beds: tuple[Interval, ...] = ()
    for layer in layers:
        beds = lay_over(beds, layer)
    return Intervals(beds)
