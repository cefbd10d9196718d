"""How much of the logs the core describes."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.well import Well


def samples_by_label(wells: Iterable[Well]) -> Counter[str]:
    """The number of log samples that each core label covers, over all the wells."""
    counts = Counter[str]()
    for well in steps([well for well in wells if well.core.descriptions]):
        beds = well.core.facies
        in_each = np.bincount(beds.index_at(well.depth) + 1, minlength=len(beds) + 1)[1:]
        for bed, count in zip(beds, in_each.tolist(), strict=True):
            counts[bed.label] += count
    return counts
