"""Core porosity against log porosity: the bias and the scatter, by facies and by well."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.logs.depth_matching import is_porosity
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import INPUTS
from lithoscope.engine.logs.inputs.values import available_inputs
from lithoscope.engine.logs.roles.curve_units import PER_CENT, POROSITY_ROLES
from lithoscope.engine.summaries.plug_fits import (
    PlugSamples,
    choose_porosity,
    find_porosity,
    group_by_core,
    likely_measurements,
    note_impossible_porosity,
    warn_of,
)
from lithoscope.engine.summaries.statistics import LabelsOf
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

_USUAL = "PHIE", "PHIT", "PHI", "DPHI"


def compare_porosity(
    wells: Sequence[Well],
    porosity: str = "",
    log_porosity: str = "PHIE",
    scheme: Scheme | None = None,
    selection: Selection | None = None,
) -> DataFrame:
    """Log porosity against the plugs' `porosity`, in per cent: for all plugs, by core facies and by well.

    The bias is the mean of log less core, and the scatter is the standard deviation of that difference.
    """
    names, labels_of = group_by_core(wells, scheme)
    plugs = gather_porosities(wells, porosity, log_porosity, labels_of, selection)
    warn_of([note_impossible_porosity(plugs)])
    return bias_table(plugs, names)


def gather_porosities(
    wells: Sequence[Well], porosity: str, log_porosity: str, labels_of: LabelsOf, selection: Selection | None
) -> PlugSamples:
    """Core as x and the log as y, both in per cent."""
    core = find_porosity(wells, porosity or choose_porosity(wells), PER_CENT)
    log = find_porosity(wells, log_porosity, PER_CENT, of_logs=True)
    plugs = PlugSamples.of(wells, core, log, labels_of, selection)
    if not len(plugs.is_used):
        raise LithoscopeError(
            f"No plug has both {core.name} and {log.name}. "
            "Check the selection, and that the plugs lie within the logs."
        )
    return plugs


def bias_table(plugs: PlugSamples, facies: Sequence[str]) -> DataFrame:
    groups: list[tuple[str, str, Mask]] = [("All", "", plugs.is_used)]
    groups += [(name, "", plugs.pool.labels == label) for label, name in enumerate(facies)]
    places = plugs.well_places
    groups += [("All", well.name, places == place) for place, well in enumerate(plugs.wells)]
    rows: list[list[Cell]] = []
    for name, well, chosen in groups:
        core, log = plugs.pool.values[chosen & plugs.is_used].T
        if len(core):
            scatter = float(np.std(log - core, ddof=1)) if len(core) > 1 else np.nan
            means = [float(each.mean()) for each in (core, log, log - core)]
            rows.append([name, well or "All", len(core), *means, scatter])
    title = (
        f"Bias is the mean of {plugs.y.name} less {plugs.x.name}, and scatter is its standard deviation, "
        "both in porosity units"
    )
    return make_table(title, ["Facies", "Well", "Plugs", "Core (%)", "Log (%)", "Bias", "Scatter"], rows)


def log_porosity_choices(wells: Sequence[Well]) -> list[str]:
    """The wells' inputs that could be one, with the likeliest to be a porosity from logs first."""
    of_core = likely_measurements(wells)[0]
    is_curve = not any(well.core.plugs for well in wells)

    def rank(name: str) -> int:
        if name.upper() in _USUAL:
            return _USUAL.index(name.upper())
        return len(_USUAL) + (not is_porosity(name) or (is_curve and name in of_core))

    others = {name for name in INPUTS if name not in POROSITY_ROLES} | {well.core.curve for well in wells}
    return sorted((name for name in available_inputs(wells) if name not in others), key=rank)
