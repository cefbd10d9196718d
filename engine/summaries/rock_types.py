"""Rock types of plugs, by limits on the flow zone indicator or on Winland's R35."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.curves.target import Target
from lithoscope.engine.logs.inputs.formula_functions import fzi, winland_r35
from lithoscope.engine.summaries.plug_fits import PlugSamples, read_pairs, whole_of
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.depths import TOLERANCE, usual_step
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

INDICES = {"FZI": fzi, "R35": winland_r35}

_PORE_THROAT_CLASSES = 0.1, 0.5, 2.0, 10.0  # microns, between nano-, micro-, meso-, macro- and megapores
_LEAST_SHARE = 0.05  # of the plugs, in a suggested type
_COLOURS = "#fde725", "#addc30", "#5ec962", "#28ae80", "#21918c", "#2c728e", "#3b528b", "#5b4596", "#6a2c7a"


@dataclass(frozen=True)
class RockTypes:
    """The first is the best rock. A plug that is on a limit belongs to the better type."""

    index: str
    limits: tuple[float, ...]
    """In microns, from the highest down."""

    @classmethod
    def of(cls, index: str, limits: Sequence[float], plugs: PlugSamples) -> RockTypes:
        """Without limits, the plugs suggest some. They are from `gather_porosity_and_permeability`."""
        if (index := index.upper()) not in INDICES:
            raise LithoscopeError(f"Rock types are made from {' or '.join(INDICES)}, and not from {index}.")
        values = _index_of(index, plugs.pool.values, plugs.x)[plugs.is_used]
        if not (values > 0).any():
            raise LithoscopeError(
                f"No plug has both {plugs.x.name} and {plugs.y.name}. "
                "Check the selection, and that the plugs lie within the logs."
            )
        limits = list(limits) or _suggest_limits(index, values[values > 0])
        if len(limits) >= len(_COLOURS) or not all(0 < limit < np.inf for limit in limits):
            raise LithoscopeError(
                f"Give 1 to {len(_COLOURS) - 1} limits of {index}, each over 0, in microns."
            )
        return cls(index, tuple(sorted(set(map(float, limits)), reverse=True)))

    @cached_property
    def scheme(self) -> Scheme:
        """Names hold the limits, so that nothing written for one set of types is taken for another."""
        ends = [_spell(limit) for limit in self.limits]
        spans = [
            f"over {ends[0]}",
            *(f"{low} to {high}" for high, low in pairwise(ends)),
            f"under {ends[-1]}",
        ]
        codes, shades = range(1, len(spans) + 1), np.linspace(0, len(_COLOURS) - 1, len(spans)).round()
        facies = (
            Facies(
                code,
                f"{self.index} {span}",
                _COLOURS[int(shade)],
                neighbours=tuple(other for other in codes if abs(other - code) == 1),
                merges=(
                    f"{self.index} {span}",
                ),  # or core described as facies 1 would pass for the best type
            )
            for code, span, shade in zip(codes, spans, shades, strict=True)
        )
        return Scheme(f"Rock types by {self.index} at {self.limits_text}", tuple(facies))

    @property
    def limits_text(self) -> str:
        """As `parse_limits` reads them."""
        return ", ".join(map(_spell, reversed(self.limits)))

    def positions(self, pairs: Floats, porosity: Target) -> Ints:
        """Where each porosity and permeability stands in the scheme, or -1."""
        values = _index_of(self.index, pairs, porosity)
        return np.where(np.isnan(values), -1, (values[:, None] < np.array(self.limits)).sum(axis=1))

    def permeability_at(self, limit: float, porosity: Floats) -> Floats:
        """The curve of a limit, in mD from fractions. Either index is a power of permeability."""
        at_one, at_ten = (INDICES[self.index](np.array(each), porosity) for each in (1.0, 10.0))
        return (limit / at_one) ** (1 / np.log10(at_ten / at_one))

    def table(self, plugs: PlugSamples) -> DataFrame:
        pairs = plugs.pool.values[plugs.is_used]
        positions = self.positions(pairs, plugs.x)
        rows: list[list[Cell]] = []
        for position, facies in enumerate(self.scheme.facies):
            own = pairs[positions == position]
            means = own.mean(axis=0).tolist() if len(own) else [np.nan] * 2
            rows.append([facies.name, len(own), means[0] * 100 / whole_of(plugs.x.unit), means[1]])
        headings = ["Rock type", "Plugs", "Mean porosity (%)", "Mean permeability (mD)"]
        return make_table(f"{self.scheme.name} microns", headings, rows)

    def label_core(self, well: Well, porosity: Target, permeability: Target) -> Well:
        """The well with its plugs' types as its only core facies, at core depth."""
        by_plug = "plugs" in (porosity.source, permeability.source)
        if not (porosity.is_in(well) and permeability.is_in(well)):
            return with_core_facies(well, Intervals()) if well.core.descriptions else well
        names = np.array([*(facies.name for facies in self.scheme.facies), ""])
        labels = names[self.positions(read_pairs(well, porosity, permeability)[1], porosity)]
        if by_plug and (plugs := well.core.plugs):
            is_typed = plugs.is_used & (labels != "")
            return with_core_facies(well, _beds_around(well, plugs.depth[is_typed], labels[is_typed]))
        # Curves are at log depth already, and no shift may move them.
        well = replace(well, core=well.core.at_log_depth())
        return with_core_facies(well, Intervals.from_samples(well.depth, labels))


def parse_limits(text: str) -> list[float]:
    """From `0.5, 2, 10`. Where semicolons part them, a comma is a decimal mark."""
    parts = text.replace(",", ".").split(";") if ";" in text else text.replace(",", " ").split()
    try:
        return [float(part) for part in parts if part.strip()]
    except ValueError:
        raise LithoscopeError(f'"{text[:40]}" is not a list of limits. Write them as 0.5, 2, 10.') from None


def _spell(limit: float) -> str:
    return np.format_float_positional(limit, trim="-")


def _index_of(index: str, pairs: Floats, porosity: Target) -> Floats:
    return INDICES[index](pairs[:, 1].clip(0), pairs[:, 0] / whole_of(porosity.unit))


def _suggest_limits(index: str, values: Floats) -> list[float]:
    """The usual classes of R35, if enough plugs are in each. FZI has none, and takes its quartiles."""
    limits, share_below = [], 0.0
    for limit in _PORE_THROAT_CLASSES if index == "R35" else ():
        if share_below + _LEAST_SHARE <= (share := float(np.mean(values < limit))) <= 1 - _LEAST_SHARE:
            limits.append(limit)
            share_below = share
    return limits or [float(f"{each:.2g}") for each in np.percentile(values, [25, 50, 75])]


def _beds_around(well: Well, depth: Floats, labels: np.ndarray) -> Intervals:
    """A bed one log step thick holds the sample nearest to its plug, however the core is shifted.

    Closer plugs part half way. No bed crosses the end of a shift, which would move only some of it.
    """
    depth, first = np.unique(depth, return_index=True)
    step = max(usual_step(well.depth), 10 * TOLERANCE)
    edges = np.unique([-np.inf, *(edge for each in well.core.shifts for edge in each[:2]), np.inf])
    below = np.searchsorted(edges, depth + TOLERANCE, side="right")
    middles = np.concatenate([[-np.inf], (depth[1:] + depth[:-1]) / 2, [np.inf]])
    highest, deepest = np.maximum(edges[below - 1], middles[:-1]), np.minimum(edges[below], middles[1:])
    centres = np.minimum(np.maximum(depth, edges[below - 1] + step / 2), edges[below] - step / 2)
    tops, bases = np.maximum(centres - step / 2, highest), np.minimum(centres + step / 2, deepest)
    beds = zip(tops.round(6).tolist(), bases.round(6).tolist(), labels[first].tolist(), strict=True)
    return Intervals(tuple(Interval(*bed) for bed in beds if bed[1] > bed[0]))
