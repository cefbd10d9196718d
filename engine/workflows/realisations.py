"""Seeded facies realisations, for geomodellers."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.export.files import Export
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.realisations import draw_classes
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.final_facies import FaciesSource
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_REALISATIONS = 4000
"""In one LAS file, which must stay within what readers take."""


def realisations(model: Model, well: Well, count: int, seed: int = 0) -> DataFrame:
    """Equally likely facies logs, a column each, which keep the well's paint and core.

    A realisation is the same however many follow it.
    """
    import pandas as pd

    columns = _draw(model, well, model.classify(well), count, seed)
    return pd.DataFrame(columns, pd.Index(well.depth, name="DEPTH"))


def add_realisations(export: Export, model: Model, log: FaciesLog, options: ExportOptions) -> Export:
    """The export with as many realisations as the options ask for, as REAL_001 and so on."""
    if not options.realisations:
        return export
    if options.realisations > MOST_REALISATIONS:
        raise LithoscopeError(f"A file holds {MOST_REALISATIONS:,} realisations. For more, use other seeds.")
    contents, description = export.contents, f"Realisation of the facies, from seed {options.seed}"
    drawn = _draw(model, contents.well, log, options.realisations, options.seed)
    lumping = options.lumping_of(log.scheme)
    curves = {Heading(name, "", description): lumping.lump_codes(codes) for name, codes in drawn.items()}
    return export._replace(contents=contents._replace(added={**contents.added, **curves}))


def _draw(model: Model, well: Well, log: FaciesLog, count: int, seed: int) -> dict[str, Floats]:
    if (trials := model.predictor.net_trials) is None:
        raise LithoscopeError(
            f"{model.name} does not know how thick the core's beds are. Train a model on core."
        )
    if count < 1 or seed < 0:
        raise LithoscopeError("Ask for one realisation or more, with a seed of 0 or more.")
    final, codes = log.final_facies(well), np.array([*log.scheme.codes, np.nan])
    drawn = {}
    for number in steps(range(1, count + 1)):
        random = np.random.default_rng([seed, number, zlib.crc32(well.name.encode())])
        own = codes[draw_classes(well.depth * well.metres, log.probabilities, trials.noise_length, random)]
        drawn[f"REAL_{number:03}"] = np.where(final.sources > FaciesSource.PREDICTION, final.codes, own)
    return drawn
