"""Summing a well's net, reservoir and pay by zone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, isnan, nan
from typing import NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.facies.net_range import NetRange
from lithoscope.engine.learning.preparation import Preparation
from lithoscope.engine.logs.inputs.formulas import formulas_needed, refuse_false_facies, refuse_hidden_curve
from lithoscope.engine.logs.inputs.lineage import parameters_read
from lithoscope.engine.logs.vertical import vertical_depth_or_nan
from lithoscope.engine.summaries.pay_curves import USUAL_CURVES, Curves, PayCurves, suits_porosity
from lithoscope.engine.summaries.pay_flags import PayFlags
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_pay import (
    Ends,
    Fluids,
    Level,
    ZonePay,
)
from lithoscope.engine.summaries.zone_slices import ZoneSlice, slice_zones
from lithoscope.engine.wells.final_facies import FaciesInUse, FaciesSource, GivenFacies, note_unused_labels
from lithoscope.engine.wells.predictions import FaciesLog, note_stale_predictions, without_stale_predictions
from lithoscope.engine.wells.scheme import NO_FACIES, Scheme
from lithoscope.engine.wells.well import Well

_TITLES = {"porosity": "Porosity", "permeability": "Permeability", "saturation": "Sw", "shale": "Vsh"}
_LEAST_MEASURED = 0.9  # of a level; with less, a sum over it would mostly be a guess
_LEAST_CLIMB_M = 0.1
LEAST_PERMEABILITY = 1e-6  # mD; for the geometric mean, as 0 has no logarithm
_NO_PATH = "Vertical depth is unknown in part of it. Import a longer survey, or sum fewer depths."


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
    def for_model(cls, model: Model, options: PayOptions, with_range: bool = True) -> Self:
        """With a range for net, if the model was calibrated for one."""
        summer = replace(cls.for_scheme(model.scheme, options), preparation=model.preparation)
        trials = model.predictor.net_trials
        if trials is None or summer.is_net is None or not with_range:
            return summer
        return replace(summer, net_range=trials.range_for(model.merging @ summer.is_net))

    def prepare_well(self, well: Well, facies: FaciesInUse | Floats) -> Well:
        """As cut-offs read it. A log gives way to paint and core, and bare codes stand as they are."""
        well = without_stale_predictions(well)
        well = self.preparation.prepare_for_pay(well) if self.preparation else well
        in_use = GivenFacies(self.scheme, facies) if isinstance(facies, np.ndarray) else facies
        well = replace(well, facies_in_use=in_use)
        for formula in formulas_needed(self.options.input_names, well.formulas):
            refuse_hidden_curve(well, formula)
        for condition in self.options.conditions:
            refuse_false_facies(well, condition)
        return well

    def flag_well(self, well: Well, facies: FaciesInUse | Floats) -> PayFlags:
        return PayFlags(self.prepare_well(well, facies), self.options, self.is_net)

    def sum_well(self, well: Well, facies: FaciesInUse | Floats, by_facies: bool = False) -> list[ZonePay]:
        """All its zones together, then each, and after each its facies if asked.

        Only a model's log gives net a range.
        """
        if not self.options.selection.includes(well):
            return []
        return WellSums(self, well, facies).sum_zones(by_facies)


class ChosenCurves(NamedTuple):
    """The names of those that are summed in one zone; "" where none covers enough of it."""

    porosity: str
    permeability: str
    saturation: str
    shale: str

    def describe(self) -> list[str]:
        return [f"{title} is {name}." for title, name in zip(_TITLES.values(), self, strict=True) if name]


class _Sums(NamedTuple):
    """Over one level of one zone: its thickness, and each column of `WellSums` times thickness."""

    thickness: float
    measured: Mapping[object, float]
    """The thickness in which the column has values."""
    totals: Mapping[object, float]

    def covers(self, column: object) -> bool:
        return column in self.measured and self.measured[column] >= _LEAST_MEASURED * self.thickness > 0

    def mean(self, column: object) -> float:
        return self.totals[column] / self.measured[column] if self.covers(column) else nan


class WellSums:
    """One well's flags and curves, from which any part of it can be summed."""

    def __init__(self, summer: PaySummer, given: Well, facies: FaciesInUse | Floats) -> None:
        self._summer, self._log = summer, facies if isinstance(facies, FaciesLog) else None
        self.flags = flags = summer.flag_well(given, facies)
        self.well, options = flags.well, summer.options
        self.curves = PayCurves.read(flags.reader, options, flags.is_sound)
        self.zones = slice_zones(self.well, options.selection, flags.reference, options.zone_thickness)
        self._remarks = [*self._remark_on_well(given), *flags.remarks, *self.curves.remarks]
        is_outside = self._log.outside if self._log and self._log.outside is not None else False
        self._masks = {
            "logged": flags.is_logged,
            "could be net": flags.could_be_net,
            "unjudged": flags.is_unjudged,
            "known": flags.is_known,
            "outside": flags.is_logged & is_outside & (flags.sources <= FaciesSource.PREDICTION),
            "cored": flags.sources == FaciesSource.CORE,
        }
        for level, flag in enumerate(flags.levels):
            self._masks[f"decided {level}"] = ~np.isnan(flag)
            if level:
                self._masks[f"unjudged {level}"] = (flags.levels[level - 1] == 1) & np.isnan(flag)
        # Every sum of a zone is then one product of matrices, as a field has many thousands of zones.
        self._mask_matrix = np.column_stack(list(self._masks.values()))
        self._level_matrix = np.column_stack([flag == 1 for flag in self._flags_to_sum()])
        self._columns = self._columns_to_sum()
        self._is_summed = self._level_matrix[:, 0]
        self._place_in_net = np.cumsum(self._is_summed) - 1
        values = np.column_stack(
            [np.ones(self._is_summed.sum()), *(each[self._is_summed] for each in self._columns.values())]
        )
        self._value_matrix = np.hstack([np.isfinite(values), np.where(np.isfinite(values), values, 0.0)])

    def sum_zones(self, by_facies: bool = False) -> list[ZonePay]:
        rows = []
        for zone, ends in zip(self.zones, self._find_ends(), strict=True):
            whole, chosen = self._sum_slice(zone, ends)
            rows.append(whole)
            for name, part in self.slice_by_facies(zone).items() if by_facies else ():
                rows.append(self._sum_slice(part, ends, chosen)[0]._replace(facies=name))
        return rows

    def slice_by_facies(self, zone: ZoneSlice) -> dict[str, ZoneSlice]:
        """By name, each facies' share of the zone. Its gross is the thickness of that facies."""
        names = [*(facies.name for facies in self._summer.scheme.facies), NO_FACIES]
        positions, slices = self.flags.positions, {}
        for position in [*range(len(names) - 1), -1]:
            is_own = (positions[zone.rows] == position) & self.flags.is_logged[zone.rows]
            if (gross := float(zone.thickness[is_own].sum())) > 0:
                own = zone._replace(rows=zone.rows[is_own], thickness=zone.thickness[is_own], gross=gross)
                slices[names[position]] = own
        return slices

    def choose_curves(self, zone: ZoneSlice) -> ChosenCurves:
        return self._choose_curves(self._sum_levels(zone), [])

    def _flags_to_sum(self) -> list[Floats]:
        """The three levels and, if there is a gas contact, the gas and the oil in pay."""
        pay, is_gas = self.flags.levels[2], self.flags.is_gas
        return [*self.flags.levels, *([] if is_gas is None else [pay * is_gas, pay * (1 - is_gas)])]

    def _columns_to_sum(self) -> dict[object, Floats]:
        curves = self.curves
        kinds = {kind: getattr(curves, kind) for kind in ChosenCurves._fields}
        columns: dict[object, Floats] = {
            (kind, name): values for kind, found in kinds.items() for name, values in found.items()
        }
        for name, values in curves.typical_permeability.items():
            columns["logarithm", name] = np.log(np.maximum(values, LEAST_PERMEABILITY))
        for porosity, pores in curves.porosity.items():
            for saturation, water in curves.saturation.items():
                columns["pores", porosity, saturation] = np.where(np.isnan(water), np.nan, pores)
                columns["water", porosity, saturation] = pores * water
        return columns

    def _sum_levels(self, zone: ZoneSlice) -> list[_Sums]:
        is_net = self._is_summed[zone.rows]
        rows = zone.rows[is_net]
        weights = self._level_matrix[rows].T * zone.thickness[is_net]
        count = len(self._columns) + 1
        return [
            _Sums(
                sums[0],
                dict(zip(self._columns, sums[1:count], strict=True)),
                dict(zip(self._columns, sums[count + 1 :], strict=True)),
            )
            for sums in (weights @ self._value_matrix[self._place_in_net[rows]]).tolist()
        ]

    def _sum_slice(
        self, zone: ZoneSlice, ends: Ends, chosen: ChosenCurves | None = None
    ) -> tuple[ZonePay, ChosenCurves]:
        """A part of a zone is given the curves that were `chosen` for the whole, and has no range."""
        well, is_whole = self.well, chosen is None
        sizes = dict(zip(self._masks, (zone.thickness @ self._mask_matrix[zone.rows]).tolist(), strict=True))
        sums, remarks = self._sum_levels(zone), self._remark_on_zone(zone, sizes)
        thicknesses = self._find_thicknesses(sums, sizes)
        if chosen is None:
            chosen = self._choose_curves(sums if not isnan(thicknesses[0]) else [], remarks)
        levels: list[Level] = []
        for at, flag in enumerate(self.flags.levels):
            if at and flag is self.flags.levels[at - 1]:  # it has no cut-off of its own
                levels.append(levels[-1])
            else:
                levels.append(
                    _make_level(sums[at], thicknesses[at], zone.gross, sizes[f"decided {at}"], chosen)
                )
        net, reservoir, pay = levels
        if zone.climb * well.metres >= _LEAST_CLIMB_M:
            remarks.append(f"The hole climbs {zone.climb:.1f} {well.depth_unit}; each depth counts once.")
        positions = self.flags.positions[zone.rows] + 1
        low, high = self._range_of(net.thickness, zone, sizes["known"] > 0) if is_whole else (nan, nan)
        row = ZonePay(
            well=well.name,
            well_key=well.key,
            unit=well.depth_unit,
            reference=self.flags.reference,
            zone=zone.zone,
            ends=ends,
            gross=zone.gross,
            unlogged=_remainder(zone.gross, sizes["logged"]),
            unclassified=_remainder(sizes["logged"], sizes["decided 0"]),
            cored=nan if isinstance(well.facies_in_use, GivenFacies) else sizes["cored"],
            net=net,
            reservoir=reservoir,
            pay=pay,
            fluids=_make_fluids(sums[2:], pay, chosen),
            by_facies=tuple(
                np.bincount(positions, zone.thickness, len(self._summer.scheme.facies) + 1)[1:].tolist()
            ),
            remarks=" ".join([*remarks, *self._remarks, *chosen.describe()]) if is_whole else "",
            net_low=low,
            net_high=high,
        )
        return row, chosen

    def _find_thicknesses(self, sums: Sequence[_Sums], sizes: Mapping[str, float]) -> list[float]:
        """Of each level. To find none in a small part of the rock is not to know that there is none."""
        decided, net = sizes["decided 0"], sums[0].thickness
        is_mostly_unknown = 2 * sizes["unjudged"] > sizes["could be net"] or 2 * decided < sizes["logged"]
        if self._summer.is_net is None or not decided > 0 or (net == 0 and is_mostly_unknown):
            return [nan] * 3
        found = [net]
        for level in 1, 2:
            own, is_mostly_unknown = sums[level].thickness, not 2 * sizes[f"unjudged {level}"] <= found[-1]
            found.append(nan if own == 0 and is_mostly_unknown else own)
        return found

    def _choose_curves(self, sums: Sequence[_Sums], remarks: list[str]) -> ChosenCurves:
        """Each is the first that covers the net or, failing that, the reservoir or the pay."""

        def choose(kind: str, curves: Curves, levels: Sequence[_Sums]) -> str:
            if not (curves and levels):
                return ""
            covering = (name for level in levels for name in curves if level.covers((kind, name)))
            name = next(covering, "") if levels[0].thickness else next(iter(curves))
            if levels[0].thickness and not levels[0].covers((kind, name)):
                where = "pay" if kind == "saturation" else "net"
                remarks.append(
                    f"{_TITLES[kind]} is missing in too much of the {where}: {list_first_few(list(curves))}."
                )
            return name

        curves, is_named = self.curves, bool(self._summer.options.saturation)
        porosity = choose("porosity", curves.porosity, sums[:3])
        saturations = {
            name: each
            for name, each in curves.saturation.items()
            if is_named or suits_porosity(name, porosity)
        }
        return ChosenCurves(
            porosity,
            choose("permeability", curves.permeability, sums[:3]),
            choose("saturation", saturations, sums[2:3]),
            choose("shale", curves.shale, sums[:3]),
        )

    def _find_ends(self) -> list[Ends]:
        measured = np.array([zone.measured for zone in self.zones]).reshape(-1, 2)
        below_sea = vertical_depth_or_nan(self.well, "TVDSS", measured.ravel()).reshape(-1, 2)
        pairs = zip(self.zones, below_sea.tolist(), strict=True)
        return [Ends(zone.top, zone.base, *zone.measured, *ends) for zone, ends in pairs]

    @cached_property
    def _net_probability(self) -> Floats:
        """NaN where the model has no say: in paint, in core, and in rock that fails the cut-off."""
        assert self._log and self._summer.is_net is not None
        is_in_doubt = self.flags.passes & (self.flags.sources == FaciesSource.PREDICTION)
        return np.where(is_in_doubt, self._log.probabilities @ self._summer.is_net, np.nan)

    def _range_of(self, net: float, zone: ZoneSlice, is_any_known: bool) -> tuple[float, float]:
        summer, metres = self._summer, self.well.metres
        if summer.is_net is not None and summer.is_net.all():
            return net, net
        if self._log is None or isnan(net) or not is_any_known:
            return nan, nan
        probability = self._net_probability[zone.rows]
        in_doubt = zone.thickness * ~np.isnan(probability)
        doubtful, predicted = float(in_doubt.sum()), float(in_doubt @ self._is_summed[zone.rows])
        if doubtful <= 0:
            return net, net
        if summer.net_range is None:
            return nan, nan
        expected = float(in_doubt @ np.fmax(probability, 0.0))  # NaN counts as 0
        low, high = summer.net_range.ends(doubtful * metres, expected * metres, predicted * metres)
        return min(net - predicted + low / metres, net), max(net - predicted + high / metres, net)

    def _remark_on_zone(self, zone: ZoneSlice, sizes: Mapping[str, float]) -> list[str]:
        unit, remarks = self.well.depth_unit, []
        if sizes["unjudged"] >= 0.01 * sizes["could be net"] > 0:
            remarks.append(f"The cut-off lacks a log in {sizes['unjudged']:.1f} {unit} that could be net.")
        for level, name in (1, "reservoir"), (2, "pay"):
            if (unjudged := sizes[f"unjudged {level}"]) >= 0.01 * sizes["could be net"] > 0:
                remarks.append(f"{unjudged:.1f} {unit} could be {name}, but cannot be judged.")
        if sizes["outside"] >= 0.05:
            remarks.append(f"{sizes['outside']:.1f} {unit} lie outside the model's cored interval.")
        return [*remarks, _NO_PATH] if isnan(zone.gross) else remarks

    def _remark_on_well(self, given: Well) -> list[str]:
        well, log, scheme, remarks = self.well, self._log, self._summer.scheme, []
        if log and log.trained_here:
            remarks.append("Its core was in training.")
        if well.depth_unit_guessed:
            remarks.append("Its depth unit was guessed.")
        if log:
            remarks += note_unused_labels(well, scheme)
        names = [*self._summer.options.input_names, *USUAL_CURVES]
        if not well.tops and (
            by_zone := [each.name for each in parameters_read(well, names) if each.is_by_zone]
        ):
            remarks.append(f"It has no tops, so no zone's {list_first_few(by_zone)} holds in it.")
        own = {formula.name for formula in given.formulas}
        borrowed = [each.name for each in formulas_needed(names, well.formulas) if each.name not in own]
        return [
            *remarks,
            *note_stale_predictions(given),
            *(f"{name} is the model's formula." for name in borrowed),
        ]


def _remainder(whole: float, part: float) -> float:
    return whole if isnan(whole) else max(whole - part, 0.0)


def _make_level(sums: _Sums, thickness: float, gross: float, decided: float, chosen: ChosenCurves) -> Level:
    """A sum is the mean, where its curve has values, times the whole thickness."""
    unknown = _remainder(gross, decided)
    if isnan(thickness):
        return Level(nan, nan, unknown)
    porosity = sums.mean(("porosity", chosen.porosity))
    permeability = sums.mean(("permeability", chosen.permeability))
    return Level(
        thickness=thickness,
        to_gross=thickness / gross if gross else nan,
        unknown=unknown,
        shale=sums.mean(("shale", chosen.shale)),
        porosity=porosity,
        permeability=permeability,
        geometric_permeability=exp(sums.mean(("logarithm", chosen.permeability))),
        phi_h=0.0 if chosen.porosity and not thickness else porosity * thickness,
        k_h=0.0 if chosen.permeability and not thickness else permeability * thickness,
    )


def _make_fluids(sums: Sequence[_Sums], pay: Level, chosen: ChosenCurves) -> Fluids:
    """`sums` are those of pay and, if there is a gas contact, of its gas and its oil."""
    if isnan(pay.thickness) or not (chosen.saturation or sums[1:]):
        return Fluids()

    def sum_hydrocarbons(part: _Sums) -> tuple[float, float]:
        pores, water = (part.mean((kind, chosen.porosity, chosen.saturation)) for kind in ("pores", "water"))
        if chosen.porosity and chosen.saturation and (not part.thickness or pores == 0):
            return nan, 0.0
        return water / pores, part.mean(("porosity", chosen.porosity)) * part.thickness * (1 - water / pores)

    fluids = Fluids(*sum_hydrocarbons(sums[0]))
    if not sums[1:] or sums[1].thickness + sums[2].thickness < _LEAST_MEASURED * pay.thickness:
        return fluids
    gas, oil = sums[1:]
    return fluids._replace(
        gas_pay=gas.thickness,
        oil_pay=oil.thickness,
        gas_hcpt=sum_hydrocarbons(gas)[1],
        oil_hcpt=sum_hydrocarbons(oil)[1],
    )
