"""How net, reservoir and pay change as the limit on one curve moves, with the other cut-offs as they are."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.tables import Cell
from lithoscope.engine.logs.inputs.expressions import parse_expression, split_conditions
from lithoscope.engine.logs.inputs.values import (
    formula_can_read,
    holds_text,
    input_for,
    read_in_formula,
    unknown_input,
)
from lithoscope.engine.logs.roles.curve_units import FRACTION, PERMEABILITY, POROSITY
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.pay_flags import LEVELS
from lithoscope.engine.summaries.zone_slices import slice_zones
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.final_facies import FaciesInUse
from lithoscope.engine.wells.well import Well

SWEEP_TITLE = "Thickness in all the wells together, as one limit moves"
_WELLS_CONSULTED = 20
_STEPS = 40
_SIGNS: dict[type, str] = {ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<="}
_COMPARE = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}


@dataclass(frozen=True)
class CutOffSweep:
    curve: str
    unit: str
    sign: str
    """Rock passes where `curve sign limit` holds."""
    limits: Floats
    is_log: bool
    level: int
    """The first of the `LEVELS` that the limit holds for."""
    summer: PaySummer
    """Without its own conditions on the curve."""
    depth_unit: str

    @classmethod
    def plan(cls, summer: PaySummer, curve: str, wells: Sequence[Well]) -> Self:
        """The wells, as cut-offs read them, set the limits. A curve in no cut-off limits reservoir."""
        holders = [well for well in wells if formula_can_read(well, curve)][:_WELLS_CONSULTED]
        if not holders:
            raise unknown_input(curve, wells)
        if holds_text(holders[0], curve):
            raise LithoscopeError(f"{curve} holds names, so it has no limit to vary. Choose a measurement.")
        first, meaning = read_in_formula(holders[0], curve), input_for(holders[0], curve)
        unit = FRACTION if first.is_fraction else "mD" if first.quantity == PERMEABILITY else first.unit
        values = np.concatenate(
            [read_in_formula(well, curve).in_unit(unit, curve, well).values for well in holders]
        )
        is_log = bool(meaning and meaning.scale == "log")
        limits = _choose_limits(values, is_log, curve)
        summer, level, sign = _take_out_conditions(summer, curve)
        sign = sign or (">" if is_log or first.quantity == POROSITY else "<")
        return cls(curve, unit, sign, limits, is_log, level, summer, wells[0].depth_unit)

    def sum_well(self, well: Well, facies: FaciesInUse | Floats) -> Floats:
        """Limit by level: the thickness in metres. Rock that cannot be judged does not count."""
        options, thicknesses = self.summer.options, np.zeros((len(self.limits), len(LEVELS)))
        if not options.selection.includes(well):
            return thicknesses
        flags = self.summer.flag_well(well, facies)
        well = flags.well
        values = read_in_formula(well, self.curve).in_unit(self.unit, self.curve, well).values
        passes = _COMPARE[self.sign](values, self.limits[:, None]) & flags.is_sound
        for zone in slice_zones(well, options.selection, flags.reference, options.zone_thickness)[:1]:
            metres = np.nan_to_num(zone.by_sample(well.row_count)) * well.metres
            for level, flag in enumerate(flags.levels):
                kept = (flag == 1) & (passes | (level < self.level))
                if options.min_bed:
                    kept = np.array([flags.drop_thin_beds(each.astype(float)) == 1 for each in kept])
                thicknesses[:, level] = np.einsum("ls,s->l", kept, metres)
        return thicknesses

    def table_rows(self, by_well: Iterable[Floats]) -> tuple[list[str], list[list[Cell]]]:
        """Headings and rows, for all the wells together."""
        total = (sum(by_well, np.zeros((len(self.limits), len(LEVELS)))) / METRES[self.depth_unit]).round(4)
        heading = f"{self.curve} {self.sign} ({self.unit})" if self.unit else f"{self.curve} {self.sign}"
        rows = [
            [limit, *own, self.depth_unit]
            for limit, own in zip(self.limits.tolist(), total.tolist(), strict=True)
        ]
        return [heading, *LEVELS, "Unit"], rows


def _choose_limits(values: Floats, is_log: bool, curve: str) -> Floats:
    """Round numbers across the curve's values."""
    values = values[values > 0] if is_log else values[np.isfinite(values)]
    low, high = np.percentile(np.log10(values) if is_log else values, [0.5, 99.5]) if len(values) else (0, 0)
    if low == high:
        raise LithoscopeError(f"{curve} does not vary, so there is no limit to try.")
    decade = 10 ** np.floor(np.log10((high - low) / _STEPS))
    step = decade * next(size for size in (1, 2, 5, 10) if size * decade * _STEPS >= high - low)
    limits = np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
    return np.array([float(f"{10**limit:.3g}" if is_log else f"{limit:.10g}") for limit in limits])


def _take_out_conditions(summer: PaySummer, curve: str) -> tuple[PaySummer, int, str]:
    """The summer without one condition such as `PHIE > 0.1`; the level of that condition; and its sign."""
    options = summer.options
    for level, text in enumerate([options.selection.where, options.reservoir, options.pay]):
        conditions = split_conditions(text) if text else []
        for condition in conditions:
            if sign := _sign_against(condition, curve):
                rest = " and ".join(f"({each})" for each in conditions if each is not condition)
                if level == 0:
                    options = replace(options, selection=replace(options.selection, where=rest))
                else:
                    recorded = (*options.recorded, replace(options.formula_of(text), expression=rest))
                    options = replace(options, reservoir=rest) if level == 1 else replace(options, pay=rest)
                    options = replace(options, recorded=recorded)
                return replace(summer, options=options), level, sign
    for cut_off in options.conditions:
        if curve.casefold() in map(str.casefold, parse_expression(cut_off.expression).names):
            raise LithoscopeError(
                f'The limit on {curve} cannot be taken out of "{cut_off.expression}". '
                f"Write it as {curve} > LIMIT or {curve} < LIMIT, and join it to the rest with and."
            )
    return summer, 1, ""


def _sign_against(condition: str, curve: str) -> str:
    """How the condition compares the curve with a limit; "" if it is not of that kind."""
    expression = parse_expression(condition)
    match expression.tree:
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            for side, signs in (left, "<>"), (right, "><"):
                if (
                    isinstance(side, ast.Name)
                    and expression.names[int(side.id[1:])].casefold() == curve.casefold()
                ):
                    return _SIGNS[type(sign)].translate(str.maketrans("<>", signs))
    return ""
