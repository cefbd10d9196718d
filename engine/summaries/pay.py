"""Gross, net, porosity, permeability and each facies' thickness, by well and zone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import MissingCurve
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.tables import Cell, make_table
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.net_range import NetRange
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.inputs.formulas import formulas_needed, refuse_hidden_curve
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.roles.values import role_curves
from lithoscope.engine.logs.vertical import depth_references
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_slices import ZoneSlice, slice_zones
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.predictions import FaciesLog, note_stale_predictions, without_stale_predictions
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
_LEAST_CLIMB_M = 0.1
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
    """Logged, but left out, given no facies, or lacking a log that a cut-off needs."""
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
    preparation: Preparation | None = None
    """That of the model whose facies are summed."""

    @classmethod
    def for_scheme(cls, scheme: Scheme, options: PayOptions) -> Self:
        return cls(scheme, options, options.net_facies(scheme))

    @classmethod
    def for_model(cls, model: Model, options: PayOptions) -> Self:
        """With a range for net, if the model was calibrated for one."""
        summer = replace(cls.for_scheme(model.scheme, options), preparation=model.preparation)
        trials = model.predictor.net_trials
        if trials is None or summer.is_net is None:
            return summer
        return replace(summer, net_range=trials.range_for(model.merging @ summer.is_net))

    def sum_well(self, well: Well, facies: FaciesLog | Floats) -> list[ZonePay]:
        """All its zones together, then each. Bare codes, such as core's, give net no range."""
        options = self.options
        if not options.selection.includes(well):
            return []
        stale, well = note_stale_predictions(well), without_stale_predictions(well)
        own = {formula.name for formula in well.formulas}
        well = self.preparation.prepare_for_pay(well) if self.preparation else well
        used = formulas_needed(options.input_names, well.formulas)
        for formula in used:
            refuse_hidden_curve(well, formula)
        borrowed = [f"{each.name} is the model's formula." for each in used if each.name not in own]
        samples = _Samples(well, facies, self)
        samples.remarks.extend(stale + borrowed)
        reference, known = options.depth, depth_references(well)
        if reference == "TVD" and known == ("MD", "TVDSS"):
            reference = "TVDSS"  # which gives the same thicknesses, and needs no elevation
        zones = slice_zones(well, options.selection, reference, options.zone_thickness)
        return [self._sum_zone(well, zone, samples, reference) for zone in zones]

    def _sum_zone(self, well: Well, zone: ZoneSlice, samples: _Samples, reference: str) -> ZonePay:
        rows, thickness = zone.rows, zone.thickness
        logged, decided = thickness[samples.is_logged[rows]].sum(), thickness[samples.is_decided[rows]].sum()
        in_net = thickness * samples.is_net[rows]
        net, remarks = float(in_net.sum()), []
        could_be_net, unjudged = thickness @ samples.could_be_net[rows], thickness @ samples.is_unjudged[rows]
        # To find no net in a small part of the rock is not to know that there is none.
        is_mostly_unknown = 2 * unjudged > could_be_net or 2 * decided < logged
        if self.is_net is None or not decided > 0 or (net == 0 and is_mostly_unknown):
            net = np.nan
        if unjudged >= 0.01 * could_be_net > 0:
            remarks.append(f"The cut-off lacks a log in {unjudged:.1f} {well.depth_unit} that could be net.")
        if outside := thickness @ samples.is_outside[rows]:
            remarks.append(f"{outside:.1f} {well.depth_unit} lie outside the model's cored interval.")
        porosity, phi_h = _sum_over(samples.porosities, rows, in_net, net, "Porosity", remarks)
        _, k_h = _sum_over(samples.permeabilities, rows, in_net, net, "Permeability", remarks)
        if np.isnan(zone.gross):
            remarks.append(_NO_PATH)
        elif zone.climb * well.metres >= _LEAST_CLIMB_M:
            remarks.append(f"The hole climbs {zone.climb:.1f} {well.depth_unit}; each depth counts once.")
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
            phi_h=phi_h,
            k_h=k_h,
            by_facies=tuple(by_facies.tolist()),
            remarks=" ".join([*remarks, *samples.remarks]),
        )

    def _range_of(self, net: float, zone: ZoneSlice, samples: _Samples, metres: float) -> tuple[float, float]:
        """Only the model's own choice of facies is in doubt: not paint, and not a cut-off."""
        if self.is_net is not None and self.is_net.all():
            return net, net
        is_any_known = zone.thickness @ samples.is_known[zone.rows] > 0
        if self.net_range is None or samples.net_probability is None or np.isnan(net) or not is_any_known:
            return np.nan, np.nan
        probability = samples.net_probability[zone.rows]
        in_doubt = zone.thickness * ~np.isnan(probability)
        certain, doubtful = net - float(in_doubt @ samples.is_net[zone.rows]), float(in_doubt.sum())
        if doubtful <= 0:
            return net, net
        expected = float(in_doubt @ np.fmax(probability, 0.0))  # NaN counts as 0
        low, high = self.net_range.ends(doubtful * metres, expected * metres, (net - certain) * metres)
        return min(certain + low / metres, net), max(certain + high / metres, net)


class _Samples:
    """What is known of each sample of one well."""

    def __init__(self, well: Well, facies: FaciesLog | Floats, summer: PaySummer) -> None:
        options, log = summer.options, facies.with_paint(well) if isinstance(facies, FaciesLog) else None
        self.positions = summer.scheme.positions(log.codes if log else np.asarray(facies))
        net_facies = np.zeros(len(summer.scheme.facies), bool) if summer.is_net is None else summer.is_net
        is_painted = log.edited if log and log.edited is not None else np.zeros(well.row_count, bool)
        self._is_sound = ~left_out_mask(well)
        self.is_logged = _has_logs(well) | (self.positions >= 0)
        self.is_outside = self.is_logged & (log.outside if log and log.outside is not None else False)
        # Paint vouches for the facies of rock that is left out, but not for its logs.
        is_trusted = self._is_sound | is_painted
        has_say = (self.is_logged if net_facies.all() else self.positions >= 0) & is_trusted
        self.could_be_net = has_say if net_facies.all() else has_say & net_facies[self.positions]
        """Where the rock is of a net facies, and is not left out."""
        self.is_known = options.cut_offs.can_judge(well) & (self._is_sound | (not options.cut_offs))
        """Where it is known whether the rock passes the cut-offs."""
        self.is_unjudged = self.could_be_net & ~self.is_known
        """Where it could be net, but lacks a log that a cut-off needs."""
        self.is_decided = has_say & ~self.is_unjudged
        passes = options.cut_offs.mask(well) & self.is_known
        self.is_net = self.could_be_net & passes
        is_in_doubt = passes & ~is_painted
        self.net_probability = np.where(is_in_doubt, log.probabilities @ net_facies, np.nan) if log else None
        """NaN where the model has no say."""
        self.remarks = _remark_on(well, log)
        self.porosities = self._read_curves(well, options.porosities_in)
        self.permeabilities = self._read_curves(well, options.permeabilities_in)

    def _read_curves(self, well: Well, find: Callable[[Well], dict[str, Floats]]) -> dict[str, Floats]:
        try:
            return {name: np.where(self._is_sound, values, np.nan) for name, values in find(well).items()}
        except MissingCurve as doubt:  # net does not depend on it
            self.remarks.append(str(doubt))
            return {}


def _remark_on(well: Well, log: FaciesLog | None) -> list[str]:
    remarks = []
    if log and log.trained_here:
        remarks.append("Its core was in training.")
    if well.depth_unit_guessed:
        remarks.append("Its depth unit was guessed.")
    return remarks + (log.note_unused_paint(well) if log else [])


def pay_table(found: Iterable[ZonePay], scheme: Scheme, depth: str = "MD") -> DataFrame:
    how = "along hole" if depth == "MD" else "vertical"
    title = f"Pay summary. Thickness is {how}; Net low and Net high are an 80 % range"
    return make_table(title, *pay_rows(found, scheme))


def pay_rows(found: Iterable[ZonePay], scheme: Scheme) -> tuple[list[str], list[list[Cell]]]:
    """The headings and rows of `pay_table`, which a batch writes without loading pandas."""
    fixed = ["Well", "Zone", *FIGURES, "Unit", "Depths"]
    names = [f"{facies.name} (facies)" if facies.name in fixed else facies.name for facies in scheme.facies]
    rows: list[list[Cell]] = []
    for each in found:
        figures, by_facies = _round(getattr(each, name) for name in FIGURES.values()), _round(each.by_facies)
        rows.append([each.well, each.zone, *figures, each.unit, each.reference, *by_facies, each.remarks])
    return [*fixed, *names, "Remarks"], rows


def _round(figures: Iterable[float]) -> list[float]:
    return [round(float(figure), _DECIMALS) + 0.0 for figure in figures]


def _has_logs(well: Well) -> Mask:
    """Where any log of the rock has a value. Depth and position are no logs."""
    roles = {curve: role for role in well.roles for curve in role_curves(well, role)}
    curves = [curve for curve, role in roles.items() if standard_input(role) and role not in ZONE_INPUTS]
    found = np.zeros(well.row_count, bool)
    for curve in curves or set(well.headings) - {well.core.curve, *roles}:
        found |= has_value(well.values(curve))
    return found


def _sum_over(
    curves: Mapping[str, Floats], rows: Ints, in_net: Floats, net: float, title: str, remarks: list[str]
) -> tuple[float, float]:
    """The mean over the net of the first curve that covers it, and that times the net. A remark names it."""
    for name, values in curves.items():
        is_measured = np.isfinite(values[rows])
        measured = in_net @ is_measured
        if net == 0 or measured >= _LEAST_MEASURED * net:
            remarks.append(f"{title} is {name}.")
            mean = float(in_net[is_measured] @ values[rows][is_measured] / measured) if net else np.nan
            return mean, mean * net if net else 0.0
    if curves and net > 0:
        remarks.append(f"{title} is missing in too much of the net: {list_first_few(list(curves))}.")
    return np.nan, np.nan
