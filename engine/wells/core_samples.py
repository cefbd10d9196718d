"""The core's facies at the samples of the logs."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well


def scheme_from_core(wells: Iterable[Well]) -> Scheme | None:
    """A scheme made from the labels of the wells' core, if they have any."""
    labels = {label for well in wells for label in well.core.descriptions.labels}
    return Scheme.from_labels(labels) if labels else None


def core_positions(well: Well, scheme: Scheme) -> Ints:
    """At each sample, where its core facies stands in the scheme, or -1."""
    return scheme.positions(scheme.codes_at(well.core.facies, well.depth))


def samples_by_label(wells: Iterable[Well]) -> Counter[str]:
    """The number of log samples that each core label covers, over all the wells."""
    counts = Counter[str]()
    for well in steps([well for well in wells if well.core.descriptions]):
        beds = well.core.facies
        in_each = np.bincount(beds.index_at(well.depth) + 1, minlength=len(beds) + 1)[1:]
        for bed, count in zip(beds, in_each.tolist(), strict=True):
            counts[bed.label] += count
    return counts
