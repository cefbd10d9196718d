"""Gross, net, porosity, permeability and each facies' thickness, by well and zone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.model import Model
from lithoscope.engine.learning.net_range import NetRange
from lithoscope.engine.logs.roles import role_curves
from lithoscope.engine.logs.standard_inputs import standard_input
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_slices import ZoneSlice, slice_zones
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS

if TYPE_CHECKING:
    from pandas import DataFrame

FIGURES = {
    "Top": "top",
    "Base": "base",
    "Gross": "gross",
    "Net": "net",
    "Net low": "net_low",
    "Net high": "net_high",
    "Net to gross": "net_to_gross",
    "Unlogged": "unlogged",
    "Unclassified": "unclassified",
    "Mean porosity": "porosity",
    "Phi-h": "phi_h",
    "K-h": "k_h",
}
"""The table's columns of numbers, and what ZonePay calls each."""

_LEAST_MEASURED = 0.9  # of the net; with less, a sum over it would mostly be a guess
_DECIMALS = 4
_NO_PATH = "Vertical depth is unknown in part of it. Import a longer survey, or sum fewer depths."


class ZonePay(NamedTuple):
    """Thicknesses are in the well's depth unit. NaN is unknown, which is never the same as none."""

    well: str
    well_key: str
    unit: str
    zone: str
    top: float
    base: float
    gross: float
    unlogged: float
    unclassified: float
    """Logged, but given no facies, or lacking a log that a cut-off needs."""
    net: float
    net_low: float
    net_high: float
    porosity: float
    phi_h: float
    k_h: float
    by_facies: tuple[float, ...]
    remarks: str
    reference: str
    """Of the depths and thicknesses: MD, TVD or TVDSS."""

    @property
    def net_to_gross(self) -> float:
        return self.net / self.gross if self.gross else np.nan


@dataclass(frozen=True)
class PaySummer:
    """Sums up one well after another, in the same way."""

    scheme: Scheme
    options: PayOptions
    is_net: Mask | None
    net_range: NetRange | None = None

    @classmethod
    def for_scheme(cls, scheme: Scheme, options: PayOptions) -> Self:
        return cls(scheme, options, options.net_facies(scheme))

    @classmethod
    def for_model(cls, model: Model, options: PayOptions) -> Self:
        """With a range for net, if the model was calibrated for one."""
        summer, trials = cls.for_scheme(model.scheme, options), model.predictor.net_trials
        if trials is None or summer.is_net is None:
            return summer
        return replace(summer, net_range=trials.range_for(model.merging @ summer.is_net))

    def sum_well(self, well: Well, facies: FaciesLog | Floats) -> list[ZonePay]:
        """All its zones together, then each. Bare codes, such as core's, give net no range."""
        options = self.options
        if not options.selection.includes(well):
            return []
        samples = _Samples.read(well, facies, self)
        reference, known = options.depth, depth_references(well)
        if reference == "TVD" and known == ("MD", "TVDSS"):
            reference = "TVDSS"  # which gives the same thicknesses, and needs no elevation
        zones = slice_zones(well, options.selection, reference, options.zone_thickness)
        return [self._sum_zone(well, zone, samples, reference) for zone in zones]

    def _sum_zone(self, well: Well, zone: ZoneSlice, samples: _Samples, reference: str) -> ZonePay:
        rows, thickness = zone.rows, zone.thickness
        logged, decided = thickness[samples.is_logged[rows]].sum(), thickness[samples.is_decided[rows]].sum()
        in_net = thickness * samples.is_net[rows]
        net = float(in_net.sum()) if decided > 0 and self.is_net is not None else np.nan
        porosity = _mean_over(samples.porosity[rows], in_net)
        permeability = _mean_over(samples.permeability[rows], in_net)
        by_facies = np.bincount(samples.positions[rows] + 1, thickness, len(self.scheme.facies) + 1)[1:]
        low, high = self._range_of(net, zone, samples, well.metres)
        return ZonePay(
            well=well.name,
            well_key=well.key,
            unit=well.depth_unit,
            reference=reference,
            zone=zone.zone,
            top=zone.top,
            base=zone.base,
            gross=zone.gross,
            unlogged=float(np.maximum(zone.gross - logged, 0.0)),
            unclassified=float(logged - decided),
            net=net,
            net_low=low,
            net_high=high,
            porosity=porosity,
            phi_h=0.0 if net == 0 and samples.has_porosity else porosity * net,
            k_h=0.0 if net == 0 and samples.has_permeability else permeability * net,
            by_facies=tuple(by_facies.tolist()),
            remarks=f"{samples.remarks} {_NO_PATH}".strip() if np.isnan(zone.gross) else samples.remarks,
        )

    def _range_of(self, net: float, zone: ZoneSlice, samples: _Samples, metres: float) -> tuple[float, float]:
        """Only the model's own choice of facies is in doubt: not paint, and not a cut-off."""
        if self.is_net is not None and self.is_net.all():
            return net, net
        if self.net_range is None or samples.net_probability is None or np.isnan(net):
            return np.nan, np.nan
        probability = samples.net_probability[zone.rows]
        in_doubt = zone.thickness * ~np.isnan(probability)
        certain, doubtful = net - float(in_doubt @ samples.is_net[zone.rows]), float(in_doubt.sum())
        if doubtful <= 0:
            return net, net
        expected_share = float(in_doubt @ np.fmax(probability, 0.0)) / doubtful  # NaN counts as 0
        low, high = self.net_range.shares(expected_share, doubtful * metres)
        return min(certain + low * doubtful, net), max(certain + high * doubtful, net)


class _Samples(NamedTuple):
    positions: np.ndarray
    is_logged: Mask
    is_decided: Mask
    is_net: Mask
    net_probability: Floats | None
    """NaN where the model has no say."""
    porosity: Floats
    permeability: Floats
    has_porosity: bool
    has_permeability: bool
    remarks: str

    @classmethod
    def read(cls, well: Well, facies: FaciesLog | Floats, summer: PaySummer) -> Self:
        options, log = summer.options, facies.with_paint(well) if isinstance(facies, FaciesLog) else None
        positions = summer.scheme.positions(log.codes if log else np.asarray(facies))
        net_facies = np.zeros(len(summer.scheme.facies), bool) if summer.is_net is None else summer.is_net
        passes, is_known = options.cut_offs.mask(well), options.cut_offs.can_judge(well)
        is_logged = _has_logs(well) | (positions >= 0)
        if net_facies.all():  # the cut-offs alone decide, whether or not there is a facies
            is_net, is_decided = passes & is_logged, is_known & is_logged
        else:
            is_net_facies = np.append(net_facies, False)[positions]
            is_net, is_decided = is_net_facies & passes, (positions >= 0) & (is_known | ~is_net_facies)
        probability = None
        if log:
            probability = np.where(passes, log.probabilities @ net_facies, np.nan)
            if log.edited is not None:
                probability[log.edited] = np.nan
        porosity_name, porosity = options.porosity_in(well)
        permeability_name, permeability = options.permeability_in(well)
        remarks = [f"Porosity is {porosity_name}."] if porosity_name else []
        if permeability_name:
            remarks.append(f"Permeability is {permeability_name}.")
        if log and log.trained_here:
            remarks.append("Its core was in training.")
        if well.depth_unit_guessed:
            remarks.append("Its depth unit was guessed.")
        return cls(
            positions=positions,
            is_logged=is_logged,
            is_decided=is_decided,
            is_net=is_net,
            net_probability=probability,
            porosity=porosity,
            permeability=permeability,
            has_porosity=bool(porosity_name),
            has_permeability=bool(permeability_name),
            remarks=" ".join(remarks),
        )


def pay_table(found: Iterable[ZonePay], scheme: Scheme, depth: str = "MD") -> DataFrame:
    how = "along hole" if depth == "MD" else "vertical"
    title = f"Pay summary. Thickness is {how}; Net low and Net high are an 80 % range"
    return make_table(title, *pay_rows(found, scheme))


def pay_rows(found: Iterable[ZonePay], scheme: Scheme) -> tuple[list[str], list[list[Cell]]]:
    """The headings and rows of `pay_table`, which a batch writes without loading pandas."""
    fixed = ["Well", "Zone", *FIGURES, "Unit", "Depths"]
    names = [f"{facies.name} (facies)" if facies.name in fixed else facies.name for facies in scheme.facies]
    rows = [
        [
            each.well,
            each.zone,
            *_round([getattr(each, figure) for figure in FIGURES.values()]),
            each.unit,
            each.reference,
            *_round(each.by_facies),
            each.remarks,
        ]
        for each in found
    ]
    return [*fixed, *names, "Remarks"], rows


def _round(figures: Sequence[float]) -> list[Cell]:
    return [round(float(figure), _DECIMALS) + 0.0 for figure in figures]


def _has_logs(well: Well) -> Mask:
    """Where any log of the rock has a value. Depth and position are no logs."""
    roles = {curve: role for role in well.roles for curve in role_curves(well, role)}
    curves = [curve for curve, role in roles.items() if standard_input(role) and role not in ZONE_INPUTS]
    found = np.zeros(well.row_count, bool)
    for curve in curves or set(well.headings) - {well.core.curve, *roles}:
        found |= has_value(well.values(curve))
    return found


def _mean_over(values: Floats, thickness: Floats) -> float:
    is_measured = np.isfinite(values)
    measured = thickness @ is_measured
    if not measured >= max(_LEAST_MEASURED * thickness.sum(), 1e-9):
        return np.nan
    return float(thickness[is_measured] @ values[is_measured] / measured)
