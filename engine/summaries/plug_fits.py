"""A line through porosity and the logarithm of permeability, for each facies."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.base.names import commonest_text, list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.curves.target import Target, available_targets, find_target, identify_target
from lithoscope.engine.logs.depth_matching import is_permeability, is_porosity
from lithoscope.engine.logs.inputs.plug_values import measurement_named, rows_of_plugs, with_all_plugs
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import read_input, unknown_input
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.roles.curve_units import (
    FRACTION,
    PER_CENT,
    POROSITY,
    Reading,
    judge_values,
    quantity_of,
    spell_fraction,
)
from lithoscope.engine.logs.roles.units import factor_between, unit_factor
from lithoscope.engine.summaries.statistics import LabelsOf, Pool
from lithoscope.engine.wells.cored_well import core_positions, scheme_from_core
from lithoscope.engine.wells.scheme import NO_FACIES, Scheme
from lithoscope.engine.wells.well import Well

if TYPE_CHECKING:
    from pandas import DataFrame

_FEWEST_PLUGS = 5
_WELLS_FOR_A_UNIT = 50


class Line(NamedTuple):
    """y = intercept + slope * x, in the targets' own scales."""

    plugs: int
    intercept: float
    slope: float
    r_squared: float
    lowest: float
    highest: float
    """The ends of x."""


class PlugSamples(NamedTuple):
    """Two measurements of the same plugs, a point for each plug. Either may be a log, read at its depth.

    If both are curves, each sample that has both counts as a plug.
    """

    x: Target
    y: Target
    wells: Sequence[Well]
    """Those of the pool's keys."""
    pool: Pool
    """Plugs that share a log sample each have that row."""
    numbers: Sequence[Ints]
    """By well: which of its plugs each point is. Empty if both are curves."""
    is_used: Mask
    """Plugs that are left out are here too, so that they can be drawn and brought back."""
    remarks: tuple[str, ...] = ()

    @classmethod
    def gather(
        cls, wells: Sequence[Well], x: str, y: str, labels_of: LabelsOf, selection: Selection | None = None
    ) -> PlugSamples:
        whole = [with_all_plugs(well) for well in wells]
        return cls.of(wells, find_target(whole, x), find_target(whole, y), labels_of, selection)

    @classmethod
    def of(
        cls, wells: Sequence[Well], x: Target, y: Target, labels_of: LabelsOf, selection: Selection | None
    ) -> PlugSamples:
        by_plug = "plugs" in (x.source, y.source)
        kept, rows, numbers = [], [], []
        values: list[Floats] = [np.empty((0, 2))]
        labels, is_used = [np.empty(0, int)], [np.empty(0, bool)]
        for well in steps([each for each in wells if each.core.plugs or not by_plug]):
            if (selection and not selection.includes(well)) or (found := labels_of(well)) is None:
                continue
            at, pairs = read_pairs(well, x, y)
            usable = (found >= 0) & ~left_out_mask(well) & (selection.mask(well) if selection else True)
            chosen = np.flatnonzero((at >= 0) & usable[at] & np.isfinite(pairs).all(axis=1))
            plugs = well.core.plugs if by_plug else None
            kept.append(well)
            rows.append(at[chosen])
            values.append(pairs[chosen])
            labels.append(found[at[chosen]])
            numbers += [chosen] if plugs else []
            is_used.append(plugs.is_used[chosen] if plugs else np.ones(len(chosen), bool))
        pool = Pool([well.key for well in kept], rows, np.concatenate(values), np.concatenate(labels), 1)
        x, y = _with_floor(x, pool.values[:, 0]), _with_floor(y, pool.values[:, 1])
        return cls(x, y, kept, pool, numbers, np.concatenate(is_used))

    def read_log(self, log: Target) -> Floats:
        """At each point."""
        parts = (_read(well, log)[rows] for well, rows in zip(self.wells, self.pool.rows, strict=True))
        return np.concatenate([np.empty(0), *parts])

    @property
    def well_places(self) -> Ints:
        """For each point, where its well stands in `wells`."""
        return np.repeat(np.arange(len(self.wells)), [len(rows) for rows in self.pool.rows])

    @property
    def depths(self) -> Floats:
        """Of each point, in its well's unit: a plug's core depth, or a sample's."""
        parts = (
            well.core.plugs.depth[self.numbers[place]]
            if self.numbers and well.core.plugs
            else well.depth[self.pool.rows[place]]
            for place, well in enumerate(self.wells)
        )
        return np.concatenate([np.empty(0), *parts])

    def plugs_by_well(self, chosen: Mask) -> dict[str, Ints]:
        """By well key, which of its plugs these points are."""
        return replace(self.pool, rows=self.numbers).rows_by_well(chosen) if self.numbers else {}

    @property
    def points(self) -> Floats:
        """With logarithms of whichever is modelled so, as permeability is."""
        x, y = self.pool.values.T
        return np.column_stack([self.x.to_model_scale(x), self.y.to_model_scale(y)])

    def fit_lines(self, groups: int) -> list[Line]:
        """For all the plugs, and then for each label."""
        points, labels = self.points[self.is_used], self.pool.labels[self.is_used]
        return [fit_line(points), *(fit_line(points[labels == label]) for label in range(groups))]

    def table(self, names: Sequence[str]) -> DataFrame:
        lines = zip(["All", *names], self.fit_lines(len(names)), strict=True)
        rows: list[list[Cell]] = [[name, *line[:4]] for name, line in lines if line.plugs]
        x, y = (
            f"{'log10 ' if each.is_log else ''}{each.name}{f' ({each.unit})' if each.unit else ''}"
            for each in self[:2]
        )
        title = f"{y} = intercept + slope × {x}. R² is of the plugs that were fitted"
        return make_table(title, ["Facies", "Plugs", "Intercept", "Slope", "R²"], rows, 3)


def permeability_fits(
    wells: Sequence[Well],
    porosity: str = "",
    permeability: str = "",
    scheme: Scheme | None = None,
    selection: Selection | None = None,
) -> DataFrame:
    """For all plugs and each core facies: log10 permeability = intercept + slope * porosity.

    Each is a plug measurement or a curve. One that is not named is the fullest of its kind.
    """
    names, labels_of = group_by_core(wells, scheme)
    x, y = porosity or choose_porosity(wells), permeability or choose_permeability(wells)
    plugs = PlugSamples.gather(wells, x, y, labels_of, selection)
    warn_of([note_impossible_porosity(plugs)])
    return plugs.table(names)


def group_by_core(wells: Sequence[Well], scheme: Scheme | None) -> tuple[list[str], LabelsOf]:
    """The names of the core facies and then of no facies, and where each sample stands among them."""
    scheme = scheme or scheme_from_core(wells)
    names = [facies.name for facies in scheme.facies] if scheme else []

    def positions_of(well: Well) -> Ints:
        found = core_positions(well, scheme) if scheme else np.full(well.row_count, -1)
        return np.where(found < 0, len(names), found)

    return [*names, NO_FACIES] if names else [], positions_of


def gather_porosity_and_permeability(
    wells: Sequence[Well], porosity: str, permeability: str, labels_of: LabelsOf, selection: Selection | None
) -> PlugSamples:
    """With porosity in v/v or %, and permeability in mD on a logarithmic scale, whatever each well has."""
    x = find_porosity(wells, porosity or choose_porosity(wells))
    whole = [with_all_plugs(well) for well in wells]
    y = find_target(whole, permeability or choose_permeability(wells), "log")
    if not factor_between(y.unit or "mD", "mD") or is_porosity(y.name):
        raise LithoscopeError(f"{y.name} is not a permeability. Choose a measurement in mD or D.")
    plugs = PlugSamples.of(wells, x, replace(y, unit="mD"), labels_of, selection)
    remarks = []
    if lacking := [w.name for w in wells if w.core.plugs and not (x.is_in(w) and y.is_in(w))]:
        remarks.append(
            f"For want of {x.name} or {y.name}, the plugs of {list_first_few(lacking)} are not used."
        )
    if unstated := [w.name for w in plugs.wells if y.is_in(w) and not identify_target([w], y.name).unit]:
        remarks.append(f"{y.name} states no unit in {list_first_few(unstated)}, so it is taken to be in mD.")
    return plugs._replace(remarks=tuple(remarks))


def find_porosity(wells: Sequence[Well], name: str, unit: str = "", of_logs: bool = False) -> Target:
    """A porosity of plugs or of logs, to be read in that unit, or else in the one that most wells have.

    Its role is `POROSITY`, which has each well's values judged to be fractions or per cent.
    """
    source: Literal["plugs", "formula"] = "formula"  # as any input is read by its name
    if not of_logs and any(measurement_named(well, name) for well in wells):
        name, source = identify_target(wells, name).name, "plugs"
    target = Target(name, source, role=POROSITY)
    holders = [well for well in wells if target.is_in(well)]
    if not holders:
        raise unknown_input(name, wells)
    readings = [_read_porosity(well, target) for well in holders[:_WELLS_FOR_A_UNIT]]
    if any(each.quantity != POROSITY for each in readings):
        raise LithoscopeError(f"{name} is not a porosity. Choose one that is in v/v or %.")
    return replace(target, unit=unit or commonest_text([each.unit for each in readings]) or FRACTION)


def note_impossible_porosity(plugs: PlugSamples) -> str:
    """A sentence on the first plug that has one, or "". A misprint such as 253 for 25.3 bends a whole fit."""
    x, porosity = plugs.x, plugs.pool.values[:, 0]
    highest = whole_of(x.unit) if x.role == POROSITY else 100 if is_porosity(x.name) else np.inf
    for at in np.flatnonzero(plugs.is_used & (porosity >= highest)):
        well, value = plugs.wells[plugs.well_places[at]], f"{porosity[at]:g} {spell_fraction(x.unit)}".strip()
        return (
            f"{x.name} is {value} at {plugs.depths[at]:.10g} {well.depth_unit} in {well.name}, "
            "which no rock has. Leave that plug out, or correct it."
        )
    return ""


def refuse_impossible_porosity(plugs: PlugSamples) -> None:
    if note := note_impossible_porosity(plugs):
        raise LithoscopeError(note)


def warn_of(remarks: Iterable[str]) -> None:
    for remark in filter(None, remarks):
        warnings.warn(remark, LithoscopeWarning, stacklevel=3)


def whole_of(unit: str) -> float:
    """The porosity, in v/v or %, of rock that is all pores."""
    return 100.0 if unit == PER_CENT else 1.0


def choose_porosity(wells: Sequence[Well]) -> str:
    return _choose_fullest(likely_measurements(wells)[0], "porosity", wells)


def choose_permeability(wells: Sequence[Well]) -> str:
    return _choose_fullest(likely_measurements(wells)[1], "permeability", wells)


def likely_measurements(wells: Sequence[Well]) -> tuple[list[str], list[str]]:
    """What look like the porosities and the permeabilities of plugs, or failing plugs, of core curves."""
    targets = [identify_target(wells, name) for name in available_targets(wells)]
    of_core = [each for each in targets if each.source == "plugs"] or [
        each for each in targets if "core" in each.name.casefold()
    ]
    permeabilities = [each.name for each in of_core if is_permeability(each.name, each.unit)]
    porosities = [each.name for each in of_core if is_porosity(each.name) and each.name not in permeabilities]
    return porosities, permeabilities


def _choose_fullest(names: list[str], what: str, wells: Sequence[Well]) -> str:
    """The measurement with most values, or the first of several. A laboratory cuts most plugs horizontal."""
    if not names:
        choices = list_first_few([f'"{name}"' for name in available_targets(wells)], 20)
        raise LithoscopeError(f"Say which measurement is {what} (--{what}). Choose from {choices}.")

    def count_values(name: str) -> int:
        sheets = [well.core.plugs.measurements for well in wells if well.core.plugs]
        return sum(int(np.isfinite(sheet[name].values).sum()) for sheet in sheets if name in sheet)

    return max(names, key=count_values)


def read_pairs(well: Well, x: Target, y: Target) -> tuple[Ints, Floats]:
    """For each plug, its log sample or -1, and its x and y. If both are curves, it is for each sample."""
    rows = rows_of_plugs(well) if "plugs" in (x.source, y.source) else np.arange(well.row_count)
    columns = [
        _read(well, each) if each.source == "plugs" else np.append(_read(well, each), np.nan)[rows]
        for each in (x, y)
    ]
    return rows, np.column_stack(columns)


def _with_floor(target: Target, values: Floats) -> Target:
    """On a logarithmic scale a zero counts as the least of the other values, which all stay as they are."""
    positive = values[values > 0]
    return replace(target, lowest=float(positive.min())) if target.is_log and len(positive) else target


def _read(well: Well, target: Target) -> Floats:
    """In the target's unit: for each plug if it was measured on plugs, and otherwise at each sample."""
    if not target.is_in(well):
        plugs = well.core.plugs if target.source == "plugs" else None
        return np.full(len(plugs.depth) if plugs else well.row_count, np.nan)
    if target.role == POROSITY:
        return _read_porosity(well, target).in_unit(target.unit, target.name, well).values
    if target.source == "plugs" and (measured := measurement_named(well, target.name)):
        return measured.values * unit_factor(measured.unit, target.unit, target.name, well)
    if target.source == "formula":
        return read_input(well, target.name).in_unit(target.unit, target.name, well).values
    return target.measured(well)


def _read_porosity(well: Well, target: Target) -> Reading:
    if target.source == "plugs" and (measured := measurement_named(well, target.name)):
        return judge_values(
            measured.values, measured.unit, quantity_of(target.name, measured.unit) or POROSITY
        )
    return read_input(well, target.name, POROSITY)


def fit_line(points: Floats) -> Line:
    x, y = points.T
    if len(x) < _FEWEST_PLUGS or not np.ptp(x) or not np.ptp(y):
        return Line(len(x), *[np.nan] * 5)
    slope, intercept = np.polyfit(x, y, 1)
    return Line(len(x), float(intercept), float(slope), float(np.corrcoef(x, y)[0, 1] ** 2), x.min(), x.max())
