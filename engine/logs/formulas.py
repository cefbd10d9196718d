"""Defining formulas, and fixing how they read a field's wells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.expressions import check_kinds, parse_expression
from lithoscope.engine.logs.inputs import (
    DEPTH_NAMES,
    curve_for,
    has_input,
    holds_text,
    names_read,
    unknown_input,
)
from lithoscope.engine.logs.standard_inputs import standard_input
from lithoscope.engine.wells.formula import Formula
from lithoscope.engine.wells.well import Well

_NAME_AND_UNIT = re.compile(r"(?P<name>[^\[\]()]+)(?:[\[(](?P<unit>.*)[\])])?")
_NAME = re.compile(r"[^\W\d]\w{0,31}")


def parse_formula(definition: str) -> Formula:
    """From `NAME = FORMULA`, or `NAME [unit] = FORMULA`."""
    left, equals, expression = definition.partition("=")
    if not equals or not (match := _NAME_AND_UNIT.fullmatch(left.strip())):
        raise LithoscopeError(f'"{definition[:60]}" is not a definition. Write it as NAME=FORMULA.')
    return Formula(match["name"].strip(), expression.strip(), (match["unit"] or "").strip())


def add_formula(formulas: Sequence[Formula], new: Formula, wells: Sequence[Well]) -> tuple[Formula, ...]:
    """The formulas with a new one, in place of any of its name, once it is shown to work in the wells."""
    if not _NAME.fullmatch(new.name):
        raise LithoscopeError(
            f'"{new.name[:40]}" cannot name a formula. Use letters, digits and _, as in VSH.'
        )
    if standard_input(new.name) or new.name.casefold() in DEPTH_NAMES:
        raise LithoscopeError(f"{new.name} already means something in every well. Choose another name.")
    by_name = {each.name.casefold(): each for each in [*formulas, new]}
    check_formula(new, tuple(by_name.values()), wells)
    return tuple(by_name.values())


def check_formula(formula: Formula, formulas: Sequence[Formula], wells: Sequence[Well]) -> None:
    """Refuse a formula that is malformed, or that reads something which none of the wells has."""
    defined = {each.name.casefold() for each in formulas}
    for name in names_read(formula, formulas):
        if wells and name.casefold() not in defined and not any(has_input(well, name) for well in wells):
            if standard_input(name):
                raise LithoscopeError(f"No well has {name}, which {formula.name} needs. Assign it a curve.")
            raise unknown_input(name, wells)

    def is_text(name: str) -> bool:
        holder = next((well for well in wells if has_input(well, name)), None)
        return name.casefold() not in defined and holder is not None and holds_text(holder, name)

    if wells:
        check_kinds(parse_expression(formula.expression), is_text)


def define(wells: Sequence[Well], *definitions: str | Formula) -> list[Well]:
    """The wells with formulas such as `"VSH = (GR - 20) / 100"`, which can then be used as curves are."""
    formulas = tuple({each.name: each for well in wells for each in well.formulas}.values())
    for definition in definitions:
        new = parse_formula(definition) if isinstance(definition, str) else definition
        formulas = add_formula(formulas, new, wells)
    return [replace(well, formulas=formulas) for well in wells]


def formulas_needed(names: Iterable[str], formulas: Sequence[Formula]) -> list[Formula]:
    """Those of the formulas that the names are, or build on."""
    keys = {name.casefold() for name in names}
    named = [each for each in formulas if each.name.casefold() in keys]
    keys |= {name.casefold() for each in named for name in names_read(each, formulas)}
    return [each for each in formulas if each.name.casefold() in keys]


def fix_units(formula: Formula, wells: Sequence[Well]) -> Formula:
    """The formula with the units that these wells give it, so that it reads other wells in the same way."""
    names = [name for name in parse_expression(formula.expression).names if not standard_input(name)]
    units = {name.casefold(): unit for name in names if (unit := stated_unit(wells, name))}
    formula = replace(formula, curve_units={**units, **formula.curve_units})
    if formula.depth_unit or not any(name.casefold() in DEPTH_NAMES for name in names):
        return formula
    return replace(formula, depth_unit=shared_depth_unit(wells, formula.expression))


def shared_depth_unit(wells: Sequence[Well], what: str) -> str:
    """The wells' one depth unit, in which the depths in `what` are then meant."""
    if len(units := {well.depth_unit for well in wells}) > 1:
        raise LithoscopeError(
            f"The wells are in {' and '.join(sorted(units))}, so the depths in {what} are ambiguous. "
            "Use wells with one depth unit, or choose by zone."
        )
    return next(iter(units), "")


def stated_unit(wells: Sequence[Well], name: str) -> str:
    """The unit that most of the wells state for a curve."""
    units = [well.headings[curve].unit for well in wells if (curve := curve_for(well, name))]
    return max(sorted(set(units) - {""}), key=units.count, default="")
