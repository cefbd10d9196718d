"""The rows of a pay summary: their figures, totals for the field, and the table that shows them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import exp, isnan, log, nan
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import round_keeping_figures
from lithoscope.engine.base.names import list_first_few, zone_key
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.summaries.pay_flags import LEVELS
from lithoscope.engine.summaries.zone_slices import WHOLE_WELL
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.scheme import Scheme

if TYPE_CHECKING:
    from pandas import DataFrame

WHOLE_FIELD = "All wells"
ALL_FACIES = "All facies"
_DECIMALS = 4
_BLOCK_ROWS = 1000


class Level(NamedTuple):
    """Net, net reservoir or net pay in one zone. Its means are fractions, and mD."""

    thickness: float
    to_gross: float
    unknown: float
    """The thickness of which it is not known whether it belongs to this level."""
    shale: float = nan
    porosity: float = nan
    permeability: float = nan
    geometric_permeability: float = nan
    phi_h: float = nan
    k_h: float = nan


class Fluids(NamedTuple):
    """Of net pay."""

    saturation: float = nan
    """Of water, weighted by pore volume."""
    hcpt: float = nan
    gas_pay: float = nan
    oil_pay: float = nan
    gas_hcpt: float = nan
    oil_hcpt: float = nan


class Ends(NamedTuple):
    """A zone's top and base in the reference of its thicknesses, and then in MD and TVDSS."""

    top: float = nan
    base: float = nan
    top_md: float = nan
    base_md: float = nan
    top_tvdss: float = nan
    base_tvdss: float = nan


class ZonePay(NamedTuple):
    """Thicknesses are in the well's depth unit. NaN is unknown, which is never the same as none."""

    well: str
    well_key: str
    unit: str
    reference: str
    """Of the thicknesses: MD, TVD or TVDSS."""
    zone: str
    ends: Ends
    gross: float
    unlogged: float
    unclassified: float
    """Logged, but left out, given no facies, or lacking a log that the cut-off for net needs."""
    cored: float
    """Where the final facies is the core's. NaN for bare codes, whose source is not known."""
    net: Level
    reservoir: Level
    pay: Level
    fluids: Fluids
    by_facies: tuple[float, ...]
    remarks: str
    net_low: float = nan
    net_high: float = nan
    facies: str = ""
    """If given, the row is of that facies' share of the zone alone."""

    @property
    def levels(self) -> tuple[Level, Level, Level]:
        return self.net, self.reservoir, self.pay


def _level_columns(level: str) -> dict[str, str]:
    title = level.capitalize()
    return {
        f"Net {level}": f"{level}.thickness",
        f"{title} to gross": f"{level}.to_gross",
        f"{title} unknown": f"{level}.unknown",
        f"{title} Vsh": f"{level}.shale",
        f"{title} porosity": f"{level}.porosity",
        f"{title} permeability": f"{level}.permeability",
        f"{title} geometric permeability": f"{level}.geometric_permeability",
        f"{title} phi-h": f"{level}.phi_h",
        f"{title} k-h": f"{level}.k_h",
    }


NET_FIGURES = {
    "Top": "ends.top",
    "Base": "ends.base",
    "Gross": "gross",
    "Net": "net.thickness",
    "Net low": "net_low",
    "Net high": "net_high",
    "Net to gross": "net.to_gross",
    "Unlogged": "unlogged",
    "Unclassified": "unclassified",
    "Mean porosity": "net.porosity",
    "Phi-h": "net.phi_h",
    "K-h": "net.k_h",
    "Net unknown": "net.unknown",
    "Mean Vsh": "net.shale",
    "Mean permeability": "net.permeability",
    "Geometric permeability": "net.geometric_permeability",
}
RESERVOIR_FIGURES = _level_columns("reservoir")
GAS_FIGURES = {
    "Gas pay": "fluids.gas_pay",
    "Oil pay": "fluids.oil_pay",
    "Gas HCPT": "fluids.gas_hcpt",
    "Oil HCPT": "fluids.oil_hcpt",
}
PAY_FIGURES = {**_level_columns("pay"), "Mean Sw": "fluids.saturation", "HCPT": "fluids.hcpt", **GAS_FIGURES}
FIGURES = {
    **NET_FIGURES,
    **RESERVOIR_FIGURES,
    **PAY_FIGURES,
    "Cored": "cored",
    "Top MD": "ends.top_md",
    "Base MD": "ends.base_md",
    "Top TVDSS": "ends.top_tvdss",
    "Base TVDSS": "ends.base_tvdss",
}
"""The table's columns of numbers, and where ZonePay has each."""
_SUMS = {
    "Phi-h": 0,
    "K-h": 0,
    "Reservoir phi-h": 1,
    "Reservoir k-h": 1,
    "Pay phi-h": 2,
    "Pay k-h": 2,
    "HCPT": 2,
}


def total_field(rows: Iterable[ZonePay]) -> list[ZonePay]:
    """A row for each zone, and facies, with all its wells together. It is in the first well's unit."""
    groups: dict[tuple[str, str], list[ZonePay]] = {}
    for each in rows:
        groups.setdefault((zone_key(each.zone), each.facies), []).append(each)
    unit = next((group[0].unit for group in groups.values()), "")
    zones = list(dict.fromkeys([zone_key(WHOLE_WELL), *(zone for zone, _ in groups)]))
    places = {zone: place for place, zone in enumerate(zones)}
    return [_total(groups[key], unit) for key in sorted(groups, key=lambda key: places[key[0]])]


def _total(rows: Sequence[ZonePay], unit: str) -> ZonePay:
    """A well in which a figure is blank adds nothing to it, nor to the gross that a level is a share of."""
    scales = [METRES[each.unit] / METRES[unit] for each in rows]

    def add(lengths: Iterable[float]) -> float:
        known = [length * scale for length, scale in zip(lengths, scales, strict=True) if not isnan(length)]
        return sum(known) if known else nan

    levels, remarks = [], [f"Wells: {len(rows):,}."]
    for title, parts in zip(LEVELS, zip(*(each.levels for each in rows), strict=True), strict=True):
        blank = [each.well for each, part in zip(rows, parts, strict=True) if isnan(part.thickness)]
        if blank and not any(list_first_few(blank) in remark for remark in remarks):
            remarks.append(f"{title} is unknown in {list_first_few(blank)}.")
        gross = add(
            nan if isnan(part.thickness) else each.gross for each, part in zip(rows, parts, strict=True)
        )
        weights = [part.thickness * scale for part, scale in zip(parts, scales, strict=True)]
        thickness = add(part.thickness for part in parts)
        logarithms = [log(part.geometric_permeability) for part in parts]
        level = Level(
            thickness=thickness,
            to_gross=thickness / gross if gross else nan,
            unknown=add(part.unknown for part in parts),
            shale=_weighted_mean([part.shale for part in parts], weights),
            porosity=_weighted_mean([part.porosity for part in parts], weights),
            permeability=_weighted_mean([part.permeability for part in parts], weights),
            geometric_permeability=exp(_weighted_mean(logarithms, weights)),
            phi_h=add(part.phi_h for part in parts),
            k_h=add(part.k_h for part in parts),
        )
        levels.append(level)
    pores = [each.pay.phi_h * scale for each, scale in zip(rows, scales, strict=True)]
    saturation = _weighted_mean([each.fluids.saturation for each in rows], pores)
    by_fluid = [add(each.fluids[at] for each in rows) for at in range(1, len(Fluids._fields))]
    remarks += _remark_on_sums(rows)
    return rows[0]._replace(
        well=WHOLE_FIELD,
        well_key="",
        unit=unit,
        ends=Ends(),
        gross=add(each.gross for each in rows),
        unlogged=add(each.unlogged for each in rows),
        unclassified=add(each.unclassified for each in rows),
        cored=add(each.cored for each in rows),
        net=levels[0],
        reservoir=levels[1],
        pay=levels[2],
        fluids=Fluids(saturation, *by_fluid),
        by_facies=tuple(map(add, zip(*(each.by_facies for each in rows), strict=True))),
        remarks=" ".join(remarks),
        net_low=nan,  # the ends of wells' ranges do not add up to those of the field's
        net_high=nan,
    )


def _remark_on_sums(rows: Sequence[ZonePay]) -> list[str]:
    """Which wells have rock of a level, but add nothing to one of its sums."""
    titles: dict[str, list[str]] = {}
    for title, level in _SUMS.items():
        sums = [(each, attrgetter(FIGURES[title])(each)) for each in rows if each.levels[level].thickness > 0]
        if 0 < len(blank := [each.well for each, own in sums if isnan(own)]) < len(sums):
            titles.setdefault(list_first_few(blank), []).append(title)
    return [f"Left out of {', '.join(sums)}: {wells}." for wells, sums in titles.items()]


def _weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    """Over those that are known."""
    known = [
        (value, weight)
        for value, weight in zip(values, weights, strict=True)
        if weight > 0 and not isnan(value)
    ]
    return (
        sum(value * weight for value, weight in known) / sum(weight for _, weight in known) if known else nan
    )


def pay_table(found: Iterable[ZonePay], scheme: Scheme, depth: str = "MD") -> DataFrame:
    how = "along hole" if depth == "MD" else "vertical"
    title = f"Pay summary. Thickness is {how}; Net low and Net high are an 80 % range"
    return make_table(title, *pay_rows(found, scheme))


def pay_rows(found: Iterable[ZonePay], scheme: Scheme) -> tuple[list[str], Iterator[list[Cell]]]:
    """The headings and rows of `pay_table`, which a batch writes without loading pandas."""
    found = list(found)
    has_gas = any(not isnan(each.fluids.gas_pay) for each in found)
    has_facies = any(each.facies for each in found)
    figures = {title: place for title, place in FIGURES.items() if has_gas or title not in GAS_FIGURES}
    fixed = ["Well", "Zone", *(["Facies"] if has_facies else []), *figures, "Unit", "Depths"]
    names = scheme.headings_beside(fixed)
    blocks = (found[start : start + _BLOCK_ROWS] for start in range(0, len(found), _BLOCK_ROWS))
    return [*fixed, *names, "Remarks"], (
        row for block in blocks for row in _cells_of(block, figures, has_facies)
    )


def _cells_of(found: Sequence[ZonePay], figures: Mapping[str, str], has_facies: bool) -> Iterator[list[Cell]]:
    read_figures, count = attrgetter(*figures.values()), len(figures)
    numbers = np.array([(*read_figures(each), *each.by_facies) for each in found])
    rounded = numbers.round(_DECIMALS)
    for at, title in enumerate(figures):
        if "permeability" in title:  # that of tight rock must not become 0
            rounded[:, at] = round_keeping_figures(numbers[:, at], _DECIMALS, _DECIMALS)
    for each, own in zip(found, (rounded + 0.0).tolist(), strict=True):
        place = [each.well, each.zone, *([each.facies or ALL_FACIES] if has_facies else [])]
        yield [*place, *own[:count], each.unit, each.reference, *own[count:], each.remarks]
