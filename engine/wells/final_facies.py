"""The facies that counts at each depth: the well's paint, then its shifted core, then the prediction."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.wells.paint import painted_in, painted_labels, painted_outside
from lithoscope.engine.wells.scheme import Scheme

if TYPE_CHECKING:  # a well has a field of `FaciesInUse`
    from lithoscope.engine.wells.well import Well

FINAL_FACIES = "FACIES_FINAL"
"""Its name in formulas and cut-offs."""


class FaciesSource(IntEnum):
    NONE = 0
    PREDICTION = 1
    CORE = 2
    PAINT = 3


class FinalFacies(NamedTuple):
    codes: Floats
    sources: Ints
    """The `FaciesSource` of each code."""


class FaciesInUse(Protocol):
    """Gives a well's formulas their facies. A `FaciesLog` is one."""

    @property
    def scheme(self) -> Scheme: ...
    def final_facies(self, well: Well) -> FinalFacies: ...


@dataclass(frozen=True)
class DescribedFacies:
    """Paint and core alone, for a well that has no prediction."""

    scheme: Scheme

    def final_facies(self, well: Well) -> FinalFacies:
        return lay_facies(well, self.scheme, None)


@dataclass(frozen=True, eq=False)
class GivenFacies:
    """Codes that stand as they are, as when pay is summed from core alone."""

    scheme: Scheme
    codes: Floats

    def final_facies(self, well: Well) -> FinalFacies:
        return FinalFacies(
            self.codes, np.where(np.isnan(self.codes), FaciesSource.NONE, FaciesSource.PREDICTION)
        )


def lay_facies(well: Well, scheme: Scheme, predicted: Floats | None, with_core: bool = True) -> FinalFacies:
    layers = {} if predicted is None else {FaciesSource.PREDICTION: predicted}
    if with_core and well.core.descriptions and not scheme.found_by:  # core says nothing of electrofacies
        layers[FaciesSource.CORE] = scheme.codes_at(well.core.facies, well.depth)
    if paint := painted_in(well.paint, scheme):
        named = {facies.name: facies.code for facies in scheme.facies}
        by_bed = np.array([*(named[bed.label] for bed in paint), np.nan])
        layers[FaciesSource.PAINT] = by_bed[paint.index_at(well.depth)]
    codes, sources = np.full(well.row_count, np.nan), np.full(well.row_count, FaciesSource.NONE)
    for source, own in layers.items():
        has_facies = ~np.isnan(own)
        codes[has_facies], sources[has_facies] = own[has_facies], source
    return FinalFacies(codes, sources)


def note_unused_labels(well: Well, scheme: Scheme) -> list[str]:
    """Notes on the paint and core that the scheme has no facies for, and so are left out."""
    notes = note_unused_paint(well, scheme)
    if not scheme.found_by and (labels := scheme.unknown(well.core.descriptions.labels)):
        notes.append(f"The scheme lacks its core's {list_first_few(labels)}, so the prediction counts there.")
    return notes


def note_unused_paint(well: Well, scheme: Scheme) -> list[str]:
    if not (labels := sorted(painted_outside(well.paint, scheme).labels)):
        return []
    return [f"{well.name} is painted with {list_first_few(labels)} in another scheme; that is left out."]


def facies_in_use(well: Well) -> FaciesInUse | None:
    """Those that its project or an export has given it. Failing that, its own labels make a scheme."""
    if well.facies_in_use:
        return well.facies_in_use
    labels = well.core.descriptions.labels | painted_labels(well.paint).labels
    return DescribedFacies(Scheme.from_labels(labels)) if labels else None
