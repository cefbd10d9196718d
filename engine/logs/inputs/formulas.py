"""Defining formulas, and fixing how they read a field's wells."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from lithoscope.engine.base.digests import digest
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import commonest_text, list_first_few, name_key
from lithoscope.engine.logs.inputs.expression_units import UnitPlan
from lithoscope.engine.logs.inputs.expressions import (
    Categories,
    check_kinds,
    find_compared_texts,
    parse_expression,
)
from lithoscope.engine.logs.inputs.parameter_values import parameter_named
from lithoscope.engine.logs.inputs.standard import ZONE, standard_input
from lithoscope.engine.logs.inputs.values import (
    DEPTH_NAMES,
    RESERVED_NAMES,
    curve_for,
    formula_can_read,
    formula_named,
    gives_fraction,
    holds_text,
    input_categories,
    is_depth_in_formula,
    is_final_facies,
    names_read,
    read_in_formula,
    source_in_formula,
    typed_numbers_in,
    unknown_input,
)
from lithoscope.engine.logs.processing.edited_values import CURVE_PREFIX
from lithoscope.engine.logs.roles.curve_units import SHARE, Reading, quantity_of, spell_fraction
from lithoscope.engine.logs.roles.units import UPWARD, factor_between
from lithoscope.engine.logs.roles.values import curve_unit
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.parameters import GR_CLEAN, GR_SHALE, MARINE, ParameterCell, ParameterTable
from lithoscope.engine.wells.settings import FieldSettings, Formula
from lithoscope.engine.wells.well import Well

_NAME_AND_UNIT = re.compile(r"(?P<name>[^\[\]()]+)(?:[\[(](?P<unit>.*)[\])])?")
_NAME = re.compile(r"[^\W\d]\w{0,31}")
_FACIES_NAME = re.compile(r"(?i)facies([_:]\d+)?")


def parse_formula(definition: str) -> Formula:
    """From `NAME = FORMULA`, or `NAME [unit] = FORMULA`."""
    left, equals, expression = definition.partition("=")
    if not equals or not (match := _NAME_AND_UNIT.fullmatch(left.strip())):
        raise LithoscopeError(f'"{definition[:60]}" is not a definition. Write it as NAME=FORMULA.')
    return Formula(match["name"].strip(), expression.strip(), (match["unit"] or "").strip())


def add_formula(
    formulas: Sequence[Formula], new: Formula, wells: Sequence[Well], are_all: bool = True
) -> tuple[Formula, ...]:
    """The formulas with a new one, in place of any of its name, once it is shown to work in the wells.

    Unless those `are_all` the wells, it may ask about a zone that they lack.
    """
    if not _NAME.fullmatch(new.name):
        raise LithoscopeError(
            f'"{new.name[:40]}" cannot name a formula. Use letters, digits and _, as in VSH.'
        )
    if standard_input(new.name) or new.name.casefold() in (*DEPTH_NAMES, FINAL_FACIES.casefold()):
        raise LithoscopeError(f"{new.name} already means something in every well. Choose another name.")
    if wells and parameter_named(wells[0], new.name):
        raise LithoscopeError(f"{new.name} is a parameter. Give the formula another name.")
    by_name = {each.name.casefold(): each for each in [*formulas, new]}
    check_formula(new, tuple(by_name.values()), wells)
    if wells and are_all:
        refuse_unknown_texts(find_absent_texts(new, tuple(by_name.values()), wells), wells)
    for well in wells:
        refuse_hidden_curve(well, new)
        refuse_false_facies(well, new)
    by_name[new.name.casefold()] = fix_units(new, wells, tuple(by_name.values()))
    return tuple(by_name.values())


def refuse_hidden_curve(well: Well, formula: Formula) -> None:
    """A formula may take a curve's name only if it is made from that curve, or the curve is its export."""
    if not (curve := curve_for(well, formula.name)) or curve not in well.headings:
        return
    read = [name.casefold() for name in parse_expression(formula.expression).names]
    is_export = name_key(well.headings[curve].description) == name_key(formula.expression)
    if not is_export and (CURVE_PREFIX + formula.name).casefold() not in read:
        raise LithoscopeError(
            f"{well.name} has a curve called {curve}, which the formula {formula.name} would hide. "
            f"Give the formula another name, such as {formula.name}_CALC."
        )


def refuse_false_facies(well: Well, formula: Formula) -> None:
    """Core as it was delivered, or an old export's facies, is read only under `curve:` and its name."""
    for name in parse_expression(formula.expression).names:
        is_plain = source_in_formula(well, name) == "input" and not formula_named(well, name)
        if name.startswith(CURVE_PREFIX) or not is_plain or not (curve := curve_for(well, name)):
            continue
        is_shifted = any(each.shift for each in well.core.shifts)
        if well.headings[curve].legend:
            what = "the facies of an earlier export"
        elif _FACIES_NAME.fullmatch(curve) or (curve == well.core.curve and is_shifted):
            what = "a curve as it was delivered, without core shifts, paint or the prediction"
        else:
            continue
        raise LithoscopeError(
            f"{curve} in {well.name} is {what}. Write {FINAL_FACIES} for the final facies, "
            f"or [{CURVE_PREFIX}{curve}] if you do mean that curve."
        )


def check_parameters(parameters: ParameterTable, formulas: Sequence[Formula]) -> None:
    """Refuse a parameter that formulas could not tell from something else, or that has no one meaning."""
    defined = {each.name.casefold() for each in formulas}
    for key, column in parameters.columns.items():
        if standard_input(key) or key in RESERVED_NAMES or key in defined:
            what = "is a formula" if key in defined else "already means something in every well"
            raise LithoscopeError(
                f"{column.name} {what}. Give the parameter another name, such as {column.name}_PAR."
            )
        if key == MARINE.casefold() and (column.facies or not set(column.values) <= {0, 1}):
            raise LithoscopeError(f"{MARINE} is 1 in a marine zone and 0 in a nonmarine one, in any facies.")
    for cell in parameters.cells:
        _refuse_impossible(cell, parameters)
        if not np.isfinite(cell.value):
            raise LithoscopeError(f"{cell.name} cannot be {cell.value}. Give a number, or leave it blank.")
        if cell.unit != (unit := parameters.columns[cell.name.casefold()].unit):
            raise LithoscopeError(
                f"{cell.name} is in {unit or 'no unit'} in one row of the parameters, and in "
                f"{cell.unit or 'no unit'} in another. Give it the same heading in both."
            )


def _refuse_impossible(cell: ParameterCell, parameters: ParameterTable) -> None:
    """Of the parameters whose names say what they are."""
    name = cell.name.upper()
    if name in ("RW", "RW_PAR") and cell.value <= 0:
        raise LithoscopeError(f"{cell.name} cannot be {cell.value:g}, for {cell.place}. Give it in ohm.m.")
    if name in (GR_CLEAN, GR_SHALE):
        clean, shale = (parameters.value_at(cell._replace(name=line)) for line in (GR_CLEAN, GR_SHALE))
        if clean >= shale:
            raise LithoscopeError(
                f"For {cell.place}, {GR_CLEAN} would be {clean:g} and {GR_SHALE} {shale:g}. "
                "The clean line must be the lower."
            )


def note_unread_parameters(settings: FieldSettings, in_cut_offs: Iterable[str]) -> list[str]:
    """A misspelt heading would otherwise change nothing, without a word."""
    in_formulas = (name for each in settings.formulas for name in parse_expression(each.expression).names)
    read = {name.casefold() for name in (MARINE, *in_cut_offs, *in_formulas)}
    unread = [each.name for key, each in settings.parameters.columns.items() if key not in read]
    return [f"No formula or cut-off reads {list_first_few(unread)}."] if unread else []


def note_stale_fits(formulas: Iterable[Formula], settings: FieldSettings) -> list[str]:
    return [
        f"{each.name} was fitted before its porosity or the plugs last changed. Fit it again."
        for each in formulas
        if each.fitted_to and each.fitted_to != digest_fit_inputs(each, settings)
    ]


def digest_fit_inputs(formula: Formula, settings: FieldSettings) -> str:
    """Of the formulas and parameters that a fit to plugs rests on. Its own parameters are for the user."""
    read = {name.casefold() for name in names_read(formula, settings.formulas)}
    read -= {
        name.casefold() for name in parse_expression(formula.expression).names
    } & settings.parameters.columns.keys()
    expressions = [(each.expression, each.unit) for each in settings.formulas if each.name.casefold() in read]
    return digest(sorted(expressions), settings.parameters.digest_of(read), settings.normalisations)


def check_formula(formula: Formula, formulas: Sequence[Formula], wells: Sequence[Well]) -> None:
    """Refuse a formula that is malformed, or that reads something which none of the wells has."""
    defined = {each.name.casefold() for each in formulas}
    for name in names_read(formula, formulas):
        if (
            wells
            and name.casefold() not in defined
            and not any(formula_can_read(well, name) for well in wells)
        ):
            if is_final_facies(name) or parameter_named(wells[0], name):
                continue  # facies may yet be predicted, and a parameter may be given for other wells
            if standard_input(name):
                raise LithoscopeError(f"No well has {name}, which {formula.name} needs. Assign it a curve.")
            raise unknown_input(name, wells)

    def is_text(name: str) -> bool:
        holder = next((well for well in wells if formula_can_read(well, name)), wells[0])
        return name.casefold() not in defined and holds_text(holder, name)

    if wells:
        check_kinds(parse_expression(formula.expression), is_text)


def find_absent_texts(
    formula: Formula, formulas: Sequence[Formula], wells: Iterable[Well]
) -> set[tuple[str, str]]:
    """Each name and text, as in `ZONE = "Uper"`, that the formula asks about and none of the wells has."""
    used = [formula, *formulas_needed(parse_expression(formula.expression).names, formulas)]
    absent = {pair for each in used for pair in find_compared_texts(parse_expression(each.expression))}
    for well in wells:
        if not absent:
            break
        absent = {(name, text) for name, text in absent if not _may_have(well, name, text)}
    return absent


def _may_have(well: Well, name: str, text: str) -> bool:
    if is_final_facies(name) and not well.facies_in_use:
        return True  # a model may yet give it that facies, and one that cannot is refused then
    return bool(_categories_in_formula(well, name).find(text))


def _categories_in_formula(well: Well, name: str) -> Categories:
    if source_in_formula(well, name) == "well":
        return cast(Categories, read_in_formula(well, name).values)
    return input_categories(well, name)


def refuse_unknown_texts(
    absent: Collection[tuple[str, str]], wells: Sequence[Well], failed: Sequence[str] = ()
) -> None:
    """Such a comparison would be false everywhere, and without a word."""
    if absent:
        name, text = min(absent)
        if not text:  # the curve itself is absent
            raise unknown_input(name, wells)
        known = dict.fromkeys(
            own for well in wells[:50] for own in _categories_in_formula(well, name).names if own
        )
        remedy = f"Choose from {list_first_few(list(known), 30)}." if known else "Check its spelling."
        what = f"zone called {text}" if name.casefold() == ZONE.casefold() else f'"{text}" in {name}'
        unseen = f" Wells that failed were not searched: {list_first_few(failed)}." if failed else ""
        raise LithoscopeError(f"No well has any {what}. {remedy}{unseen}")


def define(wells: Sequence[Well], *definitions: str | Formula) -> list[Well]:
    """The wells with formulas such as `"VSH = (GR - 20) / 100"`, which can then be used as curves are."""
    return with_formulas(wells, parse_formulas(definitions))


def parse_formulas(definitions: str | Iterable[str | Formula]) -> list[Formula]:
    listed = [definitions] if isinstance(definitions, str) else definitions
    return [parse_formula(each) if isinstance(each, str) else each for each in listed if each]


def with_formulas(wells: Sequence[Well], added: Sequence[Formula], are_all: bool = True) -> list[Well]:
    formulas = tuple({each.name: each for well in wells for each in well.formulas}.values())
    for new in added:
        formulas = add_formula(formulas, new, wells, are_all)
    return [well.with_settings(formulas=formulas) for well in wells]


def formulas_needed(names: Iterable[str], formulas: Sequence[Formula]) -> list[Formula]:
    """Those of the formulas that the names are, or build on."""
    keys = {name.casefold() for name in names}
    named = [each for each in formulas if each.name.casefold() in keys]
    keys |= {name.casefold() for each in named for name in names_read(each, formulas)}
    return [each for each in formulas if each.name.casefold() in keys]


def fix_units(formula: Formula, wells: Sequence[Well], formulas: Sequence[Formula] = ()) -> Formula:
    """The formula with the units that these wells give it, so that it reads other wells in the same way.

    It is refused if the wells differ in a unit that it leaves open. `formulas` are others that it may read.
    """
    expression = parse_expression(formula.expression)
    defined = {each.name.casefold() for each in (*formulas, *(wells[0].formulas if wells else ()))}
    plain = [name for name in expression.names if not standard_input(name) and name.casefold() not in defined]
    holders = {name: [well for well in wells if _holds_samples(well, name)] for name in plain}
    columns = {name: each for name in plain if wells and (each := parameter_named(wells[0], name))}

    def read_first(name: str, quantity: str) -> Reading:
        if name in columns:
            return Reading(np.empty(0), *_stated_fraction(columns[name].unit))
        return (
            read_in_formula(holders[name][0], name, quantity) if holders.get(name) else Reading(np.empty(0))
        )

    plan = UnitPlan(
        expression,
        read_first,
        lambda _: "",
        typed_numbers_in(wells[0]) if wells else lambda _: (),
        gives_fraction(formula),
    )
    units, depth_unit = dict(formula.curve_units), formula.depth_unit
    for name in dict.fromkeys(use.name for use in plan.uses if not use.unit and use.name in plain):
        if name.casefold() in DEPTH_NAMES or any(is_depth_in_formula(well, name) for well in wells):
            stated = [
                each.unit.lower() for own, each in columns.items() if is_depth_in_formula(wells[0], own)
            ]
            is_mixed = len({well.depth_unit for well in wells}) > 1
            depth_unit = depth_unit or (
                stated[0] if stated and is_mixed else shared_depth_unit(wells, formula.expression)
            )
        elif name.casefold() not in units:
            found = {well.name: _own_unit(well, name) for well in holders[name]}
            if unit := commonest_text(sorted(found.values())):
                units[name.casefold()] = unit
            if name in plan.names_in_doubt:
                _refuse_mixed_units(found, unit, name, formula)
    return replace(formula, curve_units=units, depth_unit=depth_unit)


def _stated_fraction(unit: str) -> tuple[str, str]:
    """The unit and the quantity of a parameter, as far as they settle the unit of a curve beside it."""
    return (fraction, SHARE) if (fraction := spell_fraction(unit)) else (unit, quantity_of("", unit))


def _holds_samples(well: Well, name: str) -> bool:
    """Whether the name is a curve or a measurement on plugs, whose unit may differ from well to well."""
    source = source_in_formula(well, name)
    return source == "plugs" or (source == "input" and curve_for(well, name) is not None)


def _own_unit(well: Well, name: str) -> str:
    curve = curve_for(well, name)
    return curve_unit(well, curve) if curve else read_in_formula(well, name).unit


def _refuse_mixed_units(units: Mapping[str, str], usual: str, name: str, formula: Formula) -> None:
    """`units` is by well. One whose unit cannot be converted to the usual one is refused later, by itself."""
    for well, unit in units.items():
        if unit and factor_between(unit, usual) not in (1, None):
            other = next(each for each in units if units[each] == usual)
            raise LithoscopeError(
                f'{name} is in {usual} in {other} and in {unit} in {well}, and "{formula.expression[:60]}" '
                f"does not show which is meant. Write [{name} in {usual}] or [{name} in {unit}]."
            )


def shared_depth_unit(wells: Sequence[Well], what: str) -> str:
    """The wells' one depth unit, in which the depths in `what` are then meant."""
    if len(units := {well.depth_unit for well in wells}) > 1:
        raise LithoscopeError(
            f"The wells are in {' and '.join(sorted(units))}, so the depths in {what} are ambiguous. "
            "Use wells with one depth unit, or choose by zone."
        )
    return next(iter(units), "")


def stated_unit(wells: Sequence[Well], name: str) -> str:
    """The unit that a plain curve is really in, in most of the wells."""
    if standard_input(name):
        return ""
    curves = [(well, curve_for(well, name)) for well in wells]
    units = [curve_unit(well, curve).removesuffix(UPWARD) for well, curve in curves if curve]
    return commonest_text(sorted(units))
