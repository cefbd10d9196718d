"""Scores with and without the photoelectric log, as Dubois and others (2004) give them.

This is the only part of scoring that knows of PE. Everywhere else a variant is just a key of `VARIANTS`.
"""

from typing import NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.methods.fitted import WellLogs

OPTIONAL_INPUT = "PE"
"""Classifying without it is routine, and has its own score."""
WITH_OPTIONAL = "PE"
WITHOUT_OPTIONAL = "NoPE"
ALL = "all"
VARIANTS = {
    WITH_OPTIONAL: "The samples that have PE",
    WITHOUT_OPTIONAL: "Every sample, with PE not used",
    ALL: "Every sample, with the inputs that it has",
}


class Variant(NamedTuple):
    logs: WellLogs
    """What the model is shown. They are the very logs that were given, unless something is hidden."""
    rows: Mask
    """The samples that count."""


def make_variants(logs: WellLogs) -> dict[str, Variant]:
    """The ways in which a well is scored."""
    every = np.ones(len(logs.depth), bool)
    if OPTIONAL_INPUT not in logs.names:
        return {ALL: Variant(logs, every)}
    is_optional = np.array(logs.names) == OPTIONAL_INPUT
    present = ~np.isnan(logs.values[:, is_optional.argmax()])
    hidden = logs._replace(values=np.where(is_optional, np.nan, logs.values)) if present.any() else logs
    return {
        WITH_OPTIONAL: Variant(logs, present),
        WITHOUT_OPTIONAL: Variant(hidden, every),
        ALL: Variant(logs, every),
    }
